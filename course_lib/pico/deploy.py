"""`push`: what it sends, what it refuses, and what it reports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from course_lib.arguments import one_of
from course_lib.calibration.result import Calibration, Origin, data_sheet
from course_lib.files import PathLike
from course_lib.learning.policies import Policy, tabulate
from course_lib.learning.table import QTable, as_table
from course_lib.pico import export, on_board, transfer
from course_lib.pico.board import Board, Identity
from course_lib.pico.board_files import KEY, TABLE, code_files, key_bytes, table_file, table_id
from course_lib.pico.configuration import Changes, Configuration, body_of
from course_lib.pico.discovery import NONE_FOUND, using
from course_lib.pico.errors import PicoError, Unreachable
from course_lib.pico.preflight import checklist, other_track
from course_lib.pico.pushed import Pushed, watchers
from course_lib.pico.scripts import script
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit, as_kit, kit_of
from course_lib.robot.wiring import NO_SENSORS, PRESETS, slow_decay_note
from course_lib.worlds.encoding import Encoding
from course_lib.worlds.tasks import TASKS

NO_BOARD = Identity([], "", "", None, None)  # files for a folder are meant for some real board


def push(
    table: QTable | Policy,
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
    """Put the table and the firmware on the attached Pico or, if there is none, the virtual one.

    Nothing moves. `kit` describes the robot, or `board` names just its wiring, and `pins` changes
    parts of that. `gyro` and `encoders` name those sensors, or remove them with False. The board
    keeps all these and its calibration unless you give new ones; a new real board is "bare".
    `key` authenticates the table, and the board then refuses any other. `to_folder` writes the
    files to a folder or a .zip instead. A policy function needs the `world` whose states it takes.
    `port="browser"` reaches a Pico on your own computer from a server, or else gives a zip.
    """
    table = _table_of(table, world)
    board = None if board is None else one_of("board", board, PRESETS)
    if not isinstance(calibration, Calibration | None):
        raise InputError("calibration must be a Calibration. Open a file with Calibration.load.")
    if kit is not None and board not in (None, as_kit(kit).board):
        raise InputError(f'This kit has board="{kit.board}". Leave out board=, or use kit.but().')
    if to_folder is not None and port is not None:
        raise InputError("Give either a port or a folder, not both.")
    job = _Push(table, Changes(kit, board, pins, gyro, encoders, calibration), confirmed, key)
    if to_folder is not None:
        headline = f"Wrote the board's files to {to_folder}. No board was touched."
        return job.to_folder(Path(to_folder).expanduser(), headline)
    try:
        with using(port) as target:
            return job.to_board(target, NONE_FOUND if target.virtual and not port else "")
    except Unreachable as error:
        return job.to_folder(Path(export.ZIP), f"Not pushed. {error}")


def _table_of(table: QTable | Policy, world: Any) -> QTable:
    if isinstance(getattr(table, "table", None), QTable):
        raise InputError("That is the panel itself. Push its table: pico.push(panel.table).")
    if callable(table) != (world is not None):
        raise InputError(
            "A policy function needs the world whose states it takes: push(policy, world=world). "
            "A table knows its own, so it takes no world=."
        )
    if callable(table):
        as_table(QTable(world))
        table = tabulate(table, world)
    return as_table(table).using()


class _Push:
    def __init__(
        self, table: QTable, changes: Changes, confirmed: Iterable[str], key: str | bytes | None
    ) -> None:
        """Whatever can be refused without a board is refused here."""
        self.table, self.table_id, self.trained_for = table, table_id(table), table.kit
        self.changes, self.task = changes, TASKS[table.settings.task]
        self.confirmed = [confirmed] if isinstance(confirmed, str) else list(confirmed)
        self.key, self.code = None if key is None else key_bytes(key), code_files()
        checklist(table, changes.calibration, self.confirmed)
        if changes.kit or changes.board:
            changes.made_to(Configuration(), table.kit)

    def to_folder(self, path: Path, headline: str) -> Pushed:
        files = self._files_for(NO_BOARD)
        zipped = path.suffix.lower() == ".zip" and not path.is_dir()
        self.notes += (export.write_zip if zipped else export.write_folder)(path, files)
        link = path.as_posix() if zipped and not path.is_absolute() else ""
        return self._report(headline, None, False, link)

    def to_board(self, board: Board, why: str) -> Pushed:
        found = transfer.survey(board, self.code, self.key)
        files, now_holds = self._files_for(found.identity), ""
        try:
            installed = transfer.install(board, files, found, self.robot)
            if installed.choices != "".join(map(str, self.table.values.argmax(axis=1))):
                raise PicoError("The board's choices differ from the notebook's. Push again.")
            board.table, now_holds = self.table, self.table_id
        finally:
            for watcher in list(watchers):
                watcher.table_pushed(board.name, now_holds)
        states = len(self.table.values)
        self.notes.insert(0, f"It chooses the same action as the notebook in all {states} states.")
        if copies := ", ".join(installed.copies):
            self.notes.append(f"Files of yours were in the way, and are kept as {copies}.")
        headline = f"Pushed to the {found.identity.machine} on {board.place}."
        if interpreter := found.identity.virtual:
            headline = f"Pushed to the VIRTUAL Pico (simulated, on {interpreter}). {why}".strip()
        return self._report(headline, board.name, installed.override)

    def _files_for(self, identity: Identity) -> dict[str, bytes]:
        changes, before = (
            self.changes,
            Configuration.on_board(identity.kept, bool(identity.virtual)),
        )
        if changes.board == "bare" and identity.kept and not self.task.drives:
            changes = changes._replace(board=None)  # a game uses no pins, so a robot keeps its own
        self.robot = robot = changes.made_to(before, self.trained_for)
        self.here = Origin.of_board(robot.kit, bool(identity.virtual), identity.serial)
        self.table.kit = robot.kit
        self._refuse_a_misfit(identity)
        self.notes = self._notes(before)
        table = table_file(self.table, self.code, robot, self.key)
        return self.code | ({KEY: self.key} if self.key else {}) | {TABLE: table}

    def _refuse_a_misfit(self, identity: Identity) -> None:
        kit, given = self.robot.kit, self.changes.calibration
        machine = identity.machine if identity.machine and not identity.virtual else "XRP"
        if self.robot.preset == "xrp" and ("XRP" not in machine or "beta" in machine.lower()):
            raise PicoError(
                f'The wiring "xrp" is for the XRP Controller with an RP2350, and this is a '
                f"{machine}. Name another board."
            )
        whose = f"The robot is {kit_of(body_of(kit))}. If that is wrong, push with its own kit=."
        if self.task.drives and self.task.rules.has_goal:
            try:
                kit.check_turns_in(self.table.maze)
            except ValueError as error:
                raise InputError(f"Not pushed. {error} {whose}") from None
        if given and given.origin and given.origin.simulated and not identity.virtual:
            raise InputError(
                "Not pushed. That calibration was measured on a simulated robot, and no real one "
                'drives the same. Push without it, then run pico.calibrate(port="usb", move=True).'
            )
        if given and given.origin and other_track(given, kit):
            raise InputError(
                f"Not pushed. That calibration is for another robot, with a track of "
                f"{given.track_cm:g} cm and not {kit.track_cm:g}. {whose}"
            )

    def _notes(self, before: Configuration) -> list[str]:
        kit, wiring, calibration = self.robot.kit, self.robot.wiring, self.robot.calibration
        about = "new" if self.changes.calibration else "kept from the last push"
        about = "none" if calibration == data_sheet(kit) else about
        sensors = "".join(f", {s}={wiring[s]}" for s in NO_SENSORS if wiring and wiring[s])
        notes = [f"Wiring: {self.robot.wiring_name}{sensors}. Calibration: {about}."]
        notes += slow_decay_note(wiring)
        if body_of(kit):
            whose = ", kept from the last push" if before.knows_body else ", as trained"
            notes.append(f"Body: {kit_of(body_of(kit))}{'' if self.changes.kit else whose}.")
        if self.task.drives and kit.robot_fields != self.trained_for.robot_fields:
            notes.append("This table was trained for another body. Train one with this kit=.")
        if about == "new" and not calibration.origin and not self.here.simulated:
            notes.append("That calibration does not say which robot it was measured on.")
        if calibration.fast_decay and wiring:
            notes.append(
                "That calibration was made in fast decay, so the motors stay in it. The robot will "
                "drive far truer after pico.calibrate()."
            )
        if wiring is None:
            notes.append(
                "A bare board uses no pins and will not drive. Name your wiring with board= or "
                "kit=."
            )
        return notes

    def _report(self, headline: str, port: str | None, override: bool, link: str = "") -> Pushed:
        items = checklist(
            self.table,
            self.robot.calibration,
            self.confirmed,
            override_on_board=override,
            robot=self.here,
        )
        virtual = self.here.simulated or port is None
        wiring = self.robot.wiring_name
        return Pushed(headline, virtual, port, wiring, tuple(self.notes), items, link)


def ask(state: Any, port: str | None = None) -> str:
    """The action that the board's table chooses in a state. Nothing moves."""
    with using(port) as board:
        (parts,) = board.call(script(on_board.checked_table, "parts"))
        encoding = Encoding(dict(enumerate(parts)))
        try:
            row = encoding.row(state)
        except KeyError:
            raise PicoError(
                f"{state!r} is not a state of the board's table. One is {encoding.states[0]}."
            ) from None
        (action,) = board.call(script(on_board.choice, int(row)))
    return str(action)
