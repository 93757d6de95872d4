"""The motions that a calibration measures. The same code moves a real robot and the twin."""

from math import degrees

from .body import Body, drive, now
from .choosing import too_close
from .controller import Controller, reset_controller
from .duty import CALIBRATION_DUTY, LEG_CM
from .motion import SETTLE_MS, brake, roll, spin, start_sensors
from .watching import clearance_cm, ping_once, read_range

STRAIGHT, SPIN_LEFT, SPIN_RIGHT, CREEP, STAND, APPROACH = 0, 1, 2, 3, 4, 5
SPRINT, CRAWL, SMALL_TURNS, CIRCLES = 6, 7, 8, 9
SPRINT_POWER, CRAWL_POWER = 0.9, 0.3
SMALL_TURN_DEG = 30.0
PINGS = 15
CREEP_PINGS = 36
STILL_PINGS = 5  # an approach starts with these, to find the wall
# A trial's log has PINGS pairs of (ms, cm), and then what the robot measured of its own motion.
TURNED_DEG, LEFT_CM, RIGHT_CM, AHEAD_CM, LOG_LENGTH = 30, 31, 32, 33, 34


def power_of(trial: int) -> float:
    return SPRINT_POWER if trial == SPRINT else CRAWL_POWER if trial == CRAWL else CALIBRATION_DUTY


def is_straight(trial: int) -> bool:
    return trial == STRAIGHT or trial == SPRINT or trial == CRAWL


def is_spin(trial: int) -> bool:
    return trial == SPIN_LEFT or trial == SPIN_RIGHT or trial == SMALL_TURNS


def step_deg(trial: int) -> float:
    return 90.0 if trial == SPIN_LEFT else -90.0 if trial == SPIN_RIGHT else SMALL_TURN_DEG


def begin_trial(body: Body, controller: Controller) -> None:
    reset_controller(controller)
    start_sensors(body, controller)
    read_range(body, controller)


def log_pings(
    body: Body, controller: Controller, trial: int, duty: float, log: list[float]
) -> None:
    start = now(body)
    for i in range(CREEP_PINGS if trial == CREEP else PINGS):
        controller.halted = trial != STAND and too_close(clearance_cm(controller))
        if controller.halted or controller.ending:
            break
        if (trial == CREEP and i == 0) or (trial == APPROACH and i == STILL_PINGS):
            drive(body, duty, duty)
            start, controller.odometer.at_rest = now(body), False
        sent = max(controller.sonar.next_ping_ms, now(body))
        ping_once(body, controller)
        if i < PINGS:
            log[2 * i] = sent - start if trial == APPROACH and i >= STILL_PINGS else 0.0
            log[2 * i + 1] = controller.sonar.echoes[0]
    if trial == CREEP:
        log[0] = now(body) - start
    brake(body, controller, SETTLE_MS)


def move(body: Body, controller: Controller, trial: int, amount: float, log: list[float]) -> None:
    """Open loop, since the calibration is what is on trial. `amount` is legs, turns or duty."""
    controller.feedback.on = False
    if is_straight(trial):
        for _ in range(int(amount)):
            controller.halted = controller.halted or too_close(clearance_cm(controller))
            roll(body, controller, power_of(trial), 0.0, LEG_CM, 0.0)
            brake(body, controller, SETTLE_MS)
            controller.sonar.blind_cm = 0.0  # an open floor gives no echo
            controller.sonar.repeats = 0  # nor does a crawl always start
    elif is_spin(trial):
        for _ in range(int(amount)):
            spin(body, controller, step_deg(trial), SETTLE_MS)
    else:
        log_pings(body, controller, trial, amount, log)
    odometer = controller.odometer
    log[TURNED_DEG] = degrees(odometer.angle)
    log[LEFT_CM], log[RIGHT_CM] = odometer.left_cm, odometer.right_cm


def run_trial(
    body: Body, controller: Controller, trial: int, amount: float, log: list[float]
) -> None:
    begin_trial(body, controller)
    move(body, controller, trial, amount, log)
