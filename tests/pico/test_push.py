import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
import serial

from course_lib import Calibration, GridWorld, Maze, QTable, Twin, pico
from course_lib.calibration.result import Origin
from course_lib.learning.table import entries_of
from course_lib.pico import deploy, discovery, transport
from tests.pico.helpers import choices_of, choices_on, drives, mpremote, mpremotes, on_board


def test_the_board_agrees_in_every_state_ties_included(blank, noisy):
    noisy.values[0] = [1, 1 + 1e-12, 1, 1]  # equal as 32-bit floats
    noisy.values[1] = [-1, 2, 2, 2]
    pushed = pico.push(noisy, blank.port)
    assert pushed.virtual and blank.control("about")["interpreter"] in pushed.headline
    assert "VIRTUAL" in repr(pushed) and "VIRTUAL" in pushed._repr_html_()
    assert choices_on(blank) == choices_of(noisy)
    for state in (*noisy.states[:2], (5, 4, "west", "far")):
        assert pico.ask(state, blank.port) == noisy.action(state)
    with pytest.raises(pico.PicoError, match="not a state"):
        pico.ask((9, 9, "up", "far"), blank.port)
    assert drives(blank) == []


def test_a_run_reads_the_same_entries_from_flash_as_the_table_holds(board, noisy):
    pico.push(noisy, board.port)
    code = """import store
flash, table = {"entries": store.Entries()}, store.load()
result([store.entry(flash, n) for n in range(table["states"])])"""
    assert on_board(board, code) == entries_of(noisy).tolist()


def test_a_main_py_of_the_owners_is_kept_every_time(board, naive, tmp_path):
    for number in (1, 2):
        (tmp_path / "main.py").write_text(f"mine = {number}")
        mpremote(board.port, "cp", "main.py", ":", cwd=tmp_path)
        assert f"main.py.saved{number}" in repr(pico.push(naive, board.port))
    assert "saved" not in repr(pico.push(naive, board.port))
    assert (
        mpremote(board.port, "cat", ":main.py.saved1", ":main.py.saved2").stdout
        == "mine = 1mine = 2"
    )


def test_wiring_and_calibration_stay_until_replaced(board, naive):
    pico.push(
        naive, board.port, board="l298n", pins={"echo": 15}, calibration=Calibration(trim=0.03)
    )
    assert pico.push(naive, board.port).board == "l298n with custom pins"
    table = on_board(board, "import store\nresult(store.load())")
    assert (table["wiring"]["echo"], table["controller"]["calibration"]["trim"]) == (15, 0.03)


@pytest.mark.parametrize(
    "version, driver",
    [
        ("1", "tb6612"),
        ("1_calibrated", "tb6612"),
        ("2", "mx1508"),
        ("3", "pwm-dir"),
        ("4", "l298n"),
    ],
)
def test_a_board_written_in_any_format_keeps_its_settings(board, version, driver):
    sample = Path(__file__).parents[1] / "samples" / f"board_v{version}.json"
    old = json.loads(sample.read_text())
    mpremote(board.port, "cp", sample.name, ":q_table.json", cwd=sample.parent)
    assert pico.push(QTable(GridWorld(Maze("S.G", 40))), board.port).board == old["board"]
    new = on_board(board, "import store\nresult(store.load())")
    assert old["wiring"].items() <= new["wiring"].items()
    assert new["wiring"]["drivers"] == {"left": driver, "right": driver}
    before = old.get("tuning") or old["controller"]["calibration"]
    assert before.items() <= new["controller"]["calibration"].items()
    # Only a calibration that was measured in fast decay ties a board to it.
    assert new["controller"]["calibration"]["fast_decay"] == (version == "1_calibrated")
    assert new["kit"] == old.get("kit")
    assert Origin.read(new["origin"]) == Origin.read(old.get("origin"))


def test_our_files_that_the_firmware_no_longer_has_go_unless_edited(board, naive, monkeypatch):
    code = deploy.code_files()
    with monkeypatch.context() as older:
        older.setattr(deploy, "code_files", lambda: code | {"brain/a.py": b"#", "brain/b.py": b"#"})
        pico.push(naive, board.port)
    on_board(board, "with open('brain/b.py', 'a') as f: f.write('mine')\nresult(0)")
    pico.push(naive, board.port)
    assert {"a.py", "b.py"} & set(on_board(board, "import os\nresult(os.listdir('brain'))")) == {
        "b.py"
    }


def test_a_real_board_is_bare_and_never_moves_unasked(real, naive):
    pushed = pico.push(naive, real.port)
    assert (pushed.virtual, pushed.board) == (False, "bare")
    for call in (pico.run, pico.calibrate):
        with pytest.raises(pico.PicoError, match="bare"):
            call(real.port, move=True)
    pico.push(naive, real.port, board="burgerbot")
    for call in (pico.run, pico.measure, pico.calibrate, pico.check_wiring):
        with pytest.raises(pico.PicoError, match="move=True"):
            call(real.port)
    assert drives(real) == []


def test_a_panel_in_place_of_its_table_is_named(naive):
    with pytest.raises(ValueError, match=r"push\(panel.table\)"):
        pico.push(SimpleNamespace(table=naive))


def test_with_no_board_the_virtual_pico_says_so(naive, capsys):
    pico.fetch_log()
    assert "log of the VIRTUAL Pico" in capsys.readouterr().out
    assert "VIRTUAL Pico" in (headline := pico.push(naive).headline) and "No real board" in headline
    with pytest.raises(pico.PicoError, match="data cable"):
        pico.push(naive, "usb")


@pytest.fixture
def usb(monkeypatch, tmp_path):
    """A made-up list of USB devices. Finding a board opens nothing."""
    ports = []
    monkeypatch.setattr(discovery, "virtual_only", lambda: False)
    monkeypatch.setattr(discovery.list_ports, "comports", lambda: ports)
    monkeypatch.setattr(
        discovery.psutil, "disk_partitions", lambda: [SimpleNamespace(mountpoint=tmp_path)]
    )
    monkeypatch.setattr(discovery, "USB_DEVICES", tmp_path)
    monkeypatch.setattr(discovery, "boards", discovery.Boards())

    def plug_in(name, vid, pid):
        ports.append(SimpleNamespace(device=name, vid=vid, pid=pid))

    plug_in.unplug_all = ports.clear
    return plug_in


def test_a_board_that_was_unplugged_is_not_replaced_by_the_virtual_one(usb):
    usb("pico-a", 0x2E8A, 0x0005)
    discovery.boards.find(None)
    usb.unplug_all()
    with pytest.raises(pico.PicoError, match="no longer attached"):
        pico.fetch_log()
    with pytest.raises(pico.PicoError, match="Press BOOTSEL"):
        pico.stop()
    assert discovery.boards.find("virtual").virtual


def test_boards_are_found_by_usb_id(usb):
    usb("arduino", 0x2341, 0x0043)
    usb("debug-probe", 0x2E8A, 0x000C)
    assert discovery.boards.find(None).virtual
    usb("pico-a", 0x2E8A, 0x0005)
    assert discovery.boards.find(None).port == "pico-a"
    usb("pico-b", 0x2E8A, 0x0005)
    with pytest.raises(pico.PicoError, match="pico-a, pico-b. Choose with port="):
        discovery.boards.find(None)


@pytest.mark.parametrize(
    "files", [{"INFO_UF2.TXT": "Board-ID: RPI-RP2"}, {"1/idVendor": "2e8a", "1/idProduct": "000f"}]
)
def test_boot_mode_is_explained(usb, tmp_path, files):
    (tmp_path / "1").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(pico.PicoError, match="without holding BOOTSEL"):
        discovery.boards.find(None)


def test_tests_never_reach_a_real_board(monkeypatch, tmp_path):
    fake = SimpleNamespace(device="pico", vid=0x2E8A, pid=0x0005)
    monkeypatch.setattr(discovery.list_ports, "comports", lambda: [fake])
    assert discovery.boards.find(None).virtual
    (tmp_path / "ttyACM0").touch()
    for name in ("COM5", str(tmp_path / "ttyACM0")):
        with pytest.raises(pico.PicoError, match="only reach a virtual"):
            discovery.boards.find(name)


def test_a_named_port_that_fails_never_falls_back(naive):
    with pytest.raises(pico.PicoError, match="no port /dev/no-such-board"):
        pico.push(naive, "/dev/no-such-board")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_busy_and_forbidden_ports_are_told_apart(board, naive, monkeypatch):
    with serial.Serial(board.port, exclusive=True):
        with pytest.raises(pico.PicoError, match="busy. Close Thonny"):
            pico.push(naive, board.port)
        monkeypatch.setattr(os, "access", lambda *_: False)  # root may open anything
        with pytest.raises(pico.PicoError, match="no permission.*usermod"):
            pico.push(naive, board.port)


@pytest.mark.slow
def test_a_silent_board_times_out(board):
    with pytest.raises(pico.PicoError, match="did not finish within 2 s"):
        transport.call(board.port, "while True: pass", 2)
    assert not mpremotes() and on_board(board, "result(1)") == 1


def test_a_folder_keeps_its_key_private_and_never_beside_another_table(naive, tmp_path):
    folder, key = tmp_path / "board", "k" * 16
    pico.push(naive, to_folder=tmp_path / "board.zip", key=key)
    pico.push(naive, to_folder=folder, key=key)
    if sys.platform != "win32":
        for path in (folder / "owner.key", tmp_path / "board.zip"):
            assert path.stat().st_mode & 0o077 == 0
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    for other in (None, "j" * 16):
        with pytest.raises(ValueError, match="holds an owner.key"):
            pico.push(naive, to_folder=folder, key=other)
    pico.push(naive, to_folder=folder, key=key)
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


def test_importing_the_library_loads_no_transport():
    code = (
        "import sys, course_lib; print(*(m for m in sys.modules if 'pico' in m or m == 'serial'))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    for_match_twin = (
        "matched_twin logs duty_logs diagnosis board_files configuration on_board slimming"
    )
    assert {name.rpartition(".")[2] for name in loaded} <= {"pico", *for_match_twin.split()}


def test_a_file_damaged_on_its_way_is_never_renamed(board, naive, noisy, monkeypatch):
    pico.push(naive, board.port)
    write = Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", lambda path, content: write(path, content[:-9]))
    with pytest.raises(pico.PicoError, match="damaged on its way"):
        pico.push(noisy, board.port)
    assert choices_on(board) == choices_of(naive)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_two_pushes_at_once_leave_one_whole_table(board, naive, noisy):
    with ThreadPoolExecutor(2) as pool:
        pushes = [pool.submit(pico.push, table, board.port) for table in (naive, noisy)]
    errors = [push.exception() for push in pushes]
    assert None in errors and all(error is None or "busy" in str(error) for error in errors)
    assert choices_on(board) in (choices_of(naive), choices_of(noisy)) and not mpremotes()
    assert pico.push(noisy, board.port).virtual


def test_to_folder_writes_files_that_a_board_accepts(blank, naive, tmp_path):
    (tmp_path / "main.py").write_text("mine")
    pushed = pico.push(naive, to_folder=tmp_path, board="burgerbot")
    assert "No board was touched" in pushed.headline
    assert (tmp_path / "main.py.saved1").read_text() == "mine"
    assert json.loads((tmp_path / "q_table.json").read_text())["version"] == 4
    assert mpremote(blank.port, "cp", "-r", ".", ":", cwd=tmp_path).returncode == 0
    assert choices_on(blank) == choices_of(naive)


@pytest.mark.parametrize(
    "pins, words",
    [
        ({"echo": 6}, "GP6 is used for both"),
        ({"right": [22, 27]}, "GP6 and GP22 share one PWM channel"),
        ({"trigger": 25}, "GP0-22"),
        ({"left": [1]}, "forward, backward"),
        ({"eco": 3}, "Did you mean 'echo'"),
    ],
)
def test_clashing_pins_are_refused(naive, pins, words):
    with pytest.raises(ValueError, match=words):
        pico.push(naive, board="burgerbot", pins=pins)


def test_a_table_too_big_for_a_board_is_refused():
    with pytest.raises(ValueError, match="smaller map"):
        pico.push(QTable(GridWorld(Maze.room(0, 26))))


def test_the_checklist_has_nine_items_and_reads_five(naive, noisy):
    def ticks(*arguments):
        return [item.passed for item in pico.checklist(*arguments).items]

    assert ticks(naive) == [False, False, True] + [False] * 6
    assert ticks(noisy.using(near_cm=12), None, ["floor"]) == [True, True] + [False] * 3 + [
        True,
        False,
        False,
        False,
    ]
    assert ticks(noisy.using(near_cm=12, median=1))[2]
    ticked = ["battery", "floor", "space", "power"]
    assert pico.push(noisy, calibration=Twin().calibrate(), confirmed=ticked).checklist.passed
    assert not pico.push(noisy, calibration=Calibration(), confirmed=ticked).checklist.passed
