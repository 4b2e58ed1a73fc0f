"""A growing tree's nodes. Each is a span of one array of rows, which is divided in place."""

from typing import Any, NamedTuple

import numpy as np

from distbias.compiled import lean, lean_inner, with_fixed_types
from distbias.learners.coded import LEARNED, NEGATION, Coded
from distbias.learners.cuts import midpoint

# A node's test is a sum of these: what a value may be, beside the node's point, to go to the first child.
LEAF = 0
BELOW, AT, ABOVE, MISSING = 1, 2, 4, 8
KNOWN = BELOW + AT + ABOVE

NODE = np.dtype(
    [
        ("test", np.int64),
        ("column", np.int64),  # of the best split so far, or -1
        ("split", np.int64),  # its number, as in `SPLIT`
        ("to_beat", np.float64),  # the score that a later split must pass
        ("point", np.float64),
        ("child", np.int64),
        ("p", np.int64),
        ("n", np.int64),
        ("depth", np.int64),
        ("first", np.int64),  # its span of the members
        ("last", np.int64),
        ("positives", np.int64),  # how many of those are positive. They come first
    ]
)


class Members(NamedTuple):
    """The rows that a tree grows on, positives first, and their weights."""

    rows: np.ndarray
    weights: np.ndarray
    positives: int


@lean_inner
def _open(node: Any, members: Members, first: int, last: int, positives: int, depth: int) -> None:
    node.test = LEAF
    node.column = -1
    node.to_beat = -np.inf
    node.point = 0
    node.child = 0
    node.p = _total(members.weights[first : first + positives])
    node.n = _total(members.weights[first + positives : last])
    node.depth = depth
    node.first = first
    node.last = last
    node.positives = positives


@lean_inner
def _total(weights: np.ndarray) -> int:
    total = 0
    for i in range(len(weights)):
        total += weights[i]
    return total


@with_fixed_types
@lean
def plant(nodes: np.ndarray, members: Members) -> None:
    _open(nodes[0], members, np.int64(0), len(members.rows), members.positives, np.int64(0))


@lean_inner
def divide(
    table: Coded, members: Members, nodes: np.ndarray, parent: int, child: int, spare: np.ndarray
) -> None:
    """Give a node its test and two children. A gap fails every test, so its side is made the second child."""
    node = nodes[parent]
    column = table.columns[node.column]
    k = node.split >> 1
    rows = members.rows[node.first : node.last]
    weights = members.weights[node.first : node.last]
    codes = table.codes[node.column]
    gaps_join = node.split & 1 == 1
    low = 1 if column.ordered else k
    taken, positives = _partition(codes, rows, weights, node.positives, low, k, gaps_join, spare)
    lowest, highest, has_gaps = _range(codes, rows[taken:], column.top)
    node.point = k
    if not k:
        node.test = MISSING
    elif not column.ordered:
        node.test = AT
    elif column.ranked >= 0 and not highest:
        node.test = KNOWN
    else:
        node.test = BELOW + AT
        if column.ranked >= 0:
            values = table.values[column.ranked]
            node.point = midpoint(values[k], values[lowest], column.gaps != NEGATION)
    if not k or column.gaps == NEGATION:
        turned = False
    elif column.gaps == LEARNED and (gaps_join or has_gaps):
        turned = gaps_join
    else:
        turned = 2 * _total(weights[:taken]) > node.p + node.n
    if turned and node.test == AT and lowest == highest:
        node.point = (
            lowest  # of two labels, to name the other is plainer, and a new label then goes as a gap does
        )
    elif turned:
        node.test = KNOWN - node.test
    node.child = child
    middle = node.first + taken
    _open(nodes[child + turned], members, node.first, middle, positives, node.depth + 1)
    _open(nodes[child + 1 - turned], members, middle, node.last, node.positives - positives, node.depth + 1)


@lean_inner
def _partition(
    codes: np.ndarray, rows: np.ndarray, weights: np.ndarray, positives: int, low: int, high: int, gaps: bool,
    spare: np.ndarray,
) -> tuple[int, int]:  # fmt: skip
    """Move the rows with a code from low to high, and perhaps the `gaps`, to the front. Both parts keep their order.

    Returns how many those rows are, and how many of them are among the first `positives`.
    """
    taken = 0
    left = 0
    taken_positives = 0
    for i in range(len(rows)):
        row = rows[i]
        weight = weights[i]
        code = np.int64(codes[row])
        inside = ((low <= code) & (code <= high)) | (gaps & (code == 0))
        # To write a row to both places is faster than to branch.
        rows[np.uint64(taken)] = row
        weights[np.uint64(taken)] = weight
        spare[0, np.uint64(left)] = row
        spare[1, np.uint64(left)] = weight
        taken += inside
        left += not inside
        taken_positives += inside & (i < positives)
    for i in range(left):
        rows[np.uint64(taken + i)] = spare[0, i]
        weights[np.uint64(taken + i)] = spare[1, i]
    return taken, taken_positives


@lean_inner
def _range(codes: np.ndarray, rows: np.ndarray, top: int) -> tuple[int, int, bool]:
    """The rows' lowest code above 0, their highest, and whether any has 0."""
    lowest = top
    highest = 0
    has_gaps = False
    for i in range(len(rows)):
        code = int(np.int64(codes[rows[i]]))
        lowest = min(lowest, code if code else top)
        highest = max(highest, code)
        has_gaps |= code == 0
    return lowest, highest, has_gaps
