"""Section 4.1's first step: a boolean for each nominal value, and for each interval of a numeric column."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from distbias.learners import catlett, cuts
from distbias.learners.weights import Weights

Encoding = Literal["intervals", "thresholds", "quantiles", "mixed", "exact"]
QUANTILES = 32


class Column(NamedTuple):
    name: str
    kind: str  # numeric, nominal, flag, or gap: whether the column of this name is missing
    values: tuple[str, ...] = ()


@dataclass
class Encoded:
    """A table as arrays. Code 0 means missing, unseen or false; a numeric column gets codes once it is cut."""

    columns: list[Column]
    codes: np.ndarray
    numbers: dict[int, np.ndarray]
    # For each column of the kind gap, the one that it is about.
    gaps: dict[int, int] = field(default_factory=dict)
    missing: dict[int, np.ndarray] = field(default_factory=dict)  # the rows that lack a value, by column

    @cached_property
    def orders(self) -> dict[int, np.ndarray]:
        return {j: np.argsort(values).astype(np.int32) for j, values in self.numbers.items()}

    @cached_property
    def ordered(self) -> dict[int, np.ndarray]:
        return {j: values[self.orders[j]] for j, values in self.numbers.items()}

    @cached_property
    def ranked(self) -> tuple[np.ndarray, np.ndarray, dict[int, int]]:
        """Columns by rows, with ranks for numbers; columns by ranks, their values; and each one's highest rank."""
        codes = self.codes.T.astype(np.uint32, "C")
        values = np.empty((len(self.numbers), len(self.codes) + 1))
        tops = {}
        for (j, numbers), own in zip(self.numbers.items(), values, strict=True):
            own[1:] = numbers
            own[1:].sort()
            tops[j] = cuts.write_ranks(numbers, own, codes[j])
        return codes, values, tops

    @cached_property
    def complete(self) -> frozenset[int]:
        """The numeric columns in which no value is missing."""
        return frozenset(j for j, values in self.numbers.items() if not np.isnan(values).any())

    def __getstate__(self) -> dict[str, object]:
        """A worker makes these again faster than they are sent."""
        return {name: value for name, value in vars(self).items() if name not in ("ordered", "ranked")}


def _tells_the_class(missing: np.ndarray, y: np.ndarray) -> bool:
    """Whether χ² is beyond chance at the level 0.001 or, in a table too small for that, as high as it can be."""
    spread = missing.var() * y.var()
    if not spread:
        return False
    covariance = np.mean(missing & y) - missing.mean() * y.mean()
    chi_squared = len(y) * covariance**2 / spread
    return bool(chi_squared > min(10.83, len(y) - 0.01))


def _places(below: np.ndarray, rows: int, encoding: str, weights: Weights, as_paper: bool) -> np.ndarray:
    """Which of a column's distinct values get a cut above them. `below` is from `cuts.distinct`."""
    if encoding == "quantiles":
        return cuts.quantiles(below, QUANTILES)
    # In a small table, a column with fewer values than Catlett's smallest interval would never be cut.
    few = rows < 2 * catlett.FEWEST_EXAMPLES and below[-1, 0] < catlett.FEWEST_EXAMPLES
    fewest = 2 if few else catlett.FEWEST_EXAMPLES
    places = catlett.places(below, catlett.x_log_x(rows), weights.positive / weights.negative, fewest)
    if encoding == "mixed":
        return np.union1d(places, cuts.quantiles(below, QUANTILES))
    if not len(places) and not as_paper:  # what says nothing by itself may matter beside another column
        return cuts.quantiles(below, catlett.MOST_CUTS + 1)
    return places


@dataclass
class Booleans:
    """The booleans of one training set. A missing value makes all of its own column's booleans false."""

    columns: list[Column]
    cuts: dict[int, np.ndarray]  # with the exact encoding there are none, and the numbers stay as they are
    thresholds: bool  # a boolean for each cut, in place of one for each interval
    # A model that was stored without these has the defaults.
    complete: frozenset[int] = frozenset()
    as_paper: bool = True  # whether a missing value then satisfies their negations

    @classmethod
    def fit(
        cls, table: Encoded, y: np.ndarray, rows: np.ndarray, encoding: str, weights: Weights, as_paper: bool
    ) -> tuple["Booleans", np.ndarray]:
        """Find the cuts on `rows` alone. Also returns the codes of all rows."""
        if encoding == "exact":
            return cls(table.columns, {}, True, as_paper=as_paper), table.codes
        roles = np.zeros(len(y), np.uint8)
        roles[rows] = 1 + 2 * y[rows]
        found = {}
        for j in table.numbers:
            values, below = cuts.distinct(table.orders[j], table.ordered[j], roles)
            places = _places(below, len(rows), encoding, weights, as_paper)
            found[j] = cuts.cuts_after(values, places, not as_paper)
        booleans = cls(table.columns, found, encoding != "intervals", table.complete, as_paper)
        codes = booleans.codes(table)
        for gap, j in table.gaps.items():
            uncut = j in found and not len(found[j])
            if not uncut and not _tells_the_class(codes[rows, gap] > 0, y[rows]):
                codes[:, gap] = 0  # a boolean that covers nothing is never chosen
        return booleans, codes

    def codes(self, table: Encoded) -> np.ndarray:
        if not self.cuts and not table.gaps:
            return table.codes
        codes = table.codes.copy(order="F")
        for j, found in self.cuts.items():
            cuts.write_intervals(found, table.numbers[j], codes[:, j])
        return codes

    @cached_property
    def first(self) -> np.ndarray:
        """The number of each column's first boolean, and last the number of booleans."""
        widths = [1 if column.kind in ("flag", "gap") else len(column.values) for column in self.columns]
        for j, found in self.cuts.items():
            widths[j] = len(found) + 1 if len(found) else 0
        return np.cumsum([0, *widths])

    def column_of(self, literal: Any) -> Any:
        """The column that a literal tests, or that each in an array does."""
        return np.searchsorted(self.first, literal // 2, side="right") - 1

    @cached_property
    def sources(self) -> np.ndarray:
        """For each column, the one of the user's table that it comes from: itself, unless it is a gap."""
        names = [column.name for column in self.columns]
        sources = np.arange(len(names))
        for j, column in enumerate(self.columns):
            if column.kind == "gap":
                sources[j] = names.index(column.name)
        return sources
