"""The tests across data sets, for anyone's scores."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from distbias.errors import InputError, InputWarning, unknown
from distbias.evaluation.arguments import check_alpha
from distbias.learners.inputs import plain_table
from distbias.stats.ranks import Ranking, ranking
from distbias.words import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Ranks(Ranking):
    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The critical-difference plot. It joins just the pairs that `pairs` does not show to differ."""
        from distbias.plots.ranks import plot_ranks

        return plot_ranks(self, ax)


def ranks(scores: Any, *, control: Any = None, alpha: float = 0.05, higher_is_better: bool = True) -> Ranks:
    """Rank some methods across data sets, and test their differences, after Demšar (2006).

    Parameters
    ----------
    scores : DataFrame
        A row for each data set, and a column for each method. A method that has no scores is left out with a
        warning, and then so is a data set that lacks one.
    control : str, optional
        Test only this method against each other, which has more power than testing all pairs.
    alpha : float
        The accepted chance of any false finding.
    higher_is_better : bool
        False for errors, sizes and times.

    Returns
    -------
    Ranks
        Print it to read it. It has the mean ``ranks``, Friedman's ``pvalue`` and Nemenyi's ``critical_difference``.
        Its ``pairs`` are Wilcoxon's tests with Holm's adjustment, in which ``gap`` is how much better the first is
        on average. ``plot(ax=None)`` draws the critical-difference plot, and returns the Axes. That plot joins
        just the pairs that those tests do not show to differ: by a bar, or by a dashed arc where a bar would
        take in a pair that differs.

    Examples
    --------
    >>> scores = pd.DataFrame({"old": [70, 81, 64, 90, 77, 58], "new": [74, 82, 69, 92, 80, 64]})
    >>> ranks(scores).pairs[["a", "b", "wins", "losses", "significant"]].to_numpy().tolist()
    [['old', 'new', 0, 6, True]]
    """
    check_alpha(alpha)
    table = comparable(_checked(scores))
    if table.shape[1] < 2:
        raise InputError("Ranking needs the scores of at least two methods, each in a column.")
    control = getattr(control, "__name__", control)
    if control is not None and control not in table:
        raise unknown("control", control, table)
    return Ranks(**vars(ranking(table if higher_is_better else -table, alpha, control)))


def _checked(scores: Any) -> pd.DataFrame:
    try:
        table = pd.DataFrame(plain_table(scores))
    except ValueError as error:
        raise InputError(f"Give the scores as a frame of data sets by methods: {error}") from error
    if table.columns.has_duplicates:
        raise InputError(f"Two methods are called {table.columns[table.columns.duplicated()][0]!r}.")
    if table.index.has_duplicates:
        raise InputError(
            f"The data set {table.index[table.index.duplicated()][0]!r} has several rows, which the tests would "
            "take as independent. Give each its mean: scores.groupby(level=0).mean()."
        )
    table = table.infer_objects()
    for name, values in table.items():
        if values.notna().any() and (values.dtype.kind not in "iuf" or np.isinf(values).any()):
            raise InputError(
                f"Column {name!r} must hold finite numbers. If it names the data sets, make it the index."
            )
    return table.set_axis(table.columns.to_flat_index(), axis=1).astype(float)


def comparable(scores: pd.DataFrame) -> pd.DataFrame:
    """Without the methods that have no score, and then without the data sets that lack one."""
    complete = scores.dropna(axis=1, how="all").dropna()
    if complete.empty:
        raise InputError("No data set has a score for every method.")
    lacking = [*scores.columns.drop(complete.columns), *scores.index.drop(complete.index)]
    if lacking:
        notice = f"The ranks leave out {listed(map(repr, lacking))}, for lack of a score."
        warnings.warn(notice, InputWarning, stacklevel=3)
    return complete
