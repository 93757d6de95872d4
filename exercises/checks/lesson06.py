"""Checks for exercises 06."""

from functools import cache
from typing import Any

import numpy as np

from course_lib import Calibration, GridWorld, QTable, Twin, evaluate, pico, train
from course_lib.grading import Exercise, offered, plain, require, varied
from course_lib.grading.exercise import Mistake
from course_lib.learning.runs import columns
from course_lib.pico.logs import STEP
from course_lib.pico.preflight import response_cm

log = Exercise(
    "06.1",
    "Read a log",
    points=4,
    hints=(
        "Pair each reading with the next one, and keep the pairs whose first row's action is 0.",
        "Leave out a pair if either of its readings is 400.",
        "A jump to another object is an outlier. Which average ignores those?",
    ),
)


def _length(answer: Any, moves: str, readings: list[float]) -> float:
    """The answer for a log whose moves are spelt f (forward), l, r and s (stop)."""
    steps = columns(np.zeros((len(readings), len(STEP))), STEP)
    steps.action = [*map("flrs".index, moves), -1]
    size, further = varied(10, 5, 20) / 10, varied(0, 1, 60)
    steps.reading_cm = [cm if cm == 400 else size * cm + further for cm in readings]
    return float(plain(answer(steps), float)) / size


@log.part
def measures_a_straight_run(answer: Any) -> None:
    for cm in (21.5, 27.0):
        found = _length(answer, "ffff", [140 - cm * n for n in range(5)])
        require(not np.isclose(found, -cm), "The sign is wrong. Take the later reading away.")
        require(np.isclose(found, cm), "On a straight run, it should be the fall in each move.")


@log.part
def counts_only_forward_moves(answer: Any) -> None:
    found = _length(answer, "sssflsfrssf", [70, 70, 70, 70, 47, 90, 90, 67, 120, 120, 120, 97])
    require(
        np.isclose(found, 23),
        "Turns and stops are being counted. Use a row's reading and the next row's, only where "
        "that first row's action is forward.",
    )


@log.part
def skips_lost_echoes(answer: Any) -> None:
    for lost in ([400, 400, 400, 400, 400, 96, 74], [400, 96, 74, 400, 400, 400, 400]):
        found = _length(answer, "ffffff", [*map(float, lost)])
        require(np.isclose(found, 22), "Leave out any move with a 400 before or after it.")
    for ends in ([400, 50, 400, 80, 400, 96, 74], [50, 400, 80, 400, 90, 96, 74]):
        moves = "flflff" if ends[0] == 400 else "flfllf"
        found = _length(answer, moves, [*map(float, ends)])
        require(np.isclose(found, 22), "Leave out any move with a 400 before or after it.")


@log.part
def shrugs_off_a_side_echo(answer: Any) -> None:
    found = _length(answer, "ffffff", [82, 58, 34, 130, 106, 82, 58])
    require(abs(found - 24) < 0.5, "One jump to another object spoils it. A mean follows outliers.")


threshold = Exercise(
    "06.2",
    "A careful threshold",
    points=3,
    hints=(
        "A median of 3 changes after 2 new pings, and a median of 5 after 3.",
        "The speed is in centimetres a second, but the times are in milliseconds.",
    ),
    forbidden=(response_cm, pico.checklist),
)


def _least_cm(answer: Any, speed_cm_s: float, median: int, lag_ms: float) -> float:
    faster = varied(10, 11, 30) / 10
    return 8 + (float(plain(answer(faster * speed_cm_s, median, lag_ms), float)) - 8) / faster


@threshold.part
def adds_the_distance_driven(answer: Any) -> None:
    cm = _least_cm(answer, 50.0, 1, 120.0)
    require(cm < 1000, "That is far too large. Turn the milliseconds into seconds.")
    require(not np.isclose(cm, 22), "Add the distance to 8 cm. The 12 cm is only a lower limit.")
    require(not np.isclose(cm, 12), "Add the distance driven in the pings and the lag to 8 cm.")
    require(np.isclose(cm, 18), "With no filter, the robot drives for one ping and the lag.")


@threshold.part
def waits_for_the_median(answer: Any) -> None:
    cm = _least_cm(answer, 50.0, 7, 40.0)
    require(not np.isclose(cm, 38), "A median changes before all of its pings are new.")
    require(np.isclose(cm, 26), "A median of 7 changes when 4 of its pings have seen the obstacle.")
    require(np.isclose(_least_cm(answer, 30.0, 5, 60.0), 17), "Check it for a median of 5.")


@threshold.part
def keeps_to_the_lower_limit(answer: Any) -> None:
    cm = plain(answer(varied(6.0, 2.0, 15.0), 3, 50.0), float)
    require(np.isclose(cm, 12), "However slow the robot is, the result is at least 12 cm.")


recipe = Exercise(
    "06.3",
    "Pass the checklist",
    points=3,
    hints=(
        "Each failed item of the checklist says what it wants.",
        "More noise is not always better: lesson 03 showed what too much does.",
        "A long median filter reacts late, so it needs a larger `near_cm`. Try a shorter one.",
    ),
)
QUICK = Calibration(speed_cm_s=40, lag_ms=100)


@cache
def _trained(sensor: float, heading: float, near_cm: float, median: int) -> list[QTable]:
    try:
        world = GridWorld(
            sensor_noise=sensor, heading_noise=heading, near_cm=near_cm, median=median
        )
    except ValueError as error:
        raise Mistake(str(error)) from None
    return [train(world, seed=seed) for seed in range(60, 72)]


def _tables(answer: Any) -> list[QTable]:
    kinds = {"sensor_noise": float, "heading_noise": float, "near_cm": float, "median": int}
    require(isinstance(answer, dict) and set(answer) == set(kinds), "Keep the dict's four keys.")
    return _trained(*(plain(answer[name], kind) for name, kind in kinds.items()))


def _require_ticks(answer: Any, items: slice) -> None:
    for item in pico.checklist(_tables(answer)[0], QUICK).items[items]:
        require(item.passed, f'"{item.text}" still fails: {item.note}.')


@recipe.part
def trains_with_noise(answer: Any) -> None:
    _require_ticks(answer, slice(0, 2))


@recipe.part
def has_careful_thresholds(answer: Any) -> None:
    _require_ticks(answer, slice(2, 3))


@recipe.part
def still_arrives(answer: Any) -> None:
    twin = Twin(calibration="measured", day="same")
    rate = np.mean([evaluate(table, twin, 40, seed=6).success_rate for table in _tables(answer)])
    require(
        rate >= 0.5,
        f"Its tables reach the goal in only {rate:.0%} of their runs. Is there too little noise or "
        "too much? Try a shorter median, too.",
    )


pump = Exercise(
    "06.4",
    "Firmware for a pump",
    points=6,
    hints=(
        "Start with sense, decide, act: wait a moment, read the level, and stop at 20 cm.",
        "Without any sensor, how long can the pump run before the fullest tank floods?",
        "The lines under `finally:` run however the `try:` block above them ends.",
    ),
)


class _Endless(BaseException):
    """Not an Exception, so that an answer's own `except Exception` cannot swallow it."""


class _Interrupt(KeyboardInterrupt):
    """The check's own, so that a real interrupt still gets through."""


class _Tank:
    """Its `fault` begins after three seconds."""

    def __init__(self, depth: float, fault: str = "") -> None:
        self.depth, self.fault, self.on = depth, fault, False
        self.seconds, self.calls, self.pings, self.last = 0.0, 0, 0, depth

    def _has(self, fault: str) -> bool:
        self.calls += 1
        if self.calls > 200_000:
            raise _Endless
        return self.fault == fault and self.seconds >= 3

    def pump(self, on: bool) -> None:
        self.on = bool(on)

    def wait(self, ms: float) -> None:
        if self._has("interrupt"):
            self.fault = ""
            raise _Interrupt
        self.seconds += ms / 1000
        self.depth += self.on * ms / 1000

    def level_cm(self) -> float | None:
        self.pings += 1
        if self._has("error"):
            raise OSError("the sonar is unplugged")
        if self._has("silent") or (self._has("lossy") and self.pings % 7 == 0):
            return None
        self.last = self.last if self._has("stuck") else self.depth
        return self.last


def _filled(answer: Any, tank: _Tank) -> Any:
    try:
        return answer(offered(tank, "pump", "wait", "level_cm", "on"))
    except _Endless:
        raise Mistake("The loop never ends. It needs `tank.wait`, and a time limit.") from None
    except (OSError, _Interrupt):
        return False


@pump.part
def fills_a_healthy_tank(answer: Any) -> None:
    for tank in (_Tank(0.0), _Tank(varied(4.7, 3.0, 7.0)), _Tank(varied(2.2, 1.0, 3.0), "lossy")):
        full = _filled(answer, tank)
        require(not tank.on, "The pump is still on after a normal fill.")
        require(
            20 - 1e-6 <= tank.depth <= 22,
            f"It stopped at {tank.depth:.1f} cm. Read the level often, and carry on after one "
            "lost echo.",
        )
        require(plain(full, bool), "Return True once the tank is full.")


@pump.part
def survives_a_sensor_that_lies(answer: Any) -> None:
    for fault in ("silent", "stuck"):
        full = _filled(answer, tank := _Tank(5.0, fault))
        require(tank.depth > 5, "The pump never ran.")
        require(
            tank.depth < 30 and not tank.on,
            f"A {fault} sonar floods the room. Choose a time limit that is safe for any tank.",
        )
        require(not plain(full, bool), f"With a {fault} sonar it cannot know, so return False.")


@pump.part
def switches_off_on_the_way_out(answer: Any) -> None:
    for fault in ("error", "interrupt"):
        _filled(answer, tank := _Tank(5.0, fault))
        require(tank.depth > 5, "The pump never ran.")
        require(tank.depth < 30 and not tank.on, f"After an {fault}, the pump is left running.")
