"""Checks for exercises 13."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

F, L, R = "forward", "turn_left", "turn_right"


def _several(result: Any, count: int, message: str) -> list[Any]:
    require(result is not None, "Your function returned None. Is a `return` missing?")
    require(isinstance(result, tuple | list | np.ndarray) and len(result) == count, message)
    return list(result)


link = Exercise(
    "13.1",
    "Describe a link",
    points=3,
    hints=(
        "NumPy has `np.median` and `np.std`.",
        "Comparing an array with a number gives True or False for each entry, and the mean of "
        "those is the share that are True.",
    ),
)
TRIPS = [2.0, 30.0, 1.0, 3.0, 2.0, 8.0, 2.0, 12.0, 4.0, 2.0] * 20


def _described(answer: Any, trips: list[float], frame_ms: float) -> list[float]:
    slower = varied(1, 2, 99)
    result = answer(slower * np.array(trips), slower * frame_ms)
    found = [plain(n, float) for n in _several(result, 3, "Return three numbers, with commas.")]
    return [found[0] / slower, found[1] / slower, found[2]]


@link.part
def finds_the_typical_trip(answer: Any) -> None:
    median = _described(answer, TRIPS, 5)[0]
    require(not np.isclose(median, 6.6), "That is the mean, which one slow answer can drag up.")
    require(
        np.isclose(median, 2.5) and np.isclose(_described(answer, [9, 1, 7], 5)[0], 7),
        "The first number should be the median round trip.",
    )


@link.part
def measures_the_jitter(answer: Any) -> None:
    jitter = _described(answer, TRIPS, 5)[1]
    require(abs(jitter - 71.4) > 1, "That is the variance. Jitter is its square root, in ms.")
    require(
        abs(jitter - 8.46) < 0.05 and abs(_described(answer, [6, 6, 6], 5)[1]) < 1e-9,
        "The second number should be the standard deviation of the round trips.",
    )


@link.part
def counts_missed_frames(answer: Any) -> None:
    shares = [_described(answer, TRIPS, frame_ms)[2] for frame_ms in (5, 20, 40)]
    require(max(shares) <= 1, "Return the missed frames as a share from 0 to 1.")
    require(shares[2] < 1, "That is the share that arrive in time. Turn the comparison round.")
    require(np.allclose(shares, [0.3, 0.1, 0]), "Count the round trips longer than `frame_ms`.")


wheels = Exercise(
    "13.2",
    "Simulate a slow link",
    points=3,
    hints=(
        'Start with a list full of "forward", and put each action into it where it arrives.',
        "`int(lag_ms // frame_ms)` is the number of whole frames by which an action is late.",
        "Go through the actions in order, and a later one overwrites an earlier one by itself.",
    ),
)


def _wheels(answer: Any, actions: list[str], lags_ms: list[float], frame_ms: float) -> list[str]:
    slower = varied(1, 2, 99)
    result = answer(list(actions), [float(slower * lag) for lag in lags_ms], slower * frame_ms)
    message = "Return a list with one action for each frame, as long as `actions`."
    return [plain(action, str) for action in _several(result, len(actions), message)]


@wheels.part
def shifts_by_a_steady_lag(answer: Any) -> None:
    got = _wheels(answer, [L, R, L, L, R], [50] * 5, 25)
    require(got[:3] != [L, L, R], "These arrive early. A lag moves an action to a later frame.")
    require(got == [F, F, L, R, L], "A lag of two frames should move every action two frames on.")


@wheels.part
def counts_whole_frames(answer: Any) -> None:
    require(
        _wheels(answer, [L, R, L], [19] * 3, 20) == [L, R, L],
        "A lag shorter than a frame acts in the same frame. Round down.",
    )
    require(
        _wheels(answer, [L, R, L], [39] * 3, 20) == [F, L, R],
        "A lag of just under two frames is one frame late. Round down.",
    )


@wheels.part
def copes_with_jitter(answer: Any) -> None:
    got = _wheels(answer, [L, R, L, R, R, L], [12, 3, 0, 21, 0, 99], 10)
    require(got[1] != L, "When two actions arrive together, the one chosen last should win.")
    require(got[3] == F, 'In a frame where nothing arrives, the wheels should do "forward".')
    require(got == [F, R, L, F, R, R], "Each action has its own lag, and can overtake another.")


ahead = Exercise(
    "13.3",
    "Look ahead",
    points=4,
    hints=(
        "Loop over `waiting`. Each time round is one frame.",
        "In a frame: change the drift, hold it between -2 and 2, and only then move the car.",
        "`min(max(x, low), high)` holds `x` between two limits.",
    ),
)


def _ahead(answer: Any, offset: int, drift: int, waiting: list[str]) -> list[float]:
    shift = varied(0, -20, 20)
    result = answer(offset + shift, drift, waiting)
    found = [plain(n, float) for n in _several(result, 2, "Return two numbers: offset, drift.")]
    return [found[0] - shift, found[1]]


@ahead.part
def coasts(answer: Any) -> None:
    require(_ahead(answer, 3, -1, []) == [3, -1], "With nothing waiting, nothing should change.")
    require(
        _ahead(answer, 1, 2, [F, "stop", F]) == [7, 2],
        "The car slides by its drift in every frame, even when it is not steered.",
    )


@ahead.part
def steers_and_then_moves(answer: Any) -> None:
    got = _ahead(answer, 2, 0, [R])
    require(got[1] != -1, "Left and right are swapped: `turn_right` adds to the drift.")
    require(got != [2, 1], "The car moved before it steered. Change the drift first.")
    require(got == [3, 1], "One `turn_right` should add 1 to the drift, and so 1 to the offset.")


@ahead.part
def takes_the_oldest_first(answer: Any) -> None:
    got = _ahead(answer, 0, 1, [L, L, F, R])
    require(got != [5, 0], "The queue is being read backwards. The oldest action comes first.")
    require(got == [-2, 0], "Apply every waiting action in turn, and move the car after each.")


@ahead.part
def limits_the_drift(answer: Any) -> None:
    require(
        _ahead(answer, -3, 2, [R, R, L]) == [2, 1] and _ahead(answer, 4, -1, [L, L, R]) == [-1, -1],
        "The drift must stay between -2 and 2 in every frame.",
    )


boat = Exercise(
    "13.4",
    "Find the delay in a log",
    points=4,
    hints=(
        "There are only eleven possible delays. How could you score each one?",
        "For a delay d, `rudder[: len(rudder) - d]` lines up with `turning[d:]`.",
        "Fit a straight line to each such pair, and keep the delay with the smallest residuals.",
    ),
)


def _finds(answer: Any, delays: tuple[int, ...], gain: float, current: float, why: str) -> None:
    rng = seeded(134)
    for delay, frame_ms in zip(delays, (20, 50, 25), strict=True):
        delay = varied(delay, 1, 9) if 0 < delay < 10 else delay
        rudder = rng.uniform(-1, 1, 410)
        turning = gain * rudder[10 - delay : 410 - delay] + current
        noise = rng.normal(0, 0.4 * abs(gain), 400)
        found = plain(answer(rudder[10:], turning + noise, frame_ms), float)
        require(found != delay or not delay, "That is in frames. Return milliseconds.")
        require(abs(found - delay * frame_ms) < frame_ms / 2, why)


@boat.part
def lines_the_logs_up(answer: Any) -> None:
    why = "It misses a plain delay. Compare `turning` with the rudder of earlier frames."
    _finds(answer, (2, 7, 4), 1, 0, why)
    _finds(answer, (0, 10, 1), 1, 0, "It must try every delay from 0 to 10, with both ends.")


@boat.part
def copes_with_any_boat(answer: Any) -> None:
    _finds(answer, (5, 3, 8), 0.05, 30, "A weak rudder in a strong current misleads it.")
    _finds(answer, (6, 1, 9), -12, 0, "It fails when the rudder is wired the other way round.")


crane = Exercise(
    "13.5",
    "Drive a crane over a slow link",
    points=6,
    hints=(
        "Two cranes see the same gap. What else decides what each of them should ask for?",
        "The last `delay` entries of `sent` have not acted yet. What gap will they leave?",
        "`sent[-0:]` is the whole list, so treat a delay of 0 separately.",
    ),
)


def _lands(answer: Any, gap_cm: float, delay: int, moved_cm: float = 0) -> None:
    """In the fourth frame, the shelf goes down by `moved_cm`."""
    sent: list[float] = []
    gap_cm = varied(gap_cm, gap_cm, 1.5 * gap_cm)
    deadline = int(np.ceil((gap_cm + moved_cm) / 5)) + delay + 5
    for frame in range(deadline + 20):
        gap_cm += moved_cm * (frame == 3)
        require(
            frame < deadline or gap_cm <= 0.5,
            f"With a delay of {delay} it is too slow, or stops short. Count only the commands "
            "that have yet to act.",
        )
        sent.append(plain(answer(gap_cm, list(sent), delay), float))
        require(abs(sent[-1]) <= 5 + 1e-9, "Keep each command between -5 and 5 cm.")
        gap_cm -= sent[frame - delay] if frame >= delay else 0
        require(
            gap_cm >= -0.5,
            f"With a delay of {delay} the crate overshoots. Allow for every command on its way.",
        )


@crane.part
def lands_with_a_short_delay(answer: Any) -> None:
    for gap_cm, delay in ((23.0, 0), (31.5, 1), (18.0, 2)):
        _lands(answer, gap_cm, delay)


@crane.part
def lands_with_a_long_delay(answer: Any) -> None:
    for gap_cm, delay in ((62.0, 5), (12.5, 8)):
        _lands(answer, gap_cm, delay)


@crane.part
def follows_a_shelf_that_moves(answer: Any) -> None:
    _lands(answer, 27.0, 3, moved_cm=14)
