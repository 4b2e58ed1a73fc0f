"""What makes a learner a scikit-learn classifier: the checks of its settings, its input and its output."""

from functools import cache
from math import inf
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from distbias.errors import InputError, as_input_errors, unknown
from distbias.learners import SETTINGS
from distbias.learners.base import Learner, Reseeded
from distbias.learners.columns import Columns
from distbias.learners.inputs import any_classes, check_two, plain_table, row_weights
from distbias.learners.rows import Rows
from distbias.learners.rule import Rule
from distbias.learners.settings import check_settings
from distbias.learners.training import Examples, Training
from distbias.metrics import Metric, get_metric


class Classifier(ClassifierMixin, BaseEstimator):
    metric: str | Metric
    model_: Any
    # A model from `compare --save` reads rows as its file was read, and its positive class may sort first.
    parsing_: Any = None
    positive_ = 1
    class_weight: Any = None

    def __init_subclass__(cls, **options: Any) -> None:
        """In a subclass's docstring, {name} stands for that setting's description."""
        super().__init_subclass__(**options)
        for name, each in SETTINGS.items():
            cls.__doc__ = cls.__doc__ and cls.__doc__.replace(
                f"{{{name}}}", f"{each.metadata['description']}."
            )

    @classmethod
    @cache
    def _get_param_names(cls) -> list[str]:
        """Each fit asks twice, and reading the signature takes a twentieth of a small one."""
        return super()._get_param_names()

    def _learner(self, settings: dict[str, Any]) -> Learner:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from a DataFrame or an array, and labels of two classes."""
        return self._fit(X, y)

    def _fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A fit that fails leaves the earlier model whole."""
        before = dict(vars(self))
        try:
            self._learn(X, y, sample_weight)
        except BaseException:
            self.__dict__ = before
            raise
        return self

    def _learn(self, X: Any, y: Any, sample_weight: Any) -> None:
        settings = self._checked_settings()
        metric = get_metric(self.metric)
        seed = getattr(self, "random_state", 0)
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        if self.parsing_:
            del self.parsing_, self.positive_
        X = self._table(X, reset=True)
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        for_many = f"For all of them, use sklearn.multiclass.OneVsRestClassifier({type(self).__name__}()). "
        self.classes_, labels = any_classes(y, len(X))
        check_two(self.classes_, for_many)
        positive = labels == self.classes_[1]
        weights = None if sample_weight is None else row_weights(sample_weight, len(X))
        learner = self._for_classes(settings, self.classes_.tolist())
        self.columns_ = Columns.of(X, mark_gaps=True)
        examples = Examples(self.columns_.encode(X), positive, weights=weights)
        rows = np.arange(len(X)) if weights is None else np.flatnonzero(weights)
        training = Training(examples, rows, learner.preparation, seed)
        self.booleans_ = training.booleans
        self.model_ = learner.learn(training, metric)

    def as_learner(self) -> Learner:
        """What `benchmark` runs in this estimator's place. There the classes are False and True."""
        learner = self._for_classes(self._checked_settings(), [False, True])
        seed = getattr(self, "random_state", 0)
        return Reseeded(learner, int(seed)) if isinstance(seed, Integral) and seed else learner

    def _checked_settings(self) -> dict[str, Any]:
        settings = self.get_params(deep=False)
        del settings["metric"]
        check_settings(settings)
        settings.pop("random_state", None)
        return settings

    def _for_classes(self, settings: dict[str, Any], classes: list[Any]) -> Learner:
        if isinstance(self.class_weight, dict):
            settings["class_weight"] = self._weights(classes)
        learner = self._learner(settings)
        if learner.on_bits and learner.encoding == "exact":
            raise InputError(
                "The encoding 'exact' is for trees and forests. For a rule, 'quantiles' is the finest."
            )
        return learner

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row."""
        rows = self._rows(X)
        return self._positive_last(self.classes_)[self.model_.predict(rows).astype(int)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """For each row, the probabilities of the two ``classes_``.

        They are the classes' weighted shares in the row's leaf or rule, after adding one example of each. A forest
        averages its trees'. `predict` gives the likelier class, unless a rule was asked for ``uncovered="opposite"``.
        """
        rows = self._rows(X)
        positive = self.model_.probability(rows)
        return np.column_stack(self._positive_last([1 - positive, positive]))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. A model from ``compare --save`` reads `y` as it read its own, and skips rows with no class."""
        if self.parsing_ is None:
            return super().score(X, y, sample_weight)
        positive = self.parsing_.target.is_positive(y)
        predicted = self.model_.predict(self._rows(X))
        check_consistent_length(predicted, positive, sample_weight)
        known = ~np.isnan(positive)
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(np.average((predicted == positive)[known], weights=weights))

    def _positive_last(self, pair: Any) -> Any:
        return pair if self.positive_ else pair[::-1]

    def describe(self, classes: tuple[str, str] | None = None, coverage: bool = False) -> str:
        """The model in words. `classes` gives other names to the two of ``classes_``.

        With `coverage`, as in `print`, a second line counts the training examples that a rule covers.
        """
        check_is_fitted(self, "model_")
        classes = self.class_names(classes)
        words = self.model_.describe(self.booleans_, classes)
        if coverage and isinstance(self.model_, Rule):
            words += f"\n{self.model_.coverage(classes)}"
        return words

    def class_names(self, given: Any = None) -> tuple[str, str]:
        names = self.classes_ if given is None else given
        if np.shape(names) != (2,):
            raise InputError(f"classes takes two names, for {self.classes_.tolist()}, and not {given!r}.")
        negative, positive = self._positive_last(list(names))
        return str(negative), str(positive)

    def __str__(self) -> str:
        return self.describe(coverage=True) if hasattr(self, "model_") else repr(self)

    def _rows(self, X: Any) -> Rows:
        check_is_fitted(self, "model_")
        if self.parsing_:
            return self._encoded(self.parsing_.read_frame(X))
        return self._encoded(self._table(X, reset=False))

    def _encoded(self, X: pd.DataFrame | np.ndarray) -> Any:
        table = self.columns_.encode(X)
        return Rows(self.booleans_, table, self.booleans_.codes(table), np.arange(len(table.codes)))

    def _weights(self, classes: list[Any]) -> tuple[float, ...]:
        """Of the positive class and the negative. A class that the dict does not name has 1.

        As in scikit-learn, it may name an absent class, unless it omits a present one: that looks like a slip.
        """
        complete = all(name in self.class_weight for name in classes)
        for name, weight in self.class_weight.items():
            if name not in classes and not complete:
                raise unknown("class in class_weight:", name, classes)
            if not (isinstance(weight, Real) and 0 < float(weight) < inf):
                raise InputError(f"The class_weight of {name!r} must be a number above 0, not {weight!r}.")
        return tuple(float(self.class_weight.get(name, 1)) for name in reversed(classes))

    def _table(self, X: Any, reset: bool) -> pd.DataFrame | np.ndarray:
        X = plain_table(X)
        # For an array that is fit to use as it is, scikit-learn's own check would take a third of a small fit.
        usable = isinstance(X, pd.DataFrame) or (
            type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "bfiu"
        )
        with as_input_errors():
            return validate_data(
                self, X, reset=reset, skip_check_array=bool(usable), dtype=None, ensure_all_finite=False
            )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"as_paper": True} | state)  # one that was stored without it read columns so
        if hasattr(state.get("columns_"), "upgrade"):
            state["columns_"].upgrade(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
