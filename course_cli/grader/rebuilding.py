"""A submission as it is graded: the student's cells in their own order, with the master's checks.

Whatever set-up the student changed or deleted is put back, ahead of their own version.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from course_cli.grader.cell_code import binds, check_in, parsed, uses, without_lost_imports
from course_lib.grading import masters
from course_lib.grading.exercise import retirement

SETUP, STUDENT, CHECK, RETIRED = "setup", "student", "check", "retired"
MOST_CHECKED = 3  # different answers that a notebook may check for one exercise


@dataclass(frozen=True, eq=False)
class Cell:
    role: str
    source: str  # for a check, the expression that gives the answer
    exercise: str = ""  # the one that it checks, or leads up to


def _is_showcase(code: str) -> bool:
    """Cells that put a right answer to use earn nothing and cost time."""
    return bool(re.match(r"(#.*\n|\s)*if passed\(", code))


def _split(code: str, role: str) -> Iterator[Cell]:
    """The cell, cut at each check in it. The check takes whatever the student named there."""
    python, statements = parsed(code)
    lines, start = python.split("\n"), 0
    for statement in statements:
        if found := check_in(statement):
            end = statement.end_lineno or statement.lineno
            alone = sum(s.lineno <= end and (s.end_lineno or 0) >= end for s in statements) == 1
            yield Cell(role, "\n".join(lines[start : statement.lineno - 1 if alone else end]))
            yield Cell(CHECK, found[1], found[0])
            start = end
    yield Cell(role, "\n".join(lines[start:]) if start else code)


def _has_code(cell: Cell) -> bool:
    return bool(re.search(r"^\s*[^#\s]", cell.source, re.MULTILINE))


def _without_idle_showcases(cells: list[Cell]) -> list[Cell]:
    kept: list[Cell] = []
    needed: set[str] = set()
    for cell in reversed(cells):
        if _is_showcase(cell.source) and not binds(cell.source) & needed:
            continue
        if cell.role in (STUDENT, CHECK):
            needed |= uses(cell.source)
        kept.append(cell)
    return kept[::-1]


def _read(
    handed_in: list[dict[str, str]], given: list[str]
) -> tuple[list[Cell], dict[str, list[int]]]:
    """The student's cells, cut at their checks, and the places of each exercise's answer cells."""
    blanks = {code for code in given if masters.ANSWER.search(code)}
    theirs: list[Cell] = []
    answered: dict[str, list[int]] = {}
    for cell in handed_in:
        code = cell["source"].strip()
        role = SETUP if code in given else STUDENT
        pieces = list(_split(without_lost_imports(cell["source"]), role))
        pieces = [Cell(SETUP, "")] if code in blanks else pieces
        for id in masters.answers_in(cell):
            marked = (n for n, p in enumerate(pieces) if id in masters.ANSWER.findall(p.source))
            answered.setdefault(id, []).append(len(theirs) + next(marked, 0))
        theirs += pieces
    return theirs, answered


def _answered_early(check: Cell, theirs: list[Cell], own: list[int]) -> list[int]:
    """Where a name that the check takes was last set, if no answer cell sets it."""
    written = [n for n, c in enumerate(theirs) if c.role == STUDENT and not _is_showcase(c.source)]
    setting = [
        [n for n in written if name in binds(theirs[n].source)] for name in uses(check.source)
    ]
    return [places[-1] for places in setting if places and not set(places) & set(own)]


def _merged(expected: list[Cell], theirs: list[Cell], answered: dict[str, list[int]]) -> list[Cell]:
    """Their cells, with our checks and missing set-up. Ours go between two of theirs, at a half."""
    placed: list[tuple[float, Cell]] = [(n, c) for n, c in enumerate(theirs) if c.role != CHECK]
    sources = {cell.source.strip(): n for n, cell in reversed(list(enumerate(theirs)))}
    starts = sorted(n for places in answered.values() for n in places)
    at, waiting = -0.5, []
    for cell in expected:
        if cell.role != CHECK:
            waiting.append(cell)
            continue
        id = cell.exercise
        checks: dict[str, float] = {c.source: n for n, c in enumerate(theirs) if c.exercise == id}
        own = answered.get(id, [])
        # An answer that was written in some earlier cell must not be overwritten by our blank.
        answers = own + _answered_early(cell, theirs, own)
        first = min([*answers, *checks.values()], default=len(theirs)) - 0.5
        for setup in waiting:
            if (found := sources.get(setup.source.strip())) is None:
                placed.append((min(at, first), setup))
            else:
                at = found + 0.5
        waiting, answer = [], max([n + 0.5 for n in answers], default=min(at, first))
        before_next = min([n for n in starts if n > answer], default=len(theirs)) - 0.5
        for source, place in list(checks.items())[-MOST_CHECKED:] or [(cell.source, before_next)]:
            # An answer cell below its check may be the new answer, or an old one.
            for at in dict.fromkeys([place, max(place, answer)]):
                placed.append((at, replace(cell, source=source)))
    return [cell for _, cell in sorted(placed, key=lambda entry: entry[0]) if _has_code(cell)]


def _up_to_last_check(cells: list[Cell]) -> list[Cell]:
    """Nothing after it can earn a point. Each cell is told the exercise that it leads up to."""
    kept: list[Cell] = []
    id = next((cell.exercise for cell in reversed(cells) if cell.role == CHECK), "")
    for cell in reversed(cells if id else []):
        if kept or cell.role == CHECK or "check" in uses(cell.source):
            kept.append(replace(cell, exercise=(id := cell.exercise or id)))
    return kept[::-1]


def rebuild(master: masters.Notebook, handed_in: list[dict[str, str]]) -> list[Cell]:
    given = [masters.blank(masters.source(c)) for c in master["cells"] if c["cell_type"] == "code"]
    given = [code.strip() for code in given if not _is_showcase(code)]
    expected = [piece for code in given for piece in _split(code, SETUP) if _has_code(piece)]
    cells = _without_idle_showcases(_merged(expected, *_read(handed_in, given)))
    retired = {
        id: Cell(RETIRED, f"# {id} is retired", id)
        for cell in handed_in
        for id in masters.answers_in(cell)
        if retirement(id) and masters.UNANSWERED not in cell["source"]
    }
    return [*_up_to_last_check(cells), *retired.values()]
