"""Checks for exercises 05b."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, varied

stopping = Exercise(
    "05b.1",
    "Stop a warehouse cart",
    points=3,
    hints=(
        "The stopping force is the smaller of what the brakes give and what the floor allows.",
        "The floor allows mu times the weight, and the weight is mass times 9.8.",
        "Find the time to stop from the acceleration. The mean speed meanwhile is half of `speed`.",
    ),
)


def _metres(answer: Any, mass: float, speed: float, brakes: float, mu: float) -> float:
    load, faster = varied(1, 2, 20), varied(1.0, 1.0, 2.0)
    return float(plain(answer(load * mass, faster * speed, load * brakes, mu), float)) / faster**2


@stopping.part
def brakes_on_a_good_floor(answer: Any) -> None:
    metres = _metres(answer, 50.0, 3.0, 100.0, 0.8)
    require(abs(metres - 4.5) > 0.05, "It does not keep its full speed while it slows down.")
    require(abs(metres - 2.25) < 0.05, "100 N takes 2 m/s off a 50 kg cart in each second.")


@stopping.part
def a_load_takes_longer(answer: Any) -> None:
    empty, loaded = (_metres(answer, mass, 1.5, 60.0, 0.7) for mass in (40.0, 120.0))
    require(
        empty > 0 and abs(loaded / empty - 3) < 0.1,
        "With plenty of grip, three times the mass should go three times as far.",
    )


@stopping.part
def slides_on_a_wet_floor(answer: Any) -> None:
    for mass in (30.0, 90.0):
        require(
            abs(_metres(answer, mass, 1.4, 400.0, 0.1) - 1) < 0.03,
            "Here the tyres slide. The force cannot exceed mu times the weight, in newtons.",
        )


winch = Exercise(
    "05b.2",
    "Drive a winch in either decay",
    points=4,
    hints=(
        "At a steady speed the forces balance. The load always pulls back, as friction does.",
        "In slow decay, duty * push = damping * speed + friction + load. In fast decay, the "
        "damping is multiplied by the duty too.",
        "In fast decay you divide by push - damping * speed. What if that is zero or negative?",
    ),
)
MOTORS = ((20.0, 50.0, 2.0), (8.0, 10.0, 0.5))  # push, damping and friction


def _lifts_as_asked(answer: Any, decay: str, load: float) -> bool:
    """Put each duty back into the motor's equation, and see what force is left over."""
    for push, damping, friction in MOTORS:
        for speed in (varied(0.05, 0.03, 0.1), varied(0.2, 0.1, 0.2)):
            duty = plain(answer(speed, load, decay, push, damping, friction), float)
            closed = duty if decay == "fast" else 1
            if abs(duty * push - closed * damping * speed - friction - load) > 0.02:
                return False
    return True


@winch.part
def in_slow_decay(answer: Any) -> None:
    require(_lifts_as_asked(answer, "slow", 0.0), "In slow decay, the forces do not balance.")
    require(_lifts_as_asked(answer, "slow", 3.0), "The motor must also hold up the load.")


@winch.part
def in_fast_decay(answer: Any) -> None:
    require(_lifts_as_asked(answer, "fast", 0.0), "In fast decay, damping acts only in the pulses.")


@winch.part
def with_a_load_in_fast_decay(answer: Any) -> None:
    require(_lifts_as_asked(answer, "fast", 3.0), "The load pulls between the pulses too.")


@winch.part
def saturates(answer: Any) -> None:
    for decay in ("slow", "fast"):
        for speed in (0.35, 0.6, 0.4):
            duty = plain(answer(speed, 3.0, decay, *MOTORS[0]), float)
            require(duty == 1, f"{speed} m/s is out of reach in {decay} decay, so return 1.")
    require(_lifts_as_asked(answer, "slow", 1.0), "Return 1 only when the speed is out of reach.")


bounce = Exercise(
    "05b.3",
    "Write a contact of your own",
    points=8,
    hints=(
        "Add up the forces, divide by the mass, change the speed, and then change the height.",
        "While the height is negative, the spring pushes up by -stiffness * height, and the damper "
        "adds -damping * speed.",
        "Pass the floor's whole force through max(..., 0), so that it never pulls.",
    ),
)
DT = 0.0002


def _step(answer: Any, *state: float) -> tuple[float, float]:
    # A heavier foot on a spring and a damper that are as much stronger moves in the same way.
    foot = [varied(1.0, 0.5, 3.0) * value for value in state[2:]]
    pair = plain(answer(*state[:2], *foot, DT), np.ndarray)
    require(pair.shape == (2,), "Return two numbers: the new height and the new speed.")
    return float(pair[0]), float(pair[1])


def _after(answer: Any, steps: int, height: float, speed: float, *foot: float) -> tuple[float, ...]:
    for _ in range(steps):
        height, speed = _step(answer, height, speed, *foot)
    return height, speed


@bounce.part
def falls_freely(answer: Any) -> None:
    for mass in (0.5, 4.0):
        require(
            np.allclose(
                _after(answer, 500, 1.0, 0.0, mass, 2000.0, 30.0), (0.951, -0.98), atol=0.005
            ),
            "In the air, any mass should speed up downwards at 9.8 m/s², and move at its speed.",
        )


@bounce.part
def rests_on_the_floor(answer: Any) -> None:
    height, _ = _after(answer, 2000, 0.0, 0.0, 2.0, 4000.0, 150.0)
    require(
        abs(height + 0.0049) < 0.0002,
        "At rest, it should sink until the spring's push equals its weight.",
    )


@bounce.part
def damping_sets_the_bounce(answer: Any) -> None:
    lively, dull = (_after(answer, 200, 0.0, -5.0, 2.0, 20_000.0, c)[1] for c in (0.0, 80.0))
    require(4.7 < lively < 5.3, "With no damping, it should leave about as fast as it arrived.")
    require(2.2 < dull < 2.9, "The damper should resist both sinking and rising.")


@bounce.part
def the_floor_never_pulls(answer: Any) -> None:
    _, sinking = _step(answer, -0.001, -2.0, 1.0, 1000.0, 100.0)
    require(sinking > -1.97, "The floor should push hard on a foot that is sinking fast.")
    _, rising = _step(answer, -0.001, 2.0, 1.0, 1000.0, 100.0)
    require(
        abs((rising - 2) / DT + 9.8) < 0.1,
        "A floor cannot pull, so a foot that is leaving it fast should feel only its weight.",
    )
