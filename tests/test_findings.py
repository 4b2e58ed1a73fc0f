"""The rules that decide the chapters' findings. The results here are made up."""

import numpy as np
import pandas as pd
import pytest

import distbias as db
from distbias.data.domain import Domain
from distbias.metrics import named_metrics
from distbias.paper import ch02_isometrics, ch03_table1, ch07_significance, ch08_beyond
from distbias.paper.ch04_single_rule.readings import equal_folds, explained
from distbias.paper.ch08_beyond.hypotheses import decided
from distbias.paper.run import Run


def test_a_cell_misses_if_it_is_off_by_more_than_the_last_digit():
    cells = pd.DataFrame({"ours": [1, 1, 1, 1], "paper": [1.09, 1.2, 0.8, np.nan]})
    assert ch03_table1.misses(cells)["gap"].tolist() == pytest.approx([0.2, -0.2])


def test_a_slip_must_give_the_offset_at_every_point():
    moves = {
        ch03_table1.OFFSET: [0, 0, 6.2],
        "right": [0.1, 0, 6.1],
        "also moves R1": [1, 0, 6.2],
        "none": [0, 0, 0],
    }
    assert ch03_table1.fitting(pd.DataFrame(moves).T) == ["right"]


@pytest.mark.parametrize(
    "after, finding", [([2, 2], "explained"), ([1, 3], "explained in part"), ([2, 2.1], "not explained")]
)
def test_a_cause_must_halve_the_gap(after, finding):
    assert explained(pd.Series([4, 4]), pd.Series(after)) == finding


@pytest.mark.parametrize("name, sizes", [("heart", (13, 16)), ("zoo", (0, 9))])
def test_equal_folds_leave_the_remainders_out(name, sizes):
    domain = Domain.as_paper(*db.load_domain(name))
    for fold_of in equal_folds(domain, 10, 0, 2):
        assert {domain.take(np.flatnonzero(fold_of == fold)).totals for fold in range(10)} == {sizes}


def test_a_pair_is_lost_by_the_metric_that_is_behind():
    pairs = pd.DataFrame({"a": "gini", "b": "laplace", "gap": [1.9, 2, -7, 3]})
    assert ch07_significance.losers(pairs).to_dict() == {"laplace": 3, "gini": 1}


def test_a_moved_point_has_no_printed_area():
    points = {"R1": (92, 8), "R2": (70, 30)}
    table = ch03_table1.table1(ch03_table1.areas_at(named_metrics(["gini", "laplace"]), points), points)
    assert table["paper"].notna().tolist() == [True, False]


@pytest.mark.parametrize("at", [(75, 25), (25, 75), (70.5, 22.25)])
def test_counting_points_gives_the_area_anywhere(at):
    a, b = named_metrics(["gini", "laplace"]).values()
    assert ch02_isometrics.counted_area(a, b, at) == pytest.approx(db.distance(a, b, at), abs=10)


def hypothesis(**second):
    first = {
        "sample": "first", "learner": "rule", "outcome": "disagreement", "r": 0.6, "mantel_p": 0.008, "wide_low": 0.1,
        "lowest": 0.2, "without": "Laplace",
    }  # fmt: skip
    return pd.DataFrame([first, first | {"sample": "confirmation"} | second])


@pytest.mark.parametrize(
    "second, confirmed, holds",
    [({}, True, True), ({"mantel_p": 0.009}, False, True), ({"r": -0.1}, False, True),
     ({"wide_low": 0}, True, False), ({"lowest": 0.19}, True, False)],
)  # fmt: skip
def test_a_hypothesis_must_pass_in_both_samples(second, confirmed, holds):
    tests = decided(hypothesis(**second), 0.05)
    assert tests[["confirmed", "holds"]].to_numpy().tolist() == [[confirmed, holds]] * 2


def test_one_sample_confirms_nothing():
    tests = decided(hypothesis()[:1], 0.05)
    assert not tests[["confirmed", "holds"]].any(axis=None)


@pytest.mark.parametrize(
    "gain, without, expected",
    [(0.1, 0.1, [True, True]), (0.1, -0.1, [True, False]), (-0.1, 0.1, [False, False])],
)
def test_the_own_plane_must_help_without_each_family(gain, without, expected):
    size = np.arange(1, 11)
    planes = pd.DataFrame(
        {"outcome": "accuracy difference", "Table 1": 0, "balanced plane": 0, "own plane": gain * size}
    ).assign(**{"gain without Laplace": without * size})
    assert ch08_beyond.own_plane_summary(planes, 0.05).loc[0, ["better", "holds"]].tolist() == expected


def test_a_trend_with_skew_needs_an_interval_to_one_side():
    changes = pd.DataFrame({"low": [1, -1, -2], "high": [2, 1, -1], "without": list("abc")})
    trends = ch08_beyond.trends(changes.assign(learner="rule", measure="accuracy difference"))
    assert trends["trend"].tolist() == [1, 0, -1]


def test_a_paragraph_that_does_not_hold_is_never_shown(capsys, monkeypatch):
    run = Run({})
    run.finding("Gini wins.", holds=False)
    assert "Gini wins" not in capsys.readouterr().out
    run.finding("Gini wins.", holds=True)
    assert "Gini wins" in capsys.readouterr().out
    monkeypatch.setenv("DISTBIAS_OUTPUT", "the folder of a run")
    with pytest.raises(AssertionError, match="do not bear out this paragraph: Gini wins"):
        run.finding("Gini wins.", holds=False)


def test_the_commentary_belongs_to_the_default_results():
    assert Run({"workers": 1, "seed": 0}).commentary
    assert not Run({"seed": 1}).commentary
