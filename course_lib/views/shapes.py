"""What a picture is made of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from course_lib.views.canvas import Picture

Point = tuple[float, float]


class Shape(NamedTuple):
    points: Sequence[Point]
    fill: str | None
    stroke: str | None
    width: float
    opacity: float
    closed: bool
    reveal: tuple[Sequence[float], float] | None = None  # (each point's second, loop seconds)


class Label(NamedTuple):
    x: float
    y: float
    text: str
    size: float
    colour: str
    anchor: str
    bold: bool


class Inset(NamedTuple):
    """Another picture, at a pose (x, y, degrees clockwise) or moving through several."""

    picture: Picture
    poses: Sequence[tuple[float, float, float]]
    seconds: Sequence[float] = ()
    loop_s: float = 0.0
    hidden_until_s: float = 0.0


class Bitmap(NamedTuple):
    """A matplotlib figure as it looked, at twice this size so that it stays sharp."""

    png: bytes
    width: float
    height: float
