"""The notebooks, really run. These check what comes out."""

import json
import os
import re
import subprocess
import sys

import nbformat
import pandas as pd
import pytest

from distbias import distance, load_domain
from distbias.files import NOTEBOOKS
from distbias.metrics import named_metrics
from distbias.paper.distances import areas_at
from distbias.pipeline.execute import Execution
from distbias.stats.relation import Relation

NASTY = "=cost $\\x$ <script>&_%"
OWN = [
    "--quick", "--output", "out {x}", "-p", "metrics", "gini,chi_squared,laplace,mine.py:score",
    "-p", "tables", "star-cluster.csv:kind:+ill", "-p", "example", "star-cluster", "-p", "domains", "voting,heart",
    "-p", "point", "20,30", "-p", "totals", "80,40", "-p", "other_seeds", "2", "-p", "alpha", "0.1",
    "-p", "simulations", "50", "-p", "resamples", "10",
]  # fmt: skip
TINY = ["-p", "domains", "voting,heart", "-p", "readings", "false", "--quick"]


def prose(folder, name):
    cells = nbformat.read(next((folder / "notebooks").glob(f"{name}*")), 4).cells
    return " ".join(
        str(value)
        for cell in cells
        for output in cell.get("outputs", [])
        for kind, value in output.get("data", {}).items()
        if kind.startswith("text")
    )


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.glob("*/*")
        if path.parent.name != "failed"
    }


@pytest.fixture(scope="module")
def own(tmp_path_factory, distbias):
    """The whole chain, with a metric written for scalars and a table with awkward names."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "mine.py").write_text(
        "def score(p, n, P, N):\n    return abs(p / P - n / N) * (2 if p > n else 1)\n"
    )
    X, y = load_domain("heart")
    X.rename(columns={"thal": NASTY}).assign(kind=y.map({True: "+ill", False: "@well"})).to_csv(
        folder / "star-cluster.csv", index=False
    )
    distbias("run", *OWN, cwd=folder)
    return folder / "out {x}"


@pytest.mark.slow
def test_each_parameter_of_the_analyses_leaves_its_mark(own):
    assert "The star-cluster data set has P = 139" in prose(own, "01")
    share = distance("gini", f"{own.parent / 'mine.py'}:score", (20, 30), (80, 40)) / 1600
    assert "At (20, 30), Gini and score disagree about the shaded" in prose(own, "02")
    assert f"{share:.1%} of that half" in prose(own, "02")
    readings = pd.read_csv(own / "figures" / "table2_readings.csv")
    assert readings.query("kind == 'seed'")["variant"].tolist() == ["seed 1", "seed 2"]
    assert "In 50 simulated studies at α = 0.1," in prose(own, "07")
    accuracy = pd.read_csv(own / "figures" / "tree_accuracy.csv").pivot(
        index="domain", columns="metric", values="ours"
    )
    accuracy = accuracy.loc[["voting", "heart", "star-cluster"], ["gini", "laplace", "score"]]
    metrics = named_metrics(["gini", "laplace", f"{own.parent / 'mine.py'}:score"])
    found = pd.read_csv(own / "figures" / "tree_correlation.csv").loc[0, ["low", "high"]].tolist()
    few, many = (
        Relation(areas_at(metrics).mean(axis=1), accuracy, resamples).interval for resamples in (10, 200)
    )
    assert found == pytest.approx(few, abs=1e-3)
    assert found != pytest.approx(many, abs=1e-3)


@pytest.mark.slow
def test_table1_has_ours_and_the_papers_where_it_has_one(own):
    table = (
        pd.read_csv(own / "figures" / "table1.csv").set_index(["metric_a", "metric_b", "point"]).sort_index()
    )
    assert table.loc[("gini", "laplace", "R2"), ["ours", "paper"]].tolist() == pytest.approx([806.554, 806.5])
    assert table.loc[("gini", "chi_squared"), "ours"].tolist() == [0, 0, 0]
    assert table.loc[("gini", "score", "R2"), "ours"] == pytest.approx(
        distance("gini", "wracc", (75, 25)), abs=0.01
    )
    assert table.loc[("gini", "score"), "paper"].isna().all()


@pytest.mark.slow
def test_a_users_table_fills_its_row(own):
    table = pd.read_csv(own / "figures" / "table2.csv").set_index(["domain", "metric"]).sort_index()
    assert table.loc["star-cluster", "ours"].tolist() == table.loc["heart", "ours"].tolist()
    assert table.loc[("star-cluster", "gini"), "paper"] == 96.81
    assert table.loc[("voting", "score"), "ours"] > 90
    assert table.loc["mushroom", "ours"].isna().all()


@pytest.mark.parametrize("name", ["tree_accuracy", "feature_accuracy", "significance_accuracy", "advice"])
@pytest.mark.slow
def test_a_users_metric_reaches_the_later_chapters(own, name):
    assert "score" in pd.read_csv(own / "figures" / f"{name}.csv")["metric"].tolist()


@pytest.mark.slow
def test_the_tests_count_each_example_once(own):
    pairs = pd.read_csv(own / "figures" / "significance.csv")
    accuracy = pd.read_csv(own / "figures" / "significance_accuracy.csv").set_index(
        ["learner", "domain", "metric"]
    )["ours"]
    for row in pairs.query("domain == 'voting'").itertuples():
        lead = accuracy[row.learner, "voting", row.a] - accuracy[row.learner, "voting", row.b]
        assert row.wins - row.losses == pytest.approx(4.35 * lead, abs=0.01)
    assert pairs["p_adjusted"].tolist() == pytest.approx(
        (len(pairs) * pairs["p"]).clip(upper=1).tolist(), rel=1e-4, abs=1e-9
    )


@pytest.mark.slow
def test_verdicts_follow_the_run(own):
    verdict = pd.read_csv(own / "figures" / "claims.csv").set_index("id")["verdict"]
    assert verdict["twins"] == "reproduced"
    assert verdict["accuracies"] == "not testable"


@pytest.mark.slow
def test_every_output_of_a_quick_run_says_so(own):
    for path in [*own.glob("figures/*.csv"), *own.glob("figures/*.tex"), *own.glob("notebooks/*")]:
        assert "not the paper's protocol" in path.read_text(), path.name
    stems = {
        suffix: {path.stem for path in own.glob(f"figures/*.{suffix}")}
        for suffix in ("png", "pdf", "csv", "tex")
    }
    assert (
        stems["png"] == stems["pdf"] >= {"figure1", "figure2a", "figure2b", "figure3a", "figure3b", "figure4"}
    )
    assert stems["csv"] == stems["tex"] >= {"table1", "table2", "table3", "claims"}


@pytest.mark.slow
def test_names_stay_text_and_no_sentence_breaks(own):
    assert pd.read_csv(own / "figures" / "equations1to6.csv")["its own choice"][0].startswith("'=cost")
    assert (
        r"\$\textbackslash{}x\$ \textless{}script\textgreater{}\&\_\%"
        in (own / "figures" / "figure4.tex").read_text()
    )
    for path in own.glob("notebooks/*"):
        for output in (output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", [])):
            assert output.get("name") != "stderr", output.text
            rich = "".join(output.get("data", {}).get(kind, "") for kind in ("text/html", "text/markdown"))
            assert "<script>" not in rich
            assert "```" in rich or not re.search(r"\bnan\b", rich), rich


@pytest.mark.slow
def test_a_record_repeats_the_run_from_another_folder(own, tmp_path, distbias):
    distbias(
        "run",
        "6",
        "-f",
        own / "run.json",
        "--output",
        "again",
        cwd=tmp_path,
        DISTBIAS_CACHE=str(tmp_path / "empty"),
    )
    figures = {
        name: content
        for name, content in contents(tmp_path / "again").items()
        if name.parent.name == "figures"
    }
    assert len(figures) > 6
    assert figures.items() <= contents(own).items()
    (own.parent / "mine.py").write_text("def score(p, n, P, N): return p - n")
    assert (
        "the metric 'score' has changed" in distbias("run", "1", "-f", own / "run.json", cwd=tmp_path).stderr
    )


@pytest.mark.slow
def test_a_rerun_is_quiet_and_a_failure_leaves_it_whole(tmp_path, distbias):
    broken = tmp_path / "jupyter" / "kernels" / "python3"
    broken.mkdir(parents=True)
    (broken / "kernel.json").write_text(
        json.dumps({"argv": ["false"], "display_name": "stale", "language": "python"})
    )
    distbias("run", "4", *TINY, "--output", "out", cwd=tmp_path, JUPYTER_DATA_DIR=str(tmp_path / "jupyter"))
    before = contents(tmp_path / "out")
    assert not list(tmp_path.glob("out/figures/table2_readings*"))
    distbias("run", *TINY, "4", "--output", "out", cwd=tmp_path)
    assert contents(tmp_path / "out") == before

    (tmp_path / "late.py").write_text("def score(p, n, P, N):\n    return (p - n) / ((P < 40) | (P > 60))\n")
    failed = distbias(
        "run",
        "3",
        "4",
        *TINY,
        "-p",
        "metrics",
        "gini,late.py:score",
        "--output",
        "out",
        cwd=tmp_path,
        ok=False,
    )
    assert re.search(
        r"04_single_rule failed.*'score' returned.*\n.*out.failed.04_single_rule.ipynb", failed.stderr
    )
    assert (tmp_path / "out" / "failed" / "04_single_rule.ipynb").exists()
    assert "never mixes runs" in distbias("run", "3", "--output", "out", cwd=tmp_path, ok=False).stderr
    assert contents(tmp_path / "out") == before


def test_plain_papermill_from_any_folder(tmp_path):
    command = [sys.executable, "-m", "papermill", NOTEBOOKS / "03_table1.ipynb", "out.ipynb", "-p"]
    environment = os.environ | {"JUPYTER_DATA_DIR": str(tmp_path)}
    subprocess.run(
        [*command, "metrics", "[gini, wracc]"], cwd=tmp_path, env=environment, check=True, capture_output=True
    )
    assert pd.read_csv(next(tmp_path.glob("runs/*/figures/table1.csv")))["metric_b"].tolist() == ["wracc"] * 3
    failed = subprocess.run(
        [*command, "metrix", "gini"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert failed.returncode and "Did you mean 'metrics'" in failed.stderr


@pytest.mark.slow
@pytest.mark.parametrize("route", ["first cell", "papermill", "distbias run"])
def test_ten_folds_are_obeyed_in_a_quick_run(route, tmp_path, distbias):
    given = ["-p", "quick", "true", "-p", "folds", "10"]
    notebook = nbformat.read(NOTEBOOKS / "04_single_rule.ipynb", 4)
    if route == "first cell":
        source = notebook.cells[1].source
        notebook.cells[1].source = source.replace("quick: bool = UNSET", "quick = True").replace(
            "folds: int = UNSET", "folds = 10"
        )
    if route == "distbias run":
        distbias("run", "4", *given, "-p", "readings", "false", "--output", ".", cwd=tmp_path)
    else:
        (tmp_path / "notebooks").mkdir()
        nbformat.write(notebook, tmp_path / "in.ipynb")
        command = [
            sys.executable,
            "-m",
            "papermill",
            "in.ipynb",
            "notebooks/04.ipynb",
            "-p",
            "readings",
            "false",
        ]
        subprocess.run(
            command + given * (route == "papermill"), cwd=tmp_path, check=True, capture_output=True
        )
    assert "over 2 × 10 folds" in prose(tmp_path, "04")


@pytest.mark.slow
def test_a_saved_notebook_does_not_show_when_the_kernel_flushed(tmp_path):
    """The kernel also flushes on a timer, which can fall inside one print."""
    lines = [
        "import sys",
        "print('one', end='', flush=True)",
        "print(' line', flush=True)",
        "display(1)",
        "print('after', flush=True)",
        "print('aside', file=sys.stderr, flush=True)",
    ]
    cell = nbformat.v4.new_code_cell("\n".join(lines))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel}), tmp_path / "in.ipynb"
    )
    Execution().run(tmp_path / "in.ipynb", tmp_path / "out.ipynb", {}, tmp_path)
    outputs = nbformat.read(tmp_path / "out.ipynb", 4).cells[0].outputs
    assert [each.get("text") for each in outputs] == ["one line\n", None, "after\n", "aside\n"]
