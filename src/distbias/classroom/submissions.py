"""The files in a folder or a learning platform's zip, and which lab each is. Nothing is unpacked or changed."""

import io
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from distbias.classroom.labs import Cell, Lab, cells_of
from distbias.errors import InputError

MOST_UNPACKED = 10**9
MOST_IN_A_FILE = 50 * 10**6
MOST_FILES = 100_000
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "Thumbs.db", "desktop.ini"}
NO_NOTEBOOK = "not a notebook"
NO_LAB = "none of the labs"
UNKNOWN = datetime.min.replace(tzinfo=UTC)


class File(NamedTuple):
    parts: tuple[str, ...]  # a folder's last is empty
    saved: datetime
    size: int
    read: Callable[[], bytes] | None  # a link out of the student's folder is not read


class Upload(NamedTuple):
    parts: tuple[str, ...]
    saved: datetime  # the file's own time, which may be that of its download
    lab: str  # empty if it is none of them
    cells: list[Cell]
    problem: str = ""
    text: bytes = b""  # of a .txt or .py file
    modules: Mapping[str, bytes] = {}  # the .py files beside a notebook
    sent: datetime | None = None  # when it was handed in, if the export says
    late: bool = False  # if the export says

    @property
    def is_work(self) -> bool:
        return self.problem != NO_NOTEBOOK


def read_uploads(path: Path, labs: list[Lab]) -> list[Upload]:
    """Oldest first."""
    if path.is_dir():
        return list(_uploads(_in_folder(path), labs))
    if not path.is_file():
        raise InputError(f"There is no folder or zip at {path}.")
    with path.open("rb") as file:
        return list(_uploads(_in_zip(file, str(path)), labs))


def with_modules(uploads: list[Upload], prefix: str = "") -> list[Upload]:
    """One student's files, each with the .py files in and below its folder, less a platform's `prefix`."""
    modules: dict[tuple[str, ...], dict[str, bytes]] = defaultdict(dict)
    for each in uploads:
        for depth in range(len(each.parts)):
            name = re.sub(f"^{prefix}", "", "/".join(each.parts[depth:]))
            if re.fullmatch(r"(\w{1,50}/){,3}\w{1,50}\.py", name):
                modules[each.parts[:depth]][name] = each.text
    return [each._replace(modules=modules[each.parts[:-1]]) for each in uploads]


def _clutter(parts: Iterable[str]) -> bool:
    return any(part.startswith(".") or part in CLUTTER for part in parts)


def _in_folder(folder: Path) -> Iterator[File]:
    for top in folder.iterdir():
        for path in [top, *top.rglob("*")] if not _clutter([top.name]) else []:
            parts = path.relative_to(folder).parts
            if path.is_dir() and not _clutter(parts):
                yield File((*parts, ""), UNKNOWN, 0, None)
            elif path.is_file() and not _clutter(parts):
                is_own = not path.is_symlink() or path == top or path.resolve().is_relative_to(top.resolve())
                saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
                yield File(parts, saved, path.stat().st_size, path.read_bytes if is_own else None)


def _in_zip(file: IO[bytes], name: str) -> list[File]:
    """A folder's last part is empty."""
    try:
        archive = ZipFile(file)
    except BadZipFile:
        raise InputError(f"{name} is neither a folder nor a whole zip.") from None
    members = archive.infolist()
    if len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_UNPACKED:
        raise InputError(
            f"{name} unpacks past the limit of {MOST_UNPACKED / 1e9:g} GB and {MOST_FILES:,} files. "
            "If you trust it, unpack it and name the folder."
        )
    files = []
    for member in members:
        path = PureWindowsPath(member.filename)  # either slash parts it
        if path.anchor or ".." in path.parts:
            raise InputError(f"{name} would unpack outside its folder: it holds {member.filename!r}.")
        if not _clutter(path.parts):
            parts = path.parts + ("",) * member.is_dir()
            files.append(
                File(parts, _zip_time(member.date_time), member.file_size, partial(archive.read, member))
            )
    return files


def _zip_time(time: tuple[int, int, int, int, int, int]) -> datetime:
    """A zip that keeps no times says 1980, or a day that does not exist."""
    try:
        return datetime(*time).astimezone(UTC) if time[0] > 1980 else UNKNOWN
    except ValueError:
        return UNKNOWN


def _uploads(files: Iterable[File], labs: list[Lab], nested: bool = False) -> Iterator[Upload]:
    for file in sorted(files, key=lambda file: (file.saved, file.parts)):
        parts = tuple(
            unicodedata.normalize("NFC", part.encode(errors="replace").decode()) for part in file.parts
        )
        name = parts[-1].lower()
        named = next((lab.name for lab in labs if re.search(lab.pattern, name)), "")
        unread = Upload(parts, file.saved, named, [], NO_NOTEBOOK)
        zipped = name.endswith(".zip") and not nested
        if not zipped and ".ipynb" not in name and not name.endswith((".json", ".txt", ".py")):
            yield unread
        elif file.read is None:
            yield unread._replace(problem="a link to another's file")
        elif file.size > MOST_IN_A_FILE:
            yield unread._replace(problem=f"over {MOST_IN_A_FILE // 10**6} MB")
        else:
            content = b""
            try:
                content = file.read()
                yield from _zipped(unread, content, labs) if zipped else [_notebook(unread, content, labs)]
            except Exception:  # whatever is wrong with one student's file, the others go on
                if name.endswith((".zip", ".ipynb")):
                    yield unread._replace(problem="damaged")
                else:
                    yield unread._replace(text=content)


def _zipped(outer: Upload, content: bytes, labs: list[Lab]) -> list[Upload]:
    inside = _uploads(_in_zip(io.BytesIO(content), outer.parts[-1]), labs, nested=True)
    return [each._replace(parts=outer.parts + each.parts, saved=outer.saved) for each in inside]


def _notebook(unread: Upload, content: bytes, labs: list[Lab]) -> Upload:
    cells = cells_of(json.loads(content))
    nearest = max(labs, key=lambda lab: lab.likeness(cells))
    lab = nearest.name if nearest.likeness(cells) else unread.lab
    return unread._replace(lab=lab, cells=cells, problem="" if lab else NO_LAB)
