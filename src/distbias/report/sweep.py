"""The summary plot of a sweep."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from distbias.report.results import OURS, name_rows
from distbias.report.style import ACCENT, GREY, INK, Figure, canvas, colour, label

ACCURACIES = {"feature_accuracy": "single feature", "table2": "single rule", "tree_accuracy": "tree"}
LEARNERS = {"feature": (GREY, "s"), "rule": (ACCENT, "D"), "tree": (INK, "^")}


def plot_sweep(table: pd.DataFrame, labels: Mapping[str, str], varied: str) -> Figure:
    """A row for each setting: each metric's mean accuracy, and r, as far as the notebooks run give them."""
    table = table.assign(ours=pd.to_numeric(table["ours"], errors="coerce"))
    panels = {
        f"{title}: mean accuracy (%)": (table[table["table"] == name], "metric")
        for name, title in ACCURACIES.items()
    }
    if "group" in table:
        panels["headline r"] = table[(table["group"] == "overall") & (table["domains"] == "all")], "learner"
    panels = {title: panel for title, panel in panels.items() if len(panel[0])}
    spare = {
        "table1": ("mean distance to the other metrics", "metric_a"),
        "significance_accuracy": ("mean tuned accuracy (%)", "metric"),
        "thesis": ("mean r over samples and outcomes", "learner"),
        "choices_contest": ("mean r over learners and outcomes", "predictor"),
    }
    if not panels:
        panels = {
            title: (rows, key)
            for name, (title, key) in spare.items()
            if len(rows := table[table["table"] == name])
        }
    if not panels:
        shares = table.assign(ours=100.0 * (table["verdict"] == "reproduced"), line="reproduced")
        panels = {"claims reproduced (%)": (shares, "line")}
    figure, grid = canvas(
        2.6 * len(panels) + 2.4, min(0.3 * len(labels) + 1.7, 60), 1, len(panels), sharey=True
    )
    handles = {}
    for axes, (title, (rows, key)) in zip(grid, panels.items(), strict=True):
        if key == "metric_a":
            rows = pd.concat([rows, rows.assign(metric_a=rows["metric_b"])])
        for name, part in rows.groupby(key, sort=False):
            means = part.groupby("setting")["ours"].mean().reindex(list(labels))
            shade, marker = LEARNERS[name] if key == "learner" else (colour(name), "o")
            (handles[label(name)],) = axes.plot(
                means, np.arange(len(labels)), color=shade, **OURS | {"marker": marker}
            )
        axes.set_xlabel(title.replace(": ", ":\n"))
        axes.grid(axis="y")
    name_rows(grid[0], [text if len(text) < 45 else f"…{text[-44:]}" for text in labels.values()])
    grid[0].set_ylabel(varied)
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=2 + len(panels))
    return figure
