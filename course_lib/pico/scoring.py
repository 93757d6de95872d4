"""Scoring the unmodified firmware: many runs on a virtual Pico, one reference robot each."""

from __future__ import annotations

import json

import numpy as np

from course_lib.arguments import seed_of, whole
from course_lib.calibration.result import Calibration
from course_lib.engine.rng import TESTING
from course_lib.learning.policies import Policy, tabulate
from course_lib.learning.runs import Evaluation
from course_lib.learning.table import QTable, as_table, settings_in
from course_lib.pico import on_board, transport
from course_lib.pico.board_files import TABLE, code_files, table_file
from course_lib.pico.configuration import Configuration
from course_lib.pico.deploy import push
from course_lib.pico.driving import outcome_of
from course_lib.pico.scripts import script
from course_lib.pico.simulation import as_twin, scene
from course_lib.pico.transport import Exec, Put, Step
from course_lib.pico.virtual_pico import VirtualPico
from course_lib.progress_bar import progress
from course_lib.refusals import InputError
from course_lib.robot.wiring import PRESETS
from course_lib.worlds.twin import Twin

BATCH = 50


def score(table: QTable | Policy, twin: Twin, episodes: int = 20, seed: int = 0) -> Evaluation:
    """As `evaluate`, on the same robots, but through the firmware on a virtual Pico of its own.

    A board keeps no score, so the result's `returns` are NaN.
    """
    episodes, seed, twin = whole("episodes", episodes, 1, 100_000), seed_of(seed), as_twin(twin)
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
                place = script(on_board.tell_rig, "place", json.dumps(setting))
                steps += [Put(TABLE, file), Exec(place + one_run)]
            lines = transport.stream(board.port, steps, 60.0 * BATCH)
            found += transport.results(progress(lines, f"Driving {episodes} runs"))
    endings, decisions = zip(*found[::2], strict=True)
    outcomes = [outcome_of(*run, twin.task) for run in zip(endings, found[1::2], strict=True)]
    return Evaluation(np.array(outcomes), np.array(decisions), np.full(episodes, np.nan))
