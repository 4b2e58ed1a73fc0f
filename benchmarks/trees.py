"""Trees and forests beside scikit-learn's: how fast they learn and predict, and how good the default tree is."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from models import apart, booleans, my_gini, scores, tuned_tree
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from timing import Row, clock, medians

import distbias as db

CONTINUOUS = ["glass", "diabetes", "vehicle", "segment", "spam", "phoneme", "texture"]
BOOLEAN = ["german-credit", "chess-end-game", "splice", "mushroom"]


def tables() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for name in CONTINUOUS:
        X, y = db.load_domain(name)
        yield name, X.to_numpy(float), y.to_numpy()
    generator = np.random.default_rng(0)
    X = generator.lognormal(size=(100_000, 10))
    yield "made-up numbers", X, np.log(X[:, :4]).sum(axis=1) + generator.normal(size=len(X)) > 1
    for name in BOOLEAN:
        yield f"{name} as booleans", *booleans(name)


def race(name: str, X: np.ndarray, y: np.ndarray, ours: Callable, theirs: Callable) -> Row:
    """The times are with Gini. The ratios are for a user's Gini, ours, information gain, and predicting."""
    models = [ours(my_gini), ours("gini"), ours("information_gain")]
    models += [theirs(criterion="gini", random_state=0), theirs(criterion="entropy", random_state=0)]
    users, gini, gain, their_gini, their_gain = medians(*(partial(model.fit, X, y) for model in models))
    predicting, their_predicting = medians(partial(models[1].predict, X), partial(models[3].predict, X))
    their_leaves = sum(tree.get_n_leaves() for tree in getattr(models[3], "estimators_", [models[3]]))
    ratios = [their_gini / users, their_gini / gini, their_gain / gain, their_predicting / predicting]
    return (
        f"{name}, {X.shape[0]:,} × {X.shape[1]}",
        clock(gini),
        clock(their_gini),
        *(f"{ratio:.1f}×" for ratio in ratios),
        f"{models[1].model_.size / their_leaves:.0%}",
    )


def trees(scratch: Path) -> Iterator[Row]:
    for name, X, y in tables():
        yield race(f"Tree on {name}", X, y, partial(db.TreeClassifier, pruning=None), DecisionTreeClassifier)


def forests(scratch: Path) -> Iterator[Row]:
    for name, X, y in tables():
        count = 100 if len(y) < 10_000 else 10
        kinds = (partial(kind, n_estimators=count) for kind in (db.ForestClassifier, RandomForestClassifier))
        yield race(f"Forest on {name}", X, y, *kinds)


def tree_scores(scratch: Path) -> Iterator[Row]:
    for sample, names in {"first 68": db.domain_names()[:68], "other 30": db.domain_names()[68:]}.items():
        data = [db.load_domain(name) for name in names]
        ours = 100 * pd.DataFrame([scores(db.TreeClassifier(), X, y) for X, y in data])
        for tuned_for in ("accuracy", "balanced_accuracy"):
            theirs = 100 * pd.DataFrame(
                [scores(tuned_tree(tuned_for), pd.get_dummies(X), y) for X, y in data]
            )
            for score in ("accuracy", "balanced_accuracy"):
                work = f"Tree against one tuned for {tuned_for}, the {sample} data sets: {score}"
                yield apart(work.replace("_", " "), ours[f"test_{score}"], theirs[f"test_{score}"])
