"""Does the distance by choices predict what learners do? docs/analysis-plan.md has the plan."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache as once
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from distbias.engine import cache
from distbias.engine.cross_validation import Domain
from distbias.engine.examples import candidates_of
from distbias.engine.study import Study
from distbias.experiments.distances import mean_areas, mean_of, three_points
from distbias.experiments.noise import noise_by_domain
from distbias.experiments.thesis import outcomes
from distbias.geometry.choices import choice_matrix, later_accuracies, pick_accuracies
from distbias.geometry.plane import Pair
from distbias.metrics.checked import Checked
from distbias.stats.matrices import by_pair, correlation, draw_counts, middle, outcome_of, pearson, resampled
from distbias.stats.robustness import pair_counts, without_families

CHOICES = "by choices"
RANKS = "ranks on real candidates"
NEEDED = 0.85
NEEDED_WITHOUT = 0.7


class Foretold(NamedTuple):
    """What the made-up problems say of some metrics, at one pair of totals."""

    distances: pd.DataFrame  # metrics by metrics
    rule: pd.DataFrame  # problems by metrics: the accuracy of each pick
    tree: pd.DataFrame  # the same after a second split


def foretell(metrics: Mapping[str, Checked], totals: Pair) -> Foretold:
    def compute() -> cache.Arrays:
        return {
            "distances": choice_matrix(metrics.values(), totals),
            "rule": np.transpose([pick_accuracies(each, totals) for each in metrics.values()]),
            "tree": np.transpose([later_accuracies(each, totals) for each in metrics.values()]),
        }

    entry = cache.entry(metrics.values(), cache.code_digest(__file__), "choices", tuple(totals))
    stored = cache.remember(entry, compute)
    names = list(metrics)
    return Foretold(
        pd.DataFrame(stored["distances"], index=names, columns=names),
        pd.DataFrame(stored["rule"], columns=names),
        pd.DataFrame(stored["tree"], columns=names),
    )


def rank_distances(metrics: Mapping[str, Checked], domain: Domain, seed: int) -> np.ndarray:
    """For each pair: one less Spearman's correlation of their scores on a table's own candidates."""
    p, n = candidates_of(domain, 2000, seed)
    scores = np.array([metric(p, n, *map(float, domain.totals)) for metric in metrics.values()])
    ranks = rankdata((scores / np.abs(scores).max(axis=1, keepdims=True).clip(1e-300)).round(11), axis=1)
    first, second = np.triu_indices(len(metrics), 1)
    return 1 - np.nan_to_num(pearson(ranks[first], ranks[second]))


def predictors(study: Study, only: Sequence[str] = ()) -> dict[str, pd.DataFrame]:
    """Domains by pairs of metrics, for each rival or for `only` some."""
    metrics = study.distinct
    floor = noise_by_domain(study, "rule")[1]
    ninth = once(lambda: by_pair(mean_of(three_points(metrics))))
    tenth = by_pair(mean_areas(metrics))
    rivals: dict[str, Callable[[str, Domain], Any]] = {
        CHOICES: lambda _, domain: by_pair(foretell(metrics, domain.totals).distances),
        "equation 9": lambda *_: ninth(),
        "equation 10": lambda *_: tenth,
        "equation 10, own plane": lambda _, each: (
            by_pair(mean_areas(metrics, each.totals, 2**9)) / np.prod(each.totals)
        ),
        RANKS: lambda _, domain: rank_distances(metrics, domain, study.protocol.seed),
        "noise floor": lambda name, _: [(a + b) / 2 for a, b in combinations(floor.loc[name], 2)],
    }
    rows = {
        name: {rival: rivals[rival](name, domain) for rival in only or rivals}
        for name, domain in study.domains.items()
    }
    tables = pd.concat({name: pd.DataFrame(row, tenth.index) for name, row in rows.items()}, names=["domain"])
    return {name: tables[name].unstack(["metric_a", "metric_b"], sort=False) for name in tables}


def contest(
    study: Study, rivals: Mapping[str, pd.DataFrame], resamples: int, unseen: Sequence[str] = ()
) -> pd.DataFrame:
    """For each learner, outcome and rival: r over all pairs, how far to trust it, and the first rival's lead."""
    results = study.vary(study.learners)
    seed = study.protocol.seed
    k = len(study.distinct)
    rows = []
    domains = draw_counts(len(study.domains), resamples, seed)
    counts = pair_counts(k, resamples, seed) * (k > 3)
    drawn = {name: resampled(table, domains) for name, table in rivals.items()}
    for learner in study.learners:
        for outcome, (matrix, by_domain) in outcomes(results, learner).items():
            y = resampled(by_domain, domains)
            r = {name: pearson(x, y, counts) for name, x in drawn.items()}
            for name, table in rivals.items():
                distances = outcome_of(table)
                within = within_domains(table, by_domain)
                rest = without_families(distances, matrix)
                row = {
                    "learner": learner,
                    "outcome": outcome,
                    "predictor": name,
                    "r": correlation(distances, matrix),
                }
                row |= dict(zip(("wide_low", "wide_high"), middle(r[name]), strict=True))
                row |= {
                    "lowest": rest.min(),
                    "without": rest.idxmin() if len(rest) else "",
                    "within": within.mean(),
                }
                row["unseen"] = (
                    correlation(distances, matrix.loc[unseen, unseen]) if len(unseen) > 2 else np.nan
                )
                rows.append(
                    row | dict(zip(("lead_low", "lead_high"), middle(r[CHOICES] - r[name]), strict=True))
                )
    return pd.DataFrame(rows)


def within_domains(predictor: pd.DataFrame, by_domain: pd.DataFrame) -> pd.Series:
    """r over the pairs, on each domain by itself."""
    return pd.Series(
        pearson(predictor.to_numpy(), resampled(by_domain, np.eye(len(by_domain)))), by_domain.index
    )


def decision(table: pd.DataFrame) -> str:
    """The plan's rule."""
    row = table.set_index(["learner", "outcome", "predictor"]).loc["rule", "disagreement", CHOICES]
    met = int(row["r"] >= NEEDED) + int(row["lowest"] >= NEEDED_WITHOUT)
    return (
        "not testable"
        if np.isnan(row["lowest"])
        else ("not confirmed", "confirmed in part", "confirmed")[met]
    )
