"""`db.ranks` on anyone's scores, and its plot. The scores here are made up."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import distbias as db


def made_up(seed, methods=6):
    """Some methods are steady and some are noisy, so that a pair can differ while a wider one does not."""
    generator = np.random.default_rng(seed)
    scores = generator.normal(generator.random(methods), generator.choice([0.05, 1], methods), (20, methods))
    return pd.DataFrame(scores).round(1).add_prefix("m")


def joined_in(axes, ranks):
    joined = set()
    for line in axes.lines:
        joined |= set(map(frozenset, combinations(ranks.index[ranks.between(*line.get_xdata())], 2)))
    for arc in axes.patches:
        joined.add(frozenset(ranks.index[row] for _, row in arc._posA_posB))
    return joined


@pytest.mark.parametrize("control", [None, "m0"])
def test_the_plot_joins_just_the_pairs_that_the_table_does_not_tell_apart(control):
    arcs = 0
    for seed in range(12):
        found = db.ranks(made_up(seed), control=control, alpha=0.1)
        axes = found.plot(Figure().subplots())
        alike = found.pairs.loc[~found.pairs["significant"], ["a", "b"]]
        assert joined_in(axes, found.ranks) == set(map(frozenset, alike.to_numpy()))
        assert "Wilcoxon's test with Holm's adjustment, at 0.1" in axes.get_title()
        arcs += len(axes.patches)
    assert arcs


def test_the_tests_are_scipys_whichever_way_the_scores_run():
    scores = made_up(0)
    found = db.ranks(scores)
    assert found.pvalue == pytest.approx(stats.friedmanchisquare(*scores.to_numpy().T).pvalue)
    leads = (scores["m0"] - scores["m1"]).round(9)
    assert found.pairs.loc[0, "p"] == pytest.approx(stats.wilcoxon(leads[leads != 0]).pvalue)
    assert str(db.ranks(-scores, higher_is_better=False)) == str(found)


def test_an_array_or_names_that_are_not_text_will_do():
    found = db.ranks(made_up(0).to_numpy(), control=0)
    assert found.ranks.tolist() == db.ranks(made_up(0)).ranks.tolist()
    assert len(found.plot(Figure().subplots()).get_yticklabels()) == 6


def test_a_data_set_that_lacks_a_score_is_left_out_with_a_warning():
    scores = made_up(0)
    scores.loc[3, "m1"] = np.nan
    with pytest.warns(UserWarning, match="leave out 3"):
        assert str(db.ranks(scores)) == str(db.ranks(scores.drop(3)))


@pytest.mark.parametrize(
    "scores, message",
    [
        (made_up(0).assign(name="heart"), "'name' must hold finite numbers.*the index"),
        (made_up(0).assign(m0=np.inf), "'m0' must hold finite"),
        (made_up(0)[["m0"]], "at least two methods"),
        (made_up(0)[["m0", "m0"]], "Two methods are called 'm0'"),
        (made_up(0).set_axis(["heart", "sonar"] * 10), "'heart' has several rows"),
        (made_up(0) * np.nan, "No data set has a score"),
        ("scores.csv", "a frame of data sets by methods"),
    ],
)
def test_bad_scores_name_their_cause(scores, message):
    with pytest.raises(db.InputError, match=message):
        db.ranks(scores)


def test_neither_the_scale_of_the_scores_nor_the_type_of_the_names_matters():
    scores = pd.DataFrame(np.random.default_rng(0).normal([0, 1, 2], size=(12, 3)), columns=[1, "b", 2.5])
    tiny = db.ranks(scores * 1e-10)
    assert tiny.pairs["p"].tolist() == db.ranks(scores).pairs["p"].tolist()
    assert "Wilcoxon" in str(tiny)
