"""One bounded run of a learner's function or network. A table's run never imports this."""

import gc
import io
import os
import sys

import store
import watchful
from brain.controller import Controller
from brain.pilot import (
    LEFT_DUTY,
    PILOT_ENDINGS,
    RIGHT_DUTY,
    Pilot,
    begin_drive,
    listening_ms,
    seen_of,
    steer,
)
from drivers.line import line_sensors
from drivers.timing import busy_wait_us
from duty_log import DutyLog
from hardware import Board

QUOTE = "  #: "  # comes before the learner's own line
BRAKE_MS = 200  # once its pins are let go, a motor may coast


class Policy:
    """The pushed function or network, with an empty memory."""

    def __init__(self, pushed: dict, controller: Controller) -> None:
        self.pilot, self.controller = Pilot(), controller
        self.pilot.period_ms, self.pilot.lines = pushed["period_ms"], pushed["lines"]
        self.memory: dict = {}
        self.function = __import__("policy")._policy  # noqa: SLF001

    def answer(self, readings: list[float]) -> tuple[float, float]:
        watchful.start_call(self.pilot.period_ms)
        seen = seen_of(readings, self.controller.sensors, self.pilot.lines)
        answer = self.function(seen, self.memory)
        watchful.tick()
        return watchful.duties(answer)


class _Traceback(io.IOBase):
    """Keeps only its last line, and the learner's place. A deep recursion's would fill the heap."""

    line, last, place, number = "", "", "", 0

    def write(self, piece: bytes) -> int:
        for letter in bytes(piece):
            if letter != 10:
                self.line = (self.line + chr(letter if letter < 128 else 63))[:160]
            elif self.line.startswith('  File "'):
                if "policy.py" in self.line:
                    self.number = int(self.line.split("line ")[1].split(",")[0])
                self.place, self.line, self.last = self.line.strip(), "", ""
            else:
                self.line, self.last = "", self.last or self.line
        return len(piece)


def explain(error: BaseException) -> str:
    """The error, and the learner's line, which the push has quoted at the end of each statement."""
    gc.collect()
    sys.print_exception(error, said := _Traceback())
    with open("policy.py") as file:
        for _ in range(said.number):
            said.place = file.readline().split(QUOTE)[-1].strip()
    return f"{said.last}. In {said.place}" if said.place else said.last


class LineBoard(Board):
    def __enter__(self) -> "LineBoard":
        self.lines = line_sensors(self.wiring)
        super().__enter__()
        return self

    def line(self, index: int) -> float:
        return self.lines[index].darkness()


def _drive(board: Board, policy: Policy, log: DutyLog, onlooker: object) -> None:
    controller, pilot, readings = policy.controller, policy.pilot, policy.pilot.readings
    board.sonar.timeout_us = int(1000 * listening_ms(pilot))
    begin_drive(board, controller, pilot)
    while True:
        log.note(controller.steps, readings)
        if callable(onlooker):
            onlooker(readings)
        if controller.ending:
            return
        steer(board, controller, pilot, *policy.answer(readings))
        log.note_duties(readings[LEFT_DUTY], readings[RIGHT_DUTY], controller.halted)


def run(controller: Controller, report: bool, onlooker: object) -> str:
    """`robot.run` has checked the table. Only a simulation has an onlooker."""
    table = store.read("id", "wiring", "policy")
    if not table["policy"]["checked"]:
        raise store.Refused("this code did not pass the check that ends a push. Push again.")
    policy = Policy(table["policy"], controller)
    pilot = policy.pilot
    pilot.lines = len(table["wiring"].get("line", ()))
    log = DutyLog(report, controller, pilot)
    log.start = table["id"] + (" virtual" if "virtual" in os.uname().machine else " pico")
    gc.collect()
    try:
        with LineBoard(table["wiring"], controller.calibration.fast_decay) as board:
            try:
                _drive(board, policy, log, onlooker)
            finally:
                policy.memory.clear()  # it may have filled the heap
                board.set(0, 0)
                busy_wait_us(1000 * BRAKE_MS)
        log.ending = PILOT_ENDINGS[controller.ending]
    except (Exception, watchful.TooSlow) as error:
        log.ending, log.error = "error", explain(error)
    finally:
        log.close()
    return log.ending
