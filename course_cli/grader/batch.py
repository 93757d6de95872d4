"""Grading one batch of submissions into a folder that may hold earlier ones."""

from __future__ import annotations

import contextlib
import functools
import secrets
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import course_lib
from course_cli.grader import decisions, folder, upgrade
from course_cli.grader import record as records
from course_cli.grader.decisions import Question
from course_cli.grader.gradebook import open_gradebook
from course_cli.grader.handins import Handin, list_files
from course_cli.grader.intake import NOBODYS, Job, checks_of, digest, take_in
from course_cli.grader.marks import check_corrections, lessons_of
from course_cli.grader.matching import Matcher
from course_cli.grader.names import plain_words, whole_name
from course_cli.grader.rebuilding import Cell, rebuild
from course_cli.grader.record import File, Record
from course_cli.grader.reports import make_reports, page_names
from course_cli.grader.roster import Roster, read_roster
from course_cli.grader.running import Limits, Result, require_sandbox, run_cells
from course_cli.grader.students import Student, students_of
from course_cli.grader.submissions import NAMED, find_submissions
from course_cli.warm_up import warm_up
from course_lib.arguments import one_of
from course_lib.grading import masters

DEFAULTS: dict[str, Any] = {
    "lessons": [],
    "attempt": "best",
    "due": "",
    "column": "",
    "out_of": None,
    "require_id": False,
}


@dataclass(frozen=True)
class Request:
    source: Path
    out: Path
    settings: dict[str, Any]  # the seed and the names in `DEFAULTS`, each None if not given
    limits: Limits
    workers: int = 1
    roster: Path | None = None
    layout: str | None = None
    late: bool = False
    only_list: bool = False


class Run(NamedTuple):
    job: Job
    cells: list[Cell]
    env: dict[str, str]


@functools.cache
def _library() -> str:
    root = Path(course_lib.__file__).parent
    paths = [*root.rglob("*.py"), *(root.parent / "firmware").rglob("*.py")]
    paths += [*Path(__file__).parent.rglob("*.py"), *masters.master_paths()]
    return digest([path.read_text("utf-8") for path in sorted(paths)])


def _within(limits: Limits) -> str:
    """Ends the key of a result that was cut short, since it may finish within other limits."""
    return f" within {limits.cell_s:g} s and {limits.memory_mb:g} MB"


def _still_to_run(
    jobs: list[Job], students: list[Student], record: Record, limits: Limits
) -> dict[str, list[Run]]:
    """Notebooks with the same code, files, checks, seed and library are run once, ever."""
    paths = {masters.lesson_of(path.name): path for path in masters.master_paths()}
    master = functools.cache(lambda lesson: masters.read(paths[lesson]))
    checks, seed = functools.cache(checks_of), record.settings["seed"]
    ids: dict[str, list[str]] = defaultdict(list)
    for student in (student for student in students if student.person):
        for owner in student.owners:
            ids[owner.key] += student.ids
    work = defaultdict(list)
    for job in jobs:
        lesson, env = job.file.lesson, {"SIM2REAL_GRADING_SEED": str(seed)}
        if record.settings["require_id"]:
            env |= {"SIM2REAL_REQUIRE_ID": "1", "SIM2REAL_STUDENT": "\n".join(ids[job.file.owner])}
        env = {name: value for name, value in env.items() if name in checks(lesson)}
        if env.get("SIM2REAL_STUDENT") == "":  # its mark depends on whose it turns out to be
            job.file.result = ""
            continue
        cells = rebuild(master(lesson), job.notebook.cells)
        code = [cell.source for cell in cells]
        key = digest(code, job.file.digest, env, seed, checks(lesson), _library())
        if done := next((k for k in (key + _within(limits), key) if k in record.results), ""):
            job.file.result, job.file.fate, job.file.noted = done, "", False
        else:
            work[key].append(Run(job, cells, env))
    print(f"Running {len(work)} of {len(jobs)} notebooks: the rest are unchanged or copies.")
    return work


def _run(work: dict[str, list[Run]], record: Record, request: Request) -> None:
    """Each result is saved as it arrives, so a closed terminal loses none."""
    limits = replace(request.limits, seed=record.settings["seed"])

    def run(job: Job, cells: list[Cell], env: dict[str, str]) -> Result:
        helpers = {name: file.read() for name, file in job.helpers.items()}
        result = run_cells(cells, helpers, limits, env)
        return replace(result, checks=digest(checks_of(job.file.lesson)))

    warm_up()  # compiling must not count against a student's time limit
    with ThreadPoolExecutor(request.workers) as pool:
        try:
            futures = {pool.submit(run, *same[0]): key for key, same in work.items()}
            for done, future in enumerate(as_completed(futures), 1):
                key, error = futures[future], future.exception()
                files = [same.job.file for same in work[key]]
                if not error:
                    key += _within(limits) * future.result().cut_short
                    record.results[key] = future.result()
                for file in files:
                    file.result, file.noted = key, bool(error)
                    file.fate = f"was not graded: {error}" if error else ""
                record.save(request.out)
                print(f"[{done}/{len(work)}] {files[0].path!r}", file=sys.stderr, flush=True)
        finally:
            limits.cancelled.set()
            pool.shutdown(cancel_futures=True)


def _settle(record: Record, request: Request, known: list[str]) -> None:
    """A setting that is left out stays as it was for this folder's earlier batches."""
    if record.settings.get("roster") and not request.roster:
        raise ValueError("This folder was graded with a --roster. Give it again, freshly exported.")
    chosen = {name: value for name, value in request.settings.items() if value is not None}
    if "out_of" in chosen and not request.roster:
        raise ValueError("--out-of scales the marks in a gradebook. Give one with --roster.")
    if chosen.get("column") not in (None, record.settings.get("column")):
        record.settings.pop("out_of", None)  # that was the other column's maximum
    first = DEFAULTS | {"seed": secrets.randbelow(10**9)}
    record.settings = first | record.settings | chosen | {"roster": bool(request.roster)}
    record.settings["lessons"] = [
        one_of("A lesson", lesson.zfill(2 + lesson[-1:].isalpha()), known)
        for lesson in record.settings["lessons"]
    ]


def _add_batch(
    files: list[Handin], record: Record, roster: Roster | None, request: Request, lessons: list[str]
) -> tuple[list[File], list[Job], int]:
    """Returns the record's entries for these files, the notebooks among them, and its number."""
    if not record.owners and not any(file.is_notebook for file in files):
        raise ValueError(f"{request.source} holds no notebooks (.ipynb). Is it the right folder?")
    listed, earlier = Matcher(roster.people if roster else []), list(record.owners.values())
    names = {whole_name(owner.name) for owner in earlier}
    ids = [*(id for person in listed.people for id in person.ids), *(o.id for o in earlier)]
    batch = find_submissions(
        files,
        request.source.is_file(),
        request.layout,
        lambda name: whole_name(name) in names or bool(listed.named(name)),
        {id.casefold() for id in ids},
    )
    number = 1 + max((file.batch for file in record.files), default=0)
    others, jobs = take_in(files, batch, lessons, number, request.late)
    if request.settings.get("due") and not any(job.file.time for job in jobs):
        raise ValueError(
            "--due needs the times in Blackboard's or Brightspace's file names, in English. "
            "Canvas's files and Moodle's worksheet already say what is late. Otherwise grade late "
            "work apart, with --late."
        )
    groups = {plain_words(decision.group) for decision in decisions.read_decisions(request.out)}
    taken, owners = [job.file for job in jobs] + others, []
    for owner, (entry, *_) in batch.owned.items():
        on_roster = len(listed.candidates(owner)) == 1 or listed.members(owner.name)
        named = on_roster if roster else entry.bare_name
        if owner.layout == NAMED and not named and plain_words(owner.name) not in groups:
            # A later `work.ipynb` or `ana.ipynb` may be another student's.
            own = [file for file in taken if file.owner == owner.key]
            owner = record.apart(owner, own, number)
            for file in own:
                file.owner = owner.key
        owners.append(owner)
    added = record.add(owners, taken)
    for job, attempt in zip(jobs, added, strict=False):
        job.file = attempt
    return added, jobs, number


def _show(students: list[Student], files: list[File]) -> None:
    fresh = {id(file) for file in files}
    print("This batch holds:")
    for student in students:
        if own := [file for file in student.files if id(file) in fresh]:
            lessons = " ".join(sorted({file.lesson for file in own if file.lesson}))
            others = [text for text in student.ids[1:] if text not in student.name][:3]
            known_as = f" ({', '.join(map(repr, others))})" if others else ""
            what = f"lessons {lessons}" if lessons else "NO EXERCISES"
            print(f"  {student.name!r}{known_as}: {what}{', SET ASIDE' * (not student.person)}")
    for file in files:
        if file.fate == NOBODYS:
            print(f"  Nobody's: {file.path!r}")
    sys.stdout.flush()


def _ask(questions: list[Question], request: Request) -> None:
    if questions:
        print(f"\nQuestions for you ({len(questions)}):")
        print(*(f"  {work!r}: {text}" for work, text in questions), sep="\n")
    if questions and not request.only_list:
        print(
            f"Answer each with a row in {request.out / decisions.FILE}: the work, and then the "
            f"student's whole name or id, or {decisions.NOBODY}. Then run this command again."
        )


def _grade(files: list[Handin], lessons: list[str], request: Request) -> None:
    out, record = request.out, records.load(request.out)
    roster = read_roster(request.roster) if request.roster else None
    older = upgrade.claim_reports(out, record, roster) if record.version < records.VERSION else {}
    _settle(record, request, lessons)
    column, out_of = record.settings["column"], record.settings["out_of"]
    book = open_gradebook(roster, column, out_of) if roster else None
    added, jobs, number = _add_batch(files, record, roster, request, lessons)
    students, questions = students_of(record, roster, decisions.read_decisions(out))
    check_corrections(students, record)
    for student in (s for s in students if s.person and s.person.late):
        for file in student.files:
            file.listed_late |= file.batch == number
    _show(students, added)
    if (
        book
        and book.out_of
        and len(found := lessons_of(record)) > 1
        and not record.settings["lessons"]
    ):
        raise ValueError(  # one stray notebook would change everyone's scaled mark
            f"Lessons {' '.join(found)} were handed in. Say with --lessons which of them make "
            f"up the column's {book.out_of:g} points."
        )
    if request.only_list:
        return _ask(questions, request)

    reports = [*folder.REPORTS, *(f"feedback/{name}" for name in page_names(students))]
    reports += [book.file_name] if book else []
    for path in (out / name for name in reports):
        if request.roster and path.exists() and path.samefile(request.roster):
            raise ValueError(
                f"The roster is {path}, where the grader writes its own {path.name}. Rename the "
                "roster, or give a fresh export."
            )
    folder.require_free(out, reports, record)
    jobs = [job for job in jobs if job.file.lesson in lessons_of(record)]
    if work := _still_to_run(jobs, students, record, request.limits):
        require_sandbox(request.limits)
    if older:
        print(f"An earlier grader wrote this folder. It is kept in {upgrade.back_up(out, older)}.")
    record.save(out)
    if work:
        _run(work, record, request)
    made, said = make_reports(students, questions, record, book, out)
    folder.write_all(out, made, record)
    print("\n".join(said))
    _ask(questions, request)


def grade(request: Request) -> None:
    lessons = [masters.lesson_of(path.name) for path in masters.master_paths()]
    if not lessons:
        raise ValueError("This is a student copy, with no solutions. Grade from the full course.")
    if request.out.resolve().is_relative_to(request.source.resolve()):
        raise ValueError("--out lies inside the submissions. Choose a folder outside them.")
    with contextlib.ExitStack() as stack:
        files = list_files(request.source, stack)
        if not request.only_list:
            stack.enter_context(folder.locked(request.out))
        _grade(files, lessons, request)
