"""A grid together with what the user has said of its columns."""

import json
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from distbias.errors import InputError
from distbias.tables.cells import BLANKS, Cells, fold
from distbias.tables.grid import Grid, Kind
from distbias.tables.habits import Habits
from distbias.tables.notes import Notes, quoted
from distbias.tables.options import ReadOptions


class Form(NamedTuple):
    """How a column was written, so that new rows can be read alike. Stored models hold it."""

    units: frozenset[str] = frozenset()  # "" is none. Those of times are "date", "0:00" and "0:00:00"
    mark: str = ""  # the decimal one, if its text showed that
    largest: float = 0  # of its sizes
    day_first: bool | None = None
    spellings: tuple[str, ...] = ()  # of its labels


def as_attribute(forms: dict[str, Form]) -> str:
    """Each numeric column's mark and units, as one text, since pandas copies a frame's attributes at every step."""
    return json.dumps({name: [form.mark, *sorted(form.units)] for name, form in forms.items() if form.units})


class Reading:
    def __init__(self, grid: Grid, target: str | int | None, options: ReadOptions, notes: Notes) -> None:
        self.grid = grid
        self.options = options
        self.notes = notes
        self.forms: dict[str, Form] = {}  # of the columns that have been read
        self.known: dict[str, Form] = {}  # the numeric ones that a model was fitted on
        self.target = "" if target is None else grid.find(target)
        self.group = None if options.group is None else grid.find(options.group)
        self.nominal = set(map(grid.find, options.nominal))
        self.numeric = set(map(grid.find, options.numeric))
        self.drop = set(map(grid.find, options.drop))
        self.keep = set(map(grid.find, options.keep))
        both = self.nominal & self.numeric
        if both:
            raise InputError(f"Column {quoted(sorted(both))} cannot be both --nominal and --numeric.")
        both = self.drop & (self.keep | {self.target})
        if both:
            raise InputError(f"--drop names {quoted(sorted(both))}, which --target or --keep asks for.")
        if self.group == self.target:
            raise InputError(f"Column {self.target!r} cannot be both the --target and the --group.")

    @cached_property
    def habits(self) -> Habits:
        return Habits.of(self.grid, skipped=self.nominal | self.drop)

    def marks(self, name: str) -> set[str]:
        """The decimal marks that a column may have, if it shows none itself."""
        return self.habits.marks | set(self.known.get(name, Form()).mark)

    def is_wanted(self, name: str) -> bool:
        """Whether the user has said that it is a feature."""
        return name in self.keep or name in self.nominal or name in self.numeric

    def is_as_written(self, name: str) -> bool:
        """Whether it holds labels, each exactly as it is spelt."""
        declared = self.grid.columns[name].kind in (Kind.LABELS, Kind.DECLARED)
        return name in self.nominal or (declared and name not in self.numeric)

    def cells(self, name: str, among: pa.ChunkedArray | None = None) -> Cells:
        """A column's text, without the cells that are surely missing, or that are not true in `among`."""
        column = self.grid.columns[name]
        texts = column.cells if among is None else pc.if_else(among, column.cells, None)
        missing = set(map(fold, self.options.missing))
        if column.kind is not Kind.DECLARED:
            missing |= BLANKS
        if column.kind is Kind.NUMERIC:
            missing.add("nan")
        return Cells.of(texts, self.grid.rows).without(missing)
