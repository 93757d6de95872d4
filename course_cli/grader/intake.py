"""Turning one batch's files into notebooks to run, with a fate for every other file."""

from __future__ import annotations

import contextlib
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from course_cli.grader.entries import Entry
from course_cli.grader.handins import Handin
from course_cli.grader.identical import fingerprints
from course_cli.grader.platforms import CANVAS
from course_cli.grader.record import File
from course_cli.grader.submissions import Batch
from course_lib.files import course_root

MAX_HELPERS = 200
NOBODYS = "bears nobody's name."
# A student may hand in a whole course.
INSTALLED = {"course_cli", "course_lib", "firmware", "checks"}


@dataclass
class Job:
    file: File
    notebook: Handin
    helpers: dict[str, Handin]


def digest(*things: object) -> str:
    return hashlib.sha256(json.dumps(things, sort_keys=True).encode()).hexdigest()[:24]


def checks_of(lesson: str) -> str:
    path = course_root() / "exercises" / "checks" / f"lesson{lesson}.py"
    if not path.is_file():
        raise ValueError(f"Lesson {lesson} has a master but no checks. Write {path}.")
    return path.read_text(encoding="utf-8")


def _own_path(entry: Entry, file: Handin) -> PurePosixPath:
    """Where the file lay on the student's computer, as far as we can tell."""
    inner = file.parts[len(entry.above) + 1 :]
    return PurePosixPath(*inner) if inner else PurePosixPath(entry.label.file or entry.name)


def _beside(
    notebook: Handin, home: Entry, entries: list[Entry], layout: str
) -> Iterator[tuple[PurePosixPath, Handin]]:
    folder = _own_path(home, notebook).parent
    # Files of the same attempt come first, and then the newest.
    for entry in sorted(
        entries, key=lambda e: (e is home, e.label.time == home.label.time, e.label.upload)
    )[::-1]:
        for file in entry.files:
            path = _own_path(entry, file)
            if file.is_notebook or not file.parts[-1] or ":" in str(path):
                continue
            if path.is_relative_to(folder):
                yield path.relative_to(folder), file
            if not entry.is_folder:
                yield PurePosixPath(entry.name), file
                if layout == CANVAS:  # which adds -1 to a name that it has seen before
                    yield path.with_stem(re.sub(r"(?<=.)-\d+$", "", path.stem)), file


def _helpers(notebook: Handin, beside: list[tuple[PurePosixPath, Handin]]) -> dict[str, Handin]:
    """The files that the notebook names, and those that they name in turn."""
    found: dict[str, Handin] = {}
    texts = ["\n".join(cell["source"] for cell in notebook.cells)]
    for text in texts:
        for path, file in beside:
            top = path.parts[0]
            named = top.removesuffix(".py")
            if str(path) in found or top in INSTALLED or len(found) >= MAX_HELPERS:
                continue
            if re.search(rf"(?<![\w-]){re.escape(named)}(?![\w-])", text):
                with contextlib.suppress(ValueError):  # its own entry says why it is unreadable
                    content = file.read()
                    found[str(path)] = file
                    texts += [content.decode(errors="replace")] * (path.suffix == ".py")
    return found


def _fate(file: Handin, entry: Entry) -> tuple[str, bool]:
    """Why a file is not run, and whether its student's row should say so."""
    try:
        if file.is_notebook:
            _ = file.cells
        elif file.problem:
            raise ValueError(file.problem)
    except ValueError as error:
        return f"was not graded: {error}", True
    if file.is_notebook:
        return "holds no exercise of this course.", file.parts[-2:-1] != ("notebooks",)
    if entry.label.time and not entry.label.file and not entry.is_folder:
        return "is the platform's receipt.", False
    return "is not a notebook, and was not graded.", len(entry.files) <= 20


def take_in(
    files: list[Handin], batch: Batch, lessons: Collection[str], number: int, late: bool
) -> tuple[list[File], list[Job]]:
    """`lessons` are those that the course has. Every file gets at least one `File`."""
    jobs: list[Job] = []
    others: dict[Handin, list[File]] = defaultdict(list)
    # Only code is shared: a loose sheet or list may hold the whole class's names and marks.
    shared = [(PurePosixPath(f.parts[-1]), f) for f in batch.nobodys if f.path.endswith(".py")]
    namesakes: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for owner, entries in batch.owned.items():
        namesakes[owner.person] += entries
    for owner, entries in batch.owned.items():
        for entry, file in [(e, f) for e in entries for f in e.files]:
            label, held = entry.label, [lesson for lesson in file.lessons if lesson in lessons]
            if not held:
                others[file].append(File(file.path, owner.key, *_fate(file, entry), batch=number))
                continue
            beside = _beside(file, entry, namesakes[owner.person], owner.layout)
            helpers = _helpers(file, [*beside, *shared])
            contents = {n: hashlib.sha256(h.read()).hexdigest() for n, h in helpers.items()}
            for lesson in held:
                attempt = File(
                    file.path,
                    owner.key,
                    lesson=lesson,
                    digest=digest([cell["source"] for cell in file.cells], contents),
                    batch=number,
                    late=late or label.late,
                    time=label.time,
                    upload=label.upload,
                    entry=entry.name,
                    answers=fingerprints(file.cells, lesson),
                )
                jobs.append(Job(attempt, file, helpers))
    notebooks = {job.notebook for job in jobs}
    for file in files:
        if file not in others and file not in notebooks:
            fate = "is a checkpoint, a master or a system file." if file.is_clutter else NOBODYS
            others[file].append(File(file.path, fate=fate, batch=number))
    for used in (used for job in jobs for h in job.helpers.values() for used in others[h]):
        used.fate, used.noted = "was put beside a notebook that names it.", False
    return [kept for file, found in others.items() if file.parts[-1] for kept in found], jobs
