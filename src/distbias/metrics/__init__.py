"""Metrics, and look-up by name. A metric is a function `metric(p, n, P, N) -> score`; higher is better."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from distbias.errors import InputError, unknown
from distbias.metrics.catalogue import CATALOGUE, Metric
from distbias.metrics.checked import Checked
from distbias.metrics.user import FileMetric

for _module in iter_modules(__path__):  # so that a new metric needs no line here
    import_module(f"{__name__}.{_module.name}")

# The metrics that the paper compares, and those that docs/analysis-plan.md adds. A new metric joins none.
PAPER = ("information_gain", "g_statistic", "gini", "chi_squared", "gain_ratio", "laplace")
FURTHER = (
    "wracc", "accuracy", "klosgen", "m_estimate", "f_measure", "cosine", "odds_ratio", "foil_gain",
    "j_measure", "hellinger", "kearns_mansour", "mantaras",
)  # fmt: skip
UNSEEN = (
    "kappa",
    "kulczynski",
    "least_contradiction",
    "lift",
    "c2",
    "g_mean",
    "q2",
    "s_bayesian",
    "relative_risk",
)
BUILT_IN = {name: CATALOGUE[name].function for name in (*PAPER, *FURTHER, *CATALOGUE)}


def get_metric(metric: str | Metric) -> Checked:
    """Look a metric up, and check it.

    Parameters
    ----------
    metric : str or callable
        A built-in name, ``"file.py:function"``, or a function of ``(p, n, P, N)``.

    Returns
    -------
    callable
        The metric as a vectorised function, which raises `InputError` rather than return NaN.

    Examples
    --------
    >>> float(get_metric("laplace")(7, 1, 100, 100))
    0.8
    """
    if isinstance(metric, Checked):
        return metric
    if callable(metric):
        return Checked(metric, getattr(metric, "__name__", type(metric).__name__))
    if not isinstance(metric, str):
        raise InputError(f"A metric is a name or a function of (p, n, P, N), not {metric!r}.")
    if ":" in metric:
        return FileMetric(metric)
    if metric.endswith(".py"):
        raise InputError(f"Name the function as well as the file: {metric}:function.")
    return _built_in(metric)


@cache
def _built_in(name: str) -> Checked:
    if name not in BUILT_IN:
        raise unknown("metric", name, BUILT_IN)
    return Checked(BUILT_IN[name], name, digest=name)


def named_metrics(specs: Iterable[str]) -> dict[str, Checked]:
    """Metrics under the names that tables show. A user's function gains its file's name if it would clash."""
    specs = list(dict.fromkeys(specs))
    functions = [spec.rpartition(":")[2] for spec in specs]
    metrics = {}
    for spec, function in zip(specs, functions, strict=True):
        # Not all of BUILT_IN: a metric that we add must not rename a user's function.
        clashes = ":" in spec and (function in PAPER + FURTHER or functions.count(function) > 1)
        name = spec.replace("\\", "/").rpartition("/")[2] if clashes else function
        if name in metrics:
            raise InputError(f"Two metrics are both called {name!r}. Rename a file or a function.")
        metrics[name] = get_metric(spec)
    return metrics
