"""A tiny grey camera that looks at one ball or cone. Its "real" images are simulated too."""

from __future__ import annotations

import numpy as np

from course_lib.arguments import probability, seed_of, whole

__all__ = ["OBJECTS", "photograph", "render"]

OBJECTS = ("ball", "cone")
SIZE = 16
MAX_IMAGES = 50_000
DOWN, ACROSS = np.mgrid[:SIZE, :SIZE] - (SIZE - 1) / 2
PALE, DARK = 0.7, 0.25


def _each(rng: np.random.Generator, count: int, low: float, high: float) -> np.ndarray:
    """One number an image, shaped so that it applies to all of its pixels."""
    return rng.uniform(low, high, (count, 1, 1))


def _objects(rng: np.random.Generator, count: int) -> tuple[np.ndarray, np.ndarray]:
    """(how much of each pixel the object covers, labels). Balls and cones take turns."""
    labels = np.arange(whole("count", count, 1, MAX_IMAGES)) % 2
    x, y = ACROSS - _each(rng, count, -2, 2), DOWN - _each(rng, count, -2, 2)
    radius = _each(rng, count, 3.5, 5.5)
    ball = radius - np.hypot(x, y)
    # Sized so that both cover about the same area: only the outline tells them apart.
    cone = np.minimum((y + 1.4 * radius - 2 * np.abs(x)) / 5**0.5, 1.1 * radius - y)
    return np.clip(np.where(labels[:, None, None] == 0, ball, cone) + 0.5, 0, 1), labels


def _waves(rng: np.random.Generator, count: int) -> np.ndarray:
    angle, period = _each(rng, count, 0, np.pi), _each(rng, count, 2, 8)
    along = ACROSS * np.cos(angle) + DOWN * np.sin(angle)
    return np.sin(2 * np.pi * (along / period + _each(rng, count, 0, 1)))


def _blur(images: np.ndarray) -> np.ndarray:
    wide = np.pad(images, ((0, 0), (1, 1), (1, 1)), "edge")
    tall = (wide[:, :, :-2] + 2 * wide[:, :, 1:-1] + wide[:, :, 2:]) / 4
    return (tall[:, :-2] + 2 * tall[:, 1:-1] + tall[:, 2:]) / 4


def render(
    count: int,
    seed: int = 0,
    *,
    texture: float = 0.0,
    light: float = 0.0,
    swap: bool = False,
    stripe: int = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """The simulator's (images, labels): 16 by 16 pixels from 0 to 1, and indexes of `OBJECTS`.

    Balls are plain and cones striped, or the reverse with `swap`. `texture` is the share of images
    whose object and floor get random patterns instead. `light`, from 0 to 1, is how much the
    lighting varies. `stripe` is the width of one stripe, in pixels. The seed alone fixes the
    objects' outlines.
    """
    texture, light = probability("texture", texture), probability("light", light)
    rng = np.random.default_rng([seed_of(seed), 0])
    cover, labels = _objects(rng, count)
    striped = (labels[:, None, None] == 1) != bool(swap)
    bands = np.where(DOWN // whole("stripe", stripe, 1, SIZE // 2) % 2 == 0, 1, -1)
    usual = cover * (PALE + 0.25 * striped * bands) + (1 - cover) * DARK
    skin = PALE + _each(rng, count, 0, 0.25) * _waves(rng, count)
    floor = DARK + _each(rng, count, 0, 0.15) * _waves(rng, count)
    repainted = _each(rng, count, 0, 1) < texture
    images = np.where(repainted, cover * skin + (1 - cover) * floor, usual)
    slant = (_each(rng, count, -1, 1) * ACROSS + _each(rng, count, -1, 1) * DOWN) / SIZE
    images *= 1 + light * (_each(rng, count, -0.6, 0.2) + 0.7 * slant)
    return np.clip(images + light * _each(rng, count, -0.1, 0.4), 0, 1), labels


def photograph(
    count: int, seed: int = 0, *, pale_floor: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Simulated stand-ins for real photographs, in the form that `render` returns.

    They have mottled surfaces, a window to the left, glare, a soft lens and pixel noise, so no
    setting of `render` can make one. `pale_floor` shows dark objects on a pale floor.
    """
    rng = np.random.default_rng([seed_of(seed), 1])
    cover, labels = _objects(rng, count)
    skin, floor = (
        shade + _blur(rng.normal(0, 0.2, cover.shape))
        for shade in ((DARK, PALE) if pale_floor else (PALE, DARK))
    )
    lit = _each(rng, count, 0.4, 0.7) * (1 - 0.8 * ACROSS / SIZE)
    images = _blur(lit * (cover * skin + (1 - cover) * floor)) + _each(rng, count, 0.25, 0.45)
    return np.clip(images + rng.normal(0, 0.02, cover.shape), 0, 1), labels
