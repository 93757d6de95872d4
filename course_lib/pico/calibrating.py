"""`calibrate`: the routine of `calibration/iterative.py` on a board, with a person or a gyro."""

from __future__ import annotations

import json
import math
import sys
from pathlib import Path
from typing import Any

from course_lib import files
from course_lib.arguments import number, one_of
from course_lib.calibration import iterative as steps
from course_lib.calibration.result import Calibration
from course_lib.calibration.simulated_person import Trial, seen_alone
from course_lib.display import LiveOutput
from course_lib.pico import simulation, transport
from course_lib.pico.discovery import Target, find
from course_lib.pico.errors import PicoError
from course_lib.pico.measuring import ask_number, ask_person, instruction, perform
from course_lib.pico.running import kit_on, may_move
from course_lib.pico.scripts import fill
from course_lib.pico.turns import taking_turns
from course_lib.refusals import InputError
from course_lib.robot.kit import kit_of
from course_lib.robot.motor_drivers import DECAYS
from firmware.brain.self_calibration import HOME_CM
from firmware.brain.trials import LEG_CM, LOG_LENGTH, STAND, is_spin, is_straight, step_deg

KIND, FORMAT = "sim2real calibration progress", 1
ON_BOARD = """
import store
table = store.load()
result([bool((table['wiring'] or {}).get('gyro')), table.get('kit')])
"""
MOST_FAILURES = 3  # in a row, with nobody there to put things right
_unfinished: dict[str, dict[str, Any]] = {}  # by port


def _replay(progress: dict[str, Any]) -> steps.Routine:
    """The routine's state follows from its trials, so they are all that is stored."""
    routine = steps.Routine()
    routine.calibration.track_cm = number("track_cm", progress.get("track_cm"), 3, 50)
    routine.calibration.fast_decay = float(one_of("decay", progress.get("decay"), DECAYS) == "fast")
    steps.start_routine(routine, progress.get("gyro") is True)
    trials = progress.get("trials")
    if not isinstance(trials, list):
        raise InputError('"trials" must be a list. Delete the file to start again.')
    for count, trial in enumerate(trials, 1):
        if (
            routine.stage == steps.DONE
            or not isinstance(trial, list)
            or len(trial) != LOG_LENGTH + 3
        ):
            raise InputError(f"trial {count} is damaged. Remove it and those after it.")
        *log, ahead, left, degrees = (number(f"trial {count}", n, -1e6, 1e6) for n in trial)
        steps.take(routine, log, ahead, left, degrees)
    return routine


def _load(path: files.PathLike) -> dict[str, Any]:
    with files.reading(path) as text:
        progress = files.parse_json(text)
        if progress.get("format") != KIND:
            raise InputError("this is not a calibration's progress. Give resume= another name.")
        files.check_version("calibration progress", progress.get("version"), FORMAT)
        _replay(progress)
    return progress


def _ask_track() -> float:
    while not 3 <= (cm := ask_number("How far apart are the middles of the tyres, in cm?")) <= 50:
        print("That should be 3 to 50 cm.")
    return cm


def _ask_twice_if_odd(trial: Trial, routine: steps.Routine) -> list[float]:
    """Once the robot is nearly right, a wild answer is more likely a slip of the keyboard."""
    seen = ask_person(trial)
    if is_straight(trial.kind) and routine.stage > steps.ROUGH:
        share = math.hypot(*seen[:2]) / (trial.amount * LEG_CM)
    else:
        long_spin = is_spin(trial.kind) and trial.amount > 1
        share = seen[2] / abs(step_deg(trial.kind) * trial.amount) if long_spin else 1.0
    if 0.6 < share < 1.6 and math.hypot(*seen[:2]) < 300 and abs(seen[2]) < 3000:
        return seen
    print("That is far from what was expected. Check it, and type it again.")
    return ask_person(trial)


def _one_trial(
    target: Target, virtual: bool, routine: steps.Routine, count: int, moved: bool
) -> list[float]:
    """Its log and what was seen. `moved` means that the robot may not be where it last stopped."""
    trial = Trial(routine.kind, routine.amount, routine.wall_cm)
    if trial.wall_cm == steps.STAY and moved:
        trial = trial._replace(wall_cm=steps.NEAR_CM if routine.stage == steps.GYRO else HOME_CM)
    if not virtual and trial.wall_cm != steps.STAY:
        words = instruction(trial._replace(kind=STAND) if routine.alone else trial)
        if routine.alone:
            words = words.replace("It will not move.", "Then stand clear: it drives by itself.")
        input(f"Step {count}. {words} Press Enter.")
    values = {"kind": trial.kind, "amount": trial.amount, "alone": routine.alone}
    call = fill("trial($kind, $amount, $fit, $alone)", fit=vars(routine.calibration), **values)
    log, seen = perform(target, virtual, call, trial.wall_cm)
    return [
        *log,
        *(seen_alone(log) if routine.alone else seen or _ask_twice_if_odd(trial, routine)),
    ]


def verdict(routine: steps.Routine, trials: int) -> str:
    """How true its last trials were. Each of those was corrected for once more."""
    drift_cm = abs(routine.curve) * 100**2 / (2 * routine.calibration.track_cm)
    turn = max(abs(routine.left_turn), abs(routine.right_turn))
    faults = {
        "keep straight": abs(routine.curve) >= steps.TRIM_TOLERANCE,
        "keep its speed": abs(routine.stretch) >= steps.SPEED_TOLERANCE,
        "turn true": turn >= steps.TURN_TOLERANCE,
    }
    figures = (
        f"In its last trials it ended {drift_cm:.1f} cm off the line after a metre, drove within "
        f"{abs(routine.stretch):.1%} of the distance, and turned within {90 * turn:.1f}° of 90°."
    )
    if failed := [what for what, bad in faults.items() if bad]:
        return (
            f"POOR after {trials} trials: it would not {' or '.join(failed)}. {figures} Look for "
            "a loose wheel, a dragging cable, a weak battery or a slippery floor, and try again."
        )
    return f"Good after {trials} trials. {figures}"


@taking_turns
def calibrate(
    port: str | None = None,
    *,
    move: bool = False,
    track_cm: float | None = None,
    resume: files.PathLike | None = None,
    decay: str = "slow",
) -> Calibration:
    """Measure, correct and measure again, until the robot goes straight and turns true.

    It needs 2 m by 1.5 m of floor with a wall at one end. With a gyro the robot measures itself.
    It asks for `track_cm` unless a kit was pushed.
    After an interruption, call it again to carry on. `resume` names a file that keeps the progress
    beyond this kernel. Push the result with `calibration=`.
    """
    decay = one_of("decay", decay, DECAYS)
    track_cm = None if track_cm is None else number("track_cm", track_cm, 3, 50)
    saved = _load(resume) if resume is not None and Path(resume).expanduser().exists() else None
    target = find(port)
    virtual = may_move(target, move)
    has_gyro, body = transport.call(target.port, ON_BOARD)
    track_cm = track_cm or (kit_of(body).track_cm if body else None)
    wanted = {"decay": decay, "gyro": has_gyro}
    wanted |= {"track_cm": track_cm} if track_cm else {}
    if saved and (other := [name for name in wanted if saved.get(name) != wanted[name]]):
        raise InputError(f"{resume} was begun with another {other[0]}. Give resume= a new name.")
    # The virtual Pico may have been given another robot since, so only a file resumes it.
    progress = saved or (None if virtual else _unfinished.get(target.port))
    if progress and wanted.items() <= progress.items():
        print(f"Carrying on after trial {len(progress['trials'])}.")
    else:
        robot = simulation.current.robot_of(kit_on(target))
        track_cm = track_cm or (robot.track_cm if virtual else _ask_track())
        progress = {"format": KIND, "version": FORMAT, **wanted, "track_cm": track_cm, "trials": []}
    _unfinished[target.port] = progress
    routine, trials, failures, moved, line = (
        _replay(progress),
        progress["trials"],
        0,
        True,
        LiveOutput(),
    )
    while routine.stage != steps.DONE:
        if resume is not None:
            files.write_atomically(resume, json.dumps(progress) + "\n")
        line.show(f"Calibrating: trial {len(trials) + 1} of about 17")
        try:
            trials.append(_one_trial(target, virtual, routine, len(trials) + 1, moved))
        except PicoError as error:
            failures, moved = failures + 1, True
            if "cut short" not in str(error) or (virtual and failures == MOST_FAILURES):
                raise
            if not virtual:
                print(error, file=sys.stderr)
        else:
            routine, failures, moved = _replay(progress), 0, False
    if resume is not None:
        files.write_atomically(resume, json.dumps(progress) + "\n")
    del _unfinished[target.port]
    line.clear()
    print(verdict(routine, len(trials)) + " (Simulated.)" * virtual)
    return Calibration(**vars(routine.calibration))
