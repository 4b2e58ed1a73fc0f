"""The search of Figure 4, and the list of expressions that it works on."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from distbias.compiled import compiled
from distbias.errors import InputError
from distbias.learners import bits
from distbias.learners.tabulated import NOT_KEPT, Tabulated
from distbias.metrics.catalogue import Metric
from distbias.metrics.checked import TIE, beats

MOST_REFINEMENTS = 20_000_000  # 640 MB


class Expression(NamedTuple):
    literals: tuple[int, ...]
    p: float
    n: float
    score: float


def beam_search(
    sample: bits.Sample, metric: Metric, width: int, max_length: int | None, elimination: str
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


@dataclass(slots=True)
class Beam:
    """A list of scored expressions, best first, with the examples that each covers."""

    sample: bits.Sample
    metric: Metric
    literals: list[tuple[int, ...]]
    covered: bits.Groups
    scores: np.ndarray
    first: Expression

    @staticmethod
    def of_literals(sample: bits.Sample, metric: Metric) -> "Refinements":
        """The refinements of the empty conjunction, which covers everything."""
        empty = Beam(
            sample, metric, [()], sample.everything, np.zeros(1), Expression((), sample.P, sample.N, 0.0)
        )
        return empty.refine().above(np.full(1, -np.inf))

    def refine(self) -> "Refinements":
        """Every member with every literal, unless the two cover nothing, or all that the member did."""
        count = 2 * len(self.literals) * self.sample.bits.shape[2]
        if count > MOST_REFINEMENTS:
            raise InputError(
                f"The search would score {count:,} expressions at once, and the limit is {MOST_REFINEMENTS:,}. "
                "Lower beam_width, or drop the columns with the most distinct values."
            )
        return Refinements(self)


class Refinements:
    """A beam's conjunctions with the literals. `above` counts, scores and sifts them."""

    __slots__ = ("beam", "found")

    def __init__(self, beam: Beam) -> None:
        self.beam = beam

    def above(self, floors: np.ndarray) -> "Refinements":
        """Those that score above their parent's floor. `found` has the rows of `bits.refinements`."""
        sample = self.beam.sample
        metric = self.beam.metric
        covered = self.beam.covered
        self.found = bits.refinements(sample.bits, sample.split, *covered, NOT_KEPT, floors)
        if self:
            scores = metric(self.found[0], self.found[1], sample.P, sample.N)
            self.found = bits.sift(self.found, scores, floors, 2 * sample.bits.shape[2])
        return self

    def without_poor(self, elimination: str, best: list[Expression]) -> "Refinements":
        """Those that beat their parent or, with all of one class shed, the best so far."""
        beam = self.beam
        if elimination == "parent":
            return self.above(beam.scores + TIE * np.abs(beam.scores))
        if self.above(np.full(len(beam.scores), -np.inf)):
            (p, n, scores, _) = self.found
            P = beam.sample.P
            N = beam.sample.N
            hope = np.maximum(beam.metric(p, 0 * n, P, N), beam.metric(0 * p, n, P, N))
            good = beats(np.maximum(scores, hope), max(expression.score for expression in best))
            self.found = self.found.compress(good, axis=1)
        return self

    def best(self, width: int) -> Beam:
        """The `width` best that cover different examples."""
        beam = self.beam
        found = self.found
        places, parents, literals = bits.best_refinements(beam.sample.bits, *beam.covered, found, width, TIE)
        joined = [(*beam.literals[i], k) for i, k in zip(parents.tolist(), literals.tolist(), strict=True)]
        covered = bits.Groups(*bits.conjoin(beam.sample.bits, *beam.covered, parents, literals))
        first = Expression(joined[0], *found[:3, places[0]].tolist())
        return Beam(beam.sample, beam.metric, joined, covered, found[2][places], first)

    def __len__(self) -> int:
        return self.found.shape[1]


def search(
    sample: bits.Sample, metric: Metric, width: int, max_length: int | None, elimination: str
) -> list[Expression]:
    """`beam_search`. Where the metric's scores are kept, the same steps run without leaving compiled code."""
    plane = metric.plane(sample.P, sample.N) if isinstance(metric, Tabulated) else NOT_KEPT
    booleans = sample.bits.shape[2]
    if not plane.size or elimination != "parent" or 2 * width * booleans > MOST_REFINEMENTS:
        return beam_search(sample, metric, width, max_length, elimination)
    longest = min(max_length or booleans, booleans)
    rows = _search_plane(sample.bits, sample.split, *sample.everything, plane, width, longest, TIE).tolist()
    return [Expression(tuple(map(int, row[3 : 4 + k])), *row[:3]) for k, row in enumerate(rows)]


@compiled
def _search_plane(
    packed: np.ndarray, split: int, start: np.ndarray, word: np.ndarray, mask: np.ndarray,
    plane: np.ndarray, width: int, longest: int, tie: float,
) -> np.ndarray:  # fmt: skip
    """A row for the best expression of each length: its p, its n, its score and its literals."""
    floors = np.empty(1)
    beams: list[Any] = []
    floors[0] = -np.inf
    while len(beams) < longest:  # (3)
        new = bits.refinements(packed, split, start, word, mask, plane, floors)  # (1), or (4, 5, 8)
        if not new.shape[1]:  # (9)
            break  # (10)
        # (2, 11)
        places, parents, literals = bits.best_refinements(packed, start, word, mask, new, width, tie)
        start, word, mask = bits.conjoin(packed, start, word, mask, parents, literals)
        floors = np.empty(len(places))
        for i in range(len(places)):
            floors[i] = new[2, places[i]] + tie * abs(new[2, places[i]])
        beams.append((parents, literals, new[0, places[0]], new[1, places[0]], new[2, places[0]]))  # (6, 7)
    rows = np.zeros((len(beams), len(beams) + 3))
    for length in range(len(beams)):
        _, _, rows[length, 0], rows[length, 1], rows[length, 2] = beams[length]
        member = 0
        for k in range(length, -1, -1):
            rows[length, 3 + k] = beams[k][1][member]
            member = beams[k][0][member]
    return rows
