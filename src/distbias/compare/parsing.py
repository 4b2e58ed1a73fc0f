"""How a stored model's table was read, so that it reads new rows alike, from a file or from a frame."""

import json
import warnings
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from distbias.compare.frames import as_column, check_labels, check_numbers, restored
from distbias.compare.reread import HOW, POSITION, Labels, reread_numbers
from distbias.compare.target import Target
from distbias.errors import InputError, InputWarning, as_input_errors
from distbias.learners.inputs import any_classes, plain_table
from distbias.tables import ReadOptions, Table
from distbias.tables.cells import Cells, fold, tidy
from distbias.tables.classes import leave_out_totals
from distbias.tables.features import Values
from distbias.tables.formats import as_text, read_grid
from distbias.tables.grid import Column, Grid
from distbias.tables.layout import BELOW, HEADER
from distbias.tables.notes import Notes
from distbias.tables.numeric import without_codes
from distbias.tables.options import SEPARATORS
from distbias.tables.reading import Form, Reading, as_attribute


@dataclass
class Parsing:
    features: dict[str, Form | Labels]
    target: Target
    sep: str | None = None  # these two, if the user had to name them
    encoding: str | None = None
    numeric: frozenset[str] = frozenset()  # the columns in which all other text is missing
    # For a file without a header: its columns' numbers, with the class's and without.
    layouts: tuple[list[str], ...] = ()
    header_rows: int = 1

    @classmethod
    def of(cls, table: Table) -> "Parsing":
        reading = table.reading
        marks = {form.mark for form in reading.forms.values() if form.mark}
        usual_mark = marks.pop() if len(marks) == 1 else ""
        lengths = Counter(POSITION.sub("", name) for name in table.X if name not in reading.grid.columns)
        features: dict[str, Form | Labels] = {}
        for name, values in table.X.items():
            form = reading.forms.get(name, Form())
            if values.dtype == "category":
                length = lengths[POSITION.sub("", name)]
                features[name] = Labels.of(values.cat.categories.tolist(), form, values.hasnans, length)
            else:
                features[name] = form._replace(mark=form.mark or usual_mark, largest=values.abs().max())
        names = list(reading.grid.columns)
        unlabelled = [name for name in names if name != reading.target]
        return cls(
            features,
            Target.of(table),
            reading.options.sep,
            reading.options.encoding,
            frozenset(reading.numeric),
            () if reading.grid.has_header else (names, unlabelled),
            len(reading.notes.cases.get(HEADER, [])),
        )

    @property
    def _forms(self) -> dict[str, Form]:
        return {name: each for name, each in self.features.items() if isinstance(each, Form)}

    def give_to(self, model: Any) -> None:
        """The model was fitted on booleans: to fit it on the labels could change the class that its metric scores."""
        model.parsing_ = self
        model.classes_, _ = any_classes(self.target.classes, 2)
        model.positive_ = model.classes_.tolist().index(self.target.classes[1])

    def read_file(
        self, path: Path, target: str | int | None, options: ReadOptions
    ) -> tuple[pd.DataFrame, Any]:
        options = self._for_file(path, options)
        notes = Notes()
        landmark = "last" if self.layouts else next(iter(self.features))
        grid = read_grid(path, landmark if target is None else target, options, notes)
        reading = Reading(grid, target, options, notes)
        y = None if target is None else self._labelled(reading)
        columns = list(reading.grid.columns.values())
        places = self._places(list(grid.columns) if grid.has_header else list(range(len(columns))))
        wanted = {name: columns[j] for name, j in places.items()}
        X = pd.DataFrame(self._parsed(wanted, reading.grid, options))
        X.attrs["forms"] = as_attribute(self._forms)
        self._warn(notes)
        return X, y

    def _for_file(self, path: Path, given: ReadOptions) -> ReadOptions:
        """What the reader could not work out of the training file, it is told of this one."""
        usual: dict[str, Any] = {"header": not self.layouts}
        if self.sep not in SEPARATORS.values():
            usual["sep"] = self.sep
        if self.encoding and path.is_file():
            unicode = as_text(path.read_bytes(), ["utf_8", "utf_16", "utf_32"])
            usual["encoding"] = self.encoding if unicode is None or "\0" in str(unicode) else None
        usual |= given.model_dump(exclude_defaults=True)
        usual["missing"] = [*self.target.missing, *given.missing]
        return ReadOptions(**usual)

    def _warn(self, notes: Notes) -> None:
        """Also of any row that might have wanted a prediction."""
        lines = notes.warnings()
        if BELOW in notes.cases:
            lines.append(notes.line(BELOW))
        if len(notes.cases.get(HEADER, [])) > self.header_rows:
            lines.append(notes.line(HEADER))
        for line in lines:
            warnings.warn(line, InputWarning, stacklevel=4)

    def _labelled(self, reading: Reading) -> pd.Series:
        """The rows that are no examples leave the reading's grid."""
        leave_out_totals(reading)
        positive = self.target.of_cells(reading.cells(reading.target))
        known = ~np.isnan(positive)
        reading.grid = reading.grid.only(known)
        return pd.Series(self.target.classes[positive[known].astype(int)], name=reading.target)

    def read_frame(self, X: Any) -> pd.DataFrame:
        """The features, from a table that pandas or `read_table` read. Other columns may stand among them."""
        frame = plain_table(X)
        if not isinstance(frame, pd.DataFrame):
            with as_input_errors():
                frame = pd.DataFrame(check_array(frame, dtype=None, ensure_all_finite=False))
        written = json.loads(frame.attrs.get("forms", "{}"))
        numbers = {}
        columns = {}
        for name, j in self._places(frame.columns.tolist()).items():
            each = self.features[name]
            values = frame.iloc[:, j]
            if isinstance(each, Labels):
                check_labels(name, values, each)
                columns[name] = as_column(values if "forms" in frame.attrs else restored(name, values, each))
                continue
            values = values.astype(object).infer_objects() if values.dtype.kind == "O" else values
            check_numbers(name, values, each, written.get(name))
            if values.dtype.kind in "biuf":
                floats = values.to_numpy(float, na_value=np.nan)
                numbers[name] = without_codes(floats, self.target.missing, each.mark)
            else:
                columns[name] = as_column(values, each)
        rows = Grid({}, {}, frame.index.to_numpy())
        try:
            parsed = numbers | self._parsed(columns, rows, ReadOptions(missing=list(self.target.missing)))
        except InputError as error:
            raise InputError(f"{error} {HOW}, which takes the reader's options too.") from None
        return pd.DataFrame({name: parsed[name] for name in self.features})

    def _places(self, names: list[Any]) -> dict[str, int]:
        """Where each feature's column stands among these. Columns without names go by their number."""
        if not all(isinstance(name, str) for name in names):
            layouts = [each for each in (list(self.features), *self.layouts) if len(each) == len(names)]
            if not layouts:
                raise InputError(
                    f"The table has {len(names)} columns without names, and the model reads {len(self.features)}."
                )
            names = layouts[0]
        given = {fold(name): j for j, name in enumerate(names)}
        given |= {tidy(name): j for j, name in enumerate(names)}
        places = {}
        for name, each in self.features.items():
            whole = POSITION.sub("", name) if isinstance(each, Labels) and each.length else name
            found = [given[key] for key in (name, fold(name), whole, fold(whole)) if key in given]
            if not found:
                raise InputError(f"The table lacks the column {name!r}. If the file has it: {HOW}.")
            places[name] = found[0]
        return places

    def _parsed(self, columns: dict[str, Column], grid: Grid, options: ReadOptions) -> dict[str, Values]:
        """`grid` gives the rows' numbers and the separator."""
        options = ReadOptions(missing=options.missing, decimal=options.decimal)
        reading = Reading(replace(grid, columns=columns), None, options, Notes())
        reading.numeric = set(self.numeric)
        reading.known = self._forms
        parsed: dict[str, Values] = {}
        for name, column in columns.items():
            each = self.features[name]
            if isinstance(each, Labels):
                cells = Cells.of(column.cells, grid.rows).without(set(map(fold, options.missing)))
                parsed[name] = each.read(name, cells)
            else:
                parsed[name] = reread_numbers(reading, name)
        return parsed
