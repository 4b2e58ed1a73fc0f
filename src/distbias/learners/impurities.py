"""Equations 1 and 4, compiled as they stand. In NumPy their forty small steps would be half of a small tree's time."""

import numpy as np
from numba.extending import register_jitable

from distbias.compiled import OPTIONS, compiled
from distbias.metrics.catalogue import Metric
from distbias.metrics.checked import Weighted
from distbias.metrics.paper import entropy, gini, gini_index, impurity_drop, information_gain, ratio

for _formula in (ratio, entropy, gini_index, impurity_drop, gini, information_gain):
    register_jitable(forceinline=True, **OPTIONS)(_formula)


@compiled
def _gini(p: np.ndarray, n: np.ndarray, P: np.ndarray, N: np.ndarray) -> np.ndarray:
    scores = np.empty(len(p))
    for i in range(len(p)):
        scores[i] = gini(p[i], n[i], P[i], N[i])
    return scores


@compiled
def _information_gain(p: np.ndarray, n: np.ndarray, P: np.ndarray, N: np.ndarray) -> np.ndarray:
    scores = np.empty(len(p))
    for i in range(len(p)):
        scores[i] = information_gain(p[i], n[i], P[i], N[i])
    return scores


COMPILED = {"gini": _gini, "information_gain": _information_gain}


def fastest(metric: Metric) -> Metric:
    """The metric's compiled form, if it has one."""
    if getattr(metric, "lasting", False) and not isinstance(metric, Weighted):
        return COMPILED.get(getattr(metric, "name", ""), metric)
    return metric
