"""A Q-table that lands the drone, and the compiled Q-learning that fills it in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.arguments import number, seed_of, whole
from course_lib.engine import Kernel, pack
from course_lib.lessons.drone import (
    CEILING_M,
    MAX_STEPS,
    SOFT_M_S,
    STEP_S,
    Drone,
    acceleration,
    as_drone,
)
from course_lib.refusals import InputError

HEIGHTS, SPEEDS = 20, 24  # bands
TOP_M, SLOWEST_M_S, SPEED_BAND_M_S = 3.0, -0.75, 0.25
THRUSTS = (0.0, 8.5, 17.0)  # newtons
LANDING, CRASH, STEP_COST = 100.0, -100.0, 1.0
GAMMA, EPSILON = 0.99, 0.05
_MODULUS = 2**31 - 1


def _height_band(height: Any) -> Any:
    """Square roots make the bands finest near the ground."""
    return np.minimum(HEIGHTS * np.sqrt(height / TOP_M), HEIGHTS - 1)


def _speed_band(speed: Any) -> Any:
    return np.minimum(np.maximum((speed - SLOWEST_M_S) / SPEED_BAND_M_S, 0), SPEEDS - 1)


@dataclass(frozen=True, eq=False, repr=False)
class Pilot:
    """Call it for the greedy thrust. It has no safety rule, and it never gives up."""

    values: np.ndarray  # by mass band, height band, speed band and action
    visits: np.ndarray
    thrusts: np.ndarray
    mass_edges: np.ndarray  # between the mass bands; empty if it does not take the mass

    def state(self, height: Any, speed: Any, mass: Any = None) -> tuple[Any, Any, Any]:
        if (mass is None) == bool(len(self.mass_edges)):
            raise InputError(
                "This pilot takes the mass as an input. Give it one, as fly(..., mass=1.0)."
                if mass is None
                else "This pilot was trained without mass_edges, so it cannot use a mass."
            )
        band = 0 if mass is None else np.searchsorted(self.mass_edges, mass)
        height, speed = np.maximum(height, 0), np.asarray(speed)
        return band, _height_band(height).astype(int), _speed_band(speed).astype(int)

    def __call__(self, height: Any, speed: Any, mass: Any = None) -> Any:
        return self.thrusts[self.values[self.state(height, speed, mass)].argmax(axis=-1)]

    def __repr__(self) -> str:
        return f"<a pilot with {self.visits.size} states and {len(self.thrusts)} thrusts>"


@dataclass
class _Learner:
    random: int = 1
    soft_m_s: float = SOFT_M_S


def _uniform(learner: Any) -> float:
    """Park and Miller's generator, which gives the same numbers compiled or not."""
    learner.random = learner.random * 48271 % _MODULUS
    return float(learner.random / _MODULUS)


def _greedy(values: Any, band: int, row: int, col: int) -> int:
    best = 0
    for action in range(1, values.shape[3]):
        if values[band, row, col, action] > values[band, row, col, best]:
            best = action
    return best


def _learn(learner: Any, episodes: Any, values: Any, visits: Any, thrusts: Any, sent: Any) -> None:
    gravity, mass, drag, latency, bands, alphas = episodes
    for episode in range(len(alphas)):
        # Exploring starts: any height and any speed, so that no state goes unvisited.
        height = TOP_M * _uniform(learner) ** 2
        speed = SLOWEST_M_S + SPEEDS * SPEED_BAND_M_S * _uniform(learner)
        late, share = int(latency[episode] // STEP_S), latency[episode] % STEP_S / STEP_S
        band, row, col = bands[episode], int(_height_band(height)), int(_speed_band(speed))
        for step in range(MAX_STEPS):
            action = _greedy(values, band, row, col)
            if step == 0 or _uniform(learner) < EPSILON:
                action = int(_uniform(learner) * len(thrusts))
            sent[step] = thrusts[action]
            thrust = (1 - share) * sent[max(step - late, 0)] + share * sent[max(step - late - 1, 0)]
            change = acceleration(speed, thrust, gravity[episode], mass[episode], drag[episode])
            after = height - (speed + change * STEP_S / 2) * STEP_S
            taken = (band, row, col, action)
            visits[band, row, col] += 1
            if after <= 0:
                soft = speed**2 + 2 * change * height < learner.soft_m_s**2
                target = LANDING if soft else CRASH
            elif after > CEILING_M:
                target = CRASH
            else:
                height, speed = after, speed + change * STEP_S
                row, col = int(_height_band(height)), int(_speed_band(speed))
                best = values[band, row, col, _greedy(values, band, row, col)]
                target = GAMMA * best - STEP_COST
            values[taken] += alphas[episode] * (target - values[taken])
            if not 0 < after <= CEILING_M:
                break


def _rising(name: str, values: Any, fewest: int) -> np.ndarray:
    array = np.asarray(values)
    fits = array.dtype.kind in "iuf" and array.ndim == 1 and fewest <= len(array) <= 50
    if not fits or not np.isfinite(array).all() or (np.diff(array) <= 0).any() or (array < 0).any():
        raise InputError(f"{name} must be {fewest} to 50 rising numbers, none of them negative.")
    return np.array(array, float)


def train_pilot(
    drones: Drone,
    episodes: int = 40_000,
    seed: int = 0,
    *,
    start: Pilot | None = None,
    alpha: float = 0.2,
    alpha_end: float = 0.005,
    soft_m_s: float = SOFT_M_S,
    thrusts: Sequence[float] = THRUSTS,
    mass_edges: Sequence[float] = (),
) -> Pilot:
    """Q-learning, with the next of `drones` in each episode.

    `start` is a pilot to carry on from, whose thrusts and edges are kept. `soft_m_s` is the
    touchdown speed that training rewards. With `mass_edges`, the true mass is part of the state.
    """
    episodes = whole("episodes", episodes, 1, 2_000_000)
    alphas = np.linspace(
        number("alpha", alpha, 0, 1), number("alpha_end", alpha_end, 0, 1), episodes
    )
    if start is None:
        levels, edges = _rising("thrusts", thrusts, 2), _rising("mass_edges", mass_edges, 0)
        shape = (len(edges) + 1, HEIGHTS, SPEEDS)
        start = Pilot(np.zeros((*shape, len(levels))), np.zeros(shape, np.int64), levels, edges)
    elif not isinstance(start, Pilot):
        raise InputError(f"start must be a pilot from train_pilot, not {start!r:.60}.")
    pilot = Pilot(start.values.copy(), start.visits.copy(), start.thrusts, start.mass_edges)
    columns = as_drone(drones).columns(episodes)
    pools = (*columns, np.searchsorted(pilot.mass_edges, columns[1]), alphas)
    first = int(np.random.default_rng(seed_of(seed)).integers(1, _MODULUS))
    learner = pack([_Learner(first, number("soft_m_s", soft_m_s, 0.01, 10))])
    Kernel(_learn, (), learner, pools)(
        pilot.values, pilot.visits, pilot.thrusts, np.zeros(MAX_STEPS)
    )
    return pilot
