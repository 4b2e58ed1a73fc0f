"""The chosen model, as the user gets it: in words, and in a file."""

import pickle
from pathlib import Path

from distbias import folder as output
from distbias.compare.choice import Choice
from distbias.compare.findings import Findings
from distbias.compare.parsing import Parsing
from distbias.errors import InputError
from distbias.learners.estimators import TreeClassifier
from distbias.tables import Table


class ChosenModel:
    def __init__(self, found: Findings, choice: Choice | None) -> None:
        domain = found.domain
        if choice is None:
            self.estimator = TreeClassifier(min_leaf=len(domain.y)).fit(domain.X, domain.y)  # one leaf
            self.words = f"always {found.majority}"
        else:
            self.estimator = found.fitted(choice.learner, choice.metric)
            self.words = self.estimator.describe(domain.classes, coverage=True)

    def save(self, path: Path, table: Table) -> None:
        Parsing.of(table).give_to(self.estimator)
        output.write(path.parent, {path.name: pickle.dumps(self.estimator)})


def check_room(path: Path, taken: list[Path]) -> None:
    """Before any work: the model replaces nothing but one that we saved, and that has not changed."""
    if path.resolve() in [each.resolve() for each in taken]:
        raise InputError(
            f"--save {path} is where the report goes. Choose another name, such as model.joblib."
        )
    if output.foreign(path.parent, [path.name]):
        raise InputError(f"--save would replace {path}, which distbias did not write. Choose another name.")
    output.check(path.parent, [])
