"""Diagrams for lesson 09."""

import math

from course_lib.views import Picture
from course_lib.views.palette import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, SKY
from tools.diagrams.parts import arrow, box, tint, words


def _thing(picture: Picture, x: float, y: float, cone: bool, striped: bool) -> None:
    if cone:
        picture.polygon([(x, y - 28), (x + 28, y + 28), (x - 28, y + 28)], PAPER, INK, 1.5)
    else:
        picture.circle(x, y, 28, PAPER, stroke=INK, width=1.5)
    for down in range(-18, 27, 10) if striped else ():
        half = (down + 26) / 2 if cone else math.sqrt(28**2 - (abs(down) + 2) ** 2)
        picture.rect(x - half, y + down - 2, 2 * half, 4, INK)


def conflicting_clues() -> Picture:
    picture = Picture(560, 215, "Two outlines and two textures make four combinations")
    for column, texture in enumerate(("Plain", "Striped")):
        left = 80 + 238 * column
        words(picture, left + 115, 18, texture, bold=True)
        for row in range(2):
            top, seen = 35 + 88 * row, row == column
            colour = BLUE if seen else ORANGE
            picture.rect(left, top, 230, 80, tint(colour), stroke=colour, width=1.5)
            _thing(picture, left + 45, top + 40, bool(row), bool(column))
            text = "In training\nthe clues agree" if seen else "Our new test\nthe clues disagree"
            words(picture, left + 155, top + 40, text, bold=True)
    words(picture, 68, 75, "Ball", anchor="end", bold=True)
    words(picture, 68, 163, "Cone", anchor="end", bold=True)
    return picture


def waves() -> Picture:
    picture = Picture(720, 230, "Split into waves, scale each, and add them up")

    def plot(x: float, y: float, title: str, broad: float, fine: float, colour: str) -> None:
        picture.rect(x - 65, y - 34, 130, 68, PAPER, stroke=FAINT)
        heights = (fine * (-1) ** n - broad * math.cos(2 * math.pi * n / 15) for n in range(16))
        picture.line([(x - 60 + 8 * n, y - up) for n, up in enumerate(heights)], colour, 2)
        words(picture, x, y - 46, title, bold=True)

    plot(72, 122, "A line of pixels", 16, 12, INK)
    plot(648, 122, "Translated", 16, 3, INK)
    for y, name, broad, fine, gain, colour in (
        (65, "Broad wave", 16, 0, 1, BLUE),
        (185, "Fine ripple", 0, 12, 0.25, SKY),
    ):
        plot(255, y, name, broad, fine, colour)
        plot(465, y, "Kept" if gain == 1 else "Turned down", gain * broad, gain * fine, colour)
        near = 122 + (y - 122) / 4
        arrow(picture, [(140, near), (187, y)])
        arrow(picture, [(323, y), (397, y)])
        words(picture, 358, y - 14, f"× {gain}")
        arrow(picture, [(533, y), (580, near)])
    words(picture, 165, 123, "split", GREY)
    words(picture, 553, 123, "add", GREY)
    return picture


def _pixels(picture: Picture, x: float, y: float, shades: list[float], down: bool = False) -> None:
    """A row or a column of pixels from its top left corner, each with its brightness beside it."""
    for n, shade in enumerate(shades):
        left, top = x + 36 * n * (not down), y + 36 * n * down
        pixel = Picture(36, 36, themed=False)  # light and dark are the data
        pixel.rect(0, 0, 36, 36, "#" + f"{round(255 * shade):02x}" * 3, stroke=GREY)
        picture.paste(pixel, left, top)
        words(picture, *((left + 58, top + 18) if down else (left + 18, top + 48)), f"{shade}")


def stripe_filter() -> Picture:
    picture = Picture(720, 185, "A filter of three weights, in three places")
    words(picture, 70, 20, "The filter", bold=True)
    for n, weight in enumerate(("−1", "2", "−1")):
        box(picture, 70, 58 + 36 * n, 36, 36, weight, BLUE)
    arrow(picture, [(105, 94), (165, 94)])
    for x, title, shades in (
        (250, "A cone's stripes", [0.45, 0.95, 0.45]),
        (430, "The top of a ball", [0.25, 0.7, 0.7]),
        (610, "A plain surface", [0.7, 0.7, 0.7]),
    ):
        words(picture, x, 20, title, bold=True)
        _pixels(picture, x - 36, 40, shades, down=True)
        total = round(2 * shades[1] - shades[0] - shades[2], 2)
        words(picture, x, 168, f"gives {total:g}", bold=True)
    return picture


def two_translators() -> Picture:
    picture = Picture(720, 225, "Only one of these translators can be undone")
    for left, title, colour, drawn, verdict in (
        (20, "A careless G", ORANGE, [(113, [0.6, 0.4])], "No way back"),
        (400, "A faithful G", BLUE, [(73, [0.6, 0.4]), (153, [0.4, 0.6])], "F can go back"),
    ):
        words(picture, left + 140, 14, title, bold=True)
        words(picture, left + 36, 40, "renders", GREY)
        words(picture, left + 244, 40, "drawings", GREY)
        for y, shades in drawn:
            _pixels(picture, left + 208, y - 18, shades)
        for n, (y, shades) in enumerate(((73, [0.9, 0.1]), (153, [0.1, 0.9]))):
            _pixels(picture, left, y - 18, shades)
            end = drawn[n][0] if len(drawn) > 1 else 105 + 16 * n
            arrow(picture, [(left + 80, y), (left + 200, end)], colour, both=len(drawn) > 1)
        words(picture, left + 140, 208, verdict, bold=True)
    picture.line([(350, 10), (350, 215)], FAINT, 1.5)
    return picture


def cycle_consistency() -> Picture:
    picture = Picture(720, 350, "A CycleGAN's two round trips")
    for y, side, (start, start_name), (middle, other), (there, back), colours in (
        (80, -1, ("x", "A render"), ("G(x)", "photograph"), "GF", (BLUE, ORANGE)),
        (270, 1, ("y", "A photograph"), ("F(y)", "render"), "FG", (ORANGE, BLUE)),
    ):
        box(picture, 90, y, 150, 50, f"{start_name}\n{start}", colours[0])
        box(picture, 360, y, 170, 50, f"Like a {other}\n{middle}", colours[1])
        box(picture, 630, y, 150, 50, f"Back again\n{back}({middle})", colours[0])
        for x, name in ((168, there), (448, back)):
            arrow(picture, [(x, y), (x + 104, y)])
            words(picture, x + 50, y - 15, name, bold=True)
        near, far = y + 28 * side, y + 52 * side
        arrow(picture, [(90, near), (90, far), (630, far), (630, near)], PURPLE, both=True)
        words(picture, 360, far + 14 * side, "these two must match")
        judge = 360 + 130 * side
        arrow(picture, [(360 + 60 * side, y - 28 * side), (judge - 20 * side, 175 + 28 * side)])
        box(picture, judge, 175, 230, 50, f"Discriminator\nis this a genuine {other}?", GREEN)
    return picture


DIAGRAMS = (
    conflicting_clues,
    stripe_filter,
    waves,
    two_translators,
    cycle_consistency,
)
