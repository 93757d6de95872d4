"""Nothing that a learner does may crash or hang the kernel, or give a stale result."""

import os
import shutil
import signal
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest

from course_lib import GridWorld, Maze, Robot, Twin, engine, evaluate, train
from course_lib.engine import threads
from course_lib.engine.rng import TESTING
from course_lib.learning import recipes
from tests.notebooks.running import ROOT

# A small kernel that compiles in a second, and calls a function in the firmware.
PROBE = """
import numpy as np
from course_lib.engine import Kernel, pack
from firmware.brain.controller import Controller
from firmware.brain.probe import probe
def run():
    out = np.zeros(1)
    Kernel(probe, (), pack([Controller(bytearray(4))]), (np.zeros(1),))(out)
    return out[0]
"""


class Checkout:
    """A copy of the code with a cache of its own, whose firmware a test may edit."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        for package in ("course_lib", "firmware"):
            shutil.copytree(ROOT / package, folder / package)
        self.env = os.environ | {"SIM2REAL_CACHE": str(self.cache), "PYTHONDONTWRITEBYTECODE": "1"}

    def write(self, body, constant=1):
        text = f"SCALE = {constant}\ndef probe(controller, pools, out):\n    {body}\n"
        (self.folder / "firmware/brain/probe.py").write_text(text)

    def start(self, code):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", PROBE + code]
        return subprocess.Popen(command, cwd=self.folder, env=self.env, **pipes)

    def run(self, code="print(run())"):
        out, errors = self.start(code).communicate(timeout=300)
        return out.strip(), errors.strip()


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_code_edited_under_an_open_kernel_is_not_cached_as_the_new_code(checkout):
    checkout.write("out[0] = 2 * SCALE")
    edit = "from pathlib import Path\np = Path('firmware/brain/probe.py')\n"
    edit += "p.write_text(p.read_text().replace('SCALE = 1', 'SCALE = 3'))\nprint(run())\n"
    out, errors = checkout.run(edit + "from course_lib import *\nTwin().reset()")
    assert out == "2.0" and "probe.py has changed" in errors and "Restart the kernel" in errors
    assert checkout.run() == ("6.0", "")


def flip(data):
    return data[: len(data) // 3] + bytes(b ^ 0x55 for b in data[len(data) // 3 :])


def test_the_cache_is_used_and_is_rebuilt_when_damaged(checkout):
    checkout.write("out[0] = 7")
    assert checkout.run() == ("7.0", "")
    (file,) = checkout.cache.glob("*.kernel")
    stored_only = "from course_lib.engine import compiler\ndel compiler._build\nprint(run())"
    assert checkout.run(stored_only) == ("7.0", "")
    file.write_bytes(damaged := flip(file.read_bytes()))
    assert checkout.run() == ("7.0", "") and file.read_bytes() != damaged


def test_two_processes_that_want_one_kernel_compile_it_once(checkout):
    checkout.write("out[0] = 7")
    code = """
from course_lib.engine import compiler
build = compiler._build
compiler._build = lambda *all: (print("built"), build(*all))
print(run())
"""
    both = [checkout.start(code) for _ in range(2)]
    assert sorted(each.communicate(timeout=300)[0] for each in both) == ["7.0\n", "built\n7.0\n"]


def test_it_runs_with_nowhere_to_keep_a_cache(checkout):
    checkout.write("out[0] = 7")
    checkout.cache.write_text("a file in the way")
    assert checkout.run() == ("7.0", "")


@pytest.mark.parametrize(
    "body, result, words",
    [
        (
            "print(f'{controller.estimator.speed:.1f}'); out[0] = 5",
            "1.0\n1.0\n5.0",
            "probe() in probe.py",
        ),
        ("controller.steps += 0.5; out[0] = controller.steps", "0.5", "start it as 0.0"),
        ("controller.halted += 2; out[0] = controller.halted", "2.0", "starts as True or False"),
    ],
)
def test_what_cannot_be_compiled_rightly_runs_uncompiled_with_one_line(
    checkout, body, result, words
):
    checkout.write(body)
    out, errors = checkout.run("run()\nprint(run())")
    assert out == result and words in errors and "uncompiled" in errors and "\n" not in errors


def test_a_debug_print_in_the_real_firmware_changes_no_result(checkout, naive):
    checkout.write("pass")
    sensing = checkout.folder / "firmware/brain/sensing.py"
    line = "    slack = bands.hysteresis_cm\n"
    sensing.write_text(sensing.read_text().replace(line, line + "    f'{bands.near_cm:.1f}'\n", 1))
    code = "from course_lib import *\nprint(evaluate(QTable.load('t.json'), Twin(), 3).returns)"
    naive.save(checkout.folder / "t.json")
    out, errors = checkout.run(code)
    assert out == str(evaluate(naive, Twin(), 3).returns)
    assert "next_band() in sensing.py" in errors and "\n" not in errors


def test_a_wrong_index_in_the_firmware_is_an_error_and_not_a_crash(checkout):
    checkout.write("controller.sonar.echoes[controller.steps + 10**9] = 1.0")
    assert "IndexError" in checkout.run()[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_ends_an_endless_loop_in_compiled_firmware(checkout):
    checkout.write("while out[0] >= 0: out[0] += 1")
    code = """
import signal, threading
from course_lib.engine import kernel
signal.signal(signal.SIGINT, signal.default_int_handler)
real = kernel.interruptibly
kernel.interruptibly = lambda job: (print("in", flush=True), real(job))
try:
    run()
except KeyboardInterrupt:
    print("stopped")
"""
    with checkout.start(code) as process:
        try:
            assert process.stdout.readline() == "in\n"
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "stopped\n"
        finally:
            process.kill()


def test_an_oracle_whose_battery_runs_flat_still_ends():
    table = train(Twin(robots=Robot(sag_per_min=1), oracle=True), 200)
    assert len(table.returns) == 200 and np.isfinite(table.values).all()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda t: setattr(t, "maze", Maze.room(0, 9)),
        lambda t: setattr(t, "maze", "S.G"),
        lambda t: setattr(t, "values", t.values.reshape(4, -1)),
        lambda t: setattr(t, "values", t.values[:3]),
        lambda t: setattr(t, "visits", t.visits[:, :1]),
        lambda t: setattr(t, "settings", GridWorld(no_echo_band=True).settings),
    ],
)
@pytest.mark.parametrize(
    "use", [lambda t: train(GridWorld(), start=t), lambda t: evaluate(t, Twin())]
)
def test_a_table_of_the_wrong_shape_is_refused(naive, spoil, use):
    spoil(naive)
    with pytest.raises(ValueError, match="shape|must be a Maze"):
        use(naive)


@pytest.mark.parametrize("form", [np.asfortranarray, np.ndarray.tolist, lambda v: v.astype(int)])
def test_a_learners_array_may_be_of_any_type_or_order(naive, form):
    naive.values = naive.values.round()
    expected = train(GridWorld(), 50, start=naive)
    naive.values = form(naive.values)
    assert train(GridWorld(), 50, start=naive) == expected


def test_carrying_on_in_another_map_takes_that_map():
    other = Maze.room(3, 5, 3)
    table = train(GridWorld(other, state="heading"), 5, start=train(GridWorld(state="heading"), 5))
    assert table.maze == other


def test_a_field_keeps_its_fraction_whatever_was_packed_before():
    class Thing:
        def __init__(self, size):
            self.size = size

    engine.pack([Thing(0)])
    assert engine.pack([Thing(0.5)])["size"][0] == 0.5


def test_a_measured_twins_memory_is_flat_in_the_episodes(naive):
    def peak(episodes):
        tracemalloc.start()
        evaluate(naive, Twin(calibration="measured", max_steps=1), episodes, seed=episodes)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(1)
    assert peak(10_000) < 2 * peak(1000) < 30e6


def test_episodes_are_the_same_however_they_are_pooled(noisy):
    twin = Twin(calibration="measured", max_steps=3)
    robots = twin.draw(1003)
    own = evaluate(noisy, twin.but(robots=robots), 1003)
    assert own.returns.tolist() == evaluate(noisy, twin, 1003).returns.tolist()
    assert twin.description.robots(0, TESTING, range(1002, 1003))[0]["lag_ms"] == robots[-1].lag_ms


@pytest.mark.parametrize("task", ["goal", "roam"])
def test_the_recipe_gives_the_same_table_on_any_number_of_cores(task, monkeypatch):
    monkeypatch.setitem(recipes.LEARNING[task], "episodes", 40)
    monkeypatch.setattr(recipes, "VALIDATION_RUNS", 20)
    monkeypatch.setattr(threads, "cores", lambda: 16)
    together = recipes.best_candidate(task, 1)
    monkeypatch.setattr(recipes, "in_parallel", lambda jobs: (job() for job in jobs))
    assert recipes.best_candidate(task, 1) == together
