"""All the bit work. 64 examples share a word, so to cover is to AND and to count is to count ones.

Literal 2k is boolean k, and literal 2k + 1 is its negation.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.extending import intrinsic

compiled = njit(cache=True, nogil=True)
ONE, ALL = np.uint64(1), ~np.uint64(0)


class Groups(NamedTuple):
    """Sets of examples: the expressions of a beam, or the nodes of one level of a tree.

    Group g is the pairs (word[i], mask[i]) for i from start[g] to start[g + 1]. Empty words are left out,
    so a level of a tree takes no more room than its examples, however many nodes it has.
    """

    start: np.ndarray
    word: np.ndarray
    mask: np.ndarray


class Sample(NamedTuple):
    """Examples to learn from. Positives fill the first `split` words of `bits`, and negatives the rest."""

    bits: np.ndarray  # words by booleans
    split: int
    everything: Groups
    P: float
    N: float


def _ctpop(typing_context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_ones: Any = intrinsic(_ctpop)  # the processor's own count of ones, which the compiler can vectorise


@compiled
def pack(codes: np.ndarray, rows: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Bits for the rows. Code c > 0 in column j sets boolean first[j] + c - 1, and code 0 sets none."""
    bits = np.zeros(((len(rows) + 63) // 64, first[-1]), np.uint64)
    slots = np.zeros(np.diff(first).max() + 1, np.uint64)
    for j in range(codes.shape[1]):
        column, width = codes[:, j], first[j + 1] - first[j]
        for word in range(len(bits)):
            block = rows[64 * word : 64 * word + 64]
            if width == 1:
                ones = np.uint64(0)
                for i in range(len(block)):
                    ones |= np.uint64(column[block[i]]) << np.uint64(i)
                bits[word, first[j]] = ones
                continue
            for i in range(len(block)):
                slots[column[block[i]]] |= ONE << np.uint64(i)
            for code in range(1, width + 1):
                bits[word, first[j] + code - 1], slots[code] = slots[code], 0
    return bits


def sample(positive_bits: np.ndarray, negative_bits: np.ndarray, P: int, N: int) -> Sample:
    bits = np.concatenate([positive_bits, negative_bits])
    mask = np.full(len(bits), ALL)
    for last, size in ((len(positive_bits) - 1, P), (len(bits) - 1, N)):
        if size % 64:
            mask[last] = (1 << size % 64) - 1
    everything = Groups(np.array([0, len(bits)]), np.arange(len(bits)), mask)
    return Sample(bits, len(positive_bits), everything, float(P), float(N))


@compiled
def _column(bits: np.ndarray, word: int, literal: int) -> np.uint64:
    return ~bits[word, literal >> 1] if literal & 1 else bits[word, literal >> 1]


@compiled
def count(
    bits: np.ndarray, split: int, start: np.ndarray, word: np.ndarray, mask: np.ndarray, least: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Conjoin every group with every literal, and keep what covers, and leaves, `least` examples or more.

    Returns the group and the literal of each conjunction, and four rows: its p and n, and its group's.
    """
    groups, booleans = len(start) - 1, bits.shape[1]
    which = np.empty((2, 2 * groups * booleans), np.int64)
    counts = np.empty((4, 2 * groups * booleans))
    covered, size, kept = np.empty((2, booleans), np.int64), np.empty(2, np.int64), 0
    for group in range(groups):
        covered[:], size[:] = 0, 0
        for i in range(start[group], start[group + 1]):
            negative = int(word[i] >= split)
            row, tally, members = bits[word[i]], covered[negative], mask[i]
            size[negative] += _ones(members)
            for k in range(booleans):
                tally[k] += _ones(row[k] & members)
        P, N = size
        for k in range(booleans):
            p, n = covered[0, k], covered[1, k]
            if least <= p + n <= P + N - least:
                for negated in range(2):
                    which[0, kept], which[1, kept] = group, 2 * k + negated
                    counts[0, kept], counts[1, kept], counts[2, kept], counts[3, kept] = p, n, P, N
                    p, n, kept = P - p, N - n, kept + 1
    return which[0, :kept], which[1, :kept], counts[:, :kept]


@compiled
def conjoin(
    bits: np.ndarray,
    start: np.ndarray,
    word: np.ndarray,
    mask: np.ndarray,
    group: np.ndarray,
    literal: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """New groups: for each c, the examples of group[c] that satisfy literal[c]."""
    room = (start[group + 1] - start[group]).sum()
    new_word, new_mask = np.empty(room, np.int64), np.empty(room, np.uint64)
    new_start, used = np.zeros(len(group) + 1, np.int64), 0
    for c in range(len(group)):
        for i in range(start[group[c]], start[group[c] + 1]):
            new_word[used], new_mask[used] = word[i], mask[i] & _column(bits, word[i], literal[c])
            used += new_mask[used] != 0
        new_start[c + 1] = used
    return new_start, new_word[:used], new_mask[:used]


@compiled
def best_distinct(
    bits: np.ndarray, start: np.ndarray, word: np.ndarray, mask: np.ndarray,
    group: np.ndarray, literal: np.ndarray, scores: np.ndarray, among: np.ndarray, width: int, tie: float,
) -> np.ndarray:  # fmt: skip
    """The `width` best conjunctions `among` these that cover different examples. On a tie, the first leads."""
    waiting, room = among.copy(), min(width, len(among))
    chosen, prints = np.empty(room, np.int64), np.empty(room, np.uint64)
    found, left = 0, len(waiting)
    while left and found < len(chosen):
        top = scores[waiting[0]]
        for c in waiting[:left]:
            top = max(top, scores[c])
        floor, passed = top - tie * abs(top), 0
        for c in waiting[:left]:
            if scores[c] < floor:
                waiting[passed] = c
                passed += 1
            elif found < len(chosen):
                fingerprint = np.uint64(0)  # 64 well-mixed bits stand for the coverage
                for i in range(start[group[c]], start[group[c] + 1]):
                    members = mask[i] & _column(bits, word[i], literal[c])
                    if members:
                        fingerprint = _mix(_mix(fingerprint + np.uint64(word[i] + 1)) ^ members)
                if fingerprint not in prints[:found]:
                    chosen[found], prints[found] = c, fingerprint
                    found += 1
        left = passed
    return chosen[:found]


@compiled
def _mix(x: np.uint64) -> np.uint64:
    x = (x ^ (x >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return (x ^ (x >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)


@compiled
def coverage(bits: np.ndarray, split: int, mask: np.ndarray, literals: np.ndarray) -> np.ndarray:
    """Two rows, p and n, for the conjunctions in the rows of `literals`, which are padded with -1."""
    counts = np.zeros((2, len(literals)))
    for c in range(len(literals)):
        for word in range(len(bits)):
            members = mask[word]
            for literal in literals[c]:
                if literal >= 0:
                    members &= _column(bits, word, literal)
            counts[int(word >= split), c] += _ones(members)
    return counts


@compiled
def satisfies(bits: np.ndarray, rows: int, literals: np.ndarray) -> np.ndarray:
    """For each row, whether all the literals hold."""
    holds = np.ones(rows, np.bool_)
    for literal in literals:
        for row in range(rows):
            holds[row] &= _column(bits, row >> 6, literal) >> np.uint64(row & 63) & ONE != 0
    return holds


@compiled
def descend(bits: np.ndarray, rows: int, literal: np.ndarray, child: np.ndarray) -> np.ndarray:
    """For each row, its leaf: go to child[node] if literal[node] holds, and to the node after that if not."""
    leaves = np.zeros(rows, np.int64)
    for row in range(rows):
        node = 0
        while literal[node] >= 0:
            node = child[node] + (_column(bits, row >> 6, literal[node]) >> np.uint64(row & 63) & ONE == 0)
        leaves[row] = node
    return leaves
