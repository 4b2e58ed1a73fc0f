"""Frames rearranged for reading, in the ways that several chapters share."""

import pandas as pd

from distbias.metrics import Metric, get_metric
from distbias.metrics.catalogue import label, pair_label
from distbias.words import span


def label_of(metric: str | Metric) -> str:
    return label(get_metric(metric).name)


def formatted(values: pd.Series, pattern: str) -> pd.Series:
    return values.map(pattern.format).where(values.notna(), "").astype(str)


def beside(ours: pd.Series, paper: pd.Series) -> pd.Series:
    """Text cells with the paper's after a bar."""
    return (ours.replace("", "–") + " | " + paper).where(paper != "", ours)


def wide(long: pd.DataFrame, rows: str, columns: str, cells: pd.Series) -> pd.DataFrame:
    """A pivot that keeps the order."""
    table = long.assign(cell=cells).pivot(index=rows, columns=columns, values="cell")
    return table.loc[long[rows].unique(), long[columns].unique()]


def pair_names(table: pd.DataFrame) -> pd.DataFrame:
    """An index of two metrics as one of words."""
    return table.set_axis(pd.Index([pair_label(*pair) for pair in table.index], name="pair"))


def with_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """Each interval as one column of words, and so too the lowest r with a family left out."""
    table = table.copy()
    for low, high in (("low", "high"), ("wide_low", "wide_high")):
        if low in table:
            table[low] = list(map(span, table[low], table.pop(high)))
    if "without" in table:
        table["lowest"] = formatted(table["lowest"], "{:.2f} without ") + table.pop("without")
    names = {
        "low": "95% CI, data sets",
        "wide_low": "95% CI, metrics too",
        "lowest": "lowest r",
    }
    return table.rename(columns=names)
