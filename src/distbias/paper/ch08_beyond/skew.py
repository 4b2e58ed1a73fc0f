"""Section 3.4's warning, that skew hides the differences between metrics."""

from collections.abc import Mapping
from itertools import combinations, product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from distbias.data.domain import Domain
from distbias.metrics.catalogue import families, pair_label
from distbias.paper.study import Study
from distbias.plots.style import GREY, Figure, canvas, colour, legend_below
from distbias.stats.relation import t_interval

SIZE = 200
RATIOS = (1, 19)
DRAWS = 5


def subsample(domain: Domain, ratio: int, seed: list[int]) -> Domain:
    """`SIZE` examples, with `ratio` of the larger class to each of the smaller."""
    generator = np.random.default_rng(seed)
    rare = SIZE // (ratio + 1)
    smaller, larger = sorted((np.flatnonzero(domain.y), np.flatnonzero(~domain.y)), key=len)
    rows = np.r_[generator.choice(smaller, rare, False), generator.choice(larger, SIZE - rare, False)]
    return domain.take(np.sort(rows))


def _can_be_skewed(domain: Domain, folds: int) -> bool:
    return min(domain.totals) >= SIZE // 2 >= folds and max(domain.totals) >= SIZE - SIZE // 20


def skew_effects(study: Study) -> pd.DataFrame:
    """By domain, ratio and pair of metrics: how far their rules differ in accuracy, in points."""
    columns = ["domain", "ratio", "metric_a", "metric_b", "difference"]
    domains = {name: domain.one_of_each_group() for name, domain in study.domains.items()}
    names = [name for name, domain in domains.items() if _can_be_skewed(domain, study.parameters.folds)]
    if not names:
        return pd.DataFrame(columns=columns)
    drawn = {
        f"{name} {ratio} {draw}": subsample(domains[name], ratio, [study.parameters.seed, ratio, draw])
        for name, ratio, draw in product(names, RATIOS, range(DRAWS))
    }
    accuracy = study.with_repeats_over(DRAWS).benchmark("rule", domains=drawn).table()
    rows = []
    for name, ratio in product(names, RATIOS):
        means = accuracy.loc[[f"{name} {ratio} {draw}" for draw in range(DRAWS)]].mean()
        rows += [(name, ratio, a, b, abs(means[a] - means[b])) for a, b in combinations(study.metrics, 2)]
    return pd.DataFrame(rows, columns=columns)


def skew_changes(effects: pd.DataFrame) -> pd.DataFrame:
    """The mean difference at each ratio, and its change with a t interval over the domains.

    One row has all metrics, and one is without each family. `trend` is 1 or -1 where the interval shows one.
    """
    names = pd.unique(effects[["metric_a", "metric_b"]].to_numpy().ravel())
    left_out: dict[str, list[str]] = {"": []} | families(names)
    rows = {}
    for family, members in left_out.items():
        kept = effects[~effects["metric_a"].isin(members) & ~effects["metric_b"].isin(members)]
        if len(kept):
            balanced, skewed = (
                kept[kept["ratio"] == ratio].groupby("domain")["difference"].mean() for ratio in RATIOS
            )
            change = skewed - balanced
            rows[family] = (balanced.mean(), skewed.mean(), change.mean(), *t_interval(change), len(change))
    columns = ["balanced", "skewed", "change", "low", "high", "domains"]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("without")
    return table.assign(trend=np.select([table["low"] > 0, table["high"] < 0], [1, -1], 0))


def most_contrary(changes: pd.DataFrame) -> pd.DataFrame:
    """Of the rows by family, that which speaks most against the change seen with all metrics."""
    rest = changes.drop("")
    return rest.nsmallest(1, "low") if changes.loc["", "change"] > 0 else rest.nlargest(1, "high")


def changes_view(changes: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """With all metrics, for each sample."""
    rows = []
    for sample, table in changes.items():
        whole = table.loc[""]
        rows.append((sample, int(whole["domains"]), whole["balanced"], whole["skewed"], _change(whole)))
    return pd.DataFrame(rows, columns=["sample", "data sets", "at 1:1", "at 19:1", "change (95% CI)"])


def _change(row: pd.Series) -> str:
    if np.isnan(row["low"]):
        return f"{row['change']:+.1f}"
    return f"{row['change']:+.1f} ({row['low']:+.1f} to {row['high']:+.1f})"


def _draw_pair(axes: Axes, x: np.ndarray, y: pd.Series, a: str, b: str) -> None:
    """The line has one metric's colour, and its dots the other's."""
    axes.plot(x, y, "o-", color=colour(b), mfc=colour(a), mec=colour(a), ms=4, label=pair_label(a, b))


def plot_skew(areas: pd.DataFrame) -> Figure:
    """Each pair's distance, as a multiple of what it is at the most even ratio: as an area, and as a share."""
    figure, grid = canvas(8.0, 3.6, 1, 2, sharey=True)
    titles = {"area": "as an area", "percent": "as a share of the half-plane"}
    pairs = areas.groupby(["metric_a", "metric_b"], sort=False)
    for axes, (column, title) in zip(grid, titles.items(), strict=True):
        axes.axhline(0, color=GREY, linewidth=0.8)
        for pair, rows in pairs:
            x = np.log(rows["ratio"].to_numpy())
            y = np.log2(rows[column].where(rows[column] > 0))
            _draw_pair(axes, x, y - y.iloc[np.abs(x).argmin()], *pair)
        axes.set(title=title, xlabel="positives to negatives")
        axes.set_xticks(np.log([1 / 20, 1 / 5, 1, 5, 20]), ["1:20", "1:5", "1:1", "5:1", "20:1"])
    grid[0].locator_params(axis="y", integer=True)
    grid[0].yaxis.set_major_formatter(lambda y, _: f"× {2**y:.3g}" if y >= 0 else f"÷ {2**-y:.3g}")
    grid[0].set_ylabel("distance, against that at 1:1")
    if len(pairs) <= 10:
        legend_below(figure, grid[0], 3)
    return figure
