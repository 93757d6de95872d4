"""One bounded run of the pushed table, and the other things that the notebook can ask for."""

import gc
import os

import store

store.collect_often()

from brain.controller import (  # noqa: E402
    ACTION,
    ACTIONS,
    COL,
    ENDINGS,
    HEADING,
    HEADINGS,
    ROW,
    Controller,
    configure,
)
from brain.state import table_row  # noqa: E402


class CutShort(Exception):
    """A trial ended early. Its argument says why."""


def _controller() -> Controller:
    """A part at a time, as all of them at once would break up the heap."""
    controller = Controller(bytearray(int(mark) for mark in store.read("walls")["walls"]))
    for name, fields in store.parts("controller"):
        configure(controller, {name: fields})
    return controller


def _uncalibrated(table: dict) -> Controller:
    controller = Controller(bytearray(1))
    configure(controller, {"geometry": table["controller"]["geometry"]})
    return controller


def _wired_table(*keys: str) -> dict:
    """Checks every hash. Then it imports the sensors' drivers, while there is room to compile."""
    store.collect_often()
    store.check()
    if (wiring := store.read("wiring")["wiring"]) is None:
        raise store.Refused('this board is set up as "bare". Push with board= to name its wiring.')
    for sensor, driver in (("gyro", "drivers.gyro"), ("encoders", "drivers.encoder")):
        if wiring[sensor]:
            __import__(driver)
    wiring.clear()  # a stale pointer on the stack would keep it alive
    return store.read(*keys)


def _situation(controller: Controller, t_ms: float) -> str:
    features = controller.state.features
    where = f"{features[ROW]},{features[COL]},{HEADINGS[features[HEADING]]}"
    seen = f"{controller.sonar.reading_cm:.1f},{table_row(controller.state)}"
    return f"{controller.steps},{int(t_ms)},{where},{seen}"


def _estimates(controller: Controller) -> str:
    estimator = controller.estimator
    return f"{estimator.speed * estimator.today:.3f},{controller.anomaly.surprise:.1f}"


def run(report: bool = False, onlooker: object = None) -> str:
    """Drive at once, and return how the run ended. Raises `store.Refused` rather than start."""
    table = _wired_table("drives", "policy")
    if not table["drives"]:
        raise store.Refused("this table plays a game, and does not drive. Push a driving table.")
    # Code that can move a wheel is imported only now that its hashes have been checked. Compiling
    # it takes much of the heap, so the rest of the table is read afterwards.
    if "policy" in table:
        __import__("policy")  # first, as it may be long
        import own_code

        return own_code.run(_controller(), report, onlooker)
    from brain.choosing import greedy
    from brain.control_loop import act, begin
    from hardware import Board
    from logbook import Logbook

    # What needs a wide gap in the heap comes first.
    gc.collect()
    log, entries = Logbook(report), store.Entries()
    controller, table = _controller(), store.read("id", "wiring")
    table["entries"] = entries
    source = "virtual" if "virtual" in os.uname().machine else "pico"
    event = f"start {table['id']} {source} "
    gc.collect()
    ending, t_ms = "error", 0.0
    try:
        with Board(table["wiring"], controller.calibration.fast_decay) as board:
            begin(board, controller)
            while not controller.ending:
                t_ms = board.now()
                before = _situation(controller, t_ms)
                entry = store.entry(table, table_row(controller.state))
                act(board, controller, entry)
                action = controller.state.features[ACTION]
                event += "overridden" if action != greedy(entry) else ""
                event += "looked " if controller.looked else ""
                event += "halted" if controller.halted else ""
                after = f"{int(controller.drive_ms)},{_estimates(controller)}"
                log.add(f"{before},{ACTIONS[action]},{after},{event.strip()}")
                event = ""
                if not controller.rolling:
                    log.flush()
            ending, t_ms = ENDINGS[controller.ending], board.now()
    except KeyboardInterrupt:
        ending = "interrupted"
        raise
    finally:
        table["entries"].file.close()
        after = f"0,{_estimates(controller)}"
        log.add(f"{_situation(controller, t_ms)},,{after},{event}{ending}", last=True)
        log.close()
    return ending


def trial(
    kind: int, amount: float, calibration: dict | None = None, alone: bool = False
) -> list[float]:
    """One motion of a calibration, on the data sheet's figures or these. Returns its log."""
    table = _wired_table("wiring", "controller")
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
    table = _wired_table("wiring", "controller")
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


def rest() -> None:
    """Hold the motor pins low. After power-up they are inputs, and a driver's could float."""
    wiring = _wired_table("wiring")["wiring"]
    from hardware import Board

    Board(wiring).release()


def choose(table: dict, state: int) -> str:
    """The table's greedy action in a state. Touches no pin."""
    from brain.choosing import greedy

    return ACTIONS[greedy(store.entry(table, state))]
