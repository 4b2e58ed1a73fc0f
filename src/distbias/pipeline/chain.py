"""Run notebooks into a folder, which changes only once they have all succeeded."""

import json
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from pathlib import Path

from distbias.engine.examples import warm_up
from distbias.engine.progress import progress
from distbias.engine.workers import TURN, Workers
from distbias.errors import NOTICES, InputError, RunFailure, tell_once, unknown
from distbias.files import NOTEBOOKS, named, write_whole
from distbias.pipeline import folder as output
from distbias.pipeline import record as records
from distbias.pipeline.execute import CellFailure, Execution
from distbias.pipeline.inputs import Inputs
from distbias.pipeline.parameters import Parameters
from distbias.pipeline.record import Record

MOST_AT_ONCE = 4  # chapters: while one has the workers, the others draw
# Roughly how long each takes against the others. The long ones start first, and the time left is judged by these.
LENGTHS = {"04": 6, "06": 3, "07": 6, "08": 10, "10": 12}


def choose(names: Sequence[object]) -> list[str]:
    """The notebooks meant by names such as 4, 04, single_rule or 04_single_rule.ipynb. None means all."""
    known, chosen = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")), set()
    for name in names:
        stem = Path(str(name)).name.removesuffix(".ipynb")
        matches = [each for each in known if {stem, stem.lstrip("0").zfill(2)} & {each, *each.split("_", 1)}]
        if not matches:
            raise InputError(
                f"{unknown('notebook', name, known)} (A parameter's list takes commas, not spaces.)"
            )
        chosen.update(matches)
    return sorted(chosen) or known


def is_done(folder: Path, notebooks: Sequence[str], record: Record) -> bool:
    """Whether the folder holds these notebooks, whole, made from exactly what the record names."""
    if not (old := records.in_folder(folder)):
        return False
    return records.same_origin(old, record) and all(
        name in old["files"] and all((folder / file).exists() for file in old["files"][name])
        for name in notebooks
    )


def files_of(notebooks: Sequence[str]) -> list[str]:
    """What these notebooks may write, read from their calls of `run.figure`, `run.table` and `run.save`."""
    files = [records.NAME]
    for notebook in notebooks:
        cells = json.loads((NOTEBOOKS / f"{notebook}.ipynb").read_bytes())["cells"]
        files += [f"notebooks/{notebook}.ipynb"] + [
            f"figures/{name}.{suffix}"
            for cell in cells
            for call, name in re.findall(r'run\.(figure|table|save)\(\s*"(\w+)"', "".join(cell["source"]))
            for suffix in (("png", "pdf") if call == "figure" else ("csv", "tex"))
        ]
    return files


def run_chain(
    notebooks: Sequence[str], parameters: Parameters, record: Record, folder: Path, quiet: bool = False
) -> None:
    with locked(folder):
        old = records.in_folder(folder) or record
        others = {name: files for name, files in old["files"].items() if name not in notebooks}
        if others and not records.same_origin(old, record):
            raise InputError(
                f"{folder} holds {', '.join(others)} from other parameters, data or code, and one folder never "
                "mixes runs. Run those notebooks too, or choose another --output."
            )
        output.check(folder, files_of(notebooks))
        for leftover in folder.glob(".partial-????????"):
            shutil.rmtree(leftover, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder, ignore_cleanup_errors=True) as name:
            stage = Path(name).resolve()
            warm_up()
            try:
                side_by_side(
                    {each: NOTEBOOKS / f"{each}.ipynb" for each in notebooks}, parameters, stage, quiet
                )
            except CellFailure as failure:
                raise RunFailure(_keep_partial(stage, folder, *failure.args)) from failure
            if not records.same_origin(record, now := records.describe(Inputs(parameters))):
                changed = "; ".join(records.changes(record, now)) or "a table's names have changed"
                raise RunFailure(f"Since the run was planned, {changed}. Nothing was written; run it again.")
            made = {each: sorted((stage / each).glob("*/*")) for each in notebooks}
            files = {
                each: [f"{path.parent.name}/{path.name}" for path in paths] for each, paths in made.items()
            }
            whole = record | {"files": dict(sorted((others | files).items()))}
            write_whole(stage / records.NAME, json.dumps(whole, indent=2, ensure_ascii=False) + "\n")
            staged = {name: stage / each / name for each, names in files.items() for name in names}
            stale = [file for name in notebooks for file in old["files"].get(name, [])]
            _publish(folder, staged | {records.NAME: stage / records.NAME}, stale)


def side_by_side(
    notebooks: Mapping[str, Path], parameters: Parameters, stage: Path, quiet: bool = False
) -> None:
    """Execute each notebook into a folder of its name. None reads another's output. One that fails stops the rest."""
    shared = {TURN: str(stage / ".turn"), NOTICES: str(stage / ".notices")}
    runs = {name: Execution(shared) for name in sorted(notebooks, key=lambda name: -LENGTHS.get(name[:2], 1))}
    lengths = {name: LENGTHS.get(name[:2], 1) for name in runs}

    def run(name: str) -> str:
        started, target = time.monotonic(), stage / name / "notebooks" / f"{name}.ipynb"
        try:
            runs[name].run(notebooks[name], target, parameters.changed(), stage / name)
        except CellFailure as failure:
            raise CellFailure(name, str(failure)) from failure
        runs[name].share_done = 1
        return f"{name} ({time.monotonic() - started:.0f} s)"

    lanes = 1 if (workers := Workers(parameters.workers).hands) == 1 else min(workers + 1, MOST_AT_ONCE)
    with ThreadPoolExecutor(lanes) as pool, progress("Chapters", sum(lengths.values())) as bar:
        waiting = {pool.submit(run, name) for name in runs}
        try:
            while waiting:
                finished, waiting = wait(waiting, 0.5, FIRST_COMPLETED)
                for step, line in enumerate(
                    [each.result() for each in finished], len(runs) - len(waiting) - len(finished) + 1
                ):
                    if not quiet:
                        bar.write(f"[{step}/{len(runs)}] {line}", file=sys.stderr)
                bar.update(sum(lengths[name] * each.share_done for name, each in runs.items()) - bar.n)
                for notice in (
                    Path(shared[NOTICES]).read_text("utf-8").splitlines()
                    if os.path.exists(shared[NOTICES])
                    else ()
                ):
                    tell_once(notice)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for each in runs.values():
                each.stop()


def _keep_partial(stage: Path, folder: Path, notebook: str, problem: str) -> str:
    name = f"failed/{notebook}.ipynb"
    try:
        output.write(folder, {name: (stage / notebook / "notebooks" / f"{notebook}.ipynb").read_bytes()})
    except (InputError, OSError) as error:
        return f"{notebook} failed: {problem}\nThe partial notebook was not kept: {error}"
    return f"{notebook} failed: {problem}\nThe partial notebook is {folder / name}"


def _publish(folder: Path, staged: Mapping[str, Path], stale: list[str]) -> None:
    """The record goes first and returns last, so a folder with one is whole. Between, there are only renames."""
    output.check(folder, staged)
    output.claim(folder, {name: path.read_bytes() for name, path in staged.items()})
    for part in ("notebooks", "figures"):
        with named(folder / part):
            (folder / part).mkdir(exist_ok=True)
    gone = [name for name in set(stale) - set(staged) if re.fullmatch(r"(notebooks|figures)/[\w.]+", name)]
    output.remove(
        folder,
        [*gone, *(f"failed/{Path(name).name}" for name in staged if name.endswith(".ipynb")), records.NAME],
    )
    for name, path in staged.items():
        path.replace(folder / name)
    if (folder / "failed").is_dir() and not any((folder / "failed").iterdir()):
        (folder / "failed").rmdir()


def locked(folder: Path) -> AbstractContextManager[None]:
    return output.locked(folder)
