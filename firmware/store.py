"""Opens `q_table.json`, and refuses it unless it and all the code are exactly as pushed."""

import gc
import json

from seal import file_hash, hmac_sha256, intact_seal

TABLE = "q_table.json"
KEY = "owner.key"
FORMAT = 3
PIECE = 256  # entries in each string: a used heap may have no gap for one long one


class Refused(Exception):
    """The board will not act on what it holds."""


def _check_seal(name: str) -> None:
    """Parsing alone would miss damage."""
    if not file_hash(name):
        raise Refused("there is no table on the board. Push one.")
    seal = intact_seal(name)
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


def read(name: str = TABLE) -> dict:
    _check_seal(name)
    gc.collect()
    try:
        with open(name) as file:
            table = json.load(file)
    except ValueError:
        raise Refused("the table on the board is damaged. Push it again.")
    if table.get("version") != FORMAT:
        raise Refused("the table is in a format that this firmware does not read. Push it again.")
    return table


def load(name: str = TABLE) -> dict:
    """As `read`, but the code is checked too."""
    table = read(name)
    for code, expected in table["code"].items():
        if file_hash(code) != expected:
            raise Refused(code + " does not match the rest of the firmware. Push again.")
    return table


def entry(table: dict, state: int) -> int:
    """Each state's entry is stored as one letter, from "a"."""
    return ord(table["entries"][state // PIECE][state % PIECE]) - 97
