"""The single-rule learner of Figure 4 and section 4.1. A single feature is a rule of length one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np

from distbias.errors import InputError
from distbias.learners import bits
from distbias.learners.base import Grid, Learner, setting
from distbias.learners.beam import Expression, search
from distbias.learners.booleans import Booleans
from distbias.learners.conditions import in_words
from distbias.learners.rows import Rows
from distbias.learners.training import Training
from distbias.learners.weights import EVEN, Weights
from distbias.metrics.checked import Checked, beats

Uncovered = Literal["opposite", "majority"]
Validation = Literal["metric", "accuracy"]
Elimination = Literal["parent", "bound"]

UNCOVERED = "Uncovered examples get the `opposite` class, or their `majority`"
MANY_LABELS = 100  # in one column
MOST_LABELS = 1000  # in such columns together, if a rule may have any length


@dataclass
class Rule:
    """If the expression holds then one class, else another. P and N count the examples it was grown on."""

    expression: Expression
    then: bool
    otherwise: bool
    P: float
    N: float
    path: list[Expression]
    held: tuple[float, ...] = (0, 0, 0, 0)  # p, n, P and N among the examples that were held back
    weights: Weights = EVEN

    @property
    def size(self) -> int:
        return len(self.expression.literals)

    def predict(self, rows: Rows) -> np.ndarray:
        return np.where(self._holds(rows), self.then, self.otherwise)

    def probability(self, rows: Rows) -> np.ndarray:
        p, n, P, N = self.counts
        classes = np.array([self.then, self.otherwise])
        chances = self.weights.probability(np.array([p, P - p]), np.array([n, N - n]), classes)
        return np.where(self._holds(rows), chances[0], chances[1])

    def _holds(self, rows: Rows) -> np.ndarray:
        return bits.satisfies(rows.bits, len(rows), np.array(self.expression.literals, np.int64))

    @property
    def counts(self) -> list[float]:
        """p, n, P and N among all of the training examples."""
        p, n, P, N = self.held
        return [self.expression.p + p, self.expression.n + n, self.P + P, self.N + N]

    def turned(self) -> "Rule":
        """A rule of one literal, with that negated and the classes exchanged."""
        (literal,), p, n, score = self.expression
        held_p, held_n, P, N = self.held
        expression = Expression((literal ^ 1,), self.P - p, self.N - n, score)
        held = (P - held_p, N - held_n, P, N)
        return replace(self, expression=expression, then=self.otherwise, otherwise=self.then, held=held)

    def coverage(self, classes: tuple[str, str]) -> str:
        p, n, P, N = map(int, self.counts)
        by_class = f"{p} of {P} in class {classes[1]}, and {n} of {N} in class {classes[0]}"
        return f"covers {p + n} of {P + N} examples: {by_class}"

    def describe(self, booleans: Booleans, classes: tuple[str, str]) -> str:
        if not self.size:
            return f"always {classes[self.then]}"
        condition = in_words(booleans, self.expression.literals)
        if self.then == self.otherwise:
            p, n, P, N = self.counts
            surer = (p * N > n * P) == self.then
            return f"always {classes[self.then]}, {'more' if surer else 'less'} surely if {condition}"
        return f"if {condition} then {classes[self.then]} else {classes[self.otherwise]}"


@dataclass(frozen=True)
class RuleLearner(Learner):
    """Figure 4 with a reading of each thing that the paper leaves open."""

    beam_width: int = setting(10, "Expressions that a rule's search keeps at each length", ge=1, le=10**6)
    max_length: int | None = setting(None, "The most literals in a rule", ge=1)
    validation_fraction: float = setting(0.5, "The share held back to choose a rule's length", ge=0, lt=1)
    validation: Validation = setting("metric", "What judges a held-back rule: the `metric`, or `accuracy`")
    elimination: Elimination = setting(
        "parent", "Drop what does not beat its `parent`, or has no better `bound`"
    )
    uncovered: Uncovered = setting("majority", UNCOVERED)

    grid: ClassVar[Grid] = {"beam_width": [1, 3, 10, 30]}

    @property
    def held_back(self) -> float:
        return self.validation_fraction

    def learn(self, training: Training, metric: Checked) -> Rule:
        rule = self.find(training, metric)
        if self.uncovered == "majority":  # of all the examples, as the probabilities are
            rule.then, rule.otherwise = self._classes(rule.counts, training.weights)
        return rule.turned() if _fails_safer_turned(rule, training) else rule

    def find(self, training: Training, metric: Checked) -> Rule:
        """Figure 4 itself, in which the examples that were searched give the rule its classes."""
        training.once(check_labels, self.max_length)
        grown, held = training.split(self.validation_fraction)
        metric = training.weighted(metric)
        weights = training.weights
        path = training.search(
            _search, self.validation_fraction, metric, self.beam_width, self.max_length, self.elimination
        )
        expressions = path or [Expression((), grown.P, grown.N, 0.0)]
        padded = [each.literals + (-1,) * (len(expressions) - len(each.literals)) for each in expressions]
        p, n = bits.coverage(held.bits, held.split, held.everything.mask, np.array(padded))

        def classes(expression: Expression) -> tuple[bool, bool]:  # (13)
            return self._classes((expression.p, expression.n, grown.P, grown.N), weights)

        # (14) Of the best rules of each length, the best on the held-back examples; on a tie, the shorter.
        if len(expressions) == 1 or not (held.P and held.N):
            scores = np.array([each.score for each in expressions])
        elif self.validation == "metric":
            scores = metric(p, n, held.P, held.N)
        else:
            then, otherwise = np.transpose([classes(each) for each in expressions])
            covered = np.where(then, weights.positive * p, weights.negative * n)
            uncovered = np.where(otherwise, weights.positive * (held.P - p), weights.negative * (held.N - n))
            scores = covered + uncovered
        k = beats(scores.max(), scores).argmin() if len(scores) > 1 else 0
        counts = (p[k], n[k], held.P, held.N)
        return Rule(expressions[k], *classes(expressions[k]), grown.P, grown.N, path, counts, weights)

    def _classes(self, counts: Iterable[float], weights: Weights) -> tuple[bool, bool]:
        """Whether the covered examples are called positive, and whether the others are."""
        p, n, P, N = counts
        then = bool(weights.lead(p, n) >= 0)
        if self.uncovered == "opposite":
            return then, not then
        return then, bool(weights.lead(P - p, N - n) >= 0)


def _fails_safer_turned(rule: Rule, training: Training) -> bool:
    """A gap fails a rule. If training had none, a rule of one literal leaves it to the larger side, as a tree does."""
    p, n, P, N = rule.counts
    if rule.size != 1 or 2 * (p + n) <= P + N or training.booleans.as_paper:
        return False
    column = training.booleans.sources[training.booleans.column_of(rule.expression.literals[0])]
    missing = training.examples.table.missing.get(column)
    return missing is None or not missing[training.rows].any()


def check_labels(training: Training, max_length: int | None) -> None:
    """A rule can shed labels one by one, and try them all at each step. So its time grows as their square."""
    wide = [column for column in training.booleans.columns if len(column.values) > MANY_LABELS]
    labels = sum(len(column.values) for column in wide)
    steps = min(labels, max_length or labels)
    if labels * steps > MOST_LABELS**2:
        names = ", ".join(repr(column.name) for column in wide[:5])
        raise InputError(
            f"With the {labels:,} labels of {names}, a rule could grow for minutes, by one label at a time. "
            f"Set max_length to {max(MOST_LABELS**2 // labels, 1)} or less, group the rare labels, "
            "or drop such columns."
        )


def _search(training: Training, held_back: float, *settings: Any) -> list[Expression]:
    return search(training.split(held_back)[0], *settings)


def single_feature(**settings: Any) -> RuleLearner:
    """The best literal. With one length there is nothing to validate, so it is chosen on all rows."""
    return RuleLearner(beam_width=1, max_length=1, validation_fraction=0.0, **settings)
