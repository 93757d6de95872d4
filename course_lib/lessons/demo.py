"""The classroom demo's three panels, drawn for the back row of a room."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from course_lib.learning.evaluation import evaluate, replay
from course_lib.learning.recipes import best_candidate
from course_lib.learning.runs import Run, percent
from course_lib.learning.table import QTable
from course_lib.learning.training import train
from course_lib.views.canvas import Picture
from course_lib.views.controls import choice, slider, switch
from course_lib.views.map_picture import MapPicture
from course_lib.views.palette import BLUE, FAINT, GREEN, INK, RED
from course_lib.views.panel import Panel
from course_lib.views.shapes import Inset, Label
from course_lib.views.table_picture import show_table
from course_lib.worlds.grid import GridWorld
from course_lib.worlds.twin import Twin

__all__ = ["LearningPanel", "RacePanel", "ScoresPanel"]

WIDTH, HEIGHT, SIDE = 1120, 420, 376  # fills a notebook at 1280 by 720
TEXT = 24
SPEED = 2  # times real time
WORLDS: dict[str, dict[str, Any]] = {
    "A flawless robot": {"flaws": []},
    "One motor is stronger": {"flaws": ["mismatch"]},
    "A whole kit, on laminate": {},
    "A whole kit, on tiles": {"floor": "tiles"},
    "A whole kit, another day": {"day": "ordinary"},
    "Every flaw tripled": {"scale": 3},
}
FIXES = ("training", "gyro", "calibration")
LARGE = """<style>
.s2r-large {--s2r-tallest: 100vh !important; --jp-widgets-font-size: 24px; font-size: 24px;
  --jp-widgets-inline-height: 40px; --jp-widgets-slider-handle-size: 28px}
.s2r-large .widget-gridbox {display: flex; flex-wrap: wrap; max-width: none !important}
.s2r-large .widget-slider {flex: 1 1 12em}
.s2r-large .widget-label {width: auto !important}
.s2r-large input[type=checkbox] {width: 24px; height: 24px}
</style>"""


@cache
def _table(on_twins: bool) -> QTable:
    """Neither has wall checks, so the two differ in their training and in nothing else."""
    return best_candidate("goal", 0, primitives=False) if on_twins else train(GridWorld())


def entrant(
    world: str, training: bool = False, gyro: bool = False, calibration: bool = False
) -> tuple[QTable, Twin]:
    """The safety rules are off for all, or giving up in a new state would decide the race."""
    fitted: dict[str, Any] = {"day": "same"} | ({"gyro": "mpu6050"} if gyro else {})
    fitted |= {"calibration": "measured"} if calibration else {}
    return _table(training), Twin(safety=False, **fitted | WORLDS[world])


@cache
def _arrivals(world: str, fixes: frozenset[str]) -> int:
    """Of 200 robots."""
    return int(evaluate(*entrant(world, **dict.fromkeys(fixes, True))).successes.sum())


def _plain(arena: Any) -> Picture:
    """Without the small print, and with every letter on the map large enough."""
    arena.items = [
        item._replace(size=max(item.size, TEXT), y=item.y + 3 * (item.text == "S"))
        if isinstance(item, Label)
        else item
        for item in arena.items
        if not (isinstance(item, Label) and item.y > arena.bottom)
    ]
    return arena


class _Large(Panel):
    def __init__(self, draw: Any, **controls: Any) -> None:
        super().__init__(draw, **controls)
        self.widget.add_class("s2r-large")
        self._style.value += LARGE


class LearningPanel(_Large):
    """What a table knows after some tries, and what a robot does with that."""

    def __init__(self) -> None:
        super().__init__(self._redraw, tries=slider("Tries", 0, 600, 10, 0))

    def _redraw(self, tries: int) -> Picture:
        table = train(GridWorld(), tries)
        picture = Picture(WIDTH, HEIGHT, f"A table after {tries} tries, and its run")
        values = show_table(table, "How good each cell looks", SIDE)
        values.items = [item for item in values.items if getattr(item, "text", "") != "S"]
        picture.paste(_plain(values), 0, 0)
        _lane(picture, WIDTH / 2 - 130, "The robot", replay(table, GridWorld())[0], [], 0)
        return picture


def _lane(picture: Picture, x: float, name: str, run: Run, score: list[str], loop_s: float) -> None:
    """A run, with its verdict beside it once it has ended."""
    arena, ends_s = MapPicture(run.maze, name, SIDE).furnish(), _seconds(run)
    loop_s = loop_s or ends_s + 2
    arena.play(run, SPEED, loop_s=loop_s)
    picture.paste(_plain(arena), x, 0)
    verdict = Picture(0, 0)
    words = ["Arrived"] if run.success else run.outcome.capitalize().rsplit(" ", 1)
    for line, word in enumerate(words):
        verdict.text(0, 34 * line, word, 30, GREEN if run.success else RED, bold=True)
    for line, text in enumerate(score):
        verdict.text(0, 110 + 32 * line, text, TEXT)
    picture.items.append(Inset(verdict, [(x + arena.width, 140, 0)], (), loop_s, ends_s))


def _seconds(run: Run) -> float:
    return float(run.until_crash().trail.t_s[-1]) / SPEED


class RacePanel(_Large):
    """The same robot twice: as built, and with the fixes that are switched on."""

    def __init__(self) -> None:
        self._robot = 0
        super().__init__(
            self._start_line,
            world=choice("World", list(WORLDS)),
            **{fix: switch(fix.capitalize()) for fix in FIXES},
        )
        self.button("Race", self._race, "play")
        self.button("Another robot", self._another)

    def _lanes(self, world: str, **fixes: bool) -> list[tuple[str, QTable, Twin]]:
        name = " + ".join(fix for fix in FIXES if fixes[fix]).capitalize() or "No fixes yet"
        return [
            (f"Robot {self._robot + 1}, as built", *entrant(world)),
            (name, *entrant(world, **fixes)),
        ]

    def _start_line(self, **values: Any) -> Picture:
        picture = Picture(WIDTH, HEIGHT, f"{values['world']}: two robots on the start line")
        for side, (name, table, twin) in enumerate(self._lanes(**values)):
            arena = MapPicture(table.maze, name, SIDE).furnish()
            arena.paste(arena.robot(twin.draw(1)[0]), *arena.centre(*table.maze.start))
            picture.paste(_plain(arena), side * WIDTH / 2, 0)
        return picture

    def race(self) -> Picture:
        """The race that the switches describe, as an animation."""
        picture = Picture(WIDTH, HEIGHT, "A simulated race.")
        for side, (name, table, twin) in enumerate(self._lanes(**self.values)):
            run, result = replay(table, twin, self._robot + 1)[-1], evaluate(table, twin)
            score = ["Of 200", "simulated", "robots,", f"{result.successes.sum()} arrive"]
            _lane(picture, side * WIDTH / 2, name, run, score, 600)  # it plays once, in effect
            picture.title += f" {name}: {run.outcome}."
        return picture

    def _race(self) -> Iterator[Any]:
        yield self._start_line(**self.values)  # or the same race would not start again
        yield 0.3
        yield self.race()

    def _another(self) -> Iterator[Any]:
        self._robot = (self._robot + 1) % 200
        yield from self._race()


class ScoresPanel(_Large):
    """Each fix alone, and then together. The bars stay hidden until the class has voted."""

    def __init__(self) -> None:
        worlds = choice("World", list(WORLDS)[1:], "A whole kit, on laminate")
        self._redraw(worlds.value, True)  # train and compile now, and not in front of the class
        super().__init__(self._redraw, world=worlds, reveal=switch("Show the answer"))

    def _redraw(self, world: str, reveal: bool) -> Picture:
        rows = [(), *((fix,) for fix in FIXES), ("calibration", "training")]
        rows += [("calibration", "gyro"), FIXES]
        picture, left, span = Picture(WIDTH, HEIGHT, f"{world}."), 330, 680
        picture.text(left, 20, "Of 200 simulated robots, how many arrive?", TEXT, bold=True)
        for line, fixes in enumerate(rows):
            name = {0: "No fix", 3: "All three"}.get(len(fixes), " + ".join(fixes).capitalize())
            y, figure = 74 + 52 * line, "?"
            picture.text(left - 14, y, name, TEXT, anchor="end")
            picture.rect(left, y - 18, span, 36, stroke=FAINT, width=2)
            if reveal:
                rate = _arrivals(world, frozenset(fixes)) / 200
                picture.rect(left, y - 18, span * rate, 36, BLUE)
                figure = percent(rate)
            picture.text(WIDTH - 10, y, figure, TEXT, INK, "end", True)
            picture.title += f" {name}: {figure}"
        return picture
