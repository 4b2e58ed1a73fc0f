"""The paper's thesis on many metrics, by the plan in docs/analysis-plan.md."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from distbias.engine.cross_validation import Results
from distbias.engine.study import Study
from distbias.experiments.distances import mean_areas
from distbias.experiments.noise import noise_floor
from distbias.stats.matrices import by_pair, leave_one_out, mantel, outcome_of
from distbias.stats.robustness import appraise, power, without_families

OUTCOMES = ("accuracy difference", "disagreement")
WEAKEST, SUPPOSED = 0.2, 0.5  # the least r that we call a relation; the true r at which power is given
WITHOUT = "r without "  # how the columns for a family begin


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
    rows = results.mean(learner), disagreement(results, learner)
    return {name: Outcome(outcome_of(each), each) for name, each in zip(OUTCOMES, rows, strict=True)}


def pairs_beside_floor(study: Study, learner: str) -> pd.DataFrame:
    """Both outcomes for each pair of metrics, each beside the mean of the two metrics' noise floors."""
    floor, table = noise_floor(study, learner), {}
    for name, outcome in outcomes(study.vary({learner: study.learners[learner]}), learner).items():
        table[name] = between = by_pair(outcome.matrix)
        table[f"{name}, floor"] = [floor.loc[list(pair), name].mean() for pair in between.index]
    return pd.DataFrame(table)


def examine(distances: pd.DataFrame, results: Results, resamples: int, seed: int) -> pd.DataFrame:
    """r with its test, its intervals, and what leaving out a metric or a family does, for each learner and outcome."""
    rows = []
    for learner in results.frame["learner"].unique():
        for outcome, (matrix, by_domain) in outcomes(results, learner).items():
            found, without = appraise(distances, by_domain, resamples, seed), leave_one_out(distances, matrix)
            row = {"learner": learner, "outcome": outcome} | {
                key: found.pop(key) for key in ("r", "low", "high")
            }
            row |= {
                "mantel_p": mantel(distances, matrix, seed=seed),
                "without_one_low": without.min(),
                "without_one_high": without.max(),
                "leans_on": without.idxmin() if without.notna().any() else "",
                "mean": by_pair(matrix).mean(),
            }
            rows.append(row | found | without_families(distances, matrix).add_prefix(WITHOUT).to_dict())
    return pd.DataFrame(rows)


def thesis(samples: Mapping[str, Study], alpha: float, resamples: int) -> pd.DataFrame:
    """The six hypotheses in each sample.

    By the plan, one is `confirmed` if it passes at alpha / 6 in both samples. It `holds`, by a rule set later, if
    in both its wide interval lies above 0 and r stays at `WEAKEST` or more with any family left out.
    """
    frames = {}
    for name, study in samples.items():
        distances, results, seed = mean_areas(study.distinct), study.vary(study.learners), study.protocol.seed
        matrices = [each.matrix for learner in study.learners for each in outcomes(results, learner).values()]
        floors = np.concatenate([noise_floor(study, learner).mean() for learner in study.learners])
        frames[name] = examine(distances, results, resamples, seed).assign(
            floor=floors, power=[power(distances, matrix, SUPPOSED, alpha / 6, seed) for matrix in matrices]
        )
    table = pd.concat(frames, names=["sample"]).droplevel(-1).reset_index()
    passes = {
        "confirmed": (table["r"] > 0) & (table["mantel_p"] <= alpha / 6),
        "holds": (table["wide_low"] > 0) & (table["lowest"] >= WEAKEST),
    }
    for name, passed in passes.items():
        table[name] = passed.groupby([table["learner"], table["outcome"]]).transform("all") & (
            len(samples) > 1
        )
    return table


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
