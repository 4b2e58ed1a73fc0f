from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from distbias import load_domain
from distbias.engine.cross_validation import Domain, Results
from distbias.experiments import thesis
from distbias.experiments.accuracy import gaps, printed_cells
from distbias.experiments.claims import verdicts
from distbias.experiments.claims.arithmetic import slips
from distbias.experiments.claims.evidence import gather
from distbias.experiments.claims.ledger import CLAIMS, by_interval, judge_all
from distbias.experiments.correlation import printed_experiments
from distbias.experiments.digits import fits, fold_sizes, overall_line, rows_with_mean
from distbias.experiments.distances import mean_of
from distbias.experiments.skewed import MEASURES, skew_changes, subsample
from distbias.files import NOTEBOOKS
from distbias.pipeline.inputs import Inputs
from distbias.pipeline.parameters import parse
from distbias.report import views
from distbias.stats.matrices import by_pair, correlation, differences, leave_one_out, mantel


def evidence_of(**given):
    return gather(Inputs(parse({"workers": 1} | given)).study, 100)


@pytest.fixture(scope="module")
def evidence():
    return evidence_of()


def verdict(evidence, id):
    return judge_all([CLAIMS[id]], evidence)["verdict"].item()


def test_table2_under_the_papers_protocol(evidence):
    gap = gaps(evidence.accuracy["rule"]).abs()
    assert len(gap) == 68
    assert gap.mean() <= 2.5
    assert evidence.twins["different"].tolist() == [0, 0]


def rules(change):
    return lambda e: replace(e, accuracy=e.accuracy | {"rule": change(e.accuracy["rule"])})


def swapped(frame):
    return frame.set_axis(["laplace", "gini", "gain_ratio", "information_gain"], axis=1)[frame.columns]


def areas(change):
    return lambda e: replace(e, areas={point: change(area) for point, area in e.areas.items()})


def learner(name, table):
    return lambda e: replace(e, accuracy=e.accuracy | {name: table(e)})


def skewed(slope):
    """Made up: each difference moves with the ratio, give or take a little."""

    def change(e):
        noise = np.random.default_rng(0).normal(size=len(e.skewed))
        return replace(
            e, skewed=e.skewed.assign(**{"accuracy difference": 30 + slope * e.skewed["ratio"] + noise})
        )

    return change


# For each claim that can be tested: a change to the evidence, and the verdicts before and after it.
SPOILERS = [
    ("isometrics", lambda e: replace(e, surfaces={name: np.tri(101, k=3) / 2 - s for name, s in e.surfaces.items()}),
     "reproduced", "not reproduced"),
    ("isometrics", lambda e: replace(e, laplace_contour=e.laplace_contour + 0.01), "reproduced", "reproduced in part"),
    ("isometrics", areas(lambda area: area + 50), "reproduced", "reproduced in part"),
    ("table1", areas(lambda area: 1.1 * area), "reproduced in part", "not reproduced"),
    ("twins", areas(lambda area: area + 1), "reproduced", "reproduced in part"),
    ("twins", lambda e: replace(e, twins=e.twins.assign(different=1)), "reproduced", "reproduced in part"),
    ("laplace_apart", areas(lambda area: 2 * area), "reproduced", "not reproduced"),
    ("peak", lambda e: replace(e, areas=e.areas | {"R2": 0 * e.areas["R2"]}), "reproduced in part", "not reproduced"),
    ("skew", skewed(-1), None, "reproduced"),
    ("skew", skewed(0), None, "inconclusive"),
    ("skew", skewed(1), None, "not reproduced"),
    ("accuracies", rules(lambda accuracy: accuracy - 6), "reproduced in part", "not reproduced"),
    ("overall_means", rules(lambda accuracy: accuracy - 3.7), "slip in the paper", "reproduced"),
    ("overall_means", rules(lambda accuracy: accuracy + 5), "slip in the paper", "not reproduced"),
    ("rules", rules(swapped), "reproduced", "not reproduced"),
    ("region1", rules(swapped), "slip in the paper", "not reproduced"),
    ("balanced", rules(lambda accuracy: 0 * accuracy + accuracy.mean()), None, "not reproduced"),
    ("features", learner("feature", lambda e: swapped(e.accuracy["rule"])), "reproduced", "not reproduced"),
    ("thesis", rules(lambda accuracy: 0 * accuracy + [0.5, 0, 2.7, 12]), "inconclusive", "reproduced"),
    ("disagreement", lambda e: replace(e, rates=0 * e.rates - by_pair(mean_of(e.areas)).loc[e.rates.columns]),
     "inconclusive", "not reproduced"),
    ("weakens", learner("tree", lambda e: e.accuracy["rule"]), "inconclusive", "not reproduced"),
    ("weakens", learner("tree", lambda e: 0 * e.accuracy["rule"] + [0, 4, 0, 5]), "inconclusive", "reproduced in part"),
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
    shown, links = views.ledger(claims)
    for address in links.values():
        notebook, anchor = address.split("#")
        assert f'<span id=\\"{anchor}\\">' in (NOTEBOOKS / notebook).read_text()
    assert len(links) == len(claims)
    assert shown["rule"].str.contains("Set before").tolist() == (claims["id"] == "skew").tolist()


def test_what_a_run_leaves_out_is_not_testable():
    few_metrics = evidence_of(metrics="gini,chi_squared,laplace", repeats=1, domains="heart")
    assert (verdict(few_metrics, "twins"), verdict(few_metrics, "table1")) == ("reproduced", "not testable")
    few_domains = evidence_of(domains="hepatitis,heart", repeats=1)
    assert verdict(few_domains, "table1") == "reproduced in part"
    assert verdict(few_domains, "accuracies") == verdict(few_domains, "thesis") == "not testable"
    assert set(verdicts(evidence_of(metrics="wracc,cosine", domains="sonar"))["verdict"]) == {"not testable"}


def test_the_overall_line_is_the_mean_of_eight_rows():
    eight = ["cancer", "ionosphere", "crx", "hepatitis", "credit", "chess-end-game", "heart", "bupa"]
    assert rows_with_mean(printed_cells(), overall_line()) == [eight]


def test_the_digits_fit_equal_folds():
    sizes = fold_sizes(
        {"zoo": (5, 96), "new-thyroid-hypo": (30, 185), "hepatitis": (32, 123), "mine": (9, 9)}
    )
    assert sizes[["k", "fits", "smallest k that fits"]].to_numpy().tolist() == [
        [9, True, 9],
        [21, True, 21],
        [15, False, 10],
    ]
    assert [fits(pd.Series([cell]), 3) for cell in (66.65, 66.66, 66.67, 66.68)] == [False, True, True, False]


def test_a_subsample_has_the_ratio_and_real_rows():
    whole = Domain.of(*load_domain("cancer"))
    for ratio, totals in ((1, (100, 100)), (19, (190, 10))):
        part = subsample(whole, ratio, [0])
        assert part.totals == totals
        assert part.X.index.is_unique and (whole.y[part.X.index] == part.y).all()


def test_the_change_with_skew_by_hand():
    gaps_at_19 = {"d": 3.0, "e": 5.0, "f": 7.0}
    rows = [
        ("rule", domain, ratio, a, b, *[0.5 if a == b else gap if ratio == 19 else 1.0] * 3)
        for domain, gap in gaps_at_19.items()
        for ratio in (1, 19)
        for a, b in (("x", "x"), ("x", "y"), ("y", "y"))
    ]
    found = skew_changes(
        pd.DataFrame(rows, columns=["learner", "domain", "ratio", "metric_a", "metric_b", *MEASURES])
    )
    low, high = stats.ttest_1samp([2, 4, 6], 0).confidence_interval()
    assert found.loc[0, "balanced":].tolist() == pytest.approx([1, 5, 0.5, 0.5, 4, low, high, 3])


def test_the_papers_own_arithmetic():
    cells = printed_experiments()
    r = [correlation(distances, differences(accuracy)) for distances, accuracy in cells.values()]
    assert r == pytest.approx([0.977, 0.991, 0.999, 0.999, 0.970, 0.982, 0.921, 0.971], abs=0.0006)
    distances, accuracy = cells["overall", "all"]
    assert leave_one_out(distances, differences(accuracy))["laplace"] == pytest.approx(-0.61, abs=0.005)
    assert mantel(distances, differences(accuracy)) == pytest.approx(5 / 24)
    assert slips()["computed"].tolist()[:3] == [
        "81.59, 83.13, 83.28, 69.05",
        "76.79, 79.06, 79.31, 63.70",
        "0.999",
    ]


def test_equally_accurate_models_can_disagree():
    frame = pd.DataFrame({"learner": "rule", "domain": "d", "metric": ["a", "b"], "accuracy": 75.0})
    guesses = {("rule", "d", "a"): np.array([[1, 1, 1, 0]]), ("rule", "d", "b"): np.array([[0, 1, 1, 1]])}
    found = thesis.outcomes(Results(frame, guesses), "rule")
    assert [matrix.loc["a", "b"] for matrix, _ in found.values()] == [0, 50]
