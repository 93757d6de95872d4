"""Taking a robot through trials. Its owner measures, or on the virtual Pico a simulated person."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator

from course_lib.calibration import iterative, questions
from course_lib.calibration.questions import Expected, Redo
from course_lib.calibration.result import Calibration, Origin, data_sheet
from course_lib.calibration.simulated_person import (
    Seen,
    Trial,
    seen_alone,
)
from course_lib.pico import on_board, simulation
from course_lib.pico.board import Board
from course_lib.pico.board_files import OWN_TASK, sha256
from course_lib.pico.configuration import Configuration
from course_lib.pico.errors import CutShort, Interrupted, PicoError
from course_lib.pico.scripts import script
from firmware.brain.duty import LEG_CM
from firmware.brain.trials import CREEP, is_spin, step_deg

TRIAL_S = 300.0
FIRST_DOUBT, LATER_DOUBT = 2.5, 1.6  # before any measurement, and after one
CREEP_LEGS = 1.0  # roughly how far a creep goes


class Guide:
    """A board whose robot may be moved, and whoever is there to measure it."""

    def __init__(self, board: Board, move: bool) -> None:
        identity = board.identify_for_a_move(move)
        if not identity.kept:
            raise board.nothing_pushed()
        self.board, self.virtual = board, bool(identity.virtual)
        self.robot = Configuration.on_board(identity.kept, self.virtual)
        self.holds_own_code = identity.kept["task"] == OWN_TASK
        if not self.robot.knows_pins:
            raise PicoError('This board is set up as "bare". Push with board= to name its wiring.')
        self.origin = Origin.of_board(
            self.robot.kit, self.virtual, "" if self.virtual else identity.serial
        )
        self.simulated = simulation.current.robot_of(self.robot.kit) if self.virtual else None

    @property
    def fingerprint(self) -> str:
        return sha256(json.dumps([self.origin, self.simulated], default=vars).encode())[:16]

    def perform(self, code: str, wall_cm: float) -> tuple[list[float], Seen | None]:
        """Returns the robot's log and, on the virtual Pico, what the simulated person saw."""
        if self.virtual:
            code = script(on_board.tell_rig, "pace", 0) + code + script(on_board.ask_onlooker)
            if wall_cm != iterative.STAY:
                scene = simulation.current.next_trial(wall_cm, self.robot.kit)
                code = script(on_board.tell_rig, "place", json.dumps(scene)) + code
        with self.board.moving():
            log, *truth = self.board.call(code, TRIAL_S)
        if isinstance(log, str):
            raise CutShort(log)
        return log, Seen(*truth[0]["seen"]) if truth else None

    def expected(self, trial: Trial, believed: Calibration, measured: bool) -> Expected:
        """Until the robot has been measured, its kit says more than what it believes."""
        truer = believed if measured else data_sheet(self.robot.kit)
        if is_spin(trial.kind):
            size = abs(step_deg(trial.kind)) * trial.amount * believed.turn_left_ms
            size /= truer.turn_left_ms
        else:
            legs = CREEP_LEGS if trial.kind == CREEP else trial.amount
            size = legs * LEG_CM * truer.speed_cm_s / believed.speed_cm_s
        return Expected(size, LATER_DOUBT if measured else FIRST_DOUBT)

    def step(
        self, label: str, trial: Trial, code: str, expected: Expected, alone: bool = False
    ) -> tuple[list[float], Seen]:
        """One trial, from its instruction to its answers. `Redo` asks for the one before it."""
        while True:
            if not self.virtual and trial.wall_cm != iterative.STAY:
                words = questions.instruction(trial, expected, alone)
                questions.wait_until_ready(f"{label}. {words}")
            log, seen = self.perform(code, trial.wall_cm)
            if alone:
                return log, Seen(*seen_alone(log))
            with contextlib.suppress(Redo):
                return log, seen or questions.ask_what_happened(trial, expected)


@contextlib.contextmanager
def if_interrupted(say: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        raise Interrupted(f"{interrupt} {say}".strip()) from None
