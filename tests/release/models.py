"""Pickle each kind of model that a release has, with what it predicts for rows with gaps and with new values."""

import pickle
from pathlib import Path

import numpy as np

import distbias as db

X, y = db.load_domain("crx")
generator = np.random.default_rng(0)
new = X.mask(generator.random(X.shape) < 0.2)
numeric = X.select_dtypes("number").columns
new[numeric] += generator.uniform(-0.5, 0.5, new[numeric].shape)

models = [
    db.SingleRuleClassifier(),
    db.TreeClassifier(),
    db.TreeClassifier(pruning=None, encoding="thresholds"),
]
result = None
if hasattr(db, "ForestClassifier"):
    models += [
        db.ForestClassifier(n_estimators=10),
        db.RuleListClassifier(),
        db.TreeClassifier(class_weight="balanced"),
    ]
    found = db.benchmark(["gini", "laplace"], ["crx", "heart"], ["tree", "rule"], repeats=1, folds=3)
    result = pickle.dumps(found), found.scores, found.noise_floor("tree")
answers = []
for model in models:
    model.fit(X, y)
    answers.append((model.predict(new), model.predict_proba(new) if result else None))
Path("models.pickle").write_bytes(pickle.dumps((models, new, answers, result)))
