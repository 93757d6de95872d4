"""tqdm's progress bar, shown only when work turns out to be slow, and cleared afterwards."""

from __future__ import annotations

import io
import threading
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

from tqdm import tqdm

from course_lib.display import LiveOutput

T = TypeVar("T")
PATIENCE_S = 1.0
SHARE, WAITED = "{desc} {bar:20} {percentage:.0f}%, {remaining} to go", "{desc}... {elapsed}"


class _Nesting(threading.local):
    depth = 0  # only the outermost loop reports


_nesting = _Nesting()


class Quiet:
    """No progress bars inside this block: a panel's work must not print into some other cell."""

    def __enter__(self) -> None:
        _nesting.depth += 1

    def __exit__(self, *_: object) -> None:
        _nesting.depth -= 1


def is_quiet() -> bool:
    return _nesting.depth > 0


class _Bar(tqdm):
    """tqdm's own outputs, stderr and a widget, would both stay behind in a saved notebook."""

    monitor_interval = 0  # its thread would draw into whichever cell is running
    _lock = threading.RLock()  # its own is a semaphore, which starts a helper process

    @staticmethod
    def status_printer(_: object) -> object:
        return LiveOutput().show


def progress(items: Iterable[T], label: str = "Working") -> Iterator[T]:
    """Loop over `items`, with a progress bar if that takes over a second."""
    if _nesting.depth:
        yield from items
        return
    look = {"bar_format": SHARE if isinstance(items, Sized) else WAITED, "ascii": "░█"}
    unread = io.StringIO()  # for its cursor movements
    with Quiet():
        yield from _Bar(
            items, label, leave=False, file=unread, miniters=1, delay=PATIENCE_S, **look
        )


def in_slices(total: int, label: str, size: int) -> Iterable[range]:
    """`range(total)` in pieces."""
    pieces = [range(at, min(at + size, total)) for at in range(0, total or 1, size)]
    return progress(pieces, label) if total > size else pieces
