"""Correlation between two square frames, such as a distance and an outcome for each pair of metrics."""

from itertools import combinations, permutations
from math import factorial

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform


def by_pair(matrix: pd.DataFrame) -> pd.Series:
    """The cells above the diagonal."""
    pairs = pd.MultiIndex.from_tuples(list(combinations(matrix.columns, 2)), names=["metric_a", "metric_b"])
    return pd.Series(matrix.to_numpy()[np.triu_indices(len(matrix), 1)], index=pairs)


def pearson(
    x: np.ndarray | pd.Series, y: np.ndarray | pd.Series, counts: np.ndarray | None = None
) -> np.ndarray:
    """r along the last axis, with each point taken `counts` times.

    It is NaN for fewer than three different points, or where either side is constant.
    """
    x, y = np.asarray(x, float), np.asarray(y, float)
    counts = np.ones(x.shape[-1]) if counts is None else counts
    shares = counts / np.maximum(counts.sum(-1, keepdims=True), 1)
    x, y = ((each - (shares * each).sum(-1, keepdims=True)) * np.sqrt(counts) for each in (x, y))
    spread_x, spread_y = np.linalg.norm(x, axis=-1), np.linalg.norm(y, axis=-1)
    defined = (np.minimum(spread_x, spread_y) > 1e-9) & (np.count_nonzero(counts, axis=-1) >= 3)
    return (x * y).sum(-1) / np.where(defined, spread_x * spread_y, np.nan)


def differences(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Metrics by metrics: the absolute difference between mean accuracies over the domains."""
    means = accuracy.mean().to_numpy()
    return pd.DataFrame(np.abs(means[:, None] - means), index=accuracy.columns, columns=accuracy.columns)


def pairs(distances: pd.DataFrame, outcome: pd.DataFrame) -> pd.DataFrame:
    """The points of a regression: one for each pair of the outcome's metrics."""
    names = outcome.columns
    return pd.DataFrame({"distance": by_pair(distances.loc[names, names]), "outcome": by_pair(outcome)})


def correlation(distances: pd.DataFrame, outcome: pd.DataFrame) -> float:
    places = [distances.columns.get_loc(name) for name in outcome.columns]
    above = np.triu_indices(len(places), 1)
    return float(pearson(distances.to_numpy()[np.ix_(places, places)][above], outcome.to_numpy()[above]))


def outcome_of(by_domain: pd.DataFrame) -> pd.DataFrame:
    """Metrics by metrics, from a row for each domain.

    The columns are metrics, holding accuracies; or pairs in the order of `by_pair`, holding an outcome to average.
    """
    if by_domain.columns.nlevels == 1:
        return differences(by_domain)
    names = list(dict.fromkeys(name for pair in by_domain.columns for name in pair))
    return pd.DataFrame(squareform(by_domain.mean()), index=names, columns=names)


def draw_counts(size: int, resamples: int, seed: int | list[int]) -> np.ndarray:
    """How often each of `size` things is drawn, in each resample."""
    return np.random.default_rng(seed).multinomial(size, [1 / size] * size, resamples)


def resampled(by_domain: pd.DataFrame, counts: np.ndarray) -> np.ndarray:
    """Resamples by pairs: the outcome, with each domain taken `counts` times."""
    means = counts @ by_domain.to_numpy() / counts.sum(axis=1, keepdims=True)
    if by_domain.columns.nlevels > 1:
        return means
    first, second = np.triu_indices(by_domain.shape[1], 1)
    return np.abs(means[:, first] - means[:, second])


def middle(values: np.ndarray) -> tuple[float, float]:
    """The middle 95% of those values that are defined."""
    low, high = np.nanpercentile(values, [2.5, 97.5]) if np.isfinite(values).any() else (np.nan, np.nan)
    return float(low), float(high)


def interval(
    distances: pd.DataFrame, by_domain: pd.DataFrame, resamples: int, seed: int
) -> tuple[float, float]:
    """The middle 95% of r over resamples of the domains. It speaks of these metrics and of no others."""
    if len(by_domain) < 2:
        return np.nan, np.nan
    x = pairs(distances, outcome_of(by_domain))["distance"]
    return middle(pearson(x, resampled(by_domain, draw_counts(len(by_domain), resamples, seed))))


def shuffles(k: int, draws: int, seed: int) -> np.ndarray:
    """Orders of k names, the first of which changes nothing: all of them, if there are at most `draws`."""
    if factorial(k) <= draws:
        return np.array(list(permutations(range(k))))
    shuffled = np.random.default_rng(seed).permuted(np.tile(np.arange(k), (draws, 1)), axis=1)
    return np.vstack([np.arange(k), shuffled])


def mantel(distances: pd.DataFrame, outcome: pd.DataFrame, draws: int = 9999, seed: int = 0) -> float:
    """Mantel's one-sided p: how often shuffling the metrics' names gives an r as high. Exact, if few."""
    k, observed = len(outcome), correlation(distances, outcome)
    if np.isnan(observed):
        return np.nan
    orders = shuffles(k, draws, seed)
    first, second = np.triu_indices(k, 1)
    r = pearson(
        pairs(distances, outcome)["distance"], outcome.to_numpy()[orders[:, first], orders[:, second]]
    )
    return float(np.mean(r >= observed - 1e-12))


def leave_one_out(distances: pd.DataFrame, outcome: pd.DataFrame) -> pd.Series:
    """r without each metric in turn."""
    if len(outcome) < 3:
        return pd.Series(np.nan, index=outcome.columns)
    return pd.Series(
        {name: correlation(distances, outcome.drop(index=name, columns=name)) for name in outcome}
    )
