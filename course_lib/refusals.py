"""What the library raises when it is given something that it cannot use.

A notebook shows a refusal as its message and the learner's line. Any other error may be a fault of
ours, and keeps its traceback.
"""

from __future__ import annotations

import linecache
import sys
import traceback
from functools import partial
from typing import TypeVar

Error = TypeVar("Error", bound=Exception)


def _in_brief(error: Exception) -> list[str]:
    if sys.exception() is not error:  # it is over, and `%tb` has asked to see it again
        return "".join(traceback.format_exception(error)).splitlines()
    message = error.args[0] if isinstance(error, KeyError) else error
    places = [
        f"In line {line}: {linecache.getline(frame.f_code.co_filename, line).strip()}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == "__main__"
    ]
    return [f"{type(error).__name__}: {message}", *places[-1:]]


class InputError(ValueError):
    """The message names the cause and the fix."""

    _render_traceback_ = _in_brief  # IPython shows this in place of a traceback


def briefly(error: Error) -> Error:
    """For a refusal that must be of another kind, as in `raise briefly(KeyError(...))`."""
    vars(error)["_render_traceback_"] = partial(_in_brief, error)
    return error
