"""Section 3.4's warning, that skew hides the differences between metrics, by the plan in docs/analysis-plan.md."""

from dataclasses import replace
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd
from scipy import stats

from distbias.engine.cross_validation import Domain
from distbias.engine.study import Study
from distbias.experiments.noise import again
from distbias.metrics.catalogue import families

SIZE = 200
RATIOS = (1, 3, 9, 19)
DRAWS = 5
MEASURES = ["accuracy difference", "balanced accuracy difference", "disagreement"]


def subsample(domain: Domain, ratio: int, seed: list[int]) -> Domain:
    """`SIZE` examples, with `ratio` of the larger class to each of the smaller."""
    generator = np.random.default_rng(seed)
    rare = SIZE // (ratio + 1)
    smaller, larger = sorted((np.flatnonzero(domain.y), np.flatnonzero(~domain.y)), key=len)
    rows = np.sort(
        np.r_[generator.choice(smaller, rare, False), generator.choice(larger, SIZE - rare, False)]
    )
    return replace(domain, X=domain.X.iloc[rows], y=domain.y[rows])


def skew_effects(study: Study, learners: tuple[str, ...] = ("rule", "tree")) -> pd.DataFrame:
    """Each measure, by learner, domain, ratio and pair of metrics. A metric paired with itself is the noise floor."""
    enough = [
        name
        for name, domain in study.domains.items()
        if domain.groups is None
        and min(domain.totals) >= SIZE // 2 >= study.protocol.folds
        and max(domain.totals) >= SIZE - SIZE // 20
    ]
    draws = {
        repr(key): subsample(study.domains[key[0]], key[1], [study.protocol.seed, *key[1:]])
        for key in product(enough, RATIOS, range(DRAWS))
    }
    small = replace(study, load=lambda: draws).with_repeats_over(DRAWS)
    rows = []
    for learner in learners if enough else ():
        first = small.vary({learner: study.learners[learner]}).predictions
        second = again(small, learner, study.learners[learner]).predictions
        for name, ratio, (a, b) in product(enough, RATIOS, combinations_with_replacement(study.distinct, 2)):
            keys = [repr((name, ratio, draw)) for draw in range(DRAWS)]
            y = np.array([draws[key].y for key in keys])[:, None]
            one = np.array([first[learner, key, a] for key in keys])
            other = np.array([(second if a == b else first)[learner, key, b] for key in keys])
            lead = 100.0 * (one == y) - 100.0 * (other == y)
            balanced = (lead.mean(where=y) + lead.mean(where=~y)) / 2
            rows.append(
                (learner, name, ratio, a, b, abs(lead.mean()), abs(balanced), 100 * np.mean(one != other))
            )
    return pd.DataFrame(rows, columns=["learner", "domain", "ratio", "metric_a", "metric_b", *MEASURES])


def skew_changes(effects: pd.DataFrame) -> pd.DataFrame:
    """From the balanced ratio to the most skewed: each measure, its floor, and its change with a t interval over
    the domains. One row has all metrics, and one is without each family."""
    names = effects["metric_a"].unique()
    rows = []
    for (learner, part), measure, (family, members) in product(
        effects.groupby("learner"), MEASURES, ({"": []} | families(names)).items()
    ):
        if len(names) - len(members) < 2:
            continue
        kept = part[~part["metric_a"].isin(members) & ~part["metric_b"].isin(members)]
        means = kept.pivot_table(measure, [kept["metric_a"] == kept["metric_b"], "domain"], "ratio")[
            [RATIOS[0], RATIOS[-1]]
        ]
        between = means.xs(False)
        floor = means.xs(True)
        change = between[RATIOS[-1]] - between[RATIOS[0]]
        reach = stats.t.isf(0.025, len(change) - 1) * change.sem()
        mean = change.mean()
        rows.append(
            (
                learner,
                measure,
                family,
                *between.mean(),
                *floor.mean(),
                mean,
                mean - reach,
                mean + reach,
                len(change),
            )
        )
    columns = ["balanced", "skewed", "floor, balanced", "floor, skewed", "change", "low", "high", "domains"]
    return pd.DataFrame(rows, columns=["learner", "measure", "without", *columns])


def most_contrary(changes: pd.DataFrame) -> pd.DataFrame:
    """Of one measure's rows, that without the family which speaks most against the change seen with all metrics."""
    whole = changes[changes["without"] == ""]
    rest = changes[changes["without"] != ""]
    return rest.nsmallest(1, "low") if whole["change"].item() > 0 else rest.nlargest(1, "high")
