"""Runs before a lesson's first cell: every seed then gives other random numbers.

The library turns each seed into a stream through these two NumPy functions, and so do the lessons.
Named things stay as they are: the rooms of `Maze.room`, and the faults of a mystery robot.
"""

import numpy as np


def use_stream(number):
    sequence, generator = np.random.SeedSequence, np.random.default_rng

    def moved(seed):
        is_numbers = isinstance(seed, int | np.integer | list | tuple | np.ndarray)
        return [number, *map(int, np.ravel(seed))] if is_numbers else seed

    np.random.SeedSequence = lambda seed=None: sequence(moved(seed))
    np.random.default_rng = lambda seed=None: generator(moved(seed))
