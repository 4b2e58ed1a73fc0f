"""An output folder. We replace a file there only if we wrote it, and it is as we left it."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from filelock import FileLock, Timeout

from distbias.errors import InputError
from distbias.files import NOTEBOOKS, named, write_whole

# A line for each content that we have put under a name: its SHA-256, then the name.
LEDGER = ".distbias-files"


def foreign(folder: Path, names: Iterable[str]) -> list[str]:
    """Those of these files that are there, and are not ours."""
    lines = _entered(folder) or _without_ledger(folder)
    present = (name for name in names if os.path.lexists(folder / name))
    return [
        name
        for name in present
        if _line(name, _read(folder / name)) not in lines or (folder / name).is_symlink()
    ]


def check(folder: Path, names: Iterable[str]) -> None:
    """Refuse a folder in which writing these files would lose something."""
    names = list(names)
    for parent in {(folder / name).parent for name in names} | {folder}:
        if parent.exists() and not parent.is_dir():
            raise InputError(f"The output {parent} is a file. Name a folder.")
    found = foreign(folder, names)
    if found:
        more = f" and {len(found) - 5} more" if len(found) > 5 else ""
        raise InputError(
            f"{folder} holds {', '.join(found[:5])}{more}, which distbias did not write or which changed since, and "
            "this would replace that. Move it away, or choose another --output."
        )


def claim(folder: Path, files: Mapping[str, bytes]) -> None:
    """Enter files before they are put in place, so that a crash in between leaves none that we would not know."""
    entered = _entered(folder)
    known = entered or _without_ledger(folder)
    new = sorted(known.union(_line(*file) for file in files.items()) - entered)
    if new:
        with named(folder / LEDGER):
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / LEDGER).open("a", encoding="utf-8") as ledger:
                ledger.write("".join(f"\n{line}" for line in new))


def write(folder: Path, files: Mapping[str, bytes | str]) -> None:
    check(folder, files)
    contents = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    claim(folder, contents)
    for name, content in contents.items():
        write_whole(folder / name, content)


def write_for(folder: Path, files: Mapping[str, bytes | str], origin: str) -> None:
    """For a notebook that runs alone, and so has no record. The ledger notes the digest of its parameters."""
    entered = _entered(folder)
    for name in files:
        there = _line(f"{name} for ", _read(folder / name))
        origins = {line.removeprefix(there) for line in entered if line.startswith(there)}
        if origins and origin not in origins:
            raise InputError(
                f"{folder} holds {name} from a notebook with other parameters, and this would replace it. "
                "Choose another output, or delete that file."
            )
    write(folder, files)
    claim(folder, {f"{name} for {origin}": _read(folder / name) for name in files})


def remove(folder: Path, names: Iterable[str]) -> None:
    """Delete those of these files that are ours."""
    claim(folder, {})  # what shows the others to be ours may be about to go
    names = list(names)
    for name in set(names) - set(foreign(folder, names)):
        (folder / name).unlink(missing_ok=True)


def _line(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {name}"


def _entered(folder: Path) -> set[str]:
    return set(_read(folder / LEDGER).decode(errors="replace").splitlines())


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _without_ledger(folder: Path) -> set[str]:
    """The lines of a run or a sweep from the first release, which kept no ledger."""
    names = []
    if re.match(rb"setting,.*,table,", _read(folder / "sweep.csv")):
        names += ["sweep.csv", "sweep.png", "sweep.pdf"]
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        names += ["run.json", *chain(*json.loads(_read(folder / "run.json"))["files"].values())]
    return {_line(name, _read(folder / name)) for name in names if (folder / name).is_file()}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer to a folder at a time. The system frees the lock if its holder is killed."""
    check(folder, [])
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
