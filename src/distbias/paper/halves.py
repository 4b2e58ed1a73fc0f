"""The learners of chapters 10 and 11, and how they are fitted: on half of the rows, and tested on the rest."""

from math import ceil
from typing import Any

import numpy as np

import distbias as db
from distbias.evaluation.folds import stratified_folds
from distbias.learners import LEARNERS, SETTINGS
from distbias.learners.base import Learner
from distbias.learners.forest import ForestLearner
from distbias.learners.tree import TreeLearner
from distbias.paper.parameters import Parameters
from distbias.paper.study import Study


def ordinary(study: Study, name: str) -> Any:
    """The library's default learner, but for the settings that this run has changed."""
    changed = study.parameters.model_dump(include=set(SETTINGS), exclude_defaults=True)
    return Parameters(**changed).learner(type(LEARNERS[name]))


def halves(study: Study, learner: Learner) -> dict[str, Any]:
    """The folds and repeats. The slower the learner, the fewer times the rows are halved."""
    repeats = study.parameters.repeats
    if isinstance(learner, TreeLearner):
        return {"folds": 2, "repeats": repeats}
    if not isinstance(learner, ForestLearner):
        return {"folds": 2, "repeats": ceil(repeats / 5)}
    tested = {}
    for name, domain in study.domains.items():
        fold_of = stratified_folds(domain.y, domain.groups, 2, study.parameters.seed, ceil(repeats / 10))
        tested[name] = np.where(fold_of == 0, 0, -1)  # the other half is never tested
    return {"folds": tested}


def on_halves(study: Study, learner: Learner, **changes: Any) -> db.Benchmark:
    return study.benchmark(learners={"learner": learner}, **halves(study, learner), **changes)
