"""Which of a student's uploads counts."""

import json
from datetime import datetime
from typing import NamedTuple

from distbias.classroom.labs import Lab
from distbias.classroom.layouts import Export, Student
from distbias.classroom.register import Handed, Register, digest
from distbias.classroom.submissions import UNKNOWN, Upload
from distbias.classroom.work import Work


class Attempt(NamedTuple):
    """A student's newest files for one lab."""

    key: str
    student: Student
    lab: Lab
    files: list[Upload]
    problems: list[str]
    unread: list[str]  # what came since, or in their place, and cannot be read
    with_others: bool  # whether answers to other labs came in the same upload

    @property
    def digest(self) -> str:
        content = json.dumps(sorted([each.cells, each.problem] for each in self.files)).encode()
        modules = b"".join(code for each in self.files for code in each.modules.values())
        return digest(content + modules + self.lab.path("source").read_bytes())

    @property
    def time(self) -> datetime:
        return self.files[-1].sent or self.files[-1].saved

    def is_a_spare_blank(self) -> bool:
        """Whether it is an untouched lab that only came along with another."""
        return self.with_others and all(_is_blank(each, self.lab) for each in self.files)

    def is_same(self, handed: Handed) -> bool:
        return [self.digest] == handed.seen[-1:]

    def is_outdated(self, handed: Handed) -> bool:
        if self.is_same(handed):
            return False
        is_replaced = self.digest in handed.seen
        if handed.time is None:
            return (
                is_replaced and self.time.timestamp() <= self.lab.path("autograded", self.key).stat().st_mtime
            )
        return self.time <= handed.time if is_replaced else UNKNOWN < self.time < handed.time


def attempts_in(register: Register, export: Export, labs: list[Lab], returned: list[Lab]) -> list[Attempt]:
    """`returned` are the labs that the export is for."""
    attempts = []
    for student, uploads in export.students.items():
        work = [each for each in uploads if each.lab and each.is_work]
        own = [lab for lab in returned if lab.name in {each.lab for each in work}] or returned
        # Moodle gives a student a new number in each assignment.
        numbered = [lab for lab in returned if lab.assignment == own[-1].assignment]
        key = register.enter(student, numbered if export.layout == "Moodle" else labs, list(export.students))
        entry = register.students[key]
        entry.platform_id = student.id or entry.platform_id
        strays = _strays(uploads, work)
        entry.strays = [f"{each.parts[-1]}: {each.problem or 'none of the labs'}" for each in strays[:5]]
        for lab in numbered:
            entry.unread.pop(lab.name, None)
            if any(each.problem or not work for each in strays):
                entry.unread[lab.name] = student.id
        answered = [
            each for lab in labs for each in work if each.lab == lab.name and not _is_blank(each, lab)
        ]
        for lab in labs:
            others = {_order(each) for each in answered if each.lab != lab.name}
            files = [each for each in uploads if each.lab == lab.name]
            files = [each for each in files if not _adds_nothing(each, files, lab, _order(each) in others)]
            if files:
                chosen, problems, unread = _newest(files)
                attempts.append(
                    Attempt(key, student, lab, chosen, problems, unread, _order(chosen[-1]) in others)
                )
    return attempts


def _order(upload: Upload) -> tuple[datetime, bool]:
    return upload.sent or UNKNOWN, upload.late


def _is_blank(upload: Upload, lab: Lab) -> bool:
    return not upload.problem and Work(lab, upload.cells).is_blank()


def _strays(uploads: list[Upload], work: list[Upload]) -> list[Upload]:
    """The files of no lab, but for those that only accompany one."""
    accompanied = set(map(_order, work))
    last = max(map(_order, uploads), default=None)
    return [each for each in uploads if not each.lab and (each.is_work or last not in accompanied)]


def _adds_nothing(upload: Upload, files: list[Upload], lab: Lab, with_others: bool) -> bool:
    """Whether it was sent again as it was. Beside another lab, an older copy or a blank adds nothing either."""
    earlier = [each.cells for each in sorted(files, key=_order) if _order(each) < _order(upload)]
    if not earlier or upload.problem:
        return False
    return upload.cells == earlier[-1] or (
        with_others and (upload.cells in earlier or _is_blank(upload, lab))
    )


def _newest(files: list[Upload]) -> tuple[list[Upload], list[str], list[str]]:
    """The readable files of the last upload that has any, what is amiss with it, and what cannot be read since."""
    readable = [each for each in files if not each.problem]
    last = max(map(_order, readable or files))
    chosen = [each for each in readable or files if _order(each) == last]
    problems = []
    unread = []
    for each in files:
        if each.problem and (not readable or _order(each) > last):
            unread.append(f"{each.problem} ({each.parts[-1]})")
        elif (
            each.problem and each.is_work and _order(each) == last
        ):  # a PDF beside the notebook is no problem
            problems.append(f"{each.problem} ({each.parts[-1]})")
    if readable and len(chosen) > 1:
        names = sorted("/".join(each.parts[1:] or each.parts) for each in chosen)
        problems.append(f"doubled ({' and '.join(names)})")
    return chosen, problems, unread
