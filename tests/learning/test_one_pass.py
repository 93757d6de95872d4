from functools import partial

import numpy as np

from course_lib import Twin
from course_lib.calibration.simulated_person import measure_robots
from course_lib.engine import pack


def test_a_trial_that_a_false_echo_cuts_short_is_driven_again():
    """About one pass in a thousand meets one, and its short run would be averaged in."""
    twin = Twin()
    run = partial(twin.description.on_open_floor, twin.description.fittings)
    rows = measure_robots(run, pack(twin.draw(1500, seed=1)), 5)
    ahead, left = (
        np.array([row.value for row in rows if row.quantity == name])
        for name in ("ahead_cm", "left_cm")
    )
    chords = np.hypot(ahead, left)
    assert (chords > 0.92 * np.median(chords, axis=0)).all()
