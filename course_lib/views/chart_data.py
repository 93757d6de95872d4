"""What a chart shows, worked out once for matplotlib and for the live panels."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence, Sized
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib.learning.runs import Evaluation
from course_lib.learning.table import QTable, as_table
from course_lib.refusals import InputError
from course_lib.views.palette import BLUE, SERIES

LETTER = 6.6  # pixels, on average, at the size of a label
BAR_ROW = 28  # pixels
SUCCESS = "success (%), with its 95% interval; simulated"
Range = tuple[float, float]
Series = Mapping[str, tuple[ArrayLike, ArrayLike]]
Score = float | Evaluation | Iterable[float | Evaluation]


def mean_interval(samples: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(mean, low, high) over the first axis, one row a seed: Student's 95% interval."""
    values = np.asarray(samples, float)
    mean, count = values.mean(axis=0), len(values)
    if count < 2:
        return mean, mean, mean
    from scipy.special import stdtrit

    half = stdtrit(count - 1, 0.975) * values.std(axis=0, ddof=1) / math.sqrt(count)
    return mean, mean - half, mean + half


def _span(values: Sequence[ArrayLike], margin: float) -> Range:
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


def _curve(name: str, x: ArrayLike, y: ArrayLike, colour: str, joined: bool) -> Curve:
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


def _is_pair(thing: object) -> bool:
    return np.iterable(thing) and (not isinstance(thing, Sized) or len(thing) == 2)


class Lines:
    def __init__(
        self,
        series: Series,
        title: str = "",
        x_label: str = "",
        y_label: str = "",
        x_range: Range | None = None,
        y_range: Range | None = None,
        dots: Sequence[str] = (),
        marks: Mapping[str, float] | None = None,
        colours: Sequence[str] = SERIES,
        width: float = 440,
        height: float = 290,
    ) -> None:
        if not hasattr(series, "items") or not all(_is_pair(xy) for _, xy in series.items()):
            raise InputError('Give each line a name and a pair (x, y), as {"mine": (xs, ys)}.')
        self.curves = [
            _curve(str(name), x, y, colour, name not in dots)
            for (name, (x, y)), colour in zip(series.items(), cycle(colours))
        ]
        self.title, self.x_label, self.y_label = title, x_label, y_label
        self.x_range = low, high = x_range or _span([c.x for c in self.curves], 0.02)
        self.y_range = y_range or _span([y for c in self.curves for y in c.band or [c.y]], 0.05)
        self.marks = {name: x for name, x in (marks or {}).items() if low <= x <= high}
        self.width, self.height = width, height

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


def training_lines(
    tables: QTable | Collection[QTable], episodes: int | None, width: float, height: float
) -> Lines:
    given = tables if isinstance(tables, Collection) and len(tables) else [tables]
    tables = [as_table(table, for_robot=False) for table in given]
    done = min(len(table.returns) for table in tables)
    episodes = max(episodes or done, 1)
    window = max(1, episodes // 40)
    count = done // window
    has_success = all(len(table.successes) >= done for table in tables)
    scores = (100.0 * table.successes if has_success else table.returns for table in tables)
    means = [score[: count * window].reshape(count, window).mean(axis=1) for score in scores]
    return Lines(
        {"training": (window * np.arange(1, count + 1), means if len(means) > 1 else means[0])},
        title="While training",
        x_label="episode",
        y_label="episodes that succeed (%)" if has_success else "mean return",
        x_range=(0, episodes),
        y_range=(0, 100) if has_success else None,
        width=width,
        height=height,
    )


class Bar(NamedTuple):
    name: str
    mean: float
    low: float
    high: float
    seeds: list[float]
    colour: str

    @property
    def scatter(self) -> np.ndarray:
        """Pixels above or below the bar's middle, so that equal seeds do not hide each other."""
        return np.asarray(12 * (np.arange(len(self.seeds)) * 0.618 % 1) - 6)


def _bar(name: str, score: Score, colour: str) -> Bar:
    if isinstance(score, Evaluation):
        low, high = score.interval
        return Bar(name, 100 * score.success_rate, 100 * low, 100 * high, [], colour)
    scores = score if np.iterable(score) else [score]
    seeds = [100 * s.success_rate if isinstance(s, Evaluation) else s for s in scores]
    if not seeds or not all(hasattr(seed, "__float__") for seed in seeds):
        raise InputError(f"The bar {name!r} needs numbers or evaluations, not {score!r:.60}.")
    mean, low, high = map(float, mean_interval(seeds))
    return Bar(name, mean, low, high, seeds if len(seeds) > 1 else [], colour)


class Bars:
    def __init__(
        self,
        bars: Mapping[str, Score],
        title: str = "",
        x_label: str = SUCCESS,
        x_range: Range | None = (0, 100),
        colours: Sequence[str] = (BLUE,),
        decimals: int = 0,
        width: float = 560,
    ) -> None:
        if not hasattr(bars, "items") or not len(bars):
            raise InputError('Give each bar a name and a value, as {"naive": result}.')
        self.bars = [
            _bar(str(name), score, colour)
            for (name, score), colour in zip(bars.items(), cycle(colours))
        ]
        reach = [value for bar in self.bars for value in (bar.low, bar.high, *bar.seeds)]
        self.title, self.x_label, self.decimals = title, x_label, decimals
        self.x_range = x_range or _span([0, *reach], 0)
        self.width, self.height = width, (34 if title else 10) + BAR_ROW * len(self.bars) + 44

    @property
    def details(self) -> str:
        values = ", ".join(f"{bar.name} {self.figure_of(bar.mean)}" for bar in self.bars)
        return values if self.title else f"{self.x_label}: {values}"

    def figure_of(self, mean: float) -> str:
        nearly_all = self.x_range[1] == 100 and 99.4 < mean < 99.95  # 99.5 is not a clean sweep
        return f"{mean:.{self.decimals or int(nearly_all)}f}"
