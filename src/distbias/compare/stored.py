"""Models from `compare --save` that were stored without their parsing name this module."""

from typing import Any

import numpy as np

from distbias.compare.parsing import Parsing
from distbias.compare.reread import Labels
from distbias.compare.target import Target
from distbias.learners.booleans import Column
from distbias.learners.columns import Columns
from distbias.tables.cells import MARKERS, fold
from distbias.tables.reading import Form


class FileColumns:
    columns: list[Column]
    gaps: tuple[int, ...]
    missing: tuple[str, ...]

    def upgrade(self, model: Any) -> None:
        """Nothing is known of their units or decimal marks, so they take numbers as they come."""
        features: dict[str, Form | Labels] = {}
        for j, (name, kind, labels) in enumerate(self.columns):
            lost = [label for label in labels if fold(label) in MARKERS | {"none"}]
            sure = len(lost) == 1 and j not in self.gaps
            features[name] = Form() if kind == "numeric" else Labels(labels, tuple(lost) if sure else ())
        negative, positive = map(str, model.classes_)
        joined = " or " in negative or negative == f"not {positive}"
        model.columns_ = Columns(self.columns, self.gaps)
        target = Target(Labels((negative, positive)), np.array(model.classes_), joined, self.missing)
        Parsing(features, target).give_to(model)
