"""The students' wheel: this installation, without the notebooks and without the teachers' modules."""

import hashlib
import re
from base64 import urlsafe_b64encode
from importlib.metadata import distribution
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from distbias import __version__
from distbias.files import BUNDLED, DATA, PACKAGE

# Of this folder. The others have the solutions as templates, or need nbgrader.
FOR_STUDENTS = "__init__ checks formats"
FOR_MARKING = (
    f"{FOR_STUDENTS} gradescope kernel labs markers marking plain preload sandbox shell submissions work"
)
ABOUT = ["METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE", "licenses/data/README.md"]
# A version of its own, or pip would keep an earlier distbias in its place.
VERSION = f"{__version__}+students"
NAME = f"distbias-{VERSION}-py3-none-any.whl"


def write_wheel(target: Path | IO[bytes], classroom: str) -> None:
    """Written directly, because an installed distbias has no project for a build tool to work on."""
    modules = [path for path in PACKAGE.rglob("*.py") if not path.is_relative_to(PACKAGE / "_bundled")]
    modules += [PACKAGE / "__init__.pyi", PACKAGE / "compare" / "report.html"]
    files = {
        f"distbias/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in modules
        if path.parent.name != "classroom" or path.stem in classroom.split()
    }
    for path in [DATA / "README.md", *DATA.rglob("*.csv*")]:
        files[f"distbias/_bundled/{path.relative_to(BUNDLED).as_posix()}"] = path.read_bytes()
    files |= {f"distbias-{VERSION}.dist-info/{name}": text.encode() for name, text in _about().items()}
    record = f"distbias-{VERSION}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in sorted(files.items())]
    files[record] = "\n".join([*lines, f"{record},,\n"]).encode()
    with ZipFile(target, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)


def _about() -> dict[str, str]:
    installed = distribution("distbias")
    about = {name: installed.read_text(name) or "" for name in ABOUT}
    about["METADATA"] = re.sub(r"(?m)^Version: .*", f"Version: {VERSION}", about["METADATA"], count=1)
    return about


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
