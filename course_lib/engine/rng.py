"""A small random generator (Mulberry32) that gives the same numbers compiled or not."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

MASK = 0xFFFFFFFF
TRAINING, TESTING = 0, 1  # separate streams, so a test never meets a training robot or room


class Rng:
    def __init__(self, state: int = 0) -> None:
        self.state = state


@lru_cache(maxsize=256)
def stream(seed: int, purpose: int) -> int:
    return int(np.random.SeedSequence([seed, purpose]).generate_state(1)[0])


def bits(rng: Rng) -> int:
    rng.state = (rng.state + 0x6D2B79F5) & MASK
    z = rng.state
    z = ((z ^ (z >> 15)) * (z | 1)) & MASK
    z ^= (z + (z ^ (z >> 7)) * (z | 61)) & MASK
    return z ^ (z >> 14)


def reseed(rng: Rng, seed: int, episode: int) -> None:
    """Give each episode random numbers of its own, so any one can be replayed alone."""
    rng.state = (seed + episode * 0x9E3779B1) & MASK
    rng.state = bits(rng)


def uniform(rng: Rng) -> float:
    return bits(rng) / 4294967296.0


def below(rng: Rng, count: int) -> int:
    return (bits(rng) * count) >> 32


def within(rng: Rng, limit: float) -> float:
    return limit * (2 * uniform(rng) - 1)


def normal(rng: Rng) -> float:
    return math.sqrt(-2 * math.log(1 - uniform(rng))) * math.cos(2 * math.pi * uniform(rng))
