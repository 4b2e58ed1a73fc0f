"""The class of a stored model: what it predicts, and how it reads a column of true classes."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from distbias.compare.frames import as_column, restored
from distbias.compare.reread import Labels
from distbias.errors import InputError, as_input_errors
from distbias.learners.labels import label_codes
from distbias.tables import Table
from distbias.tables.cells import GAP_WORDS, Cells, fold
from distbias.tables.classes import NO_CLASS, plain
from distbias.tables.grid import Kind
from distbias.tables.notes import quoted


@dataclass
class Target:
    column: Labels  # the positive class is last
    classes: np.ndarray  # what the model predicts: the negative class, then the positive
    joined: bool  # whether the negative class stands for several
    missing: tuple[str, ...]  # what --missing named, for every column

    @classmethod
    def of(cls, table: Table) -> "Target":
        reading = table.reading
        column = Labels.of(table.classes, reading.forms[reading.target], NO_CLASS in reading.notes.cases)
        return cls(column, _typed_classes(table), len(table.classes) > 2, tuple(reading.options.missing))

    def is_positive(self, y: Any) -> np.ndarray:
        """1, 0, or NaN for no class: from the file's own labels, or from the booleans of `read_table`."""
        with as_input_errors():
            values = pd.Series(column_or_1d(np.asarray(y, object))).infer_objects()
        meant = getattr(y, "attrs", {}).get("positive")
        if meant is not None and values.isin([0, 1]).all():  # as after y.astype(int)
            values = values.astype(bool)
        if values.dtype != bool or (meant is None and self.classes.dtype == bool):
            column = as_column(restored("y", values, self.column))
            cells = Cells.of(column.cells, np.arange(len(values)))
            return self.of_cells(cells.without(set(map(fold, self.missing))))
        if meant is None or self.is_positive([meant])[0]:
            return values.to_numpy(float)
        if self.joined:
            raise InputError(
                f"y is true for {meant!r}, and the model's positive class is {self.column.labels[-1]!r}."
            )
        return 1 - values.to_numpy(float)

    def of_cells(self, cells: Cells) -> np.ndarray:
        labels = [str(self.classes[0]), *self.column.labels] if self.joined else list(self.column.labels)
        cells = cells.renamed(lambda text: text if text in labels else plain(text))
        read = pd.Series(self.column.read("y", cells))
        codes = label_codes("y", list(dict.fromkeys(labels)), read)
        new = read[codes == 0].dropna()
        strange = [text for text in new.unique() if fold(text) not in GAP_WORDS]
        if strange and not self.joined:
            raise InputError(f"y has {quoted(strange)}, and the model's classes are {quoted(labels)}.")
        has_class = (codes > 0) | read.isin(strange).to_numpy()
        return np.where(has_class, codes == len(set(labels)), np.nan)


def _typed_classes(table: Table) -> np.ndarray:
    """As pandas reads them, so that predictions equal the user's own column. A class of several is text."""
    classes = [table.negative, table.positive]
    is_text = table.reading.grid.columns[table.reading.target].kind in (Kind.TEXT, Kind.LABELS)
    if is_text and set(classes) != {"false", "true"}:
        return np.array(classes, object)
    text = pd.Series(classes).to_csv(index=False)
    values = pd.read_csv(io.StringIO(text), keep_default_na=False).iloc[:, 0]
    return np.asarray(values) if values.is_unique else np.array(classes, object)
