"""How far an r over pairs of metrics can be trusted. The pairs share their metrics, and metrics have near twins."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import zscore

from distbias.metrics.catalogue import families
from distbias.stats import matrices
from distbias.stats.matrices import correlation, draw_counts, middle, outcome_of, pairs, pearson


def pair_counts(metrics: int, resamples: int, seed: int) -> np.ndarray:
    """How often each pair occurs when the metrics are resampled. A metric drawn twice is no pair."""
    counts, (first, second) = draw_counts(metrics, resamples, [seed, 1]), np.triu_indices(metrics, 1)
    return counts[:, first] * counts[:, second]


def wide_interval(
    distances: pd.DataFrame, by_domain: pd.DataFrame, resamples: int, seed: int
) -> tuple[float, float]:
    """The middle 95% of r over resamples of the metrics and of the domains. It needs four metrics."""
    if not len(by_domain) or len(outcome := outcome_of(by_domain)) < 4:
        return np.nan, np.nan
    y = matrices.resampled(by_domain, draw_counts(len(by_domain), resamples, seed))
    return middle(
        pearson(pairs(distances, outcome)["distance"], y, pair_counts(len(outcome), resamples, seed))
    )


def without_families(distances: pd.DataFrame, outcome: pd.DataFrame) -> pd.Series:
    """r without each family in turn, where that leaves an r."""
    r = {
        family: correlation(distances, outcome.drop(index=members, columns=members))
        for family, members in families(outcome).items()
        if len(outcome) - len(members) >= 3
    }
    return pd.Series(r, dtype=float).dropna()


def appraise(distances: pd.DataFrame, by_domain: pd.DataFrame, resamples: int, seed: int) -> dict[str, Any]:
    """r, its interval over domains, its wide interval, and its lowest value with a family left out."""
    outcome = outcome_of(by_domain)
    low, high = matrices.interval(distances, by_domain, resamples, seed)
    wide_low, wide_high = wide_interval(distances, by_domain, resamples, seed)
    rest = without_families(distances, outcome)
    found = {
        "r": correlation(distances, outcome),
        "low": low,
        "high": high,
        "wide_low": wide_low,
        "wide_high": wide_high,
    }
    return found | {"lowest": rest.min(), "without": rest.idxmin() if len(rest) else ""}


def power(distances: pd.DataFrame, outcome: pd.DataFrame, r: float, level: float, seed: int) -> float:
    """How often Mantel's test would pass at this level, if the correlation were truly `r`.

    A simulation. Each made-up outcome mixes the distances with the real outcome under shuffled names, so that
    its noise is shared between pairs as the real noise is.
    """
    if np.isnan(correlation(distances, outcome)):
        return np.nan
    k, orders = len(outcome), matrices.shuffles(len(outcome), 1999, seed)
    first, second = np.triu_indices(k, 1)
    x, noise = (
        zscore(matrix.to_numpy()[each[:, first], each[:, second]], axis=1)
        for matrix, each in ((distances.loc[outcome.index, outcome.index], orders), (outcome, orders[-500:]))
    )
    # Shuffling the distances' names in place of the outcome's is the same test, and one product does them all.
    agreement = (r * x[0] + np.sqrt(1 - r**2) * noise) @ x.T
    return float(np.mean((agreement >= agreement[:, :1] - 1e-9).mean(axis=1) <= level))
