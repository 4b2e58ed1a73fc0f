"""The critical-difference plot."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from distbias.metrics.catalogue import label
from distbias.plots.style import GREY, INK, colour, name_rows, own_axes, short
from distbias.stats.ranks import Ranking

Pair = frozenset[Any]
ARC: dict[str, Any] = {
    "arrowstyle": "-",
    "connectionstyle": "arc3,rad=-0.45",
    "linestyle": "--",
    "color": INK,
}


def plot_ranks(ranking: Ranking, ax: Axes | None = None) -> Axes:
    """Mean ranks. The pairs that the ranking's own tests do not tell apart are joined, and no others."""
    ranks = ranking.ranks
    size = len(ranks)
    names = list(map(str, ranks.index))
    axes = own_axes(ax, 6.0, 0.3 * size + 1.7)
    rows = np.arange(size)
    axes.hlines(rows, 1, ranks, color=GREY, linewidth=0.6, linestyle=":")
    axes.scatter(ranks, rows, c=list(map(colour, names)), zorder=3)
    alike = {frozenset((row.a, row.b)) for row in ranking.pairs.itertuples() if not row.significant}
    bars = _bars(ranks, alike)
    height = size - 0.2
    for bar in bars:
        ends = [bar.iloc[0], bar.iloc[-1]]
        axes.plot(ends, [height, height], color=INK, linewidth=3, solid_capstyle="round", marker="|")
        height += 0.3
    barred = {pair for bar in bars for pair in _pairs(bar)}
    arcs = [pair for pair in _pairs(ranks) if pair in alike - barred]
    for pair in arcs:
        first, second = sorted(map(ranks.index.get_loc, pair))
        axes.add_patch(FancyArrowPatch((ranks.iloc[first], first), (ranks.iloc[second], second), **ARC))
    axes.vlines(ranks, rows, height, color=GREY, linewidth=0.6)
    name_rows(axes, map(label, names))
    axes.set_title(_title(ranking, bool(arcs)), fontsize=9, parse_math=False)
    axes.set(xlabel="mean rank (1 is best)", xlim=(0.9, size + 0.1), ylim=(height, -0.6))
    return axes


def _bars(ranks: pd.Series, alike: set[Pair]) -> list[pd.Series]:
    """The longest stretches of ranks within which all pairs are alike."""
    bars = []
    reached = 0.0
    for low in ranks.unique():
        stretches = [ranks[ranks.between(low, high)] for high in ranks.unique() if high >= low]
        joined = [each for each in stretches if len(each) > 1 and alike.issuperset(_pairs(each))]
        if joined and joined[-1].max() > reached:
            bars.append(joined[-1])
            reached = joined[-1].max()
    return bars


def _pairs(ranks: pd.Series) -> list[Pair]:
    return list(map(frozenset, combinations(ranks.index, 2)))


def _title(ranking: Ranking, has_arcs: bool) -> str:
    joined = "A bar or an arc joins" if has_arcs else "A bar joins"
    which = "those not shown to differ"
    if ranking.control is not None:
        which = f"{short(label(str(ranking.control)), 24)} to those not shown to differ from it"
    return f"{joined} {which}\n(Wilcoxon's test with Holm's adjustment, at {ranking.alpha:g})"
