"""Which of the roster's cells get a mark. What an instructor put there is not lost unsaid."""

from __future__ import annotations

from pathlib import Path

from course_cli.grader.record import Record
from course_cli.grader.roster import NUMBER, Roster
from course_cli.grader.students import Student
from course_lib.files import write_atomically

EXCUSED = ("ex", "exempt", "excused")


def write_gradebook(
    students: list[Student], roster: Roster, record: Record, most: int, out: Path
) -> list[str]:
    """`most` is full marks. Returns what to tell the instructor."""
    column = roster.column(title := record.settings["column"])
    out_of, marks, said = roster.out_of(column) or most, {}, []
    for student in students:
        # No mark leaves the cell alone: an excuse or an extension is not ours to zero.
        if not student.person or not any(file.result for file in student.files):
            continue
        cell = "" if column is None else roster.rows[student.person.row][column].strip()
        mark, key = round(student.total * out_of / most, 2), f"{title}: {student.person.key}"
        typed = float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None
        differs, before = typed not in (None, mark), record.exported.get(key)
        if student.unfinished:
            said.append(f"{student.name!r} gets no mark, as a notebook was not run.")
        elif cell.casefold() in EXCUSED or (differs and before == mark):
            said.append(f"{student.name!r} keeps the roster's {cell}, where ours is {mark:g}.")
        else:
            said += [f"{student.name!r} had {cell}, and now has {mark:g}."] * differs
            marks[student.person.row] = record.exported[key] = mark
    name, content = roster.filled(title, marks)
    write_atomically(out / name, content)
    scaled = f", scaled from {most} points to the column's {out_of:g}" * (out_of != most)
    return [f"{out / name} has {len(marks)} marks to import{scaled}.", *said]
