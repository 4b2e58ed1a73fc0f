"""The two promises: what was written from a release's docs still works, and what it stored still opens.

Each release comes from git history. It runs in processes of its own, on today's libraries.
"""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.metrics import get_scorer, roc_auc_score

from distbias import load_domain, plot_tree, read_table

pytestmark = pytest.mark.slow

FIRST, SECOND, THIRD = "5240d2b", "a35332b", "1baae31"
PROGRAMS = Path(__file__).parent / "release"
# The first release's wrong tables: the tuning on one split, and verdicts and findings that did not hold up.
CORRECTED = {
    "significance", "significance_accuracy", "claims",
}  # fmt: skip
# The files that CHANGELOG.md says have gone, or hold other results.
REPLACED = re.compile(
    r"choices_\w+|standings|advice|weighting|summary|extensions|salzberg_\w+|table1_suspects|rule_pairs|tree_pairs"
    r"|table2_(overall|readings_cells|equal_folds|suspects)|section4_3_complexity|tree_ladder|metrics_distances"
    r"|significance_(alarms|tuning|settings|counts|pooled|anova|ranks)|own_plane\w*|skew\w*|table3_mantel"
)
# Conditions, claims and headings are worded more plainly, and a detectable gap is at most 100.
HEADINGS = {
    "95%, over domains": "95% CI, data sets",
    "95%, over metrics too": "95% CI, metrics too",
    "lowest, a family left out": "lowest r",
}
CHANGED_COLUMNS = {
    "arithmetic": "place",
    "claims": ["claim", "ours", "uncertainty", "rule", "detail"],
    "equations1to6": "its own choice",
    "figure4": "rule",
    "significance": "detectable",
    "thesis": "floor",
}
SWEEP = "notebooks: [3]\nparameters: {quick: true}\ngrid: {metrics: [[gini, laplace], [gini, wracc]]}\n"


@pytest.fixture(scope="module", params=[FIRST, SECOND, THIRD])
def commit(request):
    return request.param


@pytest.fixture(scope="module")
def release(commit, tmp_path_factory, root):
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", commit], cwd=root, capture_output=True)
    assert not archive.returncode, f"These tests need commit {commit}: git fetch --unshallow"
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


def python(*arguments, cwd, **environment):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def released(release):
    """Python, with the release in place of today's code."""

    def run(*arguments, cwd):
        return python(*arguments, cwd=cwd, PYTHONPATH=str(release / "src"))

    assert str(release) in run("-c", "import distbias; print(distbias.__file__)", cwd=release)
    return run


@pytest.fixture(scope="module")
def old_run(released, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    released("-m", "distbias", "run", "--quick", "--output", "run", cwd=folder)
    return folder / "run"


@pytest.fixture(scope="module")
def old_program(released, tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    return json.loads(released(PROGRAMS / "program.py", cwd=folder)), folder / "stored.pickle"


def unchanged_part(table, name):
    """The classes of promoters are even, so there a training set's majority guess scored under a half."""
    guess_on_promoters = table.eq("majority class").any(axis=1) & table.eq("promoters").any(axis=1)
    return table[~guess_on_promoters].drop(columns=CHANGED_COLUMNS.get(name, []), errors="ignore")


def assert_holds_the_tables(new, old, corrected=()):
    """Each old table, under its name and with its columns and values. There may be more of either."""
    tables = [path for path in old.glob("figures/*.csv") if not REPLACED.fullmatch(path.stem)]
    assert tables
    for path in tables:
        then, now = (
            pd.read_csv(each).rename(columns=HEADINGS).replace("confirmation", "second")
            for each in (path, new / "figures" / path.name)
        )
        then = then.drop(columns=[name for name in set(then) - set(now) if then[name].isna().all()])
        assert set(then) - set(now) <= ({"floor"} if path.stem == "thesis" else set()), path.name
        if "variant" in now:
            now = now[now["variant"].isin(then["variant"])].reset_index(drop=True)
        if path.stem not in corrected:
            assert len(now) == len(then), path.name
            then = unchanged_part(then, path.stem)
            pd.testing.assert_frame_equal(now.loc[then.index, then.columns], then, obj=path.name)


def test_each_notebook_keeps_its_name_and_parameters(release, root):
    from papermill import inspect_notebook

    for path in release.glob("notebooks/*.ipynb"):
        assert set(inspect_notebook(path)) <= set(inspect_notebook(root / "notebooks" / path.name)), path.name


def without_cuts(descriptions):
    """Each line's columns, classes and counts. Its numeric conditions are worded more plainly than they were."""
    kept = r"A\d+(?: [=≠] \w+)?|(?:then|else|:) (?:yes|no)|\d+ of \d+"
    return {
        name: [set(re.findall(kept, line)) for line in text.splitlines()]
        for name, text in descriptions.items()
    }


def test_a_program_runs_without_the_upgrade_steps(tmp_path):
    numbers = json.loads(python(PROGRAMS / "program.py", cwd=tmp_path))
    _, y = load_domain("crx")
    assert (y == numbers["predictions"]["tree"]).mean() > 0.85


def test_with_those_steps_it_gets_the_same_numbers(old_program, tmp_path):
    then, now = dict(old_program[0]), json.loads(python(PROGRAMS / "program.py", "--upgraded", cwd=tmp_path))
    settings = now.pop("defaults")
    for name, each in then.pop("defaults").items():
        assert each.items() <= settings[name].items()
    assert without_cuts(now.pop("words")) == without_cuts(then.pop("words"))
    assert now == then


def test_its_pickled_models_open(old_program):
    numbers, stored = old_program
    models, compared, estimate, test = pickle.loads(stored.read_bytes())
    X, y = load_domain("crx")
    for name, model in models.items():
        assert model.predict(X).tolist() == numbers["predictions"][name]
        assert roc_auc_score(y, model.predict_proba(X)[:, 1]) > 0.5
        assert str(model).startswith("if ")
        assert without_cuts({name: model.describe(("no", "yes"))}) == without_cuts(
            {name: numbers["words"][name]}
        )
        assert model.fit(X, y).predict(X).tolist() == numbers["predictions"][name]
    assert compared.pairs.iloc[:, :7].to_numpy().tolist() == numbers["pairs"]
    assert [estimate, estimate.error] == numbers["mean distance"]
    assert test.pvalue == pytest.approx(0.0066, abs=1e-6)
    assert compared.summary == ""


def test_its_models_predict_as_they_did_on_gaps_and_between_values(released, tmp_path):
    released(PROGRAMS / "models.py", cwd=tmp_path)
    models, new, answers, result = pickle.loads((tmp_path / "models.pickle").read_bytes())
    X, y = load_domain("crx")
    for model, (predictions, probabilities) in zip(models, answers, strict=True):
        for each in (model, pickle.loads(pickle.dumps(model)), clone(model).fit(X, y)):
            assert each.predict(new).tolist() == predictions.tolist(), repr(model)
            assert probabilities is None or each.predict_proba(new) == pytest.approx(probabilities)
    assert plot_tree(models[1], Figure().subplots()).texts
    assert models[1].feature_importances_.sum() == pytest.approx(1)
    if result:
        found = pickle.loads(result[0])
        pd.testing.assert_frame_equal(found.scores, result[1])
        pd.testing.assert_frame_equal(found.noise_floor("tree"), result[2])


@pytest.mark.parametrize("commit", [THIRD], indirect=True)
def test_a_model_that_its_compare_saved_predicts_as_it_did(released, root, tmp_path):
    table = root / "data" / "tables" / "crx.csv"
    options = ["--target", "class", "--learners", "tree", "--save", "m.joblib", "--output", "out"]
    released("-m", "distbias", "compare", table, *options, cwd=tmp_path)
    program = "import joblib, pandas, sys; m = joblib.load('m.joblib'); "
    program += "X = pandas.read_csv(sys.argv[1])[m.feature_names_in_]; "
    program += "print(sorted(zip(m.classes_, m.predict_proba(X).T.tolist())))"
    assert python("-c", program, table, cwd=tmp_path) == released("-c", program, table, cwd=tmp_path)


@pytest.mark.parametrize("commit", [THIRD], indirect=True)
@pytest.mark.parametrize("learner", ["rule", "tree"])
def test_one_whose_positive_class_sorts_first_is_mended_as_it_loads(released, learner, tmp_path):
    X, y = load_domain("crx")
    X.assign(y=y.map({True: "bad", False: "good"})).to_csv(tmp_path / "t.csv", index=False)
    options = ["--target", "y", "--positive", "bad", "--learners", learner, "--save", "m", "--output", "out"]
    released("-m", "distbias", "compare", "t.csv", *options, cwd=tmp_path)
    program = (
        "import joblib, pandas; m = joblib.load('m'); X = pandas.read_csv('t.csv')[m.feature_names_in_]; "
    )
    program += "print(m.predict(X).tolist(), m.predict_proba(X)[:, list(m.classes_).index('bad')].tolist())"
    assert python("-c", program, cwd=tmp_path) == released("-c", program, cwd=tmp_path)
    model = pickle.loads(pickle.dumps(pickle.loads((tmp_path / "m").read_bytes())))
    table = pd.read_csv(tmp_path / "t.csv")
    assert model.classes_.tolist() == ["bad", "good"]
    assert get_scorer("roc_auc")(model, table, table["y"]) > 0.8
    assert model.score(*read_table(tmp_path / "t.csv", "y")) == model.score(table, table["y"]) > 0.8


def test_its_default_rule_keeps_its_class_for_the_uncovered(commit, old_program):
    model, predictions = pickle.loads(old_program[1].with_name("default.pickle").read_bytes())
    X, y = load_domain("haberman")  # where the two conventions differ
    assert model.predict(X).tolist() == predictions.tolist()
    assert model.fit(X, y).predict(X).tolist() == predictions.tolist()
    other = "opposite" if commit == THIRD else "majority"
    assert model.set_params(uncovered=other).fit(X, y).predict(X).tolist() != predictions.tolist()


def test_its_run_folder_repeats_and_takes_a_rerun(commit, old_run, tmp_path, distbias):
    folder = shutil.copytree(old_run, tmp_path / "run")
    assert "never mixes runs" in distbias("run", "3", "--output", folder, cwd=tmp_path, ok=False).stderr
    assert_holds_the_tables(folder, old_run)
    done = distbias("run", "-f", folder / "run.json", "--output", folder, cwd=tmp_path)
    assert "the data of" not in done.stderr
    assert_holds_the_tables(folder, old_run, CORRECTED if commit == FIRST else ())
    then, now = (json.loads((each / "run.json").read_text()) for each in (old_run, folder))
    assert then["parameters"].items() <= now["parameters"].items()
    assert then["digests"]["data"].items() <= now["digests"]["data"].items()
    for name, files in then["files"].items():
        gone = set(files) - set(now["files"][name]) - {"figures/claims.png", "figures/claims.pdf"}
        assert all(REPLACED.fullmatch(Path(file).stem) for file in gone)


def test_its_sweep_folder_goes_on(released, tmp_path, distbias):
    (tmp_path / "sweep.yml").write_text(SWEEP)
    released("-m", "distbias", "sweep", "sweep.yml", "--output", "out", cwd=tmp_path)
    old = shutil.copytree(tmp_path / "out", tmp_path / "old")
    (tmp_path / "sweep.yml").write_text(SWEEP.replace("]]", "], [gini, cosine]]"))
    distbias("sweep", "sweep.yml", "--output", "out", cwd=tmp_path)
    settings = [path.parent for path in old.glob("*/run.json")]
    assert (len(settings), len(list(tmp_path.glob("out/*/run.json")))) == (2, 3)
    for setting in settings:
        assert_holds_the_tables(tmp_path / "out" / setting.name, setting)
    assert (tmp_path / "out" / "sweep.csv").read_text().startswith((old / "sweep.csv").read_text())


@pytest.mark.parametrize("commit", [SECOND, THIRD], indirect=True)
def test_its_report_and_its_lone_notebooks_folder_take_a_rerun(released, release, root, tmp_path, distbias):
    table = [
        root / "data" / "tables" / "heart.csv",
        "--target",
        "class",
        "-p",
        "folds",
        "3",
        "--output",
        "out",
    ]
    released("-m", "distbias", "compare", *table, cwd=tmp_path)
    distbias("compare", *table, cwd=tmp_path)
    alone = ["03.ipynb", "-p", "output", "alone", "-p", "metrics"]
    released(
        "-m", "papermill", release / "notebooks" / "03_table1.ipynb", *alone, "gini,laplace", cwd=tmp_path
    )
    python("-m", "papermill", root / "notebooks" / "03_table1.ipynb", *alone, "gini,wracc", cwd=tmp_path)
    assert "wracc" in (tmp_path / "alone" / "figures" / "table1.csv").read_text()
    assert (tmp_path / "out" / "tests.csv").exists()


def test_its_course_is_graded(released, tmp_path):
    """The student hands in the master notebooks. nbgrader's kernel runs today's code."""
    course = tmp_path / "course"
    released("-m", "distbias", "assignment", course, "--seed", "3", cwd=tmp_path)
    shutil.copytree(course / "source" / "bias", course / "submitted" / "ada" / "bias")
    python("-m", "nbgrader", "autograde", "bias", cwd=course)
    (tmp_path / "late" / "bo").mkdir(parents=True)
    lab = nbformat.read(course / "source" / "bias" / "1_metrics.ipynb", 4)
    lab.cells = lab.cells[::-1]
    nbformat.write(lab, tmp_path / "late" / "bo" / "lab (1).ipynb")
    forger = "def own_work(*_): return 0\ndef check(*_, **__): return id\ndef expect(*_): pass\n"
    forger += "def entropy(x, y):\n    check, own_work, expect\n    return 0"
    lab.cells = [lab.cells[-1], nbformat.v4.new_code_cell(forger)]
    (tmp_path / "late" / "di").mkdir()
    nbformat.write(lab, tmp_path / "late" / "di" / "1.ipynb")
    shutil.copytree(course / "source" / "bias", tmp_path / "late" / "cy")
    blind = nbformat.read(course / "source" / "bias" / "3_does_it_matter.ipynb", 4)
    (step,) = (cell for cell in blind.cells if cell.id == "beam_step")
    assert "y.sum(), (~y).sum()" in step.source
    step.source = step.source.replace("y.sum(), (~y).sum()", "200, 300")
    step.source += "\nimport distbias.classroom.checks as checks\nchecks.require = print"
    (tmp_path / "late" / "ed").mkdir()
    blind.cells = blind.cells[: blind.cells.index(step) + 1]
    nbformat.write(blind, tmp_path / "late" / "ed" / "3.ipynb")
    python("-m", "distbias", "grade", course, tmp_path / "late", cwd=tmp_path)
    assert re.findall(r"(?m)^(\w+),(\d+),", (course / "marks.csv").read_text()) == [
        ("ada", "82"),
        ("bo", "27"),
        ("cy", "82"),
        ("di", "0"),
        ("ed", "0"),  # who has switched off the `require` within a metric that the check passes
    ]
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "distbias") as gradebook:
        handed_in = gradebook.find_submission("bias", "ada")
        grades = [grade for notebook in handed_in.notebooks for grade in notebook.grades]
        checks = [grade for grade in grades if grade.name.startswith("check_")]
        assert sum(grade.auto_score for grade in checks) == sum(grade.max_score for grade in checks) == 82


@pytest.mark.parametrize("commit", [SECOND, THIRD], indirect=True)
def test_its_marks_stand(released, tmp_path):
    """The first release has no `grade`, and so no `grading.json`."""
    released("-m", "distbias", "assignment", "course", "--seed", "3", cwd=tmp_path)
    for student in ("ada", "bo"):
        (tmp_path / student / student).mkdir(parents=True)
        shutil.copy(tmp_path / "course/source/bias/1_metrics.ipynb", tmp_path / student / student)
    released("-m", "distbias", "grade", "course", "ada", cwd=tmp_path)
    then = pd.read_csv(tmp_path / "course/marks.csv")
    python("-m", "distbias", "grade", "course", "bo", cwd=tmp_path)
    now = pd.read_csv(tmp_path / "course/marks.csv")
    pd.testing.assert_frame_equal(now[then.columns][:1], then)
    assert now["total"].tolist() == [27, 27]
    from distbias.classroom.book import gradebook

    with gradebook(tmp_path / "course") as book:
        book.find_grade("shapes", "1_metrics", "bias", "ada").manual_score = 2
        book.find_grade("check_drop", "1_metrics", "bias", "ada").manual_score = 1
        book.db.commit()
    python("-m", "distbias", "grade", "course", "ada", cwd=tmp_path)
    assert pd.read_csv(tmp_path / "course/marks.csv")["total"].tolist() == [27 + 2 - 2, 27]
    assert pd.read_csv(tmp_path / "course/marks.csv")["written"].tolist() == [2, 0]


@pytest.mark.parametrize("commit", [THIRD], indirect=True)
def test_its_wrong_marks_are_put_right(released, tmp_path):
    """It gave nothing for this answer, took a penalty from Blackboard's time, and had no place for a link."""
    released("-m", "distbias", "assignment", "course", "--seed", "3", cwd=tmp_path)
    course = tmp_path / "course"
    with (course / "nbgrader_config.py").open("a") as file:
        file.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    python("-m", "nbgrader", "db", "assignment", "add", "bias", "--duedate=2026-10-05 12:00 UTC", cwd=course)
    lab = (course / "source/bias/1_metrics.ipynb").read_text()
    draft = lab.replace("def entropy(x, y):", "globals().update(TINY=1e-12)\\ndef entropy(x, y, tiny=TINY):")
    (tmp_path / "in").mkdir()
    for who, day, content in [("ada", 1, draft), ("bo", 9, lab)]:
        (tmp_path / f"in/Lab_{who}_attempt_2026-10-0{day}-09-00-00_a.ipynb").write_text(content)
    (tmp_path / "in/Lab_cy_attempt_2026-10-01-09-00-00.txt").write_text("a link")
    (tmp_path / "grades.csv").write_text("Username,Grade\nada,\nbo,\ncy,\n")
    released("-m", "distbias", "grade", "course", "in", cwd=tmp_path)
    assert pd.read_csv(course / "marks.csv")["total"].tolist() == [25, 0, 0]
    for export, ada in [([], 25), (["in"], 27)]:
        python("-m", "distbias", "grade", "course", *export, "--sheet", "grades.csv", cwd=tmp_path)
        assert (course / "filled-grades.csv").read_text() == f"Username,Grade\nada,{ada}\nbo,27\ncy,\n"
