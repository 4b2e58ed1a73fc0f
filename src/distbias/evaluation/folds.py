"""Stratified folds, and what a data set needs to have them."""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from distbias.data.domain import Domain
from distbias.errors import InputError, InputWarning
from distbias.geometry.plane import check_totals
from distbias.words import counted


def check_size(name: str, domain: Domain, folds: int) -> None:
    P, N = domain.totals
    if min(P, N) < 3 or max(P, N) < folds:
        raise InputError(
            f"{name} has {P} positive and {N} negative examples. Cross-validation with {folds} folds needs "
            f"at least 3 of each class and {folds} of one."
        )
    check_totals((P, N))
    check_groups(name, domain, folds)


def check_groups(name: str, domain: Domain, folds: int) -> None:
    if domain.groups is None:
        return
    count = len(pd.unique(domain.groups))
    by_class = pd.Series(domain.groups).groupby(domain.y).agg(["nunique", "size"])
    fewest, rows = by_class.loc[by_class["nunique"].idxmin()]
    if count < folds or fewest < 3:
        raise InputError(
            f"{name} has {count} groups (subjects, or rows with their copies), and one class occurs in "
            f"{fewest} of them. Cross-validation with {folds} folds needs at least {folds} groups, and each "
            "class in 3. Fewer folds need fewer groups."
        )
    # Some folds would be full of that class and others without it, which alone moves every score far from chance.
    if domain.subjects is None and fewest < folds and rows > max(2 * fewest, len(domain.y) / folds):
        raise InputError(
            f"{name} has a class whose {rows} rows are copies of only {fewest}, too few to share among {folds} "
            "folds. Drop the copies. To balance the classes, weight them, or draw again within a pipeline."
        )


def own_folds(name: str, domain: Domain, given: Any) -> np.ndarray:
    """A user's folds, checked. They may part no subject, and a copy of a row moves to the fold of the first."""
    fold_of = np.atleast_2d(given)
    if fold_of.shape[1:] != domain.y.shape or fold_of.dtype.kind not in "iu" or fold_of.min() < -1:
        raise InputError(
            f"The folds of {name!r} must be whole numbers from -1, for its {len(domain.y)} rows."
        )
    if domain.subjects is not None:
        first = _first_of_group(domain.subjects)
        parted = np.flatnonzero((fold_of != fold_of[:, first]).any(axis=0))
        if len(parted):
            raise InputError(
                f"The folds of {name!r} part the rows of a subject, such as rows {first[parted[0]]} and "
                f"{parted[0]}, so a learner would only recall it. Keep each group in one fold."
            )
    if domain.groups is not None:
        together = fold_of[:, _first_of_group(domain.groups)]
        moved = int((together != fold_of).any(axis=0).sum())
        if moved:
            notice = (
                f"{name}: your folds part copies of a row, so {counted(moved, 'row')} moved to another fold."
            )
            warnings.warn(notice, InputWarning, stacklevel=3)
        fold_of = together
    count = fold_of.max() + 1
    for each in fold_of:
        if not count or len(np.unique(each[each >= 0])) < count or len(np.unique(each)) < 2:
            raise InputError(
                f"Each repeat of {name!r} needs the same folds, from 0, and rows outside each of them."
            )
    return fold_of.astype(np.int32)


def _first_of_group(groups: np.ndarray) -> np.ndarray:
    _, first, place = np.unique(groups, return_index=True, return_inverse=True)
    return first[place]


def stratified_folds(
    y: np.ndarray, groups: np.ndarray | None, folds: int, seed: int, repeats: int = 1
) -> np.ndarray:
    """The fold of each row, in each repeat."""
    if y.dtype == bool and len(y) * repeats <= 10**6:  # a study asks for the same folds again and again
        subjects = None if groups is None else pd.factorize(groups)[0].tobytes()
        return _remembered_folds(y.tobytes(), subjects, folds, seed, repeats).copy()
    return _folds(y, groups, folds, seed, repeats)


@lru_cache(maxsize=512)
def _remembered_folds(y: bytes, groups: bytes | None, folds: int, seed: int, repeats: int) -> np.ndarray:
    subjects = None if groups is None else np.frombuffer(groups, np.intp)
    return _folds(np.frombuffer(y, bool), subjects, folds, seed, repeats)


def _folds(y: np.ndarray, groups: np.ndarray | None, folds: int, seed: int, repeats: int) -> np.ndarray:
    if groups is None:
        return _row_folds(y, folds, seed, repeats)
    generator = np.random.default_rng(seed)
    return np.array([_group_folds(y, groups, folds, generator) for _ in range(repeats)])


def _row_folds(y: np.ndarray, folds: int, seed: int, repeats: int) -> np.ndarray:
    from sklearn.model_selection import RepeatedStratifiedKFold

    splitter = RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=seed)
    fold_of = np.empty((repeats, len(y)), np.int32)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # zoo has 5 positives for 10 folds
        for i, (_, test) in enumerate(splitter.split(y, y)):
            fold_of[i // folds, test] = i % folds
    return fold_of


def _group_folds(y: np.ndarray, groups: np.ndarray, folds: int, generator: np.random.Generator) -> np.ndarray:
    """Deal the groups out, roughly the largest first, each to the fold that has least of its classes.

    scikit-learn's StratifiedGroupKFold can leave a fold empty, or a rare class all in one fold.
    """
    groups = pd.factorize(groups)[0]
    classes = pd.factorize(y)[0]
    shares = np.zeros((groups.max() + 1, classes.max() + 1))
    np.add.at(shares, (groups, classes), 1 / np.bincount(classes)[classes])
    held = np.zeros((folds, shares.shape[1]))
    fold_of = np.empty(len(shares), np.int32)
    largest = shares.max(axis=1)
    weights = shares + 1e-9 * largest[:, None]
    for group in np.argsort(-largest * generator.uniform(0.5, 1.5, len(shares))):
        fold_of[group] = (held @ weights[group]).argmin()
        held[fold_of[group]] += shares[group]
    return fold_of[groups]
