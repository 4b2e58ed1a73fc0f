"""A random forest: unpruned trees on bootstrap samples, which see a few of the columns at each split."""

from dataclasses import dataclass
from math import isqrt
from numbers import Integral
from typing import ClassVar, Literal

import numpy as np

from distbias.learners.base import Learner, setting
from distbias.learners.booleans import Booleans, Encoding
from distbias.learners.growth import Growth, Limits, grow_together
from distbias.learners.nodes import Members
from distbias.learners.rows import Rows
from distbias.learners.training import Training
from distbias.learners.tree import Tree, TreeLearner
from distbias.learners.weights import EVEN
from distbias.metrics.checked import Checked
from distbias.metrics.paper import ratio
from distbias.words import counted

MaxFeatures = Literal["sqrt"] | int | float | None

SIDE_BY_SIDE = 200_000  # examples, over the trees that grow together
MOST_COLUMNS = 5  # that are printed


@dataclass
class Forest:
    trees: list[Tree]

    @property
    def size(self) -> int:
        """The leaves of all the trees."""
        return sum(tree.size for tree in self.trees)

    def predict(self, rows: Rows) -> np.ndarray:
        return self.probability(rows) > 0.5

    def probability(self, rows: Rows) -> np.ndarray:
        total = np.zeros(len(rows))
        for tree in self.trees:
            total += tree.probability(rows)
        return total / len(self.trees)

    def importances(self, booleans: Booleans) -> np.ndarray:
        totals = np.sum([tree.importances(booleans) for tree in self.trees], axis=0)
        return ratio(totals, totals.sum())

    def describe(self, booleans: Booleans, classes: tuple[str, str]) -> str:
        """It is too large to read, so this gives its size and its most important columns."""
        lines = [f"a forest of {counted(len(self.trees), 'tree')}, with {self.size:,} leaves in all"]
        shares = self.importances(booleans)
        for j in np.argsort(-shares, kind="stable")[:MOST_COLUMNS]:
            if shares[j]:
                lines.append(f"{shares[j]:4.0%} of the importance: {booleans.columns[j].name}")
        return "\n".join(lines)


@dataclass(frozen=True)
class ForestLearner(Learner):
    n_estimators: int = setting(100, "The trees of a forest", ge=1, le=10_000)
    max_features: MaxFeatures = "sqrt"
    max_depth: int | None = TreeLearner.max_depth
    min_leaf: int = TreeLearner.min_leaf
    max_thresholds: int | None = TreeLearner.max_thresholds
    encoding: Encoding = TreeLearner.encoding

    cost = 50
    on_bits: ClassVar[bool] = False

    @property
    def is_random(self) -> bool:
        return True

    def learn(self, training: Training, metric: Checked) -> Forest:
        deck = training.once(_deck)
        limits = Limits(self.min_leaf, self.max_thresholds, max(self._drawn(len(deck)), 1))
        generator = np.random.default_rng(training.seed)
        at_once = max(SIDE_BY_SIDE // len(training.rows), 1)
        trees: list[Tree] = []
        while len(trees) < self.n_estimators:
            growing = []
            for _ in range(min(at_once, self.n_estimators - len(trees))):
                members = _bootstrap(training, generator)
                seed = int(generator.integers(2**62))
                growing.append(Growth(training.coded, members, metric, limits, deck, seed))
            grow_together(growing, self.max_depth)
            trees += [Tree.grown(each, self.max_depth, EVEN) for each in growing]
        return Forest(trees)

    def _drawn(self, columns: int) -> int:
        if self.max_features is None:
            return columns
        if self.max_features == "sqrt":
            return isqrt(columns)
        if isinstance(self.max_features, Integral):
            return min(int(self.max_features), columns)
        return int(self.max_features * columns)


def _bootstrap(training: Training, generator: np.random.Generator) -> Members:
    """The rows that are drawn, each with the number of times as its weight."""
    rows, expected, positives = training.once(_expected_draws)
    size = max(round(expected.sum()), 1)
    if size > len(rows):  # rows that stand for many copies would take too long to draw one by one
        times = generator.multinomial(size, expected / expected.sum())
    else:
        chances = None if (expected == 1).all() else expected / expected.sum()
        times = np.bincount(generator.choice(len(rows), size, p=chances), minlength=len(rows))
    drawn = np.flatnonzero(times > 0)
    return Members(rows[drawn], times[drawn], int(np.searchsorted(drawn, positives)))


def _expected_draws(training: Training) -> Members:
    """An example of the heavier class is drawn once, on average."""
    rows, positives = training.positives_first(training.rows)
    by_class = np.repeat(training.weights, [positives, len(rows) - positives]) / max(training.weights)
    return Members(rows, by_class * training.row_weights(rows), positives)


def _deck(training: Training) -> np.ndarray:
    """The columns that can part the examples."""
    table = training.coded
    return np.flatnonzero([np.ptp(codes[training.rows]) for codes in table.codes[: len(table.columns)]])
