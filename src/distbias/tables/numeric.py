"""Whether a column is numeric, and if so its values."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from distbias.errors import InputError
from distbias.tables.cells import FEW, GAP_WORDS, MARKERS, Cells
from distbias.tables.grid import Kind
from distbias.tables.notes import Cause, quoted
from distbias.tables.numbers import MONEY, Number, parse, shown_marks
from distbias.tables.reading import Form, Reading

AS_TEXT = Cause(
    "Numbers that are stored as text are read as text: {}. --numeric reads them as numbers.", True
)
WITH_WORDS = Cause(
    "Numbers with a word among them are read as text: {}. --numeric or --nominal settles that.", True
)
MIXED_UNITS = Cause("Numbers in several units are read as text: {}. Use one unit, or --nominal.", True)
AS_MISSING = Cause("Among numbers, these are read as missing: {}. --missing or --nominal settles that.", True)
SAME_NUMBER = Cause("These are read as one number: {}. --nominal keeps them apart, as labels.", True)
POINT = Cause("A point is read as the decimal mark, and not as thousands: {}. --decimal settles that.", True)
TOO_LONG = Cause("Whole numbers that are too long to tell apart as numbers are read as text: {}.")
UNITS = Cause("Read without their unit: {}.")
EXACT = 2**53  # up to here, a float holds every whole number
Numbers = dict[str, Number]


def measurements(reading: Reading, name: str) -> np.ndarray | None:
    """A quick way to the same values, for plain numbers that seldom recur. Otherwise None."""
    column = reading.grid.columns[name]
    top = column.cells[:500].drop_null().to_pylist()
    may_be_numeric = column.kind in (Kind.UNKNOWN, Kind.NUMERIC) and name not in reading.nominal
    if not may_be_numeric or len(set(top)) < max(50, 0.8 * len(top)):
        return None
    given = column.decimal or reading.options.decimal
    marks = {given} if given else set(shown_marks(top[:5])) or reading.marks(name)
    cells = column.cells
    if marks != {"."} and pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    if marks == {","}:
        cells = pc.replace_substring(cells, ",", ".")
    values = as_floats(cells)
    if values is None:
        return None
    reading.forms[name] = Form(frozenset([column.unit]), min(marks) if len(marks) == 1 else "")
    return np.require(values, requirements=["WRITEABLE"])


def as_floats(cells: pa.ChunkedArray) -> np.ndarray | None:
    """None unless all are plain numbers, and small enough for floats to tell them apart."""
    values = _cast(cells)
    if values is None or (np.abs(values) >= EXACT).any():
        return None
    return values


def _cast(cells: pa.ChunkedArray) -> np.ndarray | None:
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.float64()).to_numpy()
    cells = pc.utf8_trim_whitespace(cells)
    with suppress(pa.ArrowInvalid):
        return (
            pc.if_else(pc.is_in(cells, pa.array(["", "?", "NA"])), None, cells).cast(pa.float64()).to_numpy()
        )
    return None


def read_numbers(reading: Reading, name: str, cells: Cells) -> np.ndarray | None:
    """Each row's value, or None if the column holds labels."""
    column = reading.grid.columns[name]
    kind = Kind.NUMERIC if name in reading.known else column.kind
    known = cells.without(GAP_WORDS)
    numbers = {text: number for text in known.texts if (number := parse(text))}
    numbers = _with_one_unit(reading, name, numbers)
    if not numbers and name not in reading.numeric and kind is not Kind.NUMERIC:
        return None
    if 2 * len(numbers) >= len(known.texts):
        _check_finite(name, known, numbers)
    if name not in reading.numeric and not _is_numeric(reading, name, kind, known, numbers):
        return None
    _check_signs(name, known, numbers)
    mark = _decimal_mark(reading, name, known, numbers)
    values = {text: number.value(mark) for text, number in numbers.items()}
    if name not in reading.numeric and name not in reading.known:
        if _are_too_long(values):
            reading.notes.add(TOO_LONG, repr(name))
            return None
        _check_spellings(reading, name, known, values)
        odd = cells.only(lambda text: text.casefold() in GAP_WORDS - MARKERS)
        if odd.texts:
            reading.notes.add(AS_MISSING, f"{name!r} ({odd.first()})")
    units = {number.unit for number in numbers.values()}
    if any(units):
        reading.notes.add(UNITS, f"{name!r} ({max(units)})")
    reading.forms[name] = Form(frozenset(_singular(unit) or column.unit for unit in units), mark)
    return cells.spread((values.get(text, np.nan) for text in cells.texts), np.nan)


def without_codes(values: np.ndarray, missing: Collection[str], mark: str) -> np.ndarray:
    """By value, so that -999 covers -999.0."""
    if not missing:
        return values
    codes = pd.to_numeric([text.replace(mark or ".", ".") for text in missing], errors="coerce")
    return np.where(np.isin(values, codes), np.nan, values)


def _singular(unit: str) -> str:
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit  # mW is no MW


def _with_one_unit(reading: Reading, name: str, numbers: Numbers) -> Numbers:
    """Letters after a number are a unit if most numbers have the same. Otherwise they make it a word."""
    worded = {text: number.unit for text, number in numbers.items() if number.has_a_word}
    units = set(map(_singular, worded.values()))
    usual = len(worded) >= max(2, len(numbers) / 2)
    stages = len(numbers) <= FEW and all(re.fullmatch("[0-9]+[A-Za-z]", text) for text in worded)  # 1a and 2a
    expected = any(map(str.isalpha, "".join(reading.known.get(name, Form()).units)))
    if expected or (usual and len(units) == 1 and not stages):
        return numbers
    if usual and len(units) <= 3 and len(numbers) > FEW:
        reading.notes.add(MIXED_UNITS, f"{name!r} ({quoted(sorted(units))})")
        return {}
    return {text: number for text, number in numbers.items() if text not in worded}


def _is_numeric(reading: Reading, name: str, kind: Kind, cells: Cells, numbers: Numbers) -> bool:
    words = cells.only(lambda text: text not in numbers)
    if kind is Kind.TEXT:
        if not words.texts:
            reading.notes.add(AS_TEXT, repr(name))
        return False
    if not words.texts:
        return True
    count = cells.size - words.size
    if kind is Kind.NUMERIC or _are_measured(len(numbers), count, words):
        raise InputError(
            f"Column {name!r} holds numbers, but also {words.first()}. Name that value with --missing, or the "
            "column with --numeric (all text is missing) or --nominal (all values are labels)."
        )
    is_slip = count > words.size and len(words.texts) <= FEW and min(words.counts.values()) == 1
    if is_slip or (_are_bounds(words) and len(numbers) > 1):
        reading.notes.add(WITH_WORDS, f"{name!r} ({words.first()})")
    return False


def _are_measured(distinct: int, count: int, words: Cells) -> bool:
    """Whether so many numbers are measurements with these words among them, and not a few codes as in 1, 2, 3+."""
    varied = distinct > FEW or distinct > count / 2
    if _are_bounds(words):
        return varied
    stray = len(words.texts) <= FEW or words.size < count / 20
    return varied and stray and (distinct > FEW or count > words.size)


def _are_bounds(words: Cells) -> bool:
    return all(text[0] in "<>≤≥" for text in words.texts)


def _check_finite(name: str, cells: Cells, numbers: Numbers) -> None:
    def is_infinite(text: str) -> bool:
        if text in numbers:
            return bool(numbers[text].exponent) and np.isinf(numbers[text].value(numbers[text].marks[0]))
        return text.lstrip("+-").lower() in ("inf", "infinity")

    infinite = list(filter(is_infinite, cells.texts))
    if infinite:
        raise InputError(
            f"Column {name!r} has an infinite value, {cells.first(is_infinite)}. To read such values as missing, "
            f"pass --missing={','.join(infinite[:5])}."
        )


def _check_signs(name: str, cells: Cells, numbers: Numbers) -> None:
    """A price may well go without its sign, but 0.5 beside 50% is on another scale."""
    examples = {number.unit: text for text, number in numbers.items() if not number.has_a_word}
    if "%" not in examples:
        examples.pop("", None)
    if len(examples) > 1:
        one, other, *_ = (cells.first(text.__eq__) for text in examples.values())
        raise InputError(
            f"Column {name!r} mixes units: {one} and {other}. Write them in one unit, or leave the column out "
            "with --drop."
        )


def _decimal_mark(reading: Reading, name: str, cells: Cells, numbers: Numbers) -> str:
    given = reading.grid.columns[name].decimal or reading.options.decimal
    examples = {number.marks: text for text, number in numbers.items() if len(number.marks) == 1}
    shown = {mark: cells.first(text.__eq__) for mark, text in examples.items()}
    if len(shown) == 2:
        raise InputError(
            f"Column {name!r} mixes decimal marks: {shown['.']} and {shown[',']}. "
            "Write them one way, or read the column as labels with --nominal."
        )
    for mark, example in shown.items():
        if given not in (None, mark):
            raise InputError(f"Column {name!r} has {example}, which contradicts --decimal {given!r}.")
        return mark
    return given or _usual_mark(reading, name, cells, numbers)


def _usual_mark(reading: Reading, name: str, cells: Cells, numbers: Numbers) -> str:
    """For a column of only such values as 1,234 and 5, whose mark could set off decimals or thousands."""
    marked = {text for text, number in numbers.items() if re.search("[.,]", number.digits)}
    if not marked:
        return ""
    if len(reading.marks(name)) == 1:
        return min(reading.marks(name))
    example = cells.first(marked.__contains__)
    money = any(re.fullmatch(MONEY, number.unit) for number in numbers.values())
    if reading.marks(name) or reading.habits.semicolons or money or "," in "".join(marked):
        raise InputError(
            f"Column {name!r} has {example}, whose mark could set off decimals or thousands. "
            "Name the decimal mark with --decimal '.' or --decimal ','."
        )
    if len(marked) < len(numbers):  # decimals are seldom all three long beside whole numbers that have none
        reading.notes.add(POINT, f"{name!r} ({example})")
    return "."


def _are_too_long(values: dict[str, float]) -> bool:
    long = {
        int(text) for text, value in values.items() if abs(value) >= EXACT and text.lstrip("+-").isdecimal()
    }
    return len(set(map(float, long))) < len(long)


def _check_spellings(reading: Reading, name: str, cells: Cells, values: dict[str, float]) -> None:
    """1.1 and 1.10 may be two codes, and so may 1 and 01. But 1 and 1.0 are one number."""
    spellings = defaultdict(list)
    for text, value in values.items():
        if re.fullmatch(r"[0-9]+(?:\.0*[1-9][0-9]*)?", text):
            spellings[value].append(text)
    clashes = [texts for texts in spellings.values() if len(texts) > 1]
    recurring = [texts for texts in clashes if min(cells.counts[text] for text in texts) > 1]
    if recurring and len(values) <= 3 * FEW:
        raise InputError(
            f"Column {name!r} has {quoted(recurring[0])}, which are one number, but could be different codes. "
            "Name the column with --nominal to keep them apart, or with --numeric."
        )
    if clashes:
        reading.notes.add(SAME_NUMBER, f"{name!r} ({quoted(clashes[0])})")
