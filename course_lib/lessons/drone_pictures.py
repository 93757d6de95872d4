"""The drone's landings, animated."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from course_lib.arguments import whole
from course_lib.lessons.drone import START_M, STEP_S, Flights
from course_lib.refusals import InputError
from course_lib.views.canvas import Picture, beside
from course_lib.views.palette import BLUE, FAINT, GREEN, GREY, INK, ORANGE, RED, SKY
from course_lib.views.shapes import Inset

_PER_M, _GROUND_Y, _TOP_M = 55, 228, START_M[1] + 0.3
_SLOWER, _HOLD_S = 2, 1.5


def drone_sprite(size: float = 16, colour: str = BLUE) -> Picture:
    """From the side, with its feet at the origin. `size` is half of its span."""
    sprite, s = Picture(0, 0), size
    sprite.line([(-0.65 * s, -0.5 * s), (0.65 * s, -0.5 * s)], INK, 0.1 * s)
    for side in (-s, s):
        sprite.line([(0.2 * side, -0.4 * s), (0.4 * side, 0)], INK, 0.09 * s)
        sprite.line([(0.65 * side, -0.5 * s), (0.65 * side, -0.75 * s)], INK, 0.09 * s)
        sprite.line([(0.3 * side, -0.75 * s), (side, -0.75 * s)], GREY, 0.12 * s)
    sprite.rect(-0.3 * s, -0.65 * s, 0.6 * s, 0.35 * s, colour)
    return sprite


def _verdict(flights: Flights, index: int) -> Picture:
    """Shape as well as colour: a dot landed, a cross crashed, a square is still in the air."""
    mark, impact = Picture(0, 0), flights.impact[index]
    if flights.landed[index]:
        mark.circle(0, 0, 4.5, GREEN)
    elif flights.crashed[index]:
        for lean in (-4.5, 4.5):
            mark.line([(-4.5, lean), (4.5, -lean)], RED, 2.5)
    else:
        mark.rect(-4, -4, 8, 8, ORANGE, stroke=INK)
    mark.text(0, 15, "in air" if np.isnan(impact) else f"{impact:.2f}", 11, INK, "middle")
    return mark


def _pad(title: str, flights: Flights, shown: int, width: float, loop_s: float) -> Picture:
    pad = Picture(width, _GROUND_Y + 78, title, details=repr(flights))
    pad.text(10, 16, title, 13, bold=True)
    for metres in range(4):
        y = _GROUND_Y - metres * _PER_M
        pad.line([(36, y), (width - 8, y)], FAINT if metres else INK, 1 if metres else 2)
        pad.text(32, y, f"{metres} m", 11, GREY, "end")
    for index in range(shown := min(shown, len(flights.steps))):
        x = 36 + (width - 44) * (index + 0.5) / shown
        heights = flights.heights[: flights.steps[index] + 1, index].clip(max=_TOP_M)
        poses = [(x, _GROUND_Y - _PER_M * height, 0.0) for height in heights.tolist()]
        for _, y, _ in poses[:60:3]:  # a still picture shows speed by the gaps between these
            pad.circle(x, y, 1.5, SKY)
        seconds = (_SLOWER * STEP_S * np.arange(len(poses))).tolist()
        pad.items.append(Inset(drone_sprite(), poses, seconds, loop_s))
        mark = _verdict(flights, index)
        pad.items.append(Inset(mark, [(x, _GROUND_Y + 12, 0)], (), loop_s, seconds[-1]))
    pad.text(10, _GROUND_Y + 46, "Touchdown in m/s. Simulated, half speed.", 11, GREY)
    summary = f"Of {len(flights.steps)}: {flights.success:.0f}% soft, mean {flights.seconds:.1f} s"
    pad.text(10, _GROUND_Y + 64, summary, 12)
    return pad


def show_landings(flights: Mapping[str, Flights], shown: int = 5, width: int = 260) -> Picture:
    """The first `shown` flights of each named set, as a looping animation."""
    sets = list(flights.values()) if isinstance(flights, Mapping) else []
    if not sets or not all(isinstance(each, Flights) for each in sets):
        raise InputError('Give the flights by name, as show_landings({"mine": fly(...)}).')
    shown, width = whole("shown", shown, 1, 20), whole("width", width, 240, 2000)
    loop_s = _SLOWER * STEP_S * max(int(each.steps[:shown].max()) for each in sets) + _HOLD_S
    return beside(*(_pad(str(name), each, shown, width, loop_s) for name, each in flights.items()))
