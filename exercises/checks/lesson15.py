"""Checks for exercises 15."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

RETIRED = ("15.3",)

alarm = Exercise(
    "15.1",
    "Add up the evidence",
    points=4,
    hints=(
        "`enumerate(evidence)` gives each position together with its number.",
        "After adding a number, `max(0, total)` keeps the total from going below zero.",
        "Return from inside the loop when the alarm goes off, and return -1 after the loop.",
    ),
)


def _alarm(answer: Any, evidence: list[float], level: float) -> int:
    unit, quiet = varied(1, 2, 9), varied(0, 1, 30)
    at = int(plain(answer([0.0] * quiet + [unit * n for n in evidence], unit * level), int))
    return at - quiet * (at != -1)


@alarm.part
def goes_off_on_time(answer: Any) -> None:
    at = _alarm(answer, [1.0] * 9, 3.5)
    require(at != 4, "This is one ping late. Count from 0, and add a number before you test.")
    require(at == 3, "The total should pass 3.5 at the fourth odd ping, which is position 3.")
    require(_alarm(answer, [0.5] * 9, 2) == 3, "Reaching the level exactly is enough: use `>=`.")


@alarm.part
def lets_stray_pings_fade(answer: Any) -> None:
    require(
        _alarm(answer, [1.0, -0.5, -0.5] * 30, 2) == -1,
        "Stray odd pings set it off. Negative evidence should bring the total down again.",
    )
    require(_alarm(answer, [], 2) == -1, "With no pings there is no alarm: return -1.")


@alarm.part
def builds_up_no_credit(answer: Any) -> None:
    require(
        _alarm(answer, [-0.5] * 40 + [1.0] * 30, 5) == 44,
        "A quiet spell should not delay the alarm. Keep the total from going below zero.",
    )


@alarm.part
def survives_one_good_ping(answer: Any) -> None:
    require(
        _alarm(answer, [1.0, 1.0, -0.5] * 6, 4.5) == 7,
        "One good ping should only lower the total a little, and not wipe it out.",
    )


level = Exercise(
    "15.2",
    "Choose the level",
    points=3,
    hints=(
        "`np.mean(peaks >= level)` is the false-alarm rate at one level.",
        "Start at 1, and go up by one for as long as that rate is over the budget.",
    ),
)
PEAKS = [0.5] * 8 + [2.5] * 4 + [4.5, 4.5, 6.5, 11.5]


def _level(answer: Any, peaks: list[float], budget: float) -> float:
    shuffled = seeded(0).permutation(np.array(peaks, float))
    higher = varied(0, 1, 50)
    result = float(plain(answer(shuffled + higher, budget), float)) - higher
    require(result.is_integer(), f"The level should be a whole number, not {result:g}.")
    return result


@level.part
def is_the_lowest_within_budget(answer: Any) -> None:
    for budget, lowest in [(0.3, 3), (0.2, 5), (0.1, 7)]:
        got = _level(answer, PEAKS, budget)
        require(got >= lowest, "At your level there are more false alarms than the budget allows.")
        require(got == lowest, "A lower level would also keep to the budget, and notice sooner.")


@level.part
def minds_the_ties(answer: Any) -> None:
    require(
        _level(answer, [1, 1, 3, 3], 0.3) == 4, "A peak equal to the level sets off the alarm too."
    )
    require(_level(answer, PEAKS, 0.25) == 3, "A rate exactly equal to the budget is allowed.")


@level.part
def copes_with_extremes(answer: Any) -> None:
    require(_level(answer, [0, 0, 0], 0.1) == 1, "The lowest level is 1, however quiet the runs.")
    require(_level(answer, [*PEAKS, 140.5], 0) == 141, "With no budget, clear the highest peak.")


drone = Exercise(
    "15.4",
    "Watch a drone's motor",
    points=6,
    hints=(
        "Use `normal` to turn each reading into a residual, counted in standard deviations.",
        "Add up evidence over many readings, and limit what any one spike can add.",
        "Keep one sum for rises and one for falls. Each should drain on a healthy flight.",
    ),
)


def _delays(answer: Any, shift: float) -> np.ndarray:
    """For 30 flights, the readings from the fault's start to the alarm; NaN with no alarm."""
    rng, delays = seeded(0), []
    for _ in range(30):
        noise = rng.normal(0, 1, 1400) + rng.uniform(8, 12, 1400) * (rng.random(1400) < 0.01)
        start = rng.integers(100, 300)
        noise[1000 + start :] += shift
        amps = 10 ** rng.uniform(-1, 2) * (1 + rng.uniform(0.01, 0.05) * noise)
        at = plain(answer(amps[:1000], amps[1000:]), int)
        delays.append(np.nan if at == -1 else at - start)
    return np.array(delays)


def _notices(answer: Any, shift: float, way: str) -> None:
    require(
        np.isnan(_delays(answer, 0)).mean() >= 0.9,
        "Too many healthy flights raise the alarm. Can one spike, or plain noise, set it off?",
    )
    delays = _delays(answer, shift)
    require(
        np.mean((delays >= 0) & (delays <= 30)) >= 0.9,
        f"When the current {way}, too few faults are noticed within 30 readings.",
    )


@drone.part
def notices_a_failing_bearing(answer: Any) -> None:
    _notices(answer, 2.2, "rises")


@drone.part
def notices_a_chipped_propeller(answer: Any) -> None:
    _notices(answer, -2.2, "falls")


price = Exercise(
    "15.5",
    "Put a price on each error",
    points=6,
    hints=(
        "For one threshold, find the false-alarm rate from `sound`, and the miss rate from "
        "`leaking`.",
        "Out of 1,000 real parcels, how many errors of each kind would those rates make?",
        "Work out the cost with each score in turn as the threshold, and keep the cheapest.",
    ),
)


def _is_cheapest(answer: Any, share: float, call: float, leak: float) -> bool:
    rng = seeded(0)
    usual = varied(50.0, 30.0, 70.0)
    sound, leaking = rng.normal(usual, 10, 400), rng.normal(usual + 20, 10, 200)
    chosen = plain(answer(sound.copy(), leaking.copy(), share, call, leak), float)
    tried = np.concatenate([[chosen], sound, leaking])
    calls, leaks = (sound[:, None] >= tried).mean(axis=0), (leaking[:, None] < tried).mean(axis=0)
    costs = (1 - share) * call * calls + share * leak * leaks
    return bool(costs[0] <= 1.1 * costs.min())


@price.part
def weighs_the_prices(answer: Any) -> None:
    require(
        _is_cheapest(answer, 0.5, 1, 12) and _is_cheapest(answer, 0.5, 12, 1),
        "Another threshold is cheaper. Multiply the rate of each error by its own price.",
    )


@price.part
def weighs_how_rare_leaks_are(answer: Any) -> None:
    require(
        _is_cheapest(answer, 0.002, 1, 100) and _is_cheapest(answer, 0.05, 2, 400),
        "When leaks are rare, another threshold is cheaper. Weight the errors by `leak_share` "
        "and `1 - leak_share` too.",
    )
