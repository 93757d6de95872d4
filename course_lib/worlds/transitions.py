"""The grid as a Markov decision process, found by trying every move from every pose."""

from __future__ import annotations

from collections import defaultdict

from course_lib.worlds.grid_episode import GridPools, GridSim, step
from firmware.brain.controller import ACTIONS, BAND, HEADINGS

Outcome = tuple[float, int, float, bool]  # probability, next state, reward, terminated
Model = dict[int, dict[int, list[Outcome]]]


def model_of(sim: GridSim, pools: GridPools) -> Model:
    """A box or the goal is absorbing. The limit on steps is not part of the model."""
    room, bands = sim.controller.room, sim.controller.bands.count
    sensor_noise, heading_noise, sim.sensor_noise = sim.sensor_noise, sim.heading_noise, 0.0

    def outcomes(state: int, action: int) -> list[Outcome]:
        cell, heading = divmod(state // bands, len(HEADINGS))
        if pools.blocked[0][cell] or cell == room.goal_cell:
            return [(1.0, state, 0.0, True)]
        chances: dict[tuple[int, float, bool], float] = defaultdict(float)
        for slips, chance in enumerate((1 - heading_noise, heading_noise)):
            sim.row, sim.col = divmod(cell, room.cols)
            sim.heading, sim.heading_noise = heading, float(slips)
            reward, true_band = step(sim, pools, action), sim.controller.state.features[BAND]
            for band in range(3):  # noise picks any of the three, the true one included
                heard = sensor_noise / 3 + (1 - sensor_noise) * (band == true_band)
                chances[sim.state - true_band + band, reward, sim.terminal] += chance * heard
        return [(chance, *outcome) for outcome, chance in chances.items() if chance > 0]

    actions = range(len(ACTIONS))
    return {state: {a: outcomes(state, a) for a in actions} for state in range(sim.states)}
