"""Boards as people have them: old, or with someone's own files on them."""

import inspect
import re
import shlex

import pytest

from course_cli import doctor
from course_lib import pico
from course_lib.pico import deploy, errors, transport
from course_lib.robot.wiring import PRESETS, with_pins
from firmware.brain import duty
from tests.pico.helpers import motors_on, mpremote, on_board


def write(board, name, text):
    on_board(board, f"f = open({name!r}, 'w')\nf.write({text!r})\nf.close()\nresult(0)")


def read(board, name):
    return on_board(board, f"f = open({name!r})\nresult(f.read())\nf.close()")


def follow_the_remedy(error):
    port, *words = shlex.split(re.search("mpremote connect (.*)", str(error.value))[1])
    assert mpremote(port, *words).returncode == 0


def test_old_micropython_is_refused_with_the_reason(blank, naive, monkeypatch):
    monkeypatch.setattr(errors, "OLDEST_MICROPYTHON", [99, 0])
    for call in (lambda: pico.push(naive, blank.port), lambda: doctor._board(blank.port)):
        with pytest.raises(pico.PicoError, match=r"MicroPython 1\.\d+, and.*1.25.*stop the motors"):
            call()
    assert on_board(blank, "import os\nresult(os.listdir())") == []


@pytest.mark.parametrize(
    "make, name",
    [
        ("os.mkdir('robot')", "folder robot"),
        ("os.mkdir('brain'); os.mkdir('brain/motion')", "folder brain/motion"),
        ("os.mkdir('log.csv')", "folder log.csv"),
        ("open('drivers', 'w').close()", "file drivers"),
    ],
)
@pytest.mark.slow
def test_something_in_the_way_is_named_and_its_remedy_works(blank, naive, make, name):
    on_board(blank, f"import os\n{make}\nresult(0)")
    with pytest.raises(pico.PicoError, match=name) as error:
        pico.push(naive, blank.port)
    follow_the_remedy(error)
    pico.push(naive.using(max_steps=2), blank.port)
    assert pico.run(blank.port).steps.size > 1


@pytest.mark.parametrize("name", ["log.csv", "log.old.csv"])
@pytest.mark.slow
def test_someones_own_log_is_never_touched(board, naive, name):
    naive = naive.using(max_steps=2)
    theirs = "day,temperature\n1,20\n"
    pico.push(naive, board.port)
    write(board, name, theirs)
    pico.run(board.port)
    assert read(board, name) == theirs
    with pytest.raises(pico.PicoError, match=f"{name} is a file of yours"):
        pico.fetch_log(board.port)
    assert f"{name}.saved1" in repr(pico.push(naive, board.port))
    pico.run(board.port)
    assert read(board, f"{name}.saved1") == theirs and len(pico.fetch_log(board.port)) == 1


@pytest.mark.slow
def test_a_looping_boot_py_is_named_and_its_remedy_works(board, naive):
    loop = "import time\nwhile True:\n    time.sleep_ms(50)\n"
    write(board, "boot.py", loop)
    with pytest.raises(pico.PicoError, match="boot.py does not finish") as error:
        pico.push(naive, board.port)
    follow_the_remedy(error)
    pico.push(naive, board.port)
    assert read(board, "boot_mine.py") == loop


def test_a_looping_main_py_is_kept(board, naive):
    loop = "import time\nwhile True:\n    time.sleep_ms(50)\n"
    write(board, "main.py", loop)
    board.control("power_cycle")
    assert "main.py.saved1" in repr(pico.push(naive, board.port))
    assert read(board, "main.py.saved1") == loop


@pytest.mark.slow
def test_a_main_py_that_swallows_ctrl_c_is_named(board, monkeypatch):
    monkeypatch.setattr(transport, "PROBE_S", 3)
    loop = (
        "import time\nwhile True:\n    try:\n        time.sleep_ms(50)\n    except:\n        pass\n"
    )
    write(board, "main.py", loop)
    board.control("power_cycle")
    with pytest.raises(pico.PicoError, match="main.py.*erases nothing"):
        transport.call(board.port, "result(1)", 5)


def test_a_firmware_error_gives_its_file_and_line(board, naive, monkeypatch):
    code = deploy.code_files()
    lines = code["brain/duty.py"].decode().splitlines()
    source, first = inspect.getsourcelines(duty.drive_forward)
    at = first + len(source) - 1  # its last line
    lines[at - 1] = "    1 / 0"
    monkeypatch.setattr(
        deploy, "code_files", lambda: code | {"brain/duty.py": "\n".join(lines).encode()}
    )
    pico.push(naive, board.port)
    with pytest.raises(
        pico.PicoError, match=f"in brain/duty.py, line {at}: ZeroDivisionError"
    ) as error:
        pico.run(board.port)
    assert "nplug" not in str(error.value) and not motors_on(board)


@pytest.mark.slow
def test_a_run_never_sleeps_and_pulls_the_echo_down(board, naive):
    pico.push(naive, board.port, gyro="mpu6050")
    code = """
import time, robot, hardware
from machine import Pin
time.sleep = time.sleep_ms = time.sleep_us = None
robot.run()
result(hardware.Sonar(1, 0).echo.pull == Pin.PULL_DOWN)
"""
    pico.run(board.port)
    assert on_board(board, code) is True


@pytest.mark.parametrize("preset", [name for name, wiring in PRESETS.items() if wiring])
@pytest.mark.slow
def test_every_preset_drives_in_slow_decay_brakes_and_is_wired_right(board, naive, preset):
    pico.push(naive.using(max_steps=3), board.port, board=preset)
    pico.run(board.port)
    *during, after = board.control("bridges")
    moving = during[next(n for n, shares in enumerate(during) if shares[0]) :]
    assert all(shares[2:] == pytest.approx([1, 1]) for shares in moving)
    if preset == "pwm-dir":  # with its pins low it still brakes
        assert after == [0, 0, 1, 1]
    else:
        assert moving[-1][:2] == [0, 0] and after == [0, 0, 0, 0]
    assert not motors_on(board, preset) and pico.check_wiring(board.port).passed


def test_pins_that_allow_only_fast_decay_still_work_and_say_so(board, naive):
    pushed = pico.push(
        naive.using(max_steps=1), board.port, board="l298n", pins={"right": [5, 17, 4]}
    )
    pico.run(board.port)
    assert "only fast decay" in repr(pushed) and board.control("trail")[-4] > 25


def test_sensors_stay_until_removed(board, naive):
    pico.push(naive, board.port, gyro="mpu6050", encoders="slotted", pins={"sda": 4, "scl": 5})
    assert "gyro=mpu6050, encoders=slotted" in repr(pico.push(naive, board.port))
    assert pico.run(board.port).ending != "gyro lost"
    assert "burgerbot, encoders=slotted." in repr(pico.push(naive, board.port, gyro=False))


@pytest.mark.parametrize(
    "pins, sensors, words",
    [
        ({"sda": 4}, {}, "Add gyro="),
        ({"sda": 4, "scl": 15}, {"gyro": "mpu6050"}, "one I2C bus"),
        ({"left_encoder": 10}, {"encoders": "quadrature"}, "2 pin"),
        ({"trigger": 10}, {"encoders": "slotted"}, "GP10 is used for both"),
        (None, {"gyro": True}, "mpu6050"),
    ],
)
def test_wrong_sensor_pins_are_refused(pins, sensors, words):
    with pytest.raises(ValueError, match=words):
        with_pins(PRESETS["burgerbot"], pins, **sensors)
