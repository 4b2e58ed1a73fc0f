"""A column of labels. Spellings merge only where they are beyond doubt one word."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from distbias.tables.cells import MARKERS, Cells
from distbias.tables.notes import Cause, quoted
from distbias.tables.options import check_limit
from distbias.tables.reading import Form, Reading

MERGED = Cause("Spellings of one word are one label: {}. --nominal keeps them apart.")
APART = Cause("Short codes that differ only in case stay apart: {}. Respell them, or pass --nominal.", True)
MARKED = Cause("Read as missing, as among the numbers: {}. --nominal makes it a label.")
NA_STAYS = Cause(
    "NA is a label, though the file has it among numbers too: {}. --missing NA makes it a gap.", True
)
CODE = re.compile("[A-Z]{2,3}|APAC|EMEA|LATAM")
SHORT_FOR = [
    {"y": "yes", "n": "no"},
    {"t": "true", "f": "false"},
    {"m": "male", "f": "female"},
    {"pos": "positive", "neg": "negative"},
]
ANSWERS = {"yes": "yes", "true": "yes", "1": "yes", "no": "no", "false": "no", "0": "no"}


def read_labels(reading: Reading, name: str, cells: Cells) -> pd.Categorical:
    """The categories are in sorted order."""
    check_limit("labels in one column", len(cells.texts), f"Column {name!r}")
    reading.forms[name] = Form(spellings=tuple(cells.texts))
    if not reading.is_as_written(name):
        cells = _merged(reading, name, cells)
    labels = sorted(cells.texts)
    places = {label: np.int16(place) for place, label in enumerate(labels)}
    codes = cells.spread(map(places.get, cells.texts), np.int16(-1))
    return pd.Categorical.from_codes(codes, dtype=_dtype(*labels), validate=False)


@lru_cache(maxsize=64)  # many columns of a wide table have the same labels
def _dtype(*labels: str) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(labels))


def without_markers(reading: Reading, name: str, cells: Cells) -> Cells:
    """A file that writes NA among its numbers means the same among its labels, unless it could be one of them."""
    markers = {text for text in cells.texts if text.casefold() in MARKERS and text in reading.habits.markers}
    if not markers or reading.is_as_written(name):
        return cells
    others = cells.only(lambda text: text not in markers)
    if "NA" in markers and (any(map(CODE.fullmatch, others.texts)) or others.size < 0.8 * cells.size):
        reading.notes.add(NA_STAYS, repr(name))
        return cells
    reading.notes.add(MARKED, f"{name!r} ({quoted(sorted(markers))})")
    return others


def _merged(reading: Reading, name: str, cells: Cells) -> Cells:
    """Each word in its commonest spelling. A tie goes to lower case, so that the order of the rows does not matter."""
    words = as_words(cells.texts)
    spellings = defaultdict(list)
    for text in sorted(cells.texts, key=lambda text: (-cells.counts[text], text.swapcase())):
        spellings[words[text]].append(text)
    clashes = [texts for texts in spellings.values() if len(texts) > 1]
    codes = [texts for texts in clashes if not _is_a_word(words[texts[0]])]
    if codes:
        reading.notes.add(APART, f"{name!r} ({quoted(codes[0])})")
        return cells
    if clashes:
        reading.notes.add(MERGED, f"{name!r} ({quoted(clashes[0])})")
    return cells.renamed(lambda text: spellings[words[text]][0])


def as_words(texts: Iterable[str]) -> dict[str, str]:
    """What each label of a column stands for. Y is yes beside "no" or N alone, and not among X and Z."""
    words = {text: text.casefold() for text in texts}
    for table in SHORT_FOR:
        present = set(words.values())
        if present == set(table) or present & set(table.values()):
            words = {text: table.get(word, word) for text, word in words.items()}
    if set(words.values()) <= set(ANSWERS):
        return {text: ANSWERS[word] for text, word in words.items()}
    return words


def _is_a_word(text: str) -> bool:
    """Case means nothing in Yes or No. It may in CO, and in genotypes such as Aa and AaBb."""
    letters = "".join(filter(str.isalpha, text))
    if letters in ("no", "ja", "si", "sí", "ok"):
        return True
    return len(letters) > 2 and not re.fullmatch(r"(?:(.)\1+)+", letters)
