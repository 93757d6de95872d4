"""What a student's process may send the judge: JSON that can only ever become plain data."""

from __future__ import annotations

import base64
import dataclasses
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from course_lib import Calibration, Kit, Maze, Network, QTable
from course_lib.lessons.drone import Drone

SCALARS = (type(None), bool, int, float, str)
NUMERIC = "biufc"  # NumPy's kinds of data that hold no pointers
CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "dict": dict, "iter": iter}
CONTAINERS["tally"] = lambda items: defaultdict(int, items)
# These cross as their own files, whose readers check every field.
SAVED: dict[str, Any] = {kind.__name__: kind for kind in (Calibration, Kit, Maze, Network, QTable)}


def _container(value: Any) -> str:
    if callable(value):  # a model may be a named tuple or a list of layers
        return ""
    if isinstance(value, Counter) or getattr(value, "default_factory", None) in (int, float):
        return "tally"
    for kind, name in ((tuple, "tuple"), (Mapping, "dict"), (Set, "set"), (Iterator, "iter")):
        if isinstance(value, kind):
            return name
    return "list" if isinstance(value, Collection) else ""


def encode(value: Any, keep: Callable[[Any], int]) -> Any:
    """Anything but plain data stays behind, under the number that `keep` gives it."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind not in NUMERIC:
            return encode(value.tolist(), keep)
        data = base64.b64encode(np.asarray(value).tobytes()).decode()
        return ["array", value.dtype.str, value.shape, data, isinstance(value, np.generic)]
    if value is ...:
        return ["dots"]
    if isinstance(value, bytes):
        return ["bytes", value.hex()]
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if name := _container(value):
        items = value.items() if isinstance(value, Mapping) else value
        return [name, [encode(item, keep) for item in items]]
    if type(value) in SAVED.values():
        with tempfile.TemporaryDirectory() as folder:
            value.save(path := Path(folder, "answer"))
            return ["saved", type(value).__name__, path.read_text(encoding="utf-8")]
    if type(value) is Drone:
        return ["drone", encode(dataclasses.asdict(value), keep)]
    return ["kept", keep(value), f"{value!r:.200}", callable(value)]


def decode(sent: Any, stand_in: Callable[[int, str, bool], Any]) -> Any:
    if type(sent) in SCALARS:
        return sent
    match sent:
        case ["array", str(dtype), shape, data, scalar] if np.dtype(dtype).kind in NUMERIC:
            array = np.frombuffer(base64.b64decode(data), dtype).reshape(shape)
            return array[()] if scalar else array.copy()
        case [str(name), list(items)] if name in CONTAINERS:
            return CONTAINERS[name]([decode(item, stand_in) for item in items])
        case ["dots"]:
            return ...
        case ["bytes", text]:
            return bytes.fromhex(text)
        case ["saved", name, text]:
            with tempfile.TemporaryDirectory() as folder:
                (path := Path(folder, "answer")).write_text(text, encoding="utf-8")
                return SAVED[name].load(path)
        case ["drone", fields]:
            return Drone(**decode(fields, stand_in))
        case ["kept", int(number), str(text), bool(is_function)]:
            return stand_in(number, text[:200], is_function)
    raise ValueError("This is not plain data.")
