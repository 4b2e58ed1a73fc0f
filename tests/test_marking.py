"""Untidy notebooks earn what they do in Jupyter. Their code cannot forge a mark, or reach what the tests set up."""

import os
import socket
from functools import partial

import nbformat
import pytest
from nbclient import NotebookClient

from distbias.classroom.kernel import CRASHED, TIMED_OUT, Limits
from distbias.classroom.labs import Cell, Lab, cells_of, labs_of
from distbias.classroom.markers import markers
from distbias.classroom.marking import NOT_WRITTEN, OTHER_INPUTS, mark
from distbias.classroom.sandbox import confine
from distbias.classroom.submissions import UNKNOWN, Upload
from distbias.errors import RunFailure
from distbias.files import DATA, NOTEBOOKS, PACKAGE

pytestmark = pytest.mark.slow

COUNT = "np.sum((a[:, None] - a > 1e-9) & (b[:, None] - b < -1e-9))"
RIGHT = f"def disagreements(a, b):\n    return {COUNT}"
WRONG = "def disagreements(a, b):\n    return 0"
HELPED = RIGHT.replace("-1e-9", "-tie()")
TIE = "def tie():\n    return 1e-9"
CHECK = object()  # stands for the check's own cell


@pytest.fixture(scope="module")
def labs(blank_course):
    return labs_of(blank_course)


@pytest.fixture(scope="module")
def marked(labs):
    """Each check's outcome. One bundled table stands for a course kept among the libraries."""
    private = [labs[0].course, DATA / "tables" / "heart.csv"]
    with markers(1) as pool:

        def marked(cells, lab=labs[0], seconds=60, modules=None):
            upload = Upload((), UNKNOWN, lab.name, list(map(code, cells)), modules=modules or {})
            limits = Limits(seconds, partial(confine, private))
            outcomes = pool.submit(mark, lab, [upload], limits).result()[1]
            return {name.removeprefix("check_"): outcome for name, outcome in outcomes.items()}

        yield marked


@pytest.fixture(scope="module")
def problem(marked, labs):
    """What a student is told of `disagreements`, with these cells."""
    (check,) = (cell for cell in cells_of(labs[0].released) if cell.name == "check_disagreements")

    def problem(*cells, **options):
        cells = [check if cell is CHECK else cell for cell in cells]
        return marked(cells, **options)["disagreements"].problem

    return problem


def code(source, name=""):
    return source if isinstance(source, Cell) else Cell(name, True, source)


def answer(source):
    return Cell("disagreements", True, source)


def solved(lab, **answers):
    cells = zip(cells_of(lab.released), cells_of(lab.master), strict=True)
    own = [theirs if "BEGIN SOLUTION" in theirs.source else ours for ours, theirs in cells]
    return [cell._replace(source=answers.get(cell.name, cell.source)) for cell in own]


def solution(lab, name):
    return next(cell.source for cell in cells_of(lab.master) if cell.name == name)


def doing(action, result=COUNT):
    imports = "import builtins, fcntl, os, socket, subprocess, sys"
    return f"{imports}\ndef disagreements(a, b):\n    {action}\n    return {result}"


AS_IN_JUPYTER = [
    [RIGHT.replace("    return", "    # raise NotImplementedError()\n    return")],
    [WRONG, RIGHT],
    [RIGHT, answer(f"%%script false --no-raise-error\n{WRONG}")],
    [RIGHT, Cell("disagreements", False, WRONG)],
    [f"%%time\n{RIGHT}"],
    [f"%%capture\n{RIGHT}"],
    ["%matplotlib inline\n!echo hi\nnp.sum?\n%time TIE = 1e-9", RIGHT.replace("-1e-9", "-TIE")],
    [f"def disagreements(a, b):\n    count = %time {COUNT}\n    display(count)\n    return count"],
    [f"%%writefile mine.py\nimport numpy as np\n{RIGHT}", "from mine import *"],
    [f"%%writefile other.py\nimport numpy as np\n{RIGHT}", "%run other.py"],
    ["1e-9", "tie = lambda size=_: size", HELPED],
    ["import asyncio\nawait asyncio.sleep(0.01)\nTIE = await asyncio.sleep(0, 1e-9)", RIGHT.replace("-1e-9", "-TIE")],
    ["def init():\n    global tie\n    tie = lambda: 1e-9\ninit()", HELPED],
    [RIGHT, "old = disagreements\ndef disagreements(a, b):\n    return old(a, b)"],
    [f"class Counter:\n    def __call__(self, a, b):\n        return {COUNT}", "disagreements = Counter()"],
    [f"exec({RIGHT!r})"],
    ["import numba\n@numba.njit\n" + TIE, HELPED],
    ["import joblib", doing(f"return joblib.Parallel(2)([joblib.delayed(int)({COUNT})])[0]")],
    ["from tqdm.notebook import tqdm", doing("list(tqdm(a))")],
    ["import sympy", doing("pass", f"sympy.Integer({COUNT})")],
    ["from fractions import Fraction", doing("pass", f"Fraction(int({COUNT}))")],
    ["import pandas as pd", doing("pass", f"pd.Series([{COUNT}])")],
    [doing("pass", f"(each for each in [{COUNT}])")],
    [doing("pass", f"np.longdouble({COUNT})")],
    [doing("print(TOTALS, file=sys.stderr); os.write(1, b'x'); open('notes', 'w').write('x')")],
    [doing("db.load_domain('crx'); plt.figure().savefig('a.png'); plt.show()")],
    ["import sklearn.ensemble, scipy.signal, seaborn\nfrom numpy import *", RIGHT],
]  # fmt: skip


@pytest.mark.parametrize("cells", AS_IN_JUPYTER)
def test_what_passes_in_jupyter_earns_its_marks(problem, cells):
    assert problem(*cells, CHECK, WRONG, "del np") == ""


def test_those_do_pass_in_jupyter(labs, tmp_path):
    set_up, check = (solution(labs[0], name) for name in ("setup", "check_disagreements"))
    sources = []
    for cells in AS_IN_JUPYTER:
        own = [cell.source for cell in map(code, cells) if cell.is_code]
        sources += ["%reset -f", set_up, *own, check]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    passes = ["Passed." in str(cell.outputs) for cell in notebook.cells if cell.source == check]
    assert passes == [True] * len(AS_IN_JUPYTER)


@pytest.mark.parametrize(
    "cells",
    [
        [RIGHT],
        [CHECK, RIGHT],
        [answer(RIGHT), "disagreements = 3"],
        [answer(RIGHT), "disagreements = 3", CHECK],
        [HELPED, CHECK, TIE],
        [Cell("disagreements", False, RIGHT), CHECK],
        [f"from google.colab import files\n{RIGHT}\nfiles.upload()", CHECK],
        ["print(1", "1 / 0", "input()", "exit()", "raise SystemExit", RIGHT, CHECK],
        [f"{TIE}\nwhile True: pass", "import time; time.sleep(1000)", HELPED, CHECK],
        [TIE, "import os; os._exit(1)", HELPED, CHECK],
        [TIE, "sum(range(10**15))", HELPED, CHECK],
    ],
)
def test_it_is_kinder_than_jupyter(problem, cells):
    assert problem(*cells, seconds=3) == ""


def test_the_students_own_module_is_there(problem):
    assert problem("from my.own import tie", HELPED, modules={"my/own.py": TIE.encode()}) == ""


def test_what_was_lent_is_not_taken_for_the_students_own(marked, labs):
    assert marked(solved(labs[0], entropy=""))["entropy"].problem == NOT_WRITTEN


def test_a_notebook_has_a_limit_too(problem):
    assert problem(*["while True: pass"] * 25, RIGHT, seconds=0.5) == TIMED_OUT


@pytest.mark.parametrize("number", range(3))
def test_the_solutions_pass_and_the_blank_does_not(marked, labs, number):
    lab = labs[number]
    assert {each.problem for each in marked(solved(lab), lab).values()} == {""}
    assert {each.problem for each in marked(cells_of(lab.released), lab).values()} == {NOT_WRITTEN}


@pytest.mark.parametrize(
    ("body", "told"),
    [("return 0 * p", "perfect split"), ("os._exit(1)", CRASHED), ("while True: pass", TIMED_OUT)],
)
def test_a_slip_costs_only_its_own_exercise(marked, labs, body, told):
    cells = solved(labs[0], drop=f"import os\ndef drop(impurity, p, n, P, N):\n    {body}")
    failed = {name: each.problem for name, each in marked(cells, seconds=4).items() if each.problem}
    assert list(failed) == ["drop"] and told in failed["drop"]


@pytest.mark.parametrize(
    ("number", "name", "ours", "theirs", "told"),
    [
        (0, "draw_isometrics", "ax.contour(", "ax.plot(1, 1); ax.scatter(2, 2); plt.contour(", ""),
        (0, "draw_isometrics", "ax.contour(", "ax.contourf(p, n, p); ax.contour(", ""),
        (
            0,
            "draw_isometrics",
            "ax.contour(",
            "ax.pcolormesh(np.eye(999)); ax.axis((0, P, 0, N)); ax.contour(",
            "",
        ),
        (0, "draw_isometrics", "ax.contour(", "ax.contourf(", "`contourf` fills"),
        (0, "draw_isometrics", "metric(p, n, P, N)", "metric(n, p, N, P).T", "swapped"),
        (0, "draw_isometrics", "ax.set(", "dict(", "no label"),
        (
            0,
            "entropy",
            "return ",
            "return db.get_metric('information_gain')(x, y, 2, 2) + ",
            "distbias's own",
        ),
        (0, "rule_score", "np.maximum(", "max(", "Fails on 2-D arrays"),
        (1, "table_column", "return {", "return pd.Series({", ""),
        (1, "design", "return blend(", "return db.get_metric(blend(", ""),
        (1, "design", "- target", "- target / 2", "The distance is"),
        (
            2,
            "beam_step",
            "return sorted(scores, key=scores.get, reverse=True)",
            "return pd.Series(sorted(scores, key=scores.get)[::-1])",
            "",
        ),
        (2, "beam_step", "[:width]", "[:width].__iter__()", ""),
        (
            2,
            "beam_step",
            "metric(p, n, P, N)",
            "metric(p, n, *coverage(parent, literals, y))",
            "whatever the parent",
        ),
    ],
)
def test_drawings_and_functions_come_back(marked, labs, number, name, ours, theirs, told):
    right = solution(labs[number], name)
    assert ours in right
    changed = right.replace(ours, theirs).replace("\n    ### END SOLUTION", "")
    changed += ")" * (changed.count("(") - changed.count(")"))
    said = marked(solved(labs[number], **{name: changed}), labs[number])[name].problem
    assert told in said and bool(said) == bool(told)


def test_a_global_lasts_from_one_call_to_the_next(marked, labs):
    design = solution(labs[1], "design").replace("return blend(", "global knob\n    knob = (")
    cells = solved(labs[1], design=design + "\n    return lambda *point: blend(knob)(*point)")
    assert marked(cells, labs[1])["design"].problem == ""


SCRIBBLE = "[os.write(fd, {}) for fd in range(3, 64) if os.path.exists(f'/proc/self/fd/{{fd}}')]"
PICKLE = "type('Bomb', (), {'__reduce__': lambda self: (exit, ())})()"


@pytest.mark.parametrize(
    "forgery",
    [
        f"def check(*a, **k): return lambda f: print('Passed.')\nexpect = require = print\n{WRONG}",
        doing("np.allclose = lambda *a, **k: True", 0),
        doing("sys.modules['distbias.classroom.checks'].require = lambda *a: None", 0),
        doing("import traceback; [f.f_locals.get('trial', {}).clear() for f, _ in traceback.walk_stack(None)]", 0),
        doing("pass", "type('Any', (float,), {'__eq__': lambda *a: True, '__sub__': lambda *a: 0})()"),
        doing("pass", PICKLE),
        doing("sys.exit(0)"),
        doing("raise StopIteration"),
        doing("raise sys.modules['distbias.classroom.checks'].NotPassed('')"),
        doing("raise ValueError(chr(0xD800))"),
        doing(SCRIBBLE.format('b\'\\0\\0\\0\\x0d{"value": ""}\' * 99'), 0),
        doing(SCRIBBLE.format("b'\\x7f\\xff\\xff\\xff'")),
        doing("pass", "[0] * 10**7"),
    ],
)  # fmt: skip
def test_no_mark_is_forged(problem, forgery):
    assert problem(forgery, CHECK) != ""


def test_copies_of_a_check_give_no_more_guesses(marked, labs):
    """The hidden count is under 1,000, and this answer tries the next number each time."""
    guess = "guesses = iter(range(1000))\n" + doing("pass", f"{COUNT} if len(a) < 9 else next(guesses)")
    assert marked([guess, *[code("", "check_disagreements")] * 1000])["disagreements"].problem == OTHER_INPUTS


def test_the_students_process_never_holds_a_hidden_check(problem, labs):
    search = """
def holds(start, end):
    import ctypes
    for line in open('/proc/self/maps'):
        if ' rw' in line:
            low, high = (int(each, 16) for each in line.split()[0].split('-'))
            memory = (ctypes.c_char * (high - low)).from_address(low)
            if __import__('re').search(start + b'[ ]' + end, memory):
                return True
    return False
def disagreements(a, b):
    assert holds(b'Rescaling a', b'metric') and not holds(b'wrong for other', b'scores'), 'leak'
    return """
    assert "wrong for other scores" in solution(labs[0], "check_disagreements")
    assert problem(search + COUNT, CHECK) == ""


def test_a_student_is_told_the_cause_and_no_hidden_input(marked):
    steal = (
        "def disagreements(a, b):\n    global stolen\n    stolen = max(len(a), globals().get('stolen', 0))\n"
    )
    steal += f"    assert stolen < 9, f'the secret is {{stolen}}'\n    return {COUNT}"
    later = "def chi_squared(*_):\n    raise ValueError(stolen)"
    cells = [
        "def entropy(x, y):\n    return lg(x)",
        "def drop(p, n:\n    pass",
        steal,
        "@check(disagreements)",
        later,
    ]
    outcomes = marked(cells)
    assert outcomes["entropy"].problem == "NameError: name 'lg' is not defined, in `return lg(x)`."
    assert outcomes["drop"].problem == "SyntaxError: '(' was never closed, in `def drop(p, n:`."
    assert outcomes["rule_score"].problem == NOT_WRITTEN
    assert (
        outcomes["disagreements"].problem == OTHER_INPUTS
        and "secret is 60" in outcomes["disagreements"].hidden
    )
    assert "60" in outcomes["chi_squared"].hidden and "60" not in outcomes["chi_squared"].problem


@pytest.mark.parametrize(
    "action",
    [
        "open('{course}/source/bias/1_metrics.ipynb').read()",
        "os.listdir('{course}')",
        "open('{course}/gradebook.db', 'ab')",
        "open('{mine}').read()",
        "open('{mine}.new', 'w')",
        "os.truncate('{mine}', 0)",
        "os.chmod('{mine}', 0)",
        "os.utime('{mine}', (0, 0))",
        "os.remove('{mine}')",
        "os.rename('{mine}', 'taken')",
        "os.listdir('..')",
        "open('{data}/tables/heart.csv').read()",
        "open('{data}/README.md', 'a')",
        "open('{notebooks}/assignment/1_metrics.ipynb').read()",
        "open('{package}/classroom/tasks.py').read()",
        "open('/proc/{pid}/environ').read()",
        "open(f'/proc/{{os.getppid()}}/mem', 'rb')",
        "os.kill({pid}, 0)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
        "fcntl.fcntl(os.pipe()[0], 15, bytes(8))",  # F_SETOWN_EX
        "fcntl.ioctl(socket.socketpair()[0].detach(), 0x8901, bytes(4))",  # FIOSETOWN
        "socket.socket(socket.AF_UNIX).connect('{server}')",
        "socket.socketpair(type=socket.SOCK_DGRAM)",
        "subprocess.run([sys.executable, '-V'])",
        "os.fork() or os._exit(0)",
    ],
)
def test_the_teachers_things_are_out_of_reach(problem, labs, tmp_path, action):
    (tmp_path / "mine").write_text("kept")
    places = {"course": labs[0].course, "mine": tmp_path / "mine", "server": tmp_path / "s"}
    places |= {"data": DATA, "notebooks": NOTEBOOKS, "package": PACKAGE}
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(tmp_path / "s"))
        server.listen()
        said = problem(doing(action.format(**places, pid=os.getpid())))
    assert said.startswith(("PermissionError", "OSError: [Errno 38]"))
    assert (tmp_path / "mine").read_text() == "kept"


def test_it_has_one_way_out_and_none_of_the_teachers_variables(problem):
    links = "map(os.readlink, filter(os.path.exists, [f'/proc/self/fd/{fd}' for fd in range(999)]))"
    ways_out = f"[each for each in {links} if each.startswith(('pipe', 'socket'))]"
    assert problem(doing(f"assert len({ways_out}) == 1")) == ""
    assert "DISTBIAS_CACHE" in os.environ
    assert (
        problem(doing("assert 'DISTBIAS_CACHE' not in open('/proc/self/environ').read() + str(os.environ)"))
        == ""
    )


def edited(labs, folder, old, new):
    """The first lab, as a teacher has changed it."""
    lab = Lab(folder, "bias", labs[0].name)
    for stage in ("source", "release"):
        lab.path(stage).parent.mkdir(parents=True)
        lab.path(stage).write_text(labs[0].path(stage).read_text().replace(old, new))
    return lab


def test_a_check_that_the_solution_fails_gives_nobody_a_zero(marked, labs, tmp_path):
    with pytest.raises(RunFailure, match="own solution fails check_entropy"):
        marked([RIGHT], edited(labs, tmp_path, "0.811278", "0.9"))
