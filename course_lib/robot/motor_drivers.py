"""Motor driver chips: what the firmware does with each one's pins, and what the chip then does.

Between PWM pulses a bridge either brakes the motor (slow decay) or lets it coast (fast decay). In
slow decay, speed follows duty in a straight line and hardly depends on the load.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

FORWARD, BACKWARD, BRAKE, COAST = "forward", "backward", "brake", "coast"
DECAYS = ("slow", "fast")
Levels = tuple[str, ...]  # for each input: "low", "high", "duty" or "inverse" (1 - duty)


class Scheme(NamedTuple):
    forward: Levels
    backward: Levels
    stop: Levels

    @property
    def pwm(self) -> list[int]:
        """Which inputs are pulsed."""
        return [i for i, words in enumerate(zip(*self, strict=True)) if {*words} - {"low", "high"}]

    @property
    def data(self) -> dict[str, Any]:
        """As `firmware/drivers/motors.py` takes it."""
        return {name: list(words) for name, words in self._asdict().items()} | {"pwm": self.pwm}

    def signed(self, sign: int) -> Scheme:
        return self if sign > 0 else Scheme(self.backward, self.forward, self.stop)

    def levels(self, duty: float) -> list[float]:
        words = self.forward if duty > 0 else self.backward if duty < 0 else self.stop
        meaning = {"low": 0.0, "high": 1.0, "duty": abs(duty), "inverse": 1 - abs(duty)}
        return [meaning[word] for word in words]


@dataclass(frozen=True)
class MotorDriver:
    inputs: tuple[str, ...]  # one motor's pins, in the order that a wiring lists them
    schemes: Mapping[str, Scheme]  # for each of DECAYS, the nearest that the chip allows
    truth_table: Mapping[tuple[int, ...], str]  # any other combination coasts

    def bridge(self, duties: Sequence[float]) -> tuple[float, float]:
        """With these duties on its inputs: (signed share of time driven, share closed)."""
        found = dict.fromkeys((FORWARD, BACKWARD, BRAKE, COAST), 0.0)
        for levels in product((0, 1), repeat=len(duties)):
            share = math.prod(d if on else 1 - d for on, d in zip(levels, duties, strict=True))
            found[self.truth_table.get(levels, COAST)] += share
        return found[FORWARD] - found[BACKWARD], 1 - found[COAST]

    def closed_shares(self, decay: str) -> dict[str, float]:
        """As `arena.Bridges` has them."""
        half, stopped = (self.bridge(self.schemes[decay].levels(duty))[1] for duty in (0.5, 0))
        return {"between_pulses": 2 * half - 1, "stopped": stopped}


def _scheme(*rows: str) -> Scheme:
    return Scheme(*(tuple(row.split()) for row in rows))


_TWO_INPUTS = MotorDriver(
    ("forward", "backward"),
    {
        "slow": _scheme("high inverse", "inverse high", "high high"),
        "fast": _scheme("duty low", "low duty", "low low"),
    },
    {(1, 0): FORWARD, (0, 1): BACKWARD, (1, 1): BRAKE},
)
_PULSED_ENABLE = _scheme("duty high low", "duty low high", "low low low")
_L298N = MotorDriver(
    ("speed", "forward", "backward"),
    {
        "slow": _scheme("high high inverse", "high inverse high", "high high high"),
        "fast": _PULSED_ENABLE,
    },
    {(1, 1, 0): FORWARD, (1, 0, 1): BACKWARD, (1, 0, 0): BRAKE, (1, 1, 1): BRAKE},
)
# It brakes while its PWM input is low, so its two schemes differ only in how they stop.
_TB6612 = MotorDriver(
    _L298N.inputs,
    {"slow": _PULSED_ENABLE._replace(stop=("low", "high", "high")), "fast": _PULSED_ENABLE},
    {
        (1, 1, 0): FORWARD,
        (1, 0, 1): BACKWARD,
        **dict.fromkeys([(0, 1, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1)], BRAKE),
    },
)
# One speed pin and one direction pin, as on a DRV8835 in its PHASE/ENABLE mode.
_PWM_DIR = MotorDriver(
    ("speed", "direction"),
    dict.fromkeys(DECAYS, _scheme("duty low", "duty high", "low low")),
    {(1, 0): FORWARD, (1, 1): BACKWARD, (0, 0): BRAKE, (0, 1): BRAKE},
)
DRIVERS = {
    **dict.fromkeys(("drv8833", "mx1508", "l9110"), _TWO_INPUTS),
    "l298n": _L298N,
    "tb6612": _TB6612,
    "pwm-dir": _PWM_DIR,
}
