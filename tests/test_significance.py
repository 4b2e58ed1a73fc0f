from collections import Counter

import numpy as np
import pandas as pd
import pytest
from conftest import defined_in
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier

from distbias import (
    InputError,
    SingleRuleClassifier,
    TreeClassifier,
    binomial_test,
    compare_classifiers,
    load_domain,
    mcnemar_test,
)
from distbias.evaluation.significance import Significance
from distbias.evaluation.tuning import Candidates, choose
from distbias.paper.parameters import parse
from distbias.paper.published import printed_cells
from distbias.paper.study import Studies
from distbias.stats.corrected import corrected_t, judged, pairwise
from distbias.stats.paired import adjust
from distbias.stats.ranks import ranking, signed_ranks
from distbias.stats.scoring import Scoring


@pytest.mark.parametrize(
    "wins, losses, one, two, chi", [(35, 15, 0.003300, 0.006600, 7.22), (30, 20, 0.101319, 0.202639, 1.62)]
)
def test_reference_values(wins, losses, one, two, chi):
    assert binomial_test(wins, losses, "greater").pvalue == pytest.approx(one, abs=1e-6)
    assert binomial_test(wins=wins, losses=losses).pvalue == pytest.approx(two, abs=1e-6)
    assert mcnemar_test(wins=wins, losses=losses).statistic == pytest.approx(chi)


@given(st.integers(0, 60), st.integers(0, 60), st.sampled_from([binomial_test, mcnemar_test]))
def test_p_is_symmetric_at_most_one_and_one_for_a_draw(wins, losses, test):
    assert 0 < test(wins, losses).pvalue <= 1
    assert test(wins, losses).pvalue == pytest.approx(test(losses, wins).pvalue)
    assert test(wins, wins).pvalue == test(0, 0).pvalue == 1
    assert test(wins, wins).statistic == {binomial_test: 0.5, mcnemar_test: 0}[test]


@pytest.mark.parametrize("wins", [-1, 2.5, "3", np.nan])
def test_counts_must_be_counts(wins):
    with pytest.raises(InputError, match="wins is a count"):
        binomial_test(wins, 3)


def test_adjustment_counts_the_whole_study():
    p = [0.0003, 0.0004, 1.0]
    assert adjust(p) == pytest.approx([0.0009, 0.0012, 1])
    assert adjust(p, tests=154) == pytest.approx([0.0462, 0.0616, 1])
    assert adjust(p, "sidak", 154)[0] == pytest.approx(1 - 0.9997**154)


CALLS = []


class Spy(ClassifierMixin, BaseEstimator):
    """Notes the rows that it sees. Column 0 numbers them, and their parity is the class."""

    def __init__(self, good=False):
        self.good = good

    def fit(self, X, y):
        self.seen_, self.classes_ = set(X[:, 0]), np.unique(y)
        return self

    def predict(self, X):
        CALLS.append((self.seen_, set(X[:, 0])))
        return X[:, 0] % 2 * self.good


def test_the_protocol_tunes_on_each_third_refits_and_tests_once():
    CALLS.clear()
    X, y = np.arange(60)[:, None], np.arange(60) % 2
    found = compare_classifiers(
        {"spy": Spy(), "zero": DummyClassifier()}, X, y, tune={"spy": {"good": [False, True]}}, folds=4
    )
    assert len(CALLS) == 4 * 7
    for *tuning, (whole, test) in zip(*[iter(CALLS)] * 7, strict=True):
        assert whole == set(range(60)) - test
        assert all(len(tune) == 15 and train == whole - tune for train, tune in tuning)
        assert set().union(*(tune for _, tune in tuning)) == whole
    assert sorted(row for _, test in CALLS[6::7] for row in test) == list(range(60))
    assert found.chosen["spy"] == [{"good": True}] * 4
    assert found.accuracy["spy"] == 100
    assert found.pairs.loc[0, "wins"] == (found.predictions["zero"] != y).sum()


@pytest.mark.parametrize("state", [None, np.random.RandomState(0)])
def test_rivals_share_their_folds_without_a_seed(state):
    CALLS.clear()
    compare_classifiers(
        {"a": Spy(), "b": Spy()}, np.arange(60)[:, None], np.arange(60) % 2, folds=3, random_state=state
    )
    assert CALLS[:3] == CALLS[3:]


def thirds_won(*leads):
    """The first setting gets 20 of each third right, and the second so many more."""
    return [np.array([np.arange(60) < 20, np.arange(60) < 20 + lead]) for lead in leads]


def test_a_setting_must_be_clearly_better_than_the_default():
    cases = [
        (2, 2, 2),
        (2, 2, 1),
        (20, 20, 0),
        (-5, -5, -5),
    ]  # 6 wins to none is the least that passes at 0.05
    assert [choose(thirds_won(*leads), Candidates([{}, {}], 0, 2)) for leads in cases] == [1, 0, 0, 0]
    assert [choose(thirds_won(*leads), Candidates([{}, {}], 1, 1)) for leads in cases] == [1, 0, 0, 0]
    assert choose(thirds_won(-1, -1, -1), Candidates([{}, {}], 1, 2)) == 1


def test_a_grid_of_bad_settings_does_not_wreck_a_classifier_and_one_may_complete_it():
    X, y = np.arange(60)[:, None], np.arange(60) % 2
    rivals = {"spy": Spy(good=True), "unfinished": KNeighborsClassifier(n_neighbors=0)}
    found = compare_classifiers(
        rivals, X, y, tune={"spy": {"good": [False]}, "unfinished": {"n_neighbors": [1]}}, folds=3
    )
    assert found.chosen == {"spy": [{"good": True}] * 3, "unfinished": [{"n_neighbors": 1}] * 3}
    with pytest.raises(ValueError, match="n_neighbors"):
        compare_classifiers(rivals, X, y, tune={"unfinished": {"n_neighbors": [1, -1]}})


def small_study(**given):
    return Studies(parse({"workers": 1, "metrics": "gini,laplace"} | given)).study


def salzberg(study):
    return Significance(
        study.metrics, study.domains, {"rule": study.rule, "tree": study.tree}, study.protocol
    )


@pytest.mark.parametrize("given", [{}, {"beam_width": 2, "max_depth": 1, "seed": 5}])
def test_a_study_is_tuned_as_estimators_are(given):
    study = small_study(domains="tic-tac-toe,hepatitis", folds=3, **given)
    tested = salzberg(study)
    seed = study.parameters.seed
    for learner, kind in {"rule": SingleRuleClassifier, "tree": TreeClassifier}.items():
        settings = study.learners[learner]
        models = {name: kind(name, random_state=seed, **vars(settings)) for name in ("gini", "laplace")}
        for name, domain in study.domains.items():
            for way, tune in {"default": {}, "tuned": dict.fromkeys(models, settings.grid)}.items():
                slow = compare_classifiers(models, domain.X, domain.y, tune=tune, folds=3, random_state=seed)
                assert (tested.found.predictions((learner, way), name)[:, 0] == slow.predictions.T).all(
                    axis=None
                )
            chosen = Counter(value for each in slow.chosen["laplace"] for value in each.values())
            assert tested.chosen(learner, name, "laplace") == chosen
    assert (tested.scores("reseeded") != tested.scores("default")).any(axis=None)


def test_tuning_does_not_wreck_laplaces_tree_on_crx():
    """Chosen on one split, its depth costs 20 points."""
    tested = salzberg(small_study(domains="crx"))
    assert tested.scores("default").loc[("tree", "crx"), "laplace"] == pytest.approx(85.7, abs=0.05)
    assert tested.scores("tuned").loc[("tree", "crx"), "laplace"] > 84


def test_the_corrected_test_by_hand():
    """Four folds of ten, in which the first leads by 10, 20, 30 and 40 points."""
    fold_of, a = np.repeat(range(4), 10), np.ones(40, bool)
    b = np.tile(np.arange(10), 4) > fold_of
    error = np.sqrt((1 / 4 + 10 / 30) * 500 / 3)
    assert corrected_t(a, b, fold_of) == pytest.approx((error, 2 * stats.t.sf(25 / error, 3)))
    assert corrected_t(b, a, fold_of) == corrected_t(a, b, fold_of)
    twice = np.sqrt((1 / 8 + 10 / 30) * 1000 / 7)
    repeated = corrected_t(*(np.array([each, each]) for each in (a, b, fold_of)))
    assert repeated == pytest.approx((twice, 2 * stats.t.sf(25 / twice, 7)))
    assert corrected_t(b, b, fold_of).pvalue == 1
    assert corrected_t(a, ~a, fold_of).pvalue == 0


def test_one_lucky_fold_is_significant_and_not_robust():
    fold_of = np.repeat(range(10), 100)
    steady, lucky = np.arange(1000) % 100 >= 10 + fold_of % 3, fold_of > 0
    correct = pd.DataFrame({"perfect": True, "steady": steady, "lucky": lucky})
    pairs = judged(pairwise(correct, fold_of, Scoring(fold_of)), 10, 0.05, tests=6)
    assert pairs[["significant", "robust"]][:2].to_numpy().tolist() == [[True, True], [True, False]]
    assert pairs["p_corrected_adjusted"][0] == pytest.approx(6 * pairs["p_corrected"][0])
    assert pairs["gap"][:2].tolist() == pytest.approx([10.9, 10])
    by_counts, by_folds = (
        (2.638 + 0.842) * np.sqrt(109) / 10,
        (3.364 + 0.883) * np.sqrt((1 / 10 + 1 / 9) * 1000),
    )
    assert pairs["detectable"][:2].tolist() == pytest.approx([by_counts, by_folds], rel=0.001)


def test_a_rule_against_itself_is_seldom_robust_on_the_new_domains():
    study = small_study(
        domains="german-credit,sonar,wdbc,saheart,haberman",
        metrics="information_gain,gini,laplace",
        repeats=5,
    )
    trials = defined_in(7).trials(study)
    itself, far_apart = ((trials[kind] <= 0.05).mean() for kind in ("itself", "far apart"))
    assert len(trials["itself"]) == 5 * 3 * 5
    assert itself["both"] <= 0.05 < itself["binomial"]
    assert far_apart["both"] > 0.6


@pytest.mark.parametrize("domain", ["mushroom", "diabetes", "crx"])
def test_laplaces_large_losses_are_robust(domain):
    rivals = {name: SingleRuleClassifier(name, uncovered="opposite") for name in ("gini", "laplace")}
    pair = compare_classifiers(rivals, *load_domain(domain)).pairs.loc[0]
    assert pair["robust"] and pair["gap"] > 15


def test_any_classifiers_and_three_classes():
    X, y = load_iris(return_X_y=True, as_frame=True)
    rivals = {"a": KNeighborsClassifier(), "b": KNeighborsClassifier(), "majority": DummyClassifier()}
    pairs = compare_classifiers(rivals, X, y.map({0: "x", 1: "y", 2: "z"}), test="mcnemar").pairs
    assert pairs["significant"].tolist() == [False, True, True]
    assert pairs.loc[0, "p_adjusted"] == 1
    assert compare_classifiers(rivals, X, (y == 0).astype(object).to_frame()).accuracy["a"] == 100
    with pytest.raises(InputError, match="150 rows and y has 100"):
        compare_classifiers(rivals, X, y[:100])
    with pytest.raises(InputError, match="Did you mean 'majority'"):
        compare_classifiers(rivals, X, y, tune={"majorty": {}})


def test_friedman_by_hand():
    found = ranking(pd.DataFrame([[3, 2, 1]] * 6, columns=list("abc")), 0.05)
    assert found.ranks.to_dict() == {"a": 1, "b": 2, "c": 3}
    assert found.pvalue == pytest.approx(np.exp(-12 / 2))
    assert found.critical_difference == pytest.approx(2.343 * np.sqrt(12 / 36), abs=0.001)
    assert ranking(pd.DataFrame([[2, 1]] * 6), 0.05).pvalue == 2 / 2**6
    assert ranking(pd.DataFrame(np.ones((4, 3))), 0.05).pvalue == 1


def test_gini_beats_information_gain_in_print():
    found = signed_ranks(printed_cells(), 0.05).set_index(["a", "b"]).loc["information_gain", "gini"]
    assert found[:4].tolist() == pytest.approx([3, 16, 81.59 - 83.13, 0.001], abs=0.006)
    assert found["p"] == pytest.approx(0.001, abs=0.0004)


def test_simulations_agree_with_their_formulas():
    plain = defined_in(7, level=0.05)
    pitfalls = plain.many_tests, plain.shared_benchmark, plain.tuning_on_the_test, plain.overlapping_folds
    many, crowd, tuned, pooled = (np.mean(each(np.random.default_rng(0), 1000), axis=1) for each in pitfalls)
    assert many == pytest.approx([1 - 0.95**154, 1 - (1 - 0.05 / 154) ** 154], abs=0.02)
    assert crowd[0] > 0.02 and crowd[1] == 0
    assert tuned == pytest.approx([1 - 0.956**10, 0.044], abs=0.04)
    assert pooled[1] < 0.1 < 0.35 < pooled[0]


@pytest.mark.parametrize("method", ["bonferroni", "sidak", "holm"])
def test_adjustments_match_statsmodels(method):
    from statsmodels.stats.multitest import multipletests

    p = [0.03, 1e-30, 0.0, 1.0, 0.004, 0.004, 0.2]
    ours = adjust(p, method, 9)
    with np.errstate(divide="ignore"):
        assert ours.tolist() == pytest.approx(
            multipletests([*p, 1, 1], method=method)[1][:7], rel=1e-12, abs=0
        )
