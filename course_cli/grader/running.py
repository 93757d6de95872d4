"""Running one rebuilt notebook under nbval, with limits on time and memory."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from course_cli.grader import reporter
from course_cli.grader.in_kernel import ALTERED, FOLDER, MARKS
from course_cli.grader.rebuilding import CANARY, CHECK, SETUP, STUDENT, Cell
from course_lib.grading.exercise import RIGHT, WRONG, Verdict, find
from course_lib.pico.discovery import VIRTUAL_ONLY

JOB = "SIM2REAL_GRADING_JOB"
SETUP_S = 120.0  # of CPU time, for starting up and for the master's own cells
WALL_PER_CPU = 10
MOST_RESTARTS = 12
NBVAL = "-m pytest -p nbval.plugin -p no:cacheprovider --nbval-lax --nbval-current-env -q"


@dataclass(frozen=True)
class Limits:
    cell_s: float = 60.0  # CPU time, so that a busy machine changes no mark
    memory_mb: float = 2000.0
    cancelled: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class Result:
    verdicts: dict[str, Verdict]
    notes: tuple[str, ...] = ()
    cut_short: bool = False
    checks: str = ""  # a digest of the checks that gave it


def _lines(path: Path) -> list[Any]:
    found = []
    with contextlib.suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
        for line in file.read(10**7).splitlines():
            with contextlib.suppress(ValueError):
                found.append(json.loads(line))
    return found


def _end_all(token: str, seen: set[psutil.Process]) -> None:
    """The token in their environment also finds processes that left the family tree."""
    for _ in range(10):
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process.environ().get(JOB) == token:
                    seen.add(process)
        if not seen:
            return
        for process in seen:
            with contextlib.suppress(psutil.Error):
                process.kill()
        seen = set()
        time.sleep(0.02)


def _watch(
    nbval: psutil.Popen, log: Path, cells: list[Cell], limits: Limits, seen: set[psutil.Process]
) -> str:
    """Wait for nbval to finish. Returns why it had to be stopped, if it had."""
    latest: list[Any] = []
    cpu_s: dict[psutil.Process, float] = {}
    since, cpu_before = time.monotonic(), 0.0
    while nbval.poll() is None:
        if limits.cancelled.wait(0.1):
            return "was cancelled"
        events, memory = _lines(log), 0
        if events[-1:] != latest:
            latest, since, cpu_before = events[-1:], time.monotonic(), sum(cpu_s.values())
        running = bool(events) and events[-1][1] == "running"
        with contextlib.suppress(psutil.Error):
            seen.update(family := nbval.children(recursive=True))
            if running and all(p.status() == psutil.STATUS_ZOMBIE for p in nbval.children()):
                return "killed the kernel"
            for process in [nbval, *family]:
                cpu_s[process] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
        if memory > limits.memory_mb * 1e6:
            return f"used over {limits.memory_mb:g} MB of memory"
        theirs = running and cells[events[-1][0]].role != SETUP
        limit = limits.cell_s if theirs else max(limits.cell_s, SETUP_S)
        if sum(cpu_s.values()) - cpu_before > limit:
            return f"ran for over {limit:g} s of CPU time (an endless loop?)"
        if time.monotonic() - since > WALL_PER_CPU * limit:
            return f"waited for over {WALL_PER_CPU * limit:g} s (a sleep, or a very busy machine?)"
    return ""


def _attempt(
    cells: list[Cell], files: Mapping[str, bytes], limits: Limits, env: dict[str, str]
) -> tuple[list[Any], list[Any], str]:
    blank: dict[str, Any] = {
        "cell_type": "code",
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    # Each check signs its mark with its cell's number.
    codes = [f"{c.source[:-1]}, {n})" if c.role == CHECK else c.source for n, c in enumerate(cells)]
    notebook = {
        "cells": [blank | {"source": code} for code in codes],
        "metadata": {},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    token = secrets.token_hex(8)
    with tempfile.TemporaryDirectory(prefix="sim2real-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        (folder / "work.ipynb").write_text(json.dumps(notebook))
        (folder / "pytest.ini").write_text("[pytest]\n")
        (folder / "tmp").mkdir()
        (folder / FOLDER).mkdir()
        for name, content in files.items():
            (folder / FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / FOLDER / name).write_bytes(content)
        shutil.copyfile(reporter.__file__, folder / "conftest.py")
        own = {JOB: token, VIRTUAL_ONLY: "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        own |= {
            "PYTEST_ADDOPTS": "",
            "TMPDIR": str(folder / "tmp"),
            "IPYTHONDIR": str(folder / "tmp"),
        }
        own |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        nbval = psutil.Popen(
            [sys.executable, *NBVAL.split(), "--nbval-cell-timeout=100000", "work.ipynb"],
            cwd=folder,
            env=os.environ | env | own,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        seen: set[psutil.Process] = {nbval}
        try:
            stopped = _watch(nbval, folder / reporter.CELLS, cells, limits, seen)
        finally:
            _end_all(token, seen)
            nbval.wait()
        return _lines(folder / reporter.CELLS), _lines(folder / MARKS), stopped


def _plainly(error: str) -> str:
    return "it called input(), and nobody is there to type" if "StdinNotImpl" in error else error


def _verdict(index: int, id: str, outcome: str, error: str, marks: list[Any]) -> Verdict:
    """Full marks need both the check's word and nbval's."""
    for mark in marks[::-1]:
        match mark:
            case [n, _, str(status), int(points) | float(points), list(reasons)] if n == index:
                if (status == RIGHT) == (outcome == "passed") and 0 <= points <= find(id).points:
                    return Verdict(status, points, tuple(_plainly(str(r)) for r in reasons))
                break
    return Verdict(WRONG, 0.0, (f"The check could not run: {_plainly(error) or 'it was hidden'}",))


def run_cells(
    cells: list[Cell], files: Mapping[str, bytes], limits: Limits, env: dict[str, str]
) -> Result:
    """A cell that hangs or kills the kernel is dropped, and the rest are run again without it."""
    ids = list(dict.fromkeys(cell.exercise for cell in cells if cell.role == CHECK))
    checked: dict[Cell, Verdict] = {}
    remarks: dict[str, list[str]] = {id: [] for id in ids}
    cut_short = False
    for _ in range(MOST_RESTARTS):
        events, marks, stopped = _attempt(cells, files, limits, env)
        if not events:
            raise RuntimeError(f"nbval {stopped or 'did not start'}. Run `sim2real doctor`.")
        for index, outcome, error in events:
            cell = cells[index]
            if cell.role == CHECK and outcome != "running":
                checked[cell] = _verdict(index, cell.exercise, outcome, error, marks)
            elif cell.role == CANARY and outcome == "passed":
                hidden = ("The notebook hides its errors.",)
                return Result(dict.fromkeys(ids, Verdict(WRONG, 0.0, hidden)), hidden)
            elif outcome == "failed" and cell.exercise:
                which = "One of your cells" if cell.role == STUDENT else "A set-up cell"
                remarks[cell.exercise].append(f"{which} failed: {_plainly(error)}")
        if events[-1][1] != "running" or limits.cancelled.is_set():
            break
        cut_short = True
        # If the grader's own cell was running, something that the student started is to blame.
        suspects = [c for c in cells[: events[-1][0] + 1] if c.role in (STUDENT, CHECK)]
        if not suspects:
            raise RuntimeError(f"the master's set-up {stopped or 'stopped the grader'}.")
        culprit = suspects[-1]
        what = "Your answer" if culprit.role == CHECK else "One of your cells"
        remarks[culprit.exercise].append(
            f"{what} {stopped or 'stopped the grader'}, and was left out."
        )
        cells = [cell for cell in cells if cell is not culprit]
    verdicts, notes = {}, []
    for id in ids:
        said = tuple(dict.fromkeys(remarks[id]))[:5]
        tries = [verdict for cell, verdict in checked.items() if cell.exercise == id]
        if not tries:
            said = said or ("The notebook stopped before this check.",)
        verdict = max(
            tries, key=lambda v: (v.points, v.status == WRONG), default=Verdict(WRONG, 0.0, ())
        )
        ours = [r for r in verdict.reasons if r.startswith(("The check could not", ALTERED))]
        notes += [f"{id}: {remark}" for remark in (*said, *ours)]
        notes += [f"{id}: The best of {len(tries)} checked answers counts."] * (len(tries) > 1)
        if said and verdict.status != RIGHT:
            verdict = Verdict(WRONG, verdict.points, said + verdict.reasons)
        verdicts[id] = verdict
    return Result(verdicts, tuple(notes), cut_short)
