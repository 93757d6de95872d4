"""What the grader writes: marks, feedback, the fate of each file, and a summary."""

from __future__ import annotations

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from course_cli.grader import decisions
from course_cli.grader.decisions import Question
from course_cli.grader.feedback_zip import feedback_zip
from course_cli.grader.gradebook import Gradebook, fill_in
from course_cli.grader.marks import exercises_in, is_late, lessons_of, mark
from course_cli.grader.record import SHEET, Record
from course_cli.grader.sheets import as_csv
from course_cli.grader.students import Student
from course_lib.grading.checking import as_html
from course_lib.grading.exercise import NOT_ATTEMPTED, RIGHT, Exercise
from course_lib.html_pages import templates_of


def _page(template: str, **values: Any) -> bytes:
    page = templates_of(__package__).get_template(template).render(as_html=as_html, **values)
    return page.encode(errors="replace")


def page_names(students: list[Student]) -> list[str]:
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


def _fates(students: list[Student], record: Record) -> Iterator[list[str]]:
    """A row for each file and each student whom it reaches."""
    whose, lessons = defaultdict(list), lessons_of(record)
    for student in students:
        for owner in student.owners:
            whose[owner.key].append(student)
    yield ["file", "batch", "work", "student", "lesson", "late", "what became of it"]
    for file in sorted(record.files, key=lambda file: (file.batch, file.path)):
        work = record.owners[file.owner].label if file.owner else ""
        for student in whose[file.owner] or [Student("")]:
            if any(file is chosen for chosen in student.counted):
                fate = "counts." if student.person else "was graded, and is set aside."
            elif file.lesson and file.lesson not in lessons:
                fate = "is for a lesson that --lessons leaves out."
            elif file.result in record.results:
                fate = "was graded, and does not count."
            else:
                fate = file.fate or "was not run. Grade its batch again."
            late = "late" * bool(file.lesson and is_late(file, student, record.settings["due"]))
            name = student.name if student.person else ""
            yield [file.path, str(file.batch), work, name, file.lesson, late, f"It {fate}"]


def _identical(students: list[Student]) -> list[tuple[str, list[str]]]:
    """An answer is left out if all who gave it are one group, or handed in one file together."""
    givers: dict[tuple[str, str], dict[str, set[object]]] = defaultdict(lambda: defaultdict(set))
    for student in students:
        for file in student.files:
            for answer in file.answers.items():
                givers[answer][student.name] |= {(file.path, file.digest), *student.groups}
    return sorted(
        (id, list(ties)) for (id, _), ties in givers.items() if not set.intersection(*ties.values())
    )


def _feedback(student: Student, exercises: list[Exercise], path: Path) -> bytes:
    kept = student.files and all(file.path == SHEET for file in student.files)
    if kept and not student.decisions and path.exists():
        return path.read_bytes()  # it has the reasons, which grades.csv lacks
    return _page("feedback.html", student=student, exercises=exercises)


def make_reports(
    students: list[Student],
    questions: list[Question],
    record: Record,
    book: Gradebook | None,
    out: Path,
) -> tuple[dict[str, bytes], list[str]]:
    """Returns the files for the output folder, and what to tell the instructor."""
    exercises = exercises_in(record)
    for student in students:
        mark(student, record)
    pages, rows = [], [["student", *(f"ex {e.id}" for e in exercises), "notes", "total"]]
    for student, name in zip(students, page_names(students), strict=True):
        pages.append((student, name, _feedback(student, exercises, out / "feedback" / name)))
        points = [f"{student.verdict(exercise).points:g}" for exercise in exercises]
        rows.append([student.name, *points, " ".join(student.notes), f"{student.total:g}"])
    present = [student for student in students if student.files and student.person]
    lists = {
        "Handed in nothing": [s.name for s in students if s.person and not s.files],
        "Handed in no exercises": [s.name for s in present if not any(f.lesson for f in s.files)],
    }
    if questions and lists["Handed in nothing"]:
        lists["No work found yet (see the questions)"] = lists.pop("Handed in nothing")
    identical, most = _identical(students), sum(exercise.points for exercise in exercises)
    how = [_how_it_went(exercise, present) for exercise in exercises]
    shown = {"lists": lists, "identical": identical, "questions": questions, "most": most}
    files = {
        SHEET: as_csv(rows),
        "files.csv": as_csv(_fates(students, record)),
        "summary.html": _page("summary.html", rows=how, pages=pages, **shown),
        "feedback.zip": feedback_zip(pages, book.roster if book else None),
        decisions.FILE: decisions.blank_form(questions),
        **{f"feedback/{name}": page for _, name, page in pages},
    }
    said = [
        f"Graded {len(present)} students with --seed {record.settings['seed']} and --attempt "
        f"{record.settings['attempt']}. {sum(bool(s.notes) for s in present)} have notes to read.",
        f"See {out / SHEET} and {out / 'summary.html'}.",
    ]
    if book:
        files[book.file_name], told = fill_in(book, students, record, most)
        said += told
    said += [f"{title}: {', '.join(map(repr, names))}" for title, names in lists.items() if names]
    if identical:
        said.append(f"The summary lists {len(identical)} sets of identical answers.")
    return files, said
