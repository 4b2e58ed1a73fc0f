"""Metrics that the paper does not use. In their formulas, T = P + N and c = p + n."""

import numpy as np

from distbias.metrics.catalogue import Values, built_in
from distbias.metrics.paper import TINY, entropy, impurity_drop, information_gain, ratio
from distbias.metrics.sides import two_sided


@built_in("WRAcc", "#332288", "linear", "Piatetsky-Shapiro (1991), as leverage")
@two_sided
def wracc(p: Values, n: Values, P: Values, N: Values) -> Values:
    """Weighted relative accuracy, coverage times the rise in precision: $(c/T)(p/c - P/T)$."""
    return (p * N - n * P) / (P + N) ** 2


@built_in("accuracy", "#56B4E9", "linear", "Standard")
@two_sided
def accuracy(p: Values, n: Values, P: Values, N: Values) -> Values:
    """Accuracy, when the uncovered examples get the opposite class: $(p + N - n)/T$."""
    return (p + (N - n)) / (P + N)


@built_in("Klösgen", "#117733", "weighted rise", "Klösgen (1996). Some catalogues put $p$ under the root")
@two_sided
def klosgen(p: Values, n: Values, P: Values, N: Values, *, omega: float = 0.5) -> Values:
    r"""A power of coverage times the rise in precision: $(c/T)^\omega\,(p/c - P/T)$."""
    return ((p + n) / (P + N)) ** omega * (ratio(p, p + n) - P / (P + N))


@built_in("m-estimate", "#CC6677", "precision", "Standard in rule learning, where $m$ was tuned to 22.466")
@two_sided
def m_estimate(p: Values, n: Values, P: Values, N: Values, *, m: float = 22) -> Values:
    """Precision drawn towards the class's share by $m$ imagined examples: $(p + mP/T)/(c + m)$."""
    return ratio(p + m * P / (P + N), p + n + m)


@built_in("F-measure", "#999933", "precision and recall", "Standard")
@two_sided
def f_measure(p: Values, n: Values, P: Values, N: Values, *, beta: float = 1) -> Values:
    r"""A weighted harmonic mean of precision and recall: $(1 + \beta^2)p/(c + \beta^2 P)$."""
    return ratio((1 + beta**2) * p, p + n + beta**2 * P)


@built_in("cosine", "#663333", "precision and recall", "Standard in association rules")
@two_sided
def cosine(p: Values, n: Values, P: Values, N: Values) -> Values:
    r"""The geometric mean of precision and recall: $p/\sqrt{cP}$."""
    return ratio(p, np.sqrt((p + n) * P))


@built_in("odds ratio", "#AA4499", "odds", "In Tan et al. (2004)")
@two_sided
def odds_ratio(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The odds ratio of the four cells, with a half added to each to keep it finite."""
    return (p + 0.5) * (N - n + 0.5) / ((n + 0.5) * (P - p + 0.5))


@built_in("FOIL gain", "#44AA99", "weighted rise", "The FOIL rule learner")
@two_sided
def foil_gain(p: Values, n: Values, P: Values, N: Values) -> Values:
    r"""The gain over the empty rule, examples times the bits saved on each: $p \log_2 \frac{p/c}{P/T}$."""
    return p * np.log2(np.maximum(ratio(p, p + n), TINY) * (P + N) / P)


@built_in("J-measure", "#225555", "weighted rise", "Smyth and Goodman (1991)")
def j_measure(p: Values, n: Values, P: Values, N: Values) -> Values:
    r"""The covered side's part of the gain: $(p \log_2 \frac{p/c}{P/T} + n \log_2 \frac{n/c}{N/T})/T$."""
    bits = -p * np.log2(P / (P + N)) - n * np.log2(N / (P + N))
    return np.maximum(bits - (p + n) * entropy(ratio(p, p + n), ratio(n, p + n)), 0.0) / (P + N)


@built_in("Hellinger", "#6699CC", "impurity", "Cieslak and Chawla (2008)")
def hellinger(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The Hellinger distance between the two classes' splits, $(p/P, 1 - p/P)$ and $(n/N, 1 - n/N)$."""
    return np.hypot(np.sqrt(p / P) - np.sqrt(n / N), np.sqrt((P - p) / P) - np.sqrt((N - n) / N))


@built_in("Kearns-Mansour", "#6699CC", "impurity", "Kearns and Mansour (1996)")
def kearns_mansour(p: Values, n: Values, P: Values, N: Values) -> Values:
    r"""The drop in the impurity $2\sqrt{q(1 - q)}$."""
    return impurity_drop(lambda x, y: 2 * np.sqrt(x * y), p, n, P, N)


@built_in("Mántaras", "#997700", "normalised gain", "López de Mántaras (1991): one less his distance")
def mantaras(p: Values, n: Values, P: Values, N: Values) -> Values:
    """Information gain over the entropy of the four cells."""
    total = P + N
    joint = entropy(p / total, n / total) + entropy((P - p) / total, (N - n) / total)
    return information_gain(p, n, P, N) / joint
