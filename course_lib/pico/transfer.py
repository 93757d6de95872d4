"""Copying files, so that a cut at any moment leaves the whole old table or the whole new one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from course_lib.pico import on_board
from course_lib.pico.board import HALT, Board, Identity
from course_lib.pico.board_files import KEY, TABLE, sha256
from course_lib.pico.configuration import Configuration
from course_lib.pico.errors import PicoError, in_the_way, require_version
from course_lib.pico.scripts import script
from course_lib.pico.transport import HAND_BACK, Exec, SoftReset, Step, results
from course_lib.progress_bar import progress
from course_lib.robot.wiring import motor_pins

BLOCK_BYTES = 4096


class Found(NamedTuple):
    identity: Identity
    hashes: dict[str, str]  # "" for a file that is not there
    foreign_logs: list[str]


class Installed(NamedTuple):
    copies: list[str]  # of the owner's files that were in the way
    override: bool  # the 8 cm rule works
    answers: list[Any]  # the check's other results


def _folders(files: Iterable[str]) -> list[str]:
    return sorted({name.rpartition("/")[0] for name in files})


def survey(board: Board, code: dict[str, bytes], key: bytes | None) -> Found:
    """Stops the board, and refuses it if it cannot take a push."""
    steps: list[Step] = [
        Exec(HALT + script(on_board.survey, [*code, KEY, TABLE], _folders(code))),
        *HAND_BACK,
    ]
    said, files = results(progress(board.stream(steps), "Finding the board"))
    require_version(said["version"])
    for name in files["hiding"]:
        why = f"The board has a folder {name}, which would hide the course's file of that name."
        raise in_the_way(board.port, name, why)
    for name in files["blocking"]:
        why = f"The board has a file {name}, where the course needs a folder."
        raise in_the_way(board.port, name, why)
    if files["hashes"][KEY] not in ("", key and sha256(key)):
        raise PicoError(
            "This board only takes tables pushed with its owner's key. Pass that key as key=, or "
            f"remove the lock with `mpremote connect {board.port} rm :{KEY}`."
        )
    return Found(board.identity(said), files["hashes"], files["foreign_logs"])


def install(
    board: Board, files: dict[str, bytes], found: Found, robot: Configuration, check: list[Step]
) -> Installed:
    hashes, kept = found.hashes, found.identity.kept
    changed = [name for name in files if hashes[name] != sha256(files[name])]
    # A file is ours if it is as the last push left it. Any other is kept under a new name.
    ours = kept["code"] | {TABLE: hashes[TABLE]} if kept else {}
    theirs = [name for name in changed if hashes[name] not in ("", ours.get(name))]
    retired = [(name, digest) for name, digest in ours.items() if name not in files]
    staged = [(name, sha256(files[name])) for name in changed]
    room = sum(len(files[name]) + BLOCK_BYTES for name in changed)
    prepare = script(on_board.lower_pins, motor_pins(robot.wiring))
    prepare += script(on_board.make_room, _folders(files), room)
    commit = script(on_board.install, staged, theirs + found.foreign_logs, retired)
    if found.identity.virtual and robot.wiring:
        wiring = robot.wiring | {"encoder_counts": robot.kit.encoder_counts}
        commit += script(on_board.tell_rig, "wire", wiring)
    steps: list[Step] = [Exec(prepare)]
    for name in changed:
        # A temporary name sorts right after its file's, so littlefs can rename it in a single
        # write. With distant names, power loss in mid-rename can hide a neighbouring file.
        steps += board.copying(name + on_board.STAGED, files[name])
    steps += [Exec(commit), SoftReset(), *check, *HAND_BACK]
    try:
        lines = progress(board.stream(steps, board.push_s), "Pushing")
        copies, override, *answers = results(lines)
    except PicoError as error:
        raise PicoError(f"{error} Any table on the board is still whole.") from None
    return Installed(copies, override, answers)


def replace_table(board: Board, table: bytes) -> None:
    """For one that lists the very code that the board holds."""
    commit = script(on_board.install, [(TABLE, sha256(table))], [], [])
    steps = [*board.copying(TABLE + on_board.STAGED, table), Exec(commit), *HAND_BACK]
    list(board.stream(steps, board.push_s))
