"""The flaws of a realistic robot, and the reference population that has them."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from course_lib.engine import from_columns
from course_lib.robot.parameters import Robot
from firmware.brain.duty import TURN_DUTY

FLOORS = {"carpet": 0.01, "laminate": 0.015, "tiles": 0.03}  # the twin's slip
FLOOR_DRAG = {"carpet": 1.2, "laminate": 1.0, "tiles": 1.0}  # times the running friction
FLOOR_FRICTION = {"carpet": 0.9, "laminate": 0.6, "tiles": 0.4}  # MuJoCo's


class Flaw(NamedTuple):
    kind: str
    meaning: str
    ranges: dict[str, tuple[float, float]]  # Robot fields, drawn uniformly


FLAWS = {
    "slip": Flaw("physical", "each move comes out a little long or short", {"slip": (0, 0)}),
    "placement": Flaw(
        "physical", "put down slightly askew", {"placed_cm": (1, 1), "placed_deg": (1, 1)}
    ),
    "turn_error": Flaw(
        "physical", "a timed quarter turn is not 90 degrees", {"quarter_turn_deg": (85, 95)}
    ),
    "mismatch": Flaw("actuation", "one motor is stronger", {"mismatch": (0.02, 0.06)}),
    "dead_zone": Flaw("actuation", "a low duty moves nothing", {"dead_zone": (0.15, 0.35)}),
    "friction": Flaw(
        "actuation",
        "speed is not in proportion to duty",
        {"friction": (0.09, 0.21), "friction_split": (-0.1, 0.1), "drag": (0, 0)},
    ),
    "backlash": Flaw("actuation", "slack in the gears on reversing", {"backlash_cm": (0.1, 0.1)}),
    "battery": Flaw(
        "actuation",
        "speed follows the charge",
        {"battery": (0.85, 1), "battery_drift": (-0.015, 0.015), "sag_per_min": (0.005, 0.005)},
    ),
    "cone": Flaw("perceptual", "the sonar hears things off to the side", {"cone_deg": (15, 15)}),
    "oblique": Flaw(
        "perceptual",
        "a slanted wall reads too far, or not at all",
        {"incidence_deg": (30, 45), "detour": (0.9, 0.9)},
    ),
    "sonar_noise": Flaw("perceptual", "readings jitter", {"sonar_sd_cm": (0.3, 0.3)}),
    "dropout": Flaw("perceptual", "some pings get no echo", {"dropout": (0.05, 0.05)}),
    "wild": Flaw(
        "perceptual", "some readings are nonsense", {"wild": (0.03, 0.03), "wild_close": (0.5, 0.5)}
    ),
    "bursts": Flaw("perceptual", "one bad ping brings another", {"burst": (0.5, 0.5)}),
    "lag": Flaw("temporal", "wheels take time to speed up and to stop", {"lag_ms": (40, 100)}),
    "latency": Flaw(
        "temporal",
        "commands and readings arrive late",
        {"delay_ms": (5, 5), "reading_ms": (20, 20), "ping_gap_ms": (60, 60)},
    ),
}
# These matter only on some kits, or only in MuJoCo. They switch and scale alike.
MORE_FLAWS = {
    "gyro": Flaw(
        "perceptual",
        "the gyro is biased, noisy and out of scale",
        {
            "gyro_bias": (-3, 3),
            "gyro_wander": (0.05, 0.05),
            "gyro_sd": (0.1, 0.1),
            "gyro_gain": (0.98, 1.02),
        },
    ),
    "caster": Flaw("physical", "a caster swings round after a turn", {"swivel_mn_m": (0.4, 0.4)}),
    "mass": Flaw(
        "physical",
        "it is light or heavy, and off balance",
        {"mass_kg": (0.2, 0.4), "mass_ahead_cm": (-0.7, 0.7), "mass_left_cm": (-0.7, 0.7)},
    ),
    "traction": Flaw(
        "physical",
        "tyres slide and skids drag",
        {"floor_friction": (0, 0), "patchiness": (0.25, 0.25), "skid_friction": (0.1, 0.3)},
    ),
    "wheels": Flaw("physical", "one wheel is larger", {"wheel_ratio": (0.99, 1.01)}),
    "load": Flaw("actuation", "the voltage dips under load", {"load_sag": (0.05, 0.15)}),
    "line": Flaw(
        "perceptual",
        "line sensors are unequal, off centre and short of contrast",
        {
            "line_white": (0.03, 0.2),
            "line_black": (0.7, 0.95),
            "line_mismatch": (-0.2, 0.2),
            "line_left_cm": (-0.2, 0.2),
        },
    ),
    "line_noise": Flaw("perceptual", "line readings jitter", {"line_sd": (0.02, 0.02)}),
}


def every_flaw() -> dict[str, Flaw]:
    return FLAWS | MORE_FLAWS


def uniforms(seed: int, field: str, robots: range) -> np.ndarray:
    """A stream for each field, so no flaw disturbs another, nor one robot's draw the next."""
    bits = np.random.PCG64([seed, zlib.crc32(field.encode())])
    bits.advance(robots.start)
    return np.random.Generator(bits).random(len(robots))


def draw_robots(
    seed: int, robots: range, floor: str, scales: Mapping[str, float], flawless: Robot | None = None
) -> np.ndarray:
    """Reference robots as records. A flaw's distance from flawless is multiplied by its scale."""
    columns = dict(vars(flawless or Robot()))
    by_floor = {"slip": FLOORS[floor], "floor_friction": FLOOR_FRICTION[floor]}
    by_floor["drag"] = FLOOR_DRAG[floor]
    for flaw, about in every_flaw().items():
        for name, (low, high) in about.ranges.items():
            drawn_with = "dead_zone" if name == "friction" else name  # it is 0.6 of that
            share = uniforms(seed, drawn_with, robots) if high > low else 0.0
            value: Any = by_floor.get(name) or low + share * (high - low)
            if name == "mismatch":
                value = value * np.where(uniforms(seed, "stronger_side", robots) < 0.5, -1, 1)
            if name == "mass_kg":  # the range is for a kit of the usual mass
                value = value * (columns[name] / Robot.mass_kg)
            scaled = columns[name] + scales.get(flaw, 0.0) * (value - columns[name])
            columns[name] = np.clip(scaled, *Robot.__dataclass_fields__[name].metadata["limits"])
    # However far the flaws are scaled, a wheel must start at the duty of a turn.
    split = np.clip(columns["friction_split"], -0.15, 0.15)
    most = 0.9 * TURN_DUTY * columns["battery"] / (1 + abs(split) / 2)
    brushed = columns["friction"] > 0
    columns["dead_zone"] = np.where(
        brushed, np.minimum(columns["dead_zone"], most), columns["dead_zone"]
    )
    columns |= {"friction": np.minimum(columns["friction"], 0.6 * most), "friction_split": split}
    return from_columns(columns, len(robots))
