"""A panel's controls, and how they are laid out.

ipywidgets is imported late, because it brings all of IPython into programs that show no panel.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from course_lib.display import shell
from course_lib.refusals import InputError

EM_A_LETTER = 0.56


def running_cell() -> tuple[object, object]:
    """(which cell, which run of it). A client that sends no cell ids is told apart by source."""
    request: dict[str, Any] = getattr(shell(), "get_parent", dict)()
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    return cell, request.get("header", {}).get("msg_id")


def made_here(control: Any) -> Any:
    """A panel closes the controls that were made with it, and leaves borrowed ones alone."""
    control.made_in = running_cell()
    return control


def as_meant(value: Any) -> Any:
    """A browser sends a slider's 0.9 back as 0.9000000000000001."""
    return float(f"{value:.12g}") if isinstance(value, float) else value


@cache
def _percent_slider() -> Any:
    """Python holds a share and the browser a percentage, so that typing 20 means 20%."""
    import ipywidgets as widgets
    from traitlets import CFloat

    def heard(percent: float, slider: Any) -> float:
        slider.last_heard = percent
        return float(as_meant(percent / 100))

    def told(share: float, slider: Any) -> float:
        # Correcting the browser's 11.000000000000002 would drag a moving handle back.
        unchanged = as_meant(slider.last_heard / 100) == share
        return float(slider.last_heard if unchanged else as_meant(100 * share))

    def share(default: float) -> Any:
        return CFloat(default).tag(sync=True, to_json=told, from_json=heard)

    class PercentSlider(widgets.FloatSlider):
        last_heard = 0.0
        value, min, max, step = share(0), share(0), share(1), share(0.01)

    return PercentSlider


def slider(label: str, low: float, high: float, step: float, value: float, format: str = "") -> Any:
    """Whole numbers give a whole-number slider. `format=".0%"` shows a share as a percentage."""
    import ipywidgets as widgets

    whole = all(isinstance(n, int) for n in (low, high, step, value))
    kind, classes = widgets.IntSlider if whole else widgets.FloatSlider, []
    if format.endswith("%") and not whole:
        kind, classes, format = _percent_slider(), ["s2r-percent"], format[:-1] + "f"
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


def choice(label: str, options: Sequence[Any], value: Any = None) -> Any:
    import ipywidgets as widgets

    menu = widgets.Dropdown(options=list(options), description=label)
    if value is not None:
        if value not in (values := menu._options_values):  # noqa: SLF001
            raise InputError(f"The choice {label!r} has no {value!r}. Pick one of {values}.")
        menu.value = value
    return made_here(menu)


def switch(label: str, value: bool = False) -> Any:
    import ipywidgets as widgets

    return made_here(widgets.Checkbox(value=value, description=label, indent=False))


def in_columns(controls: Sequence[Any], every: Iterable[Any]) -> Any:
    """A grid of `controls`, whose labels are as wide as the longest among `every` control."""
    import ipywidgets as widgets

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


def widgets_in(widget: Any, borrowed: Sequence[Any]) -> Iterator[Any]:
    """It and all that it holds. A layout and a style are widgets too."""
    if widget not in borrowed:
        yield widget
        parts = (getattr(widget, name, None) for name in ("layout", "style"))
        for part in (*getattr(widget, "children", ()), *filter(None, parts)):
            yield from widgets_in(part, borrowed)
