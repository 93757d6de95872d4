"""Lesson 11c's crawler, animated in slow motion above a ruler."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from course_lib.lessons.crawler import STEP_S, body
from course_lib.refusals import InputError
from course_lib.views.canvas import Picture
from course_lib.views.palette import BLUE, FAINT, GREY, INK, ORANGE
from course_lib.views.shapes import Inset

WIDTH, LANE_HEIGHT, MARGIN = 720, 150, 20
SLOWED = 4
STEPS_A_FRAME = 3
PAUSE_S = 1.0


def show_crawlers(motions: Mapping[str, np.ndarray]) -> Picture:
    """A lane for each named result of `simulate`, all to one scale. The start is in grey."""
    if not hasattr(motions, "items") or not motions:
        raise InputError('Give each motion a name, as show_crawlers({"mine": simulate(gait)}).')
    lanes = {name: np.asarray(motion, float) for name, motion in motions.items()}
    for name, motion in lanes.items():
        if motion.ndim != 3 or motion.shape[1] != 2 or motion.shape[2] % 2 == 0:
            raise InputError(f"{name!r} must be the result of simulate for one gait, not a stack.")
    left = min(-5, *(motion[:, 0].min() for motion in lanes.values()))
    right = max(85, *(motion[:, 0].max() for motion in lanes.values()))
    scale = (WIDTH - 2 * MARGIN) / (right - left)
    picture = Picture(WIDTH, LANE_HEIGHT * len(lanes), "Simulated crawlers, in slow motion")
    captions = []
    for lane, (name, motion) in enumerate(lanes.items()):
        floor = LANE_HEIGHT * (lane + 1) - 28
        picture.rect(0, floor, WIDTH, 7, FAINT)
        for cm in range(10 * int(np.ceil(left / 10)), int(right) + 1, 10):
            x = MARGIN + scale * (cm - left)
            picture.line([(x, floor), (x, floor + 7)], GREY)
            picture.text(x, floor + 17, f"{cm} cm" if cm == 0 else str(cm), 12, GREY, "middle")
        # A complex number is a pixel: across + down * 1j.
        _crawler(
            picture,
            MARGIN + scale * (motion[:, 0] - left) + 1j * (floor - 5 - scale * motion[:, 1]),
        )
        moved = round(float((motion[-1, 0] - motion[0, 0]).mean()))
        captions.append(f"{name}: {moved} cm in {(len(motion) - 1) * STEP_S:.1f} s")
        picture.text(MARGIN, LANE_HEIGHT * lane + 16, captions[-1], 13, bold=True)
    picture.details = "; ".join(captions)
    return picture


def _crawler(picture: Picture, pixels: np.ndarray) -> None:
    steps = np.array([*range(0, len(pixels) - 1, STEPS_A_FRAME), len(pixels) - 1])
    pixels, seconds = pixels[steps], (SLOWED * STEP_S * steps).tolist()

    def move(part: Picture, places: np.ndarray, radians: np.ndarray) -> None:
        poses = list(zip(places.real, places.imag, np.degrees(np.unwrap(radians)), strict=True))
        picture.items.append(Inset(part, poses, seconds, seconds[-1] + PAUSE_S))

    springs = body((pixels.shape[1] + 1) // 2).springs
    for pair in springs:
        picture.line([(end.real, end.imag) for end in pixels[0, list(pair)]], FAINT, 2)
    # An inset cannot stretch, so a spring is a rod from one end in a sleeve from the other.
    for colour, width, order in ((GREY, 2, 1), (ORANGE, 5, -1)):
        for pair in springs:
            start, end = pixels[:, list(pair[::order])].T
            half = Picture(0, 0)
            half.line([(0, 0), (0.52 * np.abs(end - start).max(), 0)], colour, width)
            move(half, start, np.angle(end - start))
    mass = Picture(0, 0)
    mass.circle(0, 0, 6, BLUE, stroke=INK)
    for places in pixels.T:
        move(mass, places, np.zeros(len(places)))
