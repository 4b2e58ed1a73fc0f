"""The one way to evaluate metrics."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from distbias.data.domain import as_domain
from distbias.errors import InputWarning, about
from distbias.evaluation.arguments import as_baselines, as_learner, by_name, check_whole, kept_columns
from distbias.evaluation.folds import check_size, own_folds, stratified_folds
from distbias.evaluation.plan import Plan
from distbias.evaluation.result import Benchmark
from distbias.evaluation.workers import Workers
from distbias.metrics import Metrics, checked_metrics


def benchmark(
    metrics: Metrics,
    domains: Iterable[str] | Mapping[str, Any],
    learners: Iterable[str] | Mapping[Any, Any] = ("tree",),
    *,
    baselines: Mapping[str, Any] | None = None,
    keep: Iterable[str] = (),
    repeats: int = 10,
    folds: int | Mapping[str, np.ndarray] = 10,
    seed: int = 0,
    workers: int = 0,
    scheduler: str | None = None,
) -> Benchmark:
    """Cross-validate every metric with every learner on every data set, all on the same stratified folds.

    Copies of a row that chance cannot explain share a fold, as a subject's rows do. A column that seems to mark
    subjects, or to number rows that were sorted by class, is refused. Results of built-in metrics in our own
    estimators are kept in the cache. Others are not, since your code may read anything.

    Parameters
    ----------
    metrics : list or dict
        Names, or functions of ``(p, n, P, N)``. A dict gives them the names to show.
    domains : list or dict
        Names from `domain_names`; or a dict whose values are such names, ``(X, y)`` or ``(X, y, groups)``. X and y
        are as the estimators take them, with two classes. `groups` names each row's subject, or is None if the
        rows have none. A table from `read_table` brings its own.
    learners : list or dict
        Of ``"feature"``, ``"rule"``, ``"rule_list"``, ``"tree"`` and ``"forest"``; or a dict whose values are such
        names or distbias's estimators. Each metric takes the place of an estimator's own. In a `class_weight` dict,
        True stands for the later of each data set's two classes, and False for the other. A value may also be any
        classifier that holds such estimators, such as a pipeline or an ensemble. It is run as a baseline is.
    baselines : dict, optional
        Any scikit-learn classifiers, by name. Each stands after the metrics in every learner's tables, tests and
        plots. It gets X and y as they are. If it refuses them, it gets a column of 0s and 1s for each label, and
        then the training rows' median in each gap. One that has no ``random_state`` is seeded. If it fails, a
        warning names it and the data set, and only its own scores there are missing.
    keep : list of str
        Columns that are ordinary features, though they look like subjects or row numbers. An array's are
        ``"x0"``, ``"x1"`` and so on.
    repeats : int
        Of the cross-validation, up to 10,000.
    folds : int or dict
        The folds in each repeat. Or your own, in place of `repeats` too: for each data set, an array of repeats
        by rows that holds each row's fold, from 0, or -1 for a row that is never tested. Folds that part a
        subject's rows are refused, and a copy of a row moves to the fold of the first.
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
    check_whole("repeats", repeats, 1, 10_000)
    check_whole("seed", seed, 0, 2**32 - 1)
    check_whole("workers", workers, 0, 1024)
    checked = checked_metrics(metrics)
    rivals = as_baselines(baselines, checked)
    kept = kept_columns(keep)
    data = {}
    for name, given in by_name(domains, "data sets", "heart").items():
        data[str(name)] = domain = as_domain(name, given, kept)
        if domain.summary and isinstance(given, tuple | list):
            warnings.warn(f"{name}: {domain.summary}", InputWarning, stacklevel=2)
    learners = by_name(learners, "learners", "tree")
    chosen = {name: as_learner(name, each, data.values()) for name, each in learners.items()}
    fold_of = {}
    for name, domain in data.items():
        if not all(learner.core.is_foreign for learner in chosen.values()):
            with about("data set", name):
                _ = domain.examples  # which checks the columns
        if isinstance(folds, Mapping):
            fold_of[name] = own_folds(name, domain, folds.get(name, []))
        else:
            check_whole("folds", folds, 2, 10**9)
            check_size(name, domain, folds)
            fold_of[name] = stratified_folds(domain.y, domain.groups, folds, seed, repeats)
    hands = Workers(int(workers), scheduler or "")
    found = Benchmark(Plan(checked, data, chosen, fold_of, int(seed), hands, rivals))
    for failure in found.failures:
        warnings.warn(failure, InputWarning, stacklevel=2)
    return found
