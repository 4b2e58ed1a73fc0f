"""Digests, which tell whether code or data has changed."""

import hashlib
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

from distbias.files import PACKAGE


@cache
def code_digest(*parts: str) -> str:
    """A digest of some modules, of those of distbias that they lean on, and of the libraries.

    A module passes its `__file__`. With no parts, this is the digest of the whole package.
    """
    digest = hashlib.sha256(_libraries().encode())
    files = [file for part in parts or ["."] for file in _files(PACKAGE / part)]
    for file in files:  # it grows as imports are found
        source = file.read_text("utf-8")
        digest.update(source.encode())
        for module in re.findall(r"^ *(?:from|import) distbias\.([\w.]+)", source, re.MULTILINE):
            files += [found for found in _files(PACKAGE.joinpath(*module.split("."))) if found not in files]
    return digest.hexdigest()


@cache
def _files(part: Path) -> list[Path]:
    found = part.rglob("*.py") if part.is_dir() else [part.with_suffix(".py")]
    return sorted(file for file in found if "_bundled" not in file.relative_to(PACKAGE).parts)


@cache
def _libraries() -> str:
    return " ".join(map(version, ["numpy", "scipy", "scikit-learn"]))


def digest_of(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


@cache
def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
