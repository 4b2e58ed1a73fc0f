"""All that `distbias compare` finds on one table, as tidy frames."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from distbias.data.domain import Domain
from distbias.errors import unknown
from distbias.evaluation.significance import Significance
from distbias.geometry.kendall import distinct
from distbias.geometry.matrix import alike, distance_matrix
from distbias.learners import LEARNERS
from distbias.learners.base import Learner
from distbias.learners.estimators import (
    ForestClassifier,
    RuleListClassifier,
    SingleRuleClassifier,
    TreeClassifier,
)
from distbias.metrics import BUILT_IN, get_metric
from distbias.metrics.checked import Checked
from distbias.options import Options
from distbias.stats.pairs import by_pair

GIVES_AWAY = 0.99  # of each class
ESTIMATORS = {  # the simplest first
    "rule": SingleRuleClassifier,
    "rule_list": RuleListClassifier,
    "tree": TreeClassifier,
    "forest": ForestClassifier,
}
SLOWER = ("rule_list", "forest")
LARGE = 10_000  # rows. A table with more goes without the slower learners, unless they are asked for
# On such a table. Without a cap, Laplace's trees shed a few rows at each of thousands of levels.
MOST_THRESHOLDS = 15


def spaced(name: Any) -> str:
    return str(name).replace("_", " ")


def check_learners(names: Sequence[str]) -> None:
    for name in names:
        if name not in ESTIMATORS:
            raise unknown("learner", name, ESTIMATORS)


class Findings:
    def __init__(
        self,
        options: Options,
        metrics: dict[str, Checked],
        domain: Domain,
        scoring: str,
        learners: Sequence[str],
        giveaways: list[str],
    ) -> None:
        self.parameters = options
        self.scoring = scoring
        self.giveaways = giveaways
        self.metrics = metrics
        self.name = options.tables[0].name
        self.domain = domain
        P, N = self.domain.totals
        self.majority = self.domain.classes[P >= N]
        self.left_out = SLOWER if not learners and P + N > LARGE else ()
        wanted = set(learners or ESTIMATORS) - set(self.left_out)
        self.estimators = {name: self._estimator(name) for name in ESTIMATORS if name in wanted}
        tried = {name: estimator.as_learner() for name, estimator in self.estimators.items()}
        self.tested = Significance(
            self.metrics, {self.name: domain}, tried, self.parameters.protocol, scoring
        )
        self.scores = self.tested.scores().droplevel("domain")  # learners by metrics
        self.tests = self.tested.pairs(self.parameters.alpha).drop(columns="domain")

    def _estimator(self, name: str) -> Any:
        learner = self.parameters.learner(type(LEARNERS[name]))
        estimator = ESTIMATORS[name](**vars(learner))
        if len(self.domain.y) > LARGE and not learner.on_bits:
            estimator.max_thresholds = MOST_THRESHOLDS
        return estimator

    def fitted(self, learner: str, metric: str) -> Any:
        """On the whole table, with the setting that tuning chose most often."""
        estimator = clone(self.estimators[learner])
        checked = self.metrics[metric]
        estimator.metric = checked.name if checked.lasting else checked
        if self.tested.learners[learner].is_random:
            estimator.random_state = self.parameters.seed
        for setting in self.tested.learners[learner].grid:
            ((value, _),) = self.tested.chosen(learner, self.name, metric).most_common(1)
            setattr(estimator, setting, value)
        return estimator.fit(self.domain.X, self.domain.y)

    def accuracy(self) -> pd.DataFrame:
        """For each learner and metric: both scores, the accuracy on each class, and the rows called positive."""
        y = self.domain.y
        frames = {}
        for learner in self.tested.learners:
            correct = self.tested.correct(learner, self.name)
            on_positives = 100 * correct[y].mean()
            on_negatives = 100 * correct[~y].mean()
            frames[learner] = pd.DataFrame(
                {
                    "accuracy": 100 * correct.mean(),
                    "balanced_accuracy": (on_positives + on_negatives) / 2,
                    "on_positives": on_positives,
                    "on_negatives": on_negatives,
                    "called_positive": correct.eq(y, axis=0).sum(),
                }
            )
        return pd.concat(frames, names=["learner", "metric"]).reset_index()

    def rules(self) -> pd.DataFrame:
        """Each metric's single rule, if that learner was tried."""
        rows = []
        for name in self.metrics if "rule" in self.estimators else ():
            rule = self.fitted("rule", name)
            p, n, _, _ = map(int, rule.model_.counts)
            rows.append((name, rule.beam_width, rule.describe(self.domain.classes), p, n))
        return pd.DataFrame(
            rows, columns=["metric", "beam_width", "rule", "positives_covered", "negatives_covered"]
        )

    def distances(self) -> pd.DataFrame:
        P, N = self.domain.totals
        by_choices = by_pair(distance_matrix(self.metrics, (P, N), class_weight=self.parameters.class_weight))
        area = by_pair(distance_matrix(self.metrics, (P, N), "area"))
        return pd.DataFrame(
            {"by_choices": by_choices, "area": area, "area_percent": 200 * area / P / N}
        ).reset_index()

    def alike(self) -> list[list[str]]:
        """The metrics that are in effect the same at this table's class counts, built-in ones too."""
        others = {name: get_metric(name) for name in BUILT_IN if name not in self.metrics}
        return alike(distinct(self.metrics | others), self.domain.totals, self.parameters.class_weight)


def giveaways(domain: Domain) -> list[str]:
    """The columns whose values, or intervals, tell the class of nearly every row. Being missing is a value."""
    if domain.groups is not None:  # a few rows with many copies would tell their class in any column
        domain = domain.take(np.flatnonzero(~domain.X.duplicated()))
    training = domain.whole(Learner())
    found = []
    for column, codes in zip(training.booleans.columns, training.codes.T, strict=True):
        size = int(codes.max()) + 1
        p = np.bincount(codes[domain.y], minlength=size)
        n = np.bincount(codes[~domain.y], minlength=size)
        positive = p / p.sum() >= n / n.sum()
        told = min(p[positive].sum() / p.sum(), n[~positive].sum() / n.sum())
        recurring = 3 * np.count_nonzero(p + n) <= len(codes)  # values that never repeat tell nothing
        if told >= GIVES_AWAY and recurring:
            found.append(column.name)
    return list(dict.fromkeys(found))
