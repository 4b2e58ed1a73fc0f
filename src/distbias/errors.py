"""The error that bad input raises, and the wording that its messages share."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from functools import cache

NOTICES = "DISTBIAS_NOTICES"  # names a file in which a process leaves its notices for the one that started it


class InputError(ValueError):
    """Something that the user can mend. The command line prints it without a traceback."""


def unknown(kind: str, name: object, choices: Iterable[object]) -> InputError:
    """The error for a name that is not among the choices, with the nearest one."""
    names = [str(choice) for choice in choices]
    lowered = {choice.lower(): choice for choice in names}
    nearest = get_close_matches(str(name).lower(), lowered, n=1, cutoff=0.5)
    hint = f" Did you mean {lowered[nearest[0]]!r}?" if nearest else ""
    listed = ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {listed}.")


@contextmanager
def as_input_errors() -> Iterator[None]:
    """Around another library's check of what the user gave."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from error


@contextmanager
def about(kind: str, name: object, *also: type[Exception]) -> Iterator[None]:
    """Say which of the user's data sets or learners a check is about. `also` are further errors that it may raise."""
    caught: tuple[type[Exception], ...] = (ValueError, TypeError, *also)
    try:
        yield
    except caught as error:
        raise InputError(f"In the {kind} {name!r}: {error}") from error


class RunFailure(Exception):
    """A notebook or a sweep failed after it had started. The command line prints this too as it is."""


class InputWarning(UserWarning):
    """Something was guessed, left out or done without, and the user may want it otherwise."""


@cache
def tell_once(notice: str) -> None:
    """Warn that work goes on without something. Kernels and workers leave that to the process above them."""
    if NOTICES not in os.environ:
        warnings.warn(notice, InputWarning, stacklevel=2)
    else:
        with suppress(OSError), open(os.environ[NOTICES], "a", encoding="utf-8") as file:
            file.write(f"{notice}\n")
