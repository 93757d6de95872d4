"""One row for each student: whose attempts they are, which of them counts, and the notes."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from course_cli.grader.entries import NAMED
from course_cli.grader.intake import checks_of, digest
from course_cli.grader.matching import Matcher
from course_cli.grader.names import words
from course_cli.grader.record import SHEET, File, Record
from course_cli.grader.roster import Person
from course_cli.grader.submissions import Owner
from course_lib.grading.exercise import NOT_ATTEMPTED, Exercise, Verdict

ATTEMPTS = ("best", "latest", "first", "on-time")
MISSING = Verdict(NOT_ATTEMPTED, 0.0, ("No notebook for this lesson counts.",))
NOTHING, UNLISTED = "Nothing was handed in.", "Not on the roster."


@dataclass
class Student:
    name: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    owners: list[Owner] = field(default_factory=list)
    person: Person | None = None
    files: list[File] = field(default_factory=list)
    unfinished: bool = False  # an attempt has not been run, so the total may be too low

    def verdict(self, exercise: Exercise) -> Verdict:
        return self.verdicts.get(exercise.id, MISSING)

    @property
    def total(self) -> float:
        return round(sum(verdict.points for verdict in self.verdicts.values()), 2)

    @property
    def ids(self) -> list[str]:
        """Everything that the platform, the roster or a file calls this student."""
        found = [self.name, *(text for owner in self.owners for text in (owner.name, owner.id))]
        return list(
            dict.fromkeys(filter(None, [*found, *(self.person.ids if self.person else ())]))
        )


def _person(owner: Owner, matcher: Matcher | None, record: Record) -> Person | None:
    found = matcher.candidates(owner.layout, owner.name, owner.id) if matcher else []
    found = [p for p in found if p.key == record.matched.get(owner.key)] or found
    if len(found) > 1:
        names = " or ".join(f"{p.name} ({', '.join(p.ids[:1]) or 'no id'})" for p in found[:4])
        raise ValueError(
            f"{owner.name!r} could be {names}. Nothing was graded. Put the student's id in the "
            "file's name, or use the gradebook of the platform that the files came from. If it "
            "is from an earlier batch, grade that again into a new folder."
        )
    if not found:
        return None
    record.matched[owner.key] = found[0].key
    return found[0]


def students_of(record: Record, matcher: Matcher | None) -> list[Student]:
    """With their files, and as yet no marks. Everyone on the roster is included."""
    files = defaultdict(list)
    for file in record.files:
        files[file.owner].append(file)
    kept = {key for key, found in files.items() if all(file.path == SHEET for file in found)}
    people = matcher.roster.people if matcher else []
    rows: dict[object, Student] = {person: Student(person.name, person=person) for person in people}
    namesakes: dict[tuple[str, ...], list[object]] = defaultdict(list)
    for key, owner in sorted(record.owners.items(), key=lambda item: item[0] in kept):
        same = namesakes[words(owner.name)] if key in kept else []
        where = same[0] if len(same) == 1 else _person(owner, matcher, record) or key
        student = rows.setdefault(where, Student(owner.name))
        for other in student.owners:
            if owner.layout == other.layout != NAMED:
                raise ValueError(
                    f"{owner.name} ({owner.id}) and {other.name} ({other.id}) both match "
                    f"{student.name!r} on the roster. Nothing was graded. Use the platform's own "
                    "gradebook, and for Moodle its grading worksheet."
                )
        student.owners.append(owner)
        student.files += files[key]
        for name in () if key in kept else (owner.name, f"{owner.name} {owner.id}"):
            namesakes[words(name)] += [where] * (where not in namesakes[words(name)])
    counts = Counter(student.name.casefold() for student in rows.values())
    for student in rows.values():
        ids = [*(student.person.ids if student.person else ()), *(o.id for o in student.owners)]
        if counts[student.name.casefold()] > 1 and (id := next(filter(None, ids), "")):
            student.name += f" ({id})"
        if matcher and not student.person:
            student.notes.append(UNLISTED)
    return sorted(rows.values(), key=lambda student: student.name)


def is_late(file: File, student: Student, due: str) -> bool:
    listed = file.listed_late and bool(student.person and student.person.late)  # or an extension
    return file.late or listed or bool(due and file.time and file.time > due)


def _choose(tries: list[File], record: Record, rule: str) -> File:
    def points(file: File) -> float:
        return sum(verdict.points for verdict in record.results[file.result].verdicts.values())

    if rule in ("latest", "first"):
        # The platform's clock is trusted over the order in which the batches were graded.
        dated = all(file.time or file.upload for file in tries)
        order = {id(f): (0 if dated else f.batch, f.time, f.upload) for f in tries}
        wanted = (max if rule == "latest" else min)(order.values())
        tries = [file for file in tries if order[id(file)] == wanted]
    return min(tries, key=lambda file: (-points(file), file.late, file.time, file.batch, file.path))


def _short(file: File) -> str:
    return file.path.rpartition("/")[2]


def _tries(student: Student, record: Record, lesson: str) -> list[File]:
    """The attempts that have a result, by today's checks if any has."""
    handed_in = [file for file in student.files if file.lesson == lesson]
    tries = [file for file in handed_in if file.result in record.results]
    if len(tries) < len(handed_in):
        student.unfinished = True
        student.notes.append(f"Lesson {lesson} was not run. Grade its batch again.")
    tries = [file for file in tries if file.path != SHEET] or tries
    today = digest(checks_of(lesson)) if tries else ""
    current = [file for file in tries if record.results[file.result].checks in (today, "")]
    if len(current) < len(tries):
        student.notes.append(f"Lesson {lesson}'s checks have changed. Grade its batch again.")
    return current or tries


def mark(student: Student, record: Record, lessons: list[str]) -> list[File]:
    """Fill in the verdicts and the notes. Returns the attempts that count."""
    rule, due = record.settings["attempt"], record.settings["due"]
    counted = []
    for lesson in lessons:
        tries = _tries(student, record, lesson)
        allowed = [f for f in tries if rule != "on-time" or not is_late(f, student, due)]
        if tries and not allowed:
            student.notes.append(f"Lesson {lesson} was late, and does not count.")
        if not allowed:
            continue
        counted.append(chosen := _choose(allowed, record, rule))
        student.verdicts |= record.results[chosen.result].verdicts
        if len(tries) > 1:
            student.notes.append(f"Of {len(tries)} for lesson {lesson}, {_short(chosen)} counts.")
        if is_late(chosen, student, due):
            student.notes.append(f"Lesson {lesson} was late.")
        student.notes += record.results[chosen.result].notes
    student.notes += [f"{_short(file)} {file.fate}" for file in student.files if file.noted]
    if not any(file.lesson for file in student.files):
        student.notes.append(
            "No notebook of exercises was handed in." if student.files else NOTHING
        )
    student.notes = list(dict.fromkeys(student.notes))
    return counted
