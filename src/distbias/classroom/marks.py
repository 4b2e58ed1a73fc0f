"""marks.csv, which is made from the gradebook and the register."""

from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from nbgrader.api import Gradebook

from distbias.classroom.book import apply_lateness, marked, penalty_of
from distbias.classroom.labs import Lab
from distbias.classroom.register import Entry, Handed, Register, digest
from distbias.files import write_whole
from distbias.plots.tables import to_csv

PARTS = ["code", "written", "penalty", "waiting"]


def marks_of(book: Gradebook, register: Register, labs: list[Lab], policy: Any) -> pd.DataFrame:
    """A row for each student, by nbgrader's ID."""
    # A lab is due once anyone has handed in a part of its assignment.
    due = {lab.assignment for lab in labs for each in register.students.values() if lab.name in each.labs}
    due |= {each.name for each in book.assignments if each.num_submissions}
    open_labs = [lab for lab in labs if lab.assignment in due] or labs
    rows = {
        key: _row(book, key, entry, open_labs, policy)
        for key, entry in sorted(register.students.items(), key=lambda item: item[1].name.casefold())
    }
    book.db.commit()
    columns = ["student", "total", "status", *(lab.name for lab in labs), "platform_id", *PARTS]
    return pd.DataFrame(list(rows.values()), list(rows), columns)


def _row(book: Gradebook, key: str, entry: Entry, labs: list[Lab], policy: Any) -> dict[str, Any]:
    row: dict[str, Any] = dict.fromkeys([*PARTS, *(lab.name for lab in labs)], 0.0)
    notes = []
    for lab in labs:
        handed = entry.labs.get(lab.name, Handed())
        problems = handed.problems + handed.unread
        notebook = marked(book, lab, key)
        if notebook:
            if not problems and not notebook.score:
                problems.append("no check passed")
            if apply_lateness(notebook, handed, policy):
                problems.append("late")
            row[lab.name] = notebook.score - penalty_of(notebook)
            row["code"] += notebook.code_score
            row["written"] += notebook.score - notebook.code_score
            row["penalty"] += penalty_of(notebook)
            row["waiting"] += sum(
                each.auto_score is None and each.manual_score is None for each in notebook.grades
            )
        if problems or not notebook:
            notes.append(f"{lab.name}: {', '.join(problems) or 'missing'}")
    ids = dict.fromkeys(each.platform_id for each in entry.labs.values() if each.platform_id)
    return row | {
        "student": entry.name,
        "total": sum(row[lab.name] for lab in labs),
        "status": "; ".join(notes) or "ok",
        "platform_id": " ".join(ids),
    }


def by_lab(marks: pd.DataFrame, labs: list[Lab]) -> dict[str, dict[str, float]]:
    return marks[[lab.name for lab in labs]].fillna(0.0).to_dict("index")


def falls(register: Register, marks: pd.DataFrame, labs: list[Lab]) -> list[str]:
    """Each mark that is lower than when it was last reported."""
    lines = []
    for key, scores in by_lab(marks, labs).items():
        for lab, now in scores.items():
            before = register.reported.get(key, {}).get(lab, 0.0)
            if now < before - 1e-9:
                lines.append(f"{marks['student'][key]}: {lab} fell from {before:g} to {now:g}")
    return lines


def write_marks(path: Path, register: Register, marks: pd.DataFrame) -> list[str]:
    """If the file is not as we left it, it is first moved aside."""
    lines = []
    content = to_csv(marks.reset_index(drop=True)).encode()
    if path.exists() and digest(path.read_bytes()) not in (register.marks_digest, digest(content)):
        names = (path.with_name(f"marks.edited-{k}.csv") for k in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        lines.append(f"marks.csv had been edited, and is kept as {kept.name}. Give marks in Formgrader.")
    write_whole(path, content)
    register.marks_digest = digest(content)
    return lines
