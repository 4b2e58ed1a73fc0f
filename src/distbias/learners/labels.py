"""Nominal values at `predict`, matched to the labels seen at `fit` even where their type has changed."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from distbias.errors import InputError

TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def as_label(value: object) -> str:
    """A nominal value as text. 2.0 is 2: a column of whole numbers turns into floats when one is missing."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def factorised(values: pd.Series) -> tuple[np.ndarray, list[object]]:
    """Each value's place among the distinct ones, or -1 if it is missing; and those."""
    array = values.array
    if not isinstance(array, pd.Categorical):
        places, distinct = pd.factorize(values)
        return places, distinct.tolist()
    # pandas would take ten times as long, which is most of a small fit.
    used = np.bincount(array.codes + np.intp(1), minlength=len(array.categories) + 1)[1:] > 0
    places = np.append(np.cumsum(used) - 1, -1)[array.codes]
    return places, list(compress(array.categories.tolist(), used))


def label_codes(name: str, labels: Sequence[str], values: pd.Series) -> np.ndarray:
    """Each value's place among the labels, from 1. A value that is missing or new has 0."""
    places, distinct = factorised(values)
    code_of = {label: code for code, label in enumerate(labels, start=1)}
    codes = [code_of.get(as_label(value), 0) for value in distinct]
    if not all(codes):
        meant = _codes_by_meaning(labels)
        codes = [code or meant.get(meaning(value), 0) for code, value in zip(codes, distinct, strict=True)]
    if codes and not any(codes) and _is_recoded(labels, distinct, len(values)):
        raise InputError(
            f"No value of column {name!r} is known. It held {list(labels[:4])} when the model was fitted, and now "
            f"holds {[as_label(value) for value in distinct[:4]]}. Give it the labels that it had."
        )
    return np.array([*codes, 0])[places]


def meaning(value: object) -> float | str:
    """What stays the same when another program reads a value: TRUE is True and 1, and " 01" is 1."""
    text = str(value).strip().casefold()
    try:
        return float(text)
    except ValueError:
        return TRUTH.get(text, text)


def _codes_by_meaning(labels: Sequence[str]) -> dict[float | str, int]:
    """None at all, if spelling alone tells two labels apart, as with AA and Aa."""
    meanings = [meaning(label) for label in labels]
    if len(set(meanings)) < len(labels):
        return {}
    return {each: code for code, each in enumerate(meanings, start=1)}


def _is_recoded(labels: Sequence[str], values: list[object], rows: int) -> bool:
    """Whether values that are all unknown are the old ones in another form, and not just a few new labels."""
    if list(labels) == ["False", "True"]:
        return True
    were_words = {type(meaning(label)) for label in labels} == {str}
    if were_words and not any(isinstance(value, str) for value in values):
        return True
    return 2 <= len(labels) <= len(values) < rows / 2
