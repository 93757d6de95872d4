"""A panel's controls, and how they are laid out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import ipywidgets as widgets
from ipywidgets import Widget
from traitlets import CFloat

from course_lib.display import shell
from course_lib.refusals import InputError

EM_A_LETTER = 0.56


def running_cell() -> tuple[object, object]:
    """(which cell, which run of it). A client that sends no cell ids is told apart by source."""
    request: dict[str, Any] = getattr(shell(), "get_parent", dict)()
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    return cell, request.get("header", {}).get("msg_id")


def made_here(control: Widget) -> Widget:
    """A panel closes the controls that were made with it, and leaves borrowed ones alone."""
    control.made_in = running_cell()
    return control


def as_meant(value: Any) -> Any:
    """A browser sends a slider's 0.9 back as 0.9000000000000001."""
    return float(f"{value:.12g}") if isinstance(value, float) else value


def _heard(percent: float, slider: _PercentSlider) -> float:
    slider.last_heard = percent
    return as_meant(percent / 100)


def _told(share: float, slider: _PercentSlider) -> float:
    # Correcting the browser's 11.000000000000002 would drag a moving handle back.
    unchanged = as_meant(slider.last_heard / 100) == share
    return slider.last_heard if unchanged else as_meant(100 * share)


class _PercentSlider(widgets.FloatSlider):
    """Python holds a share and the browser a percentage, so that typing 20 means 20%."""

    last_heard = 0.0
    value, min, max, step = (
        CFloat(share).tag(sync=True, to_json=_told, from_json=_heard) for share in (0, 0, 1, 0.01)
    )


def slider(
    label: str, low: float, high: float, step: float, value: float, format: str = ""
) -> Widget:
    """Whole numbers give a whole-number slider. `format=".0%"` shows a share as a percentage."""
    whole = all(isinstance(n, int) for n in (low, high, step, value))
    kind, classes = widgets.IntSlider if whole else widgets.FloatSlider, []
    if format.endswith("%") and not whole:
        kind, classes, format = _PercentSlider, ["s2r-percent"], format[:-1] + "f"
    control = kind(
        value=value,
        min=low,
        max=high,
        step=step,
        description=label,
        readout_format=format or ("d" if whole else f".{len(f'{step:g}'.partition('.')[2])}f"),
        _dom_classes=classes,
    )
    return made_here(control)


def choice(label: str, options: Iterable[object], value: object = None) -> Widget:
    menu = widgets.Dropdown(options=list(options), description=label)
    if value is not None:
        if value not in (values := menu._options_values):  # noqa: SLF001
            raise InputError(f"The choice {label!r} has no {value!r}. Pick one of {values}.")
        menu.value = value
    return made_here(menu)


def switch(label: str, value: bool = False) -> Widget:
    return made_here(widgets.Checkbox(value=value, description=label, indent=False))


def in_columns(controls: Sequence[Widget], every: Iterable[Widget]) -> Widget:
    """A grid of `controls`, whose labels are as wide as the longest among `every` control."""
    labelled = [control for control in every if not isinstance(control, widgets.Checkbox)]
    label_em = EM_A_LETTER * max((len(control.description) for control in labelled), default=0)
    for control in controls:
        control.style.description_width = f"{label_em + 0.5:.1f}em"
        control.layout.width = "auto"
    least = f"min(100%, calc({label_em + 18:.1f} * var(--jp-widgets-font-size, 1em)), 49%)"
    layout = {
        "grid_template_columns": f"repeat(auto-fit, minmax(max({least}, min(100%, 330px)), 1fr))",
        "grid_gap": "0 16px",
        "max_width": "960px",
    }
    return widgets.GridBox(list(controls), layout=layout)


def widgets_in(widget: Widget, borrowed: Sequence[Widget]) -> Iterator[Widget]:
    """It and all that it holds. A layout and a style are widgets too."""
    if widget not in borrowed:
        yield widget
        parts = (getattr(widget, name, None) for name in ("layout", "style"))
        for part in (*getattr(widget, "children", ()), *filter(None, parts)):
            yield from widgets_in(part, borrowed)
