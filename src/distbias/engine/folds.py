"""The work of one worker: every learner and metric on the folds of one repeat.

This module imports neither pandas nor scikit-learn, so a worker starts quickly.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from distbias.engine.tabulated import Tabulated
from distbias.learners.base import Learner
from distbias.learners.booleans import Encoded
from distbias.learners.training import Training
from distbias.metrics.checked import Checked

BASELINE = "majority class"


class Repeat(NamedTuple):
    predictions: np.ndarray  # jobs by rows, each made out of fold
    traits: list[dict[str, float]]  # for each job, the means over its models


def run_repeat(
    table: Encoded,
    y: np.ndarray,
    fold_of: np.ndarray,
    seed: tuple[int, int],
    jobs: list[tuple[Learner, Checked]],
) -> Repeat:
    tabulated = {metric: Tabulated(metric) for _, metric in jobs}
    folds = int(fold_of.max()) + 1
    predictions = np.empty((len(jobs), len(y)), bool)
    sums: list[Counter[str]] = [Counter() for _ in jobs]
    for fold in range(folds):
        train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        for encoding in {learner.encoding for learner, _ in jobs}:
            training = Training(table, y, train, encoding, (*seed, fold))
            packed = training.booleans.pack(training.codes, test)
            for i, (learner, metric) in enumerate(jobs):
                if learner.encoding == encoding:
                    model = learner.learn(training, tabulated[metric])
                    predictions[i, test] = model.predict(packed, len(test))
                    sums[i].update(model.traits())
    return Repeat(predictions, [{name: total / folds for name, total in each.items()} for each in sums])
