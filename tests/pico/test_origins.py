"""Calibrations and measurements remember what they were measured on."""

import copy
import dataclasses
import json
from pathlib import Path

import pytest

from course_lib import Calibration, Kit, Maze, Measurements, Twin, pico
from course_lib.calibration.result import Origin
from tests.pico.helpers import on_board

SAMPLES = Path(__file__).parents[1] / "samples"
ROOM, CAR = Maze.load(SAMPLES / "map_v2.txt"), Kit.preset("2wd")


def calibrated(report):
    return "[x] It is calibrated" in repr(report)


def test_the_origin_is_kept_and_is_none_of_the_numbers(tmp_path):
    found = Twin().calibrate()
    assert {type(value) for value in vars(found).values()} == {float}
    assert Calibration(*dataclasses.astuple(found)) == found and found.origin.simulated
    found.save(tmp_path / "c.json")
    others = dataclasses.replace(found, trim=0), copy.deepcopy(found)
    assert {c.origin for c in (*others, Calibration.load(tmp_path / "c.json"))} == {found.origin}
    assert Calibration.load(SAMPLES / "calibration_v3.json").origin.simulated


@pytest.mark.parametrize("origin", ["real", {"simulated": "no"}, {"colour": "red"}])
def test_a_damaged_origin_is_named(origin, tmp_path):
    document = json.loads((SAMPLES / "calibration_v3.json").read_text()) | {"origin": origin}
    (tmp_path / "c.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match='"origin" is damaged'):
        Calibration.load(tmp_path / "c.json")


def test_nothing_simulated_is_pushed_to_a_real_board(real, naive, tmp_path):
    Twin().measure().save(tmp_path / "m.csv")
    for simulated in (Twin().calibrate(), Calibration.fit(Measurements.load(tmp_path / "m.csv"))):
        for place in ({"port": real.port}, {"to_folder": tmp_path / "board"}):
            with pytest.raises(ValueError, match="simulated robot"):
                pico.push(naive, board="burgerbot", calibration=simulated, **place)
    assert "q_table.json" not in on_board(real, "import os\nresult(os.listdir())")
    assert not (tmp_path / "board").exists()


def test_a_file_that_names_no_robot_is_still_usable(real, naive):
    old = Calibration.load(SAMPLES / "calibration_v2.json")
    pushed = pico.push(naive, real.port, board="burgerbot", calibration=old)
    assert calibrated(pushed) and "does not say which robot" in repr(pushed)


def test_another_bodys_calibration_is_refused_and_never_ticked(board, naive):
    cars = Twin(ROOM, kit=CAR).calibrate()
    with pytest.raises(ValueError, match="for another robot, with a track of 13"):
        pico.push(naive, board.port, calibration=cars)
    faster = Twin(kit=Kit(top_speed_cm_s=60)).calibrate()
    for other in (cars, dataclasses.replace(cars, origin=None), faster):
        assert not calibrated(pico.checklist(naive, other))


def test_a_sheet_remembers_its_kit_through_edits_and_saving(naive, tmp_path):
    Twin(ROOM, kit=CAR, decay="fast").measure().save(tmp_path / "m.csv")
    sheet = Measurements.load(tmp_path / "m.csv")
    found = Calibration.fit([row._replace(value=round(row.value, 1)) for row in sheet])
    assert (found.track_cm, found.fast_decay, found.origin.simulated) == (13, 1, True)
    assert not calibrated(pico.checklist(naive, found))
    assert calibrated(pico.checklist(naive, found, kit=CAR))
    assert Calibration.fit(sheet, track_cm=10).track_cm == 10


def test_a_wide_robot_that_was_never_described_is_not_a_burgerbot(naive):
    assumed = Twin().calibrate()
    assert calibrated(pico.checklist(naive, dataclasses.replace(assumed, track_cm=10.8)))
    assert not calibrated(pico.checklist(naive, dataclasses.replace(assumed, track_cm=13)))


def test_rewiring_the_motors_unticks_a_calibration(board, naive):
    found = dataclasses.replace(Twin().calibrate(), origin=Origin.of_board(Kit(), True, ""))
    assert calibrated(pico.push(naive, board.port, calibration=found))
    swapped = pico.push(naive, board.port, pins={"left": [26, 27], "right": [6, 7]})
    assert "calibrate() for the motors' new pins" in repr(swapped)


def test_a_kept_calibration_is_unticked_when_the_robot_changes(board, naive):
    assert calibrated(pico.push(naive, board.port, calibration=Twin().calibrate()))
    changes = {
        "its gyro": {"gyro": "mpu6050"},
        "this motor driver": {"board": "l298n"},
        "a track of 8 cm": {"kit": Kit(track_cm=8)},
    }
    for words, change in changes.items():
        assert f"calibrate() for {words}" in repr(pico.push(naive, board.port, **change))
    assert calibrated(pico.push(naive, board.port, kit=Kit()))


def test_a_sheet_typed_with_no_version_line_is_in_slow_decay(tmp_path):
    saved = SAMPLES / "measurements_v2.csv"
    (tmp_path / "typed.csv").write_text(saved.read_text().partition("\n")[2])
    typed = Calibration.fit(Measurements.load(tmp_path / "typed.csv"))
    assert typed == Calibration.fit(Measurements.load(saved)) and not typed.fast_decay


def test_rows_keep_their_decay_however_they_are_put_together(tmp_path):
    fast = Measurements.load(SAMPLES / "measurements_v1.csv")
    fast.save(tmp_path / "again.csv")
    typed = [("creep_cm_s", 0.4, 5.0)]
    for rows in (
        fast[:10],
        fast[:10] + fast[10:],
        typed + fast,
        [row for row in fast if row.quantity != "sonar_cm"],
        copy.deepcopy(fast),
        Measurements.load(tmp_path / "again.csv"),
        Measurements.load(SAMPLES / "measurements_v3.csv"),
    ):
        assert Calibration.fit(rows).fast_decay == 1
    with pytest.raises(ValueError, match="some in slow"):
        Calibration.fit(fast + Twin().measure())
