"""A run harms no file of the user's, leaves no process behind, and says what went wrong."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import psutil
import pytest

import distbias as db
from distbias import folder as output
from distbias.cli import main
from distbias.evaluation import cache
from distbias.files import DATA, PACKAGE
from distbias.plots import style
from distbias.plots.files import figure_files
from distbias.plots.plane import plot_gallery

FIT = "import distbias as db; print(db.TreeClassifier(max_depth=1).fit(*db.load_domain('voting')))"
COMMANDS = {
    "run": ["run", "1"],
    "compare": ["compare", str(DATA / "tables" / "heart.csv"), "--target", "class"],
    "sweep": ["sweep", "sweep.yml"],
}


@pytest.mark.parametrize(
    "command, name",
    [
        ("run", "figures/figure1.pdf"), ("run", "figures/equations1to6.csv"), ("run", "notebooks/01_metrics.ipynb"),
        ("run", "figures"), ("compare", "report.html"), ("compare", "tests.csv"), ("sweep", "sweep.csv"),
        ("sweep", "seed=1/figures/figure1.png"),
    ],
)  # fmt: skip
def test_a_users_file_is_refused_before_any_work(command, name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISTBIAS_CACHE", "cache")
    (tmp_path / "sweep.yml").write_text("notebooks: 1\ngrid: {seed: [0, 1]}")
    (mine := tmp_path / "out" / name).parent.mkdir(parents=True)
    mine.write_text("mine")
    assert main([*COMMANDS[command], "--output", "out"]) == 2
    assert name.removeprefix("seed=1/") in capsys.readouterr().err.partition("Error:")[2]
    assert [path for path in tmp_path.glob("*/**/[!.]*") if path.is_file()] == [mine] and mine.read_text(
        "utf-8"
    ) == "mine"


def test_our_own_files_are_replaced_until_they_are_edited(tmp_path):
    (tmp_path / "other.txt").write_text("no obstacle")
    for content in ("one", "two"):
        output.write(tmp_path, {"a.csv": content, "b.csv": content})
    (tmp_path / "b.csv").write_text("two, with my notes")
    with pytest.raises(db.InputError, match=r"holds b\.csv, which"):
        output.write(tmp_path, {"a.csv": "three", "b.csv": "three"})
    assert (tmp_path / "a.csv").read_text("utf-8") == "two"
    output.remove(tmp_path, ["a.csv", "b.csv", "other.txt"])
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["b.csv", "other.txt"]


def test_a_folder_with_a_ledger_trusts_nothing_else(tmp_path):
    output.write(tmp_path, {"a.csv": "ours"})
    (tmp_path / "sweep.csv").write_text("setting,seed,table,ours")
    assert output.foreign(tmp_path, ["a.csv", "sweep.csv"]) == ["sweep.csv"]


@pytest.mark.slow
def test_a_run_says_in_full_where_it_writes(tmp_path, distbias):
    (tmp_path / "cfg").mkdir()
    (tmp_path / "cfg" / "p.yml").write_text("output: out\nmetrics: gini,laplace")
    done = distbias("run", "3", "-f", "cfg/p.yml", cwd=tmp_path)
    assert (
        f"Writing to {tmp_path.resolve() / 'out'}" in done.stderr and (tmp_path / "out" / "run.json").exists()
    )
    assert "%|" not in done.stderr  # no bar in a log


@pytest.mark.slow
def test_a_run_works_where_the_temporary_folder_is_too_deep_for_a_socket(tmp_path, distbias):
    deep = tmp_path / ("deep" * 30)
    deep.mkdir()
    distbias("run", "3", "-p", "metrics", "gini,laplace", "--output", "out", cwd=tmp_path, TMPDIR=str(deep))
    assert (tmp_path / "out" / "figures" / "table1.csv").exists()


@pytest.mark.slow
def test_a_kernel_that_dies_at_once_gives_its_own_error(tmp_path, distbias):
    (tmp_path / "ipykernel_launcher.py").write_text("raise ImportError('libzmq is broken')")
    done = distbias("run", "3", cwd=tmp_path, ok=False, PYTHONPATH=str(tmp_path))
    assert done.returncode == 1 and "did not start: ImportError: libzmq is broken" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("command", ["run 4 6", "compare spam.csv --target class"])
def test_kernels_and_workers_end_with_a_killed_parent(command, tmp_path):
    shutil.copy(DATA / "tables" / "spam.csv", tmp_path)
    arguments = [sys.executable, "-m", "distbias", *command.split(), "-p", "workers", "2"]
    parent = psutil.Popen(arguments, cwd=tmp_path, env=os.environ | {"DISTBIAS_CACHE": str(tmp_path)})
    while sum("LokyProcess" in " ".join(words_of(each)) for each in parent.children(recursive=True)) < 2:
        assert parent.poll() is None
        time.sleep(0.1)
    family = parent.children(recursive=True)
    words = [word for each in family for word in words_of(each)]
    transports = {
        json.loads(Path(word).read_bytes())["transport"] for word in words if word.endswith(".json")
    }
    assert transports == ({"ipc"} if command.startswith("run") else set())
    parent.kill()
    parent.wait()
    for _ in range(600):
        time.sleep(0.1 * any(map(alive, family)))
    assert not any(map(alive, family))


def words_of(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_a_cluster_with_another_pandas_is_refused(tmp_path, distbias):
    import distributed

    def pretend():
        import pandas

        pandas.__version__ = "1.5.3"

    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        cluster.get_client().run(pretend)
        said = distbias("run", "--scheduler", cluster.scheduler_address, cwd=tmp_path, ok=False).stderr
    assert re.search(r"other versions than this machine: pandas 1\.5\.3\S* there and [\d.]+ here\.", said)


@pytest.mark.slow
def test_work_goes_on_without_our_cache_and_says_so_once(tmp_path, distbias):
    (tmp_path / "file").touch()
    arguments = ["run", "3", "5", "--quick", "--output", "out"]
    done = distbias(*arguments, cwd=tmp_path, DISTBIAS_CACHE=str(tmp_path / "file" / "cache"))
    assert done.stderr.count("cannot be written") == 1
    assert not any('"stderr"' in path.read_text("utf-8") for path in tmp_path.glob("out/notebooks/*"))


def test_what_the_cache_would_not_take_is_not_computed_again(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DISTBIAS_CACHE", str(tmp_path / "file"))
    entry = cache.entry([], "anything")
    with warnings.catch_warnings(action="ignore"):
        cache.remember(entry, lambda: {"value": np.array([1])})
        assert cache.remember(entry, lambda: {"value": np.array([2])})["value"] == [1]


@pytest.mark.slow
def test_numbas_cache_may_be_damaged_or_unwritable_and_sees_a_constant_change(tmp_path):
    copy = shutil.copytree(
        PACKAGE, tmp_path / "src" / "distbias", ignore=shutil.ignore_patterns("__pycache__")
    )
    (tmp_path / "data").symlink_to(DATA)

    def python(code=FIT, **environment):
        environment = (
            os.environ | {"PYTHONPATH": str(copy.parent), "PYTHONDONTWRITEBYTECODE": "1"} | environment
        )
        done = subprocess.run(
            [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True
        )
        return done.stdout, done.stderr.count("numba cannot use its cache")

    tree, told = python()
    assert "physician-fee-freeze" in tree and not told
    for path in [*copy.rglob("tree*.nbi"), *copy.rglob("bits.pack*.nbc")]:
        path.write_bytes(b"")
    assert [python(), python()] == [(tree, 1), (tree, 0)]

    (copy / "frozen.py").write_text(
        "from distbias.compiled import compiled\nfrom distbias.metrics.checked import TIE\n"
        "@compiled\ndef tie(): return TIE\nprint(tie())"
    )
    assert python("import distbias.frozen") == ("1e-11\n", 0)
    checked = copy / "metrics" / "checked.py"
    checked.write_text(checked.read_text("utf-8").replace("TIE = 1e-11", "TIE = 0.5"))
    assert python("import distbias.frozen") == ("0.5\n", 0)

    shutil.rmtree(copy / "__pycache__")
    (copy / "__pycache__").touch()  # root can write to any folder, but not into a file
    assert python("import distbias.frozen", XDG_CACHE_HOME=str(copy / "__pycache__")) == ("0.5\n", 1)


@pytest.mark.parametrize("name", ["beam_width", "min_leaf", "repeats", "other_seeds", "workers"])
@pytest.mark.slow
def test_a_huge_setting_is_refused_within_a_cap_on_memory_and_time(name, tmp_path):
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [sys.executable, "-m", "distbias", "run", "-p", name, str(10**30)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode == 2 and re.search(f"{name} cannot be .* less than or equal to", done.stderr)


@pytest.mark.parametrize("totals", [(1, 1e9), (1e200, 1e200), (1e-200, 1e-200)])
@pytest.mark.parametrize(
    "measure", [db.mean_distance, db.choice_distance, lambda a, b, t: db.distance(a, b, (0, 0), t)]
)
def test_a_plane_that_rounding_would_spoil_is_refused(totals, measure):
    with pytest.raises(db.InputError, match="The limit is"):
        measure("gini", "chi_squared", totals)


@pytest.mark.parametrize("P, N", [(1, 1e6), (1e12, 1e6), (1e12, 1e12), (1e-9, 1e-9)])
def test_at_the_limits_one_ordering_is_still_one(P, N):
    for pair in (("gini", "chi_squared"), ("information_gain", "g_statistic")):
        assert db.mean_distance(*pair, (P, N)) / (P * N / 2) < 2e-4
        assert db.distance(*pair, (0.52 * P, 0.48 * N), (P, N)) / (P * N / 2) < 2e-4


def test_a_character_without_a_font_warns_once_and_a_long_name_is_cut():
    names = {"score \U00013000\U00013001": db.get_metric("gini"), "long " * 60: db.get_metric("laplace")}
    figure = plot_gallery(names, (10, 10))
    with pytest.warns(UserWarning, match="No font here has the characters") as caught:
        figure_files(figure)
    assert len(caught) == 1 and not style.undrawable("Zürich χ²")
    first, second = (axes.title.get_window_extent() for axes in figure.axes)
    assert first.x1 < second.x0 and second.x1 < figure.bbox.x1
