"""A table as named columns of text, whatever format it came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from distbias.errors import InputError, unknown
from distbias.tables.cells import fold, tidy
from distbias.tables.notes import Cause, Notes
from distbias.tables.options import check_size

READ_AS = Cause("Read as {}.")
RENAMED = Cause("Repeated column names were given their column's number: {}.")


class Kind(Enum):
    """What the format says of a column."""

    UNKNOWN = auto()
    NUMERIC = auto()
    TEXT = auto()  # never numbers, but perhaps dates or identifiers
    LABELS = auto()  # whose case counts
    DECLARED = auto()  # labels from a list, so that even ? may be one
    TIMES = auto()
    UNUSED = auto()  # such as an index, or lists


@dataclass
class Column:
    cells: pa.ChunkedArray
    kind: Kind = Kind.UNKNOWN
    heading: str = ""
    decimal: str | None = None  # the mark, if the format says
    unit: str = ""  # likewise


@dataclass
class Grid:
    columns: dict[str, Column]
    numbers: dict[str, int]  # each column's, from 1, in a count that includes the empty ones
    rows: np.ndarray  # their numbers, as a spreadsheet shows them
    sep: str = ""
    unsaved: Sequence[int] = ()  # the rows with a formula that has no value

    @classmethod
    def of(cls, columns: Sequence[Column], rows: np.ndarray, notes: Notes) -> "Grid":
        """Give each column a name of its own, and leave out those with neither heading nor content."""
        grid = cls({}, {}, rows)
        headings = {tidy(column.heading) for column in columns}
        for number, column in enumerate(columns, start=1):
            column.heading = tidy(column.heading)
            if not column.heading and is_blank(column.cells).all():
                continue
            name = column.heading or str(number)
            while name in grid.columns or (name != column.heading and name in headings):
                name = f"{name} ({number})"
            if column.heading and name != column.heading:
                notes.add(RENAMED, repr(name))
            grid.columns[name] = column
            grid.numbers[name] = number
        if not len(rows) or not grid.columns:
            raise InputError("The table has no rows of data.")
        return grid

    def only(self, kept: np.ndarray) -> "Grid":
        """With only the rows that are true in `kept`."""
        places = np.flatnonzero(kept)
        columns = {name: in_rows(column, places) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[places])

    @property
    def has_header(self) -> bool:
        return any(column.heading for column in self.columns.values())

    def find(self, wanted: str | int) -> str:
        """The column that a user means by a name, a number from 1, "first" or "last"."""
        names = list(self.columns)
        key = fold(str(wanted))
        found = self._named(wanted) if isinstance(wanted, str) else []
        if len(found) > 1:
            numbers = " or ".join(str(self.numbers[name]) for name in found)
            raise InputError(f"Several columns are named {wanted!r}. Give its number instead: {numbers}.")
        if found:
            return found[0]
        places = {str(number): name for name, number in self.numbers.items()}
        places |= {"first": names[0], "last": names[-1]}
        if key in places:
            return places[key]
        if self.has_header:
            raise unknown("column", wanted, names)
        raise InputError(
            f"There is no column {wanted!r}: the table was read without a header. Give a number from "
            f"{names[0]} to {names[-1]}, 'first' or 'last', or pass --header."
        )

    def _named(self, wanted: str) -> list[str]:
        exact = [name for name, column in self.columns.items() if column.heading == wanted]
        return exact or [
            name
            for name, column in self.columns.items()
            if fold(wanted) in (fold(name), fold(column.heading))
        ]


def in_rows(column: Column, places: np.ndarray) -> Column:
    if len(places) and places[-1] - places[0] + 1 == len(places):  # a slice copies nothing
        return replace(column, cells=column.cells.slice(places[0], len(places)))
    return replace(column, cells=column.cells.take(places))


def is_blank(cells: pa.ChunkedArray) -> np.ndarray:
    return pc.equal(pc.utf8_trim_whitespace(cells), "").fill_null(True).to_numpy()


def gather(rows: Iterator[Sequence[str | None]]) -> list[Column]:
    """Rows as columns, in batches: Python's strings take ten times Arrow's room. A short row is filled with blanks."""
    chunks: list[list[pa.Array]] = []
    count = 0
    while batch := list(islice(rows, 2000)):
        width = max(len(chunks), *map(len, batch))
        check_size(count + len(batch), width)
        chunks += [[pa.repeat("", count)] for _ in range(len(chunks), width)]
        count += len(batch)
        for column, cells in zip_longest(chunks, zip_longest(*batch, fillvalue="")):
            column.append(pa.array(cells or [""] * len(batch), pa.string()))
    return [Column(pa.chunked_array(column)) for column in chunks]
