"""The optional sensors, a gyro and wheel encoders: which are fitted, and what they read."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from course_lib.arguments import one_of
from course_lib.engine.rng import normal
from course_lib.physics.arena import Disc, SimulatedBody
from course_lib.robot.parameters import Robot

GYROS = ("mpu6050", "lsm6dso")
GYRO_RANGE = 1000.0  # degrees a second, as the firmware sets it


class EncoderKind(NamedTuple):
    pins: int
    counts: int  # edges on the first pin, in one turn of the wheel


ENCODERS = {"slotted": EncoderKind(1, 40), "quadrature": EncoderKind(2, 300)}


def fitted(gyro: Any, encoders: Any) -> tuple[str | None, str | None]:
    """Both arguments, checked. None or False is no such sensor."""
    return (
        None if gyro in (None, False) else one_of("gyro", gyro, GYROS),
        None if encoders in (None, False) else one_of("encoders", encoders, ENCODERS),
    )


def sensor_data(
    gyro: str | None,
    encoders: str | None,
    wheel_cm: float = Robot.wheel_cm,
    counts: float | None = None,
) -> dict:
    """The controller's `sensors`."""
    cm = math.pi * wheel_cm / (counts or ENCODERS[encoders].counts) if encoders else 0.0
    return {"gyro": bool(gyro), "encoders": bool(encoders), "cm_per_count": cm}


def gyro_rate(body: SimulatedBody) -> float:
    """Degrees a second to the left. The bias takes a random walk."""
    robot, minutes = body.robot, (body.t_ms - body.gyro_ms) / 60_000
    body.gyro_bias += robot.gyro_wander * math.sqrt(minutes) * normal(body.gyro_rng)
    body.gyro_ms = body.t_ms
    rate = math.degrees(body.rate) * robot.gyro_gain + body.gyro_bias
    return min(max(rate + robot.gyro_sd * normal(body.gyro_rng), -GYRO_RANGE), GYRO_RANGE)


def _count(body: SimulatedBody, disc: Disc) -> int:
    edge = math.floor(disc.turned_cm / body.cm_per_count + 0.5)
    moved, disc.edge = edge - disc.edge, edge
    disc.count += moved if body.quadrature else disc.direction * abs(moved)
    return disc.count


def encoder_count(body: SimulatedBody, side: int) -> int:
    """They count the wheel, so they miss slip."""
    return _count(body, body.right_disc if side else body.left_disc)


def note_directions(body: SimulatedBody, left: float, right: float) -> None:
    """A slotted disc cannot tell which way it turns, so the motor's command signs its edges."""
    for disc, duty in ((body.left_disc, left), (body.right_disc, right)):
        if duty * disc.direction < 0:
            _count(body, disc)
            disc.direction = -disc.direction
