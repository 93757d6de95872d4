"""The parts on the virtual Pico's pins. Each turns pin levels into the body's terms, or back."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from course_lib.physics import sensors, sonar
from course_lib.physics.arena import Disc, SimulatedBody
from course_lib.robot.wiring import SIDES, Wiring, driver_of, sign_of
from firmware.brain.body import NO_ECHO

US_PER_CM = 58
COASTING = (0.0, 0.0, 0.0, 0.0)
Pins = Mapping[int | str, float]


def bridges(wiring: Wiring, pins: Pins) -> tuple[float, ...]:
    """What the driver's truth table makes of its inputs, as `SimulatedBody.bridge` takes it."""
    if wiring["standby"] is not None and not pins.get(wiring["standby"]):
        return COASTING
    left, right = (
        driver_of(wiring, s).bridge([pins.get(p, 0.0) for p in wiring[s]]) for s in SIDES
    )
    return sign_of(wiring, "left") * left[0], sign_of(wiring, "right") * right[0], left[1], right[1]


class Sonar:
    """An HC-SR04: it answers once for each pulse on its trigger pin."""

    def __init__(self) -> None:
        self.triggered = False
        self.echo_level = 0  # between pings

    def answers(self) -> bool:
        triggered, self.triggered = self.triggered, False
        return triggered

    def distance_cm(self, body: SimulatedBody) -> float:
        return sonar.echo(body)

    def echo_us(self, body: SimulatedBody, timeout_us: int) -> int:
        """The echo's width, or -1 if it does not end in time."""
        cm = self.distance_cm(body)
        return -1 if cm == NO_ECHO or cm * US_PER_CM > timeout_us else round(cm * US_PER_CM)


def _counts(body: SimulatedBody, per_deg_s: float) -> int:
    return min(max(round(sensors.gyro_rate(body) * per_deg_s), -32768), 32767)


class I2cChip:
    ADDRESS: int
    registers: bytearray
    sign = 1  # -1 if it is mounted chip down

    def sample(self, body: SimulatedBody) -> None:
        raise NotImplementedError

    def transfer(
        self, body: SimulatedBody, address: int, register: int, data: list[int] | int
    ) -> list[int] | None:
        """Write these bytes, or read this many. None if nothing acknowledges the address."""
        if address != self.ADDRESS:
            return None
        if isinstance(data, list):
            self.registers[register : register + len(data)] = bytes(data)
            return []
        self.sample(body)
        return list(self.registers[register : register + data])


class Mpu6050(I2cChip):
    """The registers that matter to its gyro. It powers up asleep, reading zero."""

    ADDRESS, GYRO_CONFIG, GYRO_ZOUT_H, PWR_MGMT_1, WHO_AM_I = 0x68, 0x1B, 0x47, 0x6B, 0x75
    SLEEP = 0x40
    COUNTS_PER_DEG_S = (131.0, 65.5, 32.8, 16.4)

    def __init__(self) -> None:
        self.registers = bytearray(128)
        self.registers[self.PWR_MGMT_1], self.registers[self.WHO_AM_I] = self.SLEEP, self.ADDRESS

    def sample(self, body: SimulatedBody) -> None:
        if not self.registers[self.PWR_MGMT_1] & self.SLEEP:
            scale = self.COUNTS_PER_DEG_S[self.registers[self.GYRO_CONFIG] >> 3 & 3]
            counts, at = _counts(body, self.sign * scale), self.GYRO_ZOUT_H
            self.registers[at : at + 2] = counts.to_bytes(2, "big", signed=True)


class Lsm6dso(I2cChip):
    """The registers that matter to its gyro. It reads zero until it is given a data rate."""

    ADDRESS, WHO_AM_I, CTRL2_G, OUTZ_L_G = 0x6B, 0x0F, 0x11, 0x26
    MILLIDEGREES_A_COUNT = (8.75, 17.5, 35.0, 70.0)

    def __init__(self) -> None:
        self.registers = bytearray(128)
        self.registers[self.WHO_AM_I] = 0x6C

    def sample(self, body: SimulatedBody) -> None:
        if (control := self.registers[self.CTRL2_G]) >> 4:
            counts = _counts(body, self.sign * 1000 / self.MILLIDEGREES_A_COUNT[control >> 2 & 3])
            at = self.OUTZ_L_G
            self.registers[at : at + 2] = counts.to_bytes(2, "little", signed=True)


GYRO_CHIPS: dict[str, type[I2cChip]] = {"mpu6050": Mpu6050, "lsm6dso": Lsm6dso}


class Edge(NamedTuple):
    pin: int
    level: int
    ago_us: int


class Encoder:
    """Two square waves, a quarter of a cycle apart. A slotted disc has only the first."""

    def __init__(self) -> None:
        self.phase = 0.0  # quarter cycles. The first pin changes on reaching an odd one going up.

    def levels(self, pins: list[int]) -> list[Edge]:
        return [Edge(pin, int((self.phase + 1 - n) // 2 % 2), 0) for n, pin in enumerate(pins)]

    def edges(self, disc: Disc, cm_per_count: float, pins: list[int], span_us: int) -> list[Edge]:
        """The changes since the last call, which was `span_us` ago."""
        found, start, end = [], self.phase, 2 * disc.turned_cm / cm_per_count
        crossed = range(math.floor(min(start, end)) + 1, math.floor(max(start, end)) + 1)
        for mark in crossed if end > start else reversed(crossed):
            if (which := 1 - mark % 2) < len(pins):
                level = (mark + (end > start) - which) // 2 % 2
                found.append(Edge(pins[which], level, int(span_us * (end - mark) / (end - start))))
        self.phase = end
        return found
