"""The marker's end of a student's process. Nothing that comes from there is trusted."""

import json
import os
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe, Process
from threading import Event, Thread
from typing import Any, NamedTuple

import cloudpickle
from matplotlib.axes import Axes

from distbias.classroom import shell
from distbias.classroom.checks import NotPassed, watched_call
from distbias.classroom.plain import from_plain, redraw
from distbias.errors import InputError, RunFailure

TIMED_OUT = "It did not finish in time."
CRASHED = "It stopped Python."
MOST_IN_A_REPLY = 10**8  # bytes
TURNS = 20  # a whole notebook has this many times the seconds of one cell
# The checks tell these errors apart. Others, such as StopIteration, could end a check's loop unnoticed.
TOLD_APART = (NotPassed, ZeroDivisionError, TypeError, ValueError)


class Limits(NamedTuple):
    seconds: float  # for one cell, or one check
    confine: Callable[[], None] | None


class Kernel:
    """After a crash it starts afresh, and runs again the cells that it had come through."""

    def __init__(self, limits: Limits, folder: str) -> None:
        self.limits = limits
        self.folder = folder
        self.lent: dict[str, Any] = {}  # working versions of earlier exercises
        self.cells: list[str] = []
        self._start()
        self.deadline = time.monotonic() + TURNS * limits.seconds

    def _start(self) -> None:
        self.connection, theirs = Pipe()
        self.process: Any = Process(target=shell.serve, args=(theirs,))
        self.process.start()
        theirs.close()
        self.trouble = ""
        try:
            self.ask(shell.enter, self.folder, self.limits.confine)
        except NotPassed:
            raise RunFailure("Python did not start") from None
        except Exception as error:
            self.close()
            raise InputError(
                f"Students' code cannot be confined here ({error}), so nothing was graded. Use Gradescope, or grade "
                "on a Linux with Landlock and libseccomp, such as Ubuntu 24.04 in a virtual machine. Or pass "
                "--unconfined, with which that code can read and change all that you can."
            ) from None
        cells = self.cells
        self.cells = []
        for cell in cells:
            self.run(cell)

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()

    def run(self, cell: str) -> str:
        """Returns the cell's error, if it has one."""
        error = self.attempt(partial(self.ask, shell.run, cell))
        if not self.connection.closed:
            self.cells.append(cell)
        return error

    def attempt(self, action: Callable[[], Any]) -> str:
        """What went wrong with an action, or else what it returns, as text. Its time is limited."""
        if time.monotonic() > self.deadline:
            return TIMED_OUT
        while self.connection.closed:
            self._start()
        self.trouble = ""
        done = Event()
        watch = Thread(target=self._watch, args=(done,))
        watch.start()
        try:
            problem = str(action() or "")
        except Exception as error:
            problem = str(error) if isinstance(error, NotPassed) else f"{type(error).__name__}: {error}"
            problem = problem or "It did not pass."
        finally:
            done.set()
            watch.join()
        return self.trouble or problem[:1000].encode(errors="replace").decode()

    def _watch(self, done: Event) -> None:
        """Interrupt it, as its student would, and kill it if that does not help."""
        if done.wait(self.limits.seconds):
            return
        self.trouble = TIMED_OUT
        for _ in range(5):
            with suppress(OSError):
                os.kill(self.process.pid, signal.SIGINT)
            if done.wait(1):
                return
        self.process.kill()

    def ask(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self.trouble:
            raise NotPassed(self.trouble)
        request = cloudpickle.dumps((function, arguments))
        try:
            self.connection.send_bytes(request)
            reply = json.loads(self.connection.recv_bytes(MOST_IN_A_REPLY))
            if "value" in reply:
                return from_plain(reply["value"], partial(Function, self))
            base = next((each for each in TOLD_APART if each.__name__ in reply["kinds"]), Exception)
            error = type(reply["kinds"][0], (base,), {})(reply["error"])
        except Exception:  # it has ended, or it talks nonsense
            self.trouble = self.trouble or CRASHED
            self.close()
            raise NotPassed(self.trouble) from None
        raise error


class Function:
    """A student's function, which runs in the student's process."""

    def __init__(self, kernel: Kernel, place: int) -> None:
        self.kernel = kernel
        self.place = place

    def __call__(self, *arguments: Any) -> Any:
        return watched_call(self, (), arguments)


@watched_call.register
def _watched_there(function: Function, off_limits: Sequence[str], arguments: Sequence[Any]) -> Any:
    kernel = function.kernel
    result, drawings = kernel.ask(shell.call, function.place, off_limits, arguments, kernel.lent)
    axes = [each for each in arguments if isinstance(each, Axes)]
    for drawing, ax in zip(drawings, axes, strict=True):
        redraw(ax, *drawing)
    return result
