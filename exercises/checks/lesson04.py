"""Checks for exercises 04."""

import inspect
import statistics
from typing import Any

import numpy as np

from course_lib import ACTIONS, QTable, choose_action_safe
from course_lib.grading import Exercise, plain, require, seeded, varied
from firmware.brain.sensing import band_of, median_of

banding = Exercise(
    "04.1",
    "Banding",
    points=3,
    hints=(
        "Deal with the missing echo first: -1 is smaller than any threshold.",
        "Then test the nearer threshold before the further one, both with `<`.",
    ),
    forbidden=(band_of,),
    categorical=True,
)


def _band(answer: Any, *cm: float) -> int:
    further = varied(0, 1, 99)
    band = answer(*(each + further * (1 < each < 400) for each in cm))
    require(not isinstance(band, str), "Return the band's number (0, 1 or 2), not its name.")
    return int(plain(band, int))


@banding.part
def follows_the_thresholds(answer: Any) -> None:
    for near, medium in [(45.0, 95.0), (13.0, 31.0), (62.5, 140.0)]:
        distances = (2.0, near - 0.1, near + 0.1, medium - 0.1, medium + 0.1, 400.0)
        for cm, expected in zip(distances, (0, 0, 1, 1, 2, 2), strict=True):
            require(
                _band(answer, cm, near, medium) == expected,
                f"With thresholds of {near:g} and {medium:g}, {cm:g} cm is band {expected}. "
                "Use the thresholds that you are given, and test the nearer one first.",
            )


@banding.part
def is_exact_on_a_threshold(answer: Any) -> None:
    require(
        [_band(answer, cm, 18.0, 52.0) for cm in (18.0, 52.0)] == [1, 2],
        "A distance exactly on a threshold belongs to the further band. Is there a `<=`?",
    )


@banding.part
def counts_no_echo_as_far(answer: Any) -> None:
    require(_band(answer, -1.0, 18.0, 52.0) == 2, "-1 means no echo. It is not a very close wall.")
    require(_band(answer, 0.4, 18.0, 52.0) == 0, "A tiny distance is a real echo, and it is near.")


smoothing = Exercise(
    "04.2",
    "The filter",
    points=4,
    hints=(
        "`sorted(readings)` makes a new list in order of size, and leaves the old one alone.",
        "Lists of 1, 2, 3, 4 and 5 readings need positions 0, 0, 1, 1 and 2. Try `//`.",
    ),
    forbidden=(median_of, statistics.median, statistics.median_low, inspect.unwrap(np.median)),
)


def _smoothed(answer: Any, *readings: float) -> float:
    further = varied(0, 1, 99)
    found = float(plain(answer([cm + further * (cm < 400) for cm in readings]), float))
    return found - further * (found < 400)


@smoothing.part
def ignores_one_bad_ping(answer: Any) -> None:
    result = _smoothed(answer, 33.0, 400.0, 29.0)
    require(not np.isclose(result, 154), "This is the mean, which one bad ping drags far away.")
    require(result != 400, "This is the middle in time. Put the readings in order of size first.")
    require(result != 29, "This is the smallest or the newest reading, and either could be wild.")
    require(
        result == 33 and _smoothed(answer, 3.0, 61.0, 58.0) == 58,
        "Of three readings, return the one that is neither the largest nor the smallest.",
    )


@smoothing.part
def takes_any_odd_length(answer: Any) -> None:
    rng = seeded(4)
    for length in (1, 5, 7) * 5:
        readings = rng.choice([9.5, 24.0, 26.5, 71.0, 180.0, 400.0], length).tolist()
        require(
            _smoothed(answer, *readings) == np.median(readings),
            f"That is not the median of {readings}. Allow for any length, and keep repeats.",
        )


@smoothing.part
def takes_the_safer_middle(answer: Any) -> None:
    require(
        (_smoothed(answer, 400.0, 6.0), _smoothed(answer, 50.0, 2.0, 400.0, 47.0)) == (6, 47),
        "With an even length, return the smaller of the two middle readings.",
    )


@smoothing.part
def leaves_the_list_alone(answer: Any) -> None:
    readings = [80.0, 12.0, 400.0, 77.0, middle := varied(79.0, 77.0, 80.0)]
    result = plain(answer(given := readings.copy()), float)
    require(
        given == readings, "The list was changed. `.sort()` reorders it; `sorted` makes a copy."
    )
    require(result == middle, "That is not the middle of five readings.")


override = Exercise(
    "04.3",
    "choose_action_safe",
    points=3,
    hints=(
        "Look at the distance first, and at the table only if there is room.",
        "`max(values)` compares the names. `max` takes a `key=` that says what to compare.",
    ),
    forbidden=(choose_action_safe,),
    categorical=True,
)


def _chosen(answer: Any, best: int, distance_cm: float) -> str:
    table, state = QTable(), (varied(4, 0, 6), 1 + best, "west", "medium")
    table.values[table.index(state)] = np.roll([-0.5, -6.0, -2.0, -9.0], best) * varied(1, 2, 9)
    action = answer(table, state, distance_cm)
    require(not isinstance(action, float), "Return the action's name, not its Q-value.")
    return str(plain(action, str))


@override.part
def trusts_the_table_when_there_is_room(answer: Any) -> None:
    for best, name in enumerate(ACTIONS):
        require(
            _chosen(answer, best, varied(20.0, 9.0, 99.0) + 90 * best) == name,
            "With room ahead, return the action with the highest Q-value, even a negative one.",
        )


@override.part
def has_the_last_word(answer: Any) -> None:
    require(
        {_chosen(answer, best, varied(1.5, 1.0, 2.5) * best) for best in range(4)} == {"stop"},
        'Under 8 cm, return "stop" whatever the table says. This simple rule allows no turns.',
    )
    require(_chosen(answer, 0, 150.0) == "forward", "It does not go forward with the way clear.")


@override.part
def switches_at_eight(answer: Any) -> None:
    require(
        _chosen(answer, 0, varied(7.95, 7.9, 7.99)) == "stop",
        "7.95 cm is under 8, so the robot must stop.",
    )
    require(_chosen(answer, 0, 8.0) == "forward", "Exactly 8 cm is not under 8. Is there a `<=`?")


lamp = Exercise(
    "04.4",
    "A drone's battery warning",
    points=6,
    hints=(
        "Treat the dips and the jitter separately. How long a window outvotes three bad readings?",
        "`volts[max(t - 6, 0) : t + 1]` is the last seven readings, or all of them at the start.",
        "Remember whether the lamp is on, and use a different threshold in each case.",
    ),
)


def _jittery(true_volts: Any, seed: int = 44) -> np.ndarray:
    return np.asarray(true_volts + seeded(seed).uniform(-0.03, 0.03, len(true_volts)))


def _lamp(answer: Any, volts: np.ndarray) -> np.ndarray:
    lit = plain(answer(volts.tolist()), np.ndarray)
    require(lit.shape == volts.shape, "Return one answer for each reading, from the very first.")
    require(np.isin(lit, (0, 1)).all(), "Each answer should be True or False.")
    return np.asarray(lit, bool)


@lamp.part
def ignores_the_dips(answer: Any) -> None:
    volts = _jittery(np.repeat([3.65, 3.3], [120, 30]))
    for climb, length in [(25, 1), (55, 2), (85, 3)]:
        volts[climb : climb + length] -= 1
    lit = _lamp(answer, volts)
    require(lit[-1], "The lamp is off with a flat battery.")
    require(not lit[:55].any(), "The lamp lights with a good battery. One dip drags a mean down.")
    require(
        not lit[:120].any(), "A dip of two or three readings lights it. Can they outvote the rest?"
    )


@lamp.part
def comes_on_once(answer: Any) -> None:
    true_volts = np.linspace(3.65, 3.35, 900)
    for seed in range(3):
        lit = _lamp(answer, _jittery(true_volts, seed))
        require(
            lit[-1] and 3.4 <= true_volts[lit.argmax()] <= 3.6,
            "As the battery slowly runs down, the lamp should come on between 3.6 and 3.4 V.",
        )
        require(
            lit[lit.argmax() :].all(), "The lamp flickers as the voltage creeps past a threshold."
        )


@lamp.part
def follows_real_changes(answer: Any) -> None:
    volts = _jittery(np.repeat([3.9, 3.3, 3.7], 50))
    lit = _lamp(answer, volts)
    require(lit[60:100].all(), "A second after a fall to 3.3 V the lamp is off. Is it too slow?")
    require(not lit[-20:].any(), "The lamp stays on after a full battery is fitted.")
    for end in range(48, 60):
        unchanged = np.concatenate([volts[:end], np.full(150 - end, 3.9)])
        require(
            np.array_equal(_lamp(answer, unchanged)[:end], lit[:end]),
            "An answer depends on later readings, which the drone does not have yet.",
        )


limit = Exercise(
    "04.5",
    "A speed limit for a warehouse",
    points=5,
    hints=(
        "A burst of 1 needs a window of 3, and a burst of 2 needs 5. What is the rule?",
        "How many scans must show the person before the median does? Each takes `period_s`.",
        "Speed is the distance that you can afford, divided by the whole latency.",
    ),
)


def _gap_left(answer: Any, gap_m: float, period_s: float, burst: int, brake_s: float) -> float:
    """Plays the stop, scan by scan, at the answer's speed."""
    gap_m = varied(gap_m, gap_m, 2 * gap_m)
    speed = plain(answer(gap_m, period_s, burst, brake_s), float)
    sees_person, seconds = [False] * (2 * burst + 1), brake_s
    while not statistics.median(sees_person):
        sees_person, seconds = [*sees_person[1:], True], seconds + period_s
    return float(gap_m - speed * seconds)


@limit.part
def allows_for_scanning_and_braking(answer: Any) -> None:
    for case in [(3.0, 0.1, 0, 0.4), (1.5, 0.25, 0, 0.8)]:
        left = _gap_left(answer, *case)
        require(
            abs(left - 0.5) < 0.02,
            f"With no dust, it stops {left:.2f} m short. Count a scan, braking and the margin.",
        )
    require(
        plain(answer(varied(0.3, 0.1, 0.45), 0.1, 0, 0.4), float) == 0,
        "With a person nearer than half a metre, no speed is safe: return 0.",
    )


@limit.part
def allows_for_the_filter(answer: Any) -> None:
    for case in [(3.0, 0.1, 1, 0.4), (5.0, 0.2, 4, 0.3)]:
        left = _gap_left(answer, *case)
        stops = f"With bursts of {case[2]}, it stops {left:.2f} m short."
        require(left > 0.48, f"{stops} Too fast: how many scans does the median need?")
        require(left < 0.52, f"{stops} Too slow: a median changes once most of its window has.")
