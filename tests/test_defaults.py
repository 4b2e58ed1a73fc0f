"""With default settings, no model or probability is wrong."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

import distbias as db
from distbias.paper.parameters import parse
from distbias.paper.study import Studies

RULES = [db.SingleFeatureClassifier, db.SingleRuleClassifier]
LEARNERS = [*RULES, db.RuleListClassifier, db.TreeClassifier, db.ForestClassifier]


@pytest.mark.slow
@pytest.mark.parametrize("domain", db.domain_names())
def test_no_default_model_is_far_below_the_majority_guess(domain):
    """Far is 3 points and two standard errors: on a small table with little signal, any learner may lose a little."""
    X, y = db.load_domain(domain)
    guess = max(y.mean(), 1 - y.mean())
    error = np.sqrt(guess * (1 - guess) / len(y))
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    for learner in LEARNERS:
        assert cross_val_score(learner(), X, y, cv=folds).mean() > guess - 0.03 - 2 * error, learner.__name__


@pytest.mark.parametrize("learner", RULES)
@pytest.mark.parametrize("metric", ["gini", "laplace"])
def test_a_rule_is_no_worse_than_guessing_on_its_own_rows(learner, metric):
    X, y = db.load_domain("yeast")
    assert learner(metric).fit(X, y).score(X, y) >= 1 - y.mean()


def test_the_chapters_keep_the_papers_convention():
    assert parse({}).uncovered == "opposite"
    assert {
        each.uncovered for each in Studies(parse({})).study.learners.values() if hasattr(each, "uncovered")
    } == {"opposite"}


@pytest.mark.parametrize("uncovered", ["majority", "opposite"])
@pytest.mark.parametrize("learner", RULES)
def test_probabilities_are_the_smoothed_shares_on_each_side(learner, uncovered):
    X, y = db.load_domain("yeast")
    chances = pd.Series(learner(uncovered=uncovered).fit(X, y).predict_proba(X)[:, 1])
    sides = y.groupby(chances).agg(["sum", "size"])
    assert len(sides) == 2
    assert sides.index.tolist() == pytest.approx(((sides["sum"] + 1) / (sides["size"] + 2)).tolist())
    assert roc_auc_score(y, chances) > 0.5


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_the_predicted_class_is_the_likelier_one(learner, class_weight):
    """On noise, the half that a rule is grown on often has another majority than all the rows."""
    generator = np.random.default_rng(0)
    for _ in range(30):
        X, y = generator.random((40, 6)) < 0.3, generator.random(40) < 0.4
        model = learner(class_weight=class_weight).fit(X, y)
        assert model.predict_proba(X).argmax(axis=1).tolist() == model.predict(X).tolist()


GAPS = {
    "1 or blank": lambda rows: np.ones(rows),
    "any number or blank": lambda rows: np.arange(rows) * 1.5,
    "any label or blank": lambda rows: [f"label {row % 7}" for row in range(rows)],
    "nullable": lambda rows: pd.array(np.arange(rows) % 5, dtype="Int64"),
}


@pytest.mark.parametrize("rows", [8, 90])
@pytest.mark.parametrize("kind", GAPS)
@pytest.mark.parametrize(
    "learner", [db.SingleFeatureClassifier(), db.TreeClassifier(max_depth=1, pruning=None)]
)
def test_being_missing_can_decide_the_class(learner, kind, rows):
    y = np.arange(rows) % 3 == 0
    X = pd.DataFrame({"noise": np.arange(rows) % 2, "x": pd.Series(GAPS[kind](rows)).mask(y)})
    assert learner.fit(X, y).score(X, y) == 1
    assert "x is missing" in str(learner)


def test_a_column_of_1_or_blank_serves_deeper_in_a_tree():
    X = pd.DataFrame({"ticked": [1, 1, None, None] * 20, "flag": [True, False] * 40})
    y = X["ticked"].isna() ^ X["flag"]
    assert db.TreeClassifier(pruning=None).fit(X, y).score(X, y) == 1


def test_a_users_table_has_that_boolean_and_a_bundled_domain_has_not(tmp_path):
    y = np.arange(60) % 3 == 0
    pd.DataFrame({"ticked": np.where(y, 1, np.nan), "y": y}).to_csv(tmp_path / "own.csv", index=False)
    given = {"tables": f"{tmp_path}/own.csv:y", "domains": "hepatitis", "repeats": 1, "workers": 1}
    study = Studies(parse(given)).study
    assert study.benchmark("tree").table().loc["own"].tolist() == [100] * 4
    assert not study.domains["hepatitis"].examples.table.gaps


TRUTHS = {
    "bool": lambda y: y,
    "nullable": lambda y: y.astype("boolean"),
    "arrow": lambda y: y.astype("bool[pyarrow]"),
    "object": lambda y: y.astype(object),
    "capitals": lambda y: y.map({True: "TRUE", False: "FALSE"}).astype("category"),
    "spaced": lambda y: y.map({True: " true", False: " false"}),
    "words": lambda y: y.map({True: "Yes", False: "No"}).astype("string[pyarrow]"),
    "digits": lambda y: y.map({True: "1", False: "0"}),
}


@pytest.mark.parametrize("fitted", TRUTHS)
def test_a_truth_value_may_come_back_in_any_form(fitted):
    y = pd.Series([True, False, False] * 10, name="member")
    model = db.TreeClassifier().fit(TRUTHS[fitted](y).to_frame(), y)
    for form in [*TRUTHS.values(), lambda y: y.astype("float32"), lambda y: y.astype("int64[pyarrow]")]:
        assert model.predict(form(y).to_frame()).tolist() == y.tolist()
        assert model.predict(form(y[:1]).to_frame()).tolist() == [True]


@pytest.mark.parametrize(
    "fitted, given",
    [(["01", "02"], [1, 2]), (["1.50", "2.0"], [1.5, 2]), (["Male", "Female"], [" male", "FEMALE "])],
)
def test_labels_are_matched_by_what_they_mean(fitted, given):
    model = db.SingleFeatureClassifier().fit(pd.DataFrame({"x": fitted * 5}), [0, 1] * 5)
    assert model.predict(pd.DataFrame({"x": given})).tolist() == [0, 1]


@pytest.mark.parametrize(
    "fitted, given",
    [(["M", "F"], [0, 1]), (["M", "F"], [True]), ([True, False], ["on"]), (["red", "blue"], ["R", "B"] * 5)],
)
def test_a_column_of_which_no_value_is_known_is_refused(fitted, given):
    model = db.SingleFeatureClassifier().fit(pd.DataFrame({"x": fitted * 5}), [0, 1] * 5)
    with pytest.raises(db.InputError, match="No value of column 'x' is known"):
        model.predict(pd.DataFrame({"x": given}))


def test_labels_that_differ_only_in_case_stay_apart():
    model = db.SingleFeatureClassifier().fit(pd.DataFrame({"g": ["AA", "Aa", "Aa"] * 5}), [1, 0, 0] * 5)
    assert model.predict(pd.DataFrame({"g": ["AA", "Aa", "aa"]})).tolist() == [1, 0, 0]


def test_class_weight_may_name_an_absent_class():
    X, y = db.load_domain("heart")
    weights = {False: 1, True: 5}
    plain = db.TreeClassifier(class_weight=weights).fit(X, y)
    assert str(db.TreeClassifier(class_weight=weights | {2: 9}).fit(X, y)) == str(plain)
    assert str(db.TreeClassifier().fit(X, y)) != str(plain)
    with pytest.raises(db.InputError, match="Unknown class"):
        db.TreeClassifier(class_weight={2: 9}).fit(X, y)


def test_a_rule_on_thousands_of_labels_is_refused_unless_it_is_short():
    X = pd.DataFrame({"town": [f"t{row % 10_000}" for row in range(20_000)]})
    y = np.arange(20_000) % 2
    with pytest.raises(db.InputError, match=r"10,000 labels of 'town'.*max_length to 100 or less"):
        db.SingleRuleClassifier().fit(X, y)
    assert db.SingleRuleClassifier(max_length=2, validation_fraction=0).fit(X, y).model_.size == 2
