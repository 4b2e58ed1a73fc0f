"""The answer to "does the choice of metric matter on my data?", in a few lines and as one HTML page."""

import base64
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd
from jinja2 import Template

from distbias import __version__
from distbias.engine.study import Study
from distbias.experiments.choosing import foretell
from distbias.experiments.distances import mean_areas
from distbias.experiments.shortlist import advise
from distbias.experiments.significance import BASELINE, Tested
from distbias.learners.estimators import LearnerClassifier
from distbias.report.files import figure_files
from distbias.report.plane import plot_gallery
from distbias.report.results import plot_accuracies
from distbias.report.style import label
from distbias.report.tables import to_html
from distbias.report.words import listed, missable, p_value


def _wins(pairs: pd.DataFrame) -> list[tuple[str, str]]:
    """The winner and the loser of each."""
    return [(row.a, row.b) if row.wins > row.losses else (row.b, row.a) for row in pairs.itertuples()]


def _answer_for(learner: str, pairs: pd.DataFrame) -> Iterator[str]:
    between = pairs[pairs["b"] != BASELINE]
    robust, doubtful = (
        listed((f"{label(a)} beats {label(b)}" for a, b in _wins(between[chosen])), "")
        for chosen in (between["robust"], between["significant"] & ~between["robust"])
    )
    found = f"the metric matters: {robust}" if robust else "no difference between metrics is robust"
    yield f"For {learner}s, {found}."
    if doubtful:
        yield f"By Salzberg's test alone, which can mistake luck for a difference, {doubtful}."
    if (floor := between["floor"].mean()) >= 0.05:
        yield f"Another seed alone moves a metric's accuracy by {floor:.1f} points."
    if len(missed := between.loc[~between["robust"], "detectable"].dropna()):
        scope = "Between the other pairs, this" if robust else "This"
        yield f"{scope} table could well hide {missable(missed.median())}."
    useful = listed((label(a) for a, b in _wins(pairs[pairs["robust"]]) if b == BASELINE), "")
    yield (
        f"Robustly better than the majority class: {useful}."
        if useful
        else "None is shown to beat the majority class."
    )


def answer(study: Study, tested: Tested) -> list[str]:
    lines = [" ".join(_answer_for(learner, pairs)) for learner, pairs in tested.pairs.groupby("learner")]
    alike = [listed(map(label, names)) for names in study.groups.values() if len(names) > 1]
    return lines + [f"These order conditions alike, so the first stands for all: {'; '.join(alike)}."] * bool(
        alike
    )


def advice(study: Study, totals: tuple[int, int]) -> list[str]:
    """What the distance by choices says at this table's class counts. Chapter 10 measures what it is worth."""
    alike, lists = advise(study.distinct, totals)
    same = "; ".join(listed(map(label, group)) for group in alike)
    counts = f"With {totals[0]:,} positive and {totals[1]:,} negative examples"
    spelt = {name: getattr(metric, "spec", name) for name, metric in study.metrics.items()}
    rule, tree = (
        shlex.quote(",".join(spelt.get(name, name) for name in lists[each])) for each in ("rule", "tree")
    )
    return [
        f"{counts}, these are in effect the same, and usually give much the same rules: {same}."
        if alike
        else f"{counts}, no two metrics are in effect the same.",
        f"A short list worth trying for rules: --metrics {rule}",
        f"For trees, where such a list was not shown to beat a random one: --metrics {tree}",
    ]


def report(study: Study, tested: Tested, summary: str, alpha: float) -> tuple[str, str]:
    """The text for the terminal, and the page."""
    ((name, domain),) = study.domains.items()
    accuracy = tested.accuracy.droplevel("domain")
    widths = (
        tested.chosen.query("learner == 'rule'").groupby("metric")["setting"].agg(lambda each: each.mode()[0])
    )
    rules = {
        key: LearnerClassifier(replace(study.rule, beam_width=int(widths[key])), metric, study.protocol.seed)
        .fit(domain.X, domain.y)
        .describe(domain.classes)
        for key, metric in study.distinct.items()
    }
    percent = 200 * mean_areas(study.distinct, domain.totals) / domain.totals[0] / domain.totals[1]
    names = {"a": "first metric", "b": "second metric", "floor": "noise floor"}
    names |= {"p_corrected_adjusted": "corrected p", "p_adjusted": "adjusted p"}
    shown = [
        "learner",
        "a",
        "b",
        "robust",
        "gap",
        "floor",
        "p_corrected_adjusted",
        "wins",
        "losses",
        "p",
        "p_adjusted",
    ]
    pairs = tested.pairs.assign(
        **{p: tested.pairs[p].map(p_value) for p in ("p", "p_adjusted", "p_corrected_adjusted")}
    )
    figures = {
        "accuracy": plot_accuracies(accuracy),
        "isometrics": plot_gallery(study.distinct, domain.totals, 4),
    }
    lines, tips = answer(study, tested), advice(study, domain.totals)
    page = Template(Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True).render(
        name=name,
        answer=lines,
        advice=tips,
        choices=to_html(
            100
            * foretell(study.distinct, domain.totals).distances.rename(columns=label).rename_axis("metric"),
            1,
        ),
        summary=summary,
        totals=domain.totals,
        tests=len(pairs),
        alpha=alpha,
        folds=study.protocol.folds,
        seed=study.protocol.seed,
        version=__version__,
        images={
            key: base64.b64encode(figure_files(figure, formats=("png",))["png"]).decode()
            for key, figure in figures.items()
        },
        pairs=to_html(pairs[[*shown, "significant"]].rename(columns=names), 1),
        rules=to_html(pd.DataFrame({"metric": list(rules), "rule": list(rules.values())})),
        distances=to_html(percent.rename(columns=label).rename_axis("metric"), 1),
    )
    table = (
        accuracy.T.rename(index=label)
        .rename_axis(columns="accuracy (%)")
        .to_string(float_format="{:.1f}".format)
    )
    best = accuracy.loc["rule"].drop(BASELINE).idxmax()
    return "\n".join([table, "", f"Rule by {label(best)}: {rules[best]}", "", *lines, "", *tips]), page
