"""A check's cases: the same for every learner, and then unseen ones for the class grader."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

Number = TypeVar("Number", int, float)
T = TypeVar("T")


class Remark(NamedTuple):
    text: str
    warning: bool


@dataclass
class Round:
    """One pass through an exercise's parts. With no `secret`, it has the cases that all can see."""

    secret: str = ""
    varies: bool = False  # would another secret give other cases?
    remarks: list[Remark] = field(default_factory=list)
    results: dict[Callable[..., Any], Any] = field(default_factory=dict)


current: ContextVar[Round] = ContextVar("round")


def _source(*key: object) -> random.Random | None:
    now = current.get(Round())
    now.varies = True
    return random.Random(repr((now.secret, key))) if now.secret else None


def seeded(seed: int | list[int]) -> np.random.Generator:
    """`np.random.default_rng(seed)`, or another stream in an unseen round."""
    source = _source(seed)
    return np.random.default_rng(source.getrandbits(64) if source else seed)


def varied(value: Number, low: Number, high: Number) -> Number:
    """`value`, or in an unseen round another number of its type, from `low` to `high` inclusive.

    Within a round, the same arguments give the same number.
    """
    source = _source(value, low, high)
    if source is None:
        return value
    if not isinstance(value, int):
        return source.uniform(low, high)
    skips = low <= value <= high
    other = source.randint(int(low), int(high) - skips)
    return other + (skips and other >= value)


def shared(trial: Callable[[Any], T]) -> Callable[[Any], T]:
    """Decorates a slow `trial(answer)`, so that the parts of a round share one run of it."""

    @functools.wraps(trial)
    def once(answer: Any) -> T:
        results = current.get(Round()).results
        if trial not in results:
            try:
                results[trial] = trial(answer)
            except (Exception, SystemExit) as error:
                results[trial] = error
        if isinstance(results[trial], BaseException):
            raise results[trial]
        return results[trial]

    return once
