"""A dense network that is quick to train, for lesson 09's exercises and their checks."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from course_lib.arguments import seed_of
from course_lib.refusals import InputError

__all__ = ["score"]

DETECTORS, BATCH, STEPS, RATE = 32, 32, 1000, 0.2


def _flatten(images: np.ndarray) -> np.ndarray:
    return np.reshape(images, (len(images), -1)) - 0.5


def score(
    images: np.ndarray,
    labels: np.ndarray,
    tests: Iterable[tuple[np.ndarray, np.ndarray]],
    seed: int = 0,
    augment: Callable[[np.ndarray, np.random.Generator], np.ndarray] | None = None,
) -> list[float]:
    """Train one network, and return the percentage that it gets right on each (images, labels)."""
    images, labels = np.asarray(images, float), np.asarray(labels)
    if images.ndim != 3 or not images.size or labels.shape != images.shape[:1]:
        raise InputError("Give images of shape (count, height, width), and one label for each.")
    rng = np.random.default_rng(seed_of(seed))
    weights = rng.normal(0, 0.01, (images[0].size, DETECTORS))
    bias, votes = np.zeros(DETECTORS), rng.normal(0, 0.2, DETECTORS)
    for _ in range(STEPS):
        batch = rng.integers(len(labels), size=BATCH)
        shown = augment(images[batch], rng) if augment else images[batch]
        if np.shape(shown) != (BATCH, *images.shape[1:]):
            raise InputError("augment must return a stack of the shape that it was given.")
        pixels = _flatten(shown)
        activity = np.maximum(pixels @ weights + bias, 0)
        chance = (
            1 + np.tanh(activity @ votes / 2)
        ) / 2  # the sigmoid, in a form that cannot overflow
        error = (chance - labels[batch]) / BATCH
        blame = np.outer(error, votes) * (activity > 0)
        votes -= RATE * error @ activity
        weights -= RATE * pixels.T @ blame
        bias -= RATE * blame.sum(axis=0)
    return [
        100 * float(np.mean((np.maximum(_flatten(x) @ weights + bias, 0) @ votes > 0) == y))
        for x, y in tests
    ]
