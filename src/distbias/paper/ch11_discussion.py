"""Chapter 11: which metric to choose, and the results that the abstract rests on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from distbias.geometry.matrix import SAME
from distbias.geometry.matrix import alike as alike
from distbias.metrics.catalogue import label
from distbias.paper.ch10_choices.causes import thirds
from distbias.paper.ch10_choices.models import DEFAULT_METRICS, LEARNERS, on_halves
from distbias.paper.ch10_choices.sample import Sample
from distbias.paper.ch10_choices.sample import samples as samples
from distbias.paper.drawing import OURS
from distbias.paper.views import formatted
from distbias.plots.style import ACCENT, GREY, INK, Figure, canvas, legend_below, name_rows
from distbias.stats.relation import t_interval
from distbias.words import span

NEAR_BEST = 0.5  # points
RARE = 0.15  # of the rows
Samples = Mapping[str, Sample]


def standings(samples: Samples) -> pd.DataFrame:
    """By sample, learner and metric: the mean accuracy over the data sets, and its lead over the majority guess."""
    frames = {}
    for name, sample in samples.items():
        for learner in DEFAULT_METRICS:
            accuracy = sample.models.table(learner).mean()
            balanced = sample.models.table(learner, "balanced_accuracy").mean()
            columns = {"accuracy": accuracy, "balanced": balanced, "over_guess": accuracy - sample.guess}
            frames[name, learner] = pd.DataFrame(columns)
    return pd.concat(frames, names=["sample", "learner"])


def least_suited(sample: Sample, learner: str) -> pd.Index:
    """The third of the metrics that the plan expected to suit this learner least."""
    narrow, broad = thirds(sample.predictors.recall.mean())
    uneven, _ = thirds(sample.predictors.evenness)
    return {"rule": narrow, "rule_list": broad}.get(learner, uneven)


def _with_default(sample: Sample, learner: str, **changes: Any) -> pd.DataFrame:
    """Data sets by scores, with the learner's default metric, which this run's own metrics may lack."""
    changed = {learner: replace(sample.models.learners[learner], **changes)}
    metric = DEFAULT_METRICS[learner]
    found = on_halves(sample.study, changed, metrics=[metric])
    return pd.DataFrame(
        {score: found.table(score=score)[metric] for score in ("accuracy", "balanced_accuracy")}
    )


def advice(samples: Samples) -> pd.DataFrame:
    """By learner and sample: the default metric against the best, the worst and the `least_suited`."""
    rows = {}
    for learner in DEFAULT_METRICS:
        for name, sample in samples.items():
            table = sample.models.table(learner)
            default = _with_default(sample, learner)["accuracy"]
            lead = default - table[least_suited(sample, learner)].mean(axis=1)
            rows[learner, name] = {
                "guess": sample.guess,
                "default": default.mean(),
                "best": table.mean().max(),
                "best_metric": table.mean().idxmax(),
                "worst": table.mean().min(),
                "worst_metric": table.mean().idxmin(),
                "lead": lead.mean(),
                **t_interval(lead)._asdict(),
            }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["learner", "sample"])


def with_rare_classes(sample: Sample) -> Sample:
    rare = sample.larger_shares.index[sample.larger_shares > 1 - RARE]
    return Sample(replace(sample.study, domains={name: sample.study.domains[name] for name in rare}))


def weighting(samples: Samples) -> pd.DataFrame:
    """Where a class is rare, by learner and sample: balanced accuracy with weights, against any metric without."""
    rare = {name: with_rare_classes(sample) for name, sample in samples.items()}
    rows = {}
    for learner in DEFAULT_METRICS:
        for name, sample in rare.items():
            if not sample.study.domains:
                continue
            by_metric = (
                samples[name].models.table(learner, "balanced_accuracy").loc[list(sample.study.domains)]
            )
            default = _with_default(sample, learner).mean()
            weighted = _with_default(sample, learner, class_weight="balanced").mean()
            rows[learner, name] = {
                "data sets": len(by_metric),
                "default metric": default["balanced_accuracy"],
                "best metric": by_metric.mean().max(),
                "weighted": weighted["balanced_accuracy"],
                "accuracy lost": default["accuracy"] - weighted["accuracy"],
            }
    if not rows:
        return pd.DataFrame()
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["learner", "sample"])


def headline(sample: Sample) -> pd.Series:
    """For each learner: the r of our distance with its disagreement, as in chapter 10."""
    found = {}
    for learner in DEFAULT_METRICS:
        ours = sample.predictors.ours(covering=learner == "rule_list")
        found[learner] = sample.relation(ours, sample.models.disagreement(learner)).r
    return pd.Series(found)


def disagreement_when_alike(sample: Sample, learner: str) -> float:
    """Its mean over the data sets and the pairs of metrics that are in effect the same on each."""
    apart = np.maximum(sample.predictors.ours(covering=False), sample.predictors.ours(covering=True))
    return sample.models.disagreement(learner)[apart <= SAME].mean(axis=None)


def advice_view(table: pd.DataFrame) -> pd.DataFrame:
    columns = {"majority guess": table["guess"], "default metric": table["default"]}
    for end in ("best", "worst"):
        columns[end] = formatted(table[end], "{:.1f}, ") + table[f"{end}_metric"].map(label)
    view = pd.DataFrame(columns)
    view["lead"] = [span(low, high, 1) for low, high in zip(table["low"], table["high"], strict=True)]
    return view.rename(index=LEARNERS)


def plot_standings(means: pd.DataFrame) -> Figure:
    """A panel for each learner, with its own scale."""
    gains = means["over_guess"]
    order = (
        gains.xs("tree", level="learner")
        .groupby("metric")
        .mean()
        .sort_values(ascending=False, kind="stable")
        .index
    )
    y = np.arange(len(order))
    figure, grid = canvas(8.6, 0.16 * len(y) + 1.3, 1, len(DEFAULT_METRICS), sharey=True)
    marks = {
        "development": {"color": ACCENT, **OURS},
        "fresh": {"color": INK, "marker": "x", "linestyle": ""},
    }
    for axes, learner in zip(grid, DEFAULT_METRICS, strict=True):
        for sample in gains.index.unique("sample"):
            axes.plot(gains.xs(sample).xs(learner)[order], y, label=f"{sample} data", **marks[sample])
        axes.axvline(0, color=GREY, linewidth=1, label="the majority guess")
        axes.set(title=LEARNERS[learner], xlabel="points gained")
        axes.locator_params(axis="x", nbins=3, integer=True)
        axes.tick_params(axis="y", labelsize=8.5)
        axes.grid(axis="y")
    figure.set_layout_engine("constrained", wspace=0.08)
    name_rows(grid[0], map(label, order))
    legend_below(figure, grid[0])
    return figure
