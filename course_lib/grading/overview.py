"""The view of a learner's progress: each lesson, its exercises, and what comes next."""

from __future__ import annotations

import contextlib
import html
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from course_lib import display
from course_lib.grading import masters, place
from course_lib.grading.checking import COLOURS, WARNING_COLOUR, Note
from course_lib.grading.exercise import DIGEST, NOT_ATTEMPTED, RIGHT, checks_file, exercises_of

NOT_STARTED = "not started"
AGAIN = "? means that the check has been corrected since you ran it. Run it again for the points."


class Score(NamedTuple):
    id: str
    title: str
    points: int
    won: float | None  # None until it is checked
    outdated: bool

    def __str__(self) -> str:
        won = "?" if self.outdated else "-" if self.won is None else f"{self.won:g}"
        return f"{self.id} {won}/{self.points}"


class Lesson(NamedTuple):
    id: str
    title: str
    file: str
    state: str
    leads_to: str
    exercise_file: str
    scores: list[Score]


def lesson_files(folder: Path, kind: str) -> dict[str, str]:
    """Each lesson's notebook. A learner's copy of one gives way to the one that README.md names."""
    readme = folder / "README.md"
    listed = readme.read_text(encoding="utf-8", errors="replace") if readme.is_file() else ""
    paths = sorted(folder.glob(f"{kind}/*.ipynb"), key=lambda p: (p.name in listed, -len(p.name)))
    found = (place.NOTEBOOK.fullmatch(f"{kind}/{path.name}") for path in paths)
    return dict(sorted({match[2]: match[0] for match in found if match}.items()))


def _lessons(folder: Path, saved: place.Place) -> list[Lesson]:
    lessons, exercise_files = [], lesson_files(folder, "exercises")
    for id, file in lesson_files(folder, "notebooks").items():
        text = ""
        with contextlib.suppress(ValueError, KeyError):  # a damaged notebook keeps its row
            text = "\n".join(map(masters.source, masters.read(folder / file)["cells"]))
        title = re.search(rf"^# {id}\W+([^:\n]+)", text, re.MULTILINE)
        after = re.search(rf"\*\*Next:\*\*\s+\[?({masters.LESSON})\b", text)
        scores = []
        for e in exercises_of(id, folder).values() if id in exercise_files else ():
            won = saved.points.get(e.id)
            outdated = bool(won) and saved.checks.get(e.id) != checks_file(id, folder)[DIGEST]
            scores.append(Score(e.id, e.title, e.points, None if outdated else won, outdated))
        scores.sort(key=lambda score: int(score.id.partition(".")[2]))
        about = (title[1] if title else Path(file).stem, file, saved.lessons.get(id, ""))
        lessons.append(
            Lesson(id, *about, after[1] if after else id, exercise_files.get(id, ""), scores)
        )
    return lessons


def _next(lessons: list[Lesson], last: str) -> tuple[str, str]:
    """In words, and its file. What was skipped comes round again after the last lesson."""
    current = [each for each in lessons if last and each.id == masters.lesson_of(Path(last).name)]
    onward = current[0].leads_to if current else ""
    for lesson in current + sorted(lessons, key=lambda each: each.id < onward):
        at_exercises = lesson in current and last.startswith("exercises/")
        unwon = [score for score in lesson.scores if score.won != score.points]
        if unwon and (at_exercises or lesson.state == place.FINISHED):
            return f"exercise {unwon[0].id}, {unwon[0].title}", lesson.exercise_file
        if lesson.state != place.FINISHED:
            rest = "the rest of " * bool(lesson.state)
            return f"{rest}lesson {lesson.id}, {lesson.title}", lesson.file
    return "", ""


def _link(text: str, path: Path) -> str:
    address = Path(os.path.relpath(path, display.shell().starting_dir)).as_posix()
    return f'<a href="{quote(address)}">{html.escape(text)}</a>'


@dataclass(frozen=True, repr=False)
class Overview:
    folder: Path
    lessons: list[Lesson]
    next_words: str
    next_file: str

    @classmethod
    def of(cls, folder: Path) -> Overview:
        saved = place.load(folder)
        lessons = _lessons(folder, saved)
        return cls(folder, lessons, *_next(lessons, saved.last))

    def _summary(self) -> str:
        scores = [score for lesson in self.lessons for score in lesson.scores]
        finished = sum(lesson.state == place.FINISHED for lesson in self.lessons)
        won, points = sum(s.won or 0 for s in scores), sum(s.points for s in scores)
        text = f"{finished} of {len(self.lessons)} lessons finished, "
        text += f"and {won:g} of {points} points won."
        text += " That is everything in this folder." * (not self.next_file)
        return text + f" {AGAIN}" * any(score.outdated for score in scores)

    def __repr__(self) -> str:
        width = max((len(lesson.title) for lesson in self.lessons), default=0)
        rows = []
        for x in self.lessons:
            scores = "  ".join(map(str, x.scores))
            rows.append(
                f"{x.id:4}{x.title:{width}}  {x.state or NOT_STARTED:11}  {scores}".rstrip()
            )
        ahead = [f"Next: {self.next_words} ({self.next_file})"] * bool(self.next_file)
        return "\n".join([*rows, "", self._summary(), *ahead])

    def _repr_html_(self) -> str:
        def chip(score: Score) -> str:
            right = score.won == score.points
            untried = score.won is None and not score.outdated
            colour = (
                COLOURS[RIGHT] if right else COLOURS[NOT_ATTEMPTED] if untried else WARNING_COLOUR
            )
            style = f"border-left:4px solid {colour};padding:0 4px;display:inline-block;width:7em"
            text = f"{score}{' ✓' * right}"
            return f'<span title="{html.escape(score.title)}" style="{style}">{text}</span>'

        rows = ""
        for x in self.lessons:
            exercises = _link("Exercises", self.folder / x.exercise_file) if x.scores else ""
            cells = [
                _link(f"{x.id} {x.title}", self.folder / x.file),
                html.escape(x.state or NOT_STARTED),
            ]
            cells += [exercises, "".join(map(chip, x.scores))]
            rows += (
                "<tr>" + "".join(f'<td style="text-align:left">{c}</td>' for c in cells) + "</tr>"
            )
        ahead = f" <b>Next:</b> {_link(self.next_words, self.folder / self.next_file)}"
        return f"<p>{self._summary()}{ahead * bool(self.next_file)}</p><table>{rows}</table>"


def my_progress() -> Overview | Note:
    """Each lesson, the points that your latest checks won, and what comes next."""
    folder = place.kernel_folder() or place.course_folder(Path.cwd())
    if folder is None:
        return Note("Run this cell in your course folder to see your lessons and your points.")
    return Overview.of(folder)
