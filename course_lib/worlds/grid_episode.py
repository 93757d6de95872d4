"""An episode in the grid."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np

from course_lib.engine.rng import Rng, below, reseed, uniform
from course_lib.robot.geometry import Geometry
from course_lib.worlds.episode import CELLS, Sim, conclude, noisy_band, reward_for
from course_lib.worlds.maze import Maze
from firmware.brain.choosing import greedy
from firmware.brain.controller import (
    FORWARD,
    OUT_OF_STEPS,
    TURN_LEFT,
    TURN_RIGHT,
    Controller,
    configure,
    reset_controller,
)
from firmware.brain.encoding import encode_state, remember
from firmware.brain.odometry import col_step, range_on_map, reckon, row_step
from firmware.brain.sensing import band_of

BLOCKED = 255  # stands in for the band of a cell that holds a box


class GridSim(Sim):
    def __init__(self) -> None:
        super().__init__()
        self.heading_noise = 0.0
        self.told_pose = True
        self.room = 0
        self.row = 0
        self.col = 0
        self.heading = 0
        self.pose = 0  # see transitions.py
        self.entered = bytearray(CELLS)


@lru_cache(maxsize=2048)
def true_bands(maze: Maze, geometry: Geometry, near_cm: float, medium_cm: float) -> np.ndarray:
    """The true band for each cell and heading."""
    controller = Controller(bytearray(maze.walls.tobytes()))
    controller.config.rows, controller.config.cols = maze.shape
    configure(controller, {"geometry": vars(geometry)})
    bands = np.full((*maze.shape, 4), BLOCKED, np.uint8)
    for controller.row, controller.col in np.argwhere(maze.walls == 0).tolist():
        for controller.heading in range(4):
            band = band_of(range_on_map(controller), near_cm, medium_cm)
            bands[controller.row, controller.col, controller.heading] = band
    return bands.ravel()


def noisy_turn(rng: Rng, heading: int, side: int, noise: float) -> int:
    """The new heading. `side` is -1 for left and 1 for right; a slip turns twice."""
    return (heading + (2 * side if noise > 0 and uniform(rng) < noise else side)) & 3


def _sense(sim: GridSim, bands: Any) -> int:
    if sim.told_pose:
        sim.controller.row, sim.controller.col, sim.controller.heading = (
            sim.row,
            sim.col,
            sim.heading,
        )
    if sim.recording:
        cell_cm = sim.controller.geometry.cell_cm
        sim.x_cm, sim.y_cm = (sim.col + 0.5) * cell_cm, (sim.row + 0.5) * cell_cm
        sim.angle = (1 - sim.heading) * math.pi / 2
        sim.t_ms = 1000.0 * sim.controller.steps
    cell = sim.row * sim.controller.config.cols + sim.col
    return noisy_band(sim.rng, bands[sim.room][cell * 4 + sim.heading], sim.sensor_noise)


def reset(sim: GridSim, scenes: Any, number: int) -> None:
    controller, config, bands = sim.controller, sim.controller.config, scenes[0]
    reseed(sim.rng, sim.seed, number)
    reset_controller(controller)
    sim.room = number % len(bands)
    cell, sim.heading = config.start_cell, controller.heading
    if sim.rules.random_start:
        sim.heading = below(sim.rng, 4)
        cell = below(sim.rng, config.rows * config.cols)
        while bands[sim.room][cell * 4] == BLOCKED:
            cell = below(sim.rng, config.rows * config.cols)
    sim.row, sim.col = cell // config.cols, cell % config.cols
    entered = sim.entered
    for other in range(config.rows * config.cols):
        entered[other] = 0
    entered[cell] = 1
    sim.cells = 1
    controller.band = controller.last_band = _sense(sim, bands)
    controller.state = encode_state(controller)
    conclude(sim, 0, False, False)


def step(sim: GridSim, scenes: Any, entry: int) -> float:
    controller, config, bands = sim.controller, sim.controller.config, scenes[0]
    action = greedy(entry)
    crashed = reached = False
    new_cells = 0
    if action == FORWARD:
        row, col = sim.row + row_step(sim.heading), sim.col + col_step(sim.heading)
        cell = row * config.cols + col
        inside = 0 <= row < config.rows and 0 <= col < config.cols
        crashed = not inside or bands[sim.room][cell * 4] == BLOCKED
        if not crashed:
            sim.row, sim.col = row, col
            reached = cell == config.goal_cell
            new_cells = 0 if sim.entered[cell] else 1
            sim.entered[cell] = 1
    side = int(action == TURN_RIGHT) - int(action == TURN_LEFT)
    if side:
        sim.heading = noisy_turn(sim.rng, sim.heading, side, sim.heading_noise)
    if not sim.told_pose:
        reckon(controller, action)
    controller.steps += 1
    remember(controller, action, _sense(sim, bands))
    sim.cells += new_cells
    ending = OUT_OF_STEPS if controller.steps >= config.max_steps else 0
    conclude(sim, ending, crashed, reached)
    return reward_for(sim, action == FORWARD, new_cells)
