"""The capstone's last step: drive a student's robot ten times, and draw where each run ended."""

from __future__ import annotations

from collections.abc import Callable

from course_lib.calibration.result import Calibration
from course_lib.lessons.mystery import RUNS, Mystery, Policy
from course_lib.lessons.real_runs import RealRun
from course_lib.refusals import InputError
from course_lib.views.canvas import Picture
from course_lib.views.map_picture import show_map
from course_lib.views.palette import BLUE
from course_lib.worlds.twin import Twin

__all__ = ["drive_home"]

Prepare = Callable[[Mystery], tuple[Policy, Calibration]]


def drive_home(student_id: str, prepare: Prepare) -> Picture:
    """Prepare the robot, push to the virtual Pico, and drive on a new budget, pass or fail.

    The firmware makes the first run. Each line is the route that a table believed it took, and each
    mark is where the tape found the robot.
    """
    entry = prepare(Mystery(student_id))
    if not isinstance(entry, tuple | list) or len(entry) != 2:
        raise InputError("`prepare` must end with `return policy, calibration`, in that order.")
    robot, (policy, calibration) = Mystery(student_id), entry
    pushed, first = robot.deploy(policy, calibration)
    print(pushed.headline)
    runs = [first, *(robot.run(policy, calibration) for _ in range(RUNS - 1))]
    arrived = sum(run.outcome == "success" for run in runs)
    floor = show_map(Twin().maze, f"Your robot: {arrived} of {RUNS} arrived (simulated)")
    for run in runs:
        if isinstance(run, RealRun):
            floor.line([floor.centre(step.row, step.col) for step in run.steps], BLUE, 2)
    for run in runs:
        floor.paste(floor.end_mark(run.outcome), *floor.at(run.x_cm, run.y_cm))
    return floor
