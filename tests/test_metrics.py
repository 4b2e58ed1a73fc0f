import math
import pickle
import shutil
import subprocess
import sys

import cloudpickle
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk

from distbias import InputError, TreeClassifier, get_metric, load_domain
from distbias.files import PACKAGE
from distbias.geometry.kendall import equivalents
from distbias.metrics import BUILT_IN, PAPER, named_metrics, paper
from distbias.metrics.catalogue import built_in

cells = st.tuples(*[st.integers(1, 500)] * 4)


@given(cells)
def test_against_scipy_and_scikit_learn(counts):
    p, n, p_out, n_out = counts
    table, point = np.array([[p, n], [p_out, n_out]]), (p, n, p + p_out, n + n_out)
    chi, g = (stats.chi2_contingency(table, correction=False, lambda_=kind).statistic for kind in (1, 0))
    bits = sk.mutual_info_score(None, None, contingency=table) / math.log(2)
    assert paper.chi_squared(*point) == pytest.approx(chi, abs=1e-9)
    assert paper.g_statistic(*point) == pytest.approx(g, abs=1e-9)
    assert paper.information_gain(*point) == pytest.approx(bits, abs=1e-12)
    assert paper.gain_ratio(*point) == pytest.approx(
        bits / stats.entropy(table.sum(axis=1), base=2), abs=1e-11
    )
    assert BUILT_IN["mantaras"](*point) == pytest.approx(
        bits / stats.entropy(table.ravel(), base=2), abs=1e-11
    )


@given(cells)
def test_one_sided_measures_against_scikit_learn(counts):
    p, n, p_out, n_out = counts
    point, covered = (p, n, p + p_out, n + n_out), np.repeat([1, 1, 0, 0], counts)
    classes = np.repeat([1, 0, 1, 0], counts), np.repeat([0, 1, 0, 1], counts)
    for name, score in (
        ("f_measure", sk.f1_score),
        ("accuracy", sk.accuracy_score),
        ("kappa", sk.cohen_kappa_score),
    ):
        assert BUILT_IN[name](*point) == pytest.approx(max(score(y, covered) for y in classes), abs=1e-12)
    means = [(sk.precision_score(y, covered) + sk.recall_score(y, covered)) / 2 for y in classes]
    assert BUILT_IN["kulczynski"](*point) == pytest.approx(max(means))


# Worked by hand for p = 30, n = 10, P = 40, N = 60.
WORKED = {
    "gini": 0.48 - 0.4 * 0.375 - 0.6 * 10 / 36,
    "laplace": 31 / 42,
    "wracc": 0.4 * (0.75 - 0.4),
    "accuracy": 0.8,
    "klosgen": math.sqrt(0.4) * 0.35,
    "m_estimate": 38.8 / 62,
    "f_measure": 0.75,
    "cosine": 0.75,
    "odds_ratio": 30.5 * 50.5 / 10.5**2,
    "foil_gain": 30 * math.log2(0.75 / 0.4),
    "j_measure": 0.3 * math.log2(0.75 / 0.4) + 0.1 * math.log2(0.25 / 0.6),
    "hellinger": math.sqrt(2 - 2 * (math.sqrt(0.75 / 6) + math.sqrt(0.25 * 5 / 6))),
    "kearns_mansour": 2 * (math.sqrt(2400) - math.sqrt(300) - math.sqrt(500)) / 100,
    "mantaras": 2 * stats.entropy([4, 6]) / stats.entropy([3, 1, 1, 5]) - 1,
    "kappa": (0.8 - 0.52) / (1 - 0.52),
    "kulczynski": 0.75,
    "least_contradiction": 0.5,
    "lift": 0.75 / 0.4,
    "c2": 0.35 / 0.6 * 1.75 / 2,
    "g_mean": math.sqrt(0.75 * 5 / 6),
    "q2": (0.75 - 1 / 6) * 5 / 6,
    "s_bayesian": 0.75 - 1 / 6,
    "relative_risk": 0.75 / (11 / 60),
    "c1": 0.35 / 0.6 * (2 + 0.28 / 0.48) / 3,
    "g_measure": 30 / 42,
    "yails": 0.75,
    "collective_strength": 1 / (1 + (0.52 / 0.48) / (0.8 / 0.2)),
    "goodman_kruskal": (30 + 50 - 60) / (100 - 60),
    "max_confidence": 0.75,
    "uncertainty": 2 - stats.entropy([3, 1, 1, 5]) / stats.entropy([4, 6]),
    "linkage": 14 / (14 + 10),
}


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name in WORKED or name not in PAPER])
def test_worked_value(name):
    assert get_metric(name)(30, 10, 40, 60) == pytest.approx(WORKED[name])


def test_worked_values_where_precision_and_recall_differ():
    split, classes, cells = (stats.entropy(each) for each in ([25, 75], [40, 60], [20, 5, 20, 55]))
    worked = {
        "yails": 0.7 * 0.8 + 0.3 * 0.5,
        "max_confidence": 0.8,
        "uncertainty": (split + classes - cells) / split,
        "linkage": 10 / (10 + 5),
    }
    assert {name: get_metric(name)(20, 5, 40, 60) for name in worked} == pytest.approx(worked)


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("P, N", [(1, 1), (7, 30), (10**6, 3 * 10**6)])
def test_finite_without_warnings_and_fair_to_both_classes(name, P, N):
    p, n = np.meshgrid([0, 1, P // 2, P], [0, 1, N // 2, N])
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        scores = BUILT_IN[name](p, n, P, N)
    assert np.isfinite(scores).all()
    assert scores == pytest.approx(BUILT_IN[name](n, p, N, P), abs=1e-9)


@pytest.mark.parametrize("name", ["information_gain", "gain_ratio", "g_statistic", "gini", "chi_squared"])
def test_covering_all_or_nothing_scores_zero(name):
    assert get_metric(name)([0, 7], [0, 30], 7, 30).tolist() == [0, 0]


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_metric_is_marked_symmetric_if_it_scores_a_negation_alike(name):
    p, n = np.mgrid[:41.0, :61.0]
    metric = get_metric(name)
    assert np.allclose(metric(p, n, 40, 60), metric(40 - p, 60 - n, 40, 60), 1e-11, 1e-13) == metric.symmetric
    assert np.array_equal([p, n], np.mgrid[:41.0, :61.0])  # a built-in metric gets no copy of them


def test_equivalent_metrics_are_found():
    groups = equivalents(named_metrics(BUILT_IN))
    assert [names for names in groups.values() if len(names) > 1] == [
        ["information_gain", "g_statistic"],
        ["gini", "chi_squared"],
        ["hellinger", "kearns_mansour"],
    ]
    assert len(groups) >= 14


def test_a_function_of_scalars_works():
    def scalar(p, n, P, N):
        return 0.0 if p + n == 0 else math.sqrt(max(p, n) / (p + n))

    assert get_metric(scalar)([[0, 3]], [[0, 1]], 5, 5).tolist() == [[0, math.sqrt(0.75)]]


@pytest.mark.parametrize(
    "metric, message",
    [
        ("ginni", "Did you mean 'gini'"),
        (3, "a name or a function"),
        ("mine.py", "mine.py:function"),
        ("absent.py:score", "does not exist"),
        (lambda p, n, P, N: p / (p + n), "NaN at p=0, n=0"),
        (lambda p, n, P, N: (p + 1) / n, "infinity at p=0, n=0"),
        (lambda p, n, P, N: 1.0, r"shape \(\)"),
        (lambda p, n, P, N: np.stack([p, n]), "shape"),
        (lambda p, n, P, N: p / np.max(p), "elementwise"),
        (lambda p, n, P, N: max(p, n) / (p + n), "p=0, n=0.*ZeroDivisionError"),
        (lambda p, n: p, r"must take \(p, n, P, N\)"),
    ],
)
def test_bad_metrics_are_named(metric, message):
    with pytest.raises(InputError, match=message):
        get_metric(metric)


def test_a_file_metric_travels_without_its_files_and_its_digest_follows_its_helper(tmp_path):
    (tmp_path / "mine.py").write_text("from my_helper import cost\ndef score(p, n, P, N): return p - cost(n)")
    (tmp_path / "my_helper.py").write_text("def cost(n): return 2 * n")
    spec = f"{tmp_path / 'mine.py'}:score"
    first, sent = get_metric(spec), cloudpickle.dumps(get_metric(spec))
    assert get_metric(spec).source_digest == first.source_digest
    with pytest.raises(InputError, match="Did you mean 'score'"):
        get_metric(spec[:-1])
    (tmp_path / "my_helper.py").write_text("def cost(n): return 3 * n")
    assert get_metric(spec)(10, 2, 20, 20) == 4
    assert get_metric(spec).source_digest != first.source_digest
    for file in tmp_path.glob("*.py"):
        file.unlink()
    assert pickle.loads(sent)(10, 2, 20, 20) == 6


def test_a_users_function_does_not_pass_for_a_built_in(tmp_path):
    (tmp_path / "mine.py").write_text("def gini(p, n, P, N): return p - n")
    assert list(named_metrics(["laplace", f"{tmp_path / 'mine.py'}:gini"])) == ["laplace", "mine.py:gini"]
    (tmp_path / "mine.py").write_text("def lift(p, n, P, N): return p - n")
    assert list(named_metrics([f"{tmp_path / 'mine.py'}:lift"])) == ["mine.py:lift"]
    assert list(named_metrics(["lift", f"{tmp_path / 'mine.py'}:lift"])) == ["lift", "mine.py:lift"]


def test_a_metric_may_write_to_its_arguments():
    def rates(p, n, P, N):
        p /= P
        n[n == 0] = 0.5
        return p - n

    p, n = np.array([5.0, 10]), np.array([0.0, 2])
    assert get_metric(rates)(p, n, 10.0, 10.0).tolist() == [0, -1]
    assert [*p, *n] == [5, 10, 0, 2]


def test_guards_that_work_only_on_single_numbers():
    def precision(p, n, P, N):
        try:
            return p / (p + n)
        except ZeroDivisionError:
            return 0.0

    assert get_metric(precision)([0, 3], [0, 1], 5, 5).tolist() == [0, 0.75]
    assert get_metric(lambda *point: np.stack(point).sum(axis=0))([1, 2], [0, 0], 5, 5).tolist() == [11, 12]


@pytest.mark.parametrize(
    "header", ["import functools\n@functools.cache", "import numba\n@numba.njit(cache=True)"]
)
def test_decorated_metrics_load_twice_and_reach_workers(header, tmp_path):
    (tmp_path / "mine.py").write_text(f"{header}\ndef score(p, n, P, N): return p - n")
    for _ in range(2):
        assert pickle.loads(cloudpickle.dumps(get_metric(f"{tmp_path / 'mine.py'}:score")))(5, 2, 9, 9) == 3


def test_the_digest_follows_code_and_constants_kept_elsewhere(tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "lib")
    least = tmp_path / "least.txt"
    (tmp_path / "mine.py").write_text(
        f"from far import f\nK = int(open(r'{least}').read())\nscore = lambda p, n, P, N: f(p) * (p >= K)"
    )
    digests = []
    for limit, constant in ((10**6, 2), (10**6, 2), (10**7, 2), (10**6, 3)):
        (tmp_path / "lib" / "far.py").write_text(f"def f(p): return p * (p < {limit})")
        least.write_text(str(constant))
        digests.append(get_metric(f"{tmp_path / 'mine.py'}:score").source_digest)
    assert digests[0] == digests[1]
    assert len(set(digests)) == 3


def test_a_file_that_exits(tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit(0)")
    with pytest.raises(InputError, match="__main__"):
        get_metric(f"{tmp_path / 'mine.py'}:score")


def test_a_new_metric_is_one_file(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "distbias", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "distbias" / "metrics" / "youden.py").write_text(
        "from distbias.metrics.catalogue import built_in\n"
        "@built_in('Youden', '#123456', 'linear', 'Standard')\n"
        "def youden(p, n, P, N): return abs(p / P - n / N)"
    )
    code = (
        "from distbias import get_metric; from distbias.plots.style import colour;"
        "from distbias.metrics.catalogue import label;"
        "print(get_metric('youden')(3, 1, 4, 4), label('youden'), colour('youden'))"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said.split() == ["0.5", "Youden", "#123456"]


def test_a_built_in_name_cannot_be_taken():
    def gini(p, n, P, N):
        return p

    with pytest.raises(ValueError, match="Two built-in metrics"):
        built_in("Gini", "#000000", "impurity", "")(gini)


def shaky(low, high):
    generator = np.random.default_rng(0)
    return lambda p, n, P, N: p - n + generator.random(np.shape(p)) * ((low < P + N) & (high > P + N))


@pytest.mark.parametrize(
    "function, message",
    [
        (shaky(100, np.inf), "no randomness"),
        (shaky(5000, np.inf), "no randomness"),
        (lambda p, n, P, N: 0 * p, "cannot tell expressions apart"),
        (lambda p, n, P, N: P / N + 0 * p, "cannot tell expressions apart"),
        (lambda p, n, P, N: 1e12 + abs(p / P - n / N), "large constant"),
        (lambda p, n, P, N: 1e9 + abs(p / P - n / N), "large constant"),
        (lambda p, n, P, N: sys.exit(0), "SystemExit"),
    ],
)
def test_odd_metrics_are_refused(function, message):
    with pytest.raises(InputError, match=message):
        get_metric(function)


@pytest.mark.parametrize(
    "function, message",
    [
        (shaky(140, 310), "no randomness"),
        (lambda p, n, P, N: sys.exit(0) if 50 < P < 150 else p - n, "SystemExit"),
    ],
)
def test_a_metric_that_is_odd_only_on_a_tables_own_plane(function, message):
    metric = get_metric(function)
    with pytest.raises(InputError, match=message):
        TreeClassifier(metric).fit(*load_domain("heart"))


def test_a_metric_may_give_0_to_all_that_covers_little():
    assert get_metric(lambda p, n, P, N: (p - n) * (p + n > 50))(60, 10, 100, 100) == 50


@pytest.mark.parametrize("totals", [(30, 70), (70, 30)])
def test_s_bayesian_is_0_where_a_side_is_empty(totals):
    assert get_metric("s_bayesian")([0, totals[0]], [0, totals[1]], *totals).tolist() == [0, 0]
