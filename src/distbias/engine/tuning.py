"""Cross-validation with tuning inside each training set, for any scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import ParameterGrid, StratifiedShuffleSplit
from sklearn.utils import _safe_indexing, get_tags

from distbias.engine.cross_validation import Protocol, stratified_folds
from distbias.engine.progress import progress
from distbias.errors import InputError
from distbias.stats.paired import coin_test
from distbias.stats.scoring import Scoring

Grid = Mapping[str, Sequence[Any]]
Split = tuple[np.ndarray, np.ndarray]  # the rows to train on, and those to test on


class Tuned(NamedTuple):
    predictions: np.ndarray
    chosen: list[dict[str, Any]]  # the settings in each fold


def outer_folds(y: np.ndarray, folds: int, seed: int, groups: np.ndarray | None = None) -> np.ndarray:
    return stratified_folds(y, Protocol(seed, 1, folds), groups)[0]


def thirds(train: np.ndarray, y: np.ndarray, seed: int, groups: np.ndarray | None = None) -> list[Split]:
    """Salzberg's split of a training set, two thirds to one; and the two others that tune on the other thirds."""
    if groups is not None:
        third = outer_folds(y[train], 3, seed, groups[train])
        return [(train[third != k], train[third == k]) for k in np.unique(third)]
    rest, first = (
        train[part]
        for part in next(StratifiedShuffleSplit(1, test_size=1 / 3, random_state=seed).split(train, y[train]))
    )
    by_class = rest[np.argsort(y[rest], kind="stable")]
    second, last = by_class[::2], by_class[1::2]
    return [(rest, first), (np.r_[first, last], second), (np.r_[first, second], last)]


def choose(right: list[np.ndarray], default: int, offered: bool) -> int:
    """Which setting to use. For each third, `right` is settings by examples: the credit for each.

    The best of several noisy scores is mostly luck. So the default stays unless the best clearly beats it; and a
    default that the grid does not offer steps in if it clearly beats the best.
    """
    pooled = np.concatenate(right, axis=1)

    def clearly_beats(a: int, b: int) -> bool:
        always = all(third[a].sum() > third[b].sum() + 1e-6 for third in right)
        return always and coin_test(pooled[a], pooled[b]) <= 0.05  # in plain accuracy, the binomial test

    best = int(pooled[: len(pooled) if offered else default].sum(axis=1).round(6).argmax())
    if offered:
        return best if clearly_beats(best, default) else default
    return default if clearly_beats(default, best) else best


def candidates(grid: Grid, default: dict[str, Any]) -> tuple[list[dict[str, Any]], int, bool]:
    """The grid's settings, then the default if it is not among them; its place; and whether it was."""
    settings = list(ParameterGrid(dict(grid)))
    same = [
        i for i, each in enumerate(settings) if all(repr(default.get(k)) == repr(v) for k, v in each.items())
    ]
    return (settings, same[0], True) if same else ([*settings, default], len(settings), False)


def _rows(model: BaseEstimator, X: Any, rows: np.ndarray, train: np.ndarray) -> Any:
    """Some rows of X. A precomputed kernel or distance keeps only the columns of the training rows."""
    if not get_tags(model).input_tags.pairwise:
        return _safe_indexing(X, rows)
    if not hasattr(X, "shape"):
        X = np.asarray(X)
    if X.shape != (X.shape[0], X.shape[0]):
        raise InputError(
            f"{model!r} takes a square matrix of all rows against all, and X has shape {X.shape}."
        )
    return _safe_indexing(_safe_indexing(X, rows), train, axis=1)


def tune_and_test(
    classifier: BaseEstimator,
    grid: Grid | None,
    X: Any,
    y: np.ndarray,
    folds: int,
    seed: int,
    scoring: Scoring | None = None,
) -> Tuned:
    """One prediction for each example, by a model that was neither trained nor tuned on it."""

    def predict(setting: dict[str, Any], train: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = clone(clone(classifier).set_params(**setting))
        model.fit(_rows(model, X, train, train), y[train])
        return model.predict(_rows(model, X, test, train))

    def right(setting: dict[str, Any], train: np.ndarray, test: np.ndarray) -> np.ndarray:
        try:
            return predict(setting, train, test) == y[test]
        except Exception:
            if offered or setting is not settings[default]:
                raise
            return np.zeros(len(test), bool)  # a classifier need not work until the grid has completed it

    own = {name: value for name, value in classifier.get_params().items() if name in (grid or {})}
    settings, default, offered = candidates(grid or {}, own)
    scoring = scoring or Scoring(y)
    fold_of, predictions, chosen = outer_folds(y, folds, seed, scoring.groups), np.empty_like(y), []
    with progress(f"Testing {type(classifier).__name__}", folds) as bar:
        for fold in range(folds):
            train, test, best = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold), default
            if len(settings) > 1:
                trials = [
                    scoring.credit(np.array([right(each, rest, third) for each in settings]), third)
                    for rest, third in thirds(train, y, seed, scoring.groups)
                ]
                best = choose(trials, default, offered)
            predictions[test] = predict(settings[best], train, test)
            chosen.append(settings[best])
            bar.update()
    return Tuned(predictions, chosen)
