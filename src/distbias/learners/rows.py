"""Rows of a table as a model takes them: as bits for a rule, and as values for a tree."""

from functools import cached_property
from typing import Any

import numpy as np

from distbias.errors import InputError
from distbias.learners import bits
from distbias.learners.booleans import Booleans, Column, Encoded

MOST_BITS = 2**35  # rows times booleans: 4 GiB


class Rows:
    """`codes` are those that the booleans give to all of the table, and `numbers` picks the rows."""

    def __init__(self, booleans: Booleans, table: Encoded, codes: np.ndarray, numbers: np.ndarray) -> None:
        self.booleans = booleans
        self.table = table
        self.codes = codes
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def _unknown(self) -> dict[int, np.ndarray]:
        """By column, the table's rows that satisfy neither a boolean nor its negation."""
        return {} if self.booleans.as_paper else self.table.missing

    @cached_property
    def bits(self) -> np.ndarray:
        first = self.booleans.first
        if len(self.codes) * int(first[-1]) > MOST_BITS:
            raise InputError(
                f"{len(self.codes):,} rows of {first[-1]:,} booleans would take over {MOST_BITS >> 33} GiB. "
                "Drop the columns with the most distinct values, or sample the rows."
            )
        if self.codes.flags.f_contiguous:
            true = bits.pack(self.codes, self.numbers, first)
        else:  # only a table of flags is stored so
            true = bits.pack_flags(self.codes, self.numbers)
        for j in self.booleans.cuts if self.booleans.thresholds else ():
            block = true[:, first[j] : first[j + 1]]
            np.bitwise_or.accumulate(block, axis=1, out=block)
            block[:, -1:] = 0  # the last interval ends at no cut
        if not self._unknown:
            return true[:, None, :]
        false = ~true
        for j, missing in self._unknown.items():
            false[:, first[j] : first[j + 1]] &= ~bits.pack_flags(
                missing.view(np.uint8)[:, None], self.numbers
            )
        return np.stack([true, false], axis=1)

    @cached_property
    def values(self) -> np.ndarray:
        """Columns by rows. With the exact encoding a number stands for itself. All else is its code."""
        values = self.codes.T.take(self.numbers, axis=1).astype(float)
        for j, numbers in self.table.numbers.items():
            if j in self.booleans.cuts:
                values[j, values[j] == 0] = np.nan
            else:
                values[j] = numbers[self.numbers]
        for j, missing in self._unknown.items():
            values[j, missing[self.numbers]] = np.nan
        return values


class PlainRows:
    """A table of flags and numbers, as a tree with the exact encoding takes it."""

    def __init__(self, X: Any, columns: list[Column]) -> None:
        self.values = np.asarray(X, bool if all(column.kind == "flag" for column in columns) else float).T

    def __len__(self) -> int:
        return self.values.shape[1]
