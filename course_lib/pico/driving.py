"""Runs on a board: starting one, stopping it, and fetching its log."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np

from course_lib.arguments import number, one_of
from course_lib.display import LiveOutput, picture_of
from course_lib.learning.driving import judged
from course_lib.learning.runs import STEP, Run, columns
from course_lib.physics.arena import FRAME
from course_lib.pico import discovery, duty_logs, on_board, simulation
from course_lib.pico.board import BY_HAND, STARTS_EMPTY, Board
from course_lib.pico.discovery import NONE_FOUND, using
from course_lib.pico.duty_logs import DutyLog, DutyRun, parse_duties
from course_lib.pico.errors import PicoError
from course_lib.pico.logs import Log, LoggedRun, parse_log
from course_lib.pico.scripts import script
from course_lib.pico.transport import HAND_BACK, Exec, Step, results
from course_lib.progress_bar import progress
from course_lib.robot.kit import BURGERBOT
from course_lib.worlds.drive import Drive
from course_lib.worlds.maze import CLASSIC, Maze
from course_lib.worlds.settings import LONGEST_S
from course_lib.worlds.tasks import OUTCOMES, TASKS, verdict
from firmware.brain.controller import ENDINGS
from firmware.logbook import HEADER

RUN_S = LONGEST_S + 60.0


def stop(port: str | None = None) -> str:
    """Stop whatever the board is doing, and set its motor pins low."""
    try:
        board = discovery.boards.find(port)
        virtual = board.stop().virtual
    except PicoError as error:
        raise PicoError(f"{error} Is the robot still moving? {BY_HAND}") from None
    if not virtual:
        return f"Stopped the robot on {board.place}. Its motor pins are low."
    hint = f" {NONE_FOUND} To stop a real robot that is unplugged, press BOOTSEL or cut its power."
    return "Stopped the VIRTUAL Pico." + hint * (port is None)


def outcome_of(ending: str, truth: dict[str, Any], task: str) -> str:
    code = ENDINGS.index(ending)
    return OUTCOMES[
        verdict(TASKS[task].rules, code, truth["crashed"], truth["reached"], truth["cells"])
    ]


def _true_steps(logged: LoggedRun, trail: np.recarray) -> np.recarray:
    steps = columns(np.zeros((len(logged.steps), len(STEP))), STEP)
    for name in set(STEP) & set(logged.steps.dtype.names or ()):
        steps[name] = logged.steps[name]
    for name in ("x_cm", "y_cm", "angle"):
        steps[name] = np.interp(steps.t_s, trail.t_s, trail[name])
    return steps


def _live_picture(logged: LoggedRun, maze: Maze | None) -> str:
    return str(picture_of(logged, maze).svg())


def _drive(
    board: Board, steps: list[Step], timeout_s: float, watch: bool, maze: Maze | None
) -> tuple[LoggedRun | DutyRun, list[Any]]:
    """Follow a run by its log. Returns that, and the code's results."""
    watcher, text, said = LiveOutput(), HEADER, []
    if watch:
        watcher.show("Starting the run...")
    try:
        with board.moving():
            lines = board.stream([*steps, *HAND_BACK], timeout_s)
            for line in lines if watch else progress(lines, "Driving"):
                said.append(line)
                if line.startswith("log:"):
                    text += line.removeprefix("log:") + "\n"
                    if watch:
                        watcher.show("Driving", _live_picture(parse_log(text)[0], maze))
    except BaseException as error:
        if watch and text != HEADER:  # the last picture must not go on saying "running"
            ending = "interrupted" if isinstance(error, KeyboardInterrupt) else "broken off"
            so_far = dataclasses.replace(parse_log(text)[0], ending=ending)
            watcher.show(ending.capitalize(), _live_picture(so_far, maze))
        elif watch:
            watcher.clear()
        raise
    if watch:
        watcher.clear()  # the returned run displays itself
    if duties := [line.removeprefix("duties:") for line in said if line.startswith("duties:")]:
        (logged,) = parse_duties(duty_logs.HEADER + "\n".join(duties))
        if logged.error:
            print(f"The run failed, and the motors are off. {logged.error}")
        return logged, results(said)
    return parse_log(text)[0], results(said)


def _run_own_code(board: Board, pushed: Drive, pace: float, watch: bool) -> LoggedRun | DutyRun:
    """On a virtual Pico. It cannot print while its wheels turn, so there is nothing to draw yet."""
    world, episode, scene = simulation.current.next_drive(pushed)
    if (world.place, world.kit) != (pushed.place, pushed.kit):
        print(
            "It drives in the world that pico.simulate was given, which has another place or kit "
            "than the push's. For the push's own, call pico.simulate(world) again."
        )
    code = script(on_board.tell_rig, "pace", pace) + script(on_board.drive_watched, True)
    steps = [*simulation.placing(scene), Exec(code)]
    logged, _ = _drive(board, steps, RUN_S / min(pace or 1, 1), watch, None)
    if not (board.virtual and (periods := board.virtual.control("watched")[-1])):
        return logged
    truth = judged_run(world, simulation.current.seed, episode, periods, logged.ending)
    return dataclasses.replace(logged, truth=truth)


def judged_run(world: Drive, seed: int, episode: int, periods: list[Any], ending: str) -> Run:
    readings, truths = zip(*periods, strict=True)
    return judged(world, seed, episode, truths, readings, ending)


def run(
    port: str | None = None, *, move: bool = False, watch: bool = False, pace: float | None = None
) -> LoggedRun | DutyRun:
    """One run of what was pushed. A real robot moves only with `move=True`.

    `watch=True` draws a table's run as it happens. `pace` slows the virtual Pico to that many times
    real time. The robot stops if the cell is interrupted, or if the kernel dies.
    """
    pace = (8.0 if watch else 0.0) if pace is None else number("pace", pace, 0.1, 1000)
    with using(port) as board:
        table, code = board.table, script(on_board.drive)
        steps: list[Step] = []
        maze, task, kit = CLASSIC, "goal", BURGERBOT
        if table:
            maze, task, kit = table.maze, table.settings.task, table.kit
        if board.virtual or board.identify_for_a_move(move).virtual:
            if board.world:
                return _run_own_code(board, board.world, pace, watch)
            scene, maze, event = simulation.current.next_run(maze, task, kit)
            steps = simulation.placing(scene)
            code = script(on_board.tell_rig, "pace", pace) + code + script(on_board.ask_onlooker)
        known = maze if table and TASKS[task].rules.has_goal else None
        logged, seen = _drive(board, [*steps, Exec(code)], RUN_S / min(pace or 1, 1), watch, known)
        if not board.virtual or isinstance(logged, DutyRun):
            return logged
        trail = columns(np.array(board.virtual.control("trail")), FRAME)
    outcome, robot = outcome_of(logged.ending, seen[0], task), simulation.current.robot_of(kit)
    truth = Run(outcome, maze, task, _true_steps(logged, trail), trail, robot, event)
    return dataclasses.replace(logged, truth=truth)


def fetch_log(port: str | None = None, *, of: str | None = None) -> Log | DutyLog:
    """Every run that the board still remembers, including those started with BOOTSEL.

    It keeps one log `of` "tables" and one of "functions". Left out, that follows what it holds.
    """
    of_duties = None if of is None else one_of("of", of, ("tables", "functions")) == "functions"
    with using(port) as board:
        if board.virtual and port is None:
            print(f"{NONE_FOUND} This is the log of the VIRTUAL Pico (simulated).")
        if board.virtual and not (board.table or board.world):
            print(f"{STARTS_EMPTY}, so it has no runs yet.")
        lines = board.stream([Exec(script(on_board.log_lines, of_duties)), *HAND_BACK], 120)
        of_duties, *found = results(progress(lines, "Fetching the log"))
    text = bytes.fromhex("".join(found)).decode(errors="replace")
    log = parse_duties(duty_logs.HEADER + text) if of_duties else parse_log(HEADER + text)
    if log and log[0].number > 1:
        print(
            f"The runs before run {log[0].number} are gone: a board keeps only its newest. To keep "
            "them all, fetch the log often, and save it under a new name each time."
        )
    return log
