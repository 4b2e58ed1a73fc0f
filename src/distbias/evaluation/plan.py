"""Cross-validation of every learner and metric on the same folds, through the cache and the workers."""

import hashlib
import inspect
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import product
from math import ceil
from operator import call
from typing import Any, NamedTuple

import numpy as np

from distbias.data.domain import Domain
from distbias.digests import code_digest, digest_of
from distbias.evaluation.cache import Arrays, Entry, crowded, entry, load, store, turn
from distbias.evaluation.fitting import Fits, Fold, Job, fit_folds, fit_foreign
from distbias.evaluation.folds import stratified_folds
from distbias.evaluation.progress import progress
from distbias.evaluation.scores import Scorer
from distbias.evaluation.workers import Workers
from distbias.learners.base import Learner
from distbias.learners.booleans import Encoded
from distbias.learners.given import GivenTable
from distbias.learners.training import Examples
from distbias.metrics.checked import Checked

FIT = 30_000  # a fit costs as much as this many cells of its table, and then those that it has
WORTH_WORKERS = 150_000_000  # cells; less is done before workers have started
STEP = 100_000_000  # cells, or about a second: the most of a foreign classifier's work that one task takes on


class Key(NamedTuple):
    learner: Any  # None for a baseline, which is fitted once for all learners
    domain: str
    metric: str  # or the baseline's name


class Batch(NamedTuple):
    """Jobs that are fitted together, on one domain: all of our own learners', or one foreign classifier's."""

    domain: str
    keys: list[Key]
    foreign: bool


@dataclass(frozen=True)
class Plan:
    metrics: dict[str, Checked]
    domains: dict[str, Domain]
    learners: dict[Any, Learner]
    folds: dict[str, np.ndarray]  # for each domain, repeats by rows
    seed: int
    workers: Workers
    baselines: dict[Any, Learner] = field(default_factory=dict)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"baselines": {}} | state)  # one may have been stored without them

    def run(self) -> dict[Key, Arrays]:
        """Compute what the cache lacks. Each domain is stored as it finishes, so a crash loses little."""
        entries = self._entries()
        done: dict[Key, Any] = {key: load(each) for key, each in entries.items()}
        plan = self
        lock = "fitting"
        if crowded():
            # Workers would find no core free, so this process fits, and waits only for the same work.
            plan = replace(self, workers=self.workers._replace(processes=1))
            lock = digest_of([each.name for each in entries.values() if each])
        with turn(lock) if None in done.values() else nullcontext():
            missing = []
            for key, each in entries.items():
                done[key] = done[key] or load(each)  # another chapter may just have stored it
                if done[key] is None:
                    missing.append(key)
            for key, result in plan._compute(missing):
                done[key] = result
                store(entries[key], result)
        return done

    def shortened(self, share: float) -> "Plan":
        """With the first of the repeats."""
        folds = {name: each[: ceil(round(share * len(each), 9))] for name, each in self.folds.items()}
        return replace(self, folds=folds)

    def on_other_folds(self) -> "Plan":
        seed = (self.seed + 1) % 2**32
        folds = {}
        for name, domain in self.domains.items():
            count = max(self.folds[name].max() + 1, 2)
            folds[name] = stratified_folds(domain.y, domain.groups, count, seed, len(self.folds[name]))
        return replace(self, folds=folds, seed=seed)

    def _entries(self) -> dict[Key, Entry | None]:
        codes = {name: _code(learner) for name, learner in self.learners.items()}
        folds = {name: hashlib.sha256(each.tobytes()).hexdigest() for name, each in self.folds.items()}
        entries: dict[Key, Entry | None] = {}
        for learner, domain, metric in product(self.learners, self.domains, self.metrics):
            key = Key(learner, domain, metric)
            entries[key] = None
            if codes[learner]:
                origin = (codes[learner], self.domains[domain].digest, folds[domain], self.seed)
                entries[key] = entry([self.metrics[metric]], *origin)
        for domain, name in product(self.domains, self.baselines):
            entries[Key(None, domain, name)] = None
        return entries

    def _job(self, key: Key) -> Job:
        if key.learner is None:
            return self.baselines[key.metric], None
        return self.learners[key.learner], self.metrics[key.metric]

    def _batches(self, keys: list[Key]) -> list[Batch]:
        own: dict[str, Batch] = {}
        foreign = []
        for key in keys:
            if self._job(key)[0].core.is_foreign:
                foreign.append(Batch(key.domain, [key], True))
            else:
                own.setdefault(key.domain, Batch(key.domain, [], False)).keys.append(key)
        return [*own.values(), *foreign]

    def _work(self, batch: Batch) -> int:
        fold_of = self.folds[batch.domain]
        fits = len(fold_of) * int(fold_of.max() + 1) * sum(self._job(key)[0].cost for key in batch.keys)
        cells: Any = getattr(self.domains[batch.domain].X, "size", fold_of.shape[1])
        return fits * (FIT + cells)

    def _shared_out(self, batches: list[Batch], total: int) -> list[tuple[Batch, list[list[Fold]]]]:
        """Each batch with its folds in pieces, those with the largest pieces first."""
        hands = 16 if self.workers.scheduler else self.workers.hands
        shared = []
        for batch in batches:
            folds = self._folds(batch.domain)
            # A worker scores a plane once for all the folds that it has, so only a large batch is shared out.
            count = ceil(2 * hands * self._work(batch) / total)
            if batch.foreign:
                count = max(count, self._work(batch) // STEP)
            pieces = np.array_split(range(len(folds)), min(count, len(folds)))
            shared.append((batch, [[folds[i] for i in piece] for piece in pieces]))
        return sorted(shared, key=lambda each: (each[0].foreign, -self._work(each[0]) / len(each[1])))

    def _compute(self, missing: list[Key]) -> Iterator[tuple[Key, Arrays]]:
        if not missing:
            return
        batches = self._batches(missing)
        total = sum(map(self._work, batches))
        shared = self._shared_out(batches, total)
        given = {batch.domain: _as_given(self.domains[batch.domain]) for batch in batches if batch.foreign}
        tasks = []
        for batch, pieces in shared:
            examples = given[batch.domain] if batch.foreign else self.domains[batch.domain].examples
            function = fit_foreign if batch.foreign else fit_folds
            jobs = list(map(self._job, batch.keys))
            tasks += [(function, examples, piece, jobs) for piece in pieces]
        finished = self.workers.map(call, tasks, small=total < WORTH_WORKERS)
        with progress("Cross-validating", total) as bar:
            for batch, pieces in shared:
                fits_of = {key: Fits() for key in batch.keys}
                for _ in pieces:
                    for key, more in zip(fits_of, next(finished), strict=True):
                        fits_of[key].extend(more)
                    bar.update(self._work(batch) / len(pieces))
                scorer = Scorer(self.domains[batch.domain].y, self.folds[batch.domain])
                for key, each in fits_of.items():
                    yield key, scorer.result(each)
        next(finished, None)  # lets the workers go

    def _folds(self, domain: str) -> list[Fold]:
        return [
            Fold(fold_of, number, (self.seed, repeat, number))
            for repeat, fold_of in enumerate(self.folds[domain])
            for number in range(fold_of.max() + 1)
        ]


def _code(learner: Learner) -> str | None:
    """What names a learner in the cache. One from outside distbias has nothing, since we cannot see its edits."""
    kinds = [type(learner), type(learner.core)]
    if learner.core.is_foreign or not all(kind.__module__.startswith("distbias.") for kind in kinds):
        return None
    return f"{learner!r} {code_digest(__file__, *map(inspect.getfile, kinds))}"


def _as_given(domain: Domain) -> Examples:
    no_columns = Encoded([], np.empty((len(domain.y), 0), np.uint8), {})
    return Examples(no_columns, domain.y, domain.groups, given=GivenTable(domain.X, domain.labels))
