"""Diagrams for lesson 11c."""

import math

from course_lib.lessons.crawler import body
from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.views.shapes import Point
from tools.diagrams.parts import arrow, box, dashed, wall, words


def _spring(picture: Picture, start: Point, end: Point, colour: str = ORANGE) -> None:
    first, along = complex(*start), complex(*end) - complex(*start)
    side = 5j * along / abs(along)
    coils = [first + along * (0.25 + n / 18) + side * (-1) ** n * (0 < n < 9) for n in range(10)]
    picture.line([start, *((point.real, point.imag) for point in coils), end], colour, 2)


def one_spring() -> Picture:
    picture = Picture(720, 170, "A spring pushes a block 2 cm, and the target is at 5 cm")
    for x, title, moved in ((20, "At the start", 0), (390, "After 0.1 s", 40)):
        words(picture, x, 16, title, anchor="start", bold=True)
        wall(picture, x, 45, 12, 75)
        wall(picture, x, 120, 310, 8)
        _spring(picture, (x + 12, 95), (x + 110 + moved, 95))
        box(picture, x + 135 + moved, 95, 50, 48, "1 kg")
        for cm, colour, text in ((0, GREY, "x = 0"), (5, GREEN, "target: 5 cm")):
            picture.line([(x + 135 + 20 * cm, 120), (x + 135 + 20 * cm, 138)], colour, 2)
            words(picture, x + 135 + 20 * cm, 150, text)
    arrow(picture, [(182, 95), (235, 95)], RED)
    words(picture, 242, 95, "F = 2 N", anchor="start")
    words(picture, 42, 54, "wants to be u = 4 cm longer", anchor="start")
    arrow(picture, [(592, 95), (622, 95)], BLUE)
    words(picture, 627, 95, "v = 20 cm/s", anchor="start")
    words(picture, 565, 54, "x = 2 cm")
    return picture


def the_chain() -> Picture:
    picture = Picture(720, 190, "Values go forwards through the model, and derivatives go back")
    values = ("muscle\nu = 4", "force\nF = 2", "speed\nv = 20", "position\nx = 2", "loss\nL = 9")
    slopes = ("dL/du\n-3", "dL/dF\n-6", "dL/dv\n-0.6", "dL/dx\n-6", "dL/dL\n1")
    links = (("0.5 u", 0.5), ("10 F", 10), ("0.1 v", 0.1), ("(x - 5)²", -6))
    words(picture, 12, 14, "Forward pass: the values", anchor="start", bold=True)
    words(picture, 708, 108, "Backward pass: the derivatives", anchor="end", bold=True)
    for n, (value, slope) in enumerate(zip(values, slopes, strict=True)):
        box(picture, 50 + 155 * n, 55, 76, 52, value, BLUE)
        box(picture, 50 + 155 * n, 150, 76, 52, slope, ORANGE)
    for n, (formula, factor) in enumerate(links):
        left, right = 92 + 155 * n, 163 + 155 * n
        arrow(picture, [(left, 62), (right, 62)])
        arrow(picture, [(right, 157), (left, 157)])
        words(picture, (left + right) / 2, 46, formula)
        words(picture, (left + right) / 2, 141, f"times {factor}")
    return picture


def the_crawler() -> Picture:
    picture = Picture(720, 215, "The crawler's body, and the rest length of one of its springs")
    masses = [(70 + 10 * x, 140 - 10 * y) for x, y in body().cm.T.tolist()]
    wall(picture, 10, 149, 410, 8)
    for first, second in body().springs:
        _spring(picture, masses[first], masses[second])
    for mass in masses:
        picture.circle(*mass, 9, BLUE)
    words(picture, 10, 16, "Seven masses and eleven springs", anchor="start", bold=True)
    arrow(picture, [(370, 195), (370, 160)], GREEN)
    words(picture, 360, 187, "the floor's push", anchor="end")
    arrow(picture, [(60, 140), (18, 140)], RED)
    words(picture, 10, 174, "friction, up to μ times the push", anchor="start")
    arrow(picture, [(320, 22), (320, 58)], INK)
    words(picture, 330, 36, "weight", anchor="start")
    words(picture, 470, 16, "One spring's rest length", anchor="start", bold=True)
    dashed(picture, (520, 110), (700, 110))
    for colour, wave, text, x in (
        (BLUE, math.sin, "a = 1, b = 0", 600),
        (ORANGE, math.cos, "a = 0, b = 1", 660),
    ):
        turns = (n / 60 for n in range(61))
        picture.line(
            [(520 + 180 * t, 110 - 60 * math.tanh(wave(math.tau * t))) for t in turns], colour, 2.5
        )
        words(picture, x - 40 * (wave is math.sin), 50, text, colour)
    for cm in (9, 10, 11):
        words(picture, 512, 110 - 40 * (cm - 10), f"{cm} cm", GREY, "end")
    arrow(picture, [(520, 175), (700, 175)], GREY, both=True)
    words(picture, 610, 192, "one beat, 0.4 s", GREY)
    return picture


DIAGRAMS = (one_spring, the_chain, the_crawler)
