"""An update of code and table, cut at commands of the link and at writes to flash.

`EVERY_CUT=1 pytest tests/pico/test_faults.py` cuts at each of them. Run it when the protocol changes.
"""

import contextlib
import os
import sys

import pytest

from course_lib import pico
from course_lib.pico import board_files, deploy
from tests.pico.helpers import choices_of, choices_on, motors_on, on_board, until

EVERY_CUT = bool(os.environ.get("EVERY_CUT"))
NEVER = 10**6
INSPECT = """
import store
from seal import file_hash
try:
    store.load()
    drives = True
except store.Refused:
    drives = False
result([drives, [file_hash(name) for name in %r]])
"""
SOME = ["robot.py", "hardware.py", "brain/control_loop.py", "brain/motion.py"]


@pytest.mark.parametrize(
    "fault, shares, from_end",
    [
        # The renames are at the end: one command of the link, and a write or so for each file.
        pytest.param("cut_link", [0.03, 0.5], [1, 2, 3], marks=pytest.mark.slow),
        ("cut_power", [0.05, 0.5], [0, 1, 2, 4, 5]),
    ],
)
def test_a_cut_leaves_a_whole_table(board, naive, noisy, monkeypatch, fault, shares, from_end):
    code = board_files.code_files()
    # A file takes some twenty commands but only a few writes, so the sweep's power cuts change all.
    changed = list(code) if EVERY_CUT and fault == "cut_power" else SOME
    inspect = INSPECT % [*changed, "q_table.json"]
    newer = code | {name: code[name] + b"# newer\n" for name in changed}
    versions = [(naive, code), (noisy, newer)]

    def push(version):
        monkeypatch.setattr(deploy, "code_files", lambda: versions[version][1])
        return pico.push(versions[version][0], board.port)

    push(0)
    old, flash = on_board(board, inspect)[1], board.control("flash")
    board.control(
        "flash", flash
    )  # every try starts from the same bytes, so it takes the same steps
    board.control(fault, NEVER)
    push(1)
    total = NEVER - board.control("left_until", fault)
    board.control(fault, 0)
    new, seen = on_board(board, inspect)[1], set()
    chosen = [*(max(round(share * total), 1) for share in shares), *(total - n for n in from_end)]
    for moment in range(1, total + 1) if EVERY_CUT else chosen:
        board.control("flash", flash)
        board.control(fault, moment)
        try:
            push(1)
        except pico.PicoError as error:
            assert "Check the cable" in str(error)
        else:
            assert fault == "cut_link" and moment > total - 2, moment  # it had finished
        drives, hashes = on_board(board, inspect)
        assert hashes[-1] in (old[-1], new[-1]), moment
        assert drives == (hashes in (old, new)), moment
        seen.add("old" if hashes == old else "new" if hashes == new else "mixed")
        assert "saved" not in repr(push(1)), moment
    assert seen >= {"old", "mixed" if fault == "cut_power" else "new"}


@pytest.mark.slow
def test_power_loss_at_any_write_of_a_run_keeps_the_table_and_whole_log_rows(board, naive):
    pico.push(naive.using(max_steps=3), board.port)
    for moment in range(1, 100):
        board.control("cut_power", moment)
        try:
            pico.run(board.port)
        except pico.PicoError:
            assert choices_on(board) == choices_of(naive) and not motors_on(board)
            assert all(len(run.steps) for run in pico.fetch_log(board.port))
        else:
            break
    assert 3 < moment < 99


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's pseudo-terminals")
def test_the_name_of_an_unplugged_port_never_passes_to_another_device(board):
    with contextlib.ExitStack() as others:
        unplugged = board.port
        board.control("cut_link", 1)
        with pytest.raises(pico.PicoError):
            on_board(board, "import time\ntime.sleep(1)\nresult(1)")
        until(lambda: not os.path.exists(unplugged), 10)
        for _ in range(32):
            for end in os.openpty():
                others.callback(os.close, end)
        assert not os.path.exists(unplugged)
