"""A sweep as curves: the swept parameter across, and the spread over seeds as a band."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from distbias.metrics.catalogue import label
from distbias.metrics.specs import split
from distbias.plots.style import ACCENT, GREY, INK, Figure, canvas, colour, short

ACCURACIES = {"feature_accuracy": "single feature", "table2": "single rule", "tree_accuracy": "tree"}
SPARE = {  # for notebooks that give no accuracy: a title, what has a line, and what has a panel
    "table1": ("mean distance to the other metrics", "metric_a", []),
    "significance_accuracy": ("mean tuned accuracy (%)", "metric", ["learner"]),
    "thesis": ("mean r over the samples", "learner", ["outcome"]),
    "choices_contest": ("r", "predictor", ["learner", "outcome"]),
}
LEARNERS = {"feature": GREY, "rule": ACCENT, "tree": INK}
HEADLINE = "headline r"
MOST_PANELS = 24


def _measures(table: pd.DataFrame) -> pd.DataFrame:
    """For each measure, setting and line (a metric, as a rule): the mean over the domains."""
    parts = dict(list(table.groupby("table")))
    found = {}
    for name, title in ACCURACIES.items():
        for column, score in {"ours": "accuracy", "balanced": "balanced accuracy"}.items():
            if name in parts and column in table:
                found[f"{title}: {score} (%)"] = parts[name], "metric", column
    if "group" in table and "domains" in table:
        found[HEADLINE] = table.query("group == 'overall' and domains == 'all'"), "learner", "ours"
    if "table1" in parts:
        pairs = parts["table1"]
        parts["table1"] = pd.concat([pairs, pairs.assign(metric_a=pairs["metric_b"])])
    found = found or _spare_measures(parts)
    if not found:
        shares = table.assign(ours=100.0 * (table["verdict"] == "reproduced"), line="reproduced")
        found = {"claims reproduced (%)": (shares, "line", "ours")}
    means = {}
    for title, (rows, key, column) in found.items():
        values = pd.to_numeric(rows[column], errors="coerce")
        means[title] = values.groupby([rows["setting"], rows[key]], sort=False).mean()
    return pd.concat(means).rename_axis(["measure", "setting", "line"]).rename("value").reset_index()


def _spare_measures(parts: Mapping[Any, pd.DataFrame]) -> dict[str, tuple[pd.DataFrame, str, str]]:
    """No mean mixes learners, or outcomes: the best metric for one may be the worst for another."""
    found = {}
    for name, (title, line, apart) in SPARE.items():
        if name not in parts:
            continue
        if not apart:
            found[title] = parts[name], line, "ours"
            continue
        for keys, rows in parts[name].groupby(apart, sort=False):
            found[f"{', '.join(keys)}: {title}"] = rows, line, "ours"
    return found


def _family_axis(rows: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    """The first argument in which members of a family differ, if every setting has a member.

    The rows get its value as `x`. The members then make one line, and another metric stands at each value
    that its setting has.
    """
    given = {name: split(name).literals()[1] for name in rows["line"].unique()}
    for argument in dict.fromkeys(key for each in given.values() for key in each):
        values = {name: str(each[argument]) for name, each in given.items() if argument in each}
        if len(set(values.values())) > 1:
            lines = {name: name.replace(f"{argument}={given[name][argument]!r}", argument) for name in values}
            placed = rows.assign(x=rows["line"].map(values), line=rows["line"].replace(lines))
            members = placed[placed["x"].notna()]
            rest = placed[placed["x"].isna()].drop(columns="x")
            if set(members["setting"]) != set(rows["setting"]):
                continue
            places = members[["setting", "x"]].drop_duplicates()
            if places["setting"].duplicated().any():  # then r is of all members at once
                rest = rest[rest["measure"] != HEADLINE]
            return argument, pd.concat([members, rest.merge(places)])
    return "", rows


def _numbers(values: Any) -> pd.Series | None:
    numbers = pd.to_numeric(pd.Series(values), errors="coerce")
    return numbers if numbers.notna().all() else None


def curves(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each point of the plot: its mean over the seeds, and their lowest and highest.

    Across goes the grid's first numeric parameter, or else a family's argument, or else any parameter.
    """
    grid = table.loc[:, :"table"].drop(columns="table").drop_duplicates().set_index("setting")
    rows = _measures(table).join(grid.add_prefix("grid "), "setting")
    varied = [name for name in grid if name != "seed" and grid[name].nunique() > 1]
    numeric = [name for name in varied if _numbers(grid[name].replace("none", "0")) is not None]
    axis, by_argument = _family_axis(rows)
    if axis and not numeric:
        rows = by_argument
        others = [name for name in varied if "metrics" not in name]
    else:
        axis = [*numeric, *varied, *grid][0]
        rows = rows.assign(x=rows[f"grid {axis}"])
        others = [name for name in varied if name != axis]
    rows["others"] = [
        ", ".join(f"{name} = {grid.loc[key, name]}" for name in others) for key in rows["setting"]
    ]
    numbers = _numbers(rows["x"])
    if numbers is not None:
        rows = rows.assign(x=numbers).sort_values("x", kind="stable")
    keys = ["others", "measure", "line", "x"]
    seed = ["grid seed"] if "seed" in grid else []
    by_seed = rows.groupby([*keys, *seed], sort=False)["value"].mean().dropna()
    found = (
        by_seed.groupby(keys, sort=False).agg(mean="mean", low="min", high="max", seeds="count").reset_index()
    )
    found.insert(3, "parameter", axis.removesuffix("_setting"))
    return found.rename(columns={"x": "value"})


def curves_view(found: pd.DataFrame) -> pd.DataFrame:
    """The same for reading: a column for each line, with the range over seeds in brackets."""
    cells = []
    for row in found.itertuples():
        digits = 1 if "%" in row.measure else 2
        cell = f"{row.mean:.{digits}f}"
        if row.seeds > 1:
            cell += f" ({row.low:.{digits}f} to {row.high:.{digits}f})"
        cells.append(cell)
    keys = ["others", "measure", "value"] if found["others"].any() else ["measure", "value"]
    long = found.assign(cell=cells, value=found["value"].map(_tick), line=found["line"].map(label))
    long = pd.concat(part for _, part in long.groupby(keys[:-1], sort=False))
    wide = long.pivot(index=keys, columns="line", values="cell").reindex(
        pd.MultiIndex.from_frame(long[keys].drop_duplicates()), columns=long["line"].unique()
    )
    return wide.fillna("").rename_axis(
        index={"value": found["parameter"].iloc[0], "others": "setting"}, columns=None
    )


def _tick(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def plot_sweep(found: pd.DataFrame) -> Figure:
    """`curves`, with a panel for each measure and each choice of the other parameters."""
    panels = list(found.groupby(["others", "measure"], sort=False))
    measures = found["measure"].nunique()
    shown = panels[:MOST_PANELS]
    columns = max(min(measures, 3) if measures % 2 else 2, 1)
    lines = max(ceil(len(shown) / columns), 1)
    figure, grid = canvas(max(3.4 * columns, 5), 2.7 * lines + 0.7, lines, columns)
    handles = {}
    for axes, ((others, measure), rows) in zip(grid, shown, strict=False):
        place = _across(axes, found["value"].unique())
        for name, part in rows.groupby("line", sort=False):
            x = part["value"].map(place)
            shade = LEARNERS.get(name) or colour(name)
            (handles[label(name)],) = axes.plot(x, part["mean"], "o-", color=shade, markersize=3.5)
            if (part["seeds"] > 1).any():
                axes.fill_between(x, part["low"], part["high"], color=shade, alpha=0.18, linewidth=0)
        title = "\n".join(filter(None, [measure, short(others, 44)]))
        axes.set(title=title, xlabel=rows["parameter"].iloc[0])
        axes.grid(axis="y")
    for axes in grid[len(shown) :]:
        axes.set_visible(False)
    notes = []
    if (found["seeds"] > 1).any():
        notes.append(f"bands span {found['seeds'].max()} seeds")
    if len(panels) > len(shown):
        notes.append(f"the first {len(shown)} of {len(panels)} panels")
    figure.legend(
        handles.values(), handles, loc="outside lower center", ncols=columns + 1, title="; ".join(notes)
    )
    return figure


def _across(axes: Any, values: Any) -> dict[Any, float]:
    """Set up the axis, and return each value's place on it."""
    if isinstance(values[0], str):
        places = np.arange(len(values))
    else:
        places = np.asarray(values, float)
        least = places[places > 0].min(initial=np.inf)
        if places.min() > 0 and places.max() >= 20 * least:
            axes.set_xscale("log")
        elif places.min() == 0 and places.max() >= 20 * least:
            axes.set_xscale("symlog", linthresh=least, linscale=0.4)
    step = ceil(len(values) / 10)
    ticks = [short(_tick(value), 28) for value in values[::step]]
    slant = {"rotation": 25, "ha": "right", "rotation_mode": "anchor"} if sum(map(len, ticks)) > 34 else {}
    axes.set_xticks(places[::step], ticks, **slant)
    axes.minorticks_off()
    return dict(zip(values, places, strict=True))
