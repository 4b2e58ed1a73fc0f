"""A page of feedback for each lab of each student, and one zip of them for the platform."""

import io
import re
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import jinja2
import nbformat
from nbconvert.filters import markdown2html
from nbgrader.api import Gradebook

from distbias.classroom.book import comment_on, marked, penalty_of
from distbias.classroom.labs import Item, Lab, cells_of
from distbias.classroom.register import Handed, Register
from distbias.classroom.submissions import Upload
from distbias.classroom.work import inert
from distbias.files import write_whole

RUBRIC = re.compile(
    r"^[^\n]*BEGIN MARK SCHEME[^\n]*$(.*?)^[^\n]*END MARK SCHEME[^\n]*$", re.MULTILINE | re.DOTALL
)
PAGE = jinja2.Template(Path(__file__).with_name("feedback.html").read_text("utf-8"), autoescape=True)


def name_for(upload: Upload) -> str:
    """A platform knows its student by the folder, or by how the name of the file begins."""
    top = PurePosixPath(upload.parts[0])
    if len(upload.parts) == 1:
        return f"{top.stem}.html"
    return f"{top.stem}_{upload.lab}.html" if top.suffix.lower() == ".zip" else f"{top}/{upload.lab}.html"


def write_feedback(
    book: Gradebook, register: Register, labs: list[Lab], zipped: list[Lab], reveal: bool
) -> None:
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for student, entry in register.students.items():
            for lab in labs:
                notebook = marked(book, lab, student)
                if not notebook or not lab.path("autograded", student).exists():
                    continue
                page = _page(notebook, lab, student, reveal)
                write_whole(lab.path("feedback", student).with_suffix(".html"), page)
                name = entry.labs.get(lab.name, Handed()).came_as
                if name in archive.namelist():  # two labs came under one name
                    name = name.replace(".html", f"_{lab.name}.html")
                if lab in zipped:
                    archive.writestr(name or f"{student}/{lab.name}.html", page)
    write_whole(labs[0].course / "feedback.zip", packed.getvalue())


def _page(notebook: Any, lab: Lab, student: str, reveal: bool) -> str:
    graded = nbformat.read(lab.path("autograded", student), 4)
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in graded.cells}
    sources = {cell.name: cell.source for cell in cells_of(graded)}
    grades = {grade.name: grade for grade in notebook.grades}
    rows = []
    for item in lab.items:
        outcome = cells[item.name].metadata.get("outcome", {}) if item.name in cells else {}
        comment = comment_on(notebook, item)
        row = {"item": item, "grade": grades[item.name], "comment": comment.manual_comment if comment else ""}
        row["words"] = _words(item, grades[item.name], outcome)
        if item.is_check:
            row["code"] = sources.get(lab.cell_of(item), "")
            row["hidden"] = outcome.get("hidden", "")
        else:
            row["question"] = markdown2html(RUBRIC.sub(r"\1" if reveal else "", item.text).partition("\n")[2])
            row["answer"] = markdown2html(inert(sources.get(item.name, "")))
        rows.append(row)
    title = lab.released.cells[0].source.partition("\n")[0].lstrip("# ")
    return PAGE.render(title=title, notebook=notebook, penalty=penalty_of(notebook), rows=rows, reveal=reveal)


def _words(item: Item, grade: Any, outcome: dict[str, str]) -> str:
    if grade.manual_score is not None:
        return "Marked by hand."
    if grade.auto_score is None:
        return "Not marked yet."
    if not item.is_check:
        return "There is no answer."
    return "Passed." if grade.auto_score else outcome.get("problem", "It did not pass its check.")
