"""Write what the docs and the notebooks' first cells repeat of the code and of figures/. `make docs` runs this."""

import inspect
import re
import textwrap
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd

from distbias import __version__
from distbias.metrics import BUILT_IN, CATALOGUE
from distbias.metrics.other_names import OTHER_NAMES
from distbias.paper.parameters import Parameters

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
LIMITS = [("ge", "from"), ("gt", "over"), ("le", "to"), ("lt", "under")]


def table(header: list[str], rows: Any) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def written(part: str) -> str:
    """As chapter 11 wrote it."""
    return textwrap.fill(
        pd.read_csv(ROOT / "figures" / "summary.csv", index_col="part").loc[part, "text"], 120
    )


def verdict() -> str:
    return written("verdict")


def answer() -> str:
    return written("answer")


def abstract() -> str:
    return written("abstract")


def metrics() -> str:
    rows = []
    for name, function in BUILT_IN.items():
        definition = " ".join((inspect.getdoc(function) or "").split())
        entry = CATALOGUE[name]
        arguments = list(inspect.signature(function).parameters.values())[4:]
        shown = name + "".join(f"({each.name}={each.default})" for each in arguments)
        rows.append(
            [
                f"`{shown}`",
                definition,
                "yes" if hasattr(function, "__wrapped__") else "",
                entry.family,
                entry.source,
            ]
        )
    return table(["Name", "Definition", "One-sided", "Family", "Source"], rows)


def other_names() -> str:
    rows = [(", ".join(f"`{name}`" for name in names), f"`{ours}`") for ours, names in OTHER_NAMES.items()]
    return table(["For", "Use"], rows)


def default(name: str) -> str:
    value = Parameters.model_fields[name].default
    if isinstance(value, list) and len(value) > 2:
        return f"the {len(value)} from {value[0]} to {value[-1]}"
    return "none" if value in (None, "", []) else str(value)


def kind(name: str) -> str:
    """A plain type. papermill cannot read a union or a Literal."""
    field = Parameters.model_fields[name]
    return (
        ("str" if name == "class_weight" else "int")
        if field.default is None
        else type(field.default).__name__
    )


def first_cell(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    return next(cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))


def declared(notebook: nbformat.NotebookNode) -> list[str]:
    return re.findall(r"^(\w+)(?::| =)", first_cell(notebook).source, re.MULTILINE)


def with_first_cell(path: Path) -> str:
    """The cell chooses its parameters, and `Parameters` gives each its type, meaning and default."""
    notebook = nbformat.read(path, 4)
    lines = [
        "from distbias.paper.run import UNSET",
        "",
        "# To set a parameter, put a value in place of UNSET.",
    ]
    for name in declared(notebook):
        meaning = str(Parameters.model_fields[name].description).replace("`", "")
        lines.append(f"{name}: {kind(name)} = UNSET  # {meaning}. Default: {default(name)}")
    first_cell(notebook).source = "\n".join(lines)
    return nbformat.writes(notebook) + "\n"


def parameters() -> str:
    chapters = {str(int(path.name[:2])): declared(nbformat.read(path, 4)) for path in NOTEBOOKS}
    rows = []
    in_chapters = [name for names in chapters.values() for name in names]
    for name in dict.fromkeys([*in_chapters, *Parameters.model_fields]):
        field = Parameters.model_fields[name]
        used = [key for key, names in chapters.items() if name in names]
        limits = [
            f"{words} {getattr(each, key):,}"
            for each in field.metadata
            for key, words in LIMITS
            if hasattr(each, key)
        ]
        unbroken = len(used) > 2 and int(used[-1]) - int(used[0]) == len(used) - 1
        where = f"{used[0]}–{used[-1]}" if unbroken else ", ".join(used)
        rows.append([f"`{name}`", str(field.description), default(name), ", ".join(limits), where])
    return table(["Name", "Meaning", "Default", "Limits", "Chapters"], rows)


def with_part(page: str, name: str, text: str) -> str:
    before, start, rest = page.partition(f"<!-- {name} -->\n")
    return f"{before}{start}{text}\n{rest[rest.index(f'<!-- end of {name} -->') :]}"


def generated() -> dict[Path, str]:
    """What each file should hold."""
    parts = {
        "README.md": [answer],
        "docs/index.md": [verdict, abstract],
        "docs/metrics.md": [metrics, other_names],
        "docs/parameters.md": [parameters],
    }
    pages = {}
    for page, writers in parts.items():
        text = (ROOT / page).read_text("utf-8")
        for part in writers:
            text = with_part(text, part.__name__, part())
        pages[ROOT / page] = text
    citation = ROOT / "CITATION.cff"
    pages[citation] = re.sub(r"(?m)^version: .*", f"version: {__version__}", citation.read_text("utf-8"))
    return pages | {path: with_first_cell(path) for path in NOTEBOOKS}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
