"""Diagrams for lesson 14."""

import math

from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED
from tools.diagrams.parts import arrow, box, dashed, tint, words


def three_questions() -> Picture:
    picture = Picture(
        720, 250, "Verification, validation and accreditation compare different things"
    )
    box(picture, 85, 60, 150, 60, "The equations\non paper", BLUE)
    box(picture, 360, 60, 150, 60, "The simulator\nas code", ORANGE)
    box(picture, 635, 60, 150, 60, "The robot\nand its logs", PURPLE)
    for x, name, question in (
        (222, "Verification", "Does the code\nsolve them?"),
        (497, "Validation", "Do they\nbehave alike?"),
    ):
        arrow(picture, [(x - 58, 60), (x + 59, 60)], both=True)
        words(picture, x, 42, name, bold=True)
        words(picture, x, 90, question, GREY)
        arrow(picture, [(x, 115), (x, 171)])
    words(picture, 360, 145, "evidence", GREY)
    box(
        picture,
        360,
        205,
        400,
        60,
        "Accreditation\nIs it close enough for this particular use?",
        GREEN,
    )
    return picture


def lag() -> Picture:
    picture = Picture(720, 220, "A lagging motor loses the distance between two speed curves")
    curve = [(130 + 5 * n, 180 - 120 * (1 - math.exp(-n / 10))) for n in range(101)]
    picture.polygon([*curve, (630, 180)], tint(BLUE))
    picture.polygon([*curve, (130, 60)], tint(ORANGE))
    dashed(picture, (130, 60), (630, 60))
    picture.line(curve, BLUE, 2.5)
    arrow(picture, [(130, 180), (670, 180)])
    arrow(picture, [(130, 180), (130, 25)])
    words(picture, 120, 30, "speed", GREY, "end")
    words(picture, 120, 60, "21 cm/s", INK, "end")
    words(picture, 130, 197, "0")
    words(picture, 630, 197, "1 s")
    words(picture, 380, 197, "time", GREY)
    picture.line([(155, 85), (215, 35)], GREY)
    words(picture, 222, 32, "lost to the lag: 0.1 s at full speed, or 2.1 cm", INK, "start")
    words(
        picture, 420, 125, "The area under the curve is the distance covered:\n21 - 2.1 = 18.9 cm"
    )
    return picture


def verdicts() -> Picture:
    picture = Picture(720, 240, "A gap passes, is unproven or fails, by where its interval lies")
    middle, unit = 300, 11  # pixels: a gap of zero, and one point
    picture.rect(middle - 10 * unit, 35, 20 * unit, 155, tint(GREEN))
    words(picture, middle, 20, "allowed by a limit of 10", GREY)
    for y, low, high, colour, text in (
        (62, -8, 2, GREEN, "pass\nall of it is inside"),
        (112, -16, 10, ORANGE, "unproven\npart of it is inside"),
        (162, 12, 20, RED, "fail\nnone of it is inside"),
    ):
        picture.line([(middle + unit * low, y), (middle + unit * high, y)], colour, 4)
        picture.circle(middle + unit * (low + high) / 2, y, 5, INK)
        words(picture, 560, y, text, INK, "start", True)
    picture.line([(middle - 21 * unit, 190), (middle + 21 * unit, 190)], GREY)
    for value in range(-20, 21, 10):
        words(picture, middle + unit * value, 204, str(value))
    words(picture, middle, 226, "simulation minus robot (points), with its 95% interval", GREY)
    return picture


def fidelity() -> Picture:
    picture = Picture(720, 250, "Simulators in order of fidelity, and a surrogate of one of them")
    arrow(picture, [(20, 38), (700, 38)])
    words(picture, 360, 22, "higher fidelity, and more time for each run", GREY)
    box(picture, 120, 95, 200, 70, "Grid\ncells and exact turns", BLUE)
    box(picture, 360, 95, 200, 70, "Twin\nadds motors, slip\nand a sonar's cone", ORANGE)
    box(picture, 600, 95, 200, 70, "MuJoCo\nadds mass, grip\nand contact", PURPLE)
    arrow(picture, [(600, 133), (600, 176)])
    words(picture, 590, 154, "a minute of logs", GREY, "end")
    box(picture, 570, 207, 260, 54, "Surrogate\nlearned from them, with no physics", GREEN)
    return picture


DIAGRAMS = (three_questions, lag, verdicts, fidelity)
