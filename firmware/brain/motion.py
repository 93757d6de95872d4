"""Moves, by the clock or by the odometer. The sonar watches whenever the robot goes forward."""

from math import radians

from .body import Body, drive, now
from .choosing import too_close
from .controller import STALLED, Controller, end_run
from .duty import CALIBRATION_DUTY, TURN_DUTY, cm_per_ms, drive_forward, turn_ms
from .feedback import open_window, reset_feedback
from .odometry import BIAS_SAMPLES, SAMPLE_MS, has_odometer, travelled_cm, zero_odometer
from .watching import check_against_map, clearance_cm, pause, ping_once

SETTLE_MS = 300.0  # the wheels run on for a moment after the motors stop
PING_MS = 35.0  # the longest that a working sensor takes to answer
NUDGE_MS = 200.0  # a measured turn that has not moved for this long gets more duty
MOST_TURN_DUTY = 0.8


def start_sensors(body: Body, controller: Controller) -> None:
    """The robot must be standing still."""
    reset_feedback(controller.feedback, has_odometer(controller.sensors))
    zero_odometer(body, controller.odometer, controller.sensors)
    if controller.sensors.gyro:
        pause(body, controller, BIAS_SAMPLES * SAMPLE_MS)


def brake(body: Body, controller: Controller, settle_ms: float) -> None:
    drive(body, 0.0, 0.0)
    controller.rolling = False
    pause(body, controller, settle_ms)
    controller.odometer.at_rest = settle_ms >= SETTLE_MS


def counts_distance(controller: Controller) -> bool:
    return controller.feedback.on and controller.sensors.encoders


def roll(
    body: Body, controller: Controller, power: float, steer: float, cm: float, done_cm: float
) -> float:
    """Drive `cm` further and leave the motors on. Returns the move's length so far."""
    if controller.halted or controller.ending:
        return done_cm
    feedback, odometer, sonar = controller.feedback, controller.odometer, controller.sonar
    if feedback.on and not (controller.rolling and power == feedback.power):
        open_window(feedback, odometer, now(body))
        feedback.unchanged_cm = 0.0
    feedback.power, feedback.steer = power, steer
    boost = controller.estimator.boost
    drive_forward(body, controller.calibration, power, steer + feedback.integral, boost)
    controller.rolling, odometer.at_rest = True, False
    speed = cm_per_ms(controller.calibration, controller.estimator.speed, power)
    start, start_cm = now(body), travelled_cm(odometer)
    gone, arriving = 0.0, False
    while not (controller.halted or controller.ending or arriving):
        ms, left_ms = now(body), (cm - gone) / speed
        if max(sonar.next_ping_ms - ms, 0.0) + PING_MS > left_ms:  # a ping would overrun
            pause(body, controller, left_ms)
            arriving = left_ms < SAMPLE_MS or not counts_distance(controller)
        else:
            ping_once(body, controller)
            check_against_map(controller, done_cm + gone + speed * (now(body) - ms))
            controller.halted = controller.safety.on and too_close(clearance_cm(controller))
        measured = travelled_cm(odometer) - start_cm
        gone = measured if counts_distance(controller) else speed * (now(body) - start)
    controller.drive_ms += now(body) - start
    sonar.blind_cm += gone
    return done_cm + gone


def back_up(body: Body, controller: Controller, cm: float) -> None:
    """A few cm, by the clock. Nothing watches behind, so the way must be known to be clear."""
    if controller.ending:
        return
    calibration, estimator = controller.calibration, controller.estimator
    ms = cm / cm_per_ms(calibration, estimator.speed, CALIBRATION_DUTY)
    drive_forward(body, calibration, CALIBRATION_DUTY, 0.0, -estimator.boost)
    pause(body, controller, ms)
    controller.drive_ms += ms
    brake(body, controller, SETTLE_MS)


def turn_to_target(body: Body, controller: Controller, settle_ms: float) -> None:
    """Turn until the odometer says that the stop will carry the robot the rest of the way."""
    feedback, odometer = controller.feedback, controller.odometer
    side = 1.0 if feedback.target > odometer.angle else -1.0
    duty, start, mark = controller.estimator.boost * TURN_DUTY, now(body), odometer.angle
    marked_ms = start
    while not controller.ending:
        drive(body, -side * duty, side * duty)
        rate, to_go = max(side * odometer.rate, 0.01), side * (feedback.target - odometer.angle)
        left_ms = 1000 * (to_go / rate - feedback.coast_s)
        pause(body, controller, min(left_ms, SAMPLE_MS))
        if left_ms <= SAMPLE_MS:
            break
        if now(body) - marked_ms > NUDGE_MS:
            if side * (odometer.angle - mark) < 0.1:
                if duty >= MOST_TURN_DUTY:
                    end_run(controller, STALLED)
                duty = min(duty + 0.15, MOST_TURN_DUTY)
            mark, marked_ms = odometer.angle, now(body)
    controller.drive_ms += now(body) - start
    rate, mark = side * odometer.rate, odometer.angle
    brake(body, controller, settle_ms)
    if rate > 1:
        feedback.coast_s += (side * (odometer.angle - mark) / rate - feedback.coast_s) * 0.7


def spin(body: Body, controller: Controller, degrees: float, settle_ms: float) -> None:
    """Turn on the spot (positive is left) and stop."""
    if controller.rolling:
        brake(body, controller, settle_ms)
    if controller.ending:
        return
    controller.odometer.at_rest = False
    if controller.feedback.on:
        # From the last target, not from where the robot points, so that errors do not add up.
        controller.feedback.target += radians(degrees)
        turn_to_target(body, controller, settle_ms)
        return
    ms = turn_ms(controller.calibration, controller.estimator.speed, degrees)
    duty = controller.estimator.boost * (TURN_DUTY if degrees > 0 else -TURN_DUTY)
    drive(body, -duty, duty)
    pause(body, controller, ms)
    controller.drive_ms += ms
    brake(body, controller, settle_ms)
