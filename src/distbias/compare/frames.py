"""Columns that pandas has read: back into text, or a refusal where it may have changed what they meant."""

from numbers import Real

import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from distbias.compare.reread import GAPS_TO_PANDAS, HOW, TIMES, Labels, check_units
from distbias.errors import InputError
from distbias.learners.labels import as_label, factorised, meaning
from distbias.tables.cells import fold
from distbias.tables.grid import Column, Kind
from distbias.tables.notes import quoted
from distbias.tables.reading import Form


def as_column(values: pd.Series, form: Form | None = None) -> Column:
    """`form` is that of a numeric column."""
    if form and values.dtype.kind == "m" and not form.units & TIMES:
        return Column(as_column(values.dt.total_seconds()).cells, Kind.NUMERIC, decimal=".", unit="s")

    def text(value: object) -> str:
        if isinstance(value, pd.Timedelta):
            return str(value.to_pytimedelta())
        if isinstance(value, float) and form and form.mark:
            return as_label(value).replace(".", form.mark)
        return as_label(value)

    codes, distinct = factorised(values)
    texts = pa.array(map(text, distinct), pa.string())
    return Column(pa.chunked_array([texts.take(pa.array(codes, mask=codes < 0))]))


def check_labels(name: str, values: pd.Series, fitted: Labels) -> None:
    """Labels may have become numbers or times, as 1.10 becomes 1.1."""
    converted = {meaning(value) for value in factorised(values)[1] if not isinstance(value, str)}
    if not converted:
        return
    meanings = set(map(meaning, fitted.labels))
    has_words = any(isinstance(each, str) for each in meanings)
    if len(meanings) < len(fitted.labels) or (has_words and not converted <= meanings):
        raise InputError(
            f"Column {name!r} held labels such as {quoted(fitted.labels, 3)}, and no longer holds text. "
            f"{HOW}, or give pandas dtype=str."
        )


def restored(name: str, values: pd.Series, fitted: Labels) -> pd.Series:
    """With a label such as None in place of the gaps that pandas made of it, if training had no true gaps."""
    if not fitted.lost or not values.hasnans or values.astype(object).isin(GAPS_TO_PANDAS).any():
        return values
    if fitted.has_gaps or len(set(map(fold, fitted.lost))) > 1:
        raise InputError(
            f"Column {name!r} has gaps that could be the label {quoted(fitted.lost)}, which pandas reads as a gap. "
            f"{HOW}, or give pandas keep_default_na=False. Write a true gap as ''."
        )
    return values.astype(object).fillna(fitted.lost[0])


def check_numbers(name: str, values: pd.Series, form: Form, written: list[str] | None) -> None:
    """Of the values that are no longer text. `written` has the mark and the units that `read_table` saw."""
    if form.day_first and values.dtype.kind == "M" and values.dt.day.max() <= 12:
        raise InputError(
            f"Column {name!r} had the day first, and pandas may have taken it for the month. {HOW}."
        )
    if len(form.units & TIMES) > 1 and infer_dtype(values) == "time":
        raise InputError(
            f"Column {name!r} had minutes first, and pandas may have taken them for hours. {HOW}."
        )
    if values.dtype == object:
        values = values[[isinstance(value, Real) for value in values]].infer_objects()
    if values.dtype.kind not in "iuf" or values.isna().all():
        return
    mark, *units = written or [""]
    if written:
        check_units(name, set(units), form)
    elif form.units & TIMES:
        raise InputError(f"Column {name!r} held dates or times, and now holds numbers. {HOW}.")
    elif "%" in form.units:
        raise InputError(
            f"Column {name!r} held percentages, and its numbers could be shares. Write them with %."
        )
    if form.mark == "," and mark != "," and values.dtype.kind == "f":
        _check_thousands(name, values.abs(), form)


def _check_thousands(name: str, sizes: pd.Series, form: Form) -> None:
    """Where the comma is the decimal mark, pandas still reads 5.805 as 5.805 unless it is told."""
    # As thousands, these would be at most ten times what training had.
    doubtful = sizes[sizes.between(1, form.largest / 100)]
    if form.largest >= 1000 > sizes.max() and len(doubtful):
        raise InputError(
            f"In column {name!r} a point sets off thousands, and {doubtful.iloc[0]:g} may have been read with it as "
            f"the decimal mark. {HOW}, or give pandas dtype=str."
        )
