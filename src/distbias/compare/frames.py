"""Columns that pandas has read: back into text, or a refusal where it may have changed what they meant."""

from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa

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
    """Labels may have become numbers, as 1.10 becomes 1.1."""
    numbers = {meaning(value) for value in factorised(values)[1] if isinstance(value, Real)}
    if not numbers:
        return
    meanings = set(map(meaning, fitted.labels))
    has_words = any(isinstance(each, str) for each in meanings)
    if len(meanings) < len(fitted.labels) or (has_words and not numbers <= meanings):
        raise InputError(
            f"Column {name!r} held labels such as {quoted(fitted.labels, 3)}, and now holds numbers. "
            f"{HOW}, or give pandas dtype=str."
        )


def restored(name: str, values: pd.Series, fitted: Labels) -> pd.Series:
    """With a label such as None in place of the gaps that pandas made of it, if training had no true gaps."""
    if not fitted.lost or not values.hasnans or values.isin(GAPS_TO_PANDAS).any():
        return values
    if fitted.has_gaps or len(set(map(fold, fitted.lost))) > 1:
        raise InputError(
            f"Column {name!r} has gaps that could be the label {quoted(fitted.lost)}, which pandas reads as a gap. "
            f"{HOW}, or give pandas keep_default_na=False. Write a true gap as ''."
        )
    return values.astype(object).fillna(fitted.lost[0])


def check_numbers(name: str, values: pd.Series, form: Form, written: list[str] | None) -> None:
    """Of the values that are no longer text. `written` has the mark and the units that `read_table` saw."""
    if values.dtype == object:
        values = values[[isinstance(value, Real) for value in values]].infer_objects()
    if values.dtype.kind not in "iuf" or values.isna().all():
        return
    largest = np.abs(values).max()
    mark, *units = written or [""]
    if written:
        check_units(name, set(units), form)
    elif form.units & TIMES:
        raise InputError(f"Column {name!r} held dates or times, and now holds numbers. {HOW}.")
    elif "%" in form.units and 0 < largest <= 1:
        raise InputError(
            f"Column {name!r} held percentages, and its numbers could be shares. Write them with %."
        )
    if form.grouped and mark != "," and values.dtype.kind == "f" and largest < 1000:
        raise InputError(
            f"In column {name!r} a point set off thousands, and {largest:g} may have been read with it as the "
            f"decimal mark. {HOW}, or give pandas dtype=str."
        )
