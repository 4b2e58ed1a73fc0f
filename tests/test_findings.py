"""The rules that decide the chapters' findings. Most of the results here are made up."""

import numpy as np
import pandas as pd
import pytest
from conftest import defined_in, run_chapter
from scipy import stats
from scipy.spatial.distance import pdist

import distbias as db
from distbias.data.domain import Domain
from distbias.data.printed import POINTS
from distbias.metrics import named_metrics
from distbias.paper import ch03_table1, ch04_single_rule, ch06_trees
from distbias.paper.distances import areas_at
from distbias.paper.parameters import parse
from distbias.paper.run import Run
from distbias.paper.study import Studies


@pytest.fixture(scope="module")
def third():
    return run_chapter(3)


def test_three_cells_miss_by_more_than_the_last_digit(third):
    assert third.misses["gap"].tolist() == pytest.approx([6.22, 6.21, 6.14], abs=0.01)


@pytest.mark.parametrize("end, laplace", [("left", 572.65), ("right", 573.6)])
def test_laplaces_cell_tells_the_two_ends_of_the_contour_apart(third, end, laplace):
    def area(other, reach):
        return third.by_integrating(third.fine, third.slipped(end, reach), third.contours[other])

    areas = [area(other, 2.5) for other in ("gini", "information_gain", "laplace")]
    assert areas == pytest.approx([152.55, 145.34, laplace], abs=0.06)
    assert area("gini", 0) == pytest.approx(146.412, abs=0.002)


def test_the_slip_on_the_right_cannot_happen_at_the_other_points():
    assert [db.contour("gain_ratio", [90], at[::-1])[0] < 100 for at in POINTS.values()] == [
        False,
        False,
        True,
    ]


def test_each_kind_of_tree_is_that_of_a_plain_benchmark():
    given = {"domains": "voting,bupa,promoters,heart", "repeats": 1, "folds": 3, "seed": 4, "other_seeds": 1}
    study = Studies(parse(given | {"workers": 1})).study
    kinds = ch06_trees.over_trees(study).set_index(["tests", "pruning", "seed"])
    tree = db.TreeClassifier(pruning=None, as_paper=True)
    accuracy = db.benchmark(study.metrics, study.domains, {"tree": tree}, repeats=1, folds=3, seed=5).table()
    areas = areas_at(study.metrics).mean(axis=1)
    expected = [
        stats.pearsonr(areas, pdist(each.mean().to_frame())).statistic for each in (accuracy, accuracy[1:])
    ]
    assert len(kinds) == 12
    assert kinds.loc["every threshold", "unpruned", 5].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("name, sizes", [("heart", (13, 16)), ("zoo", (0, 9))])
def test_equal_folds_leave_the_remainders_out(name, sizes):
    domain = Domain.as_paper(*db.load_domain(name))
    for fold_of in defined_in(4).equal_folds(domain, 10, 0, 2):
        assert {domain.take(np.flatnonzero(fold_of == fold)).totals for fold in range(10)} == {sizes}


def test_a_pair_is_lost_by_the_metric_that_is_behind():
    pairs = pd.DataFrame({"a": "gini", "b": "laplace", "gap": [1.9, 2, -7, 3]})
    assert defined_in(7).losers(pairs) == {"laplace": 3, "gini": 1}


def test_a_moved_point_has_no_printed_area():
    points = {"R1": (92, 8), "R2": (70, 30)}
    table = ch03_table1.table1(areas_at(named_metrics(["gini", "laplace"]), points), points)
    assert table["paper"].notna().tolist() == [True, False]


@pytest.mark.parametrize("at", [(75, 25), (25, 75), (70.5, 22.25)])
def test_counting_points_gives_the_area_anywhere(at):
    counted = defined_in(3).by_counting("gini", "laplace", at)
    assert counted == pytest.approx(db.distance("gini", "laplace", at), abs=1)


def test_table2_shows_only_what_ran_and_its_overall_mean_has_all_of_that():
    study = Studies(parse({"domains": "voting,haberman", "repeats": 1, "workers": 1})).study
    found = study.benchmark("rule")
    shown = ch04_single_rule.table2_view(ch04_single_rule.table2(found, study), study.metrics)
    assert list(shown.index) == ["voting", "haberman"]
    overall = ch04_single_rule.table2_means(found.table()).query("group == 'overall'")
    assert overall["ours"].tolist() == found.table().mean().tolist()
    assert overall["paper"].isna().all()


def hypothesis(**second):
    first = {
        "sample": "first", "learner": "rule", "outcome": "disagreement", "r": 0.6, "mantel_p": 0.008, "wide_low": 0.1,
        "lowest": 0.2, "without": "Laplace",
    }  # fmt: skip
    return pd.DataFrame([first, first | {"sample": "second"} | second]).set_index(
        ["sample", "learner", "outcome"]
    )


@pytest.mark.parametrize(
    "second, confirmed, holds",
    [({}, True, True), ({"mantel_p": 0.009}, False, True), ({"r": -0.1}, False, True),
     ({"wide_low": 0}, True, False), ({"lowest": 0.19}, True, False)],
)  # fmt: skip
def test_a_hypothesis_must_pass_in_both_samples(second, confirmed, holds):
    tests = defined_in(8).decided(hypothesis(**second), 0.05)
    assert tests[["confirmed", "holds"]].to_numpy().tolist() == [[confirmed, holds]] * 2


def test_one_sample_confirms_nothing():
    tests = defined_in(8).decided(hypothesis()[:1], 0.05)
    assert not tests[["confirmed", "holds"]].any(axis=None)


def test_a_paragraph_that_does_not_hold_is_never_shown(capsys, monkeypatch):
    def gini_wins():
        assert winner == "gini"

    holds = Run({}).finding(gini_wins)
    winner = "gini"
    assert holds()
    assert not Run({"seed": 1}).finding(gini_wins)()
    winner = "laplace"
    assert not holds()
    assert "written for another result" in capsys.readouterr().out
    monkeypatch.setenv("DISTBIAS_OUTPUT", "the folder of a run")
    with pytest.raises(AssertionError, match="do not bear out gini_wins"):
        holds()


def test_the_commentary_belongs_to_the_default_results():
    assert Run({"workers": 1, "seed": 0}).commentary
    assert not Run({"seed": 1}).commentary
