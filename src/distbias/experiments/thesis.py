"""The paper's thesis on many metrics, by the plan in docs/analysis-plan.md."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import squareform

from distbias.engine.cross_validation import Results
from distbias.engine.study import Study
from distbias.experiments.distances import mean_areas, mean_of, three_points
from distbias.stats.matrices import (
    by_pair,
    correlation,
    differences,
    interval,
    leave_one_out,
    mantel,
    pearson,
)

OUTCOMES = ("accuracy difference", "disagreement")


class Outcome(NamedTuple):
    matrix: pd.DataFrame  # metrics by metrics
    by_domain: pd.DataFrame  # the rows that it is made from


def disagreement(results: Results, learner: str) -> pd.DataFrame:
    """Domains by pairs of metrics: the percentage of out-of-fold predictions on which the two differ."""
    shape = results.mean(learner)
    pairs = pd.MultiIndex.from_tuples(list(combinations(shape.columns, 2)), names=["metric_a", "metric_b"])
    guess = results.predictions
    rates = [
        [100 * np.mean(guess[learner, domain, a] != guess[learner, domain, b]) for a, b in pairs]
        for domain in shape.index
    ]
    return pd.DataFrame(rates, index=shape.index, columns=pairs)


def outcomes(results: Results, learner: str) -> dict[str, Outcome]:
    accuracy, rates = results.mean(learner), disagreement(results, learner)
    matrix = pd.DataFrame(squareform(rates.mean()), index=accuracy.columns, columns=accuracy.columns)
    return dict(
        zip(OUTCOMES, [Outcome(differences(accuracy), accuracy), Outcome(matrix, rates)], strict=True)
    )


def examine(distances: pd.DataFrame, results: Results, resamples: int, seed: int) -> pd.DataFrame:
    """r with its test, interval and leave-one-metric-out range, for each learner and outcome."""
    rows = []
    for learner in results.frame["learner"].unique():
        for outcome, (matrix, by_domain) in outcomes(results, learner).items():
            without = leave_one_out(distances, matrix)
            low, high = interval(distances, by_domain, resamples, seed)
            rows.append(
                {
                    "learner": learner,
                    "outcome": outcome,
                    "r": correlation(distances, matrix),
                    "low": low,
                    "high": high,
                    "mantel_p": mantel(distances, matrix, seed=seed),
                    "without_one_low": without.min(),
                    "without_one_high": without.max(),
                    "leans_on": without.idxmin() if without.notna().any() else "",
                    "mean": by_pair(matrix).mean(),
                }
            )
    return pd.DataFrame(rows)


def thesis(samples: Mapping[str, Study], alpha: float, resamples: int) -> pd.DataFrame:
    """The six hypotheses in each sample. One is confirmed if it passes at alpha / 6 in both samples."""
    frames = {
        name: examine(mean_areas(study.distinct), study.vary(study.learners), resamples, study.protocol.seed)
        for name, study in samples.items()
    }
    table = pd.concat(frames, names=["sample"]).droplevel(-1).reset_index()
    passes = (table["r"] > 0) & (table["mantel_p"] <= alpha / 6)
    table["confirmed"] = passes.groupby([table["learner"], table["outcome"]]).transform("all") & (
        len(samples) > 1
    )
    return table


def own_plane(samples: Mapping[str, Study]) -> pd.DataFrame:
    """On each domain, r over the pairs of metrics for rules, under three choices of distance."""
    rows = []
    for study in samples.values():
        results = study.vary({"rule": study.rule})
        accuracy, rates = results.mean("rule"), disagreement(results, "rule")
        shared = {
            "Table 1": mean_of(three_points(study.distinct)),
            "balanced plane": mean_areas(study.distinct),
        }
        for name, domain in study.domains.items():
            predictors = shared | {"own plane": mean_areas(study.distinct, domain.totals, 2**11)}
            observed = [by_pair(differences(accuracy.loc[[name]])), rates.loc[name]]
            for outcome, values in zip(OUTCOMES, observed, strict=True):
                r = {
                    predictor: float(pearson(by_pair(matrix), values))
                    for predictor, matrix in predictors.items()
                }
                rows.append({"domain": name, "share": domain.y.mean(), "outcome": outcome, **r})
    return pd.DataFrame(rows)


def own_plane_summary(table: pd.DataFrame, alpha: float) -> pd.DataFrame:
    rows = []
    for outcome, part in table.groupby("outcome"):
        gain = (part["own plane"] - part["Table 1"]).dropna()
        p = stats.wilcoxon(gain).pvalue if gain.any() else 1.0
        means = part[["Table 1", "balanced plane", "own plane"]].mean().to_dict()
        wins, better = (gain > 0).sum(), gain.mean() > 0 and p <= alpha / 2
        rows.append(
            {"outcome": outcome, **means, "wins": wins, "domains": len(gain), "p": p, "better": better}
        )
    return pd.DataFrame(rows)


def tree_ladder(study: Study, resamples: int) -> pd.DataFrame:
    """r as an unpruned tree deepens, and then as a full tree is pruned harder."""
    bare = replace(study.tree, pruning=None, max_depth=None)
    depths = {f"depth {depth}": replace(bare, max_depth=depth) for depth in (1, 2, 3, 4, 6, 8)}
    pessimistic = {
        f"pessimistic {level:g}": replace(bare, pruning="pessimistic", confidence=level)
        for level in (0.25, 0.01, 0.0001)
    }
    pruned = {"reduced error": replace(bare, pruning="reduced_error")}
    trees = depths | {"full, unpruned": bare} | pessimistic | pruned
    results = study.vary(trees)
    table = examine(mean_areas(study.distinct), results, resamples, study.protocol.seed)
    return table.assign(leaves=table["learner"].map(results.frame.groupby("learner")["size"].mean()))
