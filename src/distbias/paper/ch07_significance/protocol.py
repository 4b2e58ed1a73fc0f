"""Salzberg's protocol on each domain, and his alternative."""

from itertools import product

import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.model_selection import StratifiedKFold, train_test_split

from distbias.data.domain import Domain
from distbias.evaluation.significance import Significance
from distbias.learners.base import Seeded
from distbias.metrics.catalogue import BASELINE, pair_label
from distbias.paper.study import Study
from distbias.plots.style import ACCENT, GREY, Figure, canvas, legend_below, name_rows


def salzberg(study: Study) -> Significance:
    return Significance(
        study.metrics, study.domains, {"rule": study.rule, "tree": study.tree}, study.protocol
    )


def tuning_effects(tested: Significance) -> pd.DataFrame:
    """For each learner, domain and metric: the accuracy with the default setting, and with each way to tune."""
    ways = ("default", "one split", "tuned")
    return pd.DataFrame({way: tested.scores(way).drop(columns=BASELINE).stack() for way in ways})


def tuning_view(effects: pd.DataFrame) -> pd.DataFrame:
    change = effects[["one split", "tuned"]].sub(effects["default"], axis=0)
    view = change.agg(["mean", "min"]).T.set_axis(["mean change", "worst change"], axis=1)
    return view.set_axis(pd.Index(["on one split", "on each third"], name="tuning"))


def settings_chosen(tested: Significance) -> pd.DataFrame:
    rows = [
        (*key, str(setting), folds)
        for key in product(tested.learners, tested.domains, tested.metrics)
        for setting, folds in tested.chosen(*key).items()
    ]
    return pd.DataFrame(rows, columns=["learner", "domain", "metric", "setting", "folds"])


def between_metrics(pairs: pd.DataFrame) -> pd.DataFrame:
    """Without the tests against the majority guess, or of a metric against itself; and with each pair in words."""
    pairs = pairs[(pairs["b"] != BASELINE) & (pairs["a"] != pairs["b"])]
    return pairs.assign(pair=list(map(pair_label, pairs["a"], pairs["b"])))


def losers(pairs: pd.DataFrame) -> pd.Series:
    """How many of these each metric loses."""
    return pairs["b"].where(pairs["gap"] > 0, pairs["a"]).value_counts()


def counts(between: pd.DataFrame, alpha: float) -> pd.DataFrame:
    pairs = between.assign(raw=between["p"] <= alpha, gap=between["gap"].abs())
    statistics = {
        "robust": "sum", "significant": "sum", "raw": "sum", "gap": "mean", "floor": "mean", "detectable": "median",
    }  # fmt: skip
    table = pairs.groupby(["learner", "pair"], sort=False).agg(statistics)
    return table.rename(columns={"significant": "after", "raw": "before adjusting"})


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


def disjoint_samples(study: Study, domain: Domain, each: int) -> pd.DataFrame:
    """Salzberg's alternative: each metric gets its own samples, so the accuracies are independent.

    Returns a column of `each` rule accuracies for each metric, or no rows if the domain is too small.
    """
    seed = study.parameters.seed
    count = each * len(study.metrics)
    domain = domain.one_of_each_group()
    if min(domain.totals) < 6 * count:
        return pd.DataFrame()
    blocks = [
        block
        for _, block in StratifiedKFold(count, shuffle=True, random_state=seed).split(domain.y, domain.y)
    ]
    accuracy = {}
    for place, (name, metric) in enumerate(study.metrics.items()):
        samples = {}
        folds = {}
        for number, block in enumerate(blocks[place :: len(study.metrics)], start=1):
            train, test = train_test_split(
                block, test_size=1 / 3, stratify=domain.y[block], random_state=seed
            )
            samples[str(number)] = domain.take(np.r_[train, test])
            folds[str(number)] = np.repeat([-1, 0], [len(train), len(test)])
        learners = {"rule": Seeded(study.rule, seed)}
        accuracy[name] = study.benchmark(
            metrics={name: metric}, domains=samples, learners=learners, folds=folds
        ).table()[name]
    return pd.DataFrame(accuracy).set_axis(pd.RangeIndex(1, each + 1, name="sample"))
