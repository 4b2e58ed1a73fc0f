"""Sweeps under real crashes, a real full disk, real rivals and a real cluster."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pandas as pd
import pytest

from distbias import load_domain

pytestmark = pytest.mark.slow

SWEEP = """
notebooks: [5]
parameters: {metrics: "gini,laplace,mine.py:score", domains: [voting, crx], tables: "own.csv:y", repeats: 2}
grid: {beam_width: [1, 4]}
"""
# Waits for as long as a file named `hold` exists, on the plane of the last domain's halves alone.
METRIC = """
import pathlib, time
import numpy as np

def score(p, n, P, N):
    if np.all((P > 60) & (P < 65)) and pathlib.Path("hold").exists():
        pathlib.Path("held").touch()
        time.sleep(60)
    return abs(p / P - n / N)
"""


def prepare(folder):
    (folder / "sweep.yml").write_text(SWEEP)
    (folder / "mine.py").write_text(METRIC)
    X, y = load_domain("heart")
    X.assign(y=y).to_csv(folder / "own.csv", index=False)
    return folder


def tables(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in [*folder.glob("sweep.csv"), *folder.glob("*/figures/*.csv")]
    }


def stamps(folder, pattern):
    return {path: path.stat().st_mtime_ns for path in folder.glob(pattern)}


@pytest.fixture(scope="module")
def expected(tmp_path_factory, distbias):
    folder = prepare(tmp_path_factory.mktemp("serial"))
    distbias("sweep", "sweep.yml", "--output", "out", cwd=folder, DISTBIAS_CACHE=str(folder / "cache"))
    table = pd.read_csv(folder / "out" / "sweep.csv").query(
        "table == 'table3' and group == 'overall' and domains == 'all'"
    )
    assert table["beam_width"].tolist() == [1, 4]
    assert table["ours"].nunique() == 2
    assert (folder / "out" / "sweep.png").stat().st_size > 10_000
    return tables(folder / "out")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DISTBIAS_CACHE", str(tmp_path / "cache"))
    return prepare(tmp_path)


def start(folder, output="out"):
    command = [sys.executable, "-m", "distbias", "sweep", "sweep.yml", "--output", output]
    # If the tests run in a shell's background, their children would ignore Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(
        command, cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=listen
    )


@pytest.mark.parametrize("stop, code", [("SIGINT", 130), ("SIGKILL", -9)])
def test_it_goes_on_after_being_stopped_in_the_middle(stop, code, folder, expected, distbias):
    (folder / "sweep.yml").write_text(SWEEP.replace("[1, 4]", "[1]"))
    distbias("sweep", "sweep.yml", "--output", "out", cwd=folder)
    (folder / "sweep.yml").write_text(SWEEP)
    first = stamps(folder, "cache/results/*/*")
    (folder / "hold").touch()
    process = start(folder)
    while not (folder / "held").exists():
        assert process.poll() is None
        time.sleep(0.05)
    os.killpg(process.pid, signal.Signals[stop])
    assert "Traceback" not in process.communicate(timeout=50)[1]
    assert process.returncode == code
    (folder / "hold").unlink()
    finished = stamps(folder, "cache/results/*/*") | stamps(folder, "out/beam_width=1/*/*")
    assert len(stamps(folder, "cache/results/*/*")) > len(first)
    plan = distbias("sweep", "sweep.yml", "--output", "out", "--dry-run", cwd=folder).stdout
    assert plan.split()[-5:] == ["done", "beam_width=1", "to", "run", "beam_width=4"]
    distbias("sweep", "sweep.yml", "--output", "out", cwd=folder)
    assert tables(folder / "out") == expected
    assert {path: path.stat().st_mtime_ns for path in finished} == finished
    assert not list(folder.glob("out/*/.partial-*"))


def test_it_goes_on_after_a_full_disk(folder, expected, distbias, monkeypatch):
    disk = folder / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=800k", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("a small disk cannot be mounted here")
    try:
        monkeypatch.setenv("DISTBIAS_CACHE", str(disk / "cache"))
        assert (
            "No space left"
            in distbias("sweep", "sweep.yml", "--output", disk / "out", cwd=folder, ok=False).stderr
        )
        subprocess.run(["mount", "-o", "remount,size=50m", disk], check=True)
        distbias("sweep", "sweep.yml", "--output", disk / "out", cwd=folder)
        assert tables(disk / "out") == expected
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_one_failed_setting_does_not_stop_the_others(folder, distbias):
    (folder / "mine.py").write_text("def score(p, n, P, N):\n    return (p - n) / ((P < 40) | (P > 50))\n")
    (folder / "sweep.yml").write_text(SWEEP.replace("beam_width: [1, 4]", "folds: [3, 10]"))
    failed = distbias("sweep", "sweep.yml", "--output", "out", cwd=folder, ok=False)
    assert "1 of 2 settings failed: folds=3" in failed.stderr
    assert set(pd.read_csv(folder / "out" / "sweep.csv")["setting"]) == {"folds=10"}


def test_runs_at_once_share_a_cache_and_a_folder(folder, expected):
    processes = [start(folder, output) for output in ("out", "out", "other")]
    assert "Waiting for another run" in "".join(process.communicate()[1] for process in processes)
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert tables(folder / "out") == tables(folder / "other") == expected


def test_a_cluster_gives_the_serial_tables(folder, expected, distbias):
    """The workers run in another folder, so they cannot read the user's metric or table."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        distbias(
            "sweep", "sweep.yml", "--output", "out", "--scheduler", cluster.scheduler_address, cwd=folder
        )
        assert cluster.scheduler.n_tasks >= 2 * 3 * 2  # settings, domains, repeats
        address = cluster.scheduler_address
    assert tables(folder / "out") == expected
    assert "No Dask scheduler answers" in distbias("run", "--scheduler", address, cwd=folder, ok=False).stderr
