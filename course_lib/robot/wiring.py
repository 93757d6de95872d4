"""Board presets, custom pins and optional sensors."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from course_lib.arguments import one_of
from course_lib.refusals import InputError
from course_lib.robot.motor_drivers import DRIVERS, MotorDriver
from course_lib.robot.sensor_kinds import ENCODERS, LINE_KINDS, fitted
from firmware.brain.pilot import MAX_LINES

Wiring = dict[str, Any]
HEADER_PINS = (*range(23), 26, 27, 28)
XRP_PINS = range(48)
SIDES = ("left", "right")
BASIC_ROLES = ("left", "right", "trigger", "echo", "standby")
USUAL_SENSOR_PINS = {"sda": 20, "scl": 21, "left_encoder": [10, 11], "right_encoder": [12, 13]}
PIN_ROLES = (*BASIC_ROLES, *USUAL_SENSOR_PINS, "line")
ROLES = (*PIN_ROLES, "reversed")
REVERSIBLE = (*SIDES, "gyro", "line")
NO_SENSORS = {"gyro": None, "encoders": None}
KEPT = (*ROLES, *NO_SENSORS, "line_kind", "xrp")
ANALOG_PINS, XRP_ANALOG_PINS = (26, 27, 28), (44, 45, 40, 41, 42, 43, 46, 47)
USUAL_DIGITAL_PINS = (16, 17, 18, 19, 22)
# What a list of pins means when the board's own driver has another number of inputs, or none is
# named. Released boards and `pins=` say no more than this.
USUAL_DRIVER = {2: "drv8833", 3: "l298n"}


def _wiring(driver: str, left: list[int], right: list[int], **others: int) -> Wiring:
    drivers = dict.fromkeys(SIDES, driver)
    return {
        "left": left,
        "right": right,
        "standby": None,
        **others,
        "drivers": drivers,
    } | NO_SENSORS


PRESETS: dict[str, Wiring | None] = {
    "burgerbot": _wiring("drv8833", [6, 7], [26, 27], trigger=1, echo=0),
    "burgerbot-v3": _wiring("mx1508", [2, 1], [4, 3], trigger=6, echo=5),
    "l298n": _wiring("l298n", [0, 1, 2], [5, 3, 4], trigger=8, echo=9),
    "tb6612": _wiring("tb6612", [0, 1, 2], [5, 3, 4], trigger=8, echo=9, standby=6),
    "drv8833": _wiring("drv8833", [2, 3], [4, 5], trigger=8, echo=9),
    "l9110": _wiring("l9110", [2, 3], [4, 5], trigger=8, echo=9),
    "pwm-dir": _wiring("pwm-dir", [2, 3], [4, 5], trigger=8, echo=9),
    # The motors face opposite ways, so one side's pins are in the other order.
    "xrp": _wiring("drv8833", [34, 35], [33, 32], trigger=0, echo=1, sda=38, scl=39)
    | {"gyro": "lsm6dso", "encoders": "quadrature", "xrp": True}
    | {"left_encoder": [30, 31], "right_encoder": [25, 24]}
    | {"line": [44, 45], "line_kind": "analog"},
    "bare": None,
}


def driver_of(wiring: Wiring, side: str) -> MotorDriver:
    return DRIVERS[wiring["drivers"][side]]


def sign_of(wiring: Wiring, part: str) -> int:
    """-1 for a motor that is wired the other way round, a gyro that is mounted chip down, or
    line sensors that read high on white."""
    return -1 if part in wiring.get("reversed", ()) else 1


def as_kept(board: str, stored: Wiring | None) -> Wiring | None:
    """The wiring that a board's file holds, in any format."""
    if not stored:
        return None
    base = stored if "drivers" in stored else PRESETS.get(board)
    pins = {role: stored[role] for role in ROLES if role in stored}
    return with_pins(
        base, pins, stored.get("gyro"), stored.get("encoders"), stored.get("line_kind")
    )


def name_of(board: str, wiring: Wiring | None) -> str:
    """Sensors that are added or taken away do not make it custom."""
    ours, preset = (
        w and with_pins(w, None, False, False, False) for w in (wiring, PRESETS.get(board))
    )
    return board if ours == preset else f"{board} with custom pins"


def motor_pins(wiring: Wiring | None) -> list[int]:
    pins = [*wiring["left"], *wiring["right"], wiring["standby"]] if wiring else []
    return [pin for pin in pins if pin is not None]


def _pwm_channel(pin: int) -> int:
    return pin % 16 if pin < 32 else 16 + pin % 8


def _shared_channel(wiring: Wiring, decay: str) -> tuple[int, int] | None:
    pulsed: dict[int, int] = {}
    for side in SIDES:
        for pin in (wiring[side][place] for place in driver_of(wiring, side).schemes[decay].pwm):
            if (other := pulsed.setdefault(_pwm_channel(pin), pin)) != pin:
                return other, pin
    return None


def slow_decay_note(wiring: Wiring | None) -> list[str]:
    if not (wiring and (pair := _shared_channel(wiring, "slow"))):
        return []
    return [
        f"GP{pair[0]} and GP{pair[1]} share a PWM channel, so this wiring allows only fast decay, "
        "which drives far less true. Move one of them, and calibrate again."
    ]


def schemes_of(wiring: Wiring) -> dict[str, dict[str, Any]]:
    """What each motor's pins do, for each decay that a calibration may ask for."""
    given = {"slow": "fast" if slow_decay_note(wiring) else "slow", "fast": "fast"}
    return {
        side: {
            asked: driver_of(wiring, side).schemes[decay].signed(sign_of(wiring, side)).data
            for asked, decay in given.items()
        }
        for side in SIDES
    }


def _check_reversed(wiring: Wiring, named: Mapping[str, Any]) -> None:
    """Leaves the list in one order, without a gyro that was removed, and out if it is empty."""
    given = wiring.pop("reversed", ())
    if not isinstance(given, list | tuple):
        raise InputError(f'reversed must be a list, such as ["left", "gyro"], not {given!r:.60}.')
    parts = {one_of("A reversed part", part, REVERSIBLE) for part in given}
    for part in [part for part in parts if not wiring.get(part)]:
        if "reversed" in named:
            raise InputError(f"pins reverses the {part}, but the robot has no {part}. Add {part}=.")
        parts.remove(part)
    if parts:
        wiring["reversed"] = sorted(parts)


def _check_sensor_pins(wiring: Wiring, named: Mapping[str, Any]) -> None:
    """Gives each fitted sensor its pins, and takes away those of any other."""
    count = ENCODERS[wiring["encoders"]].pins if wiring["encoders"] else 0
    for role, usual in USUAL_SENSOR_PINS.items():
        sensor = "encoders" if isinstance(usual, list) else "gyro"
        if not wiring[sensor]:
            if role in named:
                raise InputError(f"pins has {role}, but the robot has no {sensor}. Add {sensor}=.")
            wiring.pop(role, None)
        elif sensor == "gyro":
            wiring.setdefault(role, usual)
        else:
            given = wiring.get(role, ())
            given = list(given) if isinstance(given, list | tuple) else [given]
            if len(given) != count and role in named:
                raise InputError(f"{role} needs {count} pin(s) for {wiring[sensor]} encoders.")
            wiring[role] = given if len(given) == count else usual[:count]  # type: ignore[index]


def _check_line_pins(
    wiring: Wiring, named: Mapping[str, Any], line: Any, count: int | None
) -> None:
    """Only a robot with line sensors has their pins, from left to right, and their kind."""
    before, given = wiring.pop("line_kind", None), wiring.pop("line", [])
    kind = before if line is None else line and one_of("line", line, LINE_KINDS)
    if not kind:
        if "line" in named:
            raise InputError('pins has line, but the robot has no line sensors. Add line="analog".')
        return
    given = list(given) if isinstance(given, list | tuple) else [given]
    analog = XRP_ANALOG_PINS if "xrp" in wiring else ANALOG_PINS
    if "line" not in named and (kind != before or count not in (None, len(given))):
        roles = (wiring.get(role) for role in PIN_ROLES)
        taken = [pin for role in roles for pin in (role if isinstance(role, list) else [role])]
        usual = analog if kind == "analog" else USUAL_DIGITAL_PINS
        given = [pin for pin in usual if pin not in taken][: (count := count or 2)]
        if len(given) < count:
            raise InputError(
                f"{count} {kind} line sensors need {count} of the pins {usual}, and this wiring "
                f'leaves {len(given)} free. Use line="digital", or choose other pins with board= '
                "or pins=."
            )
    if not 1 <= len(given) <= MAX_LINES or count not in (None, len(given)):
        wanted = count or f"1 to {MAX_LINES}"
        raise InputError(f"line needs {wanted} pins: one for each sensor, from left to right.")
    if kind == "analog" and (wrong := [pin for pin in given if pin not in analog]):
        raise InputError(
            f"line uses {wrong[0]!r}, which is not an analog pin. Choose from {analog}, or use "
            'line="digital".'
        )
    wiring |= {"line": given, "line_kind": kind}


def with_pins(
    preset: Wiring | None,
    pins: Mapping[str, Any] | None,
    gyro: Any = None,
    encoders: Any = None,
    line: Any = None,
    line_sensors: int | None = None,
) -> Wiring | None:
    """The preset with some pins or sensors changed. Refuses any map that could damage a board.

    A sensor that is None stays as it is, and False removes it.
    """
    if not pins and gyro is None and encoders is None and line is None and not line_sensors:
        return preset
    if not isinstance(pins := pins or {}, Mapping):
        raise InputError('pins must be a dict, such as {"trigger": 14, "left": [6, 7]}.')
    named = {one_of("A key of pins", role, ROLES): value for role, value in pins.items()}
    kept = {key: value for key, value in (preset or {}).items() if key in KEPT}
    wiring: Wiring = {"standby": None} | NO_SENSORS | kept | named
    changes = zip(NO_SENSORS, (gyro, encoders), fitted(gyro, encoders), strict=True)
    wiring |= {name: kind for name, given, kind in changes if given is not None}
    if missing := [role for role in BASIC_ROLES if role not in wiring]:
        raise InputError(f"pins lacks {', '.join(missing)}. Add them, or start from a board=.")
    if "xrp" in wiring:  # its sensors are soldered on, so one that comes back has the same pins
        soldered = PRESETS["xrp"] or {}
        wiring = {role: soldered[role] for role in USUAL_SENSOR_PINS} | wiring
    _check_sensor_pins(wiring, named)
    _check_line_pins(wiring, named, line, line_sensors)
    _check_reversed(wiring, named)
    drivers = wiring["drivers"] = dict(preset["drivers"]) if preset else {}
    used: dict[int, str] = {}
    allowed, listed = (
        (XRP_PINS, "GP0-47") if "xrp" in wiring else (HEADER_PINS, "GP0-22 or GP26-28")
    )
    for role in (role for role in PIN_ROLES if role in wiring):
        numbers: Any = wiring[role]
        if role in SIDES:
            if not isinstance(numbers, list | tuple) or len(numbers) not in USUAL_DRIVER:
                raise InputError(f"{role} must be [forward, backward] or [enable, in1, in2].")
            wiring[role] = list(numbers)
            if role not in drivers or len(DRIVERS[drivers[role]].inputs) != len(numbers):
                drivers[role] = USUAL_DRIVER[len(numbers)]
        elif numbers is None and role == "standby":
            continue
        elif not role.endswith(("_encoder", "line")):
            numbers = [numbers]
        for pin in numbers:
            if type(pin) is not int or pin not in allowed:
                raise InputError(f"{role} uses {pin!r}. Choose a pin from {listed}.")
            if pin in used and (used[pin], role) != ("trigger", "echo"):  # a one-pin sonar
                raise InputError(f"GP{pin} is used for both {used[pin]} and {role}. Move one.")
            used[pin] = role
    if pair := _shared_channel(wiring, "fast"):
        raise InputError(
            f"GP{pair[0]} and GP{pair[1]} share one PWM channel, so they cannot have different "
            "duties. Move one of them."
        )
    if wiring["gyro"] and (wiring["sda"] % 2 or wiring["scl"] % 4 != wiring["sda"] % 4 + 1):
        raise InputError(
            "sda and scl must be a pair on one I2C bus, such as 4 and 5, or 14 and 15."
        )
    return wiring
