"""A file, read into features and a two-valued class."""

import logging
import warnings
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from distbias.data.row_numbers import are_whole
from distbias.data.subjects import fewest_values, subject_columns
from distbias.errors import InputError, InputWarning
from distbias.tables.classes import choose_positive, plain, read_classes
from distbias.tables.features import Features, Values
from distbias.tables.formats import read_grid
from distbias.tables.notes import Cause, Notes, quoted
from distbias.tables.numeric import as_floats
from distbias.tables.options import ReadOptions
from distbias.tables.reading import Reading, as_attribute
from distbias.tables.workbook import UNSAVED
from distbias.words import counted

logger = logging.getLogger(__name__)
WORK_IT_OUT = ReadOptions()
CLASS = Cause("Class {}.")
GROUPED = Cause("Column {} marks subjects, so the rows of each share a fold. --group names another.", True)
SUBJECTS = Cause(
    "These seem to name subjects with several rows: {}. A subject on both sides of a fold flatters a learner, "
    "so name the column with --group, or with --keep.",
    True,
)


@dataclass(eq=False)
class Table:
    """Features, a boolean class, the names of its two sides, and an account of how they were read."""

    file: str
    X: pd.DataFrame
    y: pd.Series
    classes: list[str]  # the positive one is last
    reading: Reading
    described: list[str]  # a line for each feature

    @property
    def positive(self) -> str:
        return self.classes[-1]

    @property
    def negative(self) -> str:
        return " or ".join(self.classes[:-1]) if len(self.classes) <= 4 else f"not {self.positive}"

    @property
    def warnings(self) -> list[str]:
        return self.reading.notes.warnings()

    def facts(self) -> list[str]:
        """Its size, its classes, and what was left out or merged beyond doubt."""
        size = f"{self.file}: {counted(len(self.X), 'row')}, {counted(self.X.shape[1], 'feature')}."
        return [size, *self.reading.notes.facts()]

    def summary(self) -> str:
        """What was read and what was left out, as lines of plain text."""
        warned = [f"Warning: {warning}" for warning in self.warnings]
        return "\n".join([*self.facts(), *warned, "Features:", *self.described])


def load_table(
    path: str | PathLike[str],
    target: str | int | None,
    positive: str | int | bool | None = None,
    options: ReadOptions = WORK_IT_OUT,
) -> Table:
    """Like `read_table`, but with the names of the classes and the summary at hand."""
    path = Path(path).expanduser()
    notes = Notes()
    try:
        grid = read_grid(path, "last" if target is None else target, options, notes)
        return _table(path.name, Reading(grid, target, options, notes), positive)
    except InputError as error:
        if UNSAVED in notes.cases:  # which may well be why
            raise InputError(f"{error} {notes.line(UNSAVED)}") from None
        raise


def _table(file: str, reading: Reading, wanted: str | int | bool | None) -> Table:
    y, classes = _class_column(reading, wanted) if reading.target else (None, [])
    features = Features(reading, None if y is None else y.to_numpy())
    features.read()
    if not features.used:
        reasons = [*reading.notes.facts(), *reading.notes.warnings()]
        raise InputError(" ".join(["The table has no features.", *reasons]))
    X = pd.DataFrame(features.used, copy=len(features.used) > 100)  # pandas warns of many blocks
    X.attrs["forms"] = as_attribute(reading.forms)
    if reading.group:
        _check_complete(reading, reading.group)
    subjects = reading.group or _find_subjects(features, X)
    for part in [X] if y is None else [X, y]:
        if subjects:
            part.attrs["subjects"] = subjects
        if subjects and (reading.group or subjects in features.left_out):
            part.index = _subjects(reading, subjects)
        if reading.keep:
            part.attrs["keep"] = sorted(reading.keep)
    reading.grid = reading.grid.only(np.array([]))  # the text takes more room than the table
    described = [f"  {name}: {_describe(values)}" for name, values in features.used.items()]
    return Table(file, X, y, classes, reading, described)


def _class_column(reading: Reading, wanted: str | int | bool | None) -> tuple[pd.Series, list[str]]:
    classes = read_classes(reading)
    positive = choose_positive(reading, classes, wanted)
    negatives = [label for label in classes.categories if label != positive]
    y = pd.Series(classes == positive, name=reading.target)
    y.attrs["positive"] = positive
    reading.notes.add(
        CLASS,
        f"{reading.target!r}: {positive!r} is positive ({counted(y.sum(), 'row')}), "
        f"against {quoted(negatives)} ({counted((~y).sum(), 'row')})",
    )
    return y, [*negatives, positive]


def _find_subjects(features: Features, X: pd.DataFrame) -> str | None:
    reading = features.reading
    if features.y is None:
        return None
    suspects = [name for name, values in features.used.items() if _could_be_subjects(name, values)]
    left_out = pd.DataFrame({name: _roughly(reading, name) for name in features.left_out})
    found = subject_columns(X, features.y, left_out, [name for name in suspects if name not in reading.keep])
    if not found:
        return None
    if found[0] in left_out:
        reading.notes.add(GROUPED, repr(found[0]))
    else:
        reading.notes.add(SUBJECTS, quoted([name for name in found if name in X], 20))
    return found[0]


def _could_be_subjects(name: str, values: Values) -> bool:
    """Decimals are left to the evaluation's own search, since they would make reading slow."""
    if isinstance(values, pd.Categorical):
        return len(values.categories) >= fewest_values(name)
    return are_whole(values)


def _check_complete(reading: Reading, name: str) -> None:
    cells = reading.cells(name)
    gaps = cells.rows[cells.codes < 0]
    if len(gaps):
        raise InputError(
            f"The --group column {name!r} is empty in {counted(len(gaps), 'row')}, first in row {gaps[0]}."
        )


def _subjects(reading: Reading, name: str) -> pd.Index:
    cells = reading.cells(name)
    if not reading.is_as_written(name):  # two subjects taken for one cost little, and one taken for two leaks
        cells = cells.renamed(lambda text: plain(text).casefold())
    return pd.Index(cells.texts, name=name).take(cells.codes, fill_value=np.nan)


def _roughly(reading: Reading, name: str) -> Values:
    """A column that is no feature, read only so far as to show which rows have the same value."""
    cells = reading.grid.columns[name].cells
    values = as_floats(cells)
    if values is not None:
        return values
    return cells.to_pandas().str.strip().replace("", None).array


def _describe(values: Values) -> str:
    if isinstance(values, pd.Categorical):
        words = f"nominal, {counted(len(values.categories), 'value')} ({quoted(values.categories, 4)})"
    else:
        words = f"numeric, {np.nanmin(values):g} to {np.nanmax(values):g}"
    gaps = np.count_nonzero(pd.isna(values))
    return f"{words}; {gaps:,} missing" if gaps else words


def read_table(
    path: str | PathLike[str],
    target: str | int | None = None,
    positive: str | int | bool | None = None,
    *,
    like: Any = None,
    **options: Any,
) -> tuple[pd.DataFrame, pd.Series | None]:
    """Read a table of examples from a CSV, TSV, whitespace-separated, xlsx, ARFF or Parquet file.

    The format, the header and the kind of each column are worked out from the content. An account of what
    was read and left out is logged at level INFO, and kept in ``X.attrs["summary"]``. A guess that could change a
    result is also a `UserWarning`, which names the option that settles it.

    Parameters
    ----------
    path : str or path-like
        The file.
    target : str or int, optional
        The class column: its name, its number from 1, ``"first"`` or ``"last"``. Leave it out for rows that have none.
    positive : str, int or bool, optional
        The positive class; all others are negative. Needed with more than two classes. Of two, the default
        is the one named like "yes", or the one not named like "no", or else the rarer.
    like : a model from ``distbias compare --save``, optional
        Read just its columns, each as its training rows were read. `y` then has that model's ``classes_``.
    **options
        ``header``, ``sep``, ``decimal``, ``encoding``, ``sheet``, ``missing``, ``nominal``, ``numeric``,
        ``drop``, ``keep`` and ``group``, as the guide to reading tables describes them.
        Messages write them as flags: ``--decimal``.

    Returns
    -------
    X : pandas.DataFrame
        The features: numeric ones as float64, nominal ones as categories of text, and NaN where missing.
        The column that ``group`` names is the index, and so is a column of subjects that was left out.
        `benchmark` and `compare_classifiers` then keep each subject's rows in one fold.
    y : pandas.Series of bool
        True in the positive rows. Without a target it is None.

    Raises
    ------
    InputError
        If the file is unreadable, ambiguous or too large. The message says what would settle it.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "loans.csv")
    ...     _ = path.write_text("rate;paid\\n2,5;yes\\n4,75;no\\n?;yes\\n")
    ...     X, y = read_table(path, target="paid")
    >>> X["rate"].tolist(), y.tolist()
    ([2.5, 4.75, nan], [True, False, True])
    """
    if like is not None:
        if not getattr(like, "parsing_", None) or positive is not None:
            raise InputError(
                "`like` takes a model from `distbias compare --save`, which knows its positive class."
            )
        return like.parsing_.read_file(Path(path).expanduser(), target, ReadOptions.checked(**options))
    table = load_table(path, target, positive, ReadOptions.checked(**options))
    summary = table.summary()
    logger.info("%s", summary)
    for warning in table.warnings:
        warnings.warn(warning, InputWarning, stacklevel=2)
    table.X.attrs["summary"] = summary
    return table.X, table.y
