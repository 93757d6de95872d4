"""A small drawing that can be SVG, for speed and motion, or PNG, for a saved notebook."""

from __future__ import annotations

import base64
import html
import io
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from course_lib.refusals import InputError
from course_lib.views import page_style
from course_lib.views.palette import INK
from course_lib.views.raster import to_image
from course_lib.views.shapes import Bitmap, Inset, Label, Point, Shape
from course_lib.views.svg import to_svg

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    Drawable: TypeAlias = "Picture | Figure | Axes"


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

    def paste(self, picture: Drawable, x: float, y: float, degrees: float = 0) -> None:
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

    def svg(self) -> str:
        return to_svg(self)

    def pixels(self) -> np.ndarray:
        """Rows of (red, green, blue). Anything that moves is drawn where it ends."""
        return np.array(to_image(self))

    def png(self) -> bytes:
        to_image(self).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return bundle_of(self)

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


def bundle_of(thing: Drawable, **_: object) -> dict[str, object]:
    """Every form in which a notebook may show or keep it."""
    picture = as_picture(thing)
    png, moving = picture.png(), {"image/svg+xml": picture.svg()} if picture.moves else {}
    image = as_image(picture, png)
    return {"image/png": png, "text/html": image, "text/plain": repr(picture), **moving}


def as_picture(thing: Drawable) -> Picture:
    """A matplotlib figure, or the one that holds these axes, is taken as it looks now."""
    if isinstance(thing, Picture):
        return thing
    figure = thing.get_figure(root=True) if hasattr(thing, "get_figure") else None
    if figure is None:
        raise InputError(f"Expected a picture or a matplotlib figure, not {thing!r:.60}.")
    if figure.canvas.manager:  # pyplot would keep it for ever, and show it a second time
        from matplotlib import pyplot

        pyplot.close(figure)
    dpi, file = min(figure.dpi, 100), io.BytesIO()
    width, height = (dpi * figure.get_size_inches()).round().tolist()
    whole, quick = figure.bbox_inches, {"compress_level": 3}
    figure.savefig(file, format="png", dpi=2 * dpi, bbox_inches=whole, pil_kwargs=quick)
    titles = (title for ax in figure.axes for title in (ax.get_title("left"), ax.get_title()))
    title = figure.get_suptitle() or "; ".join(filter(None, titles)) or "a chart"
    picture = Picture(width, height, title, [Bitmap(file.getvalue(), width, height)])
    picture.details = str(figure.get_label())
    picture.themed = not any(ax.images for ax in figure.axes)
    return picture


def beside(*pictures: Drawable) -> Picture:
    """Pictures or matplotlib figures in a row."""
    parts = [as_picture(picture) for picture in pictures]
    row = Picture(0, max(p.height for p in parts), "; ".join(p.title for p in parts))
    for part in parts:
        row.paste(part, row.width, 0)
        row.width += part.width
    return row


def above(*pictures: Drawable) -> Picture:
    """Pictures or matplotlib figures in a column."""
    parts = [as_picture(picture) for picture in pictures]
    column = Picture(max(p.width for p in parts), 0, "; ".join(p.title for p in parts))
    for part in parts:
        column.paste(part, 0, column.height)
        column.height += part.height
    return column


def caption(*lines: str, width: float = 720, size: float = 14) -> Picture:
    """Lines of text as a picture; the first is bold."""
    picture = Picture(width, 1.55 * size * len(lines) + 10, " ".join(lines))
    for index, line in enumerate(lines):
        picture.text(12, 5 + 1.55 * size * (index + 0.5), line, size, bold=index == 0)
    return picture
