"""A learner's policy function, in the form that the evaluator and the board take."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arguments import whole
from course_lib.learning.gym_loop import GymLoop
from course_lib.learning.table import QTable, as_table
from course_lib.refusals import InputError
from course_lib.worlds.world import action_number
from firmware.brain.choosing import UNVISITED

Policy = Callable[[Any], Any]
ACTION = "The action that your policy returns"
CHECKS = 2000  # questions asked again, so that a random policy shows itself even in three states


def _entry(policy: Policy, table: QTable, row: int) -> int:
    try:
        action = policy(row)
    except (TypeError, LookupError) as error:
        raise InputError(
            f"Your policy failed in state {row} ({type(error).__name__}: {error}). It is given "
            f"the state's number, and world.states[{row}] is {table.states[row]}. Return None "
            "for a state that it knows nothing about."
        ) from error
    return UNVISITED if action is None else action_number(action, ACTION)


def asking(policy: Policy, table: QTable) -> Callable[[GymLoop, Any], int]:
    """Stands in for looking up a table's entry. The policy sees only what its episodes show."""

    def choose(loop: GymLoop, _: Any) -> int:
        if not table.spaces:
            return _entry(policy, table, loop.state)
        seen, actions = loop.observation, table.spaces.actions
        if isinstance(seen, np.ndarray) and seen.ndim < 2:  # so that it can be a dict's key
            seen = tuple(seen.tolist()) if seen.size > 1 else seen.item()
        action = np.asarray(policy(seen)).tolist()
        return actions.index(whole(ACTION, action, actions[0], actions[-1]))

    return choose


def tabulate(policy: Policy, world: Any) -> QTable:
    """A table whose greedy action is the policy's. Cells that hold a box are not asked about."""
    table = as_table(QTable(world))
    rows = np.flatnonzero(table.possible).tolist()
    entries = {row: _entry(policy, table, row) for row in rows}
    # Again, and in other orders, so that chance or memory shows itself.
    again = rows * max(CHECKS // len(rows), 2)
    random.Random(0).shuffle(again)
    for row in again:
        if _entry(policy, table, row) != entries[row]:
            raise InputError(
                f"Your policy gave two different actions in state {row}, and a board holds one "
                "for each state. Switch its exploration off, and let it keep no memory."
            )
    for row, entry in entries.items():
        if entry != UNVISITED:
            table.values[row, entry] = 1
    return table
