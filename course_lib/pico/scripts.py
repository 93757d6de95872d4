"""A call to one of the functions in `on_board.py`, as text that a board can run."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable
from functools import cache
from typing import ParamSpec

P = ParamSpec("P")


def _gather(function: Callable[..., object], parts: dict[str, str]) -> None:
    (definition,) = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef)
    definition.body = definition.body[bool(function.__doc__) :]  # all text takes up the heap
    definition.returns = None
    for argument in definition.args.args:
        argument.annotation = None
    parts[definition.name] = ast.unparse(definition)
    for name in (node.id for node in ast.walk(definition) if isinstance(node, ast.Name)):
        if name in parts or (named := function.__globals__.get(name)) is None:
            continue
        if inspect.isfunction(named):
            _gather(named, parts)
        elif inspect.ismodule(named):
            parts[name] = f"import {name}"
        elif inspect.isbuiltin(named):
            parts[name] = f"from {named.__module__} import {name}"
        else:
            parts[name] = f"{name} = {named!a}"


@cache
def source_of(function: Callable[..., object]) -> str:
    """The function, with the helpers, modules and constants that it names."""
    parts: dict[str, str] = {}
    _gather(function, parts)
    return "".join(f"{part}\n" for part in parts.values())


def script(function: Callable[P, object], *values: P.args, **named: P.kwargs) -> str:
    """Whatever it returns or yields is a result. Values go in as literals, never as code."""
    arguments = [*map(ascii, values), *(f"{name}={value!a}" for name, value in named.items())]
    call = f"{function.__name__}({', '.join(arguments)})"
    if inspect.isgeneratorfunction(function):
        call = f"for item in {call}:\n    result(item)"
    elif inspect.get_annotations(function, eval_str=True)["return"] is not None:
        call = f"result({call})"
    return f"{source_of(function)}{call}\n"
