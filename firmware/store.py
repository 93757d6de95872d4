"""Opens `q_table.json`, and refuses it unless it and all the code are exactly as pushed."""

import gc
import json

from seal import file_hash, hmac_sha256, intact_seal

TABLE = "q_table.json"
KEY = "owner.key"
FORMAT = 4
PIECE = 256  # entries in each string: a used heap may have no gap for one long one
ENTRIES = '"entries":[\n'
DAMAGED = "the table on the board is damaged. Push it again."


class Refused(Exception):
    """The board will not act on what it holds."""


def collect_often() -> None:
    """Call this before imports, or what they keep is scattered over the whole heap.

    MicroPython's table of names grows in the middle of an import, and needs one gap of 7 kB.
    """
    gc.collect()
    gc.threshold(4096)


def _check_seal(name: str) -> None:
    """Parsing alone would miss damage."""
    if not file_hash(name):
        raise Refused("there is no table on the board. Push one.")
    seal = intact_seal(name)
    if not seal:
        raise Refused(DAMAGED)
    body_hash, mac = seal
    try:
        with open(KEY, "rb") as file:
            key = file.read()
    except OSError:
        return
    if mac != hmac_sha256(key, body_hash).encode():
        raise Refused("the table's HMAC was not made with this board's key. Push it with key=.")


def load(name: str = TABLE) -> dict:
    _check_seal(name)
    gc.collect()
    try:
        with open(name) as file:
            table = json.load(file)
    except ValueError:
        raise Refused(DAMAGED)
    if table.get("version") != FORMAT:
        raise Refused("the table is in a format that this firmware does not read. Push it again.")
    for code, expected in table["code"].items():
        if file_hash(code) != expected:
            raise Refused(code + " does not match the rest of the firmware. Push again.")
    return table


def read_settings() -> dict:
    """The keys above the entries, which have a line each. `load` must have checked the file.

    Once the driving code is imported, the heap has no room for the whole table at once.
    """
    settings: dict = {}
    with open(TABLE) as file:
        file.readline()
        for line in file:
            if line == ENTRIES:
                return settings
            settings.update(json.loads("{" + line[:-2] + "}"))
    raise Refused(DAMAGED)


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
