"""The five learners of chapters 10 and 11, and how they are fitted: on half of the rows, and tested on the rest."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

import distbias as db
from distbias.evaluation.folds import stratified_folds
from distbias.learners import SETTINGS
from distbias.learners.base import Learner
from distbias.learners.forest import ForestLearner
from distbias.learners.rule import RuleLearner
from distbias.learners.rule_list import RuleListLearner
from distbias.learners.tree import TreeLearner
from distbias.paper.study import Study
from distbias.pipeline.parameters import Parameters

LEARNERS = {
    "tree": "trees",
    "rule_list": "rule lists",
    "rule": "single rules",
    "forest": "forests",
    "paper_rule": "the paper's rules",
}
DEFAULT_METRICS = {
    "tree": db.TreeClassifier().metric,
    "rule_list": db.RuleListClassifier().metric,
    "rule": db.SingleRuleClassifier().metric,
    "forest": db.ForestClassifier().metric,
}


def learners_of(study: Study) -> dict[str, Learner]:
    """The learners of the plan, but for the settings that this run has changed."""
    changed = study.parameters.model_dump(include=set(SETTINGS), exclude_defaults=True)
    forest = Parameters(**{"encoding": "quantiles"} | changed).learner(ForestLearner)
    rule_list = Parameters(**{"encoding": "thresholds"} | changed).learner(RuleListLearner)
    return {
        "tree": study.tree,
        "forest": replace(forest, as_paper=True),
        "rule_list": replace(rule_list, as_paper=True),
        "rule": RuleLearner(**asdict(replace(study.rule, uncovered="majority"))),
        "paper_rule": study.rule,
    }


def on_halves(study: Study, learners: Mapping[str, Learner], **changes: Any) -> db.Benchmark:
    """Learners of one kind. The slower the kind, the fewer times the rows are halved."""
    repeats = study.parameters.repeats
    kind = next(iter(learners.values()))
    if isinstance(kind, TreeLearner):
        return study.benchmark(learners=learners, folds=2, **changes)
    if not isinstance(kind, ForestLearner):
        return study.benchmark(learners=learners, folds=2, repeats=ceil(repeats / 5), **changes)
    tested = {}
    for name, domain in study.domains.items():
        halves = stratified_folds(domain.y, domain.groups, 2, study.parameters.seed, ceil(repeats / 10))
        tested[name] = np.where(halves == 0, 0, -1)  # the other half is never tested
    return study.benchmark(learners=learners, folds=tested, **changes)


class Models:
    """Every metric's models on one sample of data sets."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.learners = learners_of(study)

    @cached_property
    def _found(self) -> dict[str, db.Benchmark]:
        found: dict[str, db.Benchmark] = {}
        for names in (
            ["tree"],
            ["forest"],
            ["rule_list"],
            ["rule", "paper_rule"],
        ):  # the rules share a search
            together = on_halves(self.study, {name: self.learners[name] for name in names})
            found |= dict.fromkeys(names, together)
        return found

    def table(self, learner: str, score: str = "accuracy") -> pd.DataFrame:
        """Data sets by metrics."""
        return self._found[learner].table(learner, score)

    def disagreement(self, learner: str) -> pd.DataFrame:
        """Data sets by pairs of metrics, in percent."""
        return self._found[learner].disagreement_by_domain(learner)
