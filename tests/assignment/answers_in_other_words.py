"""Right answers to every exercise of seed 5, written unlike the master's. Some warn, as students' answers do."""

import math

import numpy as np
import pandas as pd
from scipy import integrate, optimize, stats
from sklearn.base import clone

import distbias as db

gini, laplace = db.get_metric("gini"), db.get_metric("laplace")


# %% entropy
def entropy(x, y):
    return -np.nan_to_num(x * np.log2(x)) - np.nan_to_num(y * np.log2(y))


# %% drop
def drop(impurity, p, n, P, N):
    @np.vectorize(otypes=[np.float32])
    def one(p, n):
        sides = [(a + b) * impurity(a / (a + b), b / (a + b)) for a, b in [(p, n), (P - p, N - n)] if a + b]
        return impurity(P / (P + N), N / (P + N)) - sum(sides) / (P + N)

    return one(p, n)


# %% impurity_gain
def impurity_gain(p, n, P, N):
    def weighted(a, b):
        x = a / (a + b + 1e-9)
        return (a + b) * (4 * x * (1 - x)) ** 0.79

    return (weighted(P, N) - weighted(p, n) - weighted(P - p, N - n)) / (P + N)


# %% tempered_gain
def tempered_gain(p, n, P, N):
    split = stats.entropy([p + n, P + N - p - n], base=2)
    return drop(entropy, p, n, P, N) * np.exp(-1.35 * np.log(2 + split))


# %% rule_score
rule_score = np.vectorize(
    lambda p, n, P, N: max((k + 8) / (p + n + 8 * (P + N) / K) for k, K in [(p, P), (n, N)])
)


# %% chi_squared
def chi_squared(p, n, P, N):
    s = np.asarray((p + n) / (P + N))
    cells = [(p, s * P), (n, s * N), (P - p, (1 - s) * P), (N - n, (1 - s) * N)]
    return sum(np.nan_to_num((seen - due) ** 2 / due) for seen, due in cells)


# %% draw_isometrics
def draw_isometrics(metric, P, N, ax):
    p = np.linspace(0, P, 100)
    for share in np.linspace(0.4, 0.9, 6):
        ax.plot(p, db.contour(metric, p, (share * P, 0.05 * N), (P, N)))
    ax.plot([0, P], [0, N])
    ax.set_xlabel("p")
    ax.set_ylabel("n")


# %% disagreements
def disagreements(a, b):
    signs = [np.sign(np.round(np.subtract.outer(x, x), 9)) for x in (a, b)]
    return (signs[0] * signs[1] == -1).sum() / 2


# %% straight_contour
def straight_contour(p, at, totals):
    return (min(max(0, x * (at[1] + 7) / at[0] - 7), x * totals[1] / totals[0]) for x in p)


# %% curved_contour
def curved_contour(p, at, totals):
    p /= totals[0]
    n = at[1] / totals[1] + p**1.45 - math.pow(at[0] / totals[0], 1.45)
    return pd.Series(totals[1] * n.clip(0, p), dtype="float32")


# %% contour
def contour(metric, p, at, totals):
    low, high = np.zeros(len(p)), p * totals[1] / totals[0]
    for _ in range(20):
        middle = (low + high) / 2
        better = metric(p, middle, *totals) > metric(*at, *totals)
        low, high = np.where(better, middle, low), np.where(better, high, middle)
    return low


# %% distance
def distance(a, b, at, totals, contour):
    p = np.linspace(0, totals[0], 301)
    return integrate.simpson(abs(contour(a, p, at, totals) - contour(b, p, at, totals)), x=p)


# %% table_column
def table_column(names, at, measure):
    from itertools import combinations

    return {pair: measure(*map(db.get_metric, pair), at, [100, 100]) for pair in combinations(names, 2)}


# %% design
def design(target, at, totals):
    def family(k):
        return lambda p, n, P, N: gini(p, n, P, N) ** (1 - k) * laplace(p, n, P, N) ** k

    return family(
        optimize.bisect(lambda k: db.distance(gini, family(k), at, totals) - target, 0, 1, xtol=1e-4)
    )


# %% beam_step
def beam_step(beam, literals, y, metric, width):
    def score(expression):
        covered = y[literals[:, expression].all(axis=1)]
        return metric(covered.sum(), (~covered).sum(), y.sum(), (~y).sum()) if len(covered) else -np.inf

    def size(expression):
        return literals[:, list(expression)].all(axis=1).sum()

    pairs = [
        (parent, tuple(np.union1d(parent, [k]).astype(int)))
        for parent in beam
        for k in range(len(literals.T))
    ]
    pairs = [(parent, child) for parent, child in pairs if size(parent) - size(child) > 7]
    kept = {child for parent, child in pairs if score(list(child)) - score(list(parent)) > 1e-9}
    return np.array(sorted(kept, key=lambda child: (score(list(child)), child))[::-1][:width])


# %% cross_validate
def cross_validate(model, X, y, folds):
    fitted = {k: clone(model).fit(X[folds != k], y[folds != k]).predict(X) for k in set(folds)}
    return [int(fitted[k][row]) for row, k in enumerate(folds)]


# %% binomial_p
def binomial_p(wins, losses):
    return stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1


# %% significant
def significant(pvalues, alpha):
    return [p * len(pvalues) <= alpha for p in pvalues]


# %% sound_p
def sound_p(correct_a, correct_b, patient):
    _, first = np.unique(patient, return_index=True)
    a, b = correct_a[first], correct_b[first]
    return binomial_p(int(sum(a > b)), int(sum(b > a)))


# %% choice_gap
def choice_gap(a, b, p, n, P, N):
    total = 0
    for row in zip(p, n, strict=True):
        picks = [
            max(zip(*row, strict=True), key=lambda at, metric=metric: metric(*at, P, N)) for metric in (a, b)
        ]
        (x, y), (u, v) = picks
        total += min(abs(x - u) + abs(y - v), abs(P - x - u) + abs(N - y - v))
    return np.array([total / len(p) / (P + N)])
