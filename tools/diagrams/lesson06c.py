"""Diagrams for lesson 06c."""

from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE, PAPER, mix
from tools.diagrams.parts import arrow, box, robot, words

TAPE = mix(PAPER, INK, 0.6)


def _follower(picture: Picture, x: float, y: float) -> None:
    """Facing up the page, with its two line sensors ahead."""
    robot(picture, x, y, 90, radius=32)
    for side in (-1, 1):
        picture.circle(x + 13 * side, y - 46, 8, PAPER, stroke=ORANGE, width=2.5)


def two_sensors() -> Picture:
    picture = Picture(720, 230, "The error says which side the tape is on")
    cases = (
        (120, -10, 0.8, 0.2, "Turn left"),
        (360, 0, 0.4, 0.4, "Straight on"),
        (600, 10, 0.2, 0.8, "Turn right"),
    )
    for x, shift, left, right, advice in cases:
        picture.rect(x + shift - 10, 8, 20, 146, TAPE)
        _follower(picture, x, 102)
        words(picture, x - 30, 56, f"left {left}", anchor="end")
        words(picture, x + 30, 56, f"right {right}", anchor="start")
        error = f"{left - right:.1g}".replace("-", "−")
        box(picture, x, 194, 200, 54, f"{advice}\nerror = {left} − {right} = {error}", BLUE)
    return picture


def same_error() -> Picture:
    picture = Picture(720, 210, "The same error can call for two different turns")
    cases = (
        (40, 26, "Drifting away\nThe error was 0.2, and is 0.3.\nTurn hard: 0.34", ORANGE),
        (400, 70, "Coming back\nThe error was 0.5, and is 0.3.\nEase off: 0.04", GREEN),
    )
    for x, before, text, colour in cases:
        picture.rect(x, 14, 280, 14, TAPE)
        then, now = 21 + before, 21 + 42
        picture.circle(x + 50, then, 6, GREY)
        picture.circle(x + 160, now, 6, colour)
        arrow(picture, [(x + 50, then), (x + 248, now + 0.8 * (now - then))], colour)
        words(picture, x + 50, then + 19, "a tick ago", GREY)
        words(picture, x + 160, now + 19, "now")
        box(picture, x + 140, 165, 280, 72, text, colour)
    return picture


DIAGRAMS = (two_sensors, same_error)
