"""What the figures of several chapters share."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from scipy.optimize import isotonic_regression

from distbias.metrics.catalogue import label, pair_label
from distbias.plots.style import (
    GREY,
    INK,
    Figure,
    canvas,
    colour,
    legend_below,
    name_rows,
    short,
)
from distbias.stats.relation import pearson

OURS: dict[str, Any] = {"marker": "o", "linestyle": "", "markersize": 5}
PAPER: dict[str, Any] = {"marker": "o", "linestyle": "", "markersize": 8, "fillstyle": "none", "color": GREY}
NAME: dict[str, Any] = {
    "fontsize": 8,
    "va": "center",
    "in_layout": False,
    "bbox": {"facecolor": "white", "linewidth": 0, "alpha": 0.85, "pad": 0.3},  # over any line behind it
}


def ours_and_paper(table: pd.DataFrame, panels: str, rows: str, xlabel: str) -> Figure:
    """A panel for each value of one column: our dots, the paper's rings, and a line for the gap."""
    parts = table.groupby(panels, sort=False)
    names = table[rows].unique()
    y = np.arange(len(names))
    figure, grid = canvas(8.6, 0.24 * len(names) + 1.3, 1, len(parts), sharex=True, sharey=True)
    for axes, (title, part) in zip(grid, parts, strict=True):
        axes.grid(axis="y")
        axes.hlines(y, part["ours"], part["paper"].fillna(part["ours"]), color=GREY, linewidth=1)
        axes.plot(part["paper"], y, label="paper", **PAPER)
        axes.plot(part["ours"], y, color=colour(title) if panels == "metric" else INK, **OURS)
        axes.set_title(short(label(title), 96 // len(parts)))
    name_rows(grid[0], names)
    grid[0].plot([], [], color=INK, label="ours", **OURS)
    grid[len(grid) // 2].set_xlabel(xlabel, x=0.5 * (len(grid) % 2))
    if table["paper"].notna().any():
        legend_below(figure, grid[0])
    return figure


def draw_regression(axes: Axes, x: pd.Series, y: pd.Series, shade: str, name: str = "") -> None:
    """The line alone, if there is one."""
    if np.isfinite(pearson(x, y)):
        line = {"linewidth": 1.1, "zorder": 1}
        sns.regplot(x=x, y=y, scatter=False, ci=None, color=shade, label=name, line_kws=line, ax=axes)


def draw_floor(axes: Axes, floor: float) -> None:
    """It is often too low to show as a band, so it is a line that names its height."""
    axes.axhline(
        floor, color=GREY, linewidth=1, linestyle=(0, (4, 2)), zorder=0, label=f"noise floor: {floor:.1f}"
    )


def name_points(axes: Axes, x: pd.Series, y: pd.Series) -> None:
    """Each pair's name has a row of its own, near its point, and past any other point on that row."""
    bottom, top = axes.get_ylim()
    step = (top - bottom) / 17
    y = y.sort_values(kind="stable")
    ladder = step * np.arange(len(y))
    rows = isotonic_regression(y - ladder).x.clip(bottom + step, top - step - ladder[-1]) + ladder
    width = axes.get_xlim()[1]
    for pair, row in zip(y.index, rows, strict=True):
        side = 1 if x[pair] < width / 2 else -1
        ahead = side * (x - x[pair])
        in_the_way = ahead[((y - row).abs() < 0.7 * step) & ahead.between(0, width / 2)]
        end = x[pair] + side * (max(in_the_way, default=0) + width / 25)
        axes.plot([x[pair], end], [y[pair], row], color=GREY, linewidth=0.5, scalex=False, scaley=False)
        axes.text(end, row, short(pair_label(*pair), 34), ha="left" if side > 0 else "right", **NAME)
