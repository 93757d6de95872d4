"""Episodes of a `Drive`: the firmware's duty loop on a simulated body, and the judge.

Several robots advance together. Each has a row of numbers, through which it is given its duties
and reports what it has read and what is true.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from course_lib.engine import Swaps
from course_lib.physics.arena import SimulatedBody
from course_lib.physics.course import Truth, line_reading, start_clock, start_course, watch
from course_lib.worlds.twin_episode import TWIN_PORTS
from firmware.brain import body as ports
from firmware.brain.controller import OUT_OF_TIME, RUNNING, Controller
from firmware.brain.perceptron import MAX_LAYERS, MAX_UNITS, Perceptron, forward
from firmware.brain.pilot import PILOT_ENDINGS, READINGS, Pilot, begin_drive, steer

DRIVE_PORTS: Swaps = (*TWIN_PORTS, (ports.line, line_reading))
OUTCOMES = (*PILOT_ENDINGS, "success", "crash", "left the line", "stood still")
SUCCESS, CRASH, LEFT_THE_LINE, STOOD_STILL = range(len(PILOT_ENDINGS), len(OUTCOMES))
OWN_TASK, FOLLOW_LINE, REACH_GOAL = 0, 1, 2
OFF_LINE_CM = 5.0
LEAST_CM_S, PATIENCE_S = 5.0, 2.0  # a robot that is slower than this for that long stands still
PRIZE = 100.0

TRUTHS = tuple(vars(Truth()))
TRUTH = READINGS  # where those start in a row
LEFT, RIGHT, REWARD, TOTAL, STEPS, OUTCOME, ROW = range(
    TRUTH + len(TRUTHS), TRUTH + len(TRUTHS) + 7
)


class Told(NamedTuple):
    """A `Truth`, as a learner's task gets it."""

    t_s: float
    x_cm: float
    y_cm: float
    heading_deg: float
    speed_cm_s: float
    ahead_cm: float
    off_line_cm: float
    along_cm: float
    crashed: bool
    at_goal: bool
    time_up: bool


def told(row: list[float]) -> Told:
    *numbers, crashed, at_goal, time_up = row[TRUTH:LEFT]
    return Told._make([*numbers, crashed > 0, at_goal > 0, time_up > 0])


class Judge:
    def __init__(self, task: int) -> None:
        self.task = task
        self.along_cm = 0.0
        self.mark_cm = 0.0  # where and when the robot last showed that it was getting on
        self.mark_s = 0.0


class DriveSim:
    def __init__(self, body: SimulatedBody, controller: Controller, task: int) -> None:
        self.body = body
        self.controller = controller
        self.pilot = Pilot()
        self.net = Perceptron()
        self.net.units *= (MAX_LAYERS + 1) * MAX_UNITS  # room for any network
        self.judge = Judge(task)
        self.seed = 0
        self.number = 0


def _on_the_line(judge: Judge, truth: Truth) -> int:
    if truth.along_cm > judge.mark_cm + LEAST_CM_S * PATIENCE_S:
        judge.mark_cm, judge.mark_s = truth.along_cm, truth.t_s
    if truth.off_line_cm > OFF_LINE_CM:
        return LEFT_THE_LINE
    too_slow = truth.time_up and truth.along_cm < LEAST_CM_S * truth.t_s
    if too_slow or truth.t_s > judge.mark_s + PATIENCE_S:
        return STOOD_STILL
    return SUCCESS if truth.time_up or truth.at_goal else RUNNING


def verdict(judge: Judge, truth: Truth, ending: int, period_ms: float) -> tuple[float, int]:
    """A period's reward and outcome. A crash or a fault is never a success, whatever the task."""
    reward, outcome = 0.0, RUNNING
    if judge.task == FOLLOW_LINE:
        reward, judge.along_cm = truth.along_cm - judge.along_cm, truth.along_cm
        outcome = _on_the_line(judge, truth)
    elif judge.task == REACH_GOAL:
        reward, outcome = (PRIZE, SUCCESS) if truth.at_goal else (-period_ms / 1000, RUNNING)
    if ending != RUNNING and (outcome == RUNNING or ending != OUT_OF_TIME):
        outcome = ending
    if truth.crashed:
        outcome = CRASH
    failed = outcome != RUNNING and outcome != SUCCESS and outcome != OUT_OF_TIME
    return (-PRIZE if failed and judge.task != OWN_TASK else reward), outcome


def _report(sim: DriveSim, row: np.ndarray) -> None:
    truth = sim.body.course.truth
    for index in range(READINGS):
        row[index] = sim.pilot.readings[index]
    row[TRUTH], row[TRUTH + 1], row[TRUTH + 2] = truth.t_s, truth.x_cm, truth.y_cm
    row[TRUTH + 3], row[TRUTH + 4] = truth.heading_deg, truth.speed_cm_s
    row[TRUTH + 5], row[TRUTH + 6] = truth.ahead_cm, truth.off_line_cm
    row[TRUTH + 7], row[TRUTH + 8] = truth.along_cm, truth.crashed
    row[TRUTH + 9], row[TRUTH + 10] = truth.at_goal, truth.time_up


def advance(_: Any, __: Any, sims: Any, rows: np.ndarray, weights: Any, periods: int) -> None:
    """Drive each robot that is running for up to `periods`, or with 0, put each on its start.

    Its duties come from its row or, if it has a network, from its entry of `weights`.
    """
    for index in range(len(sims)):
        sim, row = sims[index], rows[index]
        body, controller, pilot, judge = sim.body, sim.controller, sim.pilot, sim.judge
        if periods == 0:
            room = controller.room
            start_course(body, sim.seed, sim.number, room.start_cell, room.start_heading)
            begin_drive(body, controller, pilot)
            start_clock(body)
            judge.along_cm = judge.mark_cm = judge.mark_s = 0.0
            row[REWARD] = row[TOTAL] = row[STEPS] = row[OUTCOME] = 0
        for _period in range(periods):
            if row[OUTCOME]:
                break
            left, right = float(row[LEFT]), float(row[RIGHT])
            if sim.net.layers:
                first = controller.steps == 0
                left, right = forward(sim.net, weights[index], pilot.readings, first)
            if not controller.ending:  # a sensor may have failed before the first period
                steer(body, controller, pilot, left, right)
            watch(body)
            body.course.truth.time_up = controller.ending == OUT_OF_TIME
            reward, outcome = verdict(judge, body.course.truth, controller.ending, pilot.period_ms)
            row[REWARD], row[OUTCOME] = reward, outcome
            row[TOTAL] += reward
            row[STEPS] += 1
        _report(sim, row)
