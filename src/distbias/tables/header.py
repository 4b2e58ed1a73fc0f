"""Which of a table's first rows names its columns, if any does."""

from collections import Counter
from collections.abc import Iterator
from statistics import mode

from distbias.errors import InputError
from distbias.tables.cells import ANY_GAP, FEW, fold
from distbias.tables.notes import quoted
from distbias.tables.numbers import is_number

Row = list[str]
MOST_TITLE_ROWS = 50


def find_header(top: dict[int, Row], target: str, header: bool | None) -> tuple[int, bool]:
    """How many of these rows are a title, and whether a header follows them."""
    rows = list(top.values())
    several = [i for i, row in enumerate(rows) if _filled(row) > 1]
    if not several:
        raise InputError(
            "The table has only one column. If it should have more, name the separator with --sep."
        )
    half = mode(_filled(rows[i]) for i in several) / 2
    full = [i for i in several if _filled(rows[i]) > half]
    if header is not False and target not in ("first", "last") and not is_number(target):
        for i in several[:MOST_TITLE_ROWS]:
            # A saved index of several levels leaves that many headings blank.
            if (i in full or not rows[i][0]) and _names_the_class(rows[i], rows[i + 1 :], target):
                return i, True
    start, seems_header = _below_title(rows, full)
    header = seems_header if header is None else header
    if header is None:
        raise InputError(
            f"Row {list(top)[start] + 1} ({quoted(rows[start])}) could be column names or data. "
            "Pass --header or --no-header."
        )
    if not header:  # with no header below it, a thin row is data with gaps
        start = next((i for i in several if not rows[i][0].startswith("#")), start)
    return start, header


def _below_title(rows: list[Row], full: list[int]) -> tuple[int, bool | None]:
    """The place of the first row that is no title, and whether it seems to be a header."""
    # A title with a comma in it has several cells, but still too few. R's header has one too few.
    width = mode(len(rows[i]) for i in full)
    start = next(i for i in full if len(rows[i]) >= width - 1)
    first, *below = rows[start:]
    if len(below) > 2 and _filled(first) < _filled(below[0]) and _is_header(below[0], below[1:]):
        return start + 1, True
    return start, _is_header([""] * (width - len(first)) + first, below)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _names_the_class(row: Row, below: list[Row], target: str) -> bool:
    """A column named "spam" may also hold the label "spam". Then the other columns decide."""
    names = list(map(fold, row))
    if target not in names:
        return False
    j = names.index(target)
    recurs = any(target in map(fold, other[j : j + 1]) and other != row for other in below[1:])
    return not recurs or _is_header(row, below) is not False


def _is_header(row: Row, below: list[Row]) -> bool | None:
    """None if the columns' vote is unclear."""
    counting = [str(number) for number in range(len(row) + 1)]
    if len(row) > 2 and row in (counting[1:], counting[:-1]):
        return None
    below = [other for other in below if other != row or any(map(is_number, row))]
    votes = Counter(_votes(row, below))
    names = votes["word"] + votes["label"]
    data = votes["data"] + votes["constant"]
    if names > 2 * data or not below:
        return True
    # A rare label may happen to stand in the first row; a word above a column of numbers may not.
    return False if data > 2 * names and not votes["word"] else None


def _votes(row: Row, below: list[Row]) -> Iterator[str | None]:
    for j, top in enumerate(row[:200]):
        yield _vote(top, [other[j] for other in below if len(other) > j])


def _vote(top: str, below: list[str]) -> str | None:
    """A column's view of its top cell: data, a word over numbers, or a label that never recurs."""
    values = [value for value in map(fold, below[:100]) if value not in ANY_GAP]
    if not values or fold(top) in ANY_GAP:
        return None
    if fold(top) in values:
        return "data" if len(set(values)) > 1 else "constant"
    if sum(map(is_number, values)) > 0.8 * len(values):
        return "data" if is_number(top) else "word"
    return "label" if len(set(values)) <= len(values) / 2 else None


def is_further_header(names: Row, body: list[Row], target: str) -> bool:
    """Whether the next row holds units, a survey's questions, or the names under a wider heading."""
    row, *below = body
    if not below or len(row) < len(names):
        return False
    repeated = {fold(name) for name, cell in zip(names, row, strict=False) if name and cell == name}
    if target in repeated or (repeated and target not in map(fold, names)):  # headings that fill both rows
        return row != names and not any(name and name in other for name in names for other in below)
    votes: Counter[str | None] = Counter()
    for vote in _votes(row, below):
        if vote == "data":
            return False
        votes[vote] += 1
    # A first example may have a new label or two, but seldom a word where the others have numbers.
    has_no_class = any(fold(name) == target and not cell for name, cell in zip(names, row, strict=False))
    if has_no_class or not all(names):
        return votes["word"] + votes["label"] > 0
    return votes["word"] > 0 or (votes["label"] > 2 and len(below) >= FEW)


def joined(names: Row, lower: Row) -> Row:
    """A heading over several columns joins the names below it. Units are left out."""
    headings = []
    wide = ""
    for j, (name, below) in enumerate(zip(names, lower, strict=False)):
        wide = name or wide
        covers_next = names[j + 1 : j + 2] == [""] and any(lower[j + 1 : j + 2])
        spans = not name or names.count(name) > 1 or covers_next
        headings.append(f"{wide} {below}".strip() if spans and below not in ("", name) else name)
    return headings


def extent(row: Row) -> int:
    """The length of a row without its trailing blanks."""
    return next((j for j in range(len(row), 0, -1) if row[j - 1]), 0)
