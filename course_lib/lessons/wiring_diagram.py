"""Wiring pictures, drawn from the same pin maps that a push sends to the board."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from course_lib.arguments import one_of
from course_lib.robot.kit import Kit
from course_lib.robot.wiring import PRESETS, Wiring, driver_of, name_of, with_pins
from course_lib.views.canvas import Picture
from course_lib.views.palette import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, RED, mix

__all__ = ["show_divider", "show_wiring"]

# Physical pins 1 to 40. With USB at the top they run down the left side and up the right.
HEADER = (
    *("GP0", "GP1", "GND", "GP2", "GP3", "GP4", "GP5", "GND", "GP6", "GP7"),
    *("GP8", "GP9", "GND", "GP10", "GP11", "GP12", "GP13", "GND", "GP14", "GP15"),
    *("GP16", "GP17", "GND", "GP18", "GP19", "GP20", "GP21", "GND", "GP22", "RUN"),
    *("GP26", "GP27", "AGND", "GP28", "VREF", "3V3", "3V3_EN", "GND", "VSYS", "VBUS"),
)
TITLES = {
    "burgerbot": "the original BurgerBot, with a Motor SHIM",
    "burgerbot-v3": "BurgerBot v3, with an MX1508 driver",
    "l298n": "an L298N driver",
    "tb6612": "a TB6612FNG driver",
    "drv8833": "a DRV8833 module",
    "l9110": "an L9110 module",
    "pwm-dir": "a driver with a speed pin and a direction pin for each motor",
    "xrp": "SparkFun's XRP Controller",
    "bare": "a Pico on its own",
}
# As printed on the driver, in the order of a motor's pins.
TERMINALS: dict[str, dict[str, tuple[str, ...]]] = {
    "drv8833": {"left": ("IN1", "IN2"), "right": ("IN3", "IN4")},
    "l9110": {"left": ("A-IA", "A-IB"), "right": ("B-IA", "B-IB")},
    "pwm-dir": {"left": ("PWM1", "DIR1"), "right": ("PWM2", "DIR2")},
    "l298n": {"left": ("ENA", "IN1", "IN2"), "right": ("ENB", "IN3", "IN4")},
    "tb6612": {"left": ("PWMA", "AIN1", "AIN2"), "right": ("PWMB", "BIN1", "BIN2")},
}
NOTES = {
    "burgerbot": "The SHIM sits on the Pico's pins and makes the motor and ground connections.",
    "l298n": "Take the jumpers off ENA and ENB.",
    "drv8833": "If the module has a SLEEP (or EEP) pin with no jumper, tie it to 3V3.",
}
WIDTH, TOP, PITCH, HALF, TAG = 780, 82, 21, 100, 236


def _jobs(board: str, wiring: Wiring) -> dict[int, tuple[str, str]]:
    """GPIO number: (what goes there, its colour)."""
    echo = "SIG" if wiring["echo"] == wiring["trigger"] else "ECHO"
    by_gpio = {
        wiring["trigger"]: ("Sonar TRIG", PURPLE),
        wiring["echo"]: (f"Sonar {echo} (3.3 V at most)", PURPLE),
    }
    if wiring["standby"] is not None:
        by_gpio[wiring["standby"]] = ("Driver STBY", ORANGE)
    if wiring["gyro"]:
        by_gpio |= {wiring[line]: (f"Gyro {line.upper()}", ORANGE) for line in ("sda", "scl")}
    sensors = wiring.get("line", ())
    for index, gpio in enumerate(sensors):
        ends = {0: " (leftmost)", len(sensors) - 1: " (rightmost)"} if len(sensors) > 1 else {}
        output = "AO" if wiring["line_kind"] == "analog" else "DO"
        output = "" if "xrp" in wiring else f" {output}"
        by_gpio[gpio] = (f"Line sensor {index + 1}{output}{ends.get(index, '')}", GREY)
    for side, colour in (("left", BLUE), ("right", GREEN)):
        for letter, gpio in zip("AB", wiring.get(f"{side}_encoder", ()), strict=False):
            by_gpio[gpio] = (f"Encoder: {side} {letter}", colour)
        gpios = wiring[side]
        jobs = driver_of(wiring, side).inputs
        printed = TERMINALS.get(board, {}).get(side, ())
        for index, (gpio, job) in enumerate(zip(gpios, jobs, strict=True)):
            terminal = f"Driver {printed[index]}" if len(printed) == len(gpios) else "Driver"
            by_gpio[gpio] = (f"{terminal}: {side} {job}", colour)
    return by_gpio


def _connections(board: str, wiring: Wiring) -> dict[int, tuple[str, str]]:
    """As `_jobs`, by physical pin number, and with the power."""
    by_gpio = _jobs(board, wiring)
    logic = " and driver VCC" if board == "tb6612" else " (3.3 V sensor)"
    return {HEADER.index(f"GP{gpio}") + 1: tag for gpio, tag in by_gpio.items()} | {
        18: ("Driver GND and battery minus", INK),
        36: ("Sonar VCC" + logic, RED),
        38: ("Sonar GND", INK),
        39: ("Pico's supply (5.5 V at most)", RED),
    }


def _draw_pico(picture: Picture) -> None:
    middle = WIDTH / 2
    picture.rect(
        middle - HALF, TOP - 18, 2 * HALF, 19 * PITCH + 36, mix(PAPER, GREEN, 0.1), stroke=GREY
    )
    picture.rect(middle - 24, TOP - 32, 48, 34, FAINT, stroke=GREY)
    picture.text(middle, TOP - 15, "USB", 11, anchor="middle")
    picture.rect(middle - 28, TOP + 3 * PITCH, 22, 28, PAPER, stroke=GREY)
    picture.text(middle - 10, TOP + 3 * PITCH + 38, "BOOTSEL", 10, GREY, "middle")
    picture.rect(middle - 24, TOP + 9 * PITCH, 48, 48, GREY)


def _draw_pin(picture: Picture, number: int, tag: tuple[str, str] | None) -> None:
    out = -1 if number <= 20 else 1
    x, y = WIDTH / 2 + out * HALF, TOP + PITCH * (number - 1 if number <= 20 else 40 - number)
    inward, outward = ("start", "end") if out < 0 else ("end", "start")
    if tag:
        text, colour = tag
        picture.line([(x, y), (x + out * 42, y)], colour, 3)
        left = x + 42 if out > 0 else x - 42 - TAG
        picture.rect(left, y - 9, TAG, 18, mix(PAPER, colour, 0.14), stroke=colour)
        picture.text(x + out * 50, y, text, 12, anchor=outward)
    picture.circle(x, y, 9.5, PAPER, stroke=tag[1] if tag else FAINT, width=2 if tag else 1)
    picture.text(x, y, str(number), 10, INK if tag else GREY, "middle", bool(tag))
    picture.text(x - out * 15, y, HEADER[number - 1], 11, INK if tag else GREY, inward, bool(tag))


def _as_list(title: str, wiring: Wiring) -> Picture:
    """The XRP has sockets, and no Pico header to wire."""
    jobs = sorted(_jobs("xrp", wiring).items())
    picture = Picture(WIDTH, 92 + PITCH * len(jobs), title)
    picture.text(12, 20, title, 14, bold=True)
    for line, (gpio, (job, colour)) in enumerate(jobs):
        y = 52 + PITCH * line
        picture.text(60, y, f"GP{gpio}", 12, anchor="end", bold=True)
        picture.rect(72, y - 9, TAG, 18, mix(PAPER, colour, 0.14), stroke=colour)
        picture.text(80, y, job, 12)
    note = "Nothing to wire: plug the motors, the sonar and the line sensors into their sockets."
    picture.text(12, picture.height - 20, note, 12, GREY)
    return picture


def show_wiring(
    board: str | Kit,
    pins: Mapping[str, Any] | None = None,
    *,
    gyro: str | None = None,
    encoders: str | None = None,
) -> Picture:
    """What to connect to each physical pin. Give a Kit, or the arguments of `pico.push`."""
    base = board.wiring if isinstance(board, Kit) else PRESETS[one_of("board", board, PRESETS)]
    board = board.board if isinstance(board, Kit) else one_of("board", board, PRESETS)
    wiring = with_pins(base, pins, gyro, encoders)
    custom = name_of(board, wiring) != board
    title = f'board="{board}"' + (" with custom pins" if custom else f": {TITLES[board]}")
    if wiring and "xrp" in wiring:
        return _as_list(title, wiring)
    notes = ["Seen from above. The number in a ring is the pin's position; code uses its GP name."]
    if wiring:
        notes.append("Motors take their power from the battery through the driver, never from 3V3.")
        if wiring["echo"] == wiring["trigger"]:
            notes.append("A one-pin sonar must run on 3V3: a divider would weaken its trigger.")
        else:
            notes.append("A 5 V sonar needs 5 V on VCC and a divider on ECHO.")
        if "reversed" in wiring:
            notes.append(f"Reversed in software: {', '.join(wiring['reversed'])}.")
        notes += ["Power a gyro and encoders from 3V3 and GND."] * bool(
            wiring["gyro"] or wiring["encoders"]
        )
        if "line" in wiring:
            notes.append("Power line sensors from 3V3 and GND: on 5 V they would damage the pins.")
        notes += [NOTES[board]] if board in NOTES and not custom else []
    else:
        notes.append("A bare board uses no pins and will not drive.")
    bottom = TOP + 20 * PITCH + 18
    picture = Picture(WIDTH, bottom + 18 * len(notes), title)
    picture.text(12, 20, title, 14, bold=True)
    _draw_pico(picture)
    tags = _connections(board, wiring) if wiring else {}
    for number in range(1, len(HEADER) + 1):
        _draw_pin(picture, number, tags.get(number))
    for index, note in enumerate(notes):
        picture.text(12, bottom + 18 * index, note, 12, GREY)
    return picture


def show_divider() -> Picture:
    """The two resistors that bring a 5 V sonar's echo down to 3.3 V."""
    picture = Picture(640, 270, "The echo divider, for a 5 V sonar")
    picture.text(12, 20, picture.title, 14, bold=True)
    left, right, tap = 130, 510, 370
    for x, name in ((left - 110, "5 V HC-SR04"), (right, "Pico")):
        picture.rect(x, 46, 110, 208, mix(PAPER, FAINT, 0.4), stroke=GREY)
        picture.text(x + 55, 61, name, 12, anchor="middle", bold=True)
    picture.line([(left, 88), (left + 60, 88)], RED, 2.5)
    picture.text(left + 68, 88, "to a 5 V supply", 12)
    picture.text(left - 8, 88, "VCC", 12, anchor="end")
    picture.line([(tap, 152), (tap, 236)], PURPLE, 2.5)
    for y, sonar, pico, colour in (
        (116, "TRIG", "trigger pin", PURPLE),
        (152, "ECHO", "echo pin", PURPLE),
        (236, "GND", "GND", INK),
    ):
        picture.line([(left, y), (right, y)], colour, 2.5)
        picture.text(left - 8, y, sonar, 12, anchor="end")
        picture.text(right + 8, y, pico, 12)
    resistor = mix(PAPER, ORANGE, 0.3)
    picture.rect(230, 142, 56, 20, resistor, stroke=INK)
    picture.text(258, 175, "1 kΩ", 12, anchor="middle", bold=True)
    picture.rect(tap - 10, 170, 20, 48, resistor, stroke=INK)
    picture.text(tap + 18, 194, "2 kΩ", 12, bold=True)
    for y in (152, 236):
        picture.circle(tap, y, 4.5, INK)
    picture.text(180, 140, "5 V", 12, anchor="middle")
    picture.text(440, 140, "3.3 V", 12, anchor="middle")
    return picture
