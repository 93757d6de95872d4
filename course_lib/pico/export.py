"""A board's files as a folder or a zip, for someone to copy where no board can be reached."""

from __future__ import annotations

import io
import itertools
import zipfile
from pathlib import Path

from course_lib.files import write_atomically
from course_lib.pico.board_files import KEY, SOURCE, TABLE, WEIGHTS, sha256
from course_lib.refusals import InputError

ZIP = "pico_files.zip"
OURS = b"sim2real board"


def spare_name(path: Path) -> Path:
    """For a file that is in the way."""
    copies = (path.with_name(f"{path.name}.saved{n}") for n in itertools.count(1))
    return next(copy for copy in copies if not copy.exists())


def _keep(path: Path) -> str:
    return f"Your own {path.name} was there, and is kept as {path.rename(spare_name(path)).name}."


def write_folder(folder: Path, files: dict[str, bytes]) -> list[str]:
    """Returns notes for the user, as `write_zip` does."""
    before = (folder / TABLE).read_bytes() if (folder / TABLE).is_file() else b""
    if (folder / KEY).is_file() and (folder / KEY).read_bytes() != files.get(KEY):
        raise InputError(
            f"{folder} holds an {KEY} that this push was not given, and a board would refuse the "
            "table beside it. Pass that key as key=, or delete the file, or use another folder."
        )
    notes = []
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        old = path.read_bytes() if path.is_file() else content
        ours = b'"%s"' % OURS in old if name == TABLE else sha256(old).encode() in before
        if old != content and not ours:
            notes.append(_keep(path))
        write_atomically(path, content, private=name == KEY)
    for path in (folder / name for name in (SOURCE, WEIGHTS) if name not in files):
        if path.is_file() and sha256(path.read_bytes()).encode() in before:
            path.unlink()  # the last push's
    return [*notes, "Copy everything in it to the top of the board, q_table.json last."]


def write_zip(path: Path, files: dict[str, bytes]) -> list[str]:
    """A file, and not a link that holds the data: a saved notebook must not hold the key."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = OURS
        for name, content in files.items():
            archive.writestr(name, content)
    path.parent.mkdir(parents=True, exist_ok=True)
    notes = [_keep(path)] if path.is_file() and not path.read_bytes().endswith(OURS) else []
    write_atomically(path, packed.getvalue(), private=KEY in files)
    return [
        *notes,
        f"The board's files are in {path.resolve()}. Unpack it, and copy everything to the top of "
        "the board with Thonny or mpremote, q_table.json last. Then restart the board.",
    ]
