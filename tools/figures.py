"""Prints the tables of docs/figures.md. Name sections to run only those."""

from __future__ import annotations

import dataclasses
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from course_lib import (
    Event,
    GridWorld,
    MujocoTwin,
    QTable,
    Twin,
    evaluate,
    pico,
    replay,
    train,
)
from course_lib.learning.recipes import LEARNING, WORLDS, best_candidate
from course_lib.learning.runs import wilson_interval
from course_lib.views import mean_interval

SEEDS = range(5)
ROBOTS = 200
ROBOTS_ON_FIRMWARE = 40  # a seed; one such run takes about a second
TEST_SEED = 1000  # each training seed meets robots of its own, which no tuning has seen
FLOORS = ("carpet", "laminate", "tiles")
ESTIMATOR = (0.6, 0.25, 0.15)  # round numbers near the weights that lesson 10b fits
MEASURED = Twin(calibration="measured")
Maker = Callable[[int], QTable]
robust = cache(best_candidate)  # as train_robust, but a poor table is counted too
best = partial(robust, "goal")
BOTH = ("twin", "MuJoCo", "twin's error")


def rates(make: Maker, world: GridWorld | Twin) -> list[float]:
    return [100 * evaluate(make(s), world, ROBOTS, TEST_SEED + s).success_rate for s in SEEDS]


def cell(percents: Sequence[float]) -> str:
    mean, low, high = mean_interval(percents)
    return f"{mean:.1f} ({max(low, 0):.0f}-{min(high, 100):.0f})"


def pooled(successes: np.ndarray) -> str:
    low, high = wilson_interval(int(successes.sum()), len(successes))
    return f"{100 * successes.mean():.1f} ({100 * low:.0f}-{100 * high:.0f})"


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def naive(seed: int) -> QTable:
    return train(GridWorld(median=1), seed=seed)


def noisy(seed: int) -> QTable:
    return train(GridWorld(sensor_noise=0.1, heading_noise=0.05, median=1), seed=seed)


@cache
def on_twins(seed: int, floor: str = "laminate", primitives: tuple[str, ...] = ()) -> QTable:
    world = MEASURED.but(floor=floor, primitives=primitives, **WORLDS["goal"])
    return train(world, seed=seed, **LEARNING["goal"])


def goal() -> None:
    print(f"\nThe naive table in the grid: {cell(rates(naive, GridWorld()))}")
    heading("Goal task", "Each row adds to the one above", *FLOORS)
    every = ("wall", "range", "arc", "ramp")
    steps: list[tuple[str, Maker, Twin]] = [
        ("Naive table, uncalibrated, no filter", naive, Twin()),
        ("Trained with noise (lesson 03)", noisy, Twin()),
        ("Calibrated (05)", noisy, MEASURED),
        ("Median of three (04)", noisy, MEASURED.but(median=3)),
        ("Trained on randomized twins instead (07)", on_twins, MEASURED),
        (
            "Best of three seeds: **Part 1's recipe**",
            lambda s: robust("goal", s, primitives=False),
            MEASURED,
        ),
        (
            "Wall checks (11); one seed, trained on tiles",
            lambda s: on_twins(s, "tiles", every[:1]),
            MEASURED,
        ),
        ("Drive to a range, and arcs (11)", lambda s: on_twins(s, "tiles", every[:3]), MEASURED),
        ("Best of three seeds: **`train_robust()`**", lambda s: robust("goal", s), MEASURED),
        ("The same, but with no calibration", lambda s: robust("goal", s), Twin()),
        ("One seed again, with ramps (11)", lambda s: on_twins(s, "tiles", every), MEASURED),
    ]
    for name, make, twin in steps:
        row(name, *(cell(rates(make, twin.but(floor=floor))) for floor in FLOORS))


def never_giving_up(make: Maker, seed: int) -> QTable:
    """Every row counts as visited, which lifts the give-up rule and keeps the 8 cm rule."""
    table = make(seed).using()
    table.visits += 1
    return table


def parts() -> None:
    worlds = (Twin(median=3), MEASURED.but(median=3))
    columns = ("uncalibrated", "never giving up", "calibrated", "never giving up")
    heading("Training, calibration and the give-up rule", "On laminate", *columns)
    makers: dict[str, Maker] = {
        "Naive table": naive,
        "Trained with noise (lesson 03)": noisy,
        "Trained on randomized twins (07)": on_twins,
        "`train_robust()`": best,
    }
    for name, make in makers.items():
        both = (make, partial(never_giving_up, make))
        row(name, *(cell(rates(table, world)) for world in worlds for table in both))


def driven_cm(run: Any) -> float:
    return float(np.hypot(np.diff(run.trail.x_cm), np.diff(run.trail.y_cm)).sum())


def roam() -> None:
    heading("Roam task", "On laminate", "classic maze", "unseen rooms")

    def in_grid(seed: int) -> QTable:
        return train(GridWorld(task="roam", median=1), seed=seed)

    steps: list[tuple[str, Maker, Twin]] = [
        ("Naive table, uncalibrated, no filter", in_grid, Twin()),
        ("Calibrated, median of three", in_grid, MEASURED.but(median=3)),
        (
            "Memory, twin training, best of ten: **Part 1's recipe**",
            lambda s: robust("roam", s, primitives=False),
            MEASURED,
        ),
        ('Glances (11): **`train_robust("roam")`**', lambda s: robust("roam", s), MEASURED),
    ]
    for name, make, twin in steps:
        row(name, *(cell(rates(make, twin.but(task="roam", maze=m))) for m in (None, "rooms")))

    # Standing still is safe, so success alone could flatter a timid table.
    heading("Roaming, by distance", "In unseen rooms", "metres a run", "crashes in 100 m")
    for name, make, twin in steps[1:]:
        world = twin.but(task="roam", maze="rooms")
        seeds = [replay(make(s), world, ROBOTS, TEST_SEED + s) for s in SEEDS]
        metres = np.array([sum(map(driven_cm, runs)) / 100 for runs in seeds])
        crashes = np.array([sum(run.outcome == "crash" for run in runs) for runs in seeds])
        row(name, f"{metres.mean() / ROBOTS:.1f}", cell((100 * crashes / metres).tolist()))


def adaptation() -> None:
    """Reference robots have nothing for these two to mend, so each gets the fault it is for."""
    heading("Adapting to a fault", "`train_robust()` on laminate", "without", "with")
    bent = {"sonar_scale": 0.8, "sonar_offset_cm": 6.0, "sonar_curve": 0.35}
    shares = np.linspace(0.05, 0.95, 10)

    def readings(table: QTable, twin: Twin, seed: int) -> np.ndarray:
        heard = np.concatenate([run.steps.reading_cm for run in replay(table, twin, 40, seed)])
        return np.quantile(heard[heard < 200], shares)

    pairs = []
    for seed in SEEDS:
        table, robots = robust("goal", seed), Twin().draw(ROBOTS, TEST_SEED + seed)
        odd = MEASURED.but(robots=[dataclasses.replace(robot, **bent) for robot in robots])
        # Readings are gathered with wall checks off and no sonar correction: an identity map.
        raw = table.using(primitives=(), sensor_map=[(0, 0), (400, 400)])
        knots = zip(readings(raw, odd, seed), readings(raw, MEASURED, seed), strict=True)
        maps = ([(0, 0), (400, 400)], list(knots))
        tests = [evaluate(table.using(sensor_map=m), odd, ROBOTS, TEST_SEED + seed) for m in maps]
        pairs.append([100 * test.success_rate for test in tests])
    row("Sensor mapping (08), for a biased and bent sonar", *map(cell, np.transpose(pairs)))
    drops = MEASURED.but(events=[Event(at_s=at_s, speed=0.85) for at_s in range(16)])
    late = MEASURED.but(events=Event(at_s=5, speed=0.85))
    part_one = partial(robust, "goal", primitives=False)
    for name, make, twin in [
        ("Online identification (10b), for 15% less speed from some time in 0-15 s", best, drops),
        ("The same, with Part 1's recipe, which has no wall checks", part_one, drops),
        ("`train_robust()` again, with the drop always at 5 s", best, late),
    ]:
        row(name, *(cell(rates(make, world)) for world in (twin, twin.but(estimator=ESTIMATOR))))


def side_by_side(name: str, make: Maker, **options: Any) -> None:
    """One row: the firmware drives the same robots in each simulator."""
    found = []
    for simulator in (Twin, MujocoTwin):
        runs = []
        for seed in SEEDS:
            twin = simulator(**{"calibration": "measured", **options})
            runs += [*pico.score(make(seed), twin, ROBOTS_ON_FIRMWARE, TEST_SEED + seed).successes]
        found.append(np.array(runs))
    row(name, *map(pooled, found), f"{100 * (found[0].mean() - found[1].mean()):+.1f}")


def rooms() -> None:
    heading("Roaming unseen rooms", "Calibrated, on laminate", *BOTH)
    recipes = {
        "Part 1's recipe, which never glances": partial(robust, "roam", primitives=False),
        '`train_robust("roam")`': partial(robust, "roam"),
    }
    seconds, world = [], MujocoTwin("rooms", task="roam", calibration="measured")
    for name, make in recipes.items():
        side_by_side(name, make, task="roam", maze="rooms")
        runs = [run for s in SEEDS for run in replay(make(s), world, 10, TEST_SEED + s)]
        seconds.append(np.mean([run.trail.t_s[-1] for run in runs if run.success]))
    print(f"\nA successful run takes {seconds[0]:.0f} s and {seconds[1]:.0f} s on MuJoCo.")


if __name__ == "__main__":
    jobs = (rooms, parts, goal, roam, adaptation)
    sections = {job.__name__: job for job in jobs}
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"There is no section {unknown.pop()}. Choose from {', '.join(sections)}.")
    for section in sys.argv[1:] or sections:
        sections[section]()
