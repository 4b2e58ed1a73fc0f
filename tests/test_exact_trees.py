"""Trees that try every threshold: against scikit-learn's, against a plain one, and on targets that cuts miss."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

import distbias as db
from distbias.compare.findings import MOST_THRESHOLDS
from distbias.metrics import BUILT_IN

CRITERIA = [("gini", "gini"), ("information_gain", "entropy")]


def noisy(seed, rows):
    """Its values are float32, as scikit-learn makes them."""
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(rows, 5)).astype(np.float32).astype(float)
    X[:, 3] = X[:, 3].round()
    return X, X[:, 0] + X[:, 1] * X[:, 2] + X[:, 3] + generator.normal(size=rows) > 0.5


def their_best_drop(criterion, X, y, weights):
    """The drop in impurity at the split that scikit-learn chooses for these rows."""
    tree = DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(X, y, weights).tree_
    shares = tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
    return tree.impurity[0] - shares[1:] @ tree.impurity[1:]


@pytest.mark.parametrize("ours, theirs", CRITERIA)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("gaps", [0, 0.15])
def test_every_split_of_a_full_tree_is_as_good_as_scikit_learns(ours, theirs, weighted, gaps):
    X, y = noisy(0, 500)
    generator = np.random.default_rng(1)
    X[generator.random(X.shape) < gaps] = np.nan
    weights = generator.lognormal(size=len(y)) if weighted else np.ones(len(y))
    model = db.TreeClassifier(ours, pruning=None).fit(X, y, weights)
    tree = model.model_
    assert model.score(X, y) == 1 and tree.size > 50
    leaves = tree.leaves(model._rows(X))
    within = [leaves == node for node in range(len(tree.test))]
    for node in np.flatnonzero(tree.test)[::-1]:
        child = tree.child[node]
        rows = within[node] = within[child] | within[child + 1]
        drop = db.get_metric(ours)(tree.p[child], tree.n[child], tree.p[node], tree.n[node])
        assert drop == pytest.approx(their_best_drop(theirs, X[rows], y[rows], weights[rows]))


@pytest.mark.parametrize("ours, theirs", CRITERIA)
@pytest.mark.parametrize("seed", range(4))
def test_without_ties_it_predicts_new_rows_as_scikit_learns_does(ours, theirs, seed):
    X, y = noisy(seed, 6000)
    generator = np.random.default_rng(seed)
    weights = generator.lognormal(size=len(y)) if seed == 1 else None
    if seed == 2:
        X[generator.random(len(y)) < 0.2, 0] = np.nan
    new, _ = noisy(seed + 10, 3000)
    new[generator.random(new.shape) < 0.2 * (seed > 1)] = np.nan
    model = db.TreeClassifier(ours, pruning=None, max_depth=4, min_leaf=60).fit(X, y, weights)
    reference = DecisionTreeClassifier(criterion=theirs, max_depth=4, min_samples_leaf=60).fit(X, y, weights)
    assert model.get_n_leaves() == reference.get_n_leaves()
    pairs = set(zip(model.model_.leaves(model._rows(new)), reference.apply(new), strict=True))
    assert len(pairs) == reference.get_n_leaves()
    assert (model.predict(new) == reference.predict(new)).all()


def sides(x):
    """Each way to part one column, in the order that breaks ties."""
    gaps = x.isna()
    values = sorted(x.dropna().unique())
    if x.dtype == float:
        known = [x <= value for value in values[:-1]]
    else:
        known = [x == value for value in values if len(values) > 1]
    return known + ([side | gaps for side in known] + [gaps] if gaps.any() and values else [])


def plain_leaves(X, y, weights, metric, least):
    """The rows of each leaf."""
    P, N = weights[y].sum(), weights[~y].sum()
    splits = [
        side.to_numpy() for name in X for side in sides(X[name]) if least <= side.sum() <= len(y) - least
    ]
    if not (P and N and splits):
        return {frozenset(X.index)}
    p, n = (np.array(splits) @ (weights * each) for each in (y, ~y))
    scores = np.maximum(metric(p, n, P, N), metric(P - p, N - n, P, N))
    best = splits[scores.round(10).argmax()]
    yes, no = (plain_leaves(X[side], y[side], weights[side], metric, least) for side in (best, ~best))
    return yes | no


def lopsided(p, n, P, N):
    """Neither convex, nor the same for the two sides."""
    return np.sin(3 * p / P) - n / N + 0.2 * (p + n > 6)


@pytest.mark.parametrize("seed", range(18))
def test_any_metric_grows_the_plain_tree(seed):
    generator = np.random.default_rng(seed)
    metric = db.get_metric(["gini", "hellinger", "gain_ratio", "laplace", "m_estimate", lopsided][seed % 6])
    X = pd.DataFrame({"x": generator.normal(size=70), "few": 1.0 * generator.integers(4, size=70)})
    X["label"] = generator.choice(list("abcd"), 70)
    X["two"] = 1.0 * generator.integers(2, size=70)
    y = (X["x"] + X["few"] + (X["label"] == "b") + generator.normal(size=70) > 2).to_numpy()
    X = X.mask(generator.random(X.shape) < [0, 0.2, 0.1][seed // 6])
    weights = generator.integers(1, [2, 2, 5][seed // 6], size=70)
    least = [1, 3][seed % 5 == 2]
    model = db.TreeClassifier(metric, pruning=None, min_leaf=least).fit(X, y, weights)
    leaves = X.groupby(model.model_.leaves(model._rows(X))).groups.values()
    assert set(map(frozenset, leaves)) == plain_leaves(X, y, weights, metric, least)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if db.get_metric(name).convex])
@pytest.mark.parametrize("domain", ["crx", "haberman", "tic-tac-toe"])
def test_a_convex_metric_loses_nothing_by_the_splits_that_are_not_scored(name, domain):
    """As a bare function, a metric is not known to be convex, and nor is it compiled."""
    X, y = db.load_domain(domain)
    for settings in ({}, {"min_leaf": 4}, {"class_weight": {True: 3}}):
        short, full = (
            db.TreeClassifier(metric, None, **settings).fit(X, y) for metric in (name, BUILT_IN[name])
        )
        assert str(short) == str(full)


def target(name, generator, rows=2000):
    X = generator.random((rows, 4))
    if name == "xor":
        X = generator.normal(size=(rows, 2))
        return X, (X[:, 0] > 0) != (X[:, 1] > 0)
    if name == "mostly 0":
        X[:, 0] *= 100 * (generator.random(rows) > 0.97)
        return X, X[:, 0] > 70
    if name == "rare code":
        X[:, 0] = generator.integers(100, size=rows)
        return X, X[:, 0] == 37
    return X, X[:, 0] > 0.99 if name == "tail" else X[:, 0] * 12 % 2 > 1


@pytest.mark.parametrize("name", ["xor", "tail", "mostly 0", "rare code", "stripes"])
@pytest.mark.parametrize(
    "model",
    [
        db.TreeClassifier(),
        db.ForestClassifier(),
        db.RuleListClassifier(),
        db.TreeClassifier(max_thresholds=MOST_THRESHOLDS),
    ],
    ids=repr,
)
def test_a_noiseless_target_is_learned(model, name):
    generator = np.random.default_rng(0)
    model.fit(*target(name, generator))
    X, y = target(name, generator, 20_000)
    assert balanced_accuracy_score(y, model.predict(X)) > 0.95


@pytest.mark.parametrize(
    "model",
    [
        db.TreeClassifier(),
        db.TreeClassifier(encoding="intervals"),
        db.ForestClassifier(),
        db.RuleListClassifier(),
    ],
    ids=repr,
)
def test_a_column_of_0_and_1_is_a_feature_though_it_says_nothing_by_itself(model):
    X = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (50, 1))
    y = X[:, 0] != X[:, 1]
    assert model.fit(X, y).score(X, y) == 1


def test_a_rule_has_such_a_column_too():
    X = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (50, 1))
    y = X[:, 0] != X[:, 1]
    assert db.SingleRuleClassifier().fit(X, y).score(X, y) == 0.75


def test_the_default_tree_counts_all_of_its_rows():
    X, y = db.load_domain("diabetes")
    words = pd.Series(str(db.TreeClassifier().fit(X, y)).splitlines())
    assert words.str.extract(r"of (\d+)\)")[0].astype(float).sum() == len(y)


def test_a_cap_spaces_the_thresholds_and_keeps_a_clean_cut():
    x = np.arange(101.0)[:, None]
    y = (x[:, 0] < 3) | (x[:, 0] > 60)
    tried = set()

    def smallest(p, n, P, N):
        tried.update((p + n)[np.equal(P, y.sum())].tolist())
        return -(p + n)

    db.TreeClassifier(smallest, pruning=None, max_depth=1, max_thresholds=3).fit(x, y)
    assert tried == {26, 61, 76, 101 - 26, 101 - 61, 101 - 76}


def test_zeros_of_either_sign_are_one_value_and_infinities_are_values():
    x = np.repeat([-np.inf, -0.0, 0.0, 1.0, np.inf], 10)[:, None]
    model = db.TreeClassifier(pruning=None).fit(x, np.repeat([1, 0, 1, 0, 1], 10))
    assert model.get_n_leaves() == 4
    assert model.predict([[-np.inf], [1], [np.inf]]).tolist() == [1, 0, 1]


def test_whole_weights_are_copies_of_rows():
    X, y = db.load_domain("crx")
    copies = np.random.default_rng(0).integers(4, size=len(y))
    rows = np.repeat(np.arange(len(y)), copies)
    for model in (db.TreeClassifier(), db.TreeClassifier("laplace", class_weight="balanced")):
        assert str(model.fit(X, y, copies)) == str(model.fit(X.iloc[rows], y[rows]))


@pytest.mark.parametrize("model", [db.TreeClassifier(), db.ForestClassifier(n_estimators=5)], ids=repr)
@pytest.mark.parametrize("scale", [2, 1000, 2.0**1000])
def test_the_weights_scale_does_not_matter(model, scale):
    X, y = db.load_domain("diabetes")
    generator = np.random.default_rng(0)
    for weights in (np.ones(len(y)), generator.integers(1, 5, len(y)), generator.uniform(0.5, 2, len(y))):
        expected = model.fit(X, y, weights).predict_proba(X)
        assert model.fit(X, y, scale * weights).predict_proba(X) == pytest.approx(expected)
    assert (model.fit(X, y, scale).predict_proba(X) == model.fit(X, y).predict_proba(X)).all()


@pytest.mark.parametrize(
    "model",
    [db.TreeClassifier(), db.TreeClassifier(pruning="reduced_error"), db.ForestClassifier()],
    ids=repr,
)
def test_the_heavier_rows_decide(model):
    x = np.tile([0.0, 1.0], 200)[:, None]
    heavy = np.arange(400) < 100
    y = (x[:, 0] == 1) == heavy
    assert model.fit(x, y, np.where(heavy, 10.5, 1)).predict([[0], [1]]).tolist() == [False, True]
    assert model.fit(x, y).predict([[0], [1]]).tolist() == [True, False]


@pytest.mark.parametrize("light", [0.5, 0.01, 0.001])
def test_one_light_row_does_not_make_copies_of_the_others(light):
    X, y = noisy(0, 1000)
    weights = np.r_[light, np.ones(999)]
    tree = db.TreeClassifier().fit(X, y, weights).model_
    assert tree.p[0] + tree.n[0] == pytest.approx(1000)


def test_weights_that_add_up_to_1_are_pruned_as_even_ones_are():
    X, y = noisy(0, 1000)
    assert str(db.TreeClassifier().fit(X, y, np.full(1000, 0.001))) == str(db.TreeClassifier().fit(X, y))


def test_a_light_leaf_prints_its_weight():
    model = db.TreeClassifier(pruning=None).fit([[0], [1]], [0, 1], [0.001, 1.999])
    assert str(model) == "if x0 ≤ 0.5: 0 (0.001 of 0.001)\nelse: 1 (2 of 2)"


def test_a_fit_that_fails_leaves_the_model_as_it_was():
    X, y = noisy(0, 100)
    model = db.TreeClassifier().fit(X, y)
    before = model.predict(X)
    with pytest.raises(db.InputError):
        model.fit(X[:, :2], np.where(y, "a", "b"), [1])
    assert (model.predict(X) == before).all()


@pytest.mark.parametrize("name", BUILT_IN)
def test_weights_of_every_size_together(name):
    X, y = noisy(0, 120)
    weights = 10.0 ** np.random.default_rng(0).uniform(-200, 0, len(y))
    assert db.TreeClassifier(name, pruning=None).fit(X, y, weights).score(X, y) == 1


@pytest.mark.parametrize(
    "weights, message",
    [
        ([1, 1, 1], "each of the 4 rows"),
        (np.ones((4, 1)), "shape"),
        ([1, -1, 1, 1], "row 1 has -1"),
        ([1, 1, np.nan, 1], "row 2 has nan"),
        ([1, 1, 1, np.inf], "row 3 has inf"),
        ([0, 0, 0, 0], "zero for every row"),
        (list("abcd"), "must hold numbers"),
    ],
)
@pytest.mark.parametrize("learner", [db.TreeClassifier, db.ForestClassifier])
def test_bad_weights(learner, weights, message):
    with pytest.raises(db.InputError, match=f"sample_weight.*{message}"):
        learner().fit(np.eye(4), [0, 0, 1, 1], weights)


def test_boosted_stumps_are_scikit_learns():
    X, y = noisy(0, 1000)
    new, _ = noisy(1, 1000)
    ours, theirs = (
        AdaBoostClassifier(stump, n_estimators=30).fit(X, y)
        for stump in (db.TreeClassifier(max_depth=1, pruning=None), DecisionTreeClassifier(max_depth=1))
    )
    assert ours.estimator_weights_ == pytest.approx(theirs.estimator_weights_)
    assert (ours.predict(new) == theirs.predict(new)).all()


@pytest.mark.parametrize("ensemble", [AdaBoostClassifier, BaggingClassifier])
def test_an_ensemble_of_default_trees_beats_one(ensemble):
    X, y = db.load_domain("wdbc")
    alone, together = (
        cross_val_score(model, X, y).mean()
        for model in (db.TreeClassifier(), ensemble(db.TreeClassifier(), n_estimators=20, random_state=0))
    )
    assert together > alone + 0.01


def test_a_function_that_has_changed_is_checked_again():
    scale = [1.0]

    def mine(p, n, P, N):
        return scale[0] * np.abs(p / P - n / N)

    X, y = noisy(0, 100)
    assert str(db.TreeClassifier(mine).fit(X, y)) == str(db.TreeClassifier(mine).fit(X, y))
    scale[0] = 0
    with pytest.raises(db.InputError, match="cannot tell expressions apart"):
        db.TreeClassifier(mine).fit(X, y)
