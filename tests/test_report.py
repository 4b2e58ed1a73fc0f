import io
import re

import numpy as np
import pandas as pd

from distbias import load_domain
from distbias.cli import main
from distbias.metrics import PAPER, named_metrics
from distbias.report.explorer import controls, picture
from distbias.report.tables import to_csv, to_html, to_latex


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
    printed, page = capsys.readouterr().out, (tmp_path / "report.html").read_text()
    assert re.search(r"majority class +55\.5 +55\.5", printed)
    assert "For rules, the metric matters: Gini beats Laplace." in printed
    assert "For trees, no difference between metrics is robust." in printed
    assert "Another seed alone moves" in printed and "noise floor</th>" in page
    advised = re.search(r"worth trying for rules: --metrics (\S+)", printed)[1]
    assert len(named_metrics(advised.split(","))) == 3 and "laplace" not in advised
    assert re.search(r"in effect the same, .*: .*F-measure and cosine", printed)
    assert "307 positive and 383 negative" in page
    assert "&lt;img src=x&gt;" in page
    assert re.findall(r'<img src="?(\w+)', page) == ["data", "data"]
    assert "http" not in re.sub(r"base64,[^\"]+", "", page)
