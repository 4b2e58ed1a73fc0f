"""Mark what is new in an export, side by side, and enter it."""

import re
from concurrent.futures import as_completed

from joblib import cpu_count
from nbgrader.api import Gradebook
from tqdm import tqdm

from distbias.classroom.attempts import Attempt
from distbias.classroom.book import record
from distbias.classroom.feedback import name_for
from distbias.classroom.kernel import CRASHED, TIMED_OUT, Limits
from distbias.classroom.markers import markers
from distbias.classroom.marking import mark
from distbias.classroom.register import Register
from distbias.classroom.submissions import UNKNOWN, Upload
from distbias.classroom.work import Outcome, Work
from distbias.errors import InputError

TROUBLES = {"timed out": TIMED_OUT, "crashed": CRASHED, "syntax error": "(Syntax|Indentation|Tab)Error"}


def grade_attempts(
    book: Gradebook, register: Register, attempts: list[Attempt], limits: Limits
) -> tuple[list[str], list[str]]:
    """Returns what the teacher should know, and the work that was not graded."""
    lines = []
    ungraded = []
    due = []
    for attempt in attempts:
        stands = attempt.lab.path("autograded", attempt.key).exists()
        if stands and attempt.is_outdated():
            lines.append(f"{attempt.key}: passed over a {attempt.lab.name} older than the one graded")
            continue
        if attempt.unread or attempt.time > (attempt.handed.time or UNKNOWN):
            attempt.handed.unread = attempt.unread
        if stands and attempt.is_same and not attempt.handed.stale:
            attempt.date()
        elif stands and attempt.is_blank and not attempt.is_same:
            lines.append(
                f"{attempt.key}: the earlier {attempt.lab.name} stands, since no answers could be read"
            )
        elif attempt.copies:
            due.append(attempt)
    with markers(min(cpu_count(), len(due) or 1)) as pool:
        jobs = {pool.submit(mark, each.lab, each.copies, limits): each for each in due}
        for job in tqdm(as_completed(jobs), "Grading", len(jobs), unit="lab", disable=None if jobs else True):
            attempt = jobs[job]
            failure = job.exception()
            if failure is None or isinstance(failure, InputError):
                lines += _enter(book, attempt, *job.result())
            else:  # not the student's doing, so the next run tries again
                attempt.handed.unread = [f"not graded: {failure}"]
                ungraded.append(f"{attempt.lab.name} of {attempt.key}")
            book.db.commit()
            register.save(attempt.lab.course)
    return lines, ungraded


def _enter(book: Gradebook, attempt: Attempt, best: Upload, outcomes: dict[str, Outcome]) -> list[str]:
    work = Work(attempt.lab, best.cells, [cell for each in attempt.copies for cell in each.cells])
    handed = attempt.handed
    handed.problems = ["no answers"] if attempt.is_blank else []
    if len(attempt.copies) > 1:
        handed.problems.append(f"doubled ({best.parts[-1]} counts)")
    for name, outcome in outcomes.items():
        for trouble, start in TROUBLES.items():
            if re.match(start, outcome.problem):
                handed.problems.append(f"{trouble} in {name.removeprefix('check_')}")
    handed.came_as = name_for(best)
    handed.unread = attempt.unread
    handed.stale = False
    handed.seen = [each for each in handed.seen if each != attempt.digest] + [attempt.digest]
    attempt.date()
    return record(book, attempt, work, outcomes)
