"""All the bit work. 64 examples share a word, so to cover is to AND and to count is to count ones.

Literal 2k is boolean k, and literal 2k + 1 is its negation. Bits are words by layers by booleans. With one layer, a
negation holds wherever its boolean does not. Where gaps satisfy neither, a second layer has the negations.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from distbias.compiled import compiled, inner

ONE = np.uint64(1)
ALL = ~np.uint64(0)


class Groups(NamedTuple):
    """Sets of examples: the expressions of a beam.

    Group g is the pairs (word[i], mask[i]) for i from start[g] to start[g + 1]. Empty words are left out.
    """

    start: np.ndarray
    word: np.ndarray
    mask: np.ndarray


class Sample(NamedTuple):
    """Examples to learn from. Positives fill the first `split` words of `bits`, and negatives the rest."""

    bits: np.ndarray
    split: int
    everything: Groups
    P: float
    N: float


def _ctpop(typing_context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_ones: Any = intrinsic(_ctpop)  # the processor's own count of ones, which the compiler can vectorise


@inner
def ones(word: np.uint64) -> int:
    return int(np.int64(_ones(word)))


@compiled
def pack(codes: np.ndarray, rows: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Bits for the rows. Code c > 0 in column j sets boolean first[j] + c - 1, and code 0 sets none."""
    bits = np.zeros(((len(rows) + 63) // 64, first[-1]), np.uint64)
    slots = np.zeros(first[-1] + 1, np.uint64)
    for j in range(codes.shape[1]):
        column = codes[:, j]
        width = first[j + 1] - first[j]
        for word in range(len(bits)):
            block = rows[64 * word : 64 * word + 64]
            if width == 1:
                flags = np.uint64(0)
                for i in range(len(block)):
                    flags |= np.uint64(column[block[i]]) << np.uint64(i)
                bits[word, first[j]] = flags
                continue
            for i in range(len(block)):
                slots[column[block[i]]] |= ONE << np.uint64(i)
            for code in range(1, width + 1):
                bits[word, first[j] + code - 1] = slots[code]
                slots[code] = 0
    return bits


@compiled
def pack_flags(flags: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The same for a table of 0 and 1 that is stored row by row."""
    bits = np.zeros(((len(rows) + 63) // 64, flags.shape[1]), np.uint64)
    for i in range(len(rows)):
        row = flags[rows[i]]
        word = bits[i >> 6]
        shift = np.uint64(i & 63)
        for k in range(len(row)):
            word[k] |= np.uint64(row[k]) << shift
    return bits


def sample(positive_bits: np.ndarray, negative_bits: np.ndarray, P: int, N: int) -> Sample:
    bits = np.concatenate([positive_bits, negative_bits])
    mask = np.full(len(bits), ALL)
    for last, size in ((len(positive_bits) - 1, P), (len(bits) - 1, N)):
        if size % 64:
            mask[last] = (1 << size % 64) - 1
    everything = Groups(np.array([0, len(bits)]), np.arange(len(bits)), mask)
    return Sample(bits, len(positive_bits), everything, float(P), float(N))


def swapped(examples: Sample) -> Sample:
    """The same examples, with the classes exchanged."""
    start, word, mask = examples.everything
    everything = Groups(start, word, np.roll(mask, -examples.split))
    bits = np.roll(examples.bits, -examples.split, axis=0)
    return Sample(bits, len(bits) - examples.split, everything, examples.N, examples.P)


def uncovered(examples: Sample, literals: Sequence[int]) -> Sample:
    """The examples that a conjunction does not cover."""
    start, word, mask = examples.everything
    covered = mask.copy()
    for literal in literals:
        covered &= literal_bits.py_func(examples.bits, slice(None), literal)
    mask = mask & ~covered
    sizes = np.bitwise_count(mask)
    P = float(sizes[: examples.split].sum())
    N = float(sizes[examples.split :].sum())
    return Sample(examples.bits, examples.split, Groups(start, word, mask), P, N)


@inner
def literal_bits(bits: np.ndarray, word: int, literal: int) -> np.uint64:
    if literal & 1 and bits.shape[1] == 1:
        return ~bits[word, 0, literal >> 1]
    return bits[word, literal & 1, literal >> 1]


@inner
def tally(bits: np.ndarray, split: int, word: np.ndarray, mask: np.ndarray, covered: np.ndarray) -> None:
    """For each layer of the bits, two rows of `covered` get the p and the n of its literals within one group."""
    for layer in range(bits.shape[1]):
        for k in range(bits.shape[2]):
            covered[layer, 0, k] = 0
            covered[layer, 1, k] = 0
        for i in range(len(word)):
            w = word[i]
            members = mask[i]
            side = int(w >= split)
            for k in range(bits.shape[2]):
                covered[layer, side, k] += ones(bits[w, layer, k] & members)


@compiled
def refinements(
    bits: np.ndarray, split: int, start: np.ndarray, word: np.ndarray, mask: np.ndarray,
    plane: np.ndarray, floors: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """Conjoin every group with every literal, unless the two cover nothing or all of the group.

    Returns four rows: p, n, the score, and the group times the number of literals plus the literal. Scores come from
    `plane`, and only those above their group's floor are kept. With an empty plane all are kept, without scores.
    """
    groups = len(start) - 1
    booleans = bits.shape[2]
    kept = 0
    found = np.empty((4, 2 * groups * booleans + 1))
    covered = np.empty((2, 2, booleans), np.int64)
    for group in range(groups):
        own = slice(start[group], start[group + 1])
        tally(bits, split, word[own], mask[own], covered)
        P = 0
        N = 0
        for i in range(start[group], start[group + 1]):
            size = ones(mask[i])
            P += size * (word[i] < split)
            N += size * (word[i] >= split)
        for k in range(booleans):
            p = covered[0, 0, k]
            n = covered[0, 1, k]
            for negated in range(2):
                if 0 < p + n < P + N:
                    score = plane[np.uint64(p), np.uint64(n)] if plane.size else np.inf
                    if score > floors[group]:
                        found[0, kept] = p
                        found[1, kept] = n
                        found[2, kept] = score
                        found[3, kept] = 2 * (group * booleans + k) + negated
                        kept += 1
                p = P - p if bits.shape[1] == 1 else covered[1, 0, k]
                n = N - n if bits.shape[1] == 1 else covered[1, 1, k]
    return found[:, :kept]


@compiled
def sift(found: np.ndarray, scores: np.ndarray, floors: np.ndarray, literals: int) -> np.ndarray:
    """Give `refinements` their scores, and keep those above their group's floor."""
    sifted = np.empty((4, len(scores) + 1))
    kept = 0
    group = 0
    for c in range(len(scores)):
        while found[3, c] >= (group + 1) * literals:
            group += 1
        sifted[0, kept] = found[0, c]
        sifted[1, kept] = found[1, c]
        sifted[2, kept] = scores[c]
        sifted[3, kept] = found[3, c]
        kept += scores[c] > floors[group]
    return sifted[:, :kept]


def literal_counts(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """The literals that cover some examples and not all, and two rows for their p and n."""
    found = refinements(sample.bits, sample.split, *sample.everything, np.empty((0, 0)), np.zeros(1))
    return found[3].astype(np.int64), found[:2]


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
    room = 0
    for g in group:
        room += start[g + 1] - start[g]
    new_word = np.empty(room, np.int64)
    new_mask = np.empty(room, np.uint64)
    new_start = np.zeros(len(group) + 1, np.int64)
    used = 0
    for c in range(len(group)):
        for i in range(start[group[c]], start[group[c] + 1]):
            new_word[used] = word[i]
            new_mask[used] = mask[i] & literal_bits(bits, word[i], literal[c])
            used += new_mask[used] != 0
        new_start[c + 1] = used
    return new_start, new_word[:used], new_mask[:used]


@compiled
def best_refinements(
    bits: np.ndarray,
    start: np.ndarray,
    word: np.ndarray,
    mask: np.ndarray,
    found: np.ndarray,
    width: int,
    tie: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The place, group and literal of the `width` best `refinements` that cover different examples.

    On a tie, the first leads. A knockout tournament finds each: `tops[i]` is the best score below i.
    """
    leaves = 1
    while leaves < found.shape[1]:
        leaves *= 2
    tops = np.empty(2 * leaves)
    room = min(width, found.shape[1])
    kept = 0
    for c in range(leaves):
        tops[leaves + c] = found[2, c] if c < found.shape[1] else -np.inf
    for i in range(leaves - 1, 0, -1):
        tops[i] = max(tops[2 * i], tops[2 * i + 1])
    places = np.empty(room, np.int64)
    groups = np.empty(room, np.int64)
    literals = np.empty(room, np.int64)
    prints = np.zeros(2 * room + 1, np.uint64)  # a hash table
    floor = np.inf
    while kept < room and tops[1] > -np.inf:
        if tops[1] < floor:
            floor = tops[1] - tie * abs(tops[1])
        i = 1
        while i < leaves:
            i = 2 * i + (tops[2 * i] < floor)
        c = i - leaves
        tops[i] = -np.inf
        while i > 1:
            i //= 2
            tops[i] = max(tops[2 * i], tops[2 * i + 1])
        group, literal = divmod(int(found[3, c]), 2 * bits.shape[2])
        fingerprint = ONE  # 64 well-mixed bits stand for the coverage
        for i in range(start[group], start[group + 1]):
            members = mask[i] & literal_bits(bits, word[i], literal)
            if members:
                fingerprint += mix(members + mix(np.uint64(word[i] + 1)))
        slot = np.int64(fingerprint >> ONE) % len(prints)
        while prints[slot] and prints[slot] != fingerprint:
            slot = (slot + 1) % len(prints)
        if not prints[slot]:
            prints[slot] = fingerprint
            places[kept] = c
            groups[kept] = group
            literals[kept] = literal
            kept += 1
    return places[:kept], groups[:kept], literals[:kept]


@inner
def mix(x: np.uint64) -> np.uint64:
    """A hash, in which every bit depends on every bit of x."""
    x = (x ^ (x >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return (x ^ (x >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)


@compiled
def coverage(bits: np.ndarray, split: int, mask: np.ndarray, literals: np.ndarray) -> np.ndarray:
    """Two rows, p and n, for the conjunctions in the rows of `literals`, which are padded with -1."""
    counts = np.zeros((2, len(literals)))
    for word in range(len(bits)):
        for c in range(len(literals)):
            members = mask[word]
            for literal in literals[c]:
                if not members:
                    break
                if literal >= 0:
                    members &= literal_bits(bits, word, literal)
            counts[int(word >= split), c] += ones(members)
    return counts


@compiled
def satisfies(bits: np.ndarray, rows: int, literals: np.ndarray) -> np.ndarray:
    """For each row, whether all the literals hold."""
    holds = np.empty(64 * len(bits), np.bool_)
    for word in range(len(bits)):
        members = ALL
        for literal in literals:
            members &= literal_bits(bits, word, literal)
        for i in range(64):
            holds[64 * word + i] = members >> np.uint64(i) & ONE != 0
    return holds[:rows]
