"""The roaming primitive: look aside, where the sonar's cone is blind, and lean away from walls."""

from math import degrees

from .body import Body
from .choosing import too_close
from .controller import ACTION, SILENT_CM, TURN_LEFT, TURN_RIGHT, Controller
from .motion import spin
from .watching import clearance_cm, read_range

GLANCE_DEG = 58.0  # with the sonar's 30 degrees either side, that covers a wall at any slant
QUICK_SETTLE_MS = 100.0
CROWDED_CM = 20.0
CROWDED_EVERY_CM, OPEN_EVERY_CM = 15.0, 20.0
LEAN_PER_CM = 0.9  # degrees
DAMPING = 0.5  # the share of the approach angle that a lean takes back
STEEPEST = 0.4  # a reading that changes faster than this came from another object
MOST_LEAN_DEG = 20.0


def glance_aside(body: Body, controller: Controller, i: int) -> None:
    """Side 0 is the left. The lean is a PD controller on the distance to that side."""
    side, sides = 1.0 - 2 * i, controller.sides
    spin(body, controller, side * GLANCE_DEG, QUICK_SETTLE_MS)
    read_range(body, controller)
    cm = controller.sonar.reading_cm
    lean = LEAN_PER_CM * max(CROWDED_CM - cm, 0.0)
    closing = (sides.seen_cm[i] - cm) / sides.since_cm[i]
    if cm < SILENT_CM and abs(closing) < STEEPEST:
        lean += DAMPING * degrees(closing)
    sides.seen_cm[i], sides.since_cm[i] = cm, 0.0
    spin(body, controller, -side * (GLANCE_DEG + min(lean, MOST_LEAN_DEG)), QUICK_SETTLE_MS)
    read_range(body, controller)
    controller.halted = controller.safety.on and too_close(clearance_cm(controller))


def glance(body: Body, controller: Controller) -> None:
    """Call this before each step. Looking is slow, so it looks only now and then."""
    sides, action = controller.sides, controller.state.features[ACTION]
    for i in range(2):
        if action == TURN_LEFT or action == TURN_RIGHT:
            sides.seen_cm[i], sides.since_cm[i] = 2 * SILENT_CM, OPEN_EVERY_CM
        sides.since_cm[i] += controller.config.step_cm
        crowded = sides.seen_cm[i] < 1.5 * CROWDED_CM
        if sides.since_cm[i] >= (CROWDED_EVERY_CM if crowded else OPEN_EVERY_CM):
            glance_aside(body, controller, i)
