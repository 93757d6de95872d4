"""A short drive, seen from the side, to scale and in slow motion (lesson 05b)."""

from __future__ import annotations

import numpy as np

from course_lib.lessons.short_drive import Drive
from course_lib.robot.parameters import Robot
from course_lib.views import Picture
from course_lib.views.palette import BLUE, GREY, INK, ORANGE, PAPER, mix
from course_lib.views.shapes import Inset

_PX_A_CM, _START_PX, _FLOOR_PX = 12.0, 110.0, 70.0
_SLOWER = 3
_HALF_PX, _WHEEL_PX = _PX_A_CM * Robot().diameter_cm / 2, _PX_A_CM * Robot().wheel_cm / 2


def _body() -> Picture:
    body = Picture(0, 0)
    body.rect(-_HALF_PX, -26, 2 * _HALF_PX, 42, mix(BLUE, PAPER, 0.85), stroke=BLUE, width=1.5)
    body.rect(_HALF_PX - 8, -38, 8, 12, BLUE)
    for side in (-1, 1):
        body.circle(side * 0.75 * _HALF_PX, _WHEEL_PX - 6, 6, GREY)
    return body


def _wheel() -> Picture:
    wheel, spoke = Picture(0, 0), _WHEEL_PX - 3
    wheel.circle(0, 0, _WHEEL_PX - 1.5, PAPER, stroke=ORANGE, width=3)
    wheel.line([(-spoke, 0), (spoke, 0)], ORANGE, 2)
    wheel.line([(0, -spoke), (0, spoke)], ORANGE, 2)
    return wheel


def show_drive(drive: Drive) -> Picture:
    """The body and a wheel, moving as they did, above a ruler."""
    picture = Picture(760, 98, f"The robot drives {drive.distance_cm:.1f} cm")
    picture.line([(30, _FLOOR_PX), (730, _FLOOR_PX)], INK, 1.5)
    for cm in range(0, 41, 5):
        x = _START_PX + _PX_A_CM * cm
        picture.line([(x, _FLOOR_PX), (x, _FLOOR_PX + 5)], GREY)
        picture.text(x, _FLOOR_PX + 15, f"{cm} cm", 11, GREY, "middle")
    picture.text(730, 12, f"{_SLOWER} times slower than life", 11, GREY, "end")
    body_px, rim_px = (
        _PX_A_CM * drive.time_s[1] * np.cumsum(speed)[::3]
        for speed in (drive.speed, drive.rim_speed)
    )
    seconds = (_SLOWER * drive.time_s[::3]).tolist()
    for part, degrees in ((_body(), 0 * rim_px), (_wheel(), np.degrees(rim_px / _WHEEL_PX))):
        poses = [
            (_START_PX + px, _FLOOR_PX - _WHEEL_PX, turned)
            for px, turned in zip(body_px, degrees, strict=True)
        ]
        picture.items.append(Inset(part, poses, seconds, seconds[-1] + 0.5))
    return picture
