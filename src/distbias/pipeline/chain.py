"""Run notebooks into a folder, which changes only once they have all succeeded."""

import json
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path

from distbias import folder as output
from distbias.errors import NOTICES, InputError, RunFailure, tell_once, unknown
from distbias.evaluation.cache import CROWDED, TURN
from distbias.evaluation.progress import progress
from distbias.evaluation.workers import Workers
from distbias.files import NOTEBOOKS, named, write_whole
from distbias.paper.inputs import Inputs
from distbias.paper.parameters import Parameters
from distbias.pipeline import record as records
from distbias.pipeline.execute import CellFailure, Execution
from distbias.pipeline.record import Record
from distbias.pipeline.warm_up import warm_up

MOST_AT_ONCE = 4  # chapters: while one has the workers, the others draw


def choose(names: Sequence[object]) -> list[str]:
    """The notebooks meant by names such as 4, 04, single_rule or 04_single_rule.ipynb. None means all."""
    known = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))
    chosen = set()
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
    old = records.in_folder(folder)
    if not old or not records.same_origin(old, record) or not set(notebooks) <= set(old["files"]):
        return False
    return all((folder / file).exists() for name in notebooks for file in old["files"][name])


def files_of(notebooks: Sequence[str]) -> list[str]:
    """What these notebooks may write, read from their calls of `run.figure`, `run.table` and `run.save`."""
    files = [records.NAME]
    for notebook in notebooks:
        files.append(f"notebooks/{notebook}.ipynb")
        text = "\n".join(records.sources(NOTEBOOKS / f"{notebook}.ipynb"))
        for call, name in re.findall(r'run\.(figure|table|save)\(\s*"(\w+)"', text):
            suffixes = ("png", "pdf") if call == "figure" else ("csv", "tex")
            files += [f"figures/{name}.{suffix}" for suffix in suffixes]
    return files


def run_chain(
    notebooks: Sequence[str], parameters: Parameters, record: Record, folder: Path, quiet: bool = False
) -> None:
    with output.locked(folder):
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
            now = records.describe(Inputs(parameters))
            if not records.same_origin(record, now):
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
    notices = stage / ".notices"
    crowded = stage / ".crowded"
    shared = {TURN: str(stage / ".turn"), NOTICES: str(notices), CROWDED: str(crowded)}
    # A long chapter takes long, by and large. So those start first, and the time left is judged by their lengths.
    lengths = {name: sum(map(len, records.sources(path))) for name, path in notebooks.items()}
    runs = {name: Execution(shared) for name in sorted(notebooks, key=lambda name: -lengths[name])}

    def run(name: str) -> str:
        started = time.monotonic()
        if name == list(runs)[-1]:
            crowded.unlink(missing_ok=True)
        target = stage / name / "notebooks" / f"{name}.ipynb"
        try:
            runs[name].run(notebooks[name], target, parameters.changed(), stage / name)
        except CellFailure as failure:
            raise CellFailure(name, str(failure)) from failure
        runs[name].share_done = 1
        return f"{name} ({time.monotonic() - started:.0f} s)"

    workers = Workers(parameters.workers).hands
    lanes = 1 if workers == 1 else min(workers + 1, MOST_AT_ONCE)
    if lanes >= workers:
        crowded.touch()
    done = 0
    with ThreadPoolExecutor(lanes) as pool, progress("Chapters", sum(lengths.values())) as bar:
        waiting = {pool.submit(run, name) for name in runs}
        try:
            while waiting:
                finished, waiting = wait(waiting, 0.5, FIRST_COMPLETED)
                for each in finished:
                    done += 1
                    line = each.result()
                    if not quiet:
                        bar.write(f"[{done}/{len(runs)}] {line}", file=sys.stderr)
                bar.update(sum(lengths[name] * each.share_done for name, each in runs.items()) - bar.n)
                if notices.exists():
                    for notice in notices.read_text("utf-8").splitlines():
                        tell_once(notice)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for execution in runs.values():
                execution.stop()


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
    failed = [f"failed/{Path(name).name}" for name in staged if name.endswith(".ipynb")]
    output.remove(folder, [*gone, *failed, records.NAME])
    for name, path in staged.items():
        path.replace(folder / name)
    if (folder / "failed").is_dir() and not any((folder / "failed").iterdir()):
        (folder / "failed").rmdir()
