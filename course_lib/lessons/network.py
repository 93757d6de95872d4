"""The pieces of a small neural network, written so that autograd can find their gradients.

A layer is a pair, (weights, bias). A stack of images has the shape (count, height, width,
channels). Every piece keeps the precision of its inputs, so float32 can be used for speed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive
from numpy.lib.stride_tricks import sliding_window_view

from course_lib.arguments import number, whole
from course_lib.refusals import InputError

__all__ = [
    "Adam",
    "convolve",
    "cross_entropy",
    "forward",
    "initial_filters",
    "initial_layers",
    "relu",
    "sigmoid",
]

Array = Any  # a NumPy array, or autograd's stand-in for one while it finds a gradient
Layer = tuple[Array, Array]


def _random_layer(shape: tuple[int, ...], rng: np.random.Generator, dtype: Any) -> Layer:
    shape = tuple(whole("Each size", size, 1, 100_000) for size in shape)
    # This spread keeps the totals about the same size from one ReLU layer to the next.
    spread = np.sqrt(2 / np.prod(shape[:-1]))
    return rng.normal(0, spread, shape).astype(dtype), np.zeros(shape[-1], dtype)


def initial_layers(
    sizes: Sequence[int], rng: np.random.Generator, dtype: Any = float
) -> list[Layer]:
    """Random dense layers. `sizes` counts the inputs, each layer's hidden units and the outputs."""
    if len(sizes) < 2:
        raise InputError("sizes needs the inputs and the outputs at least, such as [2, 8, 1].")
    return [_random_layer(shape, rng, dtype) for shape in pairwise(sizes)]


def initial_filters(
    size: int, channels_in: int, channels_out: int, rng: np.random.Generator, dtype: Any = float
) -> Layer:
    """A random layer for `convolve`: `channels_out` square filters, each with a bias."""
    return _random_layer((size, size, channels_in, channels_out), rng, dtype)


@primitive
def relu(totals: Array) -> Array:
    """Each total, or 0 if it is negative."""
    return np.maximum(totals, 0)


# Several times quicker than autograd's rule for maximum, which also handles ties.
defvjp(relu, lambda result, totals: lambda slopes: slopes * (result > 0))


def sigmoid(scores: Array) -> Array:
    """1 / (1 + exp(-score)), in a form that cannot overflow."""
    return (1 + anp.tanh(scores / 2)) / 2


@primitive
def _weighted_sums(inputs: Array, weights: Array, bias: Array) -> Array:
    return inputs @ weights + bias


# Autograd spends longer noting each step than NumPy takes over it, so these count as one step.
defvjp(
    _weighted_sums,
    lambda _, inputs, weights, bias: lambda slopes: slopes @ weights.T,
    lambda _, inputs, weights, bias: lambda slopes: _rows(inputs).T @ _rows(slopes),
    lambda _, inputs, weights, bias: lambda slopes: _rows(slopes).sum(axis=0),
)


def _rows(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1, array.shape[-1])


def forward(layers: Sequence[Layer], inputs: Array) -> Array:
    """A dense network's scores, a row an example. Every layer but the last ends in a ReLU."""
    for depth, (weights, bias) in enumerate(layers):
        if inputs.shape[-1:] != weights.shape[:1]:
            raise InputError(
                f"Layer {depth} takes rows of {len(weights)} numbers, "
                f"but its inputs have the shape {inputs.shape}."
            )
        inputs = _weighted_sums(relu(inputs) if depth else inputs, weights, bias)
    return inputs


def _log_probabilities(scores: np.ndarray) -> np.ndarray:
    """A column for each class. A lone score is class 1's, against a score of 0 for class 0."""
    scores = scores.reshape(len(scores), -1)
    if scores.shape[1] == 1:
        scores = np.hstack([np.zeros_like(scores), scores])
    scores = scores - scores.max(axis=1, keepdims=True)  # so that exp cannot overflow
    return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))


@primitive
def cross_entropy(scores: Array, labels: Any) -> Array:
    """The mean of -ln(the probability given to the right answer).

    With one score an example, a label is 0 or 1 and the sigmoid gives the probability of 1. With a
    column for each class, a label is a column's index. A single label stands for every example.
    """
    scores, labels = np.asarray(scores), np.asarray(labels)
    if scores.ndim not in (1, 2) or not scores.size or labels.shape not in ((), scores.shape[:1]):
        raise InputError(
            "Give a row of scores and one label for each example, "
            f"not the shapes {scores.shape} and {labels.shape}."
        )
    logs = _log_probabilities(scores)
    if labels.min() < 0 or labels.max() >= logs.shape[1]:
        raise InputError(f"With these scores, labels must run from 0 to {logs.shape[1] - 1}.")
    return -np.sum(logs * _wanted(labels, logs)) / len(logs)


def _wanted(labels: Any, logs: np.ndarray) -> np.ndarray:
    """The probabilities that would be right: 1 for the label's class, and 0 for the others."""
    labels, classes = np.reshape(labels, (-1, 1)), logs.shape[1]
    wanted = np.hstack([1 - labels, labels]) if classes == 2 else labels == np.arange(classes)
    return wanted.astype(logs.dtype)


def _cross_entropy_gradient(_: Array, scores: np.ndarray, labels: Any) -> Callable:
    """A score's slope is the probability that it gave, less the one that it should have given."""
    logs = _log_probabilities(scores)
    misses = (np.exp(logs) - _wanted(labels, logs)) / len(logs)
    misses = misses if misses.shape == scores.shape else misses[:, 1].reshape(scores.shape)
    return lambda slope: slope * misses


defvjp(cross_entropy, _cross_entropy_gradient)


@primitive
def _patches(images: Array, size: int, stride: int, pad: int) -> Array:
    """Every square patch, in the shape (count, rows, columns, size, size, channels)."""
    if pad:
        images = np.pad(images, ((0, 0), (pad, pad), (pad, pad), (0, 0)))
    windows = sliding_window_view(images, (size, size), axis=(1, 2))[:, ::stride, ::stride]
    return np.ascontiguousarray(windows.transpose(0, 1, 2, 4, 5, 3))


def _patches_gradient(patches: Array, images: Array, size: int, stride: int, pad: int) -> Callable:
    """A pixel lies in several patches, so its slope is the sum of its slopes in each."""
    count, height, width, channels = images.shape
    rows, columns = (stride * n for n in patches.shape[1:3])

    def add_up(slopes: np.ndarray) -> np.ndarray:
        total = np.zeros((count, height + 2 * pad, width + 2 * pad, channels), images.dtype)
        for y, x in np.ndindex(size, size):
            total[:, y : y + rows : stride, x : x + columns : stride] += slopes[:, :, :, y, x]
        return total[:, pad : pad + height, pad : pad + width]

    return add_up


defvjp(_patches, _patches_gradient)


def convolve(layer: Layer, images: Array, stride: int = 1, pad: int = 0) -> Array:
    """Slide each filter over each image, giving one channel a filter. There is no ReLU.

    The weights have the shape (size, size, channels in, channels out). A filter moves `stride`
    pixels at a time, and `pad` pixels of 0 are first added on every side.
    """
    weights, bias = layer
    stride, pad = whole("stride", stride, 1, 100), whole("pad", pad, 0, 100)
    shape, size = anp.shape(images), len(weights)
    if len(shape) != 4 or min(shape[1:3]) < size - 2 * pad:
        raise InputError(
            f"Give images of shape (count, height, width, channels), at least {size - 2 * pad} "
            f"pixels a side, not {shape}. For a stack of grey images, pass images[..., None]."
        )
    channels = shape[3]
    if anp.shape(weights)[:-1] != (size, size, channels):
        raise InputError(
            f"For these images the weights need the shape (size, size, {channels}, filters), "
            f"not {anp.shape(weights)}."
        )
    patches = _patches(images, size, stride, pad)
    # With a patch in each row, the whole convolution is one matrix product.
    length = size * size * channels
    totals = anp.dot(anp.reshape(patches, (-1, length)), anp.reshape(weights, (length, -1))) + bias
    return anp.reshape(totals, (*anp.shape(patches)[:3], -1))


class Adam:
    """Gradient descent that smooths each weight's slope, and divides it by its usual size.

    Use one for each training run: `weights = adam.step(weights, gradient)`. The weights may be
    arrays in any nest of lists, tuples and dictionaries. `rate` may be changed between steps.
    """

    def __init__(self, rate: float = 0.01, beta1: float = 0.9, beta2: float = 0.999) -> None:
        self.rate = number("rate", rate, 0, 1000)
        self.beta1 = number("beta1", beta1, 0, 0.999999)
        self.beta2 = number("beta2", beta2, 0, 0.999999)
        self._steps = 0
        self._averages: dict[tuple[Any, ...], tuple[Array, Array]] = {}  # by place in the nest

    def step(self, weights: Any, gradient: Any) -> Any:
        """New weights, one step downhill."""
        self._steps += 1
        return self._step(weights, gradient, ())

    def _step(self, weights: Any, slopes: Any, place: tuple[Any, ...]) -> Any:
        """An array at a time: autograd's `flatten` would cost more than the gradient does."""
        if isinstance(weights, dict):
            return {k: self._step(w, slopes[k], (*place, k)) for k, w in weights.items()}
        if isinstance(weights, list | tuple):
            pairs = enumerate(zip(weights, slopes, strict=True))
            return type(weights)(self._step(w, s, (*place, i)) for i, (w, s) in pairs)
        if np.shape(weights) != np.shape(slopes):
            raise InputError(f"There are {np.size(weights)} weights, but {np.size(slopes)} slopes.")
        mean, mean_square = self._averages.get(place, (0.0, 0.0))
        mean = self.beta1 * mean + (1 - self.beta1) * slopes
        mean_square = self.beta2 * mean_square + (1 - self.beta2) * slopes**2
        self._averages[place] = mean, mean_square
        # Both averages start from 0, so the early ones are scaled up to make up for it.
        mean = mean / (1 - self.beta1**self._steps)
        usual = np.sqrt(mean_square / (1 - self.beta2**self._steps))
        change = self.rate * mean / (usual + 1e-8)
        return weights - np.asarray(change, np.result_type(weights, np.float32))
