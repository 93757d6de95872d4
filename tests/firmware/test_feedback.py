"""The gyro and the encoders, through their registers and pins, on real MicroPython."""

import math
from dataclasses import replace

import numpy as np
import pytest

from course_lib import (
    Calibration,
    GridWorld,
    Maze,
    MujocoTwin,
    QTable,
    Twin,
    evaluate,
    pico,
    train_robust,
)
from course_lib.physics.chassis import Chassis
from course_lib.pico import simulation
from course_lib.robot.parameters import Event
from course_lib.simulators.virtual_pico.devices import Mpu6050
from tests.pico.helpers import drives, motors_on, on_board

RUN = "import robot\nresult(robot.run())"
HALL = Maze("." * 8 + "\nS" + "." * 6 + "G\n" + "." * 8)
# Its flaws are fixed, so that it veers and turns short whatever a seed draws.
FLAWED = {"mismatch": 0.0566, "battery": 0.86, "dead_zone": 0.184, "friction": 0.11, "lag_ms": 53.5}
FLAWED |= {"friction_split": -0.03, "battery_drift": -0.005, "gyro_bias": -2, "gyro_gain": 0.995}
ROBOT = replace(Twin().draw()[0], slip=0, placed_cm=0, placed_deg=0, quarter_turn_deg=90, **FLAWED)
GYRO, SLOTTED, QUADRATURE = {"gyro": "mpu6050"}, {"encoders": "slotted"}, {"encoders": "quadrature"}


@pytest.fixture
def board(pushed_board):
    return pushed_board


def drive(board, action, steps, sensors, maze=HALL, simulator="twin", robot=ROBOT, faults=None):
    """With the data sheet's calibration. Returns the ending, and the last (x, y, degrees)."""
    table = QTable(GridWorld(maze, max_steps=steps))
    table.values[:, action] = 1
    pico.push(table, board.port, board="burgerbot", calibration=Calibration(), **sensors)
    board.control("place", simulation.scene(robot, Event(), maze, "goal", 0, 0, simulator))
    board.control("sensor_faults", faults or {})
    ending = on_board(board, RUN)
    assert not motors_on(board)
    _, x, y, angle, _ = board.control("trail")[-5:]
    return ending, x, y, math.degrees(angle)


@pytest.mark.parametrize("sensors", [GYRO, SLOTTED, QUADRATURE])
def test_an_uncalibrated_robot_holds_its_heading_and_turns_true(board, sensors):
    assert abs(drive(board, 0, 4, {})[3]) > 20 < abs(drive(board, 1, 4, {})[3] - 360)
    ending, x, y, degrees = drive(board, 0, 4, sensors)
    assert ending == "out of steps" and abs(degrees) < 3 and abs(y - 37.5) < 4
    assert (abs(x - 112.5) < 2) == ("encoders" in sensors)
    # Encoders miss the tyres' scrub, until a calibration has measured it.
    assert abs(drive(board, 1, 4, sensors)[3] - 360) < (5 if sensors is GYRO else 20)


@pytest.mark.parametrize("simulator", ["twin", "mujoco"])
@pytest.mark.parametrize("sensors", [SLOTTED, QUADRATURE])
def test_encoders_stop_a_robot_that_hits_what_the_sonar_cannot_hear(board, sensors, simulator):
    maze = Maze("S . ~ . . G\n. . . . . .")
    assert drive(board, 0, 5, {}, maze, simulator, replace(ROBOT, mismatch=0))[0] != "stalled"
    ending, x, *_ = drive(board, 0, 5, sensors, maze, simulator)
    assert ending == "stalled" and x == pytest.approx(47, abs=1)
    assert drives(board)[-1][1] < 5000


@pytest.mark.parametrize("simulator", ["twin", "mujoco"])
def test_a_gyro_stops_a_robot_that_is_caught_on_a_wall(board, simulator):
    askew = replace(ROBOT, placed_deg=0, diameter_cm=24, gyro_gain=1, mismatch=0.5)
    ending, *_ = drive(board, 0, 7, GYRO, Maze("S" + "." * 6 + "G"), simulator, askew)
    assert board.control("truth")["crashed"] and ending == "stalled"


@pytest.mark.parametrize(
    "sensors, faults, ending",
    [
        (GYRO, {"gyro": ("unplugged", 0)}, "gyro lost"),
        (GYRO, {"gyro": ("frozen", 0)}, "gyro lost"),
        (GYRO, {"gyro": ("unplugged", 300)}, "gyro lost"),
        (GYRO, {"gyro": ("frozen", 300)}, "gyro lost"),
        (GYRO, {"gyro": ("reset", 300)}, "gyro lost"),
        (SLOTTED, {"encoders": ("both", 0)}, "stalled"),
        (QUADRATURE, {"encoders": ("left", 0)}, "stalled"),
        (QUADRATURE | GYRO, {"encoders": ("both", 300)}, "stalled"),
    ],
)
@pytest.mark.parametrize("action", [0, 1], ids=["forward", "turning"])
def test_a_missing_frozen_or_unplugged_sensor_ends_the_run(board, sensors, faults, ending, action):
    ((_, from_ms),) = faults.values()
    found = drive(board, action, 6, sensors, faults=faults)[0]
    if "gyro" in sensors and "encoders" in faults and action == 1:
        assert found == "out of steps"  # the gyro alone ends a turn
    elif faults == {"encoders": ("left", 0)} and action == 1:
        assert found in ("stalled", "out of steps")  # one live wheel still ends each turn
    else:
        assert found == ending == pico.fetch_log(board.port)[-1].ending
        if from_ms == 0 and "gyro" in faults:
            assert drives(board) == []
        else:
            assert drives(board)[-1][1] - drives(board)[0][1] - from_ms < 1300


def test_the_gyros_registers_follow_its_data_sheet():
    gyro, body = Mpu6050(), Chassis()
    body.rate = math.radians(-100)

    def rate():
        return int.from_bytes(gyro.transfer(body, 0x68, 0x47, 2), "big", signed=True)

    assert gyro.transfer(body, 0x69, 0x75, 1) is None and gyro.transfer(body, 0x68, 0x75, 1) == [
        0x68
    ]
    assert rate() == 0
    gyro.transfer(body, 0x68, 0x6B, [0])
    gyro.transfer(body, 0x68, 0x1B, [0x08])
    assert rate() == pytest.approx(-6550, abs=15)


@pytest.mark.slow
def test_wall_checks_carry_a_robot_whose_battery_has_faded():
    table, tired = train_robust(), [replace(r, battery_drift=-0.15) for r in Twin().draw(60)]
    twin = Twin(robots=tired, calibration="measured", day="same")
    assert evaluate(table.using(primitives=()), twin, 60).success_rate < 0.2
    assert evaluate(table, twin, 60).success_rate > 0.8
    assert evaluate(table, twin.but(**GYRO), 60).success_rate > 0.95


@pytest.mark.slow
def test_sensors_raise_no_false_stalls():
    table = train_robust()
    for sensors in (GYRO, SLOTTED, QUADRATURE | GYRO):
        outcomes = evaluate(
            table, Twin(calibration="measured", floor="tiles", **sensors), 150
        ).outcomes
        assert not np.isin(outcomes, ["stalled", "gyro lost"]).any()
    assert evaluate(table, MujocoTwin(calibration="measured", **SLOTTED), 4).success_rate == 1


def test_the_largest_table_with_every_sensor_fits_the_heap(board):
    maze = Maze("\n".join(["S.G" + "." * 22] + ["." * 25] * 24))
    table = QTable(GridWorld(maze, primitives=["wall", "range", "arc", "ramp"], alarm=9))
    table.values[:, 0] = 1
    pico.push(table, board.port, key="k" * 32, **GYRO, **QUADRATURE)
    scene = simulation.scene(ROBOT, Event(), maze, "goal", 0, 0)
    code = f"""
import robot, virtual
endings = []
for _ in range(5):
    virtual.ask("place", {scene!r})
    endings.append(robot.run())
result(endings)
"""
    assert on_board(board, code) == ["arrived"] * 5
