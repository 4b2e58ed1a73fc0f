"""All that is known of a built-in metric stands on its function, under `@built_in`."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from distbias.words import listed

Values = Any  # a number or an array of numbers
Metric = Callable[[Values, Values, Values, Values], Values]


class Entry(NamedTuple):
    function: Metric
    label: str
    colour: str  # from Okabe and Ito's palette or from Tol's; metrics with one ordering share one
    family: str  # metrics whose formulas have one form. Trees rely on an impurity being convex
    source: str


CATALOGUE: dict[str, Entry] = {}
BASELINE = "majority class"  # no metric, but it stands beside them in tables and plots


def built_in(label: str, colour: str, family: str, source: str) -> Callable[[Metric], Metric]:
    """Enter a metric under its function's name. Its docstring is its definition in the reference page."""

    def enter(function: Metric) -> Metric:
        taken = CATALOGUE.get(function.__name__)
        if taken and taken.function.__module__ != function.__module__:
            raise ValueError(f"Two built-in metrics are called {function.__name__!r}.")
        CATALOGUE[function.__name__] = Entry(function, label, colour, family, source)
        return function

    return enter


def label(name: str) -> str:
    """A metric's name in words. A member of a family shows its arguments."""
    function, bracket, arguments = name.partition("(")
    if function not in CATALOGUE:
        return name
    words = CATALOGUE[function].label
    return f"{words} ({arguments}" if bracket else words


def pair_label(a: str, b: str) -> str:
    return f"{label(a)} – {label(b)}"


def families(names: Iterable[str]) -> dict[str, list[str]]:
    """These metrics in families, each under its members' labels. A user's function is a family of its own."""
    found: dict[object, list[str]] = {}
    for name in names:
        function = name.partition("(")[0]
        family = CATALOGUE[function].family if function in CATALOGUE else (function,)
        found.setdefault(family, []).append(name)
    return {listed(map(label, members)): members for members in found.values()}
