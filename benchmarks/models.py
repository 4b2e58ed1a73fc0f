"""Rule lists and forests beside their peers: how well they predict, and how fast they learn."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_validate
from sklearn.tree import DecisionTreeClassifier
from timing import Row, faster, output_of, peer

import distbias as db

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
SCORES = ["accuracy", "balanced_accuracy", "roc_auc"]
MOST_CELLS = 100_000  # on larger tables, RuleKit takes minutes for a fit


def scores(model: object, X: pd.DataFrame, y: pd.Series) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        found = cross_validate(model, X, y, cv=FOLDS, scoring=SCORES, error_score="raise")
    return pd.DataFrame(found).mean()


def apart(work: str, ours: pd.Series, theirs: pd.Series, digits: int = 1) -> Row:
    lead = ours - theirs
    spread = f"{lead.mean():+.{digits}f} ({lead.min():+.{digits}f} to {lead.max():+.{digits}f})"
    return work, f"{ours.mean():.{digits}f}", f"{theirs.mean():.{digits}f}", spread


def tuned_tree(scoring: str = "accuracy") -> GridSearchCV:
    grid = {"ccp_alpha": [0, 0.001, 0.003, 0.01, 0.03]}
    return GridSearchCV(DecisionTreeClassifier(random_state=0), grid, scoring=scoring, cv=3)


def rule_lists(scratch: Path) -> Iterator[Row]:
    db.RuleListClassifier().fit(*db.load_domain("heart"))
    ours = {}
    trees = {}
    for name in db.domain_names():
        X, y = db.load_domain(name)
        ours[name] = scores(db.RuleListClassifier(), X, y)
        trees[name] = scores(tuned_tree(), pd.get_dummies(X), y)["test_accuracy"]
        if X.size <= MOST_CELLS:
            fold = np.empty(len(y), int)
            for number, (_, test) in enumerate(FOLDS.split(X, y)):
                fold[test] = number
            table = X.set_axis([f"x{j}" for j in range(X.shape[1])], axis=1)
            table.copy().assign(y=y, fold=fold).to_parquet(scratch / f"{name}.parquet")
    lists = pd.DataFrame(ours).T
    accuracy = 100 * lists["test_accuracy"]
    yield apart(
        f"Rule list against a tuned tree, {len(lists)} data sets: accuracy", accuracy, 100 * pd.Series(trees)
    )
    for measure in ("Correlation", "C2"):
        printed = output_of(peer("rulekit"), Path(__file__).with_name("peer_rulekit.py"), scratch, measure)
        theirs = pd.DataFrame(json.loads(printed), ["accuracy", "seconds"]).T
        work = f"Rule list against RuleKit with {measure}, {len(theirs)} data sets"
        yield apart(f"{work}: accuracy", accuracy[theirs.index], theirs["accuracy"])
        seconds = lists.loc[theirs.index, "fit_time"]
        *row, ratio = faster(f"{work}: a fit of each", seconds.sum(), theirs["seconds"].sum())
        ratios = theirs["seconds"] / seconds
        yield *row, f"{ratio} (median {ratios.median():.0f}×, least {ratios.min():.0f}×)"


def forest_scores(scratch: Path) -> Iterator[Row]:
    data = [db.load_domain(name) for name in db.domain_names()]
    ours = pd.DataFrame([scores(db.ForestClassifier(), X, y) for X, y in data])
    theirs = pd.DataFrame(
        [scores(RandomForestClassifier(random_state=0), pd.get_dummies(X), y) for X, y in data]
    )
    work = f"Forest, {len(data)} data sets"
    yield apart(f"{work}: accuracy", 100 * ours["test_accuracy"], 100 * theirs["test_accuracy"])
    yield apart(f"{work}: AUC", ours["test_roc_auc"], theirs["test_roc_auc"], 3)


def my_gini(p: np.ndarray, n: np.ndarray, P: float, N: float) -> np.ndarray:
    """As a user would write it."""
    covered = np.maximum(p + n, 1)
    rest = np.maximum(P + N - p - n, 1)
    return P * N / (P + N) - p * n / covered - (P - p) * (N - n) / rest


def booleans(domain: str) -> tuple[np.ndarray, np.ndarray]:
    """One for each label, and one for each tenth of a numeric column."""
    X, y = db.load_domain(domain)
    for name in X.select_dtypes("number"):
        X[name] = pd.qcut(X[name], 10, duplicates="drop")
    return np.ascontiguousarray(pd.get_dummies(X)), y.to_numpy()
