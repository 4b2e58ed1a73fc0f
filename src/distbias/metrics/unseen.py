"""The metrics that chapters 10 and 11 add. In their formulas, T = P + N and c = p + n."""

import numpy as np

from distbias.metrics.catalogue import Values, built_in
from distbias.metrics.paper import ratio
from distbias.metrics.sides import two_sided

PACKAGE = "In the decision-rules package"


@built_in("kappa", "#EE7733", "agreement", "Cohen's, in Tan et al. (2004)")
@two_sided
def kappa(p: Values, n: Values, P: Values, N: Values) -> Values:
    """Accuracy corrected for chance agreement: $2(pN - nP)/(cN + (T - c)P)$."""
    return 2 * (p * N - n * P) / ((p + n) * N + (P + N - p - n) * P)


@built_in("Kulczynski", "#BBAA33", "precision and recall", "Kulczynski (1927), in Wu et al. (2010)")
@two_sided
def kulczynski(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The arithmetic mean of precision and recall: $(p/c + p/P)/2$."""
    return (ratio(p, p + n) + p / P) / 2


@built_in("least contradiction", "#004488", "linear", "Azé and Kodratoff (2002)")
@two_sided
def least_contradiction(p: Values, n: Values, P: Values, N: Values) -> Values:
    """Examples less counter-examples, as a share of the class: $(p - n)/P$."""
    return (p - n) / P


@built_in("lift", "#CC3311", "precision", "Brin et al. (1997), as interest")
@two_sided
def lift(p: Values, n: Values, P: Values, N: Values) -> Values:
    """Precision over the class's share: $(p/c)/(P/T)$."""
    return ratio(p, p + n) * (P + N) / P


@built_in("C2", "#009988", "weighted rise", PACKAGE)
@two_sided
def c2(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The rise in precision as a share of the most there could be, weighted by recall: $(Tp/c - P)(1 + p/P)/2N$."""
    return ((P + N) * ratio(p, p + n) - P) / N * (1 + p / P) / 2


@built_in("G-mean", "#33BBEE", "rates", f"{PACKAGE}, as GeoRSS")
@two_sided
def g_mean(p: Values, n: Values, P: Values, N: Values) -> Values:
    r"""The geometric mean of the two classes' accuracies: $\sqrt{(p/P)(1 - n/N)}$."""
    return np.sqrt(np.maximum(p / P * (1 - n / N), 0))


@built_in("Q2", "#0077BB", "rates", PACKAGE)
@two_sided
def q2(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The gap between the two rates of coverage, times specificity: $(p/P - n/N)(1 - n/N)$."""
    return (p / P - n / N) * (1 - n / N)


@built_in("S-Bayesian", "#EE3377", "odds", PACKAGE)
@two_sided
def s_bayesian(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The class's share among the covered, less its share among the rest: $p/c - (P - p)/(T - c)$, or 0 if
    either side is empty."""
    covered = p + n
    rest = (P - p) + (N - n)
    return np.where((covered > 0) & (rest > 0), ratio(p, covered) - ratio(P - p, rest), 0.0)


@built_in("relative risk", "#994455", "odds", PACKAGE)
@two_sided
def relative_risk(p: Values, n: Values, P: Values, N: Values) -> Values:
    """The ratio of those two shares, with one added to keep it finite: $(p/c)(T - c)/(P - p + 1)$."""
    return ratio(p, p + n) * ((P - p) + (N - n)) / (P - p + 1)
