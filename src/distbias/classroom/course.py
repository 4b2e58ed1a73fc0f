"""Write an nbgrader course, whole or not at all."""

import json
import os
import secrets
import shlex
import shutil
import subprocess
import sys
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import nbformat

from distbias import __version__
from distbias.classroom import wheel
from distbias.classroom.config import CONFIG, require_nbgrader
from distbias.classroom.formats import FORMAT
from distbias.classroom.variant import variant
from distbias.errors import InputError
from distbias.files import NOTEBOOKS

ASSIGNMENT = "bias"
MASTERS = NOTEBOOKS / "assignment"


def write_course(folder: Path, seed: int | None = None, *, separate: bool = False) -> str:
    """Write the course and the student's version into a new or empty folder. Returns a text to print.

    Without a `seed`, a secret one is drawn. With `separate`, each lab is an assignment of its own.
    """
    which = (
        "a secret seed, kept in course.json" if seed is None else f"seed {seed}, which a student could guess"
    )
    seed = secrets.randbits(128) if seed is None else seed
    if isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed is a whole number, 0 or more, not {seed!r}.")
    require_nbgrader()
    try:
        _write_whole(folder, int(seed), separate)
    except OSError as error:
        raise InputError(f"Cannot write a course at {folder}: {error.strerror or error}.") from error
    return (
        f"Wrote an nbgrader course with {which}.\n"
        f"  Hand out:     {folder / 'release'} (the labs, a wheel and a handout)\n"
        f"  Keep private: all the rest. Start with {folder / 'notes.md'}\n"
        "On Gradescope, upload the autograder's zip that lies there too.\n"
        "To grade a folder with a subfolder for each student, or a learning platform's zip:\n"
        f"  distbias grade {shlex.quote(str(folder))} SUBMISSIONS"
    )


def _write_whole(folder: Path, seed: int, separate: bool) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and a course never overwrites anything. Name a new folder.")
    # Build on the same disk, so that the last step only renames.
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    with TemporaryDirectory(prefix=".distbias-", dir=nearest) as scratch:
        with TemporaryDirectory() as plain:  # nbgrader takes brackets in a path for a pattern
            _write_sources(Path(plain), seed, separate)
            _generate_release(Path(plain))
            shutil.copytree(plain, scratch, dirs_exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)  # an empty one is kept, since the user's shell may be in it
        for entry in list(Path(scratch).iterdir()):
            entry.rename(folder / entry.name)


def _write_sources(course: Path, seed: int, separate: bool) -> None:
    for name in ("exchange", "submitted"):
        (course / name).mkdir(parents=True)
    (course / "nbgrader_config.py").write_text(CONFIG, encoding="utf-8")
    record = {"format": FORMAT, "distbias": __version__, "seed": seed}
    (course / "course.json").write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    shutil.copyfile(MASTERS / "notes.md", course / "notes.md")
    for master in sorted(MASTERS.glob("*.ipynb")):
        source = course / "source" / (f"lab{master.name[0]}" if separate else ASSIGNMENT)
        source.mkdir(parents=True, exist_ok=True)
        nbformat.write(variant(nbformat.read(master, as_version=4), seed), source / master.name)


def _generate_release(course: Path) -> None:
    for source in sorted((course / "source").iterdir()):
        command = [sys.executable, "-m", "nbgrader", "generate_assignment", source.name]
        command.append(f"--config={course / 'nbgrader_config.py'}")  # and none of the teacher's own
        utf8 = os.environ | {"PYTHONUTF8": "1"}
        result = subprocess.run(command, cwd=course, env=utf8, capture_output=True, encoding="utf-8")
        if result.returncode:
            last_lines = "\n".join(result.stderr.splitlines()[-5:])
            raise InputError(
                f"nbgrader could not make the student's version. Nothing was written.\n{last_lines}"
            )
        _write_autograder(course, source.name)
    wheel.write_wheel(course / "release" / wheel.NAME, wheel.FOR_STUDENTS)
    handout = (MASTERS / "handout.md").read_text("utf-8").replace("WHEEL", wheel.NAME)
    (course / "release" / "handout.md").write_text(handout, "utf-8")


def _write_autograder(course: Path, assignment: str) -> None:
    """Gradescope's zip for one assignment."""
    name = "autograder.zip" if assignment == ASSIGNMENT else f"autograder-{assignment}.zip"
    with ZipFile(course / name, "w", ZIP_DEFLATED) as archive:
        for script in (MASTERS / "gradescope").iterdir():
            entry = ZipInfo(script.name)
            entry.create_system = 3  # Unix, so that its mode counts
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, script.read_text("utf-8"))
        for path in [
            course / "course.json",
            course / "gradebook.db",
            *course.glob(f"*/{assignment}/*.ipynb"),
        ]:
            archive.write(path, path.relative_to(course))
        with archive.open(wheel.NAME, "w") as target:
            wheel.write_wheel(target, wheel.FOR_MARKING)
