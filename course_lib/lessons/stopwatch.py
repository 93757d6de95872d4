"""A simulated owner with a stopwatch: what a person would note about a run, and nothing more."""

from __future__ import annotations

import numpy as np

from course_lib.pico.logs import LoggedRun
from course_lib.refusals import InputError
from course_lib.worlds.tasks import TASKS

__all__ = ["watch"]


def watch(run: LoggedRun) -> tuple[str, float]:
    """("success", "crash" or "other", seconds into the run) for a run of the virtual Pico.

    A board feels neither a crash nor the goal, so its log can carry on past that moment.
    """
    if not isinstance(run, LoggedRun) or run.truth is None:
        raise InputError(
            'watch needs the result of pico.run(port="virtual"). Watch a real robot yourself, '
            'and write down a pair such as ("crash", 12.5).'
        )
    truth, trail = run.truth, run.truth.until_crash().trail
    outcome = truth.outcome if truth.outcome in ("success", "crash") else "other"
    frame = len(trail) - 1
    if outcome == "success" and TASKS[truth.task].rules.has_goal and truth.maze.goal:
        cell_cm = truth.maze.geometry.cell_cm
        row, col = truth.maze.goal
        inside = np.flatnonzero((trail.y_cm // cell_cm == row) & (trail.x_cm // cell_cm == col))
        frame = int(inside[0]) if len(inside) else frame
    return outcome, float(trail.t_s[frame])
