"""The single-rule learner of Figure 4 and section 4.1. A single feature is a rule of length one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from distbias.geometry.plane import region
from distbias.learners import bits
from distbias.learners.base import ENCODING, setting
from distbias.learners.beam import Expression, beam_search
from distbias.learners.booleans import Booleans, Encoding
from distbias.learners.training import Training
from distbias.metrics.checked import Checked, beats

Uncovered = Literal["opposite", "majority"]
Validation = Literal["metric", "accuracy"]
Elimination = Literal["parent", "bound"]


@dataclass
class Rule:
    """If the expression holds then one class, else another. P and N count the examples it was grown on."""

    expression: Expression
    then: bool
    otherwise: bool
    P: float
    N: float
    path: list[Expression]

    @property
    def size(self) -> int:
        return len(self.expression.literals)

    def traits(self) -> dict[str, float]:
        return {"size": self.size, "region": region(self.expression.p, self.expression.n, self.P, self.N)}

    def predict(self, packed: np.ndarray, rows: int) -> np.ndarray:
        holds = bits.satisfies(packed, rows, np.array(self.expression.literals, np.int64))
        return np.where(holds, self.then, self.otherwise)

    def describe(self, booleans: Booleans, classes: tuple[str, str]) -> str:
        if not self.size:
            return f"always {classes[self.then]}"
        condition = " and ".join(map(booleans.describe, self.expression.literals))
        return f"if {condition} then {classes[self.then]} else {classes[self.otherwise]}"


@dataclass(frozen=True)
class RuleLearner:
    """Figure 4 with a reading of each thing that the paper leaves open."""

    beam_width: int = setting(10, "Expressions that a rule's search keeps at each length", ge=1)
    max_length: int | None = setting(None, "The most literals in a rule", ge=1)
    validation_fraction: float = setting(0.5, "The share held back to choose a rule's length", ge=0, lt=1)
    validation: Validation = setting("metric", "What judges a held-back rule: the `metric`, or `accuracy`")
    elimination: Elimination = setting(
        "parent", "Drop what does not beat its `parent`, or has no better `bound`"
    )
    uncovered: Uncovered = setting(
        "opposite", "Uncovered examples get the `opposite` class, or their `majority`"
    )
    encoding: Encoding = setting(*ENCODING)

    @property
    def held_back(self) -> float:
        return self.validation_fraction

    def learn(self, training: Training, metric: Checked) -> Rule:
        grown, held = training.split(self.validation_fraction)
        path = training.search(
            beam_search, self.validation_fraction, metric, self.beam_width, self.max_length, self.elimination
        )
        expressions = path or [Expression((), grown.P, grown.N, 0.0)]
        rules = [Rule(e, *self._classes(e, grown), grown.P, grown.N, path) for e in expressions]
        return self._validate(rules, held, metric) if len(rules) > 1 else rules[0]  # (14)

    def _classes(self, expression: Expression, grown: bits.Sample) -> tuple[bool, bool]:
        then = bool(expression.p >= expression.n)  # (13)
        if self.uncovered == "opposite":
            return then, not then
        return then, bool(grown.P - expression.p >= grown.N - expression.n)

    def _validate(self, rules: list[Rule], held: bits.Sample, metric: Checked) -> Rule:
        """Of the best rules of each length, the best on the held-back examples; on a tie, the shorter."""
        if held.P and held.N:
            padded = np.array([rule.expression.literals + (-1,) * (len(rules) - rule.size) for rule in rules])
            p, n = bits.coverage(held.bits, held.split, held.everything.mask, padded)
            if self.validation == "metric":
                scores = metric(p, n, held.P, held.N)
            else:
                then, otherwise = np.array([(rule.then, rule.otherwise) for rule in rules]).T
                scores = np.where(then, p, n) + np.where(otherwise, held.P - p, held.N - n)
        else:
            scores = np.array([rule.expression.score for rule in rules])
        return rules[beats(scores.max(), scores).argmin()]


def single_feature(
    uncovered: Uncovered = RuleLearner.uncovered, encoding: Encoding = RuleLearner.encoding
) -> RuleLearner:
    """The best literal. With one length there is nothing to validate, so it is chosen on all rows."""
    return RuleLearner(1, 1, 0.0, uncovered=uncovered, encoding=encoding)
