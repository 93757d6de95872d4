"""The two ways to run episodes: compiled from a world's description, or as a Gymnasium loop."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any, Protocol

import gymnasium
import numpy as np
from gymnasium import wrappers

from course_lib.engine import Function, Kernel, link
from course_lib.engine.rng import stream
from course_lib.learning import gym_loop
from course_lib.learning.spaces import Spaces, spaces_of
from course_lib.refusals import InputError
from course_lib.worlds.description import Description, Hooks, Kernels
from course_lib.worlds.settings import Settings
from course_lib.worlds.tasks import OUTCOMES, SUCCESS
from course_lib.worlds.world import World
from firmware.brain.controller import ACTIONS

CHECKERS = (wrappers.PassiveEnvChecker, wrappers.OrderEnforcing)  # these change no result
OUTCOME_NAMES = np.array(OUTCOMES)


def is_stock(env: Any) -> bool:
    """Is this one of our worlds, with no `reset`, `step` or wrapper of a learner's own?"""
    while type(env) in CHECKERS:
        env = env.env
    return isinstance(env, World) and env.render_mode != "human" and env.is_as_described


def compiles(env: Any) -> bool:
    description = env.unwrapped.description if is_stock(env) else None
    return description is not None and description.compiles and not description.hooks


def world_of(env: Any) -> World | None:
    """Our world inside `env`, if `env` has kept its states and actions."""
    if is_stock(env):
        return env.unwrapped
    if isinstance(env, type) and issubclass(env, gymnasium.Env):
        raise InputError(f"{env.__name__} needs its brackets, to make one: {env.__name__}().")
    if not isinstance(env, gymnasium.Env):
        raise InputError(
            f"Expected a world, such as GridWorld(), or a Gymnasium environment, not {env!r:.60}."
        )
    world = env.unwrapped
    if not isinstance(world, World):
        return None
    ours = Spaces((range(world.description.encoding.size),), range(len(ACTIONS)))
    return world if spaces_of(env) == ours else None


class Runner(Protocol):
    """A loop over episodes, bound to its world. Call it with the loop's further arguments."""

    @property
    def sim(self) -> Any: ...

    def successes(self, outcomes: np.ndarray) -> np.ndarray: ...

    def names_of(self, outcomes: np.ndarray) -> np.ndarray: ...

    def __call__(self, *arguments: Any) -> None: ...


def _itself(sim: Any) -> Any:
    return sim


class Compiled(Kernel):
    def __init__(
        self,
        function: Function,
        world: Description,
        settings: Settings,
        kernels: Kernels,
        fields: Mapping[str, Any],
    ) -> None:
        swaps = (gym_loop.reset, kernels.reset), (gym_loop.step, kernels.step)
        more = (gym_loop.simulation, _itself), *world.ports
        sim = world.packed_sim(settings)
        super().__init__(function, (*swaps, *more), sim, kernels.pools, fields, slow=world.slow)

    @property
    def sim(self) -> Any:
        return self.state

    def successes(self, outcomes: np.ndarray) -> np.ndarray:
        return np.asarray(outcomes == SUCCESS)

    def names_of(self, outcomes: np.ndarray) -> np.ndarray:
        return np.asarray(OUTCOME_NAMES[outcomes])


class Looped(gym_loop.GymLoop):
    def __init__(
        self,
        function: Function,
        env: Any,
        settings: Settings | None,
        seed: int,
        purpose: int,
        hooks: Hooks,
    ) -> None:
        # Nobody can tell a copy of a stock world from it, and copies can run side by side.
        super().__init__(env.unwrapped.but() if is_stock(env) else env, settings, seed, purpose)
        swaps = tuple((old, make(self.hook_rng)) for old, make in hooks.items())
        self._run = partial(link(function, swaps), self, None)

    def __call__(self, *arguments: Any) -> None:
        self._run(*arguments)


def bind(
    function: Function,
    env: Any,
    settings: Settings | None,
    seed: int,
    purpose: int,
    episodes: range,
    hooks: Hooks,
    recording: bool = False,
) -> Runner:
    """`function(loop, pools, ...)`, compiled unless it must call some code of a learner's."""
    if hooks or not settings or not compiles(env):
        return Looped(function, env, settings, seed, purpose, hooks)
    world = env.unwrapped.description
    fields = {"seed": stream(seed, purpose), "recording": recording}
    kernels = world.kernels(settings, seed, purpose, episodes, recording)
    return Compiled(function, world, settings, kernels, fields)


def slice_size(runner: Runner) -> int:
    """Episodes that take a moment, so that Interrupt and the progress bar get their turn."""
    return (20 if runner.slow else 1000) if isinstance(runner, Compiled) else 1
