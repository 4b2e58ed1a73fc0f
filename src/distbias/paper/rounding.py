"""The worked examples' cuts, in as few digits as their own table allows."""

from dataclasses import replace
from fractions import Fraction
from math import floor, isfinite

import numpy as np

from distbias.learners.booleans import Booleans
from distbias.learners.training import Training


def with_round_cuts(training: Training) -> Booleans:
    """Booleans that hold for the same rows of this table. They are not for new rows, which may lie between."""
    cuts = {}
    for j, exact in training.booleans.cuts.items():
        values = training.examples.table.ordered[j]
        above = np.searchsorted(values, exact, "right")
        cuts[j] = np.array(list(map(_shortest, exact, values[above - 1], values[above])))
    return replace(training.booleans, cuts=cuts)


def _shortest(cut: float, lower: float, upper: float) -> float:
    """The cut, rounded to the fewest decimals with which `x ≤ cut` still holds for `lower` and not for `upper`."""
    if not isfinite(cut):
        return cut
    step = Fraction(1)
    while True:
        steps = Fraction(cut) / step
        for rounded in (round(steps) * step, floor(steps) * step):
            if lower <= float(rounded) < upper:
                return float(rounded)
        step /= 10
