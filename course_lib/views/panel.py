"""A live panel: controls, and a picture that follows them."""

from __future__ import annotations

import asyncio
import contextlib
import html
import signal
import threading
import time
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
from IPython.display import display, update_display
from traitlets import Bunch

from course_lib.arguments import did_you_mean, function_of
from course_lib.display import in_notebook
from course_lib.progress_bar import Quiet
from course_lib.refusals import briefly
from course_lib.views import page_style
from course_lib.views.canvas import Picture, as_image, as_picture
from course_lib.views.controls import as_meant, in_columns, running_cell, widgets_in

# A drawing function returns a Picture or a matplotlib figure, or yields as it works: one of those
# to show, seconds to wait, or None just to let the sliders and Stop have their turn.
Draw = Callable[..., Any]
Frames = Iterator[Any]
SLICE_S = 0.01
HOW_TO_WAKE = (
    "This panel is asleep, and this is its last picture. To wake it, run its cell and the cells "
    "above it, or choose Run ▸ Run All Cells."
)
open_panels: list[Panel] = []


class _PageScript(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("panel.js").read_text(encoding="utf-8")


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """An idle kernel ignores Interrupt, so an endless loop in a panel could never be stopped."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _is_pause(frame: object) -> bool:
    return frame is None or isinstance(frame, Real)


def _control_name(name: str, controls: Collection[str]) -> str:
    if name not in controls:
        raise briefly(
            KeyError(f"This panel has no control {name!r}.{did_you_mean(name, controls)}")
        )
    return name


def _only_rounding(old: object, new: object) -> bool:
    return isinstance(old, float) and isinstance(new, float) and as_meant(old) == as_meant(new)


def _as_html(text: str, error: bool = False) -> str:
    look = "color:#D55E00;font-weight:bold;" * error
    style = f"{look}white-space:pre-wrap;line-height:1.5"
    return text and f'<div role="status" style="{style}">{html.escape(text)}</div>'


class Panel:
    """`Panel(draw, noise=slider(...))` calls `draw(noise=...)` whenever a control moves.

    Controls named in `folded` start out of sight. Running the cell again closes the old panel.
    """

    def __init__(
        self, draw: Draw, *, folded: Sequence[str] = (), **controls: widgets.Widget
    ) -> None:
        function_of("The drawing function", draw, *controls, by_name=True)
        for name, control in controls.items():
            if not isinstance(control, widgets.Widget):
                raise briefly(
                    TypeError(f"{name} must be a slider, choice or switch, not {control!r:.60}.")
                )
        self._draw, self.controls = draw, controls
        self._task: asyncio.Task[None] | None = None
        self._muted, self._still_id = False, ""
        try:  # a widget's callbacks may arrive on another thread; the work stays on this loop
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:
            self._loop = None
        self.made_in = cell, execution = running_cell()
        self.picture = Picture(1, 1)
        self.buttons: dict[str, widgets.Button] = {}
        self._screen, self._status, self._record = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._stage = widgets.Box([self._screen]).add_class("s2r-stage")
        self._bar = widgets.HBox(layout={"flex_flow": "row wrap", "align_items": "center"})
        self._beside_buttons: list[widgets.Widget] = []
        self._style = widgets.HTML(page_style.PICTURES + page_style.PANEL)
        self._unseen = widgets.Box([self._style, _PageScript()], layout={"display": "none"})
        shown = [control for name, control in controls.items() if name not in folded]
        parts = [in_columns(shown, controls.values()), self._bar]
        if folded:
            parts.append(self._fold(in_columns([controls[n] for n in folded], controls.values())))
        parts += [self._status, self._record, self._stage, self._unseen]
        self.widget = widgets.VBox(parts).add_class("s2r-panel")
        open_panels.append(self)  # even if it fails to draw, the next run must close its widgets
        for old in open_panels[:]:
            if old.made_in[0] == cell and old.made_in[1] != execution:
                old.close()
        self.set()  # the first picture is finished here, so the next cell can use the result
        for control in controls.values():
            control.observe(self._moved, "value")

    def _fold(self, grid: widgets.GridBox) -> widgets.GridBox:
        def show(wanted: bool) -> None:
            grid.layout.display = None if wanted else "none"
            toggle.icon = "caret-down" if wanted else "caret-right"

        toggle = widgets.ToggleButton(description="Learning settings", layout={"width": "auto"})
        toggle.add_class("s2r-quiet").observe(lambda change: show(change.new), "value")
        show(False)
        self._bar.children = self._beside_buttons = [toggle]
        return grid

    def _moved(self, change: Bunch) -> None:
        if not self._muted and not _only_rounding(change.old, change.new):
            self.refresh()

    def keep_in_order(self, lower: str, upper: str) -> None:
        """These two sliders push each other along, so that `lower` never passes `upper`."""
        low, high = (self.controls[_control_name(name, self.controls)] for name in (lower, upper))
        low.observe(lambda moved: high.set_trait("value", max(high.value, moved.new)), "value")
        high.observe(lambda moved: low.set_trait("value", min(low.value, moved.new)), "value")
        for control in (low, high):  # draw only once both have moved
            control.unobserve(self._moved, "value")
            control.observe(self._moved, "value")

    @property
    def values(self) -> dict[str, Any]:
        return {name: as_meant(control.value) for name, control in self.controls.items()}

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def _frames(self) -> Frames:
        result = self._draw(**self.values)
        yield from result if isinstance(result, Iterable) else [as_picture(result)]

    def _show(self, picture: Picture) -> None:
        self.picture, self._screen.value = picture, picture.svg()
        # A tall picture shrinks, so that it stays on the screen together with its controls.
        fitting = f"var(--s2r-tallest) * {picture.width / picture.height:.3f}"
        self._stage.layout.width = f"min(100%, {picture.width * picture.zoom:.0f}px, {fitting})"

    def _move(self, values: dict[str, object]) -> None:
        self._muted = True
        try:
            for name, value in values.items():
                self.controls[_control_name(name, self.controls)].value = value
        finally:
            self._muted = False

    def set(self, **values: object) -> None:
        """Move controls from code, and finish the new picture before returning."""
        self._cancel()
        self._move(values)
        self._status.value, last = "", self.picture
        for frame in self._frames():
            last = last if _is_pause(frame) else as_picture(frame)
        self._show(last)
        self._save_still()

    def say(self, text: str, error: bool = False) -> None:
        self._status.value = _as_html(text, error)

    def _keep_saying(self, text: str, error: bool = False) -> None:
        """As `say`, but it outlasts redrawing."""
        self._record.value = _as_html(text, error)

    def button(self, label: str, action: Callable[[], object], icon: str = "") -> None:
        """Add a button. If `action` returns a generator, it is played as a drawing is."""

        def frames() -> Frames:
            if isinstance(result := action(), Iterator):
                yield from result

        self._add_button(label, lambda: self._start(frames), icon)

    def _add_button(self, label: str, clicked: Callable[[], object], icon: str) -> None:
        button = widgets.Button(description=label, icon=icon, layout={"width": "auto"})
        if not self.buttons:
            button.button_style, button.layout.min_width = "primary", "8em"
        button.on_click(lambda _: clicked())
        self.buttons[label] = button
        self._bar.children = [*self.buttons.values(), *self._beside_buttons]

    def refresh(self) -> None:
        self._start(self._frames)

    def _start(self, frames: Callable[[], Frames]) -> None:
        def replace_task() -> None:
            self._cancel()
            self._task = asyncio.ensure_future(self._play(frames()))

        if self._loop is None or self._loop.is_closed():
            asyncio.run(self._play(frames()))
        else:
            self._loop.call_soon_threadsafe(replace_task)

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()

    async def _play(self, frames: Frames) -> None:
        self._status.value = ""
        try:
            await asyncio.sleep(0.001)  # slider moves that are already queued replace this one
            rested = time.monotonic()
            while True:
                with _interruptible(), Quiet():
                    frame: Any = next(frames, StopIteration)
                if frame is StopIteration:
                    return self._save_still()
                if not _is_pause(frame):
                    self._show(as_picture(frame))
                if frame is not None or time.monotonic() > rested + SLICE_S:
                    await asyncio.sleep(frame if isinstance(frame, int | float) else 0.001)
                    rested = time.monotonic()
        except KeyboardInterrupt:
            self.say("Interrupted.", error=True)
        except Exception as error:
            self.say(f"{type(error).__name__}: {error}", error=True)
        finally:
            getattr(frames, "close", tuple)()

    def close(self) -> None:
        self._cancel()
        open_panels[:] = [panel for panel in open_panels if panel is not self]
        controls = self.controls.values()
        for control in controls:
            with contextlib.suppress(ValueError):  # it never drew, so it never listened
                control.unobserve(self._moved, "value")
        borrowed = [c for c in controls if getattr(c, "made_in", None) != self.made_in]
        borrowed += [c for panel in open_panels for c in panel.controls.values()]
        for widget in list(widgets_in(self.widget, borrowed)):
            widget.close()

    def _still(self, picture: str) -> dict[str, object]:
        note = f'<p style="border-left:6px solid #E69F00;padding:4px 12px">{HOW_TO_WAKE}</p>'
        still = f'<div class="s2r-asleep">{note}{picture}</div>'
        return {
            "text/html": page_style.ASLEEP + still,
            "text/plain": f"<panel: {self.picture.title}>",
        }

    def _save_still(self) -> None:
        if self._still_id:
            still = self._still(as_image(self.picture))
            update_display(still, display_id=self._still_id, raw=True)

    def _ipython_display_(self) -> None:
        """The widget, and after it the picture that a saved notebook shows in its place."""
        png = self.picture.png()
        still = self._still(as_image(self.picture, png)) | {"image/png": png}
        if in_notebook() and self.widget.comm:
            display(dict(self.widget._repr_mimebundle_()) | {"text/plain": ""}, raw=True)
        self._still_id = self._still_id or uuid.uuid4().hex
        display(still, display_id=self._still_id, raw=True)
