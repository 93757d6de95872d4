"""Grading one batch of submissions into a folder that may hold earlier ones."""

from __future__ import annotations

import contextlib
import functools
import secrets
import sys
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Any

import course_lib
from course_cli.grader import record as records
from course_cli.grader.handins import list_files
from course_cli.grader.intake import NOBODYS, Job, checks_of, digest, take_in
from course_cli.grader.matching import Matcher
from course_cli.grader.rebuilding import rebuild
from course_cli.grader.record import File, Record
from course_cli.grader.reports import write_reports
from course_cli.grader.roster import read_roster
from course_cli.grader.running import Limits, Result, run_cells
from course_cli.grader.students import UNLISTED, Student, students_of
from course_cli.grader.submissions import Earlier, find_submissions
from course_cli.warm_up import warm_up
from course_lib.arguments import one_of
from course_lib.grading import masters

DEFAULTS: dict[str, Any] = {
    "lessons": [],
    "attempt": "best",
    "due": "",
    "column": "",
    "require_id": False,
}


@functools.cache
def _library() -> str:
    root = Path(course_lib.__file__).parent
    paths = [*root.rglob("*.py"), *(root.parent / "firmware").rglob("*.py")]
    return digest([p.read_text("utf-8") for p in sorted(paths) if root / "course" not in p.parents])


def _remember(record: Record, files: Sequence[File]) -> list[File]:
    """A file that an earlier batch held keeps its place in time. Returns the record's own."""

    def same(file: File) -> tuple[str, ...]:
        name = file.path.rpartition("/")[2] if file.lesson else file.path
        return file.owner, name, file.entry, file.lesson, file.digest

    known = {same(file): file for file in record.files}
    paths = {file.path for file in files}
    stale = {id(file) for file in record.files if not file.lesson and file.path in paths}
    record.files = [file for file in record.files if id(file) not in stale]
    own = [known.get(same(file), file) if file.lesson else file for file in files]
    record.files += [file for file, kept in zip(files, own, strict=True) if kept is file]
    return own


def _show(students: list[Student], files: list[File], layout: str) -> None:
    fresh = {id(file) for file in files}
    found = [(s, [f for f in s.files if id(f) in fresh]) for s in students]
    print(f"The layout is {layout!r}. This batch holds:")
    for student, own in found:
        lessons = " ".join(sorted({file.lesson for file in own if file.lesson}))
        if own:
            others = [text for text in student.ids[1:] if text not in student.name][:3]
            known_as = f" ({', '.join(map(repr, others))})" if others else ""
            what = f"lessons {lessons}" if lessons else "NO EXERCISES"
            print(
                f"  {student.name!r}{known_as}: {what}", *[UNLISTED] * (UNLISTED in student.notes)
            )
    for file in files:
        if file.fate == NOBODYS:
            print(f"  Nobody's: {file.path!r}")
    sys.stdout.flush()


def _run(
    jobs: list[Job], students: list[Student], record: Record, workers: int, limits: Limits
) -> None:
    """Notebooks with the same code, files, checks and library are run once, ever."""
    paths = {masters.lesson_of(path.name): path for path in masters.master_paths()}
    master = functools.cache(lambda lesson: masters.read(paths[lesson]))
    checks = functools.cache(checks_of)
    whose = {owner.key: student for student in students for owner in student.owners}
    work: dict[str, list[tuple[Job, Any, dict[str, str]]]] = defaultdict(list)
    within = f" within {limits.cell_s:g} s and {limits.memory_mb:g} MB"
    for job in jobs:
        lesson, env = job.file.lesson, {"SIM2REAL_GRADING_SEED": str(record.settings["seed"])}
        if record.settings["require_id"]:
            names = "\n".join(whose[job.file.owner].ids)
            env |= {"SIM2REAL_REQUIRE_ID": "1", "SIM2REAL_STUDENT": names}
        env = {name: value for name, value in env.items() if name in checks(lesson)}
        cells = rebuild(master(lesson), job.notebook.cells)
        key = digest([c.source for c in cells], job.file.digest, env, checks(lesson), _library())
        job.file.result = key + within if key + within in record.results else key
        if job.file.result not in record.results:
            work[key].append((job, cells, env))
    print(f"Running {len(work)} of {len(jobs)} notebooks: the rest are unchanged or copies.")
    if work:
        warm_up()  # compiling must not count against a student's time limit

    def run(job: Job, cells: Any, env: dict[str, str]) -> Result:
        helpers = {name: file.read() for name, file in job.helpers.items()}
        result = run_cells(cells, helpers, limits, env)
        return replace(result, checks=digest(checks(job.file.lesson)))

    with ThreadPoolExecutor(workers) as pool:
        try:
            futures = {pool.submit(run, *same[0]): key for key, same in work.items()}
            for done, future in enumerate(as_completed(futures), 1):
                key, error = futures[future], future.exception()
                if not error:  # what was cut short may finish within other limits
                    saved = key + within * future.result().cut_short
                    record.results[saved] = future.result()
                for job, *_ in work[key]:
                    job.file.result = key if error else saved
                    job.file.fate = f"was not graded: {error}" if error else ""
                    job.file.noted = bool(error)
                print(f"[{done}/{len(work)}] {job.file.path!r}", file=sys.stderr, flush=True)
        finally:
            limits.cancelled.set()
            pool.shutdown(cancel_futures=True)


def _settle(record: Record, given: dict[str, Any], has_roster: bool, known: list[str]) -> None:
    """A setting that is left out stays as it was for this folder's earlier batches."""
    if record.settings.get("roster") and not has_roster:
        raise ValueError("This folder was graded with a --roster. Give it again, freshly exported.")
    first = DEFAULTS | {"seed": secrets.randbelow(10**9)}
    chosen = {name: value for name, value in given.items() if value is not None}
    record.settings = first | record.settings | chosen | {"roster": has_roster}
    record.settings["lessons"] = [
        one_of("A lesson", lesson.zfill(2 + lesson[-1:].isalpha()), known)
        for lesson in record.settings["lessons"]
    ]


def grade(
    source: Path,
    out: Path,
    settings: dict[str, Any],
    workers: int,
    limits: Limits,
    roster: Path | None = None,
    layout: str | None = None,
    late: bool = False,
    only_list: bool = False,
) -> None:
    """`settings` has the seed and the names in `DEFAULTS`, each None if it was not given."""
    lessons = [masters.lesson_of(path.name) for path in masters.master_paths()]
    if not lessons:
        raise ValueError("This is a student copy, with no solutions. Grade from the full course.")
    if out.resolve().is_relative_to(source.resolve()):
        raise ValueError("--out lies inside the submissions. Choose a folder outside them.")
    record = records.load(out)
    _settle(record, settings, bool(roster), lessons)
    matcher = Matcher(read_roster(roster)) if roster else None
    out_of = matcher and matcher.roster.out_of(matcher.roster.column(record.settings["column"]))
    with contextlib.ExitStack() as stack:
        files = list_files(source, stack)
        earlier: Earlier = {owner: [] for owner in record.owners.values()}
        for file in (file for file in record.files if file.entry):
            earlier[record.owners[file.owner]].append((file.entry, file.lesson))
        batch = find_submissions(files, source.is_file(), layout, matcher, earlier)
        if not earlier and not any(file.is_notebook for file in files):
            raise ValueError(f"{source} holds no notebooks (.ipynb). Is it the right folder?")
        number = 1 + max((file.batch for file in record.files), default=0)
        others, jobs = take_in(files, batch, lessons, number, late)
        if settings.get("due") and not any(job.file.time for job in jobs):
            raise ValueError(
                "--due needs the times in Blackboard's file names. Canvas's files and Moodle's "
                "worksheet already say what is late. Otherwise grade late work apart, with --late."
            )
        record.owners = {owner.key: owner for owner in batch.owned} | record.owners
        attempts = _remember(record, [job.file for job in jobs] + others)
        for job, attempt in zip(jobs, attempts, strict=False):
            job.file = attempt
        students = students_of(record, matcher)
        for student in (s for s in students if s.person and s.person.late):
            for file in student.files:
                file.listed_late |= file.batch == number
        found = sorted({file.lesson for file in record.files if file.lesson})
        if out_of and len(found) > 1 and not record.settings["lessons"]:
            raise ValueError(  # one stray notebook would change everyone's scaled mark
                f"Lessons {' '.join(found)} were handed in. Say with --lessons which of them make "
                f"up the column's {out_of:g} points."
            )
        _show(students, attempts, batch.layout)
        if only_list:
            return
        out.mkdir(parents=True, exist_ok=True)
        wanted = record.settings["lessons"] or lessons
        jobs = [job for job in jobs if job.file.lesson in wanted]
        try:
            _run(jobs, students, record, workers, limits)
        finally:
            record.save(out)  # an interrupted grading goes on from here
    print("\n".join(write_reports(students, record, matcher.roster if matcher else None, out)))
    record.save(out)
