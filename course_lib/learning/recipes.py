"""The course's best recipes, each a few calls of `train` and `evaluate`."""

from __future__ import annotations

import contextlib
from functools import partial
from typing import Any

from course_lib.arguments import flag, one_of, seed_of
from course_lib.engine import in_parallel
from course_lib.learning.evaluation import evaluate
from course_lib.learning.runs import percent
from course_lib.learning.table import QTable
from course_lib.learning.training import train
from course_lib.progress_bar import progress
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit, as_kit
from course_lib.worlds.description import MazeLike
from course_lib.worlds.episode import Rewards
from course_lib.worlds.twin import Twin

VALIDATION_SEEDS = 2**40  # far from any seed that someone would test with
VALIDATION_RUNS = 200

# The classic +1 a move pays about as well as the goal does, so these pay for progress instead.
WORLDS: dict[str, dict[str, Any]] = {
    "goal": {"rewards": Rewards(forward=-0.5, other=-0.5)},
    "roam": {
        "maze": "rooms",
        "state": "memory",
        "near_cm": 14,
        "medium_cm": 40,
        "rewards": Rewards(forward=0.1, other=0, new_cell=1),
    },
}
PRIMITIVES: dict[str, dict[str, Any]] = {
    "goal": {"primitives": ("wall", "range", "arc"), "floor": "tiles"},
    "roam": {"primitives": ("glance",), "time_limit_s": 600},
}
LEARNING: dict[str, dict[str, Any]] = {
    "goal": {"episodes": 3000, "gamma": 0.97, "alpha_end": 0.01, "epsilon_decay": 0.997},
    "roam": {
        "episodes": 1000,
        "gamma": 0.98,
        "alpha": 0.05,
        "alpha_end": 0.002,
        "epsilon_decay": 0.994,
        "epsilon_floor": 0.03,
    },
}
CANDIDATES = {"goal": 3, "roam": 10}
WORST_KEPT = {"goal": 0.5, "roam": 0.3}  # roaming is harder: its best tables score about 0.7


def train_robust(
    task: str = "goal",
    seed: int = 0,
    *,
    maze: MazeLike = None,
    kit: Kit | None = None,
    primitives: bool = True,
) -> QTable:
    """The best table that this course knows how to make. The robot still needs its calibration.

    It trains several tables on calibrated, randomized twins and keeps the one that does best on
    other robots. That score is printed and kept as `table.validation`, and a poor one is an error.
    `primitives=False` leaves out the sonar-guided moves of lesson 11.
    """
    task = one_of("task", task, WORLDS)
    table = best_candidate(task, seed_of(seed), maze, kit, flag("primitives", primitives))
    score = table.validation or 0.0
    verdict = f"{percent(score)} success in {VALIDATION_RUNS} simulated validation runs"
    if score < WORST_KEPT[task]:
        raise InputError(
            f"The best of {CANDIDATES[task]} tables had only {verdict}, so none is returned. Try "
            "a map with fewer cells or wider gaps, a kit with a gyro, or another seed."
        )
    print(f"The best of {CANDIDATES[task]} tables: {verdict}.")
    return table


def best_candidate(
    task: str, seed: int, maze: MazeLike = None, kit: Kit | None = None, primitives: bool = True
) -> QTable:
    """However good or bad it is. Its `validation` is the lower of its scores in two worlds."""
    options = WORLDS[task] | (PRIMITIVES[task] if primitives else {})
    options |= {"maze": maze} if maze else {}
    corner_cm = as_kit(kit).turning_cm / 2 - as_kit(kit).sonar_cm  # swings out beyond the sonar
    options |= {
        name: options[name] + corner_cm for name in ("near_cm", "medium_cm") if name in options
    }
    world = Twin(task=task, kit=kit, calibration="measured", **options)
    # Some tables lean on the cone's side echoes, and wait for ever without them. Some that roam
    # well in open rooms get boxed in by the classic maze.
    other = world.but(scale={"cone": 0}) if task == "goal" else world.but(maze=maze)
    trials = [world] if task == "roam" and maze else [world, other]

    def candidate(number: int) -> tuple[float, QTable]:
        table = train(world, seed=seed * CANDIDATES[task] + number, **LEARNING[task])
        results = [evaluate(table, w, VALIDATION_RUNS, VALIDATION_SEEDS + seed) for w in trials]
        return min(result.success_rate for result in results), table

    # Each candidate has its own seed and arrays, so the number of cores changes nothing.
    jobs = [partial(candidate, number) for number in range(CANDIDATES[task])]
    with contextlib.closing(in_parallel(jobs)) as results:
        scored = [next(results) for _ in progress(jobs, "Training")]
    score, best = max(scored, key=lambda pair: pair[0])
    best.training[-1]["validation"] = score
    return best
