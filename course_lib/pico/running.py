"""Runs on a board: starting one, stopping it, and fetching its log."""

from __future__ import annotations

import contextlib
import dataclasses
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from course_lib.arguments import number
from course_lib.display import LiveOutput, picture_of
from course_lib.learning.runs import STEP, Run, columns
from course_lib.physics.arena import FRAME
from course_lib.pico import simulation, transport, turns
from course_lib.pico.deploy import pushed_tables
from course_lib.pico.discovery import Target, find
from course_lib.pico.errors import Busy, Dropped, Interrupted, PicoError
from course_lib.pico.logs import Log, LoggedRun, parse_log
from course_lib.pico.scripts import FETCH_LOG, IS_VIRTUAL, LOWER_PINS, fill
from course_lib.pico.transport import HAND_BACK, Exec
from course_lib.pico.turns import taking_turns
from course_lib.progress_bar import while_waiting
from course_lib.robot.kit import BURGERBOT, Kit
from course_lib.robot.parameters import Event
from course_lib.worlds.maze import CLASSIC, Maze
from course_lib.worlds.tasks import OUTCOMES, TASKS, verdict
from firmware.brain.controller import ENDINGS
from firmware.logbook import HEADER

RUN_S = 660.0  # the longest time limit that a table can have, and a margin
RUN = "import robot\nrobot.run(report=True)\n"


def is_virtual(target: Target) -> bool:
    if target.in_browser:
        return False
    return bool(target.virtual or transport.call(target.port, IS_VIRTUAL + "result(kind)"))


def kit_on(target: Target) -> Kit:
    return pushed_tables[target.port].kit if target.port in pushed_tables else BURGERBOT


def may_move(target: Target, move: bool) -> bool:
    """Returns whether the board is virtual. Raises rather than move a real one unasked."""
    virtual = is_virtual(target)
    if not virtual and move is not True:
        raise PicoError(
            f"This would move the real robot on {target.place}, so nothing was done. Put it on "
            'the floor and pass move=True, or rehearse with port="virtual".'
        )
    return virtual


@contextlib.contextmanager
def stopping_on_failure(target: Target) -> Iterator[None]:
    """Killing mpremote does not stop the board's code, so an interrupted cell must reach it."""
    try:
        yield
    except Busy:
        raise
    except Dropped as error:
        raise Dropped(
            f"{error} The robot may still be moving, until its run ends by itself. To stop it "
            "now, press BOOTSEL or cut its power."
        ) from None
    except KeyboardInterrupt:
        try:
            _stop(target.port)
        except PicoError:
            raise Interrupted(
                "The robot could not be reached, and may still be moving. Press BOOTSEL or cut "
                "its power."
            ) from None
        raise Interrupted("The robot has stopped, and its motor pins are low.") from None
    except BaseException:
        with contextlib.suppress(PicoError):
            _stop(target.port)
        raise


def _stop(port: str) -> bool:
    code = fill(LOWER_PINS, pins=[]) + IS_VIRTUAL + "result(kind)"
    with turns.out_of_turn(port, transport.hang_up):
        try:
            return bool(transport.call(port, code, 15))
        except PicoError:  # mpremote sends one Ctrl-C and never retries
            return bool(transport.call(port, code, 15))


def stop(port: str | None = None) -> str:
    """Stop whatever the board is doing, and set its motor pins low."""
    target = find(port)
    if not _stop(target.port) or target.in_browser:
        return f"Stopped the robot on {target.place}. Its motor pins are low."
    hint = " To stop a real robot that is unplugged, press BOOTSEL or cut its power."
    return "Stopped the VIRTUAL Pico." + (f" {target.why}{hint}" if target.why else "")


def outcome_of(ending: str, truth: dict[str, Any], task: str) -> str:
    code = ENDINGS.index(ending)
    return OUTCOMES[
        verdict(TASKS[task].rules, code, truth["crashed"], truth["reached"], truth["cells"])
    ]


def _truth(
    target: Target, logged: LoggedRun, maze: Maze, task: str, event: Event, outcome: str
) -> Run:
    trail = columns(np.array(target.virtual.control("trail") if target.virtual else []), FRAME)
    steps = columns(np.zeros((len(logged.steps), len(STEP))), STEP)
    for name in set(STEP) & set(logged.steps.dtype.names or ()):
        steps[name] = logged.steps[name]
    for name in ("x_cm", "y_cm", "angle"):
        steps[name] = np.interp(steps.t_s, trail.t_s, trail[name])
    robot = simulation.current.robot_of(kit_on(target))
    return Run(outcome, maze, task, steps, trail, robot, event)


def _live_picture(logged: LoggedRun, maze: Maze | None) -> str:
    return str(picture_of(logged, maze).svg())


@taking_turns
def run(
    port: str | None = None, *, move: bool = False, watch: bool = False, pace: float | None = None
) -> LoggedRun:
    """One run of the pushed table. A real robot moves only with `move=True`.

    `watch=True` draws the run as it happens. `pace` slows the virtual Pico to that many times
    real time. Interrupting the cell stops the robot.
    """
    target = find(port)
    pace = (8.0 if watch else 0.0) if pace is None else number("pace", pace, 0.1, 1000)
    virtual = may_move(target, move)
    table = pushed_tables.get(target.port)
    maze, task = (table.maze, table.settings.task) if table else (CLASSIC, "goal")
    code = RUN
    if virtual:
        scene, maze, event = simulation.current.next_run(maze, task, kit_on(target))
        setting = fill("import virtual\nvirtual.ask('place', $scene)\n", scene=json.dumps(scene))
        code = f"{setting}virtual.ask('pace', {pace})\n{RUN}result(virtual.ask('truth'))"
    watcher = LiveOutput()
    if watch:
        watcher.show("Starting the run...")
    text, said = HEADER, []
    known = maze if table and TASKS[task].rules.has_goal else None
    try:
        with stopping_on_failure(target):
            steps: list[transport.Step] = [Exec(code), *HAND_BACK]
            lines = transport.stream(target.port, steps, RUN_S / min(pace or 1, 1))
            for line in lines if watch else while_waiting(lines, "Driving"):
                said.append(line)
                if line.startswith("log:"):
                    text += line[4:] + "\n"
                    if watch:
                        watcher.show("Driving", _live_picture(parse_log(text)[0], known))
    except BaseException as error:
        if watch and text != HEADER:  # the last picture must not go on saying "running"
            ending = "interrupted" if isinstance(error, KeyboardInterrupt) else "broken off"
            so_far = dataclasses.replace(parse_log(text)[0], ending=ending)
            watcher.show(ending.capitalize(), _live_picture(so_far, known))
        elif watch:
            watcher.clear()
        raise
    if watch:
        watcher.clear()  # the returned run displays itself
    logged = parse_log(text)[0]
    if not target.virtual:
        return logged
    outcome = outcome_of(logged.ending, transport.results(said)[0], task)
    return dataclasses.replace(logged, truth=_truth(target, logged, maze, task, event, outcome))


@taking_turns
def fetch_log(port: str | None = None) -> Log:
    """Every run that the board still remembers, including those started with BOOTSEL."""
    target = find(port)
    if target.virtual and target.port not in pushed_tables:
        print("The virtual Pico starts empty whenever the kernel starts, so it has no runs yet.")
    lines = transport.stream(target.port, [Exec(FETCH_LOG), *HAND_BACK], 120)
    found = transport.results(while_waiting(lines, "Fetching the log"))
    return parse_log(HEADER + bytes.fromhex("".join(found)).decode(errors="replace"))
