"""The virtual Pico's process: joins a port, the REPL, the chip and the rig."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from course_lib.pico.serial_ports import PtyPort, SocketPort
from course_lib.simulators.virtual_pico.devices import Edge
from course_lib.simulators.virtual_pico.repl import CTRL_C, Repl
from course_lib.simulators.virtual_pico.rig import Rig

CHIP = Path(__file__).with_name("chip") / "chip.py"
MARK = b"\x1e"
BLOCK = 4096


def _letters(edges: list[Edge]) -> str:
    return "".join(chr(48 + 2 * edge.pin + edge.level) for edge in edges)


class Server:
    """`interpreter` is "micropython", "cpython" or "auto"."""

    rig_class = Rig
    serial = "virtual"  # machine.unique_id()

    def __init__(
        self,
        interpreter: str = "auto",
        transport: str = "socket" if os.name == "nt" else "pty",
        flash_kb: int = 848,
        heap_kb: int = 128,
    ) -> None:
        found = None if interpreter == "cpython" else shutil.which("micropython")
        if interpreter == "micropython" and not found:
            raise FileNotFoundError("micropython is not on PATH. Get it from conda-forge.")
        self.interpreter = "MicroPython" if found else "CPython"
        python = [sys.executable, "-E", "-S", "-B"]
        self._command = [found, "-X", f"heapsize={heap_kb}K"] if found else python
        self._folder = tempfile.TemporaryDirectory(prefix="sim2real-", ignore_cleanup_errors=True)
        self._flash, self._blocks = Path(self._folder.name, "flash"), flash_kb * 1024 // BLOCK
        self._flash.write_bytes(b"\xff" * BLOCK * self._blocks if found else b"")
        self._lock = threading.Condition()
        self.rig = self.rig_class()
        self._pace = 0.0  # times real time while a run is on; 0 is flat out
        self._typed = bytearray()
        self._running = self._booting = self._interrupted = False
        self._boot_files: list[str] = []
        self._orders, self._scene = 0, ""
        self._chip: subprocess.Popen[bytes] | None = None
        self._new_port = PtyPort if transport == "pty" else SocketPort
        banner = f"Virtual Pico (simulated) on {self.interpreter}".encode()
        self._repl = Repl(banner, lambda data: self.port.write(data), self._execute, self._boot)
        with self._lock:
            self.port = self._new_port(self._receive)
            self._boot()

    def close(self) -> None:
        with self._lock:
            self._end_chip()
            self.port.close()
        self._folder.cleanup()

    def _end_chip(self) -> None:
        chip, self._chip = self._chip, None
        if chip:
            chip.kill()
            chip.wait()

    def _chip_command(self) -> list[str]:
        return [*self._command, str(CHIP), str(self._flash), str(self._blocks)]

    def _boot(self) -> None:
        """A soft reset. As on the chip, it leaves the pins as they were."""
        self._end_chip()
        self._chip = subprocess.Popen(
            self._chip_command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._booted_us = self.rig.now_us
        threading.Thread(target=self._read_chip, args=(self._chip,), daemon=True).start()
        self._booting = True
        self._boot_files = ["main.py"] if self._repl.mode == "normal" else []
        self._order("file", "boot.py")

    def _power_cycle(self, unplug: bool) -> None:
        self.rig.power_off()
        self._typed.clear()
        self._repl.mode, self._repl.line = "normal", bytearray()
        if unplug:
            self._replug()
        self._boot()

    def _replug(self) -> None:
        self.port.close()
        self.port = self._new_port(self._receive)

    def _send(self, *message: Any) -> None:
        with contextlib.suppress(OSError):
            assert self._chip and self._chip.stdin
            self._chip.stdin.write(json.dumps(message, ensure_ascii=False).encode() + b"\n")
            self._chip.stdin.flush()

    def _order(self, *order: str) -> None:
        self._running, self._interrupted = True, False
        self._orders += 1
        self._send(*order)

    def _execute(self, source: str, mode: str) -> None:
        self._order("exec", source, mode)

    def _receive(self, data: bytes) -> None:
        with self._lock:
            self._typed += data
            self._drain()
            self._lock.notify_all()

    def _drain(self) -> None:
        while self._typed:
            if not self._running:
                self._repl.feed(self._typed.pop(0))
            elif CTRL_C in self._typed:
                del self._typed[: self._typed.rindex(CTRL_C) + 1]
                self._interrupted, self._boot_files = True, []
                threading.Thread(target=self._insist, args=(self._orders,), daemon=True).start()
            else:
                return

    def _insist(self, order: int) -> None:
        """Ctrl-C normally lands at the chip's next request, but a busy loop makes none."""
        for last_resort in (False, True):
            time.sleep(1.0)
            with self._lock:
                if not (
                    self._chip and self._running and self._interrupted and self._orders == order
                ):
                    return
                if last_resort:
                    self._boot()
                elif os.name != "nt":
                    self._chip.send_signal(signal.SIGINT)

    def _read_chip(self, chip: subprocess.Popen[bytes]) -> None:
        assert chip.stdout
        with contextlib.suppress(BrokenPipeError), chip:
            for line in chip.stdout:
                text, marked, request = line.partition(MARK)
                with self._lock:
                    if chip is not self._chip:
                        return
                    if text:
                        self.port.write(text.replace(b"\n", b"\r\n"))
                    if marked:
                        with contextlib.suppress(json.JSONDecodeError):
                            self._serve(*json.loads(request))
        time.sleep(0.05)
        with self._lock:
            if chip is self._chip:
                self._power_cycle(unplug=True)

    def _serve(self, number: int, name: str, events: list[Any], us: int, *arguments: Any) -> None:
        rig, chip, before_us = self.rig, self._chip, self.rig.now_us
        for at_us, pin, level in events:
            rig.set_pin(self._booted_us + at_us, pin, level)
        rig.run_until(self._booted_us + us)
        if name == "done":
            return self._done(arguments[0].replace("\n", "\r\n").encode())
        if name == "reset":
            return self._power_cycle(unplug=False)
        answer: Any = None
        if name == "pulse":
            answer = rig.pulse(*arguments)
        elif name == "i2c":
            answer = rig.i2c(*arguments)
        elif name == "level":
            answer = rig.level(*arguments)
        elif name == "readline":
            self._lock.wait_for(lambda: b"\n" in self._typed or self._interrupted, 0.2)
            end = self._typed.find(b"\n") + 1
            answer = self._typed[:end].decode(errors="replace")
            del self._typed[:end]
        elif name != "sync":
            answer = self.control(name, *arguments)
        pace = self._pace if rig.busy else 1.0
        if pace:
            self._lock.wait_for(lambda: self._interrupted, (rig.now_us - before_us) / 1e6 / pace)
        if chip is not self._chip:
            return None
        if self._interrupted:
            self._interrupted = False
            return self._send(number)
        # To save the chip's heap, an edge is one letter, and only a slotted disc's are timed.
        edges = rig.edges()
        ages = [edge.ago_us for edge in edges if rig.wiring["encoders"] == "slotted"]
        inputs = rig.button, rig.sonar.echo_level, _letters(edges), ages, _letters(rig.levels())
        return self._send(number, [rig.now_us - self._booted_us, *inputs, answer])

    def _done(self, error: bytes) -> None:
        if self._boot_files and not error:
            return self._order("file", self._boot_files.pop())
        self._repl.finished(error, self._booting)
        self._running = self._booting = False
        self._boot_files = []
        return self._drain()

    def control(self, name: str, value: Any = None) -> Any:
        """Hands on the bench: for the owner's process, and for code on the board."""
        rig = self.rig
        with self._lock:
            match name:
                case "about":
                    return {"port": self.port.name, "interpreter": self.interpreter}
                case "serial":
                    return self.serial
                case "truth":
                    return rig.truth()
                case "trail":
                    return rig.trail()
                case "wire":
                    rig.wiring = value
                    rig.edges()  # a new encoder has seen none of the turning so far
                case "scene":  # a track is too long for the board's heap, so it comes in pieces
                    at, piece = value
                    self._scene = self._scene[:at] + piece
                case "place":
                    # From the board it comes as text, which takes less of its heap.
                    value = value or self._scene
                    rig.place(json.loads(value) if isinstance(value, str) else value)
                case "period":
                    rig.period(value)
                case "watched":
                    runs, rig.watched = rig.watched, []
                    return runs
                case "tape_under":
                    rig.tape_under = value
                case "pace":
                    self._pace = value
        return None


def serve_owner(server_class: type[Server] = Server) -> None:
    """Obey the process that started us, and end when it does: our stdin closes either way."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with contextlib.closing(server_class(**json.loads(sys.argv[1]))) as server:
        for line in sys.stdin:
            print(json.dumps(server.control(*json.loads(line))), flush=True)


if __name__ == "__main__":
    serve_owner()
