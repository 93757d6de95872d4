"""Turning to look: the sonar says nothing about what lies to either side."""

from .body import Body
from .choosing import too_close
from .controller import (
    ARRIVED,
    ESTIMATES,
    HEADING,
    LOST,
    SILENT_CM,
    TURN_LEFT,
    TURN_RIGHT,
    Controller,
)
from .kalman import AHEAD, ANGLE, DIAGONAL, LEFT
from .landmarks import HEARD_CM
from .localization import find_landmark
from .moves import turn, turns_truly
from .watching import clearance_cm

UNSURE = 0.45  # the sideways SD that a move may leave, as a share of the room to turn


def range_aside(controller: Controller, action: int) -> float:
    """To the surface that it would face after this turn."""
    heading = controller.state.features[HEADING] + (3 if action == TURN_LEFT else 1)
    find_landmark(controller, heading & 3, SILENT_CM)
    return controller.landmark.clear_cm


def nearer_side(controller: Controller) -> int:
    left_cm, right_cm = range_aside(controller, TURN_LEFT), range_aside(controller, TURN_RIGHT)
    return TURN_LEFT if left_cm < right_cm else TURN_RIGHT


def look_if_unsure(body: Body, controller: Controller) -> None:
    """Before a move. Two sideways readings, a few cells apart, give the heading too."""
    P, cm = controller.kalman.P, controller.geometry.cell_cm
    after = (
        P[DIAGONAL * LEFT] + 2 * cm * P[ESTIMATES * LEFT + ANGLE] + cm * cm * P[DIAGONAL * ANGLE]
    )
    most_cm = UNSURE * controller.config.elbow_room_cm
    if controller.belief.turned or not turns_truly(controller) or after < most_cm**2:
        return
    side = nearer_side(controller)
    if range_aside(controller, side) < HEARD_CM:
        controller.looked = True
        turn(body, controller, side, False)
        turn(body, controller, TURN_LEFT + TURN_RIGHT - side, True)
        controller.halted = controller.safety.on and too_close(clearance_cm(controller))


def check_arrival(body: Body, controller: Controller) -> int:
    """Dead reckoning says that this is the goal. Look round until the map agrees, or does not."""
    belief, x, side = controller.belief, controller.kalman.x, nearer_side(controller)
    half_cm, first_cm = controller.geometry.cell_cm / 2, controller.sonar.reading_cm
    belief.checking = True
    axes = misfits = 0
    has_turned = controller.sensors.gyro  # a robot that is stuck reads the same all round
    for quarter in range(4):
        if quarter:
            turn(body, controller, side, False)
        if controller.ending:
            return controller.ending
        if belief.explained:
            axes |= 1 + quarter % 2
            has_turned |= abs(controller.sonar.reading_cm - first_cm) > half_cm
        misfits += not belief.explained
        if axes == 3 and has_turned and not misfits:
            break
    inside = abs(x[AHEAD]) < half_cm and abs(x[LEFT]) < half_cm
    return ARRIVED if inside and axes == 3 and misfits <= int(has_turned) else LOST
