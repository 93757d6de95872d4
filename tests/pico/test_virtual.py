import os
import subprocess
import sys

import psutil
import pytest

from course_lib import Twin, pico
from course_lib.pico import serial_ports as ports
from tests.pico.faulty_pico import VirtualPico
from tests.pico.helpers import choices_of, choices_on, has_ended, mpremote, on_board, until


@pytest.fixture(scope="module", params=["micropython", "cpython"])
def board(request):
    """What both interpreters must do alike. The other modules use MicroPython alone."""
    if request.param == "micropython":
        yield request.getfixturevalue("module_board")
    else:
        with VirtualPico(interpreter="cpython") as virtual:
            yield virtual


def test_stock_mpremote_commands_work(board, tmp_path):
    (tmp_path / "a.txt").write_text("héllo", encoding="utf-8")
    words = (
        "mkdir :d + cp a.txt :d/a.txt + sha256sum :d/a.txt + cp :d/a.txt b.txt + ls :d + rm -r :d"
    )
    result = mpremote(board.port, *words.split(), "+", "eval", "6*7", cwd=tmp_path)
    assert result.returncode == 0 and "6 a.txt" in result.stdout and "42" in result.stdout
    assert (tmp_path / "b.txt").read_text(encoding="utf-8") == "héllo"
    failed = mpremote(board.port, "exec", "1/0")
    assert failed.returncode == 1 and "ZeroDivisionError" in failed.stdout
    assert mpremote(board.port, "reset").returncode == 0


@pytest.mark.slow
def test_its_flash_is_its_own(board, tmp_path):
    mine = tmp_path / "homework.txt"
    mine.write_text("mine")
    (tmp_path / "other.txt").write_text("other")
    before = mpremote(board.port, "ls", ":/").stdout
    for remote in (f":{mine}", f":../../../..{mine}", ":homework.txt"):
        for words in (
            ["cat", remote],
            ["rm", remote],
            ["cp", "other.txt", remote, "+", "rm", remote],
        ):
            assert "mine" not in mpremote(board.port, *words, cwd=tmp_path).stdout
    assert mpremote(board.port, "ls", ":/").stdout == before
    assert mine.read_text() == "mine"


def test_it_takes_a_push_drives_keeps_a_log_and_fills_up(board, naive, noisy):
    pico.simulate(Twin(flaws=[]))
    pushed = pico.push(naive, board.port, gyro="mpu6050", encoders="slotted")
    assert board.control("about")["interpreter"] in pushed.headline
    run = pico.run(board.port)
    assert run.ending == "arrived" and board.control("truth")["reached"]
    assert pico.fetch_log(board.port)[0].steps.tolist() == run.steps.tolist()
    assert pico.check_wiring(board.port).passed
    spare = 1 if "CPython" in pushed.headline else 3  # littlefs has bookkeeping blocks
    fill = f"import os\ns = os.statvfs('/')\nwith open('big', 'wb') as f:\n for _ in range(s[3] - {spare}): f.write(bytes(4096))"
    on_board(board, fill + "\nresult(0)")
    with pytest.raises(pico.PicoError, match="flash is full"):
        pico.push(noisy, board.port, key="k" * 16)
    assert choices_on(board) == choices_of(naive)
    on_board(board, "import os\nos.remove('big')\nresult(0)")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_only_its_owner_can_open_the_pty(board):
    assert os.stat(board.port).st_mode & 0o777 == 0o600


@pytest.mark.slow
def test_the_socket_that_windows_uses_takes_a_push(naive):
    with VirtualPico(interpreter="cpython", transport="socket") as board:
        assert pico.push(naive, board.port).port.startswith("socket://127.0.0.1:")
        assert choices_on(board) == choices_of(naive)


def test_the_socket_turns_other_users_away(monkeypatch):
    import socket

    heard = []
    port = ports.SocketPort(heard.append)
    other = type("Other", (), {"username": lambda self: "someone else"})
    monkeypatch.setattr(ports, "psutil", type("Psutil", (), vars(psutil) | {"Process": other}))
    with socket.create_connection(("127.0.0.1", int(port.name.rpartition(":")[2])), 30) as client:
        assert client.recv(1) == b"" and heard == []
    port.close()


@pytest.mark.slow
def test_everything_ends_with_a_kernel_killed_in_mid_run():
    code = "from course_lib import *; pico.push(train(GridWorld())); print(flush=True); pico.run(pace=0.2)"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as kernel:
        kernel.stdout.readline()
        process = psutil.Process(kernel.pid)
        until(lambda: len(process.children(recursive=True)) >= 3)
        family = process.children(recursive=True)
        kernel.kill()
    until(lambda: all(map(has_ended, family)))
