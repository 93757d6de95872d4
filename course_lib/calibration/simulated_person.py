"""A simulated person with a tape and a protractor, and the one pass of trials in `measure`."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from course_lib.calibration.fitting import Row, arc_cm
from course_lib.calibration.iterative import (
    DONE,
    GYRO,
    NEAR_CM,
    STAY,
    Routine,
    go_on,
    start_routine,
    take,
)
from course_lib.calibration.measurements import Measurements
from course_lib.calibration.result import Calibration, fit_calibrations
from course_lib.engine import from_columns
from course_lib.engine.rng import reseed, within
from course_lib.physics.arena import SimulatedBody, come_to_rest, put_down, sonar_ahead_cm
from course_lib.robot.parameters import Robot
from firmware.brain.controller import Controller
from firmware.brain.duty import CALIBRATION_DUTY
from firmware.brain.self_calibration import HOME_CM, run_self_trial
from firmware.brain.trials import (
    AHEAD_CM,
    APPROACH,
    CREEP,
    LOG_LENGTH,
    PINGS,
    SPIN_LEFT,
    SPIN_RIGHT,
    SPRINT,
    STAND,
    STRAIGHT,
    TURNED_DEG,
    run_trial,
)

TAPE_CM = 0.5
PROTRACTOR_DEG = 2.0
CASTER_ASKEW = 0.1  # the share of its angle that is left when a person has set it to trail
TRIES = 3  # a person repeats a trial that a false echo has cut short
Runner = Callable[..., None]  # (kernel, pools, seed, first, out), on an OpenFloor


class Trial(NamedTuple):
    kind: int
    amount: float
    wall_cm: float = math.inf


class Seen(NamedTuple):
    """Where a trial ended, from the mark."""

    ahead_cm: float = 0.0
    left_cm: float = 0.0
    degrees: float = 0.0


ROUTINE = (
    *[Trial(STRAIGHT, 8)] * 5,
    *[Trial(SPIN_LEFT, 12), Trial(SPIN_RIGHT, 12)] * 2,
    Trial(CREEP, 0.4),
    *(Trial(STAND, 0, wall_cm) for wall_cm in (15, 50, 100)),
    Trial(APPROACH, CALIBRATION_DUTY, 50),
    Trial(SPRINT, 5),
)


def rows_from(trial: Trial, log: Any, seen: Any) -> list[Row]:
    """Join the robot's log with what the person saw: (cm ahead, cm left, degrees left).

    Each number may be an array, with one entry a robot.
    """
    ahead, left, turned = np.round(seen, 1)
    pings = zip(np.round(log[: 2 * PINGS : 2], 1), np.round(log[1 : 2 * PINGS : 2], 2), strict=True)
    if trial.kind == STRAIGHT:
        return [Row("ahead_cm", trial.amount, ahead), Row("left_cm", trial.amount, left)]
    if trial.kind in (SPIN_LEFT, SPIN_RIGHT):
        side = "left" if trial.kind == SPIN_LEFT else "right"
        return [Row(f"turn_{side}_deg", trial.amount, abs(turned))]
    if trial.kind == SPRINT:
        return [Row("sprint_cm", trial.amount, np.round(arc_cm(ahead, left), 1))]
    if trial.kind == CREEP:
        return [Row("creep_cm_s", trial.amount, np.round(1000 * np.hypot(ahead, left) / log[0], 2))]
    if trial.kind == STAND:
        return [Row("sonar_cm", trial.wall_cm, cm) for _, cm in pings]
    return [Row("approach_cm", ms, cm) for ms, cm in pings]


def as_measurements(rows: list[Row], decay: str, simulated: bool, track_cm: float) -> Measurements:
    """One robot's rows, with plain numbers."""
    plain = (Row(name, np.asarray(at).item(), np.asarray(value).item()) for name, at, value in rows)
    return Measurements.taken(plain, decay, simulated, track_cm)


def set_up(body: SimulatedBody, wall_cm: float) -> None:
    """Put the robot on a mark on an open floor, facing a wall placed by tape."""
    put_down(body, 0.0, 0.0, 0.0)
    if body.caster != 0:  # as they are told to, since its swing would be taken for a curve
        body.caster *= CASTER_ASKEW
        come_to_rest(body)
    body.wall_x_cm = body.x + sonar_ahead_cm(body) + wall_cm + within(body.rng, TAPE_CM)


def read_off(body: SimulatedBody) -> tuple[float, float, float]:
    """Tape and protractor, from the mark: (cm ahead, cm left, degrees left)."""
    return (
        body.x + within(body.rng, TAPE_CM),
        -body.y + within(body.rng, TAPE_CM),
        math.degrees(body.angle) + within(body.rng, PROTRACTOR_DEG),
    )


def on_calibration_day(robot: Robot) -> Robot:
    """Battery drift is, by its meaning, what changes after the calibration."""
    return dataclasses.replace(robot, battery_drift=0.0)


def seen_alone(log: list[float]) -> tuple[float, float, float]:
    """What a person would have read off, from the robot's own sonar and gyro."""
    half = min(max(math.radians(log[TURNED_DEG]) / 2, -1.3), 1.3)
    return log[AHEAD_CM], log[AHEAD_CM] * math.tan(half), log[TURNED_DEG]


class OpenFloor:
    """Where robots are calibrated, one after another."""

    def __init__(self, body: SimulatedBody) -> None:
        self.body = body
        self.controller = Controller(bytearray(1))
        self.routine = Routine()
        self.log = [0.0] * LOG_LENGTH


def _take_robot(floor: OpenFloor, robot: Any, seed: int, number: int) -> None:
    floor.body.robot = robot
    floor.body.robot.battery_drift = 0.0  # as on_calibration_day
    reseed(floor.body.rng, seed, number)


def one_pass(floor: OpenFloor, pools: tuple, seed: int, first: int, out: np.ndarray) -> None:
    """`out` gets each robot's log of each trial, followed by what was seen."""
    body, (robots, trials) = floor.body, pools
    for r in range(len(robots)):
        _take_robot(floor, robots[r], seed, first + r)
        for t in range(len(trials)):
            trial, log = trials[t], out[r][t]
            for _ in range(TRIES):
                set_up(body, trial.wall_cm)
                run_trial(body, floor.controller, int(trial.kind), trial.amount, log)
                if not (floor.controller.ending or floor.controller.halted):
                    break
            log[LOG_LENGTH], log[LOG_LENGTH + 1], log[LOG_LENGTH + 2] = read_off(body)


def iterate(floor: OpenFloor, pools: tuple, seed: int, first: int, out: np.ndarray) -> None:
    """`out` has a data sheet for each robot, which becomes its calibration."""
    body, controller, routine, log = floor.body, floor.controller, floor.routine, floor.log
    (robots,) = pools
    for r in range(len(out)):
        _take_robot(floor, robots[r], seed, first + r)
        routine.calibration = out[r]
        start_routine(routine, controller.sensors.gyro)
        while routine.stage != DONE:
            if routine.wall_cm != STAY:
                set_up(body, routine.wall_cm)
            controller.calibration = routine.calibration
            if routine.alone:
                run_self_trial(body, controller, routine.kind, routine.amount, log)
                ahead, left, degrees = seen_alone(log)
            else:
                run_trial(body, controller, routine.kind, routine.amount, log)
                ahead, left, degrees = read_off(body)
            if controller.ending or controller.halted:
                go_on(routine, False)
                set_up(body, NEAR_CM if routine.stage <= GYRO else HOME_CM)
            else:
                take(routine, log, ahead, left, degrees)
        out[r] = routine.calibration


def measure_robots(run: Runner, robots: np.ndarray, seed: int, first: int = 0) -> list[Row]:
    """The one pass's rows, with one entry a robot. `first` is the first robot's number."""
    out = np.zeros((len(robots), len(ROUTINE), LOG_LENGTH + 3))
    trials = from_columns(dict(zip(Trial._fields, np.array(ROUTINE).T, strict=True)), len(ROUTINE))
    run(one_pass, (robots, trials), seed, first, out)
    by_trial = zip(ROUTINE, out.transpose(1, 2, 0), strict=True)
    return [row for trial, found in by_trial for row in rows_from(trial, found[:-3], found[-3:])]


def calibrate_robots(
    run: Runner, method: str, fast_decay: bool, robots: np.ndarray, seed: int, first: int
) -> np.ndarray:
    """A calibration for each, as records. Its owner gives each robot's own track."""
    known = {"track_cm": robots["track_cm"], "fast_decay": float(fast_decay)}
    if method == "one pass":
        return fit_calibrations(measure_robots(run, robots, seed, first), known, len(robots))
    out = from_columns(vars(Calibration()) | known, len(robots))
    run(iterate, (robots,), seed, first, out)
    return out
