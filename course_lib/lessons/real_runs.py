"""A real run as its owner knows it, and the same commands replayed on guessed robots."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from course_lib.arguments import number, one_of, seed_of, whole
from course_lib.calibration.result import Calibration
from course_lib.calibration.robot_like import USUAL, robot_like
from course_lib.calibration.simulated_person import TAPE_CM
from course_lib.engine import Kernel, pack
from course_lib.learning.runs import Run, columns
from course_lib.physics.chassis import Chassis
from course_lib.physics.sonar import true_range
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit, as_kit
from course_lib.robot.parameters import Robot
from course_lib.worlds.maze import Maze
from firmware.brain.controller import EAST, FORWARD, HEADINGS, SILENT_CM, TURN_LEFT, TURN_RIGHT

__all__ = ["RealRun", "imagine", "robot_like", "watched"]

LOGGED = ("t_s", "row", "col", "heading", "reading_cm", "state", "action", "drive_ms")
OUTCOMES = ("success", "crash", "other")


def _looked_round(steps: np.recarray) -> bool:
    """As a robot does where it reckons the goal to be. The log has no rows for those turns."""
    return len(steps) > 1 and steps.action[-2] == FORWARD and steps.heading[-2] != steps.heading[-1]


@dataclass(frozen=True, eq=False, repr=False)
class RealRun:
    """A log's `steps`, what had been pushed, and the owner's word on how and where it ended.

    `outcome` is "success", "crash" or "other". `x_cm` and `y_cm` are by tape, from the west and
    north walls to the robot's centre. A board drives on after a crash, unawares, so give the
    number of `decisions` up to and including the one that crashed, and the rest are dropped.
    """

    steps: np.recarray
    maze: Maze
    calibration: Calibration
    outcome: str
    x_cm: float
    y_cm: float
    decisions: int | None = None
    kit: Kit | None = None

    def __post_init__(self) -> None:
        if not set(LOGGED) <= set(getattr(getattr(self.steps, "dtype", None), "names", None) or ()):
            raise InputError("steps must be a logged run's steps: pico.fetch_log()[-1].steps.")
        if not isinstance(self.maze, Maze) or not isinstance(self.calibration, Calibration):
            raise InputError("Give the table's maze, then the Calibration that was pushed with it.")
        most = len(self.steps) - 1
        count = whole("decisions", most if self.decisions is None else self.decisions, 0, most)
        steps = columns(np.transpose([self.steps[name][: count + 1] for name in LOGGED]), LOGGED)
        steps.action[-1], steps.drive_ms[-1] = -1, 0
        if _looked_round(steps):  # those turns are in the last move's time
            steps.drive_ms[-2] = min(
                steps.drive_ms[-2], np.median(steps.drive_ms[steps.action == FORWARD])
            )
        tidy = {
            "steps": steps,
            "decisions": count,
            "kit": as_kit(self.kit),
            "outcome": one_of("outcome", self.outcome, OUTCOMES),
            "x_cm": number("x_cm", self.x_cm, 0, self.maze.size_cm[0]),
            "y_cm": number("y_cm", self.y_cm, 0, self.maze.size_cm[1]),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        where = f"{self.x_cm:.1f} cm east and {self.y_cm:.1f} cm south"
        return f"<{self.outcome} after {self.decisions} decisions, at {where}>"


def watched(
    run: Run, calibration: Calibration, log: Any = None, seed: int = 0, kit: Kit | None = None
) -> RealRun:
    """Play the owner of a simulated robot: watch the run, then measure with a tape.

    `log` is the run as fetched from the board. Without it, the run's own log columns stand in.
    """
    if not isinstance(run, Run):
        raise InputError("Only a simulated run can be watched. For a real one, fill in a RealRun.")
    steps: Any = run.steps if log is None else log.steps
    trail, decisions = run.trail, None
    if run.outcome == "crash":
        hit_s = run.until_crash().trail.t_s[-1]
        decisions = min(int(np.searchsorted(steps.t_s, hit_s, side="right")), len(steps) - 1)
    error = np.random.default_rng(seed_of(seed)).uniform(-TAPE_CM, TAPE_CM, 2)
    x_cm, y_cm = np.round(error + np.array([trail.x_cm[-1], trail.y_cm[-1]]), 1)
    outcome = run.outcome if run.outcome in OUTCOMES else "other"
    return RealRun(steps, run.maze, calibration, outcome, x_cm, y_cm, decisions, kit)


class Imagined(NamedTuple):
    """One row a guess. The first three have a column for each row of the log."""

    x_cm: np.ndarray
    y_cm: np.ndarray
    reading_cm: np.ndarray
    tape_miss_cm: np.ndarray


def _listen(body: Any, poses: Any, out: Any) -> None:
    x, y, angle = poses
    for i in range(len(out)):
        body.x, body.y, body.angle = x[i], y[i], angle[i]
        out[i] = min(true_range(body), SILENT_CM)


@lru_cache(maxsize=4)
def _arena(maze: Maze, kit: Kit) -> np.ndarray:
    body = Chassis()
    body.robot, (body.rows, body.cols) = kit.built(Robot(**USUAL)), maze.shape
    body.geometry = maze.geometry
    body.walls[: maze.walls.size] = bytes(maze.walls.ravel().tolist())
    return pack([body])


def imagine(run: RealRun, guesses: Any) -> Imagined:
    """Where the logged commands would have taken each guess, with no slip and no walls to hit.

    A guess is (trim, speed_cm_s, turn_ms): the calibration that the robot really needs. The run
    must have used plain moves at the default power, because the log does not record steering.
    """
    guesses = np.atleast_2d(np.asarray(guesses, float))
    if guesses.ndim != 2 or guesses.shape[1] != 3 or not np.isfinite(guesses).all():
        raise InputError("Each guess is three numbers: (trim, speed_cm_s, turn_ms).")
    if (guesses[:, 1:] <= 0).any():
        raise InputError("A guess's speed_cm_s and turn_ms must be above zero.")
    trim, speed, turn_ms = guesses.T[:, :, None]
    action, ms, pushed = run.steps.action[:-1], run.steps.drive_ms[:-1], run.calibration.trim
    cm = (action == FORWARD) * speed * ms / 1000
    left = cm * (1 + max(pushed, 0)) / (1 + np.maximum(trim, 0))
    right = cm * (1 + max(-pushed, 0)) / (1 + np.maximum(-trim, 0))
    side = 1.0 * (action == TURN_LEFT) - (action == TURN_RIGHT)
    turned = (right - left) / run.calibration.track_cm + side * math.pi / 2 * ms / turn_ms
    chord = (left + right) / 2 * np.sinc(turned / (2 * math.pi))

    def running(start: float, changes: np.ndarray) -> np.ndarray:
        return np.hstack([np.full((len(guesses), 1), start), changes]).cumsum(axis=1)

    angle = running((EAST - HEADINGS.index(run.maze.start_heading)) * math.pi / 2, turned)
    midway = angle[:, :-1] + turned / 2
    row, col = run.maze.start
    x = running((col + 0.5) * run.maze.geometry.cell_cm, chord * np.cos(midway))
    y = running((row + 0.5) * run.maze.geometry.cell_cm, -chord * np.sin(midway))
    to_tape = complex(run.x_cm, run.y_cm) - (x + 1j * y)
    miss = to_tape[:, -1]
    readings = np.zeros(x.shape)
    Kernel(_listen, (), _arena(run.maze, as_kit(run.kit)), (x.ravel(), y.ravel(), angle.ravel()))(
        readings.ravel()
    )
    if run.outcome == "crash" and len(action):
        # It stopped somewhere along its last move.
        shares = np.linspace(0, 1, 51)
        miss = np.abs(to_tape[:, -2:-1] * (1 - shares) + to_tape[:, -1:] * shares).min(axis=1)
    if (run.outcome == "crash" and len(action)) or _looked_round(run.steps):
        # The last reading was taken from a pose that the commands do not give.
        readings[:, -1] = run.steps.reading_cm[-1]
    return Imagined(x, y, readings, np.abs(miss))
