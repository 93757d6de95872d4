"""Line and bar charts: matplotlib figures, or quick SVG while a slider is redrawing them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Sized
from itertools import cycle
from typing import Any

import numpy as np

from course_lib.display import is_redrawing
from course_lib.refusals import InputError
from course_lib.views.chart_data import Bars, Lines, bar, curve, span
from course_lib.views.palette import BLUE, SERIES
from course_lib.views.quick_charts import QuickChart


def _chart(data: Lines | Bars, ax: Any) -> Any:
    if ax is None and is_redrawing.get():
        return QuickChart(data)
    from course_lib.views.figures import plot  # importing matplotlib takes half a second

    return plot(data, ax)


def line_chart(
    series: Mapping[str, tuple[Any, Any]],
    *,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    x_range: tuple[float, float] | None = None,
    y_range: tuple[float, float] | None = None,
    dots: Sequence[str] = (),
    marks: Mapping[str, float] | None = None,
    colours: Sequence[str] = SERIES,
    width: float = 440,
    height: float = 290,
    ax: Any = None,
) -> Any:
    """A matplotlib figure. `series` maps a name to (x, y); a y with one row a seed gets a 95% band.

    Series named in `dots` are not joined up. `marks` are labelled upright lines at these x.
    `ax` draws into axes of your own.
    """
    pairs = [pair for _, pair in series.items()] if hasattr(series, "items") else [()]
    if not all(
        np.iterable(pair) and (not isinstance(pair, Sized) or len(pair) == 2) for pair in pairs
    ):
        raise InputError('Give each line a name and a pair (x, y), as {"mine": (xs, ys)}.')
    curves = [
        curve(str(name), x, y, colour, name not in dots)
        for (name, (x, y)), colour in zip(series.items(), cycle(colours))
    ]
    x_range = x_range or span([c.x for c in curves], 0.02)
    y_range = y_range or span([y for c in curves for y in c.band or [c.y]], 0.05)
    marks = {name: x for name, x in (marks or {}).items() if x_range[0] <= x <= x_range[1]}
    data = Lines(curves, title, x_label, y_label, x_range, y_range, marks, width, height)
    return _chart(data, ax)


def bar_chart(
    bars: Mapping[str, Any],
    *,
    title: str = "",
    x_label: str = "success (%), with its 95% interval; simulated",
    x_range: tuple[float, float] | None = (0, 100),
    colours: Sequence[str] = (BLUE,),
    decimals: int = 0,
    width: float = 560,
    ax: Any = None,
) -> Any:
    """A matplotlib figure. A bar is an Evaluation, a number, or a list of either, one a seed.

    Evaluations are drawn in percent. A list gets its mean, a 95% interval and a dot a seed.
    `ax` draws into axes of your own.
    """
    if not hasattr(bars, "items"):
        raise InputError('Give each bar a name, as bar_chart({"naive": result}).')
    rows = [bar(*item, colour) for item, colour in zip(bars.items(), cycle(colours))]
    if not rows:
        raise InputError('bar_chart needs one or more bars, such as {"naive": 42}.')
    x_range = x_range or span([0, *(v for b in rows for v in (b.mean, b.low, b.high, b.seeds))], 0)
    return _chart(Bars(rows, title, x_label, x_range, decimals, width), ax)
