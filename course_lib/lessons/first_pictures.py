"""Pictures for lessons 01 and 01b: a learner's own grid, FrozenLake, and where a robot has been."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib.learning.table import QTable
from course_lib.robot.kit import as_kit
from course_lib.robot.parameters import Robot
from course_lib.views.canvas import Picture
from course_lib.views.map_picture import MapPicture
from course_lib.views.palette import BLUE, GREEN, GREY, INK, ORANGE, PAPER, SKY, mix
from course_lib.views.shapes import Inset
from course_lib.worlds.maze import CLASSIC, Maze

STEP_S = 0.35
ENDINGS = {50: "Arrived", -10: "Crashed"}  # by the last reward


def _numbered(maze: Maze, title: str, numbers: np.ndarray, shades: np.ndarray) -> MapPicture:
    """A number in each free cell that has a shade, from -1 (orange) to 1 (blue)."""
    floor = MapPicture(maze, title, 320, 16)
    cells = np.argwhere((maze.walls == 0) & (shades != 0)).tolist()
    for row, col in cells:
        shade = shades[row, col]
        floor.fill_cell(row, col, mix(PAPER, SKY if shade > 0 else ORANGE, abs(shade)))
    floor.furnish()
    for row, col in cells:
        x, y = floor.centre(row, col)
        text = f"{round(numbers[row, col]):,}"
        floor.text(x + 0.45 * floor.cell, y + 0.36 * floor.cell, text, 10, INK, "end")
    return floor


def show_drive(
    states: Sequence[int], reward: float, title: str, q: np.ndarray | None = None
) -> Picture:
    """An episode in lesson 01's grid, by its states and last reward, and each cell's value."""
    values = np.zeros(CLASSIC.shape) if q is None else q.reshape(*CLASSIC.shape, -1).max(axis=2)
    floor = _numbered(CLASSIC, title, values, values / 50)
    rows, cols, headings = np.unravel_index(states, (*CLASSIC.shape, 4))
    points = [floor.centre(*cell) for cell in zip(rows.tolist(), cols.tolist(), strict=True)]
    degrees = np.unwrap((headings - 1) * 90.0, period=360)
    poses = [(*point, angle) for point, angle in zip(points, degrees, strict=True)]
    seconds = [STEP_S * step for step in range(len(poses))]
    floor.line(points, BLUE, 2)
    robot = floor.robot(as_kit(None).built(Robot()))
    floor.items.append(Inset(robot, poses, seconds, seconds[-1] + 1.5))
    ending = ENDINGS.get(round(reward), "Still on its way")
    floor.details = f"{ending} after {len(states) - 1} steps"
    floor.note(0, f"{floor.details} (simulated)")
    return floor


def show_lake(lake: Any, q: np.ndarray, title: str) -> Picture:
    """FrozenLake's map, with the greedy action in each cell."""
    marks, side = lake.unwrapped.desc.astype(str), 62
    picture = Picture(side * len(marks[0]) + 60, side * len(marks) + 62, title)
    picture.text(14, 16, title, 13, bold=True)
    pointer = Picture(0, 0)
    pointer.line([(-13, 0), (4, 0)], INK, 2.5)
    pointer.polygon([(14, 0), (2, -7), (2, 7)], INK)
    colours = {"H": GREY, "G": mix(PAPER, GREEN, 0.35)}
    for state, ((row, col), mark) in enumerate(np.ndenumerate(marks)):
        x, y = 14 + side * (col + 0.5), 32 + side * (row + 0.5)
        fill = colours.get(mark, mix(PAPER, SKY, 0.2))
        picture.rect(x - side / 2, y - side / 2, side, side, fill, stroke=GREY)
        if mark in colours:
            word, ink = ("hole", PAPER) if mark == "H" else ("G", INK)
            picture.text(x, y, word, 14, ink, "middle", True)
        elif q[state].any():  # the lake's actions are west, south, east and north
            picture.paste(pointer, x, y, 180 - 90 * int(q[state].argmax()))
    picture.text(19, 42, "S", 12, bold=True)
    picture.text(14, picture.height - 14, "Arrows: the best action (simulated)", 11, GREY)
    return picture


def show_visits(table: QTable, title: str) -> Picture:
    """How many steps of its training began in each cell."""
    visits = table.visits.reshape(*table.maze.shape, -1).sum(axis=2)
    floor = _numbered(table.maze, title, visits, np.log1p(visits) / np.log1p(visits.max()))
    floor.note(0, "Steps taken from each cell (simulated)")
    return floor
