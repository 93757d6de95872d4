"""Checks for exercises 10."""

from itertools import combinations
from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

RETIRED = ("10.2", "10.3")

search = Exercise(
    "10.1",
    "Spend your trials well",
    points=4,
    hints=(
        "Keep two arrays: each member's wins and its tries.",
        "Rate a member as if it had already won once and lost once, and try the best-rated next.",
        "Choose your final answer by that rating too. One win in one try proves little.",
    ),
)


def _quality(answer: Any, chances: np.ndarray, budget: int, rng: np.random.Generator) -> float:
    """The true success rate of the member that one search picks."""
    spent, chances = 0, np.roll(chances, varied(0, 1, 3))

    def member(number: Any) -> int:
        require(0 <= plain(number, int) < len(chances), "Members go from 0 to `members` - 1.")
        return int(number)

    def trial(number: Any) -> bool:
        nonlocal spent
        spent += 1
        require(spent <= budget, f"This makes more trials than its budget of {budget}.")
        return bool(rng.random() < chances[member(number)])

    return float(chances[member(answer(trial, len(chances), budget))])


def _mean_quality(answer: Any, chances: list[float], budget: int) -> float:
    rng = seeded(4)
    return float(
        np.mean([_quality(answer, rng.permutation(chances), budget, rng) for _ in range(1000)])
    )


@search.part
def finds_the_only_one_that_works(answer: Any) -> None:
    for chances in [*np.eye(4), *np.eye(7)]:
        require(
            _quality(answer, chances, 2 * len(chances), seeded(0)) == 1,
            "One member always works and the rest never do, but it was missed. After a failure, "
            "move on to a member that you have not tried.",
        )


@search.part
def is_not_fooled_by_luck(answer: Any) -> None:
    quality = _mean_quality(answer, [0.95] + [0.25] * 9, 20)
    require(
        quality >= 0.8,
        f"The best member succeeds 95% of the time, but your picks average {quality:.0%}. "
        "Aim for 80%: drop the failures early, and spend the trials on testing the leader again.",
    )


gait = Exercise(
    "10.4",
    "Find a gait for a damaged robot",
    points=6,
    hints=(
        "A result is now a distance, so rate a gait by its mean. Walk each at least once.",
        "One or two walks expose a hopeless gait, but it takes many to separate two good ones.",
        "Either drop the worse half after each round, or add a bonus for having had few walks.",
    ),
)


def _finds_the_best(answer: Any, means: np.ndarray, sd: float, rng: np.random.Generator) -> bool:
    budget, means = 4 * len(means), np.roll(means, varied(0, 1, 7))
    noise = list(rng.normal(0, sd, budget))

    def numbered(number: Any) -> int:
        require(0 <= plain(number, int) < len(means), "Gaits go from 0 to `gaits` - 1.")
        return int(number)

    def walk(number: Any) -> float:
        require(noise, f"This makes more walks than its budget of {budget}.")
        return float(means[numbered(number)] + noise.pop())

    return bool(means[numbered(answer(walk, len(means), budget))] == means.max())


@gait.part
def finds_a_clear_winner(answer: Any) -> None:
    rng = seeded(1)
    for count in (8, 16):
        for best in np.eye(count):
            require(
                _finds_the_best(answer, 30 + 60 * best, 0.5, rng),
                "Even on level ground this misses a gait that goes three times as far as the rest. "
                "Try every gait, and compare distances.",
            )


@gait.part
def separates_the_close_ones(answer: Any) -> None:
    rng, means = seeded(2), [100, 90, 88, 86, *np.linspace(20, 60, 12)]
    share = np.mean([_finds_the_best(answer, rng.permutation(means), 15, rng) for _ in range(500)])
    require(
        share >= 0.83,
        f"This finds the best gait in {share:.0%} of searches, and needs 83%. Spend the walks on "
        "gaits that might still be the best, and give an unlucky one a second chance.",
    )


pack = Exercise(
    "10.5",
    "Pack a family",
    points=5,
    hints=(
        "On each floor, the search ends up with the best policy that the robot carries.",
        "Work out what a list of policies is worth: the best on each floor, averaged over floors.",
        "Add one policy at a time, each time the one that raises that worth most.",
    ),
)


def _packs_well(answer: Any, success: np.ndarray, size: int, advice: str) -> None:
    success = np.roll(success, varied(0, 1, 3), axis=0) * varied(1.0, 0.9, 1.0)
    chosen = plain(answer(success.copy(), size), np.ndarray)
    require(
        chosen.shape == (size,) and len(set(chosen) & set(range(len(success)))) == size,
        "Return a list of `size` different policies, each as its row number.",
    )

    def worth(family: Any) -> float:
        return float(success[np.array(family, int)].max(axis=0).mean())

    best = max(map(worth, combinations(range(len(success)), size)))
    require(
        worth(chosen) >= best - 3,
        f"Your family averages {worth(chosen):.0f}%, and the best choice {best:.0f}%. {advice}",
    )


@pack.part
def leaves_out_near_copies(answer: Any) -> None:
    success = np.array([[88, 90, 85, 0], [0, 5, 0, 80], [90, 88, 86, 0], [20, 20, 20, 20.0]])
    for order in ([0, 1, 2, 3], [3, 2, 0, 1]):
        _packs_well(answer, success[order], 2, "Do your policies all fail on the same floors?")


@pack.part
def covers_the_most_floors(answer: Any) -> None:
    rng = seeded(3)
    kinds = np.repeat(np.arange(5), [7, 5, 4, 3, 1])
    for size in (1, 3, 4):
        suits = rng.permutation([0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4])[:, None]
        success = np.where(suits == kinds, 80 + 3 * suits, 5) + rng.uniform(0, 3, (13, 20))
        _packs_well(answer, success, size, "Ask what each policy adds to those already chosen.")
