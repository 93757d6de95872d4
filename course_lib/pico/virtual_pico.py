"""Starting a virtual Pico from a notebook, and reaching into it."""

from __future__ import annotations

import atexit
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, Self

from course_lib.pico.errors import PicoError

# Interrupting or restarting a kernel signals its whole group, and some processes must outlive that.
APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


class VirtualPico:
    """Options are those of the server, which is a process of its own."""

    server = "course_lib.simulators.virtual_pico.server"

    def __init__(self, **options: Any) -> None:
        here = str(Path(__file__).resolve().parents[2])
        path = os.pathsep.join(filter(None, [here, os.environ.get("PYTHONPATH")]))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", self.server, json.dumps(options)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": path},
            **APART,
        )
        self._lock = threading.Lock()
        self._unanswered = 0
        atexit.register(self.close)

    def control(self, name: str, value: Any = None) -> Any:
        assert self.process.stdin and self.process.stdout
        with self._lock:
            try:
                print(json.dumps([name, value]), file=self.process.stdin, flush=True)
                self._unanswered += 1
                while self._unanswered:  # an interrupted call leaves its answer in the pipe
                    line = self.process.stdout.readline()
                    self._unanswered -= 1
                return json.loads(line)
            except (OSError, ValueError):
                raise PicoError("The virtual Pico has stopped. Push again to restart it.") from None

    @property
    def port(self) -> str:
        return str(self.control("about")["port"])

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def close(self) -> None:
        atexit.unregister(self.close)
        if self.process.stdin and not self.process.stdin.closed:
            try:
                self.process.communicate(timeout=5)
            except subprocess.TimeoutExpired:
                self.process.kill()
                self.process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


_shared: VirtualPico | None = None
_starting = threading.Lock()


def shared() -> VirtualPico:
    """This kernel's own virtual Pico, started on first use."""
    global _shared
    with _starting:
        if _shared is None or not _shared.running:
            _shared = VirtualPico()
        return _shared
