"""Checks for exercises 07."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied
from course_lib.lessons.drone import Drone

randomize = Exercise(
    "07.1",
    "Randomize what is left",
    points=4,
    hints=(
        "For one name, the furthest that you may stray is `width * doubt[name]`.",
        "Start an empty dict, loop over the names in `best`, and call `rng.uniform` for each.",
    ),
)
BEST = {"lag_ms": 80.0, "mismatch": -0.04, "battery": 0.9}
DOUBT = {"lag_ms": 12.0, "mismatch": 0.005, "battery": 0.03}


def _strays(answer: Any, width: float) -> np.ndarray:
    """A row a robot: how far each value is from its best guess, counted in doubts."""
    rng, rows = seeded(3), []
    guess = {name: varied(value, 0.8 * value, 1.2 * value) for name, value in BEST.items()}
    for _ in range(1000):
        best = dict(guess)
        drawn = answer(best, dict(DOUBT), width, rng)
        require(drawn is not None, "Your function returned None. Is a `return` missing?")
        require(
            isinstance(drawn, dict) and set(drawn) == set(BEST),
            "Return a dict with the same keys as `best`.",
        )
        require(best == guess, "This changes `best`, so the guesses would wander. Make a new dict.")
        rows.append([(plain(drawn[name], float) - guess[name]) / DOUBT[name] for name in BEST])
    return np.array(rows)


@randomize.part
def covers_the_doubt(answer: Any) -> None:
    strays = _strays(answer, 1.0)
    require(
        abs(strays.mean(axis=0)).max() < 0.1,
        "The draws should centre on the best guess, and fall on both sides of it.",
    )
    require(abs(strays).max() < 1.001, "At width 1, no value may stray further than its doubt.")
    require(
        np.allclose(strays.std(axis=0), 0.577, atol=0.05),
        "At width 1, the draws should spread evenly over a whole doubt on each side.",
    )


@randomize.part
def follows_the_width(answer: Any) -> None:
    require(np.allclose(_strays(answer, 0.0), 0), "At width 0, every robot is the best guess.")
    require(
        np.allclose(abs(_strays(answer, 2.5)).max(axis=0), 2.5, atol=0.1),
        "The range should grow in proportion to `width`.",
    )


@randomize.part
def draws_each_value_alone(answer: Any) -> None:
    strays = _strays(answer, 1.0)
    require(np.ptp(strays, axis=0).min() > 0, "Every robot is the same. Draw from the given `rng`.")
    require(
        abs(np.corrcoef(strays.T) - np.eye(3)).max() < 0.2,
        "The values rise and fall together, so most mixtures never appear. Draw once for each.",
    )


expected = Exercise(
    "07.2",
    "The best table for a crowd",
    points=3,
    hints=(
        "The chance of a kind of robot is its count divided by the total count.",
        "For each row, multiply the returns by the chances and add up. Then see `np.argmax`.",
    ),
    categorical=True,
)


def _chosen(answer: Any, returns: Any, counts: list[int]) -> int:
    order = np.roll(range(len(returns)), varied(0, 1, len(returns) - 1)).tolist()
    choice = answer(np.array(returns, float)[order] + varied(0, 1, 99), np.array(counts))
    require(not isinstance(choice, float), "Return the table's number, not its return.")
    return dict(enumerate(order)).get(plain(choice, int), -1)


@expected.part
def averages_over_robots(answer: Any) -> None:
    choice = _chosen(answer, [[50, -10, -10], [12, 12, 12], [40, 35, 0], [5, 0, 20]], [4, 4, 4])
    require(choice != 0, "This picks the best single score. Average over the robots.")
    require(choice != 1, "This picks the best worst case. That is cautious, but not the average.")
    require(choice == 2, "With equal counts, the table with the highest mean should win.")


@expected.part
def weighs_common_robots_more(answer: Any) -> None:
    returns = np.array([[44, 0], [30, 30], [-8, 46]])
    for counts, best in [([9, 1], 0), ([3, 2], 1), ([2, 38], 2)]:
        require(
            _chosen(answer, returns, counts) == best == _chosen(answer, returns - 90, counts),
            "A common kind of robot should count for more than a rare one. Use `counts`.",
        )


curriculum = Exercise(
    "07.3",
    "A curriculum that can back off",
    points=3,
    hints=(
        "True counts as 1 and False as 0, so `successes.mean()` is the success rate.",
        "There are three cases. `max(0, ...)` keeps a number from going below zero.",
    ),
)


def _next(answer: Any, width: float, wins: int, episodes: int, step: float) -> float:
    successes = seeded(wins).permutation(episodes) < wins
    unit = varied(1, 2, 9)
    return round(float(plain(answer(unit * width, successes, unit * step), float)) / unit, 6)


@curriculum.part
def widens_when_coping(answer: Any) -> None:
    for episodes, step in [(20, 0.1), (200, 0.5)]:
        require(
            _next(answer, 1.0, episodes - 1, episodes, step) == 1 + step,
            "After a round with nearly all successes, add one `step`.",
        )
    require(_next(answer, 0.0, 36, 40, 0.2) == 0.2, "Exactly 90% is enough to widen.")


@curriculum.part
def holds_in_between(answer: Any) -> None:
    for wins in (20, 28, 35):
        require(
            _next(answer, 1.5, wins, 40, 0.2) == 1.5,
            "From 50% to just under 90%, the width should stay the same.",
        )


@curriculum.part
def retreats_but_not_below_zero(answer: Any) -> None:
    require(_next(answer, 2.0, 19, 40, 0.3) == 1.7, "Under 50%, take one `step` off the width.")
    require(_next(answer, 0.1, 0, 40, 0.3) == 0, "A retreat should stop at 0, and never go below.")


warehouse = Exercise(
    "07.4",
    "A speed limit for warehouse carts",
    points=6,
    hints=(
        "The speed plays the part of the policy, and (grip, delay) the part of ξ.",
        "Draw a few hundred carts, each with its own grip and its own delay.",
        "Find each speed's mean return over those carts. Return the best speed, not its position.",
    ),
)
SPEEDS = np.arange(1, 3.6, 0.25)


def _limits_well(answer: Any, grips: Any, delays: Any, gap_m: float, crash: float) -> None:
    gap_m = varied(gap_m, 0.7 * gap_m, 1.3 * gap_m)

    def trip(speed: Any, grip: Any, delay: Any) -> Any:
        stops = speed * delay + speed**2 / (2 * 9.8 * grip) < gap_m
        return stops * 10 * speed + (1 - stops) * crash

    carts: list[tuple[Any, Any]] = []

    def run(speed: Any, grip: Any, delay: Any) -> Any:
        carts.append((grip, delay))
        require(len(carts) <= 20_000, "That is over 20,000 trips. A few hundred carts are enough.")
        return trip(speed, grip, delay)

    speed = plain(answer(run, SPEEDS.copy(), grips, delays, seeded(4)), float)
    require(carts, "Use `run` to find out what each speed earns.")
    tried = np.hstack([np.reshape(np.broadcast_arrays(*cart), (2, -1)) for cart in carts])
    require(
        np.ptp(tried, axis=1).min() > 0,
        "One cart, even an average one, cannot stand for them all. Vary both grip and delay.",
    )
    require(
        abs(np.corrcoef(tried)[0, 1]) < 0.8,
        "Your grips and delays rise and fall together. Draw each on its own.",
    )
    require(np.isclose(speed, SPEEDS).any(), "Return one of `speeds`, not its position or return.")
    crowd = np.meshgrid(*(np.linspace(low, high, 100) for low, high in (grips, delays)))
    earned = {s: trip(s, *crowd).mean() for s in (*SPEEDS, speed)}
    best = max(earned, key=earned.__getitem__)
    require(
        earned[speed] > earned[best] - 1.5,
        f"{speed:g} m/s earns {earned[speed]:.1f} a trip, where {earned[best]:.1f} is possible. "
        + (
            "It is too cautious. Go by the mean return, not the worst."
            if speed < best
            else "Too many carts crash. Go by the mean return over a few hundred carts."
        ),
    )


@warehouse.part
def is_careful_when_a_crash_is_costly(answer: Any) -> None:
    _limits_well(answer, (0.2, 0.8), (0.1, 0.5), gap_m=1.5, crash=-200)


@warehouse.part
def accepts_some_cheap_failures(answer: Any) -> None:
    _limits_well(answer, (0.1, 0.9), (0.0, 0.6), gap_m=1.6, crash=-5)


gripper = Exercise(
    "07.5",
    "A range for each parameter",
    points=6,
    hints=(
        "Start every width at 0, and let the parameters take turns.",
        "On its turn, a parameter tries being 0.1 wider, in a copy of the dict: `dict(widths)`.",
        "Keep the copy only if its trial reaches 0.8. Go round until nothing can grow.",
    ),
)


def _widens_well(answer: Any, bearable: dict[str, float], power: float) -> None:
    """Each parameter alone could reach its `bearable` width. Together they share the slack."""
    bearable = {name: varied(most, 0.7 * most, most) for name, most in bearable.items()}

    def rate(widths: Any) -> float:
        load = sum((abs(widths[name]) / most) ** power for name, most in bearable.items())
        return float(0.8**load)

    calls = iter(range(500))

    def trial(widths: Any) -> float:
        require(next(calls, None) is not None, "That is over 500 trials. Does your loop end?")
        return rate(widths)

    found = answer(trial, list(bearable))
    require(
        isinstance(found, dict) and set(found) == set(bearable),
        "Return a dict with a width for each of `names`.",
    )
    widths = {name: plain(found[name], float) for name in bearable}
    require(
        rate(widths) >= 0.8,
        f"It succeeds only {rate(widths):.1%} of the time. Undo a step that fails.",
    )
    shared = sum(most**-power for most in bearable.values()) ** (-1 / power)
    for name, width in widths.items():
        require(
            width > shared - 0.101,
            f"{name} got {width:.2f}, where one shared width reaches {shared:.2f}. Did another "
            "parameter use up the slack first?",
        )
    for name, width in widths.items():
        require(
            rate(widths | {name: width + 0.2}) < 0.8,
            f"{name} could still be wider. When one parameter has to stop, let the others go on.",
        )


@gripper.part
def goes_on_past_a_troublesome_parameter(answer: Any) -> None:
    _widens_well(answer, {"mass": 4.1, "friction": 2.3, "delay": 0.58}, power=6)


@gripper.part
def shares_out_the_slack(answer: Any) -> None:
    _widens_well(answer, {"size": 1.51, "light": 4.6, "delay": 0.93, "mass": 3.2}, power=2)


logbook = Exercise(
    "07.6",
    "A fleet from a logbook",
    points=6,
    hints=(
        "In a hover, thrust equals weight, which is the mass times 9.8. And 1 ms is 0.001 s.",
        "Eight days seldom include the extremes. Go past the smallest and the largest value.",
        "Try half of the logged range again on each side, but keep the latency from going below 0.",
    ),
)


def _fleets(answer: Any) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each logbook: future days and the fleet, as rows of (mass, latency)."""
    rng = seeded(6)
    for _ in range(100):
        low = np.array([rng.uniform(0.6, 1.1), rng.choice([0, 0.03])])
        days = rng.uniform(low, low + rng.uniform((0.1, 0.01), (0.3, 0.04)), (208, 2))
        fleet = answer(9.8 * days[:8, 0], 1000 * days[:8, 1], seeded(7))
        require(isinstance(fleet, Drone), "Return a fleet, as Drone(mass=..., latency=...).")
        require(
            min(np.size(fleet.mass), np.size(fleet.latency)) >= 200,
            "Give the mass and the latency an array each, of at least 200 values.",
        )
        drones = np.column_stack([fleet.mass, fleet.latency])
        require(
            (abs(drones.mean(axis=0) - days[:8].mean(axis=0)) < 2 * np.ptp(days, axis=0)).all(),
            "The fleet is far from the logged drone. Work out its mass in kg and its latency in s.",
        )
        require(
            (np.ptp(drones, axis=0) <= 3.001 * np.ptp(days[:8], axis=0)).all(),
            "A range is more than three times as wide as the logbook's.",
        )
        yield days[8:], drones


@logbook.part
def covers_future_days(answer: Any) -> None:
    covered = np.mean(
        [
            ((drones.min(axis=0) <= future) & (future <= drones.max(axis=0))).all(axis=1)
            for future, drones in _fleets(answer)
        ]
    )
    require(
        covered >= 0.9,
        f"This covers {covered:.1%} of future days. Leave more room beyond the logged extremes.",
    )


@logbook.part
def holds_every_mixture(answer: Any) -> None:
    for _, drones in _fleets(answer):
        require(
            np.ptp(drones, axis=0).min() > 0 and abs(np.corrcoef(drones.T)[0, 1]) < 0.3,
            "Heavy drones must be both prompt and late. Draw the mass and the latency separately.",
        )
