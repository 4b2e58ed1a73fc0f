"""Catlett's (1991) discretisation: cut a numeric column, again and again, where entropy falls most."""

from functools import lru_cache
from math import log

import numpy as np

from distbias.compiled import compiled, inner

MOST_CUTS = 7
FEWEST_EXAMPLES = 14


@lru_cache(maxsize=4)
def x_log_x(most: int) -> np.ndarray:
    return np.arange(most + 1) * np.log(np.arange(most + 1).clip(1))


@compiled
def places(below: np.ndarray, x_log_x: np.ndarray, weight: float, fewest: int) -> np.ndarray:
    """The distinct values that get a cut above them. `below` has the examples and positives under each.

    A positive counts for `weight` negatives, and an interval of under `fewest` examples is not cut. The interval
    that gains most is always cut first, so that the limit on cuts keeps the best ones.
    """
    edges = np.empty(MOST_CUTS + 2, np.int64)
    places = np.empty(MOST_CUTS + 1, np.int64)
    gains = np.empty(MOST_CUTS + 1)
    edges[0] = 0
    edges[1] = len(below) - 1
    count = 0
    best = 0
    while count < MOST_CUTS:
        for i in range(best, min(best + 2, count + 1)):
            gains[i], places[i] = _best_cut(below, x_log_x, weight, fewest, edges[i], edges[i + 1])
        best = 0
        for i in range(count + 1):
            if gains[i] > gains[best] + 1e-9:
                best = i
        if places[best] < 0:
            break
        for i in range(count + 1, best, -1):
            edges[i + 1] = edges[i]
            gains[i] = gains[i - 1]
            places[i] = places[i - 1]
        edges[best + 1] = places[best]
        count += 1
    return edges[1 : count + 1] - 1


@inner
def _best_cut(
    below: np.ndarray, x_log_x: np.ndarray, weight: float, fewest: int, low: int, high: int
) -> tuple[float, int]:
    """The fall in total entropy at the best place to cut the values from low to high, and that place or -1."""
    gain = 0.0
    at = -1
    size = below[high, 0] - below[low, 0]
    positives = below[high, 1] - below[low, 1]
    if size >= fewest and 0 < positives < size:
        whole = _entropy(size, positives, x_log_x, weight)
        for i in range(low + 1, high):
            left = below[i, 0] - below[low, 0]
            p = below[i, 1] - below[low, 1]
            fall = (
                whole
                - _entropy(left, p, x_log_x, weight)
                - _entropy(size - left, positives - p, x_log_x, weight)
            )
            if fall > gain + 1e-9:
                gain = fall
                at = i
    return gain, at


@inner
def _entropy(size: int, p: int, x_log_x: np.ndarray, weight: float) -> float:
    n = size - p
    of_p = x_log_x[np.uint32(p)]
    of_n = x_log_x[np.uint32(n)]
    if weight == 1:
        return x_log_x[np.uint32(size)] - of_p - of_n
    return (weight * p + n) * log(weight * p + n) - weight * (of_p + p * log(weight)) - of_n
