"""`distbias grade`: from what a class handed in to feedback and marks."""

from functools import partial
from pathlib import Path
from textwrap import shorten

import pandas as pd
from filelock import FileLock, Timeout

from distbias.classroom.config import require_nbgrader, seconds_for_a_check, settings_of
from distbias.classroom.kernel import Limits
from distbias.classroom.labs import Lab, labs_of
from distbias.classroom.sandbox import confine
from distbias.classroom.sheet import Result, Sheet
from distbias.errors import InputError, RunFailure, unknown
from distbias.words import counted

require_nbgrader()

from distbias.classroom.attempts import attempts_in  # noqa: E402
from distbias.classroom.batch import grade_attempts  # noqa: E402
from distbias.classroom.book import gradebook, late_policy  # noqa: E402
from distbias.classroom.feedback import write_feedback  # noqa: E402
from distbias.classroom.layouts import Export, read_submissions  # noqa: E402
from distbias.classroom.marks import by_lab, falls, marks_of, write_marks  # noqa: E402
from distbias.classroom.register import Entry, Register  # noqa: E402


def grade(
    course: Path,
    submissions: Path | None = None,
    *,
    sheet: Path | None = None,
    column: str | None = None,
    lab: int | None = None,
    reveal: bool = False,
    unconfined: bool = False,
) -> str:
    """Grade what is new in a folder or a zip, and rewrite the feedback and the marks. Returns a text to print.

    The options are those of the command. If some work was not graded, the rest is done, and the text is raised
    as a `RunFailure`.
    """
    course = Path(course).resolve()
    labs = labs_of(course)
    settings = settings_of(course)
    policy = late_policy(course, settings)
    platform_sheet = Sheet(Path(sheet), column) if sheet else None
    try:
        with FileLock(course / ".grading.lock", timeout=0), gradebook(course) as book:
            register = Register.of(course, labs[0].name)
            for student in book.students:  # nbgrader may have entered some itself
                register.students.setdefault(student.id, Entry(name=student.id))
            export = _read(submissions, labs, register)
            returned = _to_return(labs, export, lab, needs_one=bool(sheet))
            register.reported = by_lab(marks_of(book, register, labs, policy), labs) | register.reported
            private = [course, Path(submissions or course).resolve()]
            limits = Limits(seconds_for_a_check(settings), None if unconfined else partial(confine, private))
            attempts = attempts_in(register, export, returned if lab else labs, returned)
            changes, ungraded = grade_attempts(book, register, attempts, limits)
            ungraded += [f"{name} names no student" for name in export.unnamed]
            lines = _found(export) + changes
            marks = marks_of(book, register, labs, policy)
            lines += [f"{row.student}: {row.status}" for row in marks.itertuples() if row.status != "ok"]
            lines += falls(register, marks, labs)
            write_feedback(book, register, labs, returned, reveal)
            lines += write_marks(course / "marks.csv", register, marks)
            register.save(course)
            lines += _summary(course, marks)
            if platform_sheet:
                lines += _fill(platform_sheet, register, marks, returned, export.unnamed)
            register.reported = by_lab(marks, labs)  # last, so that no error hides a fall
            register.save(course)
    except Timeout:
        raise InputError(f"{course} is being graded already. Wait for that to end.") from None
    if ungraded:
        raise RunFailure("\n".join([f"Some work was not graded: {'; '.join(ungraded)}", *lines]))
    return "\n".join(lines)


def _read(submissions: Path | None, labs: list[Lab], register: Register) -> Export:
    if not submissions:
        return Export("", {}, [])
    if labs[0].course.is_relative_to(Path(submissions).resolve()):
        raise InputError(
            f"{submissions} holds the course itself. Name the folder that has only the students' work."
        )
    return read_submissions(Path(submissions), labs, [each.name for each in register.students.values()])


def _found(export: Export) -> list[str]:
    if not export.students:
        return []
    names = shorten(", ".join(sorted(student.name for student in export.students)), 80)
    return [f"Read as {export.layout}. Found {counted(len(export.students), 'student')}: {names}"]


def _to_return(labs: list[Lab], export: Export, number: int | None, needs_one: bool) -> list[Lab]:
    """The labs of the sheet and the zip: the one that is asked for, or those of the export's assignment."""
    if number is not None:
        chosen = [lab for lab in labs if lab.name.startswith(f"{number}_")]
        if not chosen:
            raise unknown("lab", number, [lab.name[0] for lab in labs])
        return chosen
    handed_in = {each.lab for uploads in export.students.values() for each in uploads if each.is_work}
    graded = {path.stem for path in labs[0].course.glob("autograded/*/*/*.ipynb")}
    assignments = {lab.assignment for lab in labs if lab.name in (handed_in or graded)}
    if needs_one and len(assignments) > 1:
        raise InputError("The labs are separate assignments. Say which one the sheet is for, with --lab.")
    return [lab for lab in labs if lab.assignment in assignments] or labs


def _summary(course: Path, marks: pd.DataFrame) -> list[str]:
    lines = [f"Students: {len(marks)}. Wrote marks.csv, feedback/ and feedback.zip in {course}."]
    waiting = marks["waiting"].sum()
    if waiting:
        lines.append(
            f"Written answers that count 0 until you mark them in Formgrader and run this again: {waiting:g}."
        )
    return lines


def _fill(
    sheet: Sheet, register: Register, marks: pd.DataFrame, labs: list[Lab], unnamed: list[str]
) -> list[str]:
    names = [lab.name for lab in labs]
    results = [Result(file, set(), None) for file in unnamed]
    for key, row in marks.iterrows():
        entry = register.students[key]
        handed = [entry.labs[name] for name in names if name in entry.labs]
        ids = {each.platform_id for each in handed} - {""}
        mark = None if any(each.unread for each in handed) else row[names].sum()
        if handed or mark:
            results.append(Result(row["student"], ids, mark))
    most = sum(item.points for lab in labs for item in lab.items)
    lines = sheet.fill(results, labs[0].course / f"filled-{sheet.path.name}")
    return [*lines, f"Its marks are out of {most:g}, which should be the platform's maximum too."]
