"""Checks for exercises 04b."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

follower = Exercise(
    "04b.1",
    "The line follower",
    points=5,
    hints=(
        'Which three situations give "lost"? What did the sensor say just before each?',
        'Go back through `history` until you find an observation that is not "lost".',
    ),
    categorical=True,
)
WINDING = ["centre", "right", "lost", "right", "centre", "left", "left", "left", "centre"]


def _steering(answer: Any, *history: str) -> str:
    action = str(plain(answer([*(WINDING * 9)[: varied(0, 1, 80)], *history]), str))
    require(action in ("left", "straight", "right"), 'Return "left", "straight" or "right".')
    return action


@follower.part
def follows_the_tape_and_crosses_gaps(answer: Any) -> None:
    for seen, action in [("left", "left"), ("centre", "straight"), ("right", "right")]:
        require(
            _steering(answer, seen) == _steering(answer, *WINDING, seen) == action,
            "While the tape is in view, steer towards it, or straight on if it is in the centre.",
        )
    require(
        all(_steering(answer, *WINDING, *["lost"] * n) == "straight" for n in (1, 3)),
        "The robot turns off at a gap. Where was the tape when it vanished?",
    )


@follower.part
def tells_the_bends_apart(answer: Any) -> None:
    for side in ("left", "right"):
        require(
            _steering(answer, *WINDING, side, "lost") == side,
            f'The tape slid out to the {side}, and the robot did not follow. "lost" is aliased.',
        )


@follower.part
def remembers_for_long_enough(answer: Any) -> None:
    for side in ("left", "right"):
        require(
            all(_steering(answer, *WINDING, side, *["lost"] * n) == side for n in (2, 5, 40)),
            "After several lost steps, the robot forgets which way the tape went.",
        )


memory = Exercise(
    "04b.2",
    "How much memory does it need?",
    points=5,
    hints=(
        "Try a length of 1, then 2, and so on. When is a length too short?",
        "Fill a dict from recent observations to the action, and watch for a clash.",
        "A list cannot be a dict's key, but `tuple(observations[start:end])` can.",
    ),
    categorical=True,
)


def _needed(answer: Any, observations: list[str], actions: list[str]) -> int:
    renamed = [seen + "'" * varied(0, 1, 30) for seen in observations]
    return int(plain(answer(renamed, actions.copy()), int))


def _delayed(answer: Any, delay: int) -> int:
    """For a robot whose action answers the observation of `delay` steps before."""
    seen = seeded(delay).choice(["dark", "light"], 300 + delay).tolist()
    return _needed(answer, seen[delay:], ["go" if s == "light" else "stop" for s in seen[:300]])


@memory.part
def solves_short_logs(answer: Any) -> None:
    seen = ["floor", "marker", "marker", "floor", "marker", "floor"]
    require(
        _needed(answer, seen, ["go", "stop", "stop", "go", "stop", "go"]) == 1,
        "If each observation always has the same action, the answer is 1: count the present one.",
    )
    found = _needed(answer, seen, ["go", "go", "stop", "go", "go", "go"])
    require(found == 2, f"The example needs 2 observations, and you return {found}.")
    require(
        _needed(answer, ["a", "b", "c", "a"], ["go", "go", "go", "stop"]) == 2,
        "Here the only clash is between the first step and the last. Are both looked at?",
    )


@memory.part
def finds_a_long_memory(answer: Any) -> None:
    for delay in (varied(2, 1, 3), varied(4, 3, 5)):
        found = _delayed(answer, delay)
        require(
            found == delay + 1,
            f"A robot with a delay of {delay} steps needs {delay + 1}, and you return {found}. "
            "Try every length, and keep the observations in order.",
        )


gripper = Exercise(
    "04b.3",
    "An honest figure for a gripper",
    points=4,
    hints=(
        "One trial of each design is enough to choose. Why is the winner's score then too high?",
        "Measure the winner again, with a seed that played no part in choosing it.",
    ),
)


def _workshop(answer: Any, truth: dict[str, float], luck: int) -> tuple[float, float]:
    """The chosen design's true percentage, and the promised one."""
    designs, trials = np.roll(list(truth), varied(0, 1, 3)).tolist(), []

    def trial(design: str, seed: int) -> float:
        trials.append(design)
        rng = seeded([luck, designs.index(design), seed])
        return 2.0 * rng.binomial(50, truth[design] / 100)

    result = answer(designs.copy(), trial)
    require(isinstance(result, tuple | list) and len(result) == 2, "Return (design, percentage).")
    design = plain(result[0], str)
    require(design in truth, "Return one of `designs` first, and then the percentage.")
    require(len(trials) <= 2 * len(designs), f"{len(trials)} trials are more than you can afford.")
    return truth[design], plain(result[1], float)


@gripper.part
def chooses_a_clearly_better_design(answer: Any) -> None:
    for luck, (best, percent) in enumerate([("claw", 95.0), ("magnet", 70.0), ("sucker", 85.0)]):
        percent = varied(percent, 70.0, 95.0)
        truth = dict.fromkeys(["claw", "pincer", "magnet", "sucker"], 25.0) | {best: percent}
        true, promised = _workshop(answer, truth, luck)
        require(true == percent, "One design is far better than the rest, and it was not chosen.")
        require(abs(promised - true) < 22, f"It picks up {true:g}%, and you promise {promised:g}%.")


@gripper.part
def promises_what_it_delivers(answer: Any) -> None:
    truth = {f"design {n}": varied(56.0, 35.0, 75.0) + n for n in range(10)}
    true, promised = np.mean([_workshop(answer, truth, luck) for luck in range(200)], axis=0)
    require(
        promised - true < 1.8,
        f"On average you promise {promised - true:.0f} points too much. "
        "Does the figure use a trial, or a seed, that helped to choose the winner?",
    )
    require(true - promised < 1.8, f"On average you promise {true - promised:.0f} points too few.")
