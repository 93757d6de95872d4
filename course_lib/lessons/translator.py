"""The parts of lesson 09's tiny CycleGAN, and the fixed formulas that it is compared with."""

from __future__ import annotations

from typing import Any

import autograd.numpy as anp
import numpy as np

from course_lib.lessons import network
from course_lib.refusals import InputError

__all__ = [
    "add_lighting",
    "catching_loss",
    "fooling_loss",
    "match_waves",
    "new_players",
    "redraw",
    "remove_lighting",
]

Player = tuple[Any, Any, Any, Any]  # filters and their biases, then a weight for each and a bias
TINY = 1e-6  # avoids dividing by 0


def _stack(images: Any) -> np.ndarray:
    stack = np.asarray(images, float)
    if stack.ndim != 3 or not stack.size or not np.isfinite(stack).all():
        raise InputError("Give finite images of shape (count, height, width). For one, [image].")
    return stack


def _lighting(images: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each image's (floor, contrast). The floor's brightness runs evenly from edge to edge."""
    left, right = (np.median(images[:, :, [edge]], axis=1, keepdims=True) for edge in (0, -1))
    floor = left + (right - left) * np.linspace(0, 1, images.shape[2])
    return floor, (images - floor).std(axis=(1, 2), keepdims=True) + TINY


def remove_lighting(images: np.ndarray) -> np.ndarray:
    """Each image with its floor at 0 and a standard deviation of 1."""
    floor, contrast = _lighting(images := _stack(images))
    return ((images - floor) / contrast).astype(np.float32)


def add_lighting(images: np.ndarray, photos: np.ndarray) -> np.ndarray:
    """Undo `remove_lighting`, with the floor and the contrast of one photograph after another."""
    images, photos = _stack(images), _stack(photos)
    # Balls and cones take turns, so each pair shares a light, which then says nothing of the label.
    floor, contrast = _lighting(photos[np.arange(len(images)) // 2 % len(photos)])
    return images * contrast + floor


def match_waves(images: np.ndarray, photos: np.ndarray) -> np.ndarray:
    """Fourier amplitude matching: scale each wave to the spread that it has among `photos`."""
    images, photos = _stack(images), _stack(photos)
    waves, wanted = (np.fft.fft2(stack - stack.mean(axis=0)) for stack in (images, photos))
    gain = wanted.std(axis=0) / (waves.std(axis=0) + TINY)
    return np.fft.ifft2(gain * waves).real + photos.mean(axis=0)


def _player(size: int, filters: int, loudness: float, rng: np.random.Generator) -> Player:
    first = network.initial_filters(size, 1, filters, rng, np.float32)
    ((weights, bias),) = network.initial_layers([filters, 1], rng, np.float32)
    return (*first, loudness * weights, bias)


def new_players(rng: np.random.Generator) -> tuple[list[Player], list[Player]]:
    """Two translators, which start by drawing almost nothing, and two discriminators."""
    return [_player(3, 8, 0.1, rng) for _ in "GF"], [_player(4, 16, 0.3, rng) for _ in "xy"]


def _at_each_place(player: Player, images: Any, stride: int, pad: int) -> Any:
    """Filters, a ReLU and a weighted sum, with no pooling."""
    filters, biases, weights, bias = player
    maps = network.convolve((filters, biases), anp.reshape(images, (*images.shape, 1)), stride, pad)
    return network.forward([(weights, bias)], network.relu(maps))


def redraw(translator: Player, images: Any) -> Any:
    """New images of the same size. Each pixel is drawn from the 3 by 3 pixels around it."""
    return anp.reshape(_at_each_place(translator, images, stride=1, pad=1), images.shape)


def _judge(discriminator: Player, images: Any) -> Any:
    """A score for each 4 by 4 patch, image after image. Above 0 means genuine."""
    return anp.ravel(_at_each_place(discriminator, images, stride=2, pad=0))


def fooling_loss(discriminator: Player, translated: Any) -> Any:
    """The cross-entropy that is low when translated patches pass for genuine."""
    return network.cross_entropy(_judge(discriminator, translated), 1)


def catching_loss(discriminator: Player, genuine: np.ndarray, translated: np.ndarray) -> Any:
    """The cross-entropy that is low when genuine patches are told from translated ones."""
    images = np.concatenate([genuine, translated])
    scores = _judge(discriminator, images)
    labels = np.arange(len(images)) < len(genuine)
    return network.cross_entropy(scores, labels.repeat(len(scores) // len(images)).astype(int))
