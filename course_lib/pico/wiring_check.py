"""A guided check of the sonar and each wheel."""

from __future__ import annotations

import math
from statistics import median

from course_lib.calibration import questions
from course_lib.pico import on_board
from course_lib.pico.discovery import using
from course_lib.pico.errors import CutShort, PicoError
from course_lib.pico.guide import Guide, if_interrupted
from course_lib.pico.preflight import Checklist, Item
from course_lib.pico.scripts import script
from firmware.brain.controller import ENDINGS, SILENT_CM, SONAR_DEAD, SONAR_STUCK
from firmware.brain.trials import STAND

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


def _check_wheel(guide: Guide, side: str) -> Item:
    duties, other = ((0.6, 0.0), "right") if side == "left" else ((0.0, 0.6), "left")
    _, seen = guide.perform(script(on_board.nudge, *duties), math.inf)
    fixes = {
        "forward": "",
        "backward": f'it runs backward. Swap the last two numbers of pins["{side}"] or, if its '
        "driver has a direction pin, the motor's two leads",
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
    return Item(f"The {side} wheel drives forward", answer == "forward", fixes[answer])


def check_wiring(port: str | None = None, *, move: bool = False) -> Checklist:
    """Test the sonar, then turn each wheel for half a second. Lift a real robot's wheels first.

    If anything is wrong it raises a `PicoError`, so that the next line cannot drive the robot.
    """
    with using(port) as board, if_interrupted("The wiring is not checked yet."):
        guide = Guide(board, move)
        if not guide.virtual:
            input("Hold the robot with its wheels off the ground, 30 cm from a wall. Press Enter.")
        items = [_check_sonar(guide)]
        if NO_SONAR not in items:  # without it, no wheel may turn
            items += [_check_wheel(guide, side) for side in ("left", "right")]
    label = " (simulated)" if guide.virtual else ""
    found = Checklist(tuple(item._replace(text=item.text + label) for item in items))
    if not found.passed:
        raise Miswired(found)
    return found
