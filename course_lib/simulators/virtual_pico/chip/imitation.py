"""On CPython: enough of MicroPython's `os`, `open` and `import` for mpremote and the firmware.

The whole flash is one JSON file, so no path can lead to the computer's files.
"""

import builtins
import errno
import gc
import io
import json
import os
import posixpath
import sys
import traceback
import types
from collections.abc import Iterator

from peripherals import Module, readline, uname

BLOCK = 4096
SHARED = ("array", "binascii", "collections", "errno", "hashlib", "io", "json", "math", "struct")
_files: dict[str, str | None] = {"/": None}  # contents as latin-1; None is a folder
_flash = types.SimpleNamespace(path="", blocks=0)
_modules: dict[str, object] = {}
_builtins = dict(vars(builtins))


def power_off() -> None:
    os._exit(0)


def _fail(code: int) -> OSError:
    return OSError(code, errno.errorcode[code])


def _path(name: str, must_exist: bool = True) -> str:
    path = "/" + posixpath.normpath("/" + name).lstrip("/")
    if _files.get(posixpath.dirname(path), "") is not None or (must_exist and path not in _files):
        raise _fail(errno.ENOENT)
    return path


def _free(files: dict[str, str | None]) -> int:
    return _flash.blocks - sum(2 if c is None else -(-len(c) // BLOCK) for c in files.values())


def _commit(put: dict[str, str | None], drop: tuple[str, ...] = ()) -> None:
    files = {path: content for path, content in _files.items() if path not in drop} | put
    if _free(files) < 0:
        raise _fail(errno.ENOSPC)
    with open(_flash.path + ".new", "w") as file:
        json.dump(files, file)
    os.replace(_flash.path + ".new", _flash.path)
    _files.clear()
    _files.update(files)


class _Writer(io.BytesIO):
    """As in littlefs, what is written counts only from a flush or the close."""

    path = ""

    def flush(self) -> None:
        _commit({self.path: self.getvalue().decode("latin-1")})

    def close(self) -> None:
        if not self.closed:
            content = self.getvalue().decode("latin-1")
            super().close()
            _commit({self.path: content})


def open_file(name: str, mode: str = "r") -> io.IOBase:
    path = _path(name, must_exist="r" in mode)
    content = _files.get(path, "")
    if content is None:
        raise _fail(errno.EISDIR)
    file = io.BytesIO(content.encode("latin-1"))
    if "r" not in mode:
        file = _Writer()
        file.path = path
        file.write(content.encode("latin-1") if "a" in mode else b"")
    return file if "b" in mode else io.TextIOWrapper(file, "utf-8", newline="")


def exists(name: str) -> bool:
    return "/" + name in _files


def stat(name: str) -> tuple[int, ...]:
    content = _files[_path(name)]
    return (0x4000 if content is None else 0x8000, 0, 0, 0, 0, 0, len(content or ""), 0, 0, 0)


def ilistdir(name: str = "/") -> Iterator[tuple[str, int, int, int]]:
    folder = _path(name)
    inside = [path for path in _files if path != "/" and posixpath.dirname(path) == folder]
    return iter([(posixpath.basename(p), stat(p)[0], 0, stat(p)[6]) for p in sorted(inside)])


def mkdir(name: str) -> None:
    if _path(name, must_exist=False) in _files:
        raise _fail(errno.EEXIST)
    _commit({_path(name, must_exist=False): None})


def remove(name: str) -> None:
    if _path(name) == "/" or any(ilistdir(name)):
        raise _fail(errno.ENOTEMPTY)
    _commit({}, (_path(name),))


def rename(old: str, new: str) -> None:
    source, target = _path(old), _path(new, must_exist=False)
    moved = tuple(path for path in _files if path == source or path.startswith(source + "/"))
    _commit({target + path[len(source) :]: _files[path] for path in moved}, moved)


def _module(name: str) -> object:
    if name not in _modules:
        stem = "/" + name.replace(".", "/")
        found = [path for path in (stem + "/__init__.py", stem + ".py") if path in _files]
        if not found:
            raise ImportError(f"no module named '{name}'")
        module = _modules[name] = types.ModuleType(name)
        vars(module)["__builtins__"] = _builtins
        try:
            exec(compile(open_file(found[0]).read(), found[0][1:], "exec"), vars(module))
        except BaseException:
            del _modules[name]
            raise
        if "." in name:
            setattr(_module(name.rpartition(".")[0]), name.rpartition(".")[2], module)
    return _modules[name]


def _import(
    name: str, scope: dict | None = None, _: object = None, names: tuple = (), level: int = 0
) -> object:
    if level:
        name = scope["__name__"].partition(".")[0] + "." + name
    module = _module(name)
    return module if names else _module(name.partition(".")[0])


def print_exception(error: BaseException, file: io.TextIOBase = sys.stdout) -> None:
    if not isinstance(file, io.TextIOBase):  # MicroPython writes bytes to any other stream
        print_exception(error, text := io.StringIO())
        file.write(text.getvalue().encode())
        return
    print("Traceback (most recent call last):", file=file)
    for frame, line in traceback.walk_tb(error.__traceback__):
        if not os.path.isabs(frame.f_code.co_filename):
            print(f'  File "{frame.f_code.co_filename}", line {line}', file=file)
    print(
        f"{'OSError' if isinstance(error, OSError) else type(error).__name__}: {error}", file=file
    )


def install(path: str, blocks: int, modules: dict) -> dict:
    vars(_flash).update(path=path, blocks=blocks)
    with open(path) as file:
        _files.update(json.loads(file.read() or "{}"))
    sys.stdin.reconfigure(encoding="utf-8")
    sys.stdout.reconfigure(encoding="utf-8", newline="\n", line_buffering=True)
    _modules.update({name: __import__(name) for name in SHARED}, **modules)
    _modules["gc"] = Module(collect=lambda: gc.collect(0), threshold=lambda _: None)
    _modules["sys"] = Module(
        stdin=Module(readline=readline),
        stdout=sys.stdout,
        modules=_modules,
        platform="rp2",
        implementation=sys.implementation,
        version=sys.version,
        exit=sys.exit,
        print_exception=print_exception,
    )
    _modules["os"] = Module(
        **{f.__name__: f for f in (stat, ilistdir, mkdir, remove, rename, uname)},
        rmdir=remove,
        listdir=lambda name="/": [entry[0] for entry in ilistdir(name)],
        statvfs=lambda _: (BLOCK, BLOCK, blocks, _free(_files), _free(_files), 0, 0, 0, 0, 255),
        getcwd=lambda: "/",
    )
    _builtins.update(open=open_file, __import__=_import)
    return {"__name__": "__main__", "__builtins__": _builtins}
