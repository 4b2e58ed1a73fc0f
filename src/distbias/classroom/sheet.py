"""Fill in a copy of a learning platform's own grade sheet. Nothing but the marks' own characters changes."""

import codecs
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from distbias.errors import InputError, unknown
from distbias.files import write_whole
from distbias.tables.formats import as_text

# The heading of an assignment on Canvas, Blackboard and Brightspace, and in a sheet of the teacher's own.
ASSIGNMENT = re.compile(r".*(\(\d+\)|\|\s*\d+|<.*:\s*\d.*>)|(?i:grade|mark|score|total)")
DECIMAL = re.compile(r"\d+([.,])\d\d?")
NO_MARK_YET = re.compile(
    r"(?i)-?|needs grading.*|in progress.*"
)  # other words, such as EX, are the teacher's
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
        self.separator = max(",;\t", key=lambda each: len(_lines(text, each)[0].cells))
        self.lines = _lines(text, self.separator)
        self.headings, *rows = [list(map(_unquoted, line.cells)) for line in self.lines]
        # By their lines' numbers.
        self.rows = {k: row + [""] * len(self.headings) for k, row in enumerate(rows, 1) if any(row)}
        self.is_moodle = all(PARTICIPANT.fullmatch(cell) for cell in self._cells(0))
        self.is_canvas = any("SIS" in heading for heading in self.headings)
        self.column = self._named(column) if column else self._only_assignment()

    def _cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows.values()]

    def _only_assignment(self) -> int:
        found = [k for k, heading in enumerate(self.headings) if ASSIGNMENT.fullmatch(heading)]
        if self.is_moodle and not found:  # its marks stand before a column that gives everyone one maximum
            same = [k for k in range(1, len(self.headings)) if len(set(self._cells(k))) == 1]
            found = [k - 1 for k in same if DECIMAL.fullmatch(self._cells(k)[0])][-1:]
        if len(found) != 1:
            choices = ", ".join(repr(self.headings[k]) for k in found or range(len(self.headings)))
            raise InputError(f"Which column of {self.path} takes the marks? Give --column one of: {choices}.")
        return found[0]

    def _named(self, column: str) -> int:
        found = [k for k, heading in enumerate(self.headings) if heading == column]
        found = found or [k for k, heading in enumerate(self.headings) if heading.startswith(column)]
        if len(found) != 1:
            raise unknown("column", column, self.headings)
        return found[0]

    def _rows_of(self, results: list[Result]) -> list[list[int]]:
        """For each result, the rows that take its mark: a student's one, a team's several, or none if in doubt."""
        ids = set().union(*(each.ids for each in results))
        # These columns say who a row is.
        leading = [k for k in range(min(len(self.headings), 6)) if k != self.column]
        columns = [[cell.removeprefix("#") for cell in self._cells(k)] for k in leading]
        columns.insert(0, [PARTICIPANT.sub(r"\1", cell) for cell in self._cells(0)])
        keys = dict(zip(self.rows, max(columns, key=lambda cells: len(ids & set(cells))), strict=True))
        names = {
            place: {_words(" ".join(row[k : k + width])) for k in leading for width in (1, 2)}
            for place, row in self.rows.items()
        }
        by_id = [[place for place in keys if keys[place] in each.ids] for each in results]
        by_name = [[place for place in names if _words(each.name) in names[place]] for each in results]
        both = list(zip(by_id, by_name, strict=True))
        is_chance = any(rows and named and not set(rows) & set(named) for rows, named in both)
        found = []
        for result, (rows, named) in zip(results, both, strict=True):
            if is_chance or not any(by_id) or not result.ids:
                rows = named
            elif (
                self.is_moodle or self.is_canvas
            ):  # there, a team's work has a number that is not its members'
                rows = [
                    place for place in rows if _letters(result.name) in map(_letters, self.rows[place][:2])
                ]
            found.append(self._team(result.name) or (rows if len(rows) == 1 else []))
        claims = Counter(place for rows in found for place in rows)
        return [rows if all(claims[place] == 1 for place in rows) else [] for rows in found]

    def _team(self, name: str) -> list[int]:
        """Moodle names each student's team between their own name and their mark."""
        rows = self.rows.items() if self.is_moodle else []
        return [place for place, row in rows if _words(name) in map(_words, row[2 : self.column])]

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
        absent = []
        for place, row in self.rows.items():
            who = " ".join(row[:2]).strip()
            if place in marks:
                lines += [f"{who}: {change}." for change in self._enter(place, marks[place])]
            elif not row[self.column] and (row[1] or not self.is_canvas):  # Canvas has rows that are nobody's
                absent.append(who)
                self._enter(place, None if lost else 0)
        text = "".join(self.separator.join(line.cells) + line.end for line in self.lines)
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
        new = f"{round(mark, 2):g}".replace(".", self._decimal_mark())
        cells = self.lines[place].cells
        is_quoted = self.separator in new or all(cell.startswith('"') for cell in cells if cell)
        cells += [""] * (self.column + 1 - len(cells))
        cells[self.column] = f'"{new}"' if is_quoted or cells[self.column].startswith('"') else new
        return [f"changed from {old} to {new}"] if is_number else []

    def _decimal_mark(self) -> str:
        """That of the nearest number, from the marks' own column on."""
        columns = range(self.column, len(self.headings))
        numbers = (
            DECIMAL.fullmatch(cell) for k in [*columns, *range(self.column)] for cell in self._cells(k)
        )
        return next((each[1] for each in numbers if each), "," if self.separator == ";" else ".")


class Line(NamedTuple):
    cells: list[str]  # with their quotes, which the csv module would not keep
    end: str


def _lines(text: str, separator: str) -> list[Line]:
    lines = []
    cells = []
    for cell, end in re.findall(rf'("(?:[^"]|"")*+"|[^{separator}\r\n]*)({separator}|\r\n?|\n|\Z)', text):
        cells.append(cell)
        if end != separator:
            lines.append(Line(cells, end))
            cells = []
    return lines


def _unquoted(cell: str) -> str:
    return cell.strip('"').replace('""', '"').strip()


def _words(name: str) -> tuple[str, ...]:
    """The same for "Example, Ada" as for "ada example"."""
    return tuple(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())))


def _letters(name: str) -> list[str]:
    """The same for "Müller, Zoë" as for Canvas's "müllerzoë"."""
    return sorted(re.findall("[a-z]", name.lower()))
