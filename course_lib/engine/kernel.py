"""A kernel with its data, ready to call."""

from __future__ import annotations

import sys
import threading
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np

from course_lib.engine.linking import Function, Swaps, link
from course_lib.engine.records import unpack
from course_lib.engine.threads import interruptibly, stop_if_abandoned

_compiled: dict[Any, Function | None] = {}
_compiling = threading.Lock()
_noted: set[str] = set()


def uncompiled() -> list[str]:
    """Why kernels have fallen back to plain Python in this process."""
    return sorted(_noted)


def _compile(key: tuple[Any, ...], arguments: tuple[Any, ...]) -> None:
    from course_lib.engine.compiler import CannotCompile, compile_kernel

    with _compiling:
        try:
            if key not in _compiled:
                _compiled[key] = compile_kernel(key[0], key[1], key[2], arguments)
        except CannotCompile as why:
            _compiled[key] = None
            if str(why) not in _noted:
                _noted.add(str(why))
                print(f"Running uncompiled, which is far slower. See {why}.", file=sys.stderr)


def machine_code(function: Function, swaps: Swaps, arguments: tuple[Any, ...]) -> Function | None:
    """For a caller that keeps its own state: it takes (records, pools, further arguments)."""
    stop_if_abandoned()
    if (key := (function, swaps, False)) not in _compiled:
        _compile(key, arguments)
    return _compiled[key]


@lru_cache(maxsize=64)
def translated_code(source: str) -> Function | None:
    """A `Translation`'s `ask_all`, unless Numba cannot type it."""
    from course_lib.engine.compiler import compile_translation

    with _compiling:
        return compile_translation(source)


class Kernel:
    """Calls `function(state, pools, ...)`, compiled unless it cannot be.

    `state` is one packed object, which is copied and given `fields`. `pools` is a tuple of
    arrays. Further arguments must have the same types in every call. `slow` kernels, and any
    kernel's first call, run on another thread, because machine code never sees Ctrl-C.
    """

    def __init__(
        self,
        function: Function,
        swaps: Swaps,
        state: np.ndarray,
        pools: tuple[np.ndarray, ...],
        fields: Mapping[str, Any] | None = None,
        *,
        slow: bool = False,
    ) -> None:
        self._key = (function, swaps, not slow, state.dtype)
        self._records = np.frombuffer(bytearray(state.tobytes()), state.dtype)  # copy() is slow
        self._pools: Any = pools
        for name, value in (fields or {}).items():
            self._records[name] = value
        self.slow = slow
        self._plain: Function | None = None

    def _uncompile(self) -> None:
        self._object, self._pools = unpack((self._records[0], self._pools))
        self._plain = link(*self._key[:2])

    @property
    def state(self) -> Any:
        """The state as it is now. Read its fields as attributes."""
        return self._object if self._plain else self._records.view(np.recarray)[0]

    def __call__(self, *arguments: Any) -> None:
        stop_if_abandoned()
        untried = not self._plain and self._key not in _compiled
        if untried:
            _compile(self._key, (self._records, self._pools, arguments))
        if not self._plain and (code := _compiled[self._key]):
            if self.slow or untried:
                interruptibly(partial(code, self._records, self._pools, arguments))
            else:
                code(self._records, self._pools, arguments)
            return
        if not self._plain:
            self._uncompile()
        assert self._plain
        self._plain(self._object, self._pools, *arguments)
