"""Diagrams for lesson 01b."""

from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, ORANGE, PAPER
from tools.diagrams.parts import arrow, box, robot, tint, words


def untried() -> Picture:
    picture, side = Picture(720, 225, "A greedy robot never tries the better action"), 48
    for row in range(4):
        for col in range(5):
            fill = tint(GREEN) if (row, col) == (3, 2) else PAPER
            picture.rect(16 + side * col, 16 + side * row, side, side, fill, stroke=GREY)
    x = 16 + 2.5 * side
    robot(picture, x, 40, radius=17)
    words(picture, x, 188, "G", bold=True, size=16)
    arrow(picture, [(x + 22, 40), (x + 108, 40)], BLUE)
    arrow(picture, [(x, 62), (x, 172)], ORANGE)
    box(
        picture,
        495,
        58,
        410,
        84,
        "Drive on: tried\nThe table says a few points, so it always wins.",
        BLUE,
    )
    worth = "It is really worth −0.1 + 0.9 × 42.4, about 38."
    box(picture, 495, 166, 410, 84, f"Turn right: never tried\nThe table says 0.\n{worth}", ORANGE)
    return picture


def off_policy() -> Picture:
    picture = Picture(720, 170, "The action that is taken, and the action that is learned from")
    box(picture, 60, 85, 90, 46, "s", BLUE)
    box(picture, 230, 85, 90, 46, "s′", BLUE)
    arrow(picture, [(107, 85), (183, 85)])
    words(picture, 145, 70, "a, r")
    best = "The best action in s′\nQ-learning's target uses this value"
    taken = "The action taken in s′, perhaps at random\nSARSA's target uses this value"
    for y, text, colour in ((42, best, GREEN), (128, taken, ORANGE)):
        arrow(picture, [(277, 85), (366, y)], colour)
        box(picture, 535, y, 330, 60, text, colour)
    return picture


DIAGRAMS = (untried, off_policy)
