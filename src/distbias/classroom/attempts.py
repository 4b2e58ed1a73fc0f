"""Which of a student's uploads counts."""

import json
from datetime import datetime

from distbias.classroom.labs import Lab
from distbias.classroom.layouts import PLATFORMS, Export
from distbias.classroom.register import Handed, Register, digest
from distbias.classroom.submissions import NO_LAB, NO_NOTEBOOK, UNKNOWN, Upload, with_modules
from distbias.classroom.work import Work


class Attempt:
    """What an export has of one student's lab."""

    def __init__(self, key: str, handed: Handed, lab: Lab, files: list[Upload]) -> None:
        self.key = key
        self.handed = handed
        self.lab = lab
        readable = [each for each in files if not each.problem]
        answered = [each for each in readable if not Work(lab, each.cells).is_blank()]
        self.is_blank = not answered
        last = max(reversed(answered or readable or files), key=_order)
        self.time = last.sent or last.saved
        self.copies = [each for each in readable if _order(each) == _order(last)]
        self.first = min((each for each in files if each.cells == last.cells), key=_order)
        content = json.dumps(sorted([each.cells, ""] for each in self.copies)).encode()
        self.digest = digest(content + b"".join(last.modules.values()) + lab.path("source").read_bytes())
        self.is_same = [self.digest] == handed.seen[-1:]
        later = [each for each in files if _order(each) > _order(last)]
        beside = [each for each in files if _order(each) == _order(last)]
        if answered:  # then a PDF or a script beside the notebook is no problem
            beside = [each for each in beside if each.is_work]
        self.unread = [f"{each.problem} ({each.parts[-1]})" for each in beside + later if each.problem]

    def is_outdated(self) -> bool:
        graded = self.handed.time
        if self.digest in self.handed.seen:  # once replaced, it counts again only if it is sent again
            return not self.is_same and (not graded or self.time <= graded)
        return UNKNOWN < self.time < (graded or UNKNOWN)

    def date(self) -> None:
        """Work does not become late by being sent again."""
        handed = self.handed
        handed.time = max(self.time, handed.time or self.time)
        handed.late = self.first.late and (handed.late or not self.is_same)
        times = [self.first.sent, handed.sent] if self.is_same else [self.first.sent]
        handed.sent = min(filter(None, times), default=None)


def attempts_in(register: Register, export: Export, labs: list[Lab], returned: list[Lab]) -> list[Attempt]:
    """For these `labs`. Those `returned` are what the export is for, and others may have come along."""
    attempts = []
    for student, uploads in export.students.items():
        came = {each.lab for each in uploads if each.is_work}
        latest = max(returned, key=lambda lab: (lab.name in came, lab.name))
        meant = [lab.name for lab in returned if lab.assignment == latest.assignment]
        numbered = meant if export.layout == "Moodle" else None  # it numbers students anew in each assignment
        key = register.enter(student, numbered, list(export.students))
        placed = [each._replace(lab=each.lab or _meant_for(each, uploads, meant)) for each in uploads]
        if placed and not any(each.lab in meant for each in placed):
            placed.append(placed[-1]._replace(lab=meant[0], problem="another lab"))
        placed = with_modules(placed, PLATFORMS.get(export.layout, ""))
        for lab in labs:
            files = [each for each in placed if each.lab == lab.name]
            record = register.students[key].labs
            if numbered and lab.name not in numbered and lab.name in record:
                continue  # that one may be a namesake's
            if files:
                handed = record.setdefault(lab.name, Handed())
                handed.platform_id = student.id or handed.platform_id
                attempts.append(Attempt(key, handed, lab, files))
    return attempts


def _order(upload: Upload) -> tuple[datetime, bool]:
    return upload.sent or UNKNOWN, upload.late


def _meant_for(stray: Upload, uploads: list[Upload], labs: list[str]) -> str:
    """A file of no lab may stand for the first that its upload lacks. A link or a text goes with its notebook."""
    beside = {each.lab for each in uploads if each.is_work and _order(each) == _order(stray)} - {""}
    if beside and stray.problem in (NO_NOTEBOOK, NO_LAB):
        return "" if stray.is_work else min(beside)
    return next((lab for lab in labs if lab not in beside), "")
