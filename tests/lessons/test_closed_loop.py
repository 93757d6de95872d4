import numpy as np
import pytest

from course_lib import Twin
from course_lib.lessons.closed_loop import resting_gyros, square
from course_lib.worlds.drive_episode import Told


def test_resting_gyros_have_the_twins_bias_and_noise():
    rates = resting_gyros(20, 10, seed=3)
    assert rates.shape == (20, 200) and np.array_equal(rates, resting_gyros(20, 10, seed=3))
    biases = [robot.gyro_bias for robot in Twin().draw(20, seed=3)]
    assert np.allclose(rates.mean(axis=1), biases, atol=0.06)
    assert np.allclose(rates.std(axis=1), 0.1, atol=0.03)


@pytest.mark.parametrize(
    ("turn_deg", "weave_deg", "miss_cm", "ending"),
    [
        (90, 5, 5, "success"),
        (90, 5, 12, "off course"),
        (90, 25, 0, "off course"),
        (-90, 0, 0, "off course"),
        (0, 0, 0, "off course"),
    ],
)
def test_a_square_needs_straight_sides_and_must_close(turn_deg, weave_deg, miss_cm, ending):
    memory, blank = {}, Told(*[0] * len(Told._fields))
    for t_s in np.linspace(0, 12, 121):
        heading = 4 + turn_deg * round(t_s / 3) + weave_deg * np.sin(6 * t_s)
        truth = blank._replace(t_s=t_s, x_cm=miss_cm * t_s / 12, heading_deg=heading)
        verdict = square(truth._replace(time_up=t_s == 12), memory)
    assert verdict == (pytest.approx(-miss_cm), ending)


def test_bad_arguments_are_named():
    for count, seconds, words in ((0, 1, "count"), (1, -1, "seconds")):
        with pytest.raises(ValueError, match=words):
            resting_gyros(count, seconds)
