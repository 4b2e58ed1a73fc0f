"""The chapters under awkward parameters. What they say must be true, and with nothing to say they say nothing."""

import json
import re

import nbformat
import pandas as pd
import papermill
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from distbias import load_domain
from distbias.files import NOTEBOOKS
from distbias.pipeline.execute import steady

pytestmark = pytest.mark.slow

SMALL = {"quick": True, "further_metrics": "none", "new_domains": "none", "simulations": 20, "other_seeds": 1}
SMALL |= {"unseen_metrics": "none", "held_out_metrics": "none"}
SMALL |= {"confirmation_tables": "appendicitis", "fresh_tables": "leaf-shape"}
CASES = {
    "two metrics, one domain": {"metrics": "wracc,cosine", "domains": "hepatitis", "repeats": 1, "folds": 2},
    "equivalent metrics, a user's table": {
        "metrics": "gini,chi_squared,wracc,accuracy", "domains": "none", "tables": "own.csv:y", "example": "own",
        "confirmation_tables": "none", "fresh_tables": "none",
    },
    "without Laplace": {
        "metrics": "information_gain,gini,gain_ratio", "domains": "voting,heart,zoo", "new_domains": "haberman",
        "further_metrics": "wracc,cosine,klosgen",
    },
}  # fmt: skip
EMPTY = r"\bnan\b|\binf\b|\b0 of (the )?0\b|\b(all|the|Of) 0\b|(:|is|are|to) none[.,]|undefined[.,]| \.|\(\)"
EMPTY += r"|(?<![\d.,])1 (domain|data set|pair|repeat|cell|metric|difference)s"


@pytest.fixture(scope="module", params=CASES)
def run(request, tmp_path_factory, distbias):
    folder = tmp_path_factory.mktemp("sentences")
    X, y = load_domain("bupa")
    X.assign(y=y).to_csv(folder / "own.csv", index=False)
    (folder / "given.yml").write_text(json.dumps(SMALL | CASES[request.param]))
    distbias("run", "-f", "given.yml", "--output", ".", cwd=folder)
    said = {}
    for path in folder.glob("notebooks/*"):
        assert '"stderr"' not in path.read_text("utf-8"), path.name
        outputs = [output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", [])]
        texts = [output.get("data", {}).get("text/markdown", "") for output in outputs]
        said[int(path.name[:2])] = "\n".join(text for text in texts if text and not text.startswith("```"))
    return said, lambda name: pd.read_csv(folder / "figures" / f"{name}.csv")


def test_no_sentence_is_about_nothing(run):
    said, _ = run
    assert [line for text in said.values() for line in text.splitlines() if re.search(EMPTY, line)] == []


def test_each_chapter_says_once_that_its_commentary_is_left_out(run):
    said, _ = run
    assert [text.count("belongs to the default parameters") for text in said.values()] == [1] * 11


def test_laplace_is_not_named_in_a_run_that_lacks_it(run):
    said, _ = run
    # Chapter 3 draws the paper's own metrics, to explain its Table 1.
    assert [chapter for chapter, text in said.items() if "Laplace" in text] == [3]


def test_the_later_chapters_give_captions_and_no_findings(run):
    said, _ = run
    notices = "not the paper's protocol|belongs to the default|has no test data|Warning"
    lines = [line for chapter in range(5, 12) for line in said[chapter].splitlines()]
    assert [line for line in lines if not re.search(rf"^\*[^*].*\*$|{notices}", line)] == []


def test_a_caption_speaks_of_the_papers_figures_only_where_they_are(run):
    said, table = run
    for chapter, name in ((3, "table1"), (4, "table2")):
        cells = table(name).dropna(subset=["ours", "paper"])
        assert ("rings" in said[chapter]) <= any(cells["ours"] > 0)
    assert "not run" not in said[4]


def test_a_caption_follows_its_table(run):
    said, table = run
    pairs = table("significance").query("b != 'majority class'")
    assert f"Of {len(pairs)} differences between metrics on single data sets" in said[7]
    assert f"passes {pairs['significant'].sum()}, and both tests pass {pairs['robust'].sum()}." in said[7]


def shown(cells):
    """What a reader sees in each cell."""
    return [[each.get("data") or each.get("text") for each in steady(cell.outputs)] for cell in cells]


def executed(notebook, folder):
    given = SMALL | CASES["without Laplace"] | {"output": str(folder), "readings": False}
    return papermill.execute_notebook(notebook, None, given, cwd=folder, progress_bar=False).cells


@pytest.mark.parametrize("chapter", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_cells_in_sight_run_in_a_fresh_notebook(chapter, tmp_path):
    notebook = nbformat.read(chapter, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    notebook.cells = [cell for cell in code if "hide-input" not in cell.metadata.get("tags", [])]
    count = len(notebook.cells)
    assert executed(notebook, tmp_path)[-1].execution_count == count + 1  # with papermill's own


@pytest.mark.parametrize("chapter", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_reader_can_go_back_and_run_any_cell_again(chapter, tmp_path):
    notebook = nbformat.read(chapter, 4)
    first, setup, *code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    # From the last to the first, so that each cell meets every name that a later one sets.
    notebook.cells = [first, setup, *code, *(nbformat.v4.new_code_cell(cell.source) for cell in code[::-1])]
    cells = executed(notebook, tmp_path)
    assert shown(cells[: -len(code) - 1 : -1]) == shown(cells[-2 * len(code) : -len(code)])


# A chapter, what a reader changes in a cell in sight, and the words of the error if it cannot work.
EDITS = [
    ("01", 'chooser = "gini"', 'chooser = "laplace"', ""),
    ("02", 'metric = "information_gain"', 'metric = "laplace"', ""),
    ("02", 'metric = "information_gain"', 'metric = db.get_metric("f_measure")', ""),
    ("02", "first, *_, last = run.distinct.values()", 'first, last = "gini", "wracc"', ""),
    ("02", "plane = run.parameters.totals", "plane = (80, 120)", ""),
    ("02", "plane = run.parameters.totals", "plane = (1000, 30)", ""),
    ("02", "plane = run.parameters.totals", "plane = (60, 140)", "is off the plane"),
    ("02", "R = (75, 25)", "R = (80.5, 30.25)", ""),
    ("02", "R = (75, 25)", "R = (25, 75)", "points with p > n"),
    ("02", "at = run.parameters.point", "at = (25.5, 75)", ""),
    ("02", "(0.75 * P, 0.25 * N)", "(0.3 * P, 0.8 * N)", ""),
    ("02", "(180, 20)]", "(199, 1)]", ""),
    ("03", '"gini", "laplace"  #', '"wracc", "f_measure"  #', ""),
    ("03", "at = (75, 25)", "at = (25.5, 60)", ""),
    ("03", '"R2": (75, 25)', '"R2": (30.5, 70)', ""),
    ("03", "R = (75, 25)", "R = (25, 75)", ""),
    ("03", "R = (75, 25)", "R = (80, 40)", "only on the mirror"),
    ("04", "name = run.parameters.example", 'name = "voting"', ""),
    ("04", 'metric = "gini"', 'metric = "laplace"', ""),
    ("04", "within=0.01", "within=0.3", "subsets fit"),
    ("05", "(study.metrics).mean(axis=1)", '(study.metrics)["R2"]', ""),
    ("05", "table1.mean(axis=1)", 'table1["R3"]', ""),
    ("06", 'chooser = "gini"', 'chooser = "laplace"', ""),
    ("06", "next(iter(study.metrics.values()))", '"laplace"', ""),
    ("07", '["gini", "laplace"]', '["wracc", "gain_ratio"]', ""),
    ("08", '"gini", "laplace"  #', '"wracc", "f_measure"  #', ""),
    ("08", 'learner = "rule"', 'learner = "feature"', ""),
    ("08", 'outcome = "accuracy difference"', 'outcome = "disagreement"', ""),
    ("08", ", 10, 20], size=200", "], size=50", ""),
    ("09", "high=0.7", "high=0.99", ""),
    ("10", '"gini", "laplace"  #', '"wracc", "f_measure"  #', ""),
    ("10", "counts = (200, 200)", "counts = (4, 1000.5)", ""),
    ("10", "covering = False", "covering = True", ""),
    ("11", "totals=(60, 340)", "totals=(20, 980)", ""),
    ("11", "class_weight=None", 'class_weight="balanced"', ""),
]


@pytest.mark.parametrize("number", sorted({edit[0] for edit in EDITS}))
def test_an_edit_shows_or_says_why_not(number, tmp_path):
    """In one kernel: the chapter as it is, and then, for each edit, the cells from the edited one on."""
    (path,) = NOTEBOOKS.glob(f"{number}_*.ipynb")
    notebook = nbformat.read(path, 4)
    first, *code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    given = SMALL | CASES["without Laplace"] | {"output": str(tmp_path), "readings": False}
    notebook.cells = [first, nbformat.v4.new_code_cell(f"globals().update({given!r})"), *code]
    client = NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": tmp_path}})

    def outputs(sources):
        return shown([client.execute_cell(nbformat.v4.new_code_cell(source), 0) for source in sources])

    with client.setup_kernel():
        outputs([cell.source for cell in notebook.cells])
        for _, old, new, error in (edit for edit in EDITS if edit[0] == number):
            sources = [cell.source for cell in code]
            place = next(i for i, source in enumerate(sources) if old in source)
            before = outputs(sources[place:])
            edited = [sources[place].replace(old, new), *sources[place + 1 :]]
            if error:
                with pytest.raises(CellExecutionError) as caught:
                    outputs(edited)
                assert error in caught.value.evalue
            else:
                assert outputs(edited) != before, new
            outputs(sources[place : place + 1])
