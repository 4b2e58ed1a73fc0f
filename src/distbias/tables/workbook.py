"""One sheet of an xlsx workbook. Formulas give the values that were saved with them."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import zip_longest
from typing import Any
from zipfile import ZipFile

import pyarrow.compute as pc

from distbias.errors import InputError, unknown
from distbias.tables.cells import fold
from distbias.tables.grid import READ_AS, Column, Grid, Kind, gather
from distbias.tables.layout import find_table
from distbias.tables.notes import Cause, Notes, quoted
from distbias.tables.numbers import shown_marks
from distbias.tables.options import ReadOptions, check_limit

# openpyxl tells of neither while it streams a sheet.
MERGED = re.compile(r'<(?:\w+:)?mergeCell ref="(\w+:\w+)"')
FORMULA = re.compile(r'<c r="([A-Z]+)(\d+)"([^>]*)><f\b[^<]*(?:</f>)?(?:<v>([^<]*))?')
UNSAVED = Cause(
    "Formulas have no saved values, and are read as missing: {}. "
    "Recalculate the workbook in a spreadsheet program, and save it.",
    True,
)
STRAYS = Cause("Left out, far from the table: {}.")
FAR = 1000  # empty rows or columns
Row = list[Any]


def read_workbook(data: bytes, target: str | int, options: ReadOptions, notes: Notes) -> Grid:
    import openpyxl  # slow to import, and most tables do not need it

    try:
        archive = ZipFile(io.BytesIO(data))
        check_limit("bytes", sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook")
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # they are about styles
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet = _choose_sheet(book.worksheets, target, options.sheet)
            notes.add(READ_AS, f"an Excel workbook, from sheet {sheet.title!r}")
            source = sheet._get_source().read().decode()
            calculated = b'fullCalcOnLoad="1"' not in archive.read("xl/workbook.xml")
            unsaved = _unsaved(source, calculated, notes)
            rows = _emptied(_without_strays(_rows(sheet), notes), unsaved)
            columns = _as_text(_unmerged(rows, MERGED.findall(source)), options.decimal)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(
            f"The file is a zip archive, but no readable xlsx workbook ({error}). Unpack it, or save the "
            "table as xlsx or CSV."
        ) from error
    grid = find_table(columns, None, target, options.header, notes)
    grid.unsaved = list(unsaved)
    return grid


def _choose_sheet(sheets: list[Any], target: str | int, wanted: str | None) -> Any:
    if wanted is not None:
        known = {str(number): sheet for number, sheet in enumerate(sheets, start=1)}
        known |= {fold(sheet.title): sheet for sheet in sheets}
        if fold(wanted) not in known:
            raise unknown("sheet", wanted, [sheet.title for sheet in sheets])
        return known[fold(wanted)]
    fits = {sheet: _fit(sheet, fold(str(target))) for sheet in sheets}
    best = [sheet for sheet in sheets if fits[sheet] == max(fits.values())]
    if len(best) > 1 and any(fits[best[0]]):
        titles = quoted((sheet.title for sheet in best), 20)
        raise InputError(f"The table could be on any of the sheets {titles}. Choose one with --sheet.")
    return best[0]


def _fit(sheet: Any, target: str) -> tuple[bool, bool, bool]:
    """Whether a sheet shows anything, names the class column, and has that name at the head of recurring values."""
    rows = [[fold(str(cell)) if cell is not None else "" for cell in row] for row in _rows(sheet, most=100)]
    heads = False
    for column in zip_longest(*rows, fillvalue=""):
        filled = [cell for cell in column if cell]
        if target in filled[:3]:  # a title may stand above it
            below = filled[filled.index(target) + 1 :]
            heads |= len(set(below)) <= 0.7 * len(below) > 0
    shows = sheet.sheet_state == "visible" and any(map(any, rows))
    names = not target.isdecimal() and any(target in row for row in rows)
    return shows, names, names and heads


def _rows(sheet: Any, most: int | None = None) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    return map(list, sheet.iter_rows(max_row=most, values_only=True))


def _without_strays(rows: Iterator[Row], notes: Notes) -> Iterator[Row]:
    """A lone cell far off, even one that is only formatted, would stretch the table to its own place."""
    width = last = 0
    for number, row in enumerate(rows, start=1):
        filled = [j for j, cell in enumerate(row, start=1) if cell is not None]
        far_below = last and len(filled) == 1 and number > last + FAR
        if filled and (far_below or filled[-1] > max([width, *filled[-2:-1]]) + FAR):
            notes.add(STRAYS, f"{quoted([str(row[filled.pop() - 1])])} in row {number}")
        if filled:
            yield from ([] for _ in range(last + 1, number))
            yield row[: filled[-1]]
            width = max(width, filled[-1])
            last = number


def _unsaved(source: str, calculated: bool, notes: Notes) -> dict[int, list[int]]:
    """For each row, the places of its formulas that have no value. XlsxWriter calculates nothing, and saves 0."""
    from openpyxl.utils import column_index_from_string

    formulas = FORMULA.findall(source)
    with_values = {letter for letter, _, _, value in formulas if value not in ("", "0")}
    places = defaultdict(list)
    firsts: dict[str, str] = {}
    for letter, row, attributes, value in formulas:
        absent = not value and 't="str"' not in attributes
        if absent or not (calculated or letter in with_values):
            places[int(row)].append(column_index_from_string(letter) - 1)
            firsts.setdefault(letter, row)
    for letter, row in firsts.items():
        notes.add(UNSAVED, f"column {letter} from row {row}")
    return places


def _emptied(rows: Iterator[Row], places: dict[int, list[int]]) -> Iterator[Row]:
    for number, row in enumerate(rows, start=1):
        for j in places.get(number, []):
            row[j : j + 1] = [None]
        yield row


def _unmerged(rows: Iterator[Row], ranges: list[str]) -> Iterator[Row]:
    """A merged cell's value holds for all of its range, unless it is a title or a note across an empty row."""
    from openpyxl.utils import range_boundaries

    starting = defaultdict(list)
    for left, top, right, bottom in map(range_boundaries, ranges):
        starting[top].append((left, right, bottom))
    current: list[tuple[int, int, int, Any]] = []
    for number, row in enumerate(rows, start=1):
        across = sum(left < right for left, right, _ in starting[number])
        is_title = sum(cell is not None for cell in row) <= across
        for left, right, bottom in starting.pop(number):
            if not is_title and left <= len(row):
                current.append((left, right, bottom, row[left - 1]))
        current = [merged for merged in current if merged[2] >= number]
        for left, right, _, value in current:
            row += [None] * (right - len(row))
            row[left - 1 : right] = [value] * (right - left + 1)
        yield row


def _as_text(rows: Iterator[Row], decimal: str | None) -> list[Column]:
    """A column's true numbers are written with the decimal mark of any that it stores as text."""
    fractional: set[int] = set()
    durations: set[int] = set()
    stored_as_text = defaultdict(set)

    def text(j: int, value: Any) -> str:
        if isinstance(value, str) and value.lstrip("-")[:1].isdecimal():
            stored_as_text[j].add(value.strip())
        if isinstance(value, timedelta):
            durations.add(j)
            value = value.total_seconds()
        if isinstance(value, float):
            fractional.add(j)
            return repr(value).replace(".", "\0")  # no cell can hold this character
        return "" if value is None else str(value)

    columns = gather([text(j, value) for j, value in enumerate(row)] for row in rows)
    for j, column in enumerate(columns):
        if any(re.fullmatch("0[0-9]+", text) for text in stored_as_text[j]):
            column.kind = Kind.TEXT
        column.unit = "s" if j in durations else ""
        if j in fractional:
            column.decimal = "," if "," in shown_marks(stored_as_text[j]) else decimal or "."
            column.cells = pc.replace_substring(column.cells, "\0", column.decimal)
    return columns
