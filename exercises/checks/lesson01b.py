"""Checks for exercises 01b."""

from itertools import pairwise
from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

schedule = Exercise(
    "01b.1",
    "Plan the exploring",
    points=2,
    hints=(
        "After n episodes, epsilon has been multiplied by the decay n times.",
        "Solve `first * decay**episodes == last`. The nth root of x is `x ** (1 / n)`.",
    ),
)


def _ends_at(answer: Any, first: float, last: float, episodes: int) -> None:
    decay = plain(answer(first, last, episodes), float)
    require(0 < decay <= 1, f"A decay of {decay:g} does not shrink epsilon. It lies from 0 to 1.")
    reached = first * decay**episodes
    require(
        np.isclose(reached, last, rtol=0.02),
        f"From {first:g}, {episodes} episodes of your decay lead to {reached:.3g}, and not to "
        f"{last:g}. Epsilon starts at `first`, and is multiplied by the decay each time.",
    )


@schedule.part
def shrinks_from_one(answer: Any) -> None:
    _ends_at(answer, 1.0, 0.05, varied(600, 500, 5000))


@schedule.part
def shrinks_from_anywhere(answer: Any) -> None:
    _ends_at(answer, 0.4, 0.1, varied(2000, 500, 5000))


curious = Exercise(
    "01b.2",
    "Explore without dice",
    points=4,
    hints=(
        "Give each action a score: its value, plus its share of the bonus.",
        "`np.sqrt(1 + tries)` works on the whole array. You need the position of the best score.",
    ),
)


def _chosen(answer: Any, values: list[float], tries: list[int], bonus: float) -> int:
    unit = varied(1.0, 0.5, 5.0)
    row = unit * np.array(values)
    action = int(plain(answer(row, np.array(tries), unit * bonus), int))
    require(np.allclose(row / unit, values), "This changes `values`. Make a new array of scores.")
    return action


@curious.part
def tries_the_untried_until_it_knows(answer: Any) -> None:
    values = [10.0, 2.0, 0.0, 3.0]
    require(
        _chosen(answer, values, [99, 99, 0, 99], 20) == 2,
        "An untried action with a bonus of 20 should beat a well-tried one that is worth 10.",
    )
    require(
        _chosen(answer, values, [99, 99, 99, 99], 20) == 0,
        "When all have been tried equally often, the largest value should win.",
    )


@curious.part
def fades_at_the_right_speed(answer: Any) -> None:
    for tries in seeded(1).integers(3, 50, 6).tolist():
        share = 12 / (1 + tries) ** 0.5
        for rival, winner in ((0.97 * share, 1), (1.03 * share, 0)):
            require(
                _chosen(answer, [rival, 0.0, -50.0], [10**12, tries, 0], 12) == winner,
                f"After {tries} tries, a bonus of 12 should have faded to {share:.2f}. Divide it "
                "by the square root of 1 more than the tries.",
            )


progress = Exercise(
    "01b.3",
    "Close the loophole",
    points=4,
    hints=(
        "What does your friend's robot earn by driving 10 cm nearer, 10 cm back, and so on?",
        "Whatever a step towards the dock earns, the same step away must cost.",
    ),
)


def _earned(answer: Any, route: list[float]) -> float:
    return float(sum(plain(answer(*step), float) for step in pairwise(route)))


@progress.part
def pays_for_progress_and_not_for_waiting(answer: Any) -> None:
    for cm in seeded(1).integers(30, 300, 10).tolist():
        waiting = _earned(answer, [cm, cm])
        require(_earned(answer, [cm, cm - 10]) > 0, f"A step from {cm} to {cm - 10} cm should pay.")
        require(waiting <= 0, f"Waiting at {cm} cm pays {waiting:g}, so it will park there.")


@progress.part
def no_round_trip_pays(answer: Any) -> None:
    for cm in seeded(2).integers(60, 300, 10).tolist():
        require(_earned(answer, [cm, cm - 10]) > 0, "A step towards the dock should still pay.")
        for away in ([-10], [-10, -20, -30], [10, 20, 30], [-1, -2, -3]):
            route = [cm, *(cm + each for each in away), cm]
            earned = _earned(answer, route)
            require(
                earned < 1e-9,
                f"The round trip {route} earns {earned:g}, so the robot will repeat it for ever.",
            )
