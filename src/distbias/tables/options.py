"""What a user can tell the reader, and how large a table may be."""

import codecs
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from distbias.errors import InputError, unknown

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
# All of a table is held in memory, and each label becomes a feature.
LIMITS = {
    "bytes": 4_000_000_000,
    "rows": 10_000_000,
    "columns": 20_000,
    "cells": 250_000_000,
    "labels in one column": 10_000,
    "labels in all": 200_000,
}


def check_limit(unit: str, count: int, where: str = "The table") -> None:
    if count > LIMITS[unit]:
        advice = "Group rare values, or use --drop." if "labels" in unit else "Save fewer rows or columns."
        raise InputError(f"{where} has at least {count:,} {unit}. The limit is {LIMITS[unit]:,}. {advice}")


def check_size(rows: int = 0, columns: int = 0) -> None:
    for unit, count in {"rows": rows, "columns": columns, "cells": rows * columns}.items():
        check_limit(unit, count)


class ReadOptions(BaseModel):
    """How to read a table. Every default means "work it out". docs/tables.md describes the options."""

    # As in sheet=2 and missing=[-999].
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    header: bool | None = None
    sep: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
    missing: list[str] = []
    nominal: list[str] = []
    numeric: list[str] = []
    drop: list[str] = []
    keep: list[str] = []
    group: str | None = None

    @classmethod
    def checked(cls, **options: Any) -> "ReadOptions":
        """The options, with any mistake in them raised as an `InputError`."""
        for name in options.keys() - cls.model_fields.keys():
            raise unknown("option", name, cls.model_fields)
        try:
            return cls(**options)
        except ValidationError as error:
            first = error.errors()[0]
            reason = first["msg"].removeprefix("Value error, ")
            raise InputError(f"--{first['loc'][0]} cannot be {first['input']!r}. {reason}.") from None

    @field_validator("missing", "nominal", "numeric", "drop", "keep", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        if isinstance(value, str):
            return [part.strip() for part in value.split(",") if part.strip()]
        if isinstance(value, int | float):
            return [value]
        return [] if value is None else value

    @field_validator("sep")
    @classmethod
    def _one_character(cls, value: str | None) -> str | None:
        if value is None:
            return None
        value = {**SEPARATORS, r"\t": "\t", "whitespace": " "}.get(value.lower(), value)
        if len(value) != 1 or value in '"\r\n':
            raise ValueError("Give one character, 'tab' or 'space'")
        return value

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, value: str | None) -> str | None:
        try:
            "a".encode(value or "utf-8")
        except LookupError:
            raise ValueError("Give the name of a text encoding, such as utf-8 or cp1250") from None
        if value is None:
            return None
        return codecs.lookup(value).name.removesuffix("-sig")  # a byte-order mark is always taken off
