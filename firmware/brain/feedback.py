"""Closed-loop driving: a PI controller holds the heading, and a robot that is stuck stops."""

from .controller import SILENT_CM, Feedback, Odometer

BANDWIDTH = 6.0  # a second. Much more, and the motors' lag would make the heading oscillate.
COARSE_BANDWIDTH = 3.0  # for encoders alone: one count can be two degrees
INTEGRAL_S = 1.0
MOST_STEER = 0.3
COAST_S = 0.04  # a first guess at a stop's length, as a time at the speed before it
OFF_COURSE = 0.35  # radians
WINDOW_MS = 500.0
UNCHANGED_CM = 12.0


def reset_feedback(feedback: Feedback, on: bool) -> None:
    feedback.on, feedback.coast_s = on, COAST_S
    feedback.target = feedback.integral = feedback.best_pace = 0.0


def hold_heading(
    feedback: Feedback, angle: float, turn_per_steer: float, has_gyro: bool, dt_s: float
) -> float:
    """The PI controller's steer. A steer of 1 would turn by `turn_per_steer` radians a second."""
    feedback.target += feedback.steer * turn_per_steer * dt_s
    error = feedback.target - angle
    gain = (BANDWIDTH if has_gyro else COARSE_BANDWIDTH) / turn_per_steer
    correction = gain * error + feedback.integral
    if abs(correction) < MOST_STEER:  # otherwise the integral would wind up
        feedback.integral += gain * error * dt_s / INTEGRAL_S
    return feedback.steer + min(max(correction, -MOST_STEER), MOST_STEER)


def is_off_course(feedback: Feedback, angle: float) -> bool:
    return abs(feedback.target - angle) > OFF_COURSE


def open_window(feedback: Feedback, odometer: Odometer, now_ms: float) -> None:
    feedback.window_ms = now_ms
    feedback.window_left_cm, feedback.window_right_cm = odometer.left_cm, odometer.right_cm


def wheels_are_held(feedback: Feedback, odometer: Odometer, now_ms: float, speed: float) -> bool:
    """Against a wall they stop or, on a smooth floor, spin far slower than they have run."""
    ms = now_ms - feedback.window_ms
    if ms < WINDOW_MS:
        return False
    left = (odometer.left_cm - feedback.window_left_cm) / (speed * ms)
    right = (odometer.right_cm - feedback.window_right_cm) / (speed * ms)
    open_window(feedback, odometer, now_ms)
    feedback.best_pace = max(feedback.best_pace, min((left + right) / 2, 1.0))
    return min(left, right) < 0.1 or (left + right) / 2 < 0.55 * feedback.best_pace


def range_is_not_closing(feedback: Feedback, reading_cm: float, driven_cm: float) -> bool:
    feedback.unchanged_cm += driven_cm
    if reading_cm >= SILENT_CM or abs(reading_cm - feedback.range_cm) > 1.5:
        feedback.range_cm, feedback.unchanged_cm = reading_cm, 0.0
    return feedback.unchanged_cm > UNCHANGED_CM
