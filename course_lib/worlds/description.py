"""All that decides a world's episodes. It never changes: a changed world has a new one."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

import numpy as np

from course_lib.arguments import probability
from course_lib.engine import Function, Swaps, pack
from course_lib.engine.rng import TESTING, stream
from course_lib.refusals import InputError
from course_lib.robot.kit import as_kit
from course_lib.robot.parameters import Event, Robot
from course_lib.worlds.episode import Rewards, Sim
from course_lib.worlds.maze import CLASSIC, Maze
from course_lib.worlds.settings import Settings, controller_data, defaults_in
from course_lib.worlds.tasks import TASKS
from firmware.brain.controller import configure

MazeLike = Maze | str | Sequence[Maze] | None
POOL = 1000  # rooms or robots drawn at a time. A longer training goes round its own again.
Hooks = Mapping[Function, Callable[[np.random.Generator], Function]]  # a learner's functions


@lru_cache(maxsize=8)
def _rooms(seed: int, episodes: range) -> tuple[Maze, ...]:
    return tuple(Maze.room(seed * 2**24 + index) for index in episodes)


def _as_mazes(maze: Any) -> tuple[Maze, ...]:
    if isinstance(maze, list | tuple) and maze and all(isinstance(m, Maze) for m in maze):
        return tuple(maze)
    return (CLASSIC if maze is None else maze if isinstance(maze, Maze) else Maze(maze),)


class Kernels(NamedTuple):
    reset: Function
    step: Function
    pools: tuple[np.ndarray, ...]


class Description:
    """Made from all of a world's arguments. Those that no class lists in `own` are `Settings`.

    Episode n takes entry `n % len(pool)` of each pool of maps, robots and events, so a range of
    `episodes` must start at a multiple of its length.
    """

    own: ClassVar[tuple[str, ...]] = ("maze", "kit", "task", "rewards", "sensor_noise")
    reset: ClassVar[Any]  # the kernel reset(sim, pools, episode)
    step: ClassVar[Any]  # the kernel step(sim, pools, entry), which returns the reward
    ports: ClassVar[Swaps] = ()  # what stands behind the firmware's calls to its body
    slow: ClassVar[bool] = False
    compiles: ClassVar[bool] = True
    held_out: ClassVar[bool] = False  # kept for testing, so nothing may train on it

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self.arguments = MappingProxyType(dict(arguments))
        maze = arguments["maze"]
        self.random_rooms = isinstance(maze, str) and maze.strip().lower() == "rooms"
        self.mazes = _as_mazes(Maze.room() if self.random_rooms else maze)
        self.maze = self.mazes[0]
        named = {name: value for name, value in arguments.items() if name not in self.own}
        self.kit = as_kit(arguments["kit"])
        self.kit.check_turns_in(self.maze)
        self.geometry = self.kit.geometry_in(self.maze)
        self.settings = defaults_in(arguments["task"], self.geometry).changed(named)
        self.chosen = {name: getattr(self.settings, name) for name in ("task", *named)}
        self.task = self.settings.task
        self.rules = TASKS[self.task].rules
        if self.rules.has_goal and (self.random_rooms or len(self.mazes) > 1):
            raise InputError('The goal task has one map. Pass Maze.room(seed), or task="roam".')
        if self.rules.has_goal and self.maze.goal is None:
            raise InputError('The map has no goal. Mark one cell with G, or use task="roam".')
        if len({(m.shape, m.cell_cm, m.size_cm) for m in self.mazes}) > 1:
            raise InputError("These maps differ in size. Give one world maps of one size.")
        if not isinstance(arguments["rewards"], Rewards | None):
            raise InputError("rewards must be a Rewards, such as Rewards(forward=-0.1).")
        self.rewards = arguments["rewards"] or Rewards()
        self.sensor_noise = probability("sensor_noise", arguments["sensor_noise"])
        self.encoding = self.settings.encoding(self.maze)
        self.packed_sim = lru_cache(maxsize=1)(self._packed_sim)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            raise AttributeError(f"A description is frozen. Assign {name} to the world instead.")
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self.arguments),)

    @cached_property
    def hooks(self) -> Hooks:
        return {}

    def value_of(self, name: str) -> Any:
        """An argument as it was understood or, where nothing was made of it, as it was given."""
        return ChainMap(vars(self), vars(self.settings), dict(self.arguments))[name]

    def new_sim(self) -> Sim:
        raise NotImplementedError

    def configure(self, sim: Any, settings: Settings) -> None:
        """Write everything into a sim that stays the same through an episode."""
        sim.rules, sim.rewards, sim.sensor_noise = self.rules, self.rewards, self.sensor_noise
        sim.states = settings.encoding(self.maze).size
        configure(sim.controller, controller_data(settings, self.maze, self.kit))

    def _packed_sim(self, settings: Settings) -> np.ndarray:
        self.configure(sim := self.new_sim(), settings)
        return pack([sim])

    def pools(self, settings: Settings, seed: int, purpose: int, episodes: range) -> tuple:
        """A named tuple of arrays."""
        raise NotImplementedError

    def kernels(
        self, settings: Settings, seed: int, purpose: int, episodes: range, recording: bool
    ) -> Kernels:
        """What to compile."""
        return Kernels(self.reset, self.step, self.pools(settings, seed, purpose, episodes))

    def training_record(self) -> dict[str, Any]:
        """What a table's training record says about this world."""
        return {"sensor_noise": self.sensor_noise, "rewards": dict(vars(self.rewards))}

    def maps(self, seed: int, purpose: int, episodes: range) -> tuple[Maze, ...]:
        return _rooms(stream(seed, purpose), episodes) if self.random_rooms else self.mazes

    def map_of(self, seed: int, episode: int, purpose: int = TESTING) -> Maze:
        mazes = self.maps(seed, purpose, range(episode, episode + 1))
        return mazes[episode % len(mazes)]

    def cast(self, sim: Any) -> tuple[Robot, Event]:
        """Who is in the episode that a sim is running."""
        return self.kit.built(Robot()), Event()

    def trail(self, sim: Any) -> np.ndarray | None:
        """Frames of the episode that a recording sim has run, if there are any between steps."""
        return None
