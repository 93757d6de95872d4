"""The grid's moves, looked up in a table that its own `step` has filled in.

Where the state is the true pose, this gives the same episodes a quarter sooner. That keeps `train`
100 times quicker than plain Python, and the training panel's sliders quick.
"""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

import numpy as np

from course_lib.engine.rng import reseed
from course_lib.worlds import grid_episode
from course_lib.worlds.episode import noisy_band
from course_lib.worlds.grid_episode import GridPools, GridSim, noisy_turn
from firmware.brain.choosing import greedy
from firmware.brain.controller import OUT_OF_STEPS, TURN_LEFT, TURN_RIGHT

MOST_CELLS = 625  # filling in a larger table would take longer than it saves
MOVE = np.dtype([("reward", "f8"), ("pose", "u4"), ("outcome", "u1"), ("terminal", "?")], True)


class Lookup(NamedTuple):
    moves: np.ndarray  # by pose, action, and whether a turn slips
    bands: np.ndarray  # by pose, which is 4 times the cell plus the heading


def try_every_move(sim: GridSim, pools: GridPools) -> np.ndarray:
    room, moves = sim.controller.room, []
    sim.controller.config.max_steps = 2**62
    for cell, heading, action, slips in product(*map(range, (room.rows * room.cols, 4, 4, 2))):
        sim.row, sim.col = divmod(cell, room.cols)
        sim.heading, sim.heading_noise = heading, float(slips)
        reward = grid_episode.step(sim, pools, action)
        pose = (sim.row * room.cols + sim.col) * 4 + sim.heading
        moves.append((reward, pose, sim.outcome, sim.terminal))
    return np.array(moves, MOVE)


def _sense(sim: GridSim, pools: Lookup) -> None:
    band = noisy_band(sim.rng, pools.bands[sim.pose], sim.sensor_noise)
    sim.state = sim.pose * sim.controller.bands.count + band


def reset(sim: GridSim, pools: Lookup, number: int) -> None:
    reseed(sim.rng, sim.seed, number)
    sim.controller.steps, sim.outcome, sim.terminal = 0, 0, False
    sim.pose = sim.controller.room.start_cell * 4 + sim.controller.room.start_heading
    _sense(sim, pools)


def step(sim: GridSim, pools: Lookup, entry: int) -> float:
    action, slips = greedy(entry), 0
    if sim.heading_noise > 0 and TURN_LEFT <= action <= TURN_RIGHT:
        slips = noisy_turn(sim.rng, 0, 1, sim.heading_noise) - 1
    move = pools.moves[(sim.pose * 4 + action) * 2 + slips]
    sim.pose, sim.outcome, sim.terminal = move["pose"], move["outcome"], move["terminal"]
    _sense(sim, pools)
    sim.controller.steps += 1
    if sim.controller.steps >= sim.controller.config.max_steps and not sim.outcome:
        sim.outcome = OUT_OF_STEPS
    reward: float = move["reward"]
    return reward
