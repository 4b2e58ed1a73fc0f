"""Repeated stratified cross-validation, in which every learner and metric sees the same folds."""

import hashlib
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from distbias.engine import cache
from distbias.engine.folds import run_repeat
from distbias.engine.workers import Workers
from distbias.errors import InputError
from distbias.learners.base import Learner
from distbias.learners.booleans import Encoded
from distbias.learners.columns import Columns
from distbias.learners.training import Training
from distbias.metrics.checked import Checked

WORTH_WORKERS = 3000  # models; fewer are fitted before workers have started


@dataclass
class Domain:
    X: pd.DataFrame
    y: np.ndarray
    classes: tuple[str, str]  # in words: the negative class, then the positive
    _wholes: dict[tuple[str, int], Training] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, X: pd.DataFrame, y: pd.Series, classes: tuple[str, str] | None = None) -> "Domain":
        return cls(X, y.to_numpy(dtype=bool), classes or (f"not {y.name}", str(y.name)))

    @property
    def totals(self) -> tuple[int, int]:
        return int(self.y.sum()), int((~self.y).sum())

    @cached_property
    def table(self) -> Encoded:
        return Columns.of(self.X).encode(self.X)

    @cached_property
    def digest(self) -> str:
        """Of the content alone: a renamed or resaved file has the same one."""
        table = self.table
        digest = hashlib.sha256(repr([(column.kind, column.values) for column in table.columns]).encode())
        for array in (self.y, table.codes.T, *table.numbers.values()):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def whole(self, encoding: str, seed: int) -> Training:
        """All of the rows as one training set, prepared once."""
        if (encoding, seed) not in self._wholes:
            self._wholes[encoding, seed] = Training(
                self.table, self.y, np.arange(len(self.y)), encoding, seed
            )
        return self._wholes[encoding, seed]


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
    """`frame` has a row for each learner, domain, metric and repeat: accuracy in percent, and the models' traits."""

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


def stratified_folds(y: np.ndarray, protocol: Protocol) -> np.ndarray:
    """The fold of each row, in each repeat."""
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


def equal_folds(y: np.ndarray, protocol: Protocol) -> np.ndarray:
    """Folds that all hold the same number of each class. The remainders are in fold -1, and never tested."""
    fold_of = stratified_folds(y, protocol)
    generator = np.random.default_rng(protocol.seed)
    for folds, members in product(fold_of, (y, ~y)):
        for fold in range(protocol.folds):
            rows = generator.permutation(np.flatnonzero(members & (folds == fold)))
            folds[rows[members.sum() // protocol.folds :]] = -1
    return fold_of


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
            code, learners[learner], domain.digest, metrics[metric].digest, protocol, equal
        )
        for learner, (name, domain), metric in product(learners, domains.items(), metrics)
    }
    done = {key: cache.load(entry) for key, entry in entries.items()}
    missing: dict[str, list[Key]] = {}
    for key in (key for key, result in done.items() if result is None):
        missing.setdefault(key.domain, []).append(key)

    folds = {
        name: (equal_folds if equal else stratified_folds)(domains[name].y, protocol) for name in missing
    }

    def tasks() -> Iterator[tuple[object, ...]]:
        for name, keys in missing.items():
            domain, jobs = domains[name], [(learners[key.learner], metrics[key.metric]) for key in keys]
            for repeat, fold_of in enumerate(folds[name]):
                yield domain.table, domain.y, fold_of, (protocol.seed, repeat), jobs

    fits = sum(map(len, missing.values())) * protocol.repeats * protocol.folds
    largest = max((len(domains[name].y) for name in missing), default=0)
    finished = workers.map(run_repeat, tasks(), small=fits < WORTH_WORKERS and largest < 20_000)
    for name, keys in missing.items():
        repeats, tested = [next(finished) for _ in range(protocol.repeats)], folds[name] >= 0
        for job, key in enumerate(keys):
            guesses = np.array([repeat.predictions[job] for repeat in repeats])
            accuracy = 100 * (guesses == domains[name].y).mean(axis=1, where=tested)
            rows = [{"accuracy": accuracy[r], **repeat.traits[job]} for r, repeat in enumerate(repeats)]
            done[key] = {"packed": np.packbits(guesses, axis=1), "rows": rows}
            cache.store(entries[key], done[key])
    next(finished, None)  # lets the workers go
    return _tidy(done, domains)


def _tidy(done: dict[Key, Any], domains: Mapping[str, Domain]) -> Results:
    rows = [
        {**key._asdict(), "repeat": r, **row}
        for key, each in done.items()
        for r, row in enumerate(each["rows"])
    ]
    predictions: dict[tuple[str, str, str], np.ndarray] = {
        key: np.unpackbits(each["packed"], axis=1, count=len(domains[key.domain].y)).view(bool)
        for key, each in done.items()
    }
    return Results(pd.DataFrame(rows), predictions)
