"""Compiles every simulator ahead of time, so that no lesson or graded cell waits for one.

Numba compiles one kernel at a time in a process, so two workers share the kernels. Each starts with
one of the two slow ones that lesson 00's first picture needs. A notebook that wants a kernel
meanwhile waits for the worker, at the cache's lock.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from typing import IO, NamedTuple

import psutil

from course_lib import Calibration, Drive, GridWorld, Network, QTable, Twin, evaluate, replay, train
from course_lib.engine import uncompiled
from course_lib.engine.cache import cache_root

PATIENCE_S = 8.0  # longer than checking the cache takes
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)  # on Windows, or else a niceness
# A first import writes bytecode, which a read-only sandbox cannot, and lists the fonts.
SLOW_AT_FIRST = ("matplotlib.pyplot", "ipykernel.kernelapp", "anywidget", "scipy.optimize")


def _calibrating_and_training() -> None:
    Twin().calibrate(0)
    evaluate(train(GridWorld(), 1), GridWorld(), 1)
    train(Twin(), 1)
    evaluate(Network.random(Drive()), Drive(), 1)


def _testing_and_the_rest() -> None:
    from course_lib.lessons.drone import Drone
    from course_lib.lessons.drone_pilot import train_pilot
    from course_lib.lessons.real_runs import imagine, watched
    from course_lib.lessons.road import RoadWorld

    evaluate(QTable(), Twin(), 1)
    for name in SLOW_AT_FIRST:
        importlib.import_module(name)
    for world in (GridWorld(pose="reckoned"), RoadWorld()):  # a kernel each
        evaluate(train(world, 1), world, 1)
    Twin().measure()
    train_pilot(Drone(), 1)
    imagine(watched(replay(QTable(), Twin())[0], Calibration()), [0, 20, 450])


SHARES = (_calibrating_and_training, _testing_and_the_rest)


class Worker(NamedTuple):
    process: subprocess.Popen[bytes]
    output: IO[bytes]


def _command(share: int) -> list[str]:
    return [sys.executable, "-Pm", "course_cli.warm_up", str(share), str(os.getpid())]


@contextlib.contextmanager
def _workers() -> Iterator[list[Worker]]:
    with contextlib.ExitStack() as stack:
        workers = []
        for share in range(len(SHARES)):
            output = stack.enter_context(tempfile.TemporaryFile())
            process = subprocess.Popen(_command(share), stdout=output, stderr=output)
            stack.enter_context(process)
            stack.callback(process.kill)
            workers.append(Worker(process, output))
        yield workers


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """Compiles silently while this block lasts, giving way to JupyterLab and its sliders."""
    with _workers() as workers:
        for worker in workers:
            with contextlib.suppress(psutil.Error):  # its priority may be lower already
                psutil.Process(worker.process.pid).nice(LOW_PRIORITY)
        yield


def warm_up() -> None:
    """Returns when every simulator is compiled, and raises if one cannot be."""
    due = time.monotonic() + PATIENCE_S
    with _workers() as workers:
        while True:
            codes = [worker.process.poll() for worker in workers]
            for code, worker in zip(codes, workers, strict=True):
                if code:
                    worker.output.seek(0)
                    why = worker.output.read().decode(errors="replace").strip()
                    why = why or f"The compiler ended with code {code}. Is memory short?"
                    raise ChildProcessError(f"The simulators could not be compiled.\n{why}")
            if None not in codes:
                return
            if time.monotonic() > due:
                print("Compiling the simulators. This takes about a minute, once.", flush=True)
                due = float("inf")
            time.sleep(0.05)


def require_cache() -> None:
    """Without it the course still runs, so only `install` and `doctor` insist."""
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_root()).close()
    except OSError as error:
        raise OSError(
            f"Compiled code cannot be kept in {cache_root()} ({error.strerror}), so every notebook "
            "would compile it again. Set SIM2REAL_CACHE to a folder that you can write to."
        ) from None


def _end_with(parent: int) -> None:
    """A parent that is killed has no chance to end its workers."""
    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(1)


def _work(share: int, parent: int) -> int:
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    SHARES[share]()
    return int(bool(uncompiled()))  # the engine has said why


def main() -> int:
    try:
        require_cache()
        warm_up()
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    print("The course is installed, and its simulators are compiled.")
    return 0


if __name__ == "__main__":
    sys.exit(_work(*map(int, sys.argv[1:])) if sys.argv[1:] else main())
