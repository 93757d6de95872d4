"""System identification: a calibration's numbers from measurements, for many robots at once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from course_lib.refusals import InputError
from firmware.brain import controller
from firmware.brain.controller import SILENT_CM
from firmware.brain.duty import CALIBRATION_DUTY, LEG_CM, TURN_DUTY
from firmware.brain.sensing import SAME_CM
from firmware.brain.trials import SPRINT_POWER

DATA_SHEET = controller.Calibration()
LEAST_FRICTION = 0.05  # one sprint cannot tell less from none
Select = Callable[[str], np.ndarray]  # a quantity's (settings, values), each by row and robot
Fitted = dict[str, Any]


class Row(NamedTuple):
    """For many robots at once, its numbers are arrays with one entry a robot."""

    quantity: str
    setting: Any
    value: Any


def _median(values: np.ndarray, keep: np.ndarray) -> np.ndarray:
    """Of each robot's kept values. NaN where it has none."""
    ordered = np.sort(np.vstack([np.where(keep, values, np.nan), np.nan * keep.sum(axis=0)]), 0)
    count, robots = keep.sum(axis=0), np.arange(values.shape[1])
    return np.asarray(ordered[(count - 1) // 2, robots] + ordered[count // 2, robots]) / 2


def _agreed(values: np.ndarray, keep: np.ndarray) -> np.ndarray:
    """The median of the echoes that agree. A burst of wild ones could outvote a plain median."""
    rows = keep.any(axis=1)
    values, keep = values[rows], keep[rows]
    if not 5 <= len(values) <= 100:
        return _median(values, keep)
    near = (abs(values[:, None] - values) < SAME_CM * (1 + values / 100)) & keep[:, None] & keep
    most = near[near.sum(axis=1).argmax(axis=0), :, np.arange(values.shape[1])].T
    return _median(values, most & (most.sum(axis=0) >= max(3, len(values) // 3)))


def arc_cm(ahead: Any, left: Any) -> Any:
    return np.hypot(ahead, left) / np.sinc(np.arctan2(left, ahead) / np.pi)


def fit_straight(of: Select, track_cm: Any) -> Fitted:
    (legs, ahead), (_, left) = of("ahead_cm"), of("left_cm")
    if len(ahead) != len(left):
        raise InputError("each ahead_cm needs its left_cm.")
    if not len(ahead):
        return {}
    half = np.arctan2(left, ahead)  # a chord leans by half of its arc's bend
    bend = 2 * half.sum(axis=0)
    length = arc_cm(ahead, left).sum(axis=0)
    seconds = legs.sum(axis=0) * LEG_CM / DATA_SHEET.speed_cm_s
    strong, weak = length + abs(bend) * track_cm / 2, length - abs(bend) * track_cm / 2
    return {"trim": np.copysign(strong / weak - 1, bend), "speed_cm_s": strong / seconds}


def fit_turns(of: Select) -> Fitted:
    found = {}
    for side in ("left", "right"):
        quarters, degrees = of(f"turn_{side}_deg")
        if len(quarters):
            wanted, got = 90 * quarters.sum(axis=0), degrees.sum(axis=0)
            found[f"turn_{side}_ms"] = DATA_SHEET.turn_left_ms * wanted / got
    return found


def fit_sonar(of: Select) -> Fitted:
    """A straight line through the median reading at each distance, by least squares."""
    tape, reading = of("sonar_cm")
    if not len(tape):
        return {}
    x = np.unique(tape)[:, None]
    y = np.array([_agreed(reading, (tape == cm) & (reading < SILENT_CM)) for cm in x])
    heard = ~np.isnan(y)
    x_mean, y_mean = ((heard * np.nan_to_num(v)).sum(axis=0) / heard.sum(axis=0) for v in (x, y))
    scale = np.nansum((x - x_mean) * (y - y_mean), 0) / (heard * (x - x_mean) ** 2).sum(axis=0)
    enough = heard.sum(axis=0) > 1
    return {
        "sonar_scale": np.where(enough, scale, DATA_SHEET.sonar_scale),
        "sonar_offset_cm": np.where(enough, y_mean - scale * x_mean, DATA_SHEET.sonar_offset_cm),
    }


def fit_friction(of: Select, known: Fitted) -> Fitted:
    """The duty at which the line through the cruise and the sprint meets zero speed."""
    legs, cm = of("sprint_cm")
    if not len(legs) or not len(of("ahead_cm")[0]):
        return {}
    seconds = legs.sum(axis=0) * LEG_CM / DATA_SHEET.speed_cm_s * CALIBRATION_DUTY / SPRINT_POWER
    faster = cm.sum(axis=0) / seconds / _untrimmed(known)
    friction = CALIBRATION_DUTY - (SPRINT_POWER - CALIBRATION_DUTY) / np.maximum(faster - 1, 0.1)
    return {"friction": np.where(friction > LEAST_FRICTION, np.minimum(friction, 0.45), 0.0)}


def _untrimmed(known: Fitted) -> Any:
    return known["speed_cm_s"] * (1 + 1 / (1 + abs(known["trim"]))) / 2


def fit_motors(of: Select, known: Fitted) -> Fitted:
    speed = _untrimmed(known)
    duty, creep = of("creep_cm_s")
    at_half = speed * (0.5 - known["friction"]) / (CALIBRATION_DUTY - known["friction"])
    share = creep / at_half
    usable = (share > 0) & (share < 0.95)
    zone = np.where(usable, (duty - 0.5 * share) / (1 - share), 0).sum(axis=0) / usable.sum(axis=0)
    # Once up to speed, the robot trails an instant starter by exactly its lag.
    ms, cm = of("approach_cm")
    still = _agreed(cm, (cm < SILENT_CM) & (ms == 0))
    per_ms = speed * known["sonar_scale"] / 1000
    behind_ms = ms - (still - cm) / per_ms
    lag = _median(behind_ms, (abs(behind_ms) < ms) & (ms > 250))  # or the echo was wild
    return {
        "dead_zone": np.where(np.isnan(zone), DATA_SHEET.dead_zone, np.clip(zone, 0, 0.49)),
        "lag_ms": np.where(np.isnan(lag), DATA_SHEET.lag_ms, np.clip(lag, 0, 2000)),
    }


def allow_for_stops(known: Fitted) -> Fitted:
    """Friction cuts each stop short, so a move loses a fixed time that must not be scaled."""
    drag = np.asarray(known["friction"]) / (TURN_DUTY - known["friction"])
    lag_ms = np.clip(known["lag_ms"], 40, 100)  # one approach measures it only roughly
    lost, sheet_ms = np.nan_to_num(lag_ms * drag * np.log1p(1 / drag)), DATA_SHEET.turn_left_ms
    turns = {
        name: lost + known[name] * (1 - lost / sheet_ms)
        for name in ("turn_left_ms", "turn_right_ms")
    }
    return turns | {"turn_lost_ms": lost}


def fit_robots(rows: list[Row], known: Fitted, robots: int) -> Fitted:
    """Whatever the rows do not cover keeps the data sheet's value."""

    def of(quantity: str) -> np.ndarray:
        pairs = [(row.setting, row.value) for row in rows if row.quantity == quantity]
        columns = np.empty((2, len(pairs), robots))
        for index, (setting, value) in enumerate(pairs):
            columns[0, index], columns[1, index] = setting, value
        return columns

    with np.errstate(all="ignore"):  # nonsense gives infinities, which the caller refuses
        found = vars(DATA_SHEET) | known | fit_straight(of, known["track_cm"])
        found |= fit_turns(of) | fit_sonar(of) | fit_friction(of, found)
        found |= fit_motors(of, found)
        return found | allow_for_stops(found)
