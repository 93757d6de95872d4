"""Which of a student's attempts counts, the instructor's corrections, and the notes."""

from __future__ import annotations

from course_cli.grader.intake import checks_of, digest
from course_cli.grader.record import SHEET, File, Record
from course_cli.grader.students import Student
from course_lib.grading import masters
from course_lib.grading.exercise import RIGHT, WRONG, Exercise, Verdict, exercises_of

ATTEMPTS = ("best", "latest", "first", "on-time")
NOTHING = "Nothing was handed in."


def lessons_of(record: Record) -> list[str]:
    """Those that count towards the total."""
    return sorted(set(record.settings["lessons"]) or {f.lesson for f in record.files if f.lesson})


def exercises_in(record: Record) -> list[Exercise]:
    return [exercise for lesson in lessons_of(record) for exercise in exercises_of(lesson).values()]


def is_late(file: File, student: Student, due: str) -> bool:
    listed = file.listed_late and bool(student.person and student.person.late)  # or an extension
    return file.late or listed or bool(due and file.time and file.time > due)


def _verdicts(file: File, record: Record) -> dict[str, Verdict]:
    """An older result may hold exercises that the course has since retired."""
    found = record.results[file.result].verdicts
    return {id: verdict for id, verdict in found.items() if id in exercises_of(file.lesson)}


def _choose(tries: list[File], record: Record, rule: str) -> tuple[File, bool]:
    """Also returns whether the rule needed an order that is not known."""
    if ordered := rule in ("latest", "first"):
        # The platform's clock is trusted over the order in which the batches were graded.
        dated = all(file.time for file in tries) or all(file.upload for file in tries)
        order = {id(f): (0 if dated else f.batch, f.time, f.upload) for f in tries}
        wanted = (max if rule == "latest" else min)(order.values())
        tries = [file for file in tries if order[id(file)] == wanted]
    points = {id(f): sum(v.points for v in _verdicts(f, record).values()) for f in tries}
    best = min(tries, key=lambda f: (-points[id(f)], f.late, f.time, f.batch, f.path))
    return best, ordered and len(tries) > 1


def _short(file: File) -> str:
    return file.path.rpartition("/")[2]


def _distinct(files: list[File]) -> list[File]:
    """The same file in another folder is no new attempt, so only the earliest is kept."""
    found: dict[tuple[str, str, str], File] = {}
    for file in sorted(files, key=lambda file: file.batch):
        found.setdefault((file.entry, _short(file), file.digest), file)
    return list(found.values())


def _tries(student: Student, record: Record, lesson: str) -> list[File]:
    """The attempts that have a result. One from older checks stands until it is graded again."""
    handed_in = [file for file in student.files if file.lesson == lesson]
    tries = [file for file in handed_in if file.result in record.results]
    if len(_distinct(tries)) < len(_distinct(handed_in)):
        student.unfinished = True
        student.notes.append(f"Lesson {lesson} was not run. Grade its batch again.")
    tries = _distinct([file for file in tries if file.path != SHEET] or tries)
    today = digest(checks_of(lesson)) if tries else ""
    if any(record.results[file.result].checks not in (today, "") for file in tries):
        student.notes.append(f"Lesson {lesson}'s checks have changed. Grade its batch again.")
    return tries


def check_corrections(students: list[Student], record: Record) -> None:
    most, lessons = sum(exercise.points for exercise in exercises_in(record)), lessons_of(record)
    for decision in (decision for student in students for decision in student.decisions):
        if decision.exercise and masters.lesson_of(decision.exercise) not in lessons:
            raise decision.fault(
                f"exercise {decision.exercise} is not in the lessons being graded "
                f"({' '.join(lessons)}). Correct it, or name its lesson with --lessons."
            )
        if (decision.points or 0) > most:
            raise decision.fault(
                f"{decision.points:g} is more than the total of {most}. Write the points as in "
                f"{SHEET}: the grader scales them for the gradebook."
            )


def _correct(student: Student, record: Record) -> None:
    for exercise in (e for e in exercises_in(record) if e.id in student.corrected):
        points, was = student.corrected[exercise.id], student.verdict(exercise)
        said = f"The instructor gave {points:g}, where the checks gave {was.points:g}."
        full = points == exercise.points
        reasons = (said,) if full else (said, *was.reasons)
        student.verdicts[exercise.id] = Verdict(RIGHT if full else WRONG, points, reasons)
        student.notes.append(f"{exercise.id}: {said}")
    if "" in student.corrected:
        earned = sum(verdict.points for verdict in student.verdicts.values())
        student.unfinished = False
        student.notes.append(
            f"The instructor set the total to {student.total:g}. The exercises gave {earned:g}."
        )


def mark(student: Student, record: Record) -> None:
    """Fill in the attempts that count, the verdicts and the notes."""
    rule, due = record.settings["attempt"], record.settings["due"]
    for lesson in lessons_of(record):
        tries = _tries(student, record, lesson)
        allowed = [f for f in tries if rule != "on-time" or not is_late(f, student, due)]
        if tries and not allowed:
            student.notes.append(f"Lesson {lesson} was late, and does not count.")
        if not allowed:
            continue
        chosen, unordered = _choose(allowed, record, rule)
        student.counted.append(chosen)
        student.verdicts |= _verdicts(chosen, record)
        if len(tries) > 1:
            why = ": their order is not known, and it is the best" * unordered
            student.notes.append(f"Of {len(tries)} for lesson {lesson}, {chosen.path} counts{why}.")
        if is_late(chosen, student, due):
            student.notes.append(f"Lesson {lesson} was late.")
        student.notes += record.results[chosen.result].notes
    student.notes += [f"{_short(file)} {file.fate}" for file in student.files if file.noted]
    if not any(file.lesson for file in student.files):
        student.notes.append(
            "No notebook of exercises was handed in." if student.files else NOTHING
        )
    _correct(student, record)
    student.notes = list(dict.fromkeys(student.notes))
