"""A drone that moves only up and down, for lessons 07 and 10b. Speeds are positive downwards."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from course_lib.arguments import number, seed_of, whole
from course_lib.refusals import InputError

STEP_S = 0.04
MAX_STEPS = 125
SOFT_M_S = 0.75
CEILING_M = 4.0
START_M = (2.0, 3.0)
HISTORY = 8  # steps that an estimator sees
_LIMITS = {"gravity": (1, 25), "mass": (0.1, 10), "drag": (0, 2), "latency": (0, 0.4)}


@dataclass(frozen=True, eq=False)
class Drone:
    """The simulator parameters. Each is a number, or an array with one for each drone."""

    gravity: Any = 9.8  # m/s²
    mass: Any = 1.0  # kg
    drag: Any = 0.3  # newtons for each m/s
    latency: Any = 0.0  # seconds from a command to its thrust

    def __post_init__(self) -> None:
        sizes = set()
        for name, (low, high) in _LIMITS.items():
            values = np.asarray(getattr(self, name))
            if values.dtype.kind not in "iuf" or values.ndim > 1 or not values.size:
                raise InputError(f"{name} must be a number, or an array with one for each drone.")
            for value in (values.min(), values.max()):
                number(f"{name} (in {_UNITS[name]})", float(value), low, high)
            sizes.add(values.size)
        if len(sizes - {1}) > 1:
            raise InputError(f"A fleet's arrays must be equally long, not {sorted(sizes - {1})}.")

    def but(self, **changes: Any) -> Drone:
        return replace(self, **changes)

    def columns(self, count: int) -> tuple[np.ndarray, ...]:
        """Gravity, mass, drag and latency for `count` flights, taking the drones in turn."""
        values = (np.atleast_1d(getattr(self, field.name)).astype(float) for field in fields(self))
        return tuple(each[np.arange(count) % len(each)] for each in values)


_UNITS = {"gravity": "m/s²", "mass": "kg", "drag": "N per m/s", "latency": "seconds"}


def as_drone(drones: Any) -> Drone:
    if not isinstance(drones, Drone):
        raise InputError(f"Expected a Drone, such as Drone(mass=1.2), not {drones!r:.60}.")
    return drones


def acceleration(speed: Any, thrust: Any, gravity: Any, mass: Any, drag: Any) -> Any:
    """Newton's law. It takes arrays here, and numbers in the compiled training loop."""
    return gravity - (thrust + drag * speed) / mass


@dataclass(frozen=True, eq=False, repr=False)
class Flights:
    """The first five have a row for each step and a column for each flight."""

    heights: np.ndarray
    speeds: np.ndarray
    thrusts: np.ndarray  # as commanded
    felt: np.ndarray  # by an accelerometer: every force but gravity, over the mass, with noise
    told: np.ndarray  # the mass that the policy was given, or NaN
    steps: np.ndarray
    impact: np.ndarray  # speed at touchdown, or NaN if it never came down

    @property
    def landed(self) -> np.ndarray:
        return np.asarray(self.impact < SOFT_M_S)

    @property
    def crashed(self) -> np.ndarray:
        return np.asarray(self.impact >= SOFT_M_S)

    @property
    def success(self) -> float:
        """Soft landings, in percent."""
        return 100 * float(self.landed.mean())

    @property
    def seconds(self) -> float:
        """The mean length of a flight, however it ended."""
        return STEP_S * float(self.steps.mean())

    def histories(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A row for every step flown: the thrusts and felt before it, and its flight's number."""
        step, flight = np.nonzero(np.arange(len(self.thrusts))[:, None] < self.steps)
        rows = step[:, None] - 1 - np.arange(HISTORY)
        thrusts, felt = (
            np.where(rows >= 0, log[rows.clip(min=0), flight[:, None]], 0.0)
            for log in (self.thrusts, self.felt)
        )
        return thrusts, felt, flight

    def __repr__(self) -> str:
        return (
            f"{self.success:.0f}% landed softly, {self.crashed.mean():.0%} crashed, "
            f"in {self.seconds:.1f} s on average ({len(self.steps)} simulated flights)"
        )


def fly(
    policy: Callable[..., Any],
    drones: Drone,
    count: int = 500,
    seed: int = 0,
    *,
    mass: Any = None,
    noise: float = 1.0,
) -> Flights:
    """Drop `count` drones from rest. `policy(heights, speeds)` gives their thrusts in newtons.

    With `mass`, the policy is given a third argument. That is `mass` itself or, if it is a
    function, `mass(thrusts, felt)` of the last HISTORY steps: a row a drone, newest first, and
    zeros before the start. `noise` is the accelerometer's standard deviation, in m/s².
    """
    if not callable(policy):
        raise InputError(f"policy must be a trained pilot or a function, not {policy!r:.60}.")
    count, noise = whole("count", count, 1, 20_000), number("noise", noise, 0, 100)
    gravity, true_mass, drag, latency = as_drone(drones).columns(count)
    if not (mass is None or callable(mass)):
        mass = Drone(mass=mass).columns(count)[1]
    rng, each = np.random.default_rng(seed_of(seed)), np.arange(count)
    height, speed = rng.uniform(*START_M, count), np.zeros(count)
    late, share = (latency // STEP_S).astype(int), latency % STEP_S / STEP_S
    before = max(HISTORY, late.max() + 1)  # rows of silence ahead of the first step
    thrusts, felt = np.zeros((2, before + MAX_STEPS + 1, count))
    heights, speeds, told = np.full((3, MAX_STEPS + 1, count), np.nan)
    steps, impact, flying = np.zeros(count, int), np.full(count, np.nan), np.ones(count, bool)
    for step in range(MAX_STEPS + 1):
        heights[step], speeds[step], now = height, speed, before + step
        if step == MAX_STEPS or not flying.any():
            break
        if mass is not None:
            recent = (log[now - HISTORY : now][::-1].T.copy() for log in (thrusts, felt))
            told[step] = _one_each("mass", mass(*recent) if callable(mass) else mass, count)
        seen = (height, speed) if mass is None else (height, speed, told[step])
        thrusts[now] = _one_each("policy", policy(*map(np.copy, seen)), count).clip(min=0)
        thrust = (1 - share) * thrusts[now - late, each] + share * thrusts[now - late - 1, each]
        change = acceleration(speed, thrust, gravity, true_mass, drag)
        felt[now] = gravity - change + (rng.normal(0, noise, count) if mass is not None else 0)
        after = height - (speed + change * STEP_S / 2) * STEP_S
        down = flying & (after <= 0)
        impact[down] = np.sqrt(np.abs(speed**2 + 2 * change * height))[down]
        speed = np.where(down, impact, speed + flying * change * STEP_S)
        height = np.where(flying, after.clip(min=0), height)
        steps += flying
        flying &= ~down
    flown, logged = slice(step + 1), slice(before, before + step + 1)
    return Flights(
        heights[flown], speeds[flown], thrusts[logged], felt[logged], told[flown], steps, impact
    )


def _one_each(name: str, values: Any, count: int) -> np.ndarray:
    values = np.asarray(values)
    fits = values.dtype.kind in "iuf" and values.shape in ((), (count,))
    if not fits or not np.isfinite(values).all():
        raise InputError(f"{name} must return a finite number for each drone, not {values!r:.60}.")
    return np.asarray(values, float)
