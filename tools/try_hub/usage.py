"""Memory and CPU time. Memory is PSS, which divides a shared page among those who share it."""

from __future__ import annotations

import contextlib
import pwd
import resource
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import psutil

if TYPE_CHECKING:
    from tools.try_hub.student import Student


class Usage(NamedTuple):
    megabytes: float
    cpu_s: float

    def __str__(self) -> str:
        return f"{self.megabytes:.0f} MB, and {self.cpu_s:.1f} s of CPU"


def processes_of(name: str) -> list[psutil.Process]:
    uid = pwd.getpwnam(name).pw_uid
    everyone = psutil.process_iter(["uids", "status"])
    return [p for p in everyone if p.info["uids"].real == uid and p.info["status"] != "zombie"]


def _total(processes: Iterable[psutil.Process]) -> Usage:
    megabytes = cpu_s = 0.0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            megabytes += process.memory_full_info().pss / 1e6
            cpu_s += sum(process.cpu_times()[:4])  # with that of its children that have ended
    return Usage(megabytes, cpu_s)


def of_user(name: str) -> str:
    processes = processes_of(name)
    server = _total(p for p in processes if p.name().startswith("jupyterhub"))
    return f"{_total(processes)} (the server's part: {server})"


def of_hub(hub: psutil.Process) -> Usage:
    return _total([hub, *(child for child in hub.children() if child.uids().real == 0)])


def of_lesson(student: Student, lesson: str) -> Usage:
    """Runs every cell as this student. The memory is that of the kernel and what it starts."""
    env, user = student.ask("dict(os.environ)"), pwd.getpwnam(student.name)
    (notebook,) = Path(user.pw_dir, "course/notebooks").glob(f"{lesson}_*.ipynb")
    command = ["jupyter", "execute", notebook.name]
    before, peak = resource.getrusage(resource.RUSAGE_CHILDREN), 0.0
    with subprocess.Popen(
        command, cwd=notebook.parent, env=env, user=user.pw_uid, group=user.pw_gid, extra_groups=[]
    ) as runner:
        while runner.poll() is None:
            peak = max(peak, _total(psutil.Process(runner.pid).children(recursive=True)).megabytes)
            time.sleep(0.5)
    if runner.returncode:
        raise ChildProcessError(f"Lesson {lesson} failed on the hub.")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Usage(peak, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
