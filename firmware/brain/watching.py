"""Letting time pass: the heading is held, the sonar is read, and a fault ends the run."""

from .anomaly import detect_anomaly
from .body import NOT_READY, Body, now, ping, wait
from .controller import BUTTON, GYRO_LOST, STALLED, SURPRISED, Controller, end_run
from .dead_reckoning import range_on_map
from .duty import cm_per_ms, drive_forward
from .feedback import hold_heading, is_off_course, range_is_not_closing, wheels_are_held
from .kalman import AHEAD
from .odometry import SAMPLE_MS, gyro_is_lost, has_odometer, sample
from .sensing import corrected, filter_echo, sonar_fault


def clearance_cm(controller: Controller) -> float:
    """In front of the body, which may stick out beyond its sonar."""
    return controller.sonar.reading_cm - controller.geometry.overhang_cm


def keep_course(body: Body, controller: Controller) -> None:
    """One turn of the feedback loop: sample the sensors and, if driving forward, steer."""
    feedback, odometer, sensors = controller.feedback, controller.odometer, controller.sensors
    dt_s = sample(body, odometer, sensors, controller.calibration)
    if gyro_is_lost(odometer):
        end_run(controller, GYRO_LOST)
    if not (feedback.on and controller.rolling) or controller.ending:
        return
    speed = cm_per_ms(controller.calibration, controller.estimator.speed, feedback.power)
    turn_per_steer = 2000 * speed / controller.calibration.track_cm
    steer = hold_heading(feedback, odometer.angle, turn_per_steer, sensors.gyro, dt_s)
    drive_forward(body, controller.calibration, feedback.power, steer, controller.estimator.boost)
    held = sensors.encoders and wheels_are_held(feedback, odometer, now(body), speed)
    blocked = range_is_not_closing(feedback, controller.sonar.reading_cm, 1000 * speed * dt_s)
    if held or blocked or is_off_course(feedback, odometer.angle):
        end_run(controller, STALLED)


def pause(body: Body, controller: Controller, ms: float) -> None:
    if not has_odometer(controller.sensors):
        if ms > 0 and not wait(body, ms):
            end_run(controller, BUTTON)
        return
    end = now(body) + ms
    while ms > 0.01 and not (controller.ending and controller.rolling):
        if not wait(body, min(ms, SAMPLE_MS)):
            end_run(controller, BUTTON)
            return
        keep_course(body, controller)
        ms = end - now(body)


def ping_once(body: Body, controller: Controller) -> None:
    """As soon as the last echo has died away."""
    sonar = controller.sonar
    pause(body, controller, sonar.next_ping_ms - now(body))
    raw_cm = ping(body)
    if raw_cm != NOT_READY:
        cm = corrected(controller.sensor_map, controller.calibration, raw_cm)
        filter_echo(sonar, raw_cm, cm, controller.rolling)
        end_run(controller, sonar_fault(sonar, controller.safety.on))
    sonar.next_ping_ms = now(body) + body.ping_gap_ms
    if has_odometer(controller.sensors):
        keep_course(body, controller)


def check_against_map(controller: Controller, driven_cm: float) -> None:
    """The alarm, if the table sets one. `driven_cm` is the way from the reckoned cell's centre."""
    if controller.anomaly.alarm > 0:
        expected = range_on_map(controller.state, controller.room, controller.geometry) - driven_cm
        if controller.config.use_wall:
            expected -= controller.kalman.x[AHEAD]
        if detect_anomaly(controller.anomaly, controller.sonar.echoes[0], expected):
            end_run(controller, SURPRISED)


def read_range(body: Body, controller: Controller) -> None:
    """Refill the filter from where the robot stands."""
    sonar = controller.sonar
    sonar.heard = 0
    while sonar.heard < sonar.median:
        ping_once(body, controller)
        check_against_map(controller, 0.0)
