"""Checks for exercises 05."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from course_lib import Calibration, Measurements, Robot, Twin
from course_lib.calibration import fitting
from course_lib.grading import Exercise, plain, require, seeded, varied

LIBRARY = (
    Calibration.fit,
    fitting.fit_straight,
    fitting.fit_turns,
    fitting.fit_sonar,
)

turn = Exercise(
    "05.1",
    "Turn time",
    points=2,
    hints=(
        "Add up the degrees that were asked for, and the degrees that were turned.",
        "A robot that turned half as far as it should needs twice the time.",
    ),
    forbidden=LIBRARY,
)


def _turn_ms(answer: Any, trials: list[tuple[int, float]], used_ms: float) -> float:
    slower = varied(10, 11, 40) / 10
    return float(plain(answer(trials, slower * used_ms), float)) / slower


@turn.part
def scales_the_time(answer: Any) -> None:
    ms = _turn_ms(answer, [(8, 576.0)], 400.0)
    require(not np.isclose(ms, 320), "It is upside down: turning too little needs more time.")
    require(not np.isclose(ms, 62.5), "The degrees are for several quarter turns, not for one.")
    require(not np.isclose(ms, 561), "Start from `used_ms`, not from the data sheet's time.")
    require(np.isclose(ms, 500), "The time should grow by (degrees asked for / degrees turned).")
    ms = _turn_ms(answer, [(4, 450.0)], 650.0)
    require(np.isclose(ms, 520), "A robot that turns too far needs less time, in proportion.")


@turn.part
def pools_the_trials(answer: Any) -> None:
    ms = _turn_ms(answer, [(1, 80.0), (15, 1520.0), (4, 400.0)], 300.0)
    require(
        abs(ms - 270) < 2,
        "With trials of different lengths the result is off. Add up the turns and the degrees of "
        "all the trials first, and divide once.",
    )


sonar = Exercise(
    "05.2",
    "Sonar error",
    points=3,
    hints=(
        "Boil each distance's readings down to one number that a wild reading cannot move.",
        "A median only survives while most of its readings are good. Drop the 400s first.",
        "`np.polyfit(x, y, 1)` returns the slope and then the offset of y against x.",
    ),
    forbidden=LIBRARY,
)


def _sonar_fit(answer: Any, scale: float, offset: float, bad: dict[int, list[float]]) -> Any:
    """The answer's fit, when `bad` replaces some of the 15 readings at each distance."""
    rng, pairs = seeded(5), []
    more = varied(0.0, -3.0, 3.0)
    for wall in (20, 45, 80, 130):
        readings = scale * wall + offset + more + rng.normal(0, 0.1, 15)
        readings[: len(bad.get(wall, []))] = bad.get(wall, [])
        pairs += [(float(wall), cm) for cm in rng.permutation(readings).tolist()]
    found = plain(answer(pairs), np.ndarray)
    require(found.shape == (2,), "Return two numbers: the scale and the offset.")
    return found - (0, more)


def _near(found: Any, scale: float, offset: float) -> bool:
    return bool(abs(found[0] - scale) < 0.01 and abs(found[1] - offset) < 0.5)


@sonar.part
def fits_clean_readings(answer: Any) -> None:
    found = _sonar_fit(answer, 1.25, -4, {})
    require(not _near(found[::-1], 1.25, -4), "The two are swapped. Return the scale first.")
    require(not _near(found, 0.8, 3.2), "This fits the tape to the readings. Swap x and y.")
    require(_near(found, 1.25, -4), "Even with no wild readings, the line misses the data.")


@sonar.part
def ignores_wild_readings(answer: Any) -> None:
    found = _sonar_fit(answer, 0.9, 5, {20: [170, 96], 80: [188], 130: [7, 31]})
    require(_near(found, 0.9, 5), "A few wild readings pull the line away. A mean follows them.")


@sonar.part
def ignores_lost_echoes(answer: Any) -> None:
    found = _sonar_fit(answer, 1.1, 1.5, {45: [400], 130: [400] * 9})
    require(
        _near(found, 1.1, 1.5), "Where most echoes are lost, even the median is 400. Drop them."
    )


mystery = Exercise(
    "05.3",
    "Fit a mystery robot",
    points=5,
    hints=(
        "Start from the lesson's circle, with `track_cm` in place of 10.",
        "Do the geometry as if it curved left, with `abs`. Give the trim its sign at the end.",
        "One wrong sign in five drags a mean a long way, but hardly moves a median.",
    ),
    forbidden=LIBRARY,
)


@cache
def _measured(mismatch: float, track_cm: float, battery: float) -> tuple[Any, ...]:
    robot = Robot(
        mismatch=mismatch, track_cm=track_cm, battery=battery, slip=0.004, quarter_turn_deg=84
    )
    return tuple(Twin(robots=robot).measure(seed=55))


def _fit(answer: Any, rows: Any, track_cm: float) -> Calibration:
    size = varied(1.0, 0.8, 1.2)  # of the whole robot and its run, which keeps the trim as it is
    lengths = ("ahead_cm", "left_cm")
    rows = [r._replace(value=size * r.value) if r.quantity in lengths else r for r in rows]
    found = answer(Measurements(rows), size * track_cm)
    require(found is not None, "Your function returned None. Is a `return` missing?")
    require(type(found) is Calibration, "Return a Calibration, such as `Calibration(trim=0.01)`.")
    return replace(found, speed_cm_s=float(np.clip(found.speed_cm_s / size, 2, 100)))


@mystery.part
def finds_the_trim(answer: Any) -> None:
    for mismatch, track_cm in ((0.07, 14.0), (0.025, 8.0)):
        trim = _fit(answer, _measured(mismatch, track_cm, 0.9), track_cm).trim
        require(trim > 0, "A robot that curves left needs a positive trim.")
        require(abs(trim - mismatch * 10 / track_cm) > 0.003, "Use `track_cm`, not 10 cm.")
        require(abs(trim - mismatch / 2) > 0.003, "The trim is half its size. Check the radius.")
        require(abs(trim - mismatch) < 0.003, "The trim should be stronger / weaker - 1.")


@mystery.part
def finds_the_speed(answer: Any) -> None:
    for battery, cm_s in ((0.9, 20.22), (1.1, 24.72)):
        speed = _fit(answer, _measured(0.07, 14.0, battery), 14.0).speed_cm_s
        require(
            abs(speed / cm_s - 1) < 0.01,
            "The speed should be the stronger wheel's distance, along its curve, over the time.",
        )


@mystery.part
def finds_each_turn_time(answer: Any) -> None:
    rows = [
        row._replace(value=0.9 * row.value) if row.quantity == "turn_right_deg" else row
        for row in _measured(0.07, 14.0, 0.9)
    ]
    found = _fit(answer, rows, 14.0)
    require(found.turn_left_ms != found.turn_right_ms, "Fit the left and right turns separately.")
    require(
        np.allclose([found.turn_left_ms, found.turn_right_ms], [749, 832], rtol=0.015),
        "A turn time should be 448.8 ms times (degrees asked for / degrees turned).",
    )


@mystery.part
def handles_a_curve_to_the_right(answer: Any) -> None:
    found = _fit(answer, _measured(-0.09, 16.0, 1.0), 16.0)
    require(found.trim < 0, "A robot that curves right needs a negative trim.")
    require(
        abs(found.trim + 0.09) < 0.003 and abs(found.speed_cm_s / 22.89 - 1) < 0.01,
        "When it curves right, the left wheel is the stronger one. Check the trim and the speed.",
    )


@mystery.part
def survives_a_slip_of_the_pen(answer: Any) -> None:
    for which in (0, 2, 4):
        rows = list(_measured(0.04, 12.0, 1.0))
        at = [index for index, row in enumerate(rows) if row.quantity == "left_cm"][which]
        rows[at] = rows[at]._replace(value=-rows[at].value)
        require(
            abs(_fit(answer, rows, 12.0).trim - 0.04) < 0.003,
            "One wrong sign in `left_cm` spoils the trim. Which average ignores an outlier?",
        )


thrower = Exercise(
    "05.4",
    "Aim a ball thrower",
    points=5,
    hints=(
        "Two throws give a straight line. Which duty does it suggest, and how could you check?",
        "The true curve bends, so a line is good only near the throws that made it.",
        "After each throw, draw a new line through the last two. Stop once a throw is within 2 cm.",
    ),
)
BALLS = 6


def _miss_cm(answer: Any, gain: float, friction: float, power: float, best: float) -> float:
    """How far the answer's duty lands from a target that the duty `best` would hit."""
    rng, thrown, best = seeded(54), [], varied(best, 0.63, 0.86)

    def flight(duty: float) -> float:
        return float(gain * max(min(duty, 1) - friction, 0) ** power)

    def throw(duty: float) -> float:
        thrown.append(duty)
        require(len(thrown) <= BALLS, "You have only six balls, and this throws a seventh.")
        return flight(plain(duty, float)) + rng.uniform(-0.5, 0.5)

    duty = plain(answer(throw, flight(best)), float)
    require(thrown, "Each machine is different, so call `throw` to measure it.")
    require(0 <= duty <= 1, "Return a duty from 0 to 1, and not a distance.")
    return abs(flight(duty) - flight(best))


@thrower.part
def allows_for_friction(answer: Any) -> None:
    require(
        max(_miss_cm(answer, 500, 0.42, 1, best) for best in (0.58, 0.71, 0.9)) < 3,
        "It misses on a machine with much friction. Distance is not in proportion to duty there, "
        "so measure how much a change of duty does.",
    )


@thrower.part
def follows_a_curve_that_steepens(answer: Any) -> None:
    require(
        max(_miss_cm(answer, 1000, 0.3, 2, best) for best in (0.63, 0.74, 0.86)) < 3,
        "It misses where the transfer function curves up. Try your estimate, and measure again.",
    )


@thrower.part
def follows_a_curve_that_flattens(answer: Any) -> None:
    require(
        max(_miss_cm(answer, 380, 0.35, 0.6, best) for best in (0.62, 0.73, 0.87)) < 3,
        "It misses where the transfer function flattens off. Do not assume one shape of curve.",
    )
