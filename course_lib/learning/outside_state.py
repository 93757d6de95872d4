"""What a learner's function keeps outside its `memory`, which robots side by side would share."""

from __future__ import annotations

import dis
import functools
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from types import CodeType, FunctionType, MethodType, SimpleNamespace
from typing import Any

import numpy as np

from course_lib.engine import Function
from course_lib.refusals import InputError
from course_lib.worlds.asking import Asker

MOST_ITEMS = 100  # that are looked at in one list or dict


@functools.lru_cache(maxsize=256)
def globals_of(code: CodeType) -> tuple[str, ...]:
    """The names that it, and any function inside it, reads from its module."""
    names = [op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"]
    inner = (globals_of(part) for part in code.co_consts if isinstance(part, CodeType))
    return tuple(dict.fromkeys(sum(inner, tuple(names))))


def outer_names(function: FunctionType) -> dict[str, Any]:
    """What it takes from its module and its closure, by name."""
    code, module = function.__code__, function.__globals__
    found = {name: module[name] for name in globals_of(code) if name in module}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        try:
            found[name] = cell.cell_contents
        except ValueError:  # it has no value yet
            continue
    return found


def _parts(name: str, value: Any, homes: set[str | None]) -> Iterable[tuple[str, Any]]:
    """Only code from `homes` is entered, so a library's own state does not count."""
    if isinstance(value, list | tuple | set | deque | dict):
        items = value.values() if isinstance(value, dict) else value
        return [(name, part) for part in (len(value), *islice(items, MOST_ITEMS))]
    if isinstance(value, functools.partial):
        return [(name, value.func), ("an argument", value.args), *value.keywords.items()]
    if isinstance(value, MethodType):
        return [(name, value.__func__), (name, value.__self__)]
    if not (isinstance(value, SimpleNamespace) or getattr(value, "__module__", "") in homes):
        return ()
    fields = [(f"{name}.{field}", part) for field, part in getattr(value, "__dict__", {}).items()]
    if not isinstance(value, FunctionType):
        return fields
    defaults = value.__defaults__, value.__kwdefaults__
    return [*fields, *outer_names(value).items(), ("a default argument", defaults)]


def _values(name: str, value: Any, homes: set, met: dict[int, Any]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, np.ndarray | np.generic):
        yield name, value.tobytes()
    elif isinstance(value, int | float | str | None):
        yield name, repr(value)  # as NaN does not equal itself
    elif id(value) not in met:
        met[id(value)] = value
        for part in _parts(name, value, homes):
            yield from _values(*part, homes, met)


class OutsideState:
    """Made before the functions are called."""

    def __init__(self, asker: Asker) -> None:
        self.asker, self.change = asker, ""
        self.functions = list({id(function): function for function in asker.functions}.values())
        self.before = list(map(self._now, self.functions))

    @staticmethod
    def _now(function: Function) -> list[tuple[str, Any]]:
        own = getattr(function, "func", function)
        name = getattr(own, "__name__", "self")
        return list(_values(name, function, {"__main__", getattr(own, "__module__", None)}, {}))

    def look(self) -> None:
        for function, before in zip(self.functions, self.before, strict=True):
            for old, new in zip_longest(before, self._now(function)):
                if old != new and not self.change:
                    name = getattr(function, "__name__", "function")
                    self.change = f"Your {name} changes {(new or old)[0]} as it runs"

    def refuse_if_shared(self) -> None:
        """After the runs. What is only written, such as a list of readings, does no harm."""
        self.look()
        if self.change and not self.asker.answers_alike_alone():
            raise InputError(
                f"{self.change}. Many robots drive side by side, and they would all share it. Keep "
                'what must last from step to step in memory, as in memory["last"] = error.'
            )
