"""Figure 4 at work on one whole domain."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from distbias.data.domain import Domain
from distbias.learners import bits
from distbias.learners.base import Learner
from distbias.learners.rule import Rule
from distbias.learners.training import Training
from distbias.paper.rounding import with_round_cuts
from distbias.paper.study import Study
from distbias.plots.plane import draw_isometrics, small_planes
from distbias.plots.style import FAINT, GREY, RING, UNCLIPPED, Figure, colour


def whole_models(study: Study, learner: Learner, domain: Domain) -> tuple[Training, dict[str, Any]]:
    """All of the rows as one training set, and each metric's model of it."""
    training = domain.whole(learner, study.parameters.seed)
    return training, {name: learner.learn(training, metric) for name, metric in study.metrics.items()}


def rules_in_words(rules: Mapping[str, Rule], training: Training, domain: Domain) -> pd.DataFrame:
    rows = [
        (
            name,
            rule.describe(with_round_cuts(training), domain.classes),
            int(rule.expression.p),
            int(rule.expression.n),
        )
        for name, rule in rules.items()
    ]
    return pd.DataFrame(rows, columns=["metric", "rule", "p", "n"])


def steps_of(rule: Rule, searched: bits.Sample) -> np.ndarray:
    """Two rows, p and n: what a rule covers with none of its literals, with one, and so on."""
    literals = np.array(rule.expression.literals, np.int64)
    prefixes = np.where(np.tri(rule.size + 1, rule.size, -1), literals, -1)
    return bits.coverage(searched.bits, searched.split, searched.everything.mask, prefixes)


def plot_paths(study: Study, rules: Mapping[str, Rule], training: Training) -> Figure:
    searched, _ = training.split(study.rule.held_back)
    totals = (searched.P, searched.N)
    figure, grid = small_planes(list(rules), totals, 4)
    for axes, (name, rule) in zip(grid, rules.items(), strict=True):
        draw_isometrics(axes, study.metrics[name], totals, FAINT, width=0.8)
        for rival in rule.path:
            if rival != rule.expression:
                axes.plot(rival.p, rival.n, "x", color=GREY, markersize=4, **UNCLIPPED)
        p, n = steps_of(rule, searched)
        axes.plot(p, n, "o-", color=colour(name), markersize=3.5, **UNCLIPPED)
        axes.plot(p[-1], n[-1], markersize=10, **RING)
    return figure
