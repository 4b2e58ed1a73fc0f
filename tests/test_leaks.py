"""Neither a copy of a row nor a subject may stand on both sides of a fold. All of the noise here is made up."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import distbias as db
from distbias.cli import main
from distbias.data.copies import join_copies
from distbias.data.domain import Domain, as_domain
from distbias.data.domains import BUNDLED
from distbias.data.subjects import subject_columns
from distbias.paper.inputs import Inputs
from distbias.paper.parameters import parse


def noise(rows=100, columns=5, values=None):
    generator = np.random.default_rng(1)
    cells = (
        generator.integers(values, size=(rows, columns)) if values else generator.normal(size=(rows, columns))
    )
    return pd.DataFrame(cells).round(2).add_prefix("x").assign(y=generator.random(rows) < 0.5)


COPIED = {
    "four times": lambda: pd.concat([noise()] * 4),
    "one column": lambda: pd.concat([noise(columns=1)] * 4),
    "drawn with replacement": lambda: noise().sample(400, replace=True, random_state=0),
    "one class oversampled": lambda: pd.concat([noise(), *[noise().query("y")[:10]] * 9]),
    "three rows twice": lambda: pd.concat([noise(), noise()[:3]]),
    "labels": lambda: noise(100, 10, 3).astype(str).sample(300, replace=True, random_state=0),
    "gaps": lambda: (
        noise().replace({"x0": {0.35: np.nan}}).assign(x1=np.nan).sample(200, replace=True, random_state=0)
    ),
}
COARSE = {
    "three flags": lambda: noise(400, 3, 2),
    "twelve flags": lambda: noise(400, 12, 2),
    "one-hot": lambda: pd.get_dummies(noise(400, 4, 3).astype({f"x{j}": str for j in range(4)})),
    "ages": lambda: noise(400, 2, 60),
    "a design, replicated": lambda: pd.DataFrame([*itertools.product(range(3), repeat=4)] * 5).assign(y=0),
    "many rows of zeros": lambda: pd.concat([noise(), 0 * noise()]),
    **{
        name: lambda name=name: db.load_domain(name)[0].assign(y=0)
        for name in ("voting", "cancer", "zoo", "haberman")
    },
}


@pytest.mark.parametrize("kind", COPIED)
def test_copies_share_a_group(kind):
    X = COPIED[kind]().drop(columns="y")
    groups, said = join_copies(X, np.zeros(len(X), bool), None)
    assert groups.tolist() == X.groupby(list(X), dropna=False, sort=False).ngroup().tolist()
    assert f"make up {X.duplicated().sum()} of the {len(X)} rows" in said


@pytest.mark.parametrize("kind", COARSE)
def test_rows_that_recur_by_chance_stay_as_they_are(kind):
    X = COARSE[kind]().drop(columns="y")
    assert X.duplicated().sum() > 5
    assert join_copies(X, np.zeros(len(X), bool), None) == (None, "")


def test_a_copy_under_another_subject_joins_the_two():
    X = pd.concat([noise(), noise()[:1]])
    subjects = np.arange(101) // 2
    groups, _ = join_copies(X, np.zeros(len(X), bool), subjects)
    assert groups[[0, 1, 100]].tolist() == [groups[0]] * 3
    assert len(set(groups)) == 50


@pytest.mark.parametrize("form", [pd.DataFrame, np.array, sparse.csr_array, lambda X: X.to_numpy().tolist()])
def test_compare_classifiers_gives_memory_no_credit(form):
    X = COPIED["four times"]()
    y = X.pop("y")
    rivals = {"memory": KNeighborsClassifier(1), "guess": DummyClassifier()}
    with pytest.warns(UserWarning, match="share a fold"):
        found = db.compare_classifiers(rivals, form(X), y)
    assert found.accuracy["memory"] < 62
    assert not found.pairs["robust"].any()
    assert "300 of the 400 rows" in found.summary


def test_compare_classifiers_takes_a_precomputed_kernel():
    X, y = db.load_domain("sonar")
    X = X.to_numpy()

    def predictions(kernel, data):
        rivals = {"svm": SVC(kernel=kernel), "wide": SVC(kernel=kernel, C=0.1)}
        return db.compare_classifiers(rivals, data, y, tune={"svm": {"C": [1, 10]}}, folds=3).predictions

    assert predictions("precomputed", X @ X.T).equals(predictions("linear", X))
    with pytest.raises(db.InputError, match="square matrix"):
        predictions("precomputed", X)


def compare(table, folder, *options):
    table.to_csv(folder / "t.csv", index=False)
    given = [
        "--target",
        "y",
        "--metrics",
        "gini,laplace",
        "-p",
        "workers",
        "1",
        "--output",
        str(folder / "out"),
    ]
    return main(["compare", str(folder / "t.csv"), *given, *options])


def best_accuracy(folder):
    return pd.read_csv(folder / "out" / "accuracy.csv")["accuracy"].max()


def test_compare_finds_nothing_in_copied_noise(tmp_path):
    assert compare(COPIED["four times"](), tmp_path) == 0
    assert (
        best_accuracy(tmp_path) < 65
    )  # three standard errors on 100 distinct rows, for the best of eight models
    assert not pd.read_csv(tmp_path / "out" / "tests.csv")["robust"].any()
    assert "copies share a fold" in (tmp_path / "out" / "report.html").read_text("utf-8")
    assert (
        json.loads((tmp_path / "out" / "compare.json").read_text("utf-8"))["parameters"]["uncovered"]
        == "majority"
    )


def test_a_table_in_a_run_is_grouped_and_a_domain_of_the_papers_is_not(tmp_path):
    COPIED["four times"]().to_csv(tmp_path / "own.csv", index=False)
    inputs = Inputs(parse({"tables": f"{tmp_path}/own.csv:y", "domains": "bupa"}))
    assert len(set(inputs.domain("own").groups)) == 100
    assert "copies share a fold" in inputs.tables["own"].summary()
    assert inputs.domain("bupa").X.duplicated().any()
    assert inputs.domain("bupa").groups is None


def visits(subjects=150, each=4, by_class=False):
    """A subject's rows are alike, share a class that is noise, and stand in any order."""
    generator, own = np.random.default_rng(2), noise(subjects)
    own = own.sort_values("y", ignore_index=True) if by_class else own
    table = own.loc[generator.permutation(np.repeat(own.index, each))]
    jitter = generator.normal(scale=0.05, size=(len(table), 5))
    return (table.drop(columns="y") + jitter).assign(y=table["y"], k=table.index + 100)


@pytest.mark.parametrize("by_class", [False, True])
@pytest.mark.parametrize("spelling", [lambda k: k, lambda k: k * 7919 % 10007 / 10, lambda k: f"P{k}"])
def test_a_subject_column_is_refused_whatever_its_name(spelling, by_class, tmp_path, capsys):
    table = visits(by_class=by_class)
    assert compare(table.assign(k=table["k"].map(spelling)), tmp_path) == 2
    assert "Pass --group 'k'" in capsys.readouterr().err


@pytest.mark.parametrize("options", [["--group", "k"], ["--drop", "k"]])
def test_subjects_share_a_fold_once_their_column_is_no_feature(options, tmp_path):
    assert compare(visits(), tmp_path, *options) == 0
    assert best_accuracy(tmp_path) < 63


def test_a_user_may_say_that_it_is_a_feature(tmp_path):
    assert compare(visits(), tmp_path, "--keep", "k") == 0
    assert best_accuracy(tmp_path) > 67


def test_a_measurement_that_decides_the_class_marks_no_subjects():
    X = noise(400, 3, 50).drop(columns="y")
    for y in (X["x0"] > 30, X["x0"].between(10, 25)):
        assert subject_columns(X, y.to_numpy(), X[[]], X) == []


@pytest.mark.slow
def test_no_bundled_table_is_taken_for_subjects():
    for name in BUNDLED:
        assert Domain.of(*db.load_domain(name)).digest == as_domain(name, name).digest, name
