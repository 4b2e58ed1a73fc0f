"""Models that can be looked at: their words, their drawing and their measures."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from sklearn.exceptions import NotFittedError
from sklearn.tree import DecisionTreeClassifier
from test_learners import booleans

import distbias as db
from distbias.data.domain import Domain
from distbias.learners import bits
from distbias.learners.base import Learner
from distbias.learners.conditions import in_words
from distbias.paper.rounding import with_round_cuts


def holds(words, row):
    """Read a condition as a person would."""
    python = re.sub(r"(\w+) is (not )?missing", r"\2pd.isna(\1)", words).replace("≤", "<=")
    python = re.sub(r"([=≠]) (\w+)\b(?<!\d)", lambda m: f"{'==' if m[1] == '=' else '!='} {m[2]!r}", python)
    return bool(eval(python, {"pd": pd}, row))


@pytest.mark.parametrize("as_paper", [False, True])
@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("encoding", ["intervals", "thresholds"])
def test_every_conjunction_covers_the_rows_that_its_words_do(encoding, gaps, as_paper):
    values = [0.123456789, 1.1, 25.0, 26.0, *[np.nan] * gaps]
    X = pd.DataFrame(itertools.product(values, ["a", "b", "c"], range(10)), columns=["x", "c", "copy"])
    X = X.drop(columns="copy")
    model = db.SingleFeatureClassifier(encoding=encoding, as_paper=as_paper).fit(X, X["x"].isin([1.1, 26.0]))
    rows = X.drop_duplicates()
    said = set()
    for literals in itertools.combinations(range(2 * model.booleans_.first[-1]), 3):
        covered = [bits.satisfies(model._rows(rows).bits, len(rows), np.array([each])) for each in literals]
        if np.all(covered, axis=0).any() and not np.all(covered, axis=1).any():
            words = in_words(model.booleans_, literals)
            assert [holds(words, row) for row in rows.to_dict("records")] == np.all(covered, axis=0).tolist()
            said.add(words)
    assert ("(x > 25.5 or x is missing)" if gaps and as_paper else "x > 25.5") in said
    assert not [
        words for words in said if "not (" in words or re.search(r"= a and c|x > [\d.]+ and x", words)
    ]


def test_two_negations_are_one_condition():
    X = pd.DataFrame({"balance": np.repeat([100.1, 1856.98765432101, 1857.12345678901, 3000], 20)})
    model = db.SingleFeatureClassifier().fit(X, np.repeat([0, 0, 1, 0], 20))
    assert in_words(model.booleans_, [3, 5]) == "balance ≤ 1857.0556"


@pytest.mark.parametrize("learner", [db.SingleFeatureClassifier, db.TreeClassifier])
@pytest.mark.parametrize(
    "lower, upper, words",
    [(3, 4, "3.5"), (-1, 0, "-0.5"), (0.1, 0.7, "0.4"), (1.6, 1.8, "1.7"), (10, 90, "50"), (1e-9, 3e-9, "2e-09"),
     (1e20, 4e20, "2.5e+20"), (0.3, 0.1 + 0.2, "0.3"), (1.2799381213, 1.2811397731, "1.280539")],
)  # fmt: skip
def test_a_cut_is_the_midpoint_in_few_digits_and_predicts_as_it_is_printed(learner, lower, upper, words):
    model = learner().fit(np.repeat([lower, upper], 10)[:, None], np.repeat([0, 1], 10))
    assert re.match(r"if x0 ≤ ([^ :]+)", str(model))[1] == words
    assert model.predict([[float(words)], [np.nextafter(float(words), np.inf)]]).tolist() == [0, 1]


def test_a_worked_examples_round_cuts_cover_the_same_rows():
    domain = Domain.as_paper(*db.load_domain("heart"))
    training = domain.whole(Learner(as_paper=True))
    rounded = with_round_cuts(training)
    assert (rounded.codes(domain.examples.table) == training.codes).all()
    assert training.booleans.cuts[0][0] % 1 == 0.5 and rounded.cuts[0][0] % 1 == 0


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True))
def test_a_printed_cut_parts_any_two_numbers(values):
    x = np.repeat(sorted(values), 10)
    words = db.SingleFeatureClassifier().fit(x[:, None], x == x[0]).describe()
    assert x[0] <= float(words.split()[3]) < x[-1]


def test_classes_that_are_numbers_do_not_run_into_the_counts():
    X = pd.DataFrame({"a": [True] * 8 + [False] * 12})
    y = [1] * 7 + [0] * 13
    assert str(db.SingleFeatureClassifier().fit(X, y)).endswith("7 of 7 in class 1, and 1 of 13 in class 0")
    axes = db.plot_tree(db.TreeClassifier(pruning=None).fit(X, y), Figure().subplots())
    assert {text.get_text() for text in axes.texts} == {
        "a?",
        "yes",
        "no",
        "class 1\n7 of 8",
        "class 0\n12 of 12",
    }


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_trees_measures_are_scikit_learns(class_weight):
    X, y = booleans(0, 5000, 10)
    ours = db.TreeClassifier(pruning=None, max_depth=5, min_leaf=60, class_weight=class_weight).fit(X, y)
    theirs = DecisionTreeClassifier(max_depth=5, min_samples_leaf=60, class_weight=class_weight).fit(X, y)
    assert (ours.get_n_leaves(), ours.get_depth()) == (theirs.get_n_leaves(), theirs.get_depth())
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


def test_what_is_pruned_away_does_not_count_and_a_gap_counts_for_its_column():
    generator = np.random.default_rng(0)
    X = pd.DataFrame(generator.random((3000, 3)) < 0.5).add_prefix("noise")
    X.insert(1, "x", generator.choice([1, np.nan], 3000))
    model = db.TreeClassifier().fit(X, X["x"].isna() ^ (generator.random(3000) < 0.1))
    assert (model.get_n_leaves(), model.get_depth()) == (2, 1)
    assert model.feature_importances_.tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize("learner", [db.TreeClassifier, db.ForestClassifier])
def test_a_model_without_splits_has_no_important_column(learner):
    assert not hasattr(learner(), "feature_importances_")
    assert learner().fit(np.ones((6, 2)), [0, 1] * 3).feature_importances_.tolist() == [0, 0]


def test_the_drawing_has_every_leaf_and_no_box_on_another():
    X, y = db.load_domain("crx")
    model = db.TreeClassifier(max_depth=5, pruning=None).fit(X.add_prefix("$a long_name^ of a column$ "), y)
    axes = db.plot_tree(model, max_depth=None, classes=("refused", "granted"))
    axes.figure.canvas.draw()
    boxes = [text for text in axes.texts if text.get_bbox_patch()]
    assert sum(text.get_text().startswith(("refused", "granted")) for text in boxes) == model.get_n_leaves()
    extents = [text.get_window_extent() for text in boxes]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(extents, 2))
    assert "more splits" in [text.get_text() for text in db.plot_tree(model, max_depth=1).texts]


def test_what_cannot_be_drawn():
    X, y = booleans(0, 5000, 14)
    model = db.TreeClassifier(pruning=None).fit(X, y)
    with pytest.raises(NotFittedError):
        db.plot_tree(db.TreeClassifier())
    for arguments, message in [
        ({"model": db.ForestClassifier()}, "not a ForestClassifier"),
        ({"model": model, "max_depth": None}, "Lower max_depth"),
        ({"model": model, "max_depth": -1}, "whole number"),
        ({"model": model, "classes": "no"}, "two names"),
    ]:
        with pytest.raises(db.InputError, match=message):
            db.plot_tree(**arguments)


def test_a_drawn_tree_never_gives_two_conditions_the_same_words():
    generator = np.random.default_rng(0)
    names = [
        f"How satisfied were you with the {what} during your most recent stay with us"
        for what in ("bed", "bar")
    ]
    labels = [
        f"I would say that it was {how} than I had expected it to be" for how in ("worse", "finer", "other")
    ]
    X = pd.DataFrame({name: generator.choice(labels, 400) for name in names})
    y = (X[names[0]] == labels[0]) & (X[names[1]] == labels[0]) | (X[names[0]] == labels[1])
    model = db.TreeClassifier().fit(X, y)
    axes = db.plot_tree(model)
    questions = [" ".join(each.get_text().split()) for each in axes.texts if each.get_text().endswith("?")]
    assert sorted(questions) == sorted(f"{each}?" for each in re.findall(r"if (.*?):", str(model)))
    axes.figure.draw_without_rendering()
    boxes = [each.get_window_extent() for each in axes.texts if each.get_bbox_patch()]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
