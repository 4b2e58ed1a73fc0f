"""The splits of one node on one column, as points of the node's coverage plane.

A split is `code ≤ k` or `code = k`. The rows' weights are whole numbers, so every sum is exact.
"""

from typing import Any, NamedTuple

import numpy as np

from distbias.compiled import lean_inner
from distbias.learners.bits import ONE, ones
from distbias.learners.coded import LEARNED

# What a split covers, and its number: twice k, plus 1 if the gaps join it. Number 1 covers the gaps alone.
SPLIT = np.dtype([(name, np.int64) for name in ("p", "n", "rows", "number")])


class Scratch(NamedTuple):
    """Room to work in."""

    found: np.ndarray  # of SPLIT
    slots: np.ndarray  # for each row, the split in which it is counted
    marks: np.ndarray  # a bit for each code that occurs. These two are 0 between columns
    marked: np.ndarray  # a bit for each word of marks that is not 0
    directory: np.ndarray  # for each such word, a copy of it and the number of marks before it

    @classmethod
    def of(cls, top: int, rows: int) -> "Scratch":
        return cls(
            np.empty(2 * top + 3, SPLIT),
            np.empty(rows, np.uint32),
            np.zeros(top // 64 + 1, np.uint64),
            np.zeros(top // 4096 + 1, np.uint64),
            np.empty((top // 64 + 1, 2), np.uint64),
        )


@lean_inner
def list_splits(
    codes: np.ndarray, column: Any, rows: np.ndarray, weights: np.ndarray, positives: int,
    min_leaf: int, max_thresholds: int, scratch: Scratch,
) -> int:  # fmt: skip
    """Put a column's splits in `found`, and return how many they are. The positives come first among the rows."""
    found = scratch.found
    if column.top <= 2 and min_leaf == 1:
        slots = _count_few(codes, rows, weights, positives, found)
    else:
        slots = _count(codes, column.top, rows, weights, positives, min_leaf > 1, scratch)
    gap_p, gap_n, gap_rows = found[0].p, found[0].n, found[0].rows
    has_gaps = gap_p + gap_n > 0
    known = _cover(found, slots, column.ordered)
    listed = known
    if known and (column.ordered or known == 1):
        # The last split covers all that is known. As the paper reads gaps, that is a split if a cut lies above it.
        is_boolean = not column.ordered or column.ranked >= 0 or found[known - 1].number < 2 * column.top
        listed -= not (has_gaps and column.gaps != LEARNED and is_boolean)
    if column.ordered and listed > max_thresholds:
        listed = _thinned(found, listed, max_thresholds, found[known - 1].p, found[known - 1].n)
    if known and has_gaps and column.gaps == LEARNED:
        listed = _with_gaps(found, listed, gap_p, gap_n, gap_rows)
    return _within(found, listed, min_leaf, len(rows) - min_leaf) if min_leaf > 1 else listed


@lean_inner
def _count(
    codes: np.ndarray,
    top: int,
    rows: np.ndarray,
    weights: np.ndarray,
    positives: int,
    sized: bool,
    scratch: Scratch,
) -> int:
    """Count the rows of each code in a slot of `found`, in order from the gaps on. Returns the number of slots."""
    found = scratch.found
    slots = scratch.slots[: len(rows)]
    for i in range(len(rows)):
        slots[i] = codes[rows[i]]
    if top <= 2 * len(rows):
        used = top + 1
        for code in range(used):
            _clear(found[code], code)
    else:
        used = _renumber(slots, top, scratch)
    for i in range(positives):
        found[slots[i]].p += weights[i]
    for i in range(np.uint64(positives), np.uint64(len(rows))):
        found[slots[i]].n += weights[i]
    if sized:
        for slot in slots:
            found[slot].rows += 1
    return used


@lean_inner
def _renumber(codes: np.ndarray, top: int, scratch: Scratch) -> int:
    """Where few of many codes occur, give slots to those alone. A code's slot is the number of marks below its own."""
    found, _, marks, marked, directory = scratch
    marks[0] = ONE  # the gaps always have a slot
    for i in range(len(codes)):
        marks[codes[i] >> 6] |= ONE << np.uint64(codes[i] & 63)
    used = 0
    if top // 64 <= 2 * len(codes):
        for word in range(top // 64 + 1):
            used = _enter(np.uint64(word), used, marks, directory)
    else:  # most words are empty, so a second level of marks finds the others
        marked[0] = ONE
        for i in range(len(codes)):
            marked[codes[i] >> 12] |= ONE << np.uint64(codes[i] >> 6 & 63)
        for block in range(top // 4096 + 1):
            while marked[block]:
                lowest = ones(~marked[block] & (marked[block] - ONE))
                marked[block] &= marked[block] - ONE
                used = _enter(np.uint64(64 * block + lowest), used, marks, directory)
    for slot in range(used):
        _clear(found[slot], 0)
    for i in range(len(codes)):
        code = codes[i]
        below = directory[code >> 6, 0] & ((ONE << np.uint64(code & 63)) - ONE)
        codes[i] = directory[code >> 6, 1] + np.uint64(ones(below))
        found[codes[i]].number = 2 * code
    return used


@lean_inner
def _enter(word: np.uint64, before: int, marks: np.ndarray, directory: np.ndarray) -> int:
    """Move a word of marks to the directory. Returns the number of marks before the next."""
    directory[word, 0] = marks[word]
    directory[word, 1] = before
    marks[word] = 0
    return before + ones(directory[word, 0])


@lean_inner
def _count_few(
    codes: np.ndarray, rows: np.ndarray, weights: np.ndarray, positives: int, found: np.ndarray
) -> int:
    """`_count` for codes up to 2. Sums in registers are faster than in so few slots, where each waits for the last."""
    for code in range(3):
        _clear(found[code], code)
    found[0].p, found[1].p, found[2].p = _sums(codes, rows[:positives], weights[:positives])
    found[0].n, found[1].n, found[2].n = _sums(codes, rows[positives:], weights[positives:])
    return 3


@lean_inner
def _sums(codes: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> tuple[int, int, int]:
    total = of_one = of_two = 0
    for i in range(len(rows)):
        code = codes[rows[i]]
        total += weights[i]
        of_one += weights[i] if code == 1 else 0
        of_two += weights[i] if code == 2 else 0
    return total - of_one - of_two, of_one, of_two


@lean_inner
def _clear(split: Any, code: int) -> None:
    split.p = 0
    split.n = 0
    split.rows = 0
    split.number = 2 * code


@lean_inner
def _cover(found: np.ndarray, slots: int, ordered: bool) -> int:
    """Make a split of each code above 0 that occurs. A threshold also covers the codes below its own."""
    listed = 0
    p = n = rows = 0
    for i in range(1, slots):
        counted = found[np.uint64(i)]
        if not ordered:
            p = n = rows = 0
        p += counted.p
        n += counted.n
        rows += counted.rows
        split = found[np.uint64(listed)]
        split.p = p
        split.n = n
        split.rows = rows
        split.number = counted.number
        listed += counted.p + counted.n > 0
    return listed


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
    _clear(found[listed], 0)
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
