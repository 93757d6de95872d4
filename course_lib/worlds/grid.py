"""The grid: cells, four headings and a three-band sensor."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from course_lib.arguments import function_of, one_of, probability, whole
from course_lib.engine import Function, unpack
from course_lib.refusals import InputError
from course_lib.robot.geometry import Geometry
from course_lib.robot.kit import Kit
from course_lib.worlds import grid_episode, grid_lookup, transitions
from course_lib.worlds.description import Description, Hooks, Kernels, MazeLike
from course_lib.worlds.episode import Rewards, noisy_band
from course_lib.worlds.grid_episode import GridPools, GridSim, noisy_turn, open_ahead, true_bands
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import Settings
from course_lib.worlds.world import World

SMALLEST = Kit(diameter_cm=4, track_cm=3)  # it fits any map, and moves as every kit does


@lru_cache(maxsize=8)
def _pools(mazes: tuple[Maze, ...], geometry: Geometry, *thresholds: float) -> GridPools:
    return GridPools(
        np.array([maze.walls.ravel() != 0 for maze in mazes]),
        np.ravel([open_ahead(maze) for maze in mazes]),
        np.ravel([true_bands(maze, geometry, *thresholds) for maze in mazes]),
    )


@lru_cache(maxsize=16)
def _moves(maze: Maze, rewards: Rewards) -> np.ndarray:
    exact = GridWorld(maze, kit=SMALLEST, rewards=rewards).description
    exact.configure(sim := exact.new_sim(), exact.settings)
    return grid_lookup.try_every_move(sim, unpack(exact.pools(exact.settings, 0, 0, range(1))))


class GridDescription(Description):
    own = (*Description.own, "heading_noise", "pose", "sensor", "turn")
    reset, step = staticmethod(grid_episode.reset), staticmethod(grid_episode.step)

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        super().__init__(arguments)
        self.heading_noise = probability("heading_noise", arguments["heading_noise"])
        self.pose = one_of("pose", arguments["pose"], ("true", "reckoned"))
        if sensor := arguments["sensor"]:
            function_of("sensor", sensor, "band", "noise", "rng")
        if turn := arguments["turn"]:
            function_of("turn", turn, "heading", "side", "noise", "rng")

    @cached_property
    def hooks(self) -> Hooks:
        hooks: dict[Function, Any] = {}
        if sensor := self.arguments["sensor"]:
            hooks[noisy_band] = lambda rng: (
                lambda _, band, noise: whole(
                    "The band that your sensor returns", sensor(band, noise, rng), 0, 2
                )
            )
        if turn := self.arguments["turn"]:
            hooks[noisy_turn] = lambda rng: (
                lambda _, heading, side, noise: whole(
                    "The heading that your turn returns", turn(heading, side, noise, rng), 0, 3
                )
            )
        return hooks

    def new_sim(self) -> GridSim:
        return GridSim()

    def configure(self, sim: GridSim, settings: Settings) -> None:
        super().configure(sim, settings)
        sim.heading_noise, sim.told_pose = self.heading_noise, self.pose == "true"
        sim.counts_cells = bool(self.rules.min_cells or self.rewards.new_cell)

    def pools(self, settings: Settings, seed: int, purpose: int, episodes: range) -> GridPools:
        if settings.turn_deg != 90:
            raise InputError("The grid only turns by 90 degrees. Use a Twin for this turn_deg.")
        mazes = self.maps(seed, purpose, episodes)
        return _pools(mazes, self.geometry, settings.near_cm, settings.medium_cm)

    def training_record(self) -> dict[str, Any]:
        return super().training_record() | {"heading_noise": self.heading_noise, "pose": self.pose}

    def kernels(
        self, settings: Settings, seed: int, purpose: int, episodes: range, recording: bool
    ) -> Kernels:
        pools = self.pools(settings, seed, purpose, episodes)
        is_large = self.maze.walls.size > grid_lookup.MOST_CELLS
        if recording or is_large or settings.state != "pose" or self._lacks:
            return Kernels(self.reset, self.step, pools)
        lookup = grid_lookup.Lookup(_moves(self.maze, self.rewards), pools.bands)
        return Kernels(grid_lookup.reset, grid_lookup.step, lookup)

    @cached_property
    def _lacks(self) -> list[str]:
        """What it would need, for its state alone to settle the chances of what comes next."""
        needs = {
            'task="goal" and state="pose"': self.settings.state == "pose",
            'pose="true"': self.pose == "true",
            "no new_cell reward": self.rewards.new_cell == 0,
            "no sensor or turn function of your own": not self.hooks,
        }
        return [need for need, met in needs.items() if not met]

    @cached_property
    def model(self) -> transitions.Model:
        if unmet := self._lacks:
            raise InputError(
                f"P needs a world with {unmet[0]}. In this one, the state alone does not settle "
                "the chances of what comes next."
            )
        self.configure(sim := self.new_sim(), self.settings)
        return transitions.model_of(sim, unpack(self.pools(self.settings, 0, 0, range(1))))


class GridWorld(World):
    """The idealised world. By default: the classic maze, no noise, and the true pose.

    `maze` is a Maze, a text map or, for roaming, "rooms". Other keywords are `Settings`, such as
    `near_cm`. `sensor(band, noise, rng)` and `turn(heading, side, noise, rng)` replace the noise
    models with your own.
    """

    description_class = GridDescription
    description: GridDescription
    heading_noise: float
    pose: str

    def __init__(
        self,
        maze: MazeLike = None,
        *,
        kit: Kit | None = None,
        sensor_noise: float = 0.0,
        heading_noise: float = 0.0,
        pose: str = "true",
        task: str = "goal",
        rewards: Rewards | None = None,
        sensor: Callable[[int, float, np.random.Generator], int] | None = None,
        turn: Callable[[int, int, float, np.random.Generator], int] | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        shared = {"maze": maze, "task": task, "rewards": rewards, "sensor_noise": sensor_noise}
        own = {"heading_noise": heading_noise, "pose": pose, "sensor": sensor, "turn": turn}
        super().__init__(render_mode, {**shared, "kit": kit, **settings, **own})

    @property
    def P(self) -> transitions.Model:
        """`P[state][action]` lists (probability, next state, reward, terminated)."""
        return self.description.model
