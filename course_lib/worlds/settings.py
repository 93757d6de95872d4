"""How the robot senses and moves. These settings travel with a table, all the way to the board."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from course_lib.arguments import flag, number, one_of, whole
from course_lib.refusals import InputError
from course_lib.robot.geometry import Geometry
from course_lib.robot.kit import BURGERBOT, Kit
from course_lib.worlds.encoding import STATE_KINDS, Encoding, encoding_of
from course_lib.worlds.maze import Maze
from course_lib.worlds.tasks import TASKS
from firmware.brain.controller import BANDS, FEATURES, HEADINGS, MAX_KNOTS, MAX_MEDIAN, MAX_WEIGHTS

LONGEST_S = 1800  # enough for a corridor that winds through the largest map a board holds
ENCODING = ("task", "state", "no_echo_band")  # settings that decide what a table's row means


@dataclass(frozen=True)
class Settings:
    """Pass any of these to a world as keywords, or change them with `table.using(...)`."""

    task: str = "goal"
    state: str = "pose"
    no_echo_band: bool = False
    near_cm: float = 45.0
    medium_cm: float = 95.0
    hysteresis_cm: float = 0.0
    median: int = 3
    turn_deg: float = 90.0
    power: float = 0.6
    max_steps: int = 150
    time_limit_s: float = 300.0
    primitives: tuple[str, ...] = ()
    sensor_map: tuple[tuple[float, float], ...] = ()
    estimator: tuple[float, ...] = ()
    alarm: float = 0.0

    def __post_init__(self) -> None:
        task = one_of("task", self.task, TASKS)
        names = [self.primitives] if isinstance(self.primitives, str) else self.primitives
        try:
            tidy = {
                "primitives": tuple(
                    one_of("A primitive", p, TASKS[task].primitives) for p in names
                ),
                "estimator": tuple(number("A weight", w, -10, 10) for w in self.estimator),
                "sensor_map": tuple(map(_knot, self.sensor_map)),
            }
        except TypeError:
            raise InputError("primitives, estimator and sensor_map must be lists.") from None
        checked = tidy | {
            "task": task,
            "state": one_of("state", self.state, STATE_KINDS),
            "no_echo_band": flag("no_echo_band", self.no_echo_band),
            "near_cm": number("near_cm", self.near_cm, 1, 399),
            "medium_cm": number("medium_cm", self.medium_cm, 1, 399),
            "hysteresis_cm": number("hysteresis_cm", self.hysteresis_cm, 0, 50),
            "median": whole("median", self.median, 1, MAX_MEDIAN),
            "turn_deg": number("turn_deg", self.turn_deg, 5, 180),
            "power": number("power", self.power, 0.2, 0.9),
            "max_steps": whole("max_steps", self.max_steps, 1, 100_000),
            "time_limit_s": number("time_limit_s", self.time_limit_s, 1, LONGEST_S),
            "alarm": number("alarm", self.alarm, 0, 1000),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        self._check_together()

    def _check_together(self) -> None:
        if self.near_cm > self.medium_cm:
            raise InputError(
                f"near_cm ({self.near_cm:g}) is above medium_cm ({self.medium_cm:g}). "
                "Lower near_cm or raise medium_cm."
            )
        if self.median % 2 == 0:
            raise InputError("median must be odd, so that there is a middle reading. Try 3.")
        task = TASKS[self.task]
        one_of(f'With task="{self.task}", state', self.state, task.states)
        for name, value in task.fixed.items():
            if getattr(self, name) != value:
                raise InputError(f'task="{self.task}" always has {name}={value}. Leave out {name}.')
        if {"range", "arc"} & set(self.primitives) and "wall" not in self.primitives:
            raise InputError('"range" and "arc" act on what "wall" measures. Add "wall".')
        if len(self.estimator) > MAX_WEIGHTS:
            raise InputError(f"estimator takes {MAX_WEIGHTS} weights at most. Use fewer.")
        knots = self.sensor_map
        rising = all(b[0] - a[0] > 0.01 and b[1] >= a[1] for a, b in pairwise(knots))
        if knots and not (2 <= len(knots) <= MAX_KNOTS and rising):
            raise InputError(
                f"sensor_map needs 2 to {MAX_KNOTS} (raw_cm, true_cm) pairs, both rising."
            )

    def changed(self, changes: Mapping[str, Any]) -> Settings:
        for name in changes:
            one_of("A setting", name, self.__dataclass_fields__)
        # By identity: 1 == True, and the checks must see such a change.
        same = all(name in vars(self) and vars(self)[name] is new for name, new in changes.items())
        return self if same else dataclasses.replace(self, **changes)

    @property
    def bands(self) -> tuple[str, ...]:
        return BANDS if self.no_echo_band else BANDS[:3]

    def encoding(self, maze: Maze) -> Encoding:
        return encoding_of(self.state, self.bands, maze.shape)


SETTINGS = tuple(field.name for field in dataclasses.fields(Settings))


def _knot(pair: Any) -> tuple[float, float]:
    if len(pair) != 2:
        raise InputError("Each point of sensor_map is a pair: (raw_cm, true_cm).")
    return number("raw_cm", pair[0], 0, 1000), number("true_cm", pair[1], -1000, 1000)


@lru_cache
def defaults(task: str) -> Settings:
    about = TASKS[one_of("task", task, TASKS)]
    return Settings(task, about.states[0], **about.fixed)


@lru_cache
def defaults_in(task: str, geometry: Geometry) -> Settings:
    """Near is up to one free cell ahead and medium up to three, whatever their size."""
    to_next_cell = geometry.cell_cm / 2 - geometry.sonar_ahead_cm
    near, medium = (round(to_next_cell + n * geometry.cell_cm, 1) for n in (1.52, 3.52))
    return defaults(task).changed({"near_cm": min(near, 399.0), "medium_cm": min(medium, 399.0)})


def controller_data(
    settings: Settings, maze: Maze, kit: Kit = BURGERBOT
) -> dict[str, dict[str, Any]]:
    """What the firmware's controller is told, in a simulation and on a board alike."""

    def padded(values: Any, length: int) -> list[float]:
        return [*values, *[0.0] * (length - len(values))]

    task, (rows, cols) = TASKS[settings.task], maze.shape
    goal = maze.goal if task.rules.has_goal else None
    features, strides = STATE_KINDS[settings.state], [0] * FEATURES
    for part, stride in settings.encoding(maze).strides.items():
        strides[features[part]] = stride

    def copied(*names: str) -> dict[str, Any]:
        return {name: getattr(settings, name) for name in names}

    return {
        "config": {
            **copied("turn_deg", "power", "max_steps"),
            **{f"use_{p}": p in settings.primitives for t in TASKS.values() for p in t.primitives},
            "swivel": kit.caster == "swivel",
            "elbow_room_cm": (maze.cell_cm - kit.turning_cm) / 2,
            "tail_cm": (kit.length_cm or 2 * kit.front_cm) - kit.front_cm,
            "roam": not task.rules.has_goal,
            "step_cm": task.step_cm or maze.geometry.cell_cm,
            "time_limit_ms": settings.time_limit_s * 1000,
        },
        "room": {
            "rows": rows,
            "cols": cols,
            "start_cell": maze.start[0] * cols + maze.start[1],
            "start_heading": HEADINGS.index(maze.start_heading),
            "goal_cell": goal[0] * cols + goal[1] if goal else -1,
        },
        "state": {"strides": strides},
        "bands": {"count": len(settings.bands), **copied("near_cm", "medium_cm", "hysteresis_cm")},
        "sonar": copied("median"),
        "sensor_map": {
            "knots": len(settings.sensor_map),
            "raw_cm": padded([raw for raw, _ in settings.sensor_map], MAX_KNOTS),
            "true_cm": padded([true for _, true in settings.sensor_map], MAX_KNOTS),
        },
        "anomaly": copied("alarm"),
        "estimator": {"weights": padded(settings.estimator, MAX_WEIGHTS)},
        "geometry": dict(vars(kit.geometry_in(maze))),
    }
