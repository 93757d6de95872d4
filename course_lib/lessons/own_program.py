"""Gathers a notebook's function, and all that it uses, into a program of its own."""

from __future__ import annotations

import ast
import inspect
import linecache
import pprint
import symtable
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from course_lib.files import write_atomically
from course_lib.refusals import InputError

HEADING = '"""Saved from a lesson of the sim-to-real course. Run it with Python."""'


def _source(thing: Any) -> str:
    """`inspect` cannot find a notebook's class, so this finds the cell of one of its methods."""
    if inspect.isfunction(thing):
        return inspect.getsource(thing)
    for method in filter(inspect.isfunction, vars(thing).values()):
        lines = linecache.getlines(method.__code__.co_filename)
        for node in ast.parse("".join(lines)).body:
            if isinstance(node, ast.ClassDef) and node.name == thing.__name__:
                return "".join(lines[node.lineno - 1 : node.end_lineno])
    raise InputError(f"Cannot find the code of {thing.__name__}. Copy it into a file by hand.")


def _globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals_in(child)


def _constant(name: str, value: Any) -> str:
    text = pprint.pformat(value, width=60, sort_dicts=False)
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        raise InputError(
            f"Your code uses {name} from another cell, and a file cannot hold that. Make it inside "
            "your function or class, and check that again."
        ) from None
    return f"{name} = " + text.replace("\n", "\n" + " " * (len(name) + 3))


def save_program(path: str, main: Callable[[], object]) -> Path:
    """Write a file that calls `main`, with the code and the values that it would use now."""
    names, seen = main.__globals__, set()
    imports: list[str] = []
    constants: list[str] = []
    definitions: dict[str, None] = {}  # each once, after those that it uses

    def gather(name: str) -> None:
        if name in seen or name not in names or name.startswith("__"):
            return
        seen.add(name)
        thing = names[name]
        if inspect.ismodule(thing):
            imports.append(f"import {thing.__name__}" + f" as {name}" * (name != thing.__name__))
        elif not (callable(thing) and hasattr(thing, "__name__")):
            constants.append(_constant(name, thing))
        elif thing.__module__ != names["__name__"]:
            alias = f" as {name}" * (name != thing.__name__)
            imports.append(f"from {thing.__module__} import {thing.__name__}{alias}")
        else:
            source = _source(thing).strip()
            for used in _globals_in(symtable.symtable(source, name, "exec")):
                gather(used)
            definitions[source] = None
            if thing.__name__ not in (name, "<lambda>"):
                definitions[f"{name} = {thing.__name__}"] = None

    gather(main.__name__)
    top = "\n\n".join([HEADING, "\n".join(sorted(imports)), "\n".join(constants)])
    ending = f'if __name__ == "__main__":\n    {main.__name__}()\n'
    return write_atomically(path, "\n\n\n".join([top, *definitions, ending]))
