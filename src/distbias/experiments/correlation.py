"""Section 4.2: does the distance between two metrics go with the difference in their accuracy?"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from distbias.data import printed
from distbias.experiments.accuracy import printed_cells, printed_rows, region_group
from distbias.experiments.distances import Areas, mean_of, printed_areas
from distbias.stats.matrices import correlation, differences, interval, pairs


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
    for key, cell in ((key, Experiment(*cell)) for key, cell in cells.items()):
        again, (low, high) = recomputed[key].r if recomputed else np.nan, interval(*cell, resamples, seed)
        rows.append((learner, *key, paper[learner, *key], again, cell.r, low, high, len(cell.accuracy)))
    return pd.DataFrame(
        rows, columns=["learner", "group", "domains", "paper", "recomputed", "ours", "low", "high", "count"]
    )


def by_learner(
    distances: pd.DataFrame, accuracies: dict[str, pd.DataFrame], resamples: int, seed: int
) -> pd.DataFrame:
    """For each learner: r, its interval, and the spread in points between the best metric and the worst."""
    cells = {name: Experiment(distances, accuracy) for name, accuracy in accuracies.items()}
    rows = [
        (name, cell.r, *interval(*cell, resamples, seed), np.ptp(cell.accuracy.mean()))
        for name, cell in cells.items()
    ]
    return pd.DataFrame(rows, columns=["learner", "r", "low", "high", "spread"])
