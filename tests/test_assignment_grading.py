"""Grade a class from end to end. To save time, most students hand in only the first lab."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from distbias import InputError
from distbias.classroom import grade, write_course
from distbias.classroom.book import gradebook
from distbias.cli import main
from distbias.errors import RunFailure

pytestmark = pytest.mark.slow

FIRST, SECOND, THIRD = LABS = "1_metrics", "2_distance", "3_does_it_matter"
MODULE = "from scipy.special import entr\nentropy = lambda x, y: (entr(x) + entr(y)) / entr(0.5) / 2"
AWKWARD = '=Zoë "[*]" O\'Neil, 007'


def solved(course, lab, **answers):
    """The students' version as JSON, with the master's answers or with these."""
    notebook, master = (
        json.loads(next(course.glob(f"{stage}/*/{lab}.ipynb")).read_text()) for stage in ("release", "source")
    )
    for cell, theirs in zip(notebook["cells"], master["cells"], strict=True):
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = answers.get(cell["id"], theirs["source"])
    return notebook


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


def marks(course):
    with (course / "marks.csv").open(encoding="utf-8") as file:
        return {row.pop("student"): row for row in csv.DictReader(file)}


def first_five(course):
    return {name: list(row.values())[:5] for name, row in marks(course).items()}


def dated(folder, day):
    for path in folder.rglob("*.ipynb"):
        os.utime(path, (day * 86400, day * 86400))
    return folder


def by_hand(course, student, score):
    with gradebook(course) as book:
        book.find_grade("shapes", FIRST, "bias", student).manual_score = score
        book.db.commit()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def untidy(notebook):
    """Copied, deleted, moved and retyped cells. The later copy of `disagreements` is wrong."""
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    wrong = cells["disagreements"] | {"source": "def disagreements(a, b):\n    return 1"}
    cells["drop"]["cell_type"] = "markdown"
    del cells["setup"], cells["check_entropy"]
    return notebook | {"cells": [*reversed(cells.values()), wrong, cells["check_drop"]]}


def from_colab(notebook):
    cells = [{"cell_type": "code", "metadata": {}, "source": ["!pip install distbias.whl\n", "exit()"]}]
    for k, cell in enumerate(notebook["cells"]):
        cells.append({"cell_type": cell["cell_type"], "metadata": {"id": f"x{k}"}, "source": cell["source"]})
    return {
        "nbformat": 4,
        "nbformat_minor": 0,
        "metadata": {"colab": {}, "kernelspec": {"name": "other"}},
        "cells": cells,
    }


@pytest.fixture
def course(blank_course, tmp_path):
    return shutil.copytree(blank_course, tmp_path / blank_course.name)


@pytest.fixture(scope="module")
def graded(blank_course, tmp_path_factory, distbias):
    folder = tmp_path_factory.mktemp("class")
    course = shutil.copytree(blank_course, folder / blank_course.name)
    blank = (course / "release" / "bias" / f"{FIRST}.ipynb").read_text()
    files = {f"ada/{lab}.ipynb": solved(course, lab) for lab in LABS} | {
        f"{AWKWARD}/deep/er/lab (1).ipynb": untidy(solved(course, FIRST)),
        "colab/Copy of lab.ipynb": from_colab(solved(course, FIRST)),
        "colab/1_metrics.ipynb": blank,
        "crash/1_metrics.ipynb": solved(
            course, FIRST, entropy="import os\ndef entropy(x, y):\n    os._exit(1)"
        ),
        "crash/2_distance.ipynb": "{",
        "nothing/essay.pdf": "",
    }
    before = contents(hand_in(folder / "in", files))
    shutil.make_archive(folder / "export", "zip", folder, "in")
    distbias("grade", course, folder / "export.zip", cwd=folder)
    assert contents(folder / "in") == before
    return course


def test_nothing_that_is_right_is_lost_and_no_zero_is_silent(graded):
    rest = f"{SECOND}: missing; {THIRD}: missing"
    crash = f"{FIRST}: crashed in entropy; {SECOND}: damaged ({SECOND}.ipynb); {THIRD}: missing"
    assert first_five(graded) == {
        "ada": ["76", "ok", "23", "27", "26"],
        f"'{AWKWARD}": ["23", rest, "23", "0", "0"],
        "colab": ["23", f"{FIRST}: doubled (Copy of lab.ipynb counts); {rest}", "23", "0", "0"],
        "crash": ["22", crash, "22", "0", "0"],
        "nothing": ["0", f"{FIRST}: not a notebook (essay.pdf); {rest}", "0", "0", "0"],
    }  # fmt: skip
    assert list(marks(graded)["ada"].items())[5:] == [
        ("platform_id", ""), ("code", "76"), ("written", "0"), ("penalty", "0"), ("waiting", "12")
    ]  # fmt: skip


def test_feedback_gives_the_reason_and_keeps_the_secrets_until_asked(graded, tmp_path):
    course = shutil.copytree(graded, tmp_path / "course")
    path = course / "feedback" / "crash" / "bias" / f"{FIRST}.html"
    table, _, rest = path.read_text().partition("</table>")
    assert "0 of 1" in table and "It stopped Python." in table and "fan out from near the origin, and" in rest
    secrets = ("1 mark: ", "Hidden check", "_HIDDEN_SEED")
    assert not any(each in table + rest for each in secrets)
    assert zipfile.ZipFile(course / "feedback.zip").read(f"crash/{FIRST}.html") == path.read_bytes()
    grade(course, reveal=True)
    assert all(each in path.read_text() for each in secrets)


def test_late_work_keeps_the_marks_given_by_hand_and_an_old_export_undoes_nothing(graded, tmp_path):
    course = shutil.copytree(graded, tmp_path / "moved")
    by_hand(course, "crash", 2.5)
    with (course / "marks.csv").open("a") as file:
        file.write("a note of the teacher's\n")
    said = grade(
        course, hand_in(tmp_path / "late", {"crash/again.ipynb": solved(course, FIRST), "ada/lab2.ipynb": ""})
    )
    assert "kept as marks.edited-1.csv" in said and "a note" in (course / "marks.edited-1.csv").read_text()
    after = marks(course)
    assert (after["crash"]["total"], after["crash"]["written"]) == ("25.5", "2.5")
    assert after["ada"]["total"] == "76" and after["ada"]["status"] == f"{SECOND}: damaged (lab2.ipynb)"
    assert after["colab"] == marks(graded)["colab"]
    grade(course, graded.parent / "export.zip")
    assert marks(course) == after


def test_the_newest_upload_counts_and_a_mark_by_hand_stays_with_its_answer(course, tmp_path):
    good = solved(course, FIRST)
    other = solved(course, FIRST, shapes="No idea.", disagreements="")

    def upload(day, notebook):
        return grade(course, dated(hand_in(tmp_path / str(day), {"ada/1.ipynb": notebook}), day))

    upload(10_000, good)
    by_hand(course, "ada", 3)
    said = upload(10_002, other)
    assert f"ada: {FIRST} fell from 23 to 19" in said and "the 3 given by hand is set aside" in said
    assert [marks(course)["ada"][each] for each in ("written", "waiting")] == ["0", "4"]
    assert "passed over" in upload(10_001, solved(course, FIRST, entropy=""))
    upload(10_003, good)
    assert marks(course)["ada"]["total"] == "26"


def test_an_endless_loop_costs_only_its_exercise_even_if_it_ignores_the_interrupt(course, tmp_path):
    stubborn = "import signal\ndef drop(*_):\n    signal.signal(2, signal.SIG_IGN)\n    while True: pass"
    with (course / "nbgrader_config.py").open("a") as file:
        file.write("c.Execute.timeout = 4\n")
    grade(course, hand_in(tmp_path / "in", {"ada/1.ipynb": solved(course, FIRST, drop=stubborn)}))
    assert marks(course)["ada"]["total"] == "19" and "timed out in drop" in marks(course)["ada"]["status"]


def test_a_syntax_error_is_named_in_the_status(course, tmp_path):
    work = solved(course, FIRST, entropy="def entropy(x, y:", drop="def drop(*_):\nreturn 0")
    grade(course, hand_in(tmp_path / "in", {"ada/1.ipynb": work}))
    assert "syntax error in entropy, syntax error in drop;" in marks(course)["ada"]["status"]


def test_a_killed_grade_leaves_nothing_running(course, tmp_path):
    spin = "def entropy(x, y):\n    open('spinning', 'w')\n    return sum(range(10**15))"
    hand_in(tmp_path / "in", {"ada/1.ipynb": solved(course, FIRST, entropy=spin)})
    command = [sys.executable, "-m", "distbias", "grade", course, tmp_path / "in"]
    grading = subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)})
    while not list(tmp_path.glob("*/*/spinning")):
        assert grading.poll() is None
        time.sleep(0.2)

    def running():
        folders = [each.info["cwd"] for each in psutil.process_iter(["cwd"], ad_value="")]
        return [folder for folder in folders if tmp_path in Path(folder).parents]

    assert running()
    grading.kill()
    grading.wait()
    for _ in range(100):
        time.sleep(0.1 * bool(running()))
    assert not running()


def test_lateness_counts_and_an_extension_lifts_it(course, tmp_path):
    (course / "late.py").write_text(
        "from nbgrader.plugins import BasePlugin\n"
        "class Hourly(BasePlugin):\n"
        "    def late_submission_penalty(self, student, score, seconds): return seconds / 3600"
    )
    with (course / "nbgrader_config.py").open("a") as file:
        file.write("c.AssignLatePenalties.plugin_class = 'late.Hourly'\n")
    with gradebook(course) as book:
        book.update_or_create_assignment("bias", duedate="2026-10-05 12:00:00 UTC")
    for lab, hour in [(FIRST, 11), (SECOND, 15)]:
        stamp = f"2026-10-05 {hour}:00:00 UTC"
        files = {"ada/bias/a.ipynb": solved(course, lab), "ada/bias/timestamp.txt": stamp}
        grade(course, hand_in(tmp_path / lab, files))
    assert first_five(course)["ada"] == ["47", f"{SECOND}: late; {THIRD}: missing", "23", "24", "0"]
    again = {"ada/bias/a.ipynb": solved(course, FIRST), "ada/bias/timestamp.txt": "2026-10-05 20:00:00 UTC"}
    grade(course, hand_in(tmp_path / "again", again))
    assert marks(course)["ada"]["penalty"] == "3"
    settings = (course / "nbgrader_config.py").read_text()
    (course / "nbgrader_config.py").write_text(settings.replace("c.AssignLate", "# c.AssignLate"))
    grade(course)
    assert first_five(course)["ada"][:2] == ["50", f"{SECOND}: late; {THIRD}: missing"]
    (course / "nbgrader_config.py").write_text(settings)
    with gradebook(course) as book:
        book.grant_extension("bias", "ada", days=1)
    grade(course)
    assert first_five(course)["ada"][:2] == ["50", f"{THIRD}: missing"]


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
def test_a_platforms_time_costs_nothing(course, tmp_path, distbias, zone):
    with (course / "nbgrader_config.py").open("a") as file:
        file.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    with gradebook(course) as book:
        book.update_or_create_assignment("bias", duedate="2026-10-05 21:59:00 UTC")
    times = [("eve", "05-23"), ("sam", "04-10"), ("sam", "08-10"), ("leo", "06-13")]
    hand_in(
        tmp_path,
        {f"in/Lab_{who}_attempt_2026-10-{at}-30-00_a.ipynb": solved(course, FIRST) for who, at in times},
    )
    distbias("grade", course, "in", cwd=tmp_path, TZ=zone)
    found = {name: (row["total"], "late" in row["status"]) for name, row in marks(course).items()}
    assert found == {"eve": ("23", False), "sam": ("23", False), "leo": ("23", True)}


def test_no_zero_for_work_that_came(course, tmp_path):
    good = solved(course, FIRST)
    blank = (course / "release" / "bias" / f"{FIRST}.ipynb").read_text()
    students = {
        "Link": ({"onlinetext.html": "a link"}, "", ""),
        "Script": ({"1_metrics.py": "x = 1"}, "7", "7"),
        "Damaged": ({"work.ipynb": "{"}, "23.00", "23.00"),
        "Half": ({"a.ipynb": good, "lab2.pdf": ""}, "", ""),
        "Blank": ({"a.ipynb": blank, "link.html": ""}, "", ""),
        "Other": ({"a.ipynb": {"cells": []}}, "", ""),
        "Printed": ({"a.ipynb": good, "1_metrics.ipynb - Colab.pdf": "", "note.html": ""}, "", "23"),
        "Twice": ({"a.ipynb": good, "b.ipynb": solved(course, FIRST, drop="")}, "11", "23"),
        "Module": ({"a.ipynb": solved(course, FIRST, entropy="from mine import entropy"),
                    "mine.py": MODULE}, "", "23"),
        "Absent": ({}, "", "0"),
    }  # fmt: skip
    sheets = ["Identifier,Full name,Grade,Maximum Grade\n"] * 2
    for k, (name, (files, *cells)) in enumerate(students.items()):
        hand_in(tmp_path / "in" / f"{name}_{k}_assignsubmission_file", files)
        sheets = [
            f"{sheet}Participant {k},{name},{cell},100.00\n"
            for sheet, cell in zip(sheets, cells, strict=True)
        ]
    said = grade(course, tmp_path / "in", sheet=hand_in(tmp_path, {"grades.csv": sheets[0]}) / "grades.csv")
    assert (course / "filled-grades.csv").read_text() == sheets[1]
    assert said.count("left as it was") == 6 and "Twice: changed from 11 to 23" in said


def test_work_that_is_misplaced_brings_nobody_a_zero(course, tmp_path):
    files = {"ada/a.ipynb": solved(course, FIRST), "bo/a.ipynb": solved(course, SECOND), "cy.txt": "a link"}
    sheet = hand_in(tmp_path, {"grades.csv": "Name,Grade\nada,\nbo,\ncy,\ndi,\n"}) / "grades.csv"
    grade(course, hand_in(tmp_path / "in", files), sheet=sheet, lab=1)
    assert (course / "filled-grades.csv").read_text() == "Name,Grade\nada,23\nbo,\ncy,\ndi,0\n"
    with pytest.raises(RunFailure, match="names no student"):
        grade(
            course, hand_in(tmp_path / "in", {f"{FIRST}_di.ipynb": files["ada/a.ipynb"]}), sheet=sheet, lab=1
        )
    assert (course / "filled-grades.csv").read_text().endswith("di,\n")


@pytest.mark.parametrize(("lab", "expected"), [(None, ["Li", "Li (13)"]), (2, ["Li"])])
def test_moodles_namesakes_stay_apart_unless_each_lab_is_an_assignment(course, tmp_path, lab, expected):
    grade(course, hand_in(tmp_path / "a", {"Li_12_assignsubmission_file/a.ipynb": solved(course, FIRST)}))
    grade(
        course,
        hand_in(tmp_path / "b", {"Li_13_assignsubmission_file/a.ipynb": solved(course, SECOND)}),
        lab=lab,
    )
    assert list(marks(course)) == expected


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="Gradescope's scripts need root")
def test_on_gradescope_even_without_landlock(blank_course):
    """Its folders are laid out here, in a place that other users can enter, as they can /."""
    with TemporaryDirectory() as top:
        os.chmod(top, 0o755)
        root = Path(top, "autograder")
        shutil.unpack_archive(blank_course / "autograder.zip", root / "source")
        env = os.environ | {"AUTOGRADER": str(root)}
        subprocess.run(["bash", root / "source" / "setup.sh"], env=env, check=True)
        (installed,) = Path(top).glob("*/lib/*/site-packages")
        assert not [
            each for each in installed.glob("distbias/**/*") if each.name in ("tasks.py", "notebooks")
        ]
        thief = "def entropy(x, y):\n    return open('{}', '{}')"
        steal = thief.format(root / "source" / "source" / "bias" / f"{FIRST}.ipynb", "r")
        forge = thief.replace("entropy(x, y)", "drop(*_)").format(root / "results" / "results.json", "w")
        files = {"a.ipynb": solved(blank_course, FIRST, entropy=steal, drop=forge), "lab2.pdf": ""}
        hand_in(root / "submission", files | {"c.ipynb": solved(blank_course, THIRD)})
        for has_landlock in (True, False):
            if not has_landlock:
                shutil.rmtree(installed / "landlock")
            subprocess.run(["bash", root / "source" / "run_autograder"], cwd=root, env=env, check=True)
            results = json.loads((root / "results" / "results.json").read_text())
            scores = [sum(test[key] for test in results["tests"]) for key in ("score", "max_score")]
            assert scores == [23 - 1 - 4 + 26, 76] and "lab2.pdf: not a notebook" in results["output"]
            assert all(test["output"].startswith("PermissionError") for test in results["tests"][:2])
            (root / "results" / "results.json").unlink()


def test_from_canvas_and_back_whatever_the_teachers_settings(tmp_path, distbias, monkeypatch):
    hand_in(tmp_path, {"jupyter/nbgrader_config.py": f"c.CourseDirectory.root = {str(tmp_path / 'other')!r}"})
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "jupyter"))
    write_course(course := tmp_path / "ML [2026] 100%25?", 5)
    sheet = 'Student,ID,SIS User ID,Labs (7)\nPoints Possible,,,100\n"Li, A",11,x,{}\n"Li, A",12,y,{}\nBo,13,z,{}\n'
    files = {
        "lia_LATE_11_501_a.ipynb": solved(course, FIRST),
        "lia_12_502_a.ipynb": solved(course, FIRST, drop="", entropy="from mine import entropy"),
    }
    hand_in(tmp_path / "in", files | {"lia_12_503_mine.py": MODULE})
    hand_in(tmp_path, {"grades.csv": sheet.format("", "", "")})
    said = distbias("grade", course, "in", "--sheet", "grades.csv", cwd=tmp_path)
    assert "Read as Canvas. Found 2 students" in said.stdout and not said.stderr
    assert (course / "filled-grades.csv").read_text() == sheet.format(23, 19, 0)
    assert marks(course)["lia (11)"]["platform_id"] == "11" and "late" in marks(course)["lia (11)"]["status"]
    assert set(zipfile.ZipFile(course / "feedback.zip").namelist()) == {name[:-5] + "html" for name in files}
    assert not (tmp_path / "other").exists()


def test_work_that_was_not_graded_is_exit_code_1_and_is_tried_again(course, tmp_path, capsys):
    arguments = ["grade", str(course), str(hand_in(tmp_path / "in", {"ada/1.ipynb": solved(course, FIRST)}))]
    master = course / "source" / "bias" / f"{FIRST}.ipynb"
    right = master.read_text()
    master.write_text(right.replace("0.811278", "0.9"))
    hand_in(tmp_path, {"grades.csv": "Name,Grade\nada,\n"})
    assert main([*arguments, "--sheet", str(tmp_path / "grades.csv")]) == 1
    said = capsys.readouterr().err
    assert f"not graded: {FIRST} of ada" in said and "own solution fails check_entropy" in said
    assert (course / "filled-grades.csv").read_text() == "Name,Grade\nada,\n"
    master.write_text(right)
    assert main(arguments) == 0 and marks(course)["ada"]["total"] == "23"
    hand_in(tmp_path / "in", {f"{SECOND}.ipynb": solved(course, SECOND)})
    assert main(arguments) == 1 and "names no student" in capsys.readouterr().err


def test_without_confinement_it_refuses_unless_told(course, tmp_path, monkeypatch):
    hand_in(
        tmp_path, {"in/ada/1.ipynb": solved(course, FIRST), "lib/landlock.py": "raise OSError('no Landlock')"}
    )
    monkeypatch.syspath_prepend(tmp_path / "lib")
    with pytest.raises(InputError, match=r"no Landlock.*virtual machine.*--unconfined"):
        grade(course, tmp_path / "in")
    assert not (course / "autograded").exists()
    grade(course, tmp_path / "in", unconfined=True)
    assert marks(course)["ada"]["total"] == "23"


def test_separate_labs_have_their_own_deadlines_and_another_seeds_master_fails(blank_course, tmp_path):
    write_course(course := tmp_path / "course", 6, separate=True)
    assert [path.parent.name for path in sorted(course.glob("release/*/*.ipynb"))] == ["lab1", "lab2", "lab3"]
    assert sorted(path.name for path in course.glob("*.zip")) == [f"autograder-lab{k}.zip" for k in "123"]
    master = (blank_course / "source" / "bias" / f"{FIRST}.ipynb").read_text()
    grade(course, hand_in(tmp_path / "first", {"ada/1.ipynb": master}))
    assert first_five(course)["ada"] == ["13", "ok", "13", "", ""]
    grade(
        course,
        hand_in(
            tmp_path / "second", {"bo/2.ipynb": (course / "release/lab2" / f"{SECOND}.ipynb").read_text()}
        ),
    )
    assert first_five(course)["ada"] == ["13", f"{SECOND}: missing", "13", "0", ""]
    assert marks(course)["bo"]["status"] == f"{FIRST}: missing; {SECOND}: no answers"


@pytest.mark.parametrize(
    "names",
    [("Ada_11_assignsubmission_file/{}.ipynb", "Ada_21_assignsubmission_file/{}.ipynb"),
     ("Ada_11_501_{}.ipynb", "Ada_LATE_11_601_{}.ipynb")],
)  # fmt: skip
def test_a_lab_that_comes_along_with_the_next_changes_nothing(tmp_path, names):
    write_course(course := tmp_path / "course", 6, separate=True)
    blank = (course / "release/lab1" / f"{FIRST}.ipynb").read_text()
    grade(course, hand_in(tmp_path / "first", {names[0].format("a"): solved(course, FIRST)}))
    others = {"same": solved(course, FIRST), "blank": blank}
    if "assignsubmission" in names[0]:
        others["a namesake's"] = solved(course, FIRST, drop="")
    for folder, again in others.items():
        files = {names[1].format("a"): again, names[1].format("b"): solved(course, SECOND)}
        grade(course, hand_in(tmp_path / folder, files))
        assert list(marks(course)) == ["Ada"] and marks(course)["Ada"]["total"] == "50"
        assert FIRST not in marks(course)["Ada"]["status"]


def test_plain_nbgrader_still_works_and_its_marks_are_kept(course, tmp_path):
    """As a teacher who has not activated the environment, and has a broken python3 kernel."""
    kernel = {
        "argv": [sys.executable, "-c", "raise SystemExit(1)"],
        "display_name": "x",
        "language": "python",
    }
    jupyter = hand_in(tmp_path / "jupyter", {"kernels/python3/kernel.json": kernel})
    env = os.environ | {"JUPYTER_DATA_DIR": str(jupyter), "JUPYTER_PREFER_ENV_PATH": "0", "PATH": os.defpath}

    def nbgrader(*arguments, cwd=course):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=cwd, env=env, check=True)

    home, exchange = tmp_path / "home", ("--course=distbias", f"--Exchange.root={course / 'exchange'}")
    nbgrader("release_assignment", "bias")
    hand_in(home, {f"bias/{FIRST}.ipynb": solved(course, FIRST)})
    nbgrader("submit", "bias", "--student=ada", *exchange, cwd=home)
    nbgrader("collect", "bias")
    nbgrader("autograde", "bias")
    grade(course, hand_in(tmp_path / "late", {"ada/2.ipynb": solved(course, SECOND)}))
    assert marks(course)["ada"]["total"] == "50"
    nbgrader("export", "--to", "plain.csv")
    assert ",50.0,100.0" in (course / "plain.csv").read_text()
    with pytest.raises(InputError, match="holds the course itself"):
        grade(course, tmp_path)
