"""Checks for exercises 07b."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

braking = Exercise(
    "07b.1",
    "One step towards a braking distance",
    points=3,
    hints=(
        "Inside `step`, define `loss(w)`. It can use `speeds` and `distances`.",
        "`grad(loss)(w)` is the slope. Move `w` against it, by `rate` times the slope.",
    ),
)


def _stepped(answer: Any, w: float, speeds: list[float], distances: Any, rate: float) -> float:
    unit = varied(1, 2, 99)
    found = answer(unit * w, np.array(speeds), unit * np.array(distances), rate)
    return float(plain(found, float)) / unit


@braking.part
def steps_downhill(answer: Any) -> None:
    w = _stepped(answer, 0.0, [1.0, 1.0], [2.0, 4.0], 0.1)
    require(w > 0, "That is not downhill. Subtract the slope times the rate.")
    require(abs(w - 1.2) > 0.01, "The step is twice too large. Take the mean, not the sum.")
    require(abs(w - 0.6) < 0.01, "Square each error, take the mean, and scale its slope by `rate`.")


@braking.part
def carries_on_at_other_speeds(answer: Any) -> None:
    w = _stepped(answer, 1.0, [1.0, 2.0], [0.5, 2.0], 0.02)
    require(abs(w - 0.83) < 0.002, "Predict with the square of each speed, and step from this `w`.")


corridor = Exercise(
    "07b.2",
    "Wire a network by hand",
    points=4,
    hints=(
        "The lesson's two units measured how far east and how far west. What are the two ways of "
        "being off centre here?",
        "A column of `W` that holds (1, -1) gives a unit the total left minus right.",
        "Subtract both units from the largest difference that still counts as centred.",
    ),
)


def _says_centred(answer: Any, differences: list[float]) -> np.ndarray:
    layers = answer()
    require(
        isinstance(layers, list | tuple)
        and [len(layer) if isinstance(layer, list | tuple) else 0 for layer in layers] == [2, 2],
        "Return two layers, as [(W, b), (V, c)].",
    )
    w, b, v, c = (plain(part, np.ndarray) for layer in layers for part in layer)
    require(
        w.shape == (2, b.size) and v.size == b.size and c.size == 1,
        "`W` needs two rows and a column a unit. `b` and `V` need a number a unit, and `c` one.",
    )
    sonars = [(cm + more, cm) for cm in (70, 120, 300) for more in differences]
    return np.maximum(np.array(sonars) @ w + b.ravel(), 0) @ v.ravel() + c.item() > 0


def _tells_apart(answer: Any, sign: int, side: str) -> None:
    require(
        _says_centred(answer, [0, 4 * sign, 9.5 * sign]).all(),
        "A centred robot gets a score of 0 or less. Check the last bias, and the signs in `V`.",
    )
    require(
        not _says_centred(answer, [10.5 * sign, 50 * sign]).any(),
        f"A robot whose {side} reading is over 10 cm longer counts as centred.",
    )


@corridor.part
def notices_a_longer_left(answer: Any) -> None:
    _tells_apart(answer, 1, "left")


@corridor.part
def notices_a_longer_right(answer: Any) -> None:
    _tells_apart(answer, -1, "right")


motor = Exercise(
    "07b.3",
    "Learn a motor's curve",
    points=7,
    hints=(
        "Write `predict(layers, rows)`. From each column it subtracts that column's mean in "
        "`settings`, and divides by its SD. Multiply the network's score by about 10.",
        "The loss is `np.mean((predict(layers, settings) - speeds) ** 2)`. Both must be flat.",
        "Try sizes [2, 32, 1], and 300 steps of Adam at 0.03 on all the data. Then return "
        "`lambda rows: predict(layers, rows)`, which is a one-line function of `rows`.",
    ),
)


def _learns(answer: Any, dead_zone: float, top_cm_s: float) -> None:
    top_cm_s *= varied(1.0, 0.55, 0.65)  # so that neither seen curve fits an unseen motor

    def speed(rows: np.ndarray) -> np.ndarray:
        drive = rows[:, 0] / 65535 * rows[:, 1] / 6
        return top_cm_s * np.tanh(4 * np.maximum(drive - dead_zone, 0))

    rng = seeded(3)
    settings = rng.uniform([0, 4], [65535, 6.5], (200, 2))
    rows = rng.uniform([0, 5], [55000, 6.5], (150, 2))  # with another mean, to test the scaling
    model = answer(settings, speed(settings) + rng.normal(0, 0.7, 200))
    require(callable(model), "Return a function, which takes rows of settings and gives speeds.")
    found = plain(model(rows), np.ndarray)
    require(found.size == len(rows), "Your function must give one speed for each row.")
    require(
        np.ptp(found) > 10,
        "Every row gets nearly the same speed. Is your loss subtracting a flat array from a "
        "column, or is the result still scaled down?",
    )
    error = np.sqrt(np.mean((found.ravel() - speed(rows)) ** 2))
    require(
        error < 2,
        f"The RMS error is {error:.1f} cm/s. Centre and scale every row by the mean and SD of "
        "`settings`, use a hidden layer, and train for long enough.",
    )


@motor.part
def learns_a_free_motor(answer: Any) -> None:
    _learns(answer, 0.2, 30)


@motor.part
def learns_a_stiff_motor(answer: Any) -> None:
    _learns(answer, 0.3, 38)


doorway = Exercise(
    "07b.4",
    "A filter that finds a doorway",
    points=6,
    hints=(
        "For the distance to the wall not to matter, what must the weights add up to?",
        "Compare the mean of several readings with the mean of several before them.",
        "Work out your filter's total for the smallest doorway and for the wildest reading. "
        "The bias is minus a number between the two.",
    ),
)


def _fires(answer: Any, wall_cm: float, extra_cm: float = 0, length: int = 1) -> bool:
    result = answer()
    require(isinstance(result, list | tuple) and len(result) == 2, "Return (weights, bias).")
    weights, bias = plain(result[0], np.ndarray), plain(result[1], float)
    require(weights.ndim == 1 and 0 < len(weights) <= 12, "Give a flat array of 1 to 12 weights.")
    log = wall_cm + np.random.default_rng(0).uniform(-1, 1, 50)
    log[20 : 20 + length] += extra_cm
    return bool(np.correlate(log, weights).max() + bias > 0)


def _finds_doorways(answer: Any) -> None:
    for wall_cm, depth_cm, length in ((20, 30, 8), (100, 30, 8), (50, 60, 15)):
        require(
            _fires(answer, wall_cm, depth_cm, length),
            f"It misses a doorway {depth_cm} cm deep, with the wall at {wall_cm} cm.",
        )


@doorway.part
def tells_a_doorway_from_a_plain_wall(answer: Any) -> None:
    _finds_doorways(answer)
    require(
        not any(_fires(answer, cm) for cm in (20, 60, 100)),
        "It fires at a plain wall. Do the weights add up to 0, and is the bias below 0?",
    )


@doorway.part
def ignores_a_wild_reading(answer: Any) -> None:
    _finds_doorways(answer)
    require(
        not any(_fires(answer, *case) for case in ((20, 80), (100, 80), (100, -80))),
        "It fires at one wild reading. Spread the weights over more readings, or lower the bias.",
    )
