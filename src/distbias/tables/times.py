"""Dates and times: how to know them, and their values as numbers."""

import re

import numpy as np
import pandas as pd

from distbias.errors import InputError
from distbias.tables.cells import FEW, GAP_WORDS, Cells
from distbias.tables.reading import Form, Reading

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
EITHER_ORDER = r"([0-3]?\d)[-/.] ?([0-3]?\d)[-/.] ?\d\d(?:\d\d)?"
DAYS = [
    r"[12]\d{3}[-/.][01]?\d[-/.][0-3]?\d",
    EITHER_ORDER,
    rf"\d\d?(?:st|nd|rd|th|\.)?[- ]{MONTH},?[- ]\d\d(?:\d\d)?",
    rf"{MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}",
]
CLOCK = r"(\d\d?(?::[0-5]\d){1,2})([.,]\d+)? ?(?:([ap]m)|z|utc|[+-]\d\d:?\d\d)?"
TIME = re.compile(CLOCK, re.IGNORECASE)
DATE = re.compile(rf"(?:[a-z]+,? )?(?:{'|'.join(DAYS)})(?:,?[ t]{CLOCK})?", re.IGNORECASE)


def are_times(cells: Cells) -> bool:
    """A few recurring values are labels, as the titres 1:10 and 1:20 are, unless they spell out a year or a month."""
    texts = cells.without(GAP_WORDS).texts[:1000]
    dates = list(filter(DATE.fullmatch, texts))
    if not texts or (len(dates) <= 0.8 * len(texts) and not all(map(TIME.fullmatch, texts))):
        return False
    spelt_out = any(re.search(r"\d{4}|[A-Za-z]{3}", date) for date in dates)
    return spelt_out or len(texts) > min(FEW, cells.size / 2)


def read_times(reading: Reading, name: str, cells: Cells) -> np.ndarray:
    """Days since 1970; or, for times alone, a count of their last field: 3:01 is 181."""
    cells = cells.without(GAP_WORDS)
    clocks = list(filter(None, map(TIME.fullmatch, cells.texts)))
    if len(clocks) == len(cells.texts):
        reading.forms[name] = Form(frozenset("0" + ":00" * clock[1].count(":") for clock in clocks))
        return cells.spread(map(_count, clocks), np.nan)
    day_first = reading.known.get(name, Form()).day_first
    dates = pd.to_datetime(cells.texts, format="ISO8601", utc=True, errors="coerce")
    if dates.hasnans:
        day_first = _day_first(name, cells, day_first)
        dates = pd.to_datetime(
            cells.texts, format="mixed", dayfirst=bool(day_first), utc=True, errors="coerce"
        )
    if dates.hasnans:
        wrong = cells.first(cells.texts[dates.isna().argmax()].__eq__)
        raise InputError(f"Column {name!r} holds dates, but also {wrong}. Name that value with --missing.")
    reading.forms[name] = Form(frozenset(["date"]), day_first=day_first)
    return cells.spread((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1), np.nan)


def _count(clock: re.Match[str]) -> float:
    first, *fields = map(int, clock[1].split(":"))
    if clock[3]:
        first = first % 12 + (12 if clock[3].lower() == "pm" else 0)
    for field in fields:
        first = 60 * first + field
    return first + float((clock[2] or "0").replace(",", "."))


def _day_first(name: str, cells: Cells, known: bool | None) -> bool | None:
    date = re.compile(rf"(?<!\d){EITHER_ORDER}")
    matches = list(filter(None, map(date.search, cells.texts)))
    day_first = any(int(match[1]) > 12 for match in matches)
    month_first = any(int(match[2]) > 12 for match in matches)
    if not matches or (known is not None and not day_first and not month_first):
        return known
    if day_first == month_first:
        raise InputError(
            f"Column {name!r} has dates such as {matches[0][0]!r}, which do not show whether the day or the month "
            "comes first. Write them as 2024-01-31, or read them as labels with --nominal."
        )
    return day_first
