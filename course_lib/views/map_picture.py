"""The map seen from above, and robots driving on it, to scale."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import singledispatch
from typing import Any

import numpy as np

from course_lib.display import picture_of
from course_lib.learning.runs import Run
from course_lib.physics.arena import front_cm
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit, as_kit
from course_lib.robot.parameters import Robot
from course_lib.views.canvas import Picture, beside
from course_lib.views.palette import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, RED, mix
from course_lib.views.shapes import Inset, Point, Shape
from course_lib.worlds.drive import Drive
from course_lib.worlds.maze import Maze
from course_lib.worlds.places import Track
from course_lib.worlds.tasks import TASKS
from course_lib.worlds.world import World
from firmware.brain.controller import FURNITURE, HEADINGS, POST, SOFT

MARGIN = 14
TOP = 32
MAX_KEYFRAMES = 160
HOLD_S = 1.5
FURNITURE_COLOUR = mix(PAPER, mix(GREY, ORANGE, 0.45), 0.7)


def _has_goal(task: str) -> bool:
    return task in TASKS and TASKS[task].rules.has_goal


def _believes_otherwise(run: Run) -> bool:
    if not _has_goal(run.task):
        return False
    steps, cell_cm = run.steps, run.maze.geometry.cell_cm
    off = np.hypot(steps.x_cm / cell_cm - steps.col - 0.5, steps.y_cm / cell_cm - steps.row - 0.5)
    return bool(off.max() > 1e-3)


def _burst(radius: float) -> Picture:
    burst, turns = Picture(0, 0), np.arange(20) * math.pi / 10
    reach = max(radius, 7) * np.tile([1, 0.5], 10)
    burst.polygon(zip(reach * np.cos(turns), reach * np.sin(turns), strict=True), RED, PAPER)
    return burst


def _one_run(run: object) -> Run:
    if isinstance(run, list) and len(run) == 1:  # as `replay` gives it
        (run,) = run
    if isinstance(run, list):
        raise InputError(
            f"This is a list of {len(run)} runs. Pick one, as runs[0], or use show_trails(runs)."
        )
    if not isinstance(run, Run):
        raise InputError(f"Expected a run, not {run!r:.60}. Get one from replay(table, world)[0].")
    return run


class MapPicture(Picture):
    """A picture of a map. `at(x_cm, y_cm)` gives pixels, for drawing on top of it."""

    kit: Kit | None = None  # whose line sensors are drawn

    def __init__(self, maze: Maze, title: str = "", size: float = 300, footer: float = 0) -> None:
        self.maze, self.cell_cm = maze, maze.cell_cm
        self.corner_cm, self.far_cm = np.zeros(2), np.array(maze.size_cm)
        self.cell = size / (max(maze.size_cm) / self.cell_cm)
        self.per_cm = self.cell / self.cell_cm
        self.bottom = TOP + maze.size_cm[1] / self.cell_cm * self.cell
        super().__init__(size + 2 * MARGIN, self.bottom + 10 + footer, title or "the map")
        self.text(MARGIN, 16, title, 13, bold=True)

    def at(self, x_cm: float, y_cm: float) -> Point:
        return MARGIN + x_cm * self.per_cm, TOP + y_cm * self.per_cm

    def centre(self, row: float, col: float) -> Point:
        return self.at((col + 0.5) * self.cell_cm, (row + 0.5) * self.cell_cm)

    def fill_cell(self, row: int, col: int, colour: str, share: float = 1) -> None:
        x, y = self.centre(row, col)
        side = self.cell * share
        self.rect(x - side / 2, y - side / 2, side, side, colour)

    def furnish(self, ends: bool = True) -> MapPicture:
        """Grid lines, walls, boxes and, with `ends`, the start and the goal."""
        rows, cols = self.maze.shape
        right, (east_cm, south_cm) = MARGIN + cols * self.cell, self.maze.size_cm
        below, spare = TOP + rows * self.cell, mix(PAPER, FAINT, 0.5)
        width, height = east_cm * self.per_cm, south_cm * self.per_cm
        if self.maze.geometry.spare_east_cm:
            self.rect(right, TOP, MARGIN + width - right, height, spare)
        if self.maze.geometry.spare_south_cm:
            self.rect(MARGIN, below, width, self.bottom - below, spare)
        if ends and self.maze.goal:
            self.fill_cell(*self.maze.goal, mix(PAPER, GREEN, 0.35))
            self.text(*self.centre(*self.maze.goal), "G", self.cell * 0.4, INK, "middle", True)
        for row in range(1, rows):
            self.line([(MARGIN, TOP + row * self.cell), (right, TOP + row * self.cell)], FAINT)
        for col in range(1, cols):
            self.line([(MARGIN + col * self.cell, TOP), (MARGIN + col * self.cell, below)], FAINT)
        for row, col in np.argwhere(self.maze.walls).tolist():
            self._obstacle(row, col)
        if ends:
            x, y = self.centre(*self.maze.start)
            corner = x - 0.35 * self.cell, y - 0.33 * self.cell
            self.text(*corner, "S", self.cell * 0.26, INK, "middle", True)
        self.rect(MARGIN, TOP, width, height, stroke=INK, width=2)
        return self

    def _obstacle(self, row: int, col: int) -> None:
        kind, geometry = self.maze.walls[row, col], self.maze.geometry
        if kind == POST:
            self.circle(*self.centre(row, col), max(geometry.post_cm / 2 * self.per_cm, 2), INK)
        elif kind == FURNITURE:
            self.fill_cell(row, col, FURNITURE_COLOUR, 1 + 0.8 / self.cell)  # with no seam
        else:
            colour = mix(PAPER, PURPLE, 0.6) if kind == SOFT else GREY
            self.fill_cell(row, col, colour, geometry.box_cm / self.cell_cm)

    def note(self, line: int, text: str) -> None:
        self.text(MARGIN, self.bottom + 16 + 15 * line, text, 11, GREY)

    def end_mark(self, outcome: str) -> Picture:
        """Shape as well as colour: a dot arrived, a cross crashed, a square stopped."""
        mark = Picture(0, 0)
        if outcome == "success":
            mark.circle(0, 0, 4, GREEN, stroke=PAPER)
        elif outcome == "crash":
            for lean in (-4.5, 4.5):
                mark.line([(-4.5, lean), (4.5, -lean)], RED, 2.5)
        else:
            mark.rect(-3.5, -3.5, 7, 7, ORANGE, stroke=INK)
        return mark

    def robot(self, robot: Robot, colour: str = BLUE, ghost: bool = False) -> Picture:
        """A robot at the origin, facing east."""
        front, sprite = front_cm(robot) * self.per_cm, Picture(0, 0)
        r = robot.width_cm / 2 * self.per_cm or front

        def body(**style: Any) -> None:
            if length := robot.length_cm * self.per_cm:
                sprite.rect(front - length, -r, length, 2 * r, **style)
            else:
                sprite.circle(0, 0, r, **style)

        if ghost:
            body(stroke=PURPLE, width=2)
            sprite.line([(0, 0), (front, 0)], PURPLE, 2)
            return sprite
        reach, half = 13 * self.per_cm, math.radians(max(robot.cone_deg, 1.5))
        sonar = front - robot.overhang_cm * self.per_cm
        fan = [(sonar + reach * math.cos(a), reach * math.sin(a)) for a in (-half, 0, half)]
        sprite.polygon([(sonar, 0), *fan], ORANGE, opacity=0.35)
        body(fill=colour)
        for side in (-1, 1):
            sprite.line([(-0.35 * r, side * 0.85 * r), (0.35 * r, side * 0.85 * r)], INK, 0.3 * r)
        sprite.polygon([(0.85 * front, 0), (0, -0.4 * r), (0, 0.4 * r)], PAPER)
        line = self.kit.line_fields if self.kit else {"lines": 0}
        for place in np.arange(line["lines"]) - (line["lines"] - 1) / 2:
            x, y = line["line_ahead_cm"] * self.per_cm, place * line["line_gap_cm"] * self.per_cm
            sprite.circle(x, y, max(0.8 * self.per_cm, 1.5), ORANGE)
        return sprite

    def play(self, run: Run, speed: float, colour: str = BLUE, loop_s: float = 0) -> None:
        """Animate a run, at `speed` times real time."""
        shown = run.until_crash()
        trail, steps = shown.trail, shown.steps
        trail = trail[np.unique(np.linspace(0, len(trail) - 1, MAX_KEYFRAMES).astype(int))]
        seconds = (trail.t_s / speed).tolist()
        loop_s = max(loop_s, seconds[-1] + HOLD_S)
        points = [self.at(x, y) for x, y in zip(trail.x_cm, trail.y_cm, strict=True)]
        poses = [(*point, -math.degrees(a)) for point, a in zip(points, trail.angle, strict=True)]
        self.items.append(Shape(points, None, colour, 2, 1, False, (seconds, loop_s)))
        if _believes_otherwise(run):
            angles = np.unwrap((steps.heading - 1) * 90.0, period=360)
            believed = [(*self.centre(s.row, s.col), a) for s, a in zip(steps, angles, strict=True)]
            ghost = self.robot(run.robot, ghost=True)
            self.items.append(Inset(ghost, believed, (steps.t_s / speed).tolist(), loop_s))
        self.items.append(Inset(self.robot(run.robot, colour), poses, seconds, loop_s))
        event = run.event
        if event.ball_radius_cm and event.at_s < trail.t_s[-1]:
            ball = Picture(0, 0)
            ball.circle(0, 0, event.ball_radius_cm * self.per_cm, RED, opacity=0.7)
            rolled = np.maximum(trail.t_s - event.at_s, 0)
            (west_cm, north_cm), (east_cm, south_cm) = self.corner_cm, self.far_cm
            xs = np.clip(event.ball_x_cm + event.ball_vx_cm_s * rolled, west_cm, east_cm)
            ys = np.clip(event.ball_y_cm + event.ball_vy_cm_s * rolled, north_cm, south_cm)
            path = [(*self.at(x, y), 0.0) for x, y in zip(xs, ys, strict=True)]
            self.items.append(Inset(ball, path, seconds, loop_s, event.at_s / speed))
        mark = self.end_mark(run.outcome)
        if run.outcome == "crash":
            mark, reach = _burst(self.cell * 0.36), front_cm(run.robot) * self.per_cm
            backing = run.task not in TASKS and steps.speed_cm_s[-1] < 0
            angle = trail.angle[-1] + math.pi * backing
            x, y = points[-1]
            points = [(x + reach * math.cos(angle), y - reach * math.sin(angle))]
        self.items.append(Inset(mark, [(*points[-1], 0)], (), loop_s, seconds[-1]))


@singledispatch
def floor_under(
    run: Run, runs: Sequence[Run], title: str, size: float, footer: float
) -> MapPicture:
    """The empty floor of `run`, with room for all of `runs`."""
    return MapPicture(run.maze, title, size, footer).furnish(_has_goal(run.task))


def show_map(
    maze: Maze, title: str = "", size: float = 300, *, kit: Kit | None = None
) -> MapPicture:
    """With a `kit`, that robot stands on the start, to scale, in the circle that it sweeps."""
    given: Any = maze
    given = given.description.place_of(0, 0) if isinstance(given, Drive) else given
    maze = getattr(given, "maze", given)  # a world or a table
    if isinstance(maze, Track):
        return picture_of(maze, title, size, kit)
    maze = maze if isinstance(maze, Maze) else Maze(maze)
    if kit is None and maze.start_heading == "east":
        return MapPicture(maze, title, size).furnish()
    floor, kit = MapPicture(maze, title, size, 16).furnish(), as_kit(kit)
    start, fits = floor.centre(*maze.start), kit.turning_cm < maze.cell_cm
    floor.circle(*start, kit.turning_cm / 2 * floor.per_cm, stroke=GREY if fits else RED)
    floor.paste(
        floor.robot(kit.built(Robot())), *start, (HEADINGS.index(maze.start_heading) - 1) * 90
    )
    floor.note(0, "{:g} by {:g} cm, in cells of {:g} cm".format(*maze.size_cm, maze.cell_cm))
    return floor


def show_run(
    run: Run, title: str = "", size: float = 300, speed: float | None = None
) -> MapPicture:
    """One run as a looping animation: body, cone, trail and the pose that the robot believes."""
    run = _one_run(run)
    of_table = run.task in TASKS
    speed = speed or max(3 if of_table else 1, round(run.trail.t_s[-1] / 12))
    floor = floor_under(run, [run], title or "A simulated run", size, 30)
    floor.play(run, speed)
    shown = run.until_crash()
    took = (
        f"{(shown.steps.action >= 0).sum()} decisions"
        if of_table
        else f"{shown.trail.t_s[-1]:.1f} s"
    )
    floor.note(0, f"{run.outcome.capitalize()} after {took} (simulated)")
    floor.note(1, "Ring: where it believes it is" if _believes_otherwise(run) else "")
    floor.details = f"{run.outcome} after {took}"
    return floor


picture_of.register(Run, show_run)


@picture_of.register
def _show_world(world: World) -> MapPicture:
    assert world.stepper
    sim = world.stepper.sim
    floor = MapPicture(world.stepper.maze).furnish(_has_goal(world.task))
    robot = floor.robot(world.description.cast(sim)[0])
    floor.paste(robot, *floor.at(sim.x_cm, sim.y_cm), -math.degrees(sim.angle))
    return floor


def show_race(runs: Mapping[str, Run], size: float = 300, speed: float = 3) -> Picture:
    """Named runs side by side, starting together."""
    if not isinstance(runs, Mapping) or not runs:
        raise InputError('Give the runs by name, as show_race({"mine": run, "yours": other}).')
    runs = {title: _one_run(run) for title, run in runs.items()}
    loop_s = max(run.trail.t_s[-1] for run in runs.values()) / speed + HOLD_S
    floors = []
    for title, run in runs.items():
        floor = floor_under(run, list(runs.values()), title, size, 16)
        floor.play(run, speed, loop_s=loop_s)
        verdict, ends_s = Picture(0, 0), run.until_crash().trail.t_s[-1] / speed
        verdict.text(MARGIN, 16, f"{run.outcome.capitalize()} (simulated)", 11, GREY)
        floor.items.append(Inset(verdict, [(0, floor.bottom, 0)], (), loop_s, ends_s))
        floor.details = run.outcome
        floors.append(floor)
    return beside(*floors)


def show_trails(runs: Sequence[Run], title: str = "", size: float = 300) -> MapPicture:
    """Where many runs on one map went, and how each ended."""
    runs = [_one_run(run) for run in (runs if isinstance(runs, Iterable) else [runs])]
    if not runs or any(run.maze != runs[0].maze for run in runs):
        raise InputError("show_trails needs one or more runs, all on the same map or track.")
    floor = floor_under(runs[0], runs, title, size, 30)
    for run in runs:
        trail = run.trail[np.unique(np.linspace(0, len(run.trail) - 1, 120).astype(int))]
        floor.line(map(floor.at, trail.x_cm, trail.y_cm), BLUE, 1.3, 0.45)
    for run in runs:
        floor.paste(floor.end_mark(run.outcome), *floor.at(run.trail.x_cm[-1], run.trail.y_cm[-1]))
    counts = Counter(
        {"success": 0} if isinstance(runs[0].maze, Track) else {"success": 0, "crash": 0}
    )
    counts.update(run.outcome for run in runs)
    words = {"success": "succeeded", "crash": "crashed"}
    labels = {outcome: f"{n} {words.get(outcome, outcome)}" for outcome, n in counts.items()}
    x, line = MARGIN + 5.0, 0
    for outcome, label in labels.items():
        if x + 9 + 6.4 * len(label) > floor.width:
            x, line = MARGIN + 5, line + 1
        floor.paste(floor.end_mark(outcome), x, floor.bottom + 16 + 15 * line)
        floor.text(x + 9, floor.bottom + 16 + 15 * line, label, 11)
        x += 20 + 6.4 * len(label)
    floor.note(line + 1, f"{len(runs)} simulated runs")
    floor.height += 15 * line
    floor.details = ", ".join(labels.values())
    return floor
