"""Columns that only number the rows. In a table that was sorted by class, such a number tells the class."""

from contextlib import suppress

import numpy as np
import pandas as pd

from distbias.data.names import IDENTIFIER, MEASURE, SERIAL, is_named
from distbias.data.subjects import class_counts, tells_class

FEWEST = 20  # rows; fewer measurements may well never repeat


def are_whole(values: np.ndarray) -> bool:
    return not (values[:100] % 1 > 0).any() and not (values % 1 > 0).any()


def names_rows(values: pd.Series, y: np.ndarray) -> bool:
    """By its name, or because it never repeats. Numbers must be whole, and run in order or close together."""
    values = _as_numbers(values)
    if values.dtype.kind == "f" and not are_whole(values.to_numpy(float, na_value=np.nan)):
        return False
    values = values[_originals(values, y)]
    if values.dtype.kind not in "iuf":
        return _is_distinct(values) if is_named(values.name, IDENTIFIER) else _never_repeats(values)
    numbers = values.to_numpy(float)
    if not np.isfinite(numbers).all():
        return False
    if is_named(values.name, IDENTIFIER):
        return _is_distinct(values)
    if is_named(values.name, MEASURE) or not _never_repeats(values):
        return False
    steps = np.diff(numbers)
    serial = (steps > 0).all() or (steps < 0).all() or np.ptp(numbers) < 2 * len(numbers)
    return bool(serial or is_named(values.name, SERIAL))


def _is_distinct(values: pd.Series) -> bool:
    return values.nunique() > len(values) / 2


def _never_repeats(values: pd.Series) -> bool:
    return len(values) >= FEWEST and values.is_unique


def _as_numbers(values: pd.Series) -> pd.Series:
    """Other people's classifiers read digits in text as numbers."""
    with suppress(ValueError, TypeError):
        return pd.to_numeric(values) if values.dtype.kind == "O" else values
    return values


def _originals(values: pd.Series, y: np.ndarray) -> np.ndarray:
    """The rows that have a value; less the repeats, if they are those of a rare class that was drawn again."""
    known = values.notna().to_numpy()
    first = known & ~values.duplicated().to_numpy()
    largest = y == np.bincount(y[first], minlength=1).argmax()
    in_largest = np.count_nonzero(first & largest)
    return first if FEWEST <= in_largest == np.count_nonzero(known & largest) else known


def gives_class_away(values: pd.Series, y: np.ndarray) -> bool:
    """Whether the rows, in the order of these identifiers, are sorted by class to some degree."""
    rows = _originals(values, y)
    values = _as_numbers(values[rows])
    if values.dtype.kind not in "iuf":
        if not is_named(values.name, IDENTIFIER):  # the first words of free text may well tell the class
            return False
        values = values.astype(str)
    return follows_order(y[rows][np.argsort(values.to_numpy(), kind="stable")])


def follows_order(y: np.ndarray) -> bool:
    """Whether the class drifts along the rows, or stands in runs."""
    places = np.arange(len(y))
    halves = 2 * places // len(y)
    tenths = 10 * places // len(y)
    return any(tells_class(class_counts(blocks, y), 0.001) for blocks in (halves, tenths, places // 5))
