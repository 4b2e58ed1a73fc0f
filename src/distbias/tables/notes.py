"""What the reader tells the user: one line for each cause, however many columns it touches."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Cause(NamedTuple):
    wording: str  # its cases go in place of {}
    warns: bool = False  # only if another reading is possible, and could change a result


@dataclass
class Notes:
    cases: dict[Cause, list[str]] = field(default_factory=dict)

    def add(self, cause: Cause, case: str = "") -> None:
        self.cases.setdefault(cause, []).append(case)

    def withdraw(self, cause: Cause) -> None:
        self.cases.pop(cause, None)

    def line(self, cause: Cause) -> str:
        return cause.wording.format(listed(self.cases[cause], 20))

    def facts(self) -> list[str]:
        return [self.line(cause) for cause in self.cases if not cause.warns]

    def warnings(self) -> list[str]:
        return [self.line(cause) for cause in self.cases if cause.warns]


def listed(texts: list[str], most: int) -> str:
    shown = ", ".join(texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def quoted(values: Iterable[str], most: int = 5) -> str:
    """A list that stays short, however many and long the values are."""
    return listed([repr(text if len(text) <= 60 else text[:57] + "...") for text in values], most)
