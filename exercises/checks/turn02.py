"""The check of lesson 02's "Your turn"."""

from typing import Any

import numpy as np

from course_lib.grading import plain, require

FORWARD, LEFT, RIGHT, STOP = range(4)
MOVES = ("forward", "left", "right", "stop")
DISTANCE = (
    "The speed is the mean of the wheels', and each slice adds `speed * dt` to the old place."
)
TURNING = "Divide the wheels' difference by `TRACK_CM`, and add `turning * dt` to the old angle."
FLAW = "The right wheel's speed should be multiplied by `1 + mismatch`."
# Actions, mismatch, where the robot ends (east, north), and the likely slip.
CASES = (
    ([FORWARD], 0, (25, 0), f"{DISTANCE} East goes with `np.cos`, and north with `np.sin`."),
    ([LEFT, FORWARD], 0, (0, 25), TURNING),
    ([FORWARD, RIGHT, STOP, FORWARD, FORWARD], 0, (25, -50), TURNING),
    ([FORWARD] * 4, 0.04, (99.3, 20.15), FLAW),
    ([FORWARD] * 2, -0.1, (45.55, -11.65), FLAW),
)


def _place(east: float, north: float) -> str:
    return f"{round(east, 1) + 0.0:g} cm east and {round(north, 1) + 0.0:g} cm north"


def rolls(simulate: Any) -> None:
    for actions, mismatch, (east, north), slip in CASES:
        trail = plain(simulate(list(actions), mismatch), np.ndarray)
        require(
            trail.ndim == 2 and trail.shape[1] == 2 and len(trail) > 20 * len(actions),
            "Return the whole trail, after both loops, with an (east, north) for every slice.",
        )
        if north and np.allclose(trail[-1], (east, -north), atol=0.5):
            slip = "It turns the wrong way. A faster right wheel makes the angle grow."
        moves = ", ".join(MOVES[action] for action in actions)
        require(
            np.allclose(trail[-1], (east, north), atol=0.5),
            f"After [{moves}] with a mismatch of {mismatch}, the robot should end "
            f"{_place(east, north)}. Yours ends {_place(*trail[-1])}. {slip}",
        )
    require(isinstance(simulate([FORWARD], 0), np.ndarray), "Return `np.array(trail)`.")


CHECKS = {"my_simulate": rolls}
