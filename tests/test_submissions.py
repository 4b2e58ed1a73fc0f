"""Whose files are whose, and which lab each is, however a class hands them in."""

import io
import zipfile
from datetime import UTC, datetime

import pytest

from distbias import InputError
from distbias.classroom import submissions
from distbias.classroom.labs import labs_of
from distbias.classroom.layouts import Student, read_submissions
from distbias.classroom.register import Handed, Register


@pytest.fixture(scope="module")
def labs(blank_course):
    return labs_of(blank_course)


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def export(labs, tmp_path):
    """A number stands for that lab's notebook."""

    def export(files, form="zip", known=()):
        files = {
            name: labs[each - 1].path("release").read_bytes() if isinstance(each, int) else each
            for name, each in files.items()
        }
        (tmp_path / "export.zip").write_bytes(zipped(files))
        if form == "folder":
            zipfile.ZipFile(tmp_path / "export.zip").extractall(tmp_path / "export")
        return read_submissions(tmp_path / ("export" if form == "folder" else "export.zip"), labs, known)

    return export


@pytest.fixture
def read(export):
    """Gives each student's labs, by number, with any problem."""

    def read(*arguments):
        return {
            student.name: sorted(f"{each.lab[:1]} {each.problem}".strip() for each in uploads)
            for student, uploads in export(*arguments).students.items()
        }

    return read


@pytest.mark.parametrize("form", ["folder", "zip"])
@pytest.mark.parametrize(
    "names",
    [
        ("ada/1_metrics.ipynb", "ada/2_distance.ipynb", "bo/bias/1_metrics.ipynb"),
        ("ada/a/b/lab (1).ipynb", "ada/Copy of 1_metrics.ipynb", "bo/Untitled.IPYNB.txt"),
        ("ada_11_assignsubmission_file/x.ipynb", "ada_11_assignsubmission_file/y.ipynb",
         "bo_2_assignsubmission_file_z.ipynb"),
        ("ada_11_501_1_metrics.ipynb", "ada_LATE_11_502_2_distance-1.ipynb", "bo_12_503_1_metrics.ipynb"),
        tuple(f"Lab 1_{who}_attempt_2026-01-05-10-00-00_{k}.ipynb" for k, who in enumerate(["ada", "ada", "bo"])),
        tuple(f"{k}-77 - {who} - Jan 5, 2026 1000 AM/{n}.ipynb"
              for k, who, n in [(1, "ada", 1), (1, "ada", 2), (2, "bo", 1)]),
        ("ada_1_metrics.ipynb", "ada - 2_distance.ipynb", "bo.ipynb"),
    ],
    ids=["plain", "renamed", "Moodle", "Canvas", "Blackboard", "Brightspace", "loose"],
)  # fmt: skip
def test_layouts(read, names, form):
    clutter = {"__MACOSX/ada/._1_metrics.ipynb": b"x", ".ipynb_checkpoints/1_metrics-checkpoint.ipynb": 1}
    assert read(dict(zip(names, [1, 2, 1], strict=True)) | clutter, form) == {"ada": ["1", "2"], "bo": ["1"]}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"term/week/ada/a.ipynb": 1, "term/week/bo/a.ipynb": 1}, {"ada": ["1"], "bo": ["1"]}),
        (
            {"term/ada/a.ipynb": 1, "term/bo/a.ipynb": 2, "term/cy/": b""},
            {"ada": ["1"], "bo": ["2"], "cy": []},
        ),
        ({"submissions/ada/a.ipynb": 1}, {"ada": ["1"]}),
        ({"export/ada/a.ipynb": 1, "export/list.csv": b""}, {"ada": ["1"]}),
        ({"ada/lab1/a.ipynb": 1, "ada/lab2/a.ipynb": 2}, {"ada": ["1", "2"]}),
        ({"ada/bias/a.ipynb": 1, "ada/.ipynb_checkpoints/a.ipynb": 1}, {"ada": ["1"]}),
        ({"ada/week/a.ipynb": 1}, {"ada": ["1"]}),
        ({"ada/submission/a.ipynb": 1}, {"ada": ["1"]}),
        ({"Hoja 1/Entregas/Li_Bo_bli_7/a.ipynb": 1}, {"Li_Bo_bli_7": ["1"]}),
        ({"bo_11_501_a.ipynb": 1, "bo_11_502_a-1.ipynb": 1}, {"bo": ["1", "1"]}),
        ({"Blatt 1/Abgaben/ada/a.ipynb": 1}, {"ada": ["1"]}),
        ({"term/ada_1_assignsubmission_file/x/a.ipynb": 1}, {"ada": ["1"]}),
        ({"ada\\a.ipynb": 1, "bo/": b""}, {"ada": ["1"], "bo": []}),
    ],
)
def test_a_folder_around_the_class_is_no_student(read, files, expected):
    assert read(files) == expected


STAMP = "2026-10-05-09-15-00"


@pytest.mark.parametrize("form", ["folder", "zip"])
@pytest.mark.parametrize(
    ("layout", "files", "expected"),
    [
        ("Blackboard", {f"Lab_1_20260001_attempt_{STAMP}_1_metrics.ipynb": 1,
                        f"Lab_1_20260001_attempt_{STAMP}.txt": b"",
                        f"Lab_1_20260002_attempt_{STAMP}_1_metrics.ipynb": 1}, {"20260001": "1", "20260002": "1"}),
        ("Blackboard", {f"Übung 1_a_li_Versuch_{STAMP}_x.ipynb": 1, f"Übung 1_b_li_Versuch_{STAMP}_x.ipynb": 1},
         {"a_li": "1", "b_li": "1"}),
        ("Blackboard", {f"作业_s_01_尝试_{STAMP}_x.ipynb": 1, f"作业_s_01_尝试_{STAMP}.txt": "姓名: 李 (s_01)\r\n"},
         {"s_01": "1"}),
        ("Brightspace", {"41-77 - Ada Example - Oct 5, 2026 915 AM - 1_metrics.ipynb": 1, "index.html": b"",
                         "41-77 - Ada Example - Oct 6, 2026 1140 PM - my - work.ipynb": 2}, {"Ada Example": "12"}),
        ("anonymous Canvas", {"anon_Qx7_9001_a.ipynb": 1, "anon_Qx7_9002_b.ipynb": 2, "LATE_anon_m3R_9003_a.ipynb": 1,
                              "LATE_anon_m3R_9004_b.ipynb": 2}, {"anon_Qx7": "12", "anon_m3R": "12"}),
        ("Canvas", {"11_501_a.ipynb": 1, "_LATE_12_502_a.ipynb": 1, "o_neil_13_503_lab_2_30_x.ipynb": 2},
         {"11": "1", "12": "1", "o_neil": "2"}),
        ("Moodle", {"Kurs/Teilnehmer_in_7_assignsubmission_file/bo_1_22_x.ipynb": 1, "list.csv": b""},
         {"Teilnehmer_in": "1"}),
        ("a folder for each student", {"Blatt 1/Blatt 1.xlsx": b"x", "Blatt 1/Abgaben/Ada_101/1_metrics.ipynb": 1,
                                       "Blatt 1/Abgaben/Bo_102/1_metrics.ipynb": 1}, {"Ada_101": "1", "Bo_102": "1"}),
        ("a folder for each student", {"ada/x_11_501_a.ipynb": 1, "bo/x_11_501_a.ipynb": 1}, {"ada": "1", "bo": "1"}),
        ("files named after their students", {"s_101_1_metrics.ipynb": 1, "s_101_lab2.ipynb": 2,
                                              "s_102_1_metrics.ipynb": 1}, {"s_101": "12", "s_102": "1"}),
    ],
)  # fmt: skip
def test_nobody_is_merged_or_split(export, layout, files, expected, form):
    found = export(files, form)
    labs = {who.name: "".join(sorted(each.lab[:1] for each in own)) for who, own in found.students.items()}
    assert (found.layout, labs) == (layout, expected)


@pytest.mark.parametrize("form", ["folder", "zip"])
@pytest.mark.parametrize(
    "files",
    [
        {"ada_1_assignsubmission_file/a.ipynb": 1, "bo/a.ipynb": 1},
        {"monday/ada/a.ipynb": 1, "monday/bo/a.ipynb": 1, "friday/cy/a.ipynb": 1, "friday/di/a.ipynb": 1},
        {"week/ada_1_metrics.ipynb": 1, "week/bo_1_metrics.ipynb": 1},
        {"x9-ada-71.ipynb": 1, "x9-ada-72.ipynb": 2},
        {"ada_2026_10_1_metrics.ipynb": 1, "bo_2026_10_1_metrics.ipynb": 1},
        {"sheet_1_20260001_a.ipynb": 1, "sheet_1_20260002_a.ipynb": 1},
    ],
)
def test_an_export_in_doubt_is_refused(export, files, form):
    with pytest.raises(InputError, match="Cannot tell who is who"):
        export(files, form)


def test_a_loose_file_that_is_no_notebook_still_names_its_student(read):
    assert read({"ada.ipynb": 1, "bo.pdf": b""}) == {"ada": ["1"], "bo": ["not a notebook"]}


def test_a_known_student_is_no_folder_around_the_class(read):
    assert read({"term/ada/a.ipynb": 1}, "zip", ["ada"]) == {"ada": ["1"]}


@pytest.mark.parametrize(
    ("name", "hour"),
    [
        (f"Lab_ada_attempt_{STAMP}_a.ipynb", 9),
        ("1-7 - Ada - Oct 5, 2026 915 PM/a.ipynb", 21),
        ("1-7 - Ada - 5 oktober 2026 0915 - a.ipynb", 9),
        ("1-7 - Ada - 5 oct. 2026 21 h 15/a.ipynb", 21),
        ("1-7 - Ada - 5 de octubre de 2026 915 p. m./a.ipynb", 21),
    ],
)
def test_a_platforms_time_is_local(export, name, hour):
    ((upload,),) = export({name: 1}).students.values()
    assert upload.sent == datetime(2026, 10, 5, hour, 15).astimezone(UTC)


def test_a_timestamp_counts_unless_it_is_in_the_students_own_zip(export, labs):
    stamp = "2026-10-05 09:15:00.5 UTC"
    own = zipped({"a.ipynb": labs[0].path("release").read_bytes(), "timestamp.txt": stamp})
    students = export({"ada/bias/a.ipynb": 1, "ada/bias/timestamp.txt": stamp, "bo/a.zip": own}).students
    assert students[Student("ada")][0].sent == datetime(2026, 10, 5, 9, 15, 0, 500_000, UTC)
    assert students[Student("bo")][0].sent is None


def test_a_link_to_the_solutions_is_not_followed(labs, tmp_path):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "1_metrics.ipynb").symlink_to(labs[0].path("source"))
    ((upload,),) = read_submissions(tmp_path, labs).students.values()
    assert (upload.cells, upload.problem) == ([], "a link to another's file")


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_each_bad_file_is_named(read, labs, form, monkeypatch):
    whole = labs[0].path("release").read_bytes()
    monkeypatch.setattr(submissions, "MOST_IN_A_FILE", 10**6)
    files = {
        "ada/1_metrics.ipynb": whole[:500], "ada/Lab 2.pdf": b"%PDF", "ada/3_does_it_matter.ipynb": b" " * 2 * 10**6,
        "bo/work.zip": zipped({"x/y.ipynb": b"\xef\xbb\xbf" + whole}), "cy.zip": zipped({"../y.ipynb": whole}),
        "di/other.ipynb": b'{"cells": []}', "di/2_distance.ipynb": b"[]",
    }  # fmt: skip
    assert read(files, form) == {
        "ada": ["1 damaged", "2 not a notebook", "3 over 1 MB"], "bo": ["1"], "cy": ["damaged"],
        "di": ["2 damaged", "none of the labs"],
    }  # fmt: skip


@pytest.mark.parametrize(
    "name", ["../x.ipynb", "ada/../../x", "/tmp/x", "C:\\x", "..\\x", "\\\\host\\share\\x"]
)
def test_a_zip_that_leaves_its_folder_is_refused(read, name):
    with pytest.raises(InputError, match="outside its folder"):
        read({"ada/a.ipynb": 1, name: b""})


def test_a_zip_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_UNPACKED", 10**6)
    with pytest.raises(InputError, match=r"past the limit of 0\.001 GB"):
        read({"ada/a.ipynb": 1, "ada/zeros": bytes(10**6)})


def test_what_holds_no_student_is_refused(read, labs, tmp_path):
    with pytest.raises(InputError, match="names no student"):
        read({"1_metrics.ipynb": 1})
    with pytest.raises(InputError, match="names no student"):
        read({"bias/1_metrics.ipynb": 1})
    with pytest.raises(InputError, match="class has a folder for each student, give that"):
        read({"class/ada/a.ipynb": 1, "class/bo/a.ipynb": 2}, "folder")
    with pytest.raises(InputError, match="neither a folder nor a whole zip"):
        read_submissions(labs[0].path("release"), labs)
    with pytest.raises(InputError, match="no folder or zip"):
        read_submissions(tmp_path / "absent", labs)
    with pytest.raises(InputError, match="is no course"):
        labs_of(tmp_path)


def test_namesakes_stay_apart_and_a_student_stays_one_across_labs():
    register = Register()

    def enter(id, lab, *others):
        key = register.enter(Student("Li", id), {lab}, [Student("Li", each) for each in (id, *others)])
        register.students[key].labs[lab] = Handed(platform_id=id)
        return register.students[key].name

    assert [enter("1", "first"), enter("7", "second"), enter("2", "first")] == ["Li", "Li", "Li (2)"]
    assert [enter("1", "first", "2"), enter("2", "first", "1"), enter("2", "second")] == [
        "Li",
        "Li (2)",
        "Li (2)",
    ]
