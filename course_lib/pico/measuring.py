"""Guided trials, and `measure`. On the virtual Pico, a simulated person helps."""

from __future__ import annotations

import json
import math
import sys

from course_lib.calibration.iterative import STAY
from course_lib.calibration.result import Measurements
from course_lib.calibration.simulated_person import ROUTINE, Trial, as_measurements, rows_from
from course_lib.files import THOUSANDS_OR_DECIMAL, PathLike, either_way
from course_lib.pico import simulation, transport
from course_lib.pico.discovery import Target, find
from course_lib.pico.errors import PicoError
from course_lib.pico.running import kit_on, may_move, stopping_on_failure
from course_lib.pico.scripts import fill
from course_lib.pico.turns import taking_turns
from course_lib.progress_bar import progress
from firmware.brain.trials import (
    APPROACH,
    CRAWL,
    CREEP,
    LEG_CM,
    SMALL_TURNS,
    SPIN_LEFT,
    SPIN_RIGHT,
    SPRINT,
    STAND,
    STRAIGHT,
    is_spin,
    is_straight,
    step_deg,
)

TRIAL_S = 300.0


def perform(
    target: Target, virtual: bool, call: str, wall_cm: float
) -> tuple[list[float], list[float]]:
    """Returns the sonar's log and, on the virtual Pico, what the simulated person saw."""
    code = f"import robot\nresult([robot.{call}, []])"
    if virtual:
        code = "import robot, virtual\n"
        if wall_cm != STAY:
            scene = simulation.current.next_trial(
                0 if math.isinf(wall_cm) else wall_cm, kit_on(target)
            )
            code += fill("virtual.ask('place', $scene)\n", scene=json.dumps(scene))
        code += f"virtual.ask('pace', 0)\nresult([robot.{call}, virtual.ask('truth')['seen']])"
    with stopping_on_failure(target):
        log, seen = transport.call(target.port, code, TRIAL_S)
    return log, seen


def ask_number(question: str) -> float:
    while True:
        if THOUSANDS_OR_DECIMAL.fullmatch(typed := input(question + " ").strip()):
            print(either_way(typed))
            continue
        try:
            if math.isfinite(value := float(typed.replace(",", "."))):
                return value
        except ValueError:
            pass
        print("Type just a number, such as 12.5.")


def instruction(trial: Trial) -> str:
    mark = "Mark the floor under the robot's centre, and line it up with a straight edge."
    wall = f"Stand the robot square to a wall, with its sonar {trial.wall_cm:g} cm away."
    turns = f"It will make {trial.amount:g} quarter turn{'s' * (trial.amount > 1)} to the"
    far = f"about {trial.amount * LEG_CM:g} cm, and may curve."
    return {
        STRAIGHT: f"{mark} It will drive {far}",
        SPRINT: f"{mark} It will drive fast for {far}",
        CRAWL: f"{mark} It will drive slowly for {far}",
        SMALL_TURNS: f"{mark} It will make {trial.amount:g} small turns to the left.",
        SPIN_LEFT: f"{mark} {turns} left.",
        SPIN_RIGHT: f"{mark} {turns} right.",
        CREEP: f"{mark} It will creep forward for three seconds.",
        STAND: f"{wall} It will not move.",
        APPROACH: f"{wall} It will drive about 20 cm.",
    }[trial.kind]


def ask_person(trial: Trial) -> list[float]:
    if is_straight(trial.kind) or trial.kind == CREEP:
        ahead = ask_number("How far along the edge is its centre from the mark, in cm?")
        return [ahead, ask_number("How far to the left of that line, in cm (right is minus)?"), 0]
    if is_spin(trial.kind):
        asked = abs(step_deg(trial.kind)) * trial.amount
        if asked < 360:
            return [0, 0, ask_number("How many degrees did it turn?")]
        circles = f"{asked / 360:g} full circle{'s' * (asked > 360)}"
        return [0, 0, asked + ask_number(f"How many degrees past {circles} (short is minus)?")]
    return [0, 0, 0]


@taking_turns
def measure(
    port: str | None = None, *, move: bool = False, save: PathLike | None = None
) -> Measurements:
    """Guide you through one pass of trials, for `Calibration.fit`. `calibrate` does better.

    `save` names a CSV file that is rewritten after every step, so that stopping loses nothing.
    """
    target = find(port)
    virtual = may_move(target, move)
    rows = Measurements()
    steps = list(enumerate(ROUTINE, 1))
    for count, trial in progress(steps, "Measuring") if virtual else steps:
        while True:
            if not virtual:
                input(f"Step {count} of {len(ROUTINE)}. {instruction(trial)} Press Enter.")
            try:
                call = f"trial({trial.kind}, {trial.amount})"
                log, seen = perform(target, virtual, call, trial.wall_cm)
                break
            except PicoError as error:
                if virtual or "cut short" not in str(error):
                    raise
                print(error, file=sys.stderr)
        rows += as_measurements(rows_from(trial, log, seen or ask_person(trial)))
        if save is not None:
            rows.save(save)
    return rows
