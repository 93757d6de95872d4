"""Checks for exercises 02."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from course_lib import QTable, Robot, Twin, replay
from course_lib.grading import Exercise, plain, require, varied

gap = Exercise(
    "02.1",
    "A gap metric",
    points=4,
    hints=(
        "Points are the difference of the two rates, on a scale of 100.",
        "A relative loss is a share of what the simulator promised.",
        "Test for a `sim_rate` of 0 before you divide.",
    ),
)


def _gap(answer: Any, sim_rate: float, real_rate: float) -> np.ndarray:
    share = varied(100, 50, 99) / 100
    pair = plain(answer(share * sim_rate, share * real_rate), np.ndarray)
    require(pair.shape == (2,), "Return two numbers: the points lost, then the relative loss.")
    return np.asarray(pair) / (share, 1)


def _close(value: Any, expected: Any) -> bool:
    return bool(np.allclose(value, expected, atol=0.06))


@gap.part
def counts_points(answer: Any) -> None:
    points = _gap(answer, 0.8, 0.2)[0]
    require(not _close(points, 0.6), "Points are on a scale of 100: 0.5 against 0.4 is 10 points.")
    require(not _close(points, -60), "The sign is backwards. A loss should be positive.")
    require(not _close(points, 75), "The points lost come first, and the relative loss second.")
    require(_close(points, 60), "The points lost are the plain difference between the two rates.")


@gap.part
def compares_with_the_simulator(answer: Any) -> None:
    relative = _gap(answer, 0.8, 0.2)[1]
    require(not _close(relative, 300), "This divides by the robot's rate, which inflates the gap.")
    require(not _close(relative, 25), "This is the share that was kept. Give the share lost.")
    require(not _close(relative, 0.75), "Give the relative loss in percent, not as a share of 1.")
    require(_close(relative, 75), "The relative loss is the share of `sim_rate` that was lost.")
    require(_close(_gap(answer, 0.35, 0.0), [35, 100]), "A robot that never succeeds loses 100%.")


@gap.part
def allows_a_gain(answer: Any) -> None:
    require(
        _close(_gap(answer, 0.25, 0.3), [-5, -20]),
        "When the robot beats the simulator, both numbers should be negative, on the same scales.",
    )


@gap.part
def survives_a_hopeless_simulator(answer: Any) -> None:
    try:
        pairs = [_gap(answer, 0.0, 0.0), _gap(answer, 0.0, 0.15)]
    except ZeroDivisionError:
        pairs = [np.full(2, np.nan)] * 2
    require(
        _close(pairs, [[0, 0], [-15, 0]]),
        "When `sim_rate` is 0, count the points as usual and give a relative loss of 0.",
    )


diagnosis = Exercise(
    "02.2",
    "Name the flaw from a trace",
    points=6,
    hints=(
        "For each flaw, find something in the trace that only that flaw changes.",
        "A straight move should not turn the robot. A weak battery shortens straights and turns.",
        "Order matters: look at the first straight before you judge the turn. Use `abs`.",
    ),
    categorical=True,
)
NAMES = ("mismatch", "battery", "turn_error", "dropout")
MISSED = {
    "mismatch": "Only unequal motors turn the robot during a straight move, to either side.",
    "battery": "A battery changes the length of the straights, either way, as well as the turn.",
    "turn_error": "A turn can be too large or too small. It leaves the straights perfect, but it "
    "does change what the sonar faces.",
    "dropout": "A sonar flaw leaves the moves perfect, and any of the readings can be missing.",
}


def _traces(robots: list[Robot]) -> list[dict[str, np.ndarray]]:
    world = Twin(
        ".....\nS....\n.....\n.....\n....G", safety=False, median=1, max_steps=4, day="same"
    )
    script = QTable(world)
    script.values[[state[:3] == (1, 2, "east") for state in script.states]] = [0, 0, 1, 0]
    return [
        {
            "moved_cm": np.hypot(np.diff(run.steps.x_cm), np.diff(run.steps.y_cm)),
            "turned_deg": np.degrees(np.diff(run.steps.angle)),
            "reading_cm": np.array(run.steps.reading_cm[1:]),
        }
        for run in replay(script, world.but(robots=robots), len(robots), seed=varied(7, 8, 999))
    ]


def _recognises(answer: Any, flaw: str, traces: list[dict[str, np.ndarray]]) -> None:
    for trace in traces:
        name = plain(answer(trace), str)
        require(name in NAMES, f"Return one of {', '.join(NAMES)}, not {name!r:.40}.")
        require(name == flaw, f'You called a "{flaw}" robot "{name}". {MISSED[flaw]}')


def _tells_apart(answer: Any, flaw: str, traces: list[dict[str, np.ndarray]]) -> None:
    """Naming the same flaw every time should not earn that flaw's share."""
    _recognises(answer, flaw, traces)
    other = (
        Robot(battery=varied(0.8, 0.8, 0.9))
        if flaw == "mismatch"
        else Robot(mismatch=varied(0.05, 0.02, 0.05))
    )
    require(
        plain(answer(_traces([other])[0]), str) != flaw, f'Other flaws are called "{flaw}" too.'
    )


@diagnosis.part
def finds_mismatch(answer: Any) -> None:
    robots = [Robot(mismatch=varied(n, n, 1.1 * n)) for n in (0.05, 0.02, -0.02, -0.055)]
    _tells_apart(answer, "mismatch", _traces(robots))


@diagnosis.part
def finds_the_battery(answer: Any) -> None:
    robots = [Robot(battery=varied(n, n - 0.02, n)) for n in (0.82, 0.9, 0.95, 1.07)]
    _tells_apart(answer, "battery", _traces(robots))


@diagnosis.part
def finds_turn_error(answer: Any) -> None:
    robots = [
        Robot(quarter_turn_deg=varied(n, n, n + (n - 90) / 9)) for n in (80.0, 85.5, 94.5, 101.0)
    ]
    _tells_apart(answer, "turn_error", _traces(robots))


@diagnosis.part
def finds_dropout(answer: Any) -> None:
    traces = _traces([Robot(dropout=0.3)] * 16)
    _tells_apart(answer, "dropout", [t for t in traces if t["reading_cm"].max() == 400])


repairs = Exercise(
    "02.3",
    "The shortest repair list",
    points=6,
    hints=(
        "`success` takes the flaws that are still on: all of them but those that you mend.",
        "One flaw can hide another, and two harmless ones can do harm together. Test whole lists.",
        "Try mending nothing, then each flaw, then each pair, and so on, until one is good enough.",
    ),
)
PARTS = ("a", "b", "c", "d", "e", "f")


def _mends(answer: Any, costs: dict[str, float], target: float, fewest: int, advice: str) -> None:
    """A key of `costs` has a letter for each flaw that must be on for that share to be lost."""
    renamed = str.maketrans(dict(zip(PARTS, np.roll(PARTS, varied(0, 1, 5)).tolist(), strict=True)))
    costs = {key.translate(renamed): cost for key, cost in costs.items()}

    def success(flaws: Iterable[str]) -> float:
        on = set(flaws)
        return 100 * float(np.prod([1 - cost for key, cost in costs.items() if set(key) <= on]))

    found = answer(success, list(PARTS), target)
    require(found is not None, "Your function returned None. Is a `return` missing?")
    require(isinstance(found, list | tuple | set), "Return a list of the flaws' names.")
    mended = {plain(name, str) for name in found}
    require(mended <= set(PARTS), "Use the names in `flaws`. The check has other simulators.")
    reached = success(set(PARTS) - mended)
    require(
        reached >= target,
        f"On one simulator your repairs reach {reached:.0f}%, short of {target}%. {advice}",
    )
    require(
        len(mended) <= fewest,
        f"On one simulator you mend {len(mended)} flaws where {fewest} would do. {advice}",
    )


@repairs.part
def mends_only_what_is_needed(answer: Any) -> None:
    advice = "List the flaws to mend, and no more than the target needs."
    _mends(answer, {"d": 0.8, "a": 0.05, "f": 0.02}, 90, 1, advice)
    _mends(answer, {"d": 0.1, "a": 0.05}, 70, 0, advice)


@repairs.part
def sees_past_a_fatal_flaw(answer: Any) -> None:
    advice = "A good repair shows no gain while another fatal flaw remains."
    _mends(answer, {"b": 1, "e": 1, "f": 1, "a": 0.04}, 90, 3, advice)


@repairs.part
def finds_flaws_that_act_together(answer: Any) -> None:
    advice = "Two flaws can be harmless alone and harmful together. Test combinations."
    _mends(answer, {"c": 1, "af": 0.9, "bf": 0.6, "d": 0.05}, 85, 2, advice)
    _mends(answer, {"e": 1, "ab": 1, "ad": 1, "f": 0.1}, 80, 2, advice)
