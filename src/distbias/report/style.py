"""One look for every figure."""

import io
import zlib
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure as BaseFigure

from distbias.engine.folds import BASELINE
from distbias.metrics import CATALOGUE

DPI = 150
INK, GREY, FAINT, ACCENT = "#222222", "#777777", "#dddddd", "#882255"
# For markers on the edge of a plot. An empty unclipped line would otherwise collapse the layout.
UNCLIPPED: dict[str, Any] = {"clip_on": False, "in_layout": False}
RING: dict[str, Any] = {"marker": "o", "linestyle": "", "color": INK, "fillstyle": "none", **UNCLIPPED}
CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
USERS_COLOURS = ["#CC79A7", "#000000", "#882255", "#222255", "#666633"]

mpl.rcParams.update(
    {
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
)


class Figure(BaseFigure):
    """A figure that shows itself in a notebook without pyplot, which would show it a second time."""

    def _repr_png_(self) -> bytes:
        self.savefig(buffer := io.BytesIO(), format="png", dpi=100)
        return buffer.getvalue()


def canvas(
    width: float, height: float, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, Any]:
    """A figure and a flat array of its axes."""
    figure = Figure(figsize=(width, height), layout="constrained", dpi=DPI)  # or labels outgrow their room
    return figure, figure.subplots(rows, columns, squeeze=False, **options).ravel()


def label(metric: str) -> str:
    return CATALOGUE[metric].label if metric in CATALOGUE else metric


def colour(metric: str) -> str:
    if metric in CATALOGUE:
        return CATALOGUE[metric].colour
    return GREY if metric == BASELINE else USERS_COLOURS[zlib.crc32(metric.encode()) % len(USERS_COLOURS)]


def pair_label(a: str, b: str) -> str:
    return f"{label(a)} – {label(b)}"


def legend_below(figure: Figure, axes: Any, columns: int = 6) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def note(axes: Any, text: str, at: tuple[float, float], offset: tuple[float, float], **style: Any) -> None:
    """Text beside a point. The offset is in printer's points, so it does not change with the scale."""
    axes.annotate(text, at, offset, textcoords="offset points", **style)


def draw_cells(axes: Any, cells: Any, slant: float, **style: Any) -> None:
    """A frame as a heat map, with every row and column named."""
    from seaborn import heatmap

    heatmap(cells, ax=axes, cbar=False, xticklabels=True, yticklabels=True, **style)
    axes.tick_params(length=0)
    axes.tick_params(axis="y", rotation=0)
    axes.set_xticks(axes.get_xticks(), cells.columns, rotation=slant, ha="right", rotation_mode="anchor")
