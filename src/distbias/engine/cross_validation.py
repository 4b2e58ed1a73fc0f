"""Repeated stratified cross-validation, in which every learner and metric sees the same folds."""

import hashlib
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import product
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from distbias.engine import cache
from distbias.engine.folds import Jobs, Repeat, run_repeats
from distbias.engine.progress import progress
from distbias.engine.workers import Workers, turn
from distbias.errors import InputError
from distbias.geometry.plane import check_totals
from distbias.learners.base import Learner
from distbias.learners.booleans import Encoded
from distbias.learners.columns import Columns
from distbias.learners.training import Training
from distbias.metrics.checked import Checked

WORTH_WORKERS = 5000  # models; fewer are fitted before workers have started


@dataclass
class Domain:
    X: pd.DataFrame
    y: np.ndarray
    classes: tuple[str, str]  # in words: the negative class, then the positive
    groups: np.ndarray | None = None  # a number for each row: rows with the same one share a fold
    mark_gaps: bool = False  # whether "is missing" is a boolean. The paper has none
    _wholes: dict[tuple[Any, ...], Training] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, X: pd.DataFrame, y: pd.Series, classes: tuple[str, str] | None = None) -> "Domain":
        return cls(X, y.to_numpy(dtype=bool), classes or (f"not {y.name}", str(y.name)))

    @property
    def totals(self) -> tuple[int, int]:
        return int(self.y.sum()), int((~self.y).sum())

    @cached_property
    def table(self) -> Encoded:
        return Columns.of(self.X, self.mark_gaps).encode(self.X)

    @cached_property
    def digest(self) -> str:
        """Of the content alone: a renamed or resaved file has the same one."""
        table = self.table
        digest = hashlib.sha256(repr([(column.kind, column.values) for column in table.columns]).encode())
        for array in (
            self.y,
            table.codes.T,
            *table.numbers.values(),
            *[self.groups] * (self.groups is not None),
        ):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def whole(self, encoding: str, seed: int, class_weight: Any = None) -> Training:
        """All of the rows as one training set, prepared once."""
        if (key := (encoding, seed, class_weight)) not in self._wholes:
            self._wholes[key] = Training(self.table, self.y, np.arange(len(self.y)), *key)
        return self._wholes[key]


class Protocol(NamedTuple):
    seed: int = 0
    repeats: int = 10
    folds: int = 10


class Key(NamedTuple):
    learner: str
    domain: str
    metric: str


@dataclass
class Results:
    """`frame` has a row for each learner, domain, metric and repeat: accuracy in percent, the models' traits, and
    `balanced`, the mean of the two classes' accuracies."""

    frame: pd.DataFrame
    predictions: dict[tuple[str, str, str], np.ndarray]  # by Key: repeats by rows

    def mean(self, learner: str, column: str = "accuracy") -> pd.DataFrame:
        """Domains by metrics."""
        return self._wide(learner, column, "mean")

    def sd(self, learner: str) -> pd.DataFrame:
        """The standard deviation of accuracy over the repeats."""
        return self._wide(learner, "accuracy", "std")

    def _wide(self, learner: str, column: str, statistic: str) -> pd.DataFrame:
        rows = self.frame[self.frame["learner"] == learner]
        cells = rows.groupby(["domain", "metric"], sort=False)[column].agg(statistic)
        return cells.unstack().loc[rows["domain"].unique(), rows["metric"].unique()]


def check_size(name: str, domain: Domain, folds: int) -> None:
    P, N = domain.totals
    if min(P, N) < 3 or max(P, N) < folds:
        raise InputError(
            f"{name} has {P} positive and {N} negative examples. Cross-validation with {folds} folds needs "
            f"at least 3 of each class and {folds} of one."
        )
    check_totals((P, N))
    if domain.groups is not None:
        check_groups(name, domain.y, domain.groups, folds)


def check_groups(name: str, y: np.ndarray, groups: np.ndarray, folds: int) -> None:
    count = len(pd.unique(groups))
    fewest = pd.Series(groups).groupby(y).nunique().min()
    if count < folds or fewest < 3:
        raise InputError(
            f"{name} has {count} groups (subjects, or rows with their copies), and one class occurs in "
            f"{fewest} of them. Cross-validation with {folds} folds needs at least {folds} groups, and each "
            "class in 3. Fewer folds need fewer groups."
        )


def stratified_folds(y: np.ndarray, protocol: Protocol, groups: np.ndarray | None = None) -> np.ndarray:
    """The fold of each row, in each repeat."""
    if groups is not None:
        generator = np.random.default_rng(protocol.seed)
        return np.array([_group_folds(y, groups, protocol.folds, generator) for _ in range(protocol.repeats)])
    if (
        y.dtype == bool and len(y) * protocol.repeats <= 10**6
    ):  # a chapter asks for the same folds again and again
        return _remembered_folds(y.tobytes(), protocol).copy()
    return _row_folds(y, protocol)


@lru_cache(maxsize=256)
def _remembered_folds(y: bytes, protocol: Protocol) -> np.ndarray:
    return _row_folds(np.frombuffer(y, bool), protocol)


def _row_folds(y: np.ndarray, protocol: Protocol) -> np.ndarray:
    from sklearn.model_selection import RepeatedStratifiedKFold

    splitter = RepeatedStratifiedKFold(
        n_splits=protocol.folds, n_repeats=protocol.repeats, random_state=protocol.seed
    )
    fold_of = np.empty((protocol.repeats, len(y)), np.int32)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # zoo has 5 positives for 10 folds
        for i, (_, test) in enumerate(splitter.split(y, y)):
            fold_of[i // protocol.folds, test] = i % protocol.folds
    return fold_of


def _group_folds(y: np.ndarray, groups: np.ndarray, folds: int, generator: np.random.Generator) -> np.ndarray:
    """Deal the groups out, roughly the largest first, each to the fold that has least of its classes.

    scikit-learn's StratifiedGroupKFold can leave a fold empty, or a rare class all in one fold.
    """
    groups = pd.factorize(groups)[0]
    classes = pd.factorize(y)[0]
    shares = np.zeros((groups.max() + 1, classes.max() + 1))
    np.add.at(shares, (groups, classes), 1 / np.bincount(classes)[classes])
    held = np.zeros((folds, shares.shape[1]))
    fold_of = np.empty(len(shares), np.int32)
    for group in np.argsort(-shares.max(axis=1) * generator.uniform(0.5, 1.5, len(shares))):
        fold_of[group] = np.argmin(held @ (shares[group] + 1e-9 * shares[group].max()))
        held[fold_of[group]] += shares[group]
    return fold_of[groups]


def equal_folds(y: np.ndarray, protocol: Protocol, groups: np.ndarray | None = None) -> np.ndarray:
    """Folds that all hold the same number of each class. The remainders are in fold -1, and never tested."""
    fold_of = stratified_folds(y, protocol, groups)
    if groups is not None:  # evening them out would part a group
        return fold_of
    generator = np.random.default_rng(protocol.seed)
    for folds, members in product(fold_of, (y, ~y)):
        for fold in range(protocol.folds):
            rows = generator.permutation(np.flatnonzero(members & (folds == fold)))
            folds[rows[members.sum() // protocol.folds :]] = -1
    return fold_of


@contextmanager
def look_up(
    entries: Mapping[Key, cache.Entry | None],
) -> Iterator[tuple[dict[Key, Any], dict[str, list[Key]]]]:
    """What the cache has for each key, or None; and for each domain, the keys that are ours to compute."""
    done = {key: cache.load(entry) for key, entry in entries.items()}
    with turn() if None in done.values() else nullcontext():
        missing: dict[str, list[Key]] = {}
        for key, entry in entries.items():
            done[key] = done[key] or cache.load(entry)
            if done[key] is None:
                missing.setdefault(key.domain, []).append(key)
        yield done, missing


def cross_validate(
    domains: Mapping[str, Domain],
    learners: Mapping[str, Learner],
    metrics: Mapping[str, Checked],
    protocol: Protocol,
    workers: Workers,
    equal: bool = False,
) -> Results:
    """Run what the cache lacks. Each domain is stored as it finishes, so a crash loses little.

    With `equal`, the folds are `equal_folds`, and accuracy is over the rows that they test.
    """
    code = cache.code_digest(__file__)
    entries = {
        Key(learner, name, metric): cache.entry(
            [metrics[metric]], code, learners[learner], domain.digest, protocol, equal
        )
        for learner, (name, domain), metric in product(learners, domains.items(), metrics)
    }
    with look_up(entries) as (done, missing):
        jobs = {
            name: [(learners[key.learner], metrics[key.metric]) for key in keys]
            for name, keys in missing.items()
        }
        for name, results in _compute(domains, jobs, protocol, workers, equal) if jobs else ():
            for key, result in zip(missing[name], results, strict=True):
                done[key] = result
                cache.store(entries[key], result)
    return _tidy(done, domains)


def _compute(
    domains: Mapping[str, Domain], jobs: Mapping[str, Jobs], protocol: Protocol, workers: Workers, equal: bool
) -> Iterator[tuple[str, list[cache.Arrays]]]:
    """For each domain as it finishes, each job's result."""
    split = equal_folds if equal else stratified_folds
    work = {name: len(each) * (30_000 + domains[name].X.size) for name, each in jobs.items()}
    total = sum(work.values())
    hands = 16 if workers.scheduler else workers.hands
    folds = {}
    # A worker scores a plane once for all the repeats that it has, so a domain is shared out only if it is large.
    pieces = {name: min(ceil(2 * hands * work[name] / total), protocol.repeats) for name in jobs}
    names = sorted(jobs, key=lambda name: -work[name] / pieces[name])

    def tasks() -> Iterator[tuple[object, ...]]:
        for name in names:
            domain = domains[name]
            folds[name] = split(domain.y, protocol, domain.groups)
            for repeats in np.array_split(range(protocol.repeats), pieces[name]):
                yield (
                    domain.table,
                    domain.y,
                    {int(r): folds[name][r] for r in repeats},
                    protocol.seed,
                    jobs[name],
                )

    fits = sum(map(len, jobs.values())) * protocol.repeats * protocol.folds
    small = fits < WORTH_WORKERS and max(len(domains[name].y) for name in jobs) < 20_000
    finished = workers.map(run_repeats, tasks(), small)
    with progress("Cross-validating", total) as bar:
        for name in names:
            repeats: list[Repeat] = []
            for _ in range(pieces[name]):
                repeats += next(finished)
                bar.update(work[name] / pieces[name])
            tested = folds.pop(name) >= 0
            yield name, [_result(repeats, job, domains[name].y, tested) for job in range(len(jobs[name]))]
    next(finished, None)  # lets the workers go


def _result(repeats: list[Repeat], job: int, y: np.ndarray, tested: np.ndarray) -> cache.Arrays:
    """The predictions as bits, and each score and trait over the repeats."""
    guesses = np.array([repeat.predictions[job] for repeat in repeats])
    right = (guesses == y) & tested
    positives, negatives, both = (
        np.count_nonzero(right & rows, axis=1) / np.count_nonzero(rows, axis=1).clip(1)
        for rows in (tested & y, tested & ~y, tested)
    )
    traits = {name: np.array([each.traits[job][name] for each in repeats]) for name in repeats[0].traits[job]}
    return {
        "packed": np.packbits(guesses, axis=1),
        "accuracy": 100 * both,
        **traits,
        "balanced": 50 * (positives + negatives),
    }


def _tidy(done: dict[Key, cache.Arrays], domains: Mapping[str, Domain]) -> Results:
    rows = []
    for key, result in done.items():
        scores = {name: values.tolist() for name, values in result.items() if name != "packed"}
        for repeat in range(len(result["packed"])):
            row = {name: values[repeat] for name, values in scores.items()}
            rows.append(key._asdict() | {"repeat": repeat} | row)
    predictions: dict[tuple[str, str, str], np.ndarray] = {
        key: np.unpackbits(each["packed"], axis=1, count=len(domains[key.domain].y)).view(bool)
        for key, each in done.items()
    }
    return Results(pd.DataFrame(rows), predictions)
