"""Run a student's notebook in a confined process, and the lab's checks in another: the marker."""

import re
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from distbias.classroom import shell
from distbias.classroom.checks import ANSWERS, NOT_WRITTEN
from distbias.classroom.kernel import CRASHED, TIMED_OUT, Kernel, Limits
from distbias.classroom.labs import Item, Lab
from distbias.classroom.submissions import Upload
from distbias.classroom.work import Outcome, Work
from distbias.errors import RunFailure
from distbias.files import write_whole

HIDDEN = re.compile(r"^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*$", re.MULTILINE | re.DOTALL)
OUR_WORDS = ("", NOT_WRITTEN, TIMED_OUT, CRASHED)
OTHER_INPUTS = "It passes the check that you can see, but not with other inputs."


def mark(lab: Lab, copies: list[Upload], limits: Limits) -> tuple[Upload, dict[str, Outcome]]:
    """The best of the copies, and its outcome for each check."""

    def points(problems: dict[str, str]) -> float:
        return sum(item.points for item in lab.checks if not problems[item.name])

    runs = [(each, _problems(lab, each, lab.checks, limits)) for each in reversed(copies)]
    best, whole = max(runs, key=lambda run: points(run[1]))
    return best, _outcomes(lab, best, whole, limits)


def _outcomes(lab: Lab, upload: Upload, whole: dict[str, str], limits: Limits) -> dict[str, Outcome]:
    """A student's error can quote hidden inputs. So what students are told comes from a run that has none."""
    failed = [item for item in lab.checks if whole[item.name] not in OUR_WORDS]
    visible = [item._replace(text=HIDDEN.sub("", item.text)) for item in failed]
    told = _problems(lab, upload, visible, limits) if failed else {}
    outcomes = {name: Outcome(problem, "") for name, problem in whole.items()}
    return outcomes | {name: Outcome(problem or OTHER_INPUTS, whole[name]) for name, problem in told.items()}


def _problems(lab: Lab, upload: Upload, checks: list[Item], limits: Limits) -> dict[str, str]:
    """Run the notebook, and try each check in its places until it passes. Its problem is then empty."""
    work = Work(lab, upload.cells)
    problems = {item.name: NOT_WRITTEN for item in checks}
    errors: dict[str, str] = {}
    with TemporaryDirectory(dir=Path.home(), ignore_cleanup_errors=True) as folder:
        for name, code in upload.modules.items():
            write_whole(Path(folder, name), code)
        with closing(Kernel(limits, folder)) as kernel:
            for cell, due in work.steps(checks):
                if error := kernel.run(cell.source):
                    errors[work.answered_in(cell)] = error
                for item in due:
                    if problems[item.name]:
                        problems[item.name] = kernel.attempt(
                            partial(_check, item, _names(lab)[item.name], kernel)
                        )
                if not any(problems.values()):
                    break
    for item in checks:
        if problems[item.name] == NOT_WRITTEN:
            problems[item.name] = errors.get(lab.cell_of(item), NOT_WRITTEN)
    return problems


def _check(item: Item, teachers: dict[str, Any], kernel: Kernel) -> None:
    answers = {name: kernel.ask(shell.look_up, name) for name in item.functions}
    exec(item.text, teachers | answers | {ANSWERS: kernel.lent})


@cache
def _names(lab: Lab) -> dict[str, dict[str, Any]]:
    """Run the teacher's own notebook. For each check, these are the names that it sees there."""
    teacher = shell.Shell(config=shell.NO_HISTORY)
    checks = {item.text: item.name for item in lab.checks}
    names = {}
    for cell in lab.master.cells:
        error = teacher.error_in(cell.source) if cell.cell_type == "code" else ""
        if cell.source in checks:
            if error:
                raise RunFailure(f"the lab's own solution fails {checks[cell.source]} ({error})")
            names[checks[cell.source]] = teacher.user_ns.copy()
    return names
