"""Any scikit-learn classifier as a learner."""

from copy import copy
from dataclasses import dataclass, replace
from math import nan
from typing import Any, ClassVar

import numpy as np
from sklearn.base import clone, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import get_routing_for_object

from distbias.errors import InputError
from distbias.learners.base import Learner
from distbias.learners.classifier import Classifier
from distbias.learners.given import GivenTable, Offer
from distbias.learners.rows import Rows
from distbias.learners.training import Training
from distbias.metrics.checked import Checked


@dataclass(frozen=True)
class Foreign(Learner):
    classifier: Any
    takes_metric: tuple[str, ...] = ()  # the parameters in which a benchmark's metric goes
    orders: bool = True  # whether to ask it for more than each row's class

    is_foreign: ClassVar[bool] = True

    @classmethod
    def of(cls, classifier: Any) -> "Foreign":
        if isinstance(classifier, type):
            raise InputError(f"Give an instance, such as {classifier.__name__}(), and not the class.")
        needed = ("fit", "predict", "get_params", "__sklearn_tags__")
        if not all(hasattr(type(classifier), name) for name in needed) or is_regressor(classifier):
            raise InputError(f"{classifier!r} is not a scikit-learn classifier.")
        return cls(clone(classifier))

    @classmethod
    def holding_ours(cls, classifier: Any) -> "Foreign":
        """A pipeline, an ensemble or the like, with our estimators inside."""
        learner = cls.of(classifier)
        names = [f"{name}__metric" for name, part in learner.settings.items() if isinstance(part, Classifier)]
        if isinstance(classifier, Classifier):
            names.append("metric")
        if not names:
            raise InputError(
                "It holds none of distbias's estimators, such as TreeClassifier(), so it takes no metric. "
                "Give it under `baselines`."
            )
        for name, searched in _searched(learner.settings):
            if any(each == name or each.startswith(f"{name}__") for each in names):
                raise InputError(
                    f"It searches over {searched}, so each metric would give the same model. To tune a metric, "
                    "give the search under `baselines`."
                )
        return replace(learner, takes_metric=tuple(names))

    @property
    def settings(self) -> dict[str, Any]:
        return self.classifier.get_params()

    def varied(self, settings: dict[str, Any]) -> "Foreign":
        return replace(self, classifier=clone(self.classifier).set_params(**settings))

    @property
    def cost(self) -> int:
        cost = 8
        for name, value in self.settings.items():
            if name.endswith("n_estimators"):
                cost *= value if isinstance(value, int) and value > 0 else 100
            if name.endswith("cv"):
                cost *= 20
        return cost

    def learn(self, training: Training, metric: Checked) -> Any:
        seed = int(np.random.SeedSequence(training.seed).generate_state(1)[0] // 2)
        changes: dict[str, Any] = dict.fromkeys(self.takes_metric, metric)
        for name, value in self.settings.items():
            if name.endswith("random_state") and value is None:
                changes[name] = seed
            if name.endswith("cv") and getattr(value, "random_state", 0) is None:
                changes[name] = copy(value)
                changes[name].random_state = seed
        return ForeignModel(self, changes, training)


def _searched(settings: dict[str, Any]) -> list[tuple[str, str]]:
    """The parameters that any search within a classifier sets: as the classifier names each, and as the search does."""
    found = []
    for name, grids in settings.items():
        search, _, kind = name.rpartition("__")
        if kind in ("param_grid", "param_distributions"):
            for grid in grids if isinstance(grids, list) else [grids]:
                found += [(f"{search}__estimator__{key}".removeprefix("__"), key) for key in grid]
    return found


class ForeignModel:
    """It is fitted by `predict`, since a classifier may refuse a gap or a label only when it meets one there."""

    def __init__(self, learner: Foreign, changes: dict[str, Any], training: Training) -> None:
        self.learner = learner
        self.changes = changes
        self.training = training
        self.table: GivenTable = training.examples.given

    def predict(self, rows: Rows) -> np.ndarray:
        """On the first form of the table that the classifier takes."""
        forms = self.table.forms
        start = forms.index(self.table.taken.get(self.learner, Offer.GIVEN))
        errors = []
        for form in forms[start:]:
            try:
                predicted = self._fit_and_predict(form, rows.numbers)
            except (ValueError, TypeError) as error:
                errors.append(error)
            else:
                self.table.taken[self.learner] = form
                return self._places(predicted)
        if str(errors[0]) != str(errors[-1]):
            errors[0].add_note(f"With the table as plain numbers: {errors[-1]}")
        raise errors[0]

    def _fit_and_predict(self, form: Offer, test: np.ndarray) -> np.ndarray:
        train = self.training.rows
        self.fitted = clone(self.learner.classifier).set_params(**self.changes)
        if get_tags(self.fitted).input_tags.pairwise:
            X, self.tested = self.table.split_square(train, test)
        else:
            X, self.tested = self.table.split(form, train, test)
        y = self.table.labels[self.training.y[train].astype(np.intp)]
        self.fitted.fit(X, y, **self._groups())
        return np.ravel(self.fitted.predict(self.tested))

    def _groups(self) -> dict[str, np.ndarray]:
        """For a search whose own folds go by groups."""
        if not get_routing_for_object(getattr(self.fitted, "cv", None)).consumes("split", ["groups"]):
            return {}
        groups = self.training.examples.groups
        return {"groups": self.training.rows if groups is None else groups[self.training.rows]}

    def _places(self, predicted: np.ndarray) -> np.ndarray:
        matches = predicted[:, None] == self.table.labels
        strange = predicted[~matches.any(axis=1)]
        if len(strange):
            raise InputError(f"It predicted {strange.tolist()[0]!r}, which is none of the classes.")
        return matches.argmax(axis=1)

    def probability(self, rows: Rows) -> np.ndarray:
        """Of the rows just predicted: what scikit-learn's scorers order them by, or NaN if it gives only classes."""
        if self.learner.orders and hasattr(self.fitted, "decision_function"):
            scores = np.ravel(self.fitted.decision_function(self.tested)).astype(float)
            return scores if self._positive_column() else -scores
        if self.learner.orders and hasattr(self.fitted, "predict_proba"):
            chances = np.asarray(self.fitted.predict_proba(self.tested), float)
            return chances[:, self._positive_column()]
        return np.full(len(rows), nan)

    def _positive_column(self) -> int:
        return list(getattr(self.fitted, "classes_", self.table.labels)).index(self.table.labels[1])

    @property
    def size(self) -> float:
        return _size(self.fitted)


def _size(fitted: Any) -> float:
    """The leaves, rules or literals of all the trees and rules inside; or NaN for another kind of model."""
    if isinstance(fitted, Classifier):
        return fitted.model_.size
    if hasattr(fitted, "get_n_leaves"):
        return fitted.get_n_leaves()
    if isinstance(fitted, Pipeline):
        return _size(fitted.steps[-1][1])
    if hasattr(fitted, "best_estimator_"):
        return _size(fitted.best_estimator_)
    if isinstance(getattr(fitted, "estimators_", None), list):
        return sum(map(_size, fitted.estimators_))
    return nan
