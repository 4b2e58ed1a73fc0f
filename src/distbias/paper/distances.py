"""The distances between all pairs of some metrics. Several chapters need them, so they are kept in the cache."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from distbias.data.printed import POINTS, TOTALS
from distbias.digests import code_digest
from distbias.evaluation.cache import Arrays, entry, remember
from distbias.geometry.area import distance
from distbias.geometry.choices import choice_matrix
from distbias.geometry.kendall import area_matrix, distance_map, scatter
from distbias.geometry.plane import Pair, halves
from distbias.metrics import Metrics, checked_metrics
from distbias.metrics.checked import Checked
from distbias.paper.learner import region
from distbias.stats.pairs import pair_index

HALF_PLANE = TOTALS[0] * TOTALS[1] / 2


def areas_at(metrics: Metrics, points: Mapping[str, Pair] = POINTS) -> pd.DataFrame:
    """Equation 9 on the paper's plane, as pairs by points."""
    metrics = checked_metrics(metrics)
    rows = [_equation9(a, b, list(points.values())) for a, b in combinations(metrics.values(), 2)]
    return pd.DataFrame(rows, pair_index(metrics), list(points), dtype=float)


def _equation9(a: Checked, b: Checked, points: list[Pair]) -> np.ndarray:
    def compute() -> Arrays:
        return {"areas": np.round([distance(a, b, at, TOTALS) for at in points], 6)}

    return remember(entry([a, b], code_digest(__file__), "equation 9", points), compute)["areas"]


def mean_areas(metrics: Metrics, totals: Pair = TOTALS, points: int = 2**13) -> pd.Series:
    """Equation 10."""
    metrics = checked_metrics(metrics)
    place = entry(metrics.values(), code_digest(__file__), "equation 10", tuple(totals), points)
    stored = remember(place, lambda: {"areas": squareform(area_matrix(metrics, totals, points))})
    return pd.Series(stored["areas"], pair_index(metrics))


def by_choices(
    metrics: Metrics, totals: Mapping[str, Pair], covering: bool = False, class_weight: str | None = None
) -> pd.DataFrame:
    """Equation 10.1 at the class counts of some data sets, as data sets by pairs."""
    metrics = checked_metrics(metrics)
    rows = [_equation10_1(metrics.values(), tuple(each), covering, class_weight) for each in totals.values()]
    return pd.DataFrame(rows, list(totals), pair_index(metrics))


def _equation10_1(metrics: Collection[Checked], *arguments: Any) -> np.ndarray:
    def compute() -> Arrays:
        return {"gaps": squareform(choice_matrix(metrics, *arguments))}

    return remember(entry(metrics, code_digest(__file__), "equation 10.1", *arguments), compute)["gaps"]


def by_region(metrics: Metrics) -> pd.DataFrame:
    """Pairs by regions: the mean of equation 9 over each region of Figure 3b."""
    metrics = checked_metrics(metrics)
    p, n = scatter(halves(TOTALS)[0], 2**10, 1)
    regions = np.array([region(x, y, *TOTALS) for x, y in zip(p, n, strict=True)])
    areas = [distance_map(a, b, p, n, TOTALS) for a, b in combinations(metrics.values(), 2)]
    return pd.DataFrame(areas, pair_index(metrics)).T.groupby(regions).mean().T


def skewed_areas(metrics: Metrics, ratios: Sequence[float], size: float = 200) -> pd.DataFrame:
    """Equation 10 on planes of `size` examples whose P : N is each ratio, as an area and as a share."""
    frames = []
    for ratio in ratios:
        P = size * ratio / (1 + ratio)
        N = size / (1 + ratio)
        area = mean_areas(metrics, (P, N))
        frames.append(pd.DataFrame({"ratio": ratio, "area": area, "percent": 100 * area / (P * N / 2)}))
    return pd.concat(frames).reset_index()


def lowered_by_skew(areas: pd.DataFrame) -> pd.DataFrame:
    """For each pair of `skewed_areas`: whether its area, and its share, is lower at 20:1 than at 1:1."""
    by_ratio = areas.set_index(["ratio", "metric_a", "metric_b"])
    return by_ratio.loc[20] < by_ratio.loc[1]
