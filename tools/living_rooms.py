"""Furnished rooms for the figures. The firmware was tuned in rooms 0 to 9, and in no others."""

from __future__ import annotations

import random

from course_lib import Maze

CELL_CM = 40
HEADINGS = ("north", "east", "south", "west")


def living_room(seed: int) -> Maze:
    """About 3 m by 2.5 m, with a sofa, a cupboard and a table's four legs, to be crossed."""
    rng = random.Random(seed)
    while True:
        rows, cols = rng.randint(6, 7), rng.randint(7, 8)
        marks: dict[tuple[int, int], str] = {}
        sofa, cupboard = rng.choice([(2, 3), (3, 2), (1, 4)]), rng.choice([(1, 2), (2, 1)])
        pieces = [("F", [(r, c) for r in range(h) for c in range(w)]) for h, w in (sofa, cupboard)]
        pieces.append(("P", [(0, 0), (0, 2), (2, 0), (2, 2)]))
        for mark, cells in pieces:
            top, left = (rng.randrange(n - cells[-1][axis]) for axis, n in enumerate((rows, cols)))
            marks |= {(top + r, left + c): mark for r, c in cells}
        free = [(r, c) for r in range(rows) for c in range(cols) if (r, c) not in marks]
        start, goal = rng.sample(free, 2)
        overlap = len(marks) < sum(len(cells) for _, cells in pieces)
        if overlap or abs(start[0] - goal[0]) + abs(start[1] - goal[1]) < 9:
            continue
        marks |= {start: "S", goal: "G"}
        text = "\n".join("".join(marks.get((r, c), ".") for c in range(cols)) for r in range(rows))
        size_cm = cols * CELL_CM + rng.choice([0, 10, 20]), rows * CELL_CM + rng.choice([0, 10, 20])
        try:
            return Maze(text, CELL_CM, rng.choice(HEADINGS), size_cm)
        except ValueError:  # the furniture shuts the goal in
            continue
