"""Chapter 7: which of the differences are more than chance?"""

import numpy as np
import pandas as pd
import seaborn as sns

from distbias.metrics.catalogue import BASELINE, pair_label
from distbias.paper.views import wide
from distbias.plots.style import ACCENT, GREY, Figure, canvas, legend_below, name_rows
from distbias.words import p_value


def between_metrics(pairs: pd.DataFrame) -> pd.DataFrame:
    """Without the tests against the majority guess, or of a metric against itself; and with each pair in words."""
    pairs = pairs[(pairs["b"] != BASELINE) & (pairs["a"] != pairs["b"])]
    return pairs.assign(pair=list(map(pair_label, pairs["a"], pairs["b"])))


def alarms_view(rates: pd.DataFrame) -> pd.DataFrame:
    return rates.drop(columns=["binomial, adjusted", "corrected, adjusted"])


def across_view(tests: pd.DataFrame) -> pd.DataFrame:
    """A column for each source: domains won and lost, the mean lead, and the adjusted p."""
    cells = [
        f"{row.wins}–{row.losses}, {row.gap:+.1f}, p {p_value(row.p_adjusted)}" for row in tests.itertuples()
    ]
    return wide(between_metrics(tests), "pair", "source", pd.Series(cells)).fillna("")


def plot_survivors(between: pd.DataFrame) -> Figure:
    """A dot for each domain and pair of metrics: the gap between them, and which tests it passes."""
    rows, names = pd.factorize(between["pair"])
    domains, listed = pd.factorize(between["domain"])
    spread = np.linspace(-0.28, 0.28, len(listed) + 2)[1:-1]  # so that equal gaps can all be seen
    kinds = ["not significant", "significant and not robust", "robust"]
    kind = np.take(kinds, np.where(between["robust"], 2, between["significant"]))
    learners = between.assign(y=rows + spread[domains], kind=kind).groupby("learner", sort=False)
    figure, grid = canvas(8.6, 0.36 * len(names) + 1.3, 1, len(learners), sharex=True, sharey=True)
    for axes, (learner, part) in zip(grid, learners, strict=True):
        axes.axvline(0, color=GREY, linewidth=0.8)
        sns.scatterplot(
            part.sort_values("robust", kind="stable"), x="gap", y="y", hue="kind", hue_order=kinds,
            palette=[GREY, "#d99bb9", ACCENT], size="kind", size_order=kinds, sizes=[10, 30, 60], ax=axes,
        )  # fmt: skip
        axes.set(title=f"{learner}s", xlabel="the first metric's lead on a data set (points)", ylabel="")
    name_rows(grid[0], names)
    legend_below(figure, grid[0])
    return figure
