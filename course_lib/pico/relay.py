"""Carrying bytes between mpremote and a board that a web page holds. `connect.js` is the page."""

from __future__ import annotations

import os
import stat
import subprocess
import threading
import time
from collections.abc import Callable
from typing import Any

from course_lib.pico.errors import Dropped, Unreachable
from course_lib.pico.serial_ports import STALL_S, PtyPort, SocketPort

Send = Callable[[dict[str, Any], list[bytes]], None]
TICK_S = 0.02
PING_S = 1.0
ANSWER_S = 10.0  # before a call starts
SILENCE_S = 15.0  # during one; the page waits as long, and then stops the board
BURST_S = 5.0  # a log arrives faster than mpremote reads it on a busy hub
MARK = stat.S_IXUSR  # on a relay's terminal, to tell it from a virtual Pico's
AGAIN = 'Press Connect, or run the call with port="browser", which shows the button.'
ENDINGS = {
    "cable": "The browser lost the board. Check the cable.",
    "page": "The browser tab that held the board was closed or reloaded.",
    "button": "The board was disconnected in the browser.",
    "replaced": "Another tab or notebook took the board.",
    "silence": "The browser and the kernel lost touch. Keep the tab open, and check the network.",
    "gap": "Some bytes were lost between the browser and the kernel. Check the network.",
}
BLOCKED = (
    "Here the browser cannot reach the kernel while a cell runs. That needs ipykernel 7 with "
    "JupyterLab 4.4 or Notebook 7.4, or newer. Ask the server's owner to update them."
)


def on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


class Link:
    """From one press of Connect until the board is lost."""

    def __init__(self, name: str, send: Send) -> None:
        self.name, self._send = name, send
        self.ending = ""
        self.calls = self.sent = self.heard = 0
        # Without subshells, a page's messages queue behind the cell that waits for them.
        self._shares_the_cells_thread = on_main_thread()
        self._lock = threading.RLock()

    def tell(self, kind: str, data: bytes = b"") -> None:
        with self._lock:
            if not self.ending:
                self.sent += 1
                message = {"kind": kind, "link": self.name, "n": self.sent, "busy": self.calls > 0}
                self._send(message, [data] if data else [])

    def end(self, why: str) -> None:
        with self._lock:
            self.tell("close")
            self.ending = self.ending or (why if why in ENDINGS else "cable")

    def check(self) -> None:
        if self.ending:
            raise Dropped(f"{ENDINGS[self.ending]} {AGAIN}")

    def _ping_until(self, done: Callable[[], bool], patience_s: float) -> None:
        """Silence is counted in ticks, so that a stalled kernel does not blame the page."""
        ticks, quiet_s, heard = 0, 0.0, self.heard
        while not (self.ending or done()):
            if ticks % round(PING_S / TICK_S) == 0:
                self.tell("ping")
            time.sleep(TICK_S)
            quiet_s = quiet_s + TICK_S if heard == self.heard else 0.0
            ticks, heard = ticks + 1, self.heard
            if quiet_s > patience_s:
                self.end("silence")

    def greet(self) -> None:
        """Raise unless the page answers now, so that nothing starts that could not be stopped."""
        self.check()
        if self._shares_the_cells_thread and on_main_thread():
            raise Unreachable(BLOCKED)
        heard = self.heard
        self._ping_until(lambda: self.heard > heard, ANSWER_S)
        self.check()

    def watch(self, process: subprocess.Popen[str]) -> None:
        """While mpremote runs, each end listens for the other. It would wait for ever by itself."""

        def count(change: int) -> None:
            with self._lock:
                self.calls += change
                self.tell("ping")

        def keep_watch() -> None:
            self._ping_until(lambda: process.poll() is not None, SILENCE_S)
            process.kill()
            count(-1)

        count(1)
        threading.Thread(target=keep_watch, daemon=True).start()


class Relay:
    """One port for the kernel's life, so that a board that is plugged in again keeps its name."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self.link: Link | None = None
        self.lacking: str | None = None  # why the page has no Web Serial; None until it answers
        self.port = (SocketPort if os.name == "nt" else PtyPort)(self._from_mpremote)
        if isinstance(self.port, PtyPort):
            os.chmod(self.port.name, 0o600 | MARK)

    @property
    def connected(self) -> bool:
        return bool(self.link and not self.link.ending)

    def _from_mpremote(self, data: bytes) -> None:
        if self.link:
            self.link.tell("bytes", data)

    def receive(self, message: dict[str, Any], data: bytes = b"") -> None:
        kind, link = message["kind"], self.link
        if kind == "here":
            self.lacking = str(message["lacking"])
        elif kind == "opened":
            if link:
                link.end("replaced")
            self.link = Link(message["link"], self._send)
            self.link.tell("ping")
        elif link and message["link"] == link.name and not link.ending:
            if kind == "closed":
                link.end(message["why"])
            elif message["n"] != link.heard + 1:
                link.end("gap")
            else:
                link.heard += 1
                self.port.write(data, BURST_S if link.calls else STALL_S)


def is_relay(port: str) -> bool:
    """True of another kernel's relay too."""
    return port.startswith("/") and bool(os.stat(port).st_mode & MARK)
