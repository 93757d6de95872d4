"""Checks for exercises 11c."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied
from course_lib.lessons import crawler

kick = Exercise(
    "11c.1",
    "A football robot's pass",
    points=5,
    hints=(
        "Work backwards. First find the slope of the loss with respect to the distance.",
        "The force reaches the loss through the speed and the distance: multiply three slopes.",
        "The distance is `speed**2 / 2` times `1 / slowing`, and only the second part changes.",
    ),
)
KICKS = ((15.0, 0.6, 4.0), (8.0, 0.4, 6.0), (20.0, 1.5, 2.5))


def _ratios(answer: Any, index: int) -> np.ndarray:
    """The answer's derivative over a finite difference, for each kick."""

    def loss(force: float, slowing: float, target: float) -> float:
        return (force**2 / (50 * slowing) - target) ** 2

    ratios, nudge = [], 1e-6 * np.eye(3)[index]
    for case in KICKS:
        terms = tuple(varied(term, 0.9 * term, 1.1 * term) for term in case)
        pair = plain(answer(*terms), np.ndarray)
        require(pair.shape == (2,), "Return two derivatives: by the force, and by the slowing.")
        ratios.append(pair[index] * 2e-6 / (loss(*(terms + nudge)) - loss(*(terms - nudge))))
    return np.array(ratios)


@kick.part
def by_the_force(answer: Any) -> None:
    ratios = _ratios(answer, 0)
    require(not np.allclose(ratios, 5), "Five times too steep: add the link from force to speed.")
    require(not np.allclose(ratios, 0.5), "Half the size: the slope of a square has a 2.")
    require(np.allclose(ratios, 1, 0.01), "The derivative by the force fails a gradient check.")


@kick.part
def by_the_slowing(answer: Any) -> None:
    ratios = _ratios(answer, 1)
    require(not np.allclose(ratios, -1), "The sign is backwards: more slowing, less distance.")
    require(np.allclose(ratios, 1, 0.01), "The derivative by the slowing fails a gradient check.")


arm = Exercise(
    "11c.2",
    "Reach for it",
    points=6,
    hints=(
        "Write a loss for the hand's miss, and take many small steps against its gradient.",
        "If the miss grows or jumps about, make the learning rate ten times smaller. With a "
        "squared miss, 300 steps at 0.0005 suit this arm.",
        "A straight arm that points at the target has a gradient of zero. Start it a little bent.",
    ),
)


def _reaches(answer: Any, target: tuple[float, float], links: list[float], advice: str) -> None:
    links = [varied(float(cm), cm, 1.1 * cm) for cm in links]
    angles = plain(answer(np.array(target, float), np.array(links, float)), np.ndarray)
    require(angles.shape == (len(links),), "Return one angle for each link.")
    hand = np.dot(links, np.exp(1j * np.cumsum(angles)))
    miss = abs(hand - complex(*target))
    require(
        miss <= 0.2, f"With {len(links)} links, the hand is {miss:.1f} cm from {target}. {advice}"
    )


@arm.part
def reaches_with_two_links(answer: Any) -> None:
    for target in ((12, 17), (15, -12)):
        _reaches(answer, target, [16, 14], "Try a smaller learning rate, or more steps.")


@arm.part
def reaches_with_more_links(answer: Any) -> None:
    for target, links in (((-8, 18), [12, 10, 8]), ((16, 11), [5.0] * 6)):
        _reaches(answer, target, list(links), "More joints make the loss steeper.")


@arm.part
def reaches_straight_ahead(answer: Any) -> None:
    _reaches(answer, (20, 0), [12, 10, 8], "Is the gradient zero where you start?")


world = Exercise(
    "11c.3",
    "What is this crawler made of?",
    points=8,
    hints=(
        "Write a loss of one array, `world`, that holds the stiffness and the friction: the mean "
        "squared difference between `track` and your own simulation of it. `grad` does the rest.",
        "Start from the lesson's 1.0 and 0.8. This is a loss, so step against the gradient, and "
        "use `np.clip` to keep both numbers in the range that the simulator accepts.",
        "The loss is much steeper in some worlds than in others, so no plain learning rate suits "
        "them all. Divide the gradient by its size, and shrink the step from 0.2 to 0 in 25 steps.",
    ),
)


def _identifies(answer: Any, stiffness: float, friction: float, seed: int) -> None:
    stiffness, friction = (varied(n, n - 0.15, n + 0.05) for n in (stiffness, friction))
    gait = 10 * crawler.random_gaits(1, seed)[0]
    track = crawler.simulate(gait, stiffness, friction, steps=30)
    track += seeded(seed).normal(0, 0.05, track.shape)
    found = plain(answer(gait, track), np.ndarray)
    require(found.shape == (2,), "Return two numbers: the stiffness and the friction.")
    require(not np.allclose(found, (1.0, 0.8)), "That is still the first guess. Step from it.")
    require(not np.allclose(found, (friction, stiffness), atol=0.1), "Return the stiffness first.")
    for name, got, true in zip(
        ("stiffness", "friction"), found, (stiffness, friction), strict=True
    ):
        require(
            abs(got - true) <= 0.1,
            f"Your {name} is {got:.2f}, where the true one is {true}. Print your loss at each "
            "step: if it jumps about, shrink the steps, and if it is still falling, take more.",
        )


@world.part
def soft_springs_on_a_slippery_floor(answer: Any) -> None:
    _identifies(answer, 0.62, 0.31, seed=3)


@world.part
def stiff_springs(answer: Any) -> None:
    _identifies(answer, 1.68, 0.52, seed=4)


@world.part
def a_grippy_floor(answer: Any) -> None:
    _identifies(answer, 0.79, 1.12, seed=5)
