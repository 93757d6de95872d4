"""The states and actions of a Gymnasium environment that is not one of the course's worlds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from course_lib.refusals import InputError
from course_lib.worlds.encoding import Encoding

MAX_STATES = 1_000_000


class Spaces(NamedTuple):
    parts: tuple[range, ...]
    actions: range

    @property
    def encoding(self) -> Encoding:
        return Encoding({f"part {index}": values for index, values in enumerate(self.parts)})


def _by_key(parts: Any) -> list[Any]:
    return [parts[key] for key in sorted(parts.keys(), key=str)]


def _ranges(space: Any) -> list[range]:
    """The values of each whole number in a space, in the order of `flattened`."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        inside = _by_key(space) if isinstance(space, spaces.Dict) else space
        return [values for part in inside for values in _ranges(part)]
    if isinstance(space, spaces.Discrete):
        low, high = space.start, space.start + space.n - 1
    elif isinstance(space, spaces.MultiDiscrete):
        low, high = space.start, space.start + space.nvec - 1
    elif isinstance(space, spaces.MultiBinary):
        low, high = np.zeros(space.shape, int), np.ones(space.shape, int)
    elif isinstance(space, spaces.Box) and space.low.dtype.kind in "iub" and space.is_bounded():
        low, high = space.low, space.high
    else:
        raise InputError(
            f"A Q-table needs discrete states and actions, and {space!r:.60} is not. Wrap the "
            "environment so that it puts them into bins."
        )
    return [range(a, b + 1) for a, b in zip(flattened(low), flattened(high), strict=True)]


def flattened(observation: Any) -> list[Any]:
    """An observation's numbers. A dict's come in the order of its sorted keys."""
    if isinstance(observation, Mapping):
        observation = _by_key(observation)
    if isinstance(observation, tuple | list):
        return [number for part in observation for number in flattened(part)]
    return [observation] if type(observation) is int else np.ravel(observation).tolist()


def spaces_of(env: Any) -> Spaces:
    parts = _ranges(env.observation_space)
    if not isinstance(env.action_space, spaces.Discrete):
        raise InputError("A Q-table needs a Discrete action space. Wrap the environment in one.")
    if sum(np.log2(float(part.stop - part.start)) for part in parts) > np.log2(MAX_STATES) + 1e-9:
        raise InputError(f"This environment has over {MAX_STATES:,} states. Use coarser ones.")
    return Spaces(tuple(parts), _ranges(env.action_space)[0])
