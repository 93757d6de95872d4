"""Checks for exercises 05c."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

mower = Exercise(
    "05c.1",
    "Where is the lawn mower?",
    points=3,
    hints=(
        "Work out each tick's distance and change of heading, as the lesson's odometry does.",
        "Keep a running total of the heading, in radians. Then add each distance along it.",
    ),
)
STRAIGHT = [(1.0, 1.0)] * 100


def _ends_at(answer: Any, ticks: list, track: float, place: tuple[float, float]) -> bool:
    size = varied(1, 2, 30)
    left, right = size * np.array(ticks).T
    pair = plain(answer(left, right, size * track), np.ndarray) / size
    require(pair.shape == (2,), "Return two numbers: the final x and y.")
    return bool(np.allclose(pair, place, atol=1.5))


@mower.part
def turns_a_corner(answer: Any) -> None:
    ticks = STRAIGHT + [(-np.pi / 4, np.pi / 4)] * 30 + STRAIGHT[:40]
    require(not _ends_at(answer, ticks, 30, (100, -40)), "A faster right wheel turns it left.")
    require(
        _ends_at(answer, ticks, 30, (100, 40)),
        "100 cm ahead, a quarter turn left and 40 cm more should end at (100, 40). Keep a "
        "running total of the heading, in radians.",
    )


@mower.part
def follows_curves_with_any_track(answer: Any) -> None:
    for track in (20, 44):
        step = np.pi / 2 / 200
        ticks = [((50 + track / 2) * step, (50 - track / 2) * step)] * 200 + [(-1.0, -1.0)] * 20
        require(
            _ends_at(answer, ticks, track, (50, -30)),
            "A curve to the right, and then reversing, ends in the wrong place. Use the track "
            "that you are given, and the mean of the two wheels.",
        )


warming = Exercise(
    "05c.2",
    "A gyro that warms up",
    points=4,
    hints=(
        "While the robot stands still, what is its true turn rate? So what is the reading?",
        "Add to the heading only while it moves, and subtract your latest estimate of the bias.",
        "Keep a list of the readings at rest, and use the mean of the last 40.",
    ),
)


def _error(answer: Any, legs: list[tuple[int, int]], warms_by: float) -> float:
    """The mean miss over eight recordings. A leg is seconds at rest, then seconds moving."""
    rng, misses = seeded(5), []
    still = np.concatenate([np.arange(20 * (rest + go)) < 20 * rest for rest, go in legs])
    for bias in np.linspace(-3, 3, 8):
        true = np.repeat(rng.normal(6, 15, len(still) // 20), 20) * ~still
        rates = true + bias + np.linspace(0, warms_by, len(still)) + rng.normal(0, 0.3, len(still))
        misses.append(plain(answer(rates, still.copy()), float) - 0.05 * true.sum())
    return float(np.abs(misses).mean())


@warming.part
def removes_a_steady_bias(answer: Any) -> None:
    error = _error(answer, [(2, 25)], 0)
    require(
        error < 3,
        f"On a short trip it is {error:.0f}° off. Subtract the mean of many readings at rest, "
        "and multiply by the tick.",
    )


@warming.part
def does_not_drift_while_waiting(answer: Any) -> None:
    error = _error(answer, [(2, 5), (600, 5)], 2)
    require(error < 3, f"After a long wait it is {error:.0f}° off. At rest it cannot be turning.")


@warming.part
def follows_a_changing_bias(answer: Any) -> None:
    error = _error(answer, [(3, 12)] * 20, 1)
    require(error < 15, f"On a long round it is {error:.0f}° off. Is your bias out of date?")


drone = Exercise(
    "05c.3",
    "Fly a drone over a slow link",
    points=6,
    hints=(
        "Start with a proportional controller, and limit its command with np.clip.",
        "You are 2 m too high, and the waiting commands add up to -2 m. What should you send?",
        "Work out the error that will be left once the waiting commands are done. Correct that.",
    ),
)


def _flights(answer: Any, delay: int, strength: float = 1.0) -> np.ndarray:
    """From above and from below, signed so that an overshoot is negative."""
    flights = []
    for side in (1, -1):
        errors, waiting = [varied(2.0, 1.0, 2.0) * side], [0.0] * delay
        for _ in range(80):
            waiting.append(plain(answer(errors[-1], list(waiting)), float))
            require(abs(waiting[-1]) <= 0.5 + 1e-9, "Never ask for more than 0.5 m, up or down.")
            errors.append(errors[-1] + strength * waiting.pop(0))
        flights.append(side * np.array(errors))
    return np.array(flights)


@drone.part
def settles_with_no_delay(answer: Any) -> None:
    miss = abs(_flights(answer, 0)[:, 12:]).max()
    require(miss < 0.05, f"With no delay it is {miss:.2f} m off. Check the sign and the gain.")


@drone.part
def is_as_quick_with_a_delay(answer: Any) -> None:
    for delay in (3, 6):
        errors = _flights(answer, delay)
        require(
            errors.min() > -0.1,
            f"With a delay of {delay} it overshoots by {-errors.min():.2f} m. Some of the "
            "correction is already on its way.",
        )
        require(abs(errors[:, 12 + delay :]).max() < 0.05, "With a delay it is too slow to settle.")


@drone.part
def forgives_a_wrong_model(answer: Any) -> None:
    for strength in (0.7, 1.3):
        miss = abs(_flights(answer, 6, strength)[:, 50:]).max()
        require(miss < 0.05, f"A drone that moves {strength} times as far stays {miss:.2f} m off.")
