"""What an exercise's author writes: parts that test behaviour, and hints."""

from __future__ import annotations

import inspect
import linecache
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from course_lib.files import course_root
from course_lib.refusals import InputError

Part = Callable[[Any], None]
RIGHT, WRONG, NOT_ATTEMPTED = "right", "wrong", "not attempted"
NOT_THE_LEARNERS = {"course_lib", "firmware", *sys.stdlib_module_names} - {"__main__"}


class Mistake(Exception):
    """The answer is wrong. The message says how, in terms of the likely mistake."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Mistake(message)


class Remark(NamedTuple):
    text: str
    warning: bool


_remarks: ContextVar[list[Remark]] = ContextVar("remarks")


def remark(text: str, warning: bool = False) -> None:
    """From a part: something for `check` to show, right or wrong. It changes no points."""
    _remarks.get([]).append(Remark(text, warning))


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


def line_of(error: BaseException) -> str:
    """A sentence that names the learner's last line to run before `error`, or "" if none did."""
    for link in (error, error.__cause__ or error.__context__):  # we may have reworded theirs
        frames = list(traceback.walk_tb(link.__traceback__)) if link else []
        for frame, number in reversed(frames):
            if line := _quoted(frame.f_code, frame.f_globals, number):
                return f"See {line}"
    return ""


def _raised(error: BaseException, pieces: Iterable[Any]) -> str:
    message = f"Your code raised {type(error).__name__}: {error!s:.300}".rstrip(": ")
    where = line_of(error)
    # With none of their lines running, the check could not call it or could not use its result.
    for function in () if where else filter(inspect.isfunction, pieces):
        code = function.__code__
        if line := _quoted(code, function.__globals__, code.co_firstlineno):
            where = f"Check the arguments and the result of the function at {line}"
            break
    return f"{message}{'' if message[-1] in '.?!' else '.'} {where}" if where else message


def plain(value: Any, kind: type) -> Any:
    """`value` as a plain float, int, bool, str or array, so an always-equal object cannot pass."""
    if value is ...:
        raise NotImplementedError
    require(value is not None, "Your function returned None. Is a `return` missing?")
    if isinstance(value, np.ndarray) and value.ndim == 0 and kind is not np.ndarray:
        value = value.item()
    if kind is np.ndarray:
        try:
            array = np.array(value, float)
        except (TypeError, ValueError):
            raise Mistake(f"Expected an array of numbers, but got {value!r:.60}.") from None
        require(np.isfinite(array).all(), "Your result holds NaN or infinity. Did it divide by 0?")
        return array
    accepted, name = {
        float: (Real, "a number"),
        int: (Integral, "a whole number"),
        bool: ((bool, np.bool_), "True or False"),
        str: (str, "text"),
    }[kind]
    require(isinstance(value, accepted), f"Expected {name}, but got {value!r:.60}.")  # type: ignore[arg-type]
    result = "".join(value) if kind is str else kind(value)
    require(kind is not float or np.isfinite(result), f"Expected a finite number, not {result}.")
    return result


@dataclass(frozen=True)
class Verdict:
    status: str
    points: float
    reasons: tuple[str, ...]
    remarks: tuple[Remark, ...] = ()


@dataclass
class Exercise:
    """Each part earns an equal share. Calling a `forbidden` library function earns nothing."""

    id: str
    title: str
    points: int
    hints: tuple[str, ...]
    forbidden: tuple[Callable[..., Any], ...] = ()
    parts: list[Part] = field(default_factory=list)

    def part(self, test: Part) -> Part:
        self.parts.append(test)
        return test

    def mark(self, answer: Any) -> Verdict:
        pieces = (
            answer.values()
            if isinstance(answer, dict)
            else answer
            if isinstance(answer, tuple | list)
            else [answer]
        )
        if answer is None or any(piece is ... for piece in pieces):
            return Verdict(NOT_ATTEMPTED, 0.0, ())
        banned = {function.__code__ for function in self.forbidden}
        borrowed: set[str] = set()

        def notice(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and frame.f_code in banned:
                borrowed.add(frame.f_code.co_name)

        def watched(*arguments: Any, **options: Any) -> Any:
            before = sys.getprofile()
            sys.setprofile(notice)
            try:
                return answer(*arguments, **options)
            finally:
                sys.setprofile(before)

        reasons = []
        remarks: list[Remark] = []
        for test in self.parts:
            token = _remarks.set(remarks)
            try:
                test(watched if banned and callable(answer) else answer)
            except Mistake as mistake:
                reasons.append(str(mistake))
            except (Exception, SystemExit) as error:
                if type(error) is NotImplementedError:  # a refused input() raises a subclass
                    return Verdict(NOT_ATTEMPTED, 0.0, ())
                reasons.append(_raised(error, pieces))
            finally:
                _remarks.reset(token)
        if borrowed:
            return Verdict(
                WRONG, 0.0, (f"This uses the library's {min(borrowed)}. Write your own.",)
            )
        points = round(self.points * (1 - len(reasons) / len(self.parts)), 2)
        status = WRONG if reasons else RIGHT
        return Verdict(status, points, tuple(dict.fromkeys(reasons)), tuple(dict.fromkeys(remarks)))


@cache
def exercises_of(lesson: str) -> dict[str, Exercise]:
    """The exercises that `exercises/checks/lessonNN.py` defines, by id."""
    path = course_root() / "exercises" / "checks" / f"lesson{lesson}.py"
    names = runpy.run_path(str(path)) if lesson.isalnum() and path.is_file() else {}
    return {found.id: found for found in names.values() if isinstance(found, Exercise)}


def find(id: str) -> Exercise:
    found = exercises_of(str(id).partition(".")[0]).get(id)
    if found is None:
        raise InputError(f'There is no exercise {id!r}. Write its number in quotes, as "01.2".')
    return found
