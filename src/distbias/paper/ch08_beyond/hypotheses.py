"""The table and the figure of the six hypotheses."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from distbias.metrics.catalogue import families
from distbias.paper.drawing import draw_floor, draw_regression
from distbias.plots.style import ACCENT, GREY, INK, Figure, canvas
from distbias.stats.relation import Relation
from distbias.words import number, p_value, span

UNITS = {"accuracy difference": "points", "disagreement": "% of examples"}
WITHOUT = "r without "  # how the columns for a family begin


def checks(fit: Relation) -> dict[str, Any]:
    """r with its test, its intervals, and what leaving out a metric or a family does."""
    without_one = fit.leaving_out({name: [name] for name in fit.metrics})
    row = {
        "r": fit.r,
        **fit.interval._asdict(),
        "mantel_p": fit.mantel_p,
        "without_one_low": without_one.min(),
        "without_one_high": without_one.max(),
        "leans_on": without_one.idxmin() if len(without_one) else "",
        "mean": fit.y.mean(),
    }
    return row | fit.row() | fit.without_families.add_prefix(WITHOUT).to_dict()


def thesis_view(tests: pd.DataFrame) -> pd.DataFrame:
    tests = tests.sort_values(["outcome", "learner"], kind="stable")
    view = tests[["outcome", "learner", "sample", "r"]]
    view["95% CI"] = list(map(span, tests["wide_low"], tests["wide_high"]))
    view["lowest"] = tests["lowest"]
    view["highest"] = tests.filter(like=WITHOUT).max(axis=1)
    view["Mantel's p"] = tests["mantel_p"].map(p_value)
    return view.join(tests[["power", "confirmed"]])


def plot_thesis(fits: Mapping[str, Relation], floors: Mapping[str, float], outcome: str) -> Figure:
    """A panel for each sample, with a point for each pair of metrics."""
    figure, grid = canvas(8.6, 3.7, 1, len(fits), sharex=True, sharey=True)
    for axes, (sample, fit) in zip(grid, fits.items(), strict=True):
        kept = ~fit.holding(families(fit.metrics).get(fit.without, []))
        axes.scatter(fit.x, fit.y, 12, [GREY if each else ACCENT for each in kept], alpha=0.75)
        draw_regression(axes, fit.x, fit.y, ACCENT, f"all pairs: r = {number(fit.r)}")
        words = f"without {fit.without}\n(the grey dots): r = {number(fit.lowest)}"
        if fit.without:
            draw_regression(axes, fit.x[kept], fit.y[kept], INK, words)
        draw_floor(axes, floors[sample])
        axes.set_title(f"{sample} sample")
        axes.set(
            xlabel="distance by equation 10 (area)", ylabel=f"{outcome} ({UNITS[outcome]})", ymargin=0.32
        )
        axes.label_outer()
        axes.legend(loc="upper left", fontsize=8.5, handlelength=1.2)
    grid[0].set_ylim(bottom=-0.03 * grid[0].get_ylim()[1])
    return figure
