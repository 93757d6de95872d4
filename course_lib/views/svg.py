"""Pictures as SVG, with their motion."""

from __future__ import annotations

import base64
import html
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from course_lib.views.palette import PAPER
from course_lib.views.shapes import Bitmap, Inset, Label, Shape

if TYPE_CHECKING:
    from course_lib.views.canvas import Picture

FONT = "DejaVu Sans,Verdana,sans-serif"


def _animation(values: Sequence[str], seconds: Sequence[float], loop_s: float) -> str:
    """Attributes that play the values at these times, hold the last, and loop."""
    times = ";".join(["0", *(f"{min(s / loop_s, 1):.5f}" for s in seconds[1:]), "1"])
    held = ";".join([*values, values[-1]])
    return f'values="{held}" keyTimes="{times}" dur="{loop_s:.2f}s" repeatCount="indefinite"'


def _shape(shape: Shape) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    style = f'fill="{html.escape(shape.fill or "none")}"'
    if shape.stroke:
        style += f' stroke="{html.escape(shape.stroke)}" stroke-width="{shape.width:g}"'
    if shape.opacity < 1:
        style += f' opacity="{shape.opacity:g}"'
    if not shape.reveal:
        return f'<{"polygon" if shape.closed else "polyline"} points="{points}" {style}/>'
    lengths = [0.0]
    for a, b in zip(shape.points, shape.points[1:], strict=False):
        lengths.append(lengths[-1] + math.dist(a, b))
    play = _animation([f"{lengths[-1] - n:.0f}" for n in lengths], *shape.reveal)
    return (
        f'<polyline points="{points}" {style} stroke-dasharray="{lengths[-1]:.0f} 99999">'
        f'<animate attributeName="stroke-dashoffset" {play}/></polyline>'
    )


def _inset(inset: Inset) -> str:
    x, y, degrees = inset.poses[-1]
    move = turn = ""
    if len(inset.poses) > 1:
        places = [f"{p[0]:.1f} {p[1]:.1f}" for p in inset.poses]
        when = inset.seconds, inset.loop_s
        tag = '<animateTransform attributeName="transform" type='
        move = f'{tag}"translate" {_animation(places, *when)}/>'
        turn = f'{tag}"rotate" {_animation([f"{p[2]:.0f}" for p in inset.poses], *when)}/>'
    if inset.hidden_until_s:
        play = _animation(["0", "1"], [0, inset.hidden_until_s], inset.loop_s)
        move += f'<animate attributeName="opacity" calcMode="discrete" {play}/>'
    return (
        f'<g transform="translate({x:.1f} {y:.1f})">{move}'
        f'<g transform="rotate({degrees:.0f})">{turn}{_elements(inset.picture)}</g></g>'
    )


def _label(label: Label) -> str:
    weight = ' font-weight="bold"' * label.bold
    return (
        f'<text x="{label.x:.1f}" y="{label.y + 0.35 * label.size:.1f}" font-size="{label.size:g}" '
        f'fill="{html.escape(label.colour)}" text-anchor="{html.escape(label.anchor)}"{weight}>'
        f"{html.escape(label.text)}</text>"
    )


def _bitmap(bitmap: Bitmap) -> str:
    data = base64.b64encode(bitmap.png).decode()
    size = f'width="{bitmap.width:g}" height="{bitmap.height:g}"'
    return f'<image {size} href="data:image/png;base64,{data}"/>'


WRITERS: dict[type, Any] = {Shape: _shape, Label: _label, Inset: _inset, Bitmap: _bitmap}


def _elements(picture: Picture) -> str:
    return "".join(WRITERS[type(item)](item) for item in picture.items)


def to_svg(picture: Picture) -> str:
    w, h = round(picture.width), round(picture.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {w} {h}" '
        f'width="{w * picture.zoom:.0f}" class="{"s2r-themed" * picture.follows_theme}" '
        'style="max-width:100%;height:auto" '
        f'role="img" aria-label="{html.escape(picture.alt_text)}" '
        f'font-family="{FONT}" stroke-linejoin="round" stroke-linecap="round">'
        f'<rect width="{w}" height="{h}" fill="{PAPER}"/>{_elements(picture)}</svg>'
    )
