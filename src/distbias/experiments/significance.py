"""Is a difference real? Salzberg's (1997) protocol, for any classifiers on one table and for a whole study."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, product
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.utils import check_random_state, column_or_1d

from distbias.data.copies import join_copies
from distbias.engine.cross_validation import Domain, Key, check_groups
from distbias.engine.folds import BASELINE, Jobs, run_splits
from distbias.engine.study import Study
from distbias.engine.tuned_study import tune_study
from distbias.engine.tuning import Grid, outer_folds, tune_and_test
from distbias.errors import InputError, InputWarning, unknown
from distbias.experiments.noise import draws
from distbias.stats.corrected import corrected_pairs, robustly
from distbias.stats.paired import ADJUSTMENTS, TESTS, adjust, pairwise
from distbias.stats.scoring import SCORINGS, Scoring

# A tree has no beam, so its tuned setting is the depth.
GRIDS: dict[str, Grid] = {"rule": {"beam_width": [1, 3, 10, 30]}, "tree": {"max_depth": [2, 4, None]}}


@dataclass
class Comparison:
    """What `compare_classifiers` found."""

    accuracy: pd.Series  # percent, for each classifier; balanced, if that was the scoring
    pairs: pd.DataFrame  # a row of tests for each pair
    predictions: pd.DataFrame  # one for each example and classifier
    chosen: dict[str, list[dict[str, Any]]]  # the tuned settings in each fold
    summary: str = ""  # says so, if copies of rows were kept together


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
) -> Comparison:
    """Compare scikit-learn classifiers on one data set by Salzberg's protocol.

    Each example is predicted once. Salzberg's test counts wins and losses among the examples, and can take a
    learner's own randomness for a difference. So a difference is ``robust`` only if it also survives Nadeau and
    Bengio's corrected t-test on the folds.

    Copies of a row that chance cannot explain share a fold, as a subject's rows do. A warning and the result's
    ``summary`` then say so.

    Settings are tried on each third of a training set, after training on the other two. A classifier keeps its
    own setting unless the best one wins on all three thirds, and by the binomial test at 0.05. If its own is not
    in the grid, the best one is used unless it loses that clearly.

    Parameters
    ----------
    classifiers : dict
        Two or more classifiers, by name.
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
        Seeds the folds, which all classifiers share, with None too.
    scoring : {"accuracy", "balanced_accuracy"}
        What is tuned for, reported and tested. Balanced accuracy is the mean of the classes' accuracies, so a win
        on a rare class counts for more. The test then tosses a coin for each win or loss, at its weight.
    groups : array-like, optional
        Each row's subject. A subject's rows stay in one fold, in tuning too, and the test tosses one coin for
        their net lead. ``wins`` and ``losses`` still count rows.

    Returns
    -------
    Comparison
        With the score as ``accuracy``, in percent,  the tests in ``pairs``, the out-of-fold ``predictions``, and the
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
    y = np.asarray(pd.Series(column_or_1d(y)).infer_objects())
    if not isinstance(classifiers, Mapping) or len(classifiers) < 2:
        raise InputError("A comparison needs a dict of at least two classifiers, by name.")
    if (rows := X.shape[0] if hasattr(X, "shape") else len(X)) != len(y):
        raise InputError(f"X has {rows} rows and y has {len(y)} labels.")
    if not 0 < alpha < 1:
        raise InputError(f"alpha is a probability between 0 and 1, not {alpha!r}.")
    if not (isinstance(folds, Integral) and 2 <= int(folds) <= len(y)):
        raise InputError(f"folds is a whole number from 2 to the {len(y)} rows, not {folds!r}.")
    for kind, names, choices in (
        ("test", [test], TESTS),
        ("adjustment", [adjustment], ADJUSTMENTS),
        ("classifier", tune, classifiers),
    ):
        for name in names:
            if name not in choices:
                raise unknown(kind, name, choices)
    seed = (
        int(random_state)
        if isinstance(random_state, Integral)
        else check_random_state(random_state).randint(2**31)
    )
    groups, summary = join_copies(X, None if groups is None else _numbered(groups, y))
    if groups is not None:
        check_groups("The table", y, groups, folds)
    if summary:
        warnings.warn(summary, InputWarning, stacklevel=2)
    judge = Scoring(y, scoring, groups)
    outcomes = {
        name: tune_and_test(model, tune.get(name), X, y, folds, seed, judge)
        for name, model in classifiers.items()
    }
    predictions = pd.DataFrame({name: outcome.predictions for name, outcome in outcomes.items()})
    correct = predictions.eq(y, axis=0)
    pairs = adjust(pairwise(correct, test, judge), alpha, adjustment, comparisons)
    pairs = robustly(
        pairs,
        corrected_pairs(correct, outer_folds(y, folds, seed, judge.groups), judge),
        folds,
        alpha,
        adjustment,
        comparisons,
    )
    return Comparison(
        judge.scores(correct),
        pairs,
        predictions,
        {name: outcome.chosen for name, outcome in outcomes.items()},
        summary,
    )


def _numbered(groups: Any, y: np.ndarray) -> np.ndarray:
    groups = np.asarray(groups)
    if groups.ndim != 1 or len(groups) != len(y):
        raise InputError(
            f"groups names the subject of each of the {len(y)} rows, but has shape {groups.shape}."
        )
    numbers = pd.factorize(groups)[0]
    if (numbers < 0).any():
        raise InputError(
            f"groups is missing for {(numbers < 0).sum()} rows. Give each a subject, or drop them."
        )
    return numbers


class Tested(NamedTuple):
    accuracy: pd.DataFrame  # (learner, domain) by metric, and the baseline
    pairs: pd.DataFrame  # learner, domain, the columns of `Comparison.pairs`, and the noise floor
    chosen: pd.DataFrame  # learner, domain, metric, setting: a row for each fold


def compare_metrics(
    study: Study,
    alpha: float,
    learners: tuple[str, ...] = ("rule", "tree"),
    one_split: bool = False,
    scoring: str = "accuracy",
) -> Tested:
    """Every pair of distinct metrics and the baseline, on every domain. Bonferroni counts all of the tests.

    With `one_split`, the models are tuned as Salzberg describes.
    """
    seed = study.protocol.seed
    folds = study.protocol.folds
    tuned = tune_study(study, {learner: GRIDS[learner] for learner in learners}, scoring)
    judges = {name: Scoring(domain.y, scoring, domain.groups) for name, domain in study.domains.items()}
    fold_of = {name: outer_folds(judge.y, folds, seed, judge.groups) for name, judge in judges.items()}
    accuracy = {}
    counted = {}
    corrected = []
    noise: list[Any] = []
    for learner, (name, judge) in product(learners, judges.items()):
        runs = {metric: tuned[Key(learner, name, metric)] for metric in study.distinct}
        guesses = {metric: run.one_split if one_split else run.tuned for metric, run in runs.items()}
        correct = pd.DataFrame(guesses | {BASELINE: _majority(judge.y, fold_of[name])}).eq(judge.y, axis=0)
        accuracy[learner, name] = judge.scores(correct)
        counted[learner, name] = pairwise(correct, scoring=judge)
        corrected.append(corrected_pairs(correct, fold_of[name], judge))
        luck = {
            m: 100 * abs(judge.worth(r.default == judge.y).mean() - judge.worth(r.reseeded == judge.y).mean())
            for m, r in runs.items()
        }
        floors = [np.mean([luck[each] for each in pair if each in luck]) for pair in combinations(correct, 2)]
        noise += floors if draws(study.learners[learner]) else [np.nan] * len(floors)
    pairs = adjust(pd.concat(counted, names=["learner", "domain"]).droplevel(-1).reset_index(), alpha)
    chosen = [(*key, str(*setting.values())) for key, each in tuned.items() for setting in each.chosen]
    return Tested(
        pd.DataFrame(accuracy).T.rename_axis(["learner", "domain"]),
        robustly(pairs, pd.concat(corrected, ignore_index=True), folds, alpha).assign(floor=noise),
        pd.DataFrame(chosen, columns=[*Key._fields, "setting"]),
    )


def _majority(y: np.ndarray, fold_of: np.ndarray) -> np.ndarray:
    """For each row, the commoner class outside its fold."""
    lead = np.bincount(fold_of, 2 * y - 1)
    return (lead.sum() - lead > 0)[fold_of]


def class_accuracies(study: Study, scoring: str) -> pd.DataFrame:
    """The models of `compare_metrics`: both scores, the accuracy on each class, and the rows called positive."""
    guesses = {key: run.tuned for key, run in tune_study(study, GRIDS, scoring).items()}
    for name, domain in study.domains.items():
        majority = _majority(
            domain.y, outer_folds(domain.y, study.protocol.folds, study.protocol.seed, domain.groups)
        )
        guesses |= {Key(learner, name, BASELINE): majority for learner in GRIDS}
    rows = []
    for key, guess in sorted(guesses.items(), key=lambda item: item[0][:2]):
        right = guess == (y := study.domains[key.domain].y)
        each = 100 * right[y].mean(), 100 * right[~y].mean()
        rows.append((*key, 100 * right.mean(), np.mean(each), *each, guess.sum()))
    return pd.DataFrame(
        rows, columns=[*Key._fields, *SCORINGS, "on_positives", "on_negatives", "called_positive"]
    )


def tuning_effects(study: Study) -> pd.DataFrame:
    """For each learner, domain and metric: the accuracy with the default setting, and with each way to tune."""
    rows = [
        (
            *key,
            *(
                100 * np.mean(each == study.domains[key.domain].y)
                for each in (run.default, run.one_split, run.tuned)
            ),
        )
        for key, run in tune_study(study, GRIDS).items()
    ]
    return pd.DataFrame(rows, columns=[*Key._fields, "default", "one split", "tuned"])


def disjoint_samples(study: Study, domain: Domain, each: int = 5) -> pd.DataFrame:
    """Salzberg's alternative: each metric gets its own samples, so the accuracies are independent.

    Returns a column of `each` rule accuracies for each metric, or no rows if the domain is too small.
    """
    metrics = list(study.distinct)
    seed = study.protocol.seed
    accuracy: dict[str, list[float]] = {metric: [] for metric in metrics}
    if domain.groups is None and min(domain.totals) >= 6 * each * len(metrics):
        blocks = StratifiedKFold(each * len(metrics), shuffle=True, random_state=seed).split(
            domain.y, domain.y
        )
        for metric, (_, block) in zip(metrics * each, blocks, strict=True):
            train, test = train_test_split(
                block, test_size=1 / 3, stratify=domain.y[block], random_state=seed
            )
            jobs: Jobs = [(study.rule, study.metrics[metric])]
            (predicted,) = run_splits(domain.table, domain.y, [(train, test)], seed, jobs)
            accuracy[metric].append(100 * np.mean(predicted == domain.y[test]))
    return pd.DataFrame(accuracy)
