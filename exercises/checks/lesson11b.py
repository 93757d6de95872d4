"""Checks for exercises 11b."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

fusion = Exercise(
    "11b.1",
    "How high is the drone?",
    points=4,
    hints=(
        "With only one sensor, its reading is the estimate. What does a second one do to that?",
        "Each further sensor is one update step. The gain is made of variances.",
        "Square the standard deviations on the way in, and take a square root on the way out.",
    ),
)


def _fused(answer: Any, readings: list[float], sds: list[float]) -> tuple[float, float]:
    unit, higher = varied(1, 2, 9), varied(0, 1, 99)
    pair = plain(answer([unit * r + higher for r in readings], [unit * s for s in sds]), np.ndarray)
    require(pair.shape == (2,), "Return two numbers: the height and its standard deviation.")
    return (pair[0] - higher) / unit, pair[1] / unit


@fusion.part
def trusts_the_better_sensor(answer: Any) -> None:
    height, _ = _fused(answer, [110.0, 120.0], [1.0, 3.0])
    require(abs(height - 115) > 0.01, "A plain mean trusts a poor sensor as much as a good one.")
    require(abs(height - 112.5) > 0.01, "Weigh the sensors by variances: square each SD.")
    require(abs(height - 111) < 0.01, "With SDs of 1 and 3, go a tenth of the way to the second.")


@fusion.part
def says_how_sure_it_is(answer: Any) -> None:
    _, sd = _fused(answer, [5.0, 6.0], [3.0, 4.0])
    require(abs(sd - 5.76) > 0.01, "That is the variance. Return the standard deviation.")
    require(sd < 3, "Two sensors together should be surer than the better one alone.")
    require(abs(sd - 2.4) < 0.01, "An update keeps the share 1 - K of the variance.")


@fusion.part
def takes_any_number_of_sensors(answer: Any) -> None:
    for readings, sds, expected in (
        ([40.0], [2.0], (40, 2)),
        ([7.0, 9.0, 12.0, 8.0], [2.0] * 4, (9, 1)),
        ([30.0, 21.0, 24.0], [6.0, 3.0, 2.0], (23.571, 1.604)),
    ):
        require(
            np.allclose(_fused(answer, readings, sds), expected, atol=0.01),
            "Count every sensor exactly once, however many there are, and no guess of your own.",
        )


tilt = Exercise(
    "11b.2",
    "Keep a balancing robot upright",
    points=8,
    hints=(
        "Predict with the gyroscope, and update with the accelerometer.",
        "In one step the tilt grows by the rate times 0.02 s. How wrong may that be, in degrees? "
        "Q is the square of that.",
        "Start with x = 0 and P = 10 squared. Skip the update when a reading is missing, or is "
        "several standard deviations from the prediction.",
    ),
)
STEPS, STEP_S, SETTLED = 400, 0.02, slice(100, None)


def _error(answer: Any, during: slice, fault: str = "") -> float:
    """The RMS error over 12 recordings, with starting tilts from -15 to 15 degrees."""
    rng, errors = seeded(11), []
    for start in np.linspace(-15, 15, 12):
        truth = start + 8 * np.sin(rng.uniform(0.6, 1.2) * STEP_S * np.arange(1, STEPS + 1))
        rates = np.diff(truth, prepend=start) / STEP_S + rng.normal(0, 5, STEPS)
        angles = truth + rng.normal(0, 3, STEPS)
        if fault == "gaps":
            angles[150:190] = angles[280:320] = np.nan
        if fault == "bumps":
            angles[rng.choice(np.arange(50, STEPS), 25, replace=False)] += rng.uniform(25, 50, 25)
        estimates = answer(rates, angles)
        if fault == "gaps" and np.shape(estimates) == truth.shape:
            require("nan" not in map(str, estimates), "A missing reading got into your estimate.")
        estimates = plain(estimates, np.ndarray)
        require(estimates.shape == truth.shape, "Return one estimate for each pair of readings.")
        errors.append((estimates - truth)[during])
    return float(np.sqrt(np.mean(np.square(errors))))


@tilt.part
def tracks_the_tilt(answer: Any) -> None:
    error = _error(answer, SETTLED)
    require(
        error < 0.7,
        f"The RMS error is {error:.1f} degrees. Each step should add the rate times 0.02 s, and Q "
        "should be the variance of that step.",
    )


@tilt.part
def starts_quickly(answer: Any) -> None:
    error = _error(answer, slice(10, 30))
    require(error < 1.2, f"Early on, the error is {error:.1f} degrees. How unsure is your start?")


@tilt.part
def rides_through_gaps(answer: Any) -> None:
    error = _error(answer, SETTLED, "gaps")
    require(error < 0.9, f"With gaps, the error is {error:.1f} degrees. Keep predicting in them.")


@tilt.part
def ignores_bumps(answer: Any) -> None:
    error = _error(answer, SETTLED, "bumps")
    require(error < 0.7, f"With bumps, the error is {error:.1f} degrees. Does a gate stop them?")
