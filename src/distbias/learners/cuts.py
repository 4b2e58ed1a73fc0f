"""Where a numeric column is cut, and the codes that its values then have."""

from math import floor, isfinite, log10

import numpy as np

from distbias.compiled import compiled, inner, lean_inner
from distbias.learners.bits import ONE, mix

DIGITS = 3  # a cut is rounded to so many places below the gap that it lies in


@inner
def midpoint(lower: float, upper: float, rounded: bool) -> float:
    """A cut between two neighbouring values. It is rounded so that it can be printed whole: 0.4, not 0.39999…"""
    middle = lower / 2 + upper / 2
    if rounded and isfinite(upper - lower):
        places = DIGITS - floor(log10(upper - lower))
        scale = 10.0 ** abs(places)
        short = np.rint(middle * scale) / scale if places > 0 else np.rint(middle / scale) * scale
        middle = short if lower <= short < upper else middle
    return middle if lower <= middle < upper else lower  # infinities and neighbouring floats have no midpoint


@compiled
def cuts_after(values: np.ndarray, places: np.ndarray, rounded: bool) -> np.ndarray:
    """A cut just above each of these places among the distinct values."""
    cuts = np.empty(len(places))
    for i, place in enumerate(places):
        cuts[i] = midpoint(values[place], values[place + 1], rounded)
    return cuts


@compiled
def distinct(order: np.ndarray, ordered: np.ndarray, roles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A column's distinct values among the training rows, and how many examples and positives lie below each.

    `order` sorts the column, missing values last. It is found once for a table and serves every fold. A row's role
    is 1 if it is a training example, and 2 more if it is then positive. The counts have a last row for the totals.
    """
    values = np.empty(len(order) + 1)
    below = np.empty((len(order) + 1, 2), np.int32)
    size = 0
    examples = 0
    positives = 0
    last = np.nan
    for i in range(len(order)):
        role = int(roles[np.uint32(order[i])])
        if np.isnan(ordered[i]):
            break
        values[size] = ordered[i]
        below[size, 0] = examples
        below[size, 1] = positives
        size += role & 1 & (ordered[i] != last)
        last = ordered[i] if role else last
        examples = examples + (role & 1)
        positives = positives + (role >> 1)
    below[size, 0] = examples
    below[size, 1] = positives
    return values[:size], below[: size + 1]


def quantiles(below: np.ndarray, parts: int) -> np.ndarray:
    """The places that part all of the distinct values or, if those are many, give parts of about equal size."""
    ends = below[1:-1, 0]  # the examples up to each value but the highest
    if len(ends) < parts:
        return np.arange(len(ends))
    wanted = np.arange(1, parts) * below[-1, 0] / parts
    return np.unique(np.searchsorted(ends, wanted).clip(max=len(ends) - 1))


@compiled
def write_intervals(cuts: np.ndarray, numbers: np.ndarray, codes: np.ndarray) -> None:
    """Each number's interval, from 1. It is 0 if the number is missing, or the column has no cut."""
    for row in range(len(numbers)):
        codes[row] = (len(cuts) > 0) & (numbers[row] == numbers[row])
    for cut in cuts:
        for row in range(len(numbers)):
            codes[row] += numbers[row] > cut


@compiled
def write_ranks(numbers: np.ndarray, values: np.ndarray, codes: np.ndarray) -> int:
    """Write each number's rank, from 1, or 0 if it is missing. Returns the highest rank.

    `values` has the numbers in order from place 1 on, and is left with the value of each rank. A hash table then
    finds the ranks, because NumPy sorts values several times as fast as it finds their order.
    """
    top = 0
    values[0] = np.nan
    for value in values[1:]:
        if value == value and value != values[np.uint64(top)]:
            top += 1
            values[np.uint64(top)] = value
    slots = np.zeros(1 << int(np.log2(4 * top + 2)) + 1, np.uint32)
    for rank in range(1, top + 1):
        slots[_slot(values[rank], values, slots)] = rank
    for row in range(len(numbers)):
        codes[row] = slots[_slot(numbers[row], values, slots)]
    return top


@lean_inner
def _slot(number: float, values: np.ndarray, slots: np.ndarray) -> np.uint64:
    """Where a number's rank is, or the empty slot where it belongs."""
    last = np.uint64(len(slots) - 1)
    slot = mix(np.float64(number + 0.0).view(np.uint64)) >> np.uint64(32) & last  # adding 0 makes -0 into 0
    while slots[slot] and values[slots[slot]] != number:
        slot = (slot + ONE) & last
    return slot
