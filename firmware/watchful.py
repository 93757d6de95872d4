"""What a push puts around a learner's function, so that every call ends soon with two duties."""

import time
from math import isfinite

from brain.pilot import duties_of

LONGEST_RANGE = 10_000
GRACE_MS = 100  # that a call may take beyond its period
_started_us, _limit_us = time.ticks_us(), 0


class TooSlow(BaseException):
    pass


STOPS = KeyboardInterrupt, MemoryError, TooSlow  # no `except` of the learner's catches these


def start_call(period_ms: float) -> None:
    global _started_us, _limit_us
    _started_us, _limit_us = time.ticks_us(), int(1000 * (period_ms + GRACE_MS))


def tick() -> bool:
    """The push puts this at the top of every loop and function."""
    if time.ticks_diff(time.ticks_us(), _started_us) > _limit_us:
        raise TooSlow(f"one call took over {_limit_us // 1000} ms, as if a loop never ends")
    return True


def duties(answer: tuple) -> tuple[float, float]:
    """The push puts this around what the function returns, so that a fault has a line."""
    left, right = duties_of(answer)
    if not (isfinite(left) and isfinite(right)):
        raise ValueError(f"a duty must be a finite number, and these are {left} and {right}")
    return left, right


def short_range(*limits: int) -> range:
    """`sum(range(10**9))` would loop in C, where not even a timer can cut the motors."""
    if len(range(*limits)) > LONGEST_RANGE:
        raise ValueError(f"on a board, a range holds {LONGEST_RANGE} numbers at most")
    return range(*limits)


def silent(*_: object, **__: object) -> None:
    """Stands in for `print`, which can stall a board while its wheels turn."""
