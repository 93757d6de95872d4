"""A world in which a policy sets the two wheels' duties, many times a second."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box

from course_lib.arguments import one_of, unknown_argument
from course_lib.calibration.result import Calibration
from course_lib.display import picture_of
from course_lib.engine.rng import TESTING, TRAINING
from course_lib.refusals import InputError, briefly
from course_lib.robot.kit import Kit
from course_lib.robot.parameters import Event, Robot
from course_lib.worlds.asking import Task
from course_lib.worlds.drive_description import INPUTS, DriveDescription, Place
from course_lib.worlds.drive_episode import LEFT, OUTCOME, REWARD, RIGHT, Told, told
from course_lib.worlds.fleet import Fleet
from course_lib.worlds.places import Track, Wall
from firmware.brain.pilot import duties_of


class Drive(gymnasium.Env[np.ndarray, np.ndarray]):
    """The twin's robots, driven by two duties from -1 to 1 every `period_ms`, for `seconds`.

    `place` is a Track, a Wall, a list of either, a Maze, "floor", or "tracks" for a new random loop
    in each episode. `task(truth, memory)` returns a reward and an ending: None, "success" or a word
    of your own. Without one, the robot must follow the line or reach the goal. `inputs` names the
    readings that an observation holds. The other arguments are as on `Twin`.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 40}  # noqa: RUF012
    description: DriveDescription
    kit: Kit
    inputs: tuple[str, ...]
    period_ms: float
    seconds: float

    def __init__(
        self,
        place: Place | Sequence[Track] | Sequence[Wall] | str = "tracks",
        *,
        kit: Kit | None = None,
        task: Callable[[Told, dict], tuple[float, str | None]] | None = None,
        period_ms: float = 25,
        seconds: float = 10,
        inputs: Sequence[str] | None = None,
        simulator: str = "twin",
        floor: str = "laminate",
        flaws: Iterable[str] | None = None,
        scale: float | Mapping[str, float] = 1.0,
        robots: Robot | Sequence[Robot] | None = None,
        day: str = "ordinary",
        calibration: Calibration | Sequence[Calibration] | str | None = None,
        events: Event | Sequence[Event] | None = None,
        safety: bool = True,
        render_mode: str | None = None,
    ) -> None:
        modes = self.metadata["render_modes"]
        self.render_mode = render_mode and one_of("render_mode", render_mode, modes)
        own = {"place": place, "kit": kit, "task": task, "inputs": inputs, "simulator": simulator}
        timing = {"period_ms": period_ms, "seconds": seconds, "safety": safety}
        fleet = {"floor": floor, "flaws": flaws, "scale": scale, "robots": robots, "day": day}
        self._describe(own | timing | fleet | {"calibration": calibration, "events": events})

    def _describe(self, arguments: Mapping[str, Any]) -> None:
        self.description = DriveDescription(arguments)
        slots, gains, low, high = np.array([INPUTS[name] for name in self.inputs]).T
        self._slots, self._gains = slots.astype(int), gains
        self.observation_space = Box(low.astype(np.float32), high.astype(np.float32))
        self.action_space = Box(-1, 1, (2,))
        self._fleet: Fleet | None = None

    def __getattr__(self, name: str) -> Any:
        if "description" in vars(self) and name in self.description.arguments:
            return vars(self.description).get(name, self.description.arguments[name])
        return super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if "description" in vars(self) and name in self.description.arguments:
            return self._describe(self.description.arguments | {name: value})
        return super().__setattr__(name, value)

    def but(self, **changes: Any) -> Self:
        """The same world with some arguments changed, and no episode running."""
        arguments, other = self.description.arguments, copy.copy(self)
        other.render_mode = changes.pop("render_mode", self.render_mode)
        for name in changes.keys() - arguments:
            raise InputError(unknown_argument("Drive", name, arguments))
        for name in ("_np_random", "_np_random_seed", "spec"):
            vars(other).pop(name, None)
        Drive._describe(other, arguments | changes)
        return other

    def draw(self, count: int = 1, seed: int = 0) -> list[Robot]:
        """The robots that `evaluate` meets in its first `count` episodes with this seed."""
        return list(self.description.twin.draw(count, seed))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """With a seed, it is the first episode of `evaluate`. The others are never a test's."""
        super().reset(seed=seed)
        if options:
            raise InputError("Drive takes no options. Use world.but(...) for a variant.")
        world, purpose, number = self.description, TESTING, 0
        if seed is None:
            purpose, (seed, number) = TRAINING, self.np_random.integers(2**24, size=2).tolist()
        self._episode = seed, number, purpose
        self._fleet = fleet = Fleet(world, seed, purpose, range(number, number + 1))
        self._task = world.task and Task(world.task, 1, fleet.outcomes)
        fleet.advance(0)
        return self._observed(fleet)

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        """`action` is the left and the right duty."""
        fleet = self._fleet
        if not fleet or fleet.rows[0, OUTCOME]:
            raise briefly(ResetNeeded("No episode is running. Call world.reset() first."))
        try:
            fleet.rows[0, LEFT], fleet.rows[0, RIGHT] = duties_of(action)
        except TypeError:
            raise InputError(
                f"An action is two duties, such as [0.5, 0.5], not {action!r:.60}."
            ) from None
        fleet.step(None, self._task)
        observation, info = self._observed(fleet)
        truncated = info["truth"].time_up
        terminated = bool(fleet.rows[0, OUTCOME]) and not truncated
        return observation, float(fleet.rows[0, REWARD]), terminated, truncated, info

    def _observed(self, fleet: Fleet) -> tuple[np.ndarray, dict[str, Any]]:
        row = fleet.rows[0]
        outcome = fleet.outcomes[int(row[OUTCOME])]
        info = {"truth": told(row.tolist()), "outcome": outcome, "is_success": outcome == "success"}
        return (row[self._slots] * self._gains).astype(np.float32), info

    def render(self) -> Any:
        if self.render_mode is None:
            raise InputError('To draw a world, make it with render_mode="rgb_array".')
        if not self._fleet:
            raise briefly(ResetNeeded("There is nothing to draw. Call world.reset() first."))
        place, truth = self.description.place_of(*self._episode), told(self._fleet.rows[0].tolist())
        return picture_of(self, place, truth).pixels()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no episode running."""
        return vars(self) | {"_fleet": None, "_task": None}

    def __repr__(self) -> str:
        return f"<Drive: {self.place!r:.60}, every {self.period_ms:g} ms, on {self.simulator}>"

    __str__ = __repr__
