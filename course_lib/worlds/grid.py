"""The grid: cells, four headings and a three-band sensor."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from course_lib.arguments import function_of, one_of, probability, whole
from course_lib.engine import Swaps
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit
from course_lib.worlds import episode, transitions
from course_lib.worlds.dynamics import Dynamics, MazeLike
from course_lib.worlds.episode import Rewards, noisy_band
from course_lib.worlds.grid_episode import GridSim, noisy_turn, reset, step, true_bands
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import Settings
from course_lib.worlds.world import World


class GridDynamics(Dynamics):
    own = (*Dynamics.own, "heading_noise", "pose", "sensor", "turn")
    shown = (*Dynamics.shown, "heading_noise", "pose")
    swaps = ((episode.reset, reset), (episode.step, step))

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        super().__init__(arguments)
        self.heading_noise = probability("heading_noise", arguments["heading_noise"])
        self.pose = one_of("pose", arguments["pose"], ("true", "reckoned"))
        if sensor := arguments["sensor"]:
            function_of("sensor", sensor, "band", "noise", "rng")
            self.hooks[noisy_band] = lambda rng: (
                lambda _, band, noise: whole(
                    "The band that your sensor returns", sensor(band, noise, rng), 0, 2
                )
            )
        if turn := arguments["turn"]:
            function_of("turn", turn, "heading", "side", "noise", "rng")
            self.hooks[noisy_turn] = lambda rng: (
                lambda _, heading, side, noise: whole(
                    "The heading that your turn returns", turn(heading, side, noise, rng), 0, 3
                )
            )

    def new_sim(self) -> GridSim:
        return GridSim()

    def configure(self, sim: GridSim, settings: Settings) -> None:
        super().configure(sim, settings)
        sim.heading_noise, sim.told_pose = self.heading_noise, self.pose == "true"

    def scenes(self, settings: Settings, seed: int, purpose: int, episodes: range) -> tuple:
        if settings.turn_deg != 90:
            raise InputError("The grid only turns by 90 degrees. Use a Twin for this turn_deg.")
        mazes = self.maps(seed, purpose, episodes)
        thresholds = settings.near_cm, settings.medium_cm
        return (np.array([true_bands(m, self.geometry, *thresholds) for m in mazes]),)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"heading_noise": self.heading_noise, "pose": self.pose}

    def not_markov(self, settings: Settings) -> str | None:
        """What this world lacks, for its state alone to settle the chances of what comes next."""
        needs = {
            'task="goal" and state="pose"': settings.state == "pose",
            'pose="true"': self.pose == "true",
            "no new_cell reward": self.rewards.new_cell == 0,
            "no sensor or turn function of your own": not self.hooks,
        }
        return next((need for need, met in needs.items() if not met), None)

    def shortcut(self, settings: Settings) -> tuple[Swaps, tuple] | None:
        if self.not_markov(settings):
            return None
        return transitions.SWAPS, (_moves(self.maze, self.kit, self.rewards, settings),)

    @cached_property
    def model(self) -> transitions.Model:
        if need := self.not_markov(self.settings):
            raise InputError(
                f"P needs a world with {need}. In this one, the state alone does not settle the "
                "chances of what comes next."
            )
        moves = _moves(self.maze, self.kit, self.rewards, self.settings)
        return transitions.model_of(
            moves, self.encoding.size, self.sensor_noise, self.heading_noise
        )


@lru_cache(maxsize=16)
def _moves(maze: Maze, kit: Kit, rewards: Rewards, settings: Settings) -> np.ndarray:
    named: dict[str, Any] = vars(settings) | {"max_steps": 2}  # so that one move never runs out
    exact = GridWorld(maze, kit=kit, rewards=rewards, **named).dynamics
    moves = np.zeros(maze.walls.size * transitions.MOVES_A_CELL, transitions.MOVE)
    exact.kernel(transitions.try_every_move, exact.settings, 0, 0, range(1), {}, recording=True)(
        moves
    )
    return moves


class GridWorld(World):
    """The idealised world. By default: the classic maze, no noise, and the true pose.

    `maze` is a Maze, a text map or, for roaming, "rooms". Other keywords are `Settings`, such as
    `near_cm`. `sensor(band, noise, rng)` and `turn(heading, side, noise, rng)` replace the noise
    models with your own.
    """

    dynamics_class = GridDynamics
    dynamics: GridDynamics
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
        return self.dynamics.model
