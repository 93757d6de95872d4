import math
import sys

import numpy as np
import pytest

from course_lib.lessons.short_drive import import_mujoco, short_drive

PUSH, DAMPING, FRICTION = 5.0, 12.5, 0.75  # N, N per m/s, N


@pytest.mark.parametrize("duty", [0.3, 0.6, 1.0])
def test_steady_speeds_balance_the_forces(duty):
    slow = 100 * (PUSH * duty - FRICTION) / DAMPING
    assert short_drive(duty).steady == pytest.approx(slow, rel=0.01)
    assert short_drive(duty, decay="fast").steady == pytest.approx(slow / duty, rel=0.04)


@pytest.mark.parametrize("mass", [0.3, 1.3])
def test_speed_rises_with_the_time_constant_of_mass_over_damping(mass):
    drive = short_drive(mass=mass)
    reached_s = np.interp(18 * (1 - 1 / math.e), drive.speed[3:40], drive.time_s[3:40])
    assert reached_s == pytest.approx((mass + 0.7) / DAMPING, abs=0.01)


def test_a_sliding_tyre_accelerates_at_mu_g():
    drive = short_drive(floor_friction=0.05)
    assert (drive.speed[25] - drive.speed[5]) / 0.2 == pytest.approx(0.05 * 980, rel=0.15)
    assert drive.rim_speed[15] > 2 * drive.speed[15]


def test_stiction_holds_it_and_the_duty_saturates():
    assert short_drive(0.24).distance_cm < 0.01 < short_drive(0.26).distance_cm
    assert short_drive(1.5).steady == short_drive(1.0).steady


def test_bad_arguments_are_named():
    for name, value in (("duty", -1), ("mass", 0), ("motor_friction", 9), ("decay", "quick")):
        with pytest.raises(ValueError, match=name):
            short_drive(**{name: value})


def test_a_missing_mujoco_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    with pytest.raises(ImportError, match=r"(?s)sim2real doctor.*saved results"):
        import_mujoco()
