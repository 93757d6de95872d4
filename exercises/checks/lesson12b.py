"""Checks for exercises 12b."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded

wheel = Exercise(
    "12b.1",
    "One wheel size for the fleet",
    points=5,
    hints=(
        "Whose mean is the more precise? And can you believe every robot's count?",
        "Three faults cannot move the median of twenty far. Which robots are a long way from it?",
        "Leave those out with a mask, and weight the others by their trips.",
    ),
)


def _typical_error_mm(answer: Any, faulty: int, claimed_trips: int = 0) -> float:
    rng, errors = seeded(0), []
    for _ in range(40):
        truth = rng.uniform(100, 300)
        trips = np.concatenate([rng.integers(1, 4, 17), rng.integers(200, 600, 3)])
        means = rng.normal(truth, 3 / np.sqrt(trips))
        means[:faulty] = truth + rng.choice([-1, 1]) * rng.uniform(30, 90, faulty)
        trips[:faulty] = claimed_trips
        order = rng.permutation(20)
        errors.append(abs(plain(answer(means[order], trips[order]), float) - truth))
    return float(np.mean(errors))


@wheel.part
def uses_the_experience(answer: Any) -> None:
    require(
        _typical_error_mm(answer, 0) < 0.2,
        "With no faults, it is over 0.2 mm out. A robot with many trips should count for more.",
    )


@wheel.part
def ignores_faulty_means(answer: Any) -> None:
    require(
        _typical_error_mm(answer, 3, 300) < 0.2,
        "With three faulty robots, it is over 0.2 mm out. Find them, and weight only the others.",
    )


@wheel.part
def doubts_huge_counts(answer: Any) -> None:
    require(
        _typical_error_mm(answer, 1, 10**6) < 0.2,
        "When a faulty robot claims a million trips, it is over 0.2 mm out. Look for faults in a "
        "way that does not depend on the counts.",
    )


service = Exercise(
    "12b.2",
    "Which robot needs a service?",
    points=5,
    hints=(
        "Compare each robot's last week with its own three weeks before, as a ratio.",
        "If every robot has slowed alike, none is worn. Compare each ratio with their median.",
        "Choose a limit between the day-to-day noise and the smallest fault.",
    ),
)


def _judges(answer: Any, worn: bool, fleet_change: float) -> bool:
    rng, right = seeded(1), 0
    for _ in range(20):
        minutes = rng.uniform(20, 100, (12, 1)) * rng.normal(1, 0.02, (12, 28))
        minutes *= rng.uniform(0.97, 1.03, 28)
        minutes[:, -7:] *= fleet_change
        robot = int(rng.integers(12)) if worn else -1
        minutes[robot, -7:] *= rng.uniform(1.1, 1.15) if worn else 1
        right += plain(answer(minutes), int) == robot
    return right >= 18


@service.part
def tells_a_worn_robot_from_a_big_building(answer: Any) -> None:
    require(
        _judges(answer, True, 1), "It misses the worn robot. Compare each robot with its own past."
    )
    require(_judges(answer, False, 1), "It picks a robot in a healthy fleet. Return -1 there.")


@service.part
def allows_for_the_whole_fleet(answer: Any) -> None:
    require(
        _judges(answer, False, 1.2) and _judges(answer, True, 1.2),
        "It goes wrong when the whole fleet slows by 20%. Compare each robot with the others too.",
    )
