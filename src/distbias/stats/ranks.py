"""Tests across data sets, after Demšar (2006). The rows of `scores` are data sets, and higher is better."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from distbias.stats.paired import adjust, binomial_test
from distbias.words import p_value


@dataclass(repr=False)
class Ranking:
    ranks: pd.Series  # the mean over the data sets; 1 is best
    pvalue: float  # Friedman's
    critical_difference: float  # Nemenyi's, between two mean ranks
    pairs: pd.DataFrame  # Wilcoxon's tests
    alpha: float = 0.05
    control: Any = None  # if only its pairs were tested

    def __repr__(self) -> str:
        pairs = self.pairs.to_string(index=False, float_format="{:.3g}".format)
        return (
            f"Mean ranks, where 1 is best:\n{self.ranks.round(2).to_string()}\n\n"
            f"Friedman's p is {p_value(self.pvalue)}, "
            f"and Nemenyi's critical difference is {self.critical_difference:.2f}.\n\n"
            f"Wilcoxon's tests, with Holm's adjustment:\n{pairs}"
        )


def ranking(scores: pd.DataFrame, alpha: float, control: str | None = None) -> Ranking:
    pairs = signed_ranks(scores, alpha, control)
    scores = scores.round(_digits(scores))
    domains, k = scores.shape
    if k == 2:  # Friedman's test is then the sign test, which scipy keeps apart
        pvalue = binomial_test(pairs.loc[0, "wins"], pairs.loc[0, "losses"]).pvalue
    elif (scores.nunique(axis=1) == 1).all():
        pvalue = 1.0
    else:
        pvalue = stats.friedmanchisquare(*scores.to_numpy().T).pvalue
    critical = stats.studentized_range.ppf(1 - alpha, k, np.inf) * np.sqrt(k * (k + 1) / (12 * domains))
    return Ranking(
        mean_ranks(scores).sort_values(kind="stable"), float(pvalue), float(critical), pairs, alpha, control
    )


def _digits(scores: pd.DataFrame) -> int:
    """Scores that agree to so many decimals tie."""
    largest = scores.abs().max(axis=None)
    return 9 - int(np.log10(largest)) if 0 < largest < 1 else 9


def mean_ranks(scores: pd.DataFrame) -> pd.Series:
    return scores.round(_digits(scores)).rank(axis=1, ascending=False).mean()


def signed_ranks(scores: pd.DataFrame, alpha: float, control: str | None = None) -> pd.DataFrame:
    """Wilcoxon's test with Holm's adjustment, for every pair of columns or for one against each other.

    `gap` is the first's mean lead.
    """
    compared = list(combinations(scores, 2))
    if control is not None:
        compared = [(control, other) for other in scores if other != control]
    digits = _digits(scores)
    rows = []
    for a, b in compared:
        lead = (scores[a] - scores[b]).round(digits)
        rows.append((a, b, (lead > 0).sum(), (lead < 0).sum(), lead.mean(), wilcoxon(lead)))
    pairs = pd.DataFrame(rows, columns=["a", "b", "wins", "losses", "gap", "p"])
    p = adjust(pairs["p"], "holm")
    return pairs.assign(p_adjusted=p, significant=p <= alpha)


def wilcoxon(leads: pd.Series) -> float:
    leads = leads[leads.abs() > 0]
    return float(stats.wilcoxon(leads).pvalue) if len(leads) else 1.0
