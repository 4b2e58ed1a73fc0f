"""A user's program, written from the first release's docs. It prints its numbers as JSON, and pickles its models.

Never change a call here to suit today's code: that is the break which this file is there to catch.
The one exception is an upgrade step of CHANGELOG.md. `PAPER_RULE` takes one, and `earlier` the others on request.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
from sklearn.dummy import DummyClassifier

import distbias as db

PAPER_RULE = {"uncovered": "opposite"}


def earlier(model, **defaults):
    return model.set_params(as_paper=True, **defaults) if "--upgraded" in sys.argv else model


EARLIER_TREE = {"encoding": "intervals", "pruning": "reduced_error", "confidence": 0.25}
METRICS = (
    "information_gain g_statistic gini chi_squared gain_ratio laplace wracc accuracy klosgen m_estimate f_measure "
    "cosine odds_ratio foil_gain j_measure hellinger kearns_mansour mantaras"
)

Path("mine.py").write_text("def youden(p, n, P, N): return abs(p / P - n / N)")
X, y = db.load_domain("crx")
X.assign(granted=y.map({True: "yes", False: "no"})).to_csv("loans.csv", sep=";", decimal=",", index=False)
table = db.read_table("loans.csv", target="granted", positive="yes", drop=["A1"])

models = {
    "feature": db.SingleFeatureClassifier("laplace", uncovered="majority", encoding="thresholds"),
    "rule": db.SingleRuleClassifier(**PAPER_RULE),
    "rule by position": db.SingleRuleClassifier("gain_ratio", 3, 4, 0.3, 7, **PAPER_RULE),
    "rule by keyword": db.SingleRuleClassifier(validation="accuracy", elimination="bound", **PAPER_RULE),
    "rule of a checked metric": db.SingleRuleClassifier(db.get_metric("wracc"), **PAPER_RULE),
    "rule of a file's metric": db.SingleRuleClassifier(db.get_metric("mine.py:youden"), **PAPER_RULE),
    "tree": db.TreeClassifier(),
    "tree by position": db.TreeClassifier("hellinger", None, 3, 1),
    "tree by keyword": db.TreeClassifier(pruning="pessimistic", min_leaf=5, confidence=0.1),
}
earlier(models["tree"], **EARLIER_TREE)
earlier(models["tree by position"], encoding="intervals", confidence=0.25)
earlier(models["tree by keyword"], encoding="intervals")
for model in models.values():
    earlier(model).fit(X, y)

# One setting, because the choice among several was a wrong result that has been corrected.
rivals = {
    "rule": earlier(db.SingleRuleClassifier(**PAPER_RULE)),
    "tree": earlier(db.TreeClassifier(), **EARLIER_TREE),
    "majority": DummyClassifier(),
}
compared = db.compare_classifiers(
    rivals, X, y, tune={"rule": {"beam_width": [3]}}, folds=4, test="mcnemar", adjustment="holm",
    comparisons=9, alpha=0.01, random_state=3,
)  # fmt: skip
estimate = db.mean_distance("gini", "laplace", (60, 140), points=2**10)
Path("stored.pickle").write_bytes(pickle.dumps((models, compared, estimate, db.binomial_test(35, 15))))
patients, died = db.load_domain("haberman")
by_default = db.SingleRuleClassifier("laplace").fit(patients, died)
Path("default.pickle").write_bytes(pickle.dumps((by_default, by_default.predict(patients))))

numbers = {
    "scores": {name: db.get_metric(name)([0, 30, 7], [0, 10, 50], 40, 60) for name in METRICS.split()},
    "distance": db.distance("gain_ratio", "mine.py:youden", at=(20, 50), totals=(80, 120)),
    "mean distance": [estimate, estimate.error],
    "contour": db.contour("gini", np.arange(0, 101, 10), (75, 25)),
    "table": [list(table[0]), table[0].select_dtypes("number").sum(), table[1].sum()],
    "defaults": {name: {key: str(value) for key, value in m.get_params().items()} for name, m in models.items()},
    "predictions": {name: model.predict(X) for name, model in models.items()},
    "words": {name: model.describe(classes=("no", "yes")) for name, model in models.items()},
    "tests": [db.binomial_test(35, 15, "greater"), db.mcnemar_test(wins=30, losses=20)],
    "compared": [compared.accuracy, compared.predictions, compared.chosen],
    "pairs": compared.pairs[["a", "b", "wins", "losses", "p", "p_adjusted", "significant"]],
}  # fmt: skip
json.dump(numbers, sys.stdout, default=lambda value: np.asarray(value).tolist())
