"""What chapters 10 and 11 measure, against plain sums."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from conftest import defined_in, run_chapter
from scipy import stats
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.tree import DecisionTreeClassifier

import distbias as db
from distbias.learners import LEARNERS
from distbias.metrics import named_metrics
from distbias.paper.ch02_isometrics import meeting_section_3_1
from distbias.paper.halves import ordinary
from distbias.paper.parameters import HELD_OUT, Parameters, parse
from distbias.paper.study import Studies

GIVEN = {
    "metrics": "information_gain,laplace,wracc,cosine", "further_metrics": "none", "unseen_metrics": "none",
    "held_out_metrics": "c1,yails,uncertainty", "domains": "heart,haberman,zoo", "new_domains": "none",
    "confirmation_tables": "none", "fresh_tables": "none", "workers": 1, "repeats": 1, "resamples": 50,
    "n_estimators": 5,
}  # fmt: skip
DOMAINS = ["heart", "haberman", "zoo"]
HALVES = {"repeats": 1, "folds": 2}


@pytest.fixture(scope="module")
def tenth():
    return run_chapter(10, **GIVEN)


@pytest.fixture(scope="module")
def eleventh():
    return run_chapter(11, **GIVEN)


def test_the_learners_are_the_librarys_in_a_repeated_run_too():
    for parameters in (Parameters(), parse(Parameters().settings())):
        study = Studies(parameters).study
        for name in ("tree", "forest", "rule_list", "rule"):
            assert ordinary(study, name) == LEARNERS[name]
    changed = Studies(parse({"beam_width": 5})).study
    assert ordinary(changed, "rule_list").beam_width == 5


def test_the_held_out_metrics_are_eight_and_unlike_the_24():
    run = Studies(Parameters(fresh_tables=[]))
    assert run.held_out == list(HELD_OUT) == list(run.test.metrics)[24:]
    assert len(run.test.metrics) == 32


def test_which_metrics_meet_section_3_1():
    metrics = named_metrics(["gini", "f_measure", "laplace", "g_mean", "relative_risk", "wracc"])
    assert meeting_section_3_1(metrics) == ["gini", "laplace", "wracc"]


@pytest.mark.parametrize("learner", ["tree", "rule_list"])
def test_the_contest_against_plain_sums(tenth, learner):
    metrics = list(tenth.study.metrics)
    by_domain = db.benchmark(metrics, DOMAINS, [learner], **HALVES).disagreement_by_domain()
    rates = by_domain.mean()
    matrices = [
        db.distance_matrix(metrics, each.totals, covering=learner == "rule_list").stack().reindex(rates.index)
        for each in tenth.study.domains.values()
    ]
    ours = sum(matrices)
    scores = tenth.scores.loc["disagreement"].loc[learner]
    unseen = list(combinations(["c1", "yails", "uncertainty"], 2))
    assert scores.loc["all", "r"] == pytest.approx(rates.corr(ours))
    assert scores.loc["held out", "r"] == pytest.approx(rates[unseen].corr(ours))
    area = db.distance_matrix(metrics, kind="area").stack().reindex(rates.index)
    assert scores.loc["all", "equation 10"] == pytest.approx(rates.corr(area), abs=0.01)
    at_points = [sum(db.distance(a, b, (p, 100 - p)) for p in (92, 75, 58)) for a, b in rates.index]
    assert scores.loc["all", "equation 9"] == pytest.approx(np.corrcoef(rates, at_points)[0, 1], abs=0.005)
    assert scores["area_r"].equals(scores.filter(like="equation").max(axis=1))
    within = pd.Series([each.corr(by_domain.loc[name]) for name, each in zip(DOMAINS, matrices, strict=True)])
    assert tenth.rivals[learner][tenth.ONE, "our distance"] == pytest.approx(within.median())
    pooled = np.corrcoef(np.ravel(matrices), np.ravel(by_domain))[0, 1]
    assert (tenth.pooled == pytest.approx(pooled)) == (learner == "tree")


def test_a_trial_never_predicts_the_data_sets_that_it_saw(tenth):
    """Made up: each data set is a common part plus as much noise of its own."""
    generator = np.random.default_rng(0)
    rates = pd.DataFrame(generator.normal(size=4000) + generator.normal(size=(10, 4000)))
    for count in (1, 3):
        tried = 1 + 1 / count
        expected = {tenth.MEAN: (tried * (1 + 1 / (10 - count))) ** -0.5, tenth.ONE: (tried * 2) ** -0.5}
        assert tenth.by_trial(rates, count, 200, 0).to_dict() == pytest.approx(expected, abs=0.02)


def test_rulekits_stored_results_are_of_todays_tables_and_metrics(tenth):
    test = Studies(Parameters()).test
    assert tenth.their_totals == {name: each.totals for name, each in test.domains.items()}
    assert len(tenth.measures) == 19 and len(tenth.measures.keys() & HELD_OUT) == 3
    place = list(combinations(tenth.measures, 2)).index(("gini", "lift"))
    assert tenth.their_rates.loc["pbc", ("gini", "lift")] == tenth.stored["tables"]["pbc"]["rarer"][place]


def test_a_lead_is_over_gini_even_if_the_run_lacks_it(eleventh):
    accuracy = db.benchmark(["wracc", "gini"], DOMAINS, **HALVES).table()
    test = stats.ttest_rel(accuracy["wracc"], accuracy["gini"])
    expected = [accuracy["wracc"].mean() - accuracy["gini"].mean(), *test.confidence_interval()]
    assert eleventh.leads.loc["development", "wracc"].tolist() == pytest.approx(expected)


def test_the_remedies_are_tried_where_a_class_is_rare(eleventh):
    assert list(eleventh.rare["development"].domains) == ["zoo"]
    weights = {"plain": None, "weights": "balanced"}
    ours = {name: db.TreeClassifier(max_depth=4, class_weight=each) for name, each in weights.items()}
    theirs = {name: DecisionTreeClassifier(max_depth=4, class_weight=each) for name, each in weights.items()}
    found = db.benchmark(["gini"], ["zoo"], ours, baselines=theirs, **HALVES)
    plain, weighted = (found.table(name, "balanced_accuracy").loc["zoo"] for name in ours)
    gains = eleventh.gains["gain"]["development"]["tree of depth 4"]["weights"]
    assert gains.tolist() == [weighted["gini"] - plain["gini"], plain["weights"] - plain["plain"]]


@pytest.mark.parametrize("flipped", [False, True])
def test_the_threshold_is_the_share_of_the_class(flipped):
    X, y = db.load_domain("haberman")
    y = y.to_numpy() ^ flipped
    tree = DecisionTreeClassifier(max_depth=3, random_state=0)
    expected = FixedThresholdClassifier(tree, threshold=y.mean()).fit(X, y).predict(X)
    assert defined_in(11).AtTheShare(tree).fit(X, y).predict(X).tolist() == expected.tolist()
    assert (expected != tree.fit(X, y).predict(X)).any()


@pytest.mark.parametrize("doubtful", range(5))
def test_a_change_is_reliable_only_in_both_samples_and_both_libraries(doubtful):
    levels = {"sample": ["development", "test"], "change": ["weights"], "library": ["ours", "scikit-learn"]}
    index = pd.MultiIndex.from_product(levels.values(), names=list(levels))
    gains = pd.DataFrame({"low": np.where(np.arange(4) == doubtful, 0, 0.1)}, index)
    assert defined_in(11).reliable(gains, by="change") == ["weights"] * (doubtful == 4)
