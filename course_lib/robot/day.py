"""What has changed between a robot's calibration and the day on which it drives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from course_lib.engine import from_columns
from course_lib.robot.flaws import uniforms

DAYS = ("ordinary", "same")


@dataclass(frozen=True)
class Day:
    """`Day()` is straight after calibrating."""

    battery: float = 1.0  # times its voltage then
    friction: float = 1.0  # times its running friction then: a rug, or cold grease
    placed_cm: float = 0.0  # how far off its mark the robot may be put down
    placed_deg: float = 0.0
    furniture_cm: float = 0.0  # and each piece of furniture off its place on the map


# Each part is drawn uniformly, and is switched and scaled with the flaw that it names.
ORDINARY = {
    "battery": ("battery", 0.88, 1.04),
    "friction": ("friction", 0.9, 1.3),
    "placed_cm": ("placement", 2.0, 2.0),
    "placed_deg": ("placement", 4.0, 4.0),
    "furniture_cm": ("placement", 2.0, 2.0),
}
LIMITS = {"battery": (0.1, 2), "friction": (0, 9), "placed_cm": (0, 6), "furniture_cm": (0, 5)}


def ordinary_days(seed: int, episodes: range, scales: Mapping[str, float]) -> np.ndarray:
    """One for each episode, as records."""
    columns = {}
    for name, (flaw, low, high) in ORDINARY.items():
        same = getattr(Day, name)
        value = low + (high - low) * uniforms(seed, f"day's {name}", episodes)
        columns[name] = np.clip(same + scales[flaw] * (value - same), *LIMITS.get(name, (0, 180)))
    return from_columns(columns, len(episodes))
