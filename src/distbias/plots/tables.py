"""A frame as CSV, LaTeX or HTML. Whatever a user's names and values hold, they stay text in all three."""

import html
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from distbias.metrics.catalogue import label
from distbias.plots.latex import Column, tabular
from distbias.words import number


def to_csv(frame: pd.DataFrame, notice: str = "") -> str:
    frame = _flat(frame)
    if notice:
        frame["note"] = notice
    return frame.map(_for_csv).rename(columns=_for_csv).to_csv(index=False, lineterminator="\n")


def _for_csv(value: object) -> object:
    # Six digits, and no rounding noise, so that a rerun on another processor writes the same file.
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{round(value, 12) + 0.0:.6g}"
    # A spreadsheet runs a cell that starts with = + - or @. An apostrophe in front makes it text.
    if isinstance(value, str) and re.match(r"[\t\r]|\s*[=+@-]", value):
        return value if re.fullmatch(r"-[\d.]+(e[-+]?\d+)?", value) else f"'{value}"
    return value


def to_latex(frame: pd.DataFrame, digits: int = 2, notice: str = "") -> str:
    """A table that fits an article's width, for the booktabs and longtable packages."""
    return tabular(_columns(frame, digits), notice)


def benchmark_latex(
    table: pd.DataFrame, means: pd.Series, ranks: pd.Series, digits: int, lowest: bool
) -> str:
    """Data sets by metrics, with the means and the mean ranks. All that read the same as a row's best are bold."""
    scored = [*table.iterrows(), ("mean", means)]
    rows = [(name, row, digits, row.min() if lowest else row.max()) for name, row in scored]
    rows.append(("mean rank", ranks, 2, ranks.min()))
    columns = [Column(["data set", *(name for name, *_ in rows)], numeric=False)]
    for metric in table:
        cells = [label(metric)]
        bold = []
        for _, row, places, top in rows:
            cell = _cell(row.get(metric, np.nan), places)
            if cell == number(top, places):
                bold.append(len(cells))
            cells.append(cell)
        columns.append(Column(cells, True, bold))
    return tabular(columns, footer=2)


def text_rows(frame: pd.DataFrame, digits: int = 2) -> list[tuple[str, ...]]:
    """The heading, and then each row."""
    return list(zip(*(column.cells for column in _columns(frame, digits)), strict=True))


def to_html(frame: pd.DataFrame, digits: int = 2, links: Mapping[str, str] | None = None) -> str:
    """`links` gives the address for each cell text that should be a link."""
    columns = _columns(frame, digits)

    def cell(column: Column, place: int) -> str:
        text = column.cells[place]
        shown = html.escape(text).replace("$", "<span>$</span>")  # or MathJax would pair them up
        if links and text in links:
            shown = f'<a href="{html.escape(links[text])}">{shown}</a>'
        style = "text-align:right" if column.numeric else "text-align:left"
        if place and (" | " in text or len(text) < 15):
            style += ";white-space:nowrap"
        elif len(text) > 30:
            style += ";min-width:9em"
        tag = "td" if place else "th"
        return f'<{tag} style="{style}">{shown}</{tag}>'

    head, *body = (
        f"<tr>{''.join(cell(each, place) for each in columns)}</tr>\n" for place in range(len(frame) + 1)
    )
    table = f'<table class="dataframe">\n<thead>{head}</thead>\n<tbody>\n{"".join(body)}</tbody></table>'
    return f'<div style="overflow-x:auto">{table}</div>'


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index becomes columns, and an unnamed one is dropped."""
    return frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)


def _columns(frame: pd.DataFrame, digits: int) -> list[Column]:
    columns = []
    for name, values in _flat(frame).items():
        cells = [_cell(value, digits) for value in values]
        if "metric" in str(name):
            cells = list(map(label, cells))
        columns.append(Column([str(name), *cells], values.dtype.kind in "iuf"))
    return columns


def _cell(value: object, digits: int) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "" if np.isnan(value) else number(value, digits)
    return str(value)
