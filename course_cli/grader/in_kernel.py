"""The grader's side inside a submission's kernel."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from course_lib.grading import checking, exercise
from course_lib.pico.discovery import UNDER_PYTEST

MARKS = "marks.jsonl"
FOLDER = "work"  # the student's files lie here, apart from pytest's
ALTERED = "The notebook altered the checks."
MAX_OUTPUT = 2_000_000  # characters that one cell may print
_marks = Path(MARKS).resolve()  # fixed now, in case a student's cell changes folder
_printed = 0
_pristine: list[object] = []


def _machinery() -> list[object]:
    things = [*vars(exercise).values(), *vars(exercise.Exercise).values()]
    return [getattr(thing, "__code__", thing) for thing in things if callable(thing)]


def _limit(stream: Any) -> None:
    write = stream.write

    def limited(text: str) -> Any:
        global _printed
        _printed += len(text) + 20  # many small writes are as slow as one large one
        if _printed > MAX_OUTPUT:
            raise RuntimeError("it printed far too much. Is there an endless loop?")
        return write(text)

    if write.__name__ != "limited":
        stream.write = limited


def begin() -> None:
    def new_cell(*_: object) -> None:
        global _printed
        _printed = 0
        _limit(sys.stdout)  # for each cell, because IPython puts the old `write` back after it
        _limit(sys.stderr)

    shell: Any = get_ipython()
    shell.events.register("pre_run_cell", new_cell)
    shell.ask_exit = sys.exit  # `exit()` would end the kernel during some later, innocent cell
    _pristine[:] = _machinery()
    os.chdir(FOLDER)
    for name in UNDER_PYTEST:  # a student's own call of `check` must not end their cell
        os.environ.pop(name, None)


def mark(id: str, answer: Any, cell: int) -> None:
    exercise.exercises_of.cache_clear()  # a student's cell may have edited the cached checks
    verdict = exercise.find(id).mark(answer)
    if _machinery() != _pristine:
        verdict = exercise.Verdict(exercise.WRONG, 0.0, (ALTERED,))
    checking.is_right[id] = verdict.status == exercise.RIGHT
    with _marks.open("a", encoding="utf-8") as file:
        entry = [cell, id, verdict.status, verdict.points, verdict.reasons]
        print(json.dumps(entry), file=file)
    if verdict.status != exercise.RIGHT:
        raise AssertionError(verdict.status)
