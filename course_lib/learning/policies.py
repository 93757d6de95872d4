"""A learner's policy function, in the form that the evaluator and the board take."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arguments import whole
from course_lib.learning.table import QTable
from course_lib.refusals import InputError
from course_lib.worlds.world import action_number
from firmware.brain.choosing import UNVISITED

Policy = Callable[[Any], Any]
CHECKS = 2000  # questions asked again, so that a random policy shows itself even in three states


class Chooser:
    """Looks like a table's entries, but asks the policy each time."""

    def __init__(self, policy: Policy, table: QTable) -> None:
        self._policy, self._spaces, self._states = policy, table.spaces, table.encoding.states

    def __getitem__(self, row: int) -> int:
        name = "The action that your policy returns"
        if self._spaces:
            state, actions = self._states[row], self._spaces.actions
            action = self._policy(state if len(state) > 1 else state[0])
            return actions.index(whole(name, np.asarray(action).tolist(), actions[0], actions[-1]))
        try:
            action = self._policy(row)
        except (TypeError, LookupError) as error:
            raise InputError(
                f"Your policy failed in state {row} ({type(error).__name__}: {error}). It is given "
                f"the state's number, and world.states[{row}] is {self._states[row]}. Return None "
                "for a state that it knows nothing about."
            ) from error
        return UNVISITED if action is None else action_number(action, name)


def tabulate(policy: Policy, world: Any) -> QTable:
    """A table whose greedy action is the policy's. Cells that hold a box are not asked about."""
    table = QTable(world)
    chooser, rows = Chooser(policy, table), np.flatnonzero(table.possible).tolist()
    entries = [chooser[row] for row in rows]
    repeats = range(max(CHECKS // len(rows), 1))
    for row, entry in zip(rows, entries, strict=True):
        if any(chooser[row] != entry for _ in repeats):
            raise InputError(
                f"Your policy gave two different actions in state {row}, and a board holds one "
                "for each state. Switch its exploration off."
            )
        if entry != UNVISITED:
            table.values[row, entry] = 1
    return table
