"""A world's kernels, run a step at a time as plain Python. It can be copied and pickled."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from course_lib.engine import Function, link, unpack
from course_lib.engine.rng import TRAINING, stream
from course_lib.worlds import episode
from course_lib.worlds.dynamics import POOL, Dynamics
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import Settings

_link_once = lru_cache(maxsize=16)(link)


class Stepper:
    """Plays the episodes that a compiled kernel would, for this seed and purpose."""

    def __init__(self, dynamics: Dynamics, settings: Settings, seed: int, purpose: int) -> None:
        self.dynamics, self.settings, self.seed, self.purpose = dynamics, settings, seed, purpose
        self.sim: Any = dynamics.new_sim()
        self.sim.seed, self.sim.recording = stream(seed, purpose), True
        dynamics.configure(self.sim, settings)
        self.next_episode = 0
        self.running = False
        self.scripted = False  # `train` or `evaluate` is choosing the episodes
        self.flags = 0  # what a table's entry adds to the action, for the safety rules
        self._rng = np.random.default_rng([seed, purpose])
        self._drawn = range(1)
        self._scenes: Any = None

    @cached_property
    def _kernels(self) -> list[Function]:
        swaps = self.dynamics.swaps_with(self._rng, {})
        linker = link if self.dynamics.hooks else _link_once
        return [linker(function, swaps) for function in (episode.reset, episode.step)]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_kernels"}

    @property
    def maze(self) -> Maze:
        return self.dynamics.map_of(self.seed, self._drawn.start, self.purpose)

    def _draw(self) -> None:
        scenes = self.dynamics.scenes(self.settings, self.seed, self.purpose, self._drawn)
        self._scenes = unpack(scenes)

    def reset(self) -> None:
        number, self.next_episode = self.next_episode, self.next_episode + 1
        drawn = number % POOL if self.purpose == TRAINING else number
        self._drawn = range(drawn, drawn + 1)
        self._draw()
        self._kernels[0](self.sim, self._scenes, number)
        self.running = True

    def step(self, action: int) -> float:
        reward: float = self._kernels[1](self.sim, self._scenes, action + self.flags)
        self.running = not self.sim.outcome
        return reward

    def switch_to(self, dynamics: Dynamics) -> None:
        """Carry on under other arguments. Another map or kind of state needs a reset."""
        old = self.dynamics
        self.settings = (
            self.settings.changed(dynamics.chosen) if self.scripted else dynamics.settings
        )
        self.dynamics = dynamics
        vars(self).pop("_kernels", None)
        dynamics.configure(self.sim, self.settings)
        if (old.mazes, old.task, old.encoding.parts) != (
            dynamics.mazes,
            dynamics.task,
            dynamics.encoding.parts,
        ):
            self.running = False
        if self.running:
            self._draw()
