"""Every file in a folder or a zip of submissions. Nothing is unpacked to disk."""

from __future__ import annotations

import contextlib
import functools
import io
import json
import os
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_lib.files import decode
from course_lib.grading import masters

MAX_FILES = 100_000
MAX_FILE_BYTES = 50_000_000
MAX_INNER_ZIPS_BYTES = 2_000_000_000  # these are held in memory
MAX_TOTAL_BYTES = 20_000_000_000
MAX_CELLS = 2000
ZIP_DEPTH = 3
CLUTTER = {"__MACOSX", "site-packages", "__pycache__", "Thumbs.db", "desktop.ini"}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError, OSError)
NOTEBOOK = re.compile(r"\.ipynb(-\d+)?(\.txt|\.json)?$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Handin:
    """A file, or with an empty last part, a folder. An opened zip counts as a folder."""

    parts: tuple[str, ...]
    content: Callable[[], bytes] = bytes
    size: int = 0
    problem: str = ""

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_notebook(self) -> bool:
        return bool(NOTEBOOK.search(self.parts[-1]))

    @property
    def is_clutter(self) -> bool:
        masters_folder = self.parts[-3:-1] == ("exercises", "solutions")
        return masters_folder or any(map(_is_clutter, self.parts))

    def read(self) -> bytes:
        """Raises ValueError with the reason if it cannot."""
        if self.problem:
            raise ValueError(self.problem)
        if self.size > MAX_FILE_BYTES:
            raise ValueError(
                f"it is over {MAX_FILE_BYTES // 10**6} MB. Clear its outputs and hand it in again."
            )
        try:
            return self.content()
        except ZIP_ERRORS as error:
            raise ValueError(
                f"it could not be read ({type(error).__name__}). Hand it in again."
            ) from None

    @functools.cached_property
    def cells(self) -> list[dict[str, str]]:
        """Its code cells, as {"id", "source"}. Raises ValueError with the reason if it cannot."""
        try:
            cells: Any = json.loads(decode(self.read()))["cells"]
            code = [cell for cell in cells if cell.get("cell_type") == "code"]
            found = [{"id": str(c.get("id")), "source": _valid(masters.source(c))} for c in code]
        except (json.JSONDecodeError, KeyError, TypeError, AttributeError, RecursionError):
            raise ValueError("it is damaged, or is not a notebook. Hand it in again.") from None
        if len(found) > MAX_CELLS:
            raise ValueError(f"it has over {MAX_CELLS} code cells. Remove the extra ones.")
        return found

    @functools.cached_property
    def lessons(self) -> tuple[str, ...]:
        """Known by its answer cells, so the file's name does not matter."""
        try:
            ids = [
                id
                for cell in (self.cells if self.is_notebook else ())
                for id in masters.answers_in(cell) + masters.CHECK.findall(cell["source"])
            ]
        except ValueError:
            return ()
        return tuple(Counter(map(masters.lesson_of, ids)))


def _valid(text: str) -> str:
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def _parts(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFC", _valid(n)) for n in names if n not in (".", ".."))


def _in_zip(source: Path | io.BytesIO, stack: contextlib.ExitStack) -> Iterator[Handin]:
    archive = stack.enter_context(zipfile.ZipFile(source))
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(m.file_size for m in members) > MAX_TOTAL_BYTES:
        raise ValueError(
            f"The zip holds over {MAX_FILES:,} files or {MAX_TOTAL_BYTES // 10**9} GB. Split it up."
        )
    for member in members:
        name = member.filename
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        parts = _parts(re.split(r"[/\\]+", name.lstrip("/"))) or ("",)
        yield Handin(parts, functools.partial(archive.read, member), member.file_size)


def _in_folder(folder: Path) -> Iterator[Handin]:
    def refuse(error: OSError) -> None:
        raise ValueError(f"Could not open {error.filename}: {error.strerror}. Check its rights.")

    for here, folders, names in os.walk(folder, onerror=refuse):
        parts = _parts(Path(here).relative_to(folder).parts)
        yield Handin((*parts, ""))  # so that an empty folder still gets its row
        closed = [f for f in folders if _is_clutter(f) or Path(here, f).is_symlink()]
        folders[:] = sorted(set(folders) - set(closed))
        for path in (Path(here, name) for name in sorted(names + closed)):
            where = (*parts, *_parts([path.name]))
            if path.is_file() and not path.is_symlink():
                yield Handin(where, path.read_bytes, path.stat().st_size)
            else:
                yield Handin(where, problem="it is a link, not a file. Hand in the file itself.")


def list_files(source: Path, stack: contextlib.ExitStack) -> list[Handin]:
    """The files can be read until `stack` is closed."""
    if not source.exists():
        raise FileNotFoundError(f"There is no {source}. Give a folder of submissions, or a zip.")
    room = MAX_INNER_ZIPS_BYTES

    def opened(files: Iterable[Handin], depth: int) -> Iterator[Handin]:
        nonlocal room
        for file in files:
            if not file.parts[-1].lower().endswith(".zip") or file.problem or file.is_clutter:
                yield file
                continue
            if file.size > room or not depth:
                problem = "it is too large, or lies in too many zips. Unzip it, and grade again."
                yield Handin(file.parts, problem=problem)
                continue
            room -= file.size
            try:
                inside = list(_in_zip(io.BytesIO(file.content()), stack)) or [Handin(("",))]
            except (ValueError, *ZIP_ERRORS):
                yield Handin(file.parts, problem="the zip is damaged. Hand it in again.")
                continue
            moved = (Handin((*file.parts, *f.parts), f.content, f.size) for f in inside)
            yield from opened(moved, depth - 1)

    try:
        top = list(_in_folder(source) if source.is_dir() else _in_zip(source, stack))
    except ZIP_ERRORS:
        raise ValueError(
            f"{source} is not a folder or a readable zip. Download it again."
        ) from None
    return [file for file in opened(top, ZIP_DEPTH) if file.path]
