"""Checks for exercises 08."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course_lib.grading import Exercise, inside, plain, require, seeded, varied

quantiles = Exercise(
    "08.1",
    "Match quantiles in a raw log",
    points=4,
    hints=(
        "`readings[readings < 400]` keeps the echoes. Do that to each sample on its own.",
        "`np.quantile` takes a whole list of shares, and returns one value for each.",
        "Pair the two lists of values with `zip`, the real one first.",
    ),
)


def _knots(answer: Any, shares: list[float], lost_real: int = 0, lost_sim: int = 0) -> np.ndarray:
    """True distances are spread evenly over 0 to 100 cm, and the sensor reads 20 + d² / 50."""
    rng = seeded(1)
    size = varied(1.0, 1.0, 1.7)
    real = np.append(size * (20 + np.linspace(0, 100, 701) ** 2 / 50), [400.0] * lost_real)
    sim = np.append(size * np.linspace(0, 100, 1001), [400.0] * lost_sim)
    result = answer(rng.permutation(real), rng.permutation(sim), np.array(shares))
    knots = plain(list(result) if isinstance(result, Iterator) else result, np.ndarray)
    require(knots.shape == (len(shares), 2), "Return one (raw_cm, true_cm) pair for each share.")
    return knots / size


@quantiles.part
def undoes_a_curved_sensor(answer: Any) -> None:
    knots, right = _knots(answer, [0.1, 0.5, 0.9]), np.array([[22, 10], [70, 50], [182, 90]])
    require(
        not np.allclose(knots[:, ::-1], right, atol=1),
        "Your pairs are back to front. The real reading comes first.",
    )
    require(
        np.allclose(knots, right, atol=1),
        "Pair the same quantile of both samples. Shares run from 0 to 1, not to 100.",
    )


@quantiles.part
def leaves_out_lost_echoes(answer: Any) -> None:
    raw, true = _knots(answer, [0.2, 0.4, 0.6, 0.8], lost_real=300, lost_sim=100).T
    require(np.allclose(raw, [28, 52, 92, 148], atol=1), "Leave the 400s out of `real` first.")
    require(np.allclose(true, [20, 40, 60, 80], atol=1), "Leave the 400s out of `sim` as well.")


def _pair(result: Any, names: str) -> np.ndarray:
    pair = plain(result, np.ndarray)
    require(pair.shape == (2,), f"Return two numbers: {names}.")
    return pair


discriminator = Exercise(
    "08.2",
    "Teach a discriminator",
    points=3,
    hints=(
        "Work out two arrays of probabilities, one for each sample, from the old weight and bias.",
        "A simulated reading's miss is 1 minus its probability. A real one's is 0 minus it.",
        "For the weight, multiply before you take the mean: `np.mean(miss * readings)`.",
    ),
)


def _taught(answer: Any, weight: float, bias: float, real: Any, sim: Any, rate: float) -> Any:
    faster = varied(1.0, 1.0, 5.0)
    result = answer(weight, bias, np.array(real, float), np.array(sim, float), faster * rate)
    return (_pair(result, "(weight, bias)") - (weight, bias)) / faster + (weight, bias)


@discriminator.part
def takes_a_first_step(answer: Any) -> None:
    weight, bias = _taught(answer, 0.0, 0.0, [4, 6], [0, 1, 1, 2], 0.1)
    require(weight <= 0, "It learns backwards. Simulated is 1, real is 0, and the step is added.")
    require(abs(bias) < 1e-6, "The larger sample has more say. Take the mean of each on its own.")
    require(not np.isclose(weight, -2), "The step is too large. Multiply it by `rate`.")
    require(np.isclose(weight, -0.2), "For the weight, multiply each miss by its own reading.")


@discriminator.part
def carries_on_from_its_old_opinion(answer: Any) -> None:
    found = _taught(answer, -0.7, 0.4, [1, 2, 5], [-1, 3], 0.5)
    require(
        np.allclose(found, [-0.32478, 0.55088], atol=1e-3),
        "From a weight and bias that are not zero, the step is wrong. Use both old values for "
        "every probability, and add the step to them.",
    )


fooling = Exercise(
    "08.3",
    "Fool it",
    points=3,
    hints=(
        "Correct the readings first. The discriminator never sees the raw ones.",
        "A slope is the rise divided by the run, and from -0.001 to +0.001 the run is 0.002.",
        "Uphill means adding the step. Only the scale's step uses the raw readings.",
    ),
)


def _moved(answer: Any, scale: float, shift: float, score: Any) -> np.ndarray:
    faster = varied(1.0, 1.0, 5.0)
    result = answer(scale, shift, np.array([1.0, 2.0, 6.0]), score, faster * 0.1)
    return (_pair(result, "(scale, shift)") - (scale, shift)) / faster


@inside  # where autograd can follow them
def _straight(x: Any) -> Any:
    return 2 * x - 5


@inside
def _hill(x: Any) -> Any:
    return -((x - 2) ** 2)


@fooling.part
def climbs_a_straight_slope(answer: Any) -> None:
    scale, shift = _moved(answer, 1.0, 0.0, _straight)
    require(shift >= 0, "This goes downhill, which helps the discriminator. Add the step.")
    require(not np.isclose(shift, 0.4), "The slope is twice too large. The run is 0.002.")
    require(np.isclose(shift, 0.2), "`shift` should move by `rate` times the mean slope.")
    require(np.isclose(scale, 0.6), "For `scale`, multiply each slope by its raw reading.")


@fooling.part
def uses_the_map_that_it_has(answer: Any) -> None:
    scale, shift = _moved(answer, 0.5, 2.0, _hill)
    require(abs(shift + 0.3) < 0.002, "Find the slope at the corrected readings, not the raw ones.")
    require(
        abs(scale + 1.3667) < 0.002,
        "For `scale`, multiply each slope by its own raw reading, and then take the mean.",
    )


gap = Exercise(
    "08.4",
    "Measure a gap with a discriminator",
    points=6,
    hints=(
        "Join the two logs, label each row with its domain, and standardize them together.",
        "Train on half of the rows, such as `rows[::2]`, and score the other half.",
        "Sizes [columns, 16, 1] and 150 steps of Adam at 0.03 are enough.",
    ),
)


def _gap(answer: Any, real: np.ndarray, sim: np.ndarray) -> float:
    score = plain(answer(real, sim), float)
    require(1 < score <= 100, "Return a percentage, from 0 to 100.")
    return score


def _sees_no_gap(answer: Any, real: np.ndarray, sim: np.ndarray) -> None:
    score = _gap(answer, real, sim)
    require(score < 72, f"Two logs with no gap score {score:.0f}. Test on held-out rows.")


@gap.part
def tells_a_shift_from_chance(answer: Any) -> None:
    real, sim = seeded(1).normal(size=(2, 2 * varied(150, 151, 200), 20))
    score = _gap(answer, real, sim)
    require(
        abs(score - 50) < 11,
        f"Two logs that differ only by chance score {score:.0f}. Are you testing on held-out rows?",
    )
    score = _gap(answer, real[:, :3] + np.array([0, 3, 0]), sim[:, :3])
    require(
        score > 80,
        f"A badly shifted sensor scores only {score:.0f}. Scale both logs by the same figures.",
    )
    _sees_no_gap(answer, real[:, :3], sim[:, :3])


@gap.part
def notices_sensors_that_move_together(answer: Any) -> None:
    rng, units = seeded(2), np.array([0.001, 500, 40])
    real, sim = rng.normal(size=(2, 2 * varied(300, 301, 350), 3))
    _sees_no_gap(answer, (real + 5) * units, (sim + 5) * units)
    sim[:, 1] = 0.995 * sim[:, 0] + 0.1 * sim[:, 1]
    score = _gap(answer, (real + 5) * units, (sim + 5) * units)
    require(
        score > 72,
        f"Two sensors move together in only one log, yet it scores {score:.0f}. Standardize the "
        "columns, and give the discriminator a hidden layer.",
    )


load = Exercise(
    "08.5",
    "Weigh a load with warm motors",
    points=9,
    hints=(
        "Start from the lesson's `loss` and `train`. Use the sizes [4, 1] for the extractor, "
        "[1, 1] for the predictor and [1, 16, 1] for the discriminator.",
        "Replace the place loss with the mean of the squared errors. `forward` gives a column, so "
        "take `[:, 0]` before you subtract the loads.",
        "Use the readings as they are, a strength that rises to 1, and 300 steps. Then pass `real` "
        "through the extractor and the predictor.",
    ),
)


def _weighs(answer: Any, warming: list[float], seed: int) -> None:
    rng = seeded(seed)
    loads = rng.uniform(-1.5, 1.5, (2, 1000))
    sim, real = loads[..., None] * [1, 0.8, 0.6, 1] + rng.normal(0, 0.15, (2, 1000, 4))
    real += np.outer(rng.normal(1.5, 1, 1000), warming)
    found = plain(answer(sim, loads[0].copy(), real), np.ndarray)
    require(found.size == len(real), "Return one load for each row of `real`.")
    errors = found.ravel() - loads[1]
    rms = np.sqrt(np.mean(errors**2))
    require(
        abs(errors.mean()) < 0.3,
        f"The loads are {errors.mean():+.1f} kg out on average, so warmth still counts as weight. "
        "Does the discriminator's gradient reach the extractor, reversed?",
    )
    require(
        rms < 0.3,
        f"The RMS error is {rms:.2f} kg. Removing the average warmth is not enough: the feature "
        "must ignore it in every row, and still follow the load.",
    )


@load.part
def ignores_warm_front_legs(answer: Any) -> None:
    _weighs(answer, [1.5, 1, 0, -0.2], 3)


@load.part
def ignores_warm_hind_legs(answer: Any) -> None:
    _weighs(answer, [-0.2, 0, -1, -1.5], 4)
