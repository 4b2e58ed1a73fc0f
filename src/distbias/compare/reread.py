"""One column of new rows, read as the same column of the training rows was."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from distbias.errors import InputError
from distbias.tables.cells import BLANKS, MARKERS, Cells, fold
from distbias.tables.labels import as_words
from distbias.tables.numeric import measurements, read_numbers, without_codes
from distbias.tables.reading import Form, Reading
from distbias.tables.times import read_times

HOW = "Read the file with distbias.read_table(path, like=model)"
POSITION = re.compile(r"\[(\d+)\]$")  # ends the name of a feature from a DNA sequence
TIMES = {"date", "0:00", "0:00:00"}
GAPS_TO_PANDAS = {"NA", "N/A", "n/a", "#NA", "<NA>", "NULL", "null", "NaN", "nan", "-NaN", "-nan", "None"}


@dataclass(frozen=True)
class Labels:
    labels: tuple[str, ...]
    lost: tuple[str, ...] = ()  # the spellings of them that pandas reads as gaps
    has_gaps: bool = False
    length: int = 0  # of the sequence that it is a position of

    @classmethod
    def of(cls, labels: list[str], form: Form, has_gaps: bool, length: int = 0) -> "Labels":
        lost = sorted(GAPS_TO_PANDAS.intersection(form.spellings))
        return cls(tuple(labels), tuple(lost), has_gaps, length)

    def read(self, name: str, cells: Cells) -> pd.Categorical:
        if self.length:
            cells = self._bases(name, cells.without(BLANKS | MARKERS))
        words = as_words([*self.labels, *cells.texts])
        by_word = {words[label]: label for label in self.labels}
        if len(by_word) < len(self.labels):  # spelling alone tells them apart, as with AA and Aa
            by_word = {}
        known = set(self.labels)

        def label(text: str) -> str | None:
            if text in known:
                return text
            return by_word.get(words[text], None if fold(text) in BLANKS | MARKERS else text)

        cells = cells.renamed(label)
        return pd.Categorical.from_codes(cells.codes, cells.texts)

    def _bases(self, name: str, cells: Cells) -> Cells:
        """From whole sequences, or from the single bases that `read_table` gives."""
        wrong = cells.only(lambda text: len(text) not in (1, self.length))
        if wrong.texts:
            raise InputError(
                f"{name!r} is from sequences of {self.length} bases, which {wrong.first()} is not."
            )
        place = int(POSITION.findall(name)[0]) - 1
        return cells.renamed(lambda text: text if len(text) == 1 else text[place])


def reread_numbers(reading: Reading, name: str) -> np.ndarray:
    """By the reader itself, which `reading.known` holds to what it decided for the training rows."""
    form = reading.known[name]
    values: Any
    if form.units & TIMES:
        values = read_times(reading, name, reading.cells(name))
    elif (values := measurements(reading, name)) is None:
        values = read_numbers(reading, name, reading.cells(name))
    check_units(name, set(reading.forms[name].units), form)
    return without_codes(values, reading.options.missing, form.mark)


def check_units(name: str, units: set[str], form: Form) -> None:
    """A weight or a price may go without its unit. A percentage or a time is then on another scale."""
    if not form.units & {"%", *TIMES}:
        units.discard("")
    if form.units and not units <= form.units:
        raise InputError(
            f"Column {name!r} had {_unit(form.units)} when the model was fitted, and now has "
            f"{_unit(units - form.units)}. Write it as it was."
        )


def _unit(units: set[str] | frozenset[str]) -> str:
    return f"the unit {max(units)!r}" if any(units) else "no unit"
