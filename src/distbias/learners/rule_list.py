"""Separate and conquer: find a rule by the search of Figure 4, set aside what it covers, and find the next."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from distbias.learners import bits
from distbias.learners.base import Learner, setting
from distbias.learners.beam import Expression, beam_search
from distbias.learners.booleans import Booleans, Encoding
from distbias.learners.conditions import in_words
from distbias.learners.rows import Rows
from distbias.learners.rule import RuleLearner, check_labels
from distbias.learners.training import Training
from distbias.learners.weights import Weights
from distbias.metrics.catalogue import Values
from distbias.metrics.checked import Checked, beats
from distbias.metrics.paper import g_statistic
from distbias.metrics.sides import for_positives

Literals = tuple[int, ...]


@dataclass
class RuleList:
    """The first rule that holds gives the class. The last has no literals, and so is the default."""

    rules: list[Literals]
    p: np.ndarray  # for each rule, the examples that it is the first to cover
    n: np.ndarray
    positive: np.ndarray
    weights: Weights

    @property
    def size(self) -> int:
        """The number of rules before the default."""
        return len(self.rules) - 1

    def predict(self, rows: Rows) -> np.ndarray:
        return self.positive[self._first_to_hold(rows)]

    def probability(self, rows: Rows) -> np.ndarray:
        chances = self.weights.probability(self.p, self.n, self.positive)
        return chances[self._first_to_hold(rows)]

    def _first_to_hold(self, rows: Rows) -> np.ndarray:
        holds = [bits.satisfies(rows.bits, len(rows), np.array(rule, np.int64)) for rule in self.rules]
        return np.argmax(holds, axis=0)

    def describe(self, booleans: Booleans, classes: tuple[str, str]) -> str:
        if len(set(self.positive.tolist())) == 1:
            right = self.p if self.positive[0] else self.n
            return f"always {classes[int(self.positive[0])]} ({right.sum():.0f} of {(self.p + self.n).sum():.0f})"
        lines: list[str] = []
        for rule, p, n, positive in zip(self.rules, self.p, self.n, self.positive.tolist(), strict=True):
            outcome = f"{classes[positive]} ({p if positive else n:.0f} of {p + n:.0f})"
            if rule:
                lines.append(f"{'else if' if lines else 'if'} {in_words(booleans, rule)} then {outcome}")
            else:
                lines.append(f"else {outcome}")
        return "\n".join(lines)


@dataclass(frozen=True)
class RuleListLearner(Learner):
    beam_width: int = 3
    max_length: int | None = RuleLearner.max_length
    min_coverage: float = setting(
        0.02, "The least share of the rarer class that a list's rule covers", ge=0, le=1
    )
    significance: float = setting(
        0.01, "The level at which each literal of a list must matter", ge=1e-15, le=1
    )
    encoding: Encoding = "mixed"

    cost = 10

    def learn(self, training: Training, metric: Checked) -> RuleList:
        training.once(check_labels, self.max_length)
        rest, _ = training.split(0.0)
        weights = training.weights
        swapped = rest.P > rest.N
        if swapped:  # below, the rarer class is the positive one
            rest = bits.swapped(rest)
            weights = Weights(weights.negative, weights.positive)
        fewest = max(self.min_coverage * rest.P, 1)
        rules = []
        counts = []
        while fewest <= rest.P and rest.N:
            best = self._best_rule(rest, metric, weights, fewest)
            if best is None:
                break
            rule = self._pruned(best.literals, rest)
            uncovered = bits.uncovered(rest, rule)
            covered = (rest.P - uncovered.P, rest.N - uncovered.N)
            if rule and weights.lead(*covered) > 0:
                rules.append(rule)
                counts.append(covered)
                rest = uncovered
            else:  # to stop here would end a list at the first tiny rule that a metric such as precision likes
                fewest = 2 * best.p
        rules.append(())
        counts.append((rest.P, rest.N))
        p, n = np.array(counts).T.copy()
        rarer = weights.lead(p, n) > 0
        if swapped:
            return RuleList(rules, n, p, ~rarer, training.weights)
        return RuleList(rules, p, n, rarer, training.weights)

    def _best_rule(
        self, rest: bits.Sample, metric: Checked, weights: Weights, fewest: float
    ) -> Expression | None:
        """Of the best expressions of each length, the best; on a tie, the shorter."""
        rate = for_positives(metric, weights.positive * rest.P, weights.negative * rest.N)

        def score(p: Values, n: Values, P: Values, N: Values) -> Values:
            return np.where(p >= fewest, rate(weights.positive * p, weights.negative * n), -np.inf)

        path = beam_search(rest, score, self.beam_width, self.max_length, "parent")
        if not path:
            return None
        scores = np.array([expression.score for expression in path])
        return path[beats(scores.max(), scores).argmin()]

    def _pruned(self, rule: Literals, rest: bits.Sample) -> Literals:
        """Drop the weakest literal until each passes a G test, among the examples that the others cover."""
        critical = NormalDist().inv_cdf(self.significance / 2) ** 2
        while rule:
            # A row for the rule without each literal, and a last one for the whole rule.
            without = np.where(np.eye(len(rule) + 1, len(rule), dtype=bool), -1, rule)
            P, N = bits.coverage(rest.bits, rest.split, rest.everything.mask, without)
            p = P[-1]
            n = N[-1]
            evidence = (np.sign(p * N - n * P) * g_statistic(p, n, P, N))[:-1].round(9)
            if evidence.min() >= critical:
                break
            weakest = evidence.argmin()
            rule = rule[:weakest] + rule[weakest + 1 :]
        return rule
