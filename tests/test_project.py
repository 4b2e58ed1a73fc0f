"""The committed files agree with one another."""

import ast
import os
import re
import runpy
import subprocess
import sys
import tomllib
from itertools import chain, pairwise

import nbformat
import pytest
import yaml
from packaging.requirements import Requirement

import distbias
from distbias.files import NOTEBOOKS
from distbias.metrics import BUILT_IN


def test_conda_pip_and_the_pins_agree(root):
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    conda = yaml.safe_load((root / "environment.yml").read_text("utf-8"))["dependencies"]
    assert conda == [
        f"python{project['requires-python']}",
        *project["dependencies"],
        *project["optional-dependencies"]["lab"],
        "pip",
        {"pip": ["--editable ."]},
    ]
    pins = re.findall(r"^([\w-]+)==(\S+)", (root / "requirements.txt").read_text("utf-8"), re.MULTILINE)
    for wanted in map(Requirement, project["dependencies"]):
        versions = [version for name, version in pins if name == wanted.name]
        assert versions and all(version in wanted.specifier for version in versions)


def test_nothing_that_is_generated_is_stale(root):
    generated = runpy.run_path(str(root / "docs" / "generate.py"))["generated"]()
    assert [path.name for path, text in generated.items() if path.read_text("utf-8") != text] == [], (
        "run `make docs`"
    )
    assert all(f"| `{name}" in generated[root / "docs" / "metrics.md"] for name in BUILT_IN)


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_committed_notebooks_are_run_and_clean(path):
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    text = re.sub(r'"image/png": "[^"]*"', "", path.read_text("utf-8"))
    assert not re.findall(
        r'"stderr"|"error"|injected-parameters|paper\'s protocol|'
        r'another result|leaves it out|\d\d:\d\d:\d\d|[ "]/\w+/\w+',
        text,
    )


def code_of(path):
    """The cells in sight and the folded ones, after the parameters."""
    _, *code = (cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    folded = [cell.source for cell in code if "hide-input" in cell.metadata.get("tags", [])]
    return [cell.source for cell in code if cell.source not in folded], folded


def test_more_lines_are_in_sight_than_folded():
    in_sight, folded = zip(*map(code_of, NOTEBOOKS.glob("*.ipynb")), strict=True)
    assert "\n".join(chain(*in_sight)).count("\n") > "\n".join(chain(*folded)).count("\n")


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_folded_cells_only_present_and_check_every_finding(path):
    in_sight, folded = ("\n".join(each) for each in code_of(path))
    assert not [
        node for node in ast.walk(ast.parse(folded)) if isinstance(node, ast.FunctionDef | ast.Assert)
    ]
    assert not re.search(r"benchmark\(|on_halves\(", folded)
    assert [
        name for name in re.findall(r"@run.finding\ndef (\w+)", in_sight) if f"if {name}():" not in folded
    ] == []


def test_every_figure_has_a_caption_and_every_citation_an_entry(root):
    pages = [*NOTEBOOKS.glob("*.ipynb"), *root.glob("docs/*.md")]
    cited = {
        key for path in pages for key in re.findall(r"references\.md#([a-z]\w+)", path.read_text("utf-8"))
    }
    assert cited == set(
        re.findall(r'<span id="(\w+)">', (root / "docs" / "references.md").read_text("utf-8"))
    )
    for cell in (cell for path in NOTEBOOKS.glob("*.ipynb") for cell in nbformat.read(path, 4).cells):
        about = [output.get("metadata", {}) for output in cell.get("outputs", [])]
        assert all(after.get("caption") for each, after in pairwise([*about, {}]) if "figure" in each)


def test_the_api_page_is_complete(root):
    api = (root / "docs" / "api.md").read_text("utf-8")
    assert [name for name in distbias.__all__ if f":: distbias.{name}\n" not in api] == []


def test_help_and_workers_import_nothing_heavy():
    for module, heavy in (("cli", "numpy"), ("evaluation.fitting", "pandas")):
        code = f"import sys, distbias.{module}; print('{heavy}' in sys.modules, 'sklearn' in sys.modules)"
        assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "False"]


AS_ON_WINDOWS = """
import os, signal, sys
import distributed, IPython, nbclient, nbgrader.api, numba, papermill, pytest, sklearn  # they know the real system
sys.modules["resource"] = None
del signal.SIGKILL, os.killpg, os.geteuid
sys.exit(pytest.main(["--collect-only", "-q"]))
"""


@pytest.mark.slow
def test_the_tests_are_collected_without_unix_or_utf8(root):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [sys.executable, "-c", AS_ON_WINDOWS], cwd=root, env=ascii_only, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-2000:]
