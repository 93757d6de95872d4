"""Checks for exercises 14."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied
from course_lib.lessons.trust_report import Gap

verify = Exercise(
    "14.1",
    "Verify a simulator",
    points=4,
    hints=(
        "Try several cases, and compare the size of each error with a small tolerance.",
        "A time of 1, a track of 10 or equal speeds can each hide a bug. Use awkward numbers.",
        "Include a left turn, a right turn, and a wheel that runs backwards.",
    ),
)


def _sound(left: float, right: float, seconds: float, track: float) -> float:
    return (right * seconds - left * seconds) / track


def _judges(answer: Any, bugs: dict[str, Callable[..., float]]) -> None:
    for _ in range(varied(1, 2, 9)):  # so that the order of the calls gives nothing away
        require(plain(answer(_sound), bool), "This rejects a simulator that is exactly right.")
    for bug, simulate in bugs.items():
        require(not plain(answer(simulate), bool), f"This accepts a simulator that {bug}.")


@verify.part
def allows_rounding(answer: Any) -> None:
    _judges(answer, {"never turns": lambda *_: 0.0})
    for slip in (-0.0009, 0.0009):
        accepted = plain(answer(lambda *case, slip=slip: _sound(*case) + slip), bool)
        require(accepted, "This rejects an error of under 0.001. Allow a tolerance.")


@verify.part
def catches_small_errors_either_way(answer: Any) -> None:
    bugs = {
        "turns 0.02 too far to the left": lambda *case: _sound(*case) + 0.02,
        "turns 0.02 too far to the right": lambda *case: _sound(*case) - 0.02,
    }
    _judges(answer, bugs)


@verify.part
def varies_the_time_and_the_track(answer: Any) -> None:
    bugs = {
        "ignores the time": lambda left, right, _, track: _sound(left, right, 1, track),
        "always uses a 10 cm track": lambda left, right, time, _: _sound(left, right, time, 10),
    }
    _judges(answer, bugs)


@verify.part
def tries_every_direction(answer: Any) -> None:
    bugs: dict[str, Callable[..., float]] = {
        "only ever turns left": lambda *case: abs(_sound(*case)),
        "cannot run a wheel backwards": lambda a, b, *rest: _sound(abs(a), abs(b), *rest),
    }
    _judges(answer, bugs)


reward = Exercise(
    "14.2",
    "Reward from a log",
    points=3,
    hints=(
        "First make a list of rewards, one for each decision made before `seconds`.",
        'Then replace its last entry, unless the outcome is "other", and add up.',
    ),
)
TIMES = (0.2, 1.6, 2.5, 4.1, 5.0, 6.4)
ACTIONS = ("forward", "turn_left", "forward", "stop", "forward", "forward")


def _total(answer: Any, outcome: str, seconds: float) -> float:
    slower = varied(1.0, 0.5, 3.0)
    total = answer(slower * np.array(TIMES), list(ACTIONS), outcome, slower * seconds)
    return float(plain(total, float))


@reward.part
def pays_each_decision(answer: Any) -> None:
    require(
        np.isclose(_total(answer, "other", 9.0), 3.8),
        'With the outcome "other", each forward pays 1 and all else -0.1, right to the end.',
    )


@reward.part
def lets_the_verdict_settle_the_last(answer: Any) -> None:
    for outcome, right in (("success", 52.8), ("crash", -7.2)):
        total = _total(answer, outcome, 9.0)
        require(not np.isclose(total, right + 1), "The verdict replaces the last reward, not adds.")
        require(np.isclose(total, right), "The last decision pays 50, or -10 after a crash.")


@reward.part
def stops_with_the_stopwatch(answer: Any) -> None:
    for outcome, seconds, right in (
        ("crash", 3.0, -9.1),
        ("success", 0.9, 50),
        ("other", 5.0, 1.8),
    ):
        require(
            np.isclose(_total(answer, outcome, seconds), right),
            "The log runs on after the end. Count only decisions made before `seconds`.",
        )


judge = Exercise(
    "14.3",
    "Pass, fail or unproven",
    points=3,
    hints=(
        "Sketch the allowed band on a line, and the interval in each place that it could lie.",
        "A simulator can be too gloomy as well as too hopeful, so there are two ways to fail.",
    ),
    forbidden=(vars(Gap)["verdict"].fget,),
    categorical=True,
)


def _expect(answer: Any, verdict: str, message: str, *cases: tuple[float, float, float]) -> None:
    for case in cases:
        said = plain(answer(*(varied(1, 2, 99) * n for n in case)), str)
        require(said in ("pass", "fail", "unproven"), 'Return "pass", "fail" or "unproven".')
        require(said == verdict, f'For {case} you said "{said}". {message}')


@judge.part
def passes_what_is_inside(answer: Any) -> None:
    message = "An interval within the limits passes, whether or not it includes zero."
    _expect(answer, "pass", message, (-2, 3, 5), (4, 11, 12), (-0.4, -0.1, 0.5), (-5, 5, 5))


@judge.part
def fails_what_is_outside(answer: Any) -> None:
    message = "An interval wholly beyond either limit fails."
    _expect(answer, "fail", message, (6, 9, 5), (-30, -13, 12))


@judge.part
def asks_for_more_evidence(answer: Any) -> None:
    message = "Part of this interval is allowed and part is not, so we cannot tell yet."
    _expect(answer, "unproven", message, (-1, 7, 5), (-14, 2, 12), (-9, 9, 5), (4, 20, 5))


battery = Exercise(
    "14.4",
    "Accredit a battery model",
    points=6,
    hints=(
        "A long route is high in both arrays. Does that make the simulator's error uncertain?",
        "Work out one error for each flight, keeping its sign.",
        "Take the 95% interval of those errors, and compare the whole of it with the limit.",
    ),
    categorical=True,
)


def _flights(
    answer: Any, verdict: str, advice: str, *cases: tuple[int, float, float, float]
) -> None:
    """A case is the number of flights, the errors' mean and standard deviation, and the limit."""
    rng = seeded(3)
    for count, mean, sd, limit in cases:
        measured, noise = rng.permutation(np.linspace(15, 85, count)), rng.normal(size=count)
        predicted = measured + mean + sd * (noise - noise.mean()) / noise.std(ddof=1)
        said = plain(answer(predicted, measured, limit), str)
        require(
            said == verdict,
            f"With {count} flights, a mean error of {mean} and a limit of {limit}, "
            f'you said "{said}". {advice}',
        )


@battery.part
def passes_a_good_model(answer: Any) -> None:
    advice = "Each prediction belongs to one flight, and errors in opposite directions cancel."
    _flights(answer, "pass", advice, (12, 0.5, 1, 3), (20, -2, 1, 4), (100, 0, 6, 3))


@battery.part
def fails_a_biased_model(answer: Any) -> None:
    advice = "Each prediction belongs to one flight, and an error can be too large either way."
    _flights(answer, "fail", advice, (12, 6, 1.5, 3), (15, -8, 2, 5))


@battery.part
def asks_for_more_flights(answer: Any) -> None:
    advice = "These flights are too few, or too scattered, to decide."
    _flights(answer, "unproven", advice, (3, 0.5, 5, 3), (10, 3.5, 4, 3), (10, -2.5, 4, 3))
    _flights(answer, "pass", "The same scatter decides it, given enough flights.", (200, 0.5, 5, 3))


surrogate = Exercise(
    "14.5",
    "A surrogate that knows its limits",
    points=5,
    hints=(
        "Call the simulator at speeds from `low` to `high`, and keep the answers.",
        "`np.interp` joins points with short lines, and `np.polyfit` can fit a curve of degree 2.",
        "Define a function inside yours that checks the range first, and return its name.",
    ),
)
RANGES = ((0.5, 2.0, 25), (2.0, 3.0, 60))  # low, high, and how sharply the distance bends


def _braking(speed: float, bend: float) -> float:
    return varied(12.0, 16.0, 25.0) * speed + bend * speed**2


def _fitted(answer: Any, low: float, high: float, bend: float) -> Any:
    calls, finished = 0, False

    def simulate(speed: Any) -> float:
        nonlocal calls
        calls += 1
        require(not finished, "The planner cannot wait an hour. Simulate before you return.")
        require(calls <= 8, "This calls the simulator more than 8 times.")
        return _braking(plain(speed, float), bend)

    found = answer(simulate, low, high)
    require(callable(found), "Return a function: its name, with no brackets after it.")
    finished = True
    return found


@surrogate.part
def is_close_within_its_range(answer: Any) -> None:
    for low, high, bend in RANGES:
        found = _fitted(answer, low, high, bend)
        for speed in np.linspace(low, high, 31):
            distance = found(speed)
            require(
                distance is not None, f"{speed:.2f} m/s is within the range, so give an answer."
            )
            error = abs(plain(distance, float) - _braking(speed, bend))
            require(
                error <= 2,
                f"At {speed:.2f} m/s this is {error:.1f} cm out. Cover the whole range, and do not "
                "count on one straight line.",
            )


@surrogate.part
def refuses_to_extrapolate(answer: Any) -> None:
    for low, high, bend in RANGES:
        low, high = varied(low, low - 0.1, low + 0.4), varied(high, high - 0.4, high + 0.4)
        found = _fitted(answer, low, high, bend)
        plain(found((low + high) / 2), float)
        require(
            all(found(speed) is None for speed in (low - 0.3, high + 0.3, 10 * high)),
            "Below `low` and above `high` you have no evidence, so return None.",
        )
