"""How tables, runs and worlds show themselves without importing the views that draw them."""

from __future__ import annotations

import sys
from functools import singledispatch
from importlib import import_module
from typing import Any

UNDER_PYTEST = ("PYTEST_VERSION", "PYTEST_CURRENT_TEST")  # a kernel inherits these variables


@singledispatch
def picture_of(thing: object, *context: object) -> Any:
    """Each view registers the type that it draws, and the first picture loads the views."""
    import_module("course_lib.views")
    draw = picture_of.dispatch(type(thing))
    if draw is picture_of.dispatch(object):
        raise TypeError(f"There is no picture of a {type(thing).__name__}.")
    return draw(thing, *context)


class Pictured:
    """Displays in a notebook as its picture."""

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return dict(picture_of(self)._repr_mimebundle_()) | {"text/plain": repr(self)}


def shell() -> Any:
    """IPython's shell, if this is one. Asking never imports IPython."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def in_notebook() -> bool:
    return hasattr(shell(), "kernel")


class LiveOutput:
    """One output that is redrawn in place. A terminal gets the text alone."""

    def __init__(self) -> None:
        self._handle: Any = None

    def show(self, text: str, html: str = "") -> None:
        if not in_notebook():
            if sys.stderr.isatty():
                print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)
            return
        from IPython.display import display

        bundle = {kind: data for kind, data in (("text/plain", text), ("text/html", html)) if data}
        if self._handle:
            self._handle.update(bundle, raw=True)
        else:
            self._handle = display(bundle, raw=True, display_id=True)

    def clear(self) -> None:
        self.show("")
