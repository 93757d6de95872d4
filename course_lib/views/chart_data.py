"""What a chart shows, worked out once for both ways of drawing it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from course_lib.learning.runs import Evaluation
from course_lib.refusals import InputError

LETTER = 6.6  # pixels, on average, at the size of a label
BAR_ROW = 28  # pixels


def mean_interval(samples: Any) -> tuple[Any, Any, Any]:
    """(mean, low, high) over the first axis, one row a seed: Student's 95% interval."""
    values = np.asarray(samples, float)
    mean, count = values.mean(axis=0), len(values)
    if count < 2:
        return mean, mean, mean
    from scipy.special import stdtrit

    half = stdtrit(count - 1, 0.975) * values.std(axis=0, ddof=1) / math.sqrt(count)
    return mean, mean - half, mean + half


def span(values: Sequence[Any], margin: float) -> tuple[float, float]:
    flat = np.concatenate([np.ravel(v) for v in values] or [np.zeros(0)])
    flat = flat[np.isfinite(flat)]
    low, high = (float(flat.min()), float(flat.max())) if len(flat) else (0.0, 1.0)
    wide = high - low > 1e-9 * max(1, abs(high))
    pad = margin * (high - low) if wide else max(0.5, abs(high) / 10)
    return low - pad, high + pad


class Curve(NamedTuple):
    name: str
    x: np.ndarray
    y: np.ndarray
    band: tuple[np.ndarray, np.ndarray] | None
    colour: str
    joined: bool

    @property
    def dot_radius(self) -> float:
        return 0 if self.joined and len(self.x) > 12 else 3 if len(self.x) < 100 else 2


def curve(name: str, x: Any, y: Any, colour: str, joined: bool) -> Curve:
    x, y = np.asarray(x, float), np.asarray(y, float)
    if y.shape[-1:] != x.shape or y.ndim > 2:
        raise InputError(
            f"The series {name!r} has x of shape {x.shape} and y of shape {y.shape}. Give one y "
            "for each x, or a row of them for each seed."
        )
    if y.ndim < 2:
        return Curve(name, np.atleast_1d(x), np.atleast_1d(y), None, colour, joined)
    mean, low, high = mean_interval(y)
    return Curve(name, x, mean, (low, high), colour, joined)


@dataclass(frozen=True)
class Lines:
    curves: list[Curve]
    title: str
    x_label: str
    y_label: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    marks: Mapping[str, float]
    width: float
    height: float

    @property
    def about(self) -> str:
        return self.title or f"{self.y_label} against {self.x_label}"

    @property
    def details(self) -> str:
        axes = " against ".join(filter(None, (self.y_label, self.x_label)))
        names = ", ".join(curve.name for curve in self.curves) * (len(self.curves) > 1)
        return ", for ".join(filter(None, (axes, names)))

    def mark_label(self, name: str, width: float, height: float) -> tuple[int, float]:
        """(side, pixels up) at which no curve runs through it, in a plot of this size."""
        (x0, x1), (y0, y1), x = self.x_range, self.y_range, self.marks[name]
        length = LETTER * len(name) * (x1 - x0) / width
        side = -1 if (x + length - x0) / (x1 - x0) > 1 else 1
        across, heights = np.linspace(x, x + side * length, 40), []
        for line in (line for line in self.curves if len(line.x)):
            order = np.argsort(line.x)
            y = np.interp(across, line.x[order], line.y[order], np.nan, np.nan)
            heights.append(np.clip((y - y0) / (y1 - y0), 0, 1) * height)
        rows = range(9 + 13 * list(self.marks).index(name), int(height), 13)
        clear = (row for row in rows if not any((abs(h - row) < 8).any() for h in heights))
        return side, next(clear, rows.start)


class Bar(NamedTuple):
    name: str
    mean: float
    low: float
    high: float
    seeds: list[float]
    colour: str


def bar(name: str, value: Any, colour: str) -> Bar:
    if isinstance(value, Evaluation):
        low, high = value.interval
        return Bar(str(name), 100 * value.success_rate, 100 * low, 100 * high, [], colour)
    values = value if np.iterable(value) else [value]
    seeds = [100 * v.success_rate if isinstance(v, Evaluation) else v for v in values]
    if not all(hasattr(seed, "__float__") for seed in seeds):
        raise InputError(f"The bar {name!r} needs numbers or evaluations, not {value!r:.60}.")
    return Bar(str(name), *mean_interval(seeds), seeds if len(seeds) > 1 else [], colour)


def scatter(count: int) -> np.ndarray:
    """Pixels above or below the middle of a bar, so that equal seeds do not hide each other."""
    return np.asarray(12 * (np.arange(count) * 0.618 % 1) - 6)


@dataclass(frozen=True)
class Bars:
    bars: list[Bar]
    title: str
    x_label: str
    x_range: tuple[float, float]
    decimals: int
    width: float

    @property
    def about(self) -> str:
        return self.title or self.x_label

    @property
    def details(self) -> str:
        return ", ".join(f"{bar.name} {self.figure_of(bar.mean)}" for bar in self.bars)

    @property
    def height(self) -> float:
        return (34 if self.title else 10) + BAR_ROW * len(self.bars) + 44

    def figure_of(self, mean: float) -> str:
        nearly_all = self.x_range[1] == 100 and 99.4 < mean < 99.95  # 99.5 is not a clean sweep
        return f"{mean:.{self.decimals or int(nearly_all)}f}"
