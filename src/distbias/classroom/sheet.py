"""Fill in a copy of a learning platform's own grade sheet. Nothing but the marks' own characters changes."""

import codecs
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from distbias.errors import InputError
from distbias.files import write_whole
from distbias.tables.formats import as_text

# The heading of an assignment on Canvas, Blackboard and Brightspace, and in a sheet of the teacher's own.
ASSIGNMENT = re.compile(r".*(\(\d+\)|\|\s*\d+|<.*:\s*\d.*>)|(?i:grade|mark|score|total)")
DECIMAL = re.compile(r"\d+([.,])\d\d?")
# Other words in a mark's cell, such as EX, are the teacher's.
NO_MARK_YET = re.compile(r"(?i)-?|needs grading.*|in progress.*")
PARTICIPANT = re.compile(r"^[^\d#]+(\d+)$")  # Moodle's first column, in any language


class Result(NamedTuple):
    name: str
    ids: set[str]
    mark: float | None  # None if work came that could not be graded


class Sheet:
    def __init__(self, path: Path, column: str | None) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"There is no grade sheet at {path}.")
        content = path.read_bytes()
        match = as_text(content, ["utf_8", "utf_16", "cp1252"])
        text = str(match or "")
        if match is None or not text.strip() or "\0" in text:
            raise InputError(f"{path} is no grade sheet as text. Download it again as CSV.")
        self.encoding = "utf_8_sig" if content.startswith(codecs.BOM_UTF8) else match.encoding
        self.separator = max(",;\t", key=lambda each: len(_lines(text, each)[0][0]))
        self.lines = _lines(text, self.separator)
        self.headings, *rows = [list(map(_unquoted, cells)) for cells, _ in self.lines]
        # By their lines' numbers.
        self.rows = {k: row + [""] * len(self.headings) for k, row in enumerate(rows, 1) if any(row)}
        moodles = self._moodles_column()
        self.is_moodle = bool(moodles)
        numbered = list(enumerate(self.headings))
        if column:
            found = [k for k, heading in numbered if heading == column]
            found = found or [k for k, heading in numbered if heading.startswith(column)]
        else:
            found = [k for k, heading in numbered if ASSIGNMENT.fullmatch(heading)] or moodles
        if len(found) != 1:
            choices = ", ".join(repr(heading) for k, heading in numbered if k in found or not found)
            raise InputError(f"Which column of {self.path} takes the marks? Give --column one of: {choices}.")
        self.column = found[0]

    def _moodles_column(self) -> list[int]:
        """Moodle's marks stand before a column that gives every participant the same maximum."""
        columns = list(zip(*self.rows.values(), strict=False))
        same = [k for k, cells in enumerate(columns) if len(set(cells)) == 1 and DECIMAL.fullmatch(cells[0])]
        return [same[-1] - 1] if same and all(map(PARTICIPANT.fullmatch, columns[0])) else []

    def _index(self, key: Callable[[str], Hashable]) -> dict[Hashable, set[int]]:
        """The rows, by the first few cells, which say who they are. A name may take two."""
        index = defaultdict(set)
        for place, row in self.rows.items():
            who = [*row[: self.column], *row[self.column + 1 :]]
            for k, width in product(range(6), (1, 2)):
                index[key(" ".join(who[k : k + width]))].add(place)
        return index

    def _rows_of(self, results: list[Result]) -> list[set[int]]:
        """For each result, the rows that take its mark: a student's one, a team's several, or none if in doubt.

        A number alone can match by chance, as a team's does, so the name must agree too.
        """
        numbers = self._index(
            partial(PARTICIPANT.sub, r"\1") if self.is_moodle else lambda cell: cell.lstrip("#")
        )
        letters = self._index(_letters)
        words = self._index(_words)
        by_name = [words[_words(each.name)] for each in results]
        by_both = [
            {k for id in each.ids for k in numbers[id]} & letters[_letters(each.name)] for each in results
        ]
        found = []
        for result, named, rows in zip(results, by_name, by_both if any(by_both) else by_name, strict=True):
            rows = rows if result.ids else named  # work that came apart from the platform
            # Moodle has a student's own name in its second column, and their team's in a later one.
            is_team = self.is_moodle and all(_words(self.rows[k][1]) != _words(result.name) for k in named)
            if named and is_team:
                found.append(named)
            else:
                found.append(rows if len(rows) == 1 else set())
        claims = Counter(place for rows in found for place in rows)
        return [rows if all(claims[place] == 1 for place in rows) else set() for rows in found]

    def fill(self, results: list[Result], target: Path) -> list[str]:
        """Returns what the teacher should know. Nobody gets another's mark, or a 0 that may not be theirs."""
        found = self._rows_of(results)
        lost = [result.name for result, rows in zip(results, found, strict=True) if not rows]
        if results and not any(found):
            raise InputError(
                f"No row of {self.path} has the id or name of a graded student, such as {lost[0]}. Export it with "
                "the names. If teams handed in, enter their marks by hand, from marks.csv."
            )
        marks = {place: result.mark for result, rows in zip(results, found, strict=True) for place in rows}
        lines = [f"Filled in {self.headings[self.column]!r} of {target}."]
        is_canvas = any("SIS" in heading for heading in self.headings)
        absent = []
        for place, row in self.rows.items():
            who = " ".join(row[:2]).strip()
            if place in marks:
                lines += [f"{who}: {change}." for change in self._enter(place, marks[place])]
            elif not row[self.column] and (row[1] or not is_canvas):  # Canvas has rows that are nobody's
                absent.append(who)
                if not lost:
                    self._enter(place, 0)
        text = "".join(self.separator.join(cells) + end for cells, end in self.lines)
        write_whole(target, text.encode(self.encoding))
        if lost:
            lines.append(
                f"Enter these students or teams by hand, since no row is surely theirs: {'; '.join(lost)}."
            )
        if absent:
            left = "empty" if lost else "with 0"
            lines.append(f"Nothing came under these names, which are left {left}: {'; '.join(absent)}.")
        return lines

    def _enter(self, place: int, mark: float | None) -> list[str]:
        """Returns what there is to say of it."""
        old = self.rows[place][self.column]
        is_number = re.fullmatch(r"-?\d+([.,]\d+)?", old)
        if mark is None:
            return ["left as it was, since work came that could not be graded"]
        if not is_number and not NO_MARK_YET.fullmatch(old):
            return [f"left as {old}, though the work earns {mark:g}"]
        if is_number and float(old.replace(",", ".")) == round(mark, 2):
            return []
        new = f"{round(mark, 2):g}".replace(".", self._decimal_mark)
        cells, _ = self.lines[place]
        is_quoted = self.separator in new or all(cell.startswith('"') for cell in cells if cell)
        cells += [""] * (self.column + 1 - len(cells))
        cells[self.column] = f'"{new}"' if is_quoted or cells[self.column].startswith('"') else new
        return [f"changed from {old} to {new}"] if is_number else []

    @cached_property
    def _decimal_mark(self) -> str:
        """That of the first number, from the marks' own column on."""
        numbers = (DECIMAL.fullmatch(cell) for row in self.rows.values() for cell in row[self.column :] + row)
        return next((each[1] for each in numbers if each), "," if self.separator == ";" else ".")


def _lines(text: str, separator: str) -> list[tuple[list[str], str]]:
    """Each line's cells and its ending. The cells have their quotes, which the csv module would not keep."""
    lines = []
    cells = []
    for cell, end in re.findall(rf'("(?:[^"]|"")*+"|[^{separator}\r\n]*)({separator}|\r\n?|\n|\Z)', text):
        cells.append(cell)
        if end != separator:
            lines.append((cells, end))
            cells = []
    return lines


def _unquoted(cell: str) -> str:
    return cell.strip('"').replace('""', '"').strip()


def _words(name: str) -> tuple[str, ...]:
    """The same for "Example, Ada" as for "ada example"."""
    return tuple(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())))


def _letters(name: str) -> tuple[str, ...]:
    """The same for "Müller, Zoë" as for Canvas's "müllerzoë"."""
    return tuple(sorted(re.findall("[a-z]", unicodedata.normalize("NFKD", name).lower())))
