"""The optional sensors that a kit can have: a gyro, wheel encoders and line sensors."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from course_lib.arguments import one_of
from course_lib.robot.parameters import Robot

GYROS = ("mpu6050", "lsm6dso")
LINE_KINDS = ("analog", "digital")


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
