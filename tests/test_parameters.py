import json
from dataclasses import replace
from datetime import date
from symtable import symtable

import nbformat
import pandas as pd
import papermill
import pytest

from distbias import InputError, options
from distbias.cli import READER_FLAGS, main
from distbias.errors import RunFailure
from distbias.files import DATA, NOTEBOOKS
from distbias.options import read_yaml
from distbias.paper.parameters import Parameters, parse
from distbias.paper.run import UNSET, Run
from distbias.pipeline import record
from distbias.pipeline.chain import choose
from distbias.pipeline.curves import curves
from distbias.pipeline.sweep import plan, run_sweep
from distbias.tables import ReadOptions


@pytest.mark.parametrize(
    "name, spellings",
    [
        (
            "metrics",
            [["gini", "laplace"], "gini,laplace", "gini, laplace,", "[gini, laplace]", '["gini","laplace"]'],
        ),
        ("point", [[60, 10], (60, 10), "60,10", "[60, 10]", "(60, 10)"]),
        ("readings", [False, "false", "False", "no"]),
        ("alpha", [0.001, "1e-3", "0.001"]),
        ("simulations", [1000, "1000", "1e3", 1000.0]),
        ("pruning", [None, "none", "None", "null"]),
        ("domains", [[], None, "", "none", "[]"]),
        (
            "tables",
            [
                "a.csv:y:1",
                [{"path": "a.csv", "target": "y", "positive": 1}],
                "{path: a.csv, target: y, positive: 1}",
            ],
        ),
    ],
)
def test_spellings_mean_the_same(name, spellings):
    first, *others = (parse({name: spelling}).settings() for spelling in spellings)
    assert first != Parameters().settings()
    assert all(other == first for other in others)


def test_a_windows_path_keeps_its_drive():
    (table,) = parse({"tables": r"C:\data\loans.csv:paid:yes"}).tables
    assert (table.path, table.target, table.positive) == (r"C:\data\loans.csv", "paid", "yes")


def test_quick_yields_to_what_the_user_sets():
    quick = parse({"quick": "true", "folds": 10})
    assert (quick.folds, quick.repeats) == (10, 2)
    assert parse(quick.changed()).settings() == quick.settings()
    assert "not the paper's protocol" in quick.notice


def first_cell(path):
    return next(
        cell.source for cell in nbformat.read(path, 4).cells if "parameters" in cell.metadata.get("tags", [])
    )


def test_papermill_shows_a_type_and_a_meaning_for_every_parameter():
    declared = set()
    for path in NOTEBOOKS.glob("*.ipynb"):
        exec(first_cell(path), namespace := {})
        assert Run(namespace).parameters.model_fields_set == set()
        shown = papermill.inspect_notebook(path)
        assert set(shown) == set(namespace) - {"UNSET", "__builtins__", "__annotations__"}
        for name, about in shown.items():
            assert about["inferred_type_name"] in ("bool", "int", "float", "str", "list")
            assert about["help"].startswith(Parameters.model_fields[name].description.replace("`", ""))
        declared |= set(shown)
    assert declared == set(Parameters.model_fields)


def test_no_notebook_gives_a_variable_a_parameters_name():
    """Or running its second cell again would take that variable for a setting."""
    for path in NOTEBOOKS.glob("*.ipynb"):
        cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        code = "\n".join(cell.source for cell in cells if cell.source != first_cell(path))
        assigned = {
            each.get_name() for each in symtable(code, path.name, "exec").get_symbols() if each.is_local()
        }
        assert not assigned & set(Parameters.model_fields), path.name


@pytest.mark.parametrize(
    "name", ["folds", "repeats", "domains", "resamples", "further_metrics", "new_domains"]
)
def test_quick_obeys_a_first_cell_that_sets_a_default(name):
    value = getattr(Parameters(), name)
    exec(f"{first_cell(NOTEBOOKS / '08_beyond.ipynb')}\nquick = True\n{name} = {value}", namespace := {})
    assert Run(namespace).parameters.settings() == parse({"quick": True}).settings() | {name: value}
    assert getattr(Run({"quick": True, name: value}).parameters, name) == value


def test_none_is_a_value_and_not_a_gap():
    assert Run({"pruning": None, "max_depth": UNSET}).study.tree == replace(Run({}).study.tree, pruning=None)


def test_an_injected_misspelling_is_refused():
    with pytest.raises(InputError, match="Did you mean 'repeats'"):
        Run({"repeat": 3, "In": ["", "# Parameters\nrepeat = 3\n"]})


def test_a_sweep_reads_each_table_once(tmp_path, monkeypatch):
    reads, real = [], options.load_table
    monkeypatch.setattr(options, "load_table", lambda path, *rest: reads.append(path) or real(path, *rest))
    heart = {
        "path": str(DATA / "tables" / "heart.csv"),
        "target": "class",
        "positive": "disease",
        "name": "a",
    }
    grid = {"seed": [1, 2, 3], "tables": [heart, heart | {"drop": "thal"}]}
    (tmp_path / "sweep.yml").write_text(json.dumps({"parameters": {"quick": True}, "grid": grid}))
    settings = plan(tmp_path / "sweep.yml")[1]
    assert (len(settings), len(reads)) == (6, 2)
    assert len({setting.record["digests"]["data"]["a"] for setting in settings}) == 2


def test_the_reference_page_and_the_flags_are_complete(root):
    page = (root / "docs" / "parameters.md").read_text("utf-8")
    assert [name for name in Parameters.model_fields if f"| `{name}` |" not in page] == []
    assert {*READER_FLAGS, "header"} == set(ReadOptions.model_fields)


def test_notebooks_by_any_of_their_names():
    assert choose([6, "04", "single_rule", "notebooks/01_metrics.ipynb"]) == [
        "01_metrics",
        "04_single_rule",
        "06_trees",
    ]
    assert choose([10, "choices"]) == ["10_choices"]


@pytest.mark.parametrize(
    "command, message",
    [
        ("run -p repeat 3", "Did you mean 'repeats'"),
        ("run -p repeats 0", "repeats cannot be '0'"),
        ("run -p metrics gini,laplac", "Did you mean 'laplace'"),
        ("run -p metrics gini,chi_squared", "two that order expressions differently"),
        ("run -p metrics gini,bad.py:score", "NaN at p=0, n=0"),
        ("run -p domains votin", "Did you mean 'voting'"),
        ("run -p confirmation_tables irs", "Did you mean 'iris'"),
        ("run -p fresh_tables emale", "Did you mean 'email'"),
        ("run -p unseen_metrics kapa", "Did you mean 'kappa'"),
        ("run -p domains credit", "not bundled"),
        ("run -p domains none", "no data"),
        ("run -p point 120,25", "nearest point on it is (100, 25)"),
        ("run -p point [1,", "starts like YAML"),
        ("run -p pruning pesimistic", "Did you mean 'pessimistic'"),
        ("run -p folds 500", "500 folds"),
        ("run -p tables three.csv", "FILE:TARGET"),
        ("run -p tables three.csv:y", "--positive"),
        ("run -p tables {path:%three.csv,target:%y,decimals:%x}", "Did you mean 'decimal'"),
        ("run 04_single_rul", "Did you mean '04_single_rule'"),
        ("run --quik", "Did you mean '--quick'"),
        ("run -f absent.yml", "could not be read"),
        ("run -f twice.yml", "'seed' is given twice"),
        ("run 1 --output three.csv", "is a file"),
        ("compare three.csv --target y", "--positive"),
        ("compare three.csv --target yy", "Did you mean 'y'"),
        ("compare three.csv --target y -p max_depth 2", "takes no max_depth"),
        ("sweep twice.yml", "given twice"),
    ],
)
def test_bad_input_is_one_message_before_any_work(command, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.py").write_text("def score(p, n, P, N): return p / (p + n)")
    (tmp_path / "three.csv").write_text("x,y\n" + "".join(f"{i % 7},{'abc'[i % 3]}\n" for i in range(60)))
    (tmp_path / "twice.yml").write_text("seed: 1\nseed: 2\n")
    assert main([word.replace("%", " ") for word in command.split()]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    "content, message",
    [
        ("gird: {seed: [1]}", "Did you mean 'grid'"),
        ("grid: {beam_widht: [1]}", "Did you mean 'beam_width'"),
        ("grid: {metrics: [gini, laplace]}", "itself a list"),
        ("grid: {seed: []}", "no values"),
        ("grid: {seed: [1, '1']}", "twice"),
        ("grid: {seed: [1]}\nparameters: {seed: 2}", "in both"),
        ("grid: {metrics: ['gini,laplace', 'gini,typo']}", "Unknown metric 'typo'"),
        ("grid: {seed: [1]}\nformat: 2", "format 2"),
        ("- seed", "name: value"),
    ],
)
def test_the_whole_sweep_file_is_checked(content, message, tmp_path):
    (tmp_path / "sweep.yml").write_text(content)
    with pytest.raises(InputError, match=message):
        plan(tmp_path / "sweep.yml")


def test_a_sweep_finds_files_beside_it_and_names_folders_by_value(tmp_path):
    (tmp_path / "mine.py").write_text("def score(p, n, P, N): return p - n")
    (tmp_path / "sweep.yml").write_text(
        "notebooks: 4, 5\nparameters: {metrics: 'gini,mine.py:score', quick: true}\n"
        "grid: {confidence: [1e-3], pruning: [null, pessimistic]}"
    )
    notebooks, settings = plan(tmp_path / "sweep.yml")
    assert notebooks == ["04_single_rule", "05_correlation"]
    assert [setting.name for setting in settings] == [
        "confidence=0.001,pruning=none",
        "confidence=0.001,pruning=pessimistic",
    ]
    assert list(settings[0].record["digests"]["metrics"]) == ["score"]


@pytest.mark.parametrize("name, size", [("beam_width", 10), ("pruning", 12)])
def test_the_example_sweeps_are_valid(name, size, root):
    assert len(plan(root / "docs" / "sweeps" / f"{name}.yml")[1]) == size


def test_a_record_from_a_later_version_is_refused(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"format": record.FORMAT + 1}))
    with pytest.raises(InputError, match="Upgrade"):
        record.read(tmp_path / "run.json")


def test_a_notebook_alone_does_not_write_into_a_recorded_run(tmp_path):
    (tmp_path / "run.json").touch()
    with pytest.raises(InputError, match="never mixes runs"):
        Run({"output": str(tmp_path)})


@pytest.mark.slow
def test_a_metric_edited_during_a_sweep_fails_its_setting_and_leaves_no_stale_summary(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("def score(p, n, P, N): return p - n")
    (tmp_path / "sweep.yml").write_text(
        "notebooks: 1\nparameters: {metrics: 'gini,mine.py:score'}\ngrid: {quick: true}"
    )
    (tmp_path / "sweep.csv").write_text("setting,quick,table,ours\n")
    planned = plan(tmp_path / "sweep.yml")
    (tmp_path / "mine.py").write_text("def score(p, n, P, N): return p - 2 * n")
    with pytest.raises(RunFailure, match="1 of 1"):
        run_sweep(*planned, tmp_path)
    assert "the metric 'score' has changed" in capsys.readouterr().err
    assert not [*tmp_path.glob("*/run.json"), *tmp_path.glob("sweep.csv")]


@pytest.mark.parametrize("seeds", ["[007, 010, 011]", '"[007, 010, 011]"', "007,010,011"])
def test_a_leading_zero_makes_no_octal_number(seeds, tmp_path):
    (tmp_path / "sweep.yml").write_text(
        f"notebooks: [010]\nparameters: {{quick: true}}\ngrid:\n  seed: {seeds}"
    )
    notebooks, settings = plan(tmp_path / "sweep.yml")
    assert notebooks == ["10_choices"]
    assert [setting.parameters.seed for setting in settings] == [7, 10, 11]


def test_a_sweep_gives_each_warning_of_its_table_once(tmp_path):
    rows = [f"{k % 7},2024-01-{k % 28 + 1:02},{'ab'[k % 2]}" for k in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["x,seen,y", *rows]))
    (tmp_path / "sweep.yml").write_text("parameters: {quick: true, tables: 't.csv:y'}\ngrid: {seed: [0, 1]}")
    with pytest.warns(UserWarning) as caught:
        plan(tmp_path / "sweep.yml")
    assert [str(each.message)[:41] for each in caught] == ["t.csv: Left out as dates or times: 'seen'"]


def test_a_label_in_yaml_stays_as_it_is_written():
    (table,) = parse({"tables": "[{path: t.csv, target: y, positive: 1:10, missing: [010]}]"}).tables
    assert (table.positive, table.missing) == ("1:10", ["010"])


def test_a_sweeps_summary_keeps_learners_apart():
    table = pd.DataFrame(
        {
            "setting": "seed=0",
            "seed": "0",
            "table": "significance_accuracy",
            "learner": ["rule", "rule", "tree", "tree"],
            "metric": ["gini", "laplace"] * 2,
            "ours": ["80", "50", "85", "90"],
        }
    )
    assert curves(table)[["measure", "line", "mean"]].to_numpy().tolist() == [
        ["rule: mean tuned accuracy (%)", "gini", 80],
        ["rule: mean tuned accuracy (%)", "laplace", 50],
        ["tree: mean tuned accuracy (%)", "gini", 85],
        ["tree: mean tuned accuracy (%)", "laplace", 90],
    ]


@pytest.mark.parametrize(
    "typed", ["1.10", "007", "2024-01-31", "1e3", "1_000", "0x1F", "no", "on", "12:30", ".inf"]
)
def test_yaml_keeps_what_was_typed(typed, tmp_path):
    table = f"{{path: a.csv, target: {typed}, positive: {typed}, name: {typed}, missing: [{typed}]}}"
    (tmp_path / "p.yml").write_text(
        f"output: {typed}\nexample: {typed}\ntables: [{table}]\nseed: 010\nquick: yes"
    )
    given = parse(read_yaml(tmp_path / "p.yml"))
    (table,) = given.tables
    assert {given.output, given.example, table.target, table.positive, table.name, *table.missing} == {typed}
    assert (given.seed, given.quick) == (10, True)


@pytest.mark.parametrize(
    "given",
    [
        {"output": 1.1},
        {"output": 7},
        {"output": True},
        {"credit": date(2024, 1, 31)},
        {"example": 1.1},
        {"tables": [{"path": "a.csv", "target": "y", "positive": 1.1}]},
        {"tables": [{"path": "a.csv", "target": "y", "positive": date(2024, 1, 31)}]},
        {"tables": [{"path": "a.csv", "target": "y", "name": 7}]},
    ],
)
def test_text_that_papermill_has_converted_is_refused(given):
    with pytest.raises(InputError, match=r"with -r in place of -p, or put it in quotes"):
        parse(given)


def test_null_is_a_missing_value_too():
    tables = "[{path: a, target: y, missing: [NA, null], sep: null}, {path: b, target: y, missing: NULL}]"
    first, second = parse({"tables": tables}).tables
    assert (first.missing, first.sep, second.missing) == (["NA", "null"], None, ["NULL"])


def test_a_lone_notebook_replaces_only_what_the_same_parameters_wrote(tmp_path):
    def save(name, value, **parameters):
        Run({"output": tmp_path, **parameters}).save(name, pd.DataFrame({"value": [value]}))

    save("first", 1)
    save("first", 2, workers=1)
    save("second", 3, seed=1)
    with pytest.raises(InputError, match=r"figures/first\.csv from a notebook with other parameters"):
        save("first", 4, seed=1)
    assert pd.read_csv(tmp_path / "figures" / "first.csv")["value"].tolist() == [2]
    for path in tmp_path.glob("figures/first.*"):
        path.unlink()
    save("first", 4, seed=1)
    assert pd.read_csv(tmp_path / "figures" / "first.csv")["value"].tolist() == [4]
