"""The checks of what is given to `benchmark`, `compare_classifiers` and `ranks`."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from numbers import Integral, Real
from typing import Any

from distbias.data.domain import Domain
from distbias.errors import InputError, about, unknown
from distbias.learners import LEARNERS
from distbias.learners.base import Learner
from distbias.learners.classifier import Classifier
from distbias.learners.estimators import OfTrees
from distbias.learners.foreign import Foreign


def check_whole(name: str, value: Any, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} is a whole number from {low} to {high:,}, not {value!r}.")


def check_alpha(alpha: Any) -> None:
    if not (isinstance(alpha, Real) and 0 < float(alpha) < 1):
        raise InputError(f"alpha is a probability between 0 and 1, not {alpha!r}.")


def kept_columns(keep: Any) -> list[str]:
    names = keep if isinstance(keep, Iterable) and not isinstance(keep, str) else [keep]
    return list(map(str, names))


def by_name(given: Any, kind: str, example: str) -> Mapping[Any, Any]:
    if not isinstance(given, Mapping):
        names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [None]
        if not all(isinstance(name, str) for name in names):
            raise InputError(
                f"Give the {kind} as a list of names, such as [{example!r}], or as a dict by name."
            )
        given = {name: name for name in names}
    if not given:
        raise InputError(f"The list of {kind} is empty.")
    return given


def named_learner(kind: str, name: Any) -> AbstractContextManager[None]:
    return about(kind, name, RuntimeError)  # which scikit-learn raises if it cannot clone a classifier


def as_learner(name: Any, given: Any, domains: Iterable[Domain]) -> Learner:
    """Our own estimators take the fast path, unless a subclass fits in its own way."""
    if name is None:
        raise InputError("A learner needs a name other than None.")
    if isinstance(given, Learner):
        return given
    if isinstance(given, str):
        if given not in LEARNERS:
            raise unknown("learner", given, LEARNERS)
        return LEARNERS[given]
    with named_learner("learner", name):
        if isinstance(given, Classifier) and type(given).fit in (Classifier.fit, OfTrees.fit):
            _check_weights(given.class_weight, domains)
            return given.as_learner()
        return Foreign.holding_ours(given)


def _check_weights(class_weight: Any, domains: Iterable[Domain]) -> None:
    """1 equals True, but where the classes are 1 and 2 it would name the wrong one."""
    if not isinstance(class_weight, dict) or all(isinstance(key, bool) for key in class_weight):
        return
    if any(domain.labels.tolist() != [0, 1] for domain in domains):
        raise InputError("The keys of class_weight are True, for the later of two classes, and False.")


def as_baselines(given: Any, metrics: Collection[str]) -> dict[str, Learner]:
    if given is not None and not isinstance(given, Mapping):
        raise InputError("Give the baselines as a dict by name, such as {'CART': DecisionTreeClassifier()}.")
    found: dict[str, Learner] = {}
    for name, classifier in (given or {}).items():
        if str(name) in metrics or str(name) in found:
            raise InputError(f"Two columns would be called {str(name)!r}. Rename the baseline.")
        with named_learner("baseline", name):
            found[str(name)] = Foreign.of(classifier)
    return found
