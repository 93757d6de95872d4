"""Scoring the unmodified firmware: many runs on a virtual Pico, one reference robot each."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from course_lib.arguments import seed_of, whole
from course_lib.calibration.result import Calibration
from course_lib.engine.rng import TESTING
from course_lib.learning.driving import check_policy
from course_lib.learning.policies import tabulate
from course_lib.learning.runs import Evaluation
from course_lib.learning.table import QTable, as_table, settings_in
from course_lib.pico import on_board, transport
from course_lib.pico.board_files import TABLE, code_files, table_file
from course_lib.pico.configuration import Configuration
from course_lib.pico.deploy import push
from course_lib.pico.driving import RUN_S, judged_run, outcome_of
from course_lib.pico.own_push import policy_file
from course_lib.pico.own_source import Source
from course_lib.pico.scripts import script
from course_lib.pico.simulation import as_drive, as_twin, drive_scene, placing, scene
from course_lib.pico.transport import Exec, Put, Step
from course_lib.pico.virtual_pico import VirtualPico
from course_lib.progress_bar import progress
from course_lib.refusals import InputError
from course_lib.robot.wiring import PRESETS
from course_lib.worlds.drive import Drive
from course_lib.worlds.twin import Twin

BATCH = 50


class FirmwareRun(NamedTuple):
    ending: str  # what the board said
    decisions: int
    outcome: str  # this and the rest are what an onlooker saw
    is_there: bool  # in the goal cell, when the run ended
    seconds: float


def _score_own_code(policy: Any, world: Drive, episodes: int, seed: int) -> Evaluation:
    about = world.description
    check_policy(policy, about)
    if not about.twin.description.fits_a_board:
        raise InputError("A board's safety rules are always on. Use evaluate for safety=False.")
    source, robots, runs = Source(policy), world.draw(episodes, seed), []
    records = about.calibrations(seed, TESTING, range(episodes)).tolist()
    code, one_run = code_files() | source.files, Exec(script(on_board.drive_watched, False))
    with VirtualPico() as board:
        push(policy, board.port, world=world, kit=world.kit)
        for index in progress(range(episodes), f"Driving {episodes} runs"):
            robot = Configuration(
                world.kit, True, True, Calibration(*records[index % len(records)])
            )
            steps: list[Step] = [Put(TABLE, policy_file(source, world, code, robot)), one_run]
            board.control("place", drive_scene(world, robots[index], seed, index))
            (ending,) = transport.results(transport.stream(board.port, steps, RUN_S))
            (periods,) = board.control("watched")
            runs.append(judged_run(world, seed, index, periods, ending))
    results = [(run.outcome, len(run.steps) - 1, run.steps.reward.sum()) for run in runs]
    outcomes, decisions, returns = map(np.array, zip(*results, strict=True))
    return Evaluation(outcomes, decisions, returns, of_robot=False)


def score(
    table: QTable | Callable[..., Any], twin: Twin | Drive, episodes: int = 20, seed: int = 0
) -> Evaluation:
    """As `evaluate`, on the same robots, but through the firmware on a virtual Pico of its own.

    A `Drive` takes a function or a network. A table's `returns` are NaN: a board keeps no score.
    """
    episodes, seed = whole("episodes", episodes, 1, 100_000), seed_of(seed)
    if drive := as_drive(twin):
        return _score_own_code(table, drive, episodes, seed)
    runs = firmware_runs(table, as_twin(twin), episodes, seed)
    outcomes, decisions = np.array([r.outcome for r in runs]), np.array([r.decisions for r in runs])
    return Evaluation(outcomes, decisions, np.full(episodes, np.nan))


def firmware_runs(
    table: QTable | Callable[..., Any], twin: Twin, episodes: int, seed: int
) -> list[FirmwareRun]:
    table = tabulate(table, twin) if callable(table) else as_table(table)
    description = twin.description
    if not description.fits_a_board:
        raise InputError(
            "score needs a Twin that a board could be: no safety=False, oracle, sensor_noise or "
            "functions of your own. Use evaluate for those."
        )
    table = table.using(**vars(settings_in(table, twin)))
    robots = twin.draw(episodes, seed)
    records = description.calibrations(seed, TESTING, range(episodes)).tolist()
    calibrations = [Calibration(*record) for record in records]
    code, found, fittings = code_files(), [], description.fittings
    kit = fittings.kit.but(gyro=fittings.gyro or False, encoders=fittings.encoders or False)
    if kit.wiring["drivers"]["left"] != fittings.driver:
        with_driver = (
            n for n, w in PRESETS.items() if w and w["drivers"]["left"] == fittings.driver
        )
        kit = kit.but(board=next(with_driver), pins=None)
    one_run = script(on_board.drive_and_forget) + script(on_board.ask_onlooker)
    with VirtualPico() as board:
        push(table, board.port, kit=kit)
        for first in range(0, episodes, BATCH):
            steps: list[Step] = []
            for index in range(first, min(first + BATCH, episodes)):
                event = description.events[index % len(description.events)]
                fitted = calibrations[index % len(calibrations)]
                file = table_file(table, code, Configuration(kit, True, True, fitted))
                maze, day = description.map_of(seed, index), description.day_of(seed, index)
                setting = scene(
                    robots[index], event, maze, twin.task, seed, index, description.simulator, day
                )
                steps += [Put(TABLE, file), *placing(setting), Exec(one_run)]
            lines = transport.stream(board.port, steps, 60.0 * BATCH)
            found += transport.results(progress(lines, f"Driving {episodes} runs"))
    return [
        FirmwareRun(
            ending, decisions, outcome_of(ending, seen, twin.task), seen["at_goal"], seen["t_s"]
        )
        for (ending, decisions), seen in zip(found[::2], found[1::2], strict=True)
    ]
