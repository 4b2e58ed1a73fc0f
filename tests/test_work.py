"""What the teacher is shown of an untidy notebook."""

import nbformat
import pytest
from nbconvert.filters import markdown2html

from distbias.classroom.labs import Cell, cells_of, labs_of
from distbias.classroom.work import Work

RIGHT = "def entropy(x, y):\n    return bits(x) + bits(y)"


@pytest.fixture(scope="module")
def lab(blank_course):
    return labs_of(blank_course)[0]


def code(source, name=""):
    return Cell(name, True, source)


def text(source, name=""):
    return Cell(name, False, source)


def around(lab, name, cells):
    """The released lab, with these cells in the place of one."""
    return [each for cell in cells_of(lab.released) for each in (cells if cell.name == name else [cell])]


def test_all_of_the_students_own_code_is_shown_with_the_next_answer(lab):
    helper = "%time bits = lambda x: -x * np.log2(x)"
    cells = around(lab, "entropy", [code(helper), code(RIGHT), code("K = 3"), code("drop = K")])
    nbformat.validate(shown := Work(lab, cells).notebook({}))
    assert [cell.id for cell in shown.cells] == [cell.id for cell in lab.released.cells]
    sources = {cell.id: cell.source for cell in shown.cells}
    assert (sources["entropy"], sources["drop"]) == (f"{helper}\n\n\n{RIGHT}", "K = 3\n\n\ndrop = K")


def test_an_answer_does_not_change_with_its_comments(lab):
    sources = RIGHT, f"# mine\n{RIGHT}  \n", RIGHT.replace("+", "-")
    plain, commented, other = (Work(lab, [code(each)]).answer_to(lab.items[0]) for each in sources)
    assert plain == commented != other


@pytest.mark.parametrize(
    "cells",
    [
        [text("They fan out.", "shapes"), text("YOUR ANSWER HERE", "shapes")],
        [text("YOUR ANSWER HERE", "shapes"), text("They fan out.")],
        [text("YOUR ANSWER HERE\n\nThey fan out.")],
        [code("They fan out.", "shapes")],
        [code("They fan out."), code("print(1 + 1)")],
    ],
)
@pytest.mark.parametrize("keeps_names", [True, False])
def test_a_written_answer_is_found(lab, cells, keeps_names):
    cells = [cell if keeps_names else cell._replace(name="") for cell in around(lab, "shapes", cells)]
    assert Work(lab, cells).prose == {"shapes": "They fan out."}


def test_an_answer_that_was_moved_or_typed_into_its_question_is_found(lab):
    cells = [text("Gini.", "predict"), *around(lab, "predict", [])]
    cells = [
        cell._replace(source=f"{cell.source}\nYes.") if cell.name == "question_shapes" else cell
        for cell in cells
    ]
    assert Work(lab, cells).prose == {"predict": "Gini.", "shapes": "Yes."}


def test_the_released_lab_is_blank(lab):
    work = Work(lab, [code("%pip install x"), *cells_of(lab.released)])
    assert work.is_blank() and not any(map(work.answer_to, lab.items))
    assert "BEGIN SOLUTION" not in nbformat.writes(work.notebook({}))


@pytest.mark.parametrize(
    "link", ["![](attachment:a (1).png)", "![](attachment:a%20(1).png)", '<img src="attachment:a (1).png">']
)
def test_a_picture_is_kept_and_a_script_is_text(lab, link):
    answer = {
        "cell_type": "markdown",
        "metadata": {"nbgrader": {"grade_id": "shapes"}},
        "source": f"{link} ![](attachment:gone.png) $p<n$ <script>alert(1)</script>",
        "attachments": {"a (1).png": {"image/png": ["iVBO\n", "Rw0K"]}},
    }
    (shown,) = (
        cell for cell in Work(lab, cells_of({"cells": [answer]})).notebook({}).cells if cell.id == "shapes"
    )
    page = markdown2html(shown.source)
    assert 'src="data:image/png;base64,iVBORw0K"' in page and "<script" not in page and "alert(1)" in page
