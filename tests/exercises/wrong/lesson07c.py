import numpy as np


def history(readings, memory, ticks, order=1, blank=False):
    rows = memory.setdefault("rows", [[0] * len(readings) if blank else readings] * ticks)
    rows.append(readings)
    return [n for row in rows[-ticks:][::order] for n in row]


def quantize(weights, levels, size=np.abs, whole=np.rint):
    scale = size(weights).max() / levels
    return whole(weights / scale).astype(int), scale


def estimate(weights, score, spread, nudges, back=1, over=2):
    up, down = score(weights + spread * nudges), score(weights - back * spread * nudges)
    return np.mean(
        [(a - b) / (over * spread) * n for a, b, n in zip(up, down, nudges, strict=True)], axis=0
    )


WRONG = {
    "07c.1": [
        (lambda *given: history(*given, order=-1), "newest last"),
        (lambda *given: history(*given, blank=True), "Start with copies"),
    ],
    "07c.2": [
        (lambda *given: quantize(*given, size=np.array), "whatever its sign"),
        (lambda *given: quantize(*given, whole=np.trunc), "nearest level"),
    ],
    "07c.3": [
        (lambda *given: estimate(*given, back=0, over=1), "both ways"),
        (lambda *given: estimate(*given, over=1), "2 * spread"),
        (lambda *given: -estimate(*given), "downhill"),
    ],
}
ALSO_RIGHT = {"07c.1": [history], "07c.2": [quantize], "07c.3": [estimate]}
