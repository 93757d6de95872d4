"""Checks the install, the simulators, the ports and the board, and says how to mend each."""

from __future__ import annotations

import importlib
import shutil
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

from serial.tools import list_ports

from course_cli.warm_up import require_cache
from course_lib import GridWorld, MujocoTwin, QTable, evaluate, pico, train
from course_lib.engine import uncompiled
from course_lib.pico import discovery, on_board
from course_lib.pico.errors import require_version
from course_lib.pico.scripts import script
from course_lib.pico.virtual_pico import VirtualPico

PACKAGES = (
    "jupyterlab",
    "ipywidgets",
    "anywidget",
    "ipykernel",
    "matplotlib",
    "scipy",
    "numba",
    "nbval",
    "mpremote",
)
MUJOCO_LESSONS = ("05b", "06b", "14")
REINSTALL = "Delete .venv and run `python3 start.py` again, or reinstall the package."


def _packages() -> str:
    for name in PACKAGES:
        try:
            importlib.import_module(name)
        except ImportError as error:
            raise RuntimeError(f"{name} does not load ({error}). {REINSTALL}") from None
    return f"Python {sys.version.split()[0]} and every package"


def _widgets() -> str:
    from jupyter_core.paths import jupyter_path

    extension = "@jupyter-widgets/jupyterlab-manager"
    if not any(Path(folder, extension).is_dir() for folder in jupyter_path("labextensions")):
        raise RuntimeError("JupyterLab cannot show sliders. Run `pip install jupyterlab_widgets`.")
    return "JupyterLab's widget extension is installed"


def _learning() -> str:
    result = evaluate(train(GridWorld()), GridWorld())
    if result.success_rate < 1:
        raise RuntimeError(f"the classic maze was not learned. {REINSTALL}")
    if uncompiled():
        raise RuntimeError(f"it runs uncompiled, which is far slower. See {uncompiled()[0]}.")
    require_cache()
    return "the classic maze trains, compiled"


def _mujoco() -> str:
    try:
        version = importlib.import_module("mujoco").__version__
    except (ImportError, OSError) as error:
        on_arm = sysconfig.get_platform() == "win-arm64"
        fix = "It has no build for Windows on Arm." if on_arm else REINSTALL
        need = f"Only lessons {', '.join(MUJOCO_LESSONS)} need it."
        raise RuntimeError(f"it does not load ({error}). {need} {fix}") from None
    evaluate(QTable(), MujocoTwin(), 1)
    return f"version {version} simulates the robot"


def _virtual_pico() -> str:
    with VirtualPico() as board:
        pico.push(train(GridWorld()), board.port)
    if shutil.which("micropython"):
        return "takes a push, on MicroPython"
    return (
        "takes a push, on CPython (for real MicroPython: conda install -c conda-forge micropython)"
    )


def _ports() -> str:
    if discovery.in_boot_mode():
        raise RuntimeError(discovery.BOOT_MODE)
    if boards := discovery.attached():
        return f"MicroPython on {', '.join(boards)}"
    others = [f"{p.device} ({p.vid:04x}:{p.pid:04x})" for p in list_ports.comports() if p.vid]
    aside = f" Left alone, as their USB ids are not MicroPython's: {', '.join(others)}." * bool(
        others
    )
    return f"no board, which every lesson can do without. {discovery.NO_BOARD}{aside}"


def _board(port: str) -> str:
    machine, version, holds = discovery.boards.find(port).call(script(on_board.describe))[0]
    require_version(version)
    if holds.startswith("!"):
        raise RuntimeError(holds[1:])
    return f"{machine}; {holds}"


def doctor(port: str | None) -> int:
    checks: dict[str, Callable[[], str]] = {
        "Install": _packages,
        "Widgets": _widgets,
        "Learning": _learning,
        "MuJoCo": _mujoco,
        "Virtual Pico": _virtual_pico,
        "Ports": _ports,
    }
    for name in [port] if port else discovery.attached():
        checks[f"Board on {name}"] = lambda name=name: _board(name)  # type: ignore[misc]
    problems = 0
    for label, check in checks.items():
        try:
            print(f"ok       {label}: {check()}", flush=True)
        except Exception as error:
            problems += 1
            print(f"PROBLEM  {label}: {error}", flush=True)
    return int(problems > 0)
