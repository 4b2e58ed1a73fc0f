"""The checks of an estimator's settings. Their types and limits stand on the learners' fields."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import Field
from numbers import Integral, Real
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import numpy as np

from distbias.errors import InputError, unknown
from distbias.learners import SETTINGS
from distbias.words import listed

LIMITS = {
    "ge": (operator.ge, "at least"),
    "gt": (operator.gt, "over"),
    "le": (operator.le, "at most"),
    "lt": (operator.lt, "under"),
}


def _is_number(value: Any, kind: type = Real) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _is_count(value: Any) -> bool:
    return _is_number(value, Integral) and value >= 1


def _is_max_features(value: Any) -> bool:
    if isinstance(value, str):
        return value == "sqrt"
    return value is None or _is_count(value) or (_is_number(value) and 0 < value <= 1)


def _is_seed(value: Any) -> bool:
    return isinstance(value, np.random.RandomState | None) or (
        _is_number(value, Integral) and 0 <= value < 2**32
    )


# The settings that are no parameters of a run: whether a value will do, and what will.
OTHERS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "as_paper": (lambda value: isinstance(value, bool | np.bool_), "True or False"),
    "max_features": (_is_max_features, "'sqrt', a whole number from 1, a share over 0, or None"),
    "max_thresholds": (lambda value: value is None or _is_count(value), "a whole number from 1, or None"),
    "random_state": (_is_seed, "a whole number from 0 to 2**32 - 1, a RandomState, or None"),
}


def check_settings(settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        if name in OTHERS:
            will_do, wanted = OTHERS[name]
            if not will_do(value):
                raise InputError(f"{name} must be {wanted}, not {value!r}.")
        elif name in SETTINGS and not (name == "class_weight" and isinstance(value, dict)):
            _check(SETTINGS[name], value)


def _check(setting: Field[Any], value: Any) -> None:
    optional = NoneType in get_args(setting.type)
    if optional and value is None:
        return
    kind = get_args(setting.type)[0] if optional else setting.type
    if get_origin(kind) is Literal:
        if not isinstance(value, str) or value not in get_args(kind):
            raise unknown(setting.name, value, [*sorted(get_args(kind)), *[None] * optional])
        return
    limits = [(*LIMITS[key], limit) for key, limit in setting.metadata.items() if key in LIMITS]
    if _is_number(value, Integral if kind is int else Real) and all(
        meets(value, limit) for meets, _, limit in limits
    ):
        return
    number = "a whole number" if kind is int else "a number"
    within = listed(f"{words} {limit:,}" for _, words, limit in limits)
    raise InputError(
        f"{setting.name} must be {number} that is {within}{', or None' * optional}, not {value!r}."
    )
