"""Maps: the classic maze, text maps and generated rooms."""

from __future__ import annotations

import random
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from course_lib import files
from course_lib.arguments import number, one_of, seed_of, whole
from course_lib.refusals import InputError
from course_lib.robot.geometry import MAX_SIDE, Geometry
from course_lib.worlds.map_text import FIELDS, FORMAT, LEGEND, MARKS, parse_map
from firmware.brain.controller import BOX, FREE, FURNITURE, HEADINGS, POST, SOFT

IS_FREE = str.maketrans(MARKS, "1110000")
KINDS = bytes.maketrans(MARKS.encode(), bytes([FREE, FREE, FREE, BOX, SOFT, FURNITURE, POST]))
BOX_SHARE = 0.8  # of a cell's width
Cell = tuple[int, int]


def _reachable(rows: tuple[str, ...]) -> str:
    """The marks of the cells that S leads to, by a flood fill with one bit for each cell."""
    marks = "#".join(rows)  # so that no row runs on into the next
    free, width = int(marks[::-1].translate(IS_FREE), 2), len(rows[0]) + 1
    seen, before = 1 << marks.index("S"), 0
    while seen != before:
        before, seen = seen, free & (seen | seen << 1 | seen >> 1 | seen << width | seen >> width)
    return "".join(mark for mark, bit in zip(marks, f"{seen:b}"[::-1], strict=False) if bit == "1")


def _size(given: Any, cols: int, rows: int, cell_cm: float) -> tuple[float, float]:
    whole_cells = round(cols * cell_cm, 6), round(rows * cell_cm, 6)
    if given is None:
        return whole_cells
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError("size_cm is (west to east, north to south), such as (300, 240).")
    east, south = (number("Each of size_cm", cm, 10, 1e5) for cm in given)
    if not all(
        0 <= cm - least < cell_cm for cm, least in zip((east, south), whole_cells, strict=True)
    ):
        raise InputError(
            f"A room of {east:g} by {south:g} cm holds {east // cell_cm:g} by {south // cell_cm:g} "
            f"whole cells of {cell_cm:g} cm, and this map has {cols} by {rows}. Change one of them."
        )
    return east, south


@dataclass(frozen=True, init=False, repr=False)
class Maze:
    """A map, drawn as text: S start, G goal, # box, ~ soft box, F furniture, P post, . free.

    Cells are `cell_cm` across (25), and the robot starts facing `start_heading` ("east", which is
    to the right). If the room is not a whole number of cells, give its `size_cm` as (west to east,
    north to south): the spare floor lies along its east and south walls.
    """

    rows: tuple[str, ...]
    cell_cm: float
    start_heading: str
    size_cm: tuple[float, float]

    def __init__(
        self,
        text: str,
        cell_cm: float | None = None,
        start_heading: str | None = None,
        size_cm: tuple[float, float] | None = None,
    ) -> None:
        if not isinstance(text, str):
            raise InputError(f"A map is text ({LEGEND}), not {type(text).__name__}.")
        named = zip(FIELDS, (cell_cm, start_heading, size_cm), strict=True)
        given = {name: value for name, value in named if value is not None}
        rows, fields = parse_map(text, given)
        for name, value in given.items():
            if fields.setdefault(name, value) is not value:
                raise InputError(f"The map's text gives {name} already. Leave out one of the two.")
        cell_cm = number("cell_cm", fields.get("cell_cm", Geometry.cell_cm), 10, 200)
        vars(self).update(
            rows=rows,
            cell_cm=cell_cm,
            start_heading=one_of("start_heading", fields.get("start_heading", "east"), HEADINGS),
            size_cm=_size(fields.get("size_cm"), len(rows[0]), len(rows), cell_cm),
        )
        marks = "".join(self.rows)
        if marks.count("S") != 1:
            raise InputError(f"The map has {marks.count('S')} starts. Mark exactly one with S.")
        if marks.count("G") > 1:
            raise InputError(f"The map has {marks.count('G')} goals. Mark just one with G.")
        if self.goal and "G" not in _reachable(self.rows):
            raise InputError(
                "The goal cannot be reached from the start. Remove a box to open a way."
            )

    @classmethod
    def room(cls, seed: int = 0, size: int = 7, boxes: int = 7) -> Maze:
        """A square room with random boxes, in which every free cell can be reached."""
        size = whole("size", size, 2, MAX_SIDE)
        boxes = whole("boxes", boxes, 0, size * size // 4)
        rng = random.Random(seed_of(seed))
        for _ in range(1000):
            marks = ["S", *"." * (size * size - 2), "G"]
            for cell in rng.sample(range(1, size * size - 1), boxes):
                marks[cell] = "#"
            rows = tuple("".join(marks[r * size : (r + 1) * size]) for r in range(size))
            if len(_reachable(rows)) == size * size - boxes:
                return cls("\n".join(rows))
        raise InputError(f"{boxes} boxes keep cutting a room this size in two. Use fewer.")

    @classmethod
    def load(cls, path: files.PathLike) -> Maze:
        with files.reading(path) as text:
            return cls(text)

    def save(self, path: files.PathLike) -> None:
        east, south = self.size_cm
        head = (
            f"sim2real map {FORMAT}\ncell_cm {self.cell_cm:.12g}\n"
            f"start_heading {self.start_heading}\nsize_cm {east:.12g} x {south:.12g}"
        )
        files.save(path, f"{head}\n{self}\n", "map", self.load)

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """Those of `cell_cm`, `start_heading` and `size_cm` that the rows alone would not give."""
        rows, cols = self.shape
        usual = Geometry.cell_cm, "east", _size(None, cols, rows, self.cell_cm)
        given = ((name, getattr(self, name)) for name in FIELDS)
        return {name: value for (name, value), u in zip(given, usual, strict=True) if value != u}

    @cached_property
    def geometry(self) -> Geometry:
        (rows, cols), (east, south), cell = self.shape, self.size_cm, self.cell_cm
        return Geometry(
            cell_cm=cell,
            box_cm=BOX_SHARE * cell,
            spare_east_cm=max(east - cols * cell, 0.0),
            spare_south_cm=max(south - rows * cell, 0.0),
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @cached_property
    def start(self) -> Cell:
        return divmod("".join(self.rows).index("S"), self.shape[1])

    @cached_property
    def goal(self) -> Cell | None:
        index = "".join(self.rows).find("G")
        return None if index < 0 else divmod(index, self.shape[1])

    @cached_property
    def walls(self) -> np.ndarray:
        """By row and column: 0 is free, 1 a box, 2 a soft box, 3 furniture and 4 a post."""
        return np.frombuffer("".join(self.rows).encode().translate(KINDS), np.uint8).reshape(
            self.shape
        )

    def __str__(self) -> str:
        return "\n".join(" ".join(row) for row in self.rows)

    def __repr__(self) -> str:
        more = "".join(f", {name}={value!r}" for name, value in self.arguments.items())
        return f'Maze("""\n{self}\n"""{more})'


CLASSIC = Maze("""
    S . . # . . .
    . # . . . # .
    . . . . . . .
    # . . # . . .
    . . . . . # .
    . # . . . . .
    . . . . . . G
""")
