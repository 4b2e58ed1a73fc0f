"""The learners that only the chapters use: the rule as we read the paper, and a tree that must split evenly."""

from dataclasses import dataclass

import numpy as np

from distbias.learners.base import setting
from distbias.learners.rule import UNCOVERED, Rule, RuleLearner, Uncovered
from distbias.learners.training import Training
from distbias.learners.tree import TreeLearner
from distbias.metrics.catalogue import Metric, Values
from distbias.metrics.checked import Checked

LEAST_SHARE = 0.25


def region(p: float, n: float, P: float, N: float) -> int:
    """Figure 3b's region: 1 is the third nearest a pure corner, 3 the third nearest the axis line."""
    thirds = 3 * abs(p * N - n * P)
    if thirds > 2 * P * N:
        return 1
    return 2 if thirds > P * N else 3


@dataclass(frozen=True)
class PaperRuleLearner(RuleLearner):
    """Uncovered examples get the opposite class, and line 13 of Figure 4 is the last word."""

    uncovered: Uncovered = setting("opposite", UNCOVERED)

    def learn(self, training: Training, metric: Checked) -> Rule:
        return self.find(training, metric)

    def traits(self, model: Rule, training: Training, metric: Checked) -> dict[str, float]:
        return {
            "size": model.size,
            "region": region(model.expression.p, model.expression.n, model.P, model.N),
        }


@dataclass(frozen=True)
class EvenTreeLearner(TreeLearner):
    """Each side of a split has at least `LEAST_SHARE` of its node. A node with no such split takes its most even."""

    def steering(self, metric: Checked) -> Metric:
        return Even(metric)


@dataclass(frozen=True)
class Even:
    metric: Checked

    def __call__(self, p: Values, n: Values, P: Values, N: Values) -> Values:
        smaller = np.minimum(p + n, P + N - p - n) / (P + N)
        last_resort = -1e300 * (1 - smaller)
        return np.where(smaller >= LEAST_SHARE, self.metric(p, n, P, N), last_resort)
