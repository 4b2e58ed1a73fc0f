"""What section 3 takes for granted of a metric's surface, checked on the whole numbers of the paper's plane."""

import numpy as np

from distbias.data.printed import TOTALS
from distbias.metrics import Metric


def surface(metric: Metric) -> np.ndarray:
    """Scores, indexed [p, n]."""
    grid = np.arange(TOTALS[0] + 1.0)
    return metric(grid[:, None], grid, *TOTALS)


def symmetric(scores: np.ndarray) -> bool:
    """About the axis line."""
    return np.allclose(scores, scores.T, rtol=1e-9, atol=1e-12)


def level_on_axis(scores: np.ndarray) -> bool:
    """Whether the axis line is an isometric."""
    return np.allclose(scores.diagonal()[1:-1], scores[1, 1], rtol=1e-9, atol=1e-9)


def rises(scores: np.ndarray) -> bool:
    """Whether, in the lower half, it never falls with one more positive or one fewer negative."""
    lower = np.tri(len(scores), dtype=bool)
    steps = np.r_[np.diff(scores, axis=0)[lower[:-1]], -np.diff(scores, axis=1)[lower[:, 1:]]]
    return bool(steps.min() > -1e-12)


def counted_area(a: np.ndarray, b: np.ndarray, at: tuple[int, int]) -> float:
    """How many points of the lower half two surfaces put on opposite sides of a point."""
    # Each stands for a unit square, of which half is inside on an edge or on the axis line.
    weight = np.tri(len(a)) - np.eye(len(a)) / 2
    weight[:, 0] /= 2
    weight[-1] /= 2
    side_a, side_b = (np.sign((scores - scores[at]).round(12)) for scores in (a, b))
    return float((weight * np.abs(side_a - side_b)).sum() / 2)
