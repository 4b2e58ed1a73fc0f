"""The package away from the checkout, and the examples in the docs."""

import os
import re
import site
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if re.search("```(python|bash)", page.read_text("utf-8"))
]


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def check_the_study(folder, scripts):
    """A released example, which must give a figure and a table for a paper."""
    (folder / "data").symlink_to(ROOT / "data")
    study = (ROOT / "tests" / "release" / "study.sh").read_text("utf-8")
    path = f"{scripts}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "-e", "-c", study], cwd=folder, env=os.environ | {"PATH": path}, check=True)
    out = folder / "runs" / "study"
    curve = pd.read_csv(out / "sweep_summary.csv").query(
        "line == 'tsallis(q)' and measure.str.contains('balanced')"
    )
    assert curve["value"].tolist() == [0.25, 1.5, 4, 16] and (curve["seeds"] == 3).all()
    assert curve["mean"].nunique() == 4 and (curve["low"] > 65).all()
    assert all((out / name).stat().st_size > 500 for name in ("sweep.pdf", "family.pdf", "sweep_summary.tex"))


def printed(path):
    outputs = [each for cell in nbformat.read(path, 4).cells for each in cell.get("outputs", [])]
    texts = [
        each.get("text") or each["data"]["text/plain"] for each in outputs if each.get("name") != "stderr"
    ]
    return "".join(texts)


def check_the_example(folder, python):
    """It uses only `db`, and gives what the committed copy shows."""
    example = ROOT / "notebooks" / "examples" / "new_criterion.ipynb"
    path = f"{python.parent}{os.pathsep}{os.environ['PATH']}"
    command = [python, "-m", "papermill", example, "example.ipynb"]
    subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, check=True)
    assert re.findall(r"(?:from|import) distbias[ .\w]*", example.read_text("utf-8")) == [
        "import distbias as db"
    ]
    assert printed(folder / "example.ipynb") == printed(example)
    assert (folder / "ranks.pdf").read_bytes().startswith(b"%PDF")
    assert "mean rank" in (folder / "precision.tex").read_text("utf-8")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_elsewhere_it_runs(source, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python, packages = tmp_path / "env" / "bin" / "python", next(tmp_path.glob("env/lib/*/site-packages"))
    # Borrow the dependencies. A folder named in a .pth file does not bring its own, so the checkout stays out.
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run(
            [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT],
            check=True,
            capture_output=True,
        )
        target = next(tmp_path.glob("*.whl"))
    subprocess.run(
        [
            python,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-deps",
            "--no-build-isolation",
            "--ignore-installed",
            target,
        ],
        check=True,
    )
    subprocess.run(
        [python.with_name("distbias"), "run", "4", "--quick", "--output", "out"], cwd=tmp_path, check=True
    )
    assert str(packages) in subprocess.check_output(
        [python, "-c", "import distbias; print(distbias)"], cwd=tmp_path, text=True
    )
    assert len(list(packages.glob("distbias/_bundled/notebooks/**/*.ipynb"))) == 11 + 3 + 1
    assert (packages / "distbias" / "compare" / "report.html").exists()
    assert pd.read_csv(tmp_path / "out" / "figures" / "table2.csv")["ours"][0] > 90
    if source == "wheel":
        check_the_study(tmp_path, python.parent)
        check_the_example(tmp_path, python)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_as_written(page, tmp_path):
    """A page's Python blocks run one by one, and then its bash blocks in one shell, as if in a checkout.

    Blocks marked `sh` install or take minutes. CI runs those commands itself.
    """
    for name in ("data", "docs", "notebooks"):
        (tmp_path / name).symlink_to(ROOT / name)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    python = blocks(page, "python")
    bash = blocks(page, "bash")
    for command in [
        *([sys.executable, "-c", code] for code in python),
        ["bash", "-e", "-c", "\n".join(bash)],
    ]:
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
