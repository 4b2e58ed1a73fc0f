"""A drawing of a decision tree."""

from dataclasses import replace
from numbers import Integral
from textwrap import fill
from typing import NamedTuple

from matplotlib.axes import Axes
from sklearn.utils.validation import check_is_fitted

from distbias.errors import InputError
from distbias.learners.booleans import Booleans, Column
from distbias.learners.estimators import TreeClassifier
from distbias.learners.nodes import LEAF
from distbias.learners.tree import Tree
from distbias.plots.style import CENTRED, GREY, note, own_axes, short_but_distinct

DEPTH = 4
MOST_ENDS = 200  # a figure with more would be over three metres high


def plot_tree(
    model: TreeClassifier,
    ax: Axes | None = None,
    *,
    max_depth: int | None = DEPTH,
    classes: tuple[str, str] | None = None,
) -> Axes:
    """A fitted tree, from its root on the left to its leaves.

    A leaf gives its class, and how many of the examples that it was grown on have that class. A missing value
    answers "no", unless the question is whether it is missing.

    Parameters
    ----------
    model : TreeClassifier
    ax : matplotlib.axes.Axes, optional
    max_depth : int or None
        A subtree at this depth is drawn as one box. The drawing may end in at most 200 boxes.
    classes : (str, str), optional
        Other names for the two of ``classes_``.

    Returns
    -------
    matplotlib.axes.Axes
    """
    if not isinstance(model, TreeClassifier):
        raise InputError(
            f"plot_tree draws a TreeClassifier, not a {type(model).__name__}. Print other models."
        )
    check_is_fitted(model, "model_")
    if max_depth is not None and not (isinstance(max_depth, Integral) and max_depth >= 0):
        raise InputError(f"max_depth is a whole number from 0, or None, not {max_depth!r}.")
    tree = model.model_
    layout = Layout(tree, max_depth)
    contents = _contents(model, layout, model.class_names(classes))
    width, height = layout.inches
    lines = [text.splitlines() for text, _ in contents.values()]
    longest = max(len(line) for each in lines for line in each)
    axes = own_axes(ax, width * max(1, longest / 20), height * max(1, max(map(len, lines)) / 3))
    for box in layout.boxes.values():
        if box.opened:
            _draw_branch(axes, box, layout.boxes[tree.child[box.node]], "yes")
            _draw_branch(axes, box, layout.boxes[tree.child[box.node] + 1], "no")
        text, face = contents[box.node]
        frame = {"boxstyle": "round", "facecolor": face, "edgecolor": GREY}
        axes.text(box.depth, box.height, text, fontsize=8, bbox=frame, parse_math=False, **CENTRED)
    axes.set(xlim=(-0.5, layout.depth + 0.5), ylim=(layout.ends - 0.5, -0.5))
    axes.set_axis_off()
    return axes


class Box(NamedTuple):
    node: int
    depth: int
    height: float
    opened: bool  # whether its children are drawn


class Layout:
    """The boxes that end a branch have a row each, and the others stand midway between their children."""

    def __init__(self, tree: Tree, max_depth: int | None = DEPTH) -> None:
        self.tree = tree
        self.max_depth = max_depth
        self.boxes: dict[int, Box] = {}
        self.ends = 0
        self._place(0, 0)
        self.depth = max(box.depth for box in self.boxes.values())
        self.inches = (1.75 * (self.depth + 1), 0.62 * self.ends + 0.4)

    def _place(self, node: int, depth: int) -> float:
        if max(self.ends, depth) >= MOST_ENDS:
            raise InputError(f"The drawing would end in over {MOST_ENDS} boxes. Lower max_depth.")
        opened = self.tree.test[node] != LEAF and depth != self.max_depth
        if opened:
            yes = self._place(self.tree.child[node], depth + 1)
            no = self._place(self.tree.child[node] + 1, depth + 1)
            height = (yes + no) / 2
        else:
            height = self.ends
            self.ends += 1
        self.boxes[node] = Box(node, depth, height, opened)
        return height


def _draw_branch(axes: Axes, parent: Box, child: Box, answer: str) -> None:
    across = [parent.depth, parent.depth, child.depth]
    axes.plot(across, [parent.height, child.height, child.height], color=GREY, linewidth=0.9)
    note(axes, answer, (parent.depth + 0.42, child.height), (0, 2), ha="right", color=GREY, fontsize=8)


def _contents(model: TreeClassifier, layout: Layout, classes: tuple[str, str]) -> dict[int, tuple[str, str]]:
    """Each box's text and its colour."""
    tree = model.model_
    booleans = _with_short_names(model.booleans_)
    shown = short_but_distinct(classes, 36)
    contents = {}
    for node, box in layout.boxes.items():
        if box.opened:
            contents[node] = _wrapped(f"{tree.condition(node, booleans)}?", 18), "white"
        elif tree.test[node] != LEAF:
            contents[node] = "more splits", "white"
        else:
            positive = bool(tree.positive[node])
            name = shown[classes[positive]]
            heading = _wrapped(name if name[:1].isalpha() else f"class {name}", 20)
            contents[node] = f"{heading}\n{tree.support(node)}", "#f8e6d8" if positive else "#e3eef7"
    return contents


def _with_short_names(booleans: Booleans) -> Booleans:
    """Only names and labels are shortened, so a condition keeps its sign and its threshold."""
    names = short_but_distinct((column.name for column in booleans.columns), 40)
    columns = [
        Column(names[name], kind, tuple(short_but_distinct(labels, 30).values()))
        for name, kind, labels in booleans.columns
    ]
    return replace(booleans, columns=columns)


def _wrapped(text: str, width: int) -> str:
    return fill(text, max(width, len(text) // 4))
