"""grading.json, which holds what nbgrader's gradebook has no place for."""

import hashlib
import json
import re
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from distbias.classroom.layouts import Student
from distbias.errors import InputError
from distbias.files import write_whole


class ByHand(BaseModel):
    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None


class Handed(BaseModel):
    """One student's lab."""

    platform_id: str = ""
    seen: list[str] = []  # digests of the work that has been graded, with the work that stands last
    problems: list[str] = []
    unread: list[str] = []  # what came later, and could not be read or graded
    came_as: str = ""  # the name for its feedback
    time: datetime | None = None  # of the upload that stands, or else of its file
    sent: datetime | None = None  # when that work first came. Without a platform's id, it is nbgrader's time
    late: bool = False  # by the platform's word
    stale: bool = False  # whether it was graded without being run
    answers: dict[str, str] = {}  # a digest for each check and question
    set_aside: dict[str, ByHand] = {}  # by the digest of an answer that has been replaced


class Entry(BaseModel):
    name: str
    labs: dict[str, Handed] = {}
    # Only in format 1, which kept the files of no lab apart.
    strays: list[str] = Field(default=[], exclude=True)
    platform_id: str = Field(default="", exclude=True)


class Register(BaseModel):
    format: Literal[1, 2] = 2
    students: dict[str, Entry] = {}  # by nbgrader's student ID
    reported: dict[str, dict[str, float]] = {}  # the marks in marks.csv, by student and lab
    marks_digest: str = ""

    @classmethod
    def of(cls, course: Path, first_lab: str) -> "Register":
        path = course / "grading.json"
        try:
            register = cls.model_validate_json(path.read_bytes()) if path.exists() else cls()
        except ValidationError:
            raise InputError(
                f"{path} is damaged. Move it away, and grade all the submissions again."
            ) from None
        if register.format == 1:
            for entry in register.students.values():
                if entry.strays and not entry.labs:
                    entry.labs[first_lab] = Handed(platform_id=entry.platform_id, unread=entry.strays)
                for handed in entry.labs.values():
                    handed.stale = True
            register.format = 2
        return register

    def save(self, course: Path) -> None:
        write_whole(course / "grading.json", self.model_dump_json(indent=1))

    def enter(self, student: Student, labs: list[str] | None, batch: list[Student]) -> str:
        """The student's ID. Namesakes, in this batch or in an earlier one for these `labs`, keep the platform's."""
        full = f"{student.name} ({student.id})"
        earlier = self.students.get(_id(student.name), Entry(name="")).labs
        others = {each.id for each in batch if each.name == student.name}
        others |= {earlier[lab].platform_id for lab in labs or earlier if lab in earlier}
        is_earlier = any(each.platform_id == student.id for each in earlier.values())
        shared = _id(full) in self.students or (others - {student.id, ""} and not is_earlier)
        name = full if student.id and shared else student.name
        self.students.setdefault(_id(name), Entry(name=name))
        return _id(name)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _id(name: str) -> str:
    """nbgrader puts an ID into paths, patterns and addresses."""
    plain = re.sub(r"[^\w@. -]", "_", name)[:50].strip(" .")
    return plain if plain == name else f"{plain}-{digest(json.dumps(name).encode())[:6]}"
