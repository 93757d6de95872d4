"""Line and bar charts, as matplotlib figures in the course's style."""

from __future__ import annotations

import textwrap
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from course_lib.learning.table import QTable
from course_lib.views.canvas import bundle_of
from course_lib.views.chart_data import (
    BAR_ROW,
    LETTER,
    SUCCESS,
    Bars,
    Lines,
    Range,
    Score,
    Series,
    training_lines,
)
from course_lib.views.palette import BLUE, FAINT, GREY, INK, SERIES, STYLE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

DPI = 100
POINT = 72 / DPI  # in a pixel
POINTS = "offset points"


def _plot_lines(ax: Axes, data: Lines) -> None:
    for curve in data.curves:
        if curve.band:
            ax.fill_between(curve.x, *curve.band, color=curve.colour, alpha=0.18, linewidth=0)
        ax.plot(
            curve.x,
            curve.y,
            color=curve.colour,
            label=curve.name,
            linestyle="-" if curve.joined else "",
            marker="o" if curve.dot_radius else "",
            markersize=2 * curve.dot_radius * POINT,
            markeredgewidth=0,
        )
    # A hair of room, so that a curve along 0% or 100% is not cut in half.
    room = 0.015 * (data.y_range[1] - data.y_range[0])
    ax.set(xlim=data.x_range, ylim=(data.y_range[0] - room, data.y_range[1] + room))
    ax.set(
        xlabel=data.x_label,
        ylabel=textwrap.fill(data.y_label, max(int((data.height - 50) / LETTER), 8)),
    )
    ax.locator_params("y", nbins=6, steps=[1, 2, 2.5, 5, 10])
    for name, x in data.marks.items():
        side, up = data.mark_label(name, data.width - 70, data.height - 100)
        ax.axvline(x, color=GREY, linewidth=POINT)
        at, align = (x, up / (data.height - 100)), "left" if side > 0 else "right"
        ax.annotate(
            name, at, (3 * side, 0), ("data", "axes fraction"), POINTS, ha=align, va="center"
        )


def _plot_bars(ax: Axes, data: Bars) -> None:
    rows, means = range(len(data.bars)), [bar.mean for bar in data.bars]
    ax.barh(rows, means, 0.64, color=[bar.colour for bar in data.bars], alpha=0.6)
    for row, bar in enumerate(data.bars):
        if bar.seeds:
            heights = row + bar.scatter / BAR_ROW
            inside = all(min(data.x_range) <= seed <= max(data.x_range) for seed in bar.seeds)
            dots = ax.scatter(bar.seeds, heights, 9, INK, alpha=0.45, linewidth=0, zorder=2)
            dots.set(clip_on=not inside, in_layout=False)
        if bar.high > bar.low:
            reach = np.maximum([[bar.mean - bar.low], [bar.high - bar.mean]], 0)
            ax.errorbar(bar.mean, row, xerr=reach, color=INK, linewidth=1.1, capsize=3)
        text, edge = data.figure_of(bar.mean), ax.get_yaxis_transform()
        ax.annotate(text, (1, row), (8, 0), edge, POINTS, va="center", weight="bold")
    ax.set_yticks(rows, [bar.name for bar in data.bars], color=INK, size="medium")
    ax.set(xlim=data.x_range, ylim=(len(rows) - 0.5, -0.5), xlabel=data.x_label)
    ax.grid(False, axis="y")
    ax.grid(True, axis="x")


def _legend_columns(data: Lines) -> int:
    widths = [36 + LETTER * len(curve.name) for curve in data.curves]
    fits = (
        count
        for count in range(len(widths), 0, -1)
        if sum(max(part) for part in np.array_split(widths, count)) < data.width - 60
    )
    return next(fits, 1)


def _plot(data: Lines | Bars, ax: Axes | None) -> Figure:
    import matplotlib.figure  # which takes half a second, and many lessons start without it

    with matplotlib.rc_context(STYLE | {"text.parse_math": False}):  # type: ignore[arg-type]
        own = ax is None
        if ax is None:
            figure = matplotlib.figure.Figure((data.width / DPI, data.height / DPI), DPI)
            figure.set_label(data.details)
            # Without pyplot, a notebook does not know how to show a figure. This adds alt text too.
            vars(figure)["_repr_mimebundle_"] = partial(bundle_of, figure)
            ax = figure.add_subplot()
        if isinstance(data, Bars):
            _plot_bars(ax, data)
        else:
            _plot_lines(ax, data)
        if not own:
            ax.set_title(data.title)
        elif data.title:  # from the figure's edge, as long bar names leave the axes narrow
            ax.figure.suptitle(data.title, x=12 / data.width, ha="left")
        if isinstance(data, Lines) and len(data.curves) > 1:
            above = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": _legend_columns(data)}
            ax.legend(**above if own else {})
        elif own and LETTER * len(data.x_label) > 0.6 * data.width:
            ax.xaxis.label.set(x=1, ha="right")
        # Ticks are made when the figure is drawn, by which time the style has gone.
        ax.tick_params(length=0, grid_color=FAINT)
    return ax.get_figure(root=True)  # type: ignore[return-value]


def line_chart(
    series: Series,
    *,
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
    ax: Axes | None = None,
) -> Figure:
    """A matplotlib figure. `series` maps a name to (x, y); a y with one row a seed gets a 95% band.

    Series named in `dots` are not joined up. `marks` are labelled upright lines at these x.
    `ax` draws into axes of your own.
    """
    labels, ranges = (title, x_label, y_label), (x_range, y_range)
    return _plot(Lines(series, *labels, *ranges, dots, marks, colours, width, height), ax)


def bar_chart(
    bars: Mapping[str, Score],
    *,
    title: str = "",
    x_label: str = SUCCESS,
    x_range: Range | None = (0, 100),
    colours: Sequence[str] = (BLUE,),
    decimals: int = 0,
    width: float = 560,
    ax: Axes | None = None,
) -> Figure:
    """A matplotlib figure. A bar is an Evaluation, a number, or a list of either, one a seed.

    Evaluations are drawn in percent. A list gets its mean, a 95% interval and a dot a seed.
    `ax` draws into axes of your own.
    """
    return _plot(Bars(bars, title, x_label, x_range, colours, decimals, width), ax)


def learning_curve(
    tables: QTable | Collection[QTable],
    episodes: int | None = None,
    width: float = 360,
    height: float = 250,
) -> Figure:
    """The share of training episodes that succeeded, or their return where nothing is a success.

    Several tables get a 95% band.
    """
    return _plot(training_lines(tables, episodes, width, height), None)
