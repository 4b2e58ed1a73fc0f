"""Rows that stand in a table more often than chance explains. Across folds, a learner is tested on what it saw."""

from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

MOST_PARTS = 64  # a wider table's columns are taken together, in runs
TOO_COARSE = 12  # distinct rows; among so few, copies cannot be told from a pattern
FEW = 20  # values of a coarse column, or distinct rows that could all recur alike by chance


def join_copies(X: Any, y: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray | None, str]:
    """Groups in which copies of a row stay together, and a sentence that says so. Without copies, nothing changes."""
    originals = _originals(X, y)
    if originals is None:
        return groups, ""
    rows = np.arange(len(originals))
    copies = np.count_nonzero(originals != rows)
    if groups is None:
        joined = pd.factorize(originals)[0]
    else:
        size = groups.max() + 1
        links = sparse.coo_array((np.ones(len(rows)), (groups, groups[originals])), (size, size))
        count, component = connected_components(links, directed=False)
        if count == size:
            return groups, ""
        joined = component[groups]
    return joined, (
        f"Copies of an earlier row make up {copies:,} of the {len(rows):,} rows, which chance does not explain. "
        "A row and its copies share a fold."
    )


def _originals(X: Any, y: np.ndarray) -> np.ndarray | None:
    """For each row, the first one like it; or None if chance explains the rows that recur."""
    parts = _hashes(X)
    kinds = pd.factorize(parts.sum(axis=0))[0]
    counts = np.bincount(kinds)
    if len(counts) == len(kinds):
        return None
    first = np.unique(kinds, return_index=True)[1]
    for label in np.unique(y):
        in_class = np.bincount(kinds[y == label], minlength=len(counts))
        if _was_drawn_again(in_class, counts - in_class):
            return first[kinds]
    # What fills over a tenth of a table is a common case, such as a row of zeros, and no fold could hold it.
    common = counts[kinds] > max(len(kinds) / 10, 10)
    counts = counts[np.unique(kinds[~common])]
    if not (counts > 1).any() or _is_chance(parts[:, ~common], counts):
        return None
    return np.where(common, np.arange(len(kinds)), first[kinds])


def _was_drawn_again(in_class: np.ndarray, in_others: np.ndarray) -> bool:
    """Whether a class was blown up from a few rows. For each distinct row, the arguments say how often it stands.

    Such a class is piled up on some rows, and absent from many. So is one that coarse features decide, but that
    takes the place of the other classes in its rows, where copies stand beside them.
    """
    own = in_class[in_class > 0]
    others = in_others[in_others > 0]
    if len(in_class) <= TOO_COARSE or len(own) >= len(others):
        return False
    piled = np.median(own) >= 2 and own.mean() > 1.3 * others.mean()
    absent = in_others[in_class == 0].sum() > others.sum() / 5
    met = np.mean(in_others[in_class > 0] > 0)  # the share of its rows in which the others stand too
    met_by_chance = others[others > 1].sum() / others.sum()
    return bool(piled and absent and met >= 0.6 * met_by_chance - 0.15)


def _is_chance(parts: np.ndarray, counts: np.ndarray) -> bool:
    """`counts` says how often each distinct row stands.

    Rows that meet by chance would meet about as often if some columns were shuffled against the others. True
    copies are parted by any such shuffle. Several runs of columns are tried, since some depend on the others.
    """
    rows = parts.shape[1]
    distinct = len(counts)
    values = [len(pd.unique(part)) for part in parts]
    ways = prod(values)  # to fill a row
    stacked = distinct > FEW and np.gcd.reduce(counts) > 1  # as when a whole table stands twice
    if stacked and (max(values) > FEW or ways > 2 * distinct):
        return False
    if ways <= rows:
        return True
    whole = parts.sum(axis=0)
    repeats = rows / distinct - 1  # for each distinct row
    for run, shares in _varied_runs(parts):
        shuffled = rows / _distinct_if_shuffled(_counts(whole - run), shares) - 1
        # The share of repeats that the shuffle leaves is near 1 by chance, and near `agree` for copies.
        agree = shares @ shares
        if shuffled / repeats > max(np.sqrt(agree), 0.4):
            return True
    return False


def _varied_runs(parts: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Short runs of columns on which two rows often differ: the hash of each, and the shares of its values."""
    for start in range(0, len(parts), len(parts) // 20 + 1):
        run = np.zeros(parts.shape[1], np.uint64)
        for part in np.roll(parts, -start, axis=0):
            run = run + part
            shares = _counts(run) / len(run)
            if shares @ shares < 0.55:
                yield run, shares
            if shares @ shares < 0.1:
                break


def _distinct_if_shuffled(sizes: np.ndarray, shares: np.ndarray) -> float:
    """The expected number of distinct rows, if groups of these sizes drew values with these shares."""
    size, groups = np.unique(sizes, return_counts=True)
    share, values = np.unique(shares, return_counts=True)
    drawn = 1 - (1 - share) ** size[:, None]
    return float(groups @ drawn @ values)


def _counts(hashes: np.ndarray) -> np.ndarray:
    return np.bincount(pd.factorize(hashes)[0])


def _hashes(X: Any) -> np.ndarray:
    """Parts by rows. A part is a column or a run of them, and sums of parts stand for their values together."""
    if sparse.issparse(X):
        columns = np.arange(X.shape[1])
        weights = np.random.default_rng(0).random(len(columns))
        X = (X @ sparse.csr_array((weights, (columns, columns * MOST_PARTS // len(columns))))).toarray()
    elif hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if not isinstance(X, pd.DataFrame):
        X = np.asarray(X, dtype=None if hasattr(X, "shape") else object)
        X = pd.DataFrame(X.reshape(len(X), -1), copy=False)
    parts = np.zeros((min(X.shape[1], MOST_PARTS), len(X)), np.uint64)
    generator = np.random.default_rng(0)
    for j, (_, column) in enumerate(X.items()):
        codes = pd.factorize(column.map(repr) if column.dtype == object else column)[0] + 1
        marks = generator.integers(2**64, size=codes.max() + 1, dtype=np.uint64)
        parts[j * len(parts) // X.shape[1]] += marks[codes]
    return parts
