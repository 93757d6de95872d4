"""Checks for exercises 03."""

from collections import Counter
from typing import Any

import numpy as np

from course_lib import GridWorld, QTable, evaluate, simulate_noisy_transfer, train
from course_lib.grading import Exercise, plain, repeated, require, seeded, shared, varied
from course_lib.worlds.episode import noisy_band
from course_lib.worlds.grid_episode import noisy_turn


def _shares(answer: Any, arguments: tuple[Any, ...], count: int, complaint: str) -> np.ndarray:
    *case, noise = arguments
    rng, noise = seeded(3), abs(noise - varied(0.0, 1e-12, 1e-9))  # not even 0 and 1 stay the same
    results = [plain(result, int) for result in repeated(answer, 3000, *case, noise, rng)]
    require(set(results) <= set(range(count)), complaint)
    return np.bincount(results, minlength=count) / len(results)


sensor = Exercise(
    "03.1",
    "The noisy sensor",
    points=3,
    hints=(
        "There are two random choices: whether to lie, and then what to say.",
        "`rng.random() < noise` decides the first. `rng.integers` can make the second.",
    ),
    forbidden=(noisy_band,),
)


def _bands(answer: Any, band: int, noise: float) -> np.ndarray:
    return _shares(
        answer, (band, noise), 3, "A band is 0, 1 or 2. `rng.integers(n)` stops below n."
    )


@sensor.part
def is_honest_without_noise(answer: Any) -> None:
    honest = all(_bands(answer, band, 0.0)[band] == 1 for band in range(3))
    require(honest, "With no noise it should return `band`. Is the comparison backwards?")


@sensor.part
def lies_evenly(answer: Any) -> None:
    shares = _bands(answer, 0, 1.0)
    require(shares[0] > 0, "The random band may be the true one too: pick from all three.")
    require(np.ptp(shares) < 0.07, "With `noise` at 1, all three bands should be equally likely.")


@sensor.part
def lies_as_often_as_asked(answer: Any) -> None:
    noise = varied(0.45, 0.1, 0.9)
    wrong = 1 - _bands(answer, 2, noise)[2]
    require(
        abs(wrong - noise * 2 / 3) < 0.04,
        f"With `noise` at 0.45, {wrong:.0%} of readings were wrong. It should be about 30%.",
    )


turn = Exercise(
    "03.2",
    "The noisy turn",
    points=3,
    hints=(
        "First work out how many quarter turns happen: usually one, sometimes two.",
        "`% 4` wraps a heading round, so that 4 becomes 0 and -1 becomes 3.",
    ),
    forbidden=(noisy_turn,),
)


def _headings(answer: Any, heading: int, side: int, noise: float) -> np.ndarray:
    complaint = "A heading is 0 to 3. Wrap it round with `% 4`."
    return _shares(answer, (heading, side, noise), 4, complaint)


@turn.part
def turns_a_quarter(answer: Any) -> None:
    for heading, side, after in [(0, -1, 3), (3, 1, 0), (1, 1, 2), (2, -1, 1)]:
        require(
            _headings(answer, heading, side, 0.0)[after] == 1,
            "With no noise it should make one quarter turn, and +1 is clockwise.",
        )


@turn.part
def overshoots(answer: Any) -> None:
    for heading, side, after in [(1, -1, 3), (2, 1, 0)]:
        shares = _headings(answer, heading, side, 1.0)
        require(shares[heading] == 0, "A slip goes further the same way, for a left turn too.")
        require(shares[after] == 1, "A turn that slips should end up facing backwards.")


@turn.part
def slips_as_often_as_asked(answer: Any) -> None:
    noise = varied(0.35, 0.1, 0.9)
    slipped = _headings(answer, 0, 1, noise)[2]
    require(abs(slipped - noise) < 0.04, f"With `noise` at 0.35, {slipped:.0%} of turns slipped.")


transfer = Exercise(
    "03.3",
    "Measure the transfer",
    points=4,
    hints=(
        "Make the world once, with `GridWorld(sensor_noise=noise_level)`.",
        'Step while `info["outcome"]` is `"running"`, then count it if it is `"success"`.',
        "Give each episode its own seed, or they will all meet exactly the same noise.",
    ),
    forbidden=(simulate_noisy_transfer, evaluate),
)


@transfer.part
def gives_a_percentage(answer: Any) -> None:
    percent = plain(answer(train(GridWorld(), seed=7), 0.0, varied(8, 9, 40)), float)
    require(percent != 1, "This is a share. Return a percentage, from 0 to 100.")
    require(percent != 8, "This is the count. Return a percentage of `n_episodes`.")
    require(percent == 100, "A good table with no noise should score 100.")


@transfer.part
def counts_only_arrivals(answer: Any) -> None:
    arrives = plain(answer(train(GridWorld(), seed=8), 0.0, varied(2, 3, 30)), float)
    crashes = plain(answer(QTable(GridWorld()), 0.0, varied(2, 3, 30)), float)
    require(crashes == 0, "A crash ends an episode too. Count only the goal.")
    require(arrives > 0, "A table that always arrives scored nothing.")


@transfer.part
def uses_the_noise(answer: Any) -> None:
    table, noise = train(GridWorld(), seed=9), varied(0.45, 0.2, 0.6)
    percent = plain(answer(table, noise, 300), float)
    require(
        percent not in (0, 100),
        "Every episode ended alike. Is the noise passed on, and has each episode its own seed?",
    )
    expected = simulate_noisy_transfer(table, noise, 5000)
    require(
        abs(percent - expected) < 12,
        f"At 45% noise you get {percent:.0f}, not about {expected:.0f}.",
    )


practice = Exercise(
    "03.4",
    "Enough practice for a gripper",
    points=5,
    hints=(
        "What is the probability that one episode does not show that particular level?",
        "The lesson multiplied 0.933 by 0.933 for two corners. Do the same for many episodes.",
        "Keep multiplying, and counting, until the chance of no sighting is `risk` or less.",
    ),
)


def _is_enough_and_no_more(answer: Any, noise: float, levels: int, risk: float) -> None:
    risk = varied(risk, risk / 5, risk)
    episodes = plain(answer(noise, levels, risk), float)
    case = f"With noise {noise:g}, {levels} levels and a risk of {risk:g}"
    require(episodes == int(episodes) >= 1, "Return a whole number of episodes, 1 or more.")
    require(
        abs(episodes - levels / noise) > 1,
        f"{case}, this makes the expected number of sightings 1. Many trainings would have none.",
    )
    require(
        (1 - noise) ** (episodes - 1) <= risk or (1 - noise) ** episodes > risk,
        "This counts any replaced reading. Only one of the `levels` is the worrying one.",
    )
    missed = 1 - noise / levels
    require(
        missed**episodes <= risk,
        f"{case}, {episodes:.0f} episodes leave a risk of {missed**episodes:.4f}: too few.",
    )
    require(missed ** (episodes - 1) > risk, f"{case}, fewer than {episodes:.0f} would do.")


@practice.part
def suits_a_coarse_sensor(answer: Any) -> None:
    _is_enough_and_no_more(answer, 0.6, 3, 0.1)
    _is_enough_and_no_more(answer, 0.1, 4, 0.05)


@practice.part
def suits_a_fine_sensor(answer: Any) -> None:
    _is_enough_and_no_more(answer, 0.05, 16, 0.01)
    _is_enough_and_no_more(answer, 0.3, 50, 0.002)


quay = Exercise(
    "03.5",
    "The robot on the quay",
    points=6,
    hints=(
        "For each row of the log, subtract the command from what really happened.",
        "The error is the same for all four commands. About how often does it happen?",
    ),
)


@shared
def _errors(answer: Any) -> list[Counter[tuple[float, ...]]]:
    """For each command, how often in 1,000 tries the move was off by each amount."""
    rng, tallies = seeded(35), []
    for command in [(-1, 0), (0, 1), (1, 0), (0, -1)]:
        moves = plain(repeated(answer, 1000, command, rng), np.ndarray)
        require(moves.shape == (1000, 2), "Return the move as a pair, (south, east).")
        tallies.append(Counter(map(tuple, (moves - command).tolist())))
    return tallies


@quay.part
def errs_as_the_log_does(answer: Any) -> None:
    for errors in _errors(answer):
        require(len(errors) > 1, "A command always gives the same move. In the log it varies.")
        require(
            set(errors) == {(0, 0), (1, 0)},
            "Your model makes moves that the log never shows. Which way does every error point?",
        )


@quay.part
def errs_as_often_as_the_log_does(answer: Any) -> None:
    for errors in _errors(answer):
        share = errors[1, 0] / 1000
        require(
            abs(share - 0.2) < 0.065,
            f"For one command, {share:.0%} of moves end a cell too far south. Compare the log.",
        )
