"""The parameters that a run and `compare` share. They mean the same from `-p`, from YAML and from plain papermill."""

import dataclasses
import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Self, TypeVar, get_args

import yaml
from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictStr,
    ValidationError,
    create_model,
    model_validator,
)

from distbias.data.domain import Domain, as_domain
from distbias.errors import InputError, unknown
from distbias.learners import SETTINGS
from distbias.learners.base import Learner
from distbias.learners.settings import TYPES, not_a_choice
from distbias.metrics import PAPER
from distbias.metrics.specs import rejoined, split
from distbias.tables import ReadOptions, Table, load_table
from distbias.tables.notes import Cause

T = TypeVar("T", bound=Learner)
FOUND = Cause("{}", True)
NAMING = ("target", "positive", "sheet", "group")
QUOTE_IT = (
    "it must be text, and papermill makes numbers, booleans and dates of what looks like them. "
    "Pass it with -r in place of -p, or put it in quotes in YAML"
)


def _is_none(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in ("", "none", "null", "~"))


def as_list(value: Any) -> Any:
    """A list from commas or from YAML text, since papermill passes both on as strings."""
    if _is_none(value):
        return []
    if isinstance(value, str) and value.strip().startswith(("[", "{")):
        try:
            value = yaml.load(value, _Loader)
        except yaml.YAMLError as error:
            raise ValueError("it starts like YAML but is not; check its brackets and quotes") from error
    if isinstance(value, str):
        text = value.strip()
        text = text[1:].removesuffix(")") if text.startswith("(") else text
        return [part.strip() for part in text.split(",") if part.strip()]
    return value if isinstance(value, list | tuple) else [value]


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    return float(value) if isinstance(value, str) and re.fullmatch(r"[\d.]+[eE][-+]?\d+", value) else value


def _text(value: Any) -> Any:
    if isinstance(value, Path):
        return str(value)
    return "" if _is_none(value) else value


Listed = BeforeValidator(as_list)
OrNone = BeforeValidator(lambda value: None if _is_none(value) else value)
Number = BeforeValidator(_number)
Whole = Annotated[int, Number]
Text = Annotated[str, BeforeValidator(_text)]
Metrics = Annotated[list[str], BeforeValidator(rejoined), Listed]
Share = Annotated[float, Number]


class TableSpec(ReadOptions):
    """A user's table, as `file:target[:positive]` or as a mapping that may hold the reader's options too."""

    path: StrictStr
    target: str
    positive: StrictBool | str | None = None
    name: StrictStr = ""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        if isinstance(value, str):
            match = re.fullmatch(r"((?:[A-Za-z]:[\\/])?[^:]+):([^:]+)(?::(.+))?", value)
            if not match:
                raise ValueError("write a table as FILE:TARGET or FILE:TARGET:POSITIVE")
            value = dict(zip(("path", "target", "positive"), match.groups(), strict=True))
        if isinstance(value, dict) and any(isinstance(value.get(key), float | date) for key in NAMING):
            raise ValueError(QUOTE_IT)
        if isinstance(value, dict) and "path" in value and value.get("name") in (None, ""):
            value = value | {"name": Path(str(value["path"])).stem}
        return value

    def load(self) -> tuple[Table, Domain]:
        options = ReadOptions(**self.model_dump(include=set(ReadOptions.model_fields)))
        table = load_table(self.path, self.target, self.positive, options)
        domain = as_domain(self.name, (table.X, table.y))
        if domain.summary:
            table.reading.notes.add(FOUND, domain.summary)
        return table, dataclasses.replace(domain, classes=(table.negative, table.positive))


def parameter(default: Any, description: str, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


def of_learner(name: str, default: Any) -> Any:
    """A learner's setting as a field."""
    kind = TYPES[name]
    if SETTINGS[name].metadata.keys() > {"description"}:  # it has limits
        kind = Annotated[kind, Number]
    if NoneType in get_args(SETTINGS[name].type):
        kind = Annotated[kind, OrNone]
    return kind, default


_Settings: Any = create_model(
    "_Settings", **{name: of_learner(name, each.default) for name, each in SETTINGS.items()}
)


class Options(_Settings):
    model_config = ConfigDict(extra="forbid", frozen=True)

    metrics: Metrics = parameter(list(PAPER), "Names, or `file.py:function`")
    tables: Annotated[list[TableSpec], Listed] = parameter([], "Your own data, as `FILE:TARGET[:POSITIVE]`")
    seed: Whole = parameter(0, "Of folds, held-back examples and all that is drawn", ge=0, lt=2**32)
    repeats: Whole = parameter(10, "Repeats of the cross-validation", ge=1, le=10_000)
    folds: Whole = parameter(10, "Folds in each repeat", ge=2)
    alpha: Share = parameter(0.05, "The level of significance", gt=0, lt=1)
    workers: Whole = parameter(0, "Processes; 0 is one for each core", ge=0, le=1024)
    scheduler: Text = parameter("", "The address of a Dask scheduler")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Check names and values."""
        for name in given:
            if name not in cls.model_fields:
                raise unknown("parameter", name, cls.model_fields)
        try:
            return cls(**given)
        except ValidationError as error:
            raise _in_words(error.errors()[0], given) from None

    @classmethod
    def anchored(cls, given: Mapping[str, Any], folder: Path) -> dict[str, Any]:
        """The same parameters, with the files that they name taken from `folder`."""
        values = cls.of(given).model_dump(mode="json", exclude_unset=True)

        def found(path: str) -> str:
            return str(folder / Path(path).expanduser())

        def metric(spec: str) -> str:
            file = split(spec).file
            return found(file) + spec.strip().removeprefix(file) if file else spec

        for name in [name for name in values if name.endswith("metrics")]:
            values[name] = list(map(metric, values[name]))
        for table in values.get("tables", []):
            table["path"] = found(table["path"])
        if values.get("credit", "") not in ("", "download"):
            values["credit"] = found(values["credit"])
        return values

    def learner(self, kind: type[T]) -> T:
        """The library's learner of this kind, but for the settings that were given."""
        names = {field.name for field in dataclasses.fields(kind)} & self.model_fields_set
        if kind.on_bits and self.encoding == "exact":
            names.remove("encoding")
        return kind(**self.model_dump(include=names))

    @property
    def protocol(self) -> dict[str, Any]:
        """The keywords of `benchmark`."""
        return self.model_dump(include={"repeats", "folds", "seed", "workers", "scheduler"})


def _in_words(first: Any, given: Mapping[str, Any]) -> InputError:
    name = str(first["loc"][0])
    inner = first["loc"][-1]
    if first["type"] == "extra_forbidden":
        return unknown("table option", inner, TableSpec.model_fields)
    if first["type"] == "literal_error" and name != "tables":
        return not_a_choice(name, first["input"], "none")
    reasons = {"missing": f"it lacks {inner!r}", "string_type": QUOTE_IT}
    reason = reasons.get(first["type"], first["msg"].removeprefix("Value error, "))
    return InputError(f"The parameter {name} cannot be {given[name]!r}: {reason[0].lower()}{reason[1:]}.")


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"{path} could not be read: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict | None):
        raise InputError(f"{path} must hold lines of the form `name: value`.")
    return content or {}


class _Loader(yaml.SafeLoader):
    """Values stay text, as on the command line, so 1.10 is not 1.1. Of two equal keys, PyYAML would keep the last."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)
        converts = tag.endswith((":int", ":float", ":bool", ":timestamp")) or value in ("NULL", "Null")
        return self.DEFAULT_SCALAR_TAG if converts else tag

    def construct_sequence(self, node: yaml.SequenceNode, deep: bool = False) -> Any:
        """In a list, such as of missing values, null is a word too."""
        items = super().construct_sequence(node, deep)
        return [each.value if item is None else item for each, item in zip(node.value, items, strict=True)]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for key in keys:
            if keys.count(key) > 1:
                raise yaml.YAMLError(f"{key!r} is given twice.")
        return super().construct_mapping(node, deep)
