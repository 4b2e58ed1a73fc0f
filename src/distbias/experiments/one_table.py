"""Does the choice of metric matter on one table? All that `distbias compare` finds, as tidy frames."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from distbias.engine.cross_validation import Domain
from distbias.engine.study import Study
from distbias.experiments.choosing import foretell
from distbias.experiments.distances import mean_areas
from distbias.experiments.significance import Tested, class_accuracies, compare_metrics
from distbias.stats.matrices import by_pair

GIVES_AWAY = 0.99  # of each class


class Findings(NamedTuple):
    scoring: str
    tested: Tested
    accuracy: pd.DataFrame  # a row for each learner and metric, and for the baseline
    rules: pd.DataFrame
    distances: pd.DataFrame  # a row for each pair of metrics


def examine(study: Study, alpha: float, scoring: str, tested: Tested | None = None) -> Findings:
    (domain,), tested = study.domains.values(), tested or compare_metrics(study, alpha, scoring=scoring)
    training = domain.whole(study.rule.encoding, study.protocol.seed, study.rule.class_weight)
    widths, rules = tested.chosen.query("learner == 'rule'").groupby("metric")["setting"], []
    for name, metric in study.distinct.items():
        width = int(widths.get_group(name).mode()[0])
        rule = replace(study.rule, beam_width=width).learn(training, metric)
        rules.append(
            (name, width, rule.describe(training.booleans, domain.classes), *rule.counts[:2].astype(int))
        )
    area = by_pair(mean_areas(study.distinct, domain.totals))
    distances = {
        "by_choices": by_pair(foretell(study.distinct, domain.totals).distances),
        "area": area,
        "area_percent": 200 * area / domain.totals[0] / domain.totals[1],
    }
    return Findings(
        scoring,
        tested,
        class_accuracies(study, scoring).drop(columns="domain"),
        pd.DataFrame(
            rules, columns=["metric", "beam_width", "rule", "positives_covered", "negatives_covered"]
        ),
        pd.DataFrame(distances).reset_index(),
    )


def giveaways(domain: Domain) -> list[str]:
    """The columns whose values, or intervals, tell the class of nearly every row. Being missing is a value."""
    training, found = domain.whole("intervals", 0), []
    for column, codes in zip(domain.table.columns, training.codes.T, strict=True):
        p, n = (np.bincount(codes[rows], minlength=int(codes.max()) + 1) for rows in (domain.y, ~domain.y))
        positive = p / p.sum() >= n / n.sum()
        told = min(p[positive].sum() / p.sum(), n[~positive].sum() / n.sum())
        if told >= GIVES_AWAY and 3 * np.count_nonzero(p + n) <= len(
            codes
        ):  # values that never repeat tell nothing
            found.append(column.name)
    return list(dict.fromkeys(found))
