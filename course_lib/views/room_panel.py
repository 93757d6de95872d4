"""A panel for clicking a room together."""

from __future__ import annotations

import textwrap
from functools import partial
from pathlib import Path

import ipywidgets as widgets

from course_lib.files import PathLike
from course_lib.robot.kit import Kit, as_kit
from course_lib.views.canvas import Picture, above, caption
from course_lib.views.controls import choice, made_here, widgets_in
from course_lib.views.map_picture import FURNITURE_COLOUR, show_map
from course_lib.views.palette import FAINT, GREEN, GREY, INK, PAPER, PURPLE, SKY, mix
from course_lib.views.panel import Panel
from course_lib.views.room_draft import MARKS, Draft
from course_lib.worlds.maze import Cell, Maze
from firmware.brain.controller import HEADINGS

BRUSHES = {name: mark for mark, name in MARKS.items()}
COLOURS = {"F": FURNITURE_COLOUR, "P": FAINT, "#": mix(PAPER, GREY, 0.7), ".": PAPER}
COLOURS |= {"~": mix(PAPER, PURPLE, 0.6), "S": SKY, "G": mix(PAPER, GREEN, 0.35)}
NEW_ROOM_CM = (300.0, 240.0)


def _empty_room(kit: Kit) -> Draft:
    cols, rows = (int(cm // kit.roomy_cell_cm) for cm in NEW_ROOM_CM)
    return Draft({(0, 0): "S", (rows - 1, cols - 1): "G"}, *NEW_ROOM_CM, kit.roomy_cell_cm, "east")


def _length(label: str, cm: float) -> widgets.FloatText:
    return made_here(widgets.FloatText(cm, description=f"{label} (cm)", step=5))


class RoomPanel(Panel):
    """Choose a brush, click cells, and press Save. If `path` exists, that room is opened.

    `panel.maze` is the room as it stands. `kit` is drawn to scale, and checked against the cells.
    A drawing that is not yet saved waits in a file beside `path`, and is opened in its place.
    """

    def __init__(self, path: PathLike = "room.txt", kit: Kit | None = None) -> None:
        self._name, self._kit = path, as_kit(kit)
        self._path = Path(path).expanduser().absolute()
        self._draft_path = Path(f"{self._path}.draft.json")
        self._opened = first = self._on_disk()
        if resumed := self._draft_path.exists():
            first = Draft.load(self._draft_path)
        self._marks = dict(first.marks)
        self.cells: dict[Cell, widgets.Button] = {}
        self._grid = widgets.GridBox(layout={"margin": "32px 0 8px 2px"})
        self.brush = widgets.ToggleButtons(options=list(BRUSHES), style={"button_width": "auto"})
        super().__init__(
            self._redraw,
            east_cm=_length("West to east", first.east_cm),
            south_cm=_length("North to south", first.south_cm),
            cell_cm=_length("One cell", first.cell_cm),
            start_heading=choice("It starts facing", HEADINGS, first.start_heading),
        )
        self.button("Save", self._save, "save")
        self.button("Discard changes", lambda: self._open(self._on_disk()), "undo")
        layout = {"flex_flow": "row wrap", "align_items": "flex-start", "grid_gap": "0 24px"}
        floor = widgets.HBox([self._grid, self._stage], layout=layout)
        sizes, after = self.widget.children[0], [self._bar, self._status, self._record]
        self.widget.children = [sizes, self.brush, floor, *after, self._unseen]
        if resumed:
            self.say(f"This is the drawing that you had not yet saved as {path}.")

    def close(self) -> None:
        super().close()
        for button in self.cells.values():  # some lie beyond the walls
            for widget in list(widgets_in(button, ())):
                widget.close()

    def _on_disk(self) -> Draft:
        return Draft.of(Maze.load(self._path)) if self._path.exists() else _empty_room(self._kit)

    @property
    def _draft(self) -> Draft:
        return Draft(dict(self._marks), **self.values)

    @property
    def maze(self) -> Maze:
        return self._draft.maze()

    def refresh(self) -> None:
        self._keep_draft()
        super().refresh()

    def _keep_draft(self) -> None:
        try:
            if self._draft == self._opened:
                self._draft_path.unlink(missing_ok=True)
            else:
                self._draft.save(self._draft_path)
            self._keep_saying("")
        except OSError as error:
            self._keep_saying(f"This drawing will be lost if the cell runs again. {error}", True)

    def _click(self, cell: Cell, _: object) -> None:
        mark, old = BRUSHES[self.brush.value], self._marks.get(cell)
        if old == "S":
            self.say("That is the start. To use this cell, put the start somewhere else first.")
            return
        moved = mark if mark in "SG" else None
        self._marks = {at: m for at, m in self._marks.items() if at != cell and m != moved}
        if mark not in (old, "."):
            self._marks[cell] = mark
        self.refresh()

    def _lay_out(self, rows: int, cols: int) -> None:
        side = f"{max(22, min(44, 340 // max(rows, cols)))}px"
        shown = [(row, col) for row in range(rows) for col in range(cols)]
        for cell in shown:
            if cell not in self.cells:
                box = {"width": "auto", "height": "auto", "margin": "0", "padding": "0"}
                self.cells[cell] = widgets.Button(layout=box | {"border": f"1px solid {FAINT}"})
                self.cells[cell].on_click(partial(self._click, cell))
            button, mark = self.cells[cell], self._marks.get(cell, ".")
            button.style.button_color, button.style.text_color = COLOURS[mark], INK
            # A browser ignores an empty description, and goes on showing the old letter.
            button.description = mark.replace(".", " ")
            button.tooltip = f"row {cell[0]}, column {cell[1]}: {MARKS[mark]}"
        self._grid.children = [self.cells[cell] for cell in shown]
        layout = self._grid.layout
        layout.grid_template_columns, layout.grid_auto_rows = f"repeat({cols}, {side})", side

    def _redraw(self, **_: object) -> Picture:
        try:
            self._lay_out(*self._draft.shape)
            room = self.maze
        except ValueError as error:
            return caption("Not a room yet", *textwrap.wrap(str(error), 52), size=13)
        saved = self._path.exists() and Draft.of(room) == self._opened
        picture = show_map(room, "Your room" + " (not saved)" * (not saved), 340, kit=self._kit)
        try:
            self._kit.check_turns_in(room)
        except ValueError:
            advice = f"The robot cannot turn here. Try cells of {self._kit.roomy_cell_cm} cm."
            return above(picture, caption(advice, size=12))
        return picture

    def _open(self, room: Draft) -> None:
        self._opened, self._marks = room, dict(room.marks)
        self._move({name: getattr(room, name) for name in self.controls})
        self._keep_draft()
        self._show(self._redraw())

    def _save(self) -> None:
        try:
            (room := self.maze).save(self._path)
        except (ValueError, OSError) as error:
            self.say(f"Not saved. {error}", error=True)
            return
        self._open(Draft.of(room))
        self.say(f'Saved. Maze.load("{self._name}") opens it.')
