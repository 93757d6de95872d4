"""For what is not plain data. The class grader runs a check and its answer in two processes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


class _Offered:
    def __init__(self, get: Callable[[str], Any]) -> None:
        self._get = get

    def __getattr__(self, name: str) -> Any:
        return self._get(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Offered, (self._get,)


def offered(thing: object, *names: str) -> Any:
    """A stand-in for `thing`, which stays with the check. An answer can use only these `names`."""

    def get(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"Here you may use {', '.join(names)}, but not {name!s:.60}.")
        return getattr(thing, name)

    return _Offered(get)


@dataclass(frozen=True)
class Remote:
    """Something of a student's, as the class grader holds it."""

    number: int
    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class RemoteFunction(Remote):
    call: Callable[[Any, tuple[Any, ...], dict[str, Any]], Any]

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.call(self, arguments, options)


@dataclass(frozen=True)
class Inside:
    function: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        if arguments and isinstance(answer := arguments[0], RemoteFunction):
            return answer.call(self, arguments, {})
        return self.function(*arguments)


def inside(function: Callable[..., Any]) -> Inside:
    """Decorates a top-level function of a checks file, to run it in the student's process.

    That happens when it is handed to the answer, or is called with the answer first.
    """
    return Inside(function)


def _own(argument: Any) -> Any:
    return argument.copy() if isinstance(argument, np.ndarray | list | dict) else argument


def repeated(answer: Any, times: int, *arguments: Any) -> list[Any]:
    """The results of calling the answer again and again, with one trip between the processes.

    Each call gets its own copy of an array, a list or a dict.
    """
    if isinstance(answer, RemoteFunction):
        results = answer.call(repeated, (answer, times, *arguments), {})
        if len(results) != times:
            raise ValueError(f"It gave {len(results)} results for {times} calls.")
        return results
    return [answer(*map(_own, arguments)) for _ in range(times)]
