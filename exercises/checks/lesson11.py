"""Checks for exercises 11."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded

RETIRED = ("11.1", "11.2", "11.3")

glove = Exercise(
    "11.4",
    "Steady a shaky recording",
    points=7,
    hints=(
        "`np.cumsum(shares)` says how much the first one, two, three... directions explain.",
        "For each direction that you keep, the weight is `(direction * (recording - mean)).sum()`.",
        "The cleaned recording is `mean + weights @ primitives`.",
    ),
)
TIME = np.linspace(0, 1, 60)


def _cleans(answer: Any, count: int) -> None:
    rng = seeded(count)
    patterns = np.sin(np.pi * np.outer(range(1, count + 1), TIME))
    demos = 60 * TIME + rng.normal(0, 6, (30, count)) @ patterns + rng.normal(0, 0.1, (30, 60))

    def error(grasp: np.ndarray, noise: Any) -> float:
        cleaned = plain(answer(demos.copy(), grasp + noise), np.ndarray)
        require(cleaned.shape == (60,), "Return the whole cleaned recording: 60 angles.")
        return float(np.sqrt(np.mean((cleaned - grasp) ** 2)))

    require(
        error(demos.mean(axis=0), 0) < 0.5,
        "The mean grasp should come back as it is. Take the mean off first, and put it back last.",
    )
    grasps = 60 * TIME + rng.normal(0, 6, (10, count)) @ patterns
    require(
        max(error(grasp, 0) for grasp in grasps) < 0.5,
        f"This hand has {count} primitives, and a grasp with no noise comes back bent. Do you "
        "keep enough directions to reach 95%?",
    )
    left = np.mean([error(grasp, rng.normal(0, 5, 60)) for grasp in grasps])
    require(
        left < 1.25 * 5 * np.sqrt(count / 60),
        f"With {count} primitives, {left:.1f}° of the 5° of noise is left. Keep fewer directions.",
    )


@glove.part
def a_hand_with_two_primitives(answer: Any) -> None:
    _cleans(answer, 2)


@glove.part
def a_hand_with_five(answer: Any) -> None:
    _cleans(answer, 5)


soup = Exercise(
    "11.5",
    "Serve the soup",
    points=5,
    hints=(
        "Design the speed first. `np.cumsum` makes positions of it, which you can scale to 100.",
        "Every corner in the speed is a jump in acceleration. Plot `jerk_of(positions)`.",
        "Or design the jerk: steady and positive, negative for twice as long, then positive again. "
        "Three running totals turn it into positions.",
    ),
)


def _largest_jerk(answer: Any) -> float:
    positions = plain(answer(), np.ndarray)
    require(positions.shape == (41,), "Give 41 positions: one at 0 s, and one for every 0.1 s.")
    require(np.allclose(positions[[0, -1]], [0, 100], atol=0.1), "Start at 0 and end at 100 cm.")
    return float(np.abs(np.diff(np.pad(positions, 3, "edge"), n=3)).max() / 0.1**3)


@soup.part
def has_no_jump_in_speed(answer: Any) -> None:
    jerk = _largest_jerk(answer)
    require(jerk < 500, f"The jerk reaches {jerk:.0f}. Does the speed jump, perhaps at an end?")


@soup.part
def has_no_jump_in_acceleration(answer: Any) -> None:
    jerk = _largest_jerk(answer)
    require(jerk <= 120, f"The jerk reaches {jerk:.0f}, over 120. Round the corners of the speed.")


handover = Exercise(
    "11.6",
    "Where is the hand going?",
    points=9,
    hints=(
        "If you knew the new movement's three weights, you could build all of it.",
        "The beginning is the start of the mean, plus those weights times the start of each "
        "primitive. `primitives[:, :len(beginning)]` cuts them short.",
        "Give `lstsq` the shortened primitives, and the beginning minus the shortened mean. Then "
        "use its weights with the whole primitives and the whole mean.",
    ),
)


def _predicts(answer: Any, seen: int, unusual: float, advice: str) -> None:
    rng = seeded(seen)
    patterns = np.array([TIME**2, np.sin(2 * np.pi * TIME), np.sin(4 * np.pi * TIME)])
    usual, sizes = 40 * np.sin(np.pi * TIME / 2), np.array([12, 5, 4])
    demos = usual + rng.normal(0, sizes, (30, 3)) @ patterns + rng.normal(0, 0.1, (30, 60))
    for move in usual + rng.normal(0, unusual * sizes, (8, 3)) @ patterns:
        found = plain(answer(demos.copy(), move[:seen] + rng.normal(0, 0.2, seen)), np.ndarray)
        require(found.shape == (60,), "Return all 60 positions, including the beginning.")
        miss = np.abs(found - move).max()
        require(miss < 2, f"From {seen} positions, you are up to {miss:.1f} cm out. {advice}")


@handover.part
def from_two_thirds(answer: Any) -> None:
    _predicts(answer, 40, 1, "Fit the weights to the part that was seen, less its mean.")


@handover.part
def from_half(answer: Any) -> None:
    _predicts(answer, 30, 1, "Use three directions: more would fit the noise.")


@handover.part
def unlike_any_one_demonstration(answer: Any) -> None:
    _predicts(answer, 35, 2, "Mix the primitives, instead of copying a demonstration.")
