"""Equation 10: the mean of equation 9 over the plane, as a Kendall distance between two rankings."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from distbias.compiled import compiled
from distbias.errors import InputError
from distbias.geometry.plane import Half, Pair, halves
from distbias.metrics import Metric, get_metric
from distbias.metrics.checked import Checked, beats

MOST_POINTS = 2**24


class Estimate(float):
    """A number that carries its standard error as `error`."""

    error: float


def mean_distance(
    a: str | Metric, b: str | Metric, totals: Pair = (100, 100), *, points: int = 2**13
) -> Estimate:
    """Equation 10: equation 9 averaged over every point of the plane, in both halves.

    That mean is the area of a half-plane times the probability that the metrics rank two random points of
    one half differently. Four independently scrambled Sobol sets in each half estimate the probability,
    and their spread gives the error. The result is the same on every call.

    Parameters
    ----------
    a, b : str or callable
        The metrics.
    totals : (float, float)
        All positives and negatives, (P, N).
    points : int
        Points in each set, rounded up to a power of two. More give a smaller error.

    Returns
    -------
    float
        An area, out of P * N / 2. Its attribute ``error`` is the standard error.

    Examples
    --------
    >>> estimate = mean_distance("gini", "laplace")
    >>> round(estimate), estimate.error < 1
    (803, True)
    """
    metrics = {"a": get_metric(a), "b": get_metric(b)}
    samples = [area_matrix(metrics, totals, points, seed)[0, 1] for seed in range(4)]
    estimate = Estimate(np.mean(samples))
    estimate.error = float(np.std(samples, ddof=1) / 2)
    return estimate


def area_matrix(
    metrics: Mapping[str, Metric], totals: Pair, points: int = 2**13, seed: int = 0
) -> np.ndarray:
    """Equation 10 for every pair of metrics, from one set of points in each half."""
    matrix = np.zeros((len(metrics), len(metrics)))
    for half in halves(totals):
        p, n = scatter(half, points, seed)
        ranks = [dense_ranks(get_metric(metric)(p, n, half.P, half.N)) for metric in metrics.values()]
        for i, own in enumerate(ranks[:-1]):
            order = np.argsort(own)
            for j in range(i + 1, len(ranks)):
                matrix[i, j] += half.area * _discordance(own[order], ranks[j][order]) / 2
    return matrix + matrix.T


def distance_map(a: str | Metric, b: str | Metric, p: np.ndarray, n: np.ndarray, totals: Pair) -> np.ndarray:
    """Equation 9 at many points at once, to about 0.1% of the half-plane, by counting scattered points."""
    areas = np.zeros(p.shape)
    for half in halves(totals):
        here = (n * half.P <= p * half.N) == half.lower
        others = scatter(half, 2**13, 0)
        signs = []
        for metric in map(get_metric, (a, b)):
            scores = metric(*others, half.P, half.N)
            levels = metric(p[here], n[here], half.P, half.N)[:, None]
            signs.append(beats(scores, levels).view(np.int8) - beats(levels, scores).view(np.int8))
        areas[here] = half.area * np.abs(signs[0] - signs[1]).mean(axis=1) / 2
    return areas


def equivalents(metrics: Mapping[str, Metric]) -> dict[str, list[str]]:
    """Group the metrics that rank points alike on a balanced plane and on two skewed ones.

    Each group stands under the name of its first member.
    """
    planes = [(100.0, 100.0), (150.0, 37.0), (11.0, 29.0)]
    square = _sobol(512, 0).T
    groups: dict[bytes, list[str]] = {}
    for name, metric in metrics.items():
        ranks = [dense_ranks(get_metric(metric)(P * square[0], N * square[1], P, N)) for P, N in planes]
        groups.setdefault(np.array(ranks).tobytes(), []).append(name)
    return {names[0]: names for names in groups.values()}


def distinct(metrics: Mapping[str, Checked]) -> dict[str, Checked]:
    """The first of each group of `equivalents`."""
    return {name: metrics[name] for name in equivalents(metrics)}


def rivals(metrics: Mapping[str, Checked]) -> dict[str, Checked]:
    """The `distinct` ones, of which there must be two."""
    found = distinct(metrics)
    if len(found) < 2:
        other = "gini" if "laplace" in metrics else "laplace"
        raise InputError(
            f"A run compares metrics, so it needs two that order expressions differently, and it has: "
            f"{', '.join(metrics) or 'none'}. Add one, such as {other}."
        )
    return found


def scatter(half: Half, points: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Points spread evenly over a half-plane."""
    square = _sobol(points, 2 * seed + half.lower)
    return half.point(np.sqrt(square[:, 0]), square[:, 1])


@cache
def _sobol(points: int, seed: int) -> np.ndarray:
    from scipy.stats import qmc

    if not 1 <= points <= MOST_POINTS:
        raise InputError(f"points must be from 1 to {MOST_POINTS:,}, not {points!r}.")
    return qmc.Sobol(2, rng=seed).random_base2(max(int(points) - 1, 1).bit_length())


def dense_ranks(scores: np.ndarray) -> np.ndarray:
    """Dense ranks, in which scores that differ only by rounding tie."""
    order = np.argsort(scores)
    ranks = np.zeros(len(scores), dtype=np.int64)
    ranks[order[1:]] = np.cumsum(beats(scores[order[1:]], scores[order[:-1]]))
    return ranks


@compiled
def _discordance(a: np.ndarray, b: np.ndarray) -> float:
    """The share of pairs of points that two dense rankings order differently. A tie in just one counts half.

    `a` is sorted. Each point meets those before it: the lower in `a` are in a Fenwick tree, by their rank in `b`.
    """
    tree = np.zeros(len(b) + 2, np.int64)
    lower = np.zeros(len(b), np.int64)
    level = np.zeros(len(b), np.int64)
    halves = 0
    entered = 0
    for i in range(len(a)):
        while a[entered] < a[i]:
            k = b[entered] + 1
            lower[k - 1] = lower[k - 1] + 1
            level[k - 1] = 0
            entered += 1
            while k < len(tree):
                tree[k] += 1
                k += k & -k
        higher = entered
        k = b[i] + 1
        while k:
            higher -= tree[k]
            k &= k - 1
        halves += 2 * higher + lower[b[i]] + (i - entered - level[b[i]])
        level[b[i]] += 1
    return halves / len(a) ** 2
