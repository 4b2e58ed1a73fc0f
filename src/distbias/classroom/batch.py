"""Mark what is new in an export, side by side, and enter it."""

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
from distbias.classroom.register import Handed, Register
from distbias.classroom.submissions import UNKNOWN, Upload
from distbias.classroom.work import Outcome, Work
from distbias.errors import InputError

TROUBLES = {TIMED_OUT: "timed out", CRASHED: "crashed", "SyntaxError": "syntax error"}


def grade_attempts(
    book: Gradebook, register: Register, attempts: list[Attempt], limits: Limits
) -> tuple[list[str], list[str]]:
    """Returns what the teacher should know, and the work that was not graded."""
    lines = []
    ungraded = []
    due = []
    for attempt in attempts:
        handed = register.students[attempt.key].labs[attempt.lab.name]
        stands = attempt.lab.path("autograded", attempt.key).exists()
        is_same = stands and attempt.is_same(handed)
        if stands and not is_same and attempt.is_outdated(handed):
            lines.append(f"{attempt.name}: passed over a {attempt.lab.name} older than the one graded")
        elif not attempt.copies:
            handed.unread = attempt.unread
        elif is_same and not handed.stale:
            if attempt.unread or attempt.time > (handed.time or UNKNOWN):
                handed.unread = attempt.unread
            attempt.date(handed)
        elif stands and not is_same and attempt.is_blank:
            lines.append(f"{attempt.name}: passed over a blank {attempt.lab.name}")
        else:
            due.append((attempt, handed))
    with markers(min(cpu_count(), len(due) or 1)) as pool:
        jobs = {pool.submit(mark, each.lab, each.copies, limits): (each, handed) for each, handed in due}
        for job in tqdm(as_completed(jobs), "Grading", len(jobs), unit="lab", disable=None if jobs else True):
            attempt, handed = jobs[job]
            failure = job.exception()
            if failure is None or isinstance(failure, InputError):
                lines += _enter(book, handed, attempt, *job.result())
            else:  # not the student's doing, so the next run tries again
                handed.unread = [f"not graded: {failure}"]
                ungraded.append(f"{attempt.lab.name} of {attempt.name}")
            book.db.commit()
            register.save(attempt.lab.course)
    return lines, ungraded


def _enter(
    book: Gradebook, handed: Handed, attempt: Attempt, best: Upload, outcomes: dict[str, Outcome]
) -> list[str]:
    work = Work(attempt.lab, best.cells, [cell for each in attempt.copies for cell in each.cells])
    handed.problems = ["no answers"] if attempt.is_blank else []
    if len(attempt.copies) > 1:
        handed.problems.append(f"doubled ({best.parts[-1]} counts)")
    for name, outcome in outcomes.items():
        for start, trouble in TROUBLES.items():
            if outcome.problem.startswith(start):
                handed.problems.append(f"{trouble} in {name.removeprefix('check_')}")
    attempt.date(handed)
    changes = record(book, attempt.key, handed, work, outcomes, attempt.is_same(handed))
    handed.came_as = name_for(best)
    handed.unread = attempt.unread
    handed.stale = False
    handed.seen = [each for each in handed.seen if each != attempt.digest] + [attempt.digest]
    return [f"{attempt.name}: in {attempt.lab.name}, {change}" for change in changes]
