"""The work of one worker: every learner and metric on some folds.

This module imports neither pandas nor scikit-learn, so a worker starts quickly.
"""

from dataclasses import dataclass, field
from traceback import format_exception_only
from typing import Any, NamedTuple

import numpy as np

from distbias.compiled import compiled
from distbias.learners.base import Learner
from distbias.learners.tabulated import Tabulated
from distbias.learners.training import Examples, Preparation, Training
from distbias.metrics.checked import Checked

SIDE_BY_SIDE = 1_000_000  # cells, over the folds that are in memory together
ROW = 20  # a growing tree takes about as much room for a row as this many cells
Job = tuple[Learner, Any]  # and a checked metric, which a baseline lacks


class Fold(NamedTuple):
    fold_of: np.ndarray  # of each row, in one repeat. A row in fold -1 is always trained on
    number: int
    seed: tuple[int, ...]


@dataclass
class Fits:
    """What is kept of one job's models, fold after fold. It is plain, so that a worker sends it quickly."""

    predictions: bytearray = field(default_factory=bytearray)  # of each fold's own rows
    # Of the pairs of a positive and a negative among those rows, how many the model puts in the right order.
    ordered: list[float] = field(default_factory=list)
    precision: list[float] = field(default_factory=list)  # the average precision on those rows
    traits: list[dict[str, float]] = field(default_factory=list)
    failure: str = ""  # the error, if someone else's classifier raised one

    def extend(self, other: "Fits") -> None:
        self.predictions += other.predictions
        self.ordered += other.ordered
        self.precision += other.precision
        self.traits += other.traits
        self.failure = self.failure or other.failure


def fit_foreign(examples: Examples, folds: list[Fold], jobs: list[Job]) -> list[Fits]:
    """One job of someone else's classifier, whose failure must cost no other result."""
    ((learner, metric),) = jobs
    fits = Fits()
    try:
        for fold in folds:
            _fit(learner, metric, [Trial(examples, fold, learner.preparation)], fits)
    except Exception as error:
        fits.failure = "".join(format_exception_only(error)).strip()
    return [fits]


def fit_folds(examples: Examples, folds: list[Fold], jobs: list[Job]) -> list[Fits]:
    """For each job, its fits. As many folds as are small enough are learned side by side."""
    # The jobs that share a fold's booleans and held-back rows, and within those, the ones that share a metric.
    alike: dict[Preparation, dict[Checked, list[int]]] = {}
    for place, (learner, metric) in enumerate(jobs):
        by_metric = alike.setdefault(learner.preparation, {})
        by_metric.setdefault(metric, []).append(place)
    tabulated = {metric: Tabulated(metric) for _, metric in jobs}
    rows, columns = examples.table.codes.shape
    step = max(SIDE_BY_SIDE // (rows * (columns + ROW)), 1)
    fits = [Fits() for _ in jobs]
    for start in range(0, len(folds), step):
        for preparation, by_metric in alike.items():
            trials = [Trial(examples, fold, preparation) for fold in folds[start : start + step]]
            for metric, places in by_metric.items():
                for place in places:
                    _fit(jobs[place][0], tabulated[metric], trials, fits[place])
                for trial in trials:
                    trial.training.forget()
            del trials  # before the next are made
    return fits


class Trial:
    """One fold, ready to learn from and to test on."""

    def __init__(self, examples: Examples, fold: Fold, preparation: Preparation) -> None:
        tested = fold.fold_of == fold.number
        self.training = Training(examples, np.flatnonzero(~tested), preparation, fold.seed)
        self.test = self.training.take(np.flatnonzero(tested))
        self.y = examples.y[tested]


def _fit(learner: Learner, metric: Checked, trials: list[Trial], into: Fits) -> None:
    learner.prepare([trial.training for trial in trials], metric)
    for trial in trials:
        model = learner.learn(trial.training, metric)
        into.predictions += np.asarray(model.predict(trial.test), trial.y.dtype).tobytes()
        ordered, precision = _order_scores(model.probability(trial.test), trial.y == 1)
        into.ordered.append(ordered)
        into.precision.append(precision)
        into.traits.append(learner.traits(model, trial.training, metric))


@compiled
def _order_scores(probability: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Mann and Whitney's count, in which a tie is half a pair; and the average precision."""
    if np.isnan(probability).any():
        return np.nan, np.nan
    positives = np.sort(probability[y])
    negatives = np.sort(probability[~y])
    pairs = 0.0
    precisions = 0.0
    for chance in positives:
        below = np.searchsorted(negatives, chance, "left")
        pairs += below + np.searchsorted(negatives, chance, "right")
        p = len(positives) - np.searchsorted(positives, chance, "left")
        n = len(negatives) - below
        precisions += p / (p + n)
    return pairs / 2, precisions / len(positives) if len(positives) else np.nan
