"""Lesson 05c's trials: gyros lying on a desk, and the judge of a drive round a square."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from course_lib.arguments import number, seed_of, whole
from course_lib.worlds.drive_episode import Told
from course_lib.worlds.twin import Twin

TICK_S = 0.05
SIDE_S = 3.0  # the robot starts in the middle of a side
HOME_CM, STRAIGHT_DEG = 10.0, 15.0


def resting_gyros(count: int, seconds: float, seed: int = 0) -> np.ndarray:
    """What the twin's gyros read at rest, in degrees a second: a row a gyro, a column a tick."""
    ticks = round(number("seconds", seconds, TICK_S, 3600) / TICK_S)
    rng, rows = np.random.default_rng(seed_of(seed)), []
    for robot in Twin().draw(whole("count", count, 1, 1000), seed):
        wander = rng.normal(0, robot.gyro_wander * np.sqrt(TICK_S / 60), ticks).cumsum()
        rows.append(robot.gyro_bias + wander + rng.normal(0, robot.gyro_sd, ticks))
    return np.array(rows)


def square(truth: Told, memory: dict[str, Any]) -> tuple[float, str | None]:
    """A `Drive`'s task. Coming home is not enough, since a robot that weaves does that too."""
    start = memory.setdefault("start", truth)
    side = round(truth.t_s / SIDE_S)
    off_deg = (truth.heading_deg - start.heading_deg - 90 * side + 180) % 360 - 180
    if truth.t_s > side * SIDE_S - 0.1 and abs(off_deg) > STRAIGHT_DEG:  # a side's second half
        memory["off course"] = True
    if not truth.time_up:
        return 0.0, None
    miss_cm = math.hypot(truth.x_cm - start.x_cm, truth.y_cm - start.y_cm)
    return -miss_cm, "off course" if "off course" in memory or miss_cm > HOME_CM else "success"
