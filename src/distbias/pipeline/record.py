"""run.json: what a run was made from, which is enough to repeat it."""

import json
from pathlib import Path
from typing import Any

from distbias.digests import code_digest, digest_of
from distbias.errors import InputError
from distbias.evaluation.cache import versions
from distbias.files import NOTEBOOKS
from distbias.paper.inputs import Inputs
from distbias.paper.parameters import Parameters

FORMAT = 1
NAME = "run.json"
ORIGIN = ("parameters", "digests", "versions")

Record = dict[str, Any]


def describe(inputs: Inputs) -> Record:
    """The record of a run that has not yet made any file."""
    text = [sources(path) for path in sorted(NOTEBOOKS.glob("*.ipynb"))]
    return {
        "format": FORMAT,
        "parameters": Parameters.anchored(inputs.parameters.settings(), Path.cwd()),
        "digests": inputs.digests() | {"code": digest_of([code_digest(), text])},
        "versions": versions(),
        "files": {},  # for each notebook, the files that it wrote
    }


def sources(notebook: Path) -> list[str]:
    return ["".join(cell["source"]) for cell in json.loads(notebook.read_bytes())["cells"]]


def same_origin(a: Record, b: Record) -> bool:
    return all(a[key] == b[key] for key in ORIGIN)


def tag(record: Record) -> str:
    """A short name that only runs of the same origin share."""
    return digest_of([record[key] for key in ORIGIN])[:8]


def read(path: Path) -> Record:
    try:
        record = json.loads(path.read_text("utf-8"))
        newer = record["format"] > FORMAT
        if not newer and not all(isinstance(record[key], dict) for key in (*ORIGIN, "files")):
            raise TypeError
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is not a run's record, or is damaged. Move it away, or use another folder."
        ) from error
    if newer:
        raise InputError(
            f"{path} has format {record['format']}, and this version reads up to {FORMAT}. Upgrade distbias."
        )
    return record


def in_folder(folder: Path) -> Record | None:
    """The record of the run that a folder holds, if it holds one."""
    return read(folder / NAME) if (folder / NAME).exists() else None


def changes(then: Record, now: Record) -> list[str]:
    """What differs, parameters aside, between a record and a repeat of it."""
    kinds = {
        "data": "the data of {!r} has changed, or is read in another way",
        "confirmation": "the data of {!r} has changed",
        "metrics": "the metric {!r} has changed",
        "metric_inputs": "a file of the metric {!r} has changed",
    }
    notes = [
        words.format(name)
        for key, words in kinds.items()
        for name, digest in then["digests"].get(key, {}).items()
        if now["digests"][key].get(name, digest) != digest
    ]
    notes += [
        f"{name} was {old} and is {now['versions'].get(name)}"
        for name, old in then["versions"].items()
        if now["versions"].get(name, old) != old
    ]
    if then["digests"]["code"] != now["digests"]["code"]:
        notes.append("distbias's code has changed")
    return notes
