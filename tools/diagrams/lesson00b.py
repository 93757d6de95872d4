"""Diagrams for lesson 00b."""

from collections.abc import Container, Sequence

from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, ORANGE, PAPER, PURPLE
from tools.diagrams.parts import arrow, tint, words

READINGS = (51, 49, 50, -1, 52, 48, 170)


def _row(
    picture: Picture,
    left: float,
    y: float,
    values: Sequence[object],
    lit: Container[int] = (),
    colour: str = BLUE,
) -> None:
    """Cells 60 wide, centred on `y`. Those at the positions in `lit` are coloured."""
    for index, value in enumerate(values):
        x = left + 60 * index
        picture.rect(x, y - 16, 60, 32, tint(colour) if index in lit else PAPER, stroke=GREY)
        words(picture, x + 30, y, str(value), bold=index in lit)


def mask() -> Picture:
    picture = Picture(720, 185, "A mask keeps the elements where it is true")
    kept = [index for index, value in enumerate(READINGS) if value > 0]
    for y, code in ((26, "readings"), (72, "readings > 0"), (156, "readings[readings > 0]")):
        words(picture, 205, y, code, anchor="end", bold=True)
    _row(picture, 220, 26, READINGS)
    _row(picture, 220, 72, [value > 0 for value in READINGS], kept, GREEN)
    _row(picture, 250, 156, [READINGS[index] for index in kept], range(6))
    for place, index in enumerate(kept):
        arrow(picture, [(250 + 60 * index, 91), (280 + 60 * place, 136)], GREEN)
    return picture


def outlier() -> Picture:
    picture = Picture(720, 135, "An outlier pulls the mean, and leaves the median")

    def at(cm: float) -> float:
        return 50 + 4.8 * (cm - 40)

    picture.line([(at(38), 80), (at(176), 80)], GREY)
    for cm in range(40, 180, 20):
        picture.line([(at(cm), 80), (at(cm), 86)], GREY)
        words(picture, at(cm), 98, str(cm), GREY)
    words(picture, 360, 120, "reading (cm)", GREY)
    for cm in READINGS:
        if cm > 0:
            picture.circle(at(cm), 72, 4, BLUE, stroke=PAPER)
    words(picture, at(170), 50, "an outlier")
    for centre, name, colour in ((50.5, "median", GREEN), (70, "mean", ORANGE)):
        words(picture, at(centre), 16, f"{name} {centre:g}", bold=True)
        arrow(picture, [(at(centre), 28), (at(centre), 62)], colour)
    return picture


def axes() -> Picture:
    picture = Picture(720, 235, "The two axes of an array")
    rows = ((21, 53, 82), (19, 47, 78), (22, 49, 82), (18, 51, 78))
    for index, row in enumerate(rows):
        _row(picture, 230, 62 + 32 * index, row)
        _row(picture, 480, 62 + 32 * index, [sum(row) // 3], [0], PURPLE)
    words(picture, 320, 14, "axis 1: the three distances", bold=True)
    arrow(picture, [(232, 32), (408, 32)], PURPLE)
    words(picture, 195, 110, "axis 0:\nthe four readings", anchor="end", bold=True)
    arrow(picture, [(212, 48), (212, 172)], ORANGE)
    arrow(picture, [(418, 110), (472, 110)], PURPLE)
    words(picture, 552, 110, "log.mean(axis=1)\none for each row", anchor="start", bold=True)
    arrow(picture, [(320, 177), (320, 197)], ORANGE)
    _row(picture, 230, 215, (20, 50, 80), range(3), ORANGE)
    words(picture, 218, 214, "log.mean(axis=0)\none for each column", anchor="end", bold=True)
    return picture


DIAGRAMS = (mask, outlier, axes)
