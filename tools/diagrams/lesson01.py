"""Diagrams for lesson 01."""

from course_lib.views import Picture, above
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PURPLE
from tools.diagrams.parts import arrow, box, dashed, robot, tint, words

CELL = 84


def _corridor(picture: Picture, left: float, top: float, names: str, side: float = CELL) -> None:
    for index, name in enumerate(names):
        x = left + index * side
        picture.rect(x, top, side, side, tint(GREEN) if name == "G" else PAPER, stroke=GREY)
        words(picture, x + 12, top + 13, name, bold=True)


def loop() -> Picture:
    picture = Picture(720, 230, "The loop between an agent and its environment")
    box(picture, 130, 115, 220, 86, "Agent\nchooses an action", BLUE)
    box(
        picture,
        590,
        115,
        220,
        86,
        "Environment\nmoves the robot in the maze\nand scores it",
        ORANGE,
    )
    arrow(picture, [(130, 72), (130, 38), (590, 38), (590, 70)], BLUE)
    words(picture, 360, 22, "1. action a", bold=True)
    words(picture, 360, 54, "forward", GREY)
    arrow(picture, [(590, 158), (590, 192), (130, 192), (130, 160)], ORANGE)
    words(picture, 360, 176, "2. reward r and next state s′", bold=True)
    words(picture, 360, 209, "+1 and (row 0, column 1, east)", GREY)
    words(picture, 360, 115, "and again, until\nthe episode ends", GREY)
    return picture


def discount() -> Picture:
    picture = Picture(720, 235, "Later rewards count for less in the return")
    _corridor(picture, 130, 12, "   G", 110)
    robot(picture, 175, 67)
    for y, label in ((145, "reward"), (175, "weight"), (210, "counts as")):
        words(picture, 110, y, label, GREY, "end")
    steps = (("+1", "× 1", "1"), ("+1", "× 0.9", "0.9"), ("+50", "× 0.9 × 0.9", "40.5"))
    for index, (reward, weight, worth) in enumerate(steps):
        x = 240 + 110 * index
        arrow(picture, [(x - 32, 67), (x + 36, 67)], BLUE)
        words(picture, x, 145, reward)
        words(picture, x, 175, weight)
        words(picture, x, 210, worth, bold=True)
        words(picture, x + 55, 210, "+" if index < 2 else "=", GREY)
    picture.line([(200, 192), (500, 192)], GREY)
    words(picture, 540, 210, "42.4, the return", BLUE, "start", bold=True)
    return picture


def _update(title: str, cell: int, reward: int, values: tuple[float, float]) -> Picture:
    """The step on the left. On the right, the old value moves half way to its target."""
    picture = Picture(720, 185, title)
    _corridor(picture, 14, 30, "ABG")
    x = 14 + CELL * (cell + 0.5)
    robot(picture, x - 4, 76, radius=19)
    arrow(picture, [(x + 22, 76), (x + 78, 76)], BLUE)
    words(picture, x + 82, 97, f"r = +{reward}", bold=True)
    words(picture, 14, 15, ("Later", "First")[cell], anchor="start", bold=True)
    old = values[cell]
    target = reward + (0 if cell else 0.9 * values[1])
    new = (old + target) / 2
    for index, value in enumerate(values):
        text = f"{old:g} → {new:g}" if index == cell else f"{value:g}"
        colour = BLUE if index == cell else INK
        words(picture, 14 + CELL * (index + 0.5), 134, text, colour, bold=index == cell)
    words(picture, 14 + CELL, 158, "Q-values of forward", GREY)
    words(picture, 320, 15, f"The update of Q({'AB'[cell]}, forward)", anchor="start", bold=True)
    picture.line([(330, 112), (700, 112)], GREY)
    marks = ((350, "old", old, GREY), (510, "new", new, BLUE), (670, "target", target, ORANGE))
    for at, name, value, colour in marks:
        picture.circle(at, 112, 6, colour)
        words(picture, at, 143, f"{value:g}\n{name}", bold=True)
    for at in (350, 670):
        dashed(picture, (at, 56), (at, 104))
    arrow(picture, [(350, 60), (670, 60)], PURPLE)
    words(picture, 510, 46, f"TD error = {target - old:g}")
    arrow(picture, [(350, 96), (510, 96)], BLUE)
    words(picture, 430, 82, f"α × {target - old:g} = {new - old:g}")
    return picture


def updates() -> Picture:
    first = _update("The step from B to the goal raises B's value", 1, 50, (0.5, 0))
    return above(first, _update("The step from A to B passes B's value back", 0, 1, (0.5, 25)))


DIAGRAMS = (loop, discount, updates)
