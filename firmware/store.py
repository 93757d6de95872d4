"""Opens `q_table.json`, and refuses it unless it and all the code are exactly as pushed."""

import gc
import json

from seal import file_hash, hmac_sha256, intact_seal

if False:  # only for the type checker: a board has no such module
    from collections.abc import Iterator

TABLE = "q_table.json"
KEY = "owner.key"
FORMAT = 4
PIECE = 256  # entries in each string: a used heap may have no gap for one long one
ENTRIES = '"entries":[\n'


class Refused(Exception):
    """The board will not act on what it holds."""


def collect_often() -> None:
    """Call this before imports, or what they keep is scattered over the whole heap.

    MicroPython's table of names grows in the middle of an import, and needs one gap of 7 kB.
    """
    gc.collect()
    gc.threshold(4096)


def _check_seal() -> None:
    """Parsing alone would miss damage."""
    if not file_hash(TABLE):
        raise Refused("there is no table on the board. Push one.")
    seal = intact_seal(TABLE)
    if not seal:
        raise Refused("the table on the board is damaged. Push it again.")
    body_hash, mac = seal
    try:
        with open(KEY, "rb") as file:
            key = file.read()
    except OSError:
        return
    if mac != hmac_sha256(key, body_hash).encode():
        raise Refused("the table's HMAC was not made with this board's key. Push it with key=.")


def _lines() -> "Iterator[tuple[str, str, str]]":
    """(section, key, value as text) for each. The heap has no room for the whole file at once."""
    section = ""
    with open(TABLE) as file:
        file.readline()
        for line in file:
            key, _, value = line.rstrip(",\n").partition(":")
            if value == "{" or key == "}":
                section = key[1:-1]
            elif value:
                yield section, key[1:-1], value


def read(*keys: str) -> dict:
    """Some of the file's keys. Trust them only after `check`."""
    found: dict = {}
    for section, key, value in _lines():
        if (section or key) in keys:
            (found.setdefault(section, {}) if section else found)[key] = json.loads(value)
    return found


def parts(name: str) -> "Iterator[tuple[str, object]]":
    for section, key, value in _lines():
        if section == name:
            yield key, json.loads(value)


def check() -> None:
    _check_seal()
    if read("version") != {"version": FORMAT}:
        raise Refused("the table is in a format that this firmware does not read. Push it again.")
    for name, expected in parts("code"):
        if file_hash(name) != expected:
            raise Refused(name + " does not match the rest of the firmware. Push again.")


def load() -> dict:
    """All of it, for anything but a run."""
    check()
    gc.collect()
    with open(TABLE) as file:
        return json.load(file)


class Entries:
    """As the table's list of entries, but left on flash. Reading, unlike writing, is quick."""

    def __init__(self) -> None:
        self.file = open(TABLE, "rb")  # noqa: SIM115
        for line in self.file:
            if line.decode() == ENTRIES:
                break
        self.first = self.file.tell()

    def __getitem__(self, piece: int) -> str:
        self.file.seek(self.first + piece * (PIECE + len('"",\n')) + 1)
        return self.file.read(PIECE).decode()


def entry(table: dict, state: int) -> int:
    """Each state's entry is stored as one letter, from "a"."""
    return ord(table["entries"][state // PIECE][state % PIECE]) - 97
