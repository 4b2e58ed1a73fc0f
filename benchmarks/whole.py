"""Benchmarks of whole commands."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import chdir, suppress
from itertools import product
from pathlib import Path

import nbformat
import psutil
from calls import made_up
from timing import Row, clock, faster, output_of, timed

from distbias.pipeline.warm_up import warm_up


def command(scratch: Path, *arguments: object, **variables: str) -> tuple[float, float]:
    """Run distbias from an empty cache. Returns the seconds, and the peak GB of it and its children together."""
    folder = scratch / f"run-{time.monotonic_ns()}"
    line = [sys.executable, "-m", "distbias", *map(str, arguments), "--output", str(folder)]
    environment = os.environ | {"DISTBIAS_CACHE": str(folder / "cache")} | variables
    started = time.perf_counter()
    peak = 0
    process = psutil.Popen(line, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            used = [each.memory_info() for each in [process, *process.children(recursive=True)]]
            shared = [getattr(each, "shared", 0) for each in used]  # the libraries, which count once
            peak = max(peak, sum(each.rss for each in used) - sum(shared) + max(shared))
        time.sleep(0.25)
    assert process.returncode == 0, line
    return time.perf_counter() - started, peak / 1e9


def chain(scratch: Path) -> Iterator[Row]:
    warm_up()
    for flags in (["--quick"], []):
        seconds, peak = command(scratch, "run", *flags)
        yield f"`{' '.join(['distbias run', *flags])}`", f"{clock(seconds)}, peak {peak:.1f} GB", "", ""


def grading(scratch: Path) -> Iterator[Row]:
    """Each lab has one wrong answer, which makes us run it twice. nbgrader gets only the smaller class."""
    distbias = sys.executable, "-m", "distbias"
    seconds = timed(output_of, *distbias, "assignment", scratch / "course", "--seed", 1)
    yield "`distbias assignment`", clock(seconds), "", ""
    warm_up()
    for students in (3, 30):
        folder = scratch / f"class-{students}"
        for student, master in product(range(students), scratch.glob("course/source/bias/*.ipynb")):
            notebook = nbformat.read(scratch / "course/release/bias" / master.name, 4)
            solved = {cell.id: cell.source for cell in nbformat.read(master, 4).cells}
            answers = [cell for cell in notebook.cells if "YOUR CODE HERE" in cell.source]
            for place, cell in enumerate(answers):
                cell.source = solved[cell.id]
                if place == student % len(answers):
                    cell.source += f"\n{cell.id} = lambda *arguments: 1"
            (folder / f"s{student}/bias").mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook, folder / f"s{student}/bias" / master.name)
        course = shutil.copytree(scratch / "course", f"{folder}-ours")
        seconds = timed(output_of, *distbias, "grade", course, folder)
        work = f"`distbias grade`, three labs of {students} students"
        if students > 3:
            yield work, clock(seconds), "", ""
            continue
        course = shutil.copytree(scratch / "course", f"{folder}-theirs")
        shutil.copytree(folder, f"{course}/submitted", dirs_exist_ok=True)
        with chdir(course):
            yield faster(
                work, seconds, timed(output_of, sys.executable, "-m", "nbgrader", "autograde", "bias")
            )


def compare(scratch: Path) -> Iterator[Row]:
    warm_up()
    for rows in (300, 10**4, 10**5, 10**6):
        made_up(rows, 4, 4).to_csv(scratch / "t.csv", index=False)
        seconds, peak = command(scratch, "compare", scratch / "t.csv", "--target", "y")
        yield f"`distbias compare`, {rows:,} rows of 8", f"{clock(seconds)}, peak {peak:.1f} GB", "", ""


def cluster(scratch: Path) -> Iterator[Row]:
    from distributed import LocalCluster

    (scratch / "sweep.yml").write_text(
        "notebooks: [06]\nparameters: {repeats: 30, readings: false}\ngrid: {seed: [0, 1]}"
    )
    seconds = []
    for count in (2, 1):
        with LocalCluster(
            n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as workers:
            seconds.append(
                command(scratch, "sweep", scratch / "sweep.yml", "--scheduler", workers.scheduler_address)[0]
            )
    yield faster("A sweep, 2 Dask workers against 1", *seconds)
