"""Q-learning: the one trainer for every world and task."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from course_lib.arguments import function_of, number, probability, seed_of, unknown_argument, whole
from course_lib.engine.rng import TRAINING, Rng, below, uniform
from course_lib.learning.environments import Compiled, bind, slice_size
from course_lib.learning.gym_loop import reset, step
from course_lib.learning.table import QTable, as_table, settings_in
from course_lib.progress_bar import in_slices
from course_lib.refusals import InputError, briefly
from course_lib.worlds.description import POOL
from course_lib.worlds.settings import SETTINGS
from course_lib.worlds.world import World
from firmware.brain.choosing import PREFERS_RIGHT
from firmware.brain.controller import TURN_LEFT, TURN_RIGHT

MAX_EPISODES = 10_000_000
Update = Callable[[float, float, float, float, float], float]
Explore = Callable[[np.ndarray, float, np.random.Generator], int]


class Schedule(NamedTuple):
    gamma: float
    epsilon: float
    epsilon_decay: float
    epsilon_floor: float
    alpha: float
    alpha_change: float  # over `span` episodes
    span: float


def q_update(old: float, reward: float, best_next: float, alpha: float, gamma: float) -> float:
    return old + alpha * (reward + gamma * best_next - old)


def action_count(row: Any) -> int:
    return 4  # a constant, so that the compiler unrolls the loops over it


def best_action(row: Any) -> int:
    best, most = 0, row[0]
    for action in range(1, action_count(row)):
        best, most = (action if row[action] > most else best), max(most, row[action])
    return best


def best_value(row: Any) -> float:
    most: float = row[0]
    for action in range(1, action_count(row)):
        most = max(most, row[action])
    return most


def epsilon_greedy(rng: Rng, row: Any, epsilon: float) -> int:
    if uniform(rng) < epsilon:
        return below(rng, action_count(row))
    return best_action(row)


def as_entry(row: Any, action: int) -> int:
    """The action, and the turn to make if the 8 cm rule overrides it."""
    return action + PREFERS_RIGHT * int(row[TURN_RIGHT] > row[TURN_LEFT])


def learn(
    loop: Any,
    pools: Any,
    values: np.ndarray,
    visits: np.ndarray,
    schedule: Schedule,
    returns: np.ndarray,
    outcomes: np.ndarray,
    first: int,
    last: int,
) -> None:
    """Run episodes, and note each one's return and outcome."""
    gamma, epsilon_start, decay, floor, alpha_start, alpha_change, span = schedule
    epsilon = max(epsilon_start * decay ** float(first), floor)
    for episode in range(first, last):
        alpha, total = alpha_start + alpha_change * episode / span, 0.0
        reset(loop, pools, episode)
        row = values[loop.state]
        while not loop.outcome:
            action = epsilon_greedy(loop.rng, row, epsilon)
            visits[loop.state, action] += 1
            reward = step(loop, pools, as_entry(row, action))
            next_row = values[loop.state]
            best_next = 0.0 if loop.terminal else best_value(next_row)
            row[action] = q_update(row[action], reward, best_next, alpha, gamma)
            row, total = next_row, total + reward
        returns[episode], outcomes[episode] = total, loop.outcome
        epsilon = max(epsilon * decay, floor)


def _hooks(table: QTable, update: Update | None, explore: Explore | None) -> dict[Any, Any]:
    hooks: dict[Any, Any] = {}
    count = len(table.actions)
    if table.spaces:
        hooks[action_count] = lambda _: lambda row: count
        hooks[as_entry] = lambda _: lambda row, action: action
    if update:
        function_of("update", update, "old", "reward", "best_next", "alpha", "gamma")
        hooks[q_update] = lambda _: (
            lambda *terms: number(
                "The value that your update returns", update(*terms), -1e300, 1e300
            )
        )
    if explore:
        function_of("explore", explore, "values", "epsilon", "rng")
        hooks[epsilon_greedy] = lambda rng: (
            lambda _, row, eps: whole(
                "The action that you return", explore(row.copy(), eps, rng), 0, count - 1
            )
        )
    return hooks


def _carried_on(start: QTable, world: Any) -> QTable:
    table = as_table(start, for_robot=False).using()
    if settings := settings_in(table, world):
        table.settings, table.maze = settings, world.unwrapped.maze
        table.kit = world.unwrapped.kit
    # The learner's own arrays may be of whole numbers, or read-only, or a transposed view.
    table.values = np.array(table.values, float, order="C")
    table.visits = np.array(table.visits, np.int64, order="C")
    return table


def _world_record(env: Any) -> dict[str, Any]:
    world = env.unwrapped
    if not isinstance(world, World):
        return {"world": env.spec.id if env.spec else type(world).__name__}
    return {"world": type(world).__name__} | world.description.training_record()


class Training:
    """A training that can be paused. However it is cut up, it ends with the same table."""

    def __init__(
        self,
        world: Any,
        episodes: int = 600,
        seed: int = 0,
        *,
        alpha: float = 0.2,
        gamma: float = 0.9,
        epsilon: float = 1.0,
        epsilon_decay: float = 0.995,
        epsilon_floor: float = 0.01,
        alpha_end: float | None = None,
        start: QTable | None = None,
        update: Update | None = None,
        explore: Explore | None = None,
    ) -> None:
        self.episodes = whole("episodes", episodes, 0, MAX_EPISODES)
        alpha = probability("alpha", alpha)
        options: dict[str, Any] = {
            "seed": seed_of(seed),
            "alpha": alpha,
            "alpha_end": alpha if alpha_end is None else probability("alpha_end", alpha_end),
            "gamma": probability("gamma", gamma),
            "epsilon": probability("epsilon", epsilon),
            "epsilon_decay": probability("epsilon_decay", epsilon_decay),
            "epsilon_floor": probability("epsilon_floor", epsilon_floor),
        }
        if world is None or isinstance(world, QTable):
            raise InputError("train needs a world, such as GridWorld(). A table goes in start=.")
        self.table = table = QTable(world) if start is None else _carried_on(start, world)
        if isinstance(world.unwrapped, World) and world.unwrapped.description.held_out:
            raise InputError(
                "MujocoTwin is the test, and training on it would spoil that. Train on a Twin "
                "with the same arguments, then evaluate here."
            )
        self._world = world
        self._record = _world_record(world) | options
        table.training.append(self._record)
        self._schedule = Schedule(
            options["gamma"],
            options["epsilon"],
            options["epsilon_decay"],
            min(options["epsilon_floor"], options["epsilon"]),
            alpha,
            options["alpha_end"] - alpha,
            float(max(self.episodes - 1, 1)),
        )
        self._returns, self._outcomes = np.empty(self.episodes), np.empty(self.episodes, np.int64)
        pool, hooks = range(min(max(self.episodes, 1), POOL)), _hooks(table, update, explore)
        self.runner = bind(learn, world, table.settings, options["seed"], TRAINING, pool, hooks)
        self.done = self._record["episodes"] = 0

    def advance(self, episodes: int) -> None:
        table, last = self.table, min(self.done + episodes, self.episodes)
        results = self._returns, self._outcomes
        self.runner(table.values, table.visits, self._schedule, *results, self.done, last)
        self.done = self._record["episodes"] = last
        table.returns = self._returns[:last]

    def result(self) -> QTable:
        """The table so far."""
        if not isinstance(self.runner, Compiled):  # a learner's `reset` may have assigned some
            self.table.settings = settings_in(self.table, self._world)
        self.table.successes = self.runner.successes(self._outcomes[: self.done])
        return self.table


def _misplaced(name: str, world: Any) -> str:
    if not (isinstance(world, World) and name in (*world.description.own, *SETTINGS)):
        return ""
    return f"{name} belongs to the world. Write train({type(world).__name__}({name}=...))."


ARGUMENTS = tuple(inspect.signature(Training).parameters)


def train(world: Any, episodes: int = 600, seed: int = 0, **options: Any) -> QTable:
    """Learn a table by Q-learning. The same seed gives the same table.

    `world` is one of the course's, or any Gymnasium environment with discrete states and actions.

    Options, with their defaults: `alpha=0.2` (falling in a straight line to `alpha_end`, if
    given), `gamma=0.9`, and `epsilon=1.0`, multiplied by `epsilon_decay=0.995` each episode down
    to `epsilon_floor=0.01`. `start` is a table to carry on from; it is left unchanged.
    `update(old, reward, best_next, alpha, gamma)` and `explore(values, epsilon, rng)` replace the
    library's rules with your own, and then everything runs as plain, slower Python.
    """
    for name in options:
        if name not in ARGUMENTS:
            raise briefly(
                TypeError(_misplaced(name, world) or unknown_argument("train", name, ARGUMENTS))
            )
    training = Training(world, episodes, seed, **options)
    for episodes_now in in_slices(training.episodes, "Training", slice_size(training.runner)):
        training.advance(len(episodes_now))
    return training.result()
