"""A caller's X and y, as the estimators and `benchmark` take them."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from distbias.errors import InputError, as_input_errors

MOST_COPIES = 10**6  # that one row stands for


def plain_table(X: Any) -> Any:
    """A pandas frame, or else something for scikit-learn to check as an array."""
    if hasattr(X, "to_pandas"):  # polars, and Arrow
        X = X.to_pandas()
    if np.ma.isMaskedArray(X) and X.ndim == 2:
        return pd.DataFrame(X).to_numpy()  # which makes gaps of what is masked
    if isinstance(X, pd.DataFrame) and not X.size:
        raise InputError(f"The table is empty: {X.shape[0]} rows of {X.shape[1]} columns.")
    if isinstance(X, list):
        return np.array(X, dtype=object)  # or numpy would turn the numbers beside a word into text
    return X


def any_classes(y: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The classes in order, and each row's label."""
    labels = np.asarray(y)
    if labels.ndim != 1:
        with as_input_errors():
            labels = column_or_1d(labels, warn=True)
    if len(labels) != rows:
        raise InputError(f"X has {rows} rows and y has {len(labels)} labels.")
    if pd.isna(labels).any():
        raise InputError("Some class labels are missing (NaN). Drop those rows.")
    in_order = sorted(pd.unique(labels), key=lambda label: (isinstance(label, str), label))
    classes = np.array(in_order, labels.dtype)
    if len(classes) != 2:
        with as_input_errors():
            check_classification_targets(pd.Series(labels).infer_objects())
    return classes, labels


def check_two(classes: np.ndarray, for_many: str = "") -> None:
    """`for_many` is advice on having more classes."""
    if len(classes) == 1:
        raise InputError(f"Only binary classification is supported, and y has 1 class: {classes[0]}.")
    if len(classes) != 2:
        raise InputError(
            f"Only binary classification is supported, and y has {len(classes)} classes: "
            f"{', '.join(map(str, classes[:20]))}. {for_many}"
            f"To set one against the rest, pass y == {classes.tolist()[0]!r}."
        )


def row_weights(sample_weight: Any, rows: int) -> np.ndarray:
    """How many examples each row counts for. Pruning and many metrics need counts, but weights have any scale.

    Whole numbers that are multiples of the smallest are copies of rows. Other weights are scaled to average 1.
    """
    try:
        weights = np.asarray(sample_weight, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"sample_weight must hold numbers: {error}") from error
    if not weights.ndim:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise InputError(
            f"sample_weight needs one number for each of the {rows} rows, but has shape {weights.shape}."
        )
    bad = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if len(bad):
        raise InputError(
            f"sample_weight must be finite and not negative, but row {bad[0]} has {weights[bad[0]]}."
        )
    if not weights.any():
        raise InputError("sample_weight is zero for every row.")
    smallest = weights[weights > 0].min()
    if smallest.is_integer() and weights.max() <= MOST_COPIES * smallest and not (weights % smallest).any():
        return (weights / smallest).astype(np.int64)
    weights = weights / weights.max()  # so that their sum is finite
    return weights / weights[weights > 0].mean()
