"""Tables that could be misread without anyone noticing."""

import io
import re
import warnings
from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from distbias import InputError, load_domain, read_table

ROWS = 24
AGES = [18 + 7 * i % 11 for i in range(ROWS)]
BASE = pd.DataFrame({"age": AGES, "paid": ["yes", "no"] * 12})


@pytest.fixture
def read(tmp_path):
    """Read a frame, text, bytes or a workbook. Returns the features, the class and the warnings as one text."""

    def read(content, target="paid", positive=None, **options):
        path = tmp_path / "table"
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        if isinstance(content, openpyxl.Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        with warnings.catch_warnings(record=True, action="always") as caught:
            X, y = read_table(path, target, positive, **options)
        said = [str(each.message) for each in caught]
        assert all(f"Warning: {line}" in X.attrs["summary"] for line in said)
        return X, y, " ".join(said)

    return read


def book(rows, *merged):
    made = openpyxl.Workbook()
    for row in rows:
        made.active.append(row)
    for cells in merged:
        made.active.merge_cells(cells)
    return made


@pytest.mark.parametrize("name", ["crx", "heart", "ionosphere", "voting", "diabetes"])
def test_a_clean_table_is_read_without_a_warning(read, name):
    X, y = load_domain(name)
    found, _, said = read(X.assign(paid=y))
    pd.testing.assert_frame_equal(found, X, check_categorical=False)
    assert not said


INDEXES = {
    "shuffled": BASE.sample(frac=1, random_state=0),
    "filtered": BASE.set_axis(np.arange(ROWS) ** 2 + 3),
    "joined": pd.concat([BASE[:12], BASE[:12]]),
    "two levels": BASE.set_axis(pd.MultiIndex.from_product([list("abc"), range(8)])),
}


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("way", ["csv", "twice", "reset", "xlsx", "parquet"])
def test_a_saved_index_is_never_a_feature(read, tmp_path, index, way):
    frame, path = INDEXES[index], tmp_path / "t.xlsx"
    if way == "xlsx":
        frame.to_excel(path)
    elif way == "parquet":
        frame.to_parquet(path)
    else:
        frame.reset_index().to_csv(path, index=False) if way == "reset" else frame.to_csv(path)
    if way == "twice":
        pd.read_csv(path).to_csv(path)
    X, _, said = read(path.read_bytes())
    assert list(X) == ["age"] and X["age"].tolist() == frame["age"].tolist() and not said


@pytest.mark.parametrize(
    "values", [np.arange(501, 525), np.arange(24)[::-1] * 5 % 24 + 70, np.arange(24) * 8 // 7 + 300]
)
def test_whole_numbers_too_close_never_to_repeat_need_keep_or_drop(read, values):
    with pytest.raises(InputError, match=r"'Fall'.*--keep.*--drop"):
        read(BASE.assign(Fall=values))
    X, _, said = read(BASE.assign(Fall=values), keep="Fall")
    assert X["Fall"].tolist() == values.tolist() and not said


@pytest.mark.parametrize("name, prefix", [("patient_id", ""), ("Subject", "s"), ("Tier", "")])
def test_repeated_subjects_point_to_group(read, name, prefix):
    subject = np.repeat(np.arange(30), 3)
    frame = pd.DataFrame(
        {name: [f"{prefix}{each}" for each in subject], "x": [1, 5] * 45, "paid": subject % 2}
    )
    assert re.search(f"{name!r}.*--group", read(frame)[2])
    X, _, said = read(frame, group=name)
    assert (list(X), said, pd.factorize(X.index)[0].tolist()) == (["x"], "", subject.tolist())
    with pytest.raises(InputError, match="empty in 1 row, first in row 2"):
        read(frame.assign(**{name: frame[name].shift()}), group=name)


def test_merged_cells_hold_for_their_range_but_a_title_is_no_row(read):
    rows = [
        ["Loans"],
        ["site", "age", "paid"],
        *([site, age, paid] for site, (age, paid) in zip("A" * 12 + "B" * 12, BASE.values, strict=True)),
        ["A note"],
    ]
    X, y, _ = read(book(rows, "A1:C1", "A3:A14", "A15:A26", "A27:C27", "C3:C4"))
    assert X["site"].tolist() == ["A"] * 12 + ["B"] * 12 and y.tolist()[:4] == [True, True, True, False]


@pytest.mark.parametrize("merged", [(), ("B1:C1",), ("B1:C1", "A1:A2", "D1:D2")])
def test_a_header_of_two_rows(read, merged):
    rows = [
        ["age", "pressure", None, "paid"],
        [None, "sys", "dia", None],
        *([a, 100 + a, 60 + a, p] for a, p in BASE.values),
    ]
    for content in (book(rows, *merged), pd.DataFrame(rows).to_csv(index=False, header=False)):
        X, _, said = read(content)
        assert (list(X), len(X), said) == (["age", "pressure sys", "pressure dia"], ROWS, "")


def test_formulas_without_values_are_named(read):
    rows = [["age", "twice", "paid"], *([age, "=A2*2", paid] for age, paid in BASE.values)]
    assert "no saved values, and are read as missing: column B from row 2" in read(book(rows))[2]
    with pytest.raises(InputError, match="no saved values"):
        read(book(rows), "twice")


@pytest.mark.parametrize(
    "pattern", ["CHF {}", "{} zł", "R$ {}", "{} kg", "{}°", "{}°C", "{} mg/dl", "kr. {}", "{} sq ft", "{} m2"]
)
def test_numbers_that_share_a_unit(read, pattern):
    X, _, said = read(BASE.assign(x=[pattern.format(f"{age},5") for age in AGES]))
    assert X["x"].tolist() == [age + 0.5 for age in AGES] and not said


@pytest.mark.parametrize(
    "labels", [["A11", "A12"], ["Type 1", "Type 2"], ["1st", "2nd"], ["2", "4", "5more"], ["1", "1a", "2a"]]
)
def test_labels_with_digits_stay_labels(read, labels):
    X, _, said = read(BASE.assign(x=(labels * 12)[:ROWS]))
    assert X["x"].cat.categories.tolist() == labels and not said


@pytest.mark.parametrize("pattern", ["{} €", "EUR {}"])
def test_money_with_a_point_before_three_digits_is_ambiguous(read, pattern):
    frame = BASE.assign(x=[pattern.format(each) for each in ["77.822", "950"] * 12])
    with pytest.raises(InputError, match="--decimal"):
        read(frame)
    assert read(frame, decimal=",")[0]["x"].tolist()[:2] == [77822, 950]


@pytest.mark.parametrize(
    "cells, option",
    [
        (["77.822", "950"] * 12, "--decimal"),
        (["two", *"0123" * 5, "1", "2", "3"], "'two' in row 2"),
        (["1", "2", "none"] * 8, "'none' in row 4"),
        ([f"{age + i} {'kg' if i % 2 else 'lb'}" for i, age in enumerate(AGES)], "several units"),
    ],
)
def test_a_guess_warns(read, cells, option):
    assert option in read(BASE.assign(x=cells))[2]


def test_a_class_that_may_be_a_gap_warns(read):
    assert "'unknown' (8 rows)" in read(BASE.assign(paid=["yes", "no", "unknown"] * 8), positive="yes")[2]
    assert not read(BASE.assign(paid=["yes", "no", "late"] * 8), positive="yes")[2]


@pytest.mark.parametrize(
    "ending",
    ["Total,700,12\nMean,28,0.5\n", "Total,700,1\n", "Average,28,0.5\nMax,40,1\n", "Subtotal,9,3\na,20,\n"],
)
def test_totals_and_means_are_no_examples(read, ending):
    text = "name,age,paid\n" + "".join(f"{'abc'[i % 3]},{age},{i % 2}\n" for i, age in enumerate(AGES))
    X, _, _ = read(text + ending)
    assert X["age"].tolist() == AGES and "totals or means" in X.attrs["summary"]
    assert len(read(text + "Max,40,1\n")[0]) == ROWS + 1


@pytest.mark.parametrize(
    "name", [" TOTAL ", "Grand  total", "Total\u00a0", "To\u200btal:", "Köln total", "Standard\tdeviation"]
)
def test_a_summary_row_is_found_however_it_is_spaced(read, name):
    text = "name,age,paid\n" + "".join(f"{'aöc'[i % 3]},{age},{i % 2}\n" for i, age in enumerate(AGES))
    X, _, _ = read(f"{text}{name},700,12\n")
    assert X["age"].tolist() == AGES


def test_encodings(read):
    text = BASE.assign(city=["Genève", "Köln", "Zürich"] * 8).to_csv(index=False)
    X, _, said = read(text.encode("cp1252"))
    assert X["city"][0] == "Genève" and "--encoding" in said
    assert read("w;x;paid\n1;Créé;yes\n2;Été;no\n".encode("cp1252"))[0]["x"].tolist() == ["Créé", "Été"]
    symbols = ["½", "≤5", "x±1"]
    assert read(BASE.assign(x=symbols * 8))[0]["x"].tolist() == symbols * 8


@pytest.mark.parametrize(
    "types, roles",
    [("discrete\tcontinuous\tdiscrete\tdiscrete", "\t\tmeta\tclass"), ("d\tc\ts\td", "\t\t\tclass")],
)
def test_oranges_three_rows(read, types, roles):
    rows = "".join(f"{i % 2}\t{age}\t{'xy'[i % 2]}\t{paid}\n" for i, (age, paid) in enumerate(BASE.values))
    X, _, _ = read(f"code\tage\tnote\tpaid\n{types}\n{roles}\n{rows}")
    assert (list(X), X["age"].tolist(), X["code"].cat.categories.tolist()) == (
        ["code", "age"],
        AGES,
        ["0", "1"],
    )


ARFF = "@relation r\n@attribute w real [0, 9]\n@attribute shade {red, '?', '5% grey'}\n"
ARFF += "@attribute paid {yes,no} % the class\n"


@pytest.mark.parametrize(
    "data",
    [
        "@data\n1,red,yes\n2,'?',no\n3,?,no\n4,'5% grey',yes\n",
        "@inputs w, shade\n@outputs paid\n@data\n1, red, yes\n2, '?', no\n3, <null>, no\n4, '5% grey', yes\n",
        "@data\n1\tred\tyes % seen, twice\n2\t'?'\tno\n3 ? no\n4 '5% grey' yes%it's so\n",
        "@data\n1,red,yes,\n2,\"?\",no,,\n3,?,no ,\n{0 4, 1 '5% grey'} % sparse\n",
    ],
)
def test_arff_as_weka_and_keel_write_it(read, data):
    X, y, _ = read(ARFF + data)
    assert X["shade"].astype(object).fillna("gap").tolist() == ["red", "?", "gap", "5% grey"]
    assert (X["w"].tolist(), y.tolist()) == ([1, 2, 3, 4], [True, False, False, True])


@pytest.mark.parametrize("row, label", [("1,bleu,no", "bleu"), ("1,red,Yes", "Yes"), ("{1 bleu}", "bleu")])
def test_an_undeclared_label(read, row, label):
    with pytest.raises(InputError, match=f"Row 7 has '{label}'"):
        read(f"{ARFF}@data\n1,red,yes\n{row}\n")


def test_typed_formats_keep_their_types(read):
    frame = BASE.assign(code=["01", "1"] * 12, rate=[1.234, 950] * 12)
    for content in (frame.to_parquet(), book([list(frame), *frame.values.tolist()])):
        X, _, said = read(content)
        assert X["code"].tolist() == ["01", "1"] * 12 and X["rate"].tolist() == [1.234, 950] * 12
        assert "--numeric" in said and "--decimal" not in said
        assert read(content, numeric="code")[0]["code"].tolist() == [1] * ROWS
    assert read(BASE.assign(wait=[timedelta(hours=1), timedelta(0)] * 12).to_parquet())[0]["wait"][0] == 3600


@pytest.mark.parametrize(
    "late, value", [("2.5", 2.5), ("NA", np.nan), ('"1,234.5"', 1234.5), (" 7 ", 7), ("$3", 3)]
)
def test_a_late_cell_is_read_as_an_early_one_is(read, late, value):
    """The first rows choose how a column is parsed."""
    body = "".join(f"{i % 7},{i % 5},{i % 2}\n" for i in range(400))
    early, last = (
        read(f"x,z,paid\n{text}")[0]["x"] for text in (f"{late},1,1\n{body}", f"{body}{late},1,1\n")
    )
    np.testing.assert_equal([early.iloc[0], last.iloc[-1]], [value, value])
    assert early[1:].tolist() == last[:-1].tolist()


def test_the_class_keeps_its_spelling(read):
    assert read("w,paid\n1,1.0\n2,0.0\n3,-9.0\n", missing="-9.0")[1].tolist() == [True, False]
    assert read("w,paid\n1,1.10\n2,1.1\n3,1.1\n", positive="1.10")[1].tolist() == [True, False, False]
    arff = "@attribute w real\n@attribute paid {1,1.0}\n@data\n1,1\n2,1.0\n"
    assert read(arff, positive="1.0")[1].tolist() == [False, True]


def test_parquets_short_floats_keep_their_digits_and_periods_are_dates(read):
    frame = BASE.assign(
        x=np.float32([-99.9, 0.2] * 12), month=pd.period_range("2020-01", periods=ROWS, freq="M")
    )
    X, _, said = read(frame.to_parquet(), missing="-99.9")
    assert (
        list(X) == ["age", "x"]
        and X["x"].dropna().tolist() == [0.2] * 12
        and "dates or times: 'month'" in said
    )


def test_a_merged_header_of_years_and_a_footer_of_two_notes(read):
    rows = [
        ["age", "Sales", None, "paid"],
        [None, 2019, 2020],
        *([a, a + 1, a + 2, p] for a, p in BASE.values),
    ]
    X, _, _ = read(book([*rows, ["From x", None, "By y"]], "A1:A2", "B1:C1", "D1:D2", "A27:B27", "C27:D27"))
    assert (list(X), len(X)) == (["age", "Sales 2019", "Sales 2020"], ROWS)


def test_a_padded_header_again_is_no_row(read):
    assert read("w, c, paid\nu, a, yes\nv, b, no\nw, c, paid\n , , \nu, a, yes\n")[1].tolist() == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize(
    "labels", [["AA", "Aa", "aa"], ["AABB", "AaBb", "aabb"], ["CO", "Co", "Ni"], ["A", "B", "a"]]
)
def test_codes_that_differ_in_case_stay_apart(read, labels):
    assert read(BASE.assign(x=labels * 8))[0]["x"].tolist() == labels * 8


@pytest.mark.parametrize(
    "labels", [["Yes", "yes", "No"], ["no", "NO", "yes"], ["Y", "y", "N"], ["Red", "RED ", "tan"]]
)
def test_words_that_differ_in_case_merge_without_a_warning(read, labels):
    X, _, said = read(BASE.assign(x=labels * 8))
    assert X["x"].value_counts().tolist() == [16, 8]
    assert not said


@pytest.mark.parametrize("name", ["age", "Age (years)", "year"])
def test_ages_that_never_repeat_are_a_feature(read, name):
    X, _, said = read(BASE.drop(columns="age").assign(**{name: range(20, 44)}))
    assert X[name].tolist() == list(range(20, 44))
    assert not said


def test_a_few_distinct_counts_among_gaps_are_a_feature(read):
    counts = [*range(30, 42), *[np.nan] * 12]
    np.testing.assert_equal(read(BASE.assign(x=counts))[0]["x"].tolist(), counts)


def test_an_unnamed_first_column_of_decimals_is_a_feature(read):
    weights = np.arange(ROWS) / 4 + 0.5
    assert read(BASE.set_axis(weights).to_csv())[0]["1"].tolist() == weights.tolist()


def test_long_numbers_that_never_repeat_are_no_silent_feature(read):
    serials = [500_000_000 + 7_919 * i**3 for i in range(ROWS)]
    assert list(read(BASE.assign(POLICYNUM=serials))[0]) == ["age"]
    with pytest.raises(InputError, match=r"'policy'.*--keep.*--drop"):
        read(BASE.assign(policy=serials))


@pytest.mark.parametrize(
    "labels", [["1:16", "1:32", "1:64"], ["1:10", "1:20", "1:40"], ["Infinity", "Ford", "Kia"]]
)
def test_a_few_labels_that_look_like_times_or_numbers_stay_labels(read, labels):
    X, _, said = read(BASE.assign(x=labels * 8))
    assert X["x"].tolist() == labels * 8
    assert not said


@pytest.mark.parametrize(
    "pattern, first, step",
    [("2:{:02}", 121, 1), ("1:{:02}:30", 3690, 60), ("1970-02-{:02}", 31, 1), ("{}.2.1970", 31, 1)],
)
def test_dates_and_times_that_are_kept_are_numbers(read, pattern, first, step):
    frame = BASE.assign(x=[pattern.format(i + 1) for i in range(ROWS)])
    assert list(read(frame)[0]) == ["age"]
    assert read(frame, keep="x")[0]["x"].tolist() == [first + step * i for i in range(ROWS)]


def test_kept_dates_must_show_which_field_is_the_day(read):
    with pytest.raises(InputError, match="the day or the month"):
        read(BASE.assign(x=["1/2/2024", "3/4/2024"] * 12), keep="x")


def test_na_beside_other_codes_is_a_label(read):
    regions = ["NA", *["EU"] * 12, *["ASI"] * 11]
    frame = BASE.assign(region=regions, age=["NA", *AGES[1:]])
    X, _, said = read(frame)
    assert X["region"].tolist() == regions
    assert "--missing NA" in said
    assert read(frame, missing="NA")[0]["region"].isna().sum() == 1


@pytest.mark.parametrize("codes", [["2.1", "2.10", "2.2"], ["07", "7", "8"]])
def test_codes_that_are_one_number_need_an_option(read, codes):
    frame = BASE.assign(x=codes * 8)
    with pytest.raises(InputError, match=f"'{codes[0]}', '{codes[1]}'.*--nominal.*--numeric"):
        read(frame)
    assert read(frame, nominal="x")[0]["x"].tolist() == codes * 8
    assert read(frame, numeric="x")[0]["x"].nunique() == 2


@pytest.mark.parametrize("bound", [">90", "<0.5", "≥ 90"])
def test_measurements_with_a_common_bound_need_an_option(read, bound):
    with pytest.raises(InputError, match=f"'{bound}' in row 2.*--numeric.*--nominal"):
        read(BASE.assign(x=[bound] * 12 + list(range(40, 52))))


@pytest.mark.parametrize("way", ["to_csv", "to_parquet"])
def test_whole_numbers_too_long_for_a_float_stay_apart(read, way):
    codes = [2**60 + i % 3 for i in range(ROWS)]
    X, _, _ = read(getattr(BASE.assign(x=codes), way)(index=False))
    assert X["x"].tolist() == list(map(str, codes))


def by_xlsxwriter(frame):
    saved = io.BytesIO()
    frame.to_excel(saved, index=False, engine="xlsxwriter")
    return saved.getvalue()


def test_formulas_that_were_never_calculated_are_not_zeros(read):
    X, _, said = read(by_xlsxwriter(BASE.assign(twice="=A2*2", zero=0)))
    assert list(X) == ["age", "zero"]
    assert "column C from row 2" in said


def test_a_formula_in_a_row_of_totals_gives_no_warning(read):
    frame = BASE.assign(site="north")[["site", "age", "paid"]].astype(object)
    frame.loc[ROWS] = ["Total", "=SUM(B2:B25)", None]
    X, _, said = read(by_xlsxwriter(frame))
    assert X["age"].tolist() == AGES
    assert not said


def test_one_cause_is_one_warning(read):
    days = pd.date_range("2024-01-01", periods=ROWS)
    _, _, said = read(BASE.assign(opened=days, closed=days, DeptID=[1, 2, 3, 4] * 6))
    assert said == "Left out as dates or times: 'opened', 'closed'. --keep reads them as numbers."


ANSWERS = "".join(f"{age},{'Agree' if age % 2 else 'Disagree'},{paid}\n" for age, paid in BASE.to_numpy())
QUESTIONS = "How old are you?,I like it,Did you pay?\n"
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in (1, 2, 3)) + "\n"


@pytest.mark.parametrize(
    "further", [QUESTIONS, QUESTIONS + IMPORT_IDS, "Open-Ended Response,Response,Response\n"]
)
@pytest.mark.parametrize("target", ["Q3", "last"])
@pytest.mark.parametrize("end", ["\n", ",\n"])
def test_a_survey_is_read_as_its_responses(read, further, target, end):
    X, y, _ = read(("Q1,Q2,Q3\n" + further + ANSWERS).replace("\n", end), target)
    assert (list(X), X["Q1"].tolist(), y.tolist()) == (["Q1", "Q2"], AGES, [True, False] * 12)


def test_a_survey_with_a_column_for_each_box_to_tick(read):
    header = "Respondent ID,Which do you own?,,paid\n,Car,2024,Response\n"
    body = "".join(
        f"{11800 + i},{'Car' * (i % 2)},{'2024' * (i % 3 > 0)},{BASE['paid'][i]}\n" for i in range(ROWS)
    )
    X, _, _ = read(header + body)
    assert (list(X), len(X)) == (["Which do you own? Car", "Which do you own? 2024"], ROWS)


def test_a_first_example_with_a_word_among_numbers_is_no_header(read):
    with pytest.raises(InputError, match="'refused' in row 2"):
        read("Q1,Q2,paid\nrefused,Neither,yes\n" + ANSWERS)


@pytest.mark.parametrize(
    "yes, no",
    [("yes Y y YES", "no N n No"), ("T true TRUE t", "F false f f"), ("1 yes true Y", "0 no N false")],
)
def test_a_short_spelling_is_the_same_class(read, yes, no):
    paid = [word for pair in zip(yes.split(), no.split(), strict=True) for word in pair] * 3
    for positive in (None, *yes.split()):
        assert read(BASE.assign(paid=paid), positive=positive)[1].tolist() == [True, False] * 12


@pytest.mark.parametrize(
    "labels, count",
    [("M male F Female", 2), ("Y yes no maybe", 3), ("X Y Z N", 4), ("T F N N", 3), ("0 1 2 no", 4)],
)
def test_a_letter_joins_only_the_word_that_stands_beside_it(read, labels, count):
    assert read(BASE.assign(x=labels.split() * 6))[0]["x"].nunique() == count


@pytest.mark.parametrize(
    "name",
    [
        "ID#",
        "#ID",
        "I.D.",
        "[Row No.]",
        "row-id",
        "RecordID",
        "Case #",
        "Sample (ID)",
        "S/N",
        "Nº",
        "_index_",
    ],
)
def test_an_identifier_is_known_whatever_its_punctuation(read, name):
    assert list(read(BASE.assign(**{name: 700 + np.arange(ROWS) ** 2}))[0]) == ["age"]


@pytest.mark.parametrize("name", ["# of visits", "% No", "grid", "Body mass index"])
def test_other_names_are_none(read, name):
    assert name in read(BASE.assign(**{name: 700 + np.arange(ROWS) ** 2}))[0]


@pytest.mark.parametrize("cell", ["XFD1048576", "A1048576", "XFD1", "XFD7", "ZZZ5000"])
@pytest.mark.parametrize("value", ["note", None])
def test_a_stray_cell_is_no_part_of_the_table(read, cell, value):
    made = book([list(BASE), *BASE.to_numpy().tolist()])
    made.active[cell] = value
    made.active[cell].number_format = "0.00"
    X, y, said = read(made)
    assert (list(X), X["age"].tolist(), len(y), said) == (["age"], AGES, ROWS, "")
    assert ("far from the table: 'note'" in X.attrs["summary"]) == bool(value)


def test_a_workbooks_durations_are_seconds(read):
    rows = [[timedelta(hours=age), paid] for age, paid in BASE.to_numpy()]
    assert read(book([list(BASE), *rows]))[0]["age"].tolist() == [3600 * age for age in AGES]


def test_the_summary_names_a_unit_only_if_it_was_taken_off(read):
    X, _, _ = read(BASE.assign(dose=["5 mg", "10 mg", "placebo"] * 8, weight=["60 kg", "70 kg"] * 12))
    assert X["dose"][0] == "5 mg"
    assert "Read without their unit: 'weight' (kg)." in X.attrs["summary"]


@pytest.mark.parametrize("values", [["3:01", "4:10", "5:20"], ["low", "middle", "high"]])
def test_a_column_that_was_asked_for_as_numbers_does_not_vanish_unsaid(read, values):
    X, _, said = read(BASE.assign(x=values * 8), numeric="x")
    assert list(X) == ["age"] and "holds no number: 'x'" in said
