import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier

from distbias import InputError, binomial_test, compare_classifiers, mcnemar_test
from distbias.experiments import pitfalls
from distbias.stats.paired import adjust
from distbias.stats.ranks import friedman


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


@pytest.mark.parametrize("wins", [-1, 2.5, "3", np.nan])
def test_counts_must_be_counts(wins):
    with pytest.raises(InputError, match="wins is a count"):
        binomial_test(wins, 3)


def test_adjustment_counts_the_whole_study():
    pairs = pd.DataFrame({"p": [0.0003, 0.0004, 1.0]})
    assert adjust(pairs, 0.05)["p_adjusted"].tolist() == pytest.approx([0.0009, 0.0012, 1])
    assert adjust(pairs, 0.05, comparisons=154)["significant"].tolist() == [True, False, False]
    assert adjust(pairs, 0.05, "sidak", 154)["p_adjusted"][0] == pytest.approx(1 - 0.9997**154)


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


def test_the_protocol_tunes_inside_refits_and_tests_once():
    CALLS.clear()
    X, y = np.arange(60)[:, None], np.arange(60) % 2
    found = compare_classifiers(
        {"spy": Spy(), "zero": DummyClassifier()}, X, y, tune={"spy": {"good": [False, True]}}, folds=4
    )
    assert len(CALLS) == 4 * 3
    for (train, tune), _, (whole, test) in zip(*[iter(CALLS)] * 3, strict=True):
        assert (len(train), len(tune), len(test)) == (30, 15, 15)
        assert train | tune == whole == set(range(60)) - test
    assert sorted(row for _, test in CALLS[2::3] for row in test) == list(range(60))
    assert found.chosen["spy"] == [{"good": True}] * 4
    assert found.accuracy["spy"] == 100
    assert found.pairs.loc[0, "wins"] == (found.predictions["zero"] != y).sum()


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
    ranking = friedman(pd.DataFrame([[3, 2, 1]] * 6, columns=list("abc")), 0.05)
    assert ranking.ranks.to_dict() == {"a": 1, "b": 2, "c": 3}
    assert ranking.pvalue == pytest.approx(np.exp(-12 / 2))
    assert ranking.critical_difference == pytest.approx(2.343 * np.sqrt(12 / 36), abs=0.001)
    assert friedman(pd.DataFrame(np.ones((4, 3))), 0.05).pvalue == 1


def test_simulations_agree_with_their_formulas():
    many = pitfalls.multiplicity(0.05, 400, 0).set_index("adjustment")
    assert many.loc["no adjustment"].iloc[1:].tolist() == pytest.approx([7.7, 7.7, 0.9996, 1], rel=0.05)
    assert many.loc["Šidák", "level"] == pytest.approx(0.000333, abs=1e-6)
    assert many.loc["Bonferroni", "chance of any, simulated"] == pytest.approx(0.05, abs=0.03)
    assert pitfalls.community(0.05, 400, 0).mean().tolist() == pytest.approx([5, 5], abs=1.2)
    tuned = pitfalls.tuning(0.05, 2000, 0)
    assert tuned["simulated"].to_numpy() == pytest.approx(tuned["formula"].to_numpy(), abs=0.05)
    once, repeated, binomial, pooled = pitfalls.overlapping_folds(0.05, 300, 0)["false alarms"]
    assert max(once, binomial) < 0.15 < 0.35 < min(repeated, pooled)
