"""`calibrate` and `measure`: the two routines of `calibration/`, on a board."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from course_lib.arguments import number, one_of
from course_lib.calibration import iterative, questions
from course_lib.calibration.fitting import arc_cm
from course_lib.calibration.measurements import Measurements
from course_lib.calibration.progress import Progress, failings, verdict
from course_lib.calibration.questions import Redo
from course_lib.calibration.result import Calibration, data_sheet
from course_lib.calibration.simulated_person import (
    ROUTINE,
    Trial,
    as_measurements,
    rows_from,
)
from course_lib.display import LiveOutput
from course_lib.files import PathLike
from course_lib.pico import on_board
from course_lib.pico.discovery import using
from course_lib.pico.errors import CutShort
from course_lib.pico.export import spare_name
from course_lib.pico.guide import Guide, if_interrupted
from course_lib.pico.scripts import script
from course_lib.refusals import InputError
from course_lib.robot.motor_drivers import DECAYS
from firmware.brain.duty import LEG_CM
from firmware.brain.self_calibration import HOME_CM
from firmware.brain.trials import is_straight

MOST_FAILURES = 3  # in a row, with nobody there to put things right
FASTEST_UNKNOWN = 2.0  # times the data sheet's speed, for a robot whose kit was never pushed
CARRY_ON = "Run the same call again to carry on from the last finished trial."
HOW_TO_REDO = 'Type "redo" at any question to drive the last step again.'


def _starting_point(
    guide: Guide, decay: str, track_cm: float | None, resume: PathLike | None
) -> Progress:
    """Trials count only if they were made on this robot, for a calibration that is unfinished."""
    earlier = guide.board.unfinished if resume is None else None
    if resume is not None and Path(resume).expanduser().exists():
        earlier = Progress.load(resume)
    if earlier and earlier.finished:
        print(f"The calibration in {resume} was finished, so this one starts afresh.")
    elif earlier and earlier.trials:
        question = f"Was {resume} begun on this very robot? (yes/no)"
        if earlier.robot is None and questions.ask_choice(question, "yes", "no") == "yes":
            earlier.robot = guide.fingerprint
        same = {
            "robot": earlier.robot == guide.fingerprint,
            "gyro": earlier.gyro == bool(guide.origin.gyro),
            "decay": earlier.decay == decay,
            "track_cm": track_cm in (None, earlier.track_cm),
        }
        if all(same.values()):
            print(f"Carrying on after trial {len(earlier.trials)}.")
            return earlier
        if resume is not None:
            other = next(name for name in same if not same[name])
            raise InputError(f"{resume} was begun with another {other}. Give resume= a new name.")
    if not track_cm:
        track_cm = guide.simulated.track_cm if guide.simulated else questions.ask_track()
    return Progress(guide.fingerprint, decay, bool(guide.origin.gyro), track_cm)


def _next_trial(guide: Guide, progress: Progress, moved: bool) -> list[float]:
    """`moved` means that the robot may not be where it last stopped."""
    routine = progress.routine()
    trial = Trial(routine.kind, routine.amount, routine.wall_cm)
    if trial.wall_cm == iterative.STAY and moved:
        near = routine.stage == iterative.GYRO
        trial = trial._replace(wall_cm=iterative.NEAR_CM if near else HOME_CM)
    believed = vars(routine.calibration)
    first = routine.stage in (iterative.ROUGH, iterative.LEFT) and not routine.tries
    expected = guide.expected(trial, Calibration(**believed), not first)
    code = script(on_board.trial, trial.kind, trial.amount, believed, routine.alone)
    log, seen = guide.step(f"Step {len(progress.trials) + 1}", trial, code, expected, routine.alone)
    return [*log, *seen]


def calibrate(
    port: str | None = None,
    *,
    move: bool = False,
    track_cm: float | None = None,
    resume: PathLike | None = None,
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
    with using(port) as board, if_interrupted(CARRY_ON):
        guide = Guide(board, move)
        if track_cm is None and guide.robot.knows_body:
            track_cm = guide.robot.kit.track_cm
        board.unfinished = progress = _starting_point(guide, decay, track_cm, resume)
        if not guide.virtual:
            print(HOW_TO_REDO)
        failures, moved, line = 0, True, LiveOutput()
        while True:
            if resume is not None:
                progress.save(resume)
            if progress.finished:
                break
            line.show(f"Calibrating: trial {len(progress.trials) + 1} of about 17")
            try:
                progress.trials.append(_next_trial(guide, progress, moved))
                failures, moved = 0, False
            except Redo:
                del progress.trials[-1:]
            except CutShort as error:
                failures, moved = failures + 1, True
                if not guide.virtual:
                    print(error, file=sys.stderr)
                elif failures == MOST_FAILURES:
                    raise
        board.unfinished = None
    line.clear()
    routine = progress.routine()
    print(verdict(routine, len(progress.trials)) + " (Simulated.)" * guide.virtual)
    origin = guide.origin._replace(poor=bool(failings(routine)))
    return Calibration(**vars(routine.calibration), origin=origin)


def _keep_earlier_sheet(path: Path) -> None:
    if path.is_file() and path.stat().st_size:
        try:
            Measurements.load(path)
        except ValueError:
            raise InputError(
                f"{path} is already there, and is no sheet of measurements. Give save= a new name."
            ) from None
        print(f"The earlier measurements are kept as {shutil.copy(path, spare_name(path))}.")


def _shortened(trial: Trial, guide: Guide, rows: Measurements) -> Trial:
    """These trials run on the data sheet's times, in which a faster robot would leave the floor."""
    if not is_straight(trial.kind):
        return trial
    faster = data_sheet(guide.robot.kit).speed_cm_s / Calibration().speed_cm_s
    runs = zip(rows.of("ahead_cm"), rows.of("left_cm"), strict=True)
    seen = [arc_cm(ahead, left) / legs / LEG_CM for (legs, ahead), (_, left) in runs]
    if not (seen or guide.robot.knows_body):
        faster = FASTEST_UNKNOWN
    return trial._replace(amount=max(round(trial.amount / max(faster, *seen, 1.0)), 1))


def measure(
    port: str | None = None, *, move: bool = False, save: PathLike | None = None
) -> Measurements:
    """Guide you through one pass of trials, for `Calibration.fit`. `calibrate` does better.

    After an interruption, call it again to carry on. `save` names a CSV file that is written after
    every step, so that stopping loses nothing.
    """
    with using(port) as board, if_interrupted(CARRY_ON):
        guide, line = Guide(board, move), LiveOutput()
        done = board.unfinished_passes.setdefault((guide.fingerprint, str(save)), [])
        if done:
            print(f"Carrying on after step {len(done)}.")
        elif save is not None:
            _keep_earlier_sheet(Path(save).expanduser())
        if not guide.virtual:
            print(HOW_TO_REDO)
        track_cm = guide.robot.kit.track_cm if guide.robot.knows_body else 0.0
        while True:
            rows = Measurements(row for step in done for row in step)
            if save is not None and rows:
                rows.save(save)
            if len(done) == len(ROUTINE):
                break
            trial = _shortened(ROUTINE[len(done)], guide, rows)
            label = f"Step {len(done) + 1} of {len(ROUTINE)}"
            code = script(on_board.trial, trial.kind, trial.amount, None, False)
            line.show(f"Measuring: {label.lower()}")
            expected = guide.expected(trial, Calibration(), measured=False)
            try:
                found = rows_from(trial, *guide.step(label, trial, code, expected))
                done.append(as_measurements(found, "slow", guide.virtual, track_cm))
            except Redo:
                del done[-1:]
            except CutShort as error:
                if guide.virtual:
                    raise
                print(error, file=sys.stderr)
        board.unfinished_passes.clear()
    line.clear()
    return rows
