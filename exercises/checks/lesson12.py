"""Checks for exercises 12."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied
from course_lib.learning.training import q_update

RETIRED = ("12.3",)

misfit = Exercise(
    "12.1",
    "A robust misfit",
    points=3,
    hints=(
        "`imagined - logged` gives every miss at once. Take their sizes with `np.abs`.",
        "Cap each miss with `np.minimum` first, and only then average each row: `axis=1`.",
    ),
)


def _misfits(answer: Any, misses: list[list[float]], cap_cm: float) -> np.ndarray:
    logged = np.array([40.0, 65.0, 90.0, 33.0])
    unit = varied(1, 2, 99)
    imagined = logged + unit * np.array(misses)
    found: np.ndarray = plain(answer(imagined, logged, unit * cap_cm), np.ndarray) / unit
    require(found.shape == (len(misses),), "Return one number for each guess. Check your `axis`.")
    return found


@misfit.part
def averages_the_size_of_the_misses(answer: Any) -> None:
    found = _misfits(answer, [[0, 0, 0, 0], [3, -3, 1, -1], [2, 2, 2, 2]], 50)
    require(not np.allclose(found, [0, 0, 2]), "Long and short misses cancel. Take their sizes.")
    require(not np.allclose(found, [0, 8, 8]), "This is the sum of the misses. Take the mean.")
    require(np.allclose(found, [0, 2, 2]), "With small misses, it should be their mean size.")


@misfit.part
def caps_each_miss(answer: Any) -> None:
    found = _misfits(answer, [[200, 0, 0, 0], [1, -30, 1, 2]], 8)
    require(not np.isclose(found[0], 50), "One wild echo swamps the rest. Use `cap_cm`.")
    require(not np.isclose(found[0], 8), "This caps the mean. Cap each miss before averaging.")
    require(np.allclose(found, [2, 3]), "A big miss, long or short, should count as `cap_cm`.")


learn = Exercise(
    "12.2",
    "Learn from a log",
    points=3,
    hints=(
        "`reversed(range(len(actions)))` counts the steps from the last to the first.",
        "Step `i` leads to `states[i + 1]`. The best next value is that row's largest, except "
        "after the last step, when it is 0.",
    ),
    forbidden=(q_update,),
)


def _learned(answer: Any, start: np.ndarray, *log: Any) -> np.ndarray:
    (states, actions, rewards, *rates), unit = log, varied(1, 2, 99)
    found = answer(unit * start, states, actions, [unit * reward for reward in rewards], *rates)
    values: np.ndarray = plain(found, np.ndarray) / unit
    require(values.shape == start.shape, "Return the whole array of values.")
    return values


@learn.part
def carries_the_news_back(answer: Any) -> None:
    values = _learned(answer, np.zeros((5, 4)), [3, 0, 4, 1], [2, 0, 1], [0, 0, 40], 1.0, 0.5)
    require(np.isclose(values[4, 1], 40), "With `alpha` at 1, the last step is worth its reward.")
    require(values[0, 0] != 0, "Only the last step learned. Go through the log backwards.")
    require(np.allclose(values[[0, 3], [0, 2]], [20, 10]), "Discount each step back by `gamma`.")
    require(np.count_nonzero(values) == 3, "Change only the actions that were taken.")


@learn.part
def knows_that_the_run_ended(answer: Any) -> None:
    values = _learned(answer, np.full((2, 4), 20.0), [0, 1], [3], [-10], 0.25, 0.5)
    require(not np.isclose(values[0, 3], 15), "Nothing follows the last step: its next value is 0.")
    require(np.isclose(values[0, 3], 12.5), "Move the old value `alpha` of the way to the target.")


@learn.part
def looks_at_the_best_next_action(answer: Any) -> None:
    start = np.array([[2.0, 0, 0, 0], [0, 4, 30, 0], [0, 0, 0, 0]])
    values = _learned(answer, start, [0, 1, 2], [0, 1], [-1, -10], 0.5, 0.8)
    require(
        np.isclose(values[0, 0], 12.5),
        "The target is the step's reward plus `gamma` times the next state's best value, whatever "
        "action the robot took there.",
    )


motor = Exercise(
    "12.4",
    "A twin for a hot motor",
    points=6,
    hints=(
        "Give `temperatures` arrays of guesses, and compare each row with `logged`.",
        "Which loss is not spoiled by the readings of 150?",
        "Try a grid of 60 by 60 guesses, or search in rounds around the best so far.",
    ),
)


def _fits(answer: Any, heating: float, cooling: float, loose: float) -> bool:
    rng = seeded(0)
    heating, cooling = (varied(n, 0.8 * n, 1.2 * n) for n in (heating, cooling))
    power, now, logged = np.repeat([1, 0.1, 0.7, 0], 40), 20.0, rng.normal(0, 0.5, 160)
    for second, used in enumerate(power):
        now += heating * used - cooling * (now - 20)
        logged[second] += now
    logged[rng.random(160) < loose] = 150
    found = plain(answer(power, logged), np.ndarray)
    require(found.shape == (2,), "Return two numbers: `(heating, cooling)`.")
    return bool(np.allclose(found, [heating, cooling], rtol=0.1))


MOTORS = [(1.6, 0.03), (0.55, 0.024), (1.3, 0.08)]


@motor.part
def fits_a_clean_log(answer: Any) -> None:
    require(
        all(_fits(answer, *truth, loose=0) for truth in MOTORS),
        "Even with a sound wire, the fit is over 10% out. Search both ranges, and finely enough.",
    )


@motor.part
def fits_despite_the_loose_wire(answer: Any) -> None:
    require(
        all(_fits(answer, *truth, loose=0.1) for truth in MOTORS),
        "With the loose wire, the fit is over 10% out. Do the readings of 150 dominate your loss?",
    )


offline = Exercise(
    "12.5",
    "A month in the warehouse",
    points=6,
    hints=(
        "Start from `values`, and use the Q-learning update. Is one pass enough, in any order?",
        "The same action can end well or badly. What does a large `alpha` remember of the two?",
        "Make a few hundred passes, and let `alpha` shrink to nearly zero.",
    ),
)


def _offline(answer: Any, start: np.ndarray, month: list[Any], gamma: float) -> np.ndarray:
    unit = varied(1, 2, 20)
    month = [(state, action, unit * reward, after) for state, action, reward, after in month]
    values: np.ndarray = plain(answer(unit * start, month, gamma), np.ndarray) / unit
    require(values.shape == start.shape, "Return the whole array of values.")
    return values


@offline.part
def carries_news_in_any_order(answer: Any) -> None:
    month = [(s, 0, -1, s + 1) if s < 5 else (s, 0, 40, None) for s in (2, 5, 0, 3, 1, 4)]
    values = _offline(answer, np.zeros((6, 2)), month, 0.8)
    require(
        np.allclose(values[:, 0], 45 * 0.8 ** np.arange(5, -1, -1) - 5, atol=1.5),
        "The reward at the end of a corridor has not fully reached its start. Make more passes, "
        "and discount by `gamma`.",
    )


@offline.part
def averages_the_luck(answer: Any) -> None:
    month = [(0, 0, 10, None)] * 9 + [(0, 0, -20, None)] * 3
    for order in (month, month[::-1]):
        require(
            abs(_offline(answer, np.array([[10.0, 4.0]]), order, 0.9)[0, 0] - 2.5) < 1.5,
            "A door pays 10 on nine trips and -20 on three, so it is worth 2.5 on average, in "
            "whatever order they come. Does your `alpha` end small enough?",
        )


@offline.part
def falls_back_on_the_simulator(answer: Any) -> None:
    month = [(0, 0, -1, 1), (1, 0, -20, None)] * 3
    values = _offline(answer, np.array([[30.0, 5.0], [35.0, 20.0]]), month, 0.5)
    require(
        np.allclose(values, [[9, 5], [-20, 20]], atol=1.5),
        "Actions that were never tried should keep the simulator's values, and count when you "
        "look for the next state's best value.",
    )
