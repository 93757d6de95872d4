"""A student's process: an IPython shell that runs cells and calls answers, as the judge asks.

Nothing here is trusted. Requests arrive as pickles, and replies leave as `plain_data`.
"""

from __future__ import annotations

import builtins
import functools
import json
import os
import pickle
import sys
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_cli.grader.plain_data import encode
from course_lib import grading
from course_lib.grading import checking
from course_lib.grading.blame import is_blank, line_of
from course_lib.grading.exercise import Borrowed, checks_file, find, pieces_of

NO_INPUT = "it called input(), and nobody is there to type"
checked: list[tuple[str, Any]] = []  # what the latest cell itself gave to `check`
_kept: list[Any] = []
_generators: dict[int, np.random.Generator] = {}
_answer: Any = None
_turn = threading.RLock()  # an answer's threads share the one pipe
_requests: BinaryIO
_replies: BinaryIO


class Shell(InteractiveShell):
    def ask_exit(self) -> None:
        sys.exit()  # which ends only the cell

    def enable_gui(self, gui: str | None = None) -> None:
        """For `%matplotlib inline`."""

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Nobody is looking."""


def _keep(thing: Any) -> int:
    _kept.append(thing)
    return len(_kept) - 1


def _send(*message: Any) -> None:
    _replies.write(json.dumps(message).encode() + b"\n")
    _replies.flush()


# The judge's pickles call these four, to make what cannot simply be copied.
def kept(number: int) -> Any:
    return _kept[number]


def inside(lesson: str, name: str) -> Any:
    return checks_file(lesson)[name].function


def generator(key: int, state: dict[str, Any]) -> np.random.Generator:
    if key not in _generators:
        _generators[key] = np.random.default_rng(0)
    _generators[key].bit_generator.state = state
    return _generators[key]


def callback(number: int) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        with _turn:
            named = {name: encode(value, _keep) for name, value in options.items()}
            _send("call", number, [encode(value, _keep) for value in arguments], named)
            return _serve()

    return call


def _state(argument: Any) -> Any:
    """Of an argument that a check may look at again."""
    if type(argument) is np.random.Generator:
        return argument.bit_generator.state
    return encode(argument, id) if type(argument) in (list, dict, np.ndarray) else None


def _call(function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> tuple[Any, Any]:
    before = list(map(_state, arguments))
    result = encode(function(*arguments, **options), _keep)
    return result, [(n, now) for n, now in enumerate(map(_state, arguments)) if now != before[n]]


def _run(code: str) -> tuple[Any, Any]:
    checked.clear()
    result = Shell.instance().run_cell(code)
    error = result.error_before_exec or result.error_in_exec
    text = f"{type(error).__name__}: {error}" if error else ""
    return encode((text, [id for id, _ in checked]), _keep), []


def _fetch(id: str, expression: str) -> tuple[Any, Any]:
    global _answer
    _answer = Shell.instance().ev(expression)
    return encode(find(id).watched(_answer), _keep), []


def _note(id: str, right: bool) -> tuple[Any, Any]:
    checking.is_right[id] = right
    _kept.clear()
    return None, []


def _report(error: BaseException) -> None:
    """As its own name, the kind that a check could catch it by, and the learner's line."""
    kind = next(k for k in type(error).__mro__ if k.__module__ == "builtins" or k is Borrowed)
    name, where = type(error).__name__, line_of(error, pieces_of(_answer))
    number = getattr(error, "number_in_judge", None)
    _send("raise", name, "blank" if is_blank(error) else kind.__name__, str(error), where, number)


def _serve() -> Any:
    """Answers requests, until one is the result of the callback that we are waiting for."""
    while size := int.from_bytes(_requests.read(8)):
        request, *details = pickle.loads(_requests.read(size))
        if request == "return":
            return details[0]
        if request == "raise":
            number, kind, text = details
            error = kind(text)
            error.number_in_judge = number
            raise error
        try:
            _send("return", *REQUESTS[request](*details))
        except BaseException as error:
            _report(error)
    os._exit(0)


REQUESTS: dict[str, Any] = {"call": _call, "run": _run, "fetch": _fetch, "note": _note}


@functools.wraps(checking.check)
def _check(id: str, answer: Any) -> checking.Note:
    checked.append((str(id), answer))
    return checking.Note("The grader checks this when the cell ends.")


def _input(*_: object) -> str:
    raise EOFError(NO_INPUT)


def own_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Takes over standard input and output, so that no `print` can get into them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for number in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), number)
    return pipes


def main() -> None:
    global _requests, _replies
    _requests, _replies = own_pipes()
    Shell.instance(config=Config(HistoryManager={"enabled": False}))
    grading.check = checking.check = _check
    vars(builtins)["input"] = _input
    # As in Jupyter, the student's files come after Python's own and before installed packages.
    packages = (n for n, path in enumerate(sys.path) if n and path.endswith("-packages"))
    sys.path.insert(next(packages, len(sys.path)), "")
    _serve()
