"""Members of a family of metrics, wherever a metric's name goes."""

import pickle
from functools import partial

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure

import distbias as db
from distbias.metrics import named_metrics
from distbias.metrics.catalogue import families, label
from distbias.paper.parameters import Parameters, parse
from distbias.paper.study import Studies
from distbias.plots.style import colour

FAMILY = """
def power(p, n, P, N, q=1, lean=1):
    return abs((p / P) ** q - lean * (n / N) ** q)

def made(q):
    return lambda p, n, P, N: power(p, n, P, N, q)
"""


@pytest.fixture
def file(tmp_path):
    (folder := tmp_path / "copy (1)").mkdir()
    (folder / "fam.py").write_text(FAMILY)
    return folder / "fam.py"


@pytest.mark.parametrize(
    "spec, name, score",
    [
        ("m_estimate(m=5)", "m_estimate(m=5)", (30 + 5 * 0.4) / 45),
        (" m_estimate ( 5 )", "m_estimate(m=5)", (30 + 5 * 0.4) / 45),
        ("m_estimate(m=0)", "m_estimate(m=0)", 0.75),
        ("m_estimate()", "m_estimate", (30 + 22 * 0.4) / 62),
        ("f_measure(beta=2)", "f_measure(beta=2)", 5 * 30 / (40 + 4 * 40)),
        ("klosgen(omega=2)", "klosgen(omega=2)", 0.4**2 * (0.75 - 0.4)),
        ("{}:power(lean=2, q=2)", "power(q=2, lean=2)", 0.75**2 - 2 / 36),
        ("{}:power(2)", "power(q=2)", 0.75**2 - 1 / 36),
        ("{}:made(q=2)", "made(q=2)", 0.75**2 - 1 / 36),
    ],
)
def test_a_member_has_one_name_and_its_own_scores(spec, name, score, file):
    metric = pickle.loads(pickle.dumps(db.get_metric(spec.format(file))))
    assert (metric.name, metric(30, 10, 40, 60)) == (name, pytest.approx(score))


@pytest.mark.parametrize(
    "spec, message",
    [
        ("m_estimate(m=print('ran'))", "Nothing is evaluated"),
        ("m_estimate(m=2*3)", "Nothing is evaluated"),
        ("m_estimate(m=1)(2)", "Nothing is evaluated"),
        ("m_estimate(m=1, m=2)", "given once"),
        ("m_estimate(**{'m': 1})", "given once"),
        ("m_estimate(m=5", "cannot be read"),
        ("m_estimate(mm=5)", "Did you mean 'm'"),
        ("m_estimate(1, 2)", "does not fit"),
        ("m_estimate(m=-1)", "0 or more"),
        ("m_estimate(m='5')", "must be a number"),
        ("m_estimat(m=5)", "Did you mean 'm_estimate'"),
        ("gini(m=5)", "takes no arguments"),
    ],
)
def test_bad_arguments(spec, message, capsys):
    with pytest.raises(db.InputError, match=message):
        db.get_metric(spec)
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    "written",
    [
        "gini,fam.py:power(q=2, lean=3),m_estimate(m=5)",
        "[gini, fam.py:power(q=2, lean=3), m_estimate(m=5)]",
        ["gini", "fam.py:power(2", "3)", "m_estimate(m=5)"],
    ],
)
def test_a_list_keeps_arguments_together(written, file):
    study = Studies(parse(Parameters.anchored({"metrics": written}, file.parent))).study
    assert list(study.metrics) == ["gini", "power(q=2, lean=3)", "m_estimate(m=5)"]


def test_members_reach_workers_and_have_their_own_place_in_the_cache(file, monkeypatch):
    monkeypatch.setattr("distbias.evaluation.plan.WORTH_WORKERS", 0)
    means = []
    for first, second in (("m_estimate(m=1)", "q=0.2"), ("m_estimate(m=50)", "q=5")):
        given = {
            "metrics": [first, f"{file}:power({second})"],
            "domains": "heart",
            "repeats": 2,
            "workers": 2,
        }
        means += Studies(parse(given)).study.benchmark("rule").table().loc["heart"].tolist()
    assert len(set(means)) == 4


def test_members_have_their_own_labels_and_colours_and_share_a_family(file):
    names = list(
        named_metrics([*(f"m_estimate(m={m})" for m in range(15)), f"{file}:power(2)", f"{file}:power(3)"])
    )
    assert label(names[5]) == "m-estimate (m=5)"
    assert len(set(map(label, names))) == len(set(map(colour, names))) == 17
    assert list(map(len, families([*names, "laplace"]).values())) == [16, 2]
    assert db.get_metric(partial(db.metrics.further.m_estimate, m=3)).name == "m_estimate(m=3)"


def test_every_listed_name_is_a_metric():
    assert [db.get_metric(name).name for name in db.metric_names()] == list(db.metrics.BUILT_IN)


@pytest.mark.parametrize("totals", [(100, 100), (20, 400), (0.3, 0.7)])
def test_plots_draw_on_the_axes_given_and_change_no_setting(totals):
    with mpl.rc_context({"font.size": 17, "text.parse_math": True}):
        before, (one, two, three) = dict(mpl.rcParams.copy()), Figure().subplots(1, 3)
        assert db.plot_isometrics(lambda p, n, P, N: p - n, totals, ax=one) is one
        assert db.plot_dissent("gini", "laplace", np.multiply(totals, (0.7, 0.2)), totals, ax=two) is two
        assert db.plot_family(["m_estimate(m=0)", "m_estimate(m=9)"], totals, ax=three) is three
        assert {key: mpl.rcParams[key] for key in before if key != "backend"}.items() <= before.items()
    for axes in (one, two, three):
        assert axes.collections and (axes.get_xlim()[1], axes.get_ylim()[1]) == totals
    assert [text.get_text() for text in three.get_legend().get_texts()] == [
        "m-estimate (m=0)",
        "m-estimate (m=9)",
    ]


def test_a_familys_lines_turn_about_one_point():
    """The m-estimate's isometric is the line from the point to (-m/2, -m/2) on a balanced plane."""
    axes = db.plot_family([f"m_estimate(m={m})" for m in (0, 40, 400)], at=(60, 20), ax=Figure().subplots())
    slopes = [np.polyfit(*lines.get_paths()[0].vertices.T, 1)[0] for lines in axes.collections]
    assert slopes == pytest.approx([20 / 60, 40 / 80, 220 / 260], abs=0.01)
