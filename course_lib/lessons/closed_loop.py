"""Lesson 05c's trials: gyros lying on a desk, and one move of the twin on an empty floor."""

from __future__ import annotations

import numpy as np

from course_lib.arguments import number, one_of, seed_of, whole
from course_lib.learning.evaluation import replay
from course_lib.learning.table import QTable
from course_lib.refusals import InputError
from course_lib.worlds.maze import Maze
from course_lib.worlds.twin import Twin

TICK_S = 0.05
_MOVES = ("forward", "turn_left")  # in the order of a table's columns
# A cell is 2 m, so that one move is a long straight.
_FLOOR = Maze("G...\nS...\n....", cell_cm=200)


def resting_gyros(count: int, seconds: float, seed: int = 0) -> np.ndarray:
    """What the twin's gyros read at rest, in degrees a second: a row a gyro, a column a tick."""
    ticks = round(number("seconds", seconds, TICK_S, 3600) / TICK_S)
    rng, rows = np.random.default_rng(seed_of(seed)), []
    for robot in Twin().draw(whole("count", count, 1, 1000), seed):
        wander = rng.normal(0, robot.gyro_wander * np.sqrt(TICK_S / 60), ticks).cumsum()
        rows.append(robot.gyro_bias + wander + rng.normal(0, robot.gyro_sd, ticks))
    return np.array(rows)


def one_move(twin: Twin, move: str = "forward", seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The times, and the true degrees turned, as the twin's first robot drives 2 m or turns."""
    if not isinstance(twin, Twin):
        raise InputError(f"one_move needs a Twin, not {twin!r:.60}.")
    action = _MOVES.index(one_of("move", move, _MOVES))
    floor = twin.but(maze=_FLOOR, max_steps=1, safety=False)
    always = QTable(floor, np.tile(np.eye(4)[action], (len(floor.states), 1)))
    trail = replay(always, floor, seed=seed)[0].trail
    return trail["t_s"], np.degrees(trail["angle"] - trail["angle"][0])
