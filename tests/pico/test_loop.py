"""The whole loop from cells: wiring, calibration, a run, the log and the report."""

import builtins

import numpy as np
import pytest

from course_lib import Calibration, Measurements, Twin, evaluate, pico, train, views
from course_lib.calibration.simulated_person import ROUTINE
from course_lib.pico import measuring
from course_lib.robot.wiring import PRESETS


@pytest.fixture(autouse=True)
def reference_robot():
    pico.simulate(Twin())


@pytest.mark.parametrize("preset", [name for name, wiring in PRESETS.items() if wiring])
def test_every_preset_passes_the_wiring_check(board, naive, preset):
    pico.push(naive, board.port, board=preset)
    assert pico.check_wiring(board.port).passed


@pytest.mark.parametrize(
    "really, words",
    [
        ({"left": [7, 6]}, "runs backward"),
        ({"left": [26, 27], "right": [6, 7]}, "right one turned"),
        ({"right": [10, 11]}, "nothing turned"),
        ({"trigger": 0, "echo": 1}, "not swapped"),
    ],
)
def test_the_wiring_check_names_the_fault(naive, really, words):
    from tests.pico.faulty_pico import VirtualPico

    with VirtualPico() as board:
        pico.push(naive, board.port)
        board.control("wire", PRESETS["burgerbot"] | really)
        assert words in repr(pico.check_wiring(board.port))


def test_measure_push_run_fetch_and_compare(noisy, tmp_path):
    pico.push(noisy, "virtual", board="burgerbot", calibration=Calibration())
    assert not pico.run().truth.success
    measured = pico.measure(save=tmp_path / "m.csv")
    assert Measurements.load(tmp_path / "m.csv") == measured
    calibration = Calibration.fit(measured)
    # Unequal friction adds to the mismatch, so the trim to match is the one that drives straight.
    assert calibration.trim == pytest.approx(Twin().calibrate().trim, abs=0.004)
    careful = noisy.using(primitives=["wall", "range", "arc"])
    pico.push(careful, calibration=calibration)
    run = pico.run(watch=True, pace=500)
    assert run.truth.success and run.ending == "arrived" and run.simulated
    assert pico.fetch_log()[-1].steps.tolist() == run.steps.tolist()
    assert "finished 1 of 1" in views.compare(run, careful, Twin(calibration="measured")).svg()
    pico.push(noisy, calibration=Calibration())


def test_a_person_is_guided_through_the_measurements(naive, monkeypatch):
    """The virtual Pico does the driving, and typed answers stand in for the tape."""
    pico.push(naive, "virtual", board="burgerbot")
    perform, asked = measuring.perform, []
    monkeypatch.setattr(measuring, "may_move", lambda *_: False)
    monkeypatch.setattr(measuring, "perform", lambda t, _, *rest: (perform(t, True, *rest)[0], []))
    answers = {"along": "199,5", "left of": "-10", "degrees": "-30"}

    def typed(question):
        asked.append(question)
        return (
            "oops"
            if len(asked) == 2
            else next((a for q, a in answers.items() if q in question), "")
        )

    monkeypatch.setattr(builtins, "input", typed)
    rows = pico.measure(move=True)
    assert sum(question.startswith("Step") for question in asked) == len(ROUTINE)
    assert rows.of("ahead_cm")[0] == (8, 199.5) and rows.of("turn_left_deg")[0] == (12, 1050)
    assert Calibration.fit(rows).trim < 0


def test_the_firmware_and_the_fast_evaluator_agree(micropython, noisy):
    twin = Twin(calibration="measured", floor="tiles")
    board, fast = pico.score(noisy, twin, 40), evaluate(noisy, twin, 40)
    assert 0.2 < fast.success_rate < 0.9
    assert np.mean(board.successes == fast.successes) >= 0.85


def test_roaming_agrees_too(micropython):
    twin = Twin(
        "rooms", task="roam", state="memory", near_cm=14, medium_cm=40, calibration="measured"
    )
    table = train(twin, 500, alpha=0.05)
    board, fast = pico.score(table, twin, 10), evaluate(table, twin, 10)
    assert np.mean(board.outcomes == fast.outcomes) >= 0.7
