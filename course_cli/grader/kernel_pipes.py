"""The judge's end of the pipes to a student's process. It trusts nothing that arrives."""

from __future__ import annotations

import builtins
import io
import json
import pickle
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from course_cli.grader import in_kernel
from course_cli.grader.plain_data import decode
from course_lib.grading.blame import Relayed
from course_lib.grading.crossing import Inside, Remote, RemoteFunction
from course_lib.grading.exercise import Borrowed

LONGEST_REPLY = 50_000_000
CHECKS = "<run_path>"  # the module that a checks file's names claim to be in


class Stopped(BaseException):
    """The student's process is of no more use. No check's `except Exception` may hide that."""


def _is_the_checks_own(thing: Any) -> bool:
    """A function that only this process has. The library's can be imported over there."""
    if isinstance(thing, FunctionType):
        return thing.__module__ == CHECKS or "<" in thing.__qualname__
    is_method = isinstance(thing, MethodType) and not isinstance(thing.__self__, type)
    return is_method or isinstance(thing, partial)


class _Pickler(pickle.Pickler):
    callbacks: dict[int, Callable[..., Any]]

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Remote):
            return in_kernel.kept, (thing.number,)
        if type(thing) is np.random.Generator and type(thing.bit_generator) is np.random.PCG64:
            return in_kernel.generator, (id(thing), thing.bit_generator.state)  # and not its seed
        if isinstance(thing, Inside):
            lesson = Path(thing.function.__code__.co_filename).stem.removeprefix("lesson")
            return in_kernel.inside, (lesson, thing.function.__name__)
        if _is_the_checks_own(thing):
            self.callbacks[number := len(self.callbacks)] = thing
            return in_kernel.callback, (number,)
        return NotImplemented


def _relayed(name: str, kind: str, text: str, where: str) -> BaseException:
    """A student's error under its own name, which a check can catch as the built-in kind."""
    if kind == "blank":
        return NotImplementedError()
    if kind == Borrowed.__name__:
        return Borrowed(text)
    base = getattr(builtins, kind, None)
    usable = isinstance(base, type) and issubclass(base, Exception)
    bases = (Relayed,)
    if usable and base not in (Exception, ExceptionGroup):
        bases = (base, Relayed)  # type: ignore[assignment]
    made = type(name, bases, {"__str__": lambda _: text, "where": where})
    return made.__new__(made)  # type: ignore[call-overload]


class Kernel:
    def __init__(self, command: list[str], env: dict[str, str], folder: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=folder, env=env, stdin=pipe, stdout=pipe)
        self._callbacks: dict[int, Callable[..., Any]] = {}
        self._raised: dict[int, BaseException] = {}

    def _send(self, *message: Any) -> None:
        assert self.process.stdin
        pickler = _Pickler(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.callbacks = self._callbacks
        pickler.dump(message)
        try:
            self.process.stdin.write(buffer.tell().to_bytes(8) + buffer.getvalue())
            self.process.stdin.flush()
        except OSError:
            raise Stopped("killed the kernel") from None

    def _stand_in(self, number: int, text: str, is_function: bool) -> Remote:
        return RemoteFunction(number, text, self._call) if is_function else Remote(number, text)

    def _read(self, given: tuple[Any, ...]) -> tuple[str, Any]:
        """What to do next, and with what. The changes that an answer made to `given` are made."""
        assert self.process.stdout
        line = self.process.stdout.readline(LONGEST_REPLY)
        if not line:  # Windows's launcher ends with its Python, so the pipe closes there too
            raise Stopped("killed the kernel")
        match json.loads(line):
            case ["call", int(number), list(arguments), dict(options)]:
                arguments = [decode(value, self._stand_in) for value in arguments]
                options = {name: decode(value, self._stand_in) for name, value in options.items()}
                return "call", partial(self._callbacks[number], *arguments, **options)
            case ["return", result, list(changes)]:
                for number, state in changes:
                    self._change(given[number], state)
                return "return", decode(result, self._stand_in)
            case ["raise", str(name), str(kind), str(text), str(where), number]:
                relayed = _relayed(name[:100], kind, text[:300], where[:300])
                error = self._raised.get(number, relayed)
                error.__cause__ = None if error is relayed else relayed
                return "raise", error
        raise ValueError("This is no reply.")

    def _change(self, argument: Any, state: Any) -> None:
        if type(argument) is np.random.Generator:
            argument.bit_generator.state = state
        elif type(argument) is dict:
            argument.clear()
            argument.update(decode(state, self._stand_in))
        elif type(argument) is list:
            argument[:] = decode(state, self._stand_in)
        elif type(argument) is np.ndarray:
            argument[...] = np.reshape(decode(state, self._stand_in), argument.shape)

    def _call(self, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        return self.ask("call", function, arguments, options, given=arguments)

    def _call_back(self, call: Callable[[], Any]) -> None:
        try:
            result = call()
        except Stopped:
            raise
        except BaseException as error:
            self._raised[number := len(self._raised)] = error
            known = ("builtins", "course_lib")
            kinds = (k for k in type(error).__mro__ if k.__module__.startswith(known))
            # A class that was made up on the spot could not be named over there.
            kind = Exception if isinstance(error, Relayed) else next(kinds)
            self._send("raise", number, kind, str(error))
        else:
            self._send("return", result)

    def ask(self, *request: Any, given: tuple[Any, ...] = ()) -> Any:
        """One of `in_kernel.REQUESTS`. Meanwhile the answer may call what the check gave it."""
        if request[0] == "fetch":  # a new answer, which has no claim on what the last was given
            self._callbacks.clear()
            self._raised.clear()
        self._send(*request)
        while True:
            try:
                step, value = self._read(given)
            except Exception as error:
                raise Stopped(f"sent the grader what it cannot read ({error!s:.100})") from None
            if step == "return":
                return value
            if step == "raise":
                raise value
            self._call_back(value)
