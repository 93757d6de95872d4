import numpy as np
import pytest

from course_lib.lessons.sweeps import BEARINGS, sweeps


def test_a_simulated_corridor_is_two_straight_walls():
    readings, _ = sweeps(50, corridors=1)
    left = slice(5, 8)  # 75 to 105 degrees always meet the left wall
    directions = np.column_stack([np.cos(BEARINGS[left]), np.sin(BEARINGS[left])])
    # Along a straight wall, 1 / distance is linear in the ray's direction.
    fit = directions @ np.linalg.lstsq(directions, 1 / readings[:, left].T)[0]
    assert np.abs(1 / fit.T - readings[:, left]).max() < 1.5
    assert 19 < readings.min() < 23


def test_the_domains_differ_in_their_readings_and_only_on_request_in_their_labels():
    (sim, places), (real, secret) = sweeps(3000), sweeps(3000, sonar="scattered")
    assert real.mean() > 1.3 * sim.mean()
    assert np.allclose([np.bincount(places), np.bincount(secret)], 1000, atol=90)
    assert np.mean(sweeps(3000, corridors=0.8)[1] == 0) == pytest.approx(0.8, abs=0.03)
    with pytest.raises(ValueError, match="For 80%"):
        sweeps(10, corridors=80)


def test_a_drifting_sonar_lengthens_each_sweep_by_its_own_amount():
    sim, real = (sweeps(3000, sonar=sonar)[0].min(axis=1) for sonar in ("simulated", "drifting"))
    assert real.mean() - sim.mean() == pytest.approx(50, abs=3) and real.std() > 4 * sim.std()
    with pytest.raises(ValueError, match="'drifting'"):
        sweeps(10, sonar="real")
