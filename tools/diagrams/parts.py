"""The shapes that diagrams share. Coordinates are pixels from the top left."""

from __future__ import annotations

import math
from collections.abc import Sequence

from course_lib.views import Picture
from course_lib.views.palette import BLUE, FAINT, GREY, INK, PAPER, mix
from course_lib.views.shapes import Point

TEXT = 13  # the smallest that reads well at a notebook's width is 12


def tint(colour: str) -> str:
    return mix(colour, PAPER, 0.85)


def words(
    picture: Picture,
    x: float,
    y: float,
    text: str,
    colour: str = INK,
    anchor: str = "middle",
    bold: bool = False,
    size: float = TEXT,
) -> None:
    """Lines of text, centred on `y`. With `bold`, the first line is a heading."""
    lines = text.split("\n")
    for index, line in enumerate(lines):
        down = 1.35 * size * (index - (len(lines) - 1) / 2)
        picture.text(x, y + down, line, size, colour, anchor, bold and index == 0)


def box(
    picture: Picture, x: float, y: float, w: float, h: float, text: str, colour: str = BLUE
) -> None:
    """Centred on (x, y). The first line of its text is bold."""
    picture.rect(x - w / 2, y - h / 2, w, h, tint(colour), stroke=colour, width=1.5)
    words(picture, x, y, text, bold=True)


def _head(picture: Picture, tail: Point, tip: Point, colour: str) -> None:
    back = math.atan2(tail[1] - tip[1], tail[0] - tip[0])
    wings = [
        (tip[0] + 10 * math.cos(a), tip[1] + 10 * math.sin(a)) for a in (back - 0.4, back + 0.4)
    ]
    picture.polygon([tip, *wings], colour, colour)


def arrow(picture: Picture, points: Sequence[Point], colour: str = INK, both: bool = False) -> None:
    picture.line(points, colour, 1.8)
    _head(picture, points[-2], points[-1], colour)
    if both:
        _head(picture, points[1], points[0], colour)


def dashed(picture: Picture, start: Point, end: Point, colour: str = GREY) -> None:
    pieces = 2 * max(round(math.dist(start, end) / 10), 1) + 1
    across, down = ((b - a) / pieces for a, b in zip(start, end, strict=True))
    for n in range(0, pieces, 2):
        picture.line(
            [(start[0] + k * across, start[1] + k * down) for k in (n, n + 1)], colour, 1.3
        )


def arc(x: float, y: float, radius: float, start_deg: float, end_deg: float) -> list[Point]:
    """Points for a line or an arrow. Angles run anticlockwise from east."""
    turns = (math.radians(start_deg + (end_deg - start_deg) * n / 32) for n in range(33))
    return [(x + radius * math.cos(a), y - radius * math.sin(a)) for a in turns]


def wall(picture: Picture, x: float, y: float, w: float, h: float) -> None:
    """From its top left corner."""
    picture.rect(x, y, w, h, FAINT, stroke=GREY)


def robot(
    picture: Picture,
    x: float,
    y: float,
    degrees: float = 0,
    radius: float = 22,
    colour: str = BLUE,
) -> None:
    """From above, with its wheels and its sonar. It faces `degrees` anticlockwise from east."""
    body = Picture(0, 0)
    body.circle(0, 0, radius, tint(colour), stroke=colour, width=1.5)
    for side in (-1, 1):
        body.rect(-0.45 * radius, (0.9 * side - 0.12) * radius, 0.9 * radius, 0.24 * radius, INK)
        body.rect(0.7 * radius, (0.25 * side - 0.14) * radius, 0.32 * radius, 0.28 * radius, colour)
    picture.paste(body, x, y, -degrees)
