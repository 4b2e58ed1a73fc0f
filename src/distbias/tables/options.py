"""What a user can tell the reader, and how large a table may be."""

import codecs
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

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
    """How to read a table. Every default means "work it out"."""

    # As in sheet=2 and missing=[-999].
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    header: bool | None = Field(default=None, description="Whether the first row names the columns.")
    sep: str | None = Field(default=None, description="The separator: one character, 'tab' or 'space'.")
    decimal: str | None = Field(default=None, description="The decimal mark: '.' or ','.")
    encoding: str | None = Field(default=None, description="The text encoding, such as cp1250 or shift_jis.")
    sheet: str | None = Field(default=None, description="A workbook's sheet, by name or number from 1.")
    missing: list[str] = Field(default=[], description="Further values that mean missing, such as -999.")
    nominal: list[str] = Field(default=[], description="Columns to read as labels, exactly as written.")
    numeric: list[str] = Field(default=[], description="Columns to read as numbers; other text is missing.")
    drop: list[str] = Field(default=[], description="Columns to leave out.")
    keep: list[str] = Field(
        default=[], description="Columns to keep that look like identifiers, subjects or dates."
    )
    group: str | None = Field(default=None, description="The column that names each row's subject.")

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

    @field_validator("decimal")
    @classmethod
    def _point_or_comma(cls, value: str | None) -> str | None:
        if value not in (None, ".", ","):
            raise ValueError("Give '.' or ','")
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
