"""What the notebook can ask of `robot` besides a run."""

import gc

import store
from brain.controller import ACTIONS, ENDINGS, Controller, configure
from robot import wired_table


class CutShort(Exception):
    """A trial ended early. Its argument says why."""


def _uncalibrated(table: dict) -> Controller:
    controller = Controller(bytearray(1))
    configure(controller, {"geometry": table["controller"]["geometry"]})
    return controller


def trial(
    kind: int, amount: float, calibration: dict | None = None, alone: bool = False
) -> list[float]:
    """One motion of a calibration, on the data sheet's figures or these. Returns its log."""
    table = wired_table("wiring", "controller")
    wiring, controller = table["wiring"], _uncalibrated(table)
    if calibration:
        configure(
            controller, {"calibration": calibration, "sensors": table["controller"]["sensors"]}
        )
    del table  # the trials' code needs its room
    gc.collect()
    from brain.trials import LOG_LENGTH, run_trial
    from hardware import Board

    log, perform = [0.0] * LOG_LENGTH, run_trial
    if alone:
        from brain.self_calibration import run_self_trial

        perform = run_self_trial
    with Board(wiring, controller.calibration.fast_decay) as board:
        perform(board, controller, kind, amount, log)
    if controller.ending or controller.halted:
        why = ENDINGS[controller.ending] if controller.ending else "something came within 8 cm"
        raise CutShort(why)
    return log


def nudge(left: float, right: float) -> list[float]:
    """Turn the wheels for a moment, to check the wiring. The 8 cm rule applies here too.

    Returns any encoders' two counts, then any gyro's readings, of which the first is at rest.
    """
    table = wired_table("wiring", "controller")
    from brain.choosing import too_close
    from brain.watching import clearance_cm, ping_once, read_range
    from hardware import Board

    controller, rates = _uncalibrated(table), []
    with Board(table["wiring"]) as board:
        read_range(board, controller)
        for _ in range(6):
            if controller.ending or too_close(clearance_cm(controller)):
                raise store.Refused("stopped by the button or the sonar. Keep 8 cm clear ahead.")
            if table["wiring"]["gyro"]:
                rates.append(board.turn_rate())
            board.drive(left, right)
            ping_once(board, controller)
    return [encoder.count for encoder in board.encoders] + rates


def choose(table: dict, state: int) -> str:
    """The table's greedy action in a state. Touches no pin."""
    from brain.choosing import greedy

    return ACTIONS[greedy(store.entry(table, state))]
