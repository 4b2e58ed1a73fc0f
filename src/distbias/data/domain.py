"""A data set as cross-validation takes it."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from distbias.data import leaks
from distbias.data.copies import join_copies
from distbias.data.domains import load_domain
from distbias.errors import InputError, about
from distbias.learners.base import Learner
from distbias.learners.columns import Columns
from distbias.learners.inputs import any_classes, check_two, plain_table
from distbias.learners.training import Examples, Training
from distbias.words import counted


@dataclass
class Domain:
    X: Any  # as it was given
    y: np.ndarray  # of two classes, whether each row has the later; of more, the place of each row's
    classes: tuple[str, str]  # in words: the negative class, then the positive
    groups: np.ndarray | None = None  # a number for each row: rows with the same one share a fold
    mark_gaps: bool = False  # whether "is missing" is a boolean
    # The classes as they were given.
    labels: np.ndarray = field(default_factory=lambda: np.array([False, True]))
    subjects: np.ndarray | None = None  # the groups, before copies of rows joined them
    summary: str = ""  # of the groups that were found, and not given

    @classmethod
    def of(
        cls, X: Any, y: Any, groups: Any = None, keep: Collection[str] = (), search: bool = True
    ) -> "Domain":
        """The one way into an evaluation. No subject and no copy of a row can then be on both sides of a fold.

        `keep` names the columns that are features, whatever they look like. `search` is for subjects.
        """
        rows = X.shape[0] if hasattr(X, "shape") else len(X)
        labels, given = any_classes(y, rows)
        if len(labels) < 2:
            raise InputError(f"A comparison needs two classes, and y has {counted(len(labels), 'label')}.")
        classes = given == labels[1] if len(labels) == 2 else pd.Index(labels).get_indexer(given)
        labels = np.asarray(pd.Series(labels).infer_objects())
        read = getattr(y, "attrs", {}) | getattr(X, "attrs", {})  # what `read_table` knew
        keep = {*keep, *read.get("keep", ())}
        features = _features(X, rows)
        left_out = leaks.left_out_columns(X, y)
        if groups is not None:
            subjects = leaks.given_subjects(groups, rows)
        elif read.get("subjects") in left_out:
            subjects = leaks.Subjects(leaks.numbered(left_out[read["subjects"]]))
        elif search:
            subjects = leaks.find_subjects(features, classes, left_out, keep, read.get("subjects"))
        else:
            subjects = leaks.Subjects()
        if subjects.numbers is not None:
            leaks.check_groups(features, classes, subjects.numbers, keep)
        identifiers = leaks.harmless_identifiers(features, classes, keep)
        # A copy that was given a new number is still a copy.
        compared = features.drop(columns=identifiers) if 0 < len(identifiers) < features.shape[1] else X
        joined, copies = join_copies(compared, classes, subjects.numbers)
        if subjects.summary and not copies:  # an index also repeats where rows were copied
            _, copies = join_copies(compared, classes, None)
        summary = f"{subjects.summary} {copies}".strip()
        words = str(labels[0]), str(labels[-1])
        return cls(X, classes, words, joined, True, labels, subjects.numbers, summary)

    @classmethod
    def as_paper(cls, X: pd.DataFrame, y: pd.Series) -> "Domain":
        """One of the paper's own domains, by its protocol: no rows are grouped, and no gaps are marked."""
        return cls(X, y.to_numpy(dtype=bool), _in_words(y))

    @property
    def totals(self) -> tuple[int, int]:
        return int(self.y.sum()), int((~self.y).sum())

    @cached_property
    def examples(self) -> Examples:
        X = plain_table(self.X)
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, dtype=None, ensure_all_finite=False)
        return Examples(Columns.of(X, self.mark_gaps).encode(X), self.y, self.groups)

    @cached_property
    def digest(self) -> str:
        """Of the content alone: a renamed or resaved file has the same one."""
        table = self.examples.table
        digest = hashlib.sha256(repr([(column.kind, column.values) for column in table.columns]).encode())
        for array in (self.y, table.codes.T, *table.numbers.values(), self.groups):
            if array is not None:
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def take(self, rows: np.ndarray) -> "Domain":
        groups = None if self.groups is None else self.groups[rows]
        subjects = None if self.subjects is None else self.subjects[rows]
        return replace(self, X=self.X.iloc[rows], y=self.y[rows], groups=groups, subjects=subjects)

    def one_of_each_group(self) -> "Domain":
        """Rows that stand or fall alone, for work that draws rows."""
        if self.groups is None:
            return self
        first = np.unique(self.groups, return_index=True)[1]
        return replace(self.take(np.sort(first)), groups=None, subjects=None)

    def whole(self, learner: Learner, seed: int = 0) -> Training:
        """All of the rows as one training set."""
        return Training(self.examples, np.arange(len(self.y)), learner.preparation, seed)


def as_domain(name: str, given: Any, keep: Collection[str] = ()) -> Domain:
    """A data set of two classes: from a bundled name, from (X, y), or from (X, y, groups)."""
    if isinstance(given, Domain):
        return given
    if isinstance(given, str):
        X, y = load_domain(given)
        return replace(Domain.of(X, y, search=False), classes=_in_words(y))  # none of them has subjects
    if not isinstance(given, tuple | list) or len(given) not in (2, 3):
        raise InputError(f"Give the data set {name!r} as (X, y), as (X, y, groups), or by a bundled name.")
    X, y, *groups = given
    with about("data set", name):
        domain = Domain.of(X, y, groups[0] if groups else None, keep, search=not groups)
        check_two(domain.labels)
    return domain


def _in_words(y: pd.Series) -> tuple[str, str]:
    return f"not {y.name}", str(y.name)


def _features(X: Any, rows: int) -> pd.DataFrame:
    """The columns, named by text, in a form that can be searched. Texts, images and sparse matrices have none."""
    table = plain_table(X)
    if sparse.issparse(table) or np.ndim(table) != 2:
        return pd.DataFrame(index=range(rows))
    if not isinstance(table, pd.DataFrame):
        table = pd.DataFrame(table, copy=False).add_prefix("x")
    table = table.infer_objects().set_axis(list(map(str, table)), axis=1).reset_index(drop=True)
    while table.columns.has_duplicates:
        table.columns = table.columns.where(~table.columns.duplicated(), table.columns + "'")
    for name in table.columns[table.dtypes == np.object_]:  # a cell may hold anything, such as a list
        table[name] = table[name].map(str, na_action="ignore")
    table.attrs = {}  # or pandas copies them with each column
    return table
