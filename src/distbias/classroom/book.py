"""nbgrader's gradebook and its `autograded` folder, which Formgrader shows and changes."""

import sys
import warnings
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import URL
from sqlalchemy.exc import SAWarning
from traitlets import TraitError
from traitlets.config import Config

from distbias.classroom.attempts import Attempt
from distbias.classroom.labs import Item, Lab, cells_of
from distbias.classroom.register import ByHand, Handed, digest
from distbias.classroom.work import Outcome, Work
from distbias.errors import InputError
from distbias.files import write_whole

EARLIEST_ZONE = timedelta(hours=14)  # ahead of UTC


def gradebook(course: Path) -> Gradebook:
    return Gradebook(URL.create("sqlite", database=str(course / "gradebook.db")), "distbias")


def marked(book: Gradebook, lab: Lab, student: str) -> Any:
    """nbgrader's record of a lab, or None if that was never marked, by a program or by hand."""
    try:
        notebook = book.find_submission_notebook(lab.name, lab.assignment, student)
    except MissingEntry:
        return None
    return notebook if lab.path("autograded", student).exists() or notebook.score else None


def comment_on(notebook: Any, item: Item) -> Any:
    """A marker's comment stands on the answer's cell, and not on its check."""
    return next((each for each in notebook.comments if each.name in (item.name, *item.functions)), None)


def record(book: Gradebook, attempt: Attempt, work: Work, outcomes: dict[str, Outcome]) -> list[str]:
    """Returns what became of the marks that were given by hand."""
    lab = work.lab
    student = attempt.key
    handed = attempt.handed
    book.update_or_create_student(student)
    with warnings.catch_warnings(action="ignore", category=SAWarning):  # about nbgrader's own code
        submission = book.update_or_create_submission(lab.assignment, student)
    notebook = book.find_submission_notebook(lab.name, lab.assignment, student)
    answers = _digests(work)
    before = answers if attempt.is_same else handed.answers or _as_marked(lab, student)
    grades = {grade.name: grade for grade in notebook.grades}
    for other in submission.notebooks:  # or Formgrader would offer the labs that were not handed in
        if not lab.path("autograded", student).with_stem(other.name).exists():
            for grade in other.grades:
                grade.auto_score = grade.auto_score or 0
                grade.needs_manual_grade = False
    changes = []
    for item in lab.items:
        grade = grades[item.name]
        earlier = before.get(item.name, "")
        if earlier != answers[item.name]:
            changes += _follow_answer(grade, comment_on(notebook, item), handed, earlier, answers[item.name])
        if item.is_check:
            grade.auto_score = 0 if outcomes[item.name].problem else grade.max_score
        else:
            grade.auto_score = None if work.answer_to(item) else 0
        grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
    if handed.sent and not handed.platform_id:
        sent = handed.sent.replace(tzinfo=None)
        submission.timestamp = max(sent, submission.timestamp or sent)
        write_whole(lab.path("autograded", student).with_name("timestamp.txt"), f"{submission.timestamp} UTC")
    write_whole(lab.path("autograded", student), nbformat.writes(work.notebook(outcomes)))
    handed.answers = answers
    return [f"{student}: in {lab.name}, {change}" for change in changes]


def _digests(work: Work) -> dict[str, str]:
    return {item.name: digest(f"{item.name} {work.answer_to(item)}".encode()) for item in work.lab.items}


def _as_marked(lab: Lab, student: str) -> dict[str, str]:
    """The answers that the marker saw, where the register does not have them."""
    for stage in ("autograded", "repaired"):
        with suppress(OSError):
            return _digests(Work(lab, cells_of(nbformat.read(lab.path(stage, student), 4))))
    return {}


def _follow_answer(grade: Any, comment: Any, handed: Handed, earlier: str, answer: str) -> list[str]:
    """What was given by hand is set aside with the answer that earned it, and returns with that answer."""
    given = ByHand(score=grade.manual_score, extra_credit=grade.extra_credit)
    given.comment = comment.manual_comment if comment else None
    if given != ByHand():
        handed.set_aside[earlier] = given
    due = handed.set_aside.get(answer, ByHand())
    grade.manual_score = due.score
    grade.extra_credit = due.extra_credit
    if comment:
        comment.manual_comment = due.comment
    if given.score is None or due.score is not None:
        return []
    return [f"{grade.name} has changed, so the {given.score:g} given by hand is set aside"]


def late_policy(course: Path, settings: Config) -> Any:
    """nbgrader's plugin for penalties. A teacher's own is a module in the course."""
    with patch.object(sys, "path", [str(course), *sys.path]):
        try:
            penalties = AssignLatePenalties(config=settings)
            penalties.init_plugin()
        except TraitError as error:
            raise InputError(f"nbgrader's settings for late work are wrong: {error}") from error
    return penalties.plugin_inst


def apply_lateness(notebook: Any, handed: Handed, policy: Any) -> bool:
    """Whether it is late. Its penalty is worked out afresh, and only from nbgrader's own times."""
    submission = notebook.assignment
    notebook.late_submission_penalty = None
    sent = handed.sent if handed.time else submission.timestamp  # the latter, if nbgrader alone graded it
    if not sent or not submission.assignment.duedate:
        return handed.late
    if handed.sent and handed.platform_id:  # late, whatever the platform's time zone
        return sent.astimezone().replace(tzinfo=None) - EARLIEST_ZONE > submission.duedate
    seconds = (sent.replace(tzinfo=None) - submission.duedate).total_seconds()
    if seconds > 0:
        penalty = policy.late_submission_penalty(submission.student.id, notebook.score, seconds)
        notebook.late_submission_penalty = penalty and max(penalty, 0)
    return seconds > 0


def penalty_of(notebook: Any) -> float:
    return min(notebook.late_submission_penalty or 0.0, notebook.score)
