"""Forests, against a slow one that is plain enough to check by eye."""

from collections import deque

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_validate
from test_plain_learners import METRICS, literals, problem, score

import distbias as db
from distbias.learners import forest


def mix(x):
    for shift in (32, 29):
        x = (x ^ x >> shift) * 0x9E3779B97F4A7C15 % 2**64
    return x


def plain_tree(X, y, sample, metric, drawn, counter, least):
    """Each row's probability. Nodes are split level by level, and one deck of columns is shuffled on and on."""
    deck = [j for j in range(X.shape[1]) if 0 < X[:, j].sum() < len(X)]
    chances = np.empty(len(X))
    waiting = deque([(sample, np.ones(len(X), bool))])
    while waiting:
        rows, reaching = waiting.popleft()
        splits = []
        for i in range(len(deck) if 0 < y[rows].mean() < 1 else 0):
            if i >= drawn and splits:
                break
            counter += 1
            j = i + ((mix(counter) >> 33) * (len(deck) - i) >> 31)
            deck[i], deck[j] = deck[j], deck[i]
            if least <= X[np.unique(rows), deck[i]].sum() <= len(np.unique(rows)) - least:
                splits += [2 * deck[i], 2 * deck[i] + 1]
        chances[reaching] = (y[rows].sum() + 1) / (len(rows) + 2)
        if splits:
            x = X[:, max(splits, key=lambda k: score(metric, literals(X)[k][rows], y[rows])) // 2]
            x = ~x if x[rows].mean() > 0.5 else x  # the larger side comes second
            waiting.append((rows[x[rows]], reaching & x))
            waiting.append((rows[~x[rows]], reaching & ~x))
    return chances


@pytest.mark.parametrize("seed", range(12))
def test_a_forest_is_the_plain_one(seed):
    X, y = problem(seed)
    metric = db.get_metric(METRICS[seed // 3])
    max_features, drawn = [("sqrt", 2), (1, 1), (0.5, 3), (None, 7), (99, 7)][seed % 5]
    least = [1, 3][seed % 3 == 0]
    generator = np.random.default_rng(seed)
    positives_first = np.argsort(~y, kind="stable")
    trees = []
    for _ in range(3):
        sample = positives_first[generator.integers(len(y), size=len(y))]
        trees.append(plain_tree(X, y, sample, metric, drawn, int(generator.integers(2**62)), least))
    model = db.ForestClassifier(metric, 3, max_features=max_features, random_state=seed, min_leaf=least)
    assert model.fit(X, y).predict_proba(X)[:, 1] == pytest.approx(np.mean(trees, axis=0))


def test_each_column_is_drawn_as_often_however_many_booleans_it_has():
    generator = np.random.default_rng(0)
    X = pd.DataFrame({"number": generator.random(200), "label": generator.choice(list("abcde"), 200)})
    X = X.assign(flag=generator.random(200) < 0.5, constant=1.0)
    model = db.ForestClassifier(n_estimators=1500, max_features=1, max_depth=1).fit(X, X["flag"])
    roots = np.array([tree.column[0] for tree in model.model_.trees])
    assert np.bincount(roots) / 1500 == pytest.approx([1 / 3] * 3, abs=0.04)


def test_the_trees_that_grow_together_change_nothing(monkeypatch):
    X, y = db.load_domain("heart")
    together = db.ForestClassifier(n_estimators=7).fit(X, y).predict_proba(X)
    monkeypatch.setattr(forest, "SIDE_BY_SIDE", 700)
    assert (db.ForestClassifier(n_estimators=7).fit(X, y).predict_proba(X) == together).all()


@pytest.mark.parametrize("domain", ["phoneme", "chess-end-game"])
def test_it_scores_as_scikit_learns_does(domain):
    X, y = db.load_domain(domain)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    ours, theirs = (
        pd.DataFrame(cross_validate(model, pd.get_dummies(X), y, cv=folds, scoring=["accuracy", "roc_auc"]))
        for model in (db.ForestClassifier(n_estimators=40), RandomForestClassifier(40, random_state=0))
    )
    assert (ours - theirs).filter(like="test").mean().abs().max() < 0.01


def test_balanced_weights_thin_the_larger_class_and_find_the_rare_one():
    X, y = db.load_domain("yeast")
    model = db.ForestClassifier(class_weight="balanced").fit(X[::2], y[::2])
    roots = np.mean([(tree.p[0], tree.n[0]) for tree in model.model_.trees], axis=0)
    assert roots == pytest.approx([y[::2].sum()] * 2, rel=0.06)
    plain = db.ForestClassifier().fit(X[::2], y[::2])
    rare = X[1::2][y[1::2]]
    assert plain.predict(rare).mean() < 0.4 < 0.7 < model.predict(rare).mean()


def test_a_forest_in_words_gives_its_most_important_columns():
    X, y = db.load_domain("voting")
    model = db.ForestClassifier(n_estimators=30).fit(X, y)
    importances = pd.Series(model.feature_importances_, X.columns)
    assert importances.sum() == pytest.approx(1)
    assert str(model).startswith("a forest of 30 trees")
    assert str(model).splitlines()[1] == f"{importances.max():4.0%} of the importance: physician-fee-freeze"


@pytest.mark.parametrize("value", [0, 1.5, "log2", -1])
def test_bad_max_features(value):
    with pytest.raises(db.InputError, match="max_features"):
        db.ForestClassifier(max_features=value).fit(*problem(0))


def test_quantiles_cut_the_training_values_into_equal_parts():
    def cuts(x):
        model = db.TreeClassifier(encoding="quantiles").fit(np.array(x)[:, None], np.arange(len(x)) % 2)
        return model.booleans_.cuts[0].tolist()

    assert cuts([*range(320), np.nan]) == [9.5 + 10 * k for k in range(31)]
    assert cuts([0] * 300 + [1, 5, 5]) == [0.5, 3]
    assert cuts([-np.inf, np.inf]) == [-np.inf]
    assert cuts([2, 2, np.nan]) == []
