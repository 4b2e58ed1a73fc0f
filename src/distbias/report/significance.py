"""Plots of Salzberg's pitfalls and of the tests."""

import numpy as np
import pandas as pd

from distbias.report.results import name_rows
from distbias.report.style import ACCENT, GREY, INK, Figure, canvas, colour, draw_cells, label, pair_label
from distbias.stats.ranks import Ranking


def plot_community(found: pd.DataFrame) -> Figure:
    figure, (axes,) = canvas(6.0, 3.0)
    for (name, counts), shade, shift in zip(found.items(), (GREY, ACCENT), (-0.2, 0.2), strict=True):
        shares = np.bincount(np.minimum(counts, 20), minlength=21) / len(counts)
        axes.bar(np.arange(21) + shift, shares, 0.4, color=shade, label=name)
    axes.set_xticks(range(0, 21, 5), ["0", "5", "10", "15", "20 or more"])
    axes.set(xlabel="researchers, of 100, who find a difference", ylabel="share of simulations")
    axes.legend()
    return figure


def plot_tuning(table: pd.DataFrame) -> Figure:
    figure, (accuracy, alarms) = canvas(8.0, 2.9, 1, 2)
    accuracy.plot(table["settings"], table["accuracy"], color=ACCENT, label="reported")
    accuracy.axhline(80, color=GREY, linestyle="--", label="true")
    alarms.plot(table["settings"], table["simulated"], color=ACCENT, label="simulated")
    alarms.plot(table["settings"], table["formula"], color=GREY, linestyle="--", label="formula")
    for axes, text in ((accuracy, "accuracy of the best setting (%)"), (alarms, "chance of a false finding")):
        axes.set(xlabel="settings tried on the test data", ylabel=text)
        axes.legend(loc="center right")
    return figure


def plot_survivors(pairs: pd.DataFrame, alpha: float) -> Figure:
    """Each cell is one test: which side won, and whether that outlasts the corrected test."""
    strength = np.where(pairs["robust"], 2, pairs["significant"]) * np.sign(pairs["wins"] - pairs["losses"])
    pairs = pairs.assign(strength=strength, pair=list(map(pair_label, pairs["a"], pairs["b"])))
    learners, domains, names = (pairs[column].unique() for column in ("learner", "domain", "pair"))
    figure, grid = canvas(8.6, 0.24 * len(domains) + 3.2, 1, len(learners), sharey=True)
    shades = ["#b35806", "#fddbb0", "#f4f4f4", "#cfcbe6", "#542788"]
    for axes, learner in zip(grid, learners, strict=True):
        cells = (
            pairs.set_index(["learner", "domain", "pair"])["strength"][learner].unstack().loc[domains, names]
        )
        marks = cells.map({-2: "−", -1: "", 0: "", 1: "", 2: "+"}.get)
        draw_cells(axes, cells, 50, cmap=shades, vmin=-2.5, vmax=2.5, linewidths=1, annot=marks, fmt="")
        axes.set(title=f"{learner}s", xlabel="", ylabel="")
        axes.tick_params(axis="x", labelsize=8.5)
    meanings = [
        "second wins",
        "second, by Salzberg's test alone",
        "no difference shown",
        "first, by Salzberg's test alone",
        "first wins",
    ]
    handles = [grid[0].fill([], [], color=shade)[0] for shade in shades]
    figure.legend(handles[::-1], meanings[::-1], loc="outside lower center", ncols=3)
    return figure


def plot_critical_differences(rankings: dict[str, Ranking]) -> Figure:
    """Mean ranks. A bar joins those that lie within the critical difference of one another."""
    size = max(len(ranking.ranks) for ranking in rankings.values())
    figure, grid = canvas(8.6, 0.3 * size + 1.5, 1, len(rankings))
    for axes, (name, (ranks, _, critical)) in zip(grid, rankings.items(), strict=True):
        y = np.arange(size)
        axes.hlines(y, 1, ranks, color=GREY, linewidth=0.6, linestyle=":")
        axes.scatter(ranks, y, c=list(map(colour, ranks.index)), zorder=3)
        reach = np.searchsorted(ranks, ranks + critical, side="right") - 1
        groups = [
            (first, last) for first, last in enumerate(reach) if last > first and last not in reach[:first]
        ]
        for row, (first, last) in enumerate(groups):
            height = [size - 0.2 + 0.3 * row] * 2
            axes.plot(ranks.iloc[[first, last]], height, color=INK, linewidth=3, solid_capstyle="round")
        bottom = size + 0.3 * len(groups)
        axes.vlines(ranks, y, bottom, color=GREY, linewidth=0.6)
        name_rows(axes, list(map(label, ranks.index)))
        axes.set(
            title=f"{name}s: critical difference {critical:.2f}",
            xlabel="mean rank (1 is best)",
            xlim=(0.9, size + 0.1),
            ylim=(bottom, -0.6),
        )
    return figure
