"""Episodes through an environment's own `reset` and `step`.

The trainer and the evaluator are written against the three functions at the end of this file.
To compile them, `environments.py` swaps those for a world's kernels.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

from course_lib.engine.rng import Rng, reseed, stream
from course_lib.learning.spaces import flattened, spaces_of
from course_lib.refusals import InputError
from course_lib.worlds.settings import Settings
from course_lib.worlds.stepper import Series
from course_lib.worlds.tasks import OUTCOMES, SUCCESS
from course_lib.worlds.world import ENTRIES, World

STEP_LIMIT = 1000  # for an environment that has none: a greedy policy can loop for ever
KEEP_REWARDS = (OrderEnforcing, PassiveEnvChecker, TimeLimit, gymnasium.ObservationWrapper)


def _wrappers(env: Any) -> Iterator[gymnasium.Wrapper]:
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env


def _prizes_in_model(env: Any) -> set[float]:
    """FrozenLake and its kin publish their transitions, so their goal is known unseen."""
    if not all(isinstance(wrapper, KEEP_REWARDS) for wrapper in _wrappers(env)):
        return set()
    model = getattr(env.unwrapped, "P", None)
    try:
        moves = (move for row in model.values() for action in row.values() for move in action)  # type: ignore[union-attr]
        return {float(reward) for _, _, reward, terminated in moves if reward > 0 and terminated}
    except (AttributeError, TypeError, ValueError):
        return set()


class GymLoop:
    """`settings` are a robot table's, or None for any other table."""

    def __init__(self, env: Any, settings: Settings | None, seed: int, purpose: int) -> None:
        self.env, self.seed = env, stream(seed, purpose)
        self.world = world = env.unwrapped if isinstance(env.unwrapped, World) else None
        self.hook_rng = np.random.default_rng([seed, purpose])
        self.rng = Rng()
        self.sim: Any = None  # our world's, while it runs one of these episodes
        self.outcomes = list(OUTCOMES)  # and any others that the environment names
        is_limited = any(isinstance(wrapper, TimeLimit) for wrapper in _wrappers(env))
        self.step_limit = 2**62 if is_limited and not world else STEP_LIMIT
        if world:
            self._series = Series(settings or world.settings, seed, purpose, self.hook_rng)
            self.step_limit += self._series.settings.max_steps
        spaces = spaces_of(env)
        self._encoding = spaces.encoding
        self._actions = ENTRIES if settings else spaces.actions
        self._plain_rows = spaces.parts[0] if spaces.parts == (range(self._encoding.size),) else ()
        self._tells_success = world is not None
        self._prizes = set() if world else _prizes_in_model(env)
        self._has_a_way = False  # a bandit's one payment is no prize
        self._pays_on_the_way = False

    @property
    def _defines_success(self) -> bool:
        """By `info["is_success"]`, or by a prize: the only positive reward, which ends a run."""
        has_prize = len(self._prizes) == 1 and self._has_a_way and not self._pays_on_the_way
        return self._tells_success or has_prize

    def names_of(self, outcomes: np.ndarray) -> np.ndarray:
        """Only once the runs are over is it known whether a last reward was a prize."""
        by_prize = self._defines_success and not self._tells_success
        names = np.array([*self.outcomes, "success" if by_prize else "terminated"])
        return np.asarray(names[outcomes])

    def successes(self, outcomes: np.ndarray) -> np.ndarray:
        """One a run, or none at all if the environment does not define success."""
        return np.asarray(
            self.names_of(outcomes if self._defines_success else outcomes[:0]) == "success"
        )

    def _observe(self, observation: Any) -> None:
        self.observation = observation
        if type(observation) is int and observation in self._plain_rows:
            self.state = observation
            return
        try:
            self.state = self._encoding.row(flattened(observation))
        except KeyError:
            raise InputError(
                f"The environment returned {observation!r:.60}, which is not in its "
                "observation_space. Mend one or the other."
            ) from None

    def reset(self, number: int) -> None:
        seed = self.seed << 31 | number
        if self.world:
            with self.world.starting(self._series, number):
                observation, _ = self.env.reset(seed=seed)
            stepper = self.world.stepper
            self.sim = stepper.sim if stepper and stepper.series is self._series else None
        else:
            observation, _ = self.env.reset(seed=seed)
        if self.sim:
            self.rng = self.sim.rng
        else:
            reseed(self.rng, self.seed, number)
        self._observe(observation)
        self.steps, self.terminal = 0, False
        self.outcome = self.sim.outcome if self.sim else 0

    def step(self, entry: int) -> float:
        observation, reward, terminated, truncated, info = self.env.step(self._actions[entry])
        self._observe(observation)
        self.steps, self.terminal = self.steps + 1, bool(terminated)
        if reward > 0 and not terminated:
            self._pays_on_the_way = True
        if terminated or truncated or self.steps >= self.step_limit:
            self.outcome = self._ending(float(reward), info)
        return float(reward)

    def _ending(self, reward: float, info: dict[str, Any]) -> int:
        """An index into `outcomes`, or -1 for a run that terminated on a positive reward."""
        name = str(info.get("outcome", OUTCOMES[self.sim.outcome if self.sim else 0]))
        self._has_a_way |= self.steps > 1
        self._tells_success |= "is_success" in info or name == "success"
        if info.get("is_success"):
            return SUCCESS
        if name == "success" and "is_success" in info:  # a wrapper has overruled our world
            name = "running"
        if name == "running":
            if self.terminal and reward > 0:
                self._prizes.add(reward)
                return -1
            name = "terminated" if self.terminal else "out of steps"
        if name not in self.outcomes:
            self.outcomes.append(name)
        return self.outcomes.index(name)


def reset(loop: Any, pools: Any, number: int) -> None:
    """Start an episode, and set `loop.state` and `loop.outcome`."""
    loop.reset(number)


def step(loop: Any, pools: Any, entry: int) -> float:
    """Act on a table's entry, set those two and `loop.terminal`, and return the reward."""
    reward: float = loop.step(entry)
    return reward


def simulation(loop: Any) -> Any:
    """The robot and its beliefs, for a replay."""
    return loop.sim
