"""What a learner is. `benchmark`, the estimators and a run's parameters know no more of one than this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Protocol

import numpy as np

from distbias.learners.booleans import Booleans, Encoding
from distbias.learners.rows import Rows
from distbias.learners.training import Preparation, Training
from distbias.learners.weights import ClassWeight
from distbias.metrics.checked import Checked

Grid = Mapping[str, Sequence[Any]]


class Model(Protocol):
    @property
    def size(self) -> float:
        """Its literals, leaves or the like."""

    def predict(self, rows: Rows) -> np.ndarray:
        """Whether each row is positive."""

    def probability(self, rows: Rows) -> np.ndarray:
        """For each row, that of the positive class."""

    def describe(self, booleans: Booleans, classes: tuple[str, str]) -> str:
        """The model in words."""


def setting(default: Any, description: str, **limits: float) -> Any:
    """A learner's field, with its one default and its one description. The limits are ge, gt, le and lt."""
    return field(default=default, metadata={"description": description, **limits})


@dataclass(frozen=True, kw_only=True)
class Learner:
    """A frozen dataclass of settings, whose repr names its results in the cache. Only `learn` must be written."""

    encoding: Encoding = setting(
        "intervals", "Of numbers: `intervals`, `thresholds`, `quantiles`, `mixed` or `exact`"
    )
    class_weight: ClassWeight | None = setting(None, "`balanced` gives both classes the same total weight")
    as_paper: bool = False

    grid: ClassVar[Grid] = {}  # what `Tuned` tries
    is_foreign: ClassVar[bool] = False  # whether it runs a scikit-learn classifier, on the table as given
    on_bits: ClassVar[bool] = True  # and so it needs its cuts beforehand

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"as_paper": True} | state)  # one that was stored without it read columns so

    def learn(self, training: Training, metric: Checked) -> Model:
        raise NotImplementedError

    def prepare(self, trainings: Sequence[Training], metric: Checked) -> None:
        """Do at once what can be done for several training sets."""

    def traits(self, model: Any, training: Training, metric: Checked) -> dict[str, float]:
        """The numbers that a benchmark keeps of each model."""
        return {"size": model.size}

    def varied(self, settings: dict[str, Any]) -> "Learner":
        return replace(self, **settings)

    @property
    def settings(self) -> dict[str, Any]:
        return vars(self)

    @property
    def cost(self) -> int:
        """Roughly, in fits of a tree."""
        return 1

    @property
    def held_back(self) -> float:
        """The share of the examples that it holds back at random."""
        return 0.0

    @property
    def is_random(self) -> bool:
        """Whether its seed changes its model."""
        return self.held_back > 0

    @property
    def core(self) -> "Learner":
        """The learner within any wrappers, whose settings shape the `Training`."""
        return self

    @property
    def preparation(self) -> Preparation:
        return Preparation(self.core.encoding, self.core.class_weight, self.core.as_paper)


@dataclass(frozen=True)
class Seeded(Learner):
    """A learner with the same seed in every fold, as an estimator has."""

    learner: Learner
    seed: int

    @property
    def core(self) -> Learner:
        return self.learner.core

    @property
    def cost(self) -> int:
        return self.learner.cost

    def seeded(self, training: Training) -> Training:
        return training.with_seed(self.seed)

    def prepare(self, trainings: Sequence[Training], metric: Checked) -> None:
        self.learner.prepare([self.seeded(training) for training in trainings], metric)

    def learn(self, training: Training, metric: Checked) -> Model:
        return self.learner.learn(self.seeded(training), metric)


@dataclass(frozen=True)
class Reseeded(Seeded):
    """A learner with another seed in each fold. On the same folds, it differs from the original by luck alone."""

    seed: int = 1

    def seeded(self, training: Training) -> Training:
        return training.with_seed((*np.ravel(training.seed).tolist(), self.seed))
