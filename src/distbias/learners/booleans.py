"""Section 4.1's first step: a boolean for each nominal value, and for each interval of a numeric column."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from distbias.errors import InputError
from distbias.learners import bits
from distbias.learners.catlett import discretise

MOST_BITS = 2**35  # rows times booleans: 4 GiB
Encoding = Literal["intervals", "thresholds"]


class Column(NamedTuple):
    name: str
    kind: str  # numeric, nominal or flag
    values: tuple[str, ...] = ()


@dataclass
class Encoded:
    """A table as arrays. Code 0 means missing, unseen or false; a numeric column gets codes once it is cut."""

    columns: list[Column]
    codes: np.ndarray
    numbers: dict[int, np.ndarray]

    @cached_property
    def orders(self) -> dict[int, np.ndarray]:
        return {j: np.argsort(values).astype(np.int32) for j, values in self.numbers.items()}


@dataclass
class Booleans:
    """The booleans of one training set. A missing value makes all of its column's booleans false."""

    columns: list[Column]
    cuts: dict[int, np.ndarray]
    thresholds: bool  # a boolean for each cut, in place of one for each interval

    @classmethod
    def fit(
        cls, table: Encoded, y: np.ndarray, rows: np.ndarray, encoding: str
    ) -> tuple["Booleans", np.ndarray]:
        """Find the cuts on `rows` alone. Also returns the codes of all rows."""
        training = np.zeros(len(y), bool)
        training[rows] = True
        codes = table.codes.copy(order="F") if table.numbers else table.codes
        cuts = {j: discretise(x, table.orders[j], y, training, codes[:, j]) for j, x in table.numbers.items()}
        booleans = cls(table.columns, cuts, encoding == "thresholds")
        if len(y) * int(booleans.first[-1]) > MOST_BITS:
            raise InputError(
                f"{len(y):,} rows of {booleans.first[-1]:,} booleans would take over {MOST_BITS >> 33} GiB. "
                "Drop the columns with the most distinct values, or sample the rows."
            )
        return booleans, codes

    def codes(self, table: Encoded) -> np.ndarray:
        codes = table.codes.copy(order="F")
        for j, values in table.numbers.items():
            if len(self.cuts[j]):
                codes[:, j] = np.where(np.isnan(values), 0, np.searchsorted(self.cuts[j], values) + 1)
        return codes

    @cached_property
    def first(self) -> np.ndarray:
        """The number of each column's first boolean, and last the number of booleans."""
        widths = [1 if column.kind == "flag" else len(column.values) for column in self.columns]
        for j, cuts in self.cuts.items():
            widths[j] = len(cuts) + 1 if len(cuts) else 0
        return np.cumsum([0, *widths])

    def pack(self, codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
        packed = bits.pack(codes, rows, self.first)
        for j in self.cuts if self.thresholds else ():
            block = packed[:, self.first[j] : self.first[j + 1]]
            np.bitwise_or.accumulate(block, axis=1, out=block)
            block[:, -1:] = 0  # the last interval ends at no cut
        return packed

    def sample(self, codes: np.ndarray, y: np.ndarray, rows: np.ndarray) -> bits.Sample:
        positive = y[rows]
        positives, negatives = rows[positive], rows[~positive]
        return bits.sample(
            self.pack(codes, positives), self.pack(codes, negatives), len(positives), len(negatives)
        )

    def describe(self, literal: int) -> str:
        """A literal in words. A negation is written with "not", because it also holds for missing values."""
        boolean, negated = divmod(int(literal), 2)
        j = int(np.searchsorted(self.first, boolean, side="right")) - 1
        (name, kind, values), k = self.columns[j], boolean - self.first[j]
        if kind == "flag":
            return f"not {name}" if negated else name
        if kind == "nominal":
            return f"{name} {'≠' if negated else '='} {values[k]}"
        cuts = [f"{cut:.15g}" for cut in self.cuts[j]]
        if k == len(cuts):
            text = f"{name} > {cuts[-1]}"
        else:
            text = (
                f"{name} ≤ {cuts[k]}" if k == 0 or self.thresholds else f"{cuts[k - 1]} < {name} ≤ {cuts[k]}"
            )
        return f"not ({text})" if negated else text
