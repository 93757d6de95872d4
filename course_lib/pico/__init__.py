"""Talking to a Pico, real or virtual. The same calls serve both, and each loads when first used."""
# ruff: noqa: F401

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from course_lib.pico.calibrating import calibrate, measure
    from course_lib.pico.deploy import ask, push
    from course_lib.pico.discovery import connect
    from course_lib.pico.driving import fetch_log, run, stop
    from course_lib.pico.errors import PicoError
    from course_lib.pico.logs import Log
    from course_lib.pico.preflight import checklist
    from course_lib.pico.scoring import score
    from course_lib.pico.simulation import simulate
    from course_lib.pico.wiring_check import check_wiring

_HOMES = {
    **dict.fromkeys(("calibrate", "measure"), "calibrating"),
    **dict.fromkeys(("ask", "push"), "deploy"),
    **dict.fromkeys(("fetch_log", "run", "stop"), "driving"),
    "connect": "discovery",
    "PicoError": "errors",
    "Log": "logs",
    "checklist": "preflight",
    "score": "scoring",
    "simulate": "simulation",
    "check_wiring": "wiring_check",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
