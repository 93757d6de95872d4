"""The whole loop from cells: wiring, calibration, a run, the log and the report."""

import builtins
import os
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest

from course_lib import (
    Calibration,
    GridWorld,
    Measurements,
    QTable,
    Twin,
    evaluate,
    pico,
    train,
    views,
)
from course_lib.pico import simulation
from course_lib.robot.wiring import PRESETS
from tests.pico.helpers import has_ended, motors_on, on_board, until


@pytest.mark.parametrize(
    "really, words",
    [
        ({"left": [7, 6]}, "runs backward"),
        ({"left": [26, 27], "right": [6, 7]}, "right one turned"),
        ({"right": [10, 11]}, "nothing turned"),
        ({"trigger": 0, "echo": 1}, "not swapped"),
    ],
)
def test_a_failed_wiring_check_stops_the_cell_and_names_the_fault(board, naive, really, words):
    pico.push(naive, board.port)
    board.control("wire", PRESETS["burgerbot"] | really)
    with pytest.raises(pico.PicoError, match=words) as error:
        pico.check_wiring(board.port)
    assert not error.value.checklist.passed


def test_the_wiring_check_does_not_take_ok_for_the_other_wheel(real, naive, monkeypatch, capsys):
    pico.push(naive, real.port, board="burgerbot")
    real.control("place", simulation.current.next_trial(30))
    answers = iter(["", "ok", "", "fine", "Forwards", "no idea", "f"])
    monkeypatch.setattr(builtins, "input", lambda _: next(answers))
    assert pico.check_wiring(real.port, move=True).passed
    assert capsys.readouterr().out.count("Type forward, backward, other wheel or nothing") == 4


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("whole_group", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_the_robot_stops_if_the_kernel_dies(real, whole_group):
    """A restart kills the kernel's group, mpremote too. A crash leaves mpremote with the port."""
    spinning = QTable(GridWorld())
    spinning.values[:, 1] = 1
    pico.push(spinning, real.port, board="burgerbot")
    real.control("pace", 0.1)  # so that the run would last a quarter of an hour
    code = f"from course_lib import pico; pico.run({real.port!r}, move=True)"
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True) as kernel:
        until(lambda: motors_on(real))
        (guard,) = [
            p for p in psutil.Process(kernel.pid).children() if "guard.py" in p.cmdline()[2]
        ]
        os.killpg(kernel.pid, signal.SIGKILL) if whole_group else kernel.kill()
    until(lambda: has_ended(guard) and not real.control("pins")["LED"])  # it is lit during a run
    assert not motors_on(real) and pico.fetch_log(real.port)[-1].ending == "interrupted"


def test_runs_that_have_left_the_log_are_mentioned(board, naive, capsys):
    pico.push(naive.using(max_steps=1), board.port)
    runs = "import logbook, robot\nlogbook.Logbook.ROTATE_BYTES = 1\n"
    runs += "for _ in range(2): robot.run()\nresult(0)"
    on_board(board, runs)
    assert len(pico.fetch_log(board.port)) == 2 and not capsys.readouterr().out
    on_board(board, runs)
    assert len(pico.fetch_log(board.port)) == 2
    assert "before run 3 are gone" in capsys.readouterr().out


def test_measure_push_run_fetch_and_compare(noisy, tmp_path):
    pico.push(noisy, "virtual", board="burgerbot", calibration=Calibration())
    assert not pico.run().truth.success
    (earlier := Twin().measure(1)).save(tmp_path / "m.csv")
    measured = pico.measure(save=tmp_path / "m.csv")
    assert Measurements.load(tmp_path / "m.csv.saved1") == earlier and measured.simulated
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


@pytest.mark.slow
def test_the_firmware_and_the_fast_evaluator_agree(micropython, noisy):
    twin = Twin(calibration="measured", floor="tiles", day="same")  # on which some runs arrive
    board, fast = pico.score(noisy, twin, 40), evaluate(noisy, twin, 40)
    assert 0.2 < fast.success_rate < 0.9
    assert np.mean(board.successes == fast.successes) >= 0.85


@pytest.mark.slow
def test_roaming_agrees_too(micropython):
    twin = Twin(
        "rooms", task="roam", state="memory", near_cm=14, medium_cm=40, calibration="measured"
    )
    table = train(twin, 500, alpha=0.05)
    board, fast = pico.score(table, twin, 10), evaluate(table, twin, 10)
    assert np.mean(board.outcomes == fast.outcomes) >= 0.7
