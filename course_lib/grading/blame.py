"""Which of a learner's lines an error came from."""

from __future__ import annotations

import ast
import inspect
import linecache
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import CodeType
from typing import Any

NOT_THE_LEARNERS = {"course_cli", "course_lib", "firmware", *sys.stdlib_module_names} - {"__main__"}


class Relayed(Exception):
    """An error from a student's process, which has already found the line."""

    where = ""


def _quoted(code: CodeType, names: dict[str, Any], number: int) -> str:
    """A line's number and text, if the learner wrote it. `names` are its module's."""
    module, path = str(names.get("__name__")), Path(code.co_filename)
    text = linecache.getline(code.co_filename, number).strip()
    if (
        not text
        or module.partition(".")[0] in NOT_THE_LEARNERS
        or {"site-packages", "dist-packages"} & set(Path(names.get("__file__") or path).parts)
        or path.parts[-3:-1] == ("exercises", "checks")
    ):
        return ""
    return f"line {number} of {'your cell' if module == '__main__' else path.name}: `{text:.200}`"


def line_of(error: BaseException, pieces: Iterable[Any] = ()) -> str:
    """A sentence that names the learner's last line to run before `error`, or "" if none did."""
    for link in (error, error.__cause__ or error.__context__):  # we may have reworded theirs
        if isinstance(link, Relayed):
            return link.where
        frames = list(traceback.walk_tb(link.__traceback__)) if link else []
        for frame, number in reversed(frames):
            if line := _quoted(frame.f_code, frame.f_globals, number):
                return f"See {line}"
    # With none of their lines running, the check could not call it or could not use its result.
    for function in filter(inspect.isfunction, pieces):
        code = function.__code__
        if line := _quoted(code, function.__globals__, code.co_firstlineno):
            return f"Check the arguments and the result of the function at {line}"
    return ""


def is_blank(error: BaseException) -> bool:
    """Is this a blank answer's NotImplementedError, with no code of the learner's beside it?"""
    if type(error) is not NotImplementedError:  # a refused input() raises a subclass
        return False
    *_, (frame, number) = traceback.walk_tb(error.__traceback__)
    if not _quoted(frame.f_code, frame.f_globals, number):
        return True
    try:
        cell = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except SyntaxError:
        return True
    return not any(
        len(node.body) - (ast.get_docstring(node) is not None) > 1
        for node in ast.walk(cell)
        if isinstance(node, ast.FunctionDef) and node.lineno <= number <= (node.end_lineno or 0)
    )


def explained(error: BaseException, pieces: Iterable[Any]) -> str:
    name = type(error).__name__
    message = f"Your code raised {name}: {error!s:.300}".rstrip(": ")
    if name == "NotImplementedError":
        message = "Delete the line `raise NotImplementedError`: your function stops there."
    where = line_of(error, pieces)
    return f"{message}{'' if message[-1] in '.?!' else '.'} {where}" if where else message
