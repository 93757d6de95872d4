"""The grid as a Markov decision process, found by trying every move from every pose.

That table gives the learner's transition model, and is also the fastest way to train.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from course_lib.engine.rng import reseed
from course_lib.worlds import episode
from course_lib.worlds.episode import noisy_band
from course_lib.worlds.grid_episode import BLOCKED, GridSim, noisy_turn
from course_lib.worlds.grid_episode import step as grid_step
from firmware.brain.choosing import greedy
from firmware.brain.controller import OUT_OF_STEPS, STOP, TURN_LEFT, TURN_RIGHT

Model = dict[int, dict[int, list[tuple[float, int, float, bool]]]]
MOVES_A_CELL = 4 * 4 * 2  # headings, actions, and whether a turn slips
# `state` is the one reached if the sensor says "near"; the band is added to it.
MOVE = np.dtype(
    [
        *((name, "u4") for name in ("pose", "state")),
        *((name, "u1") for name in ("band", "outcome")),
        *((name, "?") for name in ("terminal", "possible")),
        ("reward", "f8"),
    ],
    align=True,
)


def move_number(pose: int, action: int, slipped: int) -> int:
    """A pose is 4 times its cell, plus its heading."""
    return (pose * 4 + action) * 2 + slipped


def try_every_move(sim: GridSim, scenes: Any, moves: Any) -> None:
    config = sim.controller.config
    for number in range(len(moves)):
        cell, move = number // MOVES_A_CELL, moves[number]
        move["possible"] = scenes[0][0][cell * 4] != BLOCKED and cell != config.goal_cell
        if move["possible"]:
            sim.row, sim.col, sim.heading = cell // config.cols, cell % config.cols, number // 8 % 4
            sim.heading_noise, sim.controller.steps = float(number % 2), 0
            move["reward"] = grid_step(sim, scenes, number // 2 % 4)
            move["pose"] = (sim.row * config.cols + sim.col) * 4 + sim.heading
            move["band"], move["state"] = sim.controller.band, sim.state - sim.controller.band
            move["outcome"], move["terminal"] = sim.outcome, sim.terminal


def _arrive(sim: GridSim, move: Any) -> None:
    sim.pose, sim.outcome, sim.terminal = move["pose"], move["outcome"], move["terminal"]
    sim.state = move["state"] + noisy_band(sim.rng, move["band"], sim.sensor_noise)


def reset(sim: GridSim, scenes: Any, number: int) -> None:
    reseed(sim.rng, sim.seed, number)
    sim.controller.steps = 0
    config = sim.controller.config
    _arrive(sim, scenes[0][move_number(config.start_cell * 4 + config.start_heading, STOP, 0)])


def step(sim: GridSim, scenes: Any, entry: int) -> float:
    action, slipped = greedy(entry), 0
    if sim.heading_noise > 0 and TURN_LEFT <= action <= TURN_RIGHT:
        slipped = noisy_turn(sim.rng, 0, 1, sim.heading_noise) - 1
    move = scenes[0][move_number(sim.pose, action, slipped)]
    _arrive(sim, move)
    sim.controller.steps += 1
    if sim.controller.steps >= sim.controller.config.max_steps and not sim.outcome:
        sim.outcome = OUT_OF_STEPS
    reward: float = move["reward"]
    return reward


SWAPS = ((episode.reset, reset), (episode.step, step))


def model_of(moves: np.ndarray, states: int, sensor_noise: float, heading_noise: float) -> Model:
    """A box or the goal is absorbing. The limit on steps is not part of the model."""
    rows = moves.tolist()

    def outcomes(state: int, action: int) -> list[tuple[float, int, float, bool]]:
        pose = state * len(rows) // 8 // states
        chances: dict[tuple[int, float, bool], float] = defaultdict(float)
        for slipped, chance in enumerate((1 - heading_noise, heading_noise)):
            _, near, true_band, _, terminal, possible, reward = rows[
                move_number(pose, action, slipped)
            ]
            if not possible:
                return [(1.0, state, 0.0, True)]
            for band in range(3):  # noise picks any of the three, the true one included
                heard = sensor_noise / 3 + (1 - sensor_noise) * (band == true_band)
                chances[near + band, reward, terminal] += chance * heard
        return [(chance, *outcome) for outcome, chance in chances.items() if chance > 0]

    return {state: {a: outcomes(state, a) for a in range(4)} for state in range(states)}
