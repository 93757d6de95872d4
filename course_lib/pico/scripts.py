"""Short MicroPython scripts that mpremote runs on the board. Most must work with no firmware."""

from __future__ import annotations

import inspect
from string import Template
from typing import Any

from firmware import seal


def fill(script: str, **values: Any) -> str:
    """Values go in as Python literals, never as code."""
    return Template(script).substitute({name: ascii(value) for name, value in values.items()})


def writing(name: str, content: bytes, piece: int = 4096) -> list[str]:
    """Scripts that write a file. `mpremote cp` waits for three replies to every 256 bytes."""
    script = "with open($name, $mode) as f:\n    f.write($part)\n"
    return [
        fill(script, name=name, mode="ab" if at else "wb", part=content[at : at + piece])
        for at in range(0, len(content) or 1, piece)
    ]


# Connecting does not stop motors. The wiring is read only from a table whose hash is right,
# because driving a wrong pin low could short an output.
LOWER_PINS = (
    inspect.getsource(seal).replace("$", "$$")
    + """
import os, machine
kept = None
if intact_seal('q_table.json'):
    with open('q_table.json') as f:
        kept = json.load(f)
    # Format 1 calls the calibration "tuning", and drove in fast decay.
    kept['calibration'] = kept.get('tuning') or kept['controller']['calibration']
    kept['calibration'].setdefault('fast_decay', 1)
    kept = {key: kept.get(key) for key in ('board', 'wiring', 'kit', 'calibration', 'code')}
w = kept and kept['wiring']
for n in $pins or (w['left'] + w['right'] + [w['standby']] if w else []):
    if n is not None:
        machine.Pin(n, machine.Pin.OUT, value=0)
"""
)

IS_VIRTUAL = """
try:
    import virtual
    kind = virtual.ask('about')['interpreter']
except (ImportError, AttributeError):
    kind = None
"""

SURVEY = (
    IS_VIRTUAL
    + """
import sys
def is_folder(name):
    try:
        return bool(os.stat(name)[0] & 0x4000)
    except OSError:
        return None
def is_log(name):
    with open(name, 'rb') as f:
        return b'# sim2real log'.startswith(f.read(14))
names, logs = $names, ('log.csv', 'log.old.csv')
stems = [name[:-3] for name in names if name.endswith('.py') and name != 'main.py']
result({'version': sys.implementation.version[:2],
        'hiding': [n for n in stems + names + list(logs) + ['q_table.json'] if is_folder(n)],
        'blocking': [n for n in $folders if n and is_folder(n) is False],
        'foreign_logs': [n for n in logs if is_folder(n) is False and not is_log(n)],
        'virtual': kind, 'machine': os.uname().machine, 'kept': kept,
        'foreign_table': not kept and bool(file_hash('q_table.json')),
        'hashes': {name: file_hash(name) for name in names}})
"""
)

PREPARE = """
for folder in $folders:
    if folder and folder not in os.listdir():
        os.mkdir(folder)
    for name in os.listdir(folder or '/'):
        if name.endswith('.s2r-new'):
            os.remove(folder + '/' + name)
space = os.statvfs('/')
if space[0] * space[3] < $need:
    raise OSError(28, 'ENOSPC')
"""

# The table is renamed last. It lists the hash of every code file, so until then the firmware
# finds a mismatch and refuses to drive.
COMMIT = (
    IS_VIRTUAL
    + """
staged = $staged
for temporary, name, expected in staged:
    if file_hash(temporary) != expected:
        raise Exception('Refused: ' + name + ' was damaged on its way. Try another cable.')
saved = []
for name in $theirs:
    n, mine = 1, file_hash(name)
    while file_hash(name + '.saved%d' % n) not in ('', mine):
        n += 1
    saved.append(name + '.saved%d' % n)
    with open(name, 'rb') as old, open(saved[-1] + '.s2r-new', 'wb') as new:
        while chunk := old.read(512):
            new.write(chunk)
    os.rename(saved[-1] + '.s2r-new', saved[-1])
for name in $moved:
    os.remove(name)
for name, expected in $retired:
    if file_hash(name) == expected:
        os.remove(name)
for temporary, name, expected in staged:
    os.rename(temporary, name)
if kind and $wiring:
    virtual.ask('wire', $wiring)
result(saved)
"""
)

VERIFY = """
import robot, store
from brain.choosing import safe_action
from brain.controller import ACTIONS, FORWARD, Controller
table, controller = store.load(), Controller(bytearray(1))
result(safe_action(controller.safety, FORWARD, 7.9, 0) != FORWARD)
for first in range(0, table['states'], 64):
    states = range(first, min(first + 64, table['states']))
    result(''.join(str(ACTIONS.index(robot.choose(table, state))) for state in states))
"""

STATE_PARTS = "import store\nresult(store.load()['parts'])"
ASK = "import robot, store\nresult(robot.choose(store.load(), $row))"

FETCH_LOG = """
import binascii
for name in ('log.old.csv', 'log.csv'):
    try:
        with open(name, 'rb') as f:
            if not b'# sim2real log'.startswith(f.read(14)):
                raise Exception('Refused: ' + name + ' is a file of yours, so runs are not logged. '
                                'Push again, which keeps it under another name.')
            f.seek(0)
            for line in f:
                result(binascii.hexlify(line).decode())
    except OSError:
        pass
"""
