"""A whole study, tuned as `tune_and_test` tunes, without an estimator for each fit."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from distbias.engine import cache
from distbias.engine.cross_validation import Key
from distbias.engine.folds import Jobs, run_splits
from distbias.engine.study import Study
from distbias.engine.tuning import Grid, candidates, choose, outer_folds, thirds
from distbias.learners.base import Reseeded


class Tunings(NamedTuple):
    """Each example's prediction, under each way of setting a learner."""

    tuned: np.ndarray
    one_split: np.ndarray  # the best setting on Salzberg's one split, whatever its lead
    default: np.ndarray
    reseeded: np.ndarray  # the default under another seed
    chosen: list[dict[str, Any]]


def tune_study(study: Study, grids: Mapping[str, Grid]) -> dict[Key, Tunings]:
    """What `tune_and_test` gives, for each learner that has a grid, on each domain, under each distinct metric.

    All settings and metrics share the booleans of a split, which an estimator would make again for each fit.
    """
    seed, folds, code = study.protocol.seed, study.protocol.folds, cache.code_digest(__file__)
    learners: dict[str, Any] = study.learners
    plans = {
        name: candidates(grid, {key: getattr(learners[name], key) for key in grid})
        for name, grid in grids.items()
    }
    entries = {
        Key(name, place, metric): cache.entry(
            code, learners[name], plans[name], domain.digest, checked.digest, folds, seed
        )
        for name, (place, domain), (metric, checked) in product(
            grids, study.domains.items(), study.distinct.items()
        )
    }
    done = {key: cache.load(entry) for key, entry in entries.items()}
    missing: dict[str, list[Key]] = {}
    for key in (key for key, result in done.items() if result is None):
        missing.setdefault(key.domain, []).append(key)
    fold_of = {place: outer_folds(study.domains[place].y, folds, seed) for place in missing}

    def task(place: str, fold: int) -> tuple[object, ...]:
        domain, jobs = study.domains[place], Jobs()
        for key in missing[place]:
            learner = learners[key.learner]
            variants = [*(replace(learner, **each) for each in plans[key.learner][0]), Reseeded(learner)]
            jobs += [(variant, study.metrics[key.metric]) for variant in variants]
        train, test = np.flatnonzero(fold_of[place] != fold), np.flatnonzero(fold_of[place] == fold)
        inner = thirds(train, domain.y, seed)
        tuning_rows[place, fold] = [rows for _, rows in inner]
        return domain.table, domain.y, [*inner, (train, test)], seed, jobs

    tuning_rows: dict[tuple[str, int], list[np.ndarray]] = {}
    steps = list(product(missing, range(folds)))
    small = sum(study.domains[place].X.size for place in missing) < 25_000
    finished = study.workers.map(run_splits, (task(*step) for step in steps), small)
    # The bar shows on a terminal only, so never in a notebook.
    for (*inner, outer), (place, fold) in zip(
        tqdm(finished, "Testing", len(steps), leave=False, disable=None), steps, strict=True
    ):
        y, first = study.domains[place].y, 0
        right = [
            guesses == y[rows] for guesses, rows in zip(inner, tuning_rows.pop((place, fold)), strict=True)
        ]
        for key in missing[place]:
            settings, default, offered = plans[key.learner]
            mine = slice(first, first := first + len(settings) + 1)
            trials = [third[mine][:-1] for third in right]
            best, hasty = (
                choose(trials, default, offered),
                trials[0][: len(settings) - (not offered)].sum(axis=1).argmax(),
            )
            done[key] = done[key] or (np.empty((4, len(y)), bool), [])
            predictions, chosen = done[key]
            predictions[:, fold_of[place] == fold] = outer[mine][[best, hasty, default, -1]]
            chosen.append(settings[best])
            if fold == folds - 1:
                cache.store(entries[key], done[key])
    return {key: Tunings._make([*predictions, chosen]) for key, (predictions, chosen) in done.items()}
