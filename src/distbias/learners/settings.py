"""The checks of a learner's settings, in an estimator and in a run. Their types and limits stand on its fields."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

import numpy as np
from pydantic import Field, InstanceOf, PositiveInt, TypeAdapter, ValidationError

from distbias.errors import InputError, unknown
from distbias.learners import SETTINGS

TYPES: dict[str, Any] = {
    name: Annotated[each.type, Field(**each.metadata)] for name, each in SETTINGS.items()
}
ONLY_IN_ESTIMATORS: dict[str, Any] = {
    "as_paper": bool,
    "max_features": PositiveInt | Annotated[float, Field(gt=0, le=1)] | Literal["sqrt"] | None,
    "max_thresholds": PositiveInt | None,
    "random_state": Annotated[int, Field(ge=0, lt=2**32)] | InstanceOf[np.random.RandomState] | None,
}
CHECKS = {name: TypeAdapter(kind) for name, kind in (TYPES | ONLY_IN_ESTIMATORS).items()}


def check_settings(settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        if name not in CHECKS or (name == "class_weight" and isinstance(value, dict)):
            continue
        try:
            CHECKS[name].validate_python(
                value.item() if isinstance(value, np.generic) else value, strict=True
            )
        except ValidationError as error:
            if error.errors()[0]["type"] == "literal_error":
                raise not_a_choice(name, value, None) from None
            wanted = ", or ".join(each["msg"].removeprefix("Input should be ") for each in error.errors())
            raise InputError(f"{name} must be {wanted}, not {value!r}.") from None


def not_a_choice(name: str, value: Any, none: str | None) -> InputError:
    """`none` is how the user would write that there is none."""
    choices = get_args(SETTINGS[name].type)
    if type(None) in choices:
        choices = (*get_args(choices[0]), none)
    return unknown(name, value, choices)
