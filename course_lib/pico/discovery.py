"""Which board a call goes to."""

from __future__ import annotations

import contextlib
import os
import re
import threading
from collections.abc import Iterator
from pathlib import Path

import psutil
from serial.tools import list_ports

from course_lib.display import UNDER_PYTEST
from course_lib.pico import relay, virtual_pico
from course_lib.pico.board import Board
from course_lib.pico.browser import BrowserBoard
from course_lib.pico.errors import PicoError

# MicroPython on a Pico, on a Pimoroni Pico LiPo and on SparkFun's XRP Controller.
MICROPYTHON_USB_IDS = ((0x2E8A, 0x0005), (0x2E8A, 0x1002), (0x1B4F, 0x0046))
BOOT_USB_IDS = (("2e8a", "0003"), ("2e8a", "000f"))
USB_DEVICES = Path("/sys/bus/usb/devices")
VIRTUAL_ONLY = "SIM2REAL_VIRTUAL_ONLY"
NO_BOARD = (
    "No Pico running MicroPython is attached. Plug it in with a data cable (many only charge). "
    "If it is new, install MicroPython first: see docs/hardware.md. If this notebook runs on a "
    'server, use port="browser".'
)
NO_BROWSER = (
    f"Tests, graded runs and kernels with {VIRTUAL_ONLY} set only reach a virtual Pico, and a "
    'board in the browser is a real one. Use port="virtual".'
)
NONE_FOUND = "No real board was found."
REHEARSE = 'To rehearse without it, pass port="virtual".'
BOOT_MODE = (
    "The Pico is in boot mode, so it shows up as a drive and not as a serial port. Unplug it and "
    "plug it in without holding BOOTSEL. If the drive comes back, copy MicroPython's .uf2 file "
    'onto it. To carry on without it, pass port="virtual".'
)


def virtual_only() -> bool:
    """Kernels started by pytest or nbval inherit these variables."""
    return any(map(os.environ.get, (VIRTUAL_ONLY, *UNDER_PYTEST)))


def attached() -> list[str]:
    """Ports with MicroPython's USB id. Listing opens nothing."""
    if virtual_only():
        return []
    return sorted(p.device for p in list_ports.comports() if (p.vid, p.pid) in MICROPYTHON_USB_IDS)


def in_boot_mode() -> bool:
    if virtual_only():
        return False
    for device in USB_DEVICES.glob("*"):
        with contextlib.suppress(OSError):
            ids = tuple((device / name).read_text().strip() for name in ("idVendor", "idProduct"))
            if ids in BOOT_USB_IDS:
                return True
    for drive in psutil.disk_partitions():
        with contextlib.suppress(OSError):
            if re.search(rb"RPI-RP2|RP2350", Path(drive.mountpoint, "INFO_UF2.TXT").read_bytes()):
                return True
    return False


def _checked_name(port: str) -> str:
    if not isinstance(port, str) or not port.strip() or port in ("auto", "list") or port[0] == "-":
        raise PicoError(
            f'port={port!r} is not a port. Give a name such as "COM5" or "/dev/ttyACM0", or '
            '"virtual", "usb" or "browser", or leave it out.'
        )
    if port.startswith("/") and not Path(port).exists():
        raise PicoError(f"There is no port {port}. Check the cable, or run `sim2real doctor`.")
    real_name = os.path.realpath(port) if port.startswith("/") else port
    if virtual_only() and not re.fullmatch(
        r"(/dev/pts/|/dev/ttys|socket://127\.0\.0\.1:)\d+", real_name
    ):
        raise PicoError(f"Tests and graded runs only reach a virtual Pico, and {port} is not one.")
    if virtual_only() and relay.is_relay(real_name):
        raise PicoError(NO_BROWSER)
    return real_name


class Boards:
    """Every board that this kernel has used, so that each port has one `Board`."""

    def __init__(self) -> None:
        self._by_port: dict[str, Board] = {}
        self._browser: BrowserBoard | None = None
        self._lock = threading.Lock()

    def _at(self, port: str, virtual: virtual_pico.VirtualPico | None = None) -> Board:
        with self._lock:
            known = self._by_port.get(port)
            owner = known and known.virtual
            # A virtual Pico that has ended leaves its port's name to the next comer.
            if not known or (owner and not owner.running) or (virtual and owner is not virtual):
                known = self._by_port[port] = Board(port, virtual)
            return known

    @property
    def browser(self) -> BrowserBoard:
        with self._lock:
            if not self._browser:
                self._browser = BrowserBoard(MICROPYTHON_USB_IDS)
                self._by_port[self._browser.port] = self._browser
            return self._browser

    @property
    def connected_in_browser(self) -> bool:
        """Asks the page nothing, so a widget's callback may wait for it."""
        return bool(self._browser and self._browser.relay.connected and not virtual_only())

    def _real(self) -> Board | None:
        if self.connected_in_browser:
            return self._browser
        found = attached()
        if len(found) > 1:
            raise PicoError(f"Several Picos are attached: {', '.join(found)}. Choose with port=.")
        if found:
            board = self._at(found[0])
            board.was_attached = True
            return board
        if in_boot_mode():
            raise PicoError(BOOT_MODE)
        # Having used a real board, nobody expects the next answer to come from a simulated one.
        link = None if virtual_only() or not self._browser else self._browser.relay.link
        if link and link.ending != "button":
            raise PicoError(f"{relay.ENDINGS[link.ending]} {relay.AGAIN} {REHEARSE}")
        if any(board.was_attached for board in list(self._by_port.values())):
            raise PicoError(f"The Pico is no longer attached. Plug it in again. {REHEARSE}")
        return None

    def find(self, port: str | None) -> Board:
        """None is the one attached Pico or else the virtual one; "usb" insists on a real one."""
        if port == "browser":
            if virtual_only():
                raise PicoError(NO_BROWSER)
            self.browser.reach()
            return self.browser
        if port not in (None, "usb", "virtual"):
            return self._at(_checked_name(port))
        if port != "virtual" and (real := self._real()):
            return real
        if port == "usb":
            raise PicoError(NO_BOARD)
        virtual = virtual_pico.shared()
        return self._at(virtual.port, virtual)


boards = Boards()


@contextlib.contextmanager
def using(port: str | None) -> Iterator[Board]:
    """The board, which no other thread may use until the block ends."""
    board = boards.find(port)
    with board.turn():
        yield board


def connect() -> None:
    """Show a Connect button, for a Pico plugged into the computer that shows this notebook.

    Once it is connected, it is the attached board: calls and the panels' Push button go to it.
    """
    if virtual_only():
        print(NO_BROWSER)
    else:
        boards.browser.show_button()
