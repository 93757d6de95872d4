"""What an output folder remembers: every attempt so far, and the result of every run."""

from __future__ import annotations

import csv
import io
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from course_cli.grader.running import Result
from course_cli.grader.sheets import from_text
from course_cli.grader.submissions import NAMED, Owner
from course_lib.files import check_version, reading, write_atomically
from course_lib.grading import masters
from course_lib.grading.exercise import RIGHT, WRONG, Verdict, exercises_of

FILE, VERSION = "record.json", 2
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
    replaced: dict[str, float] = field(default_factory=dict)  # what those cells held before
    written: dict[str, list[str]] = field(default_factory=dict)  # digests of the grader's files
    version: int = VERSION  # as it was read

    def save(self, folder: Path) -> None:
        write(folder / FILE, json.dumps(asdict(self) | {"version": VERSION}).encode())

    def apart(self, owner: Owner, files: list[File], batch: int) -> Owner:
        """For work whose name settles nothing: only its notebooks tell if we have met it."""
        digests = {file.digest for file in files if file.lesson}
        if not digests or not any(file.owner == owner.key and file.lesson for file in self.files):
            return owner

        def of_batch(number: int) -> Owner:
            entry = f"{owner.entry} (batch {number})"
            name = entry if owner.name == owner.entry else owner.name  # as a folder's is
            return replace(owner, name=name, id=f"batch {number}", entry=entry)

        known = {file.owner for file in self.files if file.digest in digests}
        earlier = (owner, *map(of_batch, range(batch)))
        return next((each for each in earlier if each.key in known), of_batch(batch))

    def add(self, owners: list[Owner], files: list[File]) -> list[File]:
        """A file that an earlier batch held keeps its place in time. Returns the record's own."""

        def place(file: File) -> tuple[str, ...]:
            return file.path, file.lesson, file.digest

        def same(file: File) -> tuple[str, ...]:
            return file.owner, file.entry, file.path.rpartition("/")[2], file.lesson, file.digest

        known = {same(file): file for file in self.files if file.lesson}
        by_place = {place(file): file for file in self.files}
        own = [known.get(same(file), file) for file in files]
        for file in own:  # read under another layout, it has a new owner but is no new attempt
            if old := by_place.get(place(file)):
                file.batch, file.late, file.listed_late = old.batch, old.late, old.listed_late
                file.result = old.result
        places, had_files = set(map(place, own)), {file.owner for file in self.files}
        kept = [file for file in self.files if place(file) not in places]
        self.files = kept + list({id(file): file for file in own}.values())
        emptied = had_files - {file.owner for file in self.files}
        self.owners |= {owner.key: owner for owner in owners}
        self.owners = {key: owner for key, owner in self.owners.items() if key not in emptied}
        return own


def write(path: Path, content: bytes) -> None:
    """The usual advice, to choose another folder, would leave the earlier batches behind."""
    try:
        write_atomically(path, content)
    except OSError as error:
        raise OSError(
            f"{str(error).rpartition('. ')[0] or error}. If it is open in Excel or elsewhere, "
            "close it. Then run the same command again."
        ) from None


def _result(saved: dict[str, Any]) -> Result:
    verdicts = {
        id: Verdict(v["status"], float(v["points"]), tuple(v["reasons"]))
        for id, v in saved["verdicts"].items()
    }
    return Result(verdicts, tuple(saved["notes"]), saved["cut_short"], saved["checks"])


def _from_sheet(text: str) -> Record:
    """A folder with a grades.csv and no record: its marks stand until a lesson is graded anew."""
    rows = csv.DictReader(io.StringIO(text))
    header = list(rows.fieldnames or ())
    if header[:1] + header[-2:] != ["student", "notes", "total"]:
        raise ValueError("the grader did not write this, and will not replace it. Rename it.")
    record = Record(version=0)
    for n, row in enumerate(rows):
        owner = Owner(NAMED, from_text(row["student"]))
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


def _split_by_entry(record: Record) -> None:
    """Version 1 gave one owner to all the files that bore a name. Now each can be asked about."""
    named = {key: owner for key, owner in record.owners.items() if owner.layout == NAMED}
    entries: dict[str, list[str]] = {key: [] for key in named}
    for file in sorted(record.files, key=lambda file: not file.entry):
        if file.owner not in named or file.path == SHEET:
            continue
        parts, known = file.path.split("/"), entries[file.owner]
        if file.entry:
            known.append(entry := "/".join(parts[: parts.index(file.entry) + 1]))
        elif known:
            entry = next((path for path in known if file.path.startswith(path)), known[0])
        else:
            continue
        owner = replace(named[file.owner], entry=entry)
        if file.owner in record.matched:
            record.matched[owner.key] = record.matched[file.owner]
        record.owners[owner.key], file.owner = owner, owner.key
    for key in {key for key in named if entries[key]} - {file.owner for file in record.files}:
        del record.owners[key]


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
            record = Record(
                dict(saved["settings"]),
                {key: Owner(**owner) for key, owner in saved["owners"].items()},
                [File(**file) for file in saved["files"]],
                {key: _result(result) for key, result in saved["results"].items()},
                dict(saved["matched"]),
                dict(saved["exported"]),
                dict(saved.get("replaced", {})),
                dict(saved.get("written", {})),
                saved["version"],
            )
        except (json.JSONDecodeError, KeyError, TypeError, AttributeError):
            raise ValueError(
                "it is damaged, or is not this grader's. Put back a good copy, or rename it: "
                f"the marks in {SHEET} are then kept."
            ) from None
    if record.version == 1:
        _split_by_entry(record)
    return record
