"""Diagrams for lesson 06b."""

import math

from course_lib.views import Picture
from course_lib.views.map_picture import FURNITURE_COLOUR
from course_lib.views.palette import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PAPER, RED, mix
from tools.diagrams.parts import arrow, box, dashed, tint, words


def the_plan() -> Picture:
    picture = Picture(720, 135, "Five steps lead from a description to a drive")
    steps = (
        ("1 The robot\nmeasure it", "a kit", ORANGE),
        ("2 The room\nmap it", "a map", ORANGE),
        ("3 Train\nand predict", "a table", BLUE),
        ("4 Check\non MuJoCo", "", BLUE),
        ("5 Drive\ncalibrate first", "a calibration", GREEN),
    )
    for n, (text, file, colour) in enumerate(steps):
        x = 68 + 146 * n
        box(picture, x, 40, 114, 56, text, colour)
        if n:
            arrow(picture, [(x - 86, 40), (x - 60, 40)])
        if file:
            arrow(picture, [(x, 71), (x, 102)], GREY)
            words(picture, x, 116, file)
    return picture


def _body(length: float, width: float) -> Picture:
    """Facing east, with the middle of its axle at the origin."""
    body = Picture(0, 0)
    body.rect(-length / 2, -width / 2, length, width, tint(BLUE), stroke=BLUE, width=1.5)
    for side in (-1, 1):
        body.rect(-0.15 * length, (13 * side - 3) / 32 * width, 0.3 * length, 3 / 16 * width, INK)
        body.rect(0.3 * length, (0.12 * side - 0.07) * width, 0.08 * length, 0.14 * width, BLUE)
    return body


def footprint() -> Picture:
    picture = Picture(720, 290, "A robot's measurements, and the circle that its corners sweep")
    picture.paste(_body(168, 128), 190, 140)
    dashed(picture, (190, 100), (190, 180))
    arrow(picture, [(106, 56), (274, 56)], both=True)
    words(picture, 190, 42, "length 21 cm")
    arrow(picture, [(88, 76), (88, 204)], both=True)
    words(picture, 78, 140, "width\n16 cm", anchor="end")
    arrow(picture, [(292, 88), (292, 192)], both=True)
    words(picture, 302, 140, "track\n13 cm", anchor="start")
    words(picture, 182, 140, "axle", GREY, "end")
    arrow(picture, [(190, 224), (254, 224)], both=True)
    words(picture, 222, 250, "the sonar is 8 cm\nahead of the axle")

    radius = 6 * math.hypot(10.5, 8)
    picture.rect(420, 20, 240, 240, PAPER, stroke=GREY)
    picture.circle(540, 140, radius, tint(ORANGE), stroke=ORANGE, width=1.5)
    picture.paste(_body(126, 96), 540, 140)
    picture.line([(540, 140), (477, 140), (477, 92), (540, 140)], RED, 2)
    words(picture, 508, 153, "10.5")
    words(picture, 469, 126, "8")
    words(picture, 521, 119, "13.2", anchor="start")
    arrow(picture, [(540, 140 + radius), (540, 260)], both=True)
    words(picture, 550, 242, "clearance 6.8", anchor="start")
    words(picture, 540, 276, "turning in a 40 cm cell (all in cm)", GREY)
    return picture


def occupancy() -> Picture:
    picture = Picture(720, 290, "Every cell that the sofa touches is marked as occupied")
    left, top = 60, 40  # a pixel is a centimetre
    picture.rect(left + 280, top, 20, 240, FAINT)
    picture.rect(left, top + 80, 120, 80, mix(FURNITURE_COLOUR, PAPER, 0.6))
    picture.rect(left, top + 85, 105, 65, FURNITURE_COLOUR)
    for n in range(8):
        picture.line([(left + 40 * n, top), (left + 40 * n, top + 240)], GREY, 0.6)
        words(picture, left + 40 * n, top - 12, str(40 * n), GREY)
    for n in range(7):
        picture.line([(left, top + 40 * n), (left + 280, top + 40 * n)], GREY, 0.6)
        words(picture, left - 8, top + 40 * n, str(40 * n), GREY, "end")
    corners = [(0, 0), (300, 0), (300, 240), (0, 240), (0, 0)]
    picture.line([(left + x, top + y) for x, y in corners], INK, 2)
    words(picture, left + 150, 10, "cm from the west wall", GREY)
    words(picture, left + 60, top + 104, "sofa", bold=True)
    notes = (
        (75, "The sofa\n0 to 105 cm from the west wall,\n85 to 150 cm from the north wall"),
        (160, "The cells that it touches\ncolumns 0, 1 and 2,\nin rows 2 and 3"),
        (245, "The grey strip\n300 cm holds seven whole cells,\nand 20 cm are left over"),
    )
    for y, text in notes:
        words(picture, 410, y, text, anchor="start", bold=True)
    return picture


DIAGRAMS = (the_plan, footprint, occupancy)
