"""Where a `Drive` can be, besides a maze: on a track of tape, or before a wall that moves."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arguments import flag, number, one_of, seed_of
from course_lib.display import Pictured
from course_lib.physics.course import MAX_POINTS, MAX_STOPS, NEAR_CM
from course_lib.refusals import InputError

APART_CM = 12.0  # between two stretches of tape, or the sensors could see both
TIGHTEST_CM = 15.0  # the radius of a random track's sharpest bend
BORDER_CM = 20.0
MARK_CM = 25.0


def _pairs(given: ArrayLike, what: str, example: str) -> np.ndarray:
    try:
        pairs = np.array(given, float)
    except (TypeError, ValueError):
        pairs = np.zeros(0)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not np.isfinite(pairs).all():
        raise InputError(f"{what} must be pairs of numbers, such as {example}, not {given!r:.60}.")
    return pairs


def _on_floor(path: np.ndarray) -> np.ndarray:
    """Complex numbers as points, a little way in from the floor's north-west corner."""
    points = np.c_[path.real, path.imag]
    return points - points.min(0) + BORDER_CM


def _presets() -> dict[str, tuple[np.ndarray, bool]]:
    turn, x = np.exp(-1j * np.linspace(0, 2 * np.pi, 120, endpoint=False)), np.arange(241.0)
    east, north = np.where(turn.real > 0, 1, -1), np.where(turn.imag > 0, 1j, -1j)
    return {
        "circle": (40 * turn, True),
        "oval": (np.roll(30 * turn + 35 * east, -30), True),
        "square": (np.roll(20 * turn + 30 * (east + north), -30), True),
        "bean": (70 * turn.real + 1j * (50 * turn.imag + 30 * turn.real**2), True),
        "straight": (x + 0j, False),
        "slalom": (x + 12j * np.cos(x * np.pi / 40), False),
    }


class Track(Pictured):
    """A line of tape that runs straight from point to point, in cm: x east and y south.

    The robot starts with its sensors on the first point. A `closed` track returns there.
    """

    def __init__(self, points: ArrayLike, *, closed: bool = True, tape_cm: float = 1.9) -> None:
        if isinstance(points, str):
            raise InputError(f"Track takes points. For a ready one: Track.preset({points!r:.30}).")
        given = _pairs(points, "A track's points", "[(0, 0), (80, 0), (80, 60), (0, 60)]")
        self.closed, self.tape_cm = flag("closed", closed), number("tape_cm", tape_cm, 0.5, 6)
        path = given @ [1, 1j]
        if len(set(path.tolist())) < 2 + self.closed:
            raise InputError("A loop needs three different points. With closed=False, two will do.")
        path = np.append(path, path[:1]) if self.closed else path
        along = np.r_[0, np.cumsum(abs(np.diff(path)))]
        self.length_cm = float(along[-1])
        if not 50 <= self.length_cm < MAX_POINTS - 1:
            raise InputError(
                f"This track is {self.length_cm:g} cm long, and must be from 50 cm to "
                f"{MAX_POINTS / 100:g} m. Give its points in centimetres."
            )
        even = np.linspace(0, self.length_cm, round(self.length_cm) + 1)
        self._path = np.interp(even, along, path)
        self.points = np.c_[self._path.real, self._path.imag]
        self.points.flags.writeable = False
        self._check_apart(even)
        # Where to measure when laying it: the corners if they are few, or else at even steps.
        steps = np.arange(0, self.length_cm - MARK_CM / 2, MARK_CM)
        self.marks_cm = along[: len(given)] if len(given) <= len(steps) else steps

    def _check_apart(self, along: np.ndarray) -> None:
        path, along = self._path[::3], along[::3]
        between = abs(along - along[:, None])
        if self.closed:
            between = np.minimum(between, self.length_cm - between)
        near = abs(path - path[:, None]) < np.minimum(APART_CM, between / 2.5)
        if near.any():
            place = path[np.argwhere(near)[0, 0]]
            other = "closed=False if it is not a loop" if self.closed else "closed=True for a loop"
            raise InputError(
                f"Near ({place.real:.0f}, {place.imag:.0f}) the tape crosses itself, passes "
                f"within {APART_CM:g} cm of itself or has a corner of under 50 degrees. Move the "
                f"points apart, check their order, or give {other}."
            )

    @classmethod
    def preset(cls, name: str) -> Track:
        """A loop ("circle", "oval", "square", "bean") or an open track ("straight", "slalom")."""
        ready = _presets()
        path, closed = ready[one_of("A ready track", name, ready)]
        return cls(_on_floor(path), closed=closed)

    @classmethod
    def random(cls, seed: int = 0) -> Track:
        """A loop of about 4 m, either way round, whose sharpest bend has a radius of 15 cm."""
        return _random(seed_of(seed))

    @cached_property
    def course_data(self) -> dict[str, Any]:
        """Its fields of a `Course`."""
        steps = np.diff(np.append(self._path, self._path[1:2]) if self.closed else self._path)
        sharp = abs(np.angle(steps[1:] / steps[:-1])).max() > 1 / NEAR_CM
        return {
            "points": len(self.points),
            "closed": self.closed,
            "tape_cm": self.tape_cm,
            "spacing_cm": self.length_cm / (len(self.points) - 1),
            "corner": 16 if sharp else 0,
            "xs": self.points[:, 0].tolist(),
            "ys": self.points[:, 1].tolist(),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Track) and self.course_data == other.course_data

    def __hash__(self) -> int:
        return hash(self.length_cm)

    def __repr__(self) -> str:
        return f"<{'loop' if self.closed else 'line'} of {self.length_cm:.0f} cm of tape>"


@lru_cache(maxsize=256)
def _random(seed: int) -> Track:
    """A circle with ripples, which are flattened until no bend is too sharp."""
    rng, waves = np.random.default_rng(seed), np.arange(2, 6)[:, None]
    angle = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    size, phase = rng.uniform(0.3, 1, waves.shape) / waves, rng.uniform(0, 2 * np.pi, waves.shape)
    ripple = (size * np.cos(waves * angle + phase)).sum(0)
    circle = 60 * np.exp(rng.choice([-1j, 1j]) * angle)
    paths = circle * (1 + np.linspace(0.6, 0.1, 26)[:, None] * ripple)
    steps = np.roll(paths, -1, 1) - paths
    bends = abs(np.angle(np.roll(steps, -1, 1) / steps)) / abs(steps)
    return Track(_on_floor(paths[np.argmax(bends.max(1) < 1 / TIGHTEST_CM)]))


class Wall:
    """A wall ahead of the robot, on an open floor. `Wall(60)` stands 60 cm from its front.

    `Wall([(0, 40), (3, 40), (6, 80)])` moves steadily from each (seconds, cm) to the next.
    """

    def __init__(self, stops: ArrayLike) -> None:
        given: Any = [(0, stops)] if np.isscalar(stops) else stops
        self.stops = _pairs(given, "A wall's (seconds, cm)", "[(0, 40), (5, 80)]")
        self.stops.flags.writeable = False
        seconds, cm = self.stops.T
        if len(seconds) > MAX_STOPS or seconds[0] < 0 or (np.diff(seconds) <= 0).any():
            raise InputError(f"A wall takes up to {MAX_STOPS} (seconds, cm), with rising times.")
        number("The wall's first distance, in cm,", float(cm[0]), 3, 1000)
        self.course_data = {"stops": len(cm), "stop_s": seconds.tolist(), "stop_cm": cm.tolist()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wall) and self.course_data == other.course_data

    def __hash__(self) -> int:
        return hash(self.stops.tobytes())

    def __repr__(self) -> str:
        return f"Wall({[tuple(stop) for stop in self.stops.tolist()]})"
