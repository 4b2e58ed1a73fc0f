"""One look for every figure."""

import io
from collections import Counter
from collections.abc import Iterable
from colorsys import hls_to_rgb
from functools import cache
from textwrap import fill
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.colors import to_hex
from matplotlib.figure import Figure as BaseFigure

from distbias.metrics.catalogue import BASELINE, CATALOGUE

DPI = 150
INK = "#222222"
GREY = "#777777"
FAINT = "#dddddd"
ACCENT = "#882255"
# For markers on the edge of a plot. An empty unclipped line would otherwise collapse the layout.
UNCLIPPED: dict[str, Any] = {"clip_on": False, "in_layout": False}
RING: dict[str, Any] = {"marker": "o", "linestyle": "", "color": INK, "fillstyle": "none", **UNCLIPPED}
CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
# Tol's and Okabe and Ito's, without those of the paper's metrics.
USERS_COLOURS = [
    "#CC79A7", "#000000", "#56B4E9", "#882255", "#999933", "#332288", "#EE3377", "#225555", "#AA4499",
]  # fmt: skip
# Those that are installed stand in where the first lacks a character.
FONTS = [
    "DejaVu Sans", "Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "IPAGothic", "Hiragino Sans",
    "PingFang SC", "Arial Unicode MS", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic",
]  # fmt: skip
STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": "#eeeeee",
    "legend.frameon": False,
    "savefig.dpi": DPI,
    "text.parse_math": False,  # a $ in a user's column name is a dollar
}
_colours: dict[str, str] = {}


@cache
def _fonts() -> list[str]:
    return [name for name in FONTS if name in font_manager.get_font_names()]


def use_style() -> None:
    """For our own figures. The public plots leave a user's settings alone."""
    mpl.rcParams.update(STYLE | {"font.family": _fonts()})


def undrawable(text: str) -> str:
    """A sentence about the characters that no font here has, if there are any."""
    lacking = {character for character in text if not character.isascii() and character.isprintable()}
    for name in _fonts():
        font = font_manager.get_font(font_manager.findfont(name))
        lacking = {character for character in lacking if not font.get_char_index(ord(character))}
    if not lacking:
        return ""
    return (
        f"No font here has the characters {''.join(sorted(lacking)[:12])}, so plots show boxes for them. Install "
        "one that does, such as Noto Sans CJK, and delete matplotlib's font cache. Tables show them rightly."
    )


def short(text: str, most: int = 40) -> str:
    """A name that would crowd out its plot loses its middle."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[most // 2 + 1 - most :]}"


def short_but_distinct(names: Iterable[str], most: int = 40) -> dict[str, str]:
    """Names that would become the same when shortened stay whole."""
    shortened = {name: short(name, most) for name in names}
    counts = Counter(shortened.values())
    return {name: text if counts[text] == 1 else name for name, text in shortened.items()}


class Figure(BaseFigure):
    """A figure that shows itself in a notebook without pyplot, which would show it a second time."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=100)
        return buffer.getvalue()


def canvas(
    width: float, height: float, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, Any]:
    """A figure and a flat array of its axes."""
    use_style()
    figure = Figure(figsize=(width, height), layout="constrained", dpi=DPI)  # or labels outgrow their room
    return figure, figure.subplots(rows, columns, squeeze=False, **options).ravel()


def colour(metric: str) -> str:
    """A user's metric, or a member of a family, gets the next free colour when it is first drawn, and keeps it."""
    if metric in CATALOGUE:
        return CATALOGUE[metric].colour
    if metric == BASELINE:
        return GREY
    k = len(_colours)
    if k < len(USERS_COLOURS):
        return _colours.setdefault(metric, USERS_COLOURS[k])
    return _colours.setdefault(metric, to_hex(hls_to_rgb(0.382 * k % 1, 0.3 + 0.1 * (k % 3), 0.7)))


def own_axes(axes: Any, width: float, height: float) -> Any:
    """For a public plot: the user's Axes, or those of a new figure of pyplot's."""
    if axes is not None:
        return axes
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained").subplots()


def name_rows(axes: Any, names: Iterable[str], most: int = 40) -> None:
    """Label the rows of a dot plot, first at the top."""
    names = list(names)
    shown = short_but_distinct(names, most)
    labels = [shown[name] if len(shown[name]) <= most else fill(name, most) for name in names]
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    for each in axes.get_shared_y_axes().get_siblings(axes):
        each.tick_params(axis="y", length=0)


def legend_below(figure: Any, axes: Any, columns: int = 6) -> None:
    """The legend of one Axes, below the figure and in place of any that seaborn drew."""
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)
    for each in figure.axes:
        if each.get_legend():
            each.get_legend().remove()


def note(axes: Any, text: str, at: tuple[float, float], offset: tuple[float, float], **style: Any) -> None:
    """Text beside a point. The offset is in printer's points, so it does not change with the scale."""
    axes.annotate(text, at, offset, textcoords="offset points", **style)
