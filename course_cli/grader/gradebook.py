"""Filling in the roster: which column, on what scale, and which of its cells get a mark."""

from __future__ import annotations

import csv
import io
import re
from dataclasses import dataclass

from course_cli.grader.names import quoted
from course_cli.grader.platforms import BLACKBOARD, BRIGHTSPACE, CANVAS, GRADESCOPE, MOODLE
from course_cli.grader.record import Record
from course_cli.grader.roster import ABOUT_PEOPLE, LIST, WORKSHEET, Roster
from course_cli.grader.sheets import NUMBER, as_text, tidy
from course_cli.grader.students import Student

EXCUSED = ("ex", "exempt", "excused")
MARK_COLUMNS = {  # an assignment's heading, and the title in it
    CANVAS: r"(.*) \(\d+\)",
    WORKSHEET: r"(Grade)",
    MOODLE: r"(?!.*total \(Real\))(?:[^:]+: )?(.*) \(Real\)",
    BLACKBOARD: r"(?!(?:Weighted |Overall )?(?:Total|Grade) \[)(.*?) ?\[Total Pts.*",
    BRIGHTSPACE: r"(.*) Points Grade(?: <.*>)?",
}


@dataclass(frozen=True)
class Gradebook:
    roster: Roster
    column: int | None  # None is a new column, which only a plain list may get
    heading: str
    out_of: float | None  # None leaves the marks as the exercises' own points

    @property
    def file_name(self) -> str:
        tabs = self.roster.kind == BLACKBOARD and self.roster.sheet.delimiter == "\t"
        return "gradebook.xls" if tabs else "gradebook.csv"


def _column(roster: Roster, title: str) -> int | None:
    header, headings = roster.sheet.rows[0], roster.sheet.headings
    pattern = re.compile(MARK_COLUMNS.get(roster.kind, "(.*)"), re.IGNORECASE | re.DOTALL)
    titles = {n: m[1] for n, h in enumerate(header) if (m := pattern.fullmatch(h.strip()))}
    if roster.kind == GRADESCOPE:
        with_most = {"total score", *(h.removesuffix(" max points") for h in headings)}
        paired = {h for h in with_most if f"{h} max points" in headings} or {"total score"}
        titles = {n: t for n, t in titles.items() if headings[n] in paired}
    elif roster.kind == WORKSHEET:
        title = ""
    elif roster.kind == LIST:
        if not title and (columns := roster.other_columns(of_marks=True)):
            raise ValueError(
                f"The roster is no export that the grader knows, and {quoted(columns)} may be for "
                "marks. Name the column with --column, and its maximum with --out-of. For a new "
                "column, give --column a new title."
            )
        title = title or "total"
        titles = {n: t for n, t in titles.items() if headings[n] not in ABOUT_PEOPLE}
    chosen = [n for n in titles if tidy(title) in ("", tidy(titles[n]), headings[n])]
    if len(chosen) == 1 or (roster.kind == LIST and not chosen):
        return chosen[0] if chosen else None
    if not titles:
        raise ValueError("The roster has no assignment's column. Make one, and export again.")
    choices = ", ".join(repr(header[n]) for n in chosen or titles)
    raise ValueError(f"Say which column of the roster takes the marks, with --column: {choices}.")


def _stated_maximum(roster: Roster, column: int) -> float | None:
    sheet, text = roster.sheet, ""
    heading, first = sheet.rows[0][column], roster.people[0].row
    if roster.kind == WORKSHEET:
        if "scale" in sheet.headings:
            raise ValueError("The worksheet is graded on a scale. Set its grade type to Point.")
        text = sheet.cell(first, "maximum grade")
    elif roster.kind == GRADESCOPE:
        text = sheet.cell(first, f"{tidy(heading)} max points", "max points")
    elif roster.kind == BRIGHTSPACE:
        text = "".join(re.findall(r"MaxPoints:([\d.,]+)", heading, re.IGNORECASE))
    elif roster.kind == CANVAS:
        text = next(row[column] for row in sheet.rows if tidy(row[0]) == "points possible")
    elif roster.kind == BLACKBOARD:  # a column shown as a letter or a percentage takes no points
        text = "".join(re.findall(r"\[Total Pts: ([\d.,]+)(?: Score)?\]", heading, re.IGNORECASE))
    if roster.kind in (CANVAS, BLACKBOARD):  # only these two group the thousands
        text = re.sub(r"[.,\s](?=\d{3})", "", text)
    return (float(text.replace(",", ".")) or None) if NUMBER.fullmatch(text.strip()) else None


def open_gradebook(roster: Roster, title: str, out_of: float | None) -> Gradebook:
    """Refuses a column whose scale is not known."""
    if (column := _column(roster, title)) is None:
        return Gradebook(roster, None, title or "total", out_of)
    heading, stated = roster.sheet.rows[0][column], _stated_maximum(roster, column)
    if not stated and not out_of:
        raise ValueError(
            f"The roster does not say what {heading!r} is marked out of. Give that with --out-of."
        )
    if stated and out_of and stated != out_of:
        raise ValueError(
            f"The roster says that {heading!r} is out of {stated:g}, but --out-of was {out_of:g}. "
            f"Give --out-of {stated:g}, or change the assignment and export again."
        )
    return Gradebook(roster, column, heading, stated or out_of)


def _filled(book: Gradebook, marks: dict[int, float]) -> bytes:
    """With a mark in these rows, and all else as it was."""
    kind, sheet = book.roster.kind, book.roster.sheet
    rows = [row.copy() for row in sheet.rows]
    if book.column is None:
        rows = [[*row, "" if n else book.heading] for n, row in enumerate(rows)]
    comma = any(re.fullmatch(r"\d+,\d\d", cell) for row in rows[1:] for cell in row)
    column = -1 if book.column is None else book.column
    for row, mark in marks.items():
        rows[row][column] = f"{mark:g}".replace(".", "," if comma else ".")
    if kind in (LIST, GRADESCOPE):  # these go to a spreadsheet, and not to a platform
        rows = [[c if NUMBER.fullmatch(c) else as_text(c) for c in row] for row in rows]
    text = io.StringIO()
    delimiter = "," if kind in (WORKSHEET, BRIGHTSPACE) else sheet.delimiter
    quoting = csv.QUOTE_ALL if kind == BLACKBOARD else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)  # type: ignore[arg-type]
    return text.getvalue().encode("utf-16" if book.file_name.endswith(".xls") else "utf-8-sig")


def fill_in(
    book: Gradebook, students: list[Student], record: Record, most: int
) -> tuple[bytes, list[str]]:
    """`most` is full marks. Returns the file, and what to tell the instructor."""
    out_of, marks, said = book.out_of or most, {}, []
    for student in students:
        if not student.person:
            continue
        row, key = student.person.row, f"{record.settings['column']}: {student.person.key}"
        cell = "" if book.column is None else book.roster.sheet.rows[row][book.column].strip()
        typed = float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None
        if student.unfinished:
            said.append(f"{student.name!r} gets no mark, as a notebook was not run.")
            continue
        # No mark leaves the cell alone: an excuse or an extension is not ours to zero.
        if not student.has_mark:
            if typed is not None and typed == record.exported.get(key):
                said.append(f"{student.name!r} now has no work. Clear their {cell} yourself.")
            continue
        mark = round(student.total * out_of / (most or 1), 2)
        # The cell that we replaced last time is an export that is not fresh, not a correction.
        corrected = typed not in (None, mark, record.replaced.get(key))
        if cell.casefold() in EXCUSED or (corrected and record.exported.get(key) == mark):
            said.append(f"{student.name!r} keeps the roster's {cell}, where ours is {mark:g}.")
            continue
        marks[row] = record.exported[key] = mark
        record.replaced.pop(key, None)
        if typed is not None and typed != mark:
            record.replaced[key] = typed
            said.append(f"{student.name!r} had {cell}, and now has {mark:g}.")
    where = f"{'the new column ' * (book.column is None)}{book.heading!r}"
    scaled = f", scaled from {most} points" * (out_of != most)
    told = f"{book.file_name} has {len(marks)} marks in {where}, out of {out_of:g}{scaled}."
    return _filled(book, marks), [told, *said]
