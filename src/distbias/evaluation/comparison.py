"""Is a difference real? Salzberg's (1997) protocol, for any scikit-learn classifiers on one table."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from distbias.data.domain import Domain
from distbias.errors import InputError, InputWarning, unknown
from distbias.evaluation.arguments import check_alpha, kept_columns, named_learner
from distbias.evaluation.cache import Arrays
from distbias.evaluation.folds import check_groups, stratified_folds
from distbias.evaluation.plan import Plan
from distbias.evaluation.scores import predictions_in
from distbias.evaluation.tuning import Tuned
from distbias.evaluation.workers import Workers
from distbias.learners.base import Grid
from distbias.learners.foreign import Foreign
from distbias.stats.corrected import judged, pairwise
from distbias.stats.paired import ADJUSTMENTS, TESTS
from distbias.stats.scoring import Scoring


@dataclass
class Comparison:
    """What `compare_classifiers` found."""

    accuracy: pd.Series  # percent, for each classifier; balanced, if that was the scoring
    pairs: pd.DataFrame  # a row of tests for each pair
    predictions: pd.DataFrame  # one for each example and classifier
    chosen: dict[str, list[dict[str, Any]]]  # the tuned settings in each fold
    summary: str = ""  # says so, if copies or subjects were found and kept together


def compare_classifiers(
    classifiers: Mapping[str, BaseEstimator],
    X: Any,
    y: Any,
    *,
    tune: Mapping[str, Grid] | None = None,
    folds: int = 10,
    test: str = "binomial",
    adjustment: str = "bonferroni",
    comparisons: int = 0,
    alpha: float = 0.05,
    random_state: int | None = 0,
    scoring: str = "accuracy",
    groups: Any = None,
    keep: Iterable[str] = (),
) -> Comparison:
    """Compare scikit-learn classifiers on one data set by Salzberg's protocol.

    Each example is predicted once. Salzberg's test counts wins and losses among the examples, and can take a
    learner's own randomness for a difference. So a difference is ``robust`` only if it also survives Nadeau and
    Bengio's corrected t-test on the folds.

    The table is checked for copies, subjects and row numbers, as in `benchmark`. If rows are kept together that you
    did not group, a warning and the result's ``summary`` say so. A classifier that fails is left out with a
    warning, as long as two remain.

    Settings are tried on each third of a training set, after training on the other two. A classifier keeps its
    own setting unless the best one wins on all three thirds, and by the binomial test at 0.05. If its own is not
    in the grid, the best one is used unless it loses that clearly.

    Parameters
    ----------
    classifiers : dict
        Two or more classifiers, by name. Each is run as one of `benchmark`'s baselines is.
    X, y
        The data, with any number of classes that the classifiers take. For classifiers that take a precomputed
        kernel or distance, X is the square matrix of all rows against all.
    tune : dict, optional
        For a classifier's name, the settings to try, as ``{"parameter": [values]}``.
    folds : int
    test : {"binomial", "mcnemar"}
    adjustment : {"bonferroni", "sidak", "holm"}
    comparisons : int
        The number of tests in the whole study, if it has more than these pairs (other data sets, say).
    alpha : float
        The accepted chance of any false finding.
    random_state : int, optional
        Seeds the folds, which all classifiers share, with None too. It also seeds a classifier that has no seed.
    scoring : {"accuracy", "balanced_accuracy"}
        What is tuned for, reported and tested. Balanced accuracy is the mean of the classes' accuracies, so a win
        on a rare class counts for more. The test then tosses a coin for each win or loss, at its weight.
    groups : array-like, optional
        Each row's subject. A subject's rows stay in one fold, in tuning too, and the test tosses one coin for
        their net lead. ``wins`` and ``losses`` still count rows.
    keep : list of str
        As for `benchmark`.

    Returns
    -------
    Comparison
        With the score as ``accuracy``, in percent, the tests in ``pairs``, the out-of-fold ``predictions``, and the
        settings ``chosen`` in each fold. ``pairs`` has Salzberg's test in ``wins``, ``losses``, ``p``,
        ``p_adjusted`` and ``significant``; the corrected test in ``p_corrected``, ``p_corrected_adjusted`` and
        ``robust``; and, in points, the first's lead as ``gap`` and roughly the smallest ``detectable`` one.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from distbias import SingleRuleClassifier, load_domain
    >>> rivals = {"rule": SingleRuleClassifier(), "majority": DummyClassifier()}
    >>> found = compare_classifiers(rivals, *load_domain("voting"), tune={"rule": {"beam_width": [1, 10]}})
    >>> found.pairs["robust"].tolist()
    [True]
    """
    tune = tune or {}
    if not isinstance(classifiers, Mapping) or len(classifiers) < 2:
        raise InputError("A comparison needs a dict of at least two classifiers, by name.")
    check_alpha(alpha)
    if test not in TESTS:
        raise unknown("test", test, TESTS)
    if adjustment not in ADJUSTMENTS:
        raise unknown("adjustment", adjustment, ADJUSTMENTS)
    for name in tune:
        if name not in classifiers:
            raise unknown("classifier", name, classifiers)
    seed = (
        int(random_state)
        if isinstance(random_state, Integral)
        else check_random_state(random_state).randint(2**31)
    )
    domain = Domain.of(X, y, groups, kept_columns(keep))
    if not (isinstance(folds, Integral) and 2 <= int(folds) <= len(domain.y)):
        raise InputError(f"folds is a whole number from 2 to the {len(domain.y)} rows, not {folds!r}.")
    check_groups("The table", domain, folds)
    if domain.summary:
        warnings.warn(domain.summary, InputWarning, stacklevel=2)
    judge = Scoring(domain.y, scoring, domain.groups)
    fold_of = stratified_folds(domain.y, domain.groups, folds, seed)
    rivals: dict[str, Any] = {}
    for name, classifier in classifiers.items():
        with named_learner("classifier", name):
            learner = replace(Foreign.of(classifier), orders=False)
            rivals[name] = Tuned(learner, seed, scoring, tried=tune.get(name))
    plan = Plan({}, {"the table": domain}, {}, {"the table": fold_of}, seed, Workers(), rivals)
    results = _without_failures({key.metric: result for key, result in plan.run().items()})
    guesses = pd.DataFrame({name: predictions_in(each, len(domain.y))[0] for name, each in results.items()})
    correct = guesses.eq(domain.y, axis=0)
    pairs = judged(pairwise(correct, fold_of[0], judge, test), folds, alpha, adjustment, comparisons)
    chosen = {}
    for name, result in results.items():
        chosen[name] = [dict(rivals[name].options.settings[place]) for place in result["setting"][0]]
    predictions = pd.DataFrame({name: domain.labels[guesses[name].astype(int)] for name in guesses})
    return Comparison(judge.scores(correct), pairs, predictions, chosen, domain.summary)


def _without_failures(results: dict[str, Arrays]) -> dict[str, Arrays]:
    good = {name: result for name, result in results.items() if "failure" not in result}
    failures = [
        f"The classifier {name!r} failed: {results[name]['failure']}" for name in results if name not in good
    ]
    if len(good) < 2:
        raise InputError("\n".join(failures))
    for failure in failures:
        warnings.warn(f"{failure}\nIt is left out.", InputWarning, stacklevel=3)
    return good
