"""A data set as cross-validation takes it."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from distbias.learners.base import Learner
from distbias.learners.columns import Columns
from distbias.learners.training import Examples, Training


@dataclass
class Domain:
    X: pd.DataFrame
    y: np.ndarray
    classes: tuple[str, str]  # in words: the negative class, then the positive
    groups: np.ndarray | None = None  # a number for each row: rows with the same one share a fold
    mark_gaps: bool = False  # whether "is missing" is a boolean

    @classmethod
    def of(cls, X: pd.DataFrame, y: pd.Series) -> "Domain":
        """The table as it stands: no rows are grouped, and no gaps are marked."""
        return cls(X, y.to_numpy(dtype=bool), (f"not {y.name}", str(y.name)))

    @property
    def totals(self) -> tuple[int, int]:
        return int(self.y.sum()), int((~self.y).sum())

    @cached_property
    def examples(self) -> Examples:
        return Examples(Columns.of(self.X, self.mark_gaps).encode(self.X), self.y, self.groups)

    @cached_property
    def digest(self) -> str:
        """Of the content alone: a renamed or resaved file has the same one."""
        table = self.examples.table
        digest = hashlib.sha256(repr([(column.kind, column.values) for column in table.columns]).encode())
        for array in (self.y, table.codes.T, *table.numbers.values(), self.groups):
            if array is not None:
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def take(self, rows: np.ndarray) -> "Domain":
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, X=self.X.iloc[rows], y=self.y[rows], groups=groups)

    def whole(self, learner: Learner, seed: int = 0) -> Training:
        """All of the rows as one training set."""
        return Training(self.examples, np.arange(len(self.y)), learner.preparation, seed)
