"""Reading a map as people type and save it. What is not certain is refused."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from typing import Any

from course_lib.files import check_version_line
from course_lib.refusals import InputError
from course_lib.robot.geometry import MAX_SIDE

FORMAT = 2
MARKS = "SG.#~FP"
LEGEND = "S start, G goal, # box, ~ soft box, F furniture, P post, . free"
EXAMPLES = {"cell_cm": "40", "start_heading": "north", "size_cm": "300 x 240"}
FIELDS = tuple(EXAMPLES)
# A setting is a short name and a value with nothing after it. A title is any other words.
_LENGTH = r"\d{1,3}([.,]\d+)?( (cm|mm|m|in|centimet\w+))?"
_WAY = r"(north|east|south|west)(ward)?|up|down|left|right|[nesw]"
_NAME = r"([a-z]+ )?[a-z]*({})[a-z]*( [a-z]+)?"
LIKE_A_FIELD = {
    "start_heading": (
        rf"{_NAME.format('head[in]|facing|direction|orient|angle')} (\w+)( deg\w*)?"
        rf"|{_NAME.format('start|head|face|dir|robot|point')} ({_WAY})|north|east|south|west"
    ),
    "size_cm": (
        rf"{_NAME.format('size|dimension')} {_LENGTH} (x |by )?{_LENGTH}"
        rf"|([a-z]+ ){{0,2}}(?=\d\d\d|\d\d \D*\d\d\d){_LENGTH} (x |by )?{_LENGTH}"
    ),
    "cell_cm": (
        rf"{_NAME.format('cel|grid|size|square|tile|spacing|resolution|scale|width|cm')} "
        rf"(?!\d$){_LENGTH}|.*\d (cm|mm) (cell|square|tile|grid)s?"
    ),
}
FIELD = re.compile(r"\W*(cell.?cm|start.?heading|size.?cm)\W+(.*?)[\s,;\"']*", re.IGNORECASE)
Line = tuple[int, list[str]]  # its number, and what lies between a spreadsheet's separators


def _field(number: int, name: str, value: str) -> tuple[str, Any]:
    name = next(field for field in FIELDS if field[:2] == name[:2].lower())
    if name == "start_heading":
        return name, value
    cm = [float(n.replace(",", ".")) for n in re.findall(r"\d+(?:\.\d+|,\d\b)?", value)]
    if len(cm) != (2 if name == "size_cm" else 1) or re.search(r"[^\d\s.,;x\"']", value.lower()):
        raise InputError(f"line {number} of the map should look like `{name} {EXAMPLES[name]}`.")
    return name, tuple(cm) if name == "size_cm" else cm[0]


def _is_title(row: str, width: int) -> bool:
    """A title is made of words. A row drawn with the wrong marks must not pass for one."""
    strange = set(row) - set(MARKS)
    if not strange or len(re.sub(r"[SG#~.]", "", row)) <= max(1, len(row) // 3):
        return False
    if len(strange) > 2:
        return not (len(row) == width and set(row) & set(".#~"))
    return len(row) != width and "." not in row


def _refuse_mistyped_field(number: int, title: str, given: Collection[str]) -> None:
    """A line that gives a size or a heading must not be dropped as a title."""
    words = " ".join(re.findall(r"[^\W\d_]+|\d+(?:[.,]\d+)?", title.lower()))
    for meant, pattern in LIKE_A_FIELD.items():
        if meant not in given and re.fullmatch(pattern, words):
            raise InputError(
                f"line {number} of the map, {title.strip()!r:.60}, looks like a setting but is not "
                f"one. Write it as `{meant} {EXAMPLES[meant]}`, or delete it if it is only a title."
            )


def _with_blanks_filled(lines: list[Line]) -> list[tuple[int, str]]:
    """In a spreadsheet, an empty cell may be free floor or only padding."""
    drawn = [(number, "".join(cells)) for number, cells in lines if any(cells)]
    if any(len(cell) > 1 for _, cells in lines for cell in cells):
        return drawn
    used = sorted({col for _, cells in lines for col, cell in enumerate(cells) if cell})
    if any("." in row for _, row in drawn):
        for number, cells in lines:
            if any(cells) and not all(col < len(cells) and cells[col] for col in used):
                raise InputError(f"line {number} of the map has an empty cell. Use {LEGEND}.")
        return drawn
    lines = [(number, cells) for number, cells in lines if len(cells) > 1 or any(cells)]
    width = max(len(cells) for _, cells in lines)
    (_, top), (_, bottom) = lines[0], lines[-1]
    if not (any(top) and any(bottom)) or (used[0], used[-1]) != (0, width - 1):
        raise InputError(
            "this map has an empty row or column at its edge, which could be floor or padding. "
            "Put a dot in every free cell."
        )
    return [(n, "".join(c or "." for c in cells).ljust(width, ".")) for n, cells in lines]


def _refuse_spaces_as_floor(typed: list[str]) -> None:
    indents = {len(line) - len(line.lstrip()) for line in typed[1:]}
    gaps = len(indents) > 1 or any(re.search(r"\S  +\S", line) for line in typed)
    if gaps and not re.search(r"[.,;\t]", "".join(typed)):
        raise InputError("this map seems to use spaces for free cells. Put a dot in each of them.")


def parse_map(text: str, given: Collection[str] = ()) -> tuple[tuple[str, ...], dict[str, Any]]:
    """Its rows, and whichever of FIELDS it states. Others may have been `given` beside it."""
    version = check_version_line("map", text, FORMAT)
    typed = unicodedata.normalize("NFKC", text).splitlines()  # three dots, once autocorrected
    lines: list[Line] = []
    fields: dict[str, Any] = {}
    for number, line in enumerate(typed, 1):
        if found := FIELD.fullmatch(line):
            name, value = _field(number, *found.groups())
            if fields.setdefault(name, value) != value:
                raise InputError(f"the map gives {name} twice. Keep one of them.")
            continue
        tidy = re.sub(r"""[^\S\t]|["'\ufeff]""", "", line).upper()
        lines.append((number, re.split(r"[,;\t]", tidy)))
    if version > 1 and (missing := [name for name in FIELDS if name not in fields]):
        raise InputError(f"a map of format 2 needs a line that gives {missing[0]}. Add it.")
    rows = ["".join(cells) for _, cells in lines]
    width = next((len(row) for row in reversed(rows) if row), 0)
    first = next((i for i, row in enumerate(rows) if row and not _is_title(row, width)), None)
    if first is None:
        raise InputError(f"The map is empty. Draw it with {LEGEND}, or use Maze.load for a file.")
    for (number, _), row in zip(lines[first:], rows[first:], strict=True):
        if strange := [mark for mark in row if mark not in MARKS]:
            or_a_file = " For a file, use Maze.load." * (len(lines) == 1)
            raise InputError(
                f"line {number} of the map has {strange[0]!r}. Use {LEGEND}.{or_a_file}"
            )
    for number, _ in lines[:first]:
        _refuse_mistyped_field(number, typed[number - 1], {*fields, *given})
    while first and not rows[first - 1]:
        first -= 1
    _refuse_spaces_as_floor([typed[n - 1] for n, cells in lines[first:] if any(cells)])
    numbered = _with_blanks_filled(lines[first:])
    width = next(len(row) for _, row in numbered)
    for number, row in numbered:
        if len(row) != width:
            raise InputError(
                f"line {number} of the map has {len(row)} cells, but its first row has "
                f"{width}. Make every row the same length."
            )
    if max(len(numbered), width) > MAX_SIDE:
        raise InputError(f"A map can be {MAX_SIDE} cells a side at most. Make it smaller.")
    return tuple(row for _, row in numbered), fields
