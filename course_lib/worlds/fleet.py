"""Robots of a `Drive` that advance together, a period at a time.

The simulator is compiled once and never contains a learner's code, so an edit recompiles nothing.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from course_lib.engine import link, machine_code, pack
from course_lib.engine.rng import Rng
from course_lib.worlds.asking import Asker
from course_lib.worlds.drive_description import DriveDescription
from course_lib.worlds.drive_episode import (
    DRIVE_PORTS,
    LEFT,
    OUTCOME,
    OUTCOMES,
    REWARD,
    RIGHT,
    ROW,
    TOTAL,
    advance,
)
from firmware.brain.controller import OUT_OF_TIME, RUNNING

NO_WEIGHTS = np.zeros((0, 0))
NO_STATE = pack([Rng()])


def settle(rows: np.ndarray, running: np.ndarray, answers: np.ndarray) -> None:
    """Take in a task's rewards and endings. It cannot overrule a crash or a fault."""
    rows[running, REWARD] = answers[:, 0]
    rows[running, TOTAL] += answers[:, 0]
    before = rows[running, OUTCOME]
    free = ((before == RUNNING) | (before == OUT_OF_TIME)) & (answers[:, 1] != RUNNING)
    rows[running, OUTCOME] = np.where(free, answers[:, 1], before)


class Fleet:
    """Some episodes, each `copies` times over. `rows` says how each stands."""

    def __init__(
        self, world: DriveDescription, seed: int, purpose: int, episodes: range, copies: int = 1
    ) -> None:
        self.rows = np.zeros((copies * len(episodes), ROW))
        self.outcomes = list(OUTCOMES)  # a task may add its own
        self.weights: Any = NO_WEIGHTS
        self.sims: Any
        code = None
        if world.simulator == "twin":
            self.sims = sims = world.packed_sims(seed, purpose, episodes)
            if copies > 1:
                self.sims = np.frombuffer(bytearray(sims.tobytes()) * copies, sims.dtype)
            code = machine_code(advance, DRIVE_PORTS, (NO_STATE, (), self._arguments(0)))
        self._code = code and partial(code, NO_STATE, ())
        if not code:
            self.sims = [
                s for _ in range(copies) for s in world.plain_sims(seed, purpose, episodes)
            ]
            self._plain = link(
                advance, DRIVE_PORTS if world.simulator == "twin" else DRIVE_PORTS[-1:]
            )

    def _arguments(self, periods: int) -> tuple[Any, ...]:
        return self.sims, self.rows, self.weights, periods

    def give_networks(self, perceptron: Mapping[str, Any], weights: np.ndarray) -> None:
        """One shape of network for all, and a row of weights for each robot."""
        self.weights = np.ascontiguousarray(weights) if self._code else weights.tolist()
        for name in perceptron.keys() - {"units"}:  # each robot keeps its own
            value = perceptron[name]
            if self._code:
                self.sims["net"][name] = value
            for sim in () if self._code else self.sims:
                setattr(sim.net, name, value)

    def advance(self, periods: int) -> None:
        """0 puts every robot on its start."""
        if self._code:
            self._code(self._arguments(periods))
        else:
            self._plain(None, None, *self._arguments(periods))

    def step(self, policies: Asker | None, task: Asker | None) -> bool:
        """One period. False if every run was over."""
        running = np.flatnonzero(self.rows[:, OUTCOME] == RUNNING)
        if len(running):
            if policies:
                self.rows[running, LEFT : RIGHT + 1] = policies(self.rows, running)
            self.advance(1)
            if task:
                settle(self.rows, running, task(self.rows, running))
        return len(running) > 0
