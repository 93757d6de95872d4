"""One board, real or virtual, and all that this kernel knows about it."""

from __future__ import annotations

import contextlib
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.calibration.progress import Progress
from course_lib.learning.table import QTable
from course_lib.pico import on_board, transport
from course_lib.pico.errors import Busy, Dropped, Interrupted, NothingPushed, PicoError
from course_lib.pico.scripts import script
from course_lib.pico.transport import HAND_BACK, SHORT_S, Exec, Put, Step
from course_lib.pico.virtual_pico import APART, VirtualPico
from course_lib.worlds.drive import Drive

POLL_S = 0.1  # on Windows, an endless wait could not be interrupted
STOP_S = 15.0
HALT = script(on_board.halt)
BY_HAND = "Press BOOTSEL or cut its power."
STARTS_EMPTY = "The virtual Pico starts empty whenever the kernel starts"


class Identity(NamedTuple):
    """What a board says of itself."""

    version: list[int]
    machine: str
    serial: str
    virtual: str | None  # a virtual Pico's interpreter
    kept: dict[str, Any] | None  # from the last push, if its table is whole


class Board:
    push_s = 180.0

    def __init__(self, port: str, virtual: VirtualPico | None = None) -> None:
        self.port = self.name = self.place = port  # for mpremote, for `port=`, and for a sentence
        self.virtual = virtual  # set if it is this kernel's own
        self.was_attached = False  # it was found by its USB id
        self.table: QTable | None = None  # as last pushed, so that a run knows its map and kit
        self.world: Drive | None = None  # or that of a function or a network
        self.unfinished: Progress | None = None
        self.unfinished_passes: dict[tuple[str, str], list[Any]] = {}  # by robot and file
        self._turn = threading.RLock()
        self._mpremote: subprocess.Popen[str] | None = None
        self._guard: subprocess.Popen[str] | None = None

    def _started(self, mpremote: subprocess.Popen[str]) -> None:
        self._mpremote = mpremote
        if self._guard:
            print(mpremote.pid, file=self._guard.stdin, flush=True)

    def stream(self, steps: Sequence[Step], timeout_s: float = SHORT_S) -> Iterator[str]:
        try:
            yield from transport.stream(self.port, steps, timeout_s, self._started)
        except NothingPushed:
            raise self.nothing_pushed() from None

    def call(self, code: str, timeout_s: float = SHORT_S) -> list[Any]:
        """Run code, hand the board back to its button, and return the results."""
        return transport.results(self.stream([Exec(code), *HAND_BACK], timeout_s))

    def nothing_pushed(self) -> NothingPushed:
        why = STARTS_EMPTY if self.virtual else "The course's firmware is not on this board"
        return NothingPushed(f"{why}. Push a table first.")

    def copying(self, name: str, content: bytes) -> list[Step]:
        return [Put(name, content)]

    def identity(self, said: dict[str, Any]) -> Identity:
        return Identity(**said)

    def halt(self, timeout_s: float = SHORT_S) -> Identity:
        """End whatever it is doing, and set its motor pins low."""
        return self.identity(*self.call(HALT, timeout_s))

    @contextlib.contextmanager
    def turn(self, urgent: bool = False) -> Iterator[None]:
        """Threads take turns, so that a panel's push and a cell's call never clash.

        Stopping a robot cannot queue, so when `urgent`, the others are cut off until they let go.
        """
        while True:
            if urgent and (mpremote := self._mpremote):
                mpremote.kill()
                mpremote.wait()
            if self._turn.acquire(timeout=POLL_S):
                break
        try:
            yield
        finally:
            self._turn.release()

    def stop(self) -> Identity:
        with self.turn(urgent=True):
            try:
                return self.halt(STOP_S)
            except PicoError:  # mpremote sends one Ctrl-C and never retries
                return self.halt(STOP_S)

    def identify_for_a_move(self, move: bool) -> Identity:
        """Raises rather than let a real robot move unasked."""
        identity = self.halt()
        if not identity.virtual and move is not True:
            raise PicoError(
                f"This would move the real robot on {self.place}, so nothing was done. Put it on "
                'the floor and pass move=True, or rehearse with port="virtual".'
            )
        return identity

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        """Inside this, the robot stops if the kernel dies."""
        if self.virtual:  # it dies with the kernel
            yield
            return
        program = [sys.executable, "-P", str(Path(__file__).with_name("guard.py"))]
        command = [*program, *transport.command(self.port, HALT)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, text=True, **APART) as self._guard:
            try:
                yield
            finally:
                self._guard.kill()
                self._guard = None

    @contextlib.contextmanager
    def moving(self) -> Iterator[None]:
        """Killing mpremote does not stop the board's code, so any failure must reach the board."""
        with self.guarded():
            try:
                yield
            except Busy:
                raise
            except Dropped as error:
                raise Dropped(
                    f"{error} The robot may still be moving, until its run ends by itself. To stop "
                    "it now, press BOOTSEL or cut its power."
                ) from None
            except KeyboardInterrupt:
                try:
                    self.stop()
                except PicoError:
                    raise Interrupted(
                        f"The robot could not be reached, and may still be moving. {BY_HAND}"
                    ) from None
                raise Interrupted("The robot has stopped, and its motor pins are low.") from None
            except BaseException:
                with contextlib.suppress(PicoError):
                    self.stop()
                raise
