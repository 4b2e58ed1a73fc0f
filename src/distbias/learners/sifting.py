"""Two ways to drop splits that cannot be a node's best, so that the metric is asked about fewer."""

from typing import Any

import numpy as np

from distbias.compiled import lean_inner

MOST_POINTS = 2**16  # of a plane on which repeated points are looked for


def nothing_seen(rows: int) -> np.ndarray:
    """For each point of a half-plane, the last visit to a node that met it."""
    return np.zeros(min(rows**2, MOST_POINTS) // 2 + 1, np.int32)


@lean_inner
def without_repeats(found: np.ndarray, listed: int, P: int, N: int, seen: np.ndarray, visit: int) -> int:
    """Drop the splits whose point, or its mirror image, this visit has met. They tie, and the first wins."""
    if 2 * len(seen) <= (P + 1.0) * (N + 1.0):
        return listed
    last = (P + 1) * (N + 1) - 1
    kept = 0
    for i in range(listed):
        point = found[i].p * (N + 1) + found[i].n
        place = np.uint64(min(point, last - point))
        found[np.uint64(kept)] = found[i]
        kept += seen[place] != visit
        seen[place] = visit
    return kept


@lean_inner
def without_inner(found: np.ndarray, listed: int, P: int, N: int, corner: Any) -> int:
    """Drop the splits that a convex impurity cannot prefer to the `corner`, the farthest from the axis line so far.

    Such a metric is 0 on that line, and the same for both sides of a split. So nothing beats the corner within
    the parallelogram between it, its mirror image and the line's two ends.
    """
    farthest = abs(corner.p * N - corner.n * P) if corner.p + corner.n else -1.0
    new = -1
    for i in range(listed):
        distance = abs(float(found[i].p) * N - float(found[i].n) * P)
        if distance > farthest:
            farthest = distance
            new = i
    if new >= 0:
        corner.p = found[new].p
        corner.n = found[new].n
    # The parallelogram's points are s (a, b) + t (c, d), for s and t from 0 to 1. Here both are times its area.
    a = corner.p
    b = corner.n
    c = P - a
    d = N - b
    half = (a * d - b * c) / 2
    kept = 0
    for i in range(listed):
        s = found[i].p * d - found[i].n * c
        t = found[i].n * a - found[i].p * b
        outside = max(abs(s - half), abs(t - half)) > abs(half)
        found[np.uint64(kept)] = found[i]
        kept += outside | (i == new)
    return kept
