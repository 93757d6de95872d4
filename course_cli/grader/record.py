"""What an output folder remembers: every attempt so far, and the result of every run."""

from __future__ import annotations

import csv
import io
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course_cli.grader.entries import NAMED
from course_cli.grader.running import Result
from course_cli.grader.submissions import Owner
from course_lib.files import check_version, reading, write_atomically
from course_lib.grading import masters
from course_lib.grading.exercise import RIGHT, WRONG, Verdict, exercises_of

FILE, VERSION = "record.json", 1
SHEET = "grades.csv"


@dataclass
class File:
    """One file that was handed in. A notebook has an entry for each lesson in it."""

    path: str
    owner: str = ""  # a key of `Record.owners`
    fate: str = ""  # why it is not an attempt at a lesson
    noted: bool = False  # is that worth a note in grades.csv?
    lesson: str = ""
    digest: str = ""
    result: str = ""  # a key of `Record.results`
    batch: int = 0
    late: bool = False
    listed_late: bool = False  # by the roster, when this file first came
    time: str = ""
    upload: int = 0
    entry: str = ""  # the name of the file, folder or zip that it came in
    answers: dict[str, str] = field(default_factory=dict)  # fingerprints, by exercise


@dataclass
class Record:
    settings: dict[str, Any] = field(default_factory=dict)
    owners: dict[str, Owner] = field(default_factory=dict)
    files: list[File] = field(default_factory=list)
    results: dict[str, Result] = field(default_factory=dict)
    matched: dict[str, str] = field(default_factory=dict)  # each owner's person on the roster
    exported: dict[str, float] = field(default_factory=dict)  # marks last put in a gradebook

    def save(self, folder: Path) -> None:
        write_atomically(folder / FILE, json.dumps({"version": VERSION, **asdict(self)}))


def _result(saved: dict[str, Any]) -> Result:
    verdicts = {
        id: Verdict(v["status"], float(v["points"]), tuple(v["reasons"]))
        for id, v in saved["verdicts"].items()
    }
    return Result(verdicts, tuple(saved["notes"]), saved["cut_short"], saved["checks"])


def _from_sheet(text: str) -> Record:
    """A folder with a grades.csv and no record: its marks stand until a lesson is graded anew."""
    record = Record()
    for n, row in enumerate(csv.DictReader(io.StringIO(text))):
        owner = Owner(NAMED, re.sub(r"^'(?=\s*[=+\-@])", "", row["student"]))
        owner = Owner(NAMED, owner.name, str(n)) if owner.key in record.owners else owner
        record.owners[owner.key] = owner
        points = {name[3:]: float(cell or 0) for name, cell in row.items() if name[:3] == "ex "}
        for lesson in dict.fromkeys(map(masters.lesson_of, points)):
            verdicts = {
                id: Verdict(RIGHT if points[id] >= exercise.points else WRONG, points[id], ())
                for id, exercise in exercises_of(lesson).items()
                if id in points
            }
            notes = (f"Lesson {lesson} is kept from an earlier {SHEET}.", row["notes"])
            key = f"{SHEET} {n} {lesson}"
            record.results[key] = Result(verdicts, tuple(filter(None, notes)))
            record.files.append(File(SHEET, owner.key, lesson=lesson, result=key))
    return record


def load(folder: Path) -> Record:
    path = folder / (FILE if (folder / FILE).exists() else SHEET)
    if not path.exists():
        return Record()
    with reading(path) as text:
        try:
            if path.name == SHEET:
                return _from_sheet(text)
            saved = json.loads(text)
            check_version("grading record", saved.get("version"), VERSION)
            return Record(
                dict(saved["settings"]),
                {key: Owner(**owner) for key, owner in saved["owners"].items()},
                [File(**file) for file in saved["files"]],
                {key: _result(result) for key, result in saved["results"].items()},
                dict(saved["matched"]),
                dict(saved["exported"]),
            )
        except (json.JSONDecodeError, KeyError, TypeError, AttributeError):
            raise ValueError(
                "it is damaged, or is not this grader's. Choose another --out folder."
            ) from None
