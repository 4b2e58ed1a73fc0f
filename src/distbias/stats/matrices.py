"""Correlation between two square frames, such as a distance and an outcome for each pair of metrics."""

from itertools import combinations, permutations
from math import factorial

import numpy as np
import pandas as pd


def by_pair(matrix: pd.DataFrame) -> pd.Series:
    """The cells above the diagonal."""
    pairs = pd.MultiIndex.from_tuples(list(combinations(matrix.columns, 2)), names=["metric_a", "metric_b"])
    return pd.Series(matrix.to_numpy()[np.triu_indices(len(matrix), 1)], index=pairs)


def pearson(x: np.ndarray | pd.Series, y: np.ndarray | pd.Series) -> np.ndarray:
    """r along the last axis. It is NaN for fewer than three points, or where either side is constant."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    if x.shape[-1] < 3:
        return np.full(np.broadcast_shapes(x.shape, y.shape)[:-1], np.nan)
    x, y = x - x.mean(-1, keepdims=True), y - y.mean(-1, keepdims=True)
    spread_x, spread_y = np.linalg.norm(x, axis=-1), np.linalg.norm(y, axis=-1)
    return (x * y).sum(-1) / np.where(np.minimum(spread_x, spread_y) > 1e-9, spread_x * spread_y, np.nan)


def differences(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Metrics by metrics: the absolute difference between mean accuracies over the domains."""
    means = accuracy.mean().to_numpy()
    return pd.DataFrame(np.abs(means[:, None] - means), index=accuracy.columns, columns=accuracy.columns)


def pairs(distances: pd.DataFrame, outcome: pd.DataFrame) -> pd.DataFrame:
    """The points of a regression: one for each pair of the outcome's metrics."""
    names = outcome.columns
    return pd.DataFrame({"distance": by_pair(distances.loc[names, names]), "outcome": by_pair(outcome)})


def correlation(distances: pd.DataFrame, outcome: pd.DataFrame) -> float:
    points = pairs(distances, outcome)
    return float(pearson(points["distance"], points["outcome"]))


def interval(
    distances: pd.DataFrame, by_domain: pd.DataFrame, resamples: int, seed: int
) -> tuple[float, float]:
    """The middle 95% of r over resamples of the domains.

    `by_domain` has a row for each domain. Its columns are metrics, holding accuracies, or pairs of metrics,
    holding an outcome to be averaged.
    """
    if len(by_domain) < 2:
        return np.nan, np.nan
    weights = np.random.default_rng(seed).multinomial(
        len(by_domain), [1 / len(by_domain)] * len(by_domain), resamples
    )
    means = weights @ by_domain.to_numpy() / len(by_domain)
    if by_domain.columns.nlevels == 1:
        first, second = np.triu_indices(by_domain.shape[1], 1)
        x = by_pair(distances.loc[by_domain.columns, by_domain.columns])
        means = np.abs(means[:, first] - means[:, second])
    else:
        x = distances.stack().loc[by_domain.columns]
    r = pearson(x, means)
    low, high = np.nanpercentile(r, [2.5, 97.5]) if np.isfinite(r).any() else (np.nan, np.nan)
    return float(low), float(high)


def mantel(distances: pd.DataFrame, outcome: pd.DataFrame, draws: int = 9999, seed: int = 0) -> float:
    """Mantel's one-sided p: how often shuffling the metrics' names gives an r as high. Exact, if few."""
    k, observed = len(outcome), correlation(distances, outcome)
    if np.isnan(observed):
        return np.nan
    if factorial(k) <= draws:
        orders = np.array(list(permutations(range(k))))
    else:
        shuffled = np.random.default_rng(seed).permuted(np.tile(np.arange(k), (draws, 1)), axis=1)
        orders = np.vstack([np.arange(k), shuffled])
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
