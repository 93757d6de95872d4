"""What a logged run shows, in words. Where two causes leave the same log, it names both."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firmware.brain.controller import FORWARD, HEADINGS, SILENT_CM, TURN_LEFT, TURN_RIGHT
from firmware.brain.dead_reckoning import col_step, row_step

ENDINGS = {
    "out of steps": "It used up its decisions short of the goal. Check the room against the map.",
    "out of time": "It reached its time limit. If it was doing well, raise time_limit_s.",
    "unknown state": "Its table has no action for where it believed it was, with that reading. "
    "Check the room against the map, or push a table from train_robust.",
    "sonar dead": "The sonar stopped answering. Check its power and wires: pico.check_wiring().",
    "sonar stuck": "The range did not change, or no echo came, as it drove. Free the robot if it "
    "is held, and otherwise check the sonar: pico.check_wiring().",
    "surprised": "Its alarm went off, as the readings did not fit the map. Check the room against "
    "the map, and where the robot was put down.",
    "lost": "Its readings did not bear out the map or the goal. Check the room against the map, "
    "and put it down on its start, facing the right way.",
    "stalled": "It could not get on: its way was blocked, or its sensors did not show its moves. "
    "Clear the way, free its wheels and charge it. If it was moving freely, run "
    "pico.check_wiring().",
    "gyro lost": "The gyro stopped answering, or froze. Check its wires: pico.check_wiring().",
    "button": "Its button was pressed. Put it back on its start to run again.",
    "interrupted": "It was stopped from the computer. Put it back on its start to run again.",
    "broken off": "The computer lost touch with it. Check the cable, then fetch the log.",
    "error": "The firmware raised an error. Run it with pico.run() to see the message.",
    "cut short": "The log has no ending, as after a reset or a loss of power. Check the battery.",
}
NOTABLE_SPEED = 0.1
SAME_CM = 2.0
STUCK_MOVES = 3


class Finding(NamedTuple):
    words: str
    casts_doubt: bool = False  # on an ending of "arrived"


def _cell(row: int, col: int) -> str:
    return f"row {row}, column {col}"


def _crossed(steps: np.recarray) -> np.ndarray:
    """For each decision: did the robot count a cell?"""
    return np.asarray((np.diff(steps.row) != 0) | (np.diff(steps.col) != 0))


def _speed(steps: np.recarray) -> Finding | None:
    off = round(float(steps.speed[-1]) - 1, 2)
    if off <= -NOTABLE_SPEED:
        return Finding(
            f"{-off:.0%} slower than calibrated: charge it. If it is charged, calibrate it on "
            "this floor."
        )
    if off >= NOTABLE_SPEED:
        return Finding(f"{off:.0%} faster than calibrated: calibrate it again, on this floor.")
    return None


def _stuck_range(steps: np.recarray) -> Finding | None:
    """The longest stretch in which it counted cells and came no nearer to anything."""
    cm, crossed, most, start = steps.reading_cm, _crossed(steps), 0, 0
    for first in np.flatnonzero(crossed & (cm[:-1] < SILENT_CM)):
        same = np.logical_and.accumulate(np.abs(cm[first + 1 :] - cm[first]) < SAME_CM)
        if (moves := int((crossed[first:] & same).sum())) > most:
            most, start = moves, int(first)
    if most < STUCK_MOVES:
        return None
    return Finding(
        f"The range stuck at {cm[start]:.0f} cm for {most} moves from "
        f"{_cell(steps.row[start], steps.col[start])}: the robot was held, or its sonar did not "
        "hear what lay ahead. Look at where it really stopped.",
        casts_doubt=True,
    )


def _no_echo(steps: np.recarray) -> Finding | None:
    if _crossed(steps).sum() < STUCK_MOVES or (steps.reading_cm < SILENT_CM).any():
        return None
    words = "It never heard an echo: the sonar is faulty, or faced only soft or far things."
    return Finding(f"{words} Look at where it really stopped.", casts_doubt=True)


def _in_the_way(steps: np.recarray, events: Sequence[str]) -> Finding | None:
    """The first cell that the 8 cm rule kept it out of."""
    for step, event, crossed in zip(steps, events, _crossed(steps), strict=False):
        turned_away = "overridden" in event and step.action in (TURN_LEFT, TURN_RIGHT)
        if turned_away or ("halted" in event and step.action == FORWARD and not crossed):
            ahead = _cell(step.row + row_step(step.heading), step.col + col_step(step.heading))
            return Finding(
                f"Something was in the way at {ahead}, going {HEADINGS[step.heading]}. If that "
                "cell is clear, the robot was off course or heard a false echo."
            )
    return None


def diagnose(steps: np.recarray, events: Sequence[str], ending: str) -> list[Finding]:
    """The ending, then what the readings add. A run that went well has no findings."""
    # A roaming robot counts no cells. It is meant to meet things, and to run out of steps.
    drove_on = [a == FORWARD and not e for a, e in zip(steps.action[:-2], events, strict=False)]
    roams = any(drove_on) and not _crossed(steps).any()
    found = [_stuck_range(steps), _no_echo(steps), _speed(steps)]
    if not roams:
        found.insert(0, _in_the_way(steps, events))
    if ending in ENDINGS and not (roams and ending == "out of steps"):
        found.insert(0, Finding(ENDINGS[ending]))
    elif ending not in (*ENDINGS, "arrived"):
        words = f"Its last row has {ending!r} where its ending should be. Fetch the log again."
        found.insert(0, Finding(words))
    return [finding for finding in found if finding]


def board_named(simulated: bool | None) -> str:
    """Where a logged run took place. None means that its log no longer says."""
    if simulated is None:
        return "an unknown board (perhaps simulated)"
    return "the virtual Pico (simulated)" if simulated else "a Pico"
