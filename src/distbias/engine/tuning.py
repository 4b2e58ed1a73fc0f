"""Cross-validation with tuning inside each training set, for any scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV, ParameterGrid, StratifiedShuffleSplit
from sklearn.utils import _safe_indexing
from tqdm import tqdm

from distbias.engine import cache
from distbias.engine.cross_validation import Key, Protocol, stratified_folds
from distbias.engine.study import Study
from distbias.learners.estimators import LearnerClassifier

Grid = Mapping[str, Sequence[Any]]


class Tuned(NamedTuple):
    predictions: np.ndarray
    chosen: list[dict[str, Any]]  # the best settings in each fold


def tune_and_test(
    classifier: BaseEstimator, grid: Grid | None, X: Any, y: np.ndarray, folds: int, seed: int
) -> Tuned:
    """One prediction for each example, by a model that was neither trained nor tuned on it."""
    (fold_of,) = stratified_folds(y, Protocol(seed, 1, folds))
    predictions, chosen = np.empty_like(y), []
    for fold in range(folds):
        train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        model = clone(classifier)
        if grid:
            once = StratifiedShuffleSplit(1, test_size=1 / 3, random_state=seed)
            model = GridSearchCV(model, dict(grid), cv=once, scoring=_accuracy, error_score="raise")
        model.fit(_safe_indexing(X, train), y[train])
        predictions[test] = model.predict(_safe_indexing(X, test))
        chosen.append(model.best_params_ if grid else {})
    return Tuned(predictions, chosen)


def _accuracy(model: Any, X: Any, y: np.ndarray) -> float:
    return float(np.mean(model.predict(X) == y))


def tune_study(study: Study, grids: Mapping[str, Grid]) -> dict[Key, Tuned]:
    """`tune_and_test` for each learner that has a grid, on each domain, under each distinct metric."""
    seed, folds, code = study.protocol.seed, study.protocol.folds, cache.code_digest(__file__)
    entries, tasks = {}, {}
    for (name, grid), (place, domain), metric in product(
        grids.items(), study.domains.items(), study.distinct
    ):
        learner: Any = study.learners[name]
        key = Key(name, place, metric)
        variants = {"learner": [replace(learner, **each) for each in ParameterGrid(grid)]}
        entries[key] = cache.entry(code, variants, domain.digest, study.metrics[metric].digest, folds, seed)
        classifier = LearnerClassifier(learner, study.metrics[metric], seed)
        tasks[key] = classifier, variants, domain.X, domain.y, folds, seed
    done = {key: cache.load(entry) for key, entry in entries.items()}
    missing = [key for key, result in done.items() if result is None]
    small = sum(study.domains[key.domain].X.size for key in missing) < 200_000
    finished = study.workers.map(tune_and_test, (tasks[key] for key in missing), small)
    # The bar shows on a terminal only, so never in a notebook.
    for key, tuned in zip(
        missing, tqdm(finished, "Testing", len(missing), leave=False, disable=None), strict=True
    ):
        chosen = [
            {name: getattr(best["learner"], name) for name in grids[key.learner]} for best in tuned.chosen
        ]
        done[key] = tuned.predictions, chosen
        cache.store(entries[key], done[key])
    return {key: Tuned(*result) for key, result in done.items()}
