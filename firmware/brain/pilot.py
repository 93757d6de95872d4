"""The duty loop: every period, readings go to a function or a network, and two duties come back.

    begin_drive(body, controller, pilot)
    while not controller.ending:
        seen = seen_of(pilot.readings, controller.sensors, pilot.lines)
        left, right = duties_of(follow(seen, memory))
        steer(body, controller, pilot, left, right)

The ping comes after the new duties, in the idle part of a period, and the sonar listens for only
half of a period. So a ping never delays a decision, and every body keeps the same time.
"""

from math import degrees, isfinite

from .body import NO_ECHO, NOT_READY, Body, drive, line, now, ping, wait
from .choosing import too_close
from .controller import (
    BUTTON,
    ENDINGS,
    GYRO_LOST,
    OUT_OF_TIME,
    SAFE_CM,
    Controller,
    Sensors,
    end_run,
    reset_controller,
)
from .duty import cm_per_ms
from .odometry import BIAS_SAMPLES, SAMPLE_MS, gyro_is_lost, sample, zero_odometer
from .sensing import corrected, filter_echo, sonar_fault

BAD_DUTY = len(ENDINGS)
PILOT_ENDINGS = ENDINGS + ("bad duty",)

# Where each reading is. The duties are those that the motors were last given.
T_S, SONAR_CM, HEADING_DEG, TURN_DEG_S, LEFT_CM, RIGHT_CM = 0, 1, 2, 3, 4, 5
LEFT_DUTY, RIGHT_DUTY, LINE = 6, 7, 8
MAX_LINES = 5
READINGS = LINE + MAX_LINES

PING_GAP_MS = 60.0
ECHO_CM_PER_MS = 1000 / 58
LONGEST_NAP_MS = 25.0  # between two samples of the gyro
AT_REST_MS = 300.0
STOPPING_MS = 400.0  # from any speed, with a margin
CREEP = 0.45  # a duty that moves any robot, and from which any can stop within 8 cm
FILTER_MS = 100.0  # how old the median of the echoes is
SLACK_CM = 5.0
STAY_CM = 2.0  # a stop holds this much further out, or the robot would judder on its edge
DOUBTS = 14  # pings in a row that must agree that a wall has gone.
TURNING_AWAY = 6.0  # a ping counts this many more while the duties differ by 1
ON_TAPE = 0.3


class Pilot:
    """The duty loop's part. The time limit is the controller's."""

    def __init__(self) -> None:
        self.period_ms = 25.0
        self.lines = 0  # how many line sensors there are
        self.readings = [0.0] * READINGS
        self.started_ms = 0.0
        self.due_ms = 0.0
        self.driven_ms = 0.0  # when the motors were last on
        self.believed_cm = 0.0  # clear in front of the body, by the last reading that it trusted
        self.room_cm = 0.0  # and what should be left of that by now
        self.doubts = 0.0


class Seen:
    """What a learner's function is given. It has only the readings of the robot's own sensors."""

    t_s: float
    sonar_cm: float
    line: tuple
    heading_deg: float
    turn_deg_s: float
    left_cm: float
    right_cm: float


def seen_of(readings: list[float], sensors: Sensors, lines: int) -> Seen:
    """A new object each time, so a function may keep it. Kernels never call this."""
    seen = Seen()
    seen.t_s, seen.sonar_cm = readings[T_S], readings[SONAR_CM]
    if lines:
        seen.line = tuple(readings[LINE : LINE + lines])
    if sensors.gyro or sensors.encoders:
        seen.heading_deg, seen.turn_deg_s = readings[HEADING_DEG], readings[TURN_DEG_S]
    if sensors.encoders:
        seen.left_cm, seen.right_cm = readings[LEFT_CM], readings[RIGHT_CM]
    return seen


def duties_of(answer: tuple) -> tuple[float, float]:
    """What a function returned, as two floats. Kernels never call this."""
    try:
        left, right = answer
        return float(left + 0.0), float(right + 0.0)  # the sums refuse text
    except (TypeError, ValueError):
        pass
    raise TypeError("return two duties, as in `return 0.5, 0.5`, not " + repr(answer)[:60])


def listening_ms(pilot: Pilot) -> float:
    """How long the sonar may wait for an echo. Anything further off counts as no echo."""
    return min(pilot.period_ms / 2, 30.0)


def pace(controller: Controller, pilot: Pilot) -> float:
    """Roughly its centimetres forward a millisecond."""
    duty = (pilot.readings[LEFT_DUTY] + pilot.readings[RIGHT_DUTY]) / 2
    return cm_per_ms(controller.calibration, 1.0, duty)


def idle_until(body: Body, controller: Controller, until_ms: float) -> None:
    """The button and the odometer get their turn even if that moment has passed."""
    left_ms = LONGEST_NAP_MS + 1
    while left_ms > LONGEST_NAP_MS and not controller.ending:
        left_ms = max(until_ms - now(body), 0.0)
        if not wait(body, min(left_ms, LONGEST_NAP_MS)):
            end_run(controller, BUTTON)
        sample(body, controller.odometer, controller.sensors, controller.calibration)
        if gyro_is_lost(controller.odometer):
            end_run(controller, GYRO_LOST)


def watch_ahead(body: Body, controller: Controller, pilot: Pilot) -> None:
    """One ping, through the filter and the health checks that a table's robot has."""
    sonar, left, right = controller.sonar, pilot.readings[LEFT_DUTY], pilot.readings[RIGHT_DUTY]
    raw_cm = ping(body)
    if raw_cm == NOT_READY:
        return
    if raw_cm > listening_ms(pilot) * ECHO_CM_PER_MS:
        raw_cm = NO_ECHO
    cm = corrected(controller.sensor_map, controller.calibration, raw_cm)
    filter_echo(sonar, raw_cm, cm, min(left, right) > CREEP)
    end_run(controller, sonar_fault(sonar, controller.safety.on))
    clear_cm = sonar.reading_cm - controller.geometry.overhang_cm
    # A nearer wall is believed at once. A burst of lost echoes must not talk it away again.
    pilot.doubts += 1 + TURNING_AWAY * abs(left - right)
    if clear_cm < pilot.believed_cm + SLACK_CM or pilot.doubts >= DOUBTS:
        stays = too_close(pilot.room_cm)
        pilot.believed_cm, pilot.doubts = clear_cm, 0.0
        pilot.room_cm = clear_cm - (STAY_CM if stays else FILTER_MS * pace(controller, pilot))


def take_readings(body: Body, controller: Controller, pilot: Pilot) -> None:
    readings, odometer = pilot.readings, controller.odometer
    readings[T_S] = (now(body) - pilot.started_ms) / 1000
    readings[SONAR_CM] = controller.sonar.reading_cm
    readings[HEADING_DEG], readings[TURN_DEG_S] = degrees(odometer.angle), degrees(odometer.rate)
    readings[LEFT_CM], readings[RIGHT_CM] = odometer.left_cm, odometer.right_cm
    for index in range(pilot.lines):
        readings[LINE + index] = line(body, index)
        if readings[LINE + index] > ON_TAPE:  # a track may lie far from any wall
            controller.sonar.blind_cm = 0.0


def begin_drive(body: Body, controller: Controller, pilot: Pilot) -> None:
    """The robot must be standing still. Its clock starts once the sensors are ready."""
    reset_controller(controller)
    pilot.readings[LEFT_DUTY] = pilot.readings[RIGHT_DUTY] = 0.0
    zero_odometer(body, controller.odometer, controller.sensors)
    for _ in range(BIAS_SAMPLES if controller.sensors.gyro else 0):
        idle_until(body, controller, now(body) + SAMPLE_MS)
    while controller.sonar.heard < controller.sonar.median and not controller.ending:
        next_ms = now(body) + PING_GAP_MS
        watch_ahead(body, controller, pilot)
        idle_until(body, controller, next_ms)
    pilot.believed_cm = controller.sonar.reading_cm - controller.geometry.overhang_cm
    pilot.room_cm, pilot.doubts = pilot.believed_cm, 0.0
    pilot.started_ms = pilot.due_ms = now(body)
    pilot.driven_ms = -AT_REST_MS
    take_readings(body, controller, pilot)


def safe_duties(
    controller: Controller, pilot: Pilot, left: float, right: float
) -> tuple[float, float]:
    """The 8 cm rule takes away forward motion only, so the robot can still turn or back away."""
    if not controller.safety.on:
        return left, right
    if controller.sonar.unanswered:
        return 0.0, 0.0
    # A fast robot could not stop in 8 cm, so it is slowed as it comes near.
    stopping_cm = STOPPING_MS * cm_per_ms(controller.calibration, 1.0, 1.0)
    most = 0.0 if too_close(pilot.room_cm) else max((pilot.room_cm - SAFE_CM) / stopping_cm, CREEP)
    excess = max((left + right) / 2 - most, 0.0)
    return left - excess, right - excess


def steer(body: Body, controller: Controller, pilot: Pilot, left: float, right: float) -> None:
    """One period at these duties. `controller.halted` says that a safety rule changed them."""
    sonar, readings = controller.sonar, pilot.readings
    if not (isfinite(left) and isfinite(right)):
        end_run(controller, BAD_DUTY)
        left = right = 0.0
    asked_left, asked_right = min(max(left, -1.0), 1.0), min(max(right, -1.0), 1.0)
    left, right = safe_duties(controller, pilot, asked_left, asked_right)
    controller.halted = left != asked_left or right != asked_right
    drive(body, left, right)
    readings[LEFT_DUTY], readings[RIGHT_DUTY] = left, right
    if left != 0 or right != 0:
        pilot.driven_ms = pilot.due_ms + pilot.period_ms
    controller.odometer.at_rest = pilot.due_ms - pilot.driven_ms >= AT_REST_MS
    if min(left, right) > CREEP:
        sonar.blind_cm += pilot.period_ms * pace(controller, pilot)
    if pilot.due_ms >= sonar.next_ping_ms and not controller.ending:
        sonar.next_ping_ms = pilot.due_ms + max(body.ping_gap_ms, PING_GAP_MS) - 0.5
        watch_ahead(body, controller, pilot)
    pilot.room_cm -= pilot.period_ms * pace(controller, pilot)
    pilot.due_ms = max(pilot.due_ms + pilot.period_ms, now(body))
    idle_until(body, controller, pilot.due_ms)
    controller.steps += 1
    time_is_up = pilot.due_ms - pilot.started_ms > controller.config.time_limit_ms - 0.5
    if time_is_up and not controller.ending:
        end_run(controller, OUT_OF_TIME)
    if controller.ending:
        drive(body, 0.0, 0.0)
    take_readings(body, controller, pilot)
