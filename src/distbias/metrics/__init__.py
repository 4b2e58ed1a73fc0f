"""Metrics, and look-up by name. A metric is a function `metric(p, n, P, N) -> score`; higher is better."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache, partial
from importlib import import_module
from math import inf
from pathlib import PureWindowsPath
from pkgutil import iter_modules

from distbias.errors import InputError, unknown
from distbias.metrics.catalogue import CATALOGUE, Metric
from distbias.metrics.checked import Checked
from distbias.metrics.other_names import check_other_names
from distbias.metrics.sides import TwoSided
from distbias.metrics.specs import Spec, member, split
from distbias.metrics.user import FileMetric

# In this order, and then any new file of metrics, which so needs no line here.
for _module in ["further", "unseen", "held_out", *(each.name for each in iter_modules(__path__))]:
    import_module(f"{__name__}.{_module}")

PAPER = ("information_gain", "g_statistic", "gini", "chi_squared", "gain_ratio", "laplace")
# These give an expression and its negation one score, as the impurities do. So a tree asks about one side of a split.
SYMMETRIC = (
    "gain_ratio", "wracc", "accuracy", "odds_ratio", "mantaras", "kappa", "g_mean", "s_bayesian",
    "collective_strength", "goodman_kruskal", "uncertainty", "linkage",
)  # fmt: skip
BUILT_IN = {name: CATALOGUE[name].function for name in (*PAPER, *CATALOGUE)}


def get_metric(metric: str | Metric) -> Checked:
    """Look a metric up, and check it.

    Parameters
    ----------
    metric : str or callable
        A built-in name, ``"file.py:function"``, or a function of ``(p, n, P, N)``. A name may have
        arguments, which pick one member of a family: ``"m_estimate(m=5)"``, ``"file.py:tsallis(q=2.5)"``. They
        are literals, and nothing is evaluated.

    Returns
    -------
    callable
        The metric as a vectorised function, which raises `InputError` rather than return NaN.

    Examples
    --------
    >>> float(get_metric("laplace")(7, 1, 100, 100))
    0.8
    >>> float(get_metric("m_estimate(m=12)")(7, 1, 100, 100))
    0.65
    """
    if isinstance(metric, Checked):
        return metric
    if callable(metric):
        return _of_function(metric)
    if not isinstance(metric, str):
        raise InputError(f"A metric is a name or a function of (p, n, P, N), not {metric!r}.")
    if split(metric).file:
        return FileMetric(metric)
    if metric.endswith(".py"):
        raise InputError(f"Name the function as well as the file: {metric}:function.")
    return _built_in(split(metric))


def metric_names() -> list[str]:
    """The names of the built-in metrics, the paper's six first.

    Examples
    --------
    >>> metric_names()[:3]
    ['information_gain', 'g_statistic', 'gini']
    """
    return list(BUILT_IN)


_latest: list[Checked] = []


def _of_function(function: Metric) -> Checked:
    """The checks take longer than a small tree does, so fit after fit with one function repeats only the first."""
    for latest in _latest:
        if latest.function is function and latest.is_unchanged():
            return copy(latest)  # so that nothing which was kept of its scores is found again
    checked = Checked(function, _name_of(function))
    _latest[:] = [copy(checked)]
    return checked


def _name_of(function: Metric) -> str:
    if isinstance(function, TwoSided) and not hasattr(function, "__name__"):
        return _name_of(function.measure)
    if isinstance(function, partial):
        listed = ", ".join(f"{name}={value!r}" for name, value in function.keywords.items())
        return f"{_name_of(function.func)}({listed})"
    return getattr(function, "__name__", type(function).__name__)


@cache
def _built_in(spec: Spec) -> Checked:
    if spec.function not in BUILT_IN:
        check_other_names(spec.function)
        raise unknown("metric", spec.function, BUILT_IN)
    function, name = member(BUILT_IN[spec.function], spec)
    for key, value in getattr(function, "arguments", {}).items():
        if type(value) not in (int, float) or not 0 <= value < inf:
            raise InputError(f"In {name}, {key} must be a number, 0 or more.")
    metric = Checked(function, name, digest=name, lasting=True)
    metric.convex = CATALOGUE[spec.function].family == "impurity"
    metric.symmetric = metric.convex or spec.function in SYMMETRIC
    return metric


Metrics = Iterable[str | Metric] | Mapping[str, str | Metric]


def checked_metrics(metrics: Metrics) -> dict[str, Checked]:
    """A caller's list or dict of metrics, by name. Those that share a name, such as lambdas, are numbered."""
    if isinstance(metrics, str) or not isinstance(metrics, Iterable):
        raise InputError(f"Give a list of metrics, such as ['gini', 'laplace'], and not {metrics!r}.")
    if isinstance(metrics, Mapping):
        found = {str(name): get_metric(metric) for name, metric in metrics.items()}
    else:
        checked = [get_metric(metric) for metric in metrics]
        names = [metric.name for metric in checked]
        found = {}
        for place, (name, metric) in enumerate(zip(names, checked, strict=True), start=1):
            shown = name if names.count(name) == 1 else f"{name} ({names[:place].count(name)})"
            found[shown] = metric
    if not found:
        raise InputError("The list of metrics is empty.")
    return found


def _source(metric: Checked) -> str:
    return metric.source_digest if isinstance(metric, FileMetric) else metric.name


def from_files(metrics: Mapping[str, Checked]) -> dict[str, FileMetric]:
    return {name: metric for name, metric in metrics.items() if isinstance(metric, FileMetric)}


def named_metrics(specs: Iterable[str]) -> dict[str, Checked]:
    """Metrics under the names that tables show. A user's function gains its file's name if it would clash."""
    found = [(split(spec), get_metric(spec)) for spec in dict.fromkeys(specs)]
    metrics: dict[str, Checked] = {}
    for (file, function, _), metric in found:
        elsewhere = any(other.function == function and other.file != file for other, _ in found)
        clashes = function in BUILT_IN or elsewhere
        name = f"{PureWindowsPath(file).name}:{metric.name}" if file and clashes else metric.name
        if name in metrics and _source(metrics[name]) != _source(metric):
            raise InputError(f"Two metrics are both called {name!r}. Rename a file or a function.")
        metrics[name] = metric
    return metrics
