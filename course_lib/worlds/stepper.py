"""The episode that a world's `reset` has started, run a step at a time as plain Python."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from course_lib.engine import Function, link, unpack
from course_lib.engine.rng import TRAINING, stream
from course_lib.worlds.description import POOL, Description
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import Settings

_link_once = lru_cache(maxsize=16)(link)


class Series(NamedTuple):
    """The episodes of one training or test. Compiled or not, they are the same episodes."""

    settings: Settings  # the table's
    seed: int
    purpose: int
    rng: np.random.Generator  # for a learner's own functions


class Stepper:
    """It can be copied and pickled in mid-episode."""

    def __init__(self, description: Description, series: Series) -> None:
        self.series, self.number, self.running = series, 0, False
        self._packed: tuple[np.ndarray, ...] = ()
        self.sim: Any = description.new_sim()
        self.sim.seed, self.sim.recording = stream(series.seed, series.purpose), True
        self._configure(description)

    def _configure(self, description: Description) -> None:
        self.description = description
        self.settings = self.series.settings.changed(description.chosen)
        self.states = self.settings.encoding(description.maze).states
        description.configure(self.sim, self.settings)
        vars(self).pop("_kernels", None)

    @cached_property
    def _kernels(self) -> list[Function]:
        description = self.description
        hooks = [(old, make(self.series.rng)) for old, make in description.hooks.items()]
        linker = link if hooks else _link_once
        swaps = (*description.ports, *hooks)
        return [linker(function, swaps) for function in (description.reset, description.step)]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_kernels"}

    @property
    def _drawn(self) -> range:
        first = self.number % POOL if self.series.purpose == TRAINING else self.number
        return range(first, first + 1)

    @property
    def maze(self) -> Maze:
        return self.description.map_of(self.series.seed, self._drawn.start, self.series.purpose)

    def _draw(self) -> None:
        _, seed, purpose, _ = self.series
        packed = self.description.pools(self.settings, seed, purpose, self._drawn)
        if packed is not self._packed:
            self._packed, self._pools = packed, unpack(packed)

    def reset(self, number: int) -> None:
        self.number = number
        self._draw()
        self._kernels[0](self.sim, self._pools, number)
        self.running = True

    def step(self, entry: int) -> float:
        reward: float = self._kernels[1](self.sim, self._pools, entry)
        self.running = not self.sim.outcome
        return reward

    def switch_to(self, new: Description) -> None:
        """Carry on under other arguments. Another map or kind of state needs a reset."""
        old = self.description
        if (old.mazes, old.task, old.encoding.parts) != (new.mazes, new.task, new.encoding.parts):
            self.running = False
        if self.running:
            self._configure(new)
            self._draw()
