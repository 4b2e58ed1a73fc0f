import io
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from distbias import load_domain
from distbias.cli import main
from distbias.metrics import PAPER, named_metrics
from distbias.paper.explorer import controls, picture
from distbias.pipeline.curves import curves, curves_view, plot_sweep
from distbias.plots.tables import to_csv, to_html, to_latex


def test_csv_cells_never_run_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=head": ["=1+1", "+x", "-x", "@x", " =x", "\tx", "-0.5", "a=b"], "value": -1.5})
    back = pd.read_csv(io.StringIO(to_csv(frame)))
    assert back["'=head"].tolist() == ["'=1+1", "'+x", "'-x", "'@x", "' =x", "'\tx", "-0.5", "a=b"]
    assert back["value"].tolist() == [-1.5] * 8


def test_html_and_latex_cells_are_text():
    frame = pd.DataFrame({"a_b": ["[<b>] $x$ 5%"], "c": [np.nan]})
    assert "[&lt;b&gt;] <span>$</span>x<span>$</span> 5%" in to_html(frame)
    assert r"{[}\textless{}b\textgreater{}{]} \$x\$ 5\% &  \\" in to_latex(frame)
    assert r"a\_b & c \\" in to_latex(frame)


def test_each_control_of_the_explorer_redraws():
    metrics = named_metrics(PAPER)
    inputs, image = controls(metrics, "gini", "gain_ratio").children
    values, seen = [metrics["laplace"], metrics["information_gain"], 0, 100, (1, 20)], {bytes(image.value)}
    for control, value in zip(inputs.children, values, strict=True):
        control.value = value
        seen.add(bytes(image.value))
    assert len(seen) == 6
    assert bytes(image.value) == picture(*values)


def test_compare_answers_the_question_on_one_page(tmp_path, capsys):
    X, y = load_domain("crx")
    table = X.rename(columns={"A9": "<img src=x> $a$"}).assign(granted=y.map({True: "Yes", False: "no"}))
    table.to_csv(tmp_path / "loans.csv", sep=";", decimal=",", index=False, encoding="utf-16")
    arguments = [
        "compare",
        tmp_path / "loans.csv",
        "--target",
        "granted",
        "--metrics",
        "gini,chi_squared,laplace",
    ]
    assert main([*map(str, arguments), "--output", str(tmp_path), "-p", "workers", "1"]) == 0
    printed, page = capsys.readouterr().out, (tmp_path / "report.html").read_text("utf-8")
    assert re.search(r"majority class +55\.5 +55\.5", printed)
    assert "For rules, the metric matters: Gini beats Laplace." in printed
    assert "For rule lists, trees and forests, no difference between metrics is robust." in printed
    assert "noise floor</th>" in page
    assert re.search(r"in effect the same, .*: .*accuracy and least contradiction", page)
    assert "307 positive and 383 negative" in page
    assert "&lt;img src=x&gt;" in page
    assert re.findall(r'<img src="?(\w+)', page) == ["data", "data"]
    assert "http" not in re.sub(r"base64,[^\"]+", "", page)


def test_compare_prints_its_answer_to_an_output_that_lacks_a_letter(tmp_path, distbias):
    table = pd.DataFrame({"größe": np.arange(40) + 0.5, "y": ["no"] * 20 + ["yes"] * 20})
    table.to_csv(tmp_path / "sizes.csv", index=False)
    arguments = ["compare", "sizes.csv", "--target", "y", "--metrics", "gini,laplace", "-p", "workers", "1"]
    printed = distbias(*arguments, cwd=tmp_path, PYTHONIOENCODING="ascii").stdout
    assert r"gr\xf6\xdfe" in printed
    assert "report.html" in printed


def swept(grid, metrics=("gini",)):
    """A sweep's long table, in which accuracy is 10 times the setting's number, plus the seed and the metric's."""
    rows = [
        {
            "setting": f"{k} {seed}",
            **setting,
            "seed": str(seed),
            "table": "table2",
            "metric": name.format(**setting),
            "ours": str(10 * k + seed + j),
        }
        for k, setting in enumerate(grid)
        for seed in (0, 4)
        for j, name in enumerate(metrics)
    ]
    return pd.DataFrame(rows)


def test_a_sweeps_plot_has_the_parameter_across_and_the_seeds_as_a_band():
    (axes,) = plot_sweep(curves(swept([{"beam_width": width} for width in ("10", "1", "3")]))).axes
    assert axes.get_xlabel() == "beam_width"
    assert axes.lines[0].get_xydata().tolist() == [[1, 12], [3, 22], [10, 2]]
    assert {tuple(point) for point in axes.collections[0].get_paths()[0].vertices} == {
        (1, 10), (1, 14), (3, 20), (3, 24), (10, 0), (10, 4),
    }  # fmt: skip


def test_a_familys_argument_goes_across():
    apart = swept([{"metrics": "2"}, {"metrics": "50"}], ["gini", "m_estimate(m={metrics})"])
    apart["metrics"] = "gini,m_estimate(m=" + apart["metrics"] + ")"
    together = swept([{}], ["gini", "m_estimate(m=2)", "m_estimate(m=50)"])
    for table, means in ((apart, [2, 3, 12, 13]), (together, [2, 3, 2, 4])):
        found = curves(table).sort_values(["value", "line"])
        assert found[["parameter", "value", "line"]].to_numpy().tolist() == [
            ["m", value, line] for value in (2, 50) for line in ("gini", "m_estimate(m)")
        ]
        assert found["mean"].tolist() == means
    assert curves_view(found)["Gini"].tolist() == ["2.0 (0.0 to 4.0)"] * 2


def test_a_setting_without_a_member_is_not_lost():
    grid = [{"metrics": name} for name in ("laplace", "m_estimate(m=2)", "m_estimate(m=9)")]
    assert curves(swept(grid, ["{metrics}"]))["mean"].tolist() == [2, 12, 22]


def test_two_spellings_of_an_argument_are_one_place():
    found = curves(swept([{}], ["m_estimate(m=2)", "m_estimate(m=2.0)", "m_estimate(m=9)"]))
    assert curves_view(found).index.get_level_values("m").tolist() == ["2", "9"]


def test_other_parameters_get_panels():
    grid = [
        {"pruning": way, "max_depth": depth} for way in ("none", "pessimistic") for depth in ("2", "none")
    ]
    panels = plot_sweep(curves(swept(grid))).axes
    assert [axes.get_title().splitlines()[1] for axes in panels] == [
        "pruning = none",
        "pruning = pessimistic",
    ]
    assert [text.get_text() for text in panels[0].get_xticklabels()] == ["2", "none"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("size", [10, 11, 12])
def test_every_latex_table_compiles_and_fits_an_article(size, root, tmp_path):
    awkward = {
        "names": pd.DataFrame(
            {"都市 α": ["はい", 'a "b" `c` ą ≥ 😀', "W" * 200], "x_" * 40: 1.5, "[*]": "m " * 300}
        ),
        "long": pd.DataFrame(np.ones((200, 40))),
        "empty": pd.DataFrame(columns=["a", "b"]),
    }
    for name, frame in awkward.items():
        (tmp_path / f"{name}.tex").write_text(to_latex(frame, notice="Quick run"))
    tables = [*tmp_path.glob("*.tex"), *root.glob("figures/*.tex")]
    assert len(tables) == len(awkward) + len(list(root.glob("figures/*.csv"))) >= 38
    body = "".join(f"\\input{{{path}}}\\clearpage\n" for path in tables)
    (tmp_path / "all.ltx").write_text(
        f"\\documentclass[{size}pt]{{article}}\\usepackage{{booktabs,longtable}}\\begin{{document}}\n{body}\\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.ltx"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall(
        r".{0,80}\n*(?:Overfull|Missing character).*", (tmp_path / "all.log").read_text(errors="replace")
    )
