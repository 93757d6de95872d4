"""Diagrams for lesson 11b."""

import math

from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE
from tools.diagrams.parts import arrow, box, dashed, robot, tint, wall, words

BASE, TALL = 185, 330  # the axis's height on the page; pixels for a bell with an SD of 1


class Ruler:
    """An axis of distances to the wall, on which bell curves stand."""

    def __init__(self, title: str, low: int, high: int) -> None:
        self.picture, self.low, self.high = Picture(720, 232, title), low, high
        self.picture.line([(self.x(low), BASE), (self.x(high), BASE)], GREY)
        for cm in range(low, high + 1, 5):
            self.picture.line([(self.x(cm), BASE), (self.x(cm), BASE + 4)], GREY)
            words(self.picture, self.x(cm), BASE + 15, str(cm), GREY)
        words(self.picture, 360, BASE + 35, "distance to the wall (cm)", GREY)

    def x(self, cm: float) -> float:
        return 30 + 660 * (cm - self.low) / (self.high - self.low)

    def bell(self, mean: float, variance: float, colour: str) -> None:
        sd = math.sqrt(variance)
        places = [n / 20 for n in range(-60, 61)]
        points = [(self.x(mean + z * sd), BASE - TALL / sd * math.exp(-z * z / 2)) for z in places]
        under = [(points[0][0], BASE), *points, (points[-1][0], BASE)]
        self.picture.polygon(under, colour, opacity=0.12)
        self.picture.line(points, colour, 2.5)


def predict() -> Picture:
    ruler = Ruler("A move shifts the bell curve and widens it", 35, 85)
    picture, x = ruler.picture, ruler.x
    ruler.bell(75, 9, GREY)
    ruler.bell(50, 25, BLUE)
    words(picture, x(75), 48, "Before the move\n75 give or take 3, P = 9", bold=True)
    words(picture, x(48), 90, "After the move\n50 give or take 5, P = 25", bold=True)
    arrow(picture, [(x(70), 125), (x(56), 125)])
    words(picture, x(63.5), 100, "drive 25 cm,\ngive or take 4: Q = 16")
    arrow(picture, [(x(75), 118), (x(78), 118)], INK, both=True)
    words(picture, x(78) + 8, 116, "one SD", anchor="start")
    dashed(picture, (x(75), 76), (x(75), BASE))
    return picture


def update() -> Picture:
    ruler = Ruler("A prediction and a reading make a narrower bell curve", 35, 65)
    picture, x = ruler.picture, ruler.x
    ruler.bell(50, 25, BLUE)
    ruler.bell(45, 6.25, ORANGE)
    ruler.bell(46, 5, GREEN)
    for cm, y, text, anchor, towards, colour in (
        (56, 100, "The prediction\n50, P = 25", "start", (54, 136), BLUE),
        (41, 60, "The reading\n45, R = 6.25", "end", (43.2, 80), ORANGE),
        (49.5, 35, "The new estimate\n46, P = 5", "start", (47.1, 52), GREEN),
    ):
        words(picture, x(cm) + (6 if anchor == "start" else -6), y, text, INK, anchor, bold=True)
        picture.line([(x(cm), y), (x(towards[0]), towards[1])], colour)
    return picture


def the_cycle() -> Picture:
    picture = Picture(720, 165, "The Kalman filter predicts and updates in turn")
    box(picture, 190, 105, 220, 92, "Predict\nx ← x - u\nP ← P + Q\n(less sure)", BLUE)
    box(picture, 530, 105, 220, 92, "Update\nx ← x + K (z - x)\nP ← (1 - K) P\n(more sure)", GREEN)
    arrow(picture, [(304, 85), (416, 85)])
    arrow(picture, [(416, 128), (304, 128)])
    for y in (72, 115):
        words(picture, 360, y, "x and P", GREY)
    for x, text in ((190, "odometry: the move u"), (530, "the sonar: the reading z")):
        words(picture, x, 16, text, bold=True)
        arrow(picture, [(x, 28), (x, 56)], GREY)
    return picture


def the_wall_check() -> Picture:
    picture = Picture(720, 215, "The sonar's cone hears a box before the wall on the map")
    picture.polygon([(92, 105), (440, 12), (440, 198)], tint(ORANGE))
    wall(picture, 665, 10, 35, 195)
    wall(picture, 400, 160, 70, 48)
    words(picture, 435, 184, "a box", GREY)
    robot(picture, 70, 105)
    arrow(picture, [(95, 105), (663, 105)], GREY)
    words(picture, 550, 80, "The wall straight ahead\nwould read 150 cm", bold=True)
    arrow(picture, [(95, 107), (398, 172)], GREEN)
    words(
        picture,
        20,
        185,
        "This echo comes first: 80 cm\nso it is matched to the box",
        INK,
        "start",
        True,
    )
    words(picture, 350, 65, "the sonar's cone", GREY)
    return picture


DIAGRAMS = (predict, update, the_cycle, the_wall_check)
