"""Compiles every simulator ahead of time, so that no lesson or graded cell waits for one."""

from __future__ import annotations

import subprocess
import sys
import time

from course_lib import Calibration, GridWorld, QTable, Twin, evaluate, replay, train
from course_lib.lessons.drone import Drone
from course_lib.lessons.drone_pilot import train_pilot
from course_lib.lessons.real_runs import imagine, watched
from course_lib.lessons.road import RoadWorld

PATIENCE_S = 6.0  # longer than checking the cache takes
_OTHERS = (GridWorld(), GridWorld(pose="reckoned"), RoadWorld())  # a kernel each


def _training() -> None:
    for world in (Twin(), *_OTHERS):
        train(world, 1)
    Twin().measure()
    train_pilot(Drone(), 1)
    import matplotlib.font_manager  # noqa: F401 (its first import lists the fonts)


def _testing() -> None:
    for world in (Twin(calibration="measured"), *_OTHERS):
        evaluate(QTable(world), world, 1)
    imagine(watched(replay(QTable(), Twin())[0], Calibration()), [0, 20, 450])


HALVES = (_training, _testing)


def warm_up() -> None:
    """Numba compiles one kernel at a time in a process, so each half gets its own."""
    command = [sys.executable, "-m", "course_cli.warm_up"]
    halves = [subprocess.Popen([*command, str(n)]) for n in range(len(HALVES))]
    try:
        due = time.monotonic() + PATIENCE_S
        while any(half.poll() is None for half in halves):
            if time.monotonic() > due:
                print("Compiling the simulators. This takes about a minute, once.", flush=True)
                due = float("inf")
            time.sleep(0.05)
    finally:
        for half in halves:
            half.kill()
            half.wait()


if __name__ == "__main__":
    (HALVES[int(sys.argv[1])] if sys.argv[1:] else warm_up)()
