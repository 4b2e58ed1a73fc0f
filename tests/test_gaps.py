"""A gap satisfies no condition, and a model predicts just what its words say."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from test_defaults import LEARNERS

import distbias as db


def satisfies(condition, row):
    """Read a condition as a person would who knows that a gap satisfies no comparison."""
    if " and " in condition:
        return all(satisfies(part, row) for part in condition.split(" and "))
    if " or " in condition:
        return any(satisfies(part, row) for part in condition.strip("()").split(" or "))
    (name,) = set(condition.split()) & set(row)
    if condition.endswith("missing"):
        return pd.isna(row[name]) == condition.endswith("is missing")
    python = re.sub(r"(\w+) ([=≠]) (\w+)", r"str(\1) \2 '\3'", condition)
    python = python.replace("=", "==").replace("≠", "!=").replace("≤", "<=")
    return not pd.isna(row[name]) and eval(python, {}, row)


def by_the_words(words, row):
    """The class that a printed rule, list or tree gives a row."""
    skipped = None  # the indentation of an `if` that failed
    for line in words.splitlines():
        indent = len(line) - len(line.lstrip())
        if skipped is not None and indent > skipped:
            continue
        test = re.match(r"(?:else )?if (.*?)(?::| then)(.*)", line.strip())
        holds = not test or satisfies(test[1], row)
        skipped = None if holds else indent
        classes = re.findall("True|False", test[2] if test else line)
        if holds and classes:
            return classes[0] == "True"
        if len(classes) == 2:
            return classes[1] == "True"


def table(generator, rows, gaps):
    X = pd.DataFrame({"x": generator.normal(size=rows).round(2), "dose": generator.integers(1, 7, size=rows)})
    X["colour"] = generator.choice(["red", "green", "blue"], rows)
    X["sex"] = generator.choice(["f", "m"], rows)
    X["flag"] = generator.random(rows) < 0.7
    signal = X["x"] + (X["dose"] > 3) - (X["colour"] == "red") + X["flag"] - (X["sex"] == "m")
    return X.mask(generator.random(X.shape) < gaps), signal + generator.normal(size=rows) / 2 > 1


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize(
    "model",
    [
        *(learner() for learner in LEARNERS if learner is not db.ForestClassifier),
        db.SingleRuleClassifier(validation_fraction=0),
        *(db.TreeClassifier(pruning=None, encoding=each) for each in ("exact", "intervals", "mixed")),
    ],
    ids=repr,
)
def test_what_is_printed_is_what_predicts(model, gaps):
    generator = np.random.default_rng(0)
    X, y = table(generator, 400, gaps)
    words = model.fit(X, y).describe()
    new, _ = table(generator, 400, 0.2)
    new["dose"] += generator.choice([0, 0.4, 0.5, 0.6], len(new))
    new["x"] = (new["x"] + generator.choice([0, 0.005], len(new))).round(3)
    new.loc[::7, ["colour", "sex"]] = "new"
    rows = pd.concat([X, new])
    assert [by_the_words(words, row) for row in rows.to_dict("records")] == model.predict(rows).tolist()


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("kind", ["number", "label", "flag"])
def test_a_gap_that_training_never_saw_gets_the_larger_class(learner, sign, kind):
    x = np.random.default_rng(0).normal(size=2000)
    y = sign * x > 1.28
    X = pd.DataFrame(
        {"x": {"number": x, "label": np.where(x > 1.28 * sign, "a", "b"), "flag": x > 1.28 * sign}[kind]}
    )
    for labels in (y, ~y):
        model = learner().fit(X, labels)
        assert model.predict(pd.DataFrame({"x": [None]})).tolist() == [labels.mean() > 0.5]


@pytest.mark.parametrize("learner", [db.TreeClassifier, db.ForestClassifier])
@pytest.mark.parametrize("columns", [["x", "dose"], ["x", "flag"], ["flag"]])
def test_plain_numbers_predict_as_those_that_need_reading_do(learner, columns):
    X, y = table(np.random.default_rng(0), 300, 0)
    X.loc[::9, "x"] = np.nan
    model = learner().fit(X[columns], y)
    assert (model.predict_proba(X[columns]) == model.predict_proba(X[columns].convert_dtypes())).all()


def test_what_is_masked_is_missing():
    X = np.ma.masked_equal([[1], [2], [3], [-999], [-999], [8], [9]], -999)
    assert str(db.TreeClassifier(pruning=None).fit(X, [0, 0, 0, 1, 1, 1, 1])).startswith("if x0 ≤ 5.5:")


def test_a_row_with_nothing_in_it_fires_no_rule():
    X, y = db.load_domain("diabetes")
    model = db.RuleListClassifier().fit(X, y)
    assert "glucose >" in str(model)
    assert model.predict(X[:1] * np.nan).tolist() == [False]


@pytest.mark.parametrize("learner", [db.TreeClassifier, db.ForestClassifier])
@pytest.mark.parametrize("with_the_rare", [False, True])
def test_a_gap_goes_where_the_training_gaps_went(learner, with_the_rare):
    x = np.r_[np.linspace(0, 1, 200), [np.nan] * 10][:, None]
    y = np.r_[x[:200, 0] < 0.2, [with_the_rare] * 10]
    assert learner().fit(x, y).predict([[np.nan], [0.1], [0.9]]).tolist() == [with_the_rare, True, False]
    assert db.TreeClassifier().fit(x, y).get_n_leaves() == 2


def test_a_rule_does_not_count_the_training_gaps_as_high():
    x = np.r_[np.arange(100.0), [np.nan] * 4][:, None]
    model = db.RuleListClassifier().fit(x, x[:, 0] > 79)
    assert str(model).splitlines() == ["if x0 > 79.5 then True (20 of 20)", "else False (84 of 84)"]


def test_blanks_cost_a_forest_about_what_they_cost_scikit_learns():
    X, y = db.load_domain("spam")
    blanked = X[1::2].mask(np.random.default_rng(0).random(X[1::2].shape) < 0.2)
    ours, theirs = (
        model.fit(X[::2], y[::2]).score(blanked, y[1::2])
        for model in (db.ForestClassifier(n_estimators=40), RandomForestClassifier(40, random_state=0))
    )
    assert ours > theirs - 0.01 > 0.9
