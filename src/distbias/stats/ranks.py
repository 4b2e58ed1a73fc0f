"""Classifiers ranked within each of several domains."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from distbias.stats.paired import binomial_test


class Ranking(NamedTuple):
    ranks: pd.Series  # the mean over domains; 1 is best
    pvalue: float
    critical_difference: float


def friedman(accuracy: pd.DataFrame, alpha: float) -> Ranking:
    """Friedman's test over domains (rows), and Nemenyi's critical difference between mean ranks."""
    (domains, k), accuracy = accuracy.shape, accuracy.round(9)
    varied = (accuracy.nunique(axis=1) > 1).any()
    if k == 2:  # Friedman's test is then the sign test, which scipy keeps apart
        pvalue = binomial_test(*signed_ranks(accuracy).loc[0, ["wins", "losses"]]).pvalue
    else:
        pvalue = stats.friedmanchisquare(*accuracy.to_numpy().T).pvalue if varied else 1.0
    critical = stats.studentized_range.ppf(1 - alpha, k, np.inf) * np.sqrt(k * (k + 1) / (12 * domains))
    ranks = accuracy.rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    return Ranking(ranks, float(pvalue), float(critical))


def signed_ranks(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Wilcoxon's test over domains (rows), for every pair of columns. `gap` is the first's mean lead."""
    rows = []
    for a, b in combinations(accuracy, 2):
        lead = (accuracy[a] - accuracy[b]).round(9)
        rows.append((a, b, (lead > 0).sum(), (lead < 0).sum(), lead.mean(), wilcoxon(lead)))
    return pd.DataFrame(rows, columns=["a", "b", "wins", "losses", "gap", "p"])


def wilcoxon(leads: pd.Series) -> float:
    leads = leads[leads.abs() > 0]
    return float(stats.wilcoxon(leads).pvalue) if len(leads) else 1.0
