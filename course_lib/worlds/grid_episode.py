"""An episode in the grid."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from course_lib.engine.rng import Rng, below, reseed, uniform
from course_lib.robot.geometry import CELLS, Geometry
from course_lib.worlds.episode import Sim, conclude, noisy_band, reward_for
from course_lib.worlds.maze import Maze
from firmware.brain.choosing import greedy
from firmware.brain.controller import (
    BAND,
    COL,
    FAR,
    FORWARD,
    HEADING,
    LAST_BAND,
    OUT_OF_STEPS,
    ROW,
    TURN_LEFT,
    TURN_RIGHT,
    Controller,
    configure,
)
from firmware.brain.dead_reckoning import col_step, range_on_map, reckon, row_step
from firmware.brain.sensing import band_of
from firmware.brain.state import remember, start_state


class GridPools(NamedTuple):
    blocked: np.ndarray  # by map and cell
    bands: np.ndarray  # by map, cell and heading


class GridSim(Sim):
    def __init__(self) -> None:
        super().__init__()
        self.heading_noise = 0.0
        self.told_pose = True
        self.map = 0
        self.row = 0
        self.col = 0
        self.heading = 0
        self.entered = bytearray(CELLS)


@lru_cache(maxsize=2048)
def true_bands(maze: Maze, geometry: Geometry, near_cm: float, medium_cm: float) -> np.ndarray:
    """The true band for each cell and heading."""
    controller = Controller(bytearray(maze.walls.tobytes()))
    room, pose = controller.room, controller.state.features
    room.rows, room.cols = maze.shape
    configure(controller, {"geometry": vars(geometry)})
    bands = np.zeros((*maze.shape, 4), np.uint8)
    for pose[ROW], pose[COL] in np.argwhere(maze.walls == 0).tolist():
        for pose[HEADING] in range(4):
            cm = range_on_map(controller.state, room, controller.geometry)
            bands[pose[ROW], pose[COL], pose[HEADING]] = band_of(cm, near_cm, medium_cm)
    return bands.reshape(-1, 4)


def noisy_turn(rng: Rng, heading: int, side: int, noise: float) -> int:
    """The new heading. `side` is -1 for left and 1 for right; a slip turns twice."""
    return (heading + (2 * side if noise > 0 and uniform(rng) < noise else side)) & 3


def _sense(sim: GridSim, pools: GridPools) -> int:
    controller = sim.controller
    if sim.told_pose:
        features = controller.state.features
        features[ROW], features[COL], features[HEADING] = sim.row, sim.col, sim.heading
    if sim.recording:
        cell_cm = controller.geometry.cell_cm
        sim.x_cm, sim.y_cm = (sim.col + 0.5) * cell_cm, (sim.row + 0.5) * cell_cm
        sim.angle = (1 - sim.heading) * math.pi / 2
        sim.t_ms = 1000.0 * controller.steps
    cell = sim.row * controller.room.cols + sim.col
    return noisy_band(sim.rng, pools.bands[sim.map][cell][sim.heading], sim.sensor_noise)


def reset(sim: GridSim, pools: GridPools, number: int) -> None:
    controller, room = sim.controller, sim.controller.room
    reseed(sim.rng, sim.seed, number)
    sim.map, controller.steps = number % len(pools.bands), 0
    cell, sim.heading = room.start_cell, room.start_heading
    if sim.rules.random_start:
        sim.heading = below(sim.rng, 4)
        cell = below(sim.rng, room.rows * room.cols)
        while pools.blocked[sim.map][cell]:
            cell = below(sim.rng, room.rows * room.cols)
    sim.row, sim.col = cell // room.cols, cell % room.cols
    entered = sim.entered
    for other in range(room.rows * room.cols):
        entered[other] = 0
    entered[cell] = 1
    sim.cells = 1
    start_state(controller.state, room, FAR)
    features = controller.state.features
    features[BAND] = features[LAST_BAND] = _sense(sim, pools)
    conclude(sim, 0, False, False)


def step(sim: GridSim, pools: GridPools, entry: int) -> float:
    controller, room = sim.controller, sim.controller.room
    action = greedy(entry)
    crashed = reached = False
    new_cells = 0
    if action == FORWARD:
        row, col = sim.row + row_step(sim.heading), sim.col + col_step(sim.heading)
        cell = row * room.cols + col
        inside = 0 <= row < room.rows and 0 <= col < room.cols
        crashed = not inside or pools.blocked[sim.map][cell]
        if not crashed:
            sim.row, sim.col = row, col
            reached = cell == room.goal_cell
            new_cells = 0 if sim.entered[cell] else 1
            sim.entered[cell] = 1
    side = int(action == TURN_RIGHT) - int(action == TURN_LEFT)
    if side:
        sim.heading = noisy_turn(sim.rng, sim.heading, side, sim.heading_noise)
    if not sim.told_pose:
        reckon(controller.state, room, action)
    controller.steps += 1
    remember(controller.state, action, _sense(sim, pools))
    sim.cells += new_cells
    ending = OUT_OF_STEPS if controller.steps >= controller.config.max_steps else 0
    conclude(sim, ending, crashed, reached)
    return reward_for(sim, action == FORWARD, new_cells)
