"""Where the table is among rows of cells: below its title and header, and without comments and footnotes."""

import re
from collections import Counter
from statistics import median_low

import numpy as np
import pyarrow.compute as pc

from distbias.errors import InputError
from distbias.tables.cells import fold, tidy
from distbias.tables.grid import Column, Grid, Kind, in_rows
from distbias.tables.header import Row, extent, find_header, is_further_header, joined
from distbias.tables.notes import Cause, Notes, quoted
from distbias.words import counted

ABOVE = Cause("Left out above the table: {}.")
BELOW = Cause("Left out below the table: {}.")
WITHIN = Cause("Left out {}: comments, or the header again.")
HEADER = Cause("The header is in {}.")
NO_HEADER = Cause("Read without a header, so the columns are numbered from 1.")
GUESSED_NO_HEADER = Cause(f"{NO_HEADER.wording} Pass --header or --no-header to settle that.", True)
# Orange's .tab files have a row of types and a row of roles below the names.
ORANGE_TYPES = {"d": Kind.LABELS, "c": Kind.UNKNOWN, "s": Kind.UNUSED, "t": Kind.TIMES}
ORANGE_TYPE = re.compile(r"|d|discrete|c|continuous|s|string|t|time|.* .*")
ORANGE_ROLE = re.compile(r"(?:(?:c|class|(m|meta|i|ignore|w|weight)|\w+=\S+) ?)*")


def find_table(
    columns: list[Column], lengths: np.ndarray | None, target: str | int, header: bool | None, notes: Notes
) -> Grid:
    """`lengths` has the number of cells in each row. A sheet has none, because there a cell cannot lose its place."""
    if not columns:
        raise InputError("The file is empty.")
    if lengths is None:
        lengths = np.full(len(columns[0].cells), len(columns))
    top = _first_rows(columns, lengths)
    places = list(top)
    rows = list(top.values())
    start, named = find_header(top, fold(str(target)), header)
    for row in rows[:start]:
        notes.add(ABOVE, quoted([" ".join(row).strip()]))
    depth = 0
    if named:
        depth = _read_header(columns, rows[start:], fold(str(target)))
        for place in places[start : start + depth]:
            notes.add(HEADER, f"row {place + 1}")
    else:
        notes.add(GUESSED_NO_HEADER if header is None else NO_HEADER)
    body = rows[start + depth :]
    width = max(extent([column.heading for column in columns]), median_low(map(extent, body)))
    data = np.arange(len(lengths)) >= places[start + depth]
    if named:
        data &= ~_repeats(columns, rows[start], data, notes)
    data &= ~_remarks(columns, lengths, width, data, notes)
    usual = Counter(map(len, body)).most_common(1)[0][0]
    _check_lengths(columns, lengths, width, usual, data)
    kept = np.flatnonzero(data)
    return Grid.of([in_rows(column, kept) for column in columns], kept + 1, notes)


def _first_rows(columns: list[Column], lengths: np.ndarray) -> dict[int, Row]:
    """Enough of the rows that say something to see the layout in, by their places."""
    count = max(60, min(400, 40_000 // len(columns)))
    rows = zip(*(column.cells[:count].to_pylist() for column in columns), strict=True)
    tidied = {place: list(map(tidy, row[: lengths[place]])) for place, row in enumerate(rows)}
    return {place: row for place, row in tidied.items() if any(row)}


def _read_header(columns: list[Column], rows: list[Row], target: str) -> int:
    """Give the columns their headings. Returns the number of rows that the header takes."""
    names, *body = rows
    if not body:
        raise InputError("The table has a header and no rows of data.")
    width = median_low(map(extent, body))
    if names[0] == "#" and len(names) == len(body[0]) + 1:  # NumPy comments its header out
        names = names[1:]
    elif len(names) == width - 1 and len({row[0] for row in body}) == len(body):  # R's row names
        names = ["", *names]
    elif len(names) < width:
        raise InputError(
            f"The header has {len(names)} names, where the rows have {width} cells. Name each column."
        )
    depth = 1 + _read_orange(columns, body)
    while is_further_header(names, rows[depth:], target):
        names = joined(names, rows[depth])
        depth += 1
    for column, name in zip(columns, names, strict=False):
        column.heading = name
    return depth


def _read_orange(columns: list[Column], body: list[Row]) -> int:
    """Give the columns the kinds that Orange's rows declare. Returns the number of those rows."""
    if len(body) < 3 or not all(map(ORANGE_TYPE.fullmatch, body[0])):
        return 0
    types, roles = body[:2]
    declared = sum(bool(kind) and " " not in kind for kind in types) + ("class" in roles)
    # Single letters could be data, but then they would recur.
    recur = any(kind and kind in below for kind, *below in zip(types, *body[2:], strict=False))
    if declared < 2 or recur:
        return 0
    for column, kind in zip(columns, types, strict=False):
        column.kind = Kind.LABELS if " " in kind else ORANGE_TYPES.get(kind[:1], Kind.UNKNOWN)
    matches = [ORANGE_ROLE.fullmatch(role) for role in roles]
    if not all(matches):  # that row was empty
        return 1
    for column, match in zip(columns, matches, strict=False):
        if match and match[1]:
            column.kind = Kind.UNUSED
    return 2


def _rows_with(columns: list[Column], texts: list[str], among: np.ndarray) -> np.ndarray:
    """Which of these rows have just these texts in these columns. The first column or two rule out nearly all."""
    places = np.flatnonzero(among)
    for column, text in zip(columns, texts, strict=False):
        if len(places):
            cells = pc.utf8_trim_whitespace(in_rows(column, places).cells.fill_null(""))
            places = places[pc.equal(cells, text).to_numpy()]
    found = np.zeros(len(among), bool)
    found[places] = True
    return found


def _blank_in(columns: list[Column], among: np.ndarray) -> np.ndarray:
    return _rows_with(columns, [""] * len(columns), among)


def _repeats(columns: list[Column], header: Row, data: np.ndarray, notes: Notes) -> np.ndarray:
    again = _rows_with(columns, header, data)
    if again.any():
        notes.add(WITHIN, counted(again.sum(), "row"))
    return again


def _remarks(
    columns: list[Column], lengths: np.ndarray, width: int, data: np.ndarray, notes: Notes
) -> np.ndarray:
    """Empty rows, short rows that start with #, and rows of one cell that no data follows."""
    first = next((j for j, column in enumerate(columns) if column.heading), 0)
    alone = _blank_in(columns[first + 1 :], data)
    empty = _blank_in(columns, alone)
    comments = data & (lengths < width)
    comments[comments] = pc.starts_with(columns[0].cells.filter(comments), "#").to_numpy()
    if comments.any():
        notes.add(WITHIN, counted(comments.sum(), "row"))
    if width - first <= 2:  # then one cell is half of an example
        alone &= lengths == 1
    footnotes = data & ~empty & ~comments
    footnotes &= np.logical_and.accumulate((alone | ~footnotes)[::-1])[::-1]
    for place in np.flatnonzero(footnotes).tolist():
        notes.add(BELOW, quoted(filter(None, _row(columns, place))))
    return empty | comments | footnotes


def _check_lengths(
    columns: list[Column], lengths: np.ndarray, width: int, usual: int, data: np.ndarray
) -> None:
    """A row may differ from the others only in its trailing separators."""
    unusual = data & (lengths != usual)
    wrong = (data & (lengths < width)) | (unusual & ~_blank_in(columns[width:], unusual))
    if wrong.any():
        place = int(wrong.argmax())
        cells = _row(columns[: lengths[place]], place)
        raise InputError(
            f"Row {place + 1} has {counted(len(cells), 'cell')} ({quoted(cells, 3)}) where the table has "
            f"{width} columns. Give each column a cell, put quotation marks round any cell that holds the "
            "separator, or name the separator with --sep."
        )


def _row(columns: list[Column], place: int) -> Row:
    return [column.cells[place].as_py() or "" for column in columns]
