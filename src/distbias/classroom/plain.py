"""What comes back from a student's process: JSON, and never a pickle, which could run code in its reader."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsFloat

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.contour import ContourSet
from matplotlib.path import Path


def to_plain(value: Any, functions: list[Any]) -> Any:
    """A function stays where it is, in `functions`, and its place there stands for it."""
    match value:
        case None | int() | float() | str():
            return value
        case _ if callable(value):
            functions.append(value)
            return {"function": len(functions) - 1}
        case list():
            return [to_plain(each, functions) for each in value]
        case Mapping() | pd.Series():
            kind = "dict" if isinstance(value, Mapping) else "series"
            return {kind: to_plain(list(value.items()), functions)}
        case _ if hasattr(value, "__array__"):
            array = np.asarray(value)
            if array.dtype.kind in "biufc":
                return {"array": array.real.tolist()}
            return to_plain(array.tolist(), functions)
        case Iterable():
            return {"tuple": to_plain(list(value), functions)}
        case SupportsFloat():
            return float(value)
    return repr(value)


def from_plain(plain: Any, function_at: Callable[[int], Any]) -> Any:
    match plain:
        case list():
            return [from_plain(each, function_at) for each in plain]
        case {"function": place}:
            return function_at(place)
        case {"dict": items}:
            return dict(from_plain(items, function_at))
        case {"series": items}:
            pairs = from_plain(items, function_at)
            return pd.Series([value for _, value in pairs], [key for key, _ in pairs])
        case {"array": numbers}:
            return np.array(numbers)[()]
        case {"tuple": items}:
            return tuple(from_plain(items, function_at))
    return plain


def drawing_on(ax: Axes) -> list[Any]:
    """Its sets of lines, with contours last and whether each is filled, then its labels and its limits."""
    sets = [([line.get_xydata()], False) for line in ax.lines]
    for art in sorted(ax.collections, key=lambda art: isinstance(art, ContourSet)):
        paths = [] if isinstance(art, QuadMesh) else art.get_paths()  # a heat map's are its many cells
        sets.append(([path.vertices for path in paths], getattr(art, "filled", False)))
    return [sets, ax.get_xlabel(), ax.get_ylabel(), ax.axis()]


def redraw(ax: Axes, sets: list[Any], xlabel: str, ylabel: str, limits: Any) -> None:
    for lines, filled in sets:
        art = ax.contour(np.eye(2))
        art.set_paths([Path(np.reshape(vertices, (-1, 2))) for vertices in lines])
        art.filled = filled
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.axis(limits)
