"""Checks for exercises 10b."""

from typing import Any

import numpy as np

from course_lib.grading import Exercise, plain, require, seeded, varied

mass = Exercise(
    "10b.1",
    "Weigh the load",
    points=5,
    hints=(
        "Plot acceleration against force. What is the slope, and which readings show it best?",
        "Old readings belong to old loads, and readings with no force say nothing about mass.",
        "Keep the last 20 or so readings with the motor on, and fit one slope to them. "
        "`np.linalg.lstsq` wants the forces as a column, which `[:, None]` makes.",
    ),
)


def _weighs(answer: Any, advice: str, *, changed: bool, coasting: int) -> None:
    rng, errors = seeded(1), []
    for _ in range(60):
        old, new = rng.permutation([rng.uniform(20, 30), rng.uniform(45, 60)])
        masses = np.repeat([old if changed else new, new], [90, 30 + coasting])
        forces = np.append(rng.uniform(-80, 80, 120), np.zeros(coasting))
        accelerations = forces / masses + rng.normal(0, 0.1, len(forces))
        with np.errstate(all="ignore"):
            found = answer(forces, accelerations)
        require(not (isinstance(found, float) and not np.isfinite(found)), advice)
        errors.append(plain(found, float) / new - 1)
    error = np.sqrt(np.mean(np.square(errors)))
    require(error <= 0.07, f"The typical error is {error:.0%}, and should be within 7%. {advice}")


@mass.part
def sees_through_the_noise(answer: Any) -> None:
    advice = "Combine many readings, and beware of dividing by an acceleration near zero."
    _weighs(answer, advice, changed=False, coasting=0)


@mass.part
def follows_a_change(answer: Any) -> None:
    advice = "Here the load changed 30 readings ago, so older ones mislead."
    _weighs(answer, advice, changed=True, coasting=0)


@mass.part
def remembers_while_coasting(answer: Any) -> None:
    advice = "Here the cart has been coasting for a while, which says nothing about its mass."
    _weighs(answer, advice, changed=True, coasting=50)


current = Exercise(
    "10b.2",
    "Feel the current",
    points=5,
    hints=(
        "Choose many currents yourself, and simulate each: those are examples with answers.",
        "In still water the sensors do not read 0. Subtract what they do read before you fit.",
        "Fit one weight for each sensor, all together, with `np.linalg.lstsq`.",
    ),
)


def _feels(answer: Any, scales: Any, waves: Any, noise: Any, advice: str) -> None:
    rng, calls, afloat = seeded(2), 0, False
    still = np.array([4.0, -2.0, 7.0, 1.0, 3.0, -5.0]) + varied(0.0, 2.0, 6.0)

    def readings(flow: float) -> np.ndarray:
        swell = rng.normal() * np.array(waves)
        return np.asarray(still + flow * np.array(scales) + swell + rng.normal(0, noise, 6))

    def simulate(flow: Any) -> np.ndarray:
        nonlocal calls
        calls += 1
        require(not afloat, "The ferry has no simulator. Do the fitting before you return.")
        require(calls <= 2000, "This calls the simulator more than 2,000 times.")
        return readings(plain(flow, float))

    estimator = answer(simulate)
    require(callable(estimator), "Return a function: its name, with no brackets after it.")
    afloat = True
    misses = [plain(estimator(readings(flow)), float) - flow for flow in np.linspace(-1, 1, 200)]
    error = np.sqrt(np.mean(np.square(misses)))
    require(error <= 0.1, f"The typical error is {error:.2f} m/s, and should be 0.1. {advice}")


@current.part
def finds_the_scales_and_offsets(answer: Any) -> None:
    advice = "There were no waves in this test. Do you allow for the readings in still water?"
    _feels(answer, [2, -1, 3.5, 0.5, 1.5, -2.5], [0] * 6, 0.1, advice)


@current.part
def cancels_the_waves(answer: Any) -> None:
    advice = "With waves, no sensor is good enough by itself. Fit all six together."
    noise = [0.1, 0.05, 2, 0.1, 3, 0.1]
    _feels(answer, [2, 0, -1, 1.5, 0.5, 0], [1, 1, 0, 0.8, 0, 0], noise, advice)


thrower = Exercise(
    "10b.3",
    "Throw any parcel",
    points=6,
    hints=(
        "For one mass, try many pushes and keep the one that lands nearest to 3 m.",
        "Do that for about 20 masses before you return, and keep the best pushes in a list.",
        "`np.interp(mass, masses, best_pushes)` fills in between the masses that you tried.",
    ),
)


def _throws(answer: Any, arm_kg: float, power: float, advice: str) -> None:
    calls, deployed, arm_kg = 0, False, varied(arm_kg, 0.7 * arm_kg, 0.9 * arm_kg)

    def distance(push: float, kg: float) -> float:
        return float((0.2 * push / (arm_kg + 4 * (kg / 4) ** power)) ** 2 / 9.8)

    def throw(push: Any, kg: Any) -> float:
        nonlocal calls
        calls += 1
        require(not deployed, "The arm has no simulator. Do the searching before you return.")
        require(calls <= 10_000, "This calls the simulator more than 10,000 times.")
        return distance(plain(push, float), plain(kg, float))

    policy = answer(throw)
    require(callable(policy), "Return a function: its name, with no brackets after it.")
    deployed = True
    parcels = seeded(3).uniform(0.2, 4, 200).tolist()
    thrown = {kg: distance(plain(policy(kg), float), kg) for kg in parcels}
    worst = max(thrown, key=lambda kg: abs(thrown[kg] - 3))
    require(
        abs(thrown[worst] - 3) <= 0.2,
        f"A parcel of {worst:.2f} kg flies {thrown[worst]:.2f} m. {advice}",
    )


@thrower.part
def suits_the_push_to_the_mass(answer: Any) -> None:
    _throws(answer, 1.0, 1, "Each mass needs its own push, even between the masses that you tried.")


@thrower.part
def assumes_no_formula(answer: Any) -> None:
    _throws(answer, 1.5, 2, "On this arm, the best push does not rise in a straight line.")
