"""What the states are, and which row of a table each one has."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from course_lib.refusals import briefly
from firmware.brain.controller import (
    ACTION,
    ACTIONS,
    BAND,
    COL,
    HEADING,
    HEADINGS,
    LAST_ACTION,
    LAST_BAND,
    ROW,
)

State = tuple[int | str, ...]
OFFSET, DRIFT = 2, 3  # the road game's features

# Each kind of state: its parts, slowest first, and the feature that holds each part.
STATE_KINDS = {
    "pose": {"row": ROW, "col": COL, "heading": HEADING, "band": BAND},
    "heading": {"heading": HEADING, "band": BAND},
    "band": {"band": BAND},
    "memory": {"band": BAND, "band_before": LAST_BAND, "last": ACTION, "before_last": LAST_ACTION},
    "road": {"offset": OFFSET, "drift": DRIFT, "last": ACTION, "before_last": LAST_ACTION},
}


class Encoding:
    """States are counted like the digits of a number, with the last part changing fastest."""

    def __init__(self, parts: Mapping[Any, Sequence[int | str]]) -> None:
        self.parts = dict(parts)
        self.shape = tuple(map(len, parts.values()))
        self.size = math.prod(self.shape)
        self.strides = {name: math.prod(self.shape[i + 1 :]) for i, name in enumerate(parts)}

    @cached_property
    def states(self) -> tuple[State, ...]:
        return tuple(product(*self.parts.values()))

    def row(self, state: Any) -> int:
        """The row of a state, given as its parts. Raises a KeyError that shows a valid one."""
        given = state if isinstance(state, tuple | list) else (state,)
        words = [part.strip().lower() if isinstance(part, str) else part for part in given]
        try:
            digits = zip(words, self.parts.items(), strict=True)
            return sum(values.index(word) * self.strides[name] for word, (name, values) in digits)
        except ValueError:
            example = tuple(values[0] for values in self.parts.values())
            raise briefly(
                KeyError(
                    f"{state!r:.80} is not a state of this table. A state is "
                    f"({', '.join(map(str, self.parts))}), such as {example}."
                )
            ) from None

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoding, (self.parts,)


@lru_cache(maxsize=16)
def encoding_of(kind: str, bands: tuple[str, ...], shape: tuple[int, int]) -> Encoding:
    values: dict[str, Sequence[int | str]] = {
        "row": range(shape[0]),
        "col": range(shape[1]),
        "heading": HEADINGS,
        "band": bands,
        "band_before": bands,
        "last": ACTIONS,
        "before_last": ACTIONS,
        "offset": range(9),
        "drift": range(5),
    }
    return Encoding({name: values[name] for name in STATE_KINDS[kind]})
