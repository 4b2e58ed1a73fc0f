"""Either distance between all pairs of some metrics, as a frame."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from distbias.errors import InputError, unknown
from distbias.geometry import kendall
from distbias.geometry.choices import choice_matrix
from distbias.geometry.plane import Pair
from distbias.metrics import Metric, get_metric


def distance_matrix(
    metrics: Iterable[str | Metric] | Mapping[str, str | Metric],
    totals: Pair = (100, 100),
    kind: str = "choices",
) -> pd.DataFrame:
    """The distance between every pair of metrics.

    Parameters
    ----------
    metrics : list or dict
        Names or functions. A dict gives them the names to show.
    totals : (float, float)
        The counts of positive and negative examples, (P, N).
    kind : {"choices", "area"}
        `choice_distance`, a share of the examples; or `mean_distance`, equation 10's area.

    Returns
    -------
    DataFrame
        Metrics by metrics. Functions that share a name, such as lambdas, are numbered.

    Examples
    --------
    >>> distance_matrix(["gini", "chi_squared", "laplace"], totals=(60, 140)).round(1)
                 gini  chi_squared  laplace
    gini          0.0          0.0      0.4
    chi_squared   0.0          0.0      0.4
    laplace       0.4          0.4      0.0
    """
    if kind not in (kinds := ("choices", "area")):
        raise unknown("kind", kind, kinds)
    if isinstance(metrics, str) or not isinstance(metrics, Iterable):
        raise InputError(f"Give a list of metrics, such as ['gini', 'laplace'], and not {metrics!r}.")
    checked = [
        get_metric(metric) for metric in (metrics.values() if isinstance(metrics, Mapping) else metrics)
    ]
    if not checked:
        raise InputError("The list of metrics is empty.")
    names = list(metrics) if isinstance(metrics, Mapping) else [metric.name for metric in checked]
    names = [
        f"{name} ({names[: i + 1].count(name)})" if names.count(name) > 1 else name
        for i, name in enumerate(names)
    ]
    if kind == "choices":
        matrix = choice_matrix(checked, totals)
    else:
        named = dict(zip(names, checked, strict=True))
        matrix = np.mean([kendall.distance_matrix(named, totals, seed=seed) for seed in range(4)], axis=0)
    return pd.DataFrame(matrix, index=names, columns=names)
