"""Results, as plain arrays, stored under a digest of everything that they depend on."""

import io
import os
import platform
import zlib
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from distbias import __version__
from distbias.digests import code_digest, digest_of
from distbias.errors import tell_once
from distbias.files import cache_folder, write_whole
from distbias.metrics.checked import Checked

TURN = "DISTBIAS_TURN"  # how the names of locks begin, when chapters run side by side
CROWDED = "DISTBIAS_CROWDED"  # a file that is there while every core has a chapter, and more are waiting
PACKAGES = (
    "numpy", "scipy", "pandas", "scikit-learn", "numba", "pyarrow", "sympy", "matplotlib", "papermill",
)  # fmt: skip
Arrays = dict[str, np.ndarray]
_in_memory: dict[Path, bytes] = {}  # the results of users' metrics, and what the disk would not take


def versions() -> dict[str, str]:
    return {"distbias": __version__, "python": platform.python_version()} | {
        name: version(name) for name in PACKAGES
    }


class Entry(NamedTuple):
    name: str
    lasting: bool  # whether it outlives this process

    @property
    def path(self) -> Path:
        return cache_folder() / "results" / self.name[:1] / self.name[1:]


def entry(metrics: Collection[Checked], *depends_on: object) -> Entry | None:
    """Where a result of these metrics is kept. Nowhere, if one has no digest."""
    digests = [metric.digest for metric in metrics]
    if None in digests:
        return None
    name = digest_of([code_digest("metrics"), *digests, *depends_on])[:34]
    return Entry(name, all(metric.lasting for metric in metrics))


def load(entry: Entry | None) -> Arrays | None:
    """The stored result, or None if there is none that can be read. zlib's checksum shows any damage."""
    if entry is None:
        return None
    try:
        content = _in_memory.get(entry.path) or entry.path.read_bytes()
        record = np.load(io.BytesIO(zlib.decompress(content)), allow_pickle=False)[entry.name]
        return {name: record[name].copy() for name in record.dtype.names}
    except Exception:  # a file that is not ours can fail in any way
        return None


def store(entry: Entry | None, result: Arrays) -> None:
    """Keep the arrays as one numpy record under the entry's name. That loads faster than an npz."""
    if entry is None:
        return
    fields = [(name, array.dtype, array.shape) for name, array in result.items()]
    record = np.array((tuple(result.values()),), dtype=[(entry.name, fields)])
    file = io.BytesIO()
    np.save(file, record, allow_pickle=False)
    content = zlib.compress(file.getvalue(), 1)
    if not entry.lasting:
        _in_memory[entry.path] = content
        return
    try:
        write_whole(entry.path, content)
    except OSError as error:
        _in_memory[entry.path] = content
        tell_once(
            f"The cache in {cache_folder()} cannot be written ({error.strerror}), so results are not kept for "
            "later. Set DISTBIAS_CACHE to a folder that can be."
        )


def turn(work: str) -> AbstractContextManager[Any]:
    """Only one chapter at a time does this work, and what it stores the next need not compute."""
    return FileLock(f"{os.environ[TURN]}-{work}") if TURN in os.environ else nullcontext()


def crowded() -> bool:
    return CROWDED in os.environ and Path(os.environ[CROWDED]).exists()


def remember(entry: Entry | None, compute: Callable[[], Arrays]) -> Arrays:
    with turn(entry.name) if entry and entry.lasting else nullcontext():
        result = load(entry)
        if result is None:
            result = compute()
            store(entry, result)
    return result
