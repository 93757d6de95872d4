"""The bench game's world: keep a car on a winding road, with steering that may act late."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from course_lib.arguments import flag, whole
from course_lib.engine.rng import Rng, below, reseed, uniform
from course_lib.worlds.description import Description
from course_lib.worlds.encoding import DRIFT, OFFSET
from course_lib.worlds.episode import Rewards, Sim, conclude, reward_for
from course_lib.worlds.settings import Settings
from course_lib.worlds.world import World
from firmware.brain.choosing import greedy
from firmware.brain.controller import (
    ACTION,
    FORWARD,
    LAST_ACTION,
    OUT_OF_STEPS,
    TURN_LEFT,
    TURN_RIGHT,
)

__all__ = ["RoadWorld"]

FRAMES = 100
EDGE = 4  # lanes on each side of the middle one
MAX_DRIFT = 2  # lanes a frame
BEND_CHANCE = 0.06
MAX_DELAY = 63
SLOTS = MAX_DELAY + 1


class RoadPools(NamedTuple):
    delays: np.ndarray


class RoadSim(Sim):
    def __init__(self) -> None:
        super().__init__()
        self.road = Rng()  # apart from the trainer's rng, so a seed always gives the same road
        self.delay = 0
        self.slope = 0
        self.drift = 0
        self.offset = 0
        self.waiting = bytearray(SLOTS)  # the action that reaches the wheels in each coming frame


def bend(road: Rng, slope: int) -> int:
    """The road's slope in the next frame."""
    if uniform(road) >= BEND_CHANCE:
        return slope
    side = 2 * below(road, 2) - 1
    return slope + side if abs(slope + side) <= MAX_DRIFT else slope - side


def _observe(sim: RoadSim) -> None:
    controller, features = sim.controller, sim.controller.state.features
    features[OFFSET] = EDGE + min(max(sim.offset, -EDGE), EDGE)
    features[DRIFT] = sim.drift + MAX_DRIFT
    ending = OUT_OF_STEPS if controller.steps >= controller.config.max_steps else 0
    conclude(sim, ending, abs(sim.offset) > EDGE, False)


def reset(sim: RoadSim, pools: RoadPools, number: int) -> None:
    controller, delays = sim.controller, pools.delays
    reseed(sim.rng, sim.seed, number)
    reseed(sim.road, sim.seed + 1, number)
    controller.steps = sim.slope = sim.drift = 0
    controller.state.features[ACTION] = controller.state.features[LAST_ACTION] = FORWARD
    sim.delay, sim.offset = delays[number % len(delays)], 0
    waiting = sim.waiting
    for slot in range(SLOTS):
        waiting[slot] = FORWARD
    _observe(sim)


def step(sim: RoadSim, pools: RoadPools, entry: int) -> float:
    controller, waiting, chosen = sim.controller, sim.waiting, greedy(entry)
    waiting[(controller.steps + sim.delay) % SLOTS] = chosen
    acting = waiting[controller.steps % SLOTS]
    waiting[controller.steps % SLOTS] = FORWARD
    slope = bend(sim.road, sim.slope)
    drift = sim.drift + int(acting == TURN_RIGHT) - int(acting == TURN_LEFT) - (slope - sim.slope)
    sim.slope, sim.drift = slope, min(max(drift, -MAX_DRIFT), MAX_DRIFT)
    sim.offset += sim.drift
    features = controller.state.features
    features[LAST_ACTION], features[ACTION] = features[ACTION], chosen
    controller.steps += 1
    _observe(sim)
    return reward_for(sim, chosen == FORWARD, 0) - 0.1 * abs(sim.offset)


class RoadDescription(Description):
    own = (*Description.own, "delay", "memory")
    reset, step = staticmethod(reset), staticmethod(step)

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        super().__init__(arguments)
        delay = arguments["delay"]
        delays = delay if isinstance(delay, list | tuple | range) and delay else [delay]
        self.delays = [whole("delay, in frames,", d, 0, MAX_DELAY) for d in delays]
        self._memory = flag("memory", arguments["memory"])

    def new_sim(self) -> RoadSim:
        return RoadSim()

    def configure(self, sim: RoadSim, settings: Settings) -> None:
        super().configure(sim, settings)
        if not self._memory:
            strides = sim.controller.state.strides
            strides[ACTION] = strides[LAST_ACTION] = 0

    def pools(self, settings: Settings, seed: int, purpose: int, episodes: range) -> RoadPools:
        return RoadPools(np.array(self.delays))

    def training_record(self) -> dict[str, Any]:
        return super().training_record() | {"delay": self.delays, "memory": self._memory}


class RoadWorld(World):
    """A game of 100 frames. Its score is the number of frames that the car lasts.

    A state is (offset 0-8, drift 0-4, last action, action before), and (4, 2, ...) is straight
    down the middle. The car has no brakes, so "stop" steers as "forward" does. An action reaches
    the wheels `delay` frames after it is chosen; with a list, episodes take the delays in turn.
    `memory=False` hides the two past actions. `info["offset"]` counts lanes right of the middle.
    """

    metadata: dict[str, Any] = {"render_modes": []}  # noqa: RUF012
    description_class = RoadDescription
    description: RoadDescription

    def __init__(self, *, delay: int | Sequence[int] = 0, memory: bool = True) -> None:
        pay = Rewards(goal=0, crash=-10, forward=0, other=-0.02)
        shared = {"maze": None, "kit": None, "task": "bench", "rewards": pay, "sensor_noise": 0.0}
        super().__init__(None, {**shared, "max_steps": FRAMES, "delay": delay, "memory": memory})

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """`info["road"]` is where the road's middle lies in each frame, in lanes, for drawing."""
        state, info = super().reset(seed=seed, options=options)
        assert self.stepper
        rng, slopes = Rng(self.stepper.sim.road.state), [0]
        for _ in range(FRAMES):
            slopes.append(bend(rng, slopes[-1]))
        return state, info | {"road": np.cumsum(slopes)}

    def step(
        self, action: int | str, delay: int | None = None
    ) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """`delay` replaces the world's own for this one action."""
        if self.stepper:
            delays, episode = self.description.delays, self.stepper.number
            late = delays[episode % len(delays)] if delay is None else delay
            self.stepper.sim.delay = whole("delay, in frames,", late, 0, MAX_DELAY)
        return super().step(action)

    def _observed(self, stepper: Any) -> dict[str, Any]:
        return super()._observed(stepper) | {"offset": stepper.sim.offset}

    def __repr__(self) -> str:
        return "RoadWorld(delay={delay}, memory={memory})".format(**self.description.arguments)

    __str__ = __repr__


gymnasium.register("sim2real/RoadWorld-v0", f"{__name__}:RoadWorld")
