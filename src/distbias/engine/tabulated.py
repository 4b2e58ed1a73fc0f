"""Scores looked up, not computed. Stratified folds share a few planes, and searches revisit their points."""

from functools import lru_cache
from types import SimpleNamespace

import numpy as np

from distbias.learners.bits import compiled
from distbias.metrics.catalogue import Values
from distbias.metrics.checked import Checked

MOST_POINTS = 600_000  # 5 MB
CALL = 3000  # a call of a metric costs about as much as this many points


class Tabulated(Checked):
    """The same metric, for whole-number points.

    It scores all of a plane once it has spent as much on that plane piecemeal, so at worst it doubles the cost.
    """

    def __init__(self, metric: Checked) -> None:
        vars(self).update(vars(metric))

    def __call__(self, p: Values, n: Values, P: Values, N: Values) -> Values:
        if (
            isinstance(P, float) and (points := (P + 1) * (N + 1)) <= MOST_POINTS
        ):  # trees pass many planes at once
            plane = _plane(self, P, N)
            plane.spent += len(p) + CALL
            if plane.spent > points:
                if plane.scores is None:
                    plane.scores = self._score_all(P, N)
                return _look_up(plane.scores, p, n)
        return super().__call__(p, n, P, N)

    def _score_all(self, P: float, N: float) -> np.ndarray:
        # Blocks of rows keep numpy's temporary arrays in the processor's cache.
        p, n = np.arange(P + 1)[:, None], np.arange(N + 1)
        blocks = np.array_split(p, min(len(p), len(p) * len(n) // 2**13 + 1))
        return np.concatenate([Checked.__call__(self, block, n, P, N) for block in blocks])

    # Each task brings its own copy of a metric. Equal digests let the copies share planes.
    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Tabulated) and bool(self.digest) and self.digest == other.digest
        )


@lru_cache(maxsize=128)
def _plane(metric: Checked, P: float, N: float) -> SimpleNamespace:
    return SimpleNamespace(spent=0, scores=None)


@compiled
def _look_up(plane: np.ndarray, p: np.ndarray, n: np.ndarray) -> np.ndarray:
    scores = np.empty(len(p))
    for i in range(len(p)):
        scores[i] = plane[int(p[i]), int(n[i])]
    return scores
