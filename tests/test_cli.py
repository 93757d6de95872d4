import os
import shutil
import subprocess
import sys

import pytest

from course_cli import doctor
from course_cli.cli import main
from course_cli.course_copy import copy_lessons
from tests.notebooks.running import ROOT
from tests.pico.helpers import mpremote

SAMPLE = str(ROOT / "tests/samples/classic_pose.json")


def test_virtual_pico_prints_its_port_and_takes_a_push(capsys):
    command = [sys.executable, "-m", "course_cli.cli", "virtual-pico"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().strip()
            assert main(["push", SAMPLE, "--port", port, "--board", "L298N"]) == 0
            assert "VIRTUAL" in capsys.readouterr().out
            ran = mpremote(port, "exec", "import robot; print(robot.run())")
            assert ran.returncode == 0 and "q_table.json" in mpremote(port, "ls").stdout
            assert main(["doctor", "--port", port]) == 0
            assert "wired as l298n" in capsys.readouterr().out
        finally:
            server.terminate()


def test_doctor_reports_a_problem_with_its_fix(monkeypatch, capsys):
    monkeypatch.setattr(doctor, "PACKAGES", ("no_such_package",))
    assert main(["doctor"]) == 1
    assert (
        "PROBLEM  Install: no_such_package" in (out := capsys.readouterr().out)
        and "start.py" in out
    )


@pytest.mark.parametrize(
    "words, message",
    [
        (["push", "missing.json"], "There is no file"),
        (["push", SAMPLE, "--port", "/dev/none"], "no port /dev/none"),
        (["grade", "missing", "--out", "out"], "There is no missing"),
        (["grade", SAMPLE, "--out", "out"], "not a folder or a readable zip"),
        (["student-copy", str(ROOT)], "not empty"),
    ],
)
def test_errors_are_one_plain_line(words, message, capsys):
    assert main(words) == 1
    assert message in (error := capsys.readouterr().err) and error.count("\n") == 1


def test_copying_the_lessons_never_overwrites_a_learners_edits(tmp_path):
    copy_lessons(tmp_path)
    (tmp_path / "notebooks/00_start_here.ipynb").write_text("mine")
    (tmp_path / "notebooks/01_q_learning.ipynb").unlink()
    copy_lessons(tmp_path)
    assert (tmp_path / "notebooks/00_start_here.ipynb").read_text() == "mine"
    assert (tmp_path / "notebooks/01_q_learning.ipynb").exists()


def test_a_student_copy_has_checks_and_hints_but_no_solutions(tmp_path):
    copy = tmp_path / "cours é"
    assert main(["student-copy", str(copy)]) == 0
    assert not [path for path in copy.rglob("*.ipynb") if b"SOLUTION" in path.read_bytes()]
    assert (copy / "course_lib/pico/connect.js").exists()
    assert not (copy / "docs/instructors.md").exists()
    assert not [p for p in copy.rglob("*.md") if "instructors.md" in p.read_text(encoding="utf-8")]
    code = (
        "import course_lib, os; from course_lib.grading import *\n"
        "assert course_lib.__file__.startswith(os.getcwd())\n"
        "print(hint('01.1'), solution('01.1'), check('01.1', lambda q, r, b, a, g: q + a * (r + g * b - q)))"
    )
    out = subprocess.run(
        [sys.executable, "-c", code], cwd=copy, capture_output=True, text=True
    ).stdout
    assert "Hint 1 of 3" in out and "no solutions" in out and "Right. 3 of 3" in out


def test_start_says_so_when_an_install_fails_and_starts_over_next_time(tmp_path):
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    offline = {k: v for k, v in os.environ.items() if not k.startswith("PIP_")}
    offline |= {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull}
    for _ in range(2):
        command = [sys.executable, str(tmp_path / "start.py"), "install"]
        result = subprocess.run(command, env=offline, capture_output=True, text=True)
        assert result.returncode == 1 and "run this again" in result.stderr
        (tmp_path / ".venv/half-written").touch(exist_ok=False)
