"""Every option does what it says. A new option fails here until it has a case."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from statsmodels.stats.multitest import multipletests
from test_chain import OWN, TINY

import distbias as db
from distbias.learners import SETTINGS
from distbias.learners.conditions import in_words
from distbias.learners.forest import ForestLearner
from distbias.learners.nodes import LEAF
from distbias.learners.rule_list import RuleListLearner
from distbias.paper.parameters import Parameters, parse
from distbias.paper.study import Studies

HEART = db.load_domain("heart")
DIABETES = db.load_domain("diabetes")
LEARNERS = {"feature": db.SingleFeatureClassifier, "rule": db.SingleRuleClassifier, "tree": db.TreeClassifier}
LEARNERS |= {"rule_list": db.RuleListClassifier, "forest": db.ForestClassifier}
OTHER = {
    "beam_width": 1,
    "max_length": 1,
    "validation_fraction": 0.2,
    "validation": "accuracy",
    "elimination": "bound",
    "uncovered": "majority",
    "encoding": "thresholds",
    "pruning": "pessimistic",
    "max_depth": 1,
    "min_leaf": 20,
    "confidence": 0.001,
    "class_weight": "balanced",
    "min_coverage": 0.1,
    "significance": 0.2,
    "n_estimators": 3,
}


def fitted(kind, **settings):
    return LEARNERS[kind](**settings).fit(*DIABETES)


def leaves(tree):
    """The examples in each leaf of an unpruned tree."""
    return (tree.p + tree.n)[tree.test == LEAF]


# tests/test_plain_learners.py holds the search and the pruning, under each of their settings, to plain versions.
def test_a_rules_limits_hold():
    assert fitted("rule", max_length=2, validation_fraction=0).model_.size == 2
    assert fitted("rule", validation_fraction=0).model_.size > 2
    assert fitted("rule", validation_fraction=0.25).model_.held[2:] == (268 // 4, 500 // 4)
    narrow, wide = (fitted("rule", beam_width=width, validation_fraction=0).model_ for width in (1, 30))
    assert narrow.expression.score < wide.expression.score


def test_a_trees_limits_hold():
    assert fitted("tree", max_depth=2, pruning=None).model_.size == 4
    assert leaves(fitted("tree", min_leaf=20, pruning=None).model_).min() == 20
    assert leaves(fitted("tree", pruning=None).model_).min() == 1
    sizes = [
        fitted("tree", pruning="pessimistic", confidence=level).model_.size for level in (0.5, 0.25, 0.001)
    ]
    assert sizes[0] > sizes[1] > sizes[2] > 1


@pytest.mark.parametrize("kind", ["feature", "rule"])
def test_uncovered_examples_get_the_class_that_is_asked_for(kind):
    """Laplace's narrow rule covers negatives, which are also the majority of the rest."""
    X = pd.DataFrame({"a": np.arange(100) < 20})
    y = np.arange(100) >= 70
    expected = {"majority": "always False, more surely if a", "opposite": "if a then False else True"}
    for uncovered, words in expected.items():
        model = LEARNERS[kind]("laplace", uncovered=uncovered).fit(X, y)
        assert model.describe() == words


@pytest.mark.parametrize("kind", LEARNERS)
def test_each_encoding_has_its_booleans(kind):
    x = np.arange(300.0)
    for encoding, first_two in {
        "intervals": ["x0 ≤ 99.5", "99.5 < x0 ≤ 199.5"],
        "thresholds": ["x0 ≤ 99.5", "x0 ≤ 199.5"],
        "quantiles": ["x0 ≤ 9.5", "x0 ≤ 18.5"],
    }.items():
        model = LEARNERS[kind](encoding=encoding).fit(x[:, None], (x >= 100) & (x < 200))
        assert [in_words(model.booleans_, [literal]) for literal in (0, 2)] == first_two


@pytest.mark.parametrize("kind", LEARNERS)
def test_a_heavier_class_is_called_more_often(kind):
    X, _ = DIABETES
    light, heavy = (fitted(kind, class_weight={True: weight}).predict(X).mean() for weight in (0.3, 5))
    assert light + 0.2 < heavy


@pytest.mark.parametrize("kind", ["rule", "tree", "forest"])
def test_the_seed_alone_decides_what_is_drawn(kind):
    settings = {"pruning": "reduced_error"} if kind == "tree" else {}
    first, again, other = (str(fitted(kind, random_state=seed, **settings)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_runs_settings_reach_its_learners():
    assert set(OTHER) == set(SETTINGS)
    parameters = parse(OTHER | {"domains": "heart"})
    learners = Studies(parameters).study.learners
    learners = learners | {
        "rule_list": parameters.learner(RuleListLearner),
        "forest": parameters.learner(ForestLearner),
    }
    for name, estimator in LEARNERS.items():
        own = estimator().get_params().keys() & OTHER.keys()
        settings = {key: OTHER[key] for key in own} | {"as_paper": name in ("feature", "rule", "tree")}
        assert vars(estimator(**settings).as_learner()) == vars(learners[name])


def test_the_exact_encoding_leaves_the_rules_their_own():
    parameters = parse({"encoding": "exact"})
    learners = Studies(parameters).study.learners
    assert [learner.encoding for learner in learners.values()] == ["intervals", "intervals", "exact"]
    assert parameters.learner(RuleListLearner) == RuleListLearner()


PROTOCOL = {"seed": 1, "repeats": 2, "folds": 4, "domains": "heart", "metrics": "gini,wracc"}


def test_a_runs_protocol_reaches_its_results():
    study = Studies(parse(PROTOCOL)).study
    direct = db.benchmark(["gini", "wracc"], study.domains, {"tree": study.tree}, seed=1, repeats=2, folds=4)
    assert list(study.domains) == ["heart"]
    assert study.benchmark("tree").scores.equals(direct.scores)


WHO_AND_WHAT = {"workers": 3, "scheduler": "here", "further_metrics": "cosine", "new_domains": "sonar"}


def test_who_works_and_on_which_samples():
    inputs = Studies(parse(WHO_AND_WHAT))
    assert (inputs.study.protocol["workers"], inputs.study.protocol["scheduler"]) == (3, "here")
    assert list(inputs.wide_samples["first"].metrics)[4:] == ["cosine"]
    assert list(inputs.samples["second"].domains) == ["sonar"]


LAST = {
    "further_metrics": "cosine",
    "unseen_metrics": "lift,kearns_mansour,cosine",
    "held_out_metrics": "lift,yails",
    "domains": "voting",
    "new_domains": "none",
    "confirmation_tables": "wine,appendicitis",
    "fresh_tables": "pbc,gunnels,neurocognition",
    "most_rows": 310,
}


def test_the_last_chapters_have_their_own_metrics_and_tables(tmp_path):
    """A user's table may share a confirmation table's name, and then takes its place."""
    X, y = HEART
    X.assign(y=y).to_csv(tmp_path / "wine.csv", index=False)
    inputs = Studies(parse(LAST | {"tables": f"{tmp_path}/wine.csv:y"}))
    assert list(inputs.test.metrics)[4:] == ["cosine", "lift", "kearns_mansour", "yails"]
    assert inputs.held_out == ["yails"]
    development = {name: domain.totals for name, domain in inputs.development.domains.items()}
    assert development == {"voting": (120, 190), "wine": (139, 164), "appendicitis": (21, 85)}
    fresh = {name: domain.totals for name, domain in inputs.test.domains.items()}
    assert fresh == {"pbc": (119, 191), "gunnels": (10, 301), "neurocognition": (145, 97)}


CREDIT = {"domains": "heart", "credit": "credit.lisp"}


def test_credit_joins_the_domains(uci):
    study = Studies(parse(Parameters.anchored(CREDIT, uci))).study
    assert list(study.domains) == ["heart", "credit"]


def test_every_parameter_has_a_case():
    """Those that act in the notebooks have theirs in test_chain.py."""
    in_notebooks = {word.removeprefix("--") for word in [*TINY, *OWN]}
    cases = {*OTHER, *PROTOCOL, *WHO_AND_WHAT, *LAST, *CREDIT, *in_notebooks}
    assert set(Parameters.model_fields) - cases == set()


@pytest.mark.parametrize(
    "name, value",
    [("beam_width", 0), ("beam_width", 1.5), ("max_length", 0), ("validation_fraction", 1), ("min_leaf", None),
     ("validation_fraction", -0.1), ("confidence", 0), ("confidence", 1), ("max_depth", 0), ("validation", None),
     ("beam_width", 10**10), ("min_leaf", 10**30)],
)  # fmt: skip
def test_estimators_and_runs_refuse_the_same_values(name, value):
    estimator = next(kind for kind in LEARNERS.values() if name in kind().get_params())
    with pytest.raises(ValueError, match=name):
        estimator(**{name: value}).fit(*HEART)
    with pytest.raises(db.InputError, match=name):
        parse({name: value})


FEW_COLUMNS = HEART[0][["age", "cholesterol", "max HR"]]
RIVALS = {"bayes": GaussianNB(), "even": GaussianNB(priors=[0.3, 0.7]), "majority": DummyClassifier()}


def compared(**given):
    return db.compare_classifiers(RIVALS, FEW_COLUMNS, HEART[1], **given)


def test_the_folds_the_seed_and_the_grid_of_a_comparison_are_obeyed():
    found = compared(folds=3, random_state=1, tune={"bayes": {"var_smoothing": [0.1]}})
    assert found.chosen["bayes"] == [{"var_smoothing": 0.1}] * 3
    folds = StratifiedKFold(3, shuffle=True, random_state=1)
    expected = cross_val_predict(GaussianNB(var_smoothing=0.1), FEW_COLUMNS, HEART[1], cv=folds)
    assert found.predictions["bayes"].tolist() == expected.tolist()


@pytest.mark.parametrize("name, test", [("binomial", db.binomial_test), ("mcnemar", db.mcnemar_test)])
@pytest.mark.parametrize("adjustment", ["bonferroni", "sidak", "holm"])
def test_a_comparison_uses_the_test_and_the_adjustment_asked_for(name, test, adjustment):
    pairs = compared(test=name, adjustment=adjustment, comparisons=5, alpha=0.01).pairs
    assert pairs["p"].tolist() == [test(row.wins, row.losses).pvalue for row in pairs.itertuples()]
    with np.errstate(divide="ignore"):
        passes, adjusted, *_ = multipletests([*pairs["p"], 1, 1], 0.01, adjustment)
    assert pairs["p_adjusted"].tolist() == pytest.approx(adjusted[:3])
    assert pairs["significant"].tolist() == passes[:3].tolist()


def test_a_comparison_reports_the_score_asked_for():
    found = compared(scoring="balanced_accuracy")
    expected = [100 * balanced_accuracy_score(HEART[1], found.predictions[name]) for name in RIVALS]
    assert found.accuracy.tolist() == pytest.approx(expected)


def test_more_points_give_a_smaller_error():
    few, many = (db.mean_distance("gini", "laplace", points=points) for points in (2**6, 2**12))
    assert many.error < few.error / 5


def test_validation_by_the_metric_and_by_accuracy_keep_different_rules():
    """`a and b` is pure, so Laplace keeps it. `a` alone covers more, and is right more often."""
    rows = [(1, 1, 1)] * 40 + [(1, 0, 1)] * 120 + [(1, 0, 0)] * 20 + [(0, 1, 0)] * 100 + [(0, 1, 1)] * 40
    a, b, y = np.array(rows, bool).T
    kept = {
        judge: db.SingleRuleClassifier("laplace", validation=judge).fit(pd.DataFrame({"a": a, "b": b}), y)
        for judge in ("metric", "accuracy")
    }
    assert kept["metric"].model_.expression[1:3] == pytest.approx((20, 0), abs=6)
    assert [model.model_.size for model in kept.values()] == [2, 1]
