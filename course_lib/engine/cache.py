"""Compiled kernels on disk: a file each, with a checksum. Damaged machine code would crash.

The folder may be read-only, as it is for a notebook that is being graded.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

import filelock
import platformdirs

from course_lib.files import write_atomically

MOST_KERNELS = 60  # every edit of the firmware leaves some behind
PATIENCE_S = 180  # with another process, which may have been suspended


def cache_root() -> Path:
    return Path(os.environ.get("SIM2REAL_CACHE") or platformdirs.user_cache_dir("sim2real-course"))


def _path(name: str) -> Path:
    return cache_root() / f"{name}.kernel"


def load(name: str) -> bytes | None:
    """None unless it is there and whole."""
    try:
        checksum, _, code = _path(name).read_bytes().partition(b"\n")
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(_path(name))
    return code if checksum == hashlib.sha256(code).hexdigest().encode() else None


def store(name: str, code: bytes) -> None:
    """It also drops the kernels that were used longest ago."""
    with contextlib.suppress(OSError):
        write_atomically(_path(name), hashlib.sha256(code).hexdigest().encode() + b"\n" + code)
        for old in sorted(cache_root().glob("*.kernel"), key=os.path.getmtime)[:-MOST_KERNELS]:
            old.unlink()
            old.with_suffix(".lock").unlink(missing_ok=True)


@contextlib.contextmanager
def turn_to_compile(name: str) -> Iterator[None]:
    """Waits while another process compiles the same kernel."""
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):
            cache_root().mkdir(parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(_path(name).with_suffix(".lock"), PATIENCE_S))
        yield
