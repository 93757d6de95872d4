"""Saving replaces only a file of the same kind, and leaves its link and permissions as they were."""

import os
import stat
from pathlib import Path

import pytest

from course_lib import Calibration, Kit, Maze, Measurements, QTable, files, pico

SAMPLES = Path(__file__).parent / "samples"
KINDS = {
    "table_v2.json": QTable,
    "calibration_v2.json": Calibration,
    "kit_v1.json": Kit,
    "map_v2.txt": Maze,
    "measurements_v2.csv": Measurements,
    "log_v1.csv": pico.Log,
}
OTHERS = {
    "notebook": (SAMPLES.parents[1] / "exercises/01_q_learning.ipynb").read_bytes(),
    "notes": b"Buy batteries.\n",
    "settings": b'{"theme": "dark"}',
    "empty object": b"{}",
    "picture": bytes(range(256)),
    "board": (SAMPLES / "board_v2.json").read_bytes(),
    **{name: (SAMPLES / name).read_bytes() for name in KINDS},
}


@pytest.mark.parametrize("name", KINDS)
def test_a_file_of_another_kind_is_left_alone(name, tmp_path):
    thing, path = KINDS[name].load(SAMPLES / name), tmp_path / "file"
    for other, content in OTHERS.items():
        path.write_bytes(content)
        if other == name:
            thing.save(path)
            continue
        with pytest.raises(FileExistsError, match="left alone"):
            thing.save(path)
        assert path.read_bytes() == content, other


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and permissions")
def test_a_link_and_its_files_permissions_survive(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    Kit().save(real)
    real.chmod(0o640)
    link.symlink_to(real)
    Kit(wheel_cm=6).save(link)
    assert link.is_symlink() and Kit.load(real).wheel_cm == 6
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    real.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        Kit().save(link)


def test_a_file_that_is_open_elsewhere_is_to_be_closed(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    path = files.write_atomically(tmp_path / "marks.csv", "old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError, match="Close it in Excel"):
        files.write_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("text", ["\x1b[1mname\x1b[0m,id\nZoë Brändli,10\n", "é,\x1b\n.", "Ñ"])
def test_valid_utf_8_is_read_as_utf_8(text):
    assert files.decode(text.encode()) == text
