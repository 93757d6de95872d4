"""`pico.calibrate`, and the routine behind it."""

import builtins
import json
import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from course_lib import (
    Calibration,
    Kit,
    Measurements,
    QTable,
    Robot,
    Twin,
    evaluate,
    pico,
    train_robust,
)
from course_lib.calibration import simulated_person as measuring
from course_lib.calibration.progress import Progress
from course_lib.calibration.questions import ask_number
from course_lib.engine import link
from course_lib.physics import arena
from course_lib.physics import chassis as physics
from course_lib.pico import simulation
from course_lib.worlds.twin_description import Fittings
from course_lib.worlds.twin_episode import TWIN_PORTS

SAMPLES = Path(__file__).parents[1] / "samples"
ROBOT = Twin().draw()[0]
TICKS = ["battery", "floor", "space", "power"]


class Owner:
    """Puts the robot down when asked, and types what a tape and a protractor would show.

    `types` has other answers, by step, for that step's first questions.
    """

    def __init__(self, board, monkeypatch, leaves_at=math.inf, types=(), kit=None):
        self.board, self.leaves_at, self.types = board, leaves_at, dict(types)
        self.kit, self.asked, self.steps, self.travelled = kit or Kit(), [], [], []
        monkeypatch.setattr(builtins, "input", self.answer)

    def answer(self, question):
        self.asked.append(question)
        if "tyres" in question:
            return "10 cm"
        if step := re.match(r"Step (\d+)", question):
            self.steps.append(int(step[1]))
            if self.steps[-1] >= self.leaves_at:
                raise KeyboardInterrupt
            wall = re.search(r"sonar (\d+) cm", question)
            wall_cm, self.seen = int(wall[1]) if wall else math.inf, None
            self.board.control("place", simulation.current.next_trial(wall_cm, self.kit))
        elif not self.seen:
            self.seen = self.board.control("truth")["seen"]
            self.travelled.append(math.hypot(*self.seen[:2]))
        if self.types.get(self.steps[-1]):
            return self.types[self.steps[-1]].pop(0)
        if step:
            return ""
        ahead, left, degrees = self.seen
        circles = int(question.split("past ")[1][0]) if "past" in question else 0
        value = ahead if "along" in question else left if "left" in question else abs(degrees)
        return f"{value - 360 * circles:.1f}".replace(".", ",")


@pytest.fixture
def port(real, naive):
    return pico.push(naive, real.port, board="burgerbot").port


@pytest.fixture(scope="module")
def table():
    return train_robust()


def arrives(table, calibration, robot=ROBOT):
    return evaluate(table, Twin(robots=robot, calibration=calibration)).success_rate


def calibrated(pushed):
    return "[x] It is calibrated" in repr(pushed)


def test_an_owner_slips_redoes_stops_and_carries_on(real, port, table, monkeypatch, capsys):
    types = {3: ["", "0.10", "0"], 4: ["", "redo"], 5: ["redo"], 8: ["", "1490", "0"]}
    owner = Owner(real, monkeypatch, leaves_at=7, types=types)
    with pytest.raises(KeyboardInterrupt, match="again to carry on") as interrupt:
        pico.calibrate(port, move=True)
    assert len(interrupt.value._render_traceback_()) == 1
    assert owner.steps == [1, 2, 3, 4, 4, 5, 4, 5, 6, 7]
    owner.leaves_at = math.inf
    found = pico.calibrate(port, move=True)
    said = capsys.readouterr().out
    assert said.count("cannot be used") == 2 and "after trial 6" in said
    assert f"Good after {owner.steps[-1]} trials" in said and owner.steps[-1] <= 19
    assert sum("tyres" in question for question in owner.asked) == 1
    assert arrives(table, found) > 0.95 and max(owner.travelled) < 190
    assert pico.push(table, port, calibration=found, confirmed=TICKS).checklist.passed
    real.control("pose_as_real", "second")
    assert "with another Pico" in repr(pico.push(table, port, calibration=found))


def test_a_wrong_answer_that_is_insisted_on_cannot_send_it_far(real, port, monkeypatch, capsys):
    owner = Owner(real, monkeypatch, leaves_at=5, types={3: ["", "1.7", "0", "1.7", "0"]})
    with pytest.raises(KeyboardInterrupt):
        pico.calibrate(port, move=True)
    assert "If it is right, type it again" in capsys.readouterr().out
    assert 30 < owner.travelled[1] < 100


@pytest.mark.parametrize("wrong_at", range(2, 12))
@pytest.mark.parametrize("factor", [0.001, 0.1, 0.3, 0.6])
def test_no_one_answer_makes_the_next_trial_overrun(wrong_at, factor):
    progress = Progress.load(SAMPLES / "calibration_progress_v2.json")
    del progress.trials[wrong_at + 1 :]
    *log, ahead, left, degrees = progress.trials.pop()
    before = progress.routine().calibration
    progress.trials.append([*log, factor * ahead, factor * left, factor * degrees])
    routine = progress.routine()
    if routine.kind in (0, 6, 7):  # the straight ones
        assert routine.amount * 25 * before.speed_cm_s / routine.calibration.speed_cm_s < 190.1
    assert routine.calibration.turn_right_ms <= 3 * before.turn_left_ms


@pytest.mark.parametrize(
    "typed", ["10 cm", " 10CM ", "0.1 m", "100 mm", "10,0", "+10", "3.937007874 in"]
)
def test_a_length_may_have_its_unit(typed, monkeypatch):
    answers = iter(["ten", "10 deg", "10 12", "nan", "", typed])
    monkeypatch.setattr(builtins, "input", lambda _: next(answers))
    assert ask_number("How far?") == pytest.approx(10)


@pytest.mark.slow
def test_with_a_gyro_it_asks_only_to_be_put_down_twice(real, table, monkeypatch):
    pico.push(table, real.port, board="burgerbot", gyro="mpu6050")
    real.control("wire", Kit(gyro="mpu6050").wiring)
    owner = Owner(real, monkeypatch)
    found = pico.calibrate(real.port, move=True, track_cm=10)
    assert len(owner.asked) == 2 and arrives(table, found) > 0.95
    assert found.gyro_scale * ROBOT.gyro_gain == pytest.approx(1, abs=0.003)


def test_progress_is_taken_up_only_by_its_own_robot(real, port, monkeypatch, tmp_path):
    owner = Owner(real, monkeypatch, leaves_at=2)

    def first_step(name):
        owner.steps.clear()
        with pytest.raises(KeyboardInterrupt):
            pico.calibrate(port, move=True, resume=name and tmp_path / name)
        return owner.steps[0]

    assert [first_step(name) for name in ("a.json", "a.json", "b.json")] == [1, 2, 1]
    before = (tmp_path / "a.json").read_bytes()
    with pytest.raises(ValueError, match="another track_cm"):
        pico.calibrate(port, move=True, resume=tmp_path / "a.json", track_cm=13)
    real.control("pose_as_real", "second")
    with pytest.raises(ValueError, match="another robot"):
        first_step("a.json")
    assert first_step(None) == 1 and (tmp_path / "a.json").read_bytes() == before
    (tmp_path / "c.json").write_bytes((SAMPLES / "calibration_progress_v2.json").read_bytes())
    assert Progress.load(tmp_path / "c.json").finished and first_step("c.json") == 1


def test_progress_that_names_no_robot_is_taken_up_only_on_a_yes(port, monkeypatch, tmp_path):
    sample = (SAMPLES / "calibration_progress_v1.json").read_text()
    (path := tmp_path / "progress.json").write_text(sample)

    def answer(question, word):
        if "very robot" not in question:
            raise KeyboardInterrupt(question)
        return word

    monkeypatch.setattr(builtins, "input", lambda question: answer(question, "no"))
    with pytest.raises(ValueError, match="another robot"):
        pico.calibrate(port, move=True, resume=path)
    monkeypatch.setattr(builtins, "input", lambda question: answer(question, "yes"))
    trials = json.loads(sample)["trials"]
    with pytest.raises(KeyboardInterrupt, match=f"Step {len(trials) + 1}"):
        pico.calibrate(port, move=True, resume=path)
    assert Progress.load(path).trials == trials


@pytest.mark.slow
def test_the_manuals_call_measures_each_robot_anew(board, table, tmp_path):
    pico.push(table, board.port)
    for robot in (ROBOT, replace(ROBOT, mismatch=-ROBOT.mismatch, top_speed_cm_s=38)):
        pico.simulate(Twin(robots=robot))
        found = pico.calibrate(board.port, resume=tmp_path / "progress.json")
        assert arrives(table, found, robot) > 0.9


def test_neither_routine_overwrites_another_file(port, tmp_path):
    Calibration().save(path := tmp_path / "calibration.json")
    with pytest.raises(ValueError, match="another name"):
        pico.calibrate(port, move=True, resume=path)
    with pytest.raises(ValueError, match="a new name"):
        pico.measure(port, move=True, save=path)
    assert Calibration.load(path) == Calibration()


@pytest.mark.slow
def test_a_poor_result_says_so_and_is_not_ticked(board, table, capsys):
    pico.simulate(Twin(robots=replace(ROBOT, slip=0.4)), seed=1)
    pico.push(table, board.port)
    found = pico.calibrate(board.port)
    assert "POOR" in capsys.readouterr().out and not calibrated(pico.checklist(table, found))


@pytest.mark.slow
def test_an_owner_is_guided_through_one_pass(real, port, table, monkeypatch):
    owner = Owner(real, monkeypatch, types={1: ["", "oops"], 3: ["redo"]})
    rows = pico.measure(port, move=True)
    assert owner.steps == [1, 2, 3, *range(2, len(measuring.ROUTINE) + 1)]
    assert len(rows.of("ahead_cm")) == 5 and not rows.simulated
    assert arrives(table, Calibration.fit(rows)) > 0.8


@pytest.mark.parametrize("described", [True, False])
def test_one_pass_keeps_a_fast_robot_on_the_floor(real, monkeypatch, tmp_path, described):
    kit = Kit(top_speed_cm_s=70)
    pico.push(QTable(), real.port, **({"kit": kit} if described else {"board": "burgerbot"}))
    owner = Owner(real, monkeypatch, leaves_at=3, kit=kit)
    with pytest.raises(KeyboardInterrupt, match="again to carry on"):
        pico.measure(real.port, move=True, save=tmp_path / "m.csv")
    assert 100 < min(owner.travelled) <= max(owner.travelled) < 225
    assert len(Measurements.load(tmp_path / "m.csv")) == 4


def test_one_pass_carries_on_and_writes_through_a_link(real, port, monkeypatch, tmp_path):
    (earlier := Measurements([("ahead_cm", 8, 190), ("left_cm", 8, 3)])).save(tmp_path / "m.csv")
    (link := tmp_path / "link.csv").symlink_to(tmp_path / "m.csv")
    for leaves_at, rows in ((1, 2), (3, 4), (4, 6)):
        owner = Owner(real, monkeypatch, leaves_at=leaves_at)
        with pytest.raises(KeyboardInterrupt):
            pico.measure(port, move=True, save=link)
        assert link.is_symlink() and len(Measurements.load(tmp_path / "m.csv")) == rows
    assert owner.steps[0] == 3 and Measurements.load(tmp_path / "link.csv.saved1") == earlier


@pytest.mark.parametrize("gyro", [None, pytest.param("mpu6050", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "top_cm_s, decay", [(12, "slow"), (35, "slow"), (100, "slow"), (70, "fast")]
)
def test_it_fits_two_metres_by_one_and_a_half_at_any_speed(top_cm_s, decay, gyro):
    path = []

    def advance(body, ms):
        path.append((body.x, body.y))
        return physics.advance(body, ms)

    swaps = [(old, advance if new is physics.advance else new) for old, new in TWIN_PORTS]
    floor = measuring.OpenFloor(physics.Chassis())
    Fittings("drv8833", decay, gyro, None).equip(floor.body, floor.controller)
    robot = type("Copy", (), {})()
    vars(robot).update(vars(replace(ROBOT, top_speed_cm_s=top_cm_s, mismatch=0.1)))
    out = [measuring.Routine().calibration]
    link(measuring.iterate, tuple(swaps))(floor, ([robot],), 0, 0, out)
    (x, y), radius = np.transpose(path), arena.sonar_ahead_cm(floor.body)
    assert np.ptp(x) + 2 * radius < 200 and abs(y).max() + radius < 75
    assert abs(floor.routine.curve) < 0.01 and abs(floor.routine.left_turn) < 0.02


def test_measured_uses_each_robots_own_track(table):
    wide = [replace(robot, track_cm=13) for robot in Twin().draw(200)]
    assert evaluate(table, Twin(robots=wide, calibration="measured")).success_rate > 0.97


def test_one_pass_still_gives_a_working_calibration(table):
    found = Calibration.fit(Twin().measure())
    assert found.friction == pytest.approx(ROBOT.friction / ROBOT.battery, abs=0.04)
    assert arrives(table, found) > 0.9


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


def test_the_checklist_fails_an_uncalibrated_robot(table):
    """The firmware finds its own speed and drift, so some arrive, but far from all."""
    measured = arrives(table, Twin().calibrate())
    for calibration in (Calibration(), Calibration(speed_cm_s=17)):
        assert arrives(table, calibration) < measured - 0.2
        assert not calibrated(pico.checklist(table, calibration))


def test_a_robot_that_never_moves_ends_the_routine(table):
    stuck = Robot(dead_zone=0.49, friction=0.45, battery=0.3)
    assert evaluate(table, Twin(robots=stuck, calibration="measured"), 2).success_rate == 0
