import operator
from itertools import accumulate, count

import numpy as np


def alarm(add=lambda total, x: max(0, total + x), reached=operator.ge, first=0):
    def answer(evidence, level):
        totals = list(accumulate(evidence, add, initial=0))[1:]
        return next((i for i, total in enumerate(totals, first) if reached(total, level)), -1)

    return answer


def level(reached=operator.ge, within=operator.le):
    return lambda peaks, budget: next(
        (n for n in range(1, 999) if within(np.mean(reached(peaks, n)), budget)), 999
    )


def first(flags):
    return int(flags.argmax()) if flags.any() else -1


def moving_median(size=np.abs, window=15):
    def answer(normal, flight):
        windows = np.lib.stride_tricks.sliding_window_view(flight, window)
        spread = 1.5 * np.median(abs(normal - np.median(normal)))
        at = first(size(np.median(windows, axis=1) - np.median(normal)) > 1.4 * spread)
        return at + window - 1 if at >= 0 else -1

    return answer


def cheapest(weights):
    def answer(sound, leaking, *terms):
        tried = np.linspace(min(sound.min(), leaking.min()), leaking.max() + sound.std(), 3000)
        calls, leaks = (sound[:, None] >= tried).mean(0), (leaking[:, None] < tried).mean(0)
        return tried[np.dot(weights(*terms), [calls, leaks]).argmin()]

    return answer


WRONG = {
    "15.4": [
        (lambda n, f: first(abs(f - n.mean()) > 3 * n.std()), "healthy flights"),
        (moving_median(np.positive), "current falls"),
        (moving_median(window=101), "within 30"),
        (lambda n, f: -1, "current rises"),
    ],
    "15.5": [
        (cheapest(lambda share, call, leak: (call, leak)), "`leak_share`"),
        (cheapest(lambda share, call, leak: (1 - share, share)), "its own price"),
    ],
    "15.1": [
        (alarm(add=operator.add), "below zero"),
        (alarm(add=lambda total, x: total + max(x, 0)), "Stray odd pings"),
        (alarm(add=lambda total, x: total + x if x > 0 else 0), "wipe it out"),
        (alarm(reached=operator.gt), "`>=`"),
        (alarm(first=1), "one ping late"),
    ],
    "15.2": [
        (level(reached=operator.gt), "equal to the level"),
        (level(within=operator.lt), "equal to the budget"),
        (lambda peaks, budget: int(peaks.max()) + 1, "A lower level"),
        (lambda peaks, budget: np.quantile(peaks, 1 - budget), "whole number"),
    ],
}
ALSO_RIGHT = {
    "15.4": [moving_median()],
    "15.5": [cheapest(lambda share, call, leak: ((1 - share) * call, share * leak))],
    "15.1": [alarm()],
    "15.2": [level(), lambda p, b: next(n for n in count(1.0) if sum(p >= n) <= b * len(p))],
}
