"""An update of code and table, cut at every command of the link and at every write to flash."""

import contextlib
import os
import sys

import pytest

from course_lib import pico
from course_lib.pico import board_files, deploy
from tests.pico.faulty_pico import VirtualPico
from tests.pico.helpers import choices_of, choices_on, motors_on, on_board, until

SHARDS = 4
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


@pytest.mark.slow
@pytest.mark.parametrize("shard", range(SHARDS))
@pytest.mark.parametrize("fault, least", [("cut_link", 100), ("cut_power", 100)])
def test_a_cut_anywhere_leaves_a_whole_table(
    micropython, naive, noisy, monkeypatch, fault, least, shard
):
    code = board_files.code_files()
    # A file takes some twenty commands but only a few writes, so the power cuts change them all.
    changed = SOME if fault == "cut_link" else list(code)
    inspect = INSPECT % [*changed, "q_table.json"]
    newer = code | {name: code[name] + b"# newer\n" for name in changed}
    versions = [(naive, code), (noisy, newer)]

    def push(version):
        monkeypatch.setattr(deploy, "code_files", lambda: versions[version][1])
        return pico.push(versions[version][0], board.port)

    with VirtualPico(interpreter="micropython") as board:
        whole = []
        for version in (0, 1):
            push(version)
            whole.append(on_board(board, inspect)[1])
        version = 1
        for moment in range(shard + 1, 1000, SHARDS):
            version = 1 - version
            board.control(fault, moment)
            try:
                push(version)
            except pico.PicoError as error:
                assert "Check the cable" in str(error)
            else:
                break
            drives, hashes = on_board(board, inspect)
            assert hashes[-1] in (whole[0][-1], whole[1][-1]), moment
            assert drives == (hashes in whole), moment
            assert "saved" not in repr(push(version)), moment
        assert least < moment < 990


def test_power_loss_at_any_write_of_a_run_keeps_the_table_and_whole_log_rows(micropython, naive):
    with VirtualPico(interpreter="micropython") as board:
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
def test_the_name_of_an_unplugged_port_never_passes_to_another_device():
    with VirtualPico() as board, contextlib.ExitStack() as others:
        unplugged = board.port
        board.control("cut_link", 1)
        with pytest.raises(pico.PicoError):
            on_board(board, "import time\ntime.sleep(1)\nresult(1)")
        until(lambda: not os.path.exists(unplugged), 10)
        for _ in range(32):
            for end in os.openpty():
                others.callback(os.close, end)
        assert not os.path.exists(unplugged)
