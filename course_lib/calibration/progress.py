"""An iterative calibration on one robot, as far as it has got. It can be saved and resumed."""

from __future__ import annotations

import json
from dataclasses import dataclass, field

from course_lib import files
from course_lib.arguments import number, one_of
from course_lib.calibration import iterative
from course_lib.calibration.iterative import Routine
from course_lib.refusals import InputError
from course_lib.robot.motor_drivers import DECAYS
from firmware.brain.duty import LEG_CM
from firmware.brain.trials import LOG_LENGTH, is_straight

NAME, FORMAT = "sim2real calibration progress", 2
FLOOR_CM = 190.0
MOST_TURN_GROWTH = 3.0


def _take_with_care(routine: Routine, trial: list[float]) -> None:
    """An answer may be wrong. If it is, the next trial must still fit the floor and the cable."""
    calibration = routine.calibration
    speed_cm_s, longest_turn_ms = (
        calibration.speed_cm_s,
        MOST_TURN_GROWTH * calibration.turn_left_ms,
    )
    *log, ahead, left, degrees = trial
    iterative.take(routine, log, ahead, left, degrees)
    if is_straight(routine.kind):
        slowest = speed_cm_s * routine.amount * LEG_CM / FLOOR_CM
        calibration.speed_cm_s = max(calibration.speed_cm_s, slowest)
    calibration.turn_left_ms = min(calibration.turn_left_ms, longest_turn_ms)
    calibration.turn_right_ms = min(calibration.turn_right_ms, longest_turn_ms)


@dataclass
class Progress:
    """The routine's state follows from its trials, so they are all that is kept."""

    robot: str | None  # its fingerprint; format 1 has none
    decay: str
    gyro: bool
    track_cm: float
    trials: list[list[float]] = field(default_factory=list)  # each log, then what was seen

    def routine(self) -> Routine:
        routine = Routine()
        routine.calibration.track_cm = self.track_cm
        routine.calibration.fast_decay = float(self.decay == "fast")
        iterative.start_routine(routine, self.gyro)
        for count, trial in enumerate(self.trials, 1):
            if routine.stage == iterative.DONE:
                raise InputError(f"trial {count} is one too many. Remove it and those after it.")
            _take_with_care(routine, trial)
        return routine

    @property
    def finished(self) -> bool:
        return self.routine().stage == iterative.DONE

    def save(self, path: files.PathLike) -> None:
        document = {"format": NAME, "version": FORMAT, **vars(self)}
        files.save(path, json.dumps(document) + "\n", "calibration's progress", self.load)

    @classmethod
    def load(cls, path: files.PathLike) -> Progress:
        with files.reading(path) as text:
            stored = files.parse_json(text)
            if stored.get("format") != NAME:
                raise InputError("this is not a calibration's progress. Give resume= another name.")
            files.check_version("calibration progress", stored.get("version"), FORMAT)
            decay = one_of("decay", stored.get("decay"), DECAYS)
            track_cm = number("track_cm", stored.get("track_cm"), 3, 50)
            progress = cls(stored.get("robot"), decay, stored.get("gyro") is True, track_cm)
            if not isinstance(stored.get("trials"), list):
                raise InputError('"trials" must be a list. Delete the file to start again.')
            for count, trial in enumerate(stored["trials"], 1):
                if not isinstance(trial, list) or len(trial) != LOG_LENGTH + 3:
                    raise InputError(f"trial {count} is damaged. Remove it and those after it.")
                progress.trials.append([number(f"trial {count}", n, -1e6, 1e6) for n in trial])
            progress.routine()
        return progress


def failings(routine: Routine) -> list[str]:
    """What the robot would not do in its last trials."""
    turn = max(abs(routine.left_turn), abs(routine.right_turn))
    missed = {
        "keep straight": abs(routine.curve) >= iterative.TRIM_TOLERANCE,
        "keep its speed": abs(routine.stretch) >= iterative.SPEED_TOLERANCE,
        "turn true": turn >= iterative.TURN_TOLERANCE,
    }
    return [what for what, bad in missed.items() if bad]


def verdict(routine: Routine, trials: int) -> str:
    """How true its last trials were. Each of those was corrected for once more."""
    drift_cm = abs(routine.curve) * 100**2 / (2 * routine.calibration.track_cm)
    turn = max(abs(routine.left_turn), abs(routine.right_turn))
    figures = (
        f"In its last trials it ended {drift_cm:.1f} cm off the line after a metre, drove within "
        f"{abs(routine.stretch):.1%} of the distance, and turned within {90 * turn:.1f}° of 90°."
    )
    if failed := failings(routine):
        return (
            f"POOR after {trials} trials: it would not {' or '.join(failed)}. {figures} Look for "
            "a loose wheel, a dragging cable, a weak battery or a slippery floor, and try again."
        )
    return f"Good after {trials} trials. {figures}"
