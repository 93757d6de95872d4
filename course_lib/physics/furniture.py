"""Where the furniture really stands: each piece is a little off its place on the map."""

from __future__ import annotations

import numpy as np

from course_lib.engine.rng import Rng, reseed, within
from course_lib.robot.geometry import CELLS
from firmware.brain.controller import FURNITURE


class Furniture:
    """By cell. Furniture cells that touch are one piece, and each box or post is its own."""

    def __init__(self) -> None:
        self.rng = Rng()
        self.piece = np.zeros(CELLS, np.int16)
        self.east_cm = np.zeros(CELLS)
        self.south_cm = np.zeros(CELLS)


def _join(furniture: Furniture, walls: bytearray, cell: int, other: int) -> bool:
    piece = furniture.piece
    if walls[other] != FURNITURE or piece[cell] == piece[other]:
        return False
    piece[cell] = piece[other] = min(piece[cell], piece[other])
    return True


def shift_furniture(
    furniture: Furniture, walls: bytearray, rows: int, cols: int, seed: int, most_cm: float
) -> None:
    for cell in range(rows * cols):
        furniture.piece[cell] = cell
    joined = True
    while joined:
        joined = False
        for cell in range(rows * cols):
            if walls[cell] == FURNITURE:
                if cell % cols:
                    joined |= _join(furniture, walls, cell, cell - 1)
                if cell >= cols:
                    joined |= _join(furniture, walls, cell, cell - cols)
    for cell in range(rows * cols):
        if walls[cell]:
            reseed(furniture.rng, seed, 2 + int(furniture.piece[cell]))
            furniture.east_cm[cell] = within(furniture.rng, most_cm)
            furniture.south_cm[cell] = within(furniture.rng, most_cm)
