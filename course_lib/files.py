"""Reading files as people save them, and writing them so that nothing is lost."""

from __future__ import annotations

import csv
import io
import json
import math
import os
import re
import secrets
import stat
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import charset_normalizer

from course_lib.refusals import InputError, briefly

PathLike = str | os.PathLike[str]
MAX_FILE_BYTES = 64_000_000
MAX_NESTING = 32
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # UTF-16 only with its byte-order mark
THOUSANDS_OR_DECIMAL = re.compile(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}[.,]\d{3}")


def course_root() -> Path:
    """The folder that holds `notebooks/` and `exercises/`: the wheel's copy, or the checkout."""
    package = Path(__file__).resolve().parent
    return package / "course" if (package / "course").is_dir() else package.parent


def write_atomically(path: PathLike, content: str | bytes, *, private: bool = False) -> Path:
    """Writes through a link, and keeps a file's permissions unless it is to be `private`."""
    named = Path(path).expanduser()
    target = Path(os.path.realpath(named))
    if not target.parent.is_dir():
        raise briefly(
            FileNotFoundError(f"The folder {named.parent} does not exist. Create it first.")
        )
    old = target.stat().st_mode if target.exists() else None
    if old is not None and not (stat.S_ISREG(old) and old & 0o222):
        what = "read-only" if stat.S_ISREG(old) else "a folder or a device"
        raise briefly(
            PermissionError(f"Could not write {named}: it is {what}. Choose another name.")
        )
    scratch = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        scratch.touch(0o600 if private or old else 0o666)
        with scratch.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if old and not private:
            scratch.chmod(stat.S_IMODE(old))
        scratch.replace(target)
    except OSError as error:
        # Windows cannot replace a file that is open.
        in_use = old and isinstance(error, PermissionError) and scratch.exists()
        fix = "Close it in Excel, or wherever it is open, and try again" if in_use else None
        fix = fix or "Choose another name or folder"
        raise briefly(type(error)(f"Could not write {named}: {error.strerror}. {fix}.")) from None
    finally:
        scratch.unlink(missing_ok=True)
    return named


def save(path: PathLike, content: str, kind: str, load: Callable[[Path], object]) -> Path:
    """Write a user's file. One that is there is replaced only if `load` opens it as this `kind`."""
    target = Path(path).expanduser()
    if target.is_file() and target.stat().st_size:
        try:
            with warnings.catch_warnings(action="ignore"):
                load(target)
        except ValueError:
            raise briefly(
                FileExistsError(
                    f"{target} is already there, and does not open as a {kind}, so it was left "
                    "alone. Choose another name, or delete that file first."
                )
            ) from None
    return write_atomically(target, content)


def decode(data: bytes) -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, with any line ends."""
    # A map is all punctuation, which the usual threshold would reject as noise.
    text = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=100).best()
    if text is None:
        raise InputError("this is not text. Save it as UTF-8.")
    return io.StringIO(str(text), newline=None).read()


@contextmanager
def reading(path: PathLike) -> Iterator[str]:
    """Yield a file's text, and put the file's name on any complaint about it."""
    source = Path(path).expanduser()
    if not source.is_file():
        raise briefly(FileNotFoundError(f"There is no file {source}. Check its name and folder."))
    try:
        if source.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"over the {MAX_FILE_BYTES // 10**6} MB limit. Is it the right file?")
        yield decode(source.read_bytes())
    except ValueError as error:
        raise InputError(f"{source.name}: {error}") from None


def check_version(kind: str, version: object, newest: int) -> None:
    if isinstance(version, bool) or not isinstance(version, int) or version < 1:
        raise InputError(f'this {kind} has no valid format version. Set "version" to {newest}.')
    if version > newest:
        raise InputError(
            f"this {kind} is in format {version}, and this course reads up to format {newest}. "
            "Update the course to open it."
        )


def check_version_line(kind: str, text: str, newest: int) -> int:
    """Text formats name themselves in a line such as `sim2real log 1`; without it they are 1."""
    if found := re.search(rf"sim2real\s+{kind}\s+(\d{{1,9}})", text[:2000], re.IGNORECASE):
        check_version(kind, int(found[1]), newest)
    return int(found[1]) if found else 1


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        key = key.strip().lower()
        if key in found:
            raise InputError(f"{key[:60]!r} appears twice. Keep one of them.")
        found[key] = value
    return found


def parse_json(text: str) -> dict[str, Any]:
    """A JSON object, with lower-case keys. Title lines above it are skipped."""
    start = re.search(r"^[ \t]*[{\[]", text, re.MULTILINE)
    if start is None or start[0].endswith("["):
        raise InputError("expected a JSON object, starting with '{'. Is it the right file?")
    body = "\n" * text.count("\n", 0, start.start()) + text[start.start() :]
    too_deep = InputError(f"nested over {MAX_NESTING} levels deep. Is it the right file?")
    try:
        document: dict[str, Any] = json.loads(body, object_pairs_hook=_unique)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        if not body.rstrip().endswith("}") or error.pos >= len(body.rstrip()):
            raise InputError("the file is cut off. Save or copy it again.") from None
        raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}). Mend it.") from None
    level: list[Any] = [document]
    for _ in range(MAX_NESTING):
        inside = (v for box in level for v in (box.values() if isinstance(box, dict) else box))
        level = [value for value in inside if isinstance(value, dict | list)]
    if level:
        raise too_deep
    return document


def parse_csv(text: str, columns: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    """(line number, row) for each row below the header that names all of `columns`."""

    def tidy(cell: str) -> str:
        return re.sub(r"[\s-]+", "_", cell.strip().strip('"').strip().lower())

    lines = text.split("\n")
    headers = (
        (number, mark, names)
        for number, line in enumerate(lines[:50])
        for mark in ",;\t|"
        if set(columns) <= set(names := [tidy(cell) for cell in line.split(mark)])
    )
    if (found := next(headers, None)) is None:
        raise InputError(f"no header row found. It must name the columns {', '.join(columns)}.")
    top, mark, header = found
    if twice := [name for name in columns if header.count(name) > 1]:
        raise InputError(f"the column {twice[0]} appears twice. Keep one of them.")
    for number, line in enumerate(lines[:top], 1):
        numbers = sum(bool(re.fullmatch(r"-?[\d.,]+", c.strip('" '))) for c in line.split(mark))
        if line.count(mark) >= len(columns) - 1 and numbers >= 2:
            raise InputError(f"line {number} looks like data, but is above the header. Move it.")
    rows = []
    for number, line in enumerate(lines[top + 1 :], top + 2):
        try:
            cells = next(csv.reader([line], delimiter=mark, skipinitialspace=mark != "\t"), [])
        except csv.Error as error:
            raise InputError(f"line {number} is not a CSV row ({error}). Delete it.") from None
        cells = [cell.strip() for cell in cells]
        if not any(cells) or cells[0].startswith("# ") or tidy(cells[0]) == header[0] != "":
            continue
        if any(cells[len(header) :]):
            raise InputError(
                f"line {number} has more values than the header has columns. If its numbers use "
                "decimal commas, separate the columns with semicolons."
            )
        cells += [""] * (len(header) - len(cells))
        rows.append((number, dict(zip(header, cells, strict=False))))
    return rows


def either_way(typed: str) -> str:
    whole, decimal = re.sub("[.,]", "", typed), typed.replace(",", ".")
    return f"{typed!r} could be {whole} or a decimal. Write {whole}, or {decimal}0."


def number_reader(
    rows: list[tuple[int, dict[str, str]]], never_thousands: Sequence[str] = ()
) -> Callable[[int, str, str], float]:
    """Reads a CSV's numbers. One file has one decimal mark, and some number must show which."""
    marked = {v for _, row in rows for v in row.values() if re.fullmatch(r"\D?\d*[.,]\d+", v)}
    uses_points = any("." in cell for cell in marked)
    is_shown = any(not THOUSANDS_OR_DECIMAL.fullmatch(cell) for cell in marked)

    def read(line: int, column: str, cell: str) -> float:
        if "," in cell and uses_points:
            raise InputError(
                f"line {line}: {cell!r} has a comma, but other numbers have decimal points. "
                "Use one decimal mark and no thousands separators."
            )
        if not is_shown and cell in marked and column not in never_thousands:
            raise InputError(f"line {line}: {either_way(cell)}")
        try:
            value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = math.nan
        if not abs(value) < 1e12:
            raise InputError(f"line {line}: {column} is {cell[:40]!r}. Write a plain number.")
        return value

    return read
