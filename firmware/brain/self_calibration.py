"""Trials with nobody measuring. Facing a wall, the sonar is the tape and the gyro a protractor."""

from math import degrees, pi, radians

from .body import Body
from .controller import MAX_MEDIAN, SILENT_CM, SONAR_STUCK, Controller, end_run
from .duty import CALIBRATION_DUTY
from .motion import SETTLE_MS, brake, roll, spin
from .sensing import echoes_near
from .trials import AHEAD_CM, CIRCLES, TURNED_DEG, begin_trial, is_spin, is_straight, move
from .watching import ping_once, read_range

HOME_CM = 120.0  # from the wall, where every straight run starts
AGREEING, MOST_PINGS = 5, 40
STEP_DEG = 4.0
FACING_DEG, FACE_TRIES = 5.0, 4
WIDEST_DEG = 90.0
SAME_WALL = 1.25  # a reading this many times the shortest is no longer the wall's direct echo


def wall_cm(body: Body, controller: Controller) -> float:
    """A reading that several echoes agree on. A burst of bad ones could outvote a median."""
    sonar = controller.sonar
    usual, sonar.median = sonar.median, MAX_MEDIAN
    sonar.heard, found = 0, SILENT_CM
    for _ in range(MOST_PINGS):
        ping_once(body, controller)
        if echoes_near(sonar, sonar.reading_cm) >= AGREEING:
            found = sonar.reading_cm
            break
    sonar.median = usual
    if found >= SILENT_CM and not controller.ending:
        end_run(controller, SONAR_STUCK)
    return found


def face(body: Body, controller: Controller, angle: float) -> None:
    """A fast robot that coasts overshoots its first turn, which teaches it when to stop."""
    controller.feedback.on, controller.feedback.target = True, angle
    for _ in range(FACE_TRIES):
        spin(body, controller, 0.0, SETTLE_MS)
        if abs(controller.odometer.angle - angle) < radians(FACING_DEG):
            break


def find_square(body: Body, controller: Controller, near: float, limit_cm: float) -> float:
    """The heading that faces the wall: halfway between those at which its echo is lost."""
    total = 0.0
    for side in (-1.0, 1.0):
        edge, misses = near, 0
        for step in range(1, int(WIDEST_DEG / STEP_DEG)):
            face(body, controller, near + side * radians(step * STEP_DEG))
            read_range(body, controller)
            misses = misses + 1 if controller.sonar.reading_cm > limit_cm else 0
            if not misses:
                edge = controller.odometer.angle
            if misses == 3 or controller.ending:
                break
        total += edge
    return total / 2


def circle_both_ways(body: Body, controller: Controller, circles: float) -> float:
    """Degrees that the gyro counts for this many true circles. Going back cancels its drift."""
    limit_cm, whole = SAME_WALL * wall_cm(body, controller), 2 * pi * circles
    before = find_square(body, controller, 0.0, limit_cm)
    face(body, controller, before + whole)
    wound = find_square(body, controller, before + whole, limit_cm)
    face(body, controller, before)
    after = find_square(body, controller, before, limit_cm)
    face(body, controller, after)
    return degrees(wound - (before + after) / 2)


def run_self_trial(
    body: Body, controller: Controller, trial: int, amount: float, log: list[float]
) -> None:
    """As `run_trial`. It ends facing the wall again and, after a straight run, back home."""
    begin_trial(body, controller)
    if trial == CIRCLES:
        log[TURNED_DEG] = circle_both_ways(body, controller, amount)
        return
    before_cm = wall_cm(body, controller)
    move(body, controller, trial, amount, log)
    if is_spin(trial) or is_straight(trial):
        face(body, controller, 0.0)  # all the way back, which also unwinds the cable
    if is_straight(trial):
        after_cm = wall_cm(body, controller)
        log[AHEAD_CM] = before_cm - after_cm
        if 0 < after_cm < HOME_CM - 5 and not controller.halted:
            face(body, controller, pi)
            read_range(body, controller)
            roll(body, controller, CALIBRATION_DUTY, 0.0, min(HOME_CM - after_cm, 90.0), 0.0)
            brake(body, controller, SETTLE_MS)
            face(body, controller, 0.0)
