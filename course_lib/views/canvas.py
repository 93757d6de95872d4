"""A small drawing that can be SVG, for speed and motion, or PNG, for a saved notebook."""

from __future__ import annotations

import base64
import html
import io
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib.refusals import InputError
from course_lib.views import page_style
from course_lib.views.items import Bitmap, Inset, Label, Point, Shape
from course_lib.views.palette import INK
from course_lib.views.raster import to_image
from course_lib.views.svg import to_svg


@dataclass(repr=False, eq=False)
class Picture:
    """Coordinates are pixels from the top left. It displays itself in a notebook."""

    width: float
    height: float
    title: str = ""
    items: list[Shape | Label | Inset | Bitmap] = field(default_factory=list)
    zoom: float = 1.0  # enlarges it on screen, for a projector
    themed: bool = True  # False where light and dark are the data, as in a camera's image
    details: str = ""  # what a screen reader says after the title

    def polygon(
        self,
        points: Iterable[Point],
        fill: str | None = None,
        stroke: str | None = None,
        width: float = 1,
        opacity: float = 1,
    ) -> None:
        self.items.append(Shape(list(points), fill, stroke, width, opacity, True))

    def line(
        self, points: Iterable[Point], colour: str = INK, width: float = 1, opacity: float = 1
    ) -> None:
        self.items.append(Shape(list(points), None, colour, width, opacity, False))

    def rect(
        self, x: float, y: float, w: float, h: float, fill: str | None = None, **style: Any
    ) -> None:
        self.polygon([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], fill, **style)

    def circle(
        self, x: float, y: float, radius: float, fill: str | None = None, **style: Any
    ) -> None:
        sides = 6 if radius <= 2 else 12 if radius < 5 else 28
        turns = (2 * math.pi * i / sides for i in range(sides))
        self.polygon(
            ((x + radius * math.cos(a), y + radius * math.sin(a)) for a in turns), fill, **style
        )

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 12,
        colour: str = INK,
        anchor: str = "start",
        bold: bool = False,
    ) -> None:
        """`y` is the middle of the line; `anchor` is "start", "middle" or "end"."""
        self.items.append(Label(x, y, str(text), size, colour, anchor, bool(bold)))

    def paste(self, picture: Any, x: float, y: float, degrees: float = 0) -> None:
        self.items.append(Inset(as_picture(picture), [(x, y, degrees)]))

    @property
    def moves(self) -> bool:
        return any(isinstance(i, Inset) and (i.loop_s or i.picture.moves) for i in self.items)

    def _parts(self) -> Iterator[Picture]:
        yield self
        for item in self.items:
            if isinstance(item, Inset):
                yield from Picture._parts(item.picture)

    @property
    def alt_text(self) -> str:
        details = "; ".join(part.details for part in self._parts() if part.details)
        return ": ".join(filter(None, (self.title, details)))

    @property
    def follows_theme(self) -> bool:
        return all(part.themed for part in self._parts())

    def drawing(self) -> Picture:
        """What is shown. A chart gives its figure as it looks now."""
        return self

    def svg(self) -> str:
        return to_svg(self.drawing())

    def pixels(self) -> np.ndarray:
        """Rows of (red, green, blue). Anything that moves is drawn where it ends."""
        return np.array(to_image(self.drawing()))

    def png(self) -> bytes:
        to_image(self.drawing()).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def bundle(self) -> dict[str, object]:
        shown = self.drawing()
        png, moving = shown.png(), {"image/svg+xml": shown.svg()} if shown.moves else {}
        image = as_image(shown, png)
        return {"image/png": png, "text/html": image, "text/plain": repr(self), **moving}

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return self.bundle()

    def __repr__(self) -> str:
        return f"<picture: {self.title}>"


def as_image(picture: Picture, png: bytes | None = None) -> str:
    """HTML, because JupyterLab gives no alt text to a PNG or SVG output. Motion needs the SVG."""
    kind, data = ("png", png) if png and not picture.moves else ("svg+xml", picture.svg().encode())
    return (
        f'{page_style.PICTURES}<img class="{"s2r-themed" * picture.follows_theme}" '
        f'alt="{html.escape(picture.alt_text)}" width="{picture.width * picture.zoom:.0f}" '
        f'src="data:image/{kind};base64,{base64.b64encode(data).decode()}">'
    )


def snapshot(figure: Any, pixels_an_inch: float) -> Picture:
    """A matplotlib figure as it looks now."""
    width, height = (pixels_an_inch * figure.get_size_inches()).round().tolist()
    file = io.BytesIO()
    whole = {"bbox_inches": figure.bbox_inches, "pil_kwargs": {"compress_level": 3}}
    figure.savefig(file, format="png", dpi=2 * pixels_an_inch, **whole)
    titles = (ax.get_title(side) for ax in figure.axes for side in ("left", "center"))
    title = figure.get_suptitle() or "; ".join(filter(None, titles)) or "a figure"
    themed = not any(ax.images for ax in figure.axes)
    return Picture(width, height, title, [Bitmap(file.getvalue(), width, height)], themed=themed)


def as_picture(thing: Any) -> Picture:
    """A Picture, or any matplotlib figure or axes."""
    if not isinstance(thing, Picture) and hasattr(thing, "get_figure"):
        thing = thing.get_figure(root=True)
    if isinstance(thing, Picture):
        return thing.drawing()
    if not hasattr(thing, "savefig"):
        raise InputError(f"Expected a picture or a matplotlib figure, not {thing!r:.60}.")
    if thing.canvas.manager:  # pyplot would keep it for ever, and show it a second time
        from matplotlib import pyplot

        pyplot.close(thing)
    return snapshot(thing, min(thing.dpi, 100))


def beside(*pictures: Any) -> Picture:
    """Pictures or matplotlib figures in a row."""
    pictures = tuple(map(as_picture, pictures))
    title = "; ".join(p.title for p in pictures)
    row = Picture(0, max(p.height for p in pictures), title)
    for picture in pictures:
        row.paste(picture, row.width, 0)
        row.width += picture.width
    return row


def above(*pictures: Any) -> Picture:
    """Pictures or matplotlib figures in a column."""
    pictures = tuple(map(as_picture, pictures))
    column = Picture(max(p.width for p in pictures), 0, "; ".join(p.title for p in pictures))
    for picture in pictures:
        column.paste(picture, 0, column.height)
        column.height += picture.height
    return column


def caption(*lines: str, width: float = 720, size: float = 14) -> Picture:
    """Lines of text as a picture; the first is bold."""
    picture = Picture(width, 1.55 * size * len(lines) + 10, " ".join(lines))
    for index, line in enumerate(lines):
        picture.text(12, 5 + 1.55 * size * (index + 0.5), line, size, bold=index == 0)
    return picture
