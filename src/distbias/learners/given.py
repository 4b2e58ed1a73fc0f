"""A table as it was given, for other people's classifiers; and as plain numbers, for those that need them."""

from collections.abc import Hashable
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import _safe_indexing

from distbias.errors import InputError
from distbias.learners.inputs import plain_table

MOST_LABELS = 256  # of a column that get a column of their own. The rarest share the last


class Offer(Enum):
    GIVEN = "as it was given"
    NUMBERS = "with a column of 0s and 1s for each label"
    FILLED = "and with the training rows' median in each gap"


class GivenTable:
    def __init__(self, X: Any, labels: np.ndarray) -> None:
        self.X = X
        self.labels = labels  # of the classes
        self.taken: dict[Hashable, Offer] = {}  # the form that each learner last took

    @cached_property
    def forms(self) -> list[Offer]:
        """Those that differ, in the order in which a classifier is offered them."""
        if self._table is None:
            return [Offer.GIVEN]
        labelled = [Offer.NUMBERS] if len(self._nominal) else []
        gappy = [Offer.FILLED] if self._table.drop(columns=self._nominal).isna().any(axis=None) else []
        return [Offer.GIVEN, *labelled, *gappy]

    def split(self, form: Offer, train: np.ndarray, test: np.ndarray) -> tuple[Any, Any]:
        X = self.X if form is Offer.GIVEN else self._numbers
        parts = _safe_indexing(X, train), _safe_indexing(X, test)
        if form is not Offer.FILLED:
            return parts
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        return imputer.fit_transform(parts[0]), imputer.transform(parts[1])

    def split_square(self, train: np.ndarray, test: np.ndarray) -> tuple[Any, Any]:
        """A precomputed kernel or distance keeps only the columns of the training rows."""
        X = self.X if hasattr(self.X, "shape") else np.asarray(self.X)
        if X.shape != (X.shape[0], X.shape[0]):
            raise InputError(f"It takes a square matrix of all rows against all, and X has shape {X.shape}.")
        columns = _safe_indexing(X, train, axis=1)
        return _safe_indexing(columns, train), _safe_indexing(columns, test)

    @cached_property
    def _table(self) -> Any:
        table = plain_table(self.X)
        if sparse.issparse(table) or np.ndim(table) != 2:
            return None
        return pd.DataFrame(table).infer_objects().set_axis(range(table.shape[1]), axis=1)

    @cached_property
    def _nominal(self) -> pd.Index:
        return self._table.select_dtypes(exclude=["number", "bool"]).columns

    @cached_property
    def _numbers(self) -> np.ndarray:
        """This looks at no class and at no measurement, so it may be done once for all folds."""
        numbers = self._table.drop(columns=self._nominal).to_numpy(float, na_value=np.nan)
        if not len(self._nominal):
            return numbers
        codes = np.transpose([pd.factorize(self._table[j], sort=True)[0] for j in self._nominal])
        encoder = OneHotEncoder(sparse_output=False, max_categories=MOST_LABELS)
        return np.c_[numbers, encoder.fit_transform(codes)]
