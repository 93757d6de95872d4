"""A check's cases: the same for every learner, and then unseen ones for the class grader."""

from __future__ import annotations

import contextlib
import functools
import random
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

Number = TypeVar("Number", int, float)
T = TypeVar("T")
MOST_DECOYS = 12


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


class _Enough(BaseException):
    """Not an Exception, which a part might expect of its answer."""


def after_decoys(part: Callable[[Any], None]) -> Callable[[Any], None]:
    """The part, three times, each time after a secret number of calls whose results do not count.

    An answer that recites its results in the order of the cases loses its place.
    """

    def test(answer: Any) -> None:
        source = random.Random(current.get().secret + part.__name__)
        for _ in range(3):
            _call_and_abandon(part, answer, source.randint(1, MOST_DECOYS), str(source.random()))
            part(answer)

    return test


def _call_and_abandon(part: Callable[[Any], None], answer: Any, calls: int, secret: str) -> None:
    left = iter(range(calls))

    def counted(*arguments: Any, **options: Any) -> Any:
        if next(left, None) is None:
            raise _Enough
        return answer(*arguments, **options)

    for number in range(calls):
        token = current.set(Round(f"{secret} {number}"))
        with contextlib.suppress(Exception, SystemExit, _Enough):
            part(counted)
        current.reset(token)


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
