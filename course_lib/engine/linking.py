"""Copies a kernel and all that it calls, with some functions swapped for others."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Callable, Iterable
from types import CodeType, FunctionType
from typing import Any

Function = Callable[..., Any]
Swaps = tuple[tuple[Function, Function], ...]


def link(kernel: Function, swaps: Swaps, wrap: Function = lambda f: f) -> Function:
    """Every Python function that is called by a plain name is followed, wherever it is from."""
    replacements = dict(swaps)
    copies: dict[Function, Function] = {}

    def copy(function: Any) -> Any:
        function = replacements.get(function, function)
        if inspect.isfunction(function) and function not in copies:
            names = dict(function.__globals__)
            clone = FunctionType(
                function.__code__, names, None, function.__defaults__, function.__closure__
            )
            clone.__kwdefaults__ = function.__kwdefaults__
            copies[function] = wrap(clone)
            for name in function.__code__.co_names:
                if inspect.isfunction(names.get(name)):
                    names[name] = copy(names[name])
        return copies.get(function, function)

    result: Function = copy(kernel)
    return result


def _meaning(code: CodeType, names: dict[str, Any]) -> list[Any]:
    constants = [_meaning(c, names) if isinstance(c, CodeType) else c for c in code.co_consts]
    used = [names.get(name) for name in code.co_names]
    values = [f"{v.__module__}.{v.__name__}" if callable(v) else v for v in used]
    return [code.co_name, code.co_code, code.co_names, constants, values]


def fingerprint(functions: Iterable[Function], *more: object) -> str:
    """A hash of the code and constants in memory. The files on disk may have changed since."""
    meanings = [(_meaning(f.__code__, f.__globals__), f.__defaults__) for f in functions]
    return hashlib.sha256(repr([meanings, more]).encode()).hexdigest()[:20]
