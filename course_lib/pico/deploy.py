"""Pushing a table, so that a cut at any moment leaves the whole old one or the whole new one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from course_lib.arguments import one_of
from course_lib.calibration.result import Calibration
from course_lib.files import PathLike
from course_lib.learning.policies import Policy, tabulate
from course_lib.learning.table import QTable, as_table
from course_lib.pico import by_hand, transport
from course_lib.pico.board_files import (
    KEY,
    TABLE,
    code_files,
    key_bytes,
    letters,
    sha256,
    table_file,
    table_id,
)
from course_lib.pico.discovery import Target, find
from course_lib.pico.errors import PicoError, Unreachable, in_the_way, require_version
from course_lib.pico.outfit import Asked, outfit
from course_lib.pico.preflight import checklist
from course_lib.pico.pushed import Pushed, watchers
from course_lib.pico.scripts import (
    ASK,
    COMMIT,
    LOWER_PINS,
    PREPARE,
    STATE_PARTS,
    SURVEY,
    VERIFY,
    fill,
    writing,
)
from course_lib.pico.transport import HAND_BACK, Exec, Put, SoftReset, Step
from course_lib.pico.turns import taking_turns
from course_lib.progress_bar import while_waiting
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit, as_kit
from course_lib.robot.wiring import PRESETS, motor_pins
from course_lib.worlds.encoding import Encoding

PUSH_S = 180.0
RELAYED_PUSH_S = 600.0  # a first push crosses the network and back hundreds of times
pushed_tables: dict[str, QTable] = {}  # by port, so that a run knows its map and kit


@taking_turns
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
    if callable(table) != (world is not None):
        raise InputError(
            "A policy function needs the world whose states it takes: push(policy, world=world). "
            "A table knows its own, so it takes no world=."
        )
    if callable(table):
        as_table(QTable(world))
        table = tabulate(table, world)
    table = as_table(table).using()
    letters(table)
    board = None if board is None else one_of("board", board, PRESETS)
    if not isinstance(calibration, Calibration | None):
        raise InputError("calibration must be a Calibration. Open a file with Calibration.load.")
    confirmed = [confirmed] if isinstance(confirmed, str) else list(confirmed)
    checklist(table, calibration, confirmed)
    secret = None if key is None else key_bytes(key)
    if kit is not None and board not in (None, as_kit(kit).board):
        raise InputError(f'This kit has board="{kit.board}". Leave out board=, or use kit.but().')
    asked = Asked(kit, board, pins, gyro, encoders, calibration)
    if kit or board:
        asked.wiring({})  # refuse bad pins before reaching for a board
    code = code_files()
    if to_folder is not None and port is not None:
        raise InputError("Give either a port or a folder, not both.")
    target, obstacle = None, ""
    found: dict[str, Any] = {"virtual": None, "kept": None}
    if to_folder is None:
        try:
            target = find(port)
            found = _survey(target, code, secret)
        except Unreachable as error:
            target, obstacle = None, f"Not pushed. {error}"

    name, wiring, table.kit, fitted, notes = outfit(asked, found, table.kit)
    files = code | ({KEY: secret} if secret else {})
    files[TABLE] = table_file(table, code, name, wiring, fitted, secret)

    if target is None:
        path = Path(by_hand.ZIP if to_folder is None else to_folder).expanduser()
        zipped = path.suffix.lower() == ".zip" and not path.is_dir()
        notes += (by_hand.write_zip if zipped else by_hand.write_folder)(path, files)
        headline = obstacle or f"Wrote the board's files to {to_folder}. No board was touched."
        link = path.as_posix() if zipped and not path.is_absolute() else ""
        items = checklist(table, fitted, confirmed)
        return Pushed(headline, True, None, name, tuple(notes), items, link)

    rigged = wiring and wiring | {"encoder_counts": table.kit.encoder_counts}
    port, now_holds = "browser" if target.in_browser else target.port, ""
    try:
        report = _transfer(target, files, found, rigged)
        if report["choices"] != "".join(map(str, table.values.argmax(axis=1))):
            raise PicoError("The board's choices differ from the notebook's. Push again.")
        now_holds = table_id(table)
    finally:
        for watcher in list(watchers):
            watcher.table_pushed(port, now_holds)
    pushed_tables[target.port] = table
    notes.insert(
        0, f"It chooses the same action as the notebook in all {len(table.values)} states."
    )
    if report["saved"]:
        notes.append(
            f"Files of yours were in the way, and are kept as {', '.join(report['saved'])}."
        )
    if found["virtual"]:
        headline = f"Pushed to the VIRTUAL Pico (simulated, on {found['virtual']}). {target.why}"
    else:
        headline = f"Pushed to the {found['machine']} on {target.place}."
    items = checklist(table, fitted, confirmed, override_on_board=report["override"])
    return Pushed(headline.strip(), bool(found["virtual"]), port, name, tuple(notes), items)


def _folders(files: Iterable[str]) -> list[str]:
    return sorted({name.rpartition("/")[0] for name in files})


def _survey(target: Target, code: dict[str, bytes], secret: bytes | None) -> dict[str, Any]:
    survey = Exec(
        fill(LOWER_PINS, pins=[]) + fill(SURVEY, names=[*code, KEY], folders=_folders(code))
    )
    lines = while_waiting(transport.stream(target.port, [survey, *HAND_BACK]), "Finding the board")
    found: dict[str, Any] = transport.results(lines)[0]
    require_version(found["version"])
    if target.in_browser:
        found["virtual"] = None
    for name in found["hiding"]:
        raise in_the_way(
            target.port,
            name,
            f"The board has a folder {name}, which would hide the course's file of that name.",
        )
    for name in found["blocking"]:
        raise in_the_way(
            target.port, name, f"The board has a file {name}, where the course needs a folder."
        )
    if found["hashes"][KEY] not in ("", secret and sha256(secret)):
        raise PicoError(
            "This board only takes tables pushed with its owner's key. Pass that key as key=, or "
            f"remove the lock with `mpremote connect {target.port} rm :{KEY}`."
        )
    return found


def _copy(target: Target, name: str, content: bytes) -> list[Step]:
    if target.in_browser:  # where every reply has to cross the network
        return [Exec(script) for script in writing(name, content)]
    return [Put(name, content)]


def _transfer(
    target: Target, files: dict[str, bytes], found: dict[str, Any], wiring: dict[str, Any] | None
) -> dict[str, Any]:
    changed = [name for name in files if found["hashes"].get(name) != sha256(files[name])]
    # A temporary name sorts right after its file's, so littlefs can rename it in a single write.
    # With distant names, power loss in mid-rename can hide a neighbouring file.
    staged = [(f"{name}.s2r-new", name, sha256(files[name])) for name in changed]
    # A file is ours if it is as the last push left it. Any other is kept under a new name.
    ours = (found["kept"] or {}).get("code", {})
    theirs = [name for name in changed if found["hashes"].get(name, "") not in ("", ours.get(name))]
    if found["foreign_table"]:
        theirs.append(TABLE)
    need = sum(len(files[name]) + 4096 for name in changed)
    retired = [(name, digest) for name, digest in ours.items() if name not in files]
    folders = _folders(files)
    logs = found["foreign_logs"]
    commit = fill(
        COMMIT, staged=staged, theirs=theirs + logs, moved=logs, retired=retired, wiring=wiring
    )
    steps: list[Step] = [
        Exec(fill(LOWER_PINS, pins=motor_pins(wiring)) + fill(PREPARE, need=need, folders=folders)),
        *(step for temporary, name, _ in staged for step in _copy(target, temporary, files[name])),
        Exec(commit),
        SoftReset(),
        Exec(VERIFY),
    ]
    try:
        limit_s = RELAYED_PUSH_S if target.in_browser else PUSH_S
        lines = transport.stream(target.port, [*steps, *HAND_BACK], limit_s)
        saved, override, *choices = transport.results(while_waiting(lines, "Pushing"))
    except PicoError as error:
        raise PicoError(f"{error} Any table on the board is still whole.") from None
    return {"saved": saved, "override": override, "choices": "".join(choices)}


@taking_turns
def ask(state: Any, port: str | None = None) -> str:
    """The action that the board's table chooses in a state. Nothing moves."""
    port = find(port).port
    encoding = Encoding(dict(enumerate(transport.call(port, STATE_PARTS))))
    try:
        row = encoding.row(state)
    except KeyError:
        example = encoding.states[0]
        raise PicoError(
            f"{state!r} is not a state of the board's table. One is {example}."
        ) from None
    return str(transport.call(port, fill(ASK, row=row)))
