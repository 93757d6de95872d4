"""The Connect button, through which a kernel on a server reaches a board on the user's laptop."""

from __future__ import annotations

import contextlib
import subprocess
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from course_lib.display import LiveOutput, in_notebook, shell
from course_lib.pico import on_board, relay
from course_lib.pico.board import Board, Identity
from course_lib.pico.errors import Dropped, PicoError, Unreachable
from course_lib.pico.scripts import script
from course_lib.pico.transport import SHORT_S, Exec, Step

PIECE_BYTES = 4096
CLICK_S = 120.0
NO_NOTEBOOK = 'A browser\'s board can only be reached from a notebook. Here, use the port "usb".'
NO_ANSWER = (
    "The Connect button did not answer. If you see no button, reload the page: it needs the "
    "anywidget extension on the Jupyter server. It also needs JupyterLab 4.4 or Notebook 7.4, or "
    "newer."
)
NO_CLICK = (
    "No board was connected. Press Connect, then run this cell again. If the browser lists no "
    'board, pico.push(table, to_folder="board.zip") gives the files to copy.'
)


def _new_button(usb_ids: Sequence[tuple[int, int]], hub: relay.Relay) -> Any:
    import anywidget
    from traitlets import Dict

    class ConnectButton(anywidget.AnyWidget):
        _esm = Path(__file__).with_name("connect.js").read_text(encoding="utf-8")
        settings = Dict().tag(sync=True)

        def __repr__(self) -> str:
            return "<the Connect button: run this cell to show it>"

    name = uuid.uuid4().hex
    settings = {"id": name, "usb_ids": usb_ids, "silence_s": relay.SILENCE_S}
    button = ConnectButton(model_id=name, settings=settings)
    button.on_msg(lambda _, message, buffers: hub.receive(message, b"".join(buffers)))
    # ipykernel 7.4 hands a widget's messages to the shell that last wrote to it. That is the
    # blocked cell, so keep them on the subshell that the page chose.
    button.comm._reply_subshell_for = lambda _, chosen: chosen  # noqa: SLF001
    return button


class BrowserBoard(Board):
    """Whichever board the page holds. It keeps its port when it is connected again."""

    push_s = 600.0  # a first push crosses the network and back hundreds of times

    def __init__(self, usb_ids: Sequence[tuple[int, int]]) -> None:
        self.relay = relay.Relay(lambda message, buffers: self._button.send(message, buffers))
        super().__init__(self.relay.port.name)
        self.name, self.place = "browser", "your browser's USB port"
        self._usb_ids = usb_ids
        self._button: Any = None

    def _started(self, mpremote: subprocess.Popen[str]) -> None:
        super()._started(mpremote)
        if self.relay.link:
            self.relay.link.watch(mpremote)

    def stream(self, steps: Sequence[Step], timeout_s: float = SHORT_S) -> Iterator[str]:
        if not (link := self.relay.link):
            raise PicoError(NO_CLICK)
        link.greet()
        try:
            yield from super().stream(steps, timeout_s)
        except PicoError:
            link.check()
            raise

    def copying(self, name: str, content: bytes) -> list[Step]:
        """`mpremote cp` would wait for three replies over the network to every 256 bytes."""
        return [
            Exec(script(on_board.write, name, "ab" if at else "wb", content[at : at + PIECE_BYTES]))
            for at in range(0, len(content) or 1, PIECE_BYTES)
        ]

    def identity(self, said: dict[str, Any]) -> Identity:
        """It counts as real, whatever it says of itself."""
        return Identity(**said)._replace(virtual=None)

    def guarded(self) -> Any:
        """The port dies with the kernel, so it is the page that stops the robot."""
        return contextlib.nullcontext()

    def show_button(self) -> None:
        """Every copy of the button is a view of one widget, so they all show the same state."""
        if not in_notebook():
            raise PicoError(NO_NOTEBOOK)
        from IPython.display import display

        if self._button is None or self._button.comm is None:
            self._button = _new_button(self._usb_ids, self.relay)
        display(self._button)

    def _require_web_serial(self) -> None:
        self.relay.lacking = None
        for _ in range(round(relay.ANSWER_S / relay.PING_S)):
            self._button.send({"kind": "anyone"}, [])  # again and again: it may still be loading
            time.sleep(relay.PING_S)
            if self.relay.lacking:
                raise Unreachable(self.relay.lacking)
            if self.relay.lacking is not None:
                return
        raise Unreachable(NO_ANSWER)

    def reach(self) -> None:
        """If no board is connected, show the button and wait for it."""
        if self.relay.link:
            with contextlib.suppress(Dropped):
                return self.relay.link.greet()
        if in_notebook() and relay.on_main_thread():
            about = getattr(shell().kernel, "kernel_info", {})
            if "kernel subshells" not in about.get("supported_features", ()):
                raise Unreachable(relay.BLOCKED)
        self.show_button()
        self._require_web_serial()
        note, deadline = LiveOutput(), time.monotonic() + CLICK_S
        note.show("Waiting for you to press Connect. Interrupt the kernel to give up.")
        try:
            while not self.relay.connected:
                if time.monotonic() > deadline:
                    raise PicoError(NO_CLICK)
                time.sleep(relay.TICK_S)
        finally:
            note.clear()
