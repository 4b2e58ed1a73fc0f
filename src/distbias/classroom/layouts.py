"""Who handed in what. One layout is chosen for the whole export, by the names of its notebooks."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import dateparser
from nbgrader.utils import parse_utc

from distbias.classroom.labs import Lab
from distbias.classroom.submissions import Upload, read_uploads
from distbias.errors import InputError

# They lean on no word that a platform translates. The first that fits is taken.
PLATFORMS = {
    "Moodle": r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_",
    "Blackboard": r"(?P<name>.+?_.+?)_[^_]+_(?P<time>\d{4}(-\d\d){5})_?",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>((?! - ).)*\d{4}((?! - ).)*)",
    "anonymous Canvas": r"(?=(?P<late>([^_]+_){,2}LATE_)?)(LATE_)?anon_(LATE_)?(?P<id>[^_]+)_(LATE_)?(\d+_|link|text)",
    "Canvas": r"(?!(?i:lab)_)(?P<name>.*?)_?(?P<late>(?<![^_])(LATE|late)_)?(?<![^_])(?P<id>\d+)_(\d{2,}_|link|text)",
}
ILIAS = re.compile(r".+_.+_.+_(\d+)")  # too plain a pattern to tell a platform by
STAMP = re.compile(r"(?i)(?!.*\.zip/).*/timestamp\.txt")
FOLDERS = "a folder for each student"
FILES = "files named after their students"
REMEDY = "Put each student's files into one folder with their name, and give the folder that holds those."


class Student(NamedTuple):
    name: str
    id: str = ""  # the platform's, which tells namesakes apart


class Export(NamedTuple):
    layout: str
    students: dict[Student, list[Upload]]  # oldest first, and without the folders around the class
    unnamed: list[str]  # notebooks that name no student


def read_submissions(path: Path, labs: list[Lab], known: Collection[str] = ()) -> Export:
    """`known` are the names of the students so far."""
    uploads = read_uploads(path, labs)
    files = [each for each in uploads if each.parts[-1]]
    work = [each for each in files if each.is_work] or files or uploads
    around = _shared([each.parts[:-1] for each in work])
    layout, depth = _platform(path, work, len(around)) or _plain(path, work, around, labs, known)
    inside = []
    for each in uploads:
        if each.parts[:depth] == around[:depth] and each.parts[depth]:
            inside.append(each._replace(parts=each.parts[depth:]))
    owned = _on_platform(layout, inside) if layout in PLATFORMS else _in_plain(inside, labs)
    students: dict[Student, list[Upload]] = defaultdict(list)
    for student, upload in owned:
        students[student].append(upload)
    unnamed = ["/".join(each.parts) for each in students.pop(Student(""), []) if each.is_work]
    if not students:
        raise InputError(f"{path} names no student. {REMEDY}")
    doubt = _doubt(layout, students, labs)
    if doubt:
        raise InputError(f"Cannot tell who is who in {path}. Read as {layout}, {doubt}. {REMEDY}")
    without_folders = {student: [each for each in own if each.parts[-1]] for student, own in students.items()}
    return Export(layout, without_folders, unnamed)


def _shared(paths: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """The parts with which they all begin."""
    levels = zip(*paths, strict=False)
    return tuple(level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels))


def _platform(path: Path, work: list[Upload], deepest: int) -> tuple[str, int] | None:
    """The platform, and how many folders stand around its names."""
    for depth in range(deepest + 1):
        names = sorted({each.parts[depth] for each in work})
        for platform, pattern in PLATFORMS.items():
            others = [name for name in names if not re.match(pattern, name)]
            if names and not others:
                return platform, depth
            is_certain = platform != "Canvas" or len(others) <= len(names) / 2  # its pattern is met by chance
            if len(others) < len(names) and is_certain:
                raise InputError(
                    f"Cannot tell who is who in {path}. It has {platform}'s names, but {others[0]!r} is not one. "
                    "Grade that apart, in a folder with its student's name."
                )
    return None


def _plain(
    path: Path, work: list[Upload], around: tuple[str, ...], labs: list[Lab], known: Collection[str]
) -> tuple[str, int]:
    """A folder that holds all the notebooks may stand around the class, or be its only student's."""
    depth = len(around)
    folders = {each.parts[depth] for each in work if len(each.parts) > depth + 1}
    students = [name for name in folders if not _is_a_lab(name, labs)]
    wrapper = f"(?i)submi|abgabe|^{re.escape(path.stem)}$"
    wrappers = [k for k, name in enumerate(around, 1) if re.search(wrapper, name)]
    named = [k for k, name in enumerate(around) if name in known or ILIAS.fullmatch(name)]
    if len(students) < 2 or set(around) & set(known):
        depth = max(named or [k for k in wrappers if k < depth], default=0)
    elif path.is_dir() and depth not in (0, *wrappers):
        raise InputError(
            f"Cannot tell who is who in {path}. If {path.joinpath(*around)} has a folder for each student, give "
            "that. If it is one student's, move its notebooks out of its subfolders."
        )
    in_folders = any(len(each.parts) > depth + 1 for each in work)
    return (FOLDERS if in_folders else FILES), depth


def _is_a_lab(name: str, labs: list[Lab]) -> bool:
    return any(re.fullmatch(rf"{lab.pattern}|{re.escape(lab.assignment)}|release", name) for lab in labs)


def _before_lab(file: str, labs: list[Lab]) -> str:
    """The student in the name of a file, such as ada_1_metrics.ipynb."""
    ends = [r"\.ipynb", r"\.\w+$", "Copy of ", "Untitled", *(lab.pattern for lab in labs)]
    return re.split("|".join(ends), file)[0].strip(" _-")


def _in_plain(uploads: list[Upload], labs: list[Lab]) -> list[tuple[Student, Upload]]:
    """A timestamp counts only in a folder, since a student's own zip could hold any."""
    stamps = {each.parts[:-1]: each for each in uploads if STAMP.fullmatch("/".join(each.parts))}
    owned = []
    for upload in uploads:
        top = upload.parts[0]
        name = "" if top.endswith((".csv", ".xlsx")) else _before_lab(top, labs)  # a sheet is the teacher's
        if len(upload.parts) > 1 or top.lower().endswith(".zip"):
            name = re.sub(r"(?i)\.zip$", "", top)
        numbered = None if stamps else ILIAS.fullmatch(name)
        student = Student("" if _is_a_lab(name, labs) else name, numbered[1] if numbered else "")
        stamp = stamps.get(upload.parts[:-1])
        owned.append((student, upload._replace(sent=stamp and _stamped(stamp))))
    return owned


def _stamped(stamp: Upload) -> datetime:
    """The time that `nbgrader collect` left."""
    try:
        return parse_utc(stamp.text.decode().strip()).replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InputError(f"{'/'.join(stamp.parts)} holds no time. Mend it, or delete it.") from None


def _on_platform(platform: str, uploads: list[Upload]) -> list[tuple[Student, Upload]]:
    matches = [(re.match(PLATFORMS[platform], each.parts[0]), each) for each in uploads]
    found = [(match.groupdict(""), each) for match, each in matches if match]
    users = _usernames([(fields["name"], each) for fields, each in found]) if platform == "Blackboard" else {}
    owned = []
    for fields, upload in found:
        if platform == "Blackboard":
            student = Student(users[fields["name"]], users[fields["name"]])
            upload = upload if upload.is_work else upload._replace(lab="")  # the assignment's name misleads
        elif platform == "anonymous Canvas":
            student = Student(f"anon_{fields['id']}", fields["id"])
        else:
            student = Student(fields["name"] or fields["id"], fields["id"])
        sent = _time(fields.get("time", ""))
        owned.append((student, upload._replace(sent=sent, late=bool(fields.get("late")))))
    return owned


def _usernames(heads: list[tuple[str, Upload]]) -> dict[str, str]:
    """Blackboard's names begin ASSIGNMENT_USERNAME, and both may hold underscores. Its receipts have the username."""
    shared = _shared([head.split("_")[:-1] for head, _ in heads])
    users = {head: head.split("_", max(len(shared), 1))[-1] for head, _ in heads}
    for head, upload in heads:
        receipt = re.match(r".*\((.+)\)\s*\n", upload.text.decode(errors="replace"))
        is_platforms = re.fullmatch(PLATFORMS["Blackboard"] + r"\.txt", upload.parts[0])
        if receipt and is_platforms and head.endswith(f"_{receipt[1]}"):
            users[head] = receipt[1]
    return users


@cache
def _time(text: str) -> datetime | None:
    """A platform names no time zone, so this serves to order uploads. A date such as 5-10-2026 is left unread."""
    if re.fullmatch(r"\d{4}(-\d\d){5}", text):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").astimezone(UTC)
    if not text or re.match(r"\d\d?\W\d\d?\W\d{4}", text):
        return None
    with_colon = re.sub(r"(\d{4}\b.*?\s)(\d\d?) ?[_.h]? ?(\d\d)(?=\D*$)", r"\1\2:\3", text)
    with_colon = re.sub(r"([ap])\.\s?m\.?$", r"\1m", with_colon)
    time = dateparser.parse(with_colon, settings={"STRICT_PARSING": True})
    return time.astimezone(UTC) if time else None


def _doubt(layout: str, students: dict[Student, list[Upload]], labs: list[Lab]) -> str:
    """What suggests that this layout has merged students, or split them."""
    handed = {
        student: [each for each in own if each.lab and each.is_work] for student, own in students.items()
    }
    handed = {student: own for student, own in handed.items() if own}
    if layout == "Canvas" and len({student.id for student in handed}) < len(handed):
        return "several students have one number"
    merged = [student.name for student, own in handed.items() if layout == FOLDERS and _is_crowded(own, labs)]
    if layout == "Canvas" and len(handed) == 1:  # such as sheet_1_STUDENT_work.ipynb, from another platform
        ((student, own),) = handed.items()
        copies = max(Counter(each.lab for each in own).values())
        merged = [student.name] if copies > min(len(student.id), 2) else []
    if merged and len(merged) >= len(handed) / 2:
        return f"{merged[0]!r} would be one student, with what look like several people's copies of a lab"
    done = [{each.lab for each in own} for own in handed.values()]
    is_numbered = all(re.search(r"\d", student.name) for student in handed)
    if layout == FILES and is_numbered and len(set().union(*done)) > 1 and max(map(len, done)) == 1:
        return "each file would be another student"
    return ""


def _is_crowded(uploads: list[Upload], labs: list[Lab]) -> bool:
    for lab in labs:
        copies = [each.parts for each in uploads if each.lab == lab.name]
        places = {parts[:-1] or parts for parts in copies if len(parts) != 2}
        owners = {_before_lab(parts[-1], labs) for parts in copies if lab.name in parts[-1]} - {""}
        if max(len(places), len(owners)) > 1 or len(copies) > 3:
            return True
    return False
