"""Mark what is new in an export, side by side, and enter it."""

from concurrent.futures import as_completed

from joblib import cpu_count
from nbgrader.api import Gradebook
from tqdm import tqdm

from distbias.classroom.attempts import Attempt
from distbias.classroom.book import record
from distbias.classroom.feedback import name_for
from distbias.classroom.kernel import Limits
from distbias.classroom.markers import markers
from distbias.classroom.marking import mark
from distbias.classroom.register import Handed, Register
from distbias.classroom.submissions import Upload
from distbias.classroom.work import Outcome, Work
from distbias.errors import InputError


def grade_attempts(
    book: Gradebook, register: Register, attempts: list[Attempt], limits: Limits
) -> tuple[list[str], list[str]]:
    """Returns what the teacher should know, and the work that was not graded."""
    lines = []
    ungraded = []
    due = []
    for attempt in attempts:
        handed = register.students[attempt.key].labs.setdefault(attempt.lab.name, Handed())
        stands = attempt.lab.path("autograded", attempt.key).exists()
        if not stands or not attempt.with_others or not handed.platform_id:
            handed.platform_id = attempt.student.id or handed.platform_id
        if stands and handed.time and not handed.stale and attempt.is_same(handed):
            if attempt.time > handed.time or attempt.unread:
                handed.unread = attempt.unread
            _date(handed, attempt)
        elif stands and attempt.is_outdated(handed):
            lines.append(
                f"{attempt.student.name}: passed over a {attempt.lab.name} older than the one graded"
            )
        elif stands and attempt.is_a_spare_blank():
            lines.append(f"{attempt.student.name}: passed over a blank {attempt.lab.name} beside another lab")
        elif attempt.files[-1].problem:
            handed.unread = attempt.unread
        else:
            due.append((attempt, handed))
    with markers(min(cpu_count(), len(due) or 1)) as pool:
        jobs = {pool.submit(mark, each.lab, each.files, limits): (each, handed) for each, handed in due}
        for job in tqdm(as_completed(jobs), "Grading", len(jobs), unit="lab", disable=None if jobs else True):
            attempt, handed = jobs[job]
            failure = job.exception()
            if failure and not isinstance(
                failure, InputError
            ):  # not the student's doing, so it is tried again
                handed.unread = [f"not graded: {failure}"]
                ungraded.append(f"{attempt.lab.name} of {attempt.student.name}")
            else:
                lines += _enter(book, handed, attempt, *job.result())
            book.db.commit()
            register.save(attempt.lab.course)
    return lines, ungraded


def _date(handed: Handed, attempt: Attempt) -> None:
    """Work does not become late by being sent again."""
    upload = attempt.files[-1]
    is_same = attempt.is_same(handed)
    handed.time = max(attempt.time, handed.time or attempt.time)
    handed.late = upload.late and (handed.late or not is_same)
    if not is_same or not handed.sent or (upload.sent and upload.sent <= handed.sent):
        handed.sent = upload.sent
        handed.stamped = upload.stamped


def _enter(
    book: Gradebook, handed: Handed, attempt: Attempt, best: Upload, outcomes: dict[str, Outcome]
) -> list[str]:
    texts = [cell for each in attempt.files for cell in each.cells]
    work = Work(attempt.lab, best.cells, texts)
    is_empty = work.is_blank() and not any(each.kind == "passed" for each in outcomes.values())
    handed.problems = attempt.problems + ["no answers"] * is_empty
    for name, outcome in outcomes.items():
        if outcome.kind not in ("passed", "failed"):
            handed.problems.append(f"{outcome.kind} in {name.removeprefix('check_')}")
    _date(handed, attempt)
    changes = record(book, attempt.key, handed, work, outcomes, attempt.is_same(handed))
    handed.came_as = name_for(best)
    handed.unread = attempt.unread
    handed.stale = False
    handed.seen = [each for each in handed.seen if each != attempt.digest] + [attempt.digest]
    return [f"{attempt.student.name}: in {attempt.lab.name}, {change}" for change in changes]
