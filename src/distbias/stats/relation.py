"""A correlation over pairs of metrics, and how far it can be trusted.

Pairs share their metrics, and metrics have near twins, so the usual interval and test do not apply.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import permutations
from math import factorial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform
from scipy.stats import t, zscore

from distbias.metrics.catalogue import families
from distbias.stats.pairs import metrics_in


class Interval(NamedTuple):
    low: float
    high: float


def pearson(x: Any, y: Any, counts: np.ndarray | None = None) -> np.ndarray:
    """r along the last axis, with each point taken `counts` times.

    It is NaN for fewer than three different points, or where either side is constant.
    """
    weights = np.ones(np.shape(x)[-1]) if counts is None else counts
    shares = weights / np.maximum(weights.sum(-1, keepdims=True), 1)

    def centred(values: np.ndarray) -> np.ndarray:
        return (values - (shares * values).sum(-1, keepdims=True)) * np.sqrt(weights)

    x = centred(np.asarray(x, float))
    y = centred(np.asarray(y, float))
    spread_x = np.linalg.norm(x, axis=-1)
    spread_y = np.linalg.norm(y, axis=-1)
    defined = (np.minimum(spread_x, spread_y) > 1e-9) & (np.count_nonzero(weights, axis=-1) >= 3)
    return (x * y).sum(-1) / np.where(defined, spread_x * spread_y, np.nan)


def draw_counts(size: int, resamples: int, seed: int | list[int]) -> np.ndarray:
    """How often each of `size` things is drawn, in each resample."""
    return np.random.default_rng(seed).multinomial(size, [1 / size] * size, resamples)


def middle(values: np.ndarray) -> Interval:
    """The middle 95% of those values that are defined."""
    if not np.isfinite(values).any():
        return Interval(np.nan, np.nan)
    return Interval(*np.nanpercentile(values, [2.5, 97.5]).tolist())


def t_interval(values: pd.Series) -> Interval:
    """The 95% interval of their mean."""
    margin = t.ppf(0.975, len(values) - 1) * values.sem()
    return Interval(values.mean() - margin, values.mean() + margin)


class Relation:
    """How well a predictor goes with an outcome. The points are pairs of metrics.

    The outcome has a row for each domain, and the predictor may have too. Where the outcome's columns are metrics,
    a pair's outcome is the absolute difference between its two means.
    """

    def __init__(
        self, predictor: pd.Series | pd.DataFrame, outcome: pd.DataFrame, resamples: int = 2000, seed: int = 0
    ) -> None:
        self.predictor = predictor
        self.outcome = outcome
        self.resamples = resamples
        self.seed = seed
        self.x = predictor if predictor.ndim == 1 else predictor.mean()
        index = self.x.index
        self.metrics = metrics_in(index)
        self._members = np.array(np.triu_indices(len(self.metrics), 1))
        self._differences = outcome.columns.nlevels == 1
        if list(outcome) != (self.metrics if self._differences else list(index)):
            raise ValueError("The predictor and the outcome are not of the same metrics, in the same order.")
        self.y = pd.Series(self._at_points(outcome.mean().to_numpy()), index)
        self.r = float(pearson(self.x, self.y))

    def _at_points(self, means: np.ndarray) -> np.ndarray:
        if not self._differences:
            return means
        first, second = self._members
        return np.abs(means[..., first] - means[..., second])

    def weighted(self, domains: np.ndarray, points: np.ndarray | None = None) -> np.ndarray:
        """r for each row of `domains`, which says how often each domain is taken; and likewise each point."""
        shares = domains / domains.sum(axis=1, keepdims=True)
        x = self.x if self.predictor.ndim == 1 else shares @ self.predictor.to_numpy()
        return pearson(x, self._at_points(shares @ self.outcome.to_numpy()), points)

    @cached_property
    def within(self) -> pd.Series:
        """r on each domain by itself."""
        return pd.Series(self.weighted(np.eye(len(self.outcome))), self.outcome.index)

    @cached_property
    def interval(self) -> Interval:
        """Over resamples of the domains. It speaks of these metrics and of no others."""
        if len(self.outcome) < 2:
            return Interval(np.nan, np.nan)
        return middle(self.weighted(draw_counts(len(self.outcome), self.resamples, self.seed)))

    @cached_property
    def draws(self) -> np.ndarray:
        """r in resamples of the domains and the metrics. It needs four metrics, and one drawn twice is no pair."""
        if len(self.metrics) < 4 or not len(self.outcome):
            return np.full(self.resamples, np.nan)
        domains = draw_counts(len(self.outcome), self.resamples, self.seed)
        metrics = draw_counts(len(self.metrics), self.resamples, [self.seed, 1])
        return self.weighted(domains, metrics[:, self._members].prod(axis=1))

    @property
    def wide_interval(self) -> Interval:
        return middle(self.draws)

    def holding(self, metrics: Iterable[str]) -> np.ndarray:
        """Which points hold one of these metrics."""
        return np.isin(self.metrics, list(metrics))[self._members].sum(axis=0) > 0

    def leaving_out(self, groups: Mapping[str, list[str]]) -> pd.Series:
        """r without each group of metrics in turn, where that leaves an r."""
        kept = np.array([~self.holding(members) for members in groups.values()], float)
        return pd.Series(pearson(self.x, self.y, kept), list(groups)).dropna()

    @cached_property
    def without_families(self) -> pd.Series:
        return self.leaving_out(families(self.metrics))

    @property
    def lowest(self) -> float:
        """The lowest r with a family left out."""
        return self.without_families.min()

    @property
    def without(self) -> str:
        """That family."""
        return self.without_families.idxmin() if len(self.without_families) else ""

    def row(self) -> dict[str, Any]:
        """r and its three checks, for a table."""
        wide = self.wide_interval
        return {
            "r": self.r,
            "low": self.interval.low,
            "high": self.interval.high,
            "wide_low": wide.low,
            "wide_high": wide.high,
            "lowest": self.lowest,
            "without": self.without,
        }

    def _shuffled(self, values: pd.Series, draws: int) -> np.ndarray:
        """The pairs' values under shuffled names: all shuffles, if there are at most `draws`. The first is none."""
        k = len(self.metrics)
        if factorial(k) <= draws:
            orders = np.array(list(permutations(range(k))))
        else:
            orders = np.tile(np.arange(k), (draws + 1, 1))
            orders[1:] = np.random.default_rng(self.seed).permuted(orders[1:], axis=1)
        first, second = self._members
        return squareform(values)[orders[:, first], orders[:, second]]

    @cached_property
    def mantel_p(self) -> float:
        """Mantel's one-sided p: how often shuffling the metrics' names gives an r as high."""
        if np.isnan(self.r):
            return np.nan
        return float(np.mean(pearson(self.x, self._shuffled(self.y, 9999)) >= self.r - 1e-12))

    def power(self, true_r: float, level: float) -> float:
        """How often Mantel's test would pass at this level, if the correlation were `true_r`.

        A simulation. Each made-up outcome mixes the predictor with the real outcome under shuffled names, so that
        its noise is shared between pairs as the real noise is.
        """
        if np.isnan(self.r):
            return np.nan
        x = zscore(self._shuffled(self.x, 1999), axis=1)
        noise = zscore(self._shuffled(self.y, 1999)[-500:], axis=1)
        # Shuffling the predictor's names in place of the outcome's is the same test, and one product does them all.
        agreement = (true_r * x[0] + np.sqrt(1 - true_r**2) * noise) @ x.T
        p = (agreement >= agreement[:, :1] - 1e-9).mean(axis=1)
        return float(np.mean(p <= level))
