"""Diagrams for lesson 05b."""

from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED
from tools.diagrams.parts import arrow, dashed, tint, wall, words

FLOOR = 150


def _from_the_side(picture: Picture, x: float) -> None:
    """The robot on the floor, facing right."""
    picture.rect(x - 52, FLOOR - 52, 104, 38, tint(BLUE), stroke=BLUE, width=1.5)
    picture.rect(x + 44, FLOOR - 64, 8, 12, BLUE)
    for skid in (-40, 40):
        picture.circle(x + skid, FLOOR - 8, 6, GREY)
    picture.circle(x, FLOOR - 22, 22, tint(GREY), stroke=INK, width=3)


def forces() -> Picture:
    picture = Picture(720, 200, "Damping grows with speed until the forces balance")
    newton = 34  # pixels
    for x, title, damping, left_over in (
        (175, "Just after the start", 0.0, "2.25 N is left over, so it speeds up"),
        (535, "At 18 cm/s", 2.25, "nothing is left over, so its speed is steady"),
    ):
        words(picture, x, 18, title, bold=True)
        wall(picture, x - 165, FLOOR, 330, 10)
        _from_the_side(picture, x)
        arrow(picture, [(x + 54, 112), (x + 54 + 3 * newton, 112)], GREEN)
        words(picture, x + 108, 94, "push 3 N")
        arrow(picture, [(x - 54, 130), (x - 54 - 0.75 * newton, 130)], RED)
        words(picture, x - 86, 128, "friction\n0.75 N", anchor="end")
        if damping:
            arrow(picture, [(x - 54, 102), (x - 54 - damping * newton, 102)], ORANGE)
        words(picture, x - 50, 84, f"damping {damping:g} N", anchor="end")
        words(picture, x, 182, left_over)
    return picture


def contact() -> Picture:
    picture = Picture(720, 205, "A contact pushes back, grips and can bounce")
    words(picture, 190, 18, "The floor pushes up, and grips", bold=True)
    wall(picture, 15, FLOOR, 350, 10)
    _from_the_side(picture, 170)
    arrow(picture, [(170, 48), (170, 96)], PURPLE)
    words(picture, 180, 58, "weight 2.9 N", anchor="start")
    arrow(picture, [(170, 200), (170, FLOOR + 2)], BLUE)
    words(picture, 160, 184, "normal force 2.9 N", anchor="end")
    arrow(picture, [(174, FLOOR + 5), (262, FLOOR + 5)], GREEN)
    words(picture, 196, 178, "grip: at most μ × 2.9 N", anchor="start")

    words(picture, 555, 18, "A bounce keeps some of the speed", bold=True)
    wall(picture, 405, FLOOR, 300, 10)
    ground, steps = FLOOR - 8, [n / 20 for n in range(21)]
    picture.line([(440 + 60 * s, ground - 96 * (1 - s * s)) for s in steps], GREY, 1.5)
    picture.line([(500 + 60 * s, ground - 96 * s * (1 - s)) for s in steps], GREY, 1.5)
    for x, height, text in ((440, 96, "falls from 100 cm"), (530, 24, "rises to 25 cm")):
        picture.circle(x, ground - height, 8, ORANGE)
        dashed(picture, (x + 12, ground - height), (566, ground - height))
        words(picture, 572, ground - height, text, anchor="start")
    words(picture, 555, 182, "a quarter of the height is half of the speed")
    return picture


DIAGRAMS = (forces, contact)
