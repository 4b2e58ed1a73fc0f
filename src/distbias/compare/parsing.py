"""How a stored model's table was read, so that it reads new rows alike, from a file or from a frame."""

import io
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array, column_or_1d

from distbias.compare.frames import as_column, check_labels, check_numbers, restored
from distbias.compare.reread import HOW, POSITION, Labels, reread_numbers
from distbias.errors import InputError, as_input_errors
from distbias.learners.inputs import plain_table
from distbias.learners.labels import label_codes
from distbias.tables import ReadOptions, Table
from distbias.tables.cells import GAP_WORDS, Cells, fold, tidy
from distbias.tables.classes import NO_CLASS, leave_out_totals, plain
from distbias.tables.features import Values
from distbias.tables.formats import read_grid
from distbias.tables.grid import Column, Grid, Kind
from distbias.tables.notes import Notes, quoted
from distbias.tables.numeric import without_codes
from distbias.tables.reading import Form, Reading, as_attribute


@dataclass
class Parsing:
    features: dict[str, Form | Labels]
    target: Labels  # the positive class is last
    classes: np.ndarray  # what the model predicts: the negative class, then the positive
    joined: bool  # whether the negative class stands for several
    missing: tuple[str, ...] = ()
    numeric: frozenset[str] = frozenset()  # the columns in which all other text is missing
    # For a file without a header: its columns' numbers, with the class's and without.
    layouts: tuple[list[str], ...] = ()

    @classmethod
    def of(cls, table: Table) -> "Parsing":
        reading = table.reading
        marks = {form.mark for form in reading.forms.values() if form.mark}
        usual_mark = marks.pop() if len(marks) == 1 else ""
        features: dict[str, Form | Labels] = {}
        for name in table.X:
            values = table.X[name].array
            form = reading.forms.get(name, Form())
            if isinstance(values, pd.Categorical):
                sequence = POSITION.sub("", name)
                length = (
                    0
                    if name in reading.grid.columns
                    else sum(each.startswith(f"{sequence}[") for each in table.X)
                )
                features[name] = Labels.of(values.categories.tolist(), form, values.isna().any(), length)
            else:
                features[name] = form._replace(mark=form.mark or usual_mark)
        names = list(reading.grid.columns)
        unlabelled = [name for name in names if name != reading.target]
        return cls(
            features,
            Labels.of(table.classes, reading.forms[reading.target], NO_CLASS in reading.notes.cases),
            _typed_classes(table),
            len(table.classes) > 2,
            tuple(reading.options.missing),
            frozenset(reading.numeric),
            () if reading.grid.has_header else (names, unlabelled),
        )

    def give_to(self, model: Any) -> None:
        """The model was fitted on booleans: to fit it on the labels could change the class that its metric scores."""
        negative, positive = ((isinstance(label, str), label) for label in self.classes.tolist())
        model.parsing_ = self
        model.positive_ = int(positive > negative)
        model.classes_ = self.classes if model.positive_ else self.classes[::-1]

    def read_file(
        self, path: Path, target: str | int | None, options: ReadOptions
    ) -> tuple[pd.DataFrame, Any]:
        changes: dict[str, Any] = {"missing": [*self.missing, *options.missing]}
        if options.header is None:
            changes["header"] = not self.layouts
        options = options.model_copy(update=changes)
        landmark = "last" if self.layouts else next(iter(self.features))
        grid = read_grid(path, landmark if target is None else target, options, Notes())
        reading = Reading(grid, target, options, Notes())
        y = None if target is None else self._labelled(reading)
        columns = list(reading.grid.columns.values())
        places = self._places(list(grid.columns) if grid.has_header else list(range(len(columns))))
        X = pd.DataFrame(
            self._parsed({name: columns[j] for name, j in places.items()}, reading.grid, options)
        )
        forms = {name: each for name, each in self.features.items() if isinstance(each, Form)}
        X.attrs["forms"] = as_attribute(forms)
        return X, y

    def _labelled(self, reading: Reading) -> pd.Series:
        """The rows that are no examples leave the reading's grid."""
        leave_out_totals(reading)
        positive = self._is_positive(reading.cells(reading.target))
        known = ~np.isnan(positive)
        reading.grid = reading.grid.only(known)
        return pd.Series(self.classes[positive[known].astype(int)], name=reading.target)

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
                numbers[name] = without_codes(
                    values.to_numpy(float, na_value=np.nan), self.missing, each.mark
                )
            else:
                columns[name] = as_column(values, each)
        rows = Grid({}, {}, frame.index.to_numpy())
        parsed = numbers | self._parsed(columns, rows, ReadOptions(missing=list(self.missing)))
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
        given = {fold(name): j for j, name in enumerate(names)} | {
            tidy(name): j for j, name in enumerate(names)
        }
        places = {}
        for name in self.features:
            sequence = POSITION.sub("", name)
            found = [given[each] for each in (name, fold(name), sequence, fold(sequence)) if each in given]
            if not found:
                raise InputError(f"The table lacks the column {name!r}. If the file has it: {HOW}.")
            places[name] = found[0]
        return places

    def _parsed(self, columns: dict[str, Column], grid: Grid, options: ReadOptions) -> dict[str, Values]:
        """`grid` gives the rows' numbers and the separator."""
        options = ReadOptions(missing=options.missing, decimal=options.decimal)
        reading = Reading(replace(grid, columns=columns), None, options, Notes())
        reading.numeric = set(self.numeric)
        reading.known = {name: each for name, each in self.features.items() if isinstance(each, Form)}
        parsed: dict[str, Values] = {}
        for name, column in columns.items():
            each = self.features[name]
            if isinstance(each, Labels):
                cells = Cells.of(column.cells, grid.rows).without(set(map(fold, options.missing)))
                parsed[name] = each.read(name, cells)
            else:
                parsed[name] = reread_numbers(reading, name)
        return parsed

    def is_positive(self, y: Any) -> np.ndarray:
        """1, 0, or NaN for no class: from the file's own labels, or from the booleans of `read_table`."""
        with as_input_errors():
            values = pd.Series(column_or_1d(np.asarray(y, object))).infer_objects()
        meant = getattr(y, "attrs", {}).get("positive")
        if values.dtype != bool or (meant is None and self.classes.dtype == bool):
            column = as_column(restored("y", values, self.target))
            cells = Cells.of(column.cells, np.arange(len(values)))
            return self._is_positive(cells.without(set(map(fold, self.missing))))
        if meant is None or self.is_positive([meant])[0]:
            return values.to_numpy(float)
        if self.joined:
            raise InputError(
                f"y is true for {meant!r}, and the model's positive class is {self.target.labels[-1]!r}."
            )
        return 1 - values.to_numpy(float)

    def _is_positive(self, cells: Cells) -> np.ndarray:
        labels = [str(self.classes[0]), *self.target.labels] if self.joined else list(self.target.labels)
        read = pd.Series(
            self.target.read("y", cells.renamed(lambda text: text if text in labels else plain(text)))
        )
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
