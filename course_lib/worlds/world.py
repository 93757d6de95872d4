"""The base of every world: a Gymnasium environment around a description of its episodes."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, ClassVar, Self

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from course_lib.arguments import one_of, unknown_argument
from course_lib.display import LiveOutput, in_notebook, picture_of
from course_lib.engine.rng import TESTING
from course_lib.refusals import InputError, briefly
from course_lib.robot.kit import Kit
from course_lib.worlds.description import Description
from course_lib.worlds.encoding import STATE_KINDS, State
from course_lib.worlds.episode import Rewards
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import SETTINGS, Settings
from course_lib.worlds.stepper import Series, Stepper
from course_lib.worlds.tasks import OUTCOMES, SUCCESS
from firmware.brain.choosing import UNVISITED, greedy
from firmware.brain.controller import ACTIONS


class TableAction(int):
    """An action's number, which knows the table entry that it came from. The safety rules ask."""

    entry: int


def _from_entry(entry: int) -> TableAction:
    action = TableAction(greedy(entry))
    action.entry = entry
    return action


ENTRIES = [_from_entry(entry) for entry in range(2 * UNVISITED)]


def action_number(action: Any, name: str = "An action") -> int:
    """An action, given as its number or its name."""
    if hasattr(action, "__index__") and getattr(action, "ndim", 0) == 0 and 0 <= action < 4:
        return int(action)
    return ACTIONS.index(one_of(f"{name} (or its number, 0 to 3)", action, ACTIONS))


def _is_data(value: Any) -> bool:
    return value is not None and not (callable(value) or isinstance(value, property))


class World(gymnasium.Env[Any, Any]):
    """Use `GridWorld` or `Twin`. `world.but(...)` makes a variant; assigning changes this one."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "render_modes": ["human", "rgb_array", "ansi"],
        "render_fps": 4,
    }
    description_class: ClassVar[type[Description]]
    _described_class: ClassVar[type[World]]
    description: Description
    stepper: Stepper | None = None
    _starting: tuple[Series, int] | None = None
    maze: Maze
    kit: Kit
    task: str
    rewards: Rewards
    sensor_noise: float
    settings: Settings

    def __init_subclass__(cls) -> None:
        """A class that names its description is a kind of world. Any other is a learner's."""
        if "description_class" in vars(cls):
            cls._described_class = cls

    def __init__(self, render_mode: str | None, arguments: dict[str, Any]) -> None:
        modes = self.metadata["render_modes"]
        self.render_mode = render_mode and one_of("render_mode", render_mode, modes)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        description = self._described(arguments)
        if type(self) is not self._described_class:
            self._refuse_shadows(description)
        self._adopt(description)

    @property
    def is_as_described(self) -> bool:
        """False if a `reset` or `step` of a learner's has a say in its episodes."""
        mine, ours, fields = type(self), self._described_class, vars(self)
        replaced = "reset" in fields or "step" in fields
        return mine.reset is ours.reset and mine.step is ours.step and not replaced

    def _is_argument(self, name: str, value: Any) -> bool:
        """Environments commonly keep a `state` of their own, so a subclass may."""
        if name == "state" and type(self) is not self._described_class:
            return isinstance(value, str) and value in STATE_KINDS
        return name in self.description_class.own or name in SETTINGS or name == "settings"

    def _refuse_shadows(self, description: Description) -> None:
        """A subclass's attribute with an argument's name would read as if it applied."""
        for name in (*description.own, *SETTINGS):
            value = vars(self).get(name, getattr(type(self), name, None))
            if _is_data(value) and self._is_argument(name, value):
                if value not in (description.value_of(name), description.arguments.get(name)):
                    raise InputError(
                        f"{name} is an argument of the world, and setting it there has no effect. "
                        f"Write super().__init__({name}=...), or give your attribute another name."
                    )
                vars(self).pop(name, None)

    def _described(self, arguments: dict[str, Any]) -> Description:
        known = (*self.description_class.own, *SETTINGS)
        for name in arguments:
            if name not in known:
                raise InputError(unknown_argument(type(self).__name__, name, dict.fromkeys(known)))
        return self.description_class(arguments)

    def _adopt(self, description: Description) -> None:
        old = vars(self).get("description")
        if not old or old.encoding.parts != description.encoding.parts:
            self.observation_space = gymnasium.spaces.Discrete(description.encoding.size)
            vars(self).pop("states", None)
        self.description = description
        for name in description.arguments.keys() & vars(type(self)).keys():
            if self._is_argument(name, value := vars(type(self))[name]) and _is_data(value):
                vars(self)[name] = description.value_of(name)  # or the class's would be read
        if self.stepper:
            self.stepper.switch_to(description)

    def __getattr__(self, name: str) -> Any:
        if "description" in vars(self) and self._is_argument(name, "pose"):
            return self.description.value_of(name)
        return super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if "description" not in vars(self) or not self._is_argument(name, value):
            return super().__setattr__(name, value)
        if name == "settings" and not isinstance(value, Settings):
            raise InputError("settings must be another world's or a table's `.settings`.")
        changes = vars(value) if name == "settings" else {name: value}
        return self._adopt(self._described(self.description.arguments | changes))

    def but(self, **changes: Any) -> Self:
        """The same world with some arguments changed, and no episode running."""
        other = copy.copy(self)
        for name in ("stepper", "_np_random", "_np_random_seed", "_screen", "spec"):
            vars(other).pop(name, None)
        other.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        other.render_mode = changes.pop("render_mode", self.render_mode)
        if changes:
            World._adopt(other, self._described(self.description.arguments | changes))
        return other

    @cached_property
    def states(self) -> list[State]:
        """The meaning of each observation: `world.states[observation]`."""
        return list(self.description.encoding.states)

    @contextmanager
    def starting(self, series: Series, number: int) -> Iterator[None]:
        """In this block, `reset` starts that episode of a training or a test."""
        self._starting = series, number
        try:
            yield
        finally:
            self._starting = None

    def _with_options(self, options: dict[str, Any]) -> Description:
        if not self.is_as_described:  # the others may be for a learner's own `reset`
            options = {n: v for n, v in options.items() if self._is_argument(n, v)}
        description = self._described(self.description.arguments | options)
        if description.encoding.parts != self.description.encoding.parts:
            raise InputError("These options change the world's states. Use world.but(...).")
        return description

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """Start an episode. With a seed, it is the first episode of `evaluate` with that seed.

        `options` change the world's arguments for this one episode: `{"sensor_noise": 0.3}`.
        """
        super().reset(seed=seed)
        description = self._with_options(options) if options else self.description
        if self._starting:
            series, number = self._starting
        else:
            seed = int(self.np_random.integers(2**62)) if seed is None else seed
            rng = np.random.default_rng([seed, TESTING])
            series, number = Series(description.settings, seed, TESTING, rng), 0
        stepper = self.stepper
        if not (stepper and stepper.series is series and stepper.description is description):
            self.stepper = stepper = Stepper(description, series)
        stepper.reset(number)
        return stepper.sim.state, self._observed(stepper)

    def step(self, action: int | str) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """Take an action, given as its number or its name."""
        stepper = self.stepper
        if not (stepper and stepper.running):
            raise briefly(ResetNeeded("No episode is running. Call world.reset() first."))
        entry = action.entry if type(action) is TableAction else action_number(action)
        reward, sim = stepper.step(entry), stepper.sim
        truncated = bool(sim.outcome) and not sim.terminal
        return sim.state, reward, sim.terminal, truncated, self._observed(stepper)

    def _observed(self, stepper: Stepper) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        state, outcome = stepper.states[stepper.sim.state], stepper.sim.outcome
        return {"state": state, "outcome": OUTCOMES[outcome], "is_success": outcome == SUCCESS}

    @cached_property
    def _screen(self) -> LiveOutput:
        return LiveOutput()

    def _as_text(self, stepper: Stepper) -> str:
        sim, maze = stepper.sim, stepper.maze
        rows = [list(row) for row in maze.rows]
        row, col = (int(cm // maze.cell_cm) for cm in (sim.y_cm, sim.x_cm))
        row, col = min(row, len(rows) - 1), min(col, len(rows[0]) - 1)
        rows[row][col] = ">^<v"[round(sim.angle / (math.pi / 2)) % 4]
        return "".join(" ".join(marks) + "\n" for marks in rows)

    def render(self) -> Any:
        """Pixels for "rgb_array", text for "ansi". "human" redraws in place at every step."""
        if self.render_mode is None:
            raise InputError('To draw a world, make it with render_mode="rgb_array".')
        if not self.stepper:
            raise briefly(ResetNeeded("There is nothing to draw. Call world.reset() first."))
        if self.render_mode == "rgb_array":
            return picture_of(self).pixels()
        if self.render_mode == "ansi":
            return self._as_text(self.stepper)
        if in_notebook():
            self._screen.show(self._as_text(self.stepper), picture_of(self).svg())
        else:
            print(self._as_text(self.stepper))
        return None

    def __repr__(self) -> str:
        plain = (str, int, float, dict, tuple)
        shown = [
            f"{name}={value!r:.60}"
            for name, value in self.description.arguments.items()
            if isinstance(value, plain) and value
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    __str__ = __repr__
