from copy import copy

import numpy as np
import pandas as pd
import pytest
from conftest import defined_in
from scipy import stats

from distbias import load_domain
from distbias.data.domain import Domain
from distbias.files import NOTEBOOKS
from distbias.paper.ch05_correlation import papers_cells
from distbias.paper.ch08_beyond.skew import skew_changes, subsample
from distbias.paper.ch09_verdict import Evidence, ledger_view
from distbias.paper.ch09_verdict.arithmetic import slips
from distbias.paper.ch09_verdict.ledger import CLAIMS, by_interval, verdicts
from distbias.paper.parameters import parse
from distbias.paper.published import gaps, printed_cells, printed_means, rows_with_mean
from distbias.paper.study import Studies


def evidence_of(**given):
    run = Studies(parse({"workers": 1, "resamples": 100} | given))
    return Evidence(run.study, run.metrics)


@pytest.fixture(scope="module")
def evidence():
    return evidence_of(other_seeds=1)


def verdict(evidence, id):
    return CLAIMS[id].judge(evidence).verdict


def test_table2_under_the_papers_protocol(evidence):
    gap = gaps(evidence.accuracy["rule"]).abs()
    assert len(gap) == 68
    assert gap.mean() <= 2.5
    assert evidence.twins["different"].tolist() == [0, 0]


def changed(name, change):
    def spoil(evidence):
        value = change(getattr(evidence, name))
        evidence = copy(evidence)
        setattr(evidence, name, value)
        return evidence

    return spoil


def learner(name, change):
    """Its accuracies become those of the rules, changed."""
    return changed("accuracy", lambda tables: tables | {name: change(tables["rule"])})


def rules(change):
    return learner("rule", change)


def swapped(frame):
    return frame.set_axis(["laplace", "gini", "gain_ratio", "information_gain"], axis=1)[frame.columns]


def skewed(slope):
    """Made up: each difference moves with the ratio, give or take a little."""

    def change(effects):
        noise = np.random.default_rng(0).normal(size=len(effects))
        return effects.assign(difference=30 + slope * effects["ratio"] + noise)

    return changed("skewed", change)


# For each claim that can be tested: a change to the evidence, and the verdicts before and after it.
SPOILERS = [
    ("isometrics", changed("surfaces", lambda all: {name: np.tri(101, k=3) / 2 - each for name, each in all.items()}),
     "reproduced", "not reproduced"),
    ("isometrics", changed("surfaces", lambda all: all | {"laplace": all["laplace"] + 0.01}),
     "reproduced", "reproduced in part"),
    ("isometrics", changed("areas", lambda areas: areas + 50), "reproduced", "reproduced in part"),
    ("table1", changed("areas", lambda areas: 1.1 * areas), "reproduced in part", "not reproduced"),
    ("twins", changed("twin_areas", lambda areas: areas + 1), "reproduced", "reproduced in part"),
    ("twins", changed("twins", lambda twins: twins.assign(different=1)), "reproduced", "reproduced in part"),
    ("laplace_apart", changed("areas", lambda areas: 2 * areas), "reproduced", "not reproduced"),
    ("peak", changed("areas", lambda areas: areas.assign(R2=0)), "reproduced in part", "not reproduced"),
    ("skew", skewed(-1), None, "reproduced"),
    ("skew", skewed(0), None, "inconclusive"),
    ("skew", skewed(1), None, "not reproduced"),
    ("accuracies", rules(lambda accuracy: accuracy - 6), "reproduced in part", "not reproduced"),
    ("overall_means", rules(lambda accuracy: accuracy - 3.7), "slip in the paper", "reproduced"),
    ("overall_means", rules(lambda accuracy: accuracy + 5), "slip in the paper", "not reproduced"),
    ("rules", rules(swapped), "reproduced", "not reproduced"),
    ("region1", rules(swapped), "slip in the paper", "not reproduced"),
    ("balanced", rules(lambda accuracy: 0 * accuracy + accuracy.mean()), None, "not reproduced"),
    ("features", learner("feature", swapped), "reproduced", "not reproduced"),
    ("thesis", rules(lambda accuracy: 0 * accuracy + [0.5, 0, 2.7, 12]), "inconclusive", "reproduced"),
    ("disagreement", changed("disagreement", lambda rates: 100 - rates), "inconclusive", "not reproduced"),
    ("weakens", changed("trees", lambda trees: trees.assign(all=0.98)), "inconclusive", "not reproduced"),
    ("weakens", changed("trees", lambda trees: trees.assign(all=0.5)), "inconclusive", "reproduced"),
]  # fmt: skip


@pytest.mark.parametrize(
    "id, spoil, before, after", SPOILERS, ids=[f"{each[0]}-{each[3]}" for each in SPOILERS]
)
def test_changed_results_change_the_verdict(evidence, id, spoil, before, after):
    assert before in (None, verdict(evidence, id))
    assert verdict(spoil(evidence), id) == after


def test_every_claim_can_fail():
    assert set(CLAIMS) - {each[0] for each in SPOILERS} == {"interaction"}


@pytest.mark.parametrize(
    "low, high, expected",
    [(0.4, 0.6, "reproduced"), (0.54, 0.6, "reproduced"), (0.4, 0.99, "inconclusive"), (0.9, 0.99, "not reproduced"),
     (0.7, 0.8, "reproduced in part"), (0.1, 0.2, "reproduced in part"), (0.98, 0.99, "not reproduced")],
)  # fmt: skip
def test_the_verdict_of_an_interval(low, high, expected):
    assert by_interval(low, high, paper=0.52, denial=0.97, within=0.05) == expected


def test_each_claim_links_to_an_anchor_and_shows_its_rule(evidence):
    claims = verdicts(evidence)
    shown, links = ledger_view(claims)
    for address in links.values():
        notebook, anchor = address.split("#")
        assert f'<span id=\\"{anchor}\\">' in (NOTEBOOKS / notebook).read_text("utf-8")
    assert len(links) == len(claims)
    assert shown["criterion"].str.contains("Set before").tolist() == (claims["id"] == "skew").tolist()


def test_what_a_run_leaves_out_is_not_testable():
    def found(**given):
        return verdicts(evidence_of(**given)).set_index("id")["verdict"]

    few_metrics = found(metrics="gini,chi_squared,laplace", repeats=1, domains="heart")
    assert few_metrics[["twins", "table1"]].tolist() == ["reproduced", "not testable"]
    few_domains = found(domains="hepatitis,heart", repeats=1)
    assert few_domains["table1"] == "reproduced in part"
    assert few_domains["accuracies"] == few_domains["thesis"] == "not testable"
    assert set(found(metrics="wracc,cosine", domains="sonar")) == {"not testable"}


def test_the_overall_line_is_the_mean_of_eight_rows():
    eight = ["cancer", "ionosphere", "crx", "hepatitis", "credit", "chess-end-game", "heart", "bupa"]
    assert rows_with_mean(printed_cells(), printed_means().loc["overall"]) == [eight]


def test_the_digits_fit_equal_folds():
    fits = defined_in(4).fits
    cases = [("zoo", 9), ("new-thyroid-hypo", 21), ("hepatitis", 10), ("hepatitis", 15)]
    assert [fits(printed_cells().loc[name], k) for name, k in cases] == [True, True, True, False]
    assert [fits(pd.Series([cell]), 3) for cell in (66.65, 66.66, 66.67, 66.68)] == [False, True, True, False]


def test_a_subsample_has_the_ratio_and_real_rows():
    whole = Domain.as_paper(*load_domain("cancer"))
    for ratio, totals in ((1, (100, 100)), (19, (190, 10))):
        part = subsample(whole, ratio, [0])
        assert part.totals == totals
        assert part.X.index.is_unique and (whole.y[part.X.index] == part.y).all()


def test_the_change_with_skew_by_hand():
    gaps_at_19 = {"d": 3.0, "e": 5.0, "f": 7.0}
    rows = [
        (domain, ratio, "x", "y", gap if ratio == 19 else 1.0)
        for domain, gap in gaps_at_19.items()
        for ratio in (1, 19)
    ]
    found = skew_changes(
        pd.DataFrame(rows, columns=["domain", "ratio", "metric_a", "metric_b", "difference"])
    )
    low, high = stats.ttest_1samp([2, 4, 6], 0).confidence_interval()
    assert found.loc[""].tolist() == pytest.approx([1, 5, 4, low, high, 3, 0])


def test_the_papers_own_arithmetic():
    cells = papers_cells()
    r = [fit.r for fit in cells.values()]
    assert r == pytest.approx([0.977, 0.991, 0.999, 0.999, 0.970, 0.982, 0.921, 0.971], abs=0.0006)
    assert cells["overall", "all"].without_families["Laplace"] == pytest.approx(-0.61, abs=0.005)
    assert cells["overall", "all"].mantel_p == pytest.approx(5 / 24)
    assert slips()["computed"].tolist()[:3] == [
        "81.59, 83.13, 83.28, 69.05",
        "76.79, 79.06, 79.31, 63.70",
        "0.999",
    ]
