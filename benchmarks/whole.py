"""Benchmarks of whole commands."""

import ast
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import psutil
from timing import Row, clock, faster, longer, output_of, timed

from distbias.files import NOTEBOOKS
from distbias.paper.parameters import Parameters
from distbias.pipeline.chain import side_by_side
from distbias.pipeline.warm_up import warm_up
from distbias.words import counted

RELEASE = "1baae31"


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


def release_in(scratch: Path) -> dict[str, str]:
    """Unpack the release. Returns the variable that makes Python use it."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=NOTEBOOKS.parent)
    subprocess.run(["tar", "-x"], input=archive, cwd=scratch, check=True)
    return {"PYTHONPATH": str(scratch / "src")}


def chain(scratch: Path) -> Iterator[Row]:
    released = release_in(scratch)
    command(scratch, "run", "06", "--quick", **released)  # which compiles its code
    warm_up()
    before, _ = command(scratch, "run", **released)
    seconds, peak = command(scratch, "run")
    yield longer(
        f"`distbias run`, empty cache (peak {peak:.1f} GB), against commit `{RELEASE}`", seconds, before
    )


def grading(scratch: Path) -> Iterator[Row]:
    """The release's course, so that both can grade it. In the second class, each lab has one wrong answer."""
    released = release_in(scratch)
    distbias = sys.executable, "-m", "distbias"
    output_of(*distbias, "assignment", scratch / "course", "--seed", 1, **released)
    warm_up()
    for students, slips in [(30, 0), (30, 1), (1, 0)]:
        folder = scratch / f"class-{students}-{slips}"
        for student, master in product(range(students), scratch.glob("course/source/bias/*.ipynb")):
            notebook = nbformat.read(scratch / "course/release/bias" / master.name, 4)
            solved = {cell.id: cell.source for cell in nbformat.read(master, 4).cells}
            answers = [cell for cell in notebook.cells if "YOUR CODE HERE" in cell.source]
            for place, cell in enumerate(answers):
                cell.source = solved[cell.id]
                if slips and place == student % len(answers):
                    cell.source += f"\n{cell.id} = lambda *arguments: 1"
            (folder / str(student)).mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook, folder / str(student) / master.name)
        seconds = []
        for name, variables in {"now": {}, "then": released}.items():
            course = shutil.copytree(scratch / "course", f"{folder}-{name}")
            seconds.append(timed(partial(output_of, *distbias, "grade", course, folder, **variables)))
        work = f"`distbias grade`, three labs of {counted(students, 'student')}, {slips} wrong in each"
        yield longer(f"{work}, against commit `{RELEASE}`", *seconds)


def notebooks(scratch: Path) -> Iterator[Row]:
    six = {path.stem: path for path in sorted(NOTEBOOKS.glob("0[1-6]*.ipynb"))}
    for path in six.values():
        notebook = nbformat.read(path, 4)
        code = ast.parse("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"))
        imports = (ast.unparse(node) for node in code.body if isinstance(node, ast.Import | ast.ImportFrom))
        notebook.cells = [nbformat.v4.new_code_cell("\n".join(imports))]
        nbformat.write(notebook, scratch / path.name)
    bare = {name: scratch / path.name for name, path in six.items()}

    def seconds(paths: dict[str, Path], cache: int) -> float:
        os.environ["DISTBIAS_CACHE"] = str(scratch / f"cache-{cache}")
        return timed(side_by_side, paths, Parameters(), scratch, True)

    warm_up()
    # The machine's speed drifts, so each round times all three, and the medians are compared.
    start, cold, warm = np.median(
        [[seconds(paths, i) for paths in (bare, six, six)] for i in range(3)], axis=0
    )
    yield longer("Notebooks 01 to 06, empty cache", cold, start)
    yield longer("Notebooks 01 to 06, warm cache", warm, start)


def made_up(path: Path, rows: int, columns: int) -> list[object]:
    """Half numbers and half labels, with a noisy class. Returns the arguments that compare on it."""
    generator = np.random.default_rng(0)
    table = {f"x{j}": generator.normal(size=rows).round(4) for j in range(columns // 2)}
    table |= {f"c{j}": generator.choice(list("abcde"), rows) for j in range(columns // 2)}
    signal = (
        table["x0"] + table["x1"] * (table["c0"] == "a") - (table["c1"] == "b") + generator.normal(size=rows)
    )
    pd.DataFrame(table | {"y": np.where(signal > 0, "yes", "no")}).to_csv(path, index=False)
    return ["compare", path, "--target", "y"]


def compare(scratch: Path) -> Iterator[Row]:
    warm_up()
    path = scratch / "t.csv"
    seconds, peak = command(scratch, *made_up(path, 10**4, 8))
    work = "`distbias compare`, 10,000 rows by 8 columns: all four learners"
    yield work, f"{clock(seconds)}, peak {peak:.1f} GB", "", ""
    first_seconds, first_peak = command(scratch, *made_up(path, 10**5, 8))
    yield (
        "`distbias compare`, 100,000 rows by 8 columns: rules and trees",
        f"{clock(first_seconds)}, peak {first_peak:.1f} GB",
        "",
        "",
    )
    for rows, columns in ((10**5, 80), (10**6, 8)):
        seconds, peak = command(scratch, *made_up(path, rows, columns))
        yield (
            f"The same, {rows:,} rows by {columns} columns",
            f"{clock(seconds)}, peak {peak:.1f} GB",
            "a tenth of the cells",
            f"time {seconds / first_seconds:.1f}×, memory {peak / first_peak:.1f}×",
        )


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
