"""Picking a cell of a table's picture, to see what the table holds there."""

from __future__ import annotations

import ipywidgets as widgets
import numpy as np

from course_lib.learning.table import QTable, as_table
from course_lib.refusals import InputError
from course_lib.views.canvas import Picture, beside
from course_lib.views.controls import made_here
from course_lib.views.map_picture import MARGIN, TOP, MapPicture
from course_lib.views.palette import PURPLE
from course_lib.views.panel import Panel
from course_lib.views.table_picture import show_cell, show_table
from course_lib.worlds.maze import Cell, Maze


def cell_buttons(maze: Maze, first: Cell | None) -> widgets.ToggleButtons:
    """A clear button for each cell, which `lay_over` puts on top of a map."""
    names = {f"row {row}, column {col}": (row, col) for row, col in np.ndindex(maze.shape)}
    style = {"button_width": f"{99.99 / maze.shape[1]:.4f}%"}
    buttons = widgets.ToggleButtons(options=names, tooltips=list(names), value=first, style=style)
    return made_here(buttons.add_class("s2r-cells"))


def lay_over(
    buttons: widgets.ToggleButtons, floor: MapPicture, whole: Picture, down: float = 0
) -> None:
    """`floor` is at the left edge of `whole`. Shares, not pixels, since the picture may shrink."""
    (rows, cols), layout = floor.maze.shape, buttons.layout
    layout.left, layout.top = f"{MARGIN / whole.width:.3%}", f"{(TOP + down) / whole.height:.3%}"
    layout.width = f"{cols * floor.cell / whole.width:.3%}"
    layout.height = f"{rows * floor.cell / whole.height:.3%}"


def outline(floor: MapPicture, cell: Cell) -> None:
    (x, y), side = floor.centre(*cell), floor.cell
    floor.rect(x - side / 2, y - side / 2, side, side, stroke=PURPLE, width=3)


class TablePanel(Panel):
    """A table's picture. Click a cell to see its Q-values, bands and visits."""

    def __init__(self, table: QTable, cell: Cell | None = None) -> None:
        self._table = table = as_table(table)
        if "col" not in table.encoding.parts:
            raise InputError("This table's states have no cells. show_table(table) lists them.")
        cell = cell or table.maze.start
        table.index((*cell, "north", "near"))  # refuses a cell that is off the map
        super().__init__(self._redraw, cell=cell_buttons(table.maze, cell))
        self.widget.children[0].children = []
        self._stage.children = [self._screen, self.controls["cell"]]

    def _redraw(self, cell: Cell) -> Picture:
        floor = show_table(self._table, "Click a cell")
        assert isinstance(floor, MapPicture)
        outline(floor, cell)
        whole = beside(floor, show_cell(self._table, cell))
        lay_over(self.controls["cell"], floor, whole)
        return whole
