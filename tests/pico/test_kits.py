"""A robot that is no BurgerBot, from its description to a drive."""

import ast
import dataclasses
import itertools
from pathlib import Path
from types import SimpleNamespace

import pytest

from course_cli.cli import main
from course_lib import (
    Calibration,
    GridWorld,
    Kit,
    Maze,
    MujocoTwin,
    QTable,
    Twin,
    evaluate,
    pico,
    replay,
    train,
    train_robust,
    views,
)
from course_lib.calibration.result import data_sheet
from course_lib.lessons.real_runs import imagine, robot_like, watched
from course_lib.pico import discovery
from course_lib.pico.configuration import Configuration
from course_lib.robot.wiring import PRESETS, with_pins
from tests.pico.faulty_pico import VirtualPico
from tests.pico.helpers import drives, motors_on, on_board

SAMPLES = Path(__file__).parents[1] / "samples"
ROOM, CAR, XRP = Maze.load(SAMPLES / "map_v2.txt"), Kit.preset("2wd"), Kit.preset("xrp")
STORED = "import store\nresult(store.load())"


@pytest.fixture(scope="module")
def table():
    return train_robust(maze=ROOM, kit=CAR)


@pytest.mark.slow
def test_the_common_kit_arrives_on_mujoco_as_the_twin_predicts(table, micropython):
    options = {"kit": CAR, "calibration": "measured"}
    assert pico.score(table, MujocoTwin(ROOM, **options), 10).success_rate >= 0.9
    assert evaluate(table, Twin(ROOM, **options)).success_rate >= 0.9
    assert evaluate(table, Twin(ROOM, kit=CAR)).success_rate < 0.5


@pytest.mark.slow
def test_the_xrp_arrives_on_its_high_pins_gyro_and_encoders(table, micropython):
    world = MujocoTwin(ROOM, kit=XRP, calibration="measured")
    assert pico.score(table, world, 3).success_rate == 1


@pytest.mark.parametrize("name", ["drv8833", "l9110", "pwm-dir", "xrp"])
@pytest.mark.slow
def test_each_new_driver_turns_the_wheels_the_right_way(board, name):
    kit = Kit(board=name, gyro=False, encoders=False)
    pico.push(lambda _: "turn_left", board.port, kit=kit, world=GridWorld(max_steps=1))
    pico.run(board.port)
    assert drives(board)[0][2:] == pytest.approx([-0.5, 0.5], abs=1e-4)
    assert not motors_on(board, name)


@pytest.mark.slow
def test_the_next_day_needs_only_the_saved_files(table, board, tmp_path, capsys):
    pico.push(table, board.port, kit=CAR)
    calibration = pico.calibrate(board.port)  # the virtual robot has the body that was pushed
    assert calibration.track_cm == 13 and calibration.speed_cm_s > 21
    files = {name: str(tmp_path / name) for name in ("table", "kit", "calibration")}
    for thing, path in zip((table, CAR, calibration), files.values(), strict=True):
        thing.save(path)
    with VirtualPico(interpreter="micropython") as fresh:
        words = [files["table"], "--kit", files["kit"], "--calibration", files["calibration"]]
        assert main(["push", *words, "--port", fresh.port]) == 0
        said = capsys.readouterr().out
        assert "[x] It is calibrated" in said and "[x] It can turn" in said and "l298n" in said
        assert on_board(fresh, STORED)["controller"]["geometry"]["sonar_ahead_cm"] == 8
        assert pico.run(fresh.port).ending == "arrived"
        assert fresh.control("truth")["reached"]
    assert QTable.load(files["table"]) == table


def test_a_board_keeps_its_kit_and_a_table_never_sets_its_pins(table, board):
    pushed = pico.push(table, board.port)
    assert pushed.board == "burgerbot" and "as trained" in repr(pushed)
    pico.push(table, board.port, kit=CAR)
    pushed = pico.push(train(GridWorld(ROOM), 10), board.port)
    assert pushed.board == "l298n" and on_board(board, STORED)["kit"]["track_cm"] == 13
    assert "Calibration: none" in repr(pushed) and "trained for another body" in repr(pushed)
    before = on_board(board, STORED)
    with pytest.raises(ValueError, match="Not pushed.*cannot turn in cells of 25"):
        pico.push(QTable(), board.port)
    assert on_board(board, STORED) == before
    with pytest.raises(ValueError, match="Leave out board="):
        pico.push(table, board.port, kit=CAR, board="tb6612")


@pytest.mark.parametrize("preset", [name for name, wiring in PRESETS.items() if wiring])
@pytest.mark.parametrize("gyro", [None, False, "mpu6050"])
def test_any_wiring_becomes_a_kit_with_the_same_pins(preset, gyro):
    for pins, encoders in itertools.product((None, {"echo": 15}), (None, False, "slotted")):
        wiring = with_pins(PRESETS[preset], pins, gyro, encoders)
        assert Configuration().wired(preset, wiring).wiring == wiring


def test_the_default_kit_is_remembered_like_any_other(table, board):
    pico.push(table, board.port, kit=Kit())
    assert "trained for another body" in repr(pico.push(table, board.port))
    assert on_board(board, STORED)["controller"]["geometry"]["sonar_ahead_cm"] != CAR.sonar_cm


def test_the_xrps_pins_go_to_no_other_real_board(table, real):
    with pytest.raises(pico.PicoError, match="for the XRP Controller"):
        pico.push(table, real.port, kit=XRP)
    assert "q_table.json" not in on_board(real, "import os\nresult(os.listdir())")


def test_an_xrp_is_found_by_its_usb_id(monkeypatch):
    ids = {"xrp": (0x1B4F, 0x0046), "mouse": (0x1B4F, 0x0001)}
    ports = [SimpleNamespace(device=name, vid=v, pid=p) for name, (v, p) in ids.items()]
    monkeypatch.setattr(discovery.list_ports, "comports", lambda: ports)
    monkeypatch.setattr(discovery, "virtual_only", lambda: False)
    assert discovery.attached() == ["xrp"]


def test_the_checklist_knows_the_kits_data_sheet_and_track(table):
    def calibrated(calibration):
        return "[x] It is calibrated" in repr(pico.checklist(table, calibration))

    good = Twin(ROOM, kit=CAR).calibrate()
    assert calibrated(good) and not calibrated(dataclasses.replace(data_sheet(CAR), trim=0.01))
    assert not calibrated(dataclasses.replace(good, track_cm=10, origin=None))


def test_a_robot_like_its_calibration_has_the_kits_body_and_arrives(table):
    calibration = Twin(ROOM, kit=CAR).calibrate()
    robot = robot_like(calibration, kit=CAR)
    assert (robot.length_cm, robot.width_cm, robot.track_cm) == (21, 16, 13)
    world = Twin(ROOM, kit=CAR, robots=robot, calibration=calibration)
    assert evaluate(table, world).success_rate > 0.9


def test_a_logged_run_is_imagined_from_the_rooms_own_start():
    world = Twin(ROOM, kit=CAR, flaws=[])
    (run,) = replay(train(GridWorld(ROOM, kit=CAR), 2000), world)
    sheet = data_sheet(CAR)
    seen = imagine(watched(run, sheet, kit=CAR), (0, sheet.speed_cm_s, sheet.turn_left_ms))
    assert seen.tape_miss_cm[0] < 2 and seen.reading_cm[0, 0] == pytest.approx(52, abs=0.5)


def test_the_sonar_chart_reaches_across_the_room():
    hall = Maze("S" + "." * 6 + "G", 40)
    table = train(GridWorld(hall), 200)
    pico.simulate(Twin(hall, flaws=[]))
    pico.push(table, "virtual", kit=Kit(), calibration=Calibration())
    run = pico.run("virtual")
    pico.simulate(Twin())
    assert run.steps.reading_cm[0] > 290
    assert ">300<" in views.compare(run, table, Twin(hall)).svg()  # a tick on its axis
    assert "Virtual Pico (simulated)" in views.compare(run, table, Twin(hall)).svg()


def test_the_encoders_interrupt_handlers_never_branch():
    """MicroPython raises a waiting Ctrl-C at a jump, and a hard interrupt would swallow it."""
    source = (SAMPLES.parents[1] / "firmware/drivers/encoder.py").read_text()
    handlers = [n for n in ast.walk(ast.parse(source)) if getattr(n, "name", "").endswith("_edge")]
    jumps = (ast.If, ast.IfExp, ast.BoolOp, ast.For, ast.While, ast.Try)
    assert handlers and not [n for h in handlers for n in ast.walk(h) if isinstance(n, jumps)]
