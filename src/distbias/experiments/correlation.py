"""Section 4.2: does the distance between two metrics go with the difference in their accuracy?"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from distbias.data import printed
from distbias.experiments.accuracy import printed_cells, printed_rows, region_group
from distbias.experiments.distances import Areas, mean_of, printed_areas
from distbias.stats.matrices import correlation, differences, draw_counts, middle, pairs, pearson, resampled
from distbias.stats.robustness import appraise


class Experiment(NamedTuple):
    """One cell of Table 3."""

    distances: pd.DataFrame  # metrics by metrics
    accuracy: pd.DataFrame  # domains by metrics

    @property
    def points(self) -> pd.DataFrame:
        return pairs(self.distances, differences(self.accuracy))

    @property
    def r(self) -> float:
        return correlation(self.distances, differences(self.accuracy))


Experiments = dict[tuple[str, str], Experiment]  # by group and domains, such as ("overall", "balanced")


def experiments(
    areas: Areas, accuracy: pd.DataFrame, share: pd.Series, region: pd.Series | None = None
) -> Experiments:
    """Table 3's cells: for each (group, domains), the distances and the rows of accuracy that it pairs.

    The overall row takes the mean distance over the three points, and region k takes the distance at Rk.
    """
    groups = {"overall": (mean_of(areas), share.notna())}
    if region is not None:
        groups |= {f"region {k}": (areas[f"R{k}"], region_group(region) == k) for k in (1, 2, 3)}
    filters = {"all": share.notna(), "balanced": share.between(0.4, 0.6)}
    return {
        (group, name): Experiment(distances, accuracy[members & kept])
        for group, (distances, members) in groups.items()
        for name, kept in filters.items()
    }


def printed_experiments() -> Experiments:
    rows = printed_rows()
    return experiments(printed_areas(), printed_cells(), rows["share"], rows["region"])


def table3(learner: str, cells: Experiments, resamples: int, seed: int) -> pd.DataFrame:
    """Our r and its interval beside the paper's. For rules, also r recomputed from its Tables 1 and 2."""
    paper = printed.table("correlations").set_index(["learner", "group", "domains"])["r"]
    recomputed = printed_experiments() if learner == "rule" else {}
    rows = []
    for (group, domains), (distances, accuracy) in cells.items():
        found = appraise(distances, accuracy, resamples, seed)
        again = recomputed[group, domains].r if recomputed else np.nan
        row = {
            "learner": learner,
            "group": group,
            "domains": domains,
            "paper": paper[learner, group, domains],
        }
        ours = {
            "ours": found.pop("r"),
            "low": found.pop("low"),
            "high": found.pop("high"),
            "count": len(accuracy),
        }
        rows.append(row | {"recomputed": again} | ours | found)
    return pd.DataFrame(rows)


def by_learner(
    distances: pd.DataFrame, accuracies: dict[str, pd.DataFrame], resamples: int, seed: int
) -> pd.DataFrame:
    """For each learner: r, how far to trust it, and the spread in points between the best metric and the worst."""
    rows = [
        {"learner": name, **appraise(distances, accuracy, resamples, seed), "spread": np.ptp(accuracy.mean())}
        for name, accuracy in accuracies.items()
    ]
    return pd.DataFrame(rows).pipe(
        lambda table: table[list(dict.fromkeys(["learner", "r", "low", "high", "spread", *table]))]
    )


def outlier(cell: Experiment) -> tuple[str, float]:
    """The metric furthest from the rest, and r if all that we knew of a pair were whether it holds that one."""
    points, name = cell.points, cell.distances.sum().idxmax()
    return name, float(pearson(np.array([name in pair for pair in points.index]), points["outcome"]))


def gain_from_balance(cells: Experiments, resamples: int, seed: int) -> tuple[float, float, float]:
    """The overall r on balanced domains less that on all, and the middle 95% of that over resampled domains."""
    whole, balanced = cells["overall", "all"], cells["overall", "balanced"]
    if not 1 < len(balanced.accuracy) < len(whole.accuracy):
        return np.nan, np.nan, np.nan
    counts, inside = (
        draw_counts(len(whole.accuracy), resamples, seed),
        whole.accuracy.index.isin(balanced.accuracy.index),
    )
    counts = counts[counts[:, inside].any(axis=1)]
    after, before = (
        pearson(whole.points["distance"], resampled(whole.accuracy, each))
        for each in (counts * inside, counts)
    )
    return balanced.r - whole.r, *middle(after - before)
