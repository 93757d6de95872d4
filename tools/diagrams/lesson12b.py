"""Diagrams for lesson 12b."""

from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREY, ORANGE, PURPLE
from tools.diagrams.parts import arc, arrow, box, dashed, robot, words


def cloud_and_edge() -> Picture:
    picture = Picture(720, 280, "A fast loop on each robot, and a slow one through the cloud")
    box(picture, 430, 45, 460, 66, "One server\nsimulates, averages tables, watches the fleet")
    words(picture, 14, 45, "The cloud\nminutes or hours", anchor="start", bold=True)
    words(picture, 14, 215, "The edge\nfractions of a second", anchor="start", bold=True)
    words(picture, 14, 112, "a network, which may fail", GREY, anchor="start")
    dashed(picture, (14, 125), (706, 125))
    for x in (260, 430, 600):
        arrow(picture, [(x - 10, 165), (x - 10, 83)], ORANGE)
        arrow(picture, [(x + 10, 83), (x + 10, 165)], BLUE)
        robot(picture, x, 210, 90, colour=PURPLE)
        arrow(picture, arc(x, 210, 37, 120, 420), GREY)
        words(picture, x, 264, "sense, decide, act", GREY)
    words(picture, 412, 102, "what it learned", anchor="end")
    words(picture, 448, 148, "the shared table", anchor="start")
    return picture


def averaging() -> Picture:
    picture = Picture(720, 230, "One round of federated learning, for one value")
    for x, text in ((120, "Learn"), (375, "Average"), (625, "Send back")):
        words(picture, x, 14, text, GREY)
    for k, (value, count) in enumerate((("−6", 3), ("6", 1), ("20", 0))):
        y = 60 + 66 * k
        box(picture, 120, y, 200, 52, f"Robot {k + 1}\nvalue {value}, count {count}", PURPLE)
        start, end = (224, y), (296, 126 + 22 * (k - 1))
        if count:
            picture.line([start, end], ORANGE, 2.5 * count)
        else:
            dashed(picture, start, end)
        arrow(picture, [(454, 126 + 22 * (k - 1)), (551, y)], BLUE)
        box(picture, 625, y, 140, 52, f"Robot {k + 1}\nvalue −3", PURPLE)
    box(picture, 375, 126, 150, 84, "The server\nweights each value\nby its count")
    return picture


DIAGRAMS = (cloud_and_edge, averaging)
