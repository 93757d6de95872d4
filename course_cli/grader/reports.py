"""What the grader writes: marks, feedback, the fate of each file, and a summary."""

from __future__ import annotations

import csv
import hashlib
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from course_cli.grader.feedback_zip import feedback_zip
from course_cli.grader.gradebook import write_gradebook
from course_cli.grader.record import SHEET, File, Record
from course_cli.grader.roster import Roster, as_text
from course_cli.grader.students import UNLISTED, Student, is_late, mark
from course_lib.files import write_atomically
from course_lib.grading.checking import as_html
from course_lib.grading.exercise import NOT_ATTEMPTED, RIGHT, Exercise, exercises_of
from course_lib.html_pages import templates_of


def _sheet(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    # The byte-order mark is what tells Excel that the names are in UTF-8.
    return text.getvalue().encode("utf-8-sig", "replace")


def _page(template: str, **values: Any) -> bytes:
    page = templates_of(__package__).get_template(template).render(as_html=as_html, **values)
    return page.encode(errors="replace")


def _page_names(students: list[Student]) -> list[str]:
    """File names that every system accepts, and that differ even where case is ignored."""
    stems = [re.sub(r"[^\w -]", "_", student.name)[:50].strip() for student in students]
    counts = Counter(stem.casefold() for stem in stems)
    names = []
    for student, stem in zip(students, stems, strict=True):
        reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)?", stem, re.IGNORECASE)
        if reserved or counts[stem.casefold()] > 1:
            stem += "-" + hashlib.sha256(student.name.encode()).hexdigest()[:6]
        names.append(stem + ".html")
    return names


def _how_it_went(exercise: Exercise, students: list[Student]) -> dict[str, Any]:
    verdicts = [student.verdict(exercise) for student in students]
    reasons = Counter(r for v in verdicts if v.status != NOT_ATTEMPTED for r in v.reasons)
    return {
        "exercise": exercise,
        "missed": sum(v.status != RIGHT for v in verdicts),
        "blank": sum(v.status == NOT_ATTEMPTED for v in verdicts),
        "mean": sum(v.points for v in verdicts) / max(len(verdicts), 1),
        "reasons": reasons.most_common(3),
    }


def _fates(
    students: list[Student], counted: list[File], record: Record, lessons: list[str]
) -> Iterator[list[str]]:
    whose = {owner.key: student for student in students for owner in student.owners}
    chosen = {id(file) for file in counted}
    yield ["file", "batch", "student", "lesson", "late", "what became of it"]
    for file in sorted(record.files, key=lambda file: (file.batch, file.path)):
        student = whose.get(file.owner, Student(""))
        if id(file) in chosen:
            fate = "counts."
        elif file.lesson and file.lesson not in lessons:
            fate = "is for a lesson that --lessons leaves out."
        elif file.result in record.results:
            fate = "was graded, and does not count."
        else:
            fate = file.fate or "was not run. Grade its batch again."
        late = "late" * bool(file.lesson and is_late(file, student, record.settings["due"]))
        yield [file.path, str(file.batch), student.name, file.lesson, late, f"It {fate}"]


def _identical(students: list[Student]) -> list[tuple[str, list[str]]]:
    groups: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for student in students:
        for answer in (answer for file in student.files for answer in file.answers.items()):
            groups[answer][student.name] = None
    return sorted((id, list(names)) for (id, _), names in groups.items() if len(names) > 1)


def write_reports(
    students: list[Student], record: Record, roster: Roster | None, out: Path
) -> list[str]:
    """Returns what to tell the instructor."""
    lessons = sorted(record.settings["lessons"] or {f.lesson for f in record.files if f.lesson})
    exercises = [exercise for lesson in lessons for exercise in exercises_of(lesson).values()]
    counted = [file for student in students for file in mark(student, record, lessons)]
    (out / "feedback").mkdir(parents=True, exist_ok=True)
    pages, rows = [], [["student", *(f"ex {e.id}" for e in exercises), "notes", "total"]]
    for student, name in zip(students, _page_names(students), strict=True):
        path = out / "feedback" / name
        if student.files and all(file.path == SHEET for file in student.files) and path.exists():
            page = path.read_bytes()  # it has the reasons, which grades.csv lacks
        else:
            write_atomically(
                path, page := _page("feedback.html", student=student, exercises=exercises)
            )
        pages.append((student, name, page))
        points = [f"{student.verdict(exercise).points:g}" for exercise in exercises]
        rows.append([student.name, *points, " ".join(student.notes), f"{student.total:g}"])
    present = [student for student in students if student.files]
    lists = {
        "Handed in nothing": [s.name for s in students if not s.files],
        "Handed in no exercises": [s.name for s in present if not any(f.lesson for f in s.files)],
        "Not on the roster, so not in the gradebook": [
            s.name for s in present if UNLISTED in s.notes
        ],
    }
    identical = _identical(students)
    how = [_how_it_went(exercise, present) for exercise in exercises]
    summary = _page("summary.html", rows=how, pages=pages, lists=lists, identical=identical)
    write_atomically(out / "summary.html", summary)
    write_atomically(out / "files.csv", _sheet(_fates(students, counted, record, lessons)))
    write_atomically(out / "feedback.zip", feedback_zip(pages, roster))
    write_atomically(out / SHEET, _sheet(rows))
    said = [
        f"Graded {len(present)} students with --seed {record.settings['seed']} and --attempt "
        f"{record.settings['attempt']}. {sum(bool(s.notes) for s in present)} have notes to read.",
        f"See {out / SHEET} and {out / 'summary.html'}.",
    ]
    if roster:
        most = sum(exercise.points for exercise in exercises)
        said += write_gradebook(students, roster, record, most, out)
    said += [f"{title}: {', '.join(map(repr, names))}" for title, names in lists.items() if names]
    if identical:
        said.append(f"The summary lists {len(identical)} sets of identical answers.")
    return said
