"""What a board did, as pictures: live, and beside the simulation."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from course_lib.display import picture_of
from course_lib.learning.evaluation import replay
from course_lib.learning.table import QTable
from course_lib.pico.logs import LoggedRun
from course_lib.refusals import InputError
from course_lib.views.arena import show_logged, show_run, show_trails, source_of
from course_lib.views.canvas import Picture, above, beside, caption
from course_lib.views.charts import line_chart
from course_lib.views.palette import BLUE, PURPLE
from course_lib.worlds.maze import CLASSIC, Maze
from course_lib.worlds.twin import Twin
from firmware.brain.controller import SILENT_CM


def _readings(steps: Any) -> tuple[Any, Any]:
    return np.arange(len(steps)), np.where(steps.reading_cm < SILENT_CM, steps.reading_cm, np.nan)


def _sonar(
    series: dict[str, Any],
    maze: Maze | None,
    colours: Sequence[str] = (PURPLE,),
    width: float = 400,
) -> Any:
    """The axis spans the room and the longest echo, because a clipped line would look stuck."""
    longest = max(np.nanmax(cm, initial=0) for _, cm in series.values())
    top = 20 * math.ceil(max(longest, *(maze or CLASSIC).size_cm) / 20)
    labels: dict[str, Any] = {
        "title": "The sonar before each decision",
        "x_label": "decision",
        "y_label": "reading (cm)",
    }
    return line_chart(series, y_range=(0, top), colours=colours, width=width, height=330, **labels)


@picture_of.register
def _show_log(run: LoggedRun, maze: Maze | None = None) -> Picture:
    chart = _sonar({"robot": _readings(run.steps)}, run.truth.maze if run.truth else maze)
    if run.truth:
        return beside(show_run(run.truth, "The virtual Pico's run"), chart)
    if maze:
        return beside(show_logged(run, maze), chart)
    return above(caption(repr(run).strip("<>").capitalize(), size=12), chart)


def compare(
    runs: LoggedRun | Sequence[LoggedRun], table: QTable, twin: Twin, seed: int = 0
) -> Picture:
    """Simulation and robot side by side: routes, readings, endings and time taken."""
    logged: list[Any] = list(runs) if isinstance(runs, Iterable) else [runs]
    if not all(isinstance(run, LoggedRun) for run in logged):
        raise InputError("compare takes a board's runs, from pico.run() or pico.fetch_log().")
    if not logged:
        raise InputError("There are no runs to compare. Drive one, then call pico.fetch_log().")
    simulated = replay(table, twin, 20, seed)
    same_map = [run for run in simulated if run.maze == simulated[0].maze]
    typical = next((run for run in simulated if run.success), simulated[0])
    series = {"simulation": _readings(typical.steps), "robot": _readings(logged[-1].steps)}
    pictures = [
        show_trails(same_map, "Simulation", 240),
        _sonar(series, typical.maze, (BLUE, PURPLE), 320),
    ]
    if twin.dynamics.rules.has_goal:
        pictures.insert(
            1, show_logged(logged[-1], table.maze, "Robot: its last run", 240, table.kit)
        )

    def typically(group: Sequence[Any]) -> str:
        decisions = np.median([len(run.steps) - 1 for run in group])
        seconds = np.median([run.steps.t_s[-1] for run in group])
        return f"typically {decisions:.0f} decisions in {seconds:.0f} s"

    finished = sum(
        run.ending == ("arrived" if twin.dynamics.rules.has_goal else "out of steps")
        for run in logged
    )
    source = source_of(logged[-1], "Robot")
    summary = caption(
        "Simulation against robot",
        f"Simulation: {sum(r.success for r in simulated)} of {len(simulated)} runs succeed, "
        f"{typically(simulated)}.",
        f"{source}: believes that it finished {finished} of {len(logged)} runs, "
        f"{typically(logged)}.",
        size=13,
    )
    return above(summary, beside(*pictures))
