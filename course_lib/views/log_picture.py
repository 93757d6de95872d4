"""What a board did, as pictures: live, and beside the simulation."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_lib.display import picture_of
from course_lib.learning.evaluation import replay
from course_lib.learning.runs import Run
from course_lib.learning.table import QTable, as_table
from course_lib.pico.logs import LoggedRun
from course_lib.pico.matched_twin import driven_by
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit, as_kit
from course_lib.robot.parameters import Robot
from course_lib.views.canvas import Picture, above, beside
from course_lib.views.duty_picture import compare_duties, in_words
from course_lib.views.live_charts import live_lines
from course_lib.views.map_picture import MapPicture, show_run, show_trails
from course_lib.views.palette import BLUE, PURPLE
from course_lib.worlds.drive import Drive
from course_lib.worlds.maze import CLASSIC, Maze
from course_lib.worlds.twin import Twin
from firmware.brain.controller import SILENT_CM

RUNS_EXPLAINED = 3


def _source(run: LoggedRun, real: str = "Pico") -> str:
    return {True: "Virtual Pico (simulated)", False: real, None: "Unknown board"}[run.simulated]


def _believed_route(
    run: LoggedRun, maze: Maze, title: str = "", size: float = 300, kit: Kit | None = None
) -> MapPicture:
    """The route that a robot believes it drove. A log cannot say where it really was."""
    floor = MapPicture(maze, title or f"{_source(run)}: its own log", size, 30).furnish()
    floor.line(map(floor.centre, run.steps.row, run.steps.col), PURPLE, 2.5)
    last = run.steps[-1]
    floor.paste(
        floor.robot(as_kit(kit).built(Robot()), ghost=True),
        *floor.centre(last.row, last.col),
        (last.heading - 1) * 90,
    )
    ending = "running" if run.ending == "cut short" else run.verdict
    floor.note(0, f"{int((run.steps.action >= 0).sum())} decisions; {ending}")
    floor.note(1, "The route that it believes it drove")
    return floor


def _sonar(runs: dict[str, Run | LoggedRun], maze: Maze | None, width: float = 400) -> Picture:
    """The axis spans the room and the longest echo, because a clipped line would look stuck."""
    readings = {name: run.steps.reading_cm for name, run in runs.items()}
    echoes = {name: np.where(cm < SILENT_CM, cm, np.nan) for name, cm in readings.items()}
    longest = max(np.nanmax(cm, initial=0) for cm in echoes.values())
    return live_lines(
        {name: (np.arange(len(cm)), cm) for name, cm in echoes.items()},
        title="The sonar before each decision",
        x_label="decision",
        y_label="reading (cm)",
        y_range=(0, 20 * math.ceil(max(longest, *(maze or CLASSIC).size_cm) / 20)),
        colours=(BLUE, PURPLE)[-len(runs) :],
        width=width,
        height=330,
    )


@picture_of.register
def _show_log(run: LoggedRun, maze: Maze | None = None) -> Picture:
    picture = _sonar({"robot": run}, run.truth.maze if run.truth else maze)
    if run.truth:
        picture = beside(show_run(run.truth, "The virtual Pico's run"), picture)
    elif maze:
        picture = beside(_believed_route(run, maze), picture)
        if run.ending == "cut short":  # it is being watched, and has not ended yet
            return picture
    return above(in_words(f"Run {run.headline}", run.findings), picture)


def _typically(runs: Sequence[Run | LoggedRun]) -> str:
    decisions = np.median([len(run.steps) - 1 for run in runs])
    seconds = np.median([run.steps.t_s[-1] for run in runs])
    return f"typically {decisions:.0f} decisions in {seconds:.0f} s"


def compare(
    runs: Any,
    table: QTable | Callable[..., Any],
    twin: Twin | Drive,
    seed: int = 0,
) -> Picture:
    """Simulation and robot side by side: routes, readings, endings and time taken.

    Only the runs that `table` drove are compared. With a `Drive`, it is a function or a network.
    """
    if isinstance(twin, Drive):
        return compare_duties(runs, table, twin, seed)
    logged, left_out = driven_by(table := as_table(table), runs)
    simulated = replay(table, twin, 20, seed)
    same_map = [run for run in simulated if run.maze == simulated[0].maze]
    typical = next((run for run in same_map if run.success), same_map[0])
    one_room = len(same_map) == len(simulated)
    if one_room and any(run.truth and run.truth.maze != typical.maze for run in logged):
        raise InputError(
            "The virtual Pico drove in another room than this twin's. Give the twin that you "
            "gave to pico.simulate, or one with maze=run.truth.maze."
        )
    has_goal = twin.description.rules.has_goal
    pictures: list[Picture] = [show_trails(same_map, "Simulation", 240)]
    if has_goal:
        last = _believed_route(logged[-1], table.maze, "Robot: its last run", 240, table.kit)
        pictures.append(last)
    pictures.append(_sonar({"simulation": typical, "robot": logged[-1]}, typical.maze, 320))
    succeed = sum(run.success for run in simulated)
    lines = [f"Simulation: {succeed} of {len(simulated)} runs succeed, {_typically(simulated)}."]
    for source in dict.fromkeys(_source(run, "Robot") for run in logged):
        own = [run for run in logged if _source(run, "Robot") == source]
        finished = sum(run.verdict == ("arrived" if has_goal else "out of steps") for run in own)
        lines.append(
            f"{source}: believes that it finished {finished} of {len(own)} runs, {_typically(own)}."
        )
        if finished < len(own):
            endings = Counter(run.verdict for run in own).most_common()
            lines.append(f"Endings: {', '.join(f'{name} {count}' for name, count in endings)}.")
    troubled = [run for run in logged if run.findings]
    for run in troubled[-RUNS_EXPLAINED:]:
        lines.append(f"Run {run.number}, {run.verdict}. {' '.join(run.findings)}")
    if earlier := len(troubled[:-RUNS_EXPLAINED]):
        lines.append(f"Print the log to read about {earlier} more.")
    if left_out:
        given = left_out + len(logged)
        lines.append(f"Left out: {left_out} of the log's {given} runs, not of this table.")
    return above(in_words("Simulation against robot", lines), beside(*pictures))
