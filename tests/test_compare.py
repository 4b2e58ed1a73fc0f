"""`distbias compare`: its answer, the model that it stores, and its report."""

import json
import re
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

import distbias as db
from distbias.cli import main
from distbias.compare import findings

BALANCED = ["--scoring", "balanced_accuracy", "-p", "class_weight", "balanced"]


@pytest.fixture
def compare(tmp_path, monkeypatch, capsys):
    """Returns the lines printed, or the error."""
    monkeypatch.chdir(tmp_path)

    def run(table, *options, file="t.csv", code=0):
        table.to_csv(file, index=False)
        usual = ["--target", "y", "--metrics", "gini,laplace", "--output", "out", "-p", "workers", "1"]
        assert main(["compare", file, *usual, "-p", "n_estimators", "20", *options]) == code
        said = capsys.readouterr()
        return said.err if code else said.out.splitlines()

    return run


def table_of(domain, labels=("no", "yes")):
    X, y = db.load_domain(domain)
    return X.assign(y=np.where(y, labels[1], labels[0]))


def scores():
    return pd.read_csv("out/accuracy.csv").set_index(["learner", "metric"])["accuracy"]


def test_it_opens_with_the_answer_and_then_shows_that_model(compare, tmp_path):
    table = table_of("tic-tac-toe", ("lost", "won"))
    lines = compare(table, "--learners", "tree,rule_list,rule", "--save", "models/best.joblib")
    score = scores()["rule_list", "gini"]
    assert score == scores().max()
    assert lines[0] == (
        f"Use the rule list by Gini: its accuracy on held-out rows is {score:.1f}%. "
        f"The metric is not shown to matter: with another, it is {scores()['rule_list', 'laplace']:.1f}%."
    )
    assert lines[1].startswith(f"It beats the majority guess (65.3%) by {score - 65.344:.1f} points")
    assert "joblib.load('models/best.joblib')" in lines[2]
    model = joblib.load("models/best.joblib")
    assert "\n".join(lines[4:]).startswith(f"{model}\n\n")
    assert (model.predict(table[model.feature_names_in_]) == table["y"]).mean() > 0.95
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert page.index(lines[0]) < page.index(lines[1]) < page.index(lines[4]) < page.index("<table")
    assert (
        json.loads((tmp_path / "out" / "compare.json").read_text("utf-8"))["choice"]["learner"] == "rule_list"
    )


def test_the_answer_says_so_when_the_metric_matters(compare):
    lines = compare(table_of("spam"), "--learners", "rule", "-p", "max_length", "1")
    assert lines[0].endswith("The metric matters: Gini beats Laplace.")


def test_the_gap_that_could_be_hidden_is_the_largest(compare):
    lines = compare(table_of("heart"), "--learners", "tree", "--metrics", "gini,information_gain,laplace")
    gaps = pd.read_csv("out/tests.csv").query("b != 'majority class'")["detectable"]
    assert round(gaps.max()) > round(gaps.min())
    assert f"could hide a gap of up to about {gaps.max():.0f} points" in " ".join(lines)


def test_the_simplest_of_equally_good_models_is_chosen(compare):
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.random((300, 4)) < 0.7).add_prefix("x")
    lines = compare(table.assign(y=table["x0"] & table["x1"]))
    assert (scores().xs("gini", level="metric") == 100).all()
    assert list(scores().index.unique("learner")) == ["rule", "rule_list", "tree", "forest"]
    assert lines[0].startswith("Use the rule by Gini")
    assert lines[2] == "Next, add --save model.joblib to store it."


@pytest.mark.parametrize("seed", range(3))
def test_on_noise_no_model_is_featured(compare, seed):
    generator = np.random.default_rng(seed)
    table = pd.DataFrame(generator.random((120, 5))).add_prefix("x")
    lines = compare(table.assign(y=np.where(np.arange(120) % 5 < 2, "b", "a")), "--save", "m.joblib")
    assert lines[0].startswith("Use no model yet: always guessing 'a'")
    assert lines[1].startswith("No model is shown to beat the majority guess (60.0%)")
    assert lines[4] == "always a"
    assert set(joblib.load("m.joblib").predict(table)) == {"a"}


def test_a_lead_that_a_small_table_cannot_prove_is_not_claimed(compare):
    lines = compare(table_of("voting").sample(40, random_state=1), "-p", "folds", "3")
    assert lines[0].startswith("Use the ")
    assert lines[1].endswith("but that could be luck.")
    assert "more rows" in lines[2]
    assert any(line.endswith("This table is too small to show one.") for line in lines)
    assert pd.read_csv("out/tests.csv")["detectable"].max() == 100


def test_with_a_rare_class_the_next_step_is_to_balance_and_it_helps(compare):
    table = table_of("yeast")
    assert compare(table)[2] == f"Next, add {' '.join(BALANCED)}, because 'yes' is rare (51 of 1,484 rows)."
    lines = compare(table, *BALANCED)
    assert float(re.search(r"balanced accuracy on held-out rows is ([\d.]+)%", lines[0])[1]) > 75
    assert "balanced" not in lines[2]


def test_the_report_measures_distance_as_the_weighted_learners_count(compare):
    compare(table_of("yeast"), *BALANCED, "--learners", "tree")
    found = pd.read_csv("out/distances.csv")["by_choices"][0]
    assert found == pytest.approx(
        db.choice_distance("gini", "laplace", (51, 1433), class_weight="balanced"), 1e-4
    )
    assert "kappa and collective strength" in Path("out/report.html").read_text("utf-8")  # only with weights


def test_a_giveaway_is_the_next_step(compare):
    table = table_of("heart")
    table = table.assign(**{"the bill": table["y"], "copy": table["y"]})
    options = ["--learners", "tree"]
    assert compare(table, *options)[2].startswith("Next, add --drop 'the bill',")
    options += ["--drop", "the bill"]
    assert compare(table, *options)[2].startswith("Next, add --drop copy,")
    assert compare(table, *options, "--drop", "copy")[2].startswith("Next, add --save")


def test_the_majority_guess_is_never_under_a_half(compare):
    subject = np.repeat(np.arange(40), 5)
    compare(pd.DataFrame({"x": np.arange(200) % 7, "s": subject, "y": subject < 21}), "--group", "s")
    assert (scores().xs("majority class", level="metric") == 52.5).all()


@pytest.mark.parametrize("keep_default_na", [True, False])
@pytest.mark.parametrize(
    "telling, others, options",
    [
        ("None", ["Mild", "Severe"], []),
        ("?", ["red", "blue"], []),
        ("", ["red", "blue"], []),
        ("?", [1.5, 2.5, 7], []),
        ("NA", [1.5, 2.5, 7], []),
        (-999, [1, 2, 7], ["--missing=-999"]),
        (9, [1, 2, 3], ["--missing", "9", "--nominal", "x"]),
    ],
)
def test_a_stored_model_finds_the_gaps_where_compare_did(compare, telling, others, options, keep_default_na):
    x = np.random.default_rng(0).choice(np.array([telling, *others], object), 90)
    table = pd.DataFrame({"x": x, "z": np.arange(90) % 2, "y": np.where(x == telling, "yes", "no")})
    compare(table, "--learners", "rule", "--save", "m.joblib", *options)
    rows = pd.read_csv("t.csv", keep_default_na=keep_default_na)
    assert joblib.load("m.joblib").score(rows[["x", "z"]], rows["y"]) == 1


def test_a_large_table_goes_without_the_slower_learners_and_says_so(compare, monkeypatch):
    monkeypatch.setattr(findings, "LARGE", 300)
    assert "--learners rule,tree,rule_list,forest" in compare(table_of("heart"))[2]
    assert list(scores().index.unique("learner")) == ["rule", "tree"]
    compare(table_of("heart"), "--learners", "forest")
    assert list(scores().index.unique("learner")) == ["forest"]


@pytest.mark.parametrize("labels", [(0, 1), (2, 1), (False, True), ("well", "ill")])
def test_a_stored_model_predicts_the_files_own_labels(compare, labels):
    compare(table_of("voting", labels), "--learners", "rule", "--save", "m.joblib")
    table = pd.read_csv("t.csv")
    assert joblib.load("m.joblib").score(table.drop(columns="y"), table["y"]) > 0.94


def test_a_stored_model_has_the_users_metric_and_settings(compare, tmp_path):
    (tmp_path / "mine.py").write_text("def youden(p, n, P, N): return p / P - n / N")
    options = [
        "--metrics",
        "mine.py:youden,lift",
        "--learners",
        "forest",
        "-p",
        "seed",
        "3",
        "-p",
        "min_leaf",
        "4",
    ]
    compare(table_of("tic-tac-toe"), *options, "--save", "m.joblib")
    (tmp_path / "mine.py").unlink()
    model = joblib.load("m.joblib")
    assert (model.metric.name, model.random_state, model.min_leaf, model.encoding) == (
        "youden",
        3,
        4,
        "exact",
    )
    assert len(model.model_.trees) == 20


def test_save_replaces_only_its_own_model(compare, tmp_path):
    table = table_of("voting")
    for name in ("t.csv", "out", "out/tests.csv", ".", "t.csv/m.joblib"):
        assert "Error" in compare(table, "--save", name, code=2)
        assert not (tmp_path / "out").exists()
    for learner in ("tree", "rule"):
        compare(table, "--learners", learner, "--save", "m.joblib")
    assert isinstance(joblib.load("m.joblib"), db.SingleRuleClassifier)
    joblib.dump("mine", "m.joblib")
    assert "would replace m.joblib" in compare(table, "--save", "m.joblib", code=2)
    assert joblib.load("m.joblib") == "mine"


def test_an_unknown_learner(compare):
    assert "Did you mean 'rule_list'" in compare(table_of("voting"), "--learners", "tree,rulelist", code=2)


@pytest.mark.slow
@pytest.mark.parametrize("width", [390, 1280])
def test_the_report_fits_with_long_names(compare, browser, tmp_path, width):
    long = "a_very_long_name_without_a_space_" * 4
    table = table_of("voting", (f"no_{long}", f"yes_{long}")).rename(columns=lambda name: f"{name}{long}")
    (tmp_path / "mine.py").write_text(f"def {long}(p, n, P, N): return abs(p / P - n / N)")
    options = ["--target", f"y{long}", "--metrics", f"gini,laplace,mine.py:{long}"]
    compare(table, *options, file=f"{long}.csv")
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto((tmp_path / "out" / "report.html").as_uri())
    page.click("summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if width == 1280:
        assert max(page.eval_on_selector_all("table", "all => all.map(each => each.offsetWidth)")) <= 1120


@pytest.mark.slow
def test_on_a_phone_no_line_of_a_tree_wraps(compare, browser, tmp_path):
    table = table_of("tic-tac-toe").add_prefix("the square at ").rename(columns={"the square at y": "y"})
    compare(table, "--learners", "tree")
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((tmp_path / "out" / "report.html").as_uri())
    height = "document.querySelector('pre.model').scrollHeight"
    narrow = page.evaluate(height)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.set_viewport_size({"width": 1280, "height": 800})
    assert page.evaluate(height) == narrow
