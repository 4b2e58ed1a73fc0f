"""Literals in words. The conditions on one column are merged, and a cut is printed whole."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from distbias.learners.booleans import Booleans

MISSING = 0  # the code of a missing value. A numeric column's intervals are 1, 2, ...
NEW = -1  # stands for a label that was never seen, and for a flag that is false


def in_words(booleans: Booleans, literals: Iterable[int]) -> str:
    """A conjunction, column by column."""
    by_column: dict[int, list[set[int]]] = {}
    for literal in literals:
        j, codes = _satisfying(booleans, literal)
        by_column.setdefault(j, []).append(codes)
    conditions = [_condition(booleans, j, set.intersection(*sets)) for j, sets in by_column.items()]
    return " and ".join(conditions)


def _codes(booleans: Booleans, j: int) -> set[int]:
    known = set(range(1, booleans.first[j + 1] - booleans.first[j] + 1))
    return known if j in booleans.cuts else known | {NEW}


def _satisfying(booleans: Booleans, literal: int) -> tuple[int, set[int]]:
    """A literal's column, and the codes of that column for which it holds."""
    j = int(booleans.column_of(literal))
    code = literal // 2 - booleans.first[j] + 1
    codes = {code}
    if (
        booleans.thresholds and j in booleans.cuts
    ):  # the last interval ends at no cut, so its boolean never holds
        codes = set(range(1, code + 1)) if code <= len(booleans.cuts[j]) else set()
    source = booleans.sources[j]
    if source != j and len(booleans.cuts.get(source, ())):  # "is missing" joins its column's intervals
        return source, _codes(booleans, source) if literal % 2 else {MISSING}
    if literal % 2:
        return j, _codes(booleans, j) - codes | ({MISSING} if booleans.as_paper else set())
    return j, codes


def _condition(booleans: Booleans, j: int, codes: set[int]) -> str:
    name, kind, values = booleans.columns[j]
    if kind == "flag":
        return f"not {name}" if NEW in codes else name
    if kind == "gap":
        return f"{name} is not missing" if NEW in codes else f"{name} is missing"
    if kind == "nominal" and NEW in codes:
        return " and ".join(f"{name} ≠ {values[code - 1]}" for code in sorted(_codes(booleans, j) - codes))
    if kind == "nominal":
        return f"{name} = {values[min(codes) - 1]}"
    cases = list(_intervals(name, list(map(number, booleans.cuts[j])), codes - {MISSING}))
    if MISSING in codes and (j not in booleans.complete or not cases):
        cases.append(f"{name} is missing")
    return cases[0] if len(cases) == 1 else f"({' or '.join(cases)})"


def _intervals(name: str, cuts: list[str], codes: set[int]) -> Iterator[str]:
    """Neighbouring intervals are one."""
    edges = ["", *cuts, ""]
    for included, run in groupby(range(1, len(edges)), codes.__contains__):
        if not included:
            continue
        neighbours = list(run)
        low = edges[neighbours[0] - 1]
        high = edges[neighbours[-1]]
        if low and high:
            yield f"{low} < {name} ≤ {high}"
        elif low:
            yield f"{name} > {low}"
        elif high:
            yield f"{name} ≤ {high}"
        else:
            yield f"{name} is not missing"


def number(cut: float) -> str:
    """In the fewest digits that give exactly this number when they are read."""
    return repr(float(cut)).removesuffix(".0")
