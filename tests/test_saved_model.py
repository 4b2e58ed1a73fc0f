"""A model from `compare --save`, in the hands of someone who has only that file and a table."""

import io
import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_score

import distbias as db
from distbias.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::distbias.errors.InputWarning")

ROWS = 120
AMOUNTS = np.random.default_rng(0).integers(1, 40, ROWS) * 250
HIGH = AMOUNTS > 5000
YES = np.where(HIGH, "yes", "no")
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(AMOUNTS // 250, "D")


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write the columns x and y to a file, and return the model of it."""
    monkeypatch.chdir(tmp_path)

    def save(x, y=YES, *options, file="t.csv", learner="tree", **to_csv):
        table = pd.DataFrame({"x": x, "z": np.arange(len(y)) % 3, "y": y})
        if file == "t.csv":
            table.to_csv(file, index=False, **to_csv)
        else:
            getattr(table, "to_excel" if file.endswith("xlsx") else "to_parquet")(file, index=False)
        quick = ["--metrics", "gini,laplace", "--learners", learner, "-p", "workers", "1", "-p", "folds", "5"]
        assert not main(["compare", file, "--target", "last", "--save", "m", *quick, *options])
        return joblib.load("m")

    return save


def rows(*cells):
    return pd.DataFrame({"x": cells, "z": 0})


def file_of(text):
    Path("new.csv").write_text(text, "utf-8")
    return "new.csv"


@pytest.mark.parametrize("learner", ["rule", "rule_list", "tree", "forest"])
@pytest.mark.parametrize("positive, negative", [("bad", "good"), ("ill", "fit"), (2, 10), (False, True)])
def test_scikit_learns_scorers_take_it(save, learner, positive, negative):
    model = save(AMOUNTS, np.where(HIGH, positive, negative), "--positive", str(positive), learner=learner)
    table = pd.read_csv("t.csv")
    assert model.classes_.tolist() == sorted([positive, negative])
    for score in ("roc_auc", "accuracy", "balanced_accuracy"):
        assert get_scorer(score)(model, table, table["y"]) == 1
        assert get_scorer(score)(model, *db.read_table("t.csv", "y", like=model)) == 1
    assert -get_scorer("neg_log_loss")(model, table, table["y"]) < 0.2
    for label in (positive, negative):
        X, y = db.read_table("t.csv", "y", label)
        assert model.score(X, y) == model.score(X, y.astype(int)) == 1


def test_its_words_and_its_drawing_name_the_right_class(save):
    model = save(AMOUNTS, np.where(HIGH, "bad", "good"), "--positive", "bad")
    assert str(model).startswith("if x ≤ 5125: good")
    assert model.describe(("B", "G")).startswith("if x ≤ 5125: G")
    assert db.plot_tree(model).figure.findobj(lambda each: f"good\\n{(~HIGH).sum()} of" in repr(each))


def test_it_can_be_fitted_again(save):
    model = save(AMOUNTS, np.where(HIGH, "bad", "good"), "--positive", "bad")
    X, y = rows(*AMOUNTS), pd.read_csv("t.csv")["y"]
    assert cross_val_score(model, X, y, scoring="roc_auc").min() > 0.95
    assert model.fit(X, y).predict_proba(X).tolist() == clone(model).fit(X, y).predict_proba(X).tolist()


def test_the_majority_guess_is_such_a_model_too(save):
    model = save(["a"] * ROWS, np.where(np.arange(ROWS) < 30, "bad", "good"))
    assert model.classes_.tolist() == ["bad", "good"]
    assert model.predict_proba(rows("a"))[0] == pytest.approx([0.25, 0.75], abs=0.01)
    assert model.score(*db.read_table("t.csv", "y")) == 0.75


@pytest.mark.parametrize("labels", [[1, 2, 3], list("abc"), list("abcdef")])
def test_it_scores_a_table_whose_classes_it_joined(save, labels):
    positive, *others = labels
    model = save(AMOUNTS, np.where(HIGH, positive, np.resize(others, ROWS)), "--positive", str(positive))
    table = pd.read_csv("t.csv")
    assert model.classes_.tolist() == sorted(model.classes_)
    assert (model.predict(table) == str(positive)).tolist() == HIGH.tolist()
    for y in (table["y"], table["y"] == positive, model.predict(table)):
        assert model.score(table, y) == 1
    assert model.score(*db.read_table("t.csv", "y", positive)) == 1
    assert get_scorer("roc_auc")(model, *db.read_table("t.csv", "y", like=model)) == 1
    with pytest.raises(db.InputError, match="the model's positive class is"):
        model.score(*db.read_table("t.csv", "y", others[0]))


def test_its_score_reads_the_class_as_training_did(save):
    y = np.where(HIGH, np.resize(["yes", "Y", " YES"], ROWS), "no").astype(object)
    y[:5] = ["", "?", "", "", "?"]
    model = save(AMOUNTS, y, "--target", "y")
    table = pd.read_csv("t.csv")
    assert model.score(table, table["y"]) == 1
    wrong = table["y"].mask(table.index >= 97, np.where(HIGH, "no", "yes"))
    assert model.score(table, wrong) == pytest.approx(92 / 115)
    assert model.score(table, wrong, sample_weight=table.index < 97) == 1
    with pytest.raises(db.InputError, match="y has 'maybe'"):
        model.score(table, table["y"].fillna("maybe"))


KEEP = ["--keep", "x"]
WRITTEN = {
    "a unit": ([f"{each} kg" for each in AMOUNTS], []),
    "money": ([f"${each:,}.00" for each in AMOUNTS], []),
    "a percentage": ([f"{each / 100}%" for each in AMOUNTS], []),
    "a decimal comma": ([f"{each / 1000:.2f}".replace(".", ",") for each in AMOUNTS], []),
    "thousands": ([f"{each:,}" for each in AMOUNTS], ["--decimal", "."]),
    "thousands by points": ([f"{each:_},5".replace("_", ".") for each in AMOUNTS], []),
    "a debt": ([f"({each})" for each in AMOUNTS], []),
    "words for gaps": (np.where(HIGH, "-", AMOUNTS), []),
    "other text for gaps": (np.where(HIGH, "refused", AMOUNTS), ["--numeric", "x"]),
    "a code for gaps": (np.where(HIGH, 100.0, AMOUNTS), ["--missing", "100"]),
    "dates": (DAYS.strftime("%Y-%m-%d"), KEEP),
    "the day first": (DAYS.strftime("%d/%m/%Y"), KEEP),
    "the month first": (DAYS.strftime("%m/%d/%Y"), KEEP),
    "times": ([f"{each // 600}:{each % 600 // 10:02}" for each in AMOUNTS], KEEP),
    "spellings": (np.where(HIGH, np.resize(["Male", "m", "male "], ROWS), "female"), []),
    "codes": (np.where(HIGH, "01", "02"), ["--nominal", "x"]),
    "flags": (np.where(HIGH, "TRUE", "FALSE"), []),
    "None": (np.where(HIGH, "None", "mild"), []),
    "DNA": (
        [f"{'AC'[high]}{row:012b}".translate({48: "G", 49: "T"}) for row, high in enumerate(HIGH * 1)],
        [],
    ),
}


@pytest.mark.parametrize("way", WRITTEN)
def test_new_rows_are_read_as_the_training_rows_were(save, way):
    x, options = WRITTEN[way]
    model = save(x, YES, *options)
    table = pd.read_csv("t.csv")
    assert model.score(table, table["y"]) == 1
    assert model.score(pd.read_csv("t.csv", dtype=str), YES) == 1
    given = {options[0][2:]: options[1]} if options else {}
    X, y = db.read_table("t.csv", "y", **given)
    assert model.score(X, y) == 1
    pd.testing.assert_frame_equal(db.read_table("t.csv", like=model)[0], X, check_categorical=False)
    for row in range(0, ROWS, 10):  # one row alone shows no convention
        alone = file_of(pd.DataFrame({"z": [0], "x": [x[row]]}).to_csv(index=False))
        assert model.predict(db.read_table(alone, like=model)[0]) == [YES[row]]
        assert model.predict(rows(str(x[row]))) == [YES[row]]


@pytest.mark.parametrize(
    "x, file, options",
    [
        (pd.to_timedelta(AMOUNTS, "s"), "t.parquet", []),
        (pd.to_timedelta(AMOUNTS, "s").as_unit("ms"), "t.parquet", []),
        (DAYS.tz_localize("Europe/Zurich"), "t.parquet", KEEP),
        (DAYS.to_period("D"), "t.parquet", KEEP),
        (pd.array(np.where(HIGH, None, AMOUNTS), "Int64"), "t.parquet", []),
        (DAYS, "t.xlsx", KEEP),
        ((DAYS[0] + pd.to_timedelta(AMOUNTS, "s")).time, "t.xlsx", KEEP),
        ([each + 0.5 if each % 500 else f"{each},5" for each in AMOUNTS], "t.xlsx", []),
    ],
)
def test_typed_files_too(save, x, file, options):
    model = save(x, YES, *options, file=file)
    table = pd.read_excel(file) if file.endswith("xlsx") else pd.read_parquet(file)
    assert model.score(table, table["y"]) == 1
    assert model.score(*db.read_table(file, "y", like=model)) == 1
    assert model.score(*db.read_table(file, "y", keep="x")) == 1


def test_classes_that_a_file_holds_as_text_stay_text(save):
    model = save(AMOUNTS, np.where(HIGH, "1", "0"), file="t.parquet")
    assert model.predict(rows(9000)).tolist() == ["1"]


def test_a_point_between_thousands_is_never_taken_for_a_decimal_mark(save):
    model = save([f"{each:,}".replace(",", ".") for each in AMOUNTS], YES, "--decimal", ",", sep=";")
    new = "x;z\n5.805;0\n328;1\n"
    for options in ({"decimal": ","}, {"thousands": ".", "decimal": ","}):
        assert model.predict(pd.read_csv(io.StringIO(new), sep=";", **options)).tolist() == ["yes", "no"]
    for guessed in (
        pd.read_csv(io.StringIO(new), sep=";"),
        db.read_table(file_of(new.replace(";", "\t")))[0],
    ):
        with pytest.raises(db.InputError, match=r"a point sets off thousands.*like=model"):
            model.predict(guessed)


@pytest.mark.parametrize(
    "way, value, message",
    [
        ("a unit", "85 lb", "now has the unit 'lb'"),
        ("a unit", pd.Timedelta(5, "s"), "had the unit 'kg'.*now has the unit 's'"),
        ("money", "€5", "now has the unit '€'"),
        ("a percentage", 1.2, "could be shares"),
        ("a percentage", "0.7", "now has no unit"),
        ("dates", 20240131, "held dates or times"),
        ("times", "03:01:00", "had the unit '0:00'"),
        ("a debt", pd.Timestamp("2024-01-01"), "holds numbers, but also"),
        ("spellings", 1, "no longer holds text"),
        ("the day first", pd.Timestamp("2024-01-12"), "taken it for the month"),
        ("DNA", "ACGT", "sequences of 13 bases"),
    ],
)
def test_what_is_written_in_another_way_is_refused(save, way, value, message):
    x, options = WRITTEN[way]
    with pytest.raises(db.InputError, match=message):
        save(x, YES, *options).predict(rows(value))


def test_so_is_another_unit_that_read_table_took_off(save):
    model = save(WRITTEN["a unit"][0])
    with pytest.raises(db.InputError, match="now has the unit 'lb'"):
        model.predict(db.read_table(file_of("x,z\n85 lb,0\n64 lb,1\n"))[0])


@pytest.mark.parametrize(
    "labels, options, mend",
    [
        (["None", ""], [], {"keep_default_na": False}),
        (["NA", "null"], ["--nominal", "x"], {"keep_default_na": False}),
        (["1.1", "1.10"], ["--nominal", "x"], {"dtype": str}),
    ],
)
def test_where_pandas_has_made_two_values_one_it_says_how_to_read_the_file(save, labels, options, mend):
    model = save(np.where(HIGH, *labels), YES, *options)
    with pytest.raises(db.InputError, match=f"like=model.*{next(iter(mend))}="):
        model.predict(pd.read_csv("t.csv"))
    assert model.score(pd.read_csv("t.csv", **mend), YES) == 1
    assert model.score(*db.read_table("t.csv", "y", like=model)) == 1


def test_it_finds_its_columns_in_any_order_and_names_one_that_lacks(save):
    model = save(AMOUNTS)
    assert model.predict(pd.DataFrame({"note": ["a"], "z": 0, " X ": 9000})) == ["yes"]
    assert model.predict([[9000, 0]]) == ["yes"]
    with pytest.raises(db.InputError, match="lacks the column 'z'"):
        model.predict(pd.DataFrame({"x": [1]}))
    with pytest.raises(db.InputError, match="3 columns without names"):
        model.predict([[9000, 0, 0]])


def test_a_file_without_a_header_may_come_with_its_class_or_without(save):
    model = save(AMOUNTS, YES, "--target", "first", header=False, columns=["y", "x", "z"])
    assert model.score(pd.read_csv("t.csv", header=None), YES) == 1
    assert model.predict(db.read_table(file_of("9000,0\n250,1\n"), like=model)[0]).tolist() == ["yes", "no"]


def test_rows_without_a_class_are_read_without_a_model_too(save):
    X, y = db.read_table(file_of("id,x,z\n1,9000,0\n2,250,1\n"))
    assert y is None
    assert save(AMOUNTS).predict(X).tolist() == ["yes", "no"]
    with pytest.raises(db.InputError, match="compare --save"):
        db.read_table("new.csv", like=db.TreeClassifier())


def test_a_file_is_decoded_as_the_training_file_was_unless_it_is_unicode(save):
    towns = np.where(HIGH, "Łódź", np.resize(["Poznań", "Kraków"], ROWS))
    model = save(towns, YES, "--encoding", "cp1250", "--sep", "~", encoding="cp1250", sep="~")
    assert db.read_table("t.csv", like=model)[0]["x"].tolist() == towns.tolist()
    assert db.read_table(file_of("x~z\nŁódź~0\n"), like=model)[0]["x"].tolist() == ["Łódź"]


def test_a_small_amount_is_no_thousands_if_training_had_none_so_large(save):
    model = save([f"{each},50" for each in AMOUNTS], sep=";")
    assert model.predict(rows(900.5)) == ["no"]
    with pytest.raises(db.InputError, match="a point sets off thousands"):
        model.predict(rows(7.5))


def test_labels_that_pandas_made_times_of_are_refused(save):
    model = save(np.where(HIGH, "20:00", "08:00"))
    with pytest.raises(db.InputError, match="no longer holds text"):
        model.predict(pd.read_csv("t.csv", engine="pyarrow"))


def test_a_lone_label_that_arrow_made_a_gap_of(save):
    model = save(WRITTEN["None"][0])
    assert model.predict(pd.read_csv(file_of("x,z\nNone,1\n"), dtype_backend="pyarrow")) == ["yes"]


def test_a_new_row_is_never_left_out_without_a_word(save):
    model = save(np.where(HIGH, "red", "green"))
    for first, count in [("green,XL,Chur", 2), ("green,,Chur", 40)]:
        text = f"x,size,town,z\n{first},\n" + "red,S,Bern,\n" * count
        assert len(db.read_table(file_of(text), like=model)[0]) == count + 1
    with pytest.warns(UserWarning, match="Left out below the table: 'red'"):
        db.read_table(file_of("x,size,z\ngreen,S,1\ngreen,S,2\nred,,\n"), like=model)


def test_it_survives_being_stored_again(save):
    model = pickle.loads(pickle.dumps(save(WRITTEN["a unit"][0], np.where(HIGH, "bad", "good"))))
    assert model.predict(rows("9000 kg")) == ["bad"]


def test_no_estimator_takes_durations_for_numbers():
    model = db.TreeClassifier().fit(rows(*AMOUNTS), YES)
    with pytest.raises(db.InputError, match="now holds timedelta"):
        model.predict(rows(pd.Timedelta(5, "s")))
