"""MicroPython that the notebook runs on a board. `scripts.script` sends one function at a time.

Modules that only a board has are imported where they are used. Until `install` has run, a board
may have no firmware.
"""
# mypy: disable-error-code="import-not-found, attr-defined"

import json
import os
import sys
from binascii import hexlify
from collections.abc import Iterator

from firmware.brain.controller import FORWARD
from firmware.seal import file_hash, intact_seal

TABLE = "q_table.json"
TABLE_LOGS, DUTY_LOGS = ("log.old.csv", "log.csv"), ("log.duties.old.csv", "log.duties.csv")
LOGS = TABLE_LOGS + DUTY_LOGS
STAGED = ".s2r-new"
RECORDED = "readings" + STAGED
RUN_BYTES = 17_000  # of the heap, for a run's log and drivers


def result(value: object) -> None:
    """Written in pieces, because a used heap may have no gap for it as one string."""
    print("result:", end="")
    json.dump(value, sys.stdout)
    print()


def main_is_ours() -> bool:
    """The table lists its hash. Parsing the table would leave it in the heap while main.py runs."""
    collect_often()
    try:
        import store

        mark, text = store.file_hash("main.py"), ""
        with open(TABLE) as file:
            while mark not in text and (more := file.read(128)):
                text = text[-64:] + more
    except Exception:
        return False
    return bool(mark) and mark in text


def collect_often() -> None:
    """As main.py does. Without it, the firmware's first imports scatter over the whole heap."""
    import gc

    gc.collect()
    gc.threshold(4096)


def lower_pins(pins: list) -> None:
    import machine

    for pin in pins:
        if pin is not None:
            machine.Pin(pin, machine.Pin.OUT, value=0)


def halt() -> dict:
    """Connecting does not stop motors. Returns what the board is, and what it keeps of a push."""
    import machine

    kept = None
    if intact_seal(TABLE):  # driving a wrong pin low could short an output
        with open(TABLE) as file:
            table = json.load(file)
        if wiring := table["wiring"]:
            lower_pins(wiring["left"] + wiring["right"] + [wiring["standby"]])
        names = "version", "states", "board", "wiring", "kit", "origin", "code", "task"
        kept = {name: table.get(name) for name in names}
        kept["calibration"] = table.get("tuning") or table["controller"]["calibration"]
    try:
        import virtual

        interpreter = virtual.ask("about")["interpreter"]
    except (ImportError, AttributeError):
        interpreter = None
    return {
        "version": sys.implementation.version[:2],
        "machine": os.uname().machine,
        "serial": hexlify(machine.unique_id()).decode(),
        "virtual": interpreter,
        "kept": kept,
    }


def describe() -> list:
    """For the doctor. A table that the firmware refuses is reported after a "!"."""
    try:
        import store

        table = store.load()
        kind = "function" if "policy" in table else "table"
        holds = f"{kind} {table['id']}, wired as {table['board']}"
    except ImportError:
        holds = "no course firmware yet"
    except Exception as error:
        holds = "!" + str(error)
    return [os.uname().machine, sys.implementation.version[:2], holds]


def is_folder(name: str) -> bool | None:
    try:
        return bool(os.stat(name)[0] & 0x4000)
    except OSError:
        return None


def is_foreign_log(name: str) -> bool:
    if is_folder(name) is not False:
        return False
    with open(name, "rb") as file:
        return not b"# sim2real log".startswith(file.read(14))


def survey(names: list[str], folders: list[str]) -> dict:
    stems = [name[:-3] for name in names if name.endswith(".py") and name != "main.py"]
    return {
        "hiding": [name for name in stems + names + list(LOGS) if is_folder(name)],
        "blocking": [name for name in folders if name and is_folder(name) is False],
        "foreign_logs": [name for name in LOGS if is_foreign_log(name)],
        "hashes": {name: file_hash(name) for name in names},
    }


def make_room(folders: list[str], needed_bytes: int) -> None:
    for folder in folders:
        if folder and folder not in os.listdir():
            os.mkdir(folder)
        for name in os.listdir(folder or "/"):
            if name.endswith(STAGED):
                os.remove(folder + "/" + name)
    block_bytes, _, _, free_blocks = os.statvfs("/")[:4]
    if block_bytes * free_blocks < needed_bytes:
        raise OSError(28, "ENOSPC")


def write(name: str, mode: str, part: bytes) -> None:
    with open(name, mode) as file:
        file.write(part)


def keep_a_copy(name: str) -> str:
    number, theirs = 1, file_hash(name)
    while file_hash(copy := name + ".saved" + str(number)) not in ("", theirs):
        number += 1
    with open(name, "rb") as old, open(copy + STAGED, "wb") as new:
        while chunk := old.read(512):
            new.write(chunk)
    os.rename(copy + STAGED, copy)
    return copy


def install(staged: list, theirs: list[str], retired: list) -> list[str]:
    """`staged` and `retired` are (name, hash) pairs. Returns the copies of the owner's files."""
    for name, expected in staged:
        if file_hash(name + STAGED) != expected:
            raise Exception("Refused: " + name + " was damaged on its way. Try another cable.")
    copies = [keep_a_copy(name) for name in theirs]
    for name in theirs:
        if name in LOGS:
            os.remove(name)
    for name, expected in retired:
        if file_hash(name) == expected:
            os.remove(name)
    # The table is last. It lists the hash of every code file, so until then the firmware finds a
    # mismatch and refuses to drive.
    for name, _ in staged:
        os.rename(name + STAGED, name)
    return copies


def verify() -> Iterator[bool | str]:
    """Whether the 8 cm override works, and then the choice in every state."""
    import robot
    import store
    from brain.choosing import safe_action
    from brain.controller import ACTIONS, Controller

    table, controller = store.load(), Controller(bytearray(1))
    yield safe_action(controller.safety, FORWARD, 7.9, 0) != FORWARD
    for first in range(0, table["states"], 64):
        states = range(first, min(first + 64, table["states"]))
        yield "".join(str(ACTIONS.index(robot.choose(table, state))) for state in states)


def replay(sensors: dict, width: int) -> Iterator[bool | list | str]:
    """Whether the 8 cm rule works. Then for each row of readings, the pushed code's two duties
    and the microseconds that they took, or else its error. No pin is touched."""
    import gc
    import struct
    import time

    collect_often()
    import store

    store.check()
    __import__("robot")  # so that the heap is as in a run
    __import__("policy")
    import own_code
    from brain.controller import Controller, configure
    from brain.pilot import safe_duties
    from watchful import TooSlow

    policy = own_code.Policy(store.read("policy")["policy"], Controller(bytearray(1)))
    policy.room = [bytearray(500) for _ in range(RUN_BYTES // 500)]
    gc.threshold(-1)
    configure(policy.controller, {"sensors": sensors})
    yield safe_duties(policy.controller, policy.pilot, 1.0, 1.0) == (0, 0)
    with open(RECORDED, "rb") as file:
        try:
            while row := file.read(4 * width):
                readings, started = struct.unpack(f"<{width}f", row), time.ticks_us()
                left, right = policy.answer(readings)
                yield [left, right, time.ticks_diff(time.ticks_us(), started)]
        except (Exception, TooSlow) as error:
            policy.memory.clear()
            yield own_code.explain(error)
    os.remove(RECORDED)


def checked_table(key: str) -> object:
    """One part of the table. The firmware refuses if it, or any code, is not as pushed."""
    import store

    return store.load()[key]


def choice(row: int) -> str:
    import robot
    import store

    return robot.choose(store.load(), row)


def holds_policy() -> bool:
    if not intact_seal(TABLE):
        return False
    with open(TABLE) as file:
        return "policy" in json.load(file)


def log_lines(of_duties: bool | None) -> Iterator[bool | str]:
    """Which log it is, and then its lines. None takes the log of whatever the board holds."""
    if of_duties is None:
        of_duties = holds_policy()
    yield of_duties
    for name in DUTY_LOGS if of_duties else TABLE_LOGS:
        if is_foreign_log(name):
            raise Exception(
                "Refused: " + name + " is a file of yours, so runs are not logged. "
                "Push again, which keeps it under another name."
            )
        if is_folder(name) is False:
            with open(name, "rb") as file:
                for line in file:
                    yield hexlify(line).decode()


def drive() -> None:
    collect_often()
    import robot

    robot.run(report=True)


def drive_watched(report: bool) -> str:
    """On the virtual Pico, whose onlooker notes the truth at each of a function's steps."""
    collect_often()
    import robot
    import virtual

    return robot.run(report, lambda readings: virtual.ask("period", readings))


def drive_and_forget() -> list:
    """The ending and the number of decisions."""
    collect_often()
    import robot

    ending, last = robot.run(), ""
    with open("log.csv") as file:
        for line in file:
            last = line
    os.remove("log.csv")
    return [ending, int(last.split(",")[1])]


def trial(kind: int, amount: float, calibration: dict | None, alone: bool) -> list[float] | str:
    """Its log, or why it was cut short."""
    collect_often()
    import robot

    try:
        return robot.trial(kind, amount, calibration, alone)
    except robot.CutShort as why:
        return why.args[0]


def nudge(left: float, right: float) -> list[float]:
    collect_often()
    import robot

    return robot.nudge(left, right)


def read_line() -> list[float]:
    """Each line sensor's mean of a few readings. Nothing moves."""
    import store

    wiring = store.load()["wiring"]
    from drivers.line import line_sensors

    return [sum(one.darkness() for _ in range(9)) / 9 for one in line_sensors(wiring)]


def tell_rig(name: str, value: object) -> None:
    """Only the virtual Pico has this module."""
    import virtual

    virtual.ask(name, value)


def ask_onlooker() -> dict:
    import virtual

    return virtual.ask("truth")
