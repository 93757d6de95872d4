"""The Q-table: values, visit counts, and everything needed to use them on a robot."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from course_lib import files
from course_lib.arguments import number
from course_lib.display import Pictured
from course_lib.learning import table_file
from course_lib.learning.environments import world_of
from course_lib.learning.spaces import Spaces, flattened, spaces_of
from course_lib.refusals import InputError
from course_lib.robot.kit import BURGERBOT, Kit
from course_lib.worlds.encoding import Encoding, State
from course_lib.worlds.maze import CLASSIC, Maze
from course_lib.worlds.settings import ENCODING, Settings, defaults
from firmware.brain.choosing import PREFERS_RIGHT, UNVISITED, too_close
from firmware.brain.controller import ACTIONS, TURN_LEFT, TURN_RIGHT


class QTable(Pictured):
    """One row of action values for each state of a world, or of any discrete environment.

    `QTable(world)` is empty, and `QTable(world, values)` holds a copy of your own array: row i is
    for observation i. `values` and `visits` may be edited; `states` names their rows. A state
    with no visits and all-zero values counts as never visited.
    """

    spaces: Spaces | None = None  # set if it is not for a robot: `settings` and `maze` are None
    kit: Kit = BURGERBOT  # the robot that it was trained for

    def __init__(self, world: Any = None, values: Any = None) -> None:
        self.settings: Any = defaults("goal")
        self.maze: Any = CLASSIC
        if world is not None:
            inside = world_of(world)
            ours = inside.description if inside else None
            self.settings, self.maze = (ours.settings, ours.maze) if ours else (None, None)
            self.kit = ours.kit if ours else BURGERBOT
            self.spaces = None if ours else spaces_of(world)
        shape = (self.encoding.size, len(self.actions))
        self.values = np.zeros(shape) if values is None else np.array(values, float)
        self.visits = np.zeros(shape, np.int64)
        self.training: list[dict[str, Any]] = []  # one entry for each call of `train`
        self.returns = np.zeros(0)  # by episode of the latest training; not saved
        self.successes = np.zeros(0, bool)
        if values is not None:
            check_table(self)

    @property
    def encoding(self) -> Encoding:
        return self.spaces.encoding if self.spaces else self.settings.encoding(self.maze)

    @property
    def actions(self) -> tuple[Any, ...]:
        return tuple(self.spaces.actions) if self.spaces else ACTIONS

    @property
    def states(self) -> list[State]:
        return list(self.encoding.states)

    @property
    def visited(self) -> np.ndarray:
        """For each row: does the table know anything about this state?"""
        return np.asarray(self.visits.any(axis=1) | self.values.any(axis=1))

    @property
    def possible(self) -> np.ndarray:
        """For each row: False if the state lies inside a box."""
        if "col" not in self.encoding.parts:
            return np.ones(self.encoding.size, bool)
        return np.repeat(self.maze.walls == 0, self.encoding.strides["col"])

    @property
    def unvisited(self) -> list[State]:
        """The states that training never reached, leaving out cells that hold a box."""
        states = self.encoding.states
        return [states[row] for row in np.flatnonzero(self.possible & ~self.visited)]

    @property
    def validation(self) -> float | None:
        """The success rate that `train_robust` predicted. None once it has trained again."""
        return self.training[-1].get("validation") if self.training else None

    def index(self, state: State | str | int) -> int:
        """The row of a state, given as a tuple or as an observation."""
        if (
            not self.spaces
            and isinstance(state, int | np.integer)
            and 0 <= state < len(self.values)
        ):
            return int(state)
        return self.encoding.row(flattened(state))

    def __getitem__(self, state: State | str | int) -> dict[Any, float]:
        return dict(zip(self.actions, self.values[self.index(state)].tolist(), strict=True))

    __iter__ = None  # `for x in table` would otherwise count rows until a KeyError

    def action(self, state: State | str | int) -> Any:
        """The greedy action. A tie goes to the earliest of forward, left, right and stop."""
        return self.actions[int(self.values[self.index(state)].argmax())]

    def using(self, **settings: Any) -> QTable:
        """A copy with other thresholds, filter or primitives. The values stay as they are."""
        other = copy.deepcopy(self)
        other.settings = _changed(as_table(self).settings, settings) if settings else self.settings
        if other.settings != self.settings and other.training:
            other.training[-1].pop("validation", None)
        return other

    def save(self, path: files.PathLike) -> None:
        check_table(self)
        files.save(path, table_file.dump(self), "table", self._open_any)

    def _open_any(self, path: files.PathLike) -> QTable:
        try:
            return self.load(path)
        except ValueError:  # a classic table opens only with its map
            return self.load(path, self.maze)

    @classmethod
    def load(cls, path: files.PathLike, maze: Maze | str | None = None) -> QTable:
        """Open a table saved by this course, or a classic one.

        A classic table does not say which map it is for, so give any but the classic as `maze`.
        """
        if not isinstance(maze, Maze | None):
            maze = Maze(maze)
        with files.reading(path) as text:
            return _filled(cls(), files.parse_json(text), maze)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, QTable)
            and (self.settings, self.maze, self.kit, self.spaces)
            == (other.settings, other.maze, other.kit, other.spaces)
            and np.array_equal(self.values, other.values)
            and np.array_equal(self.visits, other.visits)
        )

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        planned = any(stage.get("method") == "value iteration" for stage in self.training)
        how = "planned" if planned else "visited"
        return f"<QTable: {self.visited.sum()} of {len(self.values)} states {how}>"


def _filled(table: QTable, document: Mapping[Any, Any], maze: Maze | None = None) -> QTable:
    vars(table).update(table_file.parse(document, maze))
    return table


def _changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    for name in ENCODING:
        if name in changes and changes[name] != getattr(settings, name):
            raise InputError(
                f"This table was trained with {name}={getattr(settings, name)!r}, and its "
                f"rows mean nothing with {changes[name]!r}. Match it, or train a new table."
            )
    return settings.changed(changes)


def check_table(table: QTable) -> None:
    """Learners edit tables, and compiled code must never meet one of the wrong shape."""
    if not (
        table.spaces or (isinstance(table.maze, Maze) and isinstance(table.settings, Settings))
    ):
        raise InputError("A table's maze must be a Maze. Change its settings with table.using().")
    if not isinstance(table.kit, Kit):
        raise InputError("A table's kit must be a Kit.")
    shape = (table.encoding.size, len(table.actions))
    if np.shape(table.values) != shape or np.shape(table.visits) != shape:
        raise InputError(f"This table needs values of shape {shape}: one row for each state.")
    table.values, table.visits = np.asarray(table.values), np.asarray(table.visits)
    if not np.isfinite(table.values).all():
        state = table.states[int(np.argwhere(~np.isfinite(table.values))[0, 0])]
        raise InputError(f"The values of {state} include NaN or infinity. Train it again.")


def settings_in(table: QTable, env: Any) -> Settings | None:
    """The table's own settings, except where the world was given others by name."""
    check_table(table)
    world = world_of(env)
    if not world or table.spaces:
        if world or table.spaces != spaces_of(env):
            raise InputError(
                "This table was made for other states or actions than this environment has. "
                "Train a new table in this one."
            )
        return None
    settings = _changed(table.settings, world.description.chosen)
    if "col" in table.encoding.parts and not _same_floor_plan(world.maze, table.maze):
        raise InputError(
            "This table was trained on another map. Give the world maze=table.maze, "
            "or train a new table on this one."
        )
    if world.description.arguments["kit"] is None and table.kit.robot_fields:
        raise InputError(
            "This table was trained for your kit, and the world has none. Give the world "
            "kit=table.kit, or kit=Kit() to try the table on a BurgerBot."
        )
    return settings


def entries_of(table: QTable) -> np.ndarray:
    """The table as the firmware gets it: one small integer for each state."""
    check_table(table)
    entries = table.values.argmax(axis=1).astype(np.int64)
    if not table.spaces:
        right = table.values[:, TURN_RIGHT] > table.values[:, TURN_LEFT]
        entries += PREFERS_RIGHT * right + UNVISITED * ~table.visited
    return np.asarray(entries)


def _same_floor_plan(a: Maze, b: Maze) -> bool:
    """Soft boxes count as boxes, so that a table can meet the same map made of cushions."""
    plans = ((str(maze).replace("~", "#"), maze.arguments) for maze in (a, b))
    return a is b or next(plans) == next(plans)


def as_table(table: Any, for_robot: bool = True) -> QTable:
    """Accept a QTable, or a classic dict of dicts."""
    if isinstance(table, Mapping):
        return _filled(QTable(), table)
    if isinstance(getattr(table, "table", None), QTable):
        raise InputError("That is a panel. Give the table that it shows: panel.table.")
    if isinstance(table, gymnasium.Env):
        raise InputError(
            "That is a world, and a table belongs here, as in evaluate(table, world). "
            "Get one from train(world)."
        )
    if not isinstance(table, QTable):
        raise InputError(
            f"Expected a QTable, not {table!r:.60}. Get one from train(world) or QTable.load(path)."
        )
    if for_robot and table.spaces:
        raise InputError("This table is not for the robot. Train one in a GridWorld or a Twin.")
    return table


def choose_action_safe(q_table: QTable | Mapping[Any, Any], state: Any, distance_cm: float) -> str:
    """Return "stop" under 8 cm, and otherwise the greedy action."""
    if too_close(number("distance_cm", distance_cm, -np.inf, np.inf)):
        return "stop"
    if isinstance(q_table, Mapping):  # looking up one state needs no map
        with warnings.catch_warnings(action="ignore"):
            q_table = _filled(QTable(), q_table, CLASSIC)
    return str(as_table(q_table).action(state))
