"""The class column: which rows are examples, and which class is positive."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from distbias.errors import InputError, unknown
from distbias.tables.cells import GAP_WORDS, MARKERS, Cells, fold, tidy
from distbias.tables.grid import Kind
from distbias.tables.labels import as_words, read_labels, without_markers
from distbias.tables.notes import Cause, quoted
from distbias.tables.numbers import is_number
from distbias.tables.options import LIMITS
from distbias.tables.reading import Reading
from distbias.tables.workbook import UNSAVED
from distbias.words import counted

TOTALS = Cause("Left out rows of totals or means, such as {}. --nominal on that column keeps them.")
NO_CLASS = Cause("Left out {}. Check --target and --missing.", True)
CHOSEN = Cause("The positive class was chosen {}; --positive changes that.")
STRAY = Cause("These count as negative, but may be slips or gaps: {}. --missing leaves their rows out.", True)
YES = re.compile(r"yes|y|true|t|1|\+|positive|pos")
NO = re.compile(
    r"n|0|-1|-|neg|negative?|negativo|false|falsch|faux|falso|none|absent|nein|nee|nej|nei|nie|nem|ne|nu|não|nao|ei|"
    r"hayır|tidak|không|нет|ні|не|όχι|לא|لا|नहीं|否|不是|无|いいえ|아니오|아니요|(?:no|non|not)(?:[\W_].*)?"
)
TOTAL = re.compile(r"(?i)(?:(?:grand |sub-?)?totals?(?: .*)?|.* (?:sub-?)?total|insgesamt|gesamt|totale):?")
STATISTIC = re.compile(
    r"(?i)(?:sum|summe|mean|average|avg|median|min|minimum|max|maximum|count|overall|sd|std|stdev|std\.? ?dev\.?|"
    r"standard deviation|mittelwert|moyenne):?"
)
# For Arrow to sift a long column: those names, and any text that `tidy` might turn into one.
MAYBE_SUMMARY = f"^(?:{TOTAL.pattern}|{STATISTIC.pattern})$|[^ -~]|^ | $|  "


def read_classes(reading: Reading) -> pd.Categorical:
    """The class of each example. The rows that are none leave the reading's grid."""
    leave_out_totals(reading)
    classes = read_labels(reading, reading.target, _class_cells(reading))
    if len(classes.categories) < 2:
        found = f"only one class, {quoted(classes.categories)}" if len(classes.categories) else "no values"
        raise InputError(
            f"Column {reading.target!r} has {found}. Learning needs two classes. Check --target."
        )
    unlabelled = reading.grid.rows[classes.isna()]
    if len(unlabelled):
        reading.notes.add(
            NO_CLASS, f"{counted(len(unlabelled), 'row')} with no class, first row {unlabelled[0]}"
        )
        reading.grid = reading.grid.only(classes.notna())
    return classes.dropna()


def leave_out_totals(reading: Reading) -> None:
    totals = _totals(reading)
    if totals.any():
        reading.grid = reading.grid.only(~totals)
    if not np.isin(reading.grid.rows, reading.grid.unsaved).any():  # they were all in titles and totals
        reading.notes.withdraw(UNSAVED)


def _totals(reading: Reading) -> np.ndarray:
    """Rows named as totals or means, if no example has their class, or if they end the table as its total."""
    grid = reading.grid
    classes = reading.cells(reading.target).codes
    for name in list(grid.columns)[:2]:
        words = grid.columns[name].cells
        if name in reading.nominal or pc.all(pc.less(words, "A")).as_py():  # numbers sort before letters
            continue
        candidates = pc.match_substring_regex(words, MAYBE_SUMMARY)
        names = _summary_names(reading.cells(name, among=candidates))
        named = names.codes >= 0
        examples = np.unique(classes[~named & (classes >= 0)])
        odd = named & ~np.isin(classes, examples)
        ending = np.logical_and.accumulate(named[::-1])[::-1]
        sure = odd | names.spread(
            (text.casefold() == "total" and names.counts[text] == 1 for text in names.texts), False
        )
        totals = odd | ending if (ending & sure).any() else odd
        if totals.any() and len(examples) > 1:
            reading.notes.add(TOTALS, f"{names.first()} of column {name!r}")
            return totals
    return np.zeros(len(classes), bool)


def _summary_names(cells: Cells) -> Cells:
    """A label such as "average" that recurs is an ordinary one."""
    return cells.only(
        lambda text: TOTAL.fullmatch(text) or (cells.counts[text] == 1 and STATISTIC.fullmatch(text))
    )


def _class_cells(reading: Reading) -> Cells:
    name = reading.target
    cells = reading.cells(name)
    if len(cells.texts) > LIMITS["labels in one column"]:
        raise InputError(
            f"Column {name!r} has {len(cells.texts):,} distinct values, too many for a class. Check --target."
        )
    if not reading.is_as_written(name):
        cells = _without_gaps(reading, cells)
    return cells.renamed(plain) if reading.grid.columns[name].kind in (Kind.UNKNOWN, Kind.NUMERIC) else cells


def _without_gaps(reading: Reading, cells: Cells) -> Cells:
    """Beside one other value, a word such as "none" is the second class."""
    name = reading.target
    known = cells.without(GAP_WORDS)
    if len(known.texts) > 1 and all(map(is_number, known.texts)):
        return known
    cells = without_markers(reading, name, cells)
    markers = cells.only(lambda text: text.casefold() in MARKERS)
    if len(known.texts) > 1 and markers.texts:
        raise InputError(
            f"Column {name!r} has {markers.first()}, which could be a class or a missing value. Pass "
            f"--missing {markers.texts[0]!r} to leave such rows out, or --nominal {name!r} to keep them."
        )
    return cells


def choose_positive(reading: Reading, classes: pd.Categorical, wanted: str | int | bool | None) -> str:
    counts = classes.value_counts().to_dict()
    labels = list(counts)
    if wanted is not None:
        positive = _match(wanted, labels)
        for label in labels:
            if len(labels) > 2 and label != positive and (counts[label] == 1 or fold(label) in GAP_WORDS):
                reading.notes.add(STRAY, f"{label!r} ({counted(counts[label], 'row')})")
        return positive
    if len(labels) > 2:
        raise InputError(
            f"Column {reading.target!r} has {len(labels):,} classes: {quoted(labels, 40)}. Choose one with "
            "--positive; the others together are then the negative class."
        )
    yes = [label for label in labels if YES.fullmatch(fold(label))]
    not_no = [label for label in labels if not NO.fullmatch(fold(label))]
    for named in (yes, not_no):
        if len(named) == 1:
            reading.notes.add(CHOSEN, "by the classes' names")
            return named[0]
    reading.notes.add(CHOSEN, "as the rarer, or on a tie the first")
    return min(labels, key=lambda label: (counts[label], fold(label)))


def _match(wanted: str | int | bool, labels: list[str]) -> str:
    text = plain(tidy(str(wanted)))
    words = as_words([*labels, text])
    tries = [
        [label for label in labels if label == str(wanted)],
        [label for label in labels if label == text],
        [label for label in labels if words[label].replace(" ", "") == words[text].replace(" ", "")],
    ]
    if text.casefold() in ("true", "yes", "y", "false", "no", "n"):
        named = YES if YES.fullmatch(text.casefold()) else NO
        tries.append([label for label in labels if named.fullmatch(words[label])])
    for found in tries:
        if len(found) == 1:
            return found[0]
    raise unknown("class for --positive:", wanted, labels)


def plain(text: str) -> str:
    """One spelling for 1, +1, 1.0, 1,00 and NumPy's 1.000e+00. Three decimals could be thousands, so 1,000 stays."""
    match = re.fullmatch(r"\+?(-?\d+)(?:[.,](?:0{1,2}|0{4,})|\.000|\.0+[eE]\+00)?", text)
    return match[1] if match else text
