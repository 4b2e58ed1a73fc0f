"""Made-up grade sheets, in the forms of four platforms. Each {} is a cell that takes a mark."""

import pytest

from distbias import InputError
from distbias.classroom.sheet import Result, Sheet

RESULTS = [Result("Zoë Example", {"11"}, 27.5), Result("Bo Sample", {"12"}, 12.0)]
MOODLE = (
    "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Kommentar\n"
    "Teilnehmer/in11;Zoë Example;ok;{};100,00;\nTeilnehmer/in12;Bo Sample;ok;{};100,00;\n"
    "Teilnehmer/in13;Cy Absent;nein;{};100,00;\n"
)
CANVAS = (
    "Student,ID,SIS User ID,Labs (7),Current Score\n,,,Manual Posting,\n    Points Possible,,,100.00,(read only)\n"
    '"Example, Zoë",11,12,{},11\n"Sample, Bo",12,007,{},12\n"Absent, Cy",13,9,{},\n'
)
BLACKBOARD = (
    "Nom\tPrénom\tNom d'utilisateur\tLabs [Total Pts: 100 Score] |66\n"
    "Example\tZoë\t11\t{}\nSample\tBo\t12\t{}\nAbsent\tCy\t13\t{}\n"
)
BRIGHTSPACE = (
    "OrgDefinedId,Last Name,First Name,Labs Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator\n"
    "#901,Example,Zoë,{},#\n#902,Sample,Bo,{},#\n#903,Absent,Cy,{},#\n"
)


@pytest.fixture
def fill(tmp_path):
    def fill(content, results=RESULTS, column=None):
        (tmp_path / "in.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        said = Sheet(tmp_path / "in.csv", column).fill(results, tmp_path / "out.csv")
        return (tmp_path / "out.csv").read_bytes(), "\n".join(said)

    return fill


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("sheet", [MOODLE, CANVAS, BLACKBOARD, BRIGHTSPACE], ids=list("MCBD"))
def test_only_the_marks_change(fill, sheet, encoding, newline):
    first = "27,5" if sheet == MOODLE else "27.5"
    sheet = sheet.replace("\n", newline)
    filled, said = fill(sheet.format("", "3", "").encode(encoding))
    assert filled == sheet.format(first, 12, 0).encode(encoding)
    assert "Absent" in said and "changed from 3 to 12" in said


@pytest.mark.parametrize(
    ("sheet", "before", "after"),
    [
        (
            '"Name"\t"Grade"\n"Zoë Example"\t{}\n\n"Bo Sample"\t{}',
            ['"Needs Grading"', ""],
            ['"27.5"', '"12"'],
        ),
        (
            'Name,Grade,Note\nZoë Example,{},"a ""b""\nc"\n"Bo Sample",{},007\n',
            ["", "12.00"],
            ["27.5", "12.00"],
        ),
        ('Name,Grade,Of\nZoë Example,{},"100,00"\nBo Sample,{},"100,00"\n', ["", ""], ['"27,5"', 12]),
        ('Name,Groups,Grade,Of\nZoë Example,"1,2",{},100.00\nBo Sample,1,{},100.00\n', ["", ""], [27.5, 12]),
        ("Name;Grade\nZoë Example{}\nBo Sample;{}\n", ["", ""], [";27,5", 12]),
        ("Name,Grade,Text\nZoë Example,{}," + "x" * 200_000 + "\nBo Sample,{},\n", ["", "-"], [27.5, 12]),
    ],
    ids=["all quoted", "some quoted", "comma", "point", "short row", "long cell"],
)
def test_the_sheet_keeps_its_quoting_and_its_decimal_mark(fill, sheet, before, after):
    assert fill(sheet.format(*before))[0].decode() == sheet.format(*after)


@pytest.mark.parametrize("cell", ["", "11.00", "Needs Grading", "EX"])
def test_work_that_could_not_be_graded_leaves_its_cell(fill, cell):
    filled, said = fill(CANVAS.format("", cell, ""), [RESULTS[0], Result("samplebo", {"12"}, None)])
    assert filled.decode() == CANVAS.format(27.5, cell, 0) and "Sample, Bo 12: left as it was" in said


@pytest.mark.parametrize("word", ["EX", "Exempt", "krank"])
def test_an_excused_student_stays_excused(fill, word):
    filled, said = fill(CANVAS.format("", word, word))
    assert (
        filled.decode() == CANVAS.format(27.5, word, word)
        and f"left as {word}, though the work earns 12" in said
    )


TEAMS = [Result("Team 1", {"11"}, 27.0), Result("Team 2", {"12"}, 5.0)]


def test_each_member_of_a_team_gets_its_mark(fill):
    sheet = (
        MOODLE.replace("Status", "Gruppe")
        .replace("ok", "Team 2", 1)
        .replace("ok", "Team 1")
        .replace("nein", "Team 2")
    )
    assert fill(sheet.format("", "", ""), TEAMS)[0].decode() == sheet.format(5, 27, 5)


@pytest.mark.parametrize("sheet", [MOODLE, CANVAS])
def test_a_teams_number_is_not_taken_for_a_students(fill, sheet):
    with pytest.raises(InputError, match="If teams handed in"):
        fill(sheet.format("", "", ""), TEAMS)
    filled, said = fill(sheet.format("", "", ""), [Result("Zoë Example", {"11"}, 3.0), TEAMS[1]])
    assert filled.decode() == sheet.format(3, "", "") and "theirs: Team 2" in said


def test_namesakes_get_no_mark_and_nobody_a_zero(fill):
    sheet = BRIGHTSPACE.replace("Absent,Cy", "Sample,Bo") + "#904,Absent,Cy,,#\n"
    filled, said = fill(sheet.format("", "", ""))
    assert (
        filled.decode() == sheet.format(27.5, "", "") and "by hand, since no row is surely theirs: Bo" in said
    )


def test_an_id_that_is_not_there_does_not_take_a_namesakes_row(fill):
    filled, _ = fill(CANVAS.format("", "", "5"), [RESULTS[0], Result("Bo Sample", {"99"}, 1)])
    assert filled.decode() == CANVAS.format(27.5, "", 5)


def test_numbers_that_match_by_chance_do_not_overrule_names(fill):
    sheet = "No,Name,Grade\n10,Zoë Example,{}\n11,Bo Sample,{}\n12,Cy,{}\n"
    assert fill(sheet.format("", "", ""))[0].decode() == sheet.format(27.5, 12, 0)


def test_the_marks_may_stand_first_and_a_blank_row_is_nobody(fill):
    sheet = "Grade,Name\n{},Zoë Example\n{},Bo Sample\n ,\n"
    assert fill(sheet.format("", ""))[0].decode() == sheet.format(27.5, 12)


def test_a_column_in_doubt_must_be_named(fill):
    sheet = CANVAS.replace("Current Score", "Quiz (8)")
    with pytest.raises(InputError, match=r"--column one of: 'Labs \(7\)', 'Quiz \(8\)'"):
        fill(sheet.format("", "", ""))
    assert fill(sheet.format("", "", ""), column="Labs")[0].decode() == sheet.format(27.5, 12, 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no grade sheet"),
        (b"PK\3\4\0\0", "no grade sheet"),
        (b"Name,Grade\n", "No row"),
        (b"Name,Grade\nDi,\n", "No row"),
        (b"OrgDefinedId,Grade\n#12,\n#11,\n", "Export it with the names"),
    ],
)
def test_what_is_no_sheet_of_this_class_is_refused(fill, content, message):
    with pytest.raises(InputError, match=message):
        fill(content)
