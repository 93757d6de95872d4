"""The twin's motors: from a duty to the distance that a wheel rolls.

A brushed motor obeys

    lag * d(speed)/dt = free_speed * (duty * battery - friction) - closed * speed

where `closed` is the share of time in which its circuit is closed, so that its back EMF resists.
A robot with no `friction` has ideal motors instead: speed in proportion to duty, from half up.
"""

from __future__ import annotations

import math

from course_lib.robot.parameters import Robot


class Wheel:
    def __init__(self) -> None:
        self.duty = 0.0
        self.closed = 1.0
        self.share = 1.0  # of the robot's friction
        self.drag = 1.0  # what the floor and the day multiply that by, while it rolls
        self.speed = 0.0
        self.slack = 0.0
        self.grip = 1.0


def _ideal(wheel: Wheel, robot: Robot, top_speed: float, dt_s: float, decay: float) -> float:
    power = min(abs(wheel.duty), 1.0)
    if power < 0.5:
        power = 0.5 * max(0.0, power - robot.dead_zone) / (0.5 - robot.dead_zone)
    target = math.copysign(power * top_speed, wheel.duty)
    turned = target * dt_s + (wheel.speed - target) * robot.lag_ms * 0.001 * (1 - decay)
    wheel.speed = target + (wheel.speed - target) * decay
    return turned


def _brushed(
    wheel: Wheel, robot: Robot, top_speed: float, volts: float, dt_s: float, decay: float
) -> float:
    """The equation's exact solution. Friction changes sign at a stop, so a step ends there."""
    drive, friction = wheel.duty * volts, robot.friction * wheel.share * wheel.drag
    closed = max(wheel.closed, 1e-3)
    lag_s, turned = max(robot.lag_ms * 0.001, 1e-6) / closed, 0.0
    for part in range(2):
        speed = wheel.speed
        if speed == 0 and abs(drive) <= max(robot.dead_zone * wheel.share, friction):
            break
        way = math.copysign(1.0, speed if speed != 0 else drive)
        target = top_speed * (drive - way * friction) / ((1 - robot.friction) * closed)
        fade = decay if closed == 1 and part == 0 else math.exp(-dt_s / lag_s)
        wheel.speed = target + (speed - target) * fade
        if wheel.speed * way >= 0:
            return turned + target * dt_s + (speed - target) * lag_s * (1 - fade)
        stop_s = lag_s * math.log(1 - speed / target)
        turned, dt_s, wheel.speed = target * stop_s + speed * lag_s, max(dt_s - stop_s, 0.0), 0.0
    return turned


def roll_wheel(
    wheel: Wheel, robot: Robot, top_speed: float, volts: float, dt_s: float, decay: float
) -> float:
    """Advance one wheel and return how far its rim has turned. `decay` is exp(-dt / lag)."""
    if top_speed == 0:  # it is held
        wheel.speed = turned = 0.0
    elif robot.friction > 0:
        turned = _brushed(wheel, robot, top_speed, volts, dt_s, decay)
    else:
        turned = _ideal(wheel, robot, top_speed * volts, dt_s, decay)
    slack = min(max(wheel.slack + turned, -robot.backlash_cm / 2), robot.backlash_cm / 2)
    turned -= slack - wheel.slack
    wheel.slack = slack
    return turned
