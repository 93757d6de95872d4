import subprocess
import time

import psutil

from course_lib.pico import transport
from course_lib.pico.on_board import verify
from course_lib.pico.scripts import script
from course_lib.robot.wiring import PRESETS, motor_pins


def mpremote(port, *words, cwd=None):
    """Stock mpremote, with its default handshake."""
    command = [*transport.MPREMOTE, "connect", port, *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=cwd)


def mpremotes():
    """Those that this process started, and that still run."""
    return [child for child in psutil.Process().children() if "mpremote" in child.cmdline()]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def on_board(board, code):
    return transport.results(transport.stream(board.port, [transport.Exec(code)], 300))[-1]


def choices_on(board):
    lines = transport.stream(board.port, [transport.Exec(script(verify))], 300)
    return "".join(transport.results(lines)[1:])


def choices_of(table):
    return "".join(map(str, table.values.argmax(axis=1)))


def motors_on(board, preset="burgerbot"):
    pins = board.control("pins")
    return any(pins.get(str(pin)) for pin in motor_pins(PRESETS[preset]))


def drives(board):
    return [event for event in board.control("history") if event[0] == "drive"]


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
