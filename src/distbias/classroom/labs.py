"""The labs of a stored course, and notebooks as plain cells."""

import ast
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import nbformat

from distbias.classroom.formats import require_format
from distbias.errors import InputError

DEFINED = re.compile(r"^(?:def |(?=\w+ *=))(\w+)", re.MULTILINE)
HEADING = re.compile(r"^### (.*?)(?: \(\d+ marks?\))?$", re.MULTILINE)
PICTURE = re.compile(r"""(?<=[(<"'])attachment:((?:[^"<>()\n]|\(\w*\))*)(?<! )""")


class Cell(NamedTuple):
    name: str  # nbgrader's, or else the notebook's own; editors may lose both
    is_code: bool
    source: str


def cells_of(notebook: dict[str, Any]) -> list[Cell]:
    """Not through nbformat, whose schema Colab, VS Code and copied cells all break in harmless ways."""
    cells = []
    for cell in notebook["cells"]:
        about = cell.get("metadata") or {}
        name = (about.get("nbgrader") or {}).get("grade_id") or cell.get("id") or about.get("id") or ""
        source = "".join(cell.get("source") or "").replace("\r\n", "\n").encode(errors="replace").decode()
        is_code = cell.get("cell_type") == "code"
        cells.append(Cell(str(name), is_code, source if is_code else _with_pictures(source, cell)))
    return cells


def _with_pictures(source: str, cell: dict[str, Any]) -> str:
    """Attached pictures go into the text itself, so that they follow it wherever it is put."""

    def address(match: re.Match[str]) -> str:
        attached = cell.get("attachments") or {}
        name = match[1].strip(" '")
        for kind, content in (attached.get(name) or attached.get(unquote(name)) or {}).items():
            return f"data:{kind};base64,{''.join(''.join(content).split())}"
        return f"missing-{quote(name)}"

    return PICTURE.sub(address, source)


def _names_in(code: str) -> set[str]:
    return {each.id for each in ast.walk(ast.parse(code)) if isinstance(each, ast.Name)}


def is_answer(cell: nbformat.NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


class Item(NamedTuple):
    """What earns marks: a check, or a written answer."""

    name: str  # of its cell
    title: str
    points: float
    is_check: bool
    text: str  # the check, or the question with its rubric
    functions: list[str]  # the student's, which the check tests


@dataclass(frozen=True)
class Lab:
    course: Path
    assignment: str
    name: str

    def path(self, stage: str, student: str = "") -> Path:
        return self.course / stage / student / self.assignment / f"{self.name}.ipynb"

    @cached_property
    def released(self) -> nbformat.NotebookNode:
        return nbformat.read(self.path("release"), 4)

    @cached_property
    def master(self) -> nbformat.NotebookNode:
        return nbformat.read(self.path("source"), 4)

    @cached_property
    def exercises(self) -> dict[str, str]:
        """What students are to define, with the name of its cell."""
        answers = [cell for cell in self.master.cells if is_answer(cell) and cell.cell_type == "code"]
        return {
            name: cell.metadata.nbgrader.grade_id for cell in answers for name in DEFINED.findall(cell.source)
        }

    @cached_property
    def items(self) -> list[Item]:
        items = []
        title = ""
        question = ""
        for cell in self.master.cells:
            about = cell.metadata.get("nbgrader", {})
            if cell.cell_type == "markdown" and not is_answer(cell) and HEADING.search(cell.source):
                title = HEADING.findall(cell.source)[-1]
                question = cell.source
            if not about.get("points"):
                continue
            is_check = cell.cell_type == "code" and not is_answer(cell)
            text = cell.source if is_check else question
            used = _names_in(text) if is_check else set()
            tested = [name for name in self.exercises if name in used]
            items.append(Item(about.grade_id, title, about.points, is_check, text, tested))
        return items

    @cached_property
    def checks(self) -> list[Item]:
        return [item for item in self.items if item.is_check]

    def cell_of(self, item: Item) -> str:
        """The name of the cell that holds the answer."""
        return self.exercises[item.functions[0]] if item.functions else item.name

    def likeness(self, cells: list[Cell]) -> int:
        names = {name for cell in cells for name in [cell.name, *DEFINED.findall(cell.source)]}
        title = self.released.cells[0].source.partition("\n")[0]
        return len(names & set(self.exercises)) + 3 * any(cell.source.startswith(title) for cell in cells)

    @property
    def pattern(self) -> str:
        """How the names of files and folders refer to it: 1_metrics, metrics or Lab 1."""
        number, _, words = map(re.escape, self.name.partition("_"))
        return f"(?i:(?:{number}_)?{words or number}|lab[ _-]?{number})"


def labs_of(course: Path) -> list[Lab]:
    try:
        require_format(json.loads((course / "course.json").read_bytes())["format"])
    except (OSError, json.JSONDecodeError, KeyError, TypeError):
        raise InputError(f"{course} is no course: it has no readable course.json.") from None
    labs = [Lab(course, path.parent.name, path.stem) for path in sorted(course.glob("source/*/*.ipynb"))]
    needed = [course / "gradebook.db", course / "source", *(lab.path("release") for lab in labs)]
    lost = [path for path in needed if not path.exists()]
    if lost:
        raise InputError(
            f"The course lacks {lost[0]}. Restore it, or run `nbgrader generate_assignment` there."
        )
    return labs
