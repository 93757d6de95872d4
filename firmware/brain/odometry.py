"""Heading and distance, from a gyro and wheel encoders."""

from math import radians

from .body import NO_GYRO, Body, now, turn_rate, wheel_count
from .controller import Calibration, Odometer, Sensors

SAMPLE_MS = 10.0
BIAS_SAMPLES = 50  # taken before the first move
BIAS_MEMORY = 500
AT_REST_DEG_S = 0.6
LOST_AFTER = 3  # reads in a row that the gyro did not answer
FROZEN_AFTER = 20  # equal readings in a row; a live gyro's noise never allows that


def has_odometer(sensors: Sensors) -> bool:
    return sensors.gyro or sensors.encoders


def zero_odometer(body: Body, odometer: Odometer, sensors: Sensors) -> None:
    odometer.sampled_ms, odometer.at_rest = now(body), True
    odometer.angle = odometer.rate = odometer.left_cm = odometer.right_cm = 0.0
    odometer.bias = odometer.raw = 0.0
    odometer.bias_samples = odometer.repeats = odometer.failures = 0
    if sensors.encoders:
        odometer.left_count, odometer.right_count = wheel_count(body, 0), wheel_count(body, 1)


def travelled_cm(odometer: Odometer) -> float:
    return (odometer.left_cm + odometer.right_cm) / 2


def gyro_is_lost(odometer: Odometer) -> bool:
    return odometer.failures >= LOST_AFTER or odometer.repeats >= FROZEN_AFTER


def read_gyro(body: Body, odometer: Odometer, calibration: Calibration, dt_s: float) -> None:
    raw = turn_rate(body)
    odometer.failures = odometer.failures + 1 if raw == NO_GYRO else 0
    odometer.repeats = odometer.repeats + 1 if raw == odometer.raw else 0
    rate = odometer.rate
    if raw != NO_GYRO:
        odometer.raw = raw
        steady = odometer.bias_samples < BIAS_SAMPLES or abs(raw - odometer.bias) < AT_REST_DEG_S
        if odometer.at_rest and steady:
            # Whatever it reads at rest is bias, so drift builds up only while the robot moves.
            odometer.bias_samples = min(odometer.bias_samples + 1, BIAS_MEMORY)
            odometer.bias += (raw - odometer.bias) / odometer.bias_samples
            rate = 0.0
        else:
            rate = radians(raw - odometer.bias) * calibration.gyro_scale
    odometer.angle += (odometer.rate + rate) / 2 * dt_s  # the trapezoid rule
    odometer.rate = rate


def read_encoders(
    body: Body, odometer: Odometer, sensors: Sensors, calibration: Calibration, dt_s: float
) -> None:
    left, right = wheel_count(body, 0), wheel_count(body, 1)
    cm = sensors.cm_per_count * calibration.encoder_scale
    left_cm = (left - odometer.left_count) * cm
    right_cm = (right - odometer.right_count) * cm * calibration.encoder_ratio
    odometer.left_count, odometer.right_count = left, right
    odometer.left_cm += left_cm
    odometer.right_cm += right_cm
    if not sensors.gyro:
        turned = (right_cm - left_cm) / calibration.track_cm * calibration.encoder_turn
        odometer.angle += turned
        odometer.rate += (turned - odometer.rate * dt_s) / (0.06 + dt_s)  # counts are coarse


def sample(body: Body, odometer: Odometer, sensors: Sensors, calibration: Calibration) -> float:
    """Read whichever are fitted. Returns the seconds since the last time."""
    ms = now(body)
    dt_s, odometer.sampled_ms = (ms - odometer.sampled_ms) / 1000, ms
    if sensors.gyro:
        read_gyro(body, odometer, calibration, dt_s)
    if sensors.encoders:
        read_encoders(body, odometer, sensors, calibration, dt_s)
    return dt_s
