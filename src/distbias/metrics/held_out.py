"""Metrics that played no part in the making of the distance by choices. In their formulas, T = P + N and c = p + n."""

import numpy as np

from distbias.metrics.catalogue import Values, built_in
from distbias.metrics.paper import entropy, information_gain, ratio
from distbias.metrics.sides import two_sided


@built_in("C1", "#44BB99", "weighted rise", "In RuleKit")
@two_sided
def c1(p: Values, n: Values, P: Values, N: Values) -> Values:
    r"""The rise in precision as a share of the most there could be, weighted by kappa: $(Tp/c - P)(2 + \kappa)/3N$."""
    kappa = 2 * (p * N - n * P) / ((p + n) * N + (P + N - p - n) * P)
    return ((P + N) * ratio(p, p + n) - P) / N * (2 + kappa) / 3


@built_in("G-measure", "#EE8866", "precision", "In RuleKit")
@two_sided
def g_measure(p: Values, n: Values, P: Values, N: Values) -> Values:
    """Precision with two imagined counter-examples: $p/(c + 2)$."""
    return p / (p + n + 2)


@built_in("YAILS", "#AAAA00", "precision and recall", "In RuleKit")
@two_sided
def yails(p: Values, n: Values, P: Values, N: Values) -> Values:
    """A mean of precision and recall, in which precision has the weight $1/2 + p/4c$."""
    precision = ratio(p, p + n)
    weight = 0.5 + 0.25 * precision
    return weight * precision + (1 - weight) * p / P


@built_in("collective strength", "#BB5566", "agreement", "Aggarwal and Yu (1998)")
@two_sided
def collective_strength(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The odds of accuracy over the odds of chance agreement. That ratio $S$ is kept finite as $S/(1 + S)$."""
    total = P + N
    accuracy = (p + (N - n)) / total
    chance = ((p + n) * P + (total - p - n) * N) / total**2
    return accuracy * (1 - chance) / (accuracy * (1 - chance) + chance * (1 - accuracy))


@built_in("lambda", "#77AADD", "linear", "Goodman and Kruskal's, in Tan et al. (2004)")
def goodman_kruskal(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The share of the majority guess's errors that is saved when each side gets its own majority class."""
    errors = np.minimum(p, n) + np.minimum(P - p, N - n)
    return 1 - errors / np.minimum(P, N)


@built_in("max confidence", "#DDAA33", "precision and recall", "In Tan et al. (2004)")
@two_sided
def max_confidence(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The larger of precision and recall."""
    return np.maximum(ratio(p, p + n), p / P)


@built_in("uncertainty", "#666633", "normalised gain", "In Tan et al. (2004), as mutual information")
def uncertainty(p: Values, n: Values, P: Values, N: Values) -> Values:
    """Information gain over the smaller of two entropies: that of the split, and that of the classes."""
    total = P + N
    of_split = entropy((p + n) / total, ((P - p) + (N - n)) / total)
    of_classes = entropy(P / total, N / total)
    return ratio(information_gain(p, n, P, N), np.minimum(of_split, of_classes))


@built_in("linkage", "#882255", "agreement", "Kenett and Salini (2008), as relative linkage disequilibrium")
@two_sided
def linkage(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The positives covered beyond chance, $p - cP/T$, as a share of the most that $c$ examples could have."""
    rest = (P - p) + (N - n)
    return ratio(np.maximum(p * N - n * P, 0), np.minimum((p + n) * N, rest * P))
