"""Columns that mark subjects, such as patients. A learner that meets a subject again only has to recall it."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from distbias.data.names import SUBJECT, WHO, is_named

FEWEST = 10  # values that recur; with fewer, a column that decides the class is an ordinary feature
FEWEST_IF_NAMED = 6


def subject_columns(
    features: pd.DataFrame, y: np.ndarray, left_out: pd.DataFrame, among: Iterable[str]
) -> list[str]:
    """Such columns, the likeliest first: of those left out, and of some features. For those, copies count once."""
    found = [values for _, values in left_out.items() if _marks_subjects(values, y, features)]
    suspects = [name for name in among if _marks_subjects(features[name], y, features)]
    if suspects:
        once = ~features.duplicated().to_numpy()
        distinct = features[once]
        found += [features[name] for name in suspects if _marks_subjects(distinct[name], y[once], distinct)]
    found.sort(key=lambda values: (not is_named(values.name, SUBJECT), -_explained(values, y)))
    return [str(values.name) for values in found]


def fewest_values(name: object) -> int:
    """That must recur in a column of subjects."""
    return 3 if is_named(name, SUBJECT) else FEWEST


def class_counts(codes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Values by classes, for the values that recur. A code of -1 is a gap."""
    recurs = np.bincount(codes + 1) > 1
    recurs[0] = False
    classes = int(y.max()) + 1
    counts = np.bincount((codes + 1) * classes + y, minlength=len(recurs) * classes)
    counts = counts.reshape(-1, classes)[recurs]
    return counts[:, counts.any(axis=0)]


def tells_class(counts: np.ndarray, level: float) -> bool:
    """Pearson's test of independence."""
    statistic, freedom = _chi_squared(counts)
    return bool(freedom and chdtrc(freedom, statistic) < level)


def _chi_squared(counts: np.ndarray) -> tuple[float, int]:
    if not counts.size:
        return 0.0, 0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    values, classes = counts.shape
    return float(((counts - expected) ** 2 / expected).sum()), (values - 1) * (classes - 1)


def _explained(values: pd.Series, y: np.ndarray) -> int:
    """Roughly, the rows whose class a learner could recall from this column."""
    statistic, freedom = _chi_squared(class_counts(pd.factorize(values)[0], y))
    return round(statistic - freedom)


def _marks_subjects(values: pd.Series, y: np.ndarray, features: pd.DataFrame) -> bool:
    counts = class_counts(pd.factorize(values)[0], y)
    if len(counts) < fewest_values(values.name) or not tells_class(counts, 0.01):
        return False
    sizes = counts.sum(axis=1)
    # The chance that two rows differ in class: with the same value, and with any two values.
    mixing = 1 - (counts * (counts - 1)).sum(axis=1) / (sizes * (sizes - 1))
    within = max(mixing.mean(), np.average(mixing, weights=sizes))
    overall = (counts / sizes[:, None]).mean(axis=0)
    between = 1 - overall @ overall
    pure = within <= between / 4
    if is_named(values.name, SUBJECT):
        return len(counts) >= FEWEST_IF_NAMED or (pure and is_named(values.name, WHO))
    if sizes.sum() < len(y) / 5 or within > 0.8 * between or not _beyond_chance(overall, sizes, between):
        return False
    numeric = pd.api.types.is_numeric_dtype(values)
    if numeric and within > between / 20 and (values % 1 > 0).any():  # it takes more to suspect a measurement
        return False
    codes = pd.factorize(values, sort=True)[0]
    # Neighbouring ages mostly share their class, and ids do not, unless they were given out class by class.
    if pure and (not numeric or _neighbours_differ(class_counts(codes, y)) > between / 2):
        return True
    closeness = _closeness(codes, features.drop(columns=values.name, errors="ignore"))
    if pure:
        return int(np.sum(closeness < 1 / 2)) >= max(2, len(closeness) / 3)
    return int(np.sum(closeness < 1 / 3)) >= max(3, len(closeness) / 2)


def _neighbours_differ(counts: np.ndarray) -> float:
    """The chance that two rows with neighbouring values differ in class."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    return float(1 - (shares[:-1] * shares[1:]).sum(axis=1).mean())


def _beyond_chance(overall: np.ndarray, sizes: np.ndarray, between: float) -> bool:
    """Whether unrelated rows would mix the classes under many of the values."""
    mixed = 1 - (overall ** sizes[:, None]).sum(axis=1)
    return bool(mixed.sum() >= 5 and between * (sizes - 1).sum() >= 8)


def _closeness(codes: np.ndarray, features: pd.DataFrame) -> np.ndarray:
    """For each feature: how far apart rows with one value are, as a share of that for neighbouring values."""
    order = np.lexsort((np.random.default_rng(0).random(len(codes)), codes))
    order = order[codes[order] >= 0]
    same = np.diff(codes[order]) == 0
    # Some neighbours of each kind, and some of the features, tell as much as all would.
    within = np.flatnonzero(same)[:: same.sum() // 1000 + 1]
    across = np.flatnonzero(~same)[:: (~same).sum() // 1000 + 1]
    places = np.r_[within, across]
    rows = order[np.r_[places, places + 1]]
    ratios = []
    for _, column in features.iloc[rows, :: features.shape[1] // 30 + 1].items():
        first, second = np.split(pd.factorize(column, sort=True)[0], 2)
        steps = np.abs(first - second)
        apart = steps[len(within) :].mean()
        ratios.append(steps[: len(within)].mean() / apart if apart else 1)
    return np.array(ratios)
