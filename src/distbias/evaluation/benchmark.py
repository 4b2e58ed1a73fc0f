"""The one way to evaluate metrics: its arguments, and their checks."""

import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from distbias.data.copies import join_copies
from distbias.data.domain import Domain
from distbias.data.domains import load_domain
from distbias.data.subjects import subject_columns
from distbias.errors import InputError, InputWarning, unknown
from distbias.evaluation.folds import check_size, numbered_groups, stratified_folds
from distbias.evaluation.plan import Plan
from distbias.evaluation.result import Benchmark
from distbias.evaluation.workers import Workers
from distbias.learners import LEARNERS
from distbias.learners.base import Learner
from distbias.learners.classifier import Classifier
from distbias.learners.estimators import OfTrees
from distbias.learners.inputs import plain_table, two_classes
from distbias.metrics import Metrics, checked_metrics


def benchmark(
    metrics: Metrics,
    domains: Iterable[str] | Mapping[str, Any],
    learners: Iterable[str] | Mapping[Any, Any] = ("tree",),
    *,
    repeats: int = 10,
    folds: int | Mapping[str, np.ndarray] = 10,
    seed: int = 0,
    workers: int = 0,
    scheduler: str | None = None,
) -> Benchmark:
    """Cross-validate every metric with every learner on every data set, all on the same stratified folds.

    Copies of a row that chance cannot explain share a fold, as a subject's rows do. Results of built-in metrics
    are kept in the cache. Those of your own functions are not, since a function may read anything.

    Parameters
    ----------
    metrics : list or dict
        Names, or functions of ``(p, n, P, N)``. A dict gives them the names to show.
    domains : list or dict
        Names from `domain_names`; or a dict whose values are such names, ``(X, y)`` or ``(X, y, groups)``. X and y
        are as the estimators take them, with two classes. `groups` names each row's subject, or is None if the
        rows have none. Without it, a column that seems to mark subjects is refused.
    learners : list or dict
        Of ``"feature"``, ``"rule"``, ``"rule_list"``, ``"tree"`` and ``"forest"``; or a dict whose values are such
        names or distbias's estimators. Each metric takes the place of an estimator's own. In a `class_weight` dict,
        True stands for the later of each data set's two classes, and False for the other.
    repeats : int
        Of the cross-validation, up to 10,000.
    folds : int or dict
        The folds in each repeat. Or your own, in place of `repeats` too: for each data set, an array of repeats
        by rows that holds each row's fold, from 0, or -1 for a row that is never tested.
    seed : int
        Of the folds, and of all that a learner draws at random in each.
    workers : int
        Processes; 0 is one for each core. Small work is done without them.
    scheduler : str, optional
        The address of a Dask scheduler, to do the work there.

    Returns
    -------
    Benchmark

    Examples
    --------
    >>> found = benchmark(["gini", "laplace"], ["heart", "sonar"], ["rule", "tree"], repeats=2)
    >>> found.table("rule").round().to_dict("list")
    {'gini': [72.0, 64.0], 'laplace': [58.0, 53.0]}
    """
    _check_whole("repeats", repeats, 1, 10_000)
    _check_whole("seed", seed, 0, 2**32 - 1)
    _check_whole("workers", workers, 0, 1024)
    checked = checked_metrics(metrics)
    data = {
        str(name): as_domain(name, each) for name, each in _by_name(domains, "data sets", "heart").items()
    }
    learners = _by_name(learners, "learners", "tree")
    chosen = {name: _learner(name, each, data.values()) for name, each in learners.items()}
    fold_of = {}
    for name, domain in data.items():
        if isinstance(folds, Mapping):
            fold_of[name] = _own_folds(name, domain, folds)
        else:
            _check_whole("folds", folds, 2, 10**9)
            check_size(name, domain, folds)
            fold_of[name] = stratified_folds(domain.y, domain.groups, folds, seed, repeats)
    return Benchmark(Plan(checked, data, chosen, fold_of, int(seed), Workers(int(workers), scheduler or "")))


def _check_whole(name: str, value: Any, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} is a whole number from {low} to {high:,}, not {value!r}.")


def _by_name(given: Any, kind: str, example: str) -> Mapping[Any, Any]:
    if not isinstance(given, Mapping):
        names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [None]
        if not all(isinstance(name, str) for name in names):
            raise InputError(
                f"Give the {kind} as a list of names, such as [{example!r}], or as a dict by name."
            )
        given = {name: name for name in names}
    if not given:
        raise InputError(f"The list of {kind} is empty.")
    return given


def _learner(name: Any, given: Any, domains: Iterable[Domain]) -> Learner:
    if isinstance(given, Learner):
        return given
    if isinstance(given, str):
        if given not in LEARNERS:
            raise unknown("learner", given, LEARNERS)
        return LEARNERS[given]
    if isinstance(given, Classifier) and type(given).fit in (Classifier.fit, OfTrees.fit):
        try:
            _check_weights(given.class_weight, domains)
            return given.as_learner()
        except ValueError as error:
            raise InputError(f"In the learner {name!r}: {error}") from error
    raise InputError(
        f"The learner {name!r} is not one of distbias's own estimators, such as TreeClassifier(max_depth=3), so "
        "it takes no metric. compare_classifiers takes any classifier."
    )


def _check_weights(class_weight: Any, domains: Iterable[Domain]) -> None:
    """1 equals True, but where the classes are 1 and 2 it would name the wrong one."""
    if not isinstance(class_weight, dict) or all(isinstance(key, bool) for key in class_weight):
        return
    if any(domain.classes not in (("0", "1"), ("False", "True")) for domain in domains):
        raise InputError("The keys of class_weight are True, for the later of two classes, and False.")


def as_domain(name: str, given: Any) -> Domain:
    """One of `benchmark`'s data sets, checked, with its gaps marked and its copies grouped."""
    if isinstance(given, Domain):
        return given
    bundled = isinstance(given, str)
    if bundled:
        given = (*load_domain(given), None)
    if not isinstance(given, tuple | list) or len(given) not in (2, 3):
        raise InputError(f"Give the data set {name!r} as (X, y), as (X, y, groups), or by a bundled name.")
    try:
        X = plain_table(given[0])
        if not isinstance(X, pd.DataFrame):
            X = pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False)).add_prefix("x")
        classes, y = two_classes(given[1], len(X))
        if len(given) == 2:
            _check_no_subjects(X, y)
        groups = numbered_groups(given[2], len(y)) if len(given) == 3 else None
        groups, copies = join_copies(X, groups)
        domain = Domain(X, y, (str(classes[0]), str(classes[1])), groups, mark_gaps=True)
        _ = domain.examples  # which checks the columns
    except (ValueError, TypeError) as error:
        raise InputError(f"In the data set {name!r}: {error}") from error
    if copies and not bundled:
        warnings.warn(f"{name}: {copies}", InputWarning, stacklevel=4)
    return domain


def _check_no_subjects(X: pd.DataFrame, y: np.ndarray) -> None:
    named = X.set_axis([str(column) for column in X], axis=1)
    found = subject_columns(named, y, named[[]])
    if found:
        raise InputError(
            f"Rows with the same {found[0]!r} share a class, as a subject's rows do, and a learner would only recall "
            "it. Give that column as the groups of (X, y, groups); or give (X, y, None) if it is an ordinary feature."
        )


def _own_folds(name: str, domain: Domain, folds: Mapping[str, np.ndarray]) -> np.ndarray:
    fold_of = np.atleast_2d(folds.get(name, []))
    if fold_of.shape[1:] != domain.y.shape or fold_of.dtype.kind not in "iu" or fold_of.min() < -1:
        raise InputError(
            f"The folds of {name!r} must be whole numbers from -1, for its {len(domain.y)} rows."
        )
    count = fold_of.max() + 1
    for each in fold_of:
        if not count or len(np.unique(each[each >= 0])) < count or len(np.unique(each)) < 2:
            raise InputError(
                f"Each repeat of {name!r} needs the same folds, from 0, and rows outside each of them."
            )
    return fold_of.astype(np.int32)
