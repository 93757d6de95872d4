"""`pico.calibrate`, and the routine behind it."""

import builtins
import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from course_lib import Calibration, Measurements, Robot, Twin, evaluate, pico, train_robust
from course_lib.calibration import simulated_person as measuring
from course_lib.engine import link
from course_lib.physics import arena
from course_lib.physics import chassis as physics
from course_lib.pico import calibrating
from course_lib.worlds.twin import Fittings
from course_lib.worlds.twin_episode import TWIN_PORTS

SAMPLES = Path(__file__).parents[1] / "samples"
ROBOT = Twin().draw()[0]


@pytest.fixture(autouse=True)
def wired(naive):
    pico.simulate(Twin())
    pico.push(naive, "virtual", board="burgerbot", calibration=Calibration())
    yield
    pico.simulate(Twin())
    pico.push(naive, "virtual", board="burgerbot", calibration=Calibration())


class Person:
    """Answers the questions from what happens on the virtual Pico, as text."""

    def __init__(self, monkeypatch, leaves_after=math.inf):
        self.asked, self.trials, self.leaves_after = [], 0, leaves_after
        perform = calibrating.perform

        def watched(target, _, *rest):
            log, self.seen = perform(target, True, *rest)
            self.trials += 1
            return log, []

        monkeypatch.setattr(calibrating, "may_move", lambda *_: False)
        monkeypatch.setattr(calibrating, "perform", watched)
        monkeypatch.setattr(builtins, "input", self.answer)

    def answer(self, question):
        self.asked.append(question)
        if question.startswith("Step") and self.trials >= self.leaves_after:
            raise KeyboardInterrupt
        if question.startswith("Step") or "tyres" in question:
            return "10"
        ahead, left, degrees = self.seen
        circles = int(question.split("past ")[1][0]) if "past" in question else 0
        value = ahead if "along" in question else left if "left" in question else abs(degrees)
        return f"{value - 360 * circles:.1f}".replace(".", ",")


def arrives(calibration):
    return evaluate(train_robust(), Twin(robots=ROBOT, calibration=calibration)).success_rate


def test_a_person_is_guided_and_can_stop_and_carry_on(monkeypatch, capsys):
    person = Person(monkeypatch, leaves_after=6)
    with pytest.raises(KeyboardInterrupt):
        pico.calibrate(move=True)
    person.leaves_after = math.inf
    found = pico.calibrate(move=True)
    said = capsys.readouterr().out
    assert "after trial 6" in said and f"Good after {person.trials} trials" in said
    assert sum("tyres" in question for question in person.asked) == 1 and person.trials <= 19
    assert arrives(found) > 0.95


def test_a_slip_of_the_keyboard_is_asked_again(monkeypatch, capsys):
    person = Person(monkeypatch)
    slips = iter([True])

    def answer(question):
        slip = person.trials == 8 and "along" in question and next(slips, False)
        return "1490" if slip else person.answer(question)

    monkeypatch.setattr(builtins, "input", answer)
    assert arrives(pico.calibrate(move=True, track_cm=10)) > 0.95
    assert "type it again" in capsys.readouterr().out


def test_with_a_gyro_it_asks_only_to_be_put_down_twice(monkeypatch, naive):
    pico.push(naive, gyro="mpu6050")
    person = Person(monkeypatch)
    found = pico.calibrate(move=True, track_cm=10)
    assert len(person.asked) == 2 and found.gyro_scale * ROBOT.gyro_gain == pytest.approx(
        1, abs=0.003
    )
    assert arrives(found) > 0.95


def test_progress_in_a_file_outlives_the_kernel(tmp_path, capsys):
    path = tmp_path / "progress.json"
    path.write_bytes((SAMPLES / "calibration_progress_v1.json").read_bytes())
    before = json.loads(path.read_text())["trials"]
    with pytest.raises(ValueError, match="another track_cm"):
        pico.calibrate(resume=path, track_cm=13)
    found = pico.calibrate(resume=path)
    assert json.loads(path.read_text())["trials"][: len(before)] == before
    assert f"after trial {len(before)}" in capsys.readouterr().out and arrives(found) > 0.95
    assert pico.calibrate(resume=path) == found


def test_resume_never_overwrites_another_file(tmp_path):
    Calibration().save(path := tmp_path / "calibration.json")
    with pytest.raises(ValueError, match="another name"):
        pico.calibrate(resume=path)
    assert Calibration.load(path) == Calibration()


def test_it_says_when_the_result_is_poor(capsys):
    pico.simulate(Twin(robots=replace(ROBOT, slip=0.4)), seed=1)
    pico.calibrate()
    assert "POOR" in capsys.readouterr().out


@pytest.mark.parametrize("gyro", [None, "mpu6050"])
@pytest.mark.parametrize(
    "top_cm_s, decay", [(12, "slow"), (35, "slow"), (100, "slow"), (70, "fast")]
)
def test_it_fits_two_metres_by_one_and_a_half_at_any_speed(top_cm_s, decay, gyro):
    path = []

    def advance(body, ms):
        path.append((body.x, body.y))
        return physics.advance(body, ms)

    swaps = [(old, advance if new is physics.advance else new) for old, new in TWIN_PORTS]
    shop = measuring.Workshop(physics.Chassis())
    Fittings("drv8833", decay, gyro, None).equip(shop.body, shop.controller)
    robot = type("Copy", (), {})()
    vars(robot).update(vars(replace(ROBOT, top_speed_cm_s=top_cm_s, mismatch=0.1)))
    out = [measuring.Routine().calibration]
    link(measuring.iterate, tuple(swaps))(shop, ([robot],), 0, 0, out)
    (x, y), radius = np.transpose(path), arena.sonar_ahead_cm(shop.body)
    assert np.ptp(x) + 2 * radius < 200 and abs(y).max() + radius < 75
    assert abs(shop.routine.curve) < 0.01 and abs(shop.routine.left_turn) < 0.02


def test_measured_uses_each_robots_own_track():
    wide = [replace(robot, track_cm=13) for robot in Twin().draw(200)]
    assert evaluate(train_robust(), Twin(robots=wide, calibration="measured")).success_rate > 0.97


def test_one_pass_still_gives_a_working_calibration():
    found = Calibration.fit(Twin().measure())
    assert found.friction == pytest.approx(ROBOT.friction / ROBOT.battery, abs=0.04)
    assert arrives(found) > 0.9


def test_what_was_measured_in_fast_decay_keeps_the_motors_in_it(board, naive, tmp_path):
    rows = Measurements.load(SAMPLES / "measurements_v1.csv")
    rows.save(tmp_path / "again.csv")
    old = Calibration.load(SAMPLES / "calibration_v1.json")
    assert (
        old.fast_decay == Calibration.fit(Measurements.load(tmp_path / "again.csv")).fast_decay == 1
    )
    new = Calibration.load(SAMPLES / "calibration_v2.json")
    assert (
        new.fast_decay
        == Calibration.fit(Measurements.load(SAMPLES / "measurements_v2.csv")).fast_decay
        == 0
    )
    for calibration, slow in ((old, False), (None, False), (new, True)):
        pushed = pico.push(naive.using(max_steps=1), board.port, calibration=calibration)
        pico.run(board.port)
        driven, _, closed, _ = [shares for shares in board.control("bridges") if shares[0]][-1]
        assert closed == pytest.approx(1 if slow else driven)
        assert ("fast decay" in repr(pushed)) != slow
    with pytest.raises(ValueError, match="decay that it was measured in"):
        Twin(calibration=old, decay="slow")


def test_the_checklist_fails_an_uncalibrated_robot():
    table, ticks = train_robust(), ["battery", "floor", "space", "power"]
    for calibration in (Calibration(), Calibration(speed_cm_s=17)):
        assert arrives(calibration) < 0.1
        checklist = pico.push(table, calibration=calibration, confirmed=ticks).checklist
        assert [item.text for item in checklist.items if not item.passed] == ["It is calibrated"]
    assert pico.push(table, calibration=pico.calibrate(), confirmed=ticks).checklist.passed


def test_a_robot_that_never_moves_ends_the_routine():
    stuck = Robot(dead_zone=0.49, friction=0.45, battery=0.3)
    assert evaluate(train_robust(), Twin(robots=stuck, calibration="measured"), 2).success_rate == 0
