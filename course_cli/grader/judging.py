"""The judge: a process outside the sandbox, which runs the checks on one notebook at a time.

It is not one of the grader's threads, because a check may call its answer many thousand times.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import shutil
import sys
import threading
import time
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from course_cli.grader.in_kernel import own_pipes
from course_cli.grader.kernel_pipes import Kernel, Stopped
from course_cli.grader.sandbox import SCRATCH
from course_lib.grading.exercise import RIGHT, WRONG, Verdict, find

COULD_NOT = "The check could not run"
NEXT_ROUND = "next round"  # ahead of a reply, it gives the answer its time limit afresh


def clear(judge: psutil.Process, scratch: Path) -> None:
    """Ends all that a notebook started. Its environment gives away one that left the family."""
    for _ in range(100):
        found = set()
        with contextlib.suppress(psutil.Error):
            found = {p for p in judge.children(True) if p.status() != psutil.STATUS_ZOMBIE}
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process.environ().get(SCRATCH) == str(scratch):
                    found.add(process)
        if not found:
            break
        for process in found:
            with contextlib.suppress(psutil.Error):
                process.kill()
        time.sleep(0.01)
    shutil.rmtree(scratch, ignore_errors=True)


class Bench:
    """The grader calls these methods, through `Judge.ask`."""

    def __init__(self, replies: BinaryIO) -> None:
        self.replies = replies
        self.scratch: Path | None = None
        self.settings: dict[str, str] = {}

    def send(self, reply: Any) -> None:
        pickle.dump(reply, self.replies)
        self.replies.flush()

    def start(
        self, command: list[str], env: dict[str, str], folder: Path, settings: dict[str, str]
    ) -> None:
        """`settings` are environment variables for the checks, which the student never sees."""
        for name in self.settings:
            del os.environ[name]
        os.environ.update(settings)
        self.scratch, self.settings = Path(env[SCRATCH]), settings
        self.kernel = Kernel(command, env, folder)
        self.run("")  # so that starting up does not count against the first cell

    def run(self, code: str) -> tuple[str, list[str]]:
        """The cell's error, and the id in each of its own calls of `check`."""
        try:
            error, ids = self.kernel.ask("run", code)
            return f"{error!s:.300}", list(map(str, ids))
        except Exception:
            raise Stopped("broke the kernel") from None

    def mark(self, id: str, expression: str, seed: int) -> Verdict:
        exercise = find(id)
        try:
            answer = self.kernel.ask("fetch", id, expression)
        except Exception as error:
            verdict = Verdict(WRONG, 0.0, (f"{COULD_NOT}: {type(error).__name__}: {error}",))
        else:
            # The kernel does the watching.
            verdict = exercise.mark(
                answer, seed, watch=False, next_round=lambda: self.send(NEXT_ROUND)
            )
        with contextlib.suppress(Exception):
            self.kernel.ask("note", id, verdict.status == RIGHT)
        return Verdict(verdict.status, verdict.points, verdict.reasons)

    def finish(self) -> None:
        if self.scratch:
            clear(psutil.Process(), self.scratch)
        self.scratch = None


def _leave_with(grader: psutil.Process, bench: Bench) -> None:
    """However the grader ends, even in the middle of a cell, nothing is left running."""
    with contextlib.suppress(psutil.Error):
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    bench.finish()
    os._exit(0)


def main() -> None:
    requests, replies = own_pipes()
    bench, grader = Bench(replies), psutil.Process(int(sys.argv[1]))
    threading.Thread(target=_leave_with, args=(grader, bench), daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        while True:
            method, *arguments = pickle.load(requests)
            reply: Any
            try:
                reply = getattr(bench, method)(*arguments)
            except Stopped as stopped:
                reply = stopped
            except Exception as error:
                reply = RuntimeError(f"the checks failed with {type(error).__name__}: {error}")
            bench.send(reply)
    bench.finish()
