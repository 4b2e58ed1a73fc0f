"""Columns that only name a row or a subject. A learner could memorise them, and learn nothing."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from distbias.data.names import IDENTIFIER, MEASURE, SERIAL, is_named
from distbias.data.row_numbers import follows_order
from distbias.errors import InputError
from distbias.tables.cells import FEW, Cells
from distbias.tables.grid import Grid
from distbias.tables.notes import Cause

INDEX = Cause("Left out as a saved index: {}. --keep keeps a column.")
IDENTIFIERS = Cause("Left out as identifiers or free text: {}. --keep keeps a column.")
LIKELY = Cause("Left out because they hardly repeat, as identifiers do: {}. --keep or --drop them.", True)
INDEX_NAME = re.compile(r"(?i)|unnamed: \d+(?:\.\d+|_level_\d+)?|__index_level_\d+__|\.\.\.1|level_\d+|index")


def index_columns(grid: Grid) -> list[str]:
    """The first columns of a table with a header, as far as they are named as pandas and R name an index."""
    if not grid.has_header:
        return []
    return list(takewhile(lambda name: INDEX_NAME.fullmatch(grid.columns[name].heading), grid.columns))


def is_index(name: str, whole: np.ndarray) -> bool:
    """An index never repeats, or starts again where tables were joined."""
    distinct = len(pd.unique(whole))
    if distinct == len(whole) or np.mean(np.diff(whole) > 0) > 0.7:
        return True
    if distinct < max(FEW, len(whole) / 5):
        return False
    if whole.min() == 0:
        return True
    raise _in_doubt(name, "it stands first, as a saved index does")


def text_identifies(cells: Cells, heading: str) -> Cause | None:
    distinct = len(cells.texts)
    if distinct > 0.9 * cells.size and (cells.size >= FEW or is_named(heading, IDENTIFIER)):
        return IDENTIFIERS
    return LIKELY if distinct > max(100, cells.size / 2) else None


def numbers_identify(grid: Grid, name: str, values: np.ndarray, y: np.ndarray | None) -> Cause | None:
    """Why these whole numbers are no feature, if they are none. In real doubt the user must say."""
    known = values[~np.isnan(values)]
    heading = grid.columns[name].heading
    if len(pd.unique(known)) <= 0.9 * len(known):
        return None
    if is_named(heading, IDENTIFIER) or (is_named(heading, SERIAL) and known.min() >= 10_000):
        return IDENTIFIERS
    if len(values) < FEW or len(known) < 0.9 * len(values) or is_named(heading, MEASURE):
        return None
    counts_rows = known[0] in (0, 1) and (np.diff(known) > 0).all() and known[-1] <= grid.rows[-1]
    leads_unnamed = name == next(iter(grid.columns)) and not heading
    if leads_unnamed and (counts_rows or known.min() >= 10_000):
        return LIKELY
    if counts_rows and (y is None or not follows_order(y)):
        return LIKELY
    if _are_serial(known):
        raise _in_doubt(name, "its whole numbers never repeat")
    return None


def _are_serial(whole: np.ndarray) -> bool:
    """Whether none repeats, and they are long and of one length, or so close that ten pairs of measurements would."""
    count = len(whole)
    lengths = {len(f"{whole.min():.0f}"), len(f"{whole.max():.0f}")}
    long = len(lengths) == 1 and min(lengths) >= 8
    close = np.ptp(whole) < max(count, count**2 / 20)
    return (long or close) and len(pd.unique(whole)) == count


def _in_doubt(name: str, reason: str) -> InputError:
    return InputError(
        f"Column {name!r} could hold measurements or identifiers: {reason}. Name it with --keep if it is a "
        "feature, or with --drop if it is not."
    )
