"""A twin matched to a hidden robot's log, which comes through the virtual Pico."""

from dataclasses import replace

import pytest

from course_lib import Calibration, Kit, QTable, Twin, evaluate, match_twin, pico, train_robust
from course_lib.calibration.robot_like import robot_like


@pytest.fixture(scope="module")
def table():
    return train_robust()


@pytest.fixture(scope="module")
def hidden():
    (new,) = Twin().draw(1, seed=3)
    worn = replace(new, mismatch=new.mismatch + 0.03, battery_drift=-0.08, slip=0.06)
    return Twin(robots=worn, calibration=Twin(robots=new).calibrate())


@pytest.fixture(scope="module")
def log(table, hidden):
    pico.simulate(hidden)
    pico.push(table, "virtual", board="burgerbot", calibration=hidden.calibration)
    return [replace(pico.run("virtual"), truth=None) for _ in range(8)]


@pytest.mark.slow
def test_a_matched_twin_predicts_the_hidden_robot_better(log, table, hidden):
    pushed = hidden.calibration
    matched = match_twin(log, table, pushed)
    unmatched = Twin(robots=robot_like(pushed), calibration=pushed)
    true, told, guessed = (evaluate(table, t).success_rate for t in (hidden, matched, unmatched))
    assert abs(told - true) < abs(guessed - true) / 2 and matched.day == "ordinary"


@pytest.mark.slow
def test_a_log_that_no_guess_explains_is_refused(log, table, hidden):
    pushed = hidden.calibration
    with pytest.raises(ValueError, match="matches this log's time for .* turns.*calibration"):
        match_twin(log, table, replace(pushed, turn_left_ms=300, turn_right_ms=300))


@pytest.mark.slow
def test_a_log_that_cannot_be_modelled_is_refused_with_the_reason(log, table, hidden):
    dead = [replace(run, ending="sonar dead") for run in log]
    for given, words in [
        ((log[:2], table, hidden.calibration), "needs 3 runs"),
        ((dead, table, hidden.calibration), "sonar stopped answering"),
        ((log, table.using(median=5), hidden.calibration), "another table"),
        ((log, QTable(Twin(task="roam")), hidden.calibration), "runs to a goal"),
        ((log, table, "measured"), "Calibration that was pushed"),
        ((table, table, hidden.calibration), "board's runs"),
    ]:
        with pytest.raises(ValueError, match=words):
            match_twin(*given)


def test_a_robot_like_a_calibration_has_its_friction_and_its_caster():
    kit = Kit.preset("2wd")
    robot = robot_like(Calibration(speed_cm_s=30, friction=0.15, track_cm=13), kit)
    assert robot.friction * robot.drag == 0.15 and robot.swivel_mn_m * robot.trail_cm > 0
