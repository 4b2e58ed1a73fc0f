"""Class weights, and the class and the probability that weighted counts give."""

from typing import Literal, NamedTuple

import numpy as np

from distbias.metrics.catalogue import Values
from distbias.metrics.checked import TIE

ClassWeight = Literal["balanced"]


class Weights(NamedTuple):
    """What one example of each class counts for."""

    positive: float
    negative: float

    def lead(self, p: Values, n: Values) -> Values:
        """By how much the positives outweigh the negatives. A lead that is only rounding is 0."""
        if self.positive == self.negative:
            return p - n
        lead = self.positive * p - self.negative * n
        return lead * (abs(lead) > TIE * self.negative * n)

    def probability(self, p: Values, n: Values, positive: Values) -> np.ndarray:
        """The positives' share of the weight, with Laplace's correction. A tie leans to the predicted class."""
        size = p + n
        share = self.positive * p / np.maximum(self.positive * p + self.negative * n, 1e-300)
        chance = (size * share + 1) / (size + 2)
        tied = np.where(positive, 0.5 + 1e-12, 0.5 - 1e-12)
        return np.where(self.lead(p, n) == 0, tied, chance)


EVEN = Weights(1.0, 1.0)
