"""A guided check of the sonar, each wheel, and any other sensors."""

from __future__ import annotations

import math
from collections.abc import Iterator
from statistics import mean, median

from course_lib.calibration import iterative, questions
from course_lib.pico import on_board
from course_lib.pico.discovery import using
from course_lib.pico.errors import CutShort, PicoError
from course_lib.pico.guide import Guide, if_interrupted
from course_lib.pico.preflight import Checklist, Item
from course_lib.pico.scripts import script
from course_lib.robot.wiring import SIDES, sign_of
from firmware.brain.body import NO_GYRO
from firmware.brain.controller import ENDINGS, SILENT_CM, SONAR_DEAD, SONAR_STUCK
from firmware.brain.trials import STAND

DUTY = 0.6
LEAST_COUNTS = 2  # with its second pin loose, a quadrature encoder counts one up and one down
LEAST_TURN = 0.15  # of the rate that the kit's figures give, with no friction and no lag
LEAST_CONTRAST = 0.25  # between the floor and the tape
NO_SONAR = Item(
    "The sonar answers",
    False,
    "it never answers. Check its power, and that trigger and echo are not swapped",
)


class Miswired(PicoError):
    def __init__(self, checklist: Checklist) -> None:
        super().__init__(f"The wiring check failed. Mend this before it drives:\n{checklist}")
        self.checklist = checklist


def _check_sonar(guide: Guide) -> Item:
    try:
        log, _ = guide.perform(script(on_board.trial, STAND, 0, None, False), 30)
    except CutShort as cut:
        if cut.why not in (ENDINGS[SONAR_DEAD], ENDINGS[SONAR_STUCK]):
            raise
        return NO_SONAR
    reading = median(log[1::2])
    fix = "no echo arrives. A 5 V sensor needs 5 V and the echo divider"
    fix = fix if reading >= SILENT_CM else "expected about 30. Aim it square at the wall"
    return Item(f"The sonar reads the wall ({reading:.0f} cm)", 20 < reading < 40, fix)


def _to_reverse(guide: Guide, part: str) -> str:
    change = 'Add "{}" to' if sign_of(guide.robot.kit.wiring, part) > 0 else 'Take "{}" out of'
    return f'{change.format(part)} the list pins["reversed"], and push again'


def _check_encoder(side: str, own: float, other: float) -> Item:
    fix = ""
    if abs(other) >= max(LEAST_COUNTS, abs(own)):
        fix = 'the other one counted. Swap pins["left_encoder"] and pins["right_encoder"]'
    elif abs(own) < LEAST_COUNTS:
        fix = "it counts nothing. Check its power, each of its wires, and the kit's encoder_counts"
    elif own < 0:
        fix = f'it counts backward. Swap the two numbers of pins["{side}_encoder"]'
    return Item(f"The {side} encoder counts forward", not fix, fix)


def _check_gyro(guide: Guide) -> Item:
    """The right wheel is known to drive forward by now, so alone it turns the robot left."""
    kit = guide.robot.kit
    if not guide.virtual:
        input("Stand the robot on the floor, with 50 cm clear all round, and let go. Press Enter.")
    log, _ = guide.perform(script(on_board.nudge, 0.0, DUTY), iterative.STAY)
    at_rest, *turning = rates = log[2:] if kit.wiring["encoders"] else log
    share = (mean(turning) - at_rest) / math.degrees(DUTY * kit.top_speed_cm_s / kit.track_cm)
    fix = ""
    if NO_GYRO in rates:
        fix = "it does not answer. Check its power, gyro=, and that SDA and SCL are not swapped"
    elif abs(share) < LEAST_TURN:
        fix = "it felt almost no turn. Mount it flat, and check that the robot did turn"
    elif share < 0:
        fix = f"it felt a right turn, so it is the other way up. {_to_reverse(guide, 'gyro')}"
    return Item("The gyro feels a left turn", not fix, fix)


def _check_wheel(guide: Guide, side: str) -> list[Item]:
    """Its encoder can be judged only if the wheel turns as it should."""
    duties, other = ((DUTY, 0.0), "right") if side == "left" else ((0.0, DUTY), "left")
    log, seen = guide.perform(script(on_board.nudge, *duties), math.inf)
    wiring = guide.robot.kit.wiring
    if not log and (wiring["gyro"] or wiring["encoders"]):
        raise PicoError("This board's firmware is too old to check its sensors. Push again.")
    fixes = {
        "forward": "",
        "backward": f"it runs backward. {_to_reverse(guide, side)}",
        "other wheel": f'the {other} one turned. Swap pins["left"] and pins["right"]',
        "nothing": "nothing turned. Check the motor supply, the joined grounds and board=",
    }
    if seen is None:
        what = "forward, backward, the other wheel, or nothing"
        answer = questions.ask_choice(
            f"The {side} wheel should have turned. Was it {what}?", *fixes
        )
    elif abs(seen.degrees) < 5:
        answer = "nothing"
    elif (seen.degrees < 0) != ((side == "left") == (seen.ahead_cm > 0)):
        answer = "other wheel"
    else:
        answer = "forward" if seen.ahead_cm > 0 else "backward"
    items = [Item(f"The {side} wheel drives forward", answer == "forward", fixes[answer])]
    if answer == "forward" and wiring["encoders"]:
        items.append(_check_encoder(side, log[SIDES.index(side)], log[SIDES.index(other)]))
    return items


def _line_readings(guide: Guide, tape_under: int, where: str) -> list[float]:
    code = script(on_board.read_line)
    if guide.virtual:
        code = script(on_board.tell_rig, "tape_under", tape_under) + code
        code += script(on_board.tell_rig, "tape_under", None)
    else:
        input(f"Stand the robot with {where}. Press Enter.")
    return list(guide.board.call(code)[0])


def _check_line(guide: Guide) -> Iterator[Item]:
    """Tape under one sensor at a time must darken that one. Nothing moves."""
    pins = guide.robot.kit.wiring["line"]
    white = _line_readings(guide, -1, "every line sensor over the bare floor")
    for index, pin in enumerate(pins):
        name = f"sensor {index + 1} of {len(pins)} from the robot's left"
        taped = _line_readings(guide, index, f"only line {name} over the tape")
        changes = [after - before for before, after in zip(white, taped, strict=True)]
        most = max(range(len(pins)), key=lambda one: abs(changes[one]))
        fix = ""
        if abs(changes[most]) < LEAST_CONTRAST:
            fix = f"it hardly changed. Check its power, its height and its wire to GP{pin}"
        elif most != index:
            fix = f'the one on GP{pins[most]} saw it. List pins["line"] from left to right'
        elif changes[index] < 0:
            fix = f"it reads lower on the tape. {_to_reverse(guide, 'line')}"
        yield Item(
            f"Line {name} sees the tape ({white[index]:.2f} to {taped[index]:.2f})", not fix, fix
        )


def check_wiring(port: str | None = None, *, move: bool = False) -> Checklist:
    """Test the sonar, then turn each wheel for half a second. Lift a real robot's wheels first.

    Encoders are tested with their wheels. A gyro is tested by a short turn on the floor, and line
    sensors with a piece of tape, except on an XRP that holds a table, which does not use them.
    If anything is wrong it raises a `PicoError`, so that the next line cannot drive the robot.
    """
    with using(port) as board, if_interrupted("The wiring is not checked yet."):
        guide = Guide(board, move)
        if not guide.virtual:
            input("Hold the robot with its wheels off the ground, 30 cm from a wall. Press Enter.")
        items = [_check_sonar(guide)]
        if NO_SONAR not in items:  # without it, no wheel may turn
            items += [item for side in SIDES for item in _check_wheel(guide, side)]
        if guide.robot.kit.wiring["gyro"] and all(item.passed for item in items):
            items.append(_check_gyro(guide))
        wiring = guide.robot.kit.wiring
        if "line" in wiring and (guide.holds_own_code or "xrp" not in wiring):
            items += _check_line(guide)
    label = " (simulated)" if guide.virtual else ""
    found = Checklist(tuple(item._replace(text=item.text + label) for item in items))
    if not found.passed:
        raise Miswired(found)
    return found
