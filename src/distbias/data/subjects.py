"""Columns that mark subjects whose rows share a class. A learner that meets a subject again only has to recall it."""

import re

import numpy as np
import pandas as pd

SUBJECT = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|uuid)|id[\W_].*|[psu]id|(?:subject|subj|patient|participant|person|user|customer|client|"
    r"employee|member|student|speaker|household|animal|donor|account)[\W_]?(?:id|no\.?|nr\.?|num|number|code|name)?)"
    r"|.*[a-z](?:Id|ID)"
)
FEWEST = 10  # values that recur; with fewer, a column that decides the class is an ordinary feature
FEWEST_IF_NAMED = 6


def subject_columns(X: pd.DataFrame, y: np.ndarray, others: pd.DataFrame) -> list[str]:
    """Such columns among the features and the `others`, those with most values first. Copies count once."""
    once = ~X.duplicated().to_numpy()
    X = X[once]
    y = y[once]
    others = others[once]
    columns = dict(others.items()) | dict(X.items())
    found = [name for name, values in columns.items() if _marks_subjects(values, y, X)]
    return sorted(found, key=lambda name: (not SUBJECT.fullmatch(name), -columns[name].nunique()))


def _marks_subjects(values: pd.Series, y: np.ndarray, X: pd.DataFrame) -> bool:
    named = bool(SUBJECT.fullmatch(str(values.name)))
    codes = pd.factorize(values, sort=True)[0]
    sizes = np.bincount(codes + 1)[1:]
    positives = np.bincount(codes + 1, y)[1:]
    recurs = sizes > 1
    if recurs.sum() < (FEWEST_IF_NAMED if named else FEWEST) or sizes[recurs].sum() < len(y) / 5:
        return False
    sizes = sizes[recurs]
    positives = positives[recurs]
    shares = positives / sizes
    # The chance that two rows differ in class: with the same value, and with any two values.
    mixing = 2 * positives * (sizes - positives) / (sizes * (sizes - 1))
    within = max(mixing.mean(), np.average(mixing, weights=sizes))
    between = _differ(shares.mean(), shares.mean())
    if within > between / 4 or not _beyond_chance(shares.mean(), sizes, between):
        return False
    if named or not pd.api.types.is_numeric_dtype(values):
        return True
    if within > between / 20 and (values % 1 > 0).any():  # it takes more to suspect a measurement
        return False
    # Neighbouring ages mostly share their class, and ids do not, unless they were given out class by class.
    beside = _differ(shares[:-1], shares[1:])
    return beside > between / 2 or _rows_are_alike(codes, X.drop(columns=values.name, errors="ignore"))


def _differ(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.mean(a * (1 - b) + b * (1 - a)))


def _beyond_chance(share: float, sizes: np.ndarray, between: float) -> bool:
    """Whether unrelated rows would mix the classes under many of the values."""
    mixed = 1 - share**sizes - (1 - share) ** sizes
    return bool(mixed.sum() >= 5 and between * (sizes - 1).sum() >= 8)


def _rows_are_alike(codes: np.ndarray, X: pd.DataFrame) -> bool:
    """Whether, in most features, rows with one value are far closer than rows with neighbouring values."""
    order = np.lexsort((np.random.default_rng(0).random(len(codes)), codes))
    same = np.diff(codes[order]) == 0
    closer = []
    for _, column in X.items():
        steps = np.abs(np.diff(pd.factorize(column, sort=True)[0][order]))
        closer.append(steps[same].mean() < steps[~same].mean() / 2)
    return sum(closer) >= max(2, len(closer) / 3)
