"""A panel for clicking a room together."""

from __future__ import annotations

import textwrap
from functools import partial
from pathlib import Path
from typing import Any

from course_lib.files import PathLike
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit, as_kit
from course_lib.views.arena import FURNITURE_COLOUR, show_map
from course_lib.views.canvas import Picture, above, caption
from course_lib.views.controls import choice, made_here, widgets_in
from course_lib.views.palette import FAINT, GREEN, GREY, INK, PAPER, PURPLE, SKY, mix
from course_lib.views.panel import Panel
from course_lib.worlds.maze import Cell, Maze
from firmware.brain.controller import HEADINGS

MOST_CELLS = 25  # a side; a board holds no larger table
BRUSHES = {
    "furniture": ("F", FURNITURE_COLOUR),
    "post": ("P", FAINT),
    "box": ("#", mix(PAPER, GREY, 0.7)),
    "soft box": ("~", mix(PAPER, PURPLE, 0.6)),
    "floor": (".", PAPER),
    "start": ("S", SKY),
    "goal": ("G", mix(PAPER, GREEN, 0.35)),
}
LOOKS = {mark: (name, colour) for name, (mark, colour) in BRUSHES.items()}
NEW_ROOM_CM = (300.0, 240.0)


def _empty_room(kit: Kit) -> Maze:
    cols, rows = (int(cm // kit.roomy_cell_cm) for cm in NEW_ROOM_CM)
    marks = "S" + "." * (rows * cols - 2) + "G"
    text = "\n".join(marks[at : at + cols] for at in range(0, len(marks), cols))
    return Maze(text, kit.roomy_cell_cm, size_cm=NEW_ROOM_CM)


class RoomPanel(Panel):
    """Choose a brush, click cells, and press Save. If `path` exists, that room is opened.

    `panel.maze` is the room as it stands. `kit` is drawn to scale, and checked against the cells.
    """

    def __init__(self, path: PathLike = "room.txt", kit: Kit | None = None) -> None:
        import ipywidgets as widgets

        self._path, self._kit = path, as_kit(kit)
        exists = Path(path).expanduser().exists()
        self._saved = Maze.load(path) if exists else None
        room = self._saved or _empty_room(self._kit)
        # Marks beyond the walls are kept, so that a size typed by mistake loses nothing.
        self._marks = {(r, c): m for r, row in enumerate(room.rows) for c, m in enumerate(row)}
        self.cells: dict[Cell, Any] = {}
        self._grid = widgets.GridBox()
        self.brush = widgets.ToggleButtons(options=list(BRUSHES), style={"button_width": "auto"})

        def length(label: str, cm: float) -> Any:
            return made_here(widgets.FloatText(cm, description=f"{label} (cm)", step=5))

        super().__init__(
            self._redraw,
            east_cm=length("West to east", room.size_cm[0]),
            south_cm=length("North to south", room.size_cm[1]),
            cell_cm=length("One cell", room.cell_cm),
            start_heading=choice("It starts facing", HEADINGS, room.start_heading),
        )
        self.button("Save", self._save, "save")
        layout = {"flex_flow": "row wrap", "align_items": "flex-start", "grid_gap": "0 24px"}
        floor = widgets.HBox([self._grid, self._stage], layout=layout)
        sizes, after = self.widget.children[0], [self._bar, self._status, self._record, self._style]
        self.widget.children = [sizes, self.brush, floor, *after]

    def close(self) -> None:
        super().close()
        for button in self.cells.values():  # some lie beyond the walls
            for widget in list(widgets_in(button, ())):
                widget.close()

    @property
    def _shape(self) -> tuple[int, int]:
        values = self.values
        if not 10 <= values["cell_cm"] <= 200:
            raise InputError("A cell is 10 to 200 cm across.")
        rows, cols = (int(values[side] // values["cell_cm"]) for side in ("south_cm", "east_cm"))
        if not (1 <= rows <= MOST_CELLS and 1 <= cols <= MOST_CELLS):
            raise InputError(
                f"That makes {cols} by {rows} cells. Choose sizes that give 1 to {MOST_CELLS}."
            )
        return rows, cols

    @property
    def maze(self) -> Maze:
        (rows, cols), values = self._shape, self.values
        for cell, mark in self._marks.items():
            if mark in "SG" and (cell[0] >= rows or cell[1] >= cols):
                name = LOOKS[mark][0]
                raise InputError(f"The {name} is now outside the room. Put it down again.")
        lines = ("".join(self._marks.get((r, c), ".") for c in range(cols)) for r in range(rows))
        size_cm = values["east_cm"], values["south_cm"]
        return Maze("\n".join(lines), values["cell_cm"], values["start_heading"], size_cm)

    def _click(self, cell: Cell, _: object) -> None:
        mark, old = BRUSHES[self.brush.value][0], self._marks.get(cell, ".")
        if old == "S":
            self.say("That is the start. To use this cell, put the start somewhere else first.")
            return
        if mark in "SG":
            self._marks = {at: m for at, m in self._marks.items() if m != mark}
        self._marks[cell] = "." if mark == old else mark
        self.refresh()

    def _lay_out(self, rows: int, cols: int) -> None:
        import ipywidgets as widgets

        side = f"{max(22, min(44, 340 // max(rows, cols)))}px"
        shown = [(row, col) for row in range(rows) for col in range(cols)]
        for cell in shown:
            if cell not in self.cells:
                box = {"width": "auto", "height": "auto", "margin": "0", "padding": "0"}
                self.cells[cell] = widgets.Button(layout=box | {"border": f"1px solid {FAINT}"})
                self.cells[cell].on_click(partial(self._click, cell))
            button, mark = self.cells[cell], self._marks.get(cell, ".")
            name, button.style.button_color = LOOKS[mark]
            button.description, button.style.text_color = mark.strip("."), INK
            button.tooltip = f"row {cell[0]}, column {cell[1]}: {name}"
        self._grid.children = [self.cells[cell] for cell in shown]
        layout = self._grid.layout
        layout.grid_template_columns, layout.grid_auto_rows = f"repeat({cols}, {side})", side
        layout.margin = "32px 0 8px 2px"

    def _redraw(self, **_: Any) -> Picture:
        try:
            self._lay_out(*self._shape)
            room = self.maze
        except ValueError as error:
            return caption("Not a room yet", *textwrap.wrap(str(error), 52), size=13)
        title = "Your room" if room == self._saved else "Your room (not saved)"
        picture = show_map(room, title, 340, kit=self._kit)
        try:
            self._kit.check_turns_in(room)
        except ValueError:
            advice = f"The robot cannot turn here. Try cells of {self._kit.roomy_cell_cm} cm."
            return above(picture, caption(advice, size=12))
        return picture

    def _save(self) -> None:
        try:
            (room := self.maze).save(self._path)
        except (ValueError, OSError) as error:
            self.say(f"Not saved. {error}", error=True)
            return
        self._saved = room
        self._show(self._redraw())
        self.say(f'Saved. Maze.load("{self._path}") opens it.')
