"""The same noise, made up here, at every way into an evaluation: it scores about chance, or is refused."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

import distbias as db
from distbias.cli import main
from distbias.data.domain import Domain, as_domain
from distbias.data.domains import PAPER_DOMAINS
from distbias.paper.inputs import Inputs
from distbias.paper.parameters import parse

DEEP = {"tree": db.TreeClassifier(pruning=None)}


def by_benchmark(X, y, **given):
    baselines = {"CART": DecisionTreeClassifier()}
    found = db.benchmark(["gini"], {"d": (X, y)}, DEEP, baselines=baselines, repeats=2, workers=1, **given)
    return found.table().max(axis=None)


def by_comparison(X, y, **given):
    rivals = {"CART": DecisionTreeClassifier(), "guess": DummyClassifier()}
    return db.compare_classifiers(rivals, X, y, **given).accuracy.max()


IN_PYTHON = [by_benchmark, by_comparison]


@pytest.fixture(params=["benchmark", "compare_classifiers", "compare"])
def door(request, tmp_path, capsys):
    """The best accuracy on a table that is read from a file, with the reader's options."""

    def evaluate(table, **options):
        table.to_csv(tmp_path / "t.csv", index=False)
        if request.param != "compare":
            way = by_benchmark if request.param == "benchmark" else by_comparison
            return way(*db.read_table(tmp_path / "t.csv", "y", **options))
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        flags += ["--learners", "tree", "--metrics", "gini,wracc", "-p", "workers", "1"]
        if main(
            ["compare", str(tmp_path / "t.csv"), "--target", "y", "--output", str(tmp_path / "out"), *flags]
        ):
            raise db.InputError(capsys.readouterr().err)
        return pd.read_csv(tmp_path / "out" / "accuracy.csv")["accuracy"].max()

    return evaluate


def features(rows, columns, values=None, seed=0):
    generator = np.random.default_rng(seed)
    size = rows, columns
    return pd.DataFrame(
        generator.integers(values, size=size) if values else generator.normal(size=size)
    ).add_prefix("x")


def oversampled(rare, columns, values=None):
    table = features(300 + rare, columns, values).assign(y=np.arange(300 + rare) >= 300)
    again = table[300:].sample(300 - rare, replace=True, random_state=0)
    return pd.concat([table, again]).sample(frac=1, random_state=0, ignore_index=True)


def visits(name="patient", changes=0.0, subjects=80):
    generator = np.random.default_rng(3)
    who = generator.permutation(np.repeat(range(subjects), 400 // subjects))
    table = features(subjects, 5).iloc[who].reset_index(drop=True) + generator.normal(0, 0.05, (400, 5))
    y = (generator.random(subjects) < 0.5)[who] ^ (generator.random(400) < changes)
    return table.assign(y=y, **{name: [f"P{each}" for each in who]})


def sorted_by_class(name):
    numbers = np.sort(np.random.default_rng(0).choice(5000, 200, replace=False))
    return features(200, 2).assign(y=np.arange(200) < 100, **{name: numbers})


def test_a_rare_class_that_was_drawn_again_is_not_recalled(door):
    assert door(oversampled(30, 8, 2)) < 62


@pytest.mark.parametrize("shape", [(15, 6, 2), (100, 8, 2), (20, 4, 3), (40, 3, 6), (30, 1), (12, 5)])
@pytest.mark.parametrize("numbered", [False, True])
def test_however_coarse_its_columns_and_even_with_new_numbers(shape, numbered):
    X = oversampled(*shape)
    y = X.pop("y")
    groups = Domain.of(X.assign(id=X.index) if numbered else X, y).groups
    assert groups.tolist() == X.groupby(list(X), sort=False).ngroup().tolist()


def test_one_that_was_drawn_from_a_few_rows_is_refused(door):
    with pytest.raises(db.InputError, match="300 rows are copies of only 4"):
        door(oversampled(4, 6))


def test_two_of_three_classes_may_have_been_drawn_again():
    X = pd.concat(
        [oversampled(20, 9, 2), features(20, 9, 2, seed=1).sample(300, replace=True, random_state=0)]
    )
    y = X.pop("y").astype(float).fillna(2).astype(int)
    assert by_comparison(X.to_numpy(), y.to_numpy()) < 50


@pytest.mark.parametrize("columns", [2, 3, 5, 8])
def test_a_class_that_coarse_columns_decide_is_no_copy(columns):
    X = features(600, columns, 2)
    for y in (X["x0"] != X["x1"], X["x0"] & X["x1"], X.sum(axis=1) % 2, X.sum(axis=1) >= columns - 1):
        assert Domain.of(X, y).groups is None


@pytest.mark.parametrize("name, changes", [("patient", 0), ("patient_id", 0.15), ("k", 0), ("k", 0.15)])
def test_a_subject_is_refused_as_a_feature_and_groups_the_rows_otherwise(door, name, changes):
    table = visits(name, changes)
    with pytest.raises(db.InputError, match=f"same '{name}'.*--group"):
        door(table)
    assert door(table, group=name) < 63
    assert door(table, drop=name) < 63
    assert door(table, keep=name) > 65


@pytest.mark.parametrize("way", IN_PYTHON)
def test_a_subject_is_remembered_through_what_pandas_does_next(way, tmp_path):
    visits().to_csv(tmp_path / "t.csv", index=False)
    X, y = db.read_table(tmp_path / "t.csv", "y", group="patient")
    assert way(X.to_numpy(), y) < 63
    assert way(2 * X[50:], y[50:].to_numpy()) < 63
    with pytest.raises(db.InputError, match="subjects in 'patient', and X no longer has"):
        way(X.reset_index(drop=True), y.to_numpy())
    X, y = db.read_table(tmp_path / "t.csv", "y")
    with pytest.raises(db.InputError, match="subjects in 'patient', and X no longer has"):
        way(X.drop(columns="patient"), y)


@pytest.mark.parametrize("way", IN_PYTHON)
def test_a_frame_of_ones_own_is_searched_too(way):
    X = visits()
    y = X.pop("y").to_numpy()
    with pytest.raises(db.InputError, match="same 'x5'"):
        way(X.to_numpy(), y)
    with pytest.warns(UserWarning, match="same index"):
        assert way(X.set_index("patient"), y) < 63
    assert way(X.assign(visit=range(400)).set_index(["visit", "patient"]), y) < 63
    assert way(X, y, keep=["patient"]) > 85


def test_a_few_patients_are_subjects_and_a_column_that_does_not_tell_the_class_is_not():
    X = visits(subjects=5)
    y = X.pop("y")
    with pytest.raises(db.InputError, match="same 'patient'"):
        Domain.of(X, y)
    assert Domain.of(features(400, 3).assign(store_id=np.arange(400) % 20), y).groups is None


def test_a_dropped_subject_with_gaps_still_groups_the_rest(tmp_path):
    table = visits()
    table.loc[:9, "patient"] = None
    table.to_csv(tmp_path / "t.csv", index=False)
    groups = Domain.of(*db.read_table(tmp_path / "t.csv", "y", drop="patient")).groups
    assert groups.tolist() == [*range(10), *(10 + pd.factorize(table["patient"][10:])[0])]


def test_a_row_number_is_left_out_or_refused(door):
    assert door(sorted_by_class("Sample")) < 62
    with pytest.raises(db.InputError, match="'Probe' seems to number the rows"):
        door(sorted_by_class("Probe"))
    assert door(sorted_by_class("Probe"), keep="Probe") > 95


@pytest.mark.parametrize("way", IN_PYTHON)
@pytest.mark.parametrize("name", ["Sample", "id", "Unnamed: 0", "Lab no."])
def test_in_a_shuffled_frame_too(way, name):
    X = sorted_by_class(name).sample(frac=1, random_state=0)
    y = X.pop("y")
    with pytest.raises(db.InputError, match=f"'{name}' seems to number the rows"):
        way(X, y)
    assert way(X, np.random.default_rng(0).permutation(y)) < 62


@pytest.mark.parametrize("name", ["line", "id"])
def test_a_row_number_is_known_with_copies_with_a_gap_and_as_text(name):
    X = features(300, 4).assign(**{name: np.arange(300)})
    y = np.arange(300) >= 270
    again = np.r_[:300, np.tile(np.arange(270, 300), 11)]
    with_gap = X.assign(**{name: X[name].mask(X[name] == 5)})
    as_text = X.assign(**{name: X[name].map("{:03}".format)})
    for table in [(X.iloc[again].reset_index(drop=True), y[again]), (with_gap, y), (as_text, y)]:
        with pytest.raises(db.InputError, match=f"'{name}' seems to number the rows"):
            Domain.of(*table)


def test_a_fraction_numbers_no_rows_whatever_its_name():
    X = features(300, 2).rename(columns={"x0": "NO"})
    assert Domain.of(X, X["NO"] > 0).groups is None


def test_text_that_never_repeats_hides_no_copies():
    X = oversampled(30, 5)
    y = X.pop("y")
    assert Domain.of(X.assign(ref=X.index.map("r{}".format)), y).groups.max() + 1 == 330


def test_groups_that_part_the_subjects_are_refused(door):
    table = visits().assign(visit=np.arange(400) % 20)
    with pytest.raises(db.InputError, match="same 'patient'"):
        door(table, group="visit")


def test_what_a_subject_keeps_from_visit_to_visit_is_an_ordinary_feature():
    X = visits()
    y = X.pop("y")
    who = pd.factorize(X["patient"])[0]
    age = np.random.default_rng(0).integers(18, 90, 80)[who]
    assert Domain.of(X.assign(age=age), y, who).groups.tolist() == who.tolist()


def test_subjects_are_known_among_dummies():
    X = visits()
    y = X.pop("y")
    with pytest.raises(db.InputError, match="same 'patient'"):
        Domain.of(pd.get_dummies(X), y)
    X, y = db.load_domain("crx")
    assert Domain.of(pd.get_dummies(X), y).groups is None


def test_ones_own_folds_may_part_no_subject():
    X = visits()
    y = X.pop("y")
    who = pd.factorize(X.pop("patient"))[0]
    with pytest.raises(db.InputError, match="'d' part the rows of a subject"):
        db.benchmark(["gini"], {"d": (X, y, who)}, folds={"d": np.arange(400) % 5})
    assert db.benchmark(["gini"], {"d": (X, y, who)}, DEEP, folds={"d": who % 5}).table().iloc[0, 0] < 63


def test_in_ones_own_folds_a_copy_follows_the_first():
    X = oversampled(30, 5)
    y = X.pop("y")
    with pytest.warns(UserWarning, match="your folds part copies of a row"):
        assert by_benchmark(X, y, folds={"d": np.arange(600) % 5}) < 62


def test_a_bundled_name_is_one_data_set_but_for_the_papers_own_in_a_chapter():
    inputs = Inputs(parse({}))
    for name in ("teaching-assistant", "spam", "horse-colic"):
        assert inputs.domain(name).digest == Domain.of(*db.load_domain(name)).digest
    assert "bupa" in PAPER_DOMAINS
    assert inputs.domain("bupa").groups is None
    assert as_domain("bupa", "bupa").groups is not None
