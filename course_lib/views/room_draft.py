"""A room while it is being drawn, and the file that keeps it until it is saved."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from course_lib import files
from course_lib.arguments import number, one_of
from course_lib.refusals import InputError
from course_lib.worlds.maze import Cell, Maze
from firmware.brain.controller import HEADINGS

FORMAT = 1
MOST_CELLS = 25  # a side; a board holds no larger table
MARKS = {"F": "furniture", "P": "post", "#": "box", "~": "soft box", ".": "floor"}
MARKS |= {"S": "start", "G": "goal"}


def _marks_in(rows: tuple[str, ...]) -> dict[Cell, str]:
    return {(r, c): m for r, row in enumerate(rows) for c, m in enumerate(row) if m != "."}


class Draft(NamedTuple):
    """It need not be a valid room. Marks beyond the walls stay, so a mistyped size loses none."""

    marks: dict[Cell, str]  # all but the floor
    east_cm: float
    south_cm: float
    cell_cm: float
    start_heading: str

    @classmethod
    def of(cls, room: Maze) -> Draft:
        return cls(_marks_in(room.rows), *room.size_cm, room.cell_cm, room.start_heading)

    @property
    def shape(self) -> tuple[int, int]:
        if not 10 <= self.cell_cm <= 200:
            raise InputError("A cell is 10 to 200 cm across.")
        rows, cols = int(self.south_cm // self.cell_cm), int(self.east_cm // self.cell_cm)
        if not (1 <= rows <= MOST_CELLS and 1 <= cols <= MOST_CELLS):
            raise InputError(
                f"That makes {cols} by {rows} cells. Choose sizes that give 1 to {MOST_CELLS}."
            )
        return rows, cols

    def _lines(self, rows: int, cols: int) -> list[str]:
        return ["".join(self.marks.get((r, c), ".") for c in range(cols)) for r in range(rows)]

    def maze(self) -> Maze:
        rows, cols = self.shape
        for (row, col), mark in self.marks.items():
            if mark in "SG" and (row >= rows or col >= cols):
                raise InputError(f"The {MARKS[mark]} is now outside the room. Put it down again.")
        text = "\n".join(self._lines(rows, cols))
        return Maze(text, self.cell_cm, self.start_heading, (self.east_cm, self.south_cm))

    def save(self, path: Path) -> None:
        lines = self._lines(*(1 + max(side) for side in zip(*self.marks, strict=True)))
        document = {"format": "sim2real room draft", "version": FORMAT, **self._asdict()}
        files.save(path, json.dumps(document | {"marks": lines}, indent=1), "drawing", self.load)

    @classmethod
    def load(cls, path: Path) -> Draft:
        with files.reading(path) as text:
            try:
                found = files.parse_json(text)
                files.check_version("drawing", found.get("version"), FORMAT)
                lines = found.get("marks")
                marks = _marks_in(tuple(map(str, lines))) if isinstance(lines, list) else {}
                if "S" not in marks.values() or not set(marks.values()) <= set(MARKS):
                    raise InputError("its marks are not those of a room.")
                east, south, cell = (number(n, found.get(n), -1e99, 1e99) for n in cls._fields[1:4])
                heading = one_of("start_heading", found.get("start_heading"), HEADINGS)
            except InputError as error:
                raise InputError(f"{error} Or delete it, to drop this unsaved drawing.") from None
        return cls(marks, east, south, cell, heading)
