"""The metrics, data and learners that a chapter hands to `benchmark`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import Any, TypeVar

import numpy as np
import pandas as pd

import distbias as db
from distbias.data.domain import Domain, as_domain
from distbias.data.domains import BUNDLED
from distbias.geometry.kendall import distinct
from distbias.learners import SETTINGS
from distbias.learners.base import Learner
from distbias.learners.rule import single_feature
from distbias.learners.tree import TreeLearner
from distbias.metrics.checked import Checked
from distbias.paper.inputs import Inputs
from distbias.paper.learner import PaperRuleLearner
from distbias.paper.parameters import Parameters
from distbias.stats.relation import Relation

T = TypeVar("T", bound=Learner)
FEWEST = 10


@dataclass(frozen=True)
class Study:
    metrics: Mapping[str, Checked]  # no two of which order alike
    domains: Mapping[str, Domain]
    parameters: Parameters

    def as_paper(self, kind: type[T]) -> T:
        """A learner with all of the run's settings, whose defaults are our reading of the paper."""
        every = Parameters(**self.parameters.model_dump(include=set(SETTINGS)))
        return replace(every.learner(kind), as_paper=True)

    @property
    def rule(self) -> PaperRuleLearner:
        return self.as_paper(PaperRuleLearner)

    @property
    def tree(self) -> TreeLearner:
        return self.as_paper(TreeLearner)

    @property
    def learners(self) -> dict[str, Learner]:
        shared = {
            name: getattr(self.rule, name) for name in ("uncovered", "encoding", "class_weight", "as_paper")
        }
        return {"feature": single_feature(**shared), "rule": self.rule, "tree": self.tree}

    @property
    def protocol(self) -> dict[str, Any]:
        return self.parameters.protocol

    @property
    def shares(self) -> pd.Series:
        """The share of positives in each domain."""
        return pd.Series({name: domain.y.mean() for name, domain in self.domains.items()})

    @property
    def other_seeds(self) -> list[int]:
        return [(self.parameters.seed + step) % 2**32 for step in range(1, self.parameters.other_seeds + 1)]

    def benchmark(self, *learners: str, **changes: Any) -> db.Benchmark:
        """`db.benchmark` of these learners, with this study's arguments but for the `changes`."""
        chosen = {name: self.learners[name] for name in learners}
        arguments = {"metrics": self.metrics, "domains": self.domains, "learners": chosen, **self.protocol}
        return db.benchmark(**arguments | changes)

    def relation(self, predictor: pd.Series | pd.DataFrame, outcome: pd.DataFrame) -> Relation:
        return Relation(predictor, outcome, self.parameters.resamples, self.parameters.seed)

    def with_repeats_over(self, parts: int) -> "Study":
        """With that part of the repeats, rounded up: for work that has its precision from elsewhere."""
        fewer = {"repeats": ceil(self.parameters.repeats / parts)}
        return replace(self, parameters=self.parameters.model_copy(update=fewer))


class Studies(Inputs):
    """Those of one run. Each reads its data on first use."""

    @cached_property
    def study(self) -> Study:
        return Study(self.distinct, self.domains, self.parameters)

    @cached_property
    def samples(self) -> dict[str, Study]:
        """On the run's domains, and on the new ones if it has any."""
        if not self.new_domains:
            return {"first": self.study}
        return {"first": self.study, "second": replace(self.study, domains=self.new_domains)}

    @cached_property
    def wide_samples(self) -> dict[str, Study]:
        """The same, with the further metrics."""
        metrics = distinct(self.wide_metrics)
        return {name: replace(study, metrics=metrics) for name, study in self.samples.items()}

    @cached_property
    def development(self) -> Study:
        """The data sets on which the distance by choices was made."""
        own = self.domains | self.new_domains
        bundled = [name for name in own if name in BUNDLED and name not in self.tables]
        further = [name for name in self.parameters.confirmation_tables if name not in own]
        return self._widest(own | {name: as_domain(name, name) for name in bundled + further})

    @cached_property
    def test(self) -> Study:
        """Those that played no part in that."""
        return self._widest({name: as_domain(name, name) for name in self.parameters.fresh_tables})

    @property
    def last_samples(self) -> dict[str, Study]:
        """The development data, and then the test data if the run has any."""
        both = {"development": self.development, "test": self.test}
        return {name: study for name, study in both.items() if study.domains}

    def _widest(self, domains: Mapping[str, Domain]) -> Study:
        given = self.parameters
        short = {name: shortened(each, given.most_rows, given.seed) for name, each in domains.items()}
        return Study(distinct(self.widest_metrics), short, given)


def shortened(domain: Domain, most_rows: int, seed: int) -> Domain:
    """A random part with the same class ratio, but that a very rare class keeps `FEWEST` examples."""
    share = most_rows / len(domain.y)
    if share >= 1:
        return domain
    generator = np.random.default_rng(seed)
    kept = []
    for rows in (np.flatnonzero(domain.y), np.flatnonzero(~domain.y)):
        count = max(round(share * len(rows)), FEWEST)
        kept.append(generator.permutation(rows)[:count])
    return domain.take(np.sort(np.concatenate(kept)))
