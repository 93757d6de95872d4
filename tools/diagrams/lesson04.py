"""Diagrams for lesson 04."""

from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE, PAPER, RED
from tools.diagrams.parts import arrow, box, dashed, robot, tint, wall, words


def bands() -> Picture:
    picture = Picture(720, 165, "Two thresholds cut the distances into three bands")

    def at(cm: float) -> float:
        return 95 + 5 * cm

    for low, high, name, colour in [
        (0, 45, "near", RED),
        (45, 95, "medium", GREY),
        (95, 123, "far", BLUE),
    ]:
        box(picture, at((low + high) / 2), 68, 5 * (high - low), 40, name, colour)
    for cm in (45, 95):
        picture.line([(at(cm), 32), (at(cm), 88)], INK, 2.5)
        words(picture, at(cm), 20, f"threshold: {cm} cm")
    words(picture, 8, 130, "reading\nfree cells", GREY, "start")
    for free in range(5):
        x = at(7 + 25 * free)
        arrow(picture, [(x, 110), (x, 91)])
        words(picture, x, 130, f"{7 + 25 * free} cm\n{free}")
    return picture


def median() -> Picture:
    picture = Picture(720, 190, "A median of three survives one bad reading, but not two")
    readings = (48, 46, 400, 172, 41)
    verdicts = ("48: one bad ping is outvoted", "172: two bad pings win", "172: they win again")
    for first, verdict in enumerate(verdicts):
        y = 35 + 60 * first
        for n, cm in enumerate(readings):
            colour = RED if cm > 100 else BLUE
            fill = tint(colour) if first <= n < first + 3 else PAPER
            picture.rect(20 + 70 * n, y - 16, 60, 32, fill, stroke=colour)
            words(picture, 50 + 70 * n, y, str(cm), colour)
        picture.rect(15 + 70 * first, y - 22, 210, 44, stroke=INK, width=2)
        arrow(picture, [(378, y), (420, y)])
        words(picture, 432, y, f"median {verdict}", RED if first else BLUE, "start")
    return picture


def hysteresis() -> Picture:
    picture = Picture(720, 200, "With hysteresis, the threshold depends on the present band")
    picture.rect(290, 30, 180, 120, tint(ORANGE))
    words(picture, 380, 90, "in here, the band\nstays as it was")
    for y, name in [(45, "medium"), (135, "near")]:
        words(picture, 100, y, name, anchor="end", bold=True)
    arrow(picture, [(660, 45), (290, 45), (290, 130)], BLUE)
    words(picture, 570, 30, "coming closer", BLUE)
    arrow(picture, [(115, 135), (470, 135), (470, 50)], RED)
    words(picture, 195, 120, "moving away", RED)
    arrow(picture, [(115, 162), (680, 162)], GREY)
    for x, text in [(290, "44"), (380, "45"), (470, "46")]:
        picture.line([(x, 157), (x, 167)], GREY)
        words(picture, x, 180, text)
    words(picture, 680, 180, "reading (cm)", GREY, "end")
    return picture


def latency() -> Picture:
    picture = Picture(720, 200, "The distance that a robot rolls before it stands still")
    start, per_cm = 110.0, 68
    end = start + 8 * per_cm
    wall(picture, end, 20, 55, 165)
    words(picture, end + 27, 100, "wall", GREY)
    dashed(picture, (start, 32), (start, 185))
    words(picture, start, 20, "8 cm from the wall")
    robot(picture, start - 42, 90, radius=38)
    x = start
    for text, seconds, colour in [
        ("First close\nping: 0.08 s", 0.08, BLUE),
        ("Second close\nping: 0.08 s", 0.08, BLUE),
        ("Coasting\n0.07 s", 0.07, ORANGE),
    ]:
        width = 21 * seconds * per_cm
        picture.rect(x, 62, width, 56, tint(colour), stroke=colour, width=1.5)
        words(picture, x + width / 2, 90, text)
        if colour == ORANGE:
            arrow(picture, [(x, 32), (x, 58)])
            words(picture, x, 20, "motors off")
        x += width
    arrow(picture, [(start, 145), (x, 145)], both=True)
    words(picture, (start + x) / 2, 165, "21 cm/s for 0.23 s: 4.8 cm")
    arrow(picture, [(x + 2, 145), (end, 145)], GREEN, both=True)
    words(picture, (x + end) / 2, 165, "3.2 cm to spare", GREEN)
    return picture


DIAGRAMS = (bands, median, hysteresis, latency)
