"""Checks for exercises 07c."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

history = Exercise(
    "07c.1",
    "Keep a history",
    points=3,
    hints=(
        "`readings * ticks` repeats a list, and `+` joins two lists.",
        "Keep the flat list in `memory`. Each tick, slice `len(readings)` numbers off its front.",
    ),
)


def _remembers(answer: Any, sensors: int, ticks: int, calls: int, advice: str) -> None:
    rows = seeded(sensors).integers(1, 100, (calls, sensors)).tolist()
    memory: dict[str, Any] = {}
    for now, row in enumerate(rows):
        found = plain(answer(list(row), memory, ticks), np.ndarray).tolist()
        wanted = [n for then in range(now - ticks + 1, now + 1) for n in rows[max(then, 0)]]
        require(found == wanted, f"Call {now + 1} gave {found}, and not {wanted}. {advice}")


@history.part
def starts_with_copies(answer: Any) -> None:
    _remembers(answer, 2, 3, 1, "Start with copies of the first readings, in one flat list.")


@history.part
def moves_along(answer: Any) -> None:
    for sensors, ticks in ((2, 3), (3, 4), (2, 1)):
        _remembers(answer, sensors, ticks, 6, "Drop the oldest readings, and put the newest last.")


bits = Exercise(
    "07c.2",
    "Fewer bits",
    points=3,
    hints=(
        "The scale is the largest of `np.abs(weights)`, divided by `levels`.",
        "Divide the weights by the scale, and use `np.round`.",
    ),
)


def _rounds(answer: Any, levels: int, largest: float) -> None:
    weights = np.append(seeded(levels).uniform(-1, 1, 30), largest)
    result = answer(weights.copy(), levels)
    require(isinstance(result, tuple | list) and len(result) == 2, "Return `whole, scale`.")
    whole, scale = plain(result[0], np.ndarray), plain(result[1], float)
    require(whole.shape == weights.shape, "Return one whole number for each weight.")
    require(np.array_equal(whole, np.round(whole)), "Return whole numbers, and then the scale.")
    require(
        np.isclose(scale * levels, abs(largest)),
        f"A weight of {largest:.2f} has the largest size, so it should land on level {levels}, "
        f"whatever its sign. With your scale, that level stands for {scale * levels:.2f}.",
    )
    require(
        np.abs(whole * scale - weights).max() <= 0.501 * scale,
        "Some weights come back over half a level out. Round to the nearest level.",
    )


@bits.part
def rounds_to_int8(answer: Any) -> None:
    _rounds(answer, 127, varied(2.54, 1.5, 4))


@bits.part
def rounds_to_any_levels(answer: Any) -> None:
    _rounds(answer, 7, -varied(2.0, 1.5, 4))


gradient = Exercise(
    "07c.3",
    "A gradient from returns alone",
    points=5,
    hints=(
        "Call `score` twice: on `weights + spread * nudges`, and on `weights - spread * nudges`.",
        "That gives one slope for each row. Add up slope times row in a loop, and divide by the "
        "number of rows.",
    ),
)


def _estimates(answer: Any, curve: float, advice: str) -> None:
    """Pairs of opposite tries find the slopes of a bowl exactly."""
    rng = seeded(3)
    weights, tilt, nudges = rng.normal(size=5), rng.normal(size=5), rng.normal(size=(8, 5))

    def score(tried: Any) -> np.ndarray:
        tried = plain(tried, np.ndarray)
        require(tried.ndim == 2, "`score` takes an array with a row for each try.")
        return np.asarray(tried @ tilt + curve * (300 - (tried**2).sum(axis=1)))

    found = plain(answer(weights.copy(), score, varied(0.1, 0.05, 0.3), nudges.copy()), np.ndarray)
    wanted = nudges.T @ nudges @ (tilt - 2 * curve * weights) / len(nudges)
    require(found.shape == wanted.shape, "Return one number for each weight.")
    require(
        not np.allclose(found, -wanted), "This points downhill. Take the minus try from the plus."
    )
    require(np.allclose(found, wanted), advice)


@gradient.part
def finds_the_slope_of_a_ramp(answer: Any) -> None:
    _estimates(answer, 0, "On a ramp it is wrong. Divide by `2 * spread`, and take the mean.")


@gradient.part
def finds_the_slope_of_a_hill(answer: Any) -> None:
    _estimates(answer, 1, "On a curved hill it is wrong. Try each nudge both ways.")
