"""A stored model meets rows that pandas has read, where it was fitted on rows that we read."""

import io
from dataclasses import dataclass

import numpy as np
import pandas as pd

from distbias.learners.booleans import Encoded
from distbias.learners.columns import Columns
from distbias.learners.labels import as_label
from distbias.tables.cells import ANY_GAP, BLANKS, MARKERS, fold


@dataclass
class FileColumns(Columns):
    """Columns whose gaps are what they were in the file: `?` is one, and the label None is not."""

    missing: tuple[str, ...] = ()  # what --missing named

    def is_plain(self, X: pd.DataFrame | np.ndarray) -> bool:
        return False  # even a number may stand for a gap

    def encode(self, X: pd.DataFrame | np.ndarray) -> Encoded:
        table = pd.DataFrame(X)
        return super().encode(
            pd.DataFrame({j: self._reread(j, table.iloc[:, j]) for j in range(table.shape[1])})
        )

    def _reread(self, j: int, values: pd.Series) -> pd.Series:
        _, kind, labels = self.columns[j]
        words = ANY_GAP if kind == "numeric" else BLANKS | MARKERS
        gaps = words.union(map(fold, self.missing)).difference(map(fold, labels))
        are_gaps = [value for value in values.dropna().unique() if fold(as_label(value)) in gaps]
        if kind == "numeric":  # by value, so that -999.0 covers -999
            are_gaps += pd.to_numeric(list(self.missing), errors="coerce").tolist()
        lost = [label for label in labels if fold(label) in MARKERS | {"none"}]  # pandas makes gaps of these
        if len(lost) == 1 and j not in self.gaps:
            values = values.astype(object).where(values.notna(), lost[0])
        return values.mask(values.isin(are_gaps))


def as_pandas_reads(classes: tuple[str, str]) -> np.ndarray:
    """So that predictions equal the user's own column, where that holds numbers or booleans."""
    row = pd.DataFrame([classes]).to_csv(index=False)
    values = pd.read_csv(io.StringIO(row), keep_default_na=False).astype(object).iloc[0]
    return values.infer_objects().to_numpy() if values.nunique() == 2 else np.array(classes, object)
