"""A student's notebook: the cells to run, where its checks belong, and its answers for the teacher to read."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from distbias.classroom.labs import DEFINED, Cell, Item, Lab, cells_of, is_answer


class Outcome(NamedTuple):
    problem: str  # for the student. It is empty if the check passed
    hidden: str  # what the whole check said


class Work:
    def __init__(self, lab: Lab, cells: list[Cell], texts: list[Cell] | None = None) -> None:
        """Written answers are taken from `texts`, if there are other copies than this one."""
        self.lab = lab
        self.code = [cell for cell in cells if cell.is_code]
        self.as_text = [cell for cell in cells if not cell.is_code and self.answered_in(cell)]
        self.prose = _prose(lab, texts or cells)
        self.own = self._own_code()

    def answered_in(self, cell: Cell) -> str:
        """The name of the lab's cell for the exercise that this one answers, if it does."""
        names = [self.lab.exercises.get(name) for name in DEFINED.findall(cell.source)]
        return cell.name if cell.name in self.lab.exercises.values() else next(filter(None, names), "")

    def _own_code(self) -> dict[str, list[str]]:
        """By the name of an answer's cell. Other code goes with the next answer, or else with the last."""
        own: dict[str, list[str]] = {}
        # A graded notebook has the master's checks.
        given = self.lab.released.cells + [cell for cell in self.lab.master.cells if not is_answer(cell)]
        forms = {""} | {_form(cell.source) for cell in given}
        cells = [cell for cell in self.code + self.as_text if _form(cell.source) not in forms]
        name = next(filter(None, map(self.answered_in, reversed(cells))), "")
        for cell in reversed(cells if name else []):
            name = self.answered_in(cell) or name
            own.setdefault(name, []).insert(0, cell.source)
        return own

    def is_blank(self) -> bool:
        return not self.own and not self.prose

    def steps(self, checks: list[Item]) -> Iterator[tuple[Cell, list[Item]]]:
        """Each cell to run, with the checks to try after it.

        The lab's set-up comes first, in case it was deleted, and an answer that a slip made text comes last.
        """
        set_up = next(cell for cell in cells_of(self.lab.released) if cell.is_code)
        yield set_up, []
        places = {item.name: self._places(item) for item in checks}
        for place, cell in enumerate(self.code + self.as_text):
            yield cell, [item for item in checks if place in places[item.name]]
        yield Cell("", True, ""), checks

    def _places(self, item: Item) -> list[int]:
        """Where its check stands. In case that was moved or deleted, the place of the answer's own cell too."""
        checking = re.compile(rf"(@check|own_work)\(({'|'.join(item.functions)})\b")
        stands = [
            k for k, cell in enumerate(self.code) if cell.name == item.name or checking.search(cell.source)
        ]
        answers = [k for k, cell in enumerate(self.code) if cell.name == self.lab.cell_of(item)]
        return stands[-1:] + [place for place in answers[:1] if [place + 1] != stands[-1:]]

    def answer_to(self, item: Item) -> str:
        """It is empty if there is none, and the same for two that differ only in layout and comments."""
        if item.is_check:
            return " ".join(map(_form, self.own.get(self.lab.cell_of(item), [])))
        return " ".join(self.prose.get(item.name, "").split())

    def notebook(self, outcomes: dict[str, Outcome]) -> nbformat.NotebookNode:
        """For the teacher: the lab with its hidden checks and rubrics, and with these answers."""
        notebook = nbformat.from_dict(self.lab.master)
        for cell, plain in zip(notebook.cells, cells_of(notebook), strict=True):
            if plain.name in outcomes:
                problem, hidden = outcomes[plain.name]
                cell.metadata.outcome = {"problem": problem, "hidden": hidden}
                text = f"Not passed. {hidden or problem}" if problem else "Passed."
                cell.outputs = [nbformat.v4.new_output("stream", name="stdout", text=text)]
            elif is_answer(cell):
                code = "\n\n\n".join(self.own.get(plain.name, []))
                cell.source = code or inert(self.prose.get(plain.name, ""))
        return notebook


@lru_cache(maxsize=1000)
def _form(code: str) -> str:
    """Its syntax, or the text itself if it has an error."""
    try:
        return " ".join(map(ast.dump, ast.parse(TransformerManager().transform_cell(code)).body))
    except Exception:  # IPython and Python refuse code in many ways
        return code


def inert(markdown: str) -> str:
    """Without HTML, whose scripts would run in the marker's browser. A space undoes a tag, and spares `$p<n$`."""
    markdown = re.sub(r"""<img\s[^<>]*?src=["']([^"'<>]*)["'][^<>]*>""", r"![](\1)", markdown)
    markdown = re.sub(r"<br */?>", "  \n", markdown)
    markdown = markdown.replace("attachment:", "attachment :")  # a link to one that is lost stops nbconvert
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)


def _prose(lab: Lab, cells: list[Cell]) -> dict[str, str]:
    """For each written answer: its own cell, and any other words from its question to the lab's next text."""
    opens: dict[str, str | None] = {}  # by a text cell's name and by its first line: the answer that follows
    answer = None
    given = {"YOUR ANSWER HERE"}
    for cell, plain in reversed(list(zip(lab.master.cells, cells_of(lab.master), strict=True))):
        if plain.is_code:
            continue
        if is_answer(cell):
            opens[plain.name] = answer = plain.name
        else:
            opens[plain.name] = opens[plain.source.partition("\n")[0]] = answer
            answer = None
            given.update(map(str.strip, plain.source.splitlines()))
    found: dict[str, dict[str, None]] = {}
    for each in cells:
        known = [key for key in (each.name, each.source.partition("\n")[0]) if key in opens]
        answer = opens[known[0]] if known else answer
        if answer and (known or not each.is_code or _is_prose(each)):
            lines = [
                line for line in each.source.splitlines() if not line.strip() or line.strip() not in given
            ]
            text = "\n".join(lines).replace("YOUR ANSWER HERE", "").strip()
            if text:
                found.setdefault(answer, {})[text] = None
    return {name: "\n\n".join(texts) for name, texts in found.items()}


def _is_prose(cell: Cell) -> bool:
    """Words typed into a code cell, as they are or as comments."""
    return _form(cell.source) in ("", cell.source) and not DEFINED.search(cell.source)
