import contextlib
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request

import psutil
import pytest

from course_cli import doctor, warm_up
from course_cli.cli import main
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
            assert "wired as l298n" in (out := capsys.readouterr().out)
            assert "ok       MuJoCo: version" in out
        finally:
            server.terminate()


def test_doctor_reports_each_problem_with_its_fix(monkeypatch, capsys):
    monkeypatch.setattr(doctor, "PACKAGES", ("no_such_package",))
    monkeypatch.setattr(doctor, "uncompiled", lambda: ["roll() in motion.py"])
    monkeypatch.setattr(doctor, "_virtual_pico", lambda: "tested above")
    monkeypatch.setitem(sys.modules, "mujoco", None)
    assert main(["doctor"]) == 1
    install, learning, mujoco = (s for s in capsys.readouterr().out.splitlines() if "PROBLEM" in s)
    assert "Install: no_such_package" in install and "start.py" in install
    assert "uncompiled" in learning and "roll() in motion.py" in learning
    assert "MuJoCo: it does not load" in mujoco and "start.py" in mujoco


def test_doctor_names_the_lessons_that_need_mujoco():
    lessons = sorted(ROOT.glob("notebooks/*.ipynb"))
    using = [p.name.split("_")[0] for p in lessons if b"MujocoTwin" in p.read_bytes()]
    assert tuple(using) == doctor.MUJOCO_LESSONS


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


UNCOMPILABLE = """
import os, sys
from course_cli import warm_up
from course_lib import GridWorld, train
from course_lib.engine import compiler
def refuse(*_, **__):
    raise compiler.CannotCompile("roll() in motion.py")
compiler.compile_kernel, warm_up.SHARES = refuse, [lambda: train(GridWorld(), 1)]
sys.exit(warm_up._work(0, os.getppid()))
"""


@pytest.mark.parametrize(
    "code, why",
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os._exit(9)", "code 9"),
        (UNCOMPILABLE, "roll()"),
    ],
    ids=["raises", "is killed", "runs uncompiled"],
)
def test_install_fails_when_a_worker(code, why, monkeypatch, capsys):
    scripts = ["import time; time.sleep(600)", code]
    monkeypatch.setattr(warm_up, "_command", lambda share: [sys.executable, "-c", scripts[share]])
    before = psutil.Process().children()
    assert warm_up.main() == 1
    assert why in capsys.readouterr().err
    assert set(psutil.Process().children()) <= set(before)


def test_install_fails_when_compiled_code_cannot_be_kept(monkeypatch, tmp_path, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SIM2REAL_CACHE", str(tmp_path / "file/cache"))
    assert warm_up.main() == 1
    assert "Set SIM2REAL_CACHE" in capsys.readouterr().err


def test_a_worker_ends_when_its_parent_is_killed(monkeypatch, tmp_path):
    monkeypatch.setenv("SIM2REAL_CACHE", str(tmp_path))
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        worker = subprocess.Popen([*warm_up._command(0)[:-1], str(parent.pid)])
        parent.kill()
    assert worker.wait() == 1 and not list(tmp_path.glob("*.kernel"))


@pytest.mark.slow
def test_lab_opens_before_compiling_ends_and_leaves_nothing_behind(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder, mine = tmp_path / "course", tmp_path / "settings"
    folder.mkdir()
    (folder / "secrets.py").write_text("WIFI = 'a Pico owner has one of these'")
    env = os.environ | {
        "SIM2REAL_CACHE": str(tmp_path / "cold"),
        "JUPYTER_CONFIG_DIR": str(mine),
        "JUPYTER_TOKEN": "test",
    }
    options = ["--dir", str(folder), "--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    lab = psutil.Popen([sys.executable, "-m", "course_cli.cli", "lab", *options], env=env)

    def get(path):
        while lab.poll() is None:
            with contextlib.suppress(ConnectionError), socket.create_connection(address):
                break
            time.sleep(0.2)
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/{path}?token=test") as answer:
            return json.load(answer)

    address = ("127.0.0.1", port)
    try:
        news = get("lab/api/settings/@jupyterlab/apputils-extension:notification")
        assert news["schema"]["properties"]["fetchNews"]["default"] == "false"
        argv = get("api/kernelspecs")["kernelspecs"]["python3"]["spec"]["argv"]
        assert argv[0] == sys.executable and "--ext=course_lib.cell_order" in argv
        family = lab.children()
        assert sum("course_cli.warm_up" in child.cmdline() for child in family) == 2
    finally:
        lab.terminate()
        lab.wait(60)
    assert not [child for child in family if child.is_running()]
    assert not list(mine.rglob("*.json")) + list(mine.rglob("*.jupyterlab-settings"))
