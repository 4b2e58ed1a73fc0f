"""What each column is: numeric, nominal, or left out."""

import re
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np
import pandas as pd

from distbias.data.row_numbers import are_whole
from distbias.tables.cells import Cells
from distbias.tables.grid import Kind
from distbias.tables.identifiers import (
    INDEX,
    index_columns,
    is_index,
    numbers_identify,
    text_identifies,
)
from distbias.tables.labels import read_labels, without_markers
from distbias.tables.notes import Cause
from distbias.tables.numeric import measurements, read_numbers, without_codes
from distbias.tables.options import check_limit, check_size
from distbias.tables.reading import Reading
from distbias.tables.times import are_times, read_times

DROPPED = Cause("Left out by --drop or --group: {}.")
EMPTY = Cause("Left out as empty: {}.")
NO_NUMBERS = Cause("Left out because a column named with --numeric holds no number: {}.", True)
UNUSED = Cause("Left out because the file says that they are no features, or holds them as lists: {}.")
TIMES = Cause("Left out as dates or times: {}. --keep reads them as numbers.", True)
DNA = Cause("Each position of a DNA sequence is a feature: {}.")
LONG = 10_000  # rows: with fewer, threads cost more than they save
Values: TypeAlias = np.ndarray | pd.Categorical


class Features:
    def __init__(self, reading: Reading, y: np.ndarray | None) -> None:
        self.reading = reading
        self.y = y
        self.index = index_columns(reading.grid)
        self.used: dict[str, Values] = {}
        self.left_out: list[str] = []

    def read(self) -> None:
        reading = self.reading
        names = []
        for name in reading.grid.columns:
            if name == reading.target:
                continue
            cause = self._ruled_out(name)
            if cause:
                self._leave_out(name, cause)
            else:
                names.append(name)
        with ThreadPoolExecutor(4) as pool:  # Arrow lets go of Python's lock
            spread = pool.map if len(reading.grid.rows) > LONG else map
            for name, values in zip(names, spread(self._first_pass, names), strict=True):
                if isinstance(values, Cells):
                    self._add_cells(name, values)
                else:
                    self._add_numbers(name, values)
        labels = [values.categories for values in self.used.values() if isinstance(values, pd.Categorical)]
        check_limit("labels in all", sum(map(len, labels)))

    def _first_pass(self, name: str) -> np.ndarray | Cells:
        values = measurements(self.reading, name)
        return self.reading.cells(name) if values is None else values

    def _ruled_out(self, name: str) -> Cause | None:
        reading = self.reading
        if name in reading.drop:
            return DROPPED
        if reading.is_wanted(name):
            return None
        if name == reading.group:
            return DROPPED
        is_level = name in self.index and len(self.index) > 1
        if is_level and "." not in "".join(reading.cells(name).texts):
            return INDEX
        return UNUSED if reading.grid.columns[name].kind is Kind.UNUSED else None

    def _add_cells(self, name: str, cells: Cells) -> None:
        reading = self.reading
        if not cells.texts or reading.is_as_written(name):
            return self._add_labels(name, cells)
        if reading.grid.columns[name].kind is Kind.TIMES or are_times(cells):
            if reading.is_wanted(name):
                return self._add(name, read_times(reading, name, cells))
            return self._leave_out(name, TIMES)
        values = read_numbers(reading, name, cells)
        if values is not None:
            return self._add_numbers(name, values)
        return self._add_labels(name, without_markers(reading, name, cells))

    def _add_labels(self, name: str, cells: Cells) -> None:
        if not cells.texts:
            return self._leave_out(name, EMPTY)
        cause = text_identifies(cells, self.reading.grid.columns[name].heading)
        if cause is None or self.reading.is_wanted(name):
            return self._add(name, read_labels(self.reading, name, cells))
        if _is_dna(cells):
            return self._add_positions(name, cells)
        return self._leave_out(name, cause)

    def _add_numbers(self, name: str, values: np.ndarray) -> None:
        values = without_codes(values, self.reading.options.missing, self.reading.forms[name].mark)
        if np.isnan(values).all():
            return self._leave_out(name, NO_NUMBERS if name in self.reading.numeric else EMPTY)
        if are_whole(values) and not self.reading.is_wanted(name):
            if name in self.index and is_index(name, values[~np.isnan(values)]):
                return self._leave_out(name, INDEX)
            cause = numbers_identify(self.reading.grid, name, values, self.y)
            if cause:
                return self._leave_out(name, cause)
        return self._add(name, values)

    def _add_positions(self, name: str, cells: Cells) -> None:
        length = len(cells.texts[0])
        check_size(len(cells.codes), length)
        self.reading.notes.add(DNA, repr(name))
        for place in range(length):
            bases = cells.renamed({text: text[place].lower() for text in cells.texts}.get)
            self._add(f"{name}[{place + 1}]", read_labels(self.reading, name, bases))

    def _add(self, name: str, values: Values) -> None:
        while name in self.used:
            name += "'"
        self.used[name] = values

    def _leave_out(self, name: str, cause: Cause) -> None:
        self.reading.notes.add(cause, repr(name))
        self.left_out.append(name)


def _is_dna(cells: Cells) -> bool:
    """UCI stores aligned sequences as one text."""
    pattern = re.compile(f"(?i)[acgtundrs-]{{{max(len(cells.texts[0]), 10)}}}")
    return all(map(pattern.fullmatch, cells.texts))
