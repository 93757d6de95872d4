"""Diagrams for lesson 07c."""

from course_lib.views import Picture
from course_lib.views.palette import BLUE, FAINT, GREEN, GREY, INK, ORANGE
from tools.diagrams.parts import arrow, box, dashed, tint, words


def network() -> Picture:
    picture = Picture(720, 270, "A network from eight readings to two duties")
    inputs = [(220, 52 + 56 * tick + 24 * side) for tick in range(4) for side in range(2)]
    hidden = [(400, 70 + 52 * unit) for unit in range(4)]
    outputs = [(560, 118), (560, 178)]
    for before, after in ((inputs, hidden), (hidden, outputs)):
        for start in before:
            for end in after:
                picture.line([start, end], FAINT, 1.2)
    for units, radius, colour in ((inputs, 9, ORANGE), (hidden, 16, BLUE), (outputs, 16, GREEN)):
        for x, y in units:
            picture.circle(x, y, radius, tint(colour), stroke=colour, width=1.5)
    for tick, when in enumerate(("3 ticks ago", "2 ticks ago", "1 tick ago", "now")):
        words(picture, 140, 64 + 56 * tick, when, anchor="end")
        for side, name in enumerate(("left", "right")):
            words(picture, 202, 52 + 56 * tick + 24 * side, name, GREY, "end")
    for (x, y), name in zip(outputs, ("left duty", "right duty"), strict=True):
        words(picture, x + 26, y, name, anchor="start")
    for x, heading in ((190, "8 readings"), (400, "4 hidden units"), (580, "2 duties")):
        words(picture, x, 18, heading, bold=True)
    return picture


def one_generation() -> Picture:
    picture = Picture(720, 260, "One generation of an evolution strategy, with two weights")

    def at(first: float, second: float) -> tuple[float, float]:
        return 200 + 260 * (first - 1), 140 - 220 * (second - 1)

    for first, second, earns in ((0.7, 1.3, 20), (1.4, 0.8, 60), (1.2, 1.4, 90), (0.8, 0.7, 10)):
        (x, y), colour = at(first, second), GREEN if earns > 50 else GREY
        dashed(picture, at(1, 1), (x, y))
        picture.circle(x, y, 7, colour)
        words(picture, x, y + (-20 if second > 1 else 22), f"({first}, {second}) earns {earns}")
    (x, y), (new_x, new_y) = at(1, 1), at(1.3, 1.1)
    picture.circle(x, y, 7, INK)
    words(picture, x - 18, y + 4, "old (1, 1)", anchor="end")
    arrow(picture, [(x, y), (new_x - 8, new_y + 2)], BLUE)
    picture.circle(new_x, new_y, 7, BLUE)
    words(picture, new_x + 14, new_y, "new (1.3, 1.1)", anchor="start", bold=True)
    box(picture, 590, 50, 230, 56, "1  Nudge\nmake tries near the weights", GREY)
    box(picture, 590, 130, 230, 56, "2  Drive\nfind the best of them", GREEN)
    box(picture, 590, 210, 230, 56, "3  Average\nthose are the new weights", BLUE)
    for top in (80, 160):
        arrow(picture, [(590, top), (590, top + 20)])
    return picture


DIAGRAMS = (network, one_generation)
