"""What the notebooks' checks are made of. Students can read this file, so it holds no input and no answer."""

import builtins
import io
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from functools import singledispatch
from traceback import extract_tb
from types import FrameType, FunctionType
from typing import Any
from unittest.mock import patch

import numpy as np

import distbias as db
from distbias.classroom.formats import require_format
from distbias.metrics import paper

__all__ = ["check", "expect", "expect_corners", "own_work", "require", "require_format"]


ANSWERS = "_answers"  # in marking, the names to lend to the student's process are put under this one
NOT_WRITTEN = "This function, or one that it calls, is not written yet."


class NotPassed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows: the check's line and the problem, without the frames of this file."""
        lines = [each.line or "" for each in extract_tb(self.__traceback__) if each.filename != __file__]
        return [*lines[-1:], f"Not passed. {self}"]


def require(condition: object, problem: str) -> None:
    if not condition:
        raise NotPassed(problem)


def expect(got: Any, expected: Any, problem: str, within: float = 1e-6) -> None:
    """Compare numbers or arrays. The message never shows the expected value."""
    require(got is not None, "The function returned None. Is a `return` missing?")
    try:
        values = np.asarray(list(got) if isinstance(got, Iterator) else got, dtype=float)
    except (TypeError, ValueError):
        raise NotPassed(f"Expected a number or an array of numbers, not {got!r:.80}.") from None
    shape = np.shape(expected)
    values = values.reshape(shape) if values.size == 1 == np.size(expected) else values
    require(values.shape == shape, f"The result has shape {values.shape}, and should have shape {shape}.")
    require(np.isfinite(values).all(), f"The result holds NaN or infinity. {problem}")
    # The relative part is for answers in float32.
    require(np.allclose(values, np.asarray(expected, dtype=float), rtol=1e-6, atol=within), problem)


def expect_corners(metric: Callable[..., Any]) -> None:
    """A metric must give a number at each corner of the plane, for plain numbers and for arrays."""
    corners = {
        "nothing": (0, 0),
        "everything": (6, 4),
        "all positives and no negative": (6, 0),
        "all negatives and no positive": (0, 4),
    }
    scores = []
    for covered, (p, n) in corners.items():
        try:
            scores.append(metric(p, n, 6, 4))
        except ZeroDivisionError:
            raise NotPassed(
                f"Division by zero where the expression covers {covered}. `np.where` does not prevent that, "
                "because it computes both of its branches. Guard the divisor itself."
            ) from None
        require(
            np.isfinite(np.asarray(scores[-1], float)),
            f"NaN or infinity where the expression covers {covered}.",
        )
    try:
        together = metric(*np.transpose(list(corners.values())).reshape(2, 2, 2), 6, 4)
    except (TypeError, ValueError) as error:
        raise NotPassed(
            "Fails on 2-D arrays of integers. For `if` and `max`, use numpy's functions."
        ) from error
    expect(
        together, np.reshape(scores, (2, 2)), "A point scores differently in an array than on its own.", 1e-5
    )


def own_work(function: Callable[..., Any], *off_limits: str, returns: bool = True) -> Callable[..., Any]:
    """A student's function, which fails if it calls distbias's functions of these names, or these modules.

    Calls are watched as they happen, so an alias or a helper in between makes no difference, and the rest
    of distbias stays open to a student who is stuck on an earlier exercise.
    """

    def watched(*arguments: Any) -> Any:
        result = watched_call(function, off_limits, arguments)
        require(result is not None or not returns, "The function returned None. Is a `return` missing?")
        return result

    return watched


@singledispatch  # in marking, the function is in another process, and is watched there
def watched_call(function: Callable[..., Any], off_limits: Sequence[str], arguments: Sequence[Any]) -> Any:
    modules = tuple(name for name in off_limits if "." in name)
    borrowed = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        name = frame.f_code.co_name
        module = frame.f_globals.get("__name__", "")
        if name in off_limits and module.startswith("distbias."):
            borrowed.append(f"distbias's own `{name}`")
        elif module.startswith(modules):
            borrowed.append(f"a numerical solver, `{name}`")

    before = sys.getprofile()
    # Copies, so that an answer which works in place does not change what it is compared with.
    arguments = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
    with _quiet():
        sys.setprofile(watch if off_limits else before)
        try:
            result = function(*arguments)
        except NotImplementedError:
            raise NotPassed(NOT_WRITTEN) from None
        finally:
            sys.setprofile(before)
    if borrowed:
        raise NotPassed(f"This calls {borrowed[0]}. Write that part yourself.")
    return result


def check(
    function: Callable[..., Any], *off_limits: str, uses: Sequence[str] = (), returns: bool = True
) -> Callable[[Callable[[Any], None]], None]:
    """Run the decorated test on a student's function, at once.

    `uses` names the earlier exercises that it may build on. It is tried with working ones, so that a slip costs
    marks only where it was made, and failing that with the student's own, unless they are off limits.
    """

    def run(test: Callable[[Any], None]) -> None:
        yours = own_work(function, *off_limits, returns=returns)
        notebook = test.__globals__
        # The test keeps its own `sum` and `require`, even after `from numpy import *`.
        names = {name: each for name, each in notebook.items() if not callable(getattr(builtins, name, None))}
        test = FunctionType(test.__code__, names | {name: globals()[name] for name in (*__all__, "np", "db")})
        with _quiet():
            try:
                with patch.dict(notebook.get(ANSWERS, notebook), {name: _working()[name] for name in uses}):
                    test(yours)
            except Exception:
                if set(uses) <= set(off_limits) or not _passes(test, yours):
                    raise
        print("Passed.")

    return run


def _passes(test: Callable[[Any], None], yours: Callable[..., Any]) -> bool:
    with suppress(Exception):
        test(yours)
        return True
    return False


def _working() -> dict[str, Callable[..., Any]]:
    return {
        "entropy": paper.entropy,
        "drop": paper.impurity_drop,
        "chi_squared": paper.chi_squared,
        "contour": db.contour,
        "distance": lambda a, b, at, totals, contour: db.distance(a, b, at, totals),
        "binomial_p": lambda wins, losses: db.binomial_test(int(wins), int(losses)).pvalue,
    }


@contextmanager
def _quiet() -> Iterator[None]:
    """nbgrader gives no marks to a cell that writes to stderr, as numpy does for a harmless 0 / 0."""
    with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
        yield
