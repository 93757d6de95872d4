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
    open_ahead: np.ndarray  # these two are by `_pose`
    bands: np.ndarray


class GridSim(Sim):
    def __init__(self) -> None:
        super().__init__()
        self.heading_noise = 0.0
        self.told_pose = True
        self.first_cell = 0  # of this map, counting through all the maps
        self.row = 0
        self.col = 0
        self.heading = 0
        self.counts_cells = False  # it costs a tenth of a training's time
        self.pose = 0  # see grid_lookup.py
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


def open_ahead(maze: Maze) -> np.ndarray:
    """For each row, column and heading: is the next cell free?"""
    free = np.pad(maze.walls == 0, 1)
    ahead = [np.roll(free, (-row_step(h), -col_step(h)), (0, 1)) for h in range(4)]
    return np.stack(ahead, axis=2)[1:-1, 1:-1]


def noisy_turn(rng: Rng, heading: int, side: int, noise: float) -> int:
    """The new heading. `side` is -1 for left and 1 for right; a slip turns twice."""
    return (heading + (2 * side if noise > 0 and uniform(rng) < noise else side)) & 3


def _pose(sim: GridSim) -> int:
    """A number for each map, row, column and heading."""
    return (sim.first_cell + sim.row * sim.controller.room.cols + sim.col) * 4 + sim.heading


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
    return noisy_band(sim.rng, pools.bands[_pose(sim)], sim.sensor_noise)


def reset(sim: GridSim, pools: GridPools, number: int) -> None:
    controller, room = sim.controller, sim.controller.room
    reseed(sim.rng, sim.seed, number)
    map_number, controller.steps = number % len(pools.blocked), 0
    sim.first_cell = map_number * room.rows * room.cols
    start_state(controller.state, room, FAR)
    features, cell = controller.state.features, room.start_cell
    sim.row, sim.col, sim.heading = features[ROW], features[COL], features[HEADING]
    if sim.rules.random_start:
        sim.heading = below(sim.rng, 4)
        cell = below(sim.rng, room.rows * room.cols)
        while pools.blocked[map_number][cell]:
            cell = below(sim.rng, room.rows * room.cols)
        sim.row, sim.col = cell // room.cols, cell % room.cols
    if sim.counts_cells:
        for other in range(room.rows * room.cols):
            sim.entered[other] = 0
        sim.entered[cell] = sim.cells = 1
    features[BAND] = features[LAST_BAND] = _sense(sim, pools)
    conclude(sim, 0, False, False)


def step(sim: GridSim, pools: GridPools, entry: int) -> float:
    controller, room = sim.controller, sim.controller.room
    action = greedy(entry)
    forward = action == FORWARD
    crashed = forward and not pools.open_ahead[_pose(sim)]
    reached, new_cells = False, 0
    if forward and not crashed:
        sim.row, sim.col = sim.row + row_step(sim.heading), sim.col + col_step(sim.heading)
        cell = sim.row * room.cols + sim.col
        reached = cell == room.goal_cell
        if sim.counts_cells and not sim.entered[cell]:
            sim.entered[cell] = new_cells = 1
            sim.cells += 1
    side = int(action == TURN_RIGHT) - int(action == TURN_LEFT)
    if side:
        sim.heading = noisy_turn(sim.rng, sim.heading, side, sim.heading_noise)
    if not sim.told_pose:
        reckon(controller.state, room, action)
    controller.steps += 1
    remember(controller.state, action, _sense(sim, pools))
    ending = OUT_OF_STEPS if controller.steps >= controller.config.max_steps else 0
    conclude(sim, ending, crashed, reached)
    return reward_for(sim, forward, new_cells)
