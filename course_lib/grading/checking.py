"""What a learner calls in an exercise notebook."""

from __future__ import annotations

import html
import os
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from course_lib.display import UNDER_PYTEST
from course_lib.grading import masters
from course_lib.grading.exercise import (
    DIGEST,
    NOT_ATTEMPTED,
    RIGHT,
    WRONG,
    checks_file,
    find,
    retirement,
)
from course_lib.grading.place import note_points

COLOURS = {RIGHT: "#009E73", WRONG: "#D55E00", NOT_ATTEMPTED: "#68707B"}
WARNING_COLOUR = "#E69F00"
is_right: dict[str, bool] = {}
_hints_given: Counter[str] = Counter()


class CheckFailed(AssertionError):
    """Raised only under pytest, where a wrong answer must fail its cell."""


def as_html(message: str) -> str:
    """A message stays text, except that `names` in backticks are set as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(message))


@dataclass(frozen=True, repr=False)
class Note:
    heading: str
    lines: tuple[str, ...] = ()
    colour: str = "#0072B2"
    code: str = ""
    folded: tuple[tuple[str, str], ...] = ()  # (label, text); opening each shows the next label

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.heading, *self.lines, self.code]))

    def _repr_html_(self) -> str:
        body = "".join(f"<div>{as_html(line)}</div>" for line in self.lines)
        body += f"<pre>{html.escape(self.code)}</pre>" * bool(self.code)
        for label, text in self.folded:
            body += f'<details><summary style="cursor:pointer">{html.escape(label)}</summary>'
            body += f"<div>{as_html(text)}</div>"
        body += "</details>" * len(self.folded)
        return (
            f'<div style="border-left:6px solid {self.colour};padding:4px 12px;line-height:1.5">'
            f"<b>{html.escape(self.heading)}</b>{body}</div>"
        )


def check(id: str, answer: Any) -> Note:
    """Say whether an answer is right, wrong or not attempted, and why. Hints are folded below."""
    if retired := retirement(id):
        return Note(retired, colour=COLOURS[NOT_ATTEMPTED])
    exercise = find(id)
    digest = checks_file(masters.lesson_of(id))[DIGEST]
    is_right[id] = False
    note_points(id, 0, digest)  # which stands if the answer hangs, or ends the kernel
    verdict = exercise.mark(answer)
    note_points(id, verdict.points, digest)
    is_right[id] = verdict.status == RIGHT
    heading, lines = {
        RIGHT: (f"Right. {exercise.points} of {exercise.points} points.", ()),
        WRONG: (f"Not right yet. {verdict.points:g} of {exercise.points} points.", verdict.reasons),
        NOT_ATTEMPTED: (
            "Not attempted yet.",
            ("Fill in the answer cell, run it, and check again.",),
        ),
    }[verdict.status]
    hints = [(f"Hint {n}", text) for n, text in enumerate(exercise.hints, 1)]
    way_out = f'Run `solution("{id}")` in a new cell.'
    hints.append(("Still stuck?", way_out if masters.master_paths() else "Ask your instructor."))
    folded = () if is_right[id] else tuple(hints)
    remarks = (f"Warning: {text}" if warning else text for text, warning in verdict.remarks)
    warned = is_right[id] and any(remark.warning for remark in verdict.remarks)
    colour = WARNING_COLOUR if warned else COLOURS[verdict.status]
    note = Note(f"{id} {exercise.title}: {heading}", (*lines, *remarks), colour, "", folded)
    if not is_right[id] and any(map(os.environ.get, UNDER_PYTEST)):
        raise CheckFailed(repr(note))
    return note


def passed(id: str) -> bool:
    """Was this exercise right when it was last checked?"""
    return not retirement(id) and is_right.get(find(id).id, False)


def hint(id: str) -> Note:
    """One more hint each time you run it."""
    hints = find(id).hints
    _hints_given[id] = count = min(_hints_given[id] + 1, len(hints))
    more = "Run this again for the next one." if count < len(hints) else "That is the last one."
    return Note(f"Hint {count} of {len(hints)}. {more}", hints[:count])


def _steps_of(id: str) -> list[str]:
    """A long solution's earlier cells, each of which starts as `# step 1 of 16.2` does."""
    lesson, marker = masters.lesson_of(id), re.compile(rf"# step \d+ of {re.escape(id)}\b")
    paths = [path for path in masters.master_paths() if masters.lesson_of(path.name) == lesson]
    cells = (masters.source(cell) for path in paths for cell in masters.read(path)["cells"])
    return [masters.BLOCK.sub(lambda b: b[2].rstrip(), c) for c in cells if marker.match(c)]


def solution(id: str) -> Note:
    """Show one way to solve it, and why it works. Your own code is left alone."""
    code = masters.solution_source(find(id).id)
    if code is None:
        return Note(
            "This copy of the course has no solutions.", ("Try a hint, or ask your instructor.",)
        )
    code = "\n\n\n".join([*_steps_of(id), code])
    return Note(f"One solution to {id}", tuple(masters.discussion(id)), code=code)
