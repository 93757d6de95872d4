"""How far `train_robust` can be relied on: `python tools/recipe_figures.py rooms`, or `matching`.

Every figure is simulated, on ordinary days, with robots that the recipe never met.
"""

from __future__ import annotations

import argparse
import contextlib
import random
import time
from dataclasses import replace

import numpy as np

from course_lib import Kit, Maze, QTable, Twin, evaluate, match_twin, pico
from course_lib.calibration.robot_like import robot_like
from course_lib.learning.recipes import best_candidate
from course_lib.pico.logs import LoggedRun
from course_lib.worlds.maze import CLASSIC

TEST_SEED, RUNS, LOGGED_RUNS = 1000, 300, 8
GYRO = Kit(gyro="mpu6050")
CAR, XRP = Kit.preset("2wd"), Kit.preset("xrp")
CAR_GYRO = CAR.but(gyro="mpu6050")


def winding(rows: int, cols: int, cell_cm: float = 25) -> Maze:
    """One corridor, to and fro."""
    gaps = ("#" * (cols - 1) + ".", "." + "#" * (cols - 1))
    lines = [gaps[row // 2 % 2] if row % 2 else "." * cols for row in range(rows)]
    lines[0] = "S" + lines[0][1:]
    lines[-1] = "G" + lines[-1][1:] if rows // 2 % 2 else lines[-1][:-1] + "G"
    return Maze("\n".join(lines), cell_cm=cell_cm)


def cluttered(size: int, things: int, marks: str = "#", cell_cm: float = 25) -> Maze:
    rng, text = random.Random(size), str(Maze.room(1, size, things))
    return Maze("".join(rng.choice(marks) if mark == "#" else mark for mark in text), cell_cm)


ROOMS = {
    "Classic maze, sonar alone": (CLASSIC, Kit()),
    "7 by 7 with furniture, 2WD, sonar alone": (cluttered(7, 8, "FFP", 40), CAR),
    "Classic maze": (CLASSIC, GYRO),
    "Empty, 16 by 16": (cluttered(16, 0), GYRO),
    "Empty, 25 by 25": (cluttered(25, 0), GYRO),
    "100 boxes, 25 by 25": (cluttered(25, 100), GYRO),
    "Soft boxes, 12 by 12": (cluttered(12, 24, "~"), GYRO),
    "Posts, 12 by 12": (cluttered(12, 24, "P"), GYRO),
    "Winding, 9 by 9": (winding(9, 9), GYRO),
    "Winding, 17 by 17": (winding(17, 17), GYRO),
    "Winding, 25 by 25": (winding(25, 25), GYRO),
    "7 by 7 with furniture, 2WD": (cluttered(7, 8, "FFP", 40), CAR_GYRO),
    "Some of everything, 25 by 25, 2WD": (cluttered(25, 80, "#~FP", 40), CAR_GYRO),
    "Some of everything, 16 by 16, XRP": (cluttered(16, 36, "#~FP", 45), XRP),
}


def success(table: QTable, world: Twin) -> float:
    return 100 * evaluate(table, world, RUNS, TEST_SEED).success_rate


def rooms(seeds: int, only: str) -> None:
    print("| Room, with a gyro unless it says so | worst seed | best | printed | CPU s |")
    print("|---|---|---|---|---|")
    for name, (maze, kit) in ROOMS.items():
        if only not in name:
            continue
        start = time.process_time()
        tables = [best_candidate("goal", seed, maze, kit) for seed in range(seeds)]
        took = (time.process_time() - start) / seeds
        world = Twin(maze, kit=kit, calibration="measured")
        rates = [success(table, world) for table in tables]
        printed = 100 * np.mean([table.validation for table in tables])
        print(f"| {name} | {min(rates):.1f} | {max(rates):.1f} | {printed:.1f} | {took:.1f} |")


def worn(seed: int) -> Twin:
    """A robot that has changed since its calibration, on a floor that may be dusty."""
    (new,), rng = Twin().draw(1, seed), np.random.default_rng(seed)
    robot = replace(
        new,
        battery_drift=rng.uniform(-0.15, 0),
        mismatch=new.mismatch + rng.uniform(-0.04, 0.04),
        quarter_turn_deg=new.quarter_turn_deg * rng.uniform(0.92, 1.08),
        slip=rng.uniform(0.01, 0.06),
    )
    return Twin(robots=robot, calibration=Twin(robots=new).calibrate(seed))


def logged(table: QTable, hidden: Twin, seed: int) -> list[LoggedRun]:
    pico.simulate(hidden, seed)
    with contextlib.redirect_stdout(None):
        pico.push(table, "virtual", board="burgerbot", calibration=hidden.calibration)
    runs = [pico.run("virtual") for _ in range(LOGGED_RUNS)]
    return [replace(run, truth=None) for run in runs if isinstance(run, LoggedRun)]


def matching(seeds: int, _: str) -> None:
    print(f"| Hidden robot | true success | unmatched twin | matched to {LOGGED_RUNS} runs |")
    print("|---|---|---|---|")
    table, errors = best_candidate("goal", 0), []
    for seed in range(seeds):
        hidden = worn(seed)
        pushed = hidden.calibration
        unmatched = Twin(robots=robot_like(pushed), calibration=pushed)
        try:
            matched = match_twin(logged(table, hidden, seed), table, pushed)
        except ValueError as refusal:
            print(f"| {seed} | refused: {str(refusal).splitlines()[0]} | | |")
            continue
        true, *told = (success(table, twin) for twin in (hidden, unmatched, matched))
        errors.append(np.abs(np.subtract(told, true)))
        print(f"| {seed} | {true:.0f} | {told[0]:.0f} | {told[1]:.0f} |")
    print("| Mean error, in points | | {:.1f} | {:.1f} |".format(*np.mean(errors, axis=0)))


if __name__ == "__main__":
    sections = {"rooms": rooms, "matching": matching}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", choices=sections)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--only", default="", help="the rooms whose names hold this text")
    arguments = parser.parse_args()
    sections[arguments.section](arguments.seeds, arguments.only)
