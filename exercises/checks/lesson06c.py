"""Checks for exercises 06c."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from course_lib import Drive, Wall, evaluate
from course_lib.grading import Exercise, plain, require, seeded, varied

lost = Exercise(
    "06c.1",
    "Never lose the line",
    points=3,
    hints=(
        "While the tape is in sight, store its side in `memory`, as 1 or -1.",
        '`memory.get("side", 0)` gives 0 if nothing has been stored yet.',
    ),
)


def _errors(answer: Any, readings: Sequence[tuple[float, ...]]) -> list[float]:
    memory: dict[str, Any] = {}
    return [plain(answer(left, right, memory), float) for left, right in readings]


@lost.part
def is_left_minus_right_on_the_tape(answer: Any) -> None:
    dark, pale = varied(0.8, 0.5, 0.95), varied(0.1, 0.02, 0.25)
    for left, right in ((dark, pale), (pale, dark), (dark, dark)):
        (found,) = _errors(answer, [(left, right)])
        require(
            abs(found - left + right) < 1e-6,
            f"Readings of {left:.2f} and {right:.2f} gave {found:.2f}. While either sensor sees "
            "the tape, return left minus right.",
        )


@lost.part
def remembers_the_side(answer: Any) -> None:
    dark, white = varied(0.6, 0.4, 0.9), [(0.1, 0.15), (0.15, 0.1), (0.1, 0.15)]
    require(_errors(answer, white) == [0, 0, 0], "Before any tape has been seen, return 0.")
    for side, name in ((1, "left"), (-1, "right")):
        crossing = [(0.1, dark), (dark, 0.1)][::side]
        found = _errors(answer, [*crossing, *white])[2:]
        require(
            found == [side] * 3,
            f"The tape was last seen on the {name}, and three white ticks then gave {found}. Each "
            f"should give {side}. Store the side only while the tape is in sight.",
        )


task = Exercise(
    "06c.2",
    "Set a task",
    points=4,
    hints=(
        "The miss is `abs(truth.ahead_cm - 25)`. Every `return` gives two things.",
        "Test for a lost leader first, and only then for `truth.time_up`.",
    ),
)


def _rules(answer: Any, t_s: float, gap: float, ending: str | None, advice: str) -> None:
    said = answer(SimpleNamespace(t_s=t_s, ahead_cm=gap, time_up=t_s == 10), {})
    require(isinstance(said, tuple | list) and len(said) == 2, "Return a reward and an ending.")
    case, reward = f"At {t_s} s with a gap of {gap:.1f} cm", plain(said[0], float)
    require(
        abs(reward + abs(gap - 25)) < 1e-6,
        f"{case}, the reward was {reward:.1f}. It should be minus the miss, on either side of 25.",
    )
    found = None if said[1] is None else plain(said[1], str)
    require(found == ending, f"{case}, the ending was {found!r}, and not {ending!r}. {advice}")


@task.part
def lets_a_good_run_succeed(answer: Any) -> None:
    for gap in (varied(29.0, 26, 34), varied(18.0, 16, 24)):
        _rules(answer, 5, gap, None, "The run should go on.")
        _rules(answer, 10, gap, "success", "The time is up, and the robot has kept up.")


@task.part
def ends_a_bad_run(answer: Any) -> None:
    for gap in (varied(37.0, 36, 60), varied(13.0, 5, 14)):
        _rules(answer, 1, gap, None, "The robot has 2 seconds to get into place.")
        _rules(answer, 3, gap, "lost the leader", "The miss is over 10 cm.")
        _rules(answer, 10, gap, "lost the leader", "Test for failure first.")


leader = Exercise(
    "06c.3",
    "Follow my leader",
    points=5,
    hints=(
        "The error is `seen.sonar_cm - 25`. Give both wheels a duty in proportion to it.",
        "A wheel needs a duty of about 0.3 to start, and 0.5 to keep up. What gain gives that for "
        "an error of 5 cm?",
    ),
)


def _referee(truth: Any, memory: dict[str, Any]) -> tuple[float, str | None]:
    miss = truth.ahead_cm - 25
    if truth.t_s > 2 and abs(miss) > 10:
        return 0, "too far" if miss > 0 else "too close"
    return 0, "success" if truth.time_up else None


def _keeps_up(answer: Any, wall: Wall, advice: str) -> None:
    require(callable(answer), "Check the function itself, with no brackets after its name.")
    answer(SimpleNamespace(t_s=0.0, sonar_cm=40.0), {})  # so that a blank answer is known as one
    result = evaluate(answer, Drive(wall, task=_referee), 20, int(seeded(0).integers(10**6)))
    require(result.success_rate >= 0.8, f"{result}. {advice}")


@leader.part
def comes_up_to_a_still_wall(answer: Any) -> None:
    advice = "Before a still wall 40 cm away, drive until the sonar reads 25, and stay there."
    _keeps_up(answer, Wall([(0, 40), (10, 40)]), advice)


@leader.part
def follows_a_moving_wall(answer: Any) -> None:
    advice = "To keep up with a moving wall, it must reverse too, and get past the dead zone."
    advice += " Does it rush forward when an echo is lost?"
    _keeps_up(answer, Wall([(2, 35), (5, 50), (6, 50), (10, 30)]), advice)
