"""Classifiers ranked within each of several domains."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats


class Ranking(NamedTuple):
    ranks: pd.Series  # the mean over domains; 1 is best
    pvalue: float
    critical_difference: float


def friedman(accuracy: pd.DataFrame, alpha: float) -> Ranking:
    """Friedman's test over domains (rows), and Nemenyi's critical difference between mean ranks."""
    (domains, k), accuracy = accuracy.shape, accuracy.round(9)
    varied = (accuracy.nunique(axis=1) > 1).any()
    pvalue = stats.friedmanchisquare(*accuracy.to_numpy().T).pvalue if varied else 1.0
    critical = stats.studentized_range.ppf(1 - alpha, k, np.inf) * np.sqrt(k * (k + 1) / (12 * domains))
    ranks = accuracy.rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    return Ranking(ranks, float(pvalue), float(critical))
