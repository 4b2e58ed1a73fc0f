"""How much hangs on our reading of the paper, and what might explain the cells furthest from print.

Nothing here feeds a result: these runs are compared with the printed table and then set aside.
"""

from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from distbias.data import printed
from distbias.data.domains import load_class, load_domain
from distbias.engine.cross_validation import Domain
from distbias.engine.study import Study
from distbias.experiments.accuracy import gaps
from distbias.experiments.distances import mean_of, printed_areas, three_points
from distbias.experiments.noise import other_seeds
from distbias.geometry.area import distance
from distbias.geometry.isometrics import contour
from distbias.learners.rule import PaperRuleLearner, RuleLearner
from distbias.stats.robustness import appraise

# Each changes one thing. Where a run has that setting already, the default reading takes its place.
READINGS: dict[str, dict[str, Any]] = {
    "beam width 1": {"beam_width": 1},
    "beam width 3": {"beam_width": 3},
    "beam width 30": {"beam_width": 30},
    "eliminate by best attainable score": {"elimination": "bound"},
    "validate by accuracy": {"validation": "accuracy"},
    "no validation": {"validation_fraction": 0.0},
    "a boolean per threshold": {"encoding": "thresholds"},
    "uncovered get their majority class": {"uncovered": "majority"},
}
EQUAL = "equal folds, remainders untested"


def other_readings(rule: RuleLearner) -> dict[str, RuleLearner]:
    readings = {}
    for name, change in READINGS.items():
        ((setting, value),) = change.items()
        if getattr(rule, setting) == value:
            value = getattr(PaperRuleLearner(), setting)
            name = f"{setting} = {value}"
        readings[name] = replace(rule, **{setting: value})
    return readings


class Sensitivity(NamedTuple):
    summary: pd.DataFrame  # a row for each reading and seed
    cells: pd.DataFrame


def sensitivity(study: Study, seeds: int, resamples: int = 2000) -> Sensitivity:
    """Table 2 under each reading and seed."""
    learners = {"this run": study.rule} | other_readings(study.rule)
    results = study.vary(learners)
    tables = {("reading", name): results.mean(name) for name in learners}
    tables["reading", EQUAL] = study.vary({"rule": study.rule}, equal=True).mean("rule")
    for seed in other_seeds(study, seeds):
        tables["seed", f"seed {seed}"] = study.vary({"rule": study.rule}, seed=seed).mean("rule")
    distances = mean_of(three_points(study.distinct))
    found = pd.DataFrame(
        [appraise(distances, table, resamples, study.protocol.seed) for table in tables.values()]
    )
    rows = [
        (*key, gaps(table).abs().mean(), r, *table.mean())
        for (key, table), r in zip(tables.items(), found.pop("r"), strict=True)
    ]
    summary = pd.concat(
        [pd.DataFrame(rows, columns=["kind", "variant", "gap", "r", *study.distinct]), found], axis=1
    )
    cells = pd.concat({name: table.stack() for (_, name), table in tables.items()}, names=["variant"])
    return Sensitivity(summary, cells.rename("accuracy").reset_index())


def equal_fold_gaps(study: Study, seeds: int) -> pd.DataFrame:
    """The mean gap to print on each domain, with our folds and with equal ones, averaged over several seeds."""
    every = [study.protocol.seed, *other_seeds(study, seeds)]
    found = {
        (folds, seed): gaps(study.vary({"rule": study.rule}, seed=seed, equal=equal).mean("rule")).abs()
        for (folds, equal), seed in product({"our folds": False, "equal folds": True}.items(), every)
    }
    return pd.concat(found, axis=1, names=["folds", "seed"]).groupby("domain", sort=False).mean()


def complete_hepatitis(study: Study) -> tuple[Domain, pd.Series]:
    """hepatitis without its protime column and then its incomplete rows, and the gaps to print that it leaves."""
    X, y = load_domain("hepatitis")
    X = X.drop(columns="protime").dropna()
    domain = Domain.of(X, y[X.index])
    return domain, gaps(study.vary({"rule": study.rule}, {"hepatitis": domain}).mean("rule"))


def suspects(study: Study, seeds: int) -> pd.DataFrame:
    """Test a suspected cause on each of four domains. A cause that halves the gap explains it in part, and
    one that leaves no cell over 2 points off explains it. Of several trials, the closest is shown."""
    rows = []

    def one(name: str, domain: Domain | None = None, seed: int | None = None, **change: Any) -> pd.DataFrame:
        learners = {"rule": replace(study.rule, **change)}
        return study.vary(learners, {name: domain or study.domains[name]}, seed).mean("rule")

    causes = {
        "hepatitis": (
            "missing values were filled in",
            lambda: {"median or mode": one("hepatitis", _filled("hepatitis"))},
        ),
        "zoo": (
            "another rare class was the positive one",
            lambda: {
                kind: one("zoo", Domain.of(*load_class("zoo", kind))) for kind in ("amphibian", "insect")
            },
        ),
        "promoters": (
            "the luck of the folds",
            lambda: {f"seed {seed}": one("promoters", seed=seed) for seed in other_seeds(study, seeds)},
        ),
        "tic-tac-toe": (
            "another beam width",
            lambda: {f"width {w}": one("tic-tac-toe", beam_width=w) for w in (1, 3, 5, 20, 30, 100)},
        ),
    }
    for name, (cause, trials) in causes.items():
        if name in study.domains and len(before := gaps(one(name)).abs()):
            after = {trial: gaps(table).abs() for trial, table in trials().items()}
            best = min(after, key=lambda trial: after[trial].mean())
            closer = after[best].mean() <= before.mean() / 2
            found = "not explained" if not closer else "explained" + " in part" * bool(after[best].max() > 2)
            rows.append((name, cause, before.mean(), best, after[best].mean(), after[best].max(), found))
    columns = ["domain", "suspected cause", "gap", "closest trial", "gap then", "worst cell then", "finding"]
    return pd.DataFrame(rows, columns=columns)


def _filled(name: str) -> Domain:
    X, y = load_domain(name)
    return Domain.of(X.fillna(X.mode().iloc[0].to_dict() | X.median(numeric_only=True).to_dict()), y)


def gain_ratio_suspects() -> pd.DataFrame:
    """How far each suspected slip would move the area between gain ratio and Gini, beside the paper's offset."""
    p = np.linspace(0, 100, 2001)
    rows: dict[str, dict[str, float]] = {}
    for point, at in printed.POINTS.items():
        curve, gini, far_side = (
            contour("gain_ratio", p, at),
            contour("gini", p, at),
            contour("gain_ratio", p, at[::-1]),
        )
        slips = {
            f"coarse grid, step {step}": np.interp(p, p[:: 20 * step], curve[:: 20 * step])
            for step in (1, 5, 10)
        }
        for reach in (1, 2, 3):
            slips[f"wrong side for p < {reach}"] = np.where(p < reach, far_side, curve)
        exact = np.trapezoid(np.abs(curve - gini), p)
        rows[point] = {
            "the paper, less ours": printed_areas()[point].loc["gain_ratio", "gini"]
            - distance("gain_ratio", "gini", at)
        }
        rows[point] |= {name: np.trapezoid(np.abs(slip - gini), p) - exact for name, slip in slips.items()}
    table = pd.DataFrame(rows).rename_axis("offset")
    table["fits"] = (table - table.loc["the paper, less ours"]).abs().max(axis=1) <= 0.2
    return table
