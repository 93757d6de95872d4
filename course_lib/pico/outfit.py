"""Which wiring, body and calibration a push sends: those given, or else those on the board."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from course_lib.calibration.result import Calibration
from course_lib.pico.board_files import body_of
from course_lib.pico.errors import PicoError
from course_lib.robot.kit import Kit, kit_of
from course_lib.robot.wiring import (
    NO_SENSORS,
    PRESETS,
    Wiring,
    as_kept,
    name_of,
    slow_decay_note,
    with_pins,
)


class Asked(NamedTuple):
    """The arguments of `push`. None keeps what the board has."""

    kit: Kit | None
    board: str | None
    pins: Mapping[str, Any] | None
    gyro: str | bool | None
    encoders: str | bool | None
    calibration: Calibration | None

    def wiring(self, kept: Mapping[str, Any]) -> tuple[str, Wiring | None]:
        before: Wiring | None
        if self.kit:
            board, before = self.kit.board, self.kit.wiring
        elif self.board:
            board, before = self.board, PRESETS[self.board]
        else:
            board = kept["board"].removesuffix(" with custom pins")
            before = as_kept(board, kept["wiring"]) if "wiring" in kept else PRESETS[board]
        wiring = with_pins(before, self.pins, self.gyro, self.encoders)
        return name_of(board, wiring), wiring


class Outfit(NamedTuple):
    board: str
    wiring: Wiring | None
    kit: Kit
    calibration: Calibration
    notes: list[str]


def outfit(asked: Asked, found: Mapping[str, Any], trained_for: Kit) -> Outfit:
    """A table's own kit gives the body but never the pins, which could damage another board."""
    kept = found["kept"] or {"board": "burgerbot" if found["virtual"] else "bare"}
    board, wiring = asked.wiring(kept)
    machine = "XRP" if found["virtual"] else found.get("machine", "XRP")
    if wiring and "xrp" in wiring and ("XRP" not in machine or "beta" in machine.lower()):
        raise PicoError(
            f'The wiring "xrp" is for the XRP Controller with an RP2350, and this is a {machine}. '
            "Name another board."
        )
    before = kit_of(kept.get("kit") or {})
    kit = asked.kit or (before if body_of(before) else trained_for)
    fitted, about = asked.calibration, "new"
    if fitted is None:
        fitted, about = Calibration(**kept.get("calibration", {})), "kept from the last push"
        if replace(fitted, fast_decay=0) == before.data_sheet:
            fitted = kit.data_sheet  # it was never calibrated, so nothing ties it to fast decay
    about = "none" if fitted == kit.data_sheet else about
    sensors = "".join(f", {s}={wiring[s]}" for s in NO_SENSORS if wiring and wiring[s])
    notes = [f"Wiring: {board}{sensors}. Calibration: {about}.", *slow_decay_note(wiring)]
    if body_of(kit):
        whose = (
            "" if asked.kit else ", kept from the last push" if kit is before else ", as trained"
        )
        notes.append(f"Body: {kit_of(body_of(kit))}{whose}.")
    if kit.robot_fields != trained_for.robot_fields:
        notes.append("This table was trained for another body. Train one with this kit=.")
    if fitted.fast_decay and wiring:
        notes.append(
            "That calibration was made in fast decay, so the motors stay in it. The robot will "
            "drive far truer after pico.calibrate()."
        )
    if wiring is None:
        notes.append(
            "A bare board uses no pins and will not drive. Name your wiring with board= or kit=."
        )
    return Outfit(board, wiring, kit, fitted, notes)
