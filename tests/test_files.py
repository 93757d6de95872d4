"""Every reader, on files as people save them."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import (
    Calibration,
    GridWorld,
    Kit,
    Maze,
    Measurements,
    QTable,
    evaluate,
    files,
    pico,
    train,
)
from course_lib.calibration.measurements import QUANTITIES, Measurement

SAMPLES = Path(__file__).parent / "samples"
READERS = {
    "table_v1.json": QTable,
    "table_v2.json": QTable,
    "kit_v1.json": Kit,
    "map_v2.txt": Maze,
    "classic_band.json": QTable,
    "classic_pose.json": QTable,
    "classic_heading.json": QTable,
    "calibration_v1.json": Calibration,
    "map_v1.txt": Maze,
    "measurements_v1.csv": Measurements,
    "log_v1.csv": pico.Log,
}
RESAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "upper": lambda text: re.sub("FALSE|TRUE|NULL", lambda m: m[0].lower(), text.upper()).encode(),
    "lower": lambda text: text.lower().encode(),
    "spaces": lambda text: text.replace(",", " , ").replace("\n", "  \n  ").encode(),
    "empty rows": lambda text: text.replace("\n", "\n\n").encode(),
    "title": lambda text: ("Zoë's robot, week 3\n" + text).encode("cp1252"),
    "no last line end": lambda text: text.rstrip().encode(),
}
RESAVED_CSV = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted": lambda text: "".join(
        '"' + line.replace(",", '","') + '"\n' for line in text.splitlines()
    ),
    "padded rows": lambda text: text.replace("\n", ",,\n,,,\n"),
}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "file"


def load(name, content, path):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return READERS[name].load(path)


def sample(name):
    return (SAMPLES / name).read_text()


def same(a, b):
    def plain(log):
        return [
            (r.number, r.table_id, r.simulated, r.ending, r.events, r.steps.tolist()) for r in log
        ]

    return plain(a) == plain(b) if isinstance(a, pico.Log) else a == b


def test_stored_samples_open_whole():
    table = QTable.load(SAMPLES / "table_v1.json")
    assert table.settings.near_cm == 20 and table.settings.primitives == ("wall",)
    assert table.training[0]["sensor_noise"] == 0.1 and table.visits.sum() > 500
    assert evaluate(table, GridWorld(table.maze)).success_rate == 1
    assert Maze.load(SAMPLES / "map_v1.txt") == table.maze
    assert Calibration.load(SAMPLES / "calibration_v1.json").trim == 0.04
    assert Calibration.fit(
        Measurements.load(SAMPLES / "measurements_v1.csv")
    ).trim == pytest.approx(0.057, abs=0.002)
    table, room = QTable.load(SAMPLES / "table_v2.json"), Maze.load(SAMPLES / "map_v2.txt")
    assert (room.cell_cm, room.start_heading, room.size_cm) == (40, "north", (300, 240))
    assert table.kit == Kit.load(SAMPLES / "kit_v1.json") and table.kit.wiring["echo"] == 15
    assert evaluate(table, GridWorld(room, kit=table.kit)).success_rate == 1
    assert [run.ending for run in pico.Log.load(SAMPLES / "log_v1.csv")] == ["arrived", "arrived"]


@pytest.mark.parametrize("how", RESAVED)
@pytest.mark.parametrize("name", READERS)
def test_resaved_files_load_the_same(name, how, scratch):
    assert same(load(name, RESAVED[how](sample(name)), scratch), READERS[name].load(SAMPLES / name))


@pytest.mark.parametrize("how", RESAVED_CSV)
@pytest.mark.parametrize("name", ["measurements_v1.csv", "log_v1.csv"])
def test_spreadsheet_dialects_load_the_same(name, how, scratch):
    assert same(
        load(name, RESAVED_CSV[how](sample(name)), scratch), READERS[name].load(SAMPLES / name)
    )


@pytest.mark.parametrize("name", ["classic_pose.json", "classic_heading.json"])
def test_classic_tables_take_either_quote_and_can_be_used(name, scratch, tmp_path):
    table = QTable.load(SAMPLES / name)
    assert load(name, sample(name).replace("'", '\\"'), scratch) == table
    assert evaluate(table, GridWorld()).success_rate == (name == "classic_pose.json")
    assert pico.push(table, to_folder=tmp_path).board == "bare"


@pytest.mark.parametrize(
    "name, old, new, words",
    [
        ("classic_heading.json", '"stop": 0.5', '"stop": NaN', "must be a number"),
        ("classic_heading.json", ', "stop": 0.5', "", 'has no "stop". Add it'),
        ("classic_heading.json", "('east', 'far')", "__import__('os').getcwd()", "not a state"),
        ("classic_pose.json", "(0, 0,", "(9, 0,", "7x7 map"),
        ("classic_pose.json", "(0, 0,", "(0, 3,", "another map"),
        ("table_v1.json", '"version": 1', '"version": 3', "Update the course"),
        ("table_v1.json", '"near_cm": 20.0', '"near_cm": 120', "Lower near_cm"),
        (
            "table_v1.json",
            '"training": [',
            '"x": ' + "[" * 40 + "]" * 40 + ', "training": [',
            "nested",
        ),
        ("table_v1.json", '"training": [', '"training": ' + "[" * 10**5, "nested"),
        ("calibration_v1.json", '"trim": 0.04', '"trim": 4', "trim must be"),
        ("map_v1.txt", "map 1", "map 3", "Update the course"),
        ("kit_v1.json", '"version": 1', '"version": 99', "Update the course"),
        ("kit_v1.json", "track_cm", "trak_cm", "Did you mean 'track_cm'"),
        ("table_v2.json", '"cell_cm"', '"cell"', "must give cell_cm"),
        ("log_v1.csv", "log 1", "log 2", "Update the course"),
        ("measurements_v1.csv", "ahead_cm,8.0,", "ahead_cm,8,0,", "semicolons"),
        ("measurements_v1.csv", "ahead_cm,8.0,", 'ahead_cm,"1,234",', "one decimal mark"),
        ("measurements_v1.csv", "ahead_cm,8.0,", "ahead_cm,eight,", "line 3: setting"),
    ],
    ids=lambda value: value[:24],
)
def test_damage_gets_a_message_that_says_what_to_change(name, old, new, words, scratch):
    assert old in sample(name)
    with pytest.raises(ValueError, match=words):
        load(name, sample(name).replace(old, new, 1), scratch)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(ValueError, match="64 MB limit"):
        QTable.load(tmp_path / "big")


@given(st.integers(1, len(sample("table_v1.json").rstrip()) - 1))
def test_a_cut_off_table_never_loads(scratch, length):
    with pytest.raises(ValueError, match="cut off"):
        load("table_v1.json", sample("table_v1.json")[:length], scratch)


def test_a_log_cut_anywhere_keeps_its_whole_rows(scratch):
    text = sample("log_v1.csv")
    whole = np.concatenate([run.steps for run in pico.Log.load(SAMPLES / "log_v1.csv")]).tolist()
    for length in range(text.index("1,0,"), len(text)):
        kept = [
            row for run in load("log_v1.csv", text[:length], scratch) for row in run.steps.tolist()
        ]
        assert kept == whole[: len(kept)] and len(kept) >= text[:length].count("\n") - 2


@pytest.mark.parametrize("name", READERS)
@given(data=st.data())
def test_any_damage_loads_or_is_refused_plainly(name, scratch, data):
    content = sample(name).encode()
    at, length = data.draw(st.integers(0, min(len(content), 900))), data.draw(st.integers(0, 12))
    pieces = st.sampled_from([b"null", b"[]", b"{}", b'"', b"-1", b"1e999", b"\n", b",", b"9" * 30])
    try:
        loaded = load(
            name,
            content[:at] + data.draw(st.binary(max_size=6) | pieces) + content[at + length :],
            scratch,
        )
    except ValueError as error:
        assert str(error).startswith("file: ")
    else:
        assert isinstance(loaded, READERS[name])


@given(
    st.recursive(
        st.none() | st.integers() | st.text(max_size=4),
        lambda s: st.lists(s, max_size=3) | st.dictionaries(st.text(max_size=3), s, max_size=2),
    ),
    st.data(),
)
def test_any_json_in_any_field_loads_or_is_refused_plainly(scratch, junk, data):
    document = json.loads(sample(data.draw(st.sampled_from(["table_v1.json", "table_v2.json"]))))
    parts = [document[key] for key in ("settings", "kit", "room") if key in document]
    part = data.draw(st.sampled_from([document, *parts, next(iter(document["states"].values()))]))
    part[data.draw(st.sampled_from(sorted(part)))] = junk
    try:
        assert isinstance(load("table_v1.json", json.dumps(document), scratch), QTable)
    except ValueError as error:
        assert str(error).startswith("file: ")


finite = st.floats(-1e9, 1e9)


@given(
    st.integers(0, 999),
    st.sampled_from(["pose", "heading", "band", "memory"]),
    st.booleans(),
    finite,
)
def test_tables_and_maps_survive_saving(scratch, seed, state, no_echo, value):
    table = train(GridWorld(Maze.room(seed, 4, 2), state=state, no_echo_band=no_echo), 20, seed)
    table.values[0, 1] = value
    scratch.unlink(missing_ok=True)
    table.save(scratch)
    assert QTable.load(scratch) == table and QTable.load(scratch).training == table.training
    scratch.unlink(missing_ok=True)
    table.maze.save(scratch)
    assert Maze.load(scratch) == table.maze


@given(
    st.lists(st.builds(Measurement, st.sampled_from(QUANTITIES), finite, finite), min_size=1),
    st.floats(-1, 1),
)
def test_measurements_and_calibrations_survive_saving(scratch, rows, trim):
    scratch.unlink(missing_ok=True)
    Measurements(rows).save(scratch)
    assert Measurements.load(scratch) == rows
    scratch.unlink(missing_ok=True)
    Calibration(trim=trim).save(scratch)
    assert Calibration.load(scratch) == Calibration(trim=trim)


@given(st.lists(st.integers(0, 1), max_size=5))
def test_logs_survive_saving(scratch, picks):
    runs = pico.Log.load(SAMPLES / "log_v1.csv")
    log = pico.Log(runs[pick] for pick in picks)
    scratch.unlink(missing_ok=True)
    log.save(scratch)
    assert same(pico.Log.load(scratch), log)


def test_a_failed_save_leaves_the_old_file(naive, tmp_path, monkeypatch):
    path = tmp_path / "table.json"
    naive.save(path)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(files.os, "fsync", full)
    with pytest.raises(OSError, match="No space left"):
        QTable().save(path)
    assert QTable.load(path) == naive and list(tmp_path.iterdir()) == [path]
