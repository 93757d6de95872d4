"""A file's states and their values, checked and put into arrays."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from course_lib.arguments import number, one_of, whole
from course_lib.learning.spaces import Spaces
from course_lib.refusals import InputError
from course_lib.worlds.encoding import State
from firmware.brain.controller import ACTIONS


def state_of(key: Any) -> State:
    """Read "(0, 0, 'east', 'far')" as its words and numbers. Nothing is evaluated."""
    words = re.findall(r"-?\w+(?:\.\d+)?", str(key).lower())
    return tuple(int(word) if re.fullmatch(r"-?[0-9]{1,6}", word) else word for word in words)


def _by_action(key: Any, row: Any, actions: Sequence[Any]) -> list[Any]:
    if isinstance(row, Mapping) and actions is ACTIONS:
        named = {re.sub(r"[\s-]+", "_", str(name).strip().lower()): v for name, v in row.items()}
        for name in named:
            one_of(f"An action of state {key}", name, ACTIONS)
        if missing := [action for action in ACTIONS if action not in named]:
            raise InputError(f'state {key} has no "{missing[0]}". Add it, with 0 if it is unknown.')
        return [named[action] for action in ACTIONS]
    if not isinstance(row, list | tuple | np.ndarray) or len(row) != len(actions):
        raise InputError(f"state {key} needs a number for each of {', '.join(map(str, actions))}.")
    return list(row)


def to_arrays(
    rows: Mapping[Any, tuple[Any, Any]],
    settings: Any,
    maze: Any,
    spaces: Spaces | None = None,
    hint: str = "",
) -> dict[str, Any]:
    encoding, actions = (
        (spaces.encoding, spaces.actions) if spaces else (settings.encoding(maze), ACTIONS)
    )
    values = np.zeros((encoding.size, len(actions)))
    visits, seen = np.zeros(values.shape, np.int64), set()
    for key, (row, counts) in rows.items():
        try:
            index = encoding.row(state := state_of(key))
        except KeyError:
            where = "of this table" if spaces else "on this table's {}x{} map".format(*maze.shape)
            raise InputError(
                f"{key!r:.80} is not a state {where}. "
                f"A state looks like {encoding.states[0]}. {hint or 'Mend or remove it.'}"
            ) from None
        if state in seen:
            raise InputError(f"state {state} appears twice. Keep one of them.")
        seen.add(state)
        name = f"Each value of state {state}"
        values[index] = [number(name, v, -1e300, 1e300) for v in _by_action(key, row, actions)]
        visits[index] = [
            whole("A visit count", n, 0, 2**62) for n in _by_action(key, counts, actions)
        ]
    return {
        "settings": settings,
        "maze": maze,
        "spaces": spaces,
        "values": values,
        "visits": visits,
    }
