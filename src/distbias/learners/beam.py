"""The search of Figure 4, and the list of expressions that it works on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from distbias.learners import bits
from distbias.metrics.checked import TIE, Checked, beats


class Expression(NamedTuple):
    literals: tuple[int, ...]
    p: float
    n: float
    score: float


def beam_search(
    sample: bits.Sample, metric: Checked, width: int, max_length: int | None, elimination: str
) -> list[Expression]:
    """Lines 1 to 12 of Figure 4. Returns the best expression of each length."""
    literals = Beam.of_literals(sample, metric)  # (1) the list of all literals
    if not literals:
        return []
    beam = literals.best(width)  # (2) the best α literals
    best = [beam.first]
    while len(best) != max_length:  # (3)
        new = beam.refine()  # (4, 5) the conjunction of every expression in the beam with every literal
        new = new.without_poor(elimination, best)  # (8) eliminate poor expressions
        if not new:  # (9)
            break  # (10)
        beam = new.best(width)  # (11) the best α combinations
        best.append(beam.first)  # (6, 7) keep track of the best expression, which is never a poor one
    return best  # (12)


class Parents(NamedTuple):
    """The expressions that a beam's members refine."""

    literals: list[tuple[int, ...]]
    covered: bits.Groups
    scores: np.ndarray


@dataclass(slots=True)
class Beam:
    """A list of scored expressions. Candidate c joins `literal[c]` to parent number `parent[c]`.

    A shorter list shares the candidates, and names those that it keeps in `members`.
    """

    sample: bits.Sample
    metric: Checked
    parents: Parents
    parent: np.ndarray
    literal: np.ndarray
    p: np.ndarray
    n: np.ndarray
    scores: np.ndarray
    members: np.ndarray

    @classmethod
    def of_literals(cls, sample: bits.Sample, metric: Checked) -> "Beam":
        """The refinements of the empty conjunction, which covers everything."""
        return cls._refining(Parents([()], sample.everything, np.zeros(1)), sample, metric)

    @classmethod
    def _refining(cls, parents: Parents, sample: bits.Sample, metric: Checked) -> "Beam":
        parent, literal, counts = bits.count(sample.bits, sample.split, *parents.covered, 1)
        p, n = counts[0], counts[1]
        scores = metric(p, n, sample.P, sample.N) if len(p) else p
        return cls(sample, metric, parents, parent, literal, p, n, scores, np.arange(len(p)))

    def refine(self) -> "Beam":
        """Every member with every literal, unless the two cover nothing, or all that the member did."""
        parent, literal = self.parent[self.members], self.literal[self.members]
        covered = bits.Groups(*bits.conjoin(self.sample.bits, *self.parents.covered, parent, literal))
        joined = [
            (*self.parents.literals[i], k) for i, k in zip(parent.tolist(), literal.tolist(), strict=True)
        ]
        return self._refining(Parents(joined, covered, self.scores[self.members]), self.sample, self.metric)

    def without_poor(self, elimination: str, best: list[Expression]) -> "Beam":
        """Of fresh refinements, those that beat their parent or, with all of one class shed, the best so far."""
        if not self:
            return self
        if elimination == "parent":
            good = beats(self.scores, self.parents.scores[self.parent])
        else:
            p, n, P, N = self.p, self.n, self.sample.P, self.sample.N
            hope = np.maximum(self.metric(p, 0 * n, P, N), self.metric(0 * p, n, P, N))
            good = beats(np.maximum(self.scores, hope), max(expression.score for expression in best))
        return self._of(good.nonzero()[0])

    def best(self, width: int) -> "Beam":
        """The `width` best members that cover different examples, best first."""
        candidates = self.sample.bits, *self.parents.covered, self.parent, self.literal, self.scores
        return self._of(bits.best_distinct(*candidates, self.members, width, TIE))

    @property
    def first(self) -> Expression:
        c = self.members[0]
        literals = (*self.parents.literals[self.parent[c]], int(self.literal[c]))
        return Expression(literals, self.p[c], self.n[c], self.scores[c])

    def _of(self, members: np.ndarray) -> "Beam":
        candidates = self.parent, self.literal, self.p, self.n, self.scores
        return Beam(self.sample, self.metric, self.parents, *candidates, members)

    def __len__(self) -> int:
        return len(self.members)
