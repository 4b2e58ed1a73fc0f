"""CSV and its kin. Arrow splits the text into cells, and reads none of them."""

import io
import re
from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
from pyarrow import csv

from distbias.errors import InputError
from distbias.tables.cells import fold
from distbias.tables.grid import READ_AS, Column, Grid
from distbias.tables.layout import find_table
from distbias.tables.notes import Notes
from distbias.tables.options import SEPARATORS, ReadOptions, check_size

SAMPLE = 1_000_000  # characters
NAMES = {character: name for name, character in SEPARATORS.items()}
# A tab that follows another separator only pads it. To look behind before matching would be ten times as slow.
SPLITS = {"\t": r"\t(?<![,;|].)", " ": r"[ \t](?<=\S.)[ \t]*(?=\S)"}


def read_delimited(text: str, target: str | int, options: ReadOptions, notes: Notes) -> Grid:
    named = options.sep
    hint = re.match(r'"?sep=(.)"?\n', text)
    if hint:  # Excel's way to name the separator
        named = named or hint[1]
        text = text[hint.end() - 1 :]
    quote = _quotation_mark(text[:SAMPLE])
    lines = _first_lines(text, quote)
    sep = named or max(NAMES, key=lambda each: _fit(lines, each, fold(str(target))))
    notes.add(READ_AS, f"{NAMES.get(sep, repr(sep))}-separated text")
    width = _usual_width(lines, sep)[0]
    breaks = text.count("\n", 0, -1)
    check_size(breaks, width)
    text, sep = _for_arrow(text, sep, quote)
    table, lengths = _split(text, sep, quote, width)
    if quote in text and len(table) <= breaks:  # some cell has several lines
        _check_quotes(text, sep, quote)
    grid = find_table([Column(cells) for cells in table.columns], lengths, target, options.header, notes)
    grid.sep = sep
    return grid


def _for_arrow(text: str, sep: str, quote: str) -> tuple[str, str]:
    """Arrow takes a separator of one byte, and sees a quotation mark only straight after it."""
    if sep == " ":
        return re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text)), sep
    if quote in text and f" {quote}" in text:
        text = re.sub(f"{re.escape(sep)} +{quote}", lambda _: sep + quote, text)
    if not sep.isascii():
        return text.replace(sep, "\x1f"), "\x1f"
    return text, sep


def _quotation_mark(sample: str) -> str:
    """The single one, if cells open with it alone and all of those close with it."""
    if "'" not in sample:
        return '"'
    start = r"(?m)(?:^|[,;|\t]) *"
    opened = re.findall(start + "'", sample)
    closed = re.findall(start + r"'(?:[^'\n]|'')*'(?= |[,;|\t]|$)", sample)
    cut_short = len(sample) == SAMPLE
    if closed and len(opened) <= len(closed) + cut_short and not re.search(start + '"', sample):
        return "'"
    return '"'


def _first_lines(text: str, quote: str) -> list[str]:
    """Those that say something, with no separator left inside quotation marks."""
    in_quotes = rf"{quote}(?<![^\s,;|]{quote})((?:[^{quote}]|{quote}{quote})*+){quote}"
    sample = re.sub(in_quotes, lambda match: re.sub(r"[\s,;|]", "_", match[1]) or "_", text[:SAMPLE])
    lines = [line for line in sample.split("\n")[:300] if line.strip()]
    if not lines:
        raise InputError("The file is empty.")
    return lines


def _cells(line: str, sep: str) -> list[str]:
    return re.split(SPLITS[sep], line) if sep in SPLITS else line.split(sep)


def _usual_width(lines: list[str], sep: str) -> tuple[int, int]:
    """The commonest number of cells above 1, and how many lines have it."""
    widths = Counter(len(_cells(line, sep)) for line in lines)
    del widths[1]
    return widths.most_common(1)[0] if widths else (1, 0)


def _fit(lines: list[str], sep: str, target: str) -> tuple[bool, int]:
    """Whether the separator sets the class column's name apart, and how many lines it splits alike."""
    names = (fold(cell) for line in lines[:50] if sep in line for cell in _cells(line, sep))
    alike = _usual_width(lines, sep)[1]
    return sep != " " and not target.isdecimal() and target in names, alike


def _split(text: str, sep: str, quote: str, width: int) -> tuple[pa.Table, np.ndarray]:
    """Every row, filled with blanks to the longest, and the number of cells that it had.

    Arrow reads rows of one length. So it hands back the others, which it is then given again, by length.
    """
    table, others = _parse(text, sep, quote, width, threads=True)
    if not others:
        return table, np.full(len(table), width)
    table, others = _parse(text, sep, quote, width, threads=False)  # only so does it number them
    lengths = np.full(len(table) + len(others), width)
    texts = defaultdict(list)
    for row in others:
        lengths[row.number - 1] = row.actual_columns
        texts[row.actual_columns].append(row.text)
    check_size(len(lengths), lengths.max())
    tables = {length: _parse("\n".join(rows), sep, quote, length, False)[0] for length, rows in texts.items()}
    tables[width] = table
    by_length = pa.concat_tables([tables[length] for length in sorted(tables)], promote_options="default")
    return by_length.take(np.argsort(np.argsort(lengths, kind="stable"))), lengths


class _Encoder(io.RawIOBase):
    """Text as UTF-8, a block at a time. To encode it all at once takes half as long as to parse it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.place = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        start = self.place
        self.place += size // 4  # a character takes up to four bytes
        return self.text[start : self.place].encode()


def _parse(
    text: str, sep: str, quote: str, width: int, threads: bool
) -> tuple[pa.Table, list[csv.InvalidRow]]:
    others = []

    def hand_back(row: csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    names = [str(j) for j in range(width)]
    try:
        table = csv.read_csv(
            _Encoder(text),
            csv.ReadOptions(column_names=names, use_threads=threads, block_size=2**23),
            csv.ParseOptions(
                delimiter=sep,
                quote_char=quote,
                newlines_in_values=quote in text,
                ignore_empty_lines=False,
                invalid_row_handler=hand_back,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid as error:
        _check_quotes(text, sep, quote)
        raise InputError(f"The file cannot be split into cells ({error}).") from error
    return table, others


def _check_quotes(text: str, sep: str, quote: str) -> None:
    """A quotation mark that is left open would swallow the rows after it."""
    apart = re.escape(sep)
    cell = rf"(?<![^{apart}\n]){quote}((?:[^{quote}]|{quote}{quote})*+)({quote} *(?=[{apart}\n]|\Z))?"
    for match in re.finditer(cell, text):
        if "\n" in match[1] and not match[2]:
            row = text.count("\n", 0, match.start()) + 1
            raise InputError(
                f"Row {row} opens a quotation mark and does not close it. Close it, and write one inside a "
                f"quoted cell as {quote}{quote}."
            )
