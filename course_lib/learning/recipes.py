"""The course's best recipes, which make several tables and keep the one that tests best."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from course_lib.arguments import flag, one_of, seed_of
from course_lib.calibration.result import Calibration
from course_lib.engine import in_parallel
from course_lib.engine.rng import TESTING
from course_lib.learning.evaluation import evaluate
from course_lib.learning.planning import Caution, Planner
from course_lib.learning.runs import percent
from course_lib.learning.table import QTable
from course_lib.learning.training import train
from course_lib.progress_bar import progress
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit, as_kit
from course_lib.robot.parameters import Robot
from course_lib.worlds.description import MazeLike
from course_lib.worlds.episode import Rewards
from course_lib.worlds.settings import LONGEST_S, Settings
from course_lib.worlds.twin import Twin
from firmware.brain.controller import FORWARD

TRIAL_SEEDS, VALIDATION_SEEDS = 2**40, 2**41  # far from any seed that someone would test with
TRIAL_RUNS, VALIDATION_RUNS = 200, 400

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
    "goal": {"primitives": ("wall", "range", "arc")},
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
RELIABLE = 0.9

CAUTION = Caution(turn=2, tight=8, deaf=0.5, deaf_stop=2, alone=0.5, whim=0.3)
PLANS, SPREAD = 40, 8.0  # each plan weighs each hazard up to this many times more, or less
HEATS = ((PLANS, 40), (8, 100), (3, 300))  # how many plans take part, and the runs of each
PAUSE_S, SLACK = 1.0, 2.5  # for a time limit that a tired robot can meet


def train_robust(
    task: str = "goal",
    seed: int = 0,
    *,
    maze: MazeLike = None,
    kit: Kit | None = None,
    primitives: bool = True,
    floor: str = "laminate",
    robots: Robot | Sequence[Robot] | None = None,
    calibration: Calibration | Sequence[Calibration] | None = None,
) -> QTable:
    """The best table that this course knows how to make. The robot still needs its calibration.

    For the goal, it plans many tables on the map by value iteration, each wary of other hazards,
    and keeps the one that does best on calibrated, randomized twins. For roaming, and with
    `primitives=False` (no sonar-guided moves), the candidates come from Q-learning on those twins.

    The winner is then tested afresh, on ordinary days on your `floor`. That score is printed and
    kept as `table.validation`. It is an error if the table is poor even straight after calibrating.
    `robots` and their `calibration` replace the randomized robots with your own, as in `Twin`.
    """
    task, seed = one_of("task", task, WORLDS), seed_of(seed)
    if calibration is not None and robots is None:
        raise InputError(
            "calibration= goes with robots=, the robots that it was measured on. To put one on "
            "a board, give it to pico.push."
        )
    fleet = {"floor": floor, "robots": robots, "calibration": calibration or "measured"}
    table = best_candidate(task, seed, maze, kit, flag("primitives", primitives), **fleet)
    score, where = table.validation or 0.0, f"on {floor}" if robots is None else "with your robots"
    verdict = (
        f"{percent(score)} success in {VALIDATION_RUNS} fresh simulated runs, on ordinary days "
        + where
    )
    if score < RELIABLE:
        same_day = _validated(table, _world(task, maze, kit, day="same", **fleet), seed)
        verdict += f" ({percent(same_day)} straight after calibrating)"
        if max(score, same_day) < WORST_KEPT[task]:
            gyro = "" if table.kit.wiring["gyro"] else ", or a kit with a gyro"
            raise InputError(
                f"The best table had only {verdict}, so none is returned. Try a map with a "
                f"shorter route, wider gaps or more hard surfaces{gyro}."
            )
    record = table.training[-1]
    print(f"The best of {record['candidates']} from {record['method']}: {verdict}.")
    return table


def best_candidate(
    task: str,
    seed: int,
    maze: MazeLike = None,
    kit: Kit | None = None,
    primitives: bool = True,
    **fleet: Any,
) -> QTable:
    """However good or bad it is. Its `validation` comes from runs that had no say in the choice."""
    world = _world(task, maze, kit, **fleet, **(PRIMITIVES[task] if primitives else {}))
    table = (_planned if task == "goal" and primitives else _learned)(world, seed)
    plain = _world(task, maze, kit, **fleet)  # names no limits, so the table's own apply
    table.training[-1]["validation"] = _validated(table, plain, seed)
    return table


def _world(task: str, maze: MazeLike, kit: Kit | None, **more: Any) -> Twin:
    options: dict[str, Any] = {"calibration": "measured"} | WORLDS[task] | more
    options |= {"maze": maze} if maze else {}
    corner_cm = as_kit(kit).turning_cm / 2 - as_kit(kit).sonar_cm  # swings out beyond the sonar
    options |= {
        name: options[name] + corner_cm for name in ("near_cm", "medium_cm") if name in options
    }
    return Twin(task=task, kit=kit, **options)


def _validated(table: QTable, world: Twin, seed: int) -> float:
    return evaluate(table, world, VALIDATION_RUNS, VALIDATION_SEEDS + seed).success_rate


def _learned(world: Twin, seed: int) -> QTable:
    task = world.task
    # On other days, dead reckoning arrives too seldom to learn from, and a roamer learns to stand.
    world = world.but(day="same")
    trials = [world]
    if world.description.random_rooms:  # some that roam well there get boxed in by the classic maze
        trials.append(world.but(maze=None))
    elif task == "goal" and not world.description.own_robots:
        trials.append(world.but(scale={"cone": 0}))  # some wait for ever without side echoes

    def candidate(number: int) -> tuple[float, QTable]:
        table = train(world, seed=seed * CANDIDATES[task] + number, **LEARNING[task])
        results = [evaluate(table, w, TRIAL_RUNS, TRIAL_SEEDS + seed) for w in trials]
        return min(result.success_rate for result in results), table

    # Each candidate has its own seed and arrays, so the number of cores changes nothing.
    jobs = [partial(candidate, number) for number in range(CANDIDATES[task])]
    with contextlib.closing(in_parallel(jobs)) as results:
        scored = [next(results) for _ in progress(jobs, "Training")]
    _, best = max(scored, key=lambda pair: pair[0])
    best.training[-1] |= {"method": "Q-learning", "candidates": len(jobs)}
    return best


def _plans(world: Twin) -> list[QTable]:
    """A table for each different route. They are the same for every seed."""
    planner, rng = Planner(world.maze, world.kit), np.random.default_rng(0)
    tables: dict[tuple[int, ...], QTable] = {}
    for number in range(PLANS):
        factors = SPREAD ** rng.uniform(-1, 1, len(CAUTION)) if number else 1
        values = planner.values(Caution(*np.multiply(CAUTION, factors)), rng)
        if (route := planner.route(values)) not in tables:
            tables[route] = QTable(world, np.repeat(values, len(world.settings.bands), axis=0))
            tables[route].settings = _with_time_for(route, world)
    return list(tables.values())


def _with_time_for(route: tuple[int, ...], world: Twin) -> Settings:
    settings = world.settings
    cell_s = world.maze.cell_cm / (world.kit.top_speed_cm_s * settings.power)
    seconds = SLACK * (route.count(FORWARD) * cell_s + len(route) * PAUSE_S)
    limits = {
        "max_steps": max(settings.max_steps, 2 * len(route)),
        "time_limit_s": min(max(settings.time_limit_s, round(seconds)), LONGEST_S),
    }
    return settings.changed(limits)


def _planned(world: Twin, seed: int) -> QTable:
    """Successive halving: the better a plan has done so far, the more runs it is given."""
    tables = _plans(world)
    wins, runs, left = [0] * len(tables), 0, list(range(len(tables)))
    for heat, (kept, episodes) in enumerate(progress(HEATS, "Trying routes")):
        left, runs = left[:kept], runs + episodes
        trial_seed = TRIAL_SEEDS + seed * len(HEATS) + heat
        # Calibrate this heat's robots once, or every thread would.
        world.description.calibrations(trial_seed, TESTING, range(episodes))
        jobs = [partial(evaluate, tables[n], world, episodes, trial_seed) for n in left]
        with contextlib.closing(in_parallel(jobs)) as results:
            for n, result in zip(left, results, strict=True):
                wins[n] += int(result.successes.sum())
        left.sort(key=lambda n: (-wins[n], n))
    record = {"world": "Twin", "method": "value iteration", "candidates": len(tables)}
    record |= world.description.training_record() | {"seed": seed, "episodes": runs}
    tables[left[0]].training.append(record)
    return tables[left[0]]
