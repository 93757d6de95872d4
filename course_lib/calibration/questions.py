"""What the owner of a real robot is told and asked, and which answers are believed."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from course_lib.calibration.simulated_person import Seen, Trial
from course_lib.files import THOUSANDS_OR_DECIMAL, either_way
from firmware.brain.trials import (
    APPROACH,
    CRAWL,
    CREEP,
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

CM = {"cm": 1.0, "mm": 0.1, "m": 100.0, "in": 2.54, "inch": 2.54, "inches": 2.54, '"': 2.54}
DEGREES = dict.fromkeys(("degrees", "degree", "deg", "°"), 1.0)
NUMBER_AND_UNIT = re.compile(r"([-+]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)) ?(\D*)")
IMPOSSIBLE = 8.0  # times more or less than expected


class Redo(Exception):
    """The person wants the last trial again."""


class Expected(NamedTuple):
    """How far a trial should go, in cm or degrees, and by what factor it could well differ."""

    size: float
    doubt: float


def _typed(question: str) -> str:
    return " ".join(input(question + " ").lower().replace("\N{MINUS SIGN}", "-").split())


def _answer(question: str) -> str:
    if (typed := _typed(question)).strip("\"'.") == "redo":
        raise Redo
    return typed


def ask_number(question: str, units: Mapping[str, float] = CM) -> float:
    while True:
        found = NUMBER_AND_UNIT.fullmatch(_answer(question))
        digits, unit = found.groups() if found else ("", "")
        if not digits or (unit and unit not in units):
            print(f"Type a number, such as 12.5 or 12.5 {next(iter(units))}.")
        elif THOUSANDS_OR_DECIMAL.fullmatch(digits):
            print(either_way(digits))
        else:
            return float(digits.replace(",", ".")) * units.get(unit, 1.0)


def ask_choice(question: str, *choices: str) -> str:
    """A choice, or its first letters. A word that merely starts with the same letter is neither."""
    while True:
        typed = _typed(question).strip(".").removeprefix("the ").replace("wards", "ward")
        if len(meant := [choice for choice in choices if choice.startswith(typed)]) == 1:
            return meant[0]
        print(f"Type {', '.join(choices[:-1])} or {choices[-1]}.")


def ask_track() -> float:
    while True:
        try:
            if 3 <= (cm := ask_number("How far apart are the middles of the tyres, in cm?")) <= 50:
                return cm
            print("That should be 3 to 50 cm.")
        except Redo:
            print("There is nothing to redo yet.")


def instruction(trial: Trial, expected: Expected, alone: bool) -> str:
    wall = f"Stand the robot square to a wall, with its sonar {trial.wall_cm:g} cm away."
    if alone:
        return f"{wall} Then stand clear: it drives by itself."
    mark = "Mark the floor under the robot's centre, and line it up with a straight edge."
    # Whatever was typed before, the 8 cm rule stops it at the wall.
    caster = "Turn any swivelling caster to trail straight behind."
    aim = f"Point it at the wall, from the far end of the floor. {mark} {caster} It will drive"
    far = f"about {expected.size:.0f} cm, and may curve."
    turns = f"{mark} It will make {trial.amount:g} quarter turn{'s' * (trial.amount > 1)} to the"
    return {
        STRAIGHT: f"{aim} {far}",
        SPRINT: f"{aim} fast for {far}",
        CRAWL: f"{aim} slowly for {far}",
        SMALL_TURNS: f"{mark} It will make {trial.amount:g} small turns to the left.",
        SPIN_LEFT: f"{turns} left.",
        SPIN_RIGHT: f"{turns} right.",
        CREEP: f"{mark} It will creep forward for three seconds.",
        STAND: f"{wall} It will not move.",
        APPROACH: f"{wall} It will drive about 20 cm.",
    }[trial.kind]


def wait_until_ready(words: str) -> None:
    while _answer(f"{words} Press Enter.") not in ("", "ok", "y", "yes", "go"):
        print('Press Enter alone to start the robot, or type "redo" for the step before.')


def _ask_once(trial: Trial) -> Seen:
    if not is_spin(trial.kind):
        ahead = ask_number("How far along the edge is its centre from the mark, in cm?")
        return Seen(ahead, ask_number("How far to the left of that line, in cm (right is minus)?"))
    asked = abs(step_deg(trial.kind)) * trial.amount
    if asked < 360:
        return Seen(degrees=ask_number("How many degrees did it turn?", DEGREES))
    circles = f"{asked / 360:g} full circle{'s' * (asked > 360)}"
    past = ask_number(f"How many degrees past {circles} (short is minus)?", DEGREES)
    return Seen(degrees=asked + past)


def ask_what_happened(trial: Trial, expected: Expected) -> Seen:
    """An odd answer counts only if it is given twice running, and an impossible one never."""
    if not (is_straight(trial.kind) or is_spin(trial.kind) or trial.kind == CREEP):
        return Seen()
    least = 0.0 if trial.kind in (CRAWL, CREEP) else 1 / IMPOSSIBLE  # those may not start at all
    unit, before = "°" if is_spin(trial.kind) else " cm", None
    while True:
        seen = _ask_once(trial)
        size = seen.degrees if is_spin(trial.kind) else math.hypot(seen.ahead_cm, seen.left_cm)
        share, sideways = size / expected.size, abs(seen.left_cm) > seen.ahead_cm
        possible = least <= share <= IMPOSSIBLE
        usual = 1 / expected.doubt < share < expected.doubt and not sideways
        if usual or (possible and seen == before):
            return seen
        how = ", and not mainly forward" if sideways else ""
        remedy = (
            "If it is right, type it again."
            if possible
            else "That cannot be used. Check the unit, the battery, and the kit's top speed."
        )
        print(
            f"That is {size:.4g}{unit} in all{how}, where about {expected.size:.0f}{unit} was "
            f'expected. {remedy} Type "redo" to drive this step again.'
        )
        before = seen
