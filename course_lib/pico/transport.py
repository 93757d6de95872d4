"""Running code on a board, putting files on it and resetting it. Only this file runs mpremote.

It runs as a subprocess, always with a timeout, and its failures come back in plain words.
"""

from __future__ import annotations

import contextlib
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.pico import on_board
from course_lib.pico.errors import NoPrompt, PicoError, TimedOut, in_the_way
from course_lib.pico.failures import explain
from course_lib.pico.scripts import source_of

MPREMOTE = (sys.executable, "-P", "-m", "mpremote")
SHORT_S = 30.0
PROBE_S = 12.0
LIST_FILES = "import os; print(os.listdir())"
Started = Callable[[subprocess.Popen[str]], None]  # is told of each mpremote


class Exec(NamedTuple):
    """Run code, and wait for it. It reports by calling `result(...)` with JSON values."""

    code: str


class Start(NamedTuple):
    """Start code, and leave it running."""

    code: str


class Put(NamedTuple):
    name: str
    content: bytes


class SoftReset:
    pass


Step = Exec | Start | Put | SoftReset
PRELUDE = source_of(on_board.result) + "print('started')\n"
# mpremote leaves the board at its prompt. This hands it back to BOOTSEL, without the USB drop
# of a hard reset.
START_MAIN = source_of(on_board.main_is_ours) + "if main_is_ours():\n    import main\n"
HAND_BACK = (SoftReset(), Start(START_MAIN))


def _command(port: str, words: Sequence[str]) -> list[str]:
    return [*MPREMOTE, "connect", f"port:{port}", *words]


def command(port: str, code: str) -> list[str]:
    """For another process to run: the code, and then as HAND_BACK."""
    return _command(port, ["exec", PRELUDE + code, "soft-reset", "exec", "--no-follow", START_MAIN])


def _why_no_prompt(port: str, folder: str, started: Started) -> PicoError:
    """Without the soft reset, a board that is stuck in boot.py does answer."""
    listing = ""
    for _ in range(2):  # the prompt of an interrupted boot.py can derail the first try
        with contextlib.suppress(PicoError):
            listing = listing or "".join(
                _mpremote(port, ["resume", "exec", LIST_FILES], PROBE_S, folder, started)
            )
    if not listing:
        return PicoError(
            f"The device on {port} does not answer as MicroPython. If it has a main.py that "
            "catches every exception, that swallows Ctrl-C. Run `mpremote connect "
            f"{port} repl`, hold Ctrl-C down until >>> appears, and type `import os; "
            "os.rename('main.py', 'main_mine.py')`, which erases nothing. Otherwise see Recovery "
            "in docs/hardware.md."
        )
    if "'boot.py'" in listing:
        return in_the_way(
            port,
            "boot.py",
            "The board's boot.py does not finish, so it gives no prompt after a reset.",
        )
    return PicoError(f"The board on {port} was slow to answer. Try again.")


def _words(step: Step, file: Path) -> list[str]:
    if isinstance(step, SoftReset):
        return ["soft-reset"]
    if isinstance(step, Put):
        file.write_bytes(step.content)
        return ["cp", "-f", file.name, f":{step.name}", "+"]
    if isinstance(step, Start):
        return ["exec", "--no-follow", step.code]
    file.write_text(PRELUDE + step.code, encoding="utf-8")
    return ["run", file.name]


def stream(
    port: str, steps: Sequence[Step], timeout_s: float = SHORT_S, started: Started = lambda _: None
) -> Iterator[str]:
    """Yield the board's lines as they come, and "" every 20 ms while it is silent.

    The steps share one connection, so that nothing else can use the port between them.
    """
    with tempfile.TemporaryDirectory(prefix="sim2real-", ignore_cleanup_errors=True) as folder:
        words = [
            word for n, step in enumerate(steps) for word in _words(step, Path(folder, str(n)))
        ]
        heard = False
        try:
            for line in _mpremote(port, words, timeout_s, folder, started):
                heard |= bool(line)
                yield line
        except (NoPrompt, TimedOut) as error:
            # On some ports a failed handshake blocks, so a timeout in silence may be one too.
            if isinstance(error, NoPrompt) or not heard:
                raise _why_no_prompt(port, folder, started) from None
            raise


def _mpremote(
    port: str, words: Sequence[str], timeout_s: float, folder: str, started: Started
) -> Iterator[str]:
    process = subprocess.Popen(
        _command(port, words),
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONUTF8": "1"},
    )
    started(process)
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def read() -> None:
        with process:
            for line in process.stdout or ():
                lines.put(line)
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    deadline, said = time.monotonic() + timeout_s, []
    try:
        while True:
            if time.monotonic() > deadline:
                raise TimedOut(
                    f"The board on {port} did not finish within {timeout_s:.0f} s. Unplug it, "
                    "plug it in and try again."
                )
            try:
                line = lines.get(timeout=0.02)
            except queue.Empty:
                line = ""
            if line is None:
                break
            said.append(line)
            yield line.rstrip()
    finally:
        process.kill()
        process.wait()
    if process.returncode:
        raise explain(port, "".join(said))


def results(lines: Iterable[str]) -> list[Any]:
    """All that the code passed to `result`."""
    return [json.loads(line[7:]) for line in lines if line.startswith("result:")]


def call(port: str, code: str, timeout_s: float = SHORT_S) -> Any:
    """Run code on the board and return the last thing that it passed to `result`."""
    found = results(stream(port, [Exec(code), *HAND_BACK], timeout_s))
    return found[-1] if found else None
