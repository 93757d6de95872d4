"""Pictures as pixels, for saved notebooks and for `render`."""

from __future__ import annotations

import importlib.util
import io
import math
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageColor, ImageDraw, ImageFont

from course_lib.views.palette import PAPER
from course_lib.views.shapes import Bitmap, Inset, Label

if TYPE_CHECKING:
    from course_lib.views.canvas import Picture

ZOOM = 3  # drawn large and then shrunk, for smooth edges
ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


@cache
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    spec = importlib.util.find_spec("matplotlib")
    assert spec and spec.origin
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(Path(spec.origin).parent / "mpl-data/fonts/ttf" / name, size * ZOOM)


def _draw(image: Image.Image, picture: Picture, x0: float, y0: float, angle: float) -> None:
    pen = ImageDraw.Draw(image, "RGBA")
    cos, sin = math.cos(angle), math.sin(angle)

    def at(x: float, y: float) -> tuple[float, float]:
        return x0 + ZOOM * (x * cos - y * sin), y0 + ZOOM * (x * sin + y * cos)

    for item in picture.items:
        if isinstance(item, Inset):
            x, y, degrees = item.poses[-1]
            _draw(image, item.picture, *at(x, y), angle + math.radians(degrees))
        elif isinstance(item, Bitmap):
            # Whole pixels, so that shrinking the picture does not blur the figure's text.
            figure = Image.open(io.BytesIO(item.png)).convert("RGBA").reduce(2)
            figure = figure.resize(
                (ZOOM * figure.width, ZOOM * figure.height), Image.Resampling.NEAREST
            )
            image.paste(figure, (ZOOM * round(x0 / ZOOM), ZOOM * round(y0 / ZOOM)), figure)
        elif isinstance(item, Label):
            font, anchor = _font(item.size, item.bold), ANCHORS[item.anchor]
            pen.text(at(item.x, item.y + 0.35 * item.size), item.text, item.colour, font, anchor)
        elif len(item.points) > 1:
            points, alpha = [at(*point) for point in item.points], round(255 * item.opacity)
            if item.fill:
                pen.polygon(points, (*ImageColor.getrgb(item.fill)[:3], alpha))
            if item.stroke:
                colour = (*ImageColor.getrgb(item.stroke)[:3], alpha)
                path = points + points[:2] * item.closed
                pen.line(path, colour, round(ZOOM * item.width), "curve" if alpha == 255 else None)


def to_image(picture: Picture) -> Image.Image:
    image = Image.new("RGB", (ZOOM * round(picture.width), ZOOM * round(picture.height)), PAPER)
    _draw(image, picture, 0, 0, 0)
    return image.reduce(ZOOM)
