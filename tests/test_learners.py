import itertools
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from distbias import (
    ForestClassifier,
    InputError,
    RuleListClassifier,
    SingleFeatureClassifier,
    SingleRuleClassifier,
    TreeClassifier,
    get_metric,
    load_domain,
)
from distbias.learners import growth
from distbias.learners import tree as trees

LEARNERS = [
    SingleFeatureClassifier,
    SingleRuleClassifier,
    RuleListClassifier,
    TreeClassifier,
    ForestClassifier,
]


def booleans(seed, rows, columns):
    generator = np.random.default_rng(seed)
    X = generator.random((rows, columns)) < generator.uniform(0.2, 0.8, columns)
    y = X @ generator.normal(size=columns) + generator.normal(size=rows)
    return X, y > np.quantile(y, 0.6)


def excused(estimator):
    if not isinstance(estimator, ForestClassifier):
        return {}
    return {
        "check_sample_weight_equivalence_on_dense_data": "Its samples are random, as in scikit-learn's forest"
    }


@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@parametrize_with_checks([learner() for learner in LEARNERS], expected_failed_checks=excused)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@given(st.integers(0, 999), st.integers(20, 200), st.sampled_from(["gini", "gain_ratio", "laplace", "wracc"]))
def test_a_wide_beam_finds_what_exhaustive_search_finds(seed, rows, name):
    X, y = booleans(seed, rows, 4)
    covers = [np.all([x == want for x, want in zip(X.T, wants, strict=True) if want is not None], axis=0)
              for wants in itertools.product([None, True, False], repeat=4) if wants != (None,) * 4]  # fmt: skip
    best = max(
        get_metric(name)(y[c].sum(), (~y[c]).sum(), y.sum(), (~y).sum()) for c in covers if 0 < c.sum() < rows
    )
    model = SingleRuleClassifier(name, 100, validation_fraction=0, elimination="bound", uncovered="opposite")
    model.fit(X, y)
    rule = model.model_
    assert rule.expression.score == pytest.approx(best)
    covered = model.predict(X) == rule.then
    assert (rule.expression.p, rule.expression.n) == (y[covered].sum(), (~y[covered]).sum())


@pytest.mark.parametrize("ours, theirs", [("gini", "gini"), ("information_gain", "entropy")])
@pytest.mark.parametrize("seed", range(4))
def test_trees_match_scikit_learns_on_tie_free_booleans(ours, theirs, seed):
    X, y = booleans(seed, 5000, 10)
    reference = DecisionTreeClassifier(
        criterion=theirs, max_depth=4, min_samples_leaf=50, random_state=0
    ).fit(X, y)
    model = TreeClassifier(ours, pruning=None, max_depth=4, min_leaf=50).fit(X, y)
    leaves = reference.tree_.children_left < 0
    sizes = (model.model_.p + model.model_.n)[model.model_.test == 0]
    assert sorted(sizes) == sorted(reference.tree_.n_node_samples[leaves])
    clear = reference.predict_proba(X)[:, 0] != 0.5
    assert (model.predict(X) == reference.predict(X))[clear].all()


def test_a_level_in_several_batches_gives_the_same_tree(monkeypatch):
    X, y = load_domain("crx")
    models = [TreeClassifier(metric, pruning=None) for metric in ("gini", "laplace")]
    whole = [str(model.fit(X, y)) for model in models]
    monkeypatch.setattr(growth, "BATCH", 50)
    assert [str(model.fit(X, y)) for model in models] == whole


def test_an_unpruned_tree_learns_parity_though_no_split_gains():
    X = np.array(list(itertools.product([False, True], repeat=3)))
    y = X.sum(axis=1) % 2
    assert TreeClassifier(pruning=None).fit(X, y).score(X, y) == 1


def test_pessimistic_errors_are_binomial_upper_limits():
    leaves = trees.Tree(None, None, None, None, np.array([6.0, 9, 1]), np.zeros(3), None)
    assert trees.pessimistic_errors(leaves, 0.25) == pytest.approx(
        [size * (1 - 0.25 ** (1 / size)) for size in (6, 9, 1)]
    )


@pytest.mark.parametrize("pruning", ["reduced_error", "pessimistic"])
def test_pruning_finds_the_one_real_split_under_noise(pruning):
    generator = np.random.default_rng(0)
    X = generator.random((4000, 5)) < 0.5
    y = X[:, 3] ^ (generator.random(4000) < 0.15)
    assert TreeClassifier(pruning=None).fit(X, y).model_.size == 32
    assert TreeClassifier(pruning=pruning).fit(X, y).model_.size == 2


def textbook_gini(p, n, P, N):
    def weighted(a, b):
        return (a + b) - (a * a + b * b) / np.maximum(a + b, 1)

    return (weighted(P, N) - weighted(p, n) - weighted(P - p, N - n)) / 3


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("domain", ["zoo", "tic-tac-toe", "hepatitis", "bupa"])
def test_equivalent_metrics_give_identical_models(learner, domain):
    X, y = load_domain(domain)
    gini = get_metric("gini")
    families = [
        [
            "gini",
            "chi_squared",
            textbook_gini,
            lambda *at: 1e-9 * gini(*at),
            lambda *at: np.exp(5 * gini(*at)),
        ],
        ["information_gain", "g_statistic"],
        ["hellinger", "kearns_mansour"],
    ]
    for family in families:
        assert len({str(learner(metric).fit(X, y)) for metric in family}) == 1


def test_as_the_paper_reads_them_missing_values_satisfy_every_negation():
    X = pd.DataFrame({"x": np.arange(40.0)})
    model = SingleFeatureClassifier(as_paper=True).fit(X, X["x"] >= 25)
    assert model.describe() == "if x ≤ 24.5 then False else True"
    new = pd.DataFrame({"x": [24.5, 24.6, np.nan, -np.inf]})
    assert model.predict(new).tolist() == [False, True, True, False]


def test_catlett_stops_at_fourteen_examples_and_seven_cuts():
    def cuts(x, y):
        return SingleFeatureClassifier().fit(x[:, None], y).booleans_.cuts[0].tolist()

    x = np.arange(400.0)
    assert cuts(x[:14], x[:14] // 5 == 1) == [4.5]
    assert cuts(x[:13], x[:13] // 5 == 1) == [4.5, 9.5]  # in so small a table, the limit is off
    assert cuts(x[:90], x[:90] // 30 % 2) == [29.5, 59.5]
    assert len(cuts(x, x // 20 % 2)) == 7


def test_a_boolean_for_each_threshold():
    X = pd.DataFrame({"x": np.arange(90.0)})
    model = SingleRuleClassifier(encoding="thresholds", validation_fraction=0).fit(X, X["x"].between(30, 59))
    assert model.describe() == "if 29.5 < x ≤ 59.5 then True else False"


def test_the_class_of_uncovered_examples():
    X = pd.DataFrame({"a": [True] * 10 + [False] * 10})
    y = ["big"] * 16 + ["small"] * 4
    assert str(SingleFeatureClassifier(uncovered="opposite").fit(X, y)).splitlines() == [
        "if a then big else small",
        "covers 10 of 20 examples: 0 of 4 in class small, and 10 of 16 in class big",
    ]
    assert SingleFeatureClassifier().fit(X, y).describe() == "always big, more surely if a"


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("labels", [("no", "yes"), (7, -1), (True, False), (0.5, 1.5)])
def test_every_kind_of_column_and_label(learner, labels):
    generator, rows = np.random.default_rng(0), 200
    X = pd.DataFrame(
        {
            "number": np.where(generator.random(rows) < 0.2, np.nan, generator.normal(size=rows)),
            "count": pd.array(generator.choice([1, 2, None], rows), dtype="Int64"),
            "colour": generator.choice(["red", "blue", None], rows),
            "code": pd.Categorical(generator.integers(3, size=rows)),
            "flag": generator.random(rows) < 0.5,
            "maybe": pd.array(generator.choice([True, False, None], rows), dtype="boolean"),
            "constant": 1.0,
            "empty": None,
        },
        index=generator.permutation(rows),
    )
    y = np.where(X["colour"] == "red", *labels)
    model = pickle.loads(pickle.dumps(learner().fit(X, y)))
    assert re.search("colour [=≠] red|importance: colour", str(model))
    assert model.predict(X).tolist() == y.tolist()
    assert np.mean(model.predict(X.assign(colour="never seen")) == labels[1]) > 0.9


def test_many_nominal_values():
    X = pd.DataFrame({"town": [f"t{i % 300:03}" for i in range(3000)]})
    assert "if town = t299 then True else False" in str(SingleFeatureClassifier().fit(X, X["town"] == "t299"))


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_table_with_nothing_to_learn_gives_the_majority(learner):
    X = pd.DataFrame({"same": [1.0] * 9})
    assert learner().fit(X, list("aabbbbbbb")).predict(X).tolist() == ["b"] * 9


@pytest.mark.parametrize(
    "settings, y, message",
    [
        ({}, list("aabbcc"), "3 classes: a, b, c"),
        ({}, list("aaaaaa"), "1 class"),
        ({}, ["a", "b", None, "a", "b", "a"], "missing"),
        ({}, list("ab"), "6 rows and y has 2"),
        ({"pruning": "pesimistic"}, list("aaabbb"), "Did you mean 'pessimistic'"),
        ({"metric": "entropia"}, list("aaabbb"), "Unknown metric"),
    ],
)
def test_bad_input(settings, y, message):
    with pytest.raises(InputError, match=message):
        TreeClassifier(**settings).fit(np.eye(6), y)


@pytest.mark.parametrize(
    "model, message",
    [
        (ForestClassifier(n_estimators=0), "n_estimators must be greater than or equal to 1, not 0"),
        (ForestClassifier(n_estimators=np.int64(10_001)), "n_estimators must be less than or equal to 10000"),
        (ForestClassifier(n_estimators=True), "n_estimators"),
        (ForestClassifier(max_features=1.5), "max_features"),
        (ForestClassifier(max_thresholds=0), "max_thresholds"),
        (TreeClassifier(max_depth=2.5), "max_depth must be a valid integer, not 2.5"),
        (TreeClassifier(min_leaf=None), "min_leaf"),
        (TreeClassifier(confidence=np.nan), "confidence must be less than 1, not nan"),
        (TreeClassifier(pruning=False), "Unknown pruning"),
        (TreeClassifier(class_weight=[1, 2]), "Unknown class_weight"),
        (TreeClassifier(random_state=-1), "random_state"),
        (TreeClassifier(as_paper="no"), "as_paper"),
        (SingleRuleClassifier(beam_width="3"), "beam_width"),
        (SingleRuleClassifier(validation_fraction=1), "validation_fraction"),
        (RuleListClassifier(encoding="exact"), "for trees and forests"),
    ],
    ids=repr,
)
def test_a_bad_setting_is_an_input_error_that_names_it(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(np.eye(6), list("aaabbb"))


@pytest.mark.parametrize("X", [np.arange(6), np.empty((6, 0)), np.ones((6, 2, 2))])
def test_a_bad_table_is_an_input_error(X):
    with pytest.raises(InputError):
        TreeClassifier().fit(X, list("aaabbb"))


def test_other_columns_and_continuous_labels_are_input_errors():
    with pytest.raises(InputError, match="5 features"):
        TreeClassifier().fit(np.eye(6), list("aaabbb")).predict(np.eye(5))
    with pytest.raises(InputError, match="continuous"):
        TreeClassifier().fit(np.eye(6), np.arange(6) / 7)


@pytest.mark.parametrize("fitted, given", list(itertools.permutations([bool, "boolean", object], 2)))
def test_booleans_may_change_their_type(fitted, given):
    X = pd.DataFrame({"flag": [True, False] * 10})
    model = SingleFeatureClassifier().fit(X.astype(fitted), X["flag"])
    assert [model.score(X.astype(kind), X["flag"]) for kind in (given, float, int, str)] == [1] * 4


def test_large_cut_points_are_printed_whole():
    X = pd.DataFrame({"time": np.arange(200) + 1_700_000_000_000})
    assert "time > 1700000000120.5 " in str(SingleFeatureClassifier().fit(X, X.index > 120))


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("rows", [4, 8, 13])
def test_a_small_teaching_example_is_learned(learner, rows):
    X = pd.DataFrame({"age": 20.0 + 5 * np.arange(rows)})
    y = X["age"] > X["age"].median()
    settings = {"significance": 0.05} if learner is RuleListClassifier and rows == 4 else {}
    assert learner(**settings).fit(X, y).score(X, y) == 1
    gaps = pd.concat([X, X[:3] * np.nan])
    assert len(learner(encoding="intervals").fit(gaps, [*y, *y[:3]]).booleans_.cuts[0]) == 1


def test_a_printed_rule_counts_all_of_its_training_rows():
    X, y = load_domain("diabetes")
    model = SingleRuleClassifier("laplace", encoding="thresholds", uncovered="opposite").fit(X, y)
    covered = model.predict(X) == model.model_.then
    p, n = y[covered].sum(), (~y[covered]).sum()
    assert str(model).endswith(
        f"covers {p + n} of 768 examples: {p} of 268 in class True, and {n} of 500 in class False"
    )


def test_a_search_too_wide_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr("distbias.learners.beam.MOST_REFINEMENTS", 100)
    with pytest.raises(InputError, match="Lower beam_width"):
        SingleRuleClassifier().fit(*booleans(0, 200, 12))
