"""Diagrams for lesson 02."""

import math

from course_lib.views import Picture
from course_lib.views.palette import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PURPLE, RED
from tools.diagrams.parts import arc, arrow, box, dashed, robot, tint, wall, words


def dead_reckoning() -> Picture:
    picture = Picture(720, 190, "A command changes both the robot's belief and its true position")
    box(picture, 105, 95, 190, 66, "The command\nforward one cell", BLUE)
    box(
        picture, 500, 40, 330, 60, "What the robot believes\n25 cm further on, same heading", PURPLE
    )
    box(picture, 500, 150, 330, 60, "What its body does\n24 cm further on, 5° to the left", ORANGE)
    arrow(picture, [(202, 85), (332, 42)])
    arrow(picture, [(202, 105), (332, 148)])
    words(picture, 250, 44, "counted", GREY)
    words(picture, 250, 148, "driven", GREY)
    dashed(picture, (400, 118), (400, 72))
    for lean in (-7, 7):
        picture.line([(393, 95 + lean), (407, 95 - lean)], RED, 2.5)
    words(picture, 418, 95, "no measurement corrects the belief", anchor="start")
    return picture


def four_kinds() -> Picture:
    picture = Picture(720, 235, "Where the four kinds of gap lie in the loop")
    box(picture, 62, 80, 104, 96, "Agent", GREY)
    box(picture, 232, 80, 156, 96, "Actuation\nwhat the motors do\nwith a command", ORANGE)
    box(picture, 428, 80, 156, 96, "Physical\nhow the body\nmeets the world", BLUE)
    box(picture, 624, 80, 156, 96, "Perceptual\nwhat the sensors\nreport", GREEN)
    for x in (116, 312, 508):
        arrow(picture, [(x, 80), (x + 36, 80)])
    words(picture, 134, 18, "action", GREY)
    arrow(picture, [(624, 130), (624, 192), (62, 192), (62, 131)])
    words(picture, 96, 178, "state", GREY)
    box(picture, 343, 192, 290, 58, "Temporal\nhow long each trip round the loop takes", PURPLE)
    return picture


def mismatch() -> Picture:
    scale, left, lane = 5.6, 60, 178  # pixels to a centimetre
    picture = Picture(720, 250, "A robot whose right wheel is 4% faster curves to the left")
    dashed(picture, (left, lane), (left + 108 * scale, lane))
    radius = 250 * scale
    picture.line(arc(left, lane - radius, radius, -90, -90 + math.degrees(0.4)), BLUE, 2)
    for cell, label in enumerate(("", "1.25 cm", "5 cm", "11.25 cm", "20 cm")):
        angle = 0.1 * cell
        x, y = left + radius * math.sin(angle), lane - radius * (1 - math.cos(angle))
        picture.line([(x, y), (x, lane + 32)], GREY)
        robot(picture, x, y, math.degrees(angle), 5.5 * scale)
        words(picture, x, y - 47, f"{math.degrees(angle):.0f}°")
        words(
            picture, x, lane + 52, f"{label} out\nafter cell {cell}" if cell else "start", bold=True
        )
    text = "In each cell\nthe left wheel rolls 25 cm,\nand the right wheel 26 cm"
    words(picture, 20, 42, text, anchor="start", bold=True)
    words(picture, 712, lane - 14, "the route", GREY, "end")
    return picture


def sonar() -> Picture:
    picture = Picture(720, 235, "Three ways for a sonar to mislead")
    for x in (240, 480):
        picture.line([(x, 10), (x, 225)], FAINT)
    picture.polygon([(52, 95), *arc(52, 95, 172, -15, 15)], tint(ORANGE))
    dashed(picture, (52, 95), (224, 95))
    wall(picture, 172, 120, 50, 45)
    arrow(picture, [(54, 96), (171, 121)], ORANGE, both=True)
    words(
        picture, 120, 200, "The cone\nA box beside the lane echoes,\nso it reads short.", bold=True
    )
    picture.polygon([(350, 140), (460, 65), (468, 77), (358, 152)], FAINT, GREY)
    arrow(picture, [(294, 95), (415, 95), (445, 22)], ORANGE)
    text = "A slanted wall\nThe sound glances off, so it\nreads long or hears nothing."
    words(picture, 360, 200, text, bold=True)
    wall(picture, 685, 45, 18, 100)
    arrow(picture, [(534, 88), (683, 88)], ORANGE)
    dashed(picture, (683, 104), (610, 104))
    words(picture, 598, 105, "?", RED, bold=True, size=17)
    text = "Dropouts and wild readings\nAn echo is lost, or a stray\nsound is taken for it."
    words(picture, 600, 200, text, bold=True)
    for x in (32, 272, 512):
        robot(picture, x, 95, radius=20)
    return picture


def one_slice() -> Picture:
    picture = Picture(720, 250, "One slice of time for a two-wheeled robot")
    x, y, swing = 110, 140, 0.3  # the slice is drawn far too long
    radius, half = 620, 52
    centre_y, degrees = y - radius, math.degrees(swing)
    for side, colour in ((-1, GREEN), (1, ORANGE)):
        path = arc(x, centre_y, radius + side * half, -90, -90 + degrees)
        picture.line(path, colour, 3)
    end = x + radius * math.sin(swing), centre_y + radius * math.cos(swing)
    robot(picture, x, y, 0, half)
    robot(picture, *end, degrees, half)
    words(picture, 175, 56, "left × dt", bold=True)
    words(picture, 215, 208, "right × dt", bold=True)
    arrow(picture, [(44, y - half), (44, y + half)], INK, both=True)
    words(picture, 44, y + half + 18, "track")
    words(picture, 200, 240, "It rolls speed × dt, and swings by turning × dt.")
    start, corner, tip = (450, 170), (620, 170), (620, 80)
    dashed(picture, start, corner)
    dashed(picture, corner, tip)
    arrow(picture, [start, tip], BLUE)
    picture.line(arc(*start, 50, 0, 28), INK)
    words(picture, 524, 154, "angle")
    words(picture, 505, 106, "distance", bold=True)
    words(picture, 535, 196, "east:\ndistance × cos(angle)")
    words(picture, 628, 125, "north:\ndistance ×\nsin(angle)", anchor="start")
    words(picture, 570, 240, "That distance is part east and part north.")
    return picture


DIAGRAMS = (dead_reckoning, mismatch, one_slice, four_kinds, sonar)
