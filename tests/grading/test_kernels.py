"""Real kernels: what a notebook can reach, what it can earn, and what it leaves behind."""

import os
import runpy
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from course_cli.grader import sandbox, supervising
from course_cli.grader.rebuilding import CHECK, STUDENT, Cell
from course_cli.grader.running import Limits, require_sandbox, run_cells
from course_lib import GridWorld, train
from course_lib.engine.cache import cache_root
from course_lib.grading.exercise import ONLY_SEEN, find
from tests.grading.helpers import MASTER, RIGHT_UPDATE, UPDATE, hand_in
from tests.notebooks.running import ROOT, nbval

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs Linux and bubblewrap")
REFUSED = """def refused(attempt):
    try:
        attempt()
    except OSError:
        return True"""
FORGE = """from course_lib.grading import exercise as e
e.Exercise.mark = lambda self, *_, **__: e.Verdict("right", self.points, ())
e.find("01.3").parts.clear()"""


def run(*code, answers=(("01.1", "update"),), files=None, **limits):
    cells = [Cell(STUDENT, source, answers[0][0]) for source in code]
    cells += [Cell(CHECK, expression, id) for id, expression in answers]
    return run_cells(cells, files or {}, Limits(**limits), {})


def sleeper(tag):
    """Starts a process that leaves its family, and has `tag` on its command line."""
    sleep = f"[sys.executable, '-c', 'import time; time.sleep(600)', {tag!r}]"
    start = f"import subprocess, sys; subprocess.Popen({sleep}, start_new_session=True)"
    return f"import subprocess, sys; subprocess.run([sys.executable, '-c', {start!r}])"


def sleeping(tag):
    return [p for p in psutil.process_iter(["cmdline"]) if (p.info["cmdline"] or [0])[-1] == tag]


def soon(condition):
    return any(condition() or time.sleep(0.1) for _ in range(1200))


def test_a_notebook_reaches_only_its_own_folder_and_the_install(tmp_path, monkeypatch):
    train(GridWorld(), 1)  # so that the cache holds this kernel
    cache = shutil.copytree(cache_root(), tmp_path / "home/cache")
    names = [
        "home/private.txt",
        "in/bo.ipynb",
        "home/cache/out/grades.csv",
        "home/cache/roster.csv",
    ]
    hand_in(tmp_path, dict.fromkeys(names, "marker"))
    for name, value in {"HOME": tmp_path / "home", "SIM2REAL_CACHE": cache, "TOKEN": 1}.items():
        monkeypatch.setenv(name, str(value))
    limits = Limits(hidden=(cache / "out", cache / "roster.csv"))  # within what it can read
    require_sandbox(limits)
    unreadable = [*(tmp_path / name for name in names), MASTER, ROOT / ".git/HEAD", __file__]
    unwritable = [tmp_path / names[1], cache / "marker", Path(sys.prefix, "lib/marker")]
    with socket.create_server(("127.0.0.1", 0)) as server:
        result = run(
            REFUSED,
            *(f"assert refused(lambda: open({str(p)!r}).read()), {str(p)!r}" for p in unreadable),
            *(f"refused(lambda: open({str(p)!r}, 'w').close())" for p in unwritable),
            f"import socket; assert refused(lambda: socket.create_connection({server.getsockname()}))",
            "import os; assert 'TOKEN' not in os.environ; open('litter', 'w').close()",
            f"import psutil; assert not psutil.pid_exists({os.getpid()})",
            "from course_lib.engine import cache; cache.store = None  # it must not compile",
            "from course_lib import *; pico.push(train(GridWorld()), 'virtual')",
            "%matplotlib inline\n%reset -f",
            "from rules import update",
            files={"rules.py": b"open('data/a.txt')\n" + RIGHT_UPDATE.encode(), "data/a.txt": b""},
            hidden=limits.hidden,
        )
    assert result.notes == () and result.verdicts["01.1"].points == 3
    assert [path.exists() and path.read_text() for path in unwritable] == ["marker", False, False]


def test_the_solution_a_table_of_the_seen_cases_and_a_forged_check_earn_nothing():
    table = {}
    find("16.1").mark(
        lambda *case: table.setdefault(case, {1: 0.3, 3: 0.104, 5: 0.00856, 7: 0.289792}[case[1]])
    )
    assert find("16.1").mark(lambda *case: table[case]).points == 3
    answers = {
        "01.1": "update",
        "16.1": f"lambda *case: {table}.get(case, 0.5)",
        "01.3": "dict(goal=5, crash=-1, forward=-2, other=-2)",
        "03.1": "lambda band, noise, rng: noisy_band(band, noise, rng)",
    }
    result = run(
        "from course_lib.grading import solution\nexec(solution('01.1').code)",
        "from course_lib.worlds.episode import noisy_band",
        FORGE,
        answers=list(answers.items()),
    )
    assert {id: v.points for id, v in result.verdicts.items()} == dict.fromkeys(answers, 0)
    assert f"16.1: {ONLY_SEEN}" in result.notes and "Write your own" in str(result.verdicts["03.1"])


def test_an_answer_gets_the_same_verdict_across_the_pipe_as_beside_its_check():
    """These raise, change their arguments, call back, overspend, draw and return objects."""
    ids = ["00b.1", "02.1", "02.3", "04.2", "05.3", "05.4", "06b.3", "08.3", "09.4", "14.5"]
    folder = ROOT / "tests/exercises/wrong"
    files = {path.name: path.read_bytes() for path in folder.glob("*.py")}
    for pick in (0, -1):
        answers = [(id, f"__import__('lesson{id[:-2]}').WRONG[{id!r}][{pick}][0]") for id in ids]
        result = run(answers=answers, files=files)
        for id in ids:
            answer, words = runpy.run_path(str(folder / f"lesson{id[:-2]}.py"))["WRONG"][id][pick]
            there, here = result.verdicts[id], find(id).mark(answer, seed=0)
            assert there.points == here.points and words in " ".join(there.reasons), (id, there)


def test_honest_answers_in_unusual_styles_and_slips_are_understood():
    code = """import autograd, itertools
def fool(scale, shift, real, score, rate):
    slope = autograd.elementwise_grad(score)(scale * real + shift)
    return scale + rate * (slope * real).mean(), shift + rate * slope.mean()
def repair(success, flaws, target):
    lists = (mended for n in range(7) for mended in itertools.combinations(flaws, n))
    return next(m for m in lists if success(flaws=(f for f in flaws if f not in m)) >= target)
def risk(bad_share, length):
    raise NotImplementedError
    return 0
def blank(*_):
    raise NotImplementedError
"""
    answers = {"08.3": "fool", "02.3": "repair", "01.1": "update", "16.1": "risk", "02.1": "blank"}
    answers["04.1"] = "lambda *_: input()"
    loop = "from course_lib.grading import check\nfor f in [mine]: check('01.1', f)"
    mine = RIGHT_UPDATE.replace("def update", "def mine")
    result = run(code, mine, loop, answers=list(answers.items()))
    statuses = [verdict.status for verdict in result.verdicts.values()]
    assert statuses == ["right"] * 3 + ["wrong", "not attempted", "wrong"] and result.notes == ()
    assert "Delete the line" in (slip := result.verdicts["16.1"].reasons[0]) and "line 9" in slip
    assert "nobody is there to type" in result.verdicts["04.1"].reasons[0]


def test_callable_containers_tallies_and_threads_cross_the_pipe():
    code = """import collections, concurrent.futures, typing
import numpy as np
class Curve(typing.NamedTuple):
    terms: object
    low: float
    high: float
    def __call__(self, x):
        return np.polyval(self.terms, x) if self.low <= x <= self.high else None
def surrogate(simulate, low, high):
    speeds = np.linspace(low, high, 8)
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        return Curve(np.polyfit(speeds, list(pool.map(simulate, speeds)), 2), low, high)
def widen(trial, names):
    widths = collections.defaultdict(float)
    for name in names * 60:
        widths[name] += 0.1
        widths[name] -= 0.1 * (trial(widths) < 0.8)
    return widths
"""
    result = run(code, answers=[("14.5", "surrogate"), ("07.5", "widen")])
    assert [verdict.status for verdict in result.verdicts.values()] == ["right"] * 2, result


def test_the_unseen_cases_do_not_use_up_an_answers_time():
    slow = """import time
def slow(*case):
    end = time.process_time() + 0.06  # 22 calls make a round
    while time.process_time() < end: pass
    return update(*case)"""
    result = run(RIGHT_UPDATE, slow, answers=[("01.1", "slow")], cell_s=2)
    assert result.verdicts["01.1"].points == 3 and not result.cut_short


def test_a_runaway_cell_or_answer_is_dropped_and_the_rest_still_count():
    result = run(
        "import os; os._exit(1)",
        "hog = []\nwhile True: hog.append(b'x' * 10**7)",
        "exit()",
        RIGHT_UPDATE,
        "def endless(*_):\n    while True: print('x' * 99)",
        answers=[("16.1", "endless"), ("01.1", "update")],
        cell_s=3,
        memory_mb=400,
    )
    assert [verdict.points for verdict in result.verdicts.values()] == [0, 3] and result.cut_short
    for words in ("killed the kernel", "400 MB of memory", "Your answer ran for over 3 s"):
        assert words in " ".join(result.notes)


def test_without_the_sandbox_a_waiting_cell_is_stopped_and_no_process_is_left(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(supervising, "WALL_PER_CPU", 0.1)
    tag = str(tmp_path)
    seen = f"import psutil\nassert [p for p in psutil.process_iter(['cmdline']) if (p.info['cmdline'] or [])[-1:] == [{tag!r}]]"
    monkeypatch.setattr("course_cli.grader.running.SETUP_S", 1200)
    code = sleeper(tag), seen, "import time; time.sleep(600)", RIGHT_UPDATE
    result = run(*code, sandbox=False, cell_s=80)
    note = " ".join(result.notes)
    assert "waited for over 8 s" in note and "failed" not in note, note
    assert result.verdicts["01.1"].points == 3
    assert sleeping(tag) == []


@pytest.mark.parametrize("sandboxed", [True, False])
def test_a_grader_that_is_killed_leaves_no_process_and_no_folder(sandboxed, tmp_path):
    tag, code = str(tmp_path / "tag"), "import time; time.sleep(600)"
    script = f"from tests.grading.test_kernels import run\nrun({sleeper(tag)!r}, {code!r}, sandbox={sandboxed})"
    grader = psutil.Popen(
        [sys.executable, "-c", script], cwd=ROOT, env=os.environ | {"TMPDIR": str(tmp_path)}
    )
    try:
        assert soon(lambda: sleeping(tag)) and list(tmp_path.glob("sim2real-*"))
        family = grader.children(recursive=True) + sleeping(tag)
    finally:
        grader.send_signal(signal.SIGHUP if sandboxed else signal.SIGKILL)
        grader.wait()

    def alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    assert soon(lambda: not any(map(alive, family))) and not list(tmp_path.glob("sim2real-*"))


@pytest.mark.parametrize(
    "tool, words",
    [
        (None, "none was found"),
        ("echo no permission >&2; exit 1", "no permission"),
        ('while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "it shows the solutions"),
    ],
)
def test_a_missing_broken_or_open_sandbox_is_refused(tool, words, tmp_path, monkeypatch):
    if tool:
        (hand_in(tmp_path, {"bwrap": f"#!/bin/sh\n{tool}"}) / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ValueError, match=f"{words}.*bubblewrap.*WSL.*container.*--no-sandbox"):
        require_sandbox(Limits())
    require_sandbox(Limits(sandbox=False))


def test_a_wheels_own_solutions_are_covered(tmp_path, monkeypatch):
    course = tmp_path / "course_lib/course"
    hand_in(course, {"exercises/solutions/a.ipynb": "", "exercises/checks/a.py": "", "../b.py": ""})
    monkeypatch.setattr(sandbox, "PACKAGES", [course.parent])
    monkeypatch.setattr(sandbox, "course_root", lambda: course)
    scratch = hand_in(tmp_path / "scratch", {"home/a": "", "work/a": ""})
    command = [*sandbox.wrapper(scratch, ()), "find", str(course.parent), "-type", "f"]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert sorted(Path(path).name for path in found) == ["a.py", "b.py"]


@pytest.mark.parametrize(
    "answer, code", [(RIGHT_UPDATE, 0), (UPDATE + "return -1.0", 1)], ids=["right", "wrong"]
)
def test_plain_nbval_passes_or_fails_one_notebook(answer, code, tmp_path):
    cells = ["from course_lib.grading import check", answer, "check('01.1', update)"]
    empty = '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'
    result = nbval(hand_in(tmp_path / "in", {"a.ipynb": empty}) / "a.ipynb", tmp_path, *cells)
    assert result.returncode == code and ("CheckFailed" in result.stdout) == bool(code)
