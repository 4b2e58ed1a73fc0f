"""Class weights, probabilities, balanced accuracy and groups."""

import itertools
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_validate
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import distbias as db
from distbias.cli import main
from distbias.evaluation.folds import stratified_folds
from distbias.stats.paired import coin_test

LEARNERS = [
    db.SingleFeatureClassifier,
    db.SingleRuleClassifier,
    db.RuleListClassifier,
    db.TreeClassifier,
    db.ForestClassifier,
]


@pytest.mark.parametrize(
    "model",
    [
        db.SingleFeatureClassifier("lift", uncovered="majority"),
        db.SingleRuleClassifier("accuracy", validation_fraction=0),
        db.TreeClassifier("gain_ratio", None, 4),
    ],
)
def test_a_weight_of_three_is_three_copies(model, monkeypatch):
    monkeypatch.setattr("distbias.learners.catlett.FEWEST_EXAMPLES", 2)  # it counts rows
    X, y = db.load_domain("heart")
    copies = np.repeat(X.index, 1 + 2 * y)
    plain, copied = model.fit(X, y).predict(X), model.fit(X.loc[copies], y[copies]).predict(X)
    assert (
        model.set_params(class_weight={True: 3}).fit(X, y).predict(X).tolist()
        == copied.tolist()
        != plain.tolist()
    )


@pytest.mark.parametrize(
    "weights, message",
    [({"yes": 2}, "Choose from: False, True"), ({True: 0}, "above 0"), ("balance", "'balanced'")],
)
def test_bad_weights(weights, message):
    with pytest.raises(db.InputError, match=message):
        db.TreeClassifier(class_weight=weights).fit(*db.load_domain("heart"))


@pytest.mark.parametrize(
    "model", [db.SingleRuleClassifier("m_estimate"), db.TreeClassifier(pruning="pessimistic")]
)
def test_only_the_ratio_of_the_weights_matters(model):
    X, y = db.load_domain("diabetes")
    ways = [None, {False: 0.01, True: 0.01}, "balanced", {False: 0.268, True: 0.5}]
    plain, even, balanced, shares = (str(model.set_params(class_weight=each).fit(X, y)) for each in ways)
    assert plain == even != balanced == shares


def test_a_balanced_tree_is_level_with_scikit_learns_on_skewed_tables():
    models = {
        "theirs": DecisionTreeClassifier(max_depth=3, class_weight="balanced", random_state=0),
        "thresholds": db.TreeClassifier(
            pruning=None, max_depth=3, class_weight="balanced", encoding="thresholds"
        ),
        "exact": db.TreeClassifier(pruning=None, max_depth=3, class_weight="balanced"),
        "unweighted": db.TreeClassifier(pruning=None, max_depth=3),
    }
    scores = []
    for name, (key, model) in itertools.product(
        ["ecoli", "hypothyroid", "page-blocks", "solar-flare", "spectf", "wine-quality-red", "yeast"],
        models.items(),
    ):
        X, y = db.load_domain(name)
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        found = cross_validate(
            model, pd.get_dummies(X), y, cv=folds, scoring=["balanced_accuracy", "roc_auc"]
        )
        scores.append(pd.DataFrame(found).filter(like="test").mean().rename(key))
    means = pd.DataFrame(scores).groupby(level=0).mean()
    lead = means - means.loc["theirs"]
    assert lead.loc["thresholds"].min() > -0.01 and lead.loc["exact"].min() > -0.01
    assert lead.loc["unweighted", "test_balanced_accuracy"] < -0.08


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("weight", [None, "balanced"])
def test_probabilities_agree_with_predictions(learner, weight):
    X, y = db.load_domain("haberman")
    model = learner(class_weight=weight).fit(X, y)
    chances = model.predict_proba(X)
    assert np.allclose(chances.sum(axis=1), 1) and (chances > 0).all()
    assert (model.classes_[chances.argmax(axis=1)] == model.predict(X)).all()


def test_a_probability_is_a_corrected_share():
    X, y = pd.DataFrame({"a": [True] * 8 + [False] * 18}), [1] * 6 + [0] * 19 + [1]
    for model in (db.SingleRuleClassifier(), db.TreeClassifier(pruning=None)):
        assert model.fit(X, y).predict_proba(X[7:9])[:, 1] == pytest.approx([7 / 10, 2 / 20])
    weighted = db.TreeClassifier(pruning=None, class_weight={1: 3}).fit(X, y)
    assert weighted.predict_proba(X[7:9])[:, 1] == pytest.approx(
        [(8 * 18 / 20 + 1) / 10, (18 * 3 / 20 + 1) / 20]
    )


@pytest.mark.parametrize("learner", LEARNERS)
def test_inside_scikit_learn(learner):
    X, y = load_iris(return_X_y=True)
    with pytest.raises(db.InputError, match=rf"OneVsRestClassifier\({learner.__name__}\(\)\)"):
        learner().fit(X, y)
    assert OneVsRestClassifier(learner()).fit(X, y).score(X, y) > 0.85
    assert CalibratedClassifierCV(learner()).fit(X, y == 2).score(X, y == 2) > 0.9
    grid = {f"{learner.__name__.lower()}__class_weight": [None, "balanced"]}
    search = GridSearchCV(
        make_pipeline(StandardScaler(), learner()), grid, scoring="roc_auc", error_score="raise"
    )
    assert search.fit(X, y == 2).best_score_ > 0.85


@pytest.mark.parametrize("learner", LEARNERS)
def test_polars_gives_the_same_model(learner):
    X, y = db.load_domain("crx")
    frame = pl.from_pandas(X).with_columns(pl.col("A9").cast(pl.String))
    theirs, ours = learner().fit(frame, pl.Series(y)), learner().fit(X, y)
    assert str(theirs) == str(ours) and (theirs.predict_proba(frame) == ours.predict_proba(X)).all()


@pytest.mark.parametrize("seed", range(6))
def test_the_coin_test_against_every_toss(seed):
    generator = np.random.default_rng(seed)
    leads = generator.choice([0.6, 4.5, 1.7][: 1 + seed % 3], 12) * generator.choice([-1, 1, 1, 1, 0], 12)
    sums = np.array(list(itertools.product([-1, 1], repeat=12))) @ leads
    assert coin_test(leads, 0 * leads) == pytest.approx(np.mean(np.abs(sums) >= abs(leads.sum()) - 1e-9))


def test_the_coin_test_on_many_sizes_is_near_its_large_sample_form():
    leads = np.random.default_rng(0).normal(0.1, size=600)
    assert coin_test(leads, 0 * leads) == pytest.approx(coin_test(leads, 0 * leads, "mcnemar"), rel=0.35)


def test_balanced_accuracy_is_what_is_tuned_reported_and_tested():
    X, y = db.load_domain("yeast")
    rivals = {"tree": db.TreeClassifier(max_depth=2, pruning=None), "majority": DummyClassifier()}
    tune = {"tree": {"class_weight": [None, "balanced"]}}
    plain, fair = (
        db.compare_classifiers(rivals, X, y, tune=tune, scoring=s) for s in ("accuracy", "balanced_accuracy")
    )
    assert {each["class_weight"] for each in plain.chosen["tree"]} == {None}
    assert "balanced" in {each["class_weight"] for each in fair.chosen["tree"]}
    assert fair.accuracy.tolist() == pytest.approx(
        [100 * balanced_accuracy_score(y, fair.predictions["tree"]), 50]
    )
    rivals["tree"].set_params(class_weight="balanced")
    plain, fair = (
        db.compare_classifiers(rivals, X, y, scoring=s).pairs.iloc[0]
        for s in ("accuracy", "balanced_accuracy")
    )
    assert plain["robust"] and plain["gap"] < -5 and fair["significant"] and fair["gap"] > 10


class Spy(ClassifierMixin, BaseEstimator):
    """Its one feature is the subject. It fails if it is asked about one that it was trained on."""

    def __init__(self, guess=0):
        self.guess = guess

    def fit(self, X, y):
        self.seen_ = set(X[:, 0])
        return self

    def predict(self, X):
        assert not self.seen_ & set(X[:, 0]), "a subject on both sides"
        return np.full(len(X), self.guess)


def test_a_subject_stays_on_one_side_in_tuning_and_testing():
    subject = np.random.default_rng(0).integers(40, size=400)
    X, y, tune = subject[:, None], subject % 2, {"a": {"guess": [0, 1]}}
    with pytest.raises(db.InputError, match="'a' failed: AssertionError: a subject on both sides"):
        db.compare_classifiers({"a": Spy(), "b": Spy(1)}, X, y, tune=tune)
    db.compare_classifiers(
        {"a": Spy(), "b": Spy(1)}, X, y, tune=tune, groups=[f"s{each}" for each in subject]
    )


def test_a_group_counts_as_one_toss():
    subject = np.repeat(np.arange(12), 30)
    rivals = {"a": Spy(1), "b": Spy(0)}
    pair = db.compare_classifiers(
        rivals, subject[:, None], 1 * (subject < 8), groups=subject, folds=4
    ).pairs.iloc[0]
    assert (pair["wins"], pair["losses"], pair["p"]) == (240, 120, db.binomial_test(8, 4).pvalue)


@pytest.mark.parametrize(
    "groups, message",
    [([1, 2], "shape"), ([None, *range(59)], "missing for 1"), ([0, 1, 2] * 20, "3 groups")],
)
def test_bad_groups(groups, message):
    with pytest.raises(db.InputError, match=message):
        db.compare_classifiers({"a": Spy(), "b": Spy()}, np.ones((60, 1)), [0, 1] * 30, groups=groups)


def test_grouped_folds_share_out_a_rare_class_and_change_with_the_repeat():
    subject = np.repeat(np.arange(50), np.arange(50) + 1)
    y = subject % 10 == 3
    folds = stratified_folds(y, subject, 5, 0, 2)
    assert (folds[0] != folds[1]).any()
    for fold_of in folds:
        assert pd.Series(fold_of).groupby(subject).nunique().max() == 1 and set(fold_of[y]) == set(range(5))


def compare(path, capsys, *options):
    arguments = ["compare", str(path), "--target", "y", "--metrics", "gini,wracc", "-p", "workers", "1"]
    arguments += ["--learners", "rule,tree"]
    assert main([*arguments, "--output", str(path.parent / "out"), *options]) == 0
    accuracy = pd.read_csv(path.parent / "out" / "accuracy.csv").set_index(["learner", "metric"])
    return accuracy, capsys.readouterr()


def test_compare_points_to_the_options_for_a_rare_class_and_writes_its_data(tmp_path, capsys):
    X, y = db.load_domain("caravan")
    X.iloc[:, 40:60].assign(y=y).to_csv(tmp_path / "t.csv", index=False)
    _, said = compare(tmp_path / "t.csv", capsys)
    assert "add --scoring balanced_accuracy -p class_weight balanced" in said.out
    accuracy, said = compare(
        tmp_path / "t.csv", capsys, "--scoring", "balanced_accuracy", "-p", "class_weight", "balanced"
    )
    assert "balanced accuracy (%)" in said.out
    scores, out = accuracy["balanced_accuracy"], tmp_path / "out"
    assert scores["tree", "gini"] > 58 and scores["tree", "majority class"] == 50
    for row in pd.read_csv(out / "tests.csv").itertuples():
        assert row.gap == pytest.approx(scores[row.learner, row.a] - scores[row.learner, row.b], abs=1e-3)
    totals, record = (y.sum(), (~y).sum()), json.loads((out / "compare.json").read_text("utf-8"))
    assert pd.read_csv(out / "distances.csv")["by_choices"][0] == pytest.approx(
        db.choice_distance("gini", "wracc", totals, class_weight="balanced"), rel=1e-5
    )
    assert (record["scoring"], record["parameters"]["class_weight"]) == ("balanced_accuracy", "balanced")
    assert all((out / name).exists() for name in record["files"])


def test_with_a_group_a_memorised_subject_is_worth_nothing(tmp_path, capsys):
    generator, subject = np.random.default_rng(0), np.repeat(np.arange(60), 10)
    own = (
        pd.DataFrame(generator.integers(4, size=(60, 6))).add_prefix("x").assign(y=generator.random(60) < 0.5)
    )
    own.loc[subject].assign(patient=subject).to_csv(tmp_path / "t.csv", index=False)
    copies, said = compare(tmp_path / "t.csv", capsys)
    assert "A row and its copies share a fold" in said.err
    grouped, said = compare(tmp_path / "t.csv", capsys, "--group", "patient")
    assert "Warning" not in said.err
    assert max(each.loc[("tree", "gini"), "accuracy"] for each in (copies, grouped)) < 70


@pytest.mark.parametrize(
    "copy", [lambda y: 1 * y, lambda y: y.map({True: "a", False: None}), lambda y: y + y.index / 1e4]
)
def test_compare_warns_of_a_column_that_gives_the_class_away(copy, tmp_path, capsys):
    X, y = db.load_domain("heart")
    X.assign(copy=copy(y), y=y).to_csv(tmp_path / "t.csv", index=False)
    said = compare(tmp_path / "t.csv", capsys, "-p", "folds", "3")[1].err
    assert said.count("gives the class away") == 1 and "'copy' alone" in said
    assert "gives the class away" in (tmp_path / "out" / "report.html").read_text("utf-8")
