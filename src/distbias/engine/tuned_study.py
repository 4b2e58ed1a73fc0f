"""A whole study, tuned as `tune_and_test` tunes, without an estimator for each fit."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np

from distbias.engine import cache
from distbias.engine.cross_validation import Key, look_up
from distbias.engine.folds import Jobs, run_splits
from distbias.engine.progress import progress
from distbias.engine.study import Study
from distbias.engine.tuning import Grid, candidates, choose, outer_folds, thirds
from distbias.learners.base import Reseeded
from distbias.learners.booleans import Encoded
from distbias.stats.scoring import Scoring


class Tunings(NamedTuple):
    """Each example's prediction, under each way of setting a learner."""

    tuned: np.ndarray
    one_split: np.ndarray  # the best setting on Salzberg's one split, whatever its lead
    default: np.ndarray
    reseeded: np.ndarray  # the default under another seed
    chosen: list[dict[str, Any]]


class Trial(NamedTuple):
    """One learner under one metric: each setting to try, and last the default under another seed."""

    jobs: Jobs
    default: int
    offered: bool


def tune_fold(
    table: Encoded, scoring: Scoring, tested: np.ndarray, seed: int, trials: list[Trial]
) -> list[tuple[int, np.ndarray]]:
    """For each trial: the setting chosen, and the four predictions of `Tunings` for the `tested` rows."""
    y = scoring.y
    train = np.flatnonzero(~tested)
    test = np.flatnonzero(tested)
    inner = thirds(train, y, seed, scoring.groups)
    jobs = [trial.jobs[:-1] for trial in trials]
    guesses = run_splits(table, y, inner, seed, list(chain(*jobs)))
    ends = np.cumsum(list(map(len, jobs)))[:-1]
    right = [np.split(each == y[rows], ends) for each, (_, rows) in zip(guesses, inner, strict=True)]
    chosen = []
    finals = Jobs()
    for trial, *parts in zip(trials, *right, strict=True):
        credit = [scoring.credit(part, rows) for part, (_, rows) in zip(parts, inner, strict=True)]
        chosen.append(choose(credit, trial.default, trial.offered))
        hasty = credit[0][: None if trial.offered else -1].sum(axis=1).round(6).argmax()
        finals += [trial.jobs[i] for i in (chosen[-1], hasty, trial.default, -1)]
    distinct = list(dict.fromkeys(finals))
    (outer,) = run_splits(table, y, [(train, test)], seed, distinct)
    return list(zip(chosen, np.split(outer[list(map(distinct.index, finals))], len(trials)), strict=True))


def tune_study(study: Study, grids: Mapping[str, Grid], scoring: str = "accuracy") -> dict[Key, Tunings]:
    """What `tune_and_test` gives, for each learner that has a grid, on each domain, under each distinct metric.

    All settings and metrics share the booleans of a split, which an estimator would make again for each fit.
    """
    seed = study.protocol.seed
    folds = study.protocol.folds
    code = cache.code_digest(__file__)
    learners: dict[str, Any] = study.learners
    plans = {
        name: candidates(grid, {key: getattr(learners[name], key) for key in grid})
        for name, grid in grids.items()
    }
    entries = {
        Key(name, place, metric): cache.entry(
            [checked], code, learners[name], plans[name], domain.digest, folds, seed, scoring
        )
        for name, (place, domain), (metric, checked) in product(
            grids, study.domains.items(), study.distinct.items()
        )
    }

    def trial(key: Key) -> Trial:
        learner = learners[key.learner]
        settings, default, offered = plans[key.learner]
        variants = [*(replace(learner, **each) for each in settings), Reseeded(learner)]
        return Trial([(variant, study.metrics[key.metric]) for variant in variants], default, offered)

    with look_up(entries) as (done, missing):
        trials = {place: list(map(trial, keys)) for place, keys in missing.items()}
        for place, results in _compute(study, trials, scoring):
            for key, (predictions, chosen) in zip(missing[place], results, strict=True):
                done[key] = {"predictions": predictions, "chosen": np.array(chosen)}
                cache.store(entries[key], done[key])
    tunings = {}
    for key, result in done.items():
        settings = plans[key.learner][0]
        tunings[key] = Tunings._make([*result["predictions"], [settings[best] for best in result["chosen"]]])
    return tunings


def _compute(
    study: Study, trials: Mapping[str, list[Trial]], scoring: str
) -> Iterator[tuple[str, list[Any]]]:
    """For each domain as it finishes, each trial's predictions and the setting that it chose in each fold."""
    seed, _, folds = study.protocol
    domains = {place: study.domains[place] for place in trials}
    fold_of = {place: outer_folds(each.y, folds, seed, each.groups) for place, each in domains.items()}
    tasks = (
        (each.table, Scoring(each.y, scoring, each.groups), fold_of[place] == fold, seed, trials[place])
        for (place, each), fold in product(domains.items(), range(folds))
    )
    finished = study.workers.map(
        tune_fold, tasks, small=sum(each.X.size for each in domains.values()) < 25_000
    )
    with progress("Tuning and testing", len(domains) * folds) as bar:
        for place, domain in domains.items():
            results: list[Any] = [(np.empty((4, len(domain.y)), bool), []) for _ in trials[place]]
            for fold in range(folds):
                tested = np.flatnonzero(fold_of[place] == fold)
                for (predictions, chosen), (best, guesses) in zip(results, next(finished), strict=True):
                    predictions[:, tested] = guesses
                    chosen.append(best)
                bar.update()
            yield place, results
    next(finished, None)  # lets the workers go
