"""What a simulated gyro and wheel encoders read."""

from __future__ import annotations

import math

from course_lib.engine.rng import normal
from course_lib.physics.arena import Disc, SimulatedBody

GYRO_RANGE = 1000.0  # degrees a second, as the firmware sets it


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
