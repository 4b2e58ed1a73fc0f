"""The masters, the seeds, the checks, and what `write_course` writes and refuses."""

import json
import re
import zipfile
from functools import cache
from itertools import combinations
from pathlib import Path

import nbformat
import numpy as np
import pytest

import distbias as db
from distbias.classroom import config, course, write_course
from distbias.classroom.checks import expect, expect_corners, own_work, require_format
from distbias.classroom.formats import FORMAT
from distbias.classroom.marking import HIDDEN
from distbias.classroom.tasks import EXERCISES, FLAWS
from distbias.classroom.variant import draw, variant
from distbias.cli import main

MASTERS = [nbformat.read(path, as_version=4) for path in sorted(course.MASTERS.glob("*.ipynb"))]
SEEDED = {
    "impurity_gain": "IMPURITY", "tempered_gain": "TEMPERED", "rule_score": "ESTIMATE",
    "straight_contour": "STRAIGHT", "curved_contour": "CURVED", "beam_step": "SUPPORT", "sound_p": "flaw",
}  # fmt: skip


@cache
def labs(seed):
    return [variant(master, seed) for master in MASTERS]


def solutions(seed):
    cells = (cell for lab in labs(seed) for cell in lab.cells if "BEGIN SOLUTION" in cell.source)
    return {cell.id: cell.source for cell in cells}


def student(name):
    """Each `# %% name` section of the file stands for the answer of that name."""
    imports, *parts = re.split(
        r"# %% (\w+)\n", (Path(__file__).parent / "assignment" / f"{name}.py").read_text("utf-8")
    )
    return {name: imports + code for name, code in zip(parts[::2], parts[1::2], strict=True)}


def failures(seed, answers, only=None, hidden=True):
    """Run the checks of a course here, without nbgrader or its figures. Other answers are the master's."""
    failed = {}
    for lab in labs(seed):
        names = {"__name__": "lab"}
        for cell in lab.cells:
            name = cell.id.removeprefix("check_")
            if (
                cell.id in ("setup", "literals", "flawed", "false_findings")
                or "BEGIN SOLUTION" in cell.source
            ):
                exec(answers.get(name, cell.source).partition("\n\n\npvalues =")[0], names)
            elif name != cell.id and name in (only or [name]):
                try:
                    exec(cell.source if hidden else HIDDEN.sub("", cell.source), names)
                except Exception as error:
                    failed[name] = str(error)
    return failed


def worth(names):
    cells = [cell for lab in labs(0) for cell in lab.cells if cell.id.removeprefix("check_") in names]
    return sum(cell.metadata.nbgrader.get("points", 0) for cell in cells if cell.cell_type == "code")


def marks(notebook, cell_type):
    cells = [cell for cell in notebook.cells if cell.cell_type == cell_type]
    return sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)


@pytest.mark.parametrize("seed", range(len(FLAWS)))
def test_marks_are_as_announced_and_mostly_for_code(seed):
    split = [(marks(lab, "code"), marks(lab, "markdown")) for lab in labs(seed)]
    assert split == [(23, 10), (27, 6), (26, 8)]
    for master, (code, written) in zip(labs(seed), split, strict=True):
        opening = master.cells[0].source
        assert "You will learn" in opening
        assert f"{code + written} marks: {code} for code and {written} for written" in opening
        headings = re.findall(
            r"^### (?:Exercise|Question).*", "\n".join(c.source for c in master.cells), re.M
        )
        assert sum(map(int, re.findall(r"\((\d+) marks?\)", " ".join(headings)))) == code + written


@pytest.mark.parametrize("master", [*labs(0), labs(1)[2], labs(2)[2]], ids=list("12345"))
def test_every_check_has_a_hidden_part_and_every_question_a_rubric(master):
    cells = {cell.id: cell for cell in master.cells}
    for name, cell in cells.items():
        if cell.metadata.get("nbgrader", {}).get("points"):
            if cell.cell_type == "code":
                assert "BEGIN HIDDEN TESTS" in cell.source
            else:
                assert cells[f"question_{name}"].source.count("1 mark:") == cell.metadata.nbgrader.points
    assert f"require_format({FORMAT})" in cells["setup"].source


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 2**100 + 6])
def test_the_solutions_pass_for_every_kind_of_task(seed):
    assert failures(seed, {}, SEEDED) == {}
    assert not any("SEEDED_" in cell.source for lab in labs(seed) for cell in lab.cells)


# The last pairs share every kind of task, and differ only in the constants.
@pytest.mark.parametrize(("theirs", "ours"), [(0, 1), (2, 1), (2026, 2027), (7, 3), (5, 17), (2026, 2110)])
def test_another_seeds_solutions_earn_at_most_70_percent(theirs, ours):
    assert 76 - worth(failures(ours, solutions(theirs), SEEDED)) <= 0.7 * 76


def test_seeds_under_1000_apart_differ_in_tasks_worth_30_percent():
    def tasks(seed):
        return {name: each.task(seed) for name, each in EXERCISES.items()} | {"flaw": seed % len(FLAWS)}

    points, first = {task: worth([name]) for name, task in SEEDED.items()}, tasks(0)
    differing = [
        sum(points[key] for key, task in tasks(seed).items() if task != first[key]) for seed in range(1, 1000)
    ]
    assert min(differing) >= 0.3 * 76


@pytest.mark.parametrize("name", ["STRAIGHT", "CURVED"])
def test_the_solved_contours_are_the_librarys_and_all_differ(name):
    exercise, p, lines = EXERCISES[name], np.linspace(1, 120, 25), []
    for seed in range(exercise.constants * len(exercise.kinds)):
        task = exercise.task(seed)
        metric = eval(f"lambda p, n, P, N: {task.code}")
        solved = eval(task.solved, {"p": p, "P": 120, "N": 80, "level": metric(80, 22, 120, 80)})
        lines.append(np.clip(solved, 0, p * 80 / 120))
        if seed < len(exercise.kinds):
            assert lines[-1] == pytest.approx(db.contour(metric, p, (80, 22), (120, 80)), abs=1e-4)
    assert min(np.abs(a - b).max() for a, b in combinations(lines, 2)) > 2 * 2e-3  # the checks' tolerance


def test_right_answers_in_other_words_pass():
    answers = student("answers_in_other_words")
    assert answers.keys() == solutions(5).keys()
    assert failures(5, answers) == {}


def test_a_slip_costs_only_its_own_exercise():
    assert failures(5, student("slips")).keys() == student("slips").keys()


def test_a_slip_that_stops_python_is_not_met_again():
    assert failures(5, {"drop": "def drop(*_): raise SystemExit"}, ["impurity_gain", "tempered_gain"]) == {}


def test_the_checks_survive_a_star_import():
    answers = {
        name: "from numpy import *\n" + solutions(5)[name] for name in ("disagreements", "draw_isometrics")
    }
    assert failures(5, answers, answers) == {}


@pytest.mark.parametrize(
    ("name", "ours", "theirs", "passes"),
    [
        ("draw_isometrics", "levels=10", "levels=5", True),
        (
            "drop",
            "positives / divisor, negatives / divisor",
            "negatives / divisor, positives / divisor",
            False,
        ),
        ("disagreements", "1e-9", "1e-2", False),
        ("beam_step", " + 1e-9", "", False),
        (
            "choice_gap",
            "np.minimum(to_pick, to_negation).mean()",
            "min(to_pick.mean(), to_negation.mean())",
            False,
        ),
        ("sound_p", "min(1, ", "min(99, ", False),
    ],
)
def test_near_misses(name, ours, theirs, passes):
    assert ours in (right := solutions(4)[name])
    assert (not failures(4, {name: right.replace(ours, theirs)}, [name])) == passes


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("name", "ours", "theirs", "message"),
    [
        ("beam_step", "p, n =", "if child in seen or seen.add(child): continue\n            p, n =",
         "one of its two parents"),
        ("beam_step", "metric(p, n, P, N)", "metric(p, n, *coverage(parent, literals, y))", "whatever the parent"),
        ("rule_score", "np.maximum(", "np.where(p >= n, ", "one class is rare"),
        ("sound_p", "return ", "return 2 * ", "ordinary binomial"),
        ("draw_isometrics", "ax.contour(", "ax.contourf(", "`contourf` fills"),
        ("chi_squared", "return ", "return np.where(p + n == 0, 0, p / (p + n)) + ", "both of its branches"),
    ],
)  # fmt: skip
def test_an_ordinary_slip_fails_a_visible_check(seed, name, ours, theirs, message):
    right = solutions(seed)[name].replace("scores = {}", "scores, seen = {}, set()")
    assert ours in right
    assert message in failures(seed, {name: right.replace(ours, theirs)}, [name], hidden=False)[name]


SOUND = {
    "repeats": [
        "reported_p(a[0], b[0])",
        "db.binomial_test(round((a & ~b).sum() / len(a)), round((~a & b).sum() / len(a))).pvalue",
        "min(1, len(a) * min(map(reported_p, a, b)))",
        "max(map(reported_p, a, b))",
        "stats.ttest_rel(a.mean(0), b.mean(0)).pvalue if len(a) > 1 else reported_p(a, b)",
    ],
    "settings": [
        "min(1, len(a) * reported_p(a, b))",
        "1 - (1 - reported_p(a, b)) ** len(a)",
        "reported_p(a[[a[:, :150].sum(1).argmax()], 150:], b[150:]) if len(a) > 1 else reported_p(a, b)",
    ],
    "patients": ["reported_p(*(x[np.unique(who[0], return_index=True)[1]] for x in (a, b)), None)"],
}


@pytest.mark.parametrize(("flaw", "answer"), [(flaw, each) for flaw in SOUND for each in SOUND[flaw]])
def test_a_sound_test_passes(flaw, answer):
    code = f"def sound_p(a, b, *who):\n    return {answer}"
    assert failures(FLAWS.index(flaw), {"sound_p": code}, ["sound_p"]) == {}


@pytest.mark.parametrize(("seed", "power"), [(0, 0.1), (0, 0.13), (1, 0.4), (2, 0.1)])
def test_a_root_of_the_flawed_test_earns_nothing(seed, power):
    code = f"def sound_p(a, *rest):\n    return reported_p(a, *rest) ** ({power} if a.size > 300 else 1)"
    assert "a root of" in failures(seed, {"sound_p": code}, ["sound_p"], hidden=False)["sound_p"]


def test_a_bare_verdict_is_no_p_value():
    code = (
        "def sound_p(a, b):\n    return reported_p(a, b) if len(a) == 1 else float(reported_p(a, b) > 1e-4)"
    )
    assert "more than a few values" in failures(1, {"sound_p": code}, ["sound_p"])["sound_p"]


@pytest.mark.parametrize("solver", ["contour", "mine"])
def test_algebra_is_not_done_by_a_solver(solver):
    own = solutions(5)["contour"] + "\nmine = contour\n"
    metric = f"lambda p, n, P, N: {draw(5)['STRAIGHT']}"
    code = f"{own}def straight_contour(p, at, totals):\n    return {solver}({metric}, p, at, totals)"
    failed = failures(5, {"straight_contour": code}, ["straight_contour"], hidden=False)
    assert "Write that part yourself" in failed["straight_contour"]


@pytest.mark.parametrize(("name", "reason"), [("hard_coded", "Hidden check"), ("borrowed", "distbias's own")])
def test_marks_are_lost_for_the_right_reason(name, reason):
    failed = failures(5, student(name), student(name))
    assert {key for key, message in failed.items() if reason in message} == student(name).keys()


@pytest.mark.parametrize("seed", range(len(FLAWS)))
def test_the_flawed_test_itself_earns_nothing(seed):
    assert "equally good" in failures(seed, {"sound_p": "sound_p = reported_p"}, ["sound_p"])["sound_p"]


def test_every_seed_keeps_what_the_text_claims():
    gini, laplace = db.get_metric("gini"), db.get_metric("laplace")
    for values in map(draw, range(20)):
        totals, broad, narrow = values["TOTALS"], values["BROAD"], values["NARROW"]
        assert totals[1] < totals[0]
        assert gini(*broad, *totals) > gini(*narrow, *totals)
        assert laplace(*broad, *totals) < laplace(*narrow, *totals)
        assert 0 < values["TARGET"] < db.distance(gini, laplace, values["POINT"], totals)
        assert values["DOMAIN"] != values["HIDDEN_DOMAIN"]


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (lambda p, n, P, N: np.divide(p, p + n), "NaN or infinity where the expression covers nothing"),
        (lambda p, n, P, N: p / (P + N - p - n), "Division by zero where the expression covers everything"),
        (lambda p, n, P, N: max(p, n), "Fails on 2-D arrays"),
        (lambda p, n, P, N: np.max([p, n]), r"has shape \(\), and should have shape \(2, 2\)"),
        (lambda p, n, P, N: None, "Is a `return` missing"),
    ],
)
def test_checks_say_what_is_wrong(metric, message):
    with pytest.raises(AssertionError, match=message):
        expect_corners(own_work(metric))


def test_a_failed_check_does_not_show_the_answer():
    expect(0.5000001, 0.5, "Wrong.")
    with pytest.raises(AssertionError, match=r"^Wrong\.$"):
        expect(0.51, 0.5, "Wrong.")


def test_jupyter_shows_a_failed_check_in_two_lines():
    with pytest.raises(AssertionError) as failure:
        expect(1, 2, "Wrong.")
    assert failure.value._render_traceback_() == ['expect(1, 2, "Wrong.")', "Not passed. Wrong."]


def test_only_the_named_functions_are_off_limits():
    laplace = db.get_metric("laplace")
    assert own_work(laplace, "gini")(7, 1, 10, 10) == 0.8
    with pytest.raises(AssertionError, match="distbias's own `laplace`"):
        own_work(lambda *point: laplace(*point), "laplace")(7, 1, 10, 10)


def test_another_format_is_refused():
    with pytest.raises(db.InputError, match="format 2"):
        require_format(2)


@pytest.mark.parametrize("seed", [-1, 1.5, "3", True])
def test_a_bad_seed_is_refused(tmp_path, seed):
    with pytest.raises(db.InputError, match="seed is a whole number"):
        write_course(tmp_path / "course", seed)


@pytest.mark.parametrize("target", [".", "marks.csv", "marks.csv/course"])
def test_nothing_is_overwritten(tmp_path, target):
    (tmp_path / "marks.csv").write_text("kept")
    with pytest.raises(db.InputError, match=r"never overwrites|Cannot write"):
        write_course(tmp_path / target)
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["kept"]


def test_missing_nbgrader_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "find_spec", lambda name: None)
    with pytest.raises(db.InputError, match="pip install nbgrader"):
        write_course(tmp_path / "course")


@pytest.mark.parametrize("target", [".", "2026/course"])
def test_a_failure_leaves_nothing(tmp_path, monkeypatch, target):
    def full_disk(folder):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(course, "_generate_release", full_disk)
    with pytest.raises(db.InputError, match="No space left"):
        write_course(tmp_path / target)
    assert list(tmp_path.iterdir()) == []


def test_an_empty_folder_is_filled_in_place(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "_generate_release", lambda folder: None)
    write_course(tmp_path)
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"course.json", "exchange", "nbgrader_config.py", "notes.md", "source", "submitted"}


def test_without_a_seed_it_is_secret_and_new_each_time(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(course, "_generate_release", lambda folder: None)
    assert main(["assignment", str(tmp_path / "a")]) == 0
    write_course(tmp_path / "b")
    a, b = (json.loads((tmp_path / name / "course.json").read_text("utf-8"))["seed"] for name in "ab")
    assert a != b and min(a, b) > 2**64 and str(a) not in capsys.readouterr().out


def test_students_get_no_seed_solution_hidden_check_or_rubric(blank_course):
    release = blank_course / "release"
    assert sorted(path.suffix for path in release.rglob("*.*")) == [".ipynb"] * 3 + [".md", ".whl"]
    (wheel,) = release.glob("*.whl")
    assert wheel.name in (release / "handout.md").read_text("utf-8")
    with zipfile.ZipFile(wheel) as archive:
        assert not [
            name for name in archive.namelist() if name.endswith((".ipynb", "tasks.py", "variant.py"))
        ]
        texts = [archive.read(name).decode() for name in archive.namelist() if name.endswith(".py")]
    handed_out = "\n".join(texts + [path.read_text("utf-8") for path in release.glob("*/*.ipynb")])
    assert not re.search(r"HIDDEN|Hidden check|BEGIN |1 mark:|SEEDED", handed_out)
    bodies = [re.search(r"(?s)BEGIN SOLUTION\n(.*)\n.*?END", code)[1] for code in solutions(5).values()]
    last_lines = [re.findall(r"return .*", body)[-1] for body in bodies if "return" in body]
    secret = [str(draw(5)[f"HIDDEN_{lab}"]) for lab in (1, 2, 3)] + [
        line for line in last_lines if len(line) > 20
    ]
    assert [text for text in secret if text in handed_out] == []
