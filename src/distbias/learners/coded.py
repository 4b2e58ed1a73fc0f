"""A table as a tree grows on it: a code for each cell, which is a number's rank or interval, or a label's place.

Code 0 is a gap, or a flag that is false.
"""

from typing import NamedTuple

import numpy as np

from distbias.learners.booleans import Booleans, Encoded

# Where a column's gaps go: with the negation, as in the paper; to the larger side; or as the training gaps teach.
NEGATION, LARGER, LEARNED = range(3)
COLUMN = np.dtype(
    [
        ("top", np.int64),  # the highest code
        ("ranked", np.int64),  # its row of `values`, or -1 if its codes stand for themselves
        ("ordered", np.int64),  # whether its splits are `code ≤ k`, and not `code = k`
        ("gaps", np.int64),
    ]
)


class Coded(NamedTuple):
    codes: np.ndarray  # columns by rows
    columns: np.ndarray  # of COLUMN
    values: np.ndarray  # for each ranked column, the value of each rank

    @classmethod
    def of(cls, table: Encoded, booleans: Booleans, codes: np.ndarray, exact: bool) -> "Coded":
        """Ranks are those of the whole table. That tells nothing of a row left out, as only their order is used."""
        if exact:
            by_column, values, tops = table.ranked
        else:
            by_column, values, tops = codes.T.astype(np.uint32, "C"), np.empty((0, 0)), {}
        ranked = {j: place for place, j in enumerate(tops)}
        widths = np.diff(booleans.first).tolist()
        columns = []
        for j, (_, kind, _) in enumerate(booleans.columns):
            if exact and kind == "gap" and not booleans.as_paper:
                break  # these come last, and the columns that they are about can part their own gaps
            ordered = kind == "numeric" and booleans.thresholds
            gaps = NEGATION if booleans.as_paper or kind == "gap" else LARGER if kind == "flag" else LEARNED
            columns.append((tops.get(j, widths[j]), ranked.get(j, -1), ordered, gaps))
        return cls(by_column, np.array(columns, COLUMN), values)
