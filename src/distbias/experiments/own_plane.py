"""Does a domain's own plane predict better than the paper's balanced one? docs/analysis-plan.md has the plan."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from distbias.engine.study import Study
from distbias.experiments.distances import mean_areas, mean_of, three_points
from distbias.experiments.thesis import OUTCOMES, outcomes
from distbias.stats.matrices import by_pair, correlation, draw_counts, middle, outcome_of, pearson
from distbias.stats.ranks import wilcoxon
from distbias.stats.robustness import pair_counts, without_families

GAIN = "gain without "  # how the columns for a family begin


def _within_domains(
    samples: Mapping[str, Study],
) -> Iterator[tuple[dict[str, Any], dict[str, pd.DataFrame], pd.DataFrame]]:
    """For each domain and outcome: its keys, three choices of distance, and the rules' outcome on that domain."""
    for study in samples.values():
        measured = outcomes(study.vary({"rule": study.rule}), "rule")
        shared = {
            "Table 1": mean_of(three_points(study.distinct)),
            "balanced plane": mean_areas(study.distinct),
        }
        for (name, domain), outcome in product(study.domains.items(), OUTCOMES):
            predictors = shared | {"own plane": mean_areas(study.distinct, domain.totals, 2**11)}
            keys = {"domain": name, "share": domain.y.mean(), "outcome": outcome}
            yield keys, predictors, outcome_of(measured[outcome].by_domain.loc[[name]])


def own_plane(samples: Mapping[str, Study]) -> pd.DataFrame:
    """On each domain, r under each distance; and the own plane's gain over Table 1 with each family left out."""
    rows = []
    for keys, predictors, outcome in _within_domains(samples):
        own, table1 = (without_families(predictors[name], outcome) for name in ("own plane", "Table 1"))
        r = {name: correlation(distances, outcome) for name, distances in predictors.items()}
        rows.append(keys | r | (own - table1).add_prefix(GAIN).to_dict())
    return pd.DataFrame(rows)


def own_plane_intervals(samples: Mapping[str, Study], resamples: int) -> pd.DataFrame:
    """The mean r within a domain, under each distance: its wide interval, and its lowest with a family left out."""
    first = next(iter(samples.values()))
    counts = pair_counts(len(first.distinct), resamples, first.protocol.seed)
    draws: dict[tuple[str, str], list[Any]] = defaultdict(list)
    rest: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for keys, predictors, outcome in _within_domains(samples):
        r = {name: pearson(by_pair(each), by_pair(outcome), counts) for name, each in predictors.items()}
        without = {name: without_families(each, outcome) for name, each in predictors.items()}
        for found, kept in ((r, draws), (without, rest)):
            for name, values in (found | {"gain": found["own plane"] - found["Table 1"]}).items():
                kept[keys["outcome"], name].append(values)
    rows = []
    for key, values in draws.items():
        drawn = np.transpose(values)
        weights = (
            draw_counts(len(values), resamples, first.protocol.seed)
            * np.isfinite(drawn)
            * (len(first.distinct) > 3)
        )
        means = np.nansum(weights * drawn, axis=1) / np.where(
            weights.any(axis=1), weights.sum(axis=1), np.nan
        )
        rows.append((*key, *middle(means), pd.DataFrame(rest[key]).mean().min()))
    return pd.DataFrame(rows, columns=["outcome", "distance", "wide_low", "wide_high", "lowest"])


def own_plane_summary(table: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """`better` is the plan's rule. It `holds` if that rule is also met with each family left out."""
    rows = []
    for outcome, part in table.groupby("outcome"):
        gain = (part["own plane"] - part["Table 1"]).dropna()
        rest = (
            part.filter(regex=f"^{GAIN}")
            .dropna(axis=1, how="all")
            .rename(columns=lambda name: name.removeprefix(GAIN))
        )
        met = [
            each.mean() > 0 and wilcoxon(each) <= alpha / 2 for each in (gain, *(rest[name] for name in rest))
        ]
        row = {"outcome": outcome, **part[["Table 1", "balanced plane", "own plane"]].mean()}
        row |= {"wins": (gain > 0).sum(), "domains": len(gain), "p": wilcoxon(gain), "better": met[0]}
        least = {"lowest gain": rest.mean().min(), "without": rest.mean().idxmin() if rest.size else ""}
        rows.append(row | least | {"holds": len(met) > 1 and all(met)})
    return pd.DataFrame(rows)
