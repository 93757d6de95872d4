"""A platform's gradebook export, or a plain list: who is in it, and filling in their marks."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from course_cli.grader.names import plain_words
from course_cli.grader.platforms import BLACKBOARD, CANVAS, MOODLE
from course_lib.files import reading

WORKSHEET, LIST = "moodle worksheet", "list"
NAMES = ("student", "name", "full name", "student name")
FIRST_NAMES = ("first name", "firstname", "given name")
LAST_NAMES = ("last name", "lastname", "surname", "family name")
IDS = (
    *("identifier", "username", "id", "id number", "student id", "student number"),
    *("sis user id", "sis login id", "login", "email address", "email", "e mail"),
)
NUMBER = re.compile(r"-?\d+([.,]\d+)?")
SIGNS = {  # the columns that give each export away
    CANVAS: {"id", "section"},
    WORKSHEET: {"identifier", "grade", "last modified grade"},
    MOODLE: {"last downloaded from this course"},
    BLACKBOARD: {"username", "last access"},
}
MARK_COLUMNS = {
    CANVAS: r"(.*) \(\d+\)",
    MOODLE: r"(?!.*total \(Real\))(?:[^:]+: )?(.*) \(Real\)",
    BLACKBOARD: r"(?!(?:Weighted )?Total \[)(.*?) ?\[Total Pts.*\|\d+",
}


@dataclass(frozen=True)
class Person:
    row: int
    name: str
    ids: tuple[str, ...]
    platform_id: str = ""  # the one that the platform puts in file names
    late: bool = False

    @property
    def key(self) -> str:
        """The same in every export."""
        return " ".join([self.name, *self.ids[:1]])


def _tidy(heading: str) -> str:
    return " ".join(plain_words(heading))


@dataclass(frozen=True)
class Roster:
    kind: str
    rows: list[list[str]]  # the header comes first
    delimiter: str
    people: list[Person]

    def column(self, title: str) -> int | None:
        """Where the marks go. None is a new column, which only a plain list may get."""
        header = self.rows[0]
        if self.kind == WORKSHEET:
            return list(map(_tidy, header)).index("grade")
        pattern = MARK_COLUMNS.get(self.kind, "(.*)")
        titles = {n: m[1] for n, h in enumerate(header) if (m := re.fullmatch(pattern, h.strip()))}
        if self.kind == LIST:
            title = title or "total"
            titles = {n: t for n, t in titles.items() if _tidy(t) not in (*NAMES, *IDS)}
        chosen = [n for n in titles if _tidy(title) in ("", _tidy(titles[n]), _tidy(header[n]))]
        if len(chosen) == 1 or (self.kind == LIST and not chosen):
            return chosen[0] if chosen else None
        if not titles:
            raise ValueError("The roster has no assignment's column. Make one, and export again.")
        choices = ", ".join(repr(header[n]) for n in chosen or titles)
        raise ValueError(
            f"Say which column of the roster takes the marks, with --column: {choices}."
        )

    def out_of(self, column: int | None) -> float | None:
        """The most that the platform expects in that column, if the export says."""
        text = ""
        if self.kind == WORKSHEET:
            if "scale" in map(_tidy, self.rows[0]):
                raise ValueError("The worksheet is graded on a scale. Set its grade type to Point.")
            text = _cell(self.rows, 1, ("maximum grade",))
            text = re.sub(r"([.,]\d\d)\d+", r"\1", text)  # it has decimals, but no thousands
        elif self.kind == CANVAS and column is not None:
            text = next((r[column] for r in self.rows if _tidy(r[0]) == "points possible"), "")
        elif self.kind == BLACKBOARD and column is not None:
            text = self.rows[0][column].partition("[Total Pts")[2].partition("]")[0]
        found = re.search(r"\d+(?:[.,]\d{3})*(?:[.,]\d\d?)?", text)
        if not found:
            return None
        return float(re.sub(r"[.,](?=\d{3})", "", found[0]).replace(",", ".")) or None

    def filled(self, title: str, marks: dict[int, float]) -> tuple[str, bytes]:
        """The file's name and content, with a mark in these rows and all else as it was."""
        rows, column = [row.copy() for row in self.rows], self.column(title)
        if column is None:
            column = len(rows[0])
            rows = [[*row, "" if n else title or "total"] for n, row in enumerate(rows)]
        cells = [cell for row in rows[1:] for cell in row]
        comma = any(re.fullmatch(r"\d+,\d\d", cell) for cell in cells)
        for row, mark in marks.items():
            rows[row][column] = f"{round(mark, 2):g}".replace(".", "," if comma else ".")
        if self.kind == LIST:  # this one goes to a spreadsheet, and not to a platform
            rows = [[c if NUMBER.fullmatch(c) else as_text(c) for c in row] for row in rows]
        text = io.StringIO()
        quoting = csv.QUOTE_ALL if self.kind == BLACKBOARD else csv.QUOTE_MINIMAL
        delimiter = "," if self.kind == WORKSHEET else self.delimiter
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)  # type: ignore[arg-type]
        if self.kind == BLACKBOARD and delimiter == "\t":
            return "gradebook.xls", text.getvalue().encode("utf-16")
        return "gradebook.csv", text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + cell if re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell


def _cell(rows: list[list[str]], row: int, headings: tuple[str, ...]) -> str:
    cells = (c.strip() for h, c in zip(rows[0], rows[row], strict=True) if _tidy(h) in headings)
    return next(filter(None, cells), "")


def _table(text: str) -> tuple[list[list[str]], str]:
    known = {*NAMES, *FIRST_NAMES, *LAST_NAMES, *IDS}
    lines = text.split("\n")
    for top, line in enumerate(lines[:10]):
        heads = {mark: next(csv.reader([line], delimiter=mark), []) for mark in ",;\t"}
        mark = max(heads, key=lambda m: sum(_tidy(cell) in known for cell in heads[m]))
        if any(_tidy(cell) in known for cell in heads[mark]):
            rows = list(csv.reader(io.StringIO("\n".join(lines[top:])), delimiter=mark))
            if len(rows[0]) == 1:  # a lone column of "Silva, Ana"
                rows = [[", ".join(cell.strip() for cell in row)] for row in rows]
            if long := next((row for row in rows if any(row[len(rows[0]) :])), None):
                raise ValueError(f"the row of {long[0]!r} is longer than the header. Mend it.")
            width = len(rows[0])
            return [(row + [""] * width)[:width] for row in rows if "".join(row).strip()], mark
    if any(len(re.split("[,;\t]", line)) > 2 for line in lines):
        raise ValueError(
            "no header names a column Name, ID, Username or Email. Add one, or export the "
            "gradebook with the platform's language set to English."
        )
    return [["student"], *([line.strip().strip('"')] for line in lines if line.strip())], ","


def read_roster(path: Path) -> Roster:
    with reading(path) as text:
        try:
            rows, delimiter = _table(text)
        except csv.Error as error:
            raise ValueError(f"this is not a CSV file ({error}). Export it again.") from None
        headings = set(map(_tidy, rows[0]))
        kind = next((kind for kind, signs in SIGNS.items() if signs <= headings), LIST)
        if kind == CANVAS and not any(_tidy(row[0]) == "points possible" for row in rows):
            kind = LIST
        own = {CANVAS: "id", WORKSHEET: "identifier", BLACKBOARD: "username"}.get(kind, "")
        people = []
        for n in range(1, len(rows)):
            parts = (_cell(rows, n, FIRST_NAMES), _cell(rows, n, LAST_NAMES))
            name = _cell(rows, n, NAMES) or " ".join(parts).strip()
            ids = [id for heading in IDS if (id := _cell(rows, n, (heading,)))]
            ids += [id.partition("@")[0] for id in [name, *ids] if "@" in id]
            platform_id = _cell(rows, n, (own,)) if own else ""
            if kind == WORKSHEET:
                platform_id = platform_id.split()[-1] if platform_id else ""
            late = kind == WORKSHEET and bool(re.search(r" late\b", _cell(rows, n, ("status",))))
            if platform_id or (not own and (name or ids)):  # Canvas has rows that are nobody
                people.append(Person(n, name or ids[0], tuple(ids), platform_id, late))
        if not people:
            raise ValueError("it lists nobody. Is it the right file?")
        (name, _), count = Counter((p.name, p.ids) for p in people).most_common(1)[0]
        if count > 1:
            raise ValueError(f"{name!r} is listed twice. Delete one, or add a column of ids.")
    return Roster(kind, rows, delimiter, people)
