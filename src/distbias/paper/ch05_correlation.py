"""Chapter 5: does the distance between two metrics go with the difference in their accuracy? (Table 3)"""

from collections.abc import Callable, Mapping
from math import ceil

import numpy as np
import pandas as pd

import distbias as db
from distbias.paper.ch04_single_rule.accuracy import accuracy_table as accuracy_table
from distbias.paper.ch04_single_rule.accuracy import regions
from distbias.paper.distances import areas_at
from distbias.paper.drawing import OURS, draw_floor, draw_regression, name_points
from distbias.paper.published import (
    is_balanced,
    printed_areas,
    printed_cells,
    printed_r,
    printed_rows,
    region_group,
)
from distbias.paper.study import Study
from distbias.paper.views import with_intervals
from distbias.plots.style import ACCENT, FAINT, UNCLIPPED, Figure, canvas
from distbias.stats.relation import Interval, Relation, draw_counts, middle
from distbias.words import number, p_value

Cells = dict[tuple[str, str], Relation]  # of Table 3, by group and domains, such as ("overall", "balanced")


def table3_cells(
    areas: pd.DataFrame,
    accuracy: pd.DataFrame,
    share: pd.Series,
    region: pd.Series | None = None,
    relation: Callable[..., Relation] = Relation,
) -> Cells:
    """The overall row takes the mean distance over the three points, and region k takes the distance at Rk."""
    groups = {"overall": (areas.mean(axis=1), share.notna())}
    if region is not None:
        for k in (1, 2, 3):
            groups[f"region {k}"] = (areas[f"R{k}"], region_group(region) == k)
    cells = {}
    for group, (distances, members) in groups.items():
        cells[group, "all"] = relation(distances, accuracy[members])
        cells[group, "balanced"] = relation(distances, accuracy[members & is_balanced(share)])
    return cells


def our_cells(study: Study, found: db.Benchmark, learner: str) -> Cells:
    """Only rules end in a region."""
    region = regions(study) if learner == "rule" else None
    accuracy = found.table(learner)[list(study.metrics)]
    return table3_cells(areas_at(study.metrics), accuracy, study.shares, region, study.relation)


def papers_cells(relation: Callable[..., Relation] = Relation) -> Cells:
    """From its Tables 1 and 2."""
    rows = printed_rows()
    return table3_cells(printed_areas(), printed_cells(), rows["share"], rows["region"], relation)


def table3(learner: str, cells: Cells) -> pd.DataFrame:
    """Our r and its checks beside the paper's. For rules, also r recomputed from its Tables 1 and 2."""
    theirs = papers_cells()
    rows = []
    for (group, domains), fit in cells.items():
        recomputed = theirs[group, domains].r if learner == "rule" else np.nan
        row = {
            "learner": learner,
            "group": group,
            "domains": domains,
            "paper": printed_r()[learner, group, domains],
        }
        rows.append(row | {"recomputed": recomputed} | fit.row())
    table = pd.DataFrame(rows).rename(columns={"r": "ours"})
    table.insert(table.columns.get_loc("wide_low"), "count", [len(fit.outcome) for fit in cells.values()])
    return table


def table3_view(table: pd.DataFrame) -> pd.DataFrame:
    view = with_intervals(table.drop(columns=["learner", "count"]))
    if view["recomputed"].isna().all():
        del view["recomputed"]
    view["our count"] = table["count"]
    names = {
        "domains": "data sets",
        "paper": "r as printed",
        "recomputed": "r from its tables",
        "ours": "our r",
    }
    return view.rename(columns=names)


def table3_slips() -> pd.DataFrame:
    """The printed cells that the paper's own tables do not give, by more than truncation to two digits."""
    recomputed = pd.Series({key: fit.r for key, fit in papers_cells().items()})
    table = pd.DataFrame({"recomputed": recomputed}).assign(
        paper=printed_r()["rule"].reindex(recomputed.index)
    )
    return table[(table["paper"] - table["recomputed"]).abs() > 0.01]


def gain_from_balance(cells: Cells) -> tuple[float, Interval]:
    """The overall r on balanced domains less that on all, and the middle 95% of that over resampled domains."""
    whole = cells["overall", "all"]
    balanced = cells["overall", "balanced"]
    if not 1 < len(balanced.outcome) < len(whole.outcome):
        return np.nan, Interval(np.nan, np.nan)
    inside = whole.outcome.index.isin(balanced.outcome.index)
    counts = draw_counts(len(inside), whole.resamples, whole.seed)
    counts = counts[counts[:, inside].any(axis=1)]
    return balanced.r - whole.r, middle(whole.weighted(counts * inside) - whole.weighted(counts))


def mantel_view(tests: pd.DataFrame) -> pd.DataFrame:
    view = with_intervals(tests)
    view["Mantel's p"] = tests["Mantel's p"].map(p_value)
    return view


def accuracy_floor(found: db.Benchmark, learner: str, domains: pd.Index | None = None) -> float:
    return found.noise_floor(learner, domains)["accuracy difference"].mean()


def plot_regressions(panels: Mapping[str, tuple[Relation, float]]) -> Figure:
    """For each title: a relation, with its noise floor if it has one."""
    rows = ceil(len(panels) / 2)
    figure, grid = canvas(8.6, 3.0 * rows + 0.4, rows, 2, sharex=True, sharey=True)
    for axes, (title, (fit, floor)) in zip(grid, panels.items(), strict=True):
        draw_regression(axes, fit.x, fit.y, FAINT)
        axes.plot(fit.x, fit.y, color=ACCENT, **OURS, **UNCLIPPED)
        if floor > 0:
            draw_floor(axes, floor)
            axes.legend(loc="upper left", handlelength=2)
        axes.set_title(f"{title}: r = {number(fit.r)}")
        axes.set(xlabel="distance in bias (area)", ylabel="accuracy difference (points)")
        axes.margins(0.1, 0.15)
        axes.label_outer()
    grid[0].set_xlim(left=0)
    for axes, (fit, _) in zip(grid, panels.values(), strict=True):
        if len(fit.outcome) and len(fit.x) <= 10:
            name_points(axes, fit.x, fit.y)
    return figure


def plot_cells(cells: Cells, found: db.Benchmark, learner: str) -> Figure:
    """The overall row of Table 3: on all domains, and on the balanced ones."""
    panels = {}
    for (_, kind), fit in cells.items():
        panels[f"{kind} data sets"] = (fit, accuracy_floor(found, learner, fit.outcome.index))
    return plot_regressions(panels)
