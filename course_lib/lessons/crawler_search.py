"""Black-box searches for lesson 11c's race. Each runs one search for every start, side by side.

`score` takes a stack of gaits and gives a number for each, and more is better. A search returns
each start's best gait, and its best score so far after each run, as [start, run].
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from cmaes import CMA

from course_lib.arguments import number, seed_of, whole

Score = Callable[[np.ndarray], np.ndarray]


def guess(
    score: Score, starts: np.ndarray, runs: int, spread: float = 2.0, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Independent random gaits, which learn nothing from each other."""
    spread, rng = number("spread", spread, 1e-6, 100), np.random.default_rng(seed_of(seed))
    shape = (whole("runs", runs, 1, 10_000), *np.shape(starts)[1:])
    tried = np.array([start + rng.normal(0, spread, shape) for start in starts])
    return _best(tried, np.array([score(own) for own in tried]))


def cma_es(
    score: Score,
    starts: np.ndarray,
    runs: int,
    spread: float = 2.0,
    population: int = 6,
    seed: int = 0,
) -> tuple[np.ndarray, np.ndarray]:
    """The covariance matrix adaptation evolution strategy. It runs only whole generations."""
    population = whole("population", population, 4, 1000)
    generations = whole("runs", runs, population, 100_000) // population
    spread, rng = number("spread", spread, 1e-6, 100), np.random.default_rng(seed_of(seed))
    searches = [
        CMA(np.ravel(start), spread, seed=int(rng.integers(2**32)), population_size=population)
        for start in np.array(starts, float)
    ]
    gaits, scores = [], []
    for _ in range(generations):
        clouds = np.array([[search.ask() for _ in range(population)] for search in searches])
        gaits.append(clouds.reshape(len(starts), population, *np.shape(starts)[1:]))
        scores.append(score(gaits[-1]))
        for search, cloud, own in zip(searches, clouds, scores[-1], strict=True):
            search.tell(list(zip(cloud, -own, strict=True)))  # it seeks the lowest value
    return _best(np.concatenate(gaits, axis=1), np.concatenate(scores, axis=1))


def _best(tried: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    best = tried[np.arange(len(tried)), scores.argmax(axis=1)]
    return best, np.maximum.accumulate(scores, axis=1)
