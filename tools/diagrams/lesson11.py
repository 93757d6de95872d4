"""Diagrams for lesson 11."""

import numpy as np

from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE
from course_lib.views.shapes import Point
from tools.diagrams.parts import arrow, box, dashed, robot, wall, words


def two_levels() -> Picture:
    picture = Picture(720, 225, "A raw command is open loop, and a primitive closes the loop")
    for y, name, middle, colour in (
        (55, "Open loop", "Raw command\nalways the same time", ORANGE),
        (155, "Closed loop", "Motion primitive\nworks out each move", GREEN),
    ):
        words(picture, 20, y - 40, name, anchor="start", bold=True)
        box(picture, 95, y, 150, 52, "Policy\nchooses what to do", BLUE)
        box(picture, 360, y, 180, 52, middle, colour)
        box(picture, 625, y, 150, 52, "Robot\nmoves, and slips", GREY)
        for x, label in ((170, '"forward"'), (450, "motors")):
            arrow(picture, [(x + 4, y), (x + 96, y)])
            words(picture, x + 48, y - 14, label, GREY)
    arrow(picture, [(625, 183), (625, 214), (360, 214), (360, 185)], GREEN)
    words(picture, 495, 201, "the sonar's reading, in cm")
    return picture


def drive_to_a_range() -> Picture:
    picture = Picture(720, 215, "A robot that is 3 cm too far on makes its next move 22 cm")
    centre, scale = 90, 9
    here, there, end = centre + 3 * scale, centre + 25 * scale, centre + 64 * scale
    wall(picture, end, 20, 34, 165)
    for x, name in ((centre, "this cell's centre"), (there, "next cell's centre")):
        dashed(picture, (x, 28), (x, 185))
        words(picture, x, 16, name, GREY)
    robot(picture, here, 100, radius=40)
    sonar = here + 40
    arrow(picture, [(sonar, 100), (end, 100)], ORANGE, both=True)
    words(picture, 490, 86, "the sonar reads 54 cm")
    arrow(picture, [(sonar - 3 * scale, 48), (end, 48)], GREY, both=True)
    words(picture, 490, 34, "from the centre, it would read 57 cm")
    arrow(picture, [(centre, 165), (here, 165)], INK, both=True)
    words(picture, centre - 8, 165, "e = 3 cm", anchor="end")
    arrow(picture, [(here + 2, 165), (there, 165)], GREEN)
    words(picture, 215, 182, "u = 25 - 3 = 22 cm", bold=True)
    return picture


def the_direction() -> Picture:
    picture = Picture(720, 290, "Four moves, and the direction along which they differ most")

    def at(left: float, right: float) -> Point:
        return 90 + 11 * (left - 10), 245 - 11 * (right - 20)

    arrow(picture, [at(10, 20), at(33, 20)], GREY)
    arrow(picture, [at(10, 20), at(10, 41.5)], GREY)
    for speed in (10, 20, 30):
        words(picture, at(speed, 20)[0], 258, str(speed), GREY)
        words(picture, 82, at(10, speed + 10)[1], str(speed + 10), GREY, "end")
    words(picture, 215, 278, "left wheel (cm/s)", GREY)
    words(picture, 42, 80, "right\nwheel\n(cm/s)", GREY)
    dashed(picture, at(12.8, 20.4), at(27.8, 40.4), ORANGE)
    dashed(picture, at(14.4, 34.2), at(25.6, 25.8), GREEN)
    for name, move in zip("ABCD", [(14, 22), (26, 38), (16, 33), (24, 27)], strict=True):
        picture.circle(*at(*move), 6, BLUE)
        words(picture, at(*move)[0] + 16, at(*move)[1] + (-10 if name in "CD" else 4), name)
    picture.circle(*at(20, 30), 4, INK)
    words(picture, at(20, 30)[0] + 14, at(20, 30)[1] - 2, "mean", anchor="start")
    for y, colour, text in (
        (80, ORANGE, "First direction: (0.6, 0.8)\nA and B lie 10 from the mean"),
        (170, GREEN, "Second direction: (0.8, -0.6)\nC and D lie only 5 from the mean"),
    ):
        dashed(picture, (390, y), (435, y), colour)
        words(picture, 450, y, text, anchor="start", bold=True)
    return picture


def the_mixture() -> Picture:
    picture = Picture(720, 150, "A move is the mean plus a weighted sum of primitives")
    times = np.linspace(0, 1, 41)
    mean, first, second = np.sin(np.pi * times), *(np.sin(n * np.pi * times) / 4 for n in (2, 3))
    curves = (
        ("the mean", mean, GREY, "+ 2 ×"),
        ("primitive 1", first, ORANGE, "- 1 ×"),
        ("primitive 2", second, GREEN, "="),
        ("a new move", mean + 2 * first - second, BLUE, ""),
    )
    for n, (name, curve, colour, sign) in enumerate(curves):
        x = 15 + 190 * n
        words(picture, x + 60, 16, name, bold=True)
        picture.line([(x, 105), (x + 120, 105)], GREY, 0.7)
        picture.line(list(zip(x + 120 * times, 105 - 55 * curve, strict=True)), colour, 2.5)
        if sign:
            words(picture, x + 155, 95, sign, bold=True, size=16)
    words(picture, 15, 138, "a sketch of one wheel's speed against time", GREY, "start")
    return picture


DIAGRAMS = (the_direction, the_mixture, two_levels, drive_to_a_range)
