"""Small grey images in labelled rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from course_lib.refusals import InputError
from course_lib.views.canvas import Picture

__all__ = ["show_images"]

SIDE, GAP = 80, 8  # pixels on the screen
MAX_SHOWN, MAX_SIDE = 8, 32  # every run of equal pixels is a shape, so keep them few


def _tile(image: np.ndarray) -> Picture:
    tile, step = Picture(SIDE, SIDE, themed=False), SIDE / max(image.shape)
    height, width = (step * n for n in image.shape)
    for row, shades in enumerate(np.rint(255 * np.clip(image, 0, 1)).astype(int).tolist()):
        x = 0.0
        for shade, run in groupby(shades):
            length = step * len(list(run))
            # Each reaches under its neighbours, or a zoomed browser shows seams between them.
            w, h = min(length + 1, width - x), min(step + 1, height - row * step)
            tile.rect(x, row * step, w, h, "#" + f"{shade:02x}" * 3)
            x += length
    return tile


def show_images(
    rows: Mapping[str, Any], title: str = "", notes: Mapping[str, Sequence[str]] | None = None
) -> Picture:
    """The first eight images of each row, 0 black and 1 white. `notes` go under a row's images."""
    stacks = {name: np.asarray(images, float)[:MAX_SHOWN] for name, images in rows.items()}
    if not stacks or not all(
        s.ndim == 3 and s.size and max(s.shape) <= MAX_SIDE and np.isfinite(s).all()
        for s in stacks.values()
    ):
        raise InputError(
            "Each row needs finite numbers of shape (count, height, width), at most "
            f"{MAX_SIDE} pixels a side. For one image, pass [image]."
        )
    left, top = 20 + 7 * max(len(str(name)) for name in stacks), 34 if title else GAP
    width = left + (SIDE + GAP) * max(map(len, stacks.values()))
    picture = Picture(max(width, 24 + 8 * len(title)), 0, title or ", ".join(map(str, stacks)))
    picture.text(12, 16, title, 13, bold=True)
    for name, images in stacks.items():
        picture.text(left - GAP, top + SIDE / 2, name, anchor="end")
        words = (notes or {}).get(name, ())
        for index, image in enumerate(images):
            x = left + (SIDE + GAP) * index
            picture.paste(_tile(image), x, top)
            if index < len(words):
                picture.text(x + SIDE / 2, top + SIDE + 10, words[index], 11, anchor="middle")
        top += SIDE + GAP + (16 if len(words) else 0)
    picture.height = top
    return picture
