"""A log says in words what went wrong, and nothing when all went well."""

from pathlib import Path

import pytest

from course_lib import pico
from course_lib.display import picture_of
from course_lib.pico.logs import parse_log
from firmware.brain.controller import ENDINGS
from firmware.logbook import HEADER


def eastwards(readings, ending="arrived", speed=1.0, cols=None, events=()):
    cols, events = cols or range(len(readings)), dict(events)
    rows = [
        f"1,{n},{n}000,2,{col},east,{cm},0,forward,900,{speed},0,{events.get(n, '')}\n"
        for n, (col, cm) in enumerate(zip(cols, readings, strict=True))
    ]
    rows[-1] = rows[-1].replace("forward", "").replace("\n", ending + "\n")
    return parse_log(HEADER + "".join(rows))


def test_a_good_run_has_nothing_to_report():
    log = pico.Log.load(Path(__file__).parents[1] / "samples" / "log_v1.csv")
    log += eastwards([400, 400, 400, 400, 390], speed=0.93, events={1: "looked"})
    assert [(run.verdict, run.findings) for run in log] == [("arrived", [])] * 3


@pytest.mark.parametrize("ending", [*ENDINGS[2:], "lost", "interrupted", "error"])
def test_every_bad_ending_has_advice(ending):
    (advice,) = eastwards([90, 65, 40], ending)[0].findings
    assert advice.count(".") >= 2


@pytest.mark.parametrize(
    "speed, words", [(0.85, "15% slower than calibrated: charge it"), (1.12, "12% faster")]
)
def test_the_days_speed_shows_everywhere(speed, words):
    log = eastwards([90, 65, 40], speed=speed)
    assert words in repr(log) and words in repr(log[0]) and words in picture_of(log[0]).svg()


@pytest.mark.parametrize(
    "readings, words",
    [([170, 145, 145.4, 144.8, 145, 145.2, 145], "stuck at 145 cm for 5"), ([400] * 5, "never")],
)
def test_an_arrival_that_the_readings_do_not_bear_out_is_doubted(readings, words):
    (run,) = eastwards(readings)
    assert run.ending == "arrived" and "arrived" not in repr(run) and words in repr(run)


def test_the_cell_that_was_blocked_is_named_but_a_halt_at_a_wall_is_not():
    blocked = eastwards([40, 15, 7], "lost", cols=[0, 1, 1], events={1: "halted looked"})
    assert "in the way at row 2, column 2, going east" in repr(blocked)
    assert eastwards([57, 32, 7], events={1: "halted"})[0].findings == []


def test_a_roaming_robot_is_meant_to_meet_things_and_run_out_of_steps():
    (run,) = eastwards([22, 17, 12, 7], "out of steps", cols=[0] * 4, events={2: "halted"})
    assert run.findings == []


@pytest.mark.parametrize("ending", ["", "arriv"])
def test_a_run_whose_ending_was_lost_does_not_pass_for_a_good_one(ending):
    (words,) = eastwards([90, 65, 40], ending)[0].findings
    assert "where its ending should be" in words


def test_a_last_row_with_a_note_and_no_line_end_still_ends_its_run():
    head, *rows = (Path(__file__).parents[1] / "samples/log_v1.csv").read_text().splitlines()
    noted = "\n".join([head, rows[0] + ",notes", *(row + ",seen" for row in rows[1:])])
    assert parse_log(noted)[-1].ending == parse_log("\n".join([head, *rows, ""]))[-1].ending
    assert parse_log(noted)[-1].ending != "cut short"
