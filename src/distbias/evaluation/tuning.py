"""Tuning inside a training set: Salzberg's split, made cautious."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import ParameterGrid, StratifiedShuffleSplit

from distbias.evaluation.folds import stratified_folds
from distbias.learners.base import Grid, Learner, Model, Seeded
from distbias.learners.rows import Rows
from distbias.learners.training import Training
from distbias.metrics.checked import Checked
from distbias.stats.paired import coin_test
from distbias.stats.scoring import Scoring

Split = tuple[np.ndarray, np.ndarray]  # the rows to train on, and those to test on


class Candidates(NamedTuple):
    settings: list[dict[str, Any]]  # the grid's, and then the default if it is not among them
    default: int
    offered: int  # how many are the grid's

    @classmethod
    def of(cls, grid: Grid, own: dict[str, Any]) -> "Candidates":
        settings = list(ParameterGrid(dict(grid)))
        for place, setting in enumerate(settings):
            if all(repr(own.get(name)) == repr(value) for name, value in setting.items()):
                return cls(settings, place, len(settings))
        default = {name: value for name, value in own.items() if name in grid}
        return cls([*settings, default], len(settings), len(settings))

    def best(self, credit: np.ndarray) -> int:
        """Of the grid's settings. `credit` is settings by examples."""
        return int(credit[: self.offered].sum(axis=1).round(6).argmax())


def thirds(train: np.ndarray, y: np.ndarray, seed: int, groups: np.ndarray | None = None) -> list[Split]:
    """Salzberg's split of a training set, two thirds to one; and the two others that tune on the other thirds."""
    if groups is not None:
        (third,) = stratified_folds(y[train], groups[train], 3, seed)
        return [(train[third != k], train[third == k]) for k in np.unique(third)]
    splitter = StratifiedShuffleSplit(1, test_size=1 / 3, random_state=seed)
    rest, first = (train[part] for part in next(splitter.split(train, y[train])))
    by_class = rest[np.argsort(y[rest], kind="stable")]
    second = by_class[::2]
    last = by_class[1::2]
    return [(rest, first), (np.r_[first, last], second), (np.r_[first, second], last)]


def choose(credit: list[np.ndarray], options: Candidates) -> int:
    """Which setting to use. For each third, `credit` is settings by examples.

    The best of several noisy scores is mostly luck. So the default stays unless the best clearly beats it; and a
    default that the grid does not offer steps in if it clearly beats the best.
    """
    pooled = np.concatenate(credit, axis=1)

    def clearly_beats(a: int, b: int) -> bool:
        always = all(third[a].sum() > third[b].sum() + 1e-6 for third in credit)
        return always and coin_test(pooled[a], pooled[b]) <= 0.05  # in plain accuracy, the binomial test

    best = options.best(pooled)
    if options.default < options.offered:
        return best if clearly_beats(best, options.default) else options.default
    return options.default if clearly_beats(options.default, best) else best


@dataclass(frozen=True)
class Tuned(Seeded):
    """A learner that chooses among the settings of its `grid`. Its trait `setting` is the choice's place."""

    scoring: str = "accuracy"
    tried: Grid | None = field(default=None, hash=False)  # in place of the learner's own grid

    @property
    def cost(self) -> int:
        return (3 * len(self.options.settings) + 1) * self.learner.cost

    @cached_property
    def options(self) -> Candidates:
        return Candidates.of(self.tried or self.learner.grid, self.learner.settings)

    @cached_property
    def variants(self) -> tuple[Learner, ...]:
        return tuple(self.learner.varied(setting) for setting in self.options.settings)

    def prepare(self, trainings: Sequence[Training], metric: Checked) -> None:
        inner = [part for training in trainings for part, _, _ in self.seeded(training).once(_parts)]
        for variant in self.variants:
            variant.prepare(inner, metric)

    def learn(self, training: Training, metric: Checked) -> Model:
        return self.variants[self._chosen(training, metric)].learn(self.seeded(training), metric)

    def traits(self, model: Any, training: Training, metric: Checked) -> dict[str, float]:
        return {"size": model.size, "setting": self._chosen(training, metric)}

    def _chosen(self, training: Training, metric: Checked) -> int:
        return self.seeded(training).once(_choice, self, metric)


def _parts(training: Training) -> list[tuple[Training, np.ndarray, Rows]]:
    """For each third: the rest of the training set, and the third's rows, as numbers and as a model takes them."""
    parts = []
    for rest, third in thirds(training.rows, training.y, training.seed, training.examples.groups):
        inner = training.subset(rest)
        parts.append((inner, third, inner.take(third)))
    return parts


def _choice(training: Training, tuned: Tuned, metric: Checked) -> int:
    if len(tuned.variants) == 1:
        return 0
    scoring = training.once(_scoring, tuned.scoring)
    credit = []
    for inner, third, rows in training.once(_parts):
        right = np.zeros((len(tuned.variants), len(third)), bool)
        for place, variant in enumerate(tuned.variants):
            try:
                right[place] = variant.learn(inner, metric).predict(rows) == training.y[third]
            except Exception:
                # A classifier need not work until the grid has completed it.
                if place < tuned.options.offered:
                    raise
        credit.append(scoring.credit(right, third))
    return choose(credit, tuned.options)


def _scoring(training: Training, kind: str) -> Scoring:
    return Scoring(training.y, kind, training.examples.groups)
