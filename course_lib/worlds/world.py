"""The base of every world: a Gymnasium environment around the kernels that `train` compiles."""

from __future__ import annotations

import copy
import dataclasses
import math
from functools import cached_property
from typing import Any, ClassVar, Self

import gymnasium

from course_lib.arguments import one_of, unknown_argument
from course_lib.display import LiveOutput, in_notebook, picture_of
from course_lib.engine.rng import TESTING
from course_lib.refusals import InputError, briefly
from course_lib.robot.kit import Kit
from course_lib.worlds.dynamics import Dynamics
from course_lib.worlds.encoding import State
from course_lib.worlds.episode import Rewards
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import Settings
from course_lib.worlds.stepper import Stepper
from course_lib.worlds.tasks import OUTCOMES
from firmware.brain.controller import ACTIONS

SETTINGS = tuple(field.name for field in dataclasses.fields(Settings))


def action_number(action: Any, name: str = "An action") -> int:
    """An action, given as its number or its name."""
    if hasattr(action, "__index__") and getattr(action, "ndim", 0) == 0 and 0 <= action < 4:
        return int(action)
    return ACTIONS.index(one_of(f"{name} (or its number, 0 to 3)", action, ACTIONS))


class World(gymnasium.Env[Any, Any]):
    """Use `GridWorld` or `Twin`. `world.but(...)` makes a variant; assigning changes this one."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "render_modes": ["human", "rgb_array", "ansi"],
        "render_fps": 4,
    }
    dynamics_class: ClassVar[type[Dynamics]]
    dynamics: Dynamics
    stepper: Stepper | None = None
    maze: Maze
    kit: Kit
    task: str
    rewards: Rewards
    sensor_noise: float
    settings: Settings

    def __init__(self, render_mode: str | None, arguments: dict[str, Any]) -> None:
        modes = self.metadata["render_modes"]
        self.render_mode = render_mode and one_of("render_mode", render_mode, modes)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self._adopt(self._dynamics_of(arguments))

    def _dynamics_of(self, arguments: dict[str, Any]) -> Dynamics:
        known = (*self.dynamics_class.own, *SETTINGS)
        for name in arguments:
            if name not in known:
                raise InputError(unknown_argument(type(self).__name__, name, dict.fromkeys(known)))
        return self.dynamics_class(arguments)

    def _adopt(self, dynamics: Dynamics) -> None:
        fields = vars(self)
        if "dynamics" not in fields or self.dynamics.encoding.parts != dynamics.encoding.parts:
            fields["observation_space"] = gymnasium.spaces.Discrete(dynamics.encoding.size)
            fields.pop("states", None)
        fields.update({name: getattr(dynamics, name) for name in dynamics.shown}, dynamics=dynamics)
        if self.stepper:
            self.stepper.switch_to(dynamics)

    def _change(self, changes: dict[str, Any]) -> None:
        self._adopt(self._dynamics_of(self.dynamics.arguments | changes))
        vars(self).update(
            {n: v for n, v in changes.items() if n in vars(self) and self._aliases(n)}
        )

    def _aliases(self, name: str) -> bool:
        """A subclass may use a name such as `state` or `events` for something of its own."""
        ours = type(self).__module__.startswith("course_lib.")
        return ours and name in (*self.dynamics.own, *SETTINGS) and name not in self.dynamics.shown

    def __setattr__(self, name: str, value: Any) -> None:
        if "dynamics" not in vars(self) or not (name in self.dynamics.shown or self._aliases(name)):
            super().__setattr__(name, value)
        elif name == "settings":
            if not isinstance(value, Settings):
                raise InputError("settings must be another world's or a table's `.settings`.")
            self._change(vars(value))
        else:
            self._change({name: value})
            vars(self).setdefault(name, value)

    def but(self, **changes: Any) -> Self:
        """The same world with some arguments changed, and no episode running."""
        other = copy.copy(self)
        for name in ("stepper", "_np_random", "_np_random_seed", "_screen", "spec"):
            vars(other).pop(name, None)
        other.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        other.render_mode = changes.pop("render_mode", self.render_mode)
        World._change(other, changes)
        return other

    @cached_property
    def states(self) -> list[State]:
        """The meaning of each observation: `world.states[observation]`."""
        return list(self.dynamics.encoding.states)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """Start an episode. With a seed, it is the first episode of `evaluate` with that seed."""
        super().reset(seed=seed)
        if not (self.stepper and self.stepper.scripted):
            seed = int(self.np_random.integers(2**62)) if seed is None else seed
            self.stepper = Stepper(self.dynamics, self.settings, seed, TESTING)
        self.stepper.reset()
        return self.stepper.sim.state, self._observed(self.stepper)

    def step(self, action: int | str) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """Take an action, given as its number or its name."""
        if not (self.stepper and self.stepper.running):
            raise briefly(
                gymnasium.error.ResetNeeded("No episode is running. Call world.reset() first.")
            )
        reward, sim = self.stepper.step(action_number(action)), self.stepper.sim
        truncated = bool(sim.outcome) and not sim.terminal
        return sim.state, reward, sim.terminal, truncated, self._observed(self.stepper)

    def _observed(self, stepper: Stepper) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        states = stepper.settings.encoding(self.maze).states
        return {"state": states[stepper.sim.state], "outcome": OUTCOMES[stepper.sim.outcome]}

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
            raise briefly(
                gymnasium.error.ResetNeeded("There is nothing to draw. Call world.reset() first.")
            )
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
            for name, value in self.dynamics.arguments.items()
            if isinstance(value, plain) and value
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    __str__ = __repr__
