"""The instructor's own file: whose work is whose, groups, corrected marks and comments."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from course_cli.grader.sheets import as_csv, from_text, read_sheet
from course_lib.files import check_version_line, reading
from course_lib.grading.exercise import find

FILE, VERSION = "decisions.csv", 1
COLUMNS = ("work", "student", "group", "exercise", "points", "comment", "question")
NOBODY = "nobody"


class Decision(NamedTuple):
    row: int
    work: str
    student: str
    group: str
    exercise: str  # empty for the total
    points: float | None
    comment: str

    def fault(self, problem: str) -> ValueError:
        return ValueError(f"{FILE}: row {self.row}: {problem}")


class Question(NamedTuple):
    work: str
    text: str


def blank_form(questions: Iterable[Question]) -> bytes:
    rows = ([work, *[""] * (len(COLUMNS) - 2), text] for work, text in questions)
    return as_csv([[f"# sim2real decisions {VERSION}"], COLUMNS, *rows])


def _exercise(cell: str) -> str:
    if cell.casefold() in ("", "total"):
        return ""
    # A spreadsheet turns 01.1 into 1.1, or 1,1.
    found = re.fullmatch(r"(?:ex\w* *)?(\d\d?)([a-z]?)[.,](\d+)", cell.casefold())
    if not found:
        raise ValueError(f"the exercise is {cell!r}. Write it as grades.csv does, as in ex 01.2.")
    return find(f"{found[1].zfill(2)}{found[2]}.{found[3]}").id


def _points(cell: str, exercise: str) -> float | None:
    if not cell:
        return None
    # A sign might mean "add this", and 1,000 might be a thousand.
    if not re.fullmatch(r"\d+([.,]\d\d?)?|[.,]\d\d?", cell):
        raise ValueError(f"the points are {cell!r}. Write the new mark, as in 2 or 2.75.")
    points = float(cell.replace(",", "."))
    if exercise and points > (most := find(exercise).points):
        raise ValueError(f"{cell} is more than the {most} points of exercise {exercise}.")
    return points


def _decision(number: int, cells: list[str]) -> Decision | None:
    work, student, group, exercise, points, comment = cells
    if not student:
        if group or exercise or points or comment:
            raise ValueError("it names no student. Write a name or an id under student.")
        return None  # a question that has no answer yet
    if not (work or group or points or comment):
        raise ValueError(f"it says nothing about {student!r}. Fill it in, or delete it.")
    if student.casefold() == NOBODY and (group or points or not work):
        raise ValueError(f"{NOBODY} can only be the answer to whose some work is.")
    exercise = _exercise(exercise)
    return Decision(number, work, student, group, exercise, _points(points, exercise), comment)


def read_decisions(folder: Path) -> list[Decision]:
    if not (folder / FILE).exists():
        return []
    with reading(folder / FILE) as text:
        check_version_line("decisions", text, VERSION)
        if not text.strip():
            return []
        sheet = read_sheet(unicodedata.normalize("NFC", text), COLUMNS)  # as files' names are
        if not sheet or "student" not in sheet.headings:
            raise ValueError(f"it has no header. Start it with the row {','.join(COLUMNS)}.")
        above = text.split("\n")[: sheet.numbers[0] - 1]
        if any(sum(bool(c.strip()) for c in line.split(sheet.delimiter)) > 1 for line in above):
            raise ValueError("a row above the header would be ignored. Move the header up.")
        for name, (heading, *cells) in zip(sheet.headings, zip(*sheet.rows), strict=True):  # noqa: B905
            if "".join(cells).strip() and (name not in COLUMNS or sheet.headings.count(name) > 1):
                raise ValueError(
                    f"the column {heading!r} would be ignored. The columns are "
                    f"{', '.join(COLUMNS)}, each at most once."
                )
        found = []
        for row, number in list(enumerate(sheet.numbers))[1:]:
            try:
                found.append(
                    _decision(number, [from_text(sheet.cell(row, c)) for c in COLUMNS[:-1]])
                )
            except ValueError as error:
                raise ValueError(f"row {number}: {error}") from None
    return [decision for decision in found if decision]
