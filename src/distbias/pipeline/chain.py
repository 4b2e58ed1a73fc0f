"""Run notebooks in order into a folder, which changes only once they have all succeeded."""

import json
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from distbias.errors import InputError, RunFailure, unknown
from distbias.files import NOTEBOOKS, write_whole
from distbias.pipeline import record as records
from distbias.pipeline.execute import CellFailure, execute
from distbias.pipeline.inputs import Inputs
from distbias.pipeline.parameters import Parameters
from distbias.pipeline.record import Record


def choose(names: Sequence[object]) -> list[str]:
    """The notebooks meant by names such as 4, 04, single_rule or 04_single_rule.ipynb. None means all."""
    known, chosen = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")), set()
    for name in names:
        stem = Path(str(name)).name.removesuffix(".ipynb")
        matches = [each for each in known if stem.zfill(2) in (each, *each.split("_", 1))]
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
        for leftover in folder.glob(".partial-*"):
            shutil.rmtree(leftover, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder, ignore_cleanup_errors=True) as name:
            stage, files = Path(name).resolve(), {}
            for step, notebook in enumerate(notebooks, 1):
                started = time.monotonic()
                files[notebook] = _run_one(notebook, parameters, stage, folder)
                if not quiet:
                    seconds = time.monotonic() - started
                    print(f"[{step}/{len(notebooks)}] {notebook} ({seconds:.0f} s)", file=sys.stderr)
            if not records.same_origin(record, now := records.describe(Inputs(parameters))):
                changed = "; ".join(records.changes(record, now)) or "a table's names have changed"
                raise RunFailure(f"Since the run was planned, {changed}. Nothing was written; run it again.")
            whole = record | {"files": dict(sorted((others | files).items()))}
            write_whole(stage / records.NAME, json.dumps(whole, indent=2, ensure_ascii=False) + "\n")
            stale = [file for name in notebooks for file in old["files"].get(name, [])]
            _publish(stage, folder, [file for made in files.values() for file in made], stale)


def _run_one(notebook: str, parameters: Parameters, stage: Path, folder: Path) -> list[str]:
    """Execute a notebook on the stage. Returns the files that it made."""
    before, target = set(stage.glob("*/*")), stage / "notebooks" / f"{notebook}.ipynb"
    try:
        execute(NOTEBOOKS / target.name, target, parameters.changed(), stage)
    except CellFailure as failure:
        kept = folder / "failed" / target.name
        kept.parent.mkdir(exist_ok=True)
        target.replace(kept)
        raise RunFailure(f"{notebook} failed: {failure}\nThe partial notebook is {kept}") from failure
    return sorted(path.relative_to(stage).as_posix() for path in set(stage.glob("*/*")) - before)


def _publish(stage: Path, folder: Path, files: list[str], stale: list[str]) -> None:
    """Only renames happen here. The record goes first and returns last, so a folder with one is whole."""
    for part in ("notebooks", "figures"):
        (folder / part).mkdir(exist_ok=True)
    (folder / records.NAME).unlink(missing_ok=True)
    for file in map(Path, set(stale) - set(files)):
        if file.parent.name in ("notebooks", "figures"):
            (folder / file.parent.name / file.name).unlink(missing_ok=True)
    for name in [*files, records.NAME]:
        (stage / name).replace(folder / name)
    for name in files:
        (folder / "failed" / Path(name).name).unlink(missing_ok=True)
    if (folder / "failed").is_dir() and not any((folder / "failed").iterdir()):
        (folder / "failed").rmdir()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer to a folder at a time. The system frees the lock if its holder is killed."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"The output {folder} is a file. Name a folder.")
    if (folder / "notebooks").resolve() == NOTEBOOKS.resolve():
        raise InputError("That output would rewrite the project's own notebooks. `make paper` does that.")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another run that is writing to {folder}", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
