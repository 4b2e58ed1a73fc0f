"""The student's process. It runs cells and calls functions when it is asked to, and knows nothing of the marks."""

import json
import os
import pickle
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from traceback import extract_tb
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.axes import Axes
from traitlets.config import Config

from distbias.classroom import checks
from distbias.classroom.plain import drawing_on, to_plain
from distbias.evaluation.workers import end_with

NO_HISTORY = Config(HistoryManager={"enabled": False})
_functions: list[Any] = []  # those of the student's that the marker can call


class Shell(InteractiveShell):
    """It goes on after an error, even within a cell, which may begin with an import that only Colab has."""

    async def run_code(self, *arguments: Any, **options: Any) -> bool:
        await super().run_code(*arguments, **options)
        return False

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        """Nobody would see it, and it is slow to make."""

    def error_in(self, cell: str) -> str:
        result = self.run_cell(cell, store_history=True)
        plt.close("all")  # as Jupyter does
        error = result.error_before_exec or result.error_in_exec
        return f"{type(error).__name__}: {_describe(error)}" if error else ""


def serve(connection: Connection) -> None:
    """Each request is a function of this module, with its arguments."""
    if os.name == "posix":  # multiprocessing's other pipes lead to processes that are not confined
        os.closerange(3, connection.fileno())
        os.closerange(connection.fileno() + 1, 1024)
    while True:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        request = connection.recv_bytes()
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            function, arguments = pickle.loads(request)
            reply = json.dumps({"value": function(*arguments)}, default=float)
        except BaseException as error:
            kinds = [each.__name__ for each in type(error).__mro__]
            reply = json.dumps({"kinds": kinds, "error": _describe(error)})
        connection.send_bytes(reply.encode())


def enter(folder: str, confine: Callable[[], None] | None) -> None:
    os.chdir(folder)
    if confine:
        confine()
    end_with(os.getppid())
    os.environ["HOME"] = tempfile.tempdir = folder
    sys.path.insert(0, "")
    Shell.instance(config=NO_HISTORY)
    vars(checks)["check"] = lambda *_, **__: lambda test: None  # the marker's own is about to run


def run(cell: str) -> str:
    return Shell.instance().error_in(cell)


def look_up(name: str) -> Any:
    names = Shell.instance().user_ns
    checks.require(name in names, checks.NOT_WRITTEN)
    return to_plain(names[name], _functions)


def call(place: int, off_limits: Sequence[str], arguments: Sequence[Any], lent: dict[str, Any]) -> Any:
    """The result, and what was drawn on any axes among the arguments."""
    names = Shell.instance().user_ns
    own = {name: names[name] for name in lent if name in names}
    names.update(lent)
    try:
        result = checks.watched_call(_functions[place], off_limits, arguments)
        drawings = [drawing_on(each) for each in arguments if isinstance(each, Axes)]
        return to_plain([result, drawings], _functions)
    finally:
        for name in lent:
            names.pop(name, None)
        names.update(own)


def _describe(error: BaseException) -> str:
    if isinstance(error, checks.NotPassed):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{error.msg}, in `{(error.text or '').strip()}`."
    lines = [each.line for each in extract_tb(error.__traceback__) if each.filename.startswith("<ipython")]
    where = f", in `{lines[-1]}`" if lines else ""
    return f"{str(error).rstrip('.')}{where}."
