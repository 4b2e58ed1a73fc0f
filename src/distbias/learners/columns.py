"""From a DataFrame or an array to plain numbers: what each column is, and a code for each nominal value."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from distbias.errors import InputError
from distbias.learners.booleans import Column, Encoded
from distbias.learners.labels import as_label, factorised, label_codes

NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
MOST_VALUES = 2**16 - 1


@dataclass
class Columns:
    """The columns of the table that a learner was fitted on."""

    columns: list[Column]
    gaps: tuple[int, ...] = ()  # the columns that also get a boolean for being missing

    @classmethod
    def of(cls, X: pd.DataFrame | np.ndarray, mark_gaps: bool = False) -> "Columns":
        names = map(str, X.columns) if isinstance(X, pd.DataFrame) else (f"x{j}" for j in range(X.shape[1]))
        if kinds := _plain_kinds(X):
            has_gaps = np.isnan(_floats(X)).any(axis=0) if mark_gaps and "numeric" in kinds else []
            return cls(list(map(Column, names, kinds)), tuple(np.flatnonzero(has_gaps).tolist()))
        series = _series(X)
        columns = [_describe(name, values) for name, values in zip(names, series, strict=True)]
        gaps = [j for j, values in enumerate(series) if mark_gaps and pd.isna(values.array).any()]
        return cls(columns, tuple(gaps))

    def is_plain(self, X: pd.DataFrame | np.ndarray) -> bool:
        """Whether it has just the flags and numbers that were fitted on, so that no value needs reading."""
        return _plain_kinds(X) == [column.kind for column in self.columns]

    def encode(self, X: pd.DataFrame | np.ndarray) -> Encoded:
        plain = self.is_plain(X)
        if plain and all(column.kind == "flag" for column in self.columns):
            return Encoded(self.columns, np.ascontiguousarray(X).view(np.uint8), {})
        # The gaps come last, so that they lose every tie.
        columns = self.columns + [Column(self.columns[j].name, "gap") for j in self.gaps]
        wide = any(len(column.values) > 255 for column in columns)
        codes = np.zeros((len(X), len(columns)), np.uint16 if wide else np.uint8, order="F")
        numbers = {}
        series = np.array(_floats(X).T, order="C") if plain else _series(X)
        for j, (column, values) in enumerate(zip(self.columns, series, strict=True)):
            if column.kind == "numeric":
                numbers[j] = values if plain else _numbers(column.name, values)
            elif column.kind == "flag":
                codes[:, j] = values if plain else _flags(column.name, values)
            else:
                codes[:, j] = label_codes(column.name, column.values, values)
        if plain:
            absent = np.isnan(series)
        else:
            absent = np.array([pd.isna(numbers.get(j, values.array)) for j, values in enumerate(series)])
        gaps = dict(enumerate(self.gaps, start=len(self.columns)))
        for place, j in gaps.items():
            codes[:, place] = absent[j]
        missing = {j: absent[j].copy() for j in np.flatnonzero(absent.any(axis=1)).tolist()}
        return Encoded(columns, codes, numbers, gaps, missing)


def _flags(name: str, values: pd.Series) -> np.ndarray:
    if values.dtype == np.bool_:
        return values.to_numpy()
    return label_codes(name, ("False", "True"), values) == 2


def _plain_kinds(X: pd.DataFrame | np.ndarray) -> list[str]:
    """Each column's kind, if all are NumPy's flags or numbers. Such a table is read as one block, without pandas."""
    dtypes = X.dtypes.tolist() if isinstance(X, pd.DataFrame) else [X.dtype] * X.shape[1]
    if all(isinstance(dtype, np.dtype) and dtype.kind in "bfiu" for dtype in set(dtypes)):
        return ["flag" if dtype.kind == "b" else "numeric" for dtype in dtypes]
    return []


def _floats(X: pd.DataFrame | np.ndarray) -> np.ndarray:
    return X.to_numpy(float) if isinstance(X, pd.DataFrame) else np.asarray(X, float)


def _series(X: pd.DataFrame | np.ndarray) -> list[pd.Series]:
    frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, copy=False)
    return [values for _, values in frame.items()]


def _describe(name: str, values: pd.Series) -> Column:
    if values.dtype == np.bool_:
        return Column(name, "flag")
    kind = infer_dtype(values, skipna=True)
    if kind in NUMERIC:
        return Column(name, "numeric")
    if kind.startswith(("date", "time", "period", "complex")):
        raise InputError(f"Column {name!r} holds {kind} values. Turn them into numbers or text first.")
    try:
        _, distinct = factorised(values)
    except TypeError as error:
        raise TypeError(
            f"In column {name!r}, each argument must be a string, a boolean or a number."
        ) from error
    if len(distinct) > MOST_VALUES:
        raise InputError(
            f"Column {name!r} has {len(distinct):,} distinct values, and the limit is {MOST_VALUES:,}. "
            "If it is an identifier, drop it."
        )
    return Column(name, "nominal", tuple(sorted(set(map(as_label, distinct)))))


def _numbers(name: str, values: pd.Series) -> np.ndarray:
    if values.dtype.kind in "mM":  # pandas would count them in its own units
        raise InputError(
            f"Column {name!r} held numbers when the model was fitted, and now holds {values.dtype}."
        )
    try:
        return np.require(
            values.to_numpy(dtype=float, na_value=np.nan), requirements=["C", "W"]
        )  # one type to compile for
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Column {name!r} held numbers when the model was fitted, and now: {error}"
        ) from error
