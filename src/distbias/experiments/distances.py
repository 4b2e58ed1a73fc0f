"""Distances between all pairs of a run's metrics, as frames."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from distbias.data import printed
from distbias.engine import cache
from distbias.geometry.area import distance
from distbias.geometry.kendall import distance_map, distance_matrix, scatter
from distbias.geometry.plane import Pair, halves, region
from distbias.metrics.checked import Checked
from distbias.stats.matrices import by_pair

Areas = dict[str, pd.DataFrame]  # for each of R1, R2 and R3: metrics by metrics
HALF_PLANE = printed.TOTALS[0] * printed.TOTALS[1] / 2


def _remembered(
    metrics: Mapping[str, Checked], compute: Callable[[], np.ndarray], *settings: object
) -> pd.DataFrame:
    entry = cache.entry(metrics.values(), cache.code_digest(__file__), *settings)
    stored = cache.remember(entry, lambda: {"matrix": compute()})
    return pd.DataFrame(stored["matrix"], index=list(metrics), columns=list(metrics))


def areas_at(metrics: Mapping[str, Checked], at: Pair, totals: Pair = printed.TOTALS) -> pd.DataFrame:
    """Equation 9 for every pair."""

    def compute() -> np.ndarray:
        matrix = np.zeros((len(metrics), len(metrics)))
        for (i, a), (j, b) in combinations(enumerate(metrics.values()), 2):
            matrix[i, j] = distance(a, b, at, totals)
        return (matrix + matrix.T).round(6)

    return _remembered(metrics, compute, "equation 9", tuple(at), tuple(totals))


def three_points(metrics: Mapping[str, Checked]) -> Areas:
    return {point: areas_at(metrics, at) for point, at in printed.POINTS.items()}


def mean_of(areas: Areas) -> pd.DataFrame:
    return sum(areas.values()) / len(areas)


def mean_areas(
    metrics: Mapping[str, Checked], totals: Pair = printed.TOTALS, points: int = 2**13
) -> pd.DataFrame:
    """Equation 10 for every pair."""
    return _remembered(
        metrics, lambda: distance_matrix(metrics, totals, points), "equation 10", tuple(totals), points
    )


def by_region(metrics: Mapping[str, Checked]) -> pd.DataFrame:
    """Pairs by regions: the mean of equation 9 over each region of Figure 3b."""
    p, n = scatter(halves(printed.TOTALS)[0], 2**10, 1)
    regions = np.array([region(x, y, *printed.TOTALS) for x, y in zip(p, n, strict=True)])
    areas = {
        (a, b): distance_map(metrics[a], metrics[b], p, n, printed.TOTALS)
        for a, b in combinations(metrics, 2)
    }
    return pd.DataFrame(areas).groupby(regions).mean().T.rename_axis(["metric_a", "metric_b"])


def printed_areas(column: str = "area") -> Areas:
    """The paper's Table 1, spelt out for all six metrics."""
    table, names = printed.table("table1"), [*printed.METRICS, *printed.SHARED_COLUMN]
    areas = {}
    for point, rows in table.groupby("point"):
        cell = {frozenset(pair): value for *pair, value in rows[["metric_a", "metric_b", column]].to_numpy()}
        values = [[cell.get(frozenset(map(printed.column, (a, b))), 0.0) for b in names] for a in names]
        areas[point] = pd.DataFrame(values, index=names, columns=names)
    return areas


def table1(areas: Areas) -> pd.DataFrame:
    """Table 1 in long form. `paper` is empty for a metric that the paper does not have."""
    paper, percent = printed_areas(), printed_areas("percent")
    frames = []
    for point, ours in areas.items():
        frame = by_pair(ours).to_frame("ours")
        frame.insert(0, "point", point)
        frame["paper"] = by_pair(paper[point].reindex_like(ours))
        frame["ours_percent"] = 100 * frame["ours"] / HALF_PLANE
        frame["paper_percent"] = by_pair(percent[point].reindex_like(ours))
        frames.append(frame)
    return pd.concat(frames).reset_index()


def skew(metrics: Mapping[str, Checked], ratios: Sequence[float], size: float = 200) -> pd.DataFrame:
    """Equation 10 on planes of `size` examples whose P : N is each ratio, as an area and as a share."""
    frames = []
    for ratio in ratios:
        P, N = size * ratio / (1 + ratio), size / (1 + ratio)
        area = by_pair(mean_areas(metrics, (P, N)))
        frames.append(pd.DataFrame({"ratio": ratio, "area": area, "percent": 100 * area / (P * N / 2)}))
    return pd.concat(frames).reset_index()
