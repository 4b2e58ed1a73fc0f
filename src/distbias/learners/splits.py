"""The splits of one node on one column, as points of the node's coverage plane.

A split is `code ≤ k` or `code = k`. The rows' weights are whole numbers, so every sum is exact.
"""

from typing import Any, NamedTuple

import numpy as np

from distbias.compiled import lean_inner
from distbias.learners.bits import ONE, lowest_one
from distbias.learners.coded import LEARNED

# What a split covers, and its number: twice k, plus 1 if the gaps join it. Number 1 covers the gaps alone.
SPLIT = np.dtype([(name, np.int64) for name in ("p", "n", "rows", "number")])


class Scratch(NamedTuple):
    """Room to work in. All but `found` is 0 between two columns."""

    tally: np.ndarray  # p and n for each code
    sizes: np.ndarray  # the rows with each code
    marks: np.ndarray  # a bit for each code that occurs
    marked: np.ndarray  # a bit for each word of marks that is not 0
    found: np.ndarray  # of SPLIT

    @classmethod
    def of(cls, top: int) -> "Scratch":
        return cls(
            np.zeros((top + 3, 2), np.int64),
            np.zeros(top + 3, np.int64),
            np.zeros(top // 64 + 1, np.uint64),
            np.zeros(top // 4096 + 1, np.uint64),
            np.empty(2 * top + 1, SPLIT),
        )


@lean_inner
def list_splits(
    codes: np.ndarray, column: Any, rows: np.ndarray, weights: np.ndarray, positives: int,
    min_leaf: int, max_thresholds: int, scratch: Scratch,
) -> int:  # fmt: skip
    """Put a column's splits in `found`, and return how many they are. The positives come first among the rows."""
    tally, sizes, _, _, found = scratch
    _count(codes, column.top, rows[:positives], weights[:positives], tally[:, 0])
    _count(codes, column.top, rows[positives:], weights[positives:], tally[:, 1])
    if min_leaf > 1:
        for row in rows:
            sizes[codes[row]] += 1
    known = _list_codes(codes, column.top, rows, scratch)
    _cover(found, known, column.ordered, tally, sizes, min_leaf > 1)
    has_gaps = tally[0, 0] + tally[0, 1] > 0
    listed = known
    if known and (column.ordered or known == 1):
        # The last split covers all that is known. As the paper reads gaps, that is a split if a cut lies above it.
        is_boolean = not column.ordered or column.ranked >= 0 or found[known - 1].number < 2 * column.top
        listed -= not (has_gaps and column.gaps != LEARNED and is_boolean)
    if column.ordered and listed > max_thresholds:
        listed = _thinned(found, listed, max_thresholds, found[known - 1].p, found[known - 1].n)
    if known and has_gaps and column.gaps == LEARNED:
        listed = _with_gaps(found, listed, tally[0, 0], tally[0, 1], sizes[0])
    tally[0, 0] = 0
    tally[0, 1] = 0
    sizes[0] = 0
    return _within(found, listed, min_leaf, len(rows) - min_leaf) if min_leaf > 1 else listed


@lean_inner
def _count(codes: np.ndarray, top: int, rows: np.ndarray, weights: np.ndarray, tally: np.ndarray) -> None:
    """The weight of these rows that has each code."""
    if top > 2:
        for i in range(len(rows)):
            tally[codes[rows[i]]] += weights[i]
        return
    # Sums in registers are faster than in so few cells of memory, where each would wait for the last.
    total = 0
    ones = 0
    twos = 0
    for i in range(len(rows)):
        code = codes[rows[i]]
        total += weights[i]
        ones += weights[i] if code == 1 else 0
        twos += weights[i] if code == 2 else 0
    tally[0] = total - ones - twos
    tally[1] = ones
    tally[2] = twos


@lean_inner
def _list_codes(codes: np.ndarray, top: int, rows: np.ndarray, scratch: Scratch) -> int:
    """Number a split for each code above 0 that the rows have, in order. Returns how many they are."""
    tally, _, marks, marked, found = scratch
    listed = 0
    if top <= 4 * len(rows):
        for k in range(1, top + 1):
            found[np.uint64(listed)].number = 2 * k
            listed += tally[np.uint64(k), 0] + tally[np.uint64(k), 1] > 0
        return listed
    # Few of many codes occur. Two levels of bits sort them without a comparison.
    for row in rows:
        code = np.uint64(codes[row])
        word = code >> np.uint64(6)
        marks[word] |= ONE << (code & np.uint64(63))
        marked[word >> np.uint64(6)] |= ONE << (word & np.uint64(63))
    marks[0] &= ~ONE
    for block in range(top // 4096 + 1):
        words = marked[block]
        marked[block] = 0
        while words:
            word = np.uint64(64 * block + lowest_one(words))
            words &= words - ONE
            members = marks[word]
            marks[word] = 0
            while members:
                found[np.uint64(listed)].number = 2 * (64 * np.int64(word) + lowest_one(members))
                members &= members - ONE
                listed += 1
    return listed


@lean_inner
def _cover(
    found: np.ndarray, listed: int, ordered: bool, tally: np.ndarray, sizes: np.ndarray, sized: bool
) -> None:
    """Move the counts from the tally to the splits. A threshold also covers the codes below its own."""
    p = n = rows = 0
    for i in range(listed):
        split = found[i]
        code = np.uint64(split.number >> 1)
        if not ordered:
            p = n = rows = 0
        p += tally[code, 0]
        n += tally[code, 1]
        tally[code, 0] = 0
        tally[code, 1] = 0
        if sized:
            rows += sizes[code]
            sizes[code] = 0
        split.p = p
        split.n = n
        split.rows = rows


@lean_inner
def _thinned(found: np.ndarray, listed: int, most: int, P: int, N: int) -> int:
    """Keep evenly spaced thresholds. One gives way to the farthest from the axis line, so a clean cut is not missed."""
    far = 0
    farthest = 0.0
    for i in range(listed):
        distance = abs(float(found[i].p) * N - float(found[i].n) * P)
        if distance > farthest:
            farthest = distance
            far = i
    for i in range(most):
        found[i] = found[far if i == far * most // listed else (i + 1) * listed // (most + 1)]
    return most


@lean_inner
def _with_gaps(found: np.ndarray, listed: int, p: int, n: int, rows: int) -> int:
    """Add each split again with the gaps on its side, and then the gaps alone."""
    nothing = found[listed]
    nothing.p = nothing.n = nothing.rows = nothing.number = 0
    for i in range(listed, -1, -1):
        joined = found[listed + i]
        joined.p = found[i].p + p
        joined.n = found[i].n + n
        joined.rows = found[i].rows + rows
        joined.number = found[i].number + 1
    return 2 * listed + 1


@lean_inner
def _within(found: np.ndarray, listed: int, fewest: int, most: int) -> int:
    """Keep the splits that cover so many rows."""
    kept = 0
    for i in range(listed):
        found[np.uint64(kept)] = found[i]
        kept += (fewest <= found[i].rows) & (found[i].rows <= most)
    return kept
