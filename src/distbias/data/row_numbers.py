"""Columns that only number the rows. In a table that was sorted by class, such a number tells the class."""

import numpy as np
import pandas as pd

from distbias.data.names import IDENTIFIER, MEASURE, SERIAL, is_named
from distbias.data.subjects import class_counts, tells_class

FEWEST = 20  # rows; fewer measurements may well never repeat


def are_whole(values: np.ndarray) -> bool:
    return not (values[:100] % 1 > 0).any() and not (values % 1 > 0).any()


def names_rows(values: pd.Series) -> bool:
    """By its name, or because its whole numbers never repeat, and run in order or leave hardly a gap."""
    name = str(values.name)
    if is_named(name, IDENTIFIER):
        return values.nunique() > len(values) / 2
    if values.dtype.kind not in "iuf" or len(values) < FEWEST or is_named(name, MEASURE):
        return False
    numbers = values.to_numpy(float, na_value=np.nan)
    if not are_whole(numbers) or not np.isfinite(numbers).all():
        return False
    steps = np.diff(numbers)
    serial = (steps > 0).all() or (steps < 0).all() or np.ptp(numbers) < 2 * len(numbers)
    return bool(serial or is_named(name, SERIAL)) and values.is_unique


def gives_class_away(values: pd.Series, y: np.ndarray) -> bool:
    """Whether the rows, in the order of these numbers, are sorted by class to some degree."""
    if values.dtype.kind not in "iuf":
        return False
    return follows_order(y[np.argsort(values.to_numpy(float, na_value=np.nan), kind="stable")])


def follows_order(y: np.ndarray) -> bool:
    """Whether the class drifts along the rows, or stands in runs."""
    places = np.arange(len(y))
    halves = 2 * places // len(y)
    tenths = 10 * places // len(y)
    return any(tells_class(class_counts(blocks, y), 0.001) for blocks in (halves, tenths, places // 5))
