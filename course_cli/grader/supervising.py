"""The grader's hold on a judge and its kernel: limits on time and memory, and ending them."""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from course_cli.grader.judging import NEXT_ROUND, clear
from course_cli.grader.kernel_pipes import Stopped
from course_cli.grader.sandbox import COMMON, python

WALL_PER_CPU = 10
JUDGE_MB = 1000  # for the checks' own simulators


@dataclass(frozen=True)
class Limits:
    cell_s: float = 60.0  # CPU time, so that a busy machine changes no mark
    memory_mb: float = 2000.0
    cancelled: threading.Event = field(default_factory=threading.Event)
    sandbox: bool = True
    hidden: tuple[Path, ...] = ()  # even if they lie in the install, which a notebook can read
    seed: int = 0  # of the unseen cases


class Judge:
    def __init__(self) -> None:
        self._process = psutil.Popen(
            [*python("course_cli.grader.judging"), str(os.getpid())],
            env=os.environ | COMMON,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A closing terminal must not end it before it has ended its kernel.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._reader = ThreadPoolExecutor(1)

    def _wait(self, reply: Future[Any], limits: Limits, limit_s: float) -> None:
        since = time.monotonic()
        before: dict[psutil.Process, float] | None = None
        cpu_s: dict[psutil.Process, float] = {}
        while not wait([reply], 0.1).done:
            if limits.cancelled.is_set():
                raise Stopped("was cancelled")
            memory_mb = 0.0
            with contextlib.suppress(psutil.Error):
                memory_mb = max(self._process.memory_info().rss / 1e6 - JUDGE_MB, 0)
                for process in self._process.children(recursive=True):  # the judge's time is free
                    cpu_s[process] = sum(process.cpu_times()[:2])
                    memory_mb += process.memory_info().rss / 1e6
            before = before or dict(cpu_s)
            if memory_mb > limits.memory_mb:
                raise Stopped(f"used over {limits.memory_mb:g} MB of memory")
            if sum(cpu_s.values()) - sum(before.values()) > limit_s:
                raise Stopped(f"ran for over {limit_s:g} s of CPU time (an endless loop?)")
            if time.monotonic() - since > (wall_s := WALL_PER_CPU * limit_s):
                raise Stopped(f"waited for over {wall_s:g} s (a sleep, or a very busy machine?)")

    def ask(self, limits: Limits, limit_s: float, *request: Any) -> Any:
        """Calls a method of `judging.Bench`. After any error, `end` this judge."""
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            reply: Any = NEXT_ROUND
            while reply == NEXT_ROUND:
                future = self._reader.submit(pickle.load, self._process.stdout)
                self._wait(future, limits, limit_s)
                reply = future.result()
        except (EOFError, OSError):
            raise Stopped("stopped the grader") from None
        if isinstance(reply, BaseException):
            raise reply
        return reply

    def end(self, scratch: Path) -> None:
        clear(self._process, scratch)
        with contextlib.suppress(psutil.Error):
            self._process.kill()
        clear(self._process, scratch)  # it may have been starting a kernel just then
        self._reader.shutdown()
        self._process.communicate()
