"""One bounded run of the pushed table."""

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


def _controller() -> Controller:
    """A part at a time, as all of them at once would break up the heap."""
    controller = Controller(bytearray(int(mark) for mark in store.read("walls")["walls"]))
    for name, fields in store.parts("controller"):
        configure(controller, {name: fields})
    return controller


def wired_table(*keys: str) -> dict:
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
    table = wired_table("drives", "policy")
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


def rest() -> None:
    """Hold the motor pins low. After power-up they are inputs, and a driver's could float."""
    wiring = wired_table("wiring")["wiring"]
    from hardware import Board

    Board(wiring).release()


def __getattr__(name: str) -> object:
    """The notebook's other requests, for which a run has no room."""
    return getattr(__import__("errands"), name)
