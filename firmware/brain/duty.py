"""Feedforward: the duties that should give a speed, if the calibration is right."""

from .body import Body, drive
from .controller import Calibration

TURN_DUTY = 0.5
CALIBRATION_DUTY = 0.6  # `calibration.speed_cm_s` was measured at this duty
LEG_CM = 25.0  # and over legs of this length, whatever the map


def duty_for(power: float, calibration: Calibration) -> float:
    """Power is in proportion to speed, and duty is not: it must also pay for friction."""
    friction, dead_zone = calibration.friction, calibration.dead_zone
    duty = friction + (1 - friction / CALIBRATION_DUTY) * max(power, 0.5)
    if power < 0.5:
        duty = dead_zone + (duty - dead_zone) * power / 0.5
    return min(max(duty, 0.05), 1.0)


def starting_power(calibration: Calibration) -> float:
    """With less, one wheel could start without the other: stiction is near twice the friction."""
    return CALIBRATION_DUTY * calibration.friction / (CALIBRATION_DUTY - calibration.friction)


def cm_per_ms(calibration: Calibration, speed: float, power: float) -> float:
    """`speed` is today's, as a share of the calibrated one."""
    return calibration.speed_cm_s * speed * power / CALIBRATION_DUTY / 1000


def speed_without(calibration: Calibration, boost: float) -> float:
    """Today's speed, as a share of the calibrated one, if it takes this boost to restore that."""
    friction = calibration.friction
    return (CALIBRATION_DUTY / boost - friction) / (CALIBRATION_DUTY - friction)


def boost_for(calibration: Calibration, boost: float, speed: float) -> float:
    """What to multiply every duty by, if `boost` gave this share of the calibrated speed.

    Driving for longer would not do: a weak battery slows a turn more than a straight, or stalls it.
    """
    friction = calibration.friction
    volts = (friction + max(speed, 0.3) * (CALIBRATION_DUTY - friction)) / CALIBRATION_DUTY
    return min(max(boost / volts, 0.6), 1 / CALIBRATION_DUTY)


def drive_forward(
    body: Body, calibration: Calibration, power: float, steer: float, boost: float
) -> None:
    """A positive `steer` moves that share of the speed from the left wheel to the right.

    A negative `boost` reverses.
    """
    trim = calibration.trim + calibration.slow_trim * (CALIBRATION_DUTY / power - 1)
    # Trim speeds up the weaker wheel: slowing the stronger one could reach its dead zone.
    left = power * (1 + max(trim, 0.0)) * (1 - steer)
    right = power * (1 + max(-trim, 0.0)) * (1 + steer)
    left, right = duty_for(left, calibration), duty_for(right, calibration)
    boost = min(max(boost, -1 / max(left, right)), 1 / max(left, right))
    drive(body, boost * left, boost * right)


def turn_ms(calibration: Calibration, speed: float, degrees: float) -> float:
    quarter_ms = calibration.turn_left_ms if degrees > 0 else calibration.turn_right_ms
    lost_ms = calibration.turn_lost_ms
    return max(lost_ms + (quarter_ms - lost_ms) * abs(degrees) / 90, 0.0) / speed
