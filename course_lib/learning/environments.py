"""Any discrete Gymnasium environment, behind the `reset` and `step` that our kernels call."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium import spaces, wrappers

from course_lib.engine import Function, link
from course_lib.engine.rng import Rng, reseed, stream
from course_lib.refusals import InputError
from course_lib.worlds import episode
from course_lib.worlds.dynamics import Hooks
from course_lib.worlds.encoding import Encoding
from course_lib.worlds.settings import Settings
from course_lib.worlds.stepper import Stepper
from course_lib.worlds.tasks import OUTCOMES
from course_lib.worlds.world import World
from firmware.brain.choosing import greedy
from firmware.brain.controller import ACTIONS

MAX_STATES = 1_000_000
STEP_LIMIT = 1000  # for an environment that has none: a greedy policy can loop for ever
CHECKERS = (wrappers.PassiveEnvChecker, wrappers.OrderEnforcing)  # these change no result


class Spaces(NamedTuple):
    """The states and actions of an environment that is not one of the course's worlds."""

    parts: tuple[range, ...]
    actions: range

    @property
    def encoding(self) -> Encoding:
        return Encoding({f"part {index}": values for index, values in enumerate(self.parts)})


def _ranges(space: Any) -> tuple[range, ...]:
    if isinstance(space, spaces.Discrete):
        return (range(int(space.start), int(space.start + space.n)),)
    if isinstance(space, spaces.MultiDiscrete) and space.nvec.ndim == 1:
        return tuple(map(range, space.start.tolist(), (space.start + space.nvec).tolist()))
    if isinstance(space, spaces.Tuple) and all(isinstance(s, spaces.Discrete) for s in space):
        return tuple(values for part in space for values in _ranges(part))
    raise InputError(
        f"A Q-table needs discrete states and actions, and {space!r:.60} is not. Wrap the "
        "environment so that it puts them into bins."
    )


def spaces_of(env: Any) -> Spaces:
    found = Spaces(_ranges(env.observation_space), _ranges(env.action_space)[0])
    if not isinstance(env.action_space, spaces.Discrete):
        raise InputError("A Q-table needs a Discrete action space. Wrap the environment in one.")
    if found.encoding.size > MAX_STATES:
        raise InputError(f"This environment has over {MAX_STATES:,} states. Use coarser ones.")
    return found


def _layers(env: Any) -> Iterator[Any]:
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env


def is_stock(env: Any) -> bool:
    """Is this one of our worlds, with no `reset`, `step` or wrapper of a learner's own?"""
    while type(env) in CHECKERS:
        env = env.env
    return (
        isinstance(env, World)
        and env.render_mode != "human"
        and getattr(env.reset, "__module__", "").startswith("course_lib.")
        and getattr(env.step, "__module__", "").startswith("course_lib.")
    )


def compiles(env: Any) -> bool:
    return is_stock(env) and env.unwrapped.dynamics.compiles


def world_of(env: Any) -> World | None:
    """Our world inside `env`, if `env` has kept its states and actions."""
    if is_stock(env):
        return env.unwrapped
    if not isinstance(env, gymnasium.Env):
        raise InputError(
            f"Expected a world, such as GridWorld(), or a Gymnasium environment, not {env!r:.60}."
        )
    world = env.unwrapped
    if not isinstance(world, World):
        return None
    ours = Spaces((range(world.dynamics.encoding.size),), range(len(ACTIONS)))
    return world if spaces_of(env) == ours else None


class EnvSim:
    """Stands in for a `Sim`. `settings` are a robot table's, or None for any other table."""

    def __init__(self, env: Any, settings: Settings | None, seed: int, purpose: int) -> None:
        self.env, self.for_robot, self.seed = env, settings is not None, stream(seed, purpose)
        self.spaces = spaces_of(env)
        self.outcomes = list(OUTCOMES)  # and any others that the environment names
        self.stepper: Stepper | None = None
        self.rng = Rng()
        self.step_limit = STEP_LIMIT
        self.encoding = self.spaces.encoding
        if isinstance(world := env.unwrapped, World):
            self.stepper = Stepper(world.dynamics, settings or world.settings, seed, purpose)
            self.stepper.scripted, self.rng = True, self.stepper.sim.rng
            self.step_limit += self.stepper.settings.max_steps
            if settings:
                self.encoding = Encoding({"row": range(settings.encoding(world.maze).size)})
        elif any(isinstance(layer, wrappers.TimeLimit) for layer in _layers(env)):
            self.step_limit = 2**62

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stepper and self.stepper.sim, name)

    def _observe(self, observation: Any) -> None:
        self.observation = observation
        try:
            self.state = self.encoding.row(np.atleast_1d(observation).tolist())
        except KeyError:
            raise InputError(
                f"The environment returned {observation!r:.60}, which is not in its "
                "observation_space. Mend one or the other."
            ) from None

    def reset(self, number: int) -> None:
        reseed(self.rng, self.seed, number)
        if self.stepper:
            self.stepper.next_episode, self.stepper.flags = number, 0
        self._observe(self.env.reset(seed=self.seed << 31 | number)[0])
        self.steps, self.terminal = 0, False
        self.outcome = self.stepper.sim.outcome if self.stepper else 0

    def step(self, entry: int) -> float:
        action = greedy(entry) if self.for_robot else entry
        if self.stepper:
            self.stepper.flags = entry - action
        observation, reward, terminated, truncated, info = self.env.step(
            self.spaces.actions[action]
        )
        self._observe(observation)
        self.steps, self.terminal = self.steps + 1, bool(terminated)
        if terminated or truncated or self.steps >= self.step_limit:
            name = self._ending(float(reward), info)
            self.outcomes += [name] * (name not in self.outcomes)
            self.outcome = self.outcomes.index(name)
        return float(reward)

    def _ending(self, reward: float, info: dict[str, Any]) -> str:
        if info.get("is_success"):
            return "success"
        if info.get("outcome", "running") != "running":
            return str(info["outcome"])
        if not self.terminal:
            return "out of steps"
        paid = reward > 0 and not self.stepper and "is_success" not in info
        return "success" if paid else "terminated"


class EnvKernel:
    """As `engine.Kernel`, but each step goes through the environment's own `step`."""

    def __init__(
        self, function: Function, sim: EnvSim, seed: int, purpose: int, hooks: Hooks
    ) -> None:
        rng = np.random.default_rng([seed, purpose, 1])
        swaps: dict[Function, Function] = {old: make(rng) for old, make in hooks.items()}
        swaps[episode.reset] = lambda sim, _, number: sim.reset(number)
        swaps[episode.step] = lambda sim, _, entry: sim.step(entry)
        self.state, self._run = sim, partial(link(function, tuple(swaps.items())), sim, None)

    def __call__(self, *arguments: Any) -> None:
        sim, world = self.state, self.state.env.unwrapped
        if not sim.stepper:
            return self._run(*arguments)
        before, world.stepper = world.stepper, sim.stepper
        try:
            self._run(*arguments)
        finally:
            world.stepper = before
            if before and before.dynamics is not world.dynamics:
                before.switch_to(world.dynamics)
        return None


def bind(
    function: Function,
    env: Any,
    settings: Settings | None,
    seed: int,
    purpose: int,
    episodes: range,
    hooks: Hooks,
    recording: bool = False,
) -> Any:
    """`function(sim, scenes, ...)`, compiled for a stock world, and otherwise through `env`."""
    if settings and compiles(env):
        dynamics = env.unwrapped.dynamics
        return dynamics.kernel(function, settings, seed, purpose, episodes, hooks, recording)
    return EnvKernel(function, EnvSim(env, settings, seed, purpose), seed, purpose, hooks)


def slice_size(env: Any) -> int:
    """Episodes that take a moment, so that Interrupt and the progress bar get their turn."""
    return (20 if env.unwrapped.dynamics.slow else 1000) if compiles(env) else 1
