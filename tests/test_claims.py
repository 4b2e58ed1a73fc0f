from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from distbias.engine.cross_validation import Results
from distbias.experiments import thesis
from distbias.experiments.accuracy import gaps
from distbias.experiments.claims import verdicts
from distbias.experiments.claims.arithmetic import slips
from distbias.experiments.claims.evidence import gather
from distbias.experiments.claims.ledger import CLAIMS, judge_all
from distbias.experiments.correlation import printed_experiments
from distbias.pipeline.inputs import Inputs
from distbias.pipeline.parameters import parse
from distbias.stats.matrices import correlation, differences, leave_one_out, mantel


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


SPOILERS = {
    "symmetry": lambda e: replace(e, surfaces=e.surfaces | {"information_gain": np.tri(101)}),
    "rising": lambda e: replace(e, surfaces={name: -s for name, s in e.surfaces.items()}),
    "dissent": lambda e: replace(e, areas={point: area + 50 for point, area in e.areas.items()}),
    "middle_region": lambda e: replace(e, regions=-e.regions),
    "equation8": lambda e: replace(e, laplace_contour=e.laplace_contour + 0.01),
    "table1": lambda e: replace(e, areas={point: 1.1 * area for point, area in e.areas.items()}),
    "chi_squared": lambda e: replace(e, areas={point: area + 1 for point, area in e.areas.items()}),
    "averages": lambda e: replace(e, areas={point: 900 - area for point, area in e.areas.items()}),
    "peak": lambda e: replace(e, areas=e.areas | {"R2": 0 * e.areas["R2"]}),
    "twins": lambda e: replace(e, twins=e.twins.assign(different=1)),
    "accuracies": rules(lambda accuracy: accuracy - 6),
    "deviations": lambda e: replace(e, sd=5 * e.sd),
    "regions": lambda e: replace(e, region=4 - e.region),
    "regional_means": rules(lambda accuracy: accuracy - 6),
    "r rule region 2 all": rules(swapped),
    "thesis": rules(swapped),
    "disagreement": lambda e: replace(e, disagreement=100 - e.disagreement),
}


@pytest.mark.parametrize("id", SPOILERS)
def test_spoiled_results_flip_the_verdict(evidence, id):
    assert verdict(evidence, id) in ("reproduced", "reproduced in part")
    assert verdict(SPOILERS[id](evidence), id) == "not reproduced"


def test_the_skew_verdict_can_go_either_way(evidence):
    for sign, expected in ((-1, "reproduced"), (1, "not reproduced")):
        skew = evidence.skew.assign(area=sign * evidence.skew["ratio"], percent=sign * evidence.skew["ratio"])
        assert verdict(replace(evidence, skew=skew), "skew") == expected


def test_the_tree_verdict_can_go_either_way(evidence):
    for trees, expected in (
        (swapped(evidence.accuracy["rule"]), "reproduced"),
        (evidence.accuracy["rule"], "not reproduced"),
    ):
        changed = replace(evidence, accuracy=evidence.accuracy | {"tree": trees, "unpruned tree": trees})
        assert verdict(changed, "weakens") == expected


def test_what_a_run_leaves_out_is_not_testable():
    few_metrics = evidence_of(metrics="chi_squared,laplace", repeats=1, domains="voting")
    assert verdict(few_metrics, "equation8") == "reproduced"
    assert verdict(few_metrics, "table1") == verdict(few_metrics, "chi_squared") == "not testable"
    few_domains = evidence_of(domains="voting,heart", repeats=1)
    assert verdict(few_domains, "table1") == "reproduced in part"
    assert verdict(few_domains, "accuracies") == verdict(few_domains, "thesis") == "not testable"
    assert set(verdicts(evidence_of(metrics="wracc,cosine", domains="sonar"))["verdict"]) == {"not testable"}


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
