"""A measure may rate an expression for the positive class, or for either. These turn each kind into the other."""

import pickle
from collections.abc import Callable
from functools import lru_cache, update_wrapper
from typing import Any

import cloudpickle
import numpy as np

from distbias.errors import InputError
from distbias.metrics.catalogue import Metric, Values
from distbias.metrics.checked import Checked, beats
from distbias.metrics.specs import Member

STEP = 1e-7  # of the negatives


def two_sided(measure: Metric) -> Metric:
    """Score an expression for whichever class it predicts better, as the built-in metrics do.

    Parameters
    ----------
    measure : callable
        A function of ``(p, n, P, N)`` that rates an expression as a predictor of the positive class.

    Returns
    -------
    callable
        The larger of ``measure(p, n, P, N)`` and ``measure(n, p, N, P)``, under the measure's name. A rule list,
        which scores for one class, uses the measure itself.

    Examples
    --------
    >>> @two_sided
    ... def precision(p, n, P, N):
    ...     return p / np.maximum(p + n, 1e-12)
    >>> float(precision(1, 9, 50, 50))
    0.9
    """
    if not callable(measure):
        raise InputError(f"two_sided takes a function of (p, n, P, N), not {measure!r}.")
    return TwoSided(measure)


class TwoSided:
    def __init__(self, measure: Metric) -> None:
        update_wrapper(self, measure, updated=())
        self.measure = measure

    def __call__(self, p: Values, n: Values, P: Values, N: Values, **arguments: Any) -> Values:
        return np.maximum(self.measure(p, n, P, N, **arguments), self.measure(n, p, N, P, **arguments))

    def __repr__(self) -> str:
        return f"two_sided({self.measure!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        """As a decorator it takes the measure's name, under which pickle would look for the measure."""
        return _arrive, (cloudpickle.dumps(self.measure),)


def _arrive(measure: bytes) -> TwoSided:
    return TwoSided(pickle.loads(measure))


def _unwrapped(function: Any) -> Any:
    """The one-sided measure that a function was made from, where we know it."""
    if isinstance(function, Member):
        return Member(_unwrapped(function.family), function.arguments)
    if isinstance(function, TwoSided):
        return function.measure
    return function


@lru_cache(maxsize=64)
def _measure(metric: Checked) -> Checked:
    return Checked(_unwrapped(metric.function), metric.name)


def corners(metric: Metric, P: float, N: float) -> np.ndarray:
    """The scores for covering just the positives, just the negatives, and half of each."""
    return metric(np.array([P, 0, P / 2]), np.array([0, N, N / 2]), P, N)


def for_positives(metric: Checked, P: float, N: float) -> Callable[[Values, Values], Values]:
    """The metric on one plane, as a rating for the positive class alone.

    A metric such as Gini has no one-sided measure to go back to. Where more negatives would raise its score, it is
    rating the negative class. Such expressions come last, in the opposite order.
    """
    measure = _measure(metric)
    marks = corners(measure, P, N)
    _, just_negatives, half_of_each = marks
    rates_negatives = beats(just_negatives, half_of_each)
    marks = np.append(marks, measure(min(P, N) / 2, min(P, N) / 2, P, N))
    floor = marks.min() - 100 * np.ptp(marks)  # far below any score

    def rate(p: Values, n: Values) -> Values:
        scores = measure(p, n, P, N)
        if not rates_negatives:
            return scores
        more = n < N / 2  # a step towards the middle stays on the plane
        nudged = measure(p, n + np.where(more, STEP, -STEP) * N, P, N)
        for_negatives = np.where(more, beats(nudged, scores), beats(scores, nudged))
        return np.where(for_negatives, 2 * floor - scores, scores)

    return rate
