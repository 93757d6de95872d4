"""Both simulators against the closed forms of the motor law, and MuJoCo against Newton."""

import copy
import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from course_lib import (
    Event,
    GridWorld,
    MujocoTwin,
    QTable,
    Robot,
    Twin,
    evaluate,
    pico,
    replay,
    train,
    train_robust,
)
from course_lib.physics import arena
from course_lib.physics import chassis as physics
from course_lib.robot.motor_drivers import DRIVERS
from course_lib.simulators import mujoco_body

BRUSHED = Robot(dead_zone=0.25, friction=0.15, lag_ms=70)
FREE = 35 / 0.85  # cm/s
both = pytest.mark.parametrize("kind", [physics.Chassis, mujoco_body.MujocoBody])


def placed(kind, **changes):
    body = kind()
    body.robot = replace(BRUSHED, **changes)
    arena.put_down(body, 0, 0, 0)
    return body


def cm_in(body, ms, duty, closed):
    before = body.x
    body.bridge(duty, duty, closed, closed)
    body.wait(ms)
    return body.x - before


@both
@pytest.mark.parametrize(
    "duty, closed, battery",
    [(1, 1, 1), (0.6, 1, 1), (0.4, 1, 0.85), (0.6, 0.6, 1), (0.4, 0.4, 0.9)],
)
def test_steady_speed(kind, duty, closed, battery):
    body = placed(kind, battery=battery)
    cm_in(body, 2000, duty, closed)
    expected = FREE * (duty * battery - 0.15) / closed
    assert cm_in(body, 1000, duty, closed) == pytest.approx(expected, rel=0.01)


@both
def test_stiction_holds_a_wheel_that_running_friction_would_not_stop(kind):
    body = placed(kind)
    assert abs(cm_in(body, 1000, 0.24, 1)) < 0.03
    cm_in(body, 500, 0.26, 1)
    cm_in(body, 1000, 0.2, 1)
    assert cm_in(body, 1000, 0.2, 1) == pytest.approx(FREE * 0.05, rel=0.03)


@both
def test_pulling_away_braking_and_coasting(kind):
    speed, drag, lag_s = FREE * 0.45, FREE * 0.15, 0.07
    braked = lag_s * (speed - drag * math.log(1 + speed / drag))
    for closed, stop_cm in ((1, braked), (0, speed**2 * lag_s / (2 * drag))):
        body = placed(kind)
        assert cm_in(body, 1000, 0.6, 1) == pytest.approx(speed * (1 - lag_s), rel=0.012)
        assert cm_in(body, 1000, 0, closed) == pytest.approx(stop_cm, rel=0.08)


@both
def test_unequal_wheels_drive_a_circle(kind):
    body = placed(kind, mismatch=0.06, friction_split=0.1, track_cm=13)
    cm_in(body, 1000, 0.6, 1)
    left, right = FREE * (0.6 - 0.15 * 0.95), 1.06 * FREE * (0.6 - 0.15 * 1.05)
    assert body.rate == pytest.approx((right - left) / 13, rel=0.03)


@pytest.mark.parametrize("grip", [0.1, 0.2])
def test_a_tyre_cannot_pull_harder_than_the_floor_allows(grip):
    body = placed(mujoco_body.MujocoBody, floor_friction=grip, mass_kg=0.3)
    assert cm_in(body, 100, 1, 1) == pytest.approx(981 * grip * 0.1**2 / 2, rel=0.15)
    assert body.left_disc.turned_cm > 1.5 * body.x


def test_mass_adds_to_the_lag_as_newton_says():
    light, heavy = (
        cm_in(placed(mujoco_body.MujocoBody, mass_kg=kg), 2000, 0.6, 1) for kg in (0.3, 0.9)
    )
    extra_lag_s = 0.3 * (FREE / 100) / mujoco_body.STALL_N
    assert light - heavy == pytest.approx(FREE * 0.45 * extra_lag_s, rel=0.1)


@pytest.mark.parametrize("name", DRIVERS)
@pytest.mark.parametrize("duty", [0.6, -0.3])
def test_what_each_scheme_does_to_its_bridge(name, duty):
    driver = DRIVERS[name]
    slow, fast = (driver.schemes[decay] for decay in ("slow", "fast"))
    assert driver.bridge(slow.levels(duty)) == pytest.approx((duty, 1))
    assert driver.bridge(fast.levels(duty)) == pytest.approx(
        (duty, 1 if name in ("tb6612", "pwm-dir") else abs(duty))
    )
    assert driver.bridge(slow.levels(0)) == (0, 1)
    assert driver.bridge(fast.levels(0)) == (0, name == "pwm-dir")  # that one cannot coast


def test_a_box_stops_the_robot_and_counts_as_a_crash():
    table = QTable(GridWorld(), np.tile([1, 0, 0, 0], (588, 1)))
    (run,) = replay(table, MujocoTwin(robots=BRUSHED, safety=False))
    assert run.outcome == "crash" and run.trail.x_cm.max() == pytest.approx(72, abs=0.5)
    assert "<svg" in str(run._repr_mimebundle_())


@pytest.mark.slow
def test_one_pass_in_fast_decay_fails_on_mujoco_and_iterating_in_slow_decay_cures_it():
    table = train_robust().using(primitives=())  # wall checks would make up for much of it
    assert (
        evaluate(
            table, Twin(day="same", calibration="one pass", decay="fast", scale={"friction": 0})
        ).success_rate
        > 0.95
    )
    assert (
        evaluate(
            table, MujocoTwin(day="same", calibration="one pass", decay="fast"), 15
        ).success_rate
        < 0.6
    )
    assert evaluate(table, MujocoTwin(day="same", calibration="measured"), 15).success_rate > 0.9


@pytest.mark.parametrize(
    "fittings",
    [{"driver": "l298n"}, {"driver": "tb6612", "gyro": "mpu6050", "encoders": "quadrature"}],
)
@pytest.mark.slow
def test_the_firmware_drives_mujoco_through_its_pins(micropython, fittings):
    table, world = train_robust(), MujocoTwin(calibration="measured", **fittings)
    board = pico.score(table, world, 3)
    assert board.success_rate == 1 and list(board.outcomes) == list(
        evaluate(table, world, 3).outcomes
    )


def test_mujoco_is_seeded_and_copies_in_mid_episode():
    world = MujocoTwin()
    world.reset(seed=3)
    world.step("forward")
    other, fresh = copy.deepcopy(world), MujocoTwin()
    fresh.reset(seed=3)
    fresh.step("forward")
    for each in (world, other, fresh):
        each.step("turn_right")
    assert len({each.stepper.sim.angle for each in (world, other, fresh)}) == 1


def test_mujoco_refuses_training_and_what_it_cannot_model():
    with pytest.raises(ValueError, match="Train on a Twin"):
        train(MujocoTwin())
    with pytest.raises(ValueError, match="slip comes from contact"):
        MujocoTwin(events=Event(slip=0.1))


def test_the_course_works_without_mujoco():
    code = "import sys\nsys.modules['mujoco'] = None\nfrom course_lib import *\nprint(train(GridWorld()))\nMujocoTwin()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "QTable" in done.stdout and "sim2real doctor" in done.stderr
