"""`push`: what it sends, what it refuses, and what it reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from course_lib.arguments import one_of
from course_lib.calibration.result import Calibration
from course_lib.files import PathLike
from course_lib.learning.network import Network
from course_lib.learning.policies import Policy, tabulate
from course_lib.learning.table import QTable, as_table
from course_lib.pico import export, on_board
from course_lib.pico.board import Board
from course_lib.pico.board_files import code_files, key_bytes, table_file, table_id
from course_lib.pico.configuration import Changes
from course_lib.pico.discovery import NONE_FOUND, using
from course_lib.pico.errors import PicoError, Unreachable
from course_lib.pico.own_push import OwnPush
from course_lib.pico.preflight import Checklist, checklist
from course_lib.pico.pushed import Pushed
from course_lib.pico.pushing import Order, Push
from course_lib.pico.scripts import script
from course_lib.pico.simulation import as_drive
from course_lib.pico.transport import Exec, Step
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit, as_kit
from course_lib.robot.wiring import PRESETS
from course_lib.worlds.encoding import Encoding
from course_lib.worlds.tasks import TASKS


def push(
    table: QTable | Network | Callable[..., Any],
    port: str | None = None,
    *,
    kit: Kit | None = None,
    board: str | None = None,
    pins: Mapping[str, Any] | None = None,
    calibration: Calibration | None = None,
    confirmed: Iterable[str] = (),
    key: str | bytes | None = None,
    to_folder: PathLike | None = None,
    world: Any = None,
    gyro: str | bool | None = None,
    encoders: str | bool | None = None,
) -> Pushed:
    """Put a table, function or network on the attached Pico or, with none, the virtual one.

    Nothing moves. `kit` describes the robot, or `board` names just its wiring, and `pins` changes
    parts of that. `gyro` and `encoders` name those sensors, or remove them with False. The board
    keeps all these and its calibration unless you give new ones; a new real board is "bare".
    `key` authenticates the table, and the board then refuses any other. `to_folder` writes the
    files to a folder or a .zip instead. A function of the sensors, or a network, needs its `Drive`
    as `world`, and a function of a state's number needs the world whose states it takes.
    `port="browser"` reaches a Pico on your own computer from a server, or else gives a zip.
    """
    board = None if board is None else one_of("board", board, PRESETS)
    if not isinstance(calibration, Calibration | None):
        raise InputError("calibration must be a Calibration. Open a file with Calibration.load.")
    if kit is not None and board not in (None, as_kit(kit).board):
        raise InputError(f'This kit has board="{kit.board}". Leave out board=, or use kit.but().')
    if to_folder is not None and port is not None:
        raise InputError("Give either a port or a folder, not both.")
    order = Order(
        Changes(kit, board, pins, gyro, encoders, calibration),
        [confirmed] if isinstance(confirmed, str) else list(confirmed),
        None if key is None else key_bytes(key),
        code_files(),
    )
    job: Push
    if callable(table) and (drive := as_drive(world)):
        job = OwnPush(table, drive, order)
    else:
        job = _TablePush(_table_of(table, world), order)
    if to_folder is not None:
        headline = f"Wrote the board's files to {to_folder}. No board was touched."
        return job.to_folder(Path(to_folder).expanduser(), headline)
    try:
        with using(port) as target:
            return job.to_board(target, NONE_FOUND if target.virtual and not port else "")
    except Unreachable as error:
        return job.to_folder(Path(export.ZIP), f"Not pushed. {error}")


def _table_of(table: QTable | Network | Policy, world: Any) -> QTable:
    if isinstance(getattr(table, "table", None), QTable):
        raise InputError("That is the panel itself. Push its table: pico.push(panel.table).")
    if isinstance(table, Network):
        raise InputError("A network needs the Drive that it is for: push(network, world=world).")
    if callable(table) != (world is not None):
        raise InputError(
            "A policy function needs its Drive, or the world whose states it takes: "
            "push(policy, world=world). A table knows its own, so it takes no world=."
        )
    if callable(table):
        as_table(QTable(world))
        table = tabulate(table, world)
    return as_table(table).using()


class _TablePush(Push):
    def __init__(self, table: QTable, order: Order) -> None:
        """Whatever can be refused without a board is refused here."""
        self.table, self.task = table, TASKS[table.settings.task]
        self.id, self.drives = table_id(table), self.task.drives
        checklist(table, order.changes.calibration, order.confirmed)
        super().__init__(table.kit, order)

    def board_file(self) -> bytes:
        self.table.kit = self.robot.kit
        return table_file(self.table, self.code, self.robot, self.key)

    def refuse_a_misfit(self, whose: str) -> None:
        if self.task.drives and self.task.rules.has_goal:
            try:
                self.robot.kit.check_turns_in(self.table.maze)
            except ValueError as error:
                raise InputError(f"Not pushed. {error} {whose}") from None

    def check(self, board: Board) -> list[Step]:
        return [Exec(script(on_board.verify))]

    def judge(self, board: Board, answers: list[Any]) -> None:
        if "".join(answers) != "".join(map(str, self.table.values.argmax(axis=1))):
            raise PicoError("The board's choices differ from the notebook's. Push again.")
        board.table, board.world, states = self.table, None, len(self.table.values)
        self.notes.insert(0, f"It chooses the same action as the notebook in all {states} states.")

    def checklist(self, override: bool) -> Checklist:
        calibration, confirmed = self.robot.calibration, self.confirmed
        return checklist(
            self.table, calibration, confirmed, override_on_board=override, robot=self.here
        )


def ask(state: Any, port: str | None = None) -> str:
    """The action that the board's table chooses in a state. Nothing moves."""
    with using(port) as board:
        (parts,) = board.call(script(on_board.checked_table, "parts"))
        if not parts:
            raise PicoError("This board holds a function or a network. Only a table has states.")
        encoding = Encoding(dict(enumerate(parts)))
        try:
            row = encoding.row(state)
        except KeyError:
            raise PicoError(
                f"{state!r} is not a state of the board's table. One is {encoding.states[0]}."
            ) from None
        (action,) = board.call(script(on_board.choice, int(row)))
    return str(action)
