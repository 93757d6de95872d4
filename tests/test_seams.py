"""Each seam has one owner: something new there needs no change anywhere else."""

import numpy as np
import pytest

from course_lib import (
    FLAWS,
    GridWorld,
    Maze,
    QTable,
    Robot,
    Twin,
    evaluate,
    pico,
    replay,
    train,
    views,
)
from course_lib.robot import flaws, motor_drivers, wiring
from course_lib.worlds import tasks
from tests.pico.helpers import drives, motors_on


@pytest.mark.parametrize("place", ["first", "last"])
def test_a_new_flaw_leaves_every_other_as_it_was(monkeypatch, place):
    def draw():
        return flaws.draw_robots(0, range(200), "laminate", dict.fromkeys(flaws.every_flaw(), 1.0))

    before, new = draw(), {"bias": flaws.Flaw("perceptual", "", {"sonar_offset_cm": (1, 3)})}
    monkeypatch.setattr(flaws, "FLAWS", new | FLAWS if place == "first" else FLAWS | new)
    after = draw()
    assert [n for n in vars(Robot()) if (before[n] != after[n]).any()] == ["sonar_offset_cm"]
    assert len(set(after["sonar_offset_cm"])) == 200
    assert abs(np.corrcoef(after["sonar_offset_cm"], after["slip"] + after["lag_ms"])[0, 1]) < 0.2


def test_a_new_task_is_one_entry(monkeypatch):
    rules = tasks.Rules(has_goal=False, min_cells=3)
    explore = tasks.Task(rules, ("band",), fixed={"max_steps": 20}, step_cm=5.0)
    monkeypatch.setitem(tasks.TASKS, "explore", explore)
    twin = Twin("S....", task="explore", flaws=[])
    ahead, still = QTable(twin, [[1, 0, 0, 0]] * 3), QTable(twin, [[0, 0, 0, 1]] * 3)
    assert evaluate(ahead, twin, 2).counts == {"success": 2}
    assert evaluate(still, GridWorld("S....", task="explore"), 2).counts == {"too few cells": 2}
    pico.simulate(twin)
    pico.push(ahead, "virtual", board="burgerbot")
    assert pico.run("virtual").truth.success
    pico.simulate(Twin())


def test_a_new_motor_driver_is_one_entry_and_a_preset(monkeypatch, board):
    truth = {(1, 0): motor_drivers.FORWARD, (1, 1): motor_drivers.BACKWARD}
    rows = ("duty", "low"), ("duty", "high"), ("low", "low")
    schemes = dict.fromkeys(motor_drivers.DECAYS, motor_drivers.Scheme(*rows))
    driver = motor_drivers.MotorDriver(("speed", "direction"), schemes, truth)
    monkeypatch.setitem(motor_drivers.DRIVERS, "phase", driver)
    preset = wiring.PRESETS["burgerbot"] | {"drivers": {"left": "phase", "right": "phase"}}
    monkeypatch.setitem(wiring.PRESETS, "phase", preset)
    board.control("add_driver", ["phase", driver.inputs, *rows, list(truth.items())])
    pico.push(lambda _: "turn_left", board.port, board="phase", world=GridWorld(max_steps=1))
    pico.run(board.port)
    assert drives(board)[0][2:] == pytest.approx([-0.5, 0.5], abs=1e-4)
    assert not motors_on(board)


def test_geometry_reaches_the_grid_the_twin_the_pictures_and_the_board(micropython):
    maze = Maze("S . F\n. . G", cell_cm=40)
    table = train(GridWorld(maze), 300)
    band = GridWorld(maze, near_cm=45).reset()[1]["state"][3]
    assert band == "medium"  # 54.5 cm; with 25 cm cells, 32
    twin = Twin(maze, flaws=[], primitives=["wall", "range"])
    (run,) = replay(table, twin)
    assert run.success and run.steps.reading_cm[0] == pytest.approx(54.5)
    assert run.trail.x_cm[-1] > 80 and views.show_map(maze).at(120, 0) == (314, 32)
    assert pico.score(table, twin, 1).success_rate == 1
