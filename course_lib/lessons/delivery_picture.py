"""Lesson 11's floor, seen from above: the gate, the bays, and the paths that moves take."""

from __future__ import annotations

from typing import Any

import numpy as np

from course_lib.lessons.delivery import GATE, TRACK_CM, drive
from course_lib.views.canvas import Picture
from course_lib.views.palette import BLUE, FAINT, GREEN, GREY, INK, ORANGE
from course_lib.views.shapes import Point

SCALE = 3.0  # pixels for each cm
AHEAD_CM, LEFT_CM = (-10, 130), (-15, 70)
POST = np.array([-5.5, 8.0])  # from the gate's middle, across the way that the driver comes


def show_moves(moves: Any, bays: Any, title: str = "", mismatch: float = 0.0) -> Picture:
    """One move or several. A path is cut off where it leaves the floor."""
    paths = drive(moves, mismatch)
    (left, top), (right, bottom) = _pixel(AHEAD_CM[0], LEFT_CM[1]), _pixel(AHEAD_CM[1], LEFT_CM[0])
    picture = Picture(right + 10, bottom + 26, title or "Simulated deliveries")
    picture.text(left, 14, title, 13, bold=True)
    picture.line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], FAINT)
    for cm in range(0, AHEAD_CM[1], 20):
        picture.text(_pixel(cm, 0)[0], bottom + 13, f"{cm}" if cm else "0 cm", 12, GREY, "middle")
    for bay in np.reshape(bays, (-1, 2)):
        picture.circle(*_pixel(*bay), 2 * SCALE, GREEN)
    for post in (GATE + POST, GATE - POST):
        picture.circle(*_pixel(*post), 1.5 * SCALE, ORANGE, stroke=INK)
    picture.text(*_pixel(*(GATE + 1.7 * POST)), "gate", 13, INK, "middle")
    x, y = _pixel(0, 0)
    picture.circle(x, y, 0.6 * TRACK_CM * SCALE, FAINT, stroke=GREY)
    for side in (-0.5, 0.5):
        picture.rect(x - 8, y + side * TRACK_CM * SCALE - 2, 16, 4, INK)
    for path in paths.reshape(-1, *paths.shape[-2:]):
        on_floor = (np.clip(path.T, *np.transpose([AHEAD_CM, LEFT_CM])) == path.T).all(axis=1)
        points = [_pixel(*place) for place in path.T[np.logical_and.accumulate(on_floor)]]
        picture.line(points, BLUE, 1.5)
        picture.circle(*points[-1], 2.5, BLUE)
    return picture


def _pixel(ahead: float, left: float) -> Point:
    return 10 + SCALE * float(ahead - AHEAD_CM[0]), 28 + SCALE * float(LEFT_CM[1] - left)
