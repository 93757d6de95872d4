"""The convnet that tells a ball from a cone in lesson 09: filters, max pooling and a score."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad

from course_lib.arguments import seed_of, whole
from course_lib.lessons import network
from course_lib.refusals import InputError

__all__ = ["accuracy", "filter_pictures", "fit", "predict", "training"]

FILTERS, FILTER_SIZE, BATCH, STEPS, RATE = 12, 5, 16, 100, 0.03
Convnet = tuple[Any, Any]  # the layer of filters, and the dense layer that gives the score
Augment = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def _features(filters: Any, images: np.ndarray) -> Any:
    images = np.asarray(images, np.float32)
    if images.ndim != 3 or not images.size or not np.isfinite(images).all():
        raise InputError("Give finite images of shape (count, height, width). For one, [image].")
    totals = network.convolve(filters, 2 * images[..., None] - 1)
    # Pooling first gives the same features as a ReLU first, from far fewer numbers.
    return network.relu(anp.max(totals, axis=(1, 2)))


def _scores(convnet: Convnet, images: np.ndarray) -> Any:
    filters, last_layer = convnet
    return network.forward([last_layer], _features(filters, images))


def _loss(convnet: Convnet, images: np.ndarray, labels: np.ndarray) -> Any:
    return network.cross_entropy(_scores(convnet, images), labels)


def training(
    images: np.ndarray,
    labels: np.ndarray,
    seed: int = 0,
    augment: Augment | None = None,
    steps: int = STEPS,
) -> Iterator[Convnet]:
    """The convnet after each step of Adam. `augment(images, rng)` alters each mini-batch."""
    images, labels, steps = np.asarray(images), np.asarray(labels), whole("steps", steps, 1, 10**5)
    if images.ndim != 3 or not images.size or labels.shape != images.shape[:1]:
        raise InputError("Give images of shape (count, height, width), and one label for each.")
    rng, adam = np.random.default_rng(seed_of(seed)), network.Adam(RATE)
    convnet = (
        network.initial_filters(FILTER_SIZE, 1, FILTERS, rng, np.float32),
        network.initial_layers([FILTERS, 1], rng, np.float32)[0],
    )
    for step in range(steps):
        adam.rate = RATE * min(1, 2 * (1 - step / steps))  # smaller steps at the end, to settle
        batch = rng.integers(len(labels), size=BATCH)
        shown = augment(images[batch], rng) if augment else images[batch]
        if np.shape(shown) != (BATCH, *images.shape[1:]):
            raise InputError("augment must return a stack of the shape that it was given.")
        convnet = adam.step(convnet, grad(_loss)(convnet, shown, labels[batch]))
        yield convnet


def fit(
    images: np.ndarray,
    labels: np.ndarray,
    seed: int = 0,
    augment: Augment | None = None,
    steps: int = STEPS,
) -> Convnet:
    """The convnet at the end of `training`."""
    *_, convnet = training(images, labels, seed, augment, steps)
    return convnet


def predict(convnet: Convnet, images: np.ndarray) -> np.ndarray:
    """A label for each image: 0 or 1."""
    return (_scores(convnet, images)[:, 0] > 0).astype(int)


def accuracy(convnet: Convnet, test: tuple[np.ndarray, np.ndarray]) -> float:
    """The percentage of (images, labels) that it gets right."""
    images, labels = test
    return 100 * float(np.mean(predict(convnet, images) == labels))


def filter_pictures(convnet: Convnet, test: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """The filters as images, with a weight of 0 mid-grey.

    The first is the one that does most to score the test's cones above its balls.
    """
    (filters, (votes, _)), (images, labels) = convnet, test
    features = _features(filters, images)
    gap = votes[:, 0] * (features[labels == 1].mean(axis=0) - features[labels == 0].mean(axis=0))
    weights = filters[0][:, :, 0].transpose(2, 0, 1)[np.argsort(-gap)]
    return 0.5 + 0.5 * weights / np.abs(weights).max(axis=(1, 2), keepdims=True)
