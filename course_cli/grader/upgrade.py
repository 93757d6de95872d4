"""Taking over an output folder from a grader that did not record which files it wrote."""

from __future__ import annotations

import math
import time
from pathlib import Path

from course_cli.grader.folder import REPORTS, digest_of, zipped
from course_cli.grader.marks import exercises_in, mark
from course_cli.grader.record import FILE, SHEET, Record, write
from course_cli.grader.roster import Roster
from course_cli.grader.sheets import from_text, read_sheet
from course_cli.grader.students import students_of
from course_lib.files import decode


def _is_unedited(content: bytes, record: Record, roster: Roster | None) -> bool:
    """Do the marks in grades.csv agree with the record?"""
    sheet = read_sheet(decode(content), ("student", "notes", "total"))
    if not sheet or sheet.headings[-2:] != ["notes", "total"]:
        return False
    students = {student.name: student for student in students_of(record, roster, [])[0]}
    exercises = {f"ex {exercise.id}": exercise for exercise in exercises_in(record)}
    for name, *cells, _, total in sheet.rows[1:]:
        points = dict(zip(sheet.rows[0][1:], map(float, cells), strict=False))
        earned = dict(points)
        if student := students.get(from_text(name)):
            mark(student, record)
            earned |= {h: student.verdict(e).points for h, e in exercises.items() if h in points}
        pairs = [(float(total), sum(points.values())), *((points[h], earned[h]) for h in points)]
        if not all(math.isclose(typed, ours, abs_tol=0.011) for typed, ours in pairs):
            return False
    return True


def claim_reports(out: Path, record: Record, roster: Roster | None) -> dict[str, bytes]:
    """Returns the old files. We cannot see every edit in them, so they are for `back_up`."""
    names = [*REPORTS, *["gradebook.csv", "gradebook.xls"] * bool(record.settings.get("roster"))]
    found = {name: (out / name).read_bytes() for name in names if (out / name).is_file()}
    for path in out.glob("feedback/*.html"):
        if b"Feedback for " in (page := path.read_bytes()):
            found[f"feedback/{path.name}"] = page
    record.written = {name: [digest_of(content)] for name, content in found.items()}
    if record.version == 0:  # its marks have just been read from grades.csv
        return found
    try:
        unedited = SHEET not in found or _is_unedited(found[SHEET], record, roster)
    except ValueError:
        unedited = False
    if not unedited:
        record.written[SHEET] = []
    return found | {FILE: (out / FILE).read_bytes()}


def back_up(out: Path, files: dict[str, bytes]) -> Path:
    write(path := out / time.strftime("backup-%Y-%m-%d-%H%M%S.zip"), zipped(files))
    return path
