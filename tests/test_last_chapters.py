"""What chapters 10 and 11 measure, against plain sums."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone

import distbias as db
from distbias.data.domain import Domain
from distbias.learners import LEARNERS
from distbias.metrics import named_metrics
from distbias.paper import ch10_choices, ch11_discussion
from distbias.paper.ch10_choices.causes import lead
from distbias.paper.ch10_choices.models import learners_of
from distbias.paper.ch10_choices.predictors import meeting_section_3_1
from distbias.paper.learner import EvenTreeLearner
from distbias.paper.study import Studies
from distbias.pipeline.parameters import Parameters, parse

GIVEN = {
    "metrics": "information_gain,laplace,wracc,cosine,lift,gain_ratio", "further_metrics": "none",
    "unseen_metrics": "none", "domains": "heart,haberman,zoo", "new_domains": "none", "confirmation_tables": "none",
    "fresh_tables": "none", "workers": 1, "repeats": 1, "resamples": 50, "n_estimators": 5,
}  # fmt: skip
DOMAINS = ["heart", "haberman", "zoo"]


@pytest.fixture(scope="module")
def samples():
    return ch10_choices.samples(Studies(parse(GIVEN)))


@pytest.fixture(scope="module")
def sample(samples):
    return samples["development"]


PLANNED = {
    "tree": db.TreeClassifier(pruning="reduced_error", confidence=0.25, encoding="intervals", as_paper=True),
    "forest": db.ForestClassifier(encoding="quantiles", as_paper=True),
    "rule_list": db.RuleListClassifier(encoding="thresholds", as_paper=True),
    "rule": db.SingleRuleClassifier(as_paper=True),
}


def test_the_learners_are_the_plans_in_a_repeated_run_too():
    for parameters in (Parameters(), parse(Parameters().settings())):
        learners = learners_of(Studies(parameters).study)
        assert learners.pop("paper_rule").uncovered == "opposite"
        assert learners == {name: estimator.as_learner() for name, estimator in PLANNED.items()}
    changed = learners_of(Studies(parse({"beam_width": 5, "n_estimators": 7})).study)
    assert (changed["rule_list"].beam_width, changed["forest"].n_estimators) == (5, 7)


def test_which_metrics_meet_section_3_1():
    metrics = named_metrics(["gini", "f_measure", "laplace", "g_mean", "relative_risk", "wracc"])
    assert meeting_section_3_1(metrics) == ["gini", "laplace", "wracc"]


@pytest.mark.parametrize("learner", ["tree", "rule_list"])
def test_the_contest_against_plain_sums(sample, learner):
    metrics = list(sample.study.metrics)
    found = db.benchmark(metrics, DOMAINS, {learner: PLANNED[learner]}, repeats=1, folds=2)
    rates = found.disagreement_by_domain().mean()
    totals = [domain.totals for domain in sample.study.domains.values()]
    ours = sum(db.distance_matrix(metrics, each, covering=learner == "rule_list") for each in totals).stack()
    ours = ours.reindex(rates.index)
    scores = ch10_choices.contest(sample).loc["disagreement"]
    covered = [pair for pair in rates.index if "cosine" not in pair]
    assert scores.loc[("all", learner), "r"] == pytest.approx(rates.corr(ours))
    assert scores.loc[("§3.1", learner), "r"] == pytest.approx(rates[covered].corr(ours))
    area = db.distance_matrix(metrics, kind="area").stack().reindex(rates.index)
    assert scores.loc[("all", learner), "equation 10"] == pytest.approx(rates.corr(area), abs=0.01)
    assert scores["area_r"].equals(scores.filter(like="equation").max(axis=1))


def test_the_ladder_runs_from_the_papers_distance_to_ours(sample):
    rungs = ch10_choices.ladder(sample).loc["all"]
    scores = ch10_choices.contest(sample).loc["disagreement"].loc["all"]
    assert rungs.loc["equation 10"].tolist() == scores["equation 10"].tolist()
    assert rungs.loc["the size of the gap", "tree"] == scores.loc["tree", "r"]
    assert rungs.loc["for one class", "rule_list"] == scores.loc["rule_list", "r"]
    assert rungs["tree"].is_unique


@pytest.mark.parametrize(
    "r, lowest, expected",
    [(0.8, 0.71, "met"), (0.79, 0.79, "missed"), (0.9, 0.69, "met in part"), (0.9, np.nan, "not testable")],
)
def test_the_planned_rule(r, lowest, expected):
    assert ch10_choices.decision(r, lowest, 0.8) == expected


def test_an_even_tree_leaves_a_quarter_on_each_side_where_it_can():
    domain = Domain.as_paper(*db.load_domain("sonar"))

    def smaller_sides(learner):
        tree = learner.learn(domain.whole(learner), db.get_metric("lift"))
        size = tree.p + tree.n
        splits = np.flatnonzero(tree.test)
        covered = size[tree.child[splits]] / size[splits]
        return np.minimum(covered, 1 - covered)

    assert smaller_sides(EvenTreeLearner(pruning=None)).min() >= 0.25
    assert smaller_sides(type(LEARNERS["tree"])(pruning=None)).min() < 0.05


def test_a_node_with_no_even_split_takes_its_most_even():
    X = pd.DataFrame({"one": np.arange(40) < 1, "eight": np.arange(40) < 8})
    domain = Domain(X, np.isin(np.arange(40), [0, 5, 20]), ("no", "yes"))
    learner = EvenTreeLearner(pruning=None, max_depth=1)
    tree = learner.learn(domain.whole(learner), db.get_metric("lift"))
    assert sorted((tree.p + tree.n)[1:3]) == [8, 32]


def test_a_lead_is_of_the_top_third_over_the_bottom_third():
    values = pd.Series([5, 1, 3, 6, 2, 4], list("abcdef"))
    effect = pd.DataFrame([[10, 1, 99, 20, 3, 99]], columns=values.index)
    assert lead(values, effect).tolist() == [13]


def test_a_ban_is_judged_by_a_paired_interval(samples, sample):
    found = ch10_choices.causes(sample)
    cause = found[ch10_choices.ACCURACY]
    row = ch10_choices.explained(samples, {"development": found}).loc[
        ch10_choices.ACCURACY, "development", "all"
    ]
    test = stats.ttest_rel(lead(cause.values, cause.forbidden), lead(cause.values, cause.free))
    assert (row["change_low"], row["change_high"]) == pytest.approx(test.confidence_interval())
    assert row["r"] == pytest.approx(cause.free.mean().corr(cause.values))
    assert cause.values["lift"] == db.evenness("lift")


def test_rulekits_stored_results_are_of_todays_tables_and_metrics():
    peer = ch10_choices.RuleKit()
    fresh = Studies(Parameters()).fresh
    assert peer.predictors("by value").totals == {name: each.totals for name, each in fresh.domains.items()}
    assert all(peer.checked[measure] == metric for measure, metric in peer.matched["by value"].items())
    measures = peer.stored["measures"]
    place = list(zip(*np.triu_indices(len(measures), 1), strict=True)).index(
        (measures.index("Correlation"), measures.index("Lift"))
    )
    rates = peer.disagreement("vote", "by value")
    assert rates.loc["pbc", ("gini", "lift")] == peer.stored["tables"]["pbc"]["vote"][place]


def test_the_advice_is_of_the_default_metric_even_if_the_run_lacks_it(samples):
    found = db.benchmark(["gini"], DOMAINS, {"tree": PLANNED["tree"]}, repeats=1, folds=2)
    row = ch11_discussion.advice(samples).loc["tree", "development"]
    assert row["default"] == pytest.approx(found.table().mean(axis=None))
    assert row["guess"] == pytest.approx(100 * np.mean([164 / 303, 225 / 306, 96 / 101]))


def test_weighting_is_tried_where_a_class_is_rare(samples):
    learners = {"tree": clone(PLANNED["tree"]).set_params(class_weight="balanced")}
    found = db.benchmark(["gini"], ["zoo"], learners, repeats=1, folds=2)
    row = ch11_discussion.weighting(samples).loc["tree", "development"]
    assert (row["data sets"], row["weighted"]) == (1, found.table(score="balanced_accuracy").iloc[0, 0])
