"""Every option changes what it should. A new option fails here until it has a case."""

from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

import distbias as db
from distbias.engine.workers import Workers
from distbias.learners import SETTINGS
from distbias.pipeline.inputs import Inputs
from distbias.pipeline.parameters import Parameters, parse

HEART = db.load_domain("heart")
LEARNERS = {"feature": db.SingleFeatureClassifier, "rule": db.SingleRuleClassifier, "tree": db.TreeClassifier}
OTHER = {
    "metric": "laplace",
    "random_state": 1,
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
}
NEEDS = {"confidence": {"pruning": "pessimistic"}}
LAPLACE = {
    "uncovered": {"metric": "laplace"},
    "validation": {"metric": "laplace"},
}  # its narrow rules feel these
DOMAINS = ["hepatitis", "diabetes", "tic-tac-toe"]


@pytest.mark.parametrize(
    "kind, name", [(kind, name) for kind in LEARNERS for name in LEARNERS[kind]().get_params()]
)
def test_an_estimators_option_changes_its_model(kind, name):
    usual = (NEEDS | LAPLACE).get(name, {})
    models = [
        [str(LEARNERS[kind](**settings).fit(*db.load_domain(domain))) for domain in DOMAINS]
        for settings in (usual, usual | {name: (OTHER | {"uncovered": "opposite"})[name]})
    ]
    assert models[0] != models[1]


def results(learner, **given):
    small = {"domains": DOMAINS, "metrics": "gini,laplace", "repeats": 1, "folds": 3, "workers": 1}
    return Inputs(parse(small | given)).study.run(learner).frame


USED = [
    (kind, each.name) for kind in ("rule", "tree") for each in fields(Inputs(parse({})).study.learners[kind])
]


@pytest.mark.parametrize(
    "kind, name", [*USED, ("feature", "uncovered"), ("feature", "encoding"), ("feature", "class_weight")]
)
def test_a_runs_setting_reaches_its_learner(kind, name):
    usual = NEEDS.get(name, {})
    assert not results(kind, **usual).equals(results(kind, **usual, **{name: OTHER[name]}))


PROTOCOL = {"seed": 1, "repeats": 2, "folds": 4, "domains": "heart", "metrics": "gini,wracc"}


@pytest.mark.parametrize("name", PROTOCOL)
def test_a_runs_protocol_reaches_its_results(name):
    assert not results("rule").equals(results("rule", **{name: PROTOCOL[name]}))


def test_who_works_and_on_which_samples():
    inputs = Inputs(
        parse({"workers": 3, "scheduler": "here", "further_metrics": "cosine", "new_domains": "sonar"})
    )
    assert inputs.study.workers == Workers(3, "here")
    assert list(inputs.samples["first"].metrics)[6:] == ["cosine"]
    assert list(inputs.samples["confirmation"].domains) == ["sonar"]


def test_the_confirmation_has_its_own_metrics_and_tables(tmp_path):
    """A user's table may share a confirmation table's name, as it could before those were bundled."""
    X, y = HEART
    X.assign(y=y).to_csv(tmp_path / "wine.csv", index=False)
    given = {
        "further_metrics": "cosine",
        "unseen_metrics": "lift,kearns_mansour,cosine",
        "domains": "voting",
        "new_domains": "none",
        "repeats": 11,
        "folds": 100,
    }
    inputs = Inputs(
        parse(given | {"confirmation_tables": "wine,appendicitis", "tables": f"{tmp_path}/wine.csv:y"})
    )
    assert inputs.unseen == ["lift", "kearns_mansour"]
    assert {name: domain.totals for name, domain in inputs.confirmation.domains.items()} == {
        "wine": (71, 107)
    }
    assert inputs.domain("wine").totals == (139, 164)
    assert inputs.confirmation.protocol.repeats == 2


def test_credit_joins_the_domains(uci):
    study = Inputs(parse({"domains": "heart", "credit": str(uci / "credit.lisp")})).study
    assert list(study.domains) == ["heart", "credit"]


# These act in the notebooks, where test_chain.py looks for each one's mark.
IN_NOTEBOOKS = {
    "quick", "tables", "example", "point", "totals", "readings", "other_seeds", "alpha", "simulations",
    "resamples", "output",
}  # fmt: skip


def test_every_parameter_has_a_case():
    here = {*SETTINGS, *PROTOCOL, "workers", "scheduler", "further_metrics", "new_domains", "credit"}
    here |= {"unseen_metrics", "confirmation_tables"}
    assert here | IN_NOTEBOOKS == set(Parameters.model_fields)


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


@pytest.mark.parametrize(
    "name, value",
    [("tune", {"bayes": {"var_smoothing": [0.1]}}), ("folds", 3), ("test", "mcnemar"), ("adjustment", "sidak"),
     ("adjustment", "holm"), ("comparisons", 50), ("alpha", 1e-300), ("random_state", 1),
     ("scoring", "balanced_accuracy"), ("groups", np.arange(303) // 5)],
)  # fmt: skip
def test_an_option_of_compare_classifiers_changes_its_tests(name, value):
    X, y = HEART[0][["age", "cholesterol", "max HR"]], HEART[1]
    rivals = {"bayes": GaussianNB(), "even": GaussianNB(priors=[0.3, 0.7]), "majority": DummyClassifier()}
    usual, other = (db.compare_classifiers(rivals, X, y, **given).pairs for given in ({}, {name: value}))
    assert not usual.equals(other)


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
