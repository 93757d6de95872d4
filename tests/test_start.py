"""start.py. Every package index here is a server of the test's own."""

import functools
import http.server
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest

import start
from tools import wheels


@pytest.mark.parametrize(
    "system, machine, minor, bits, message",
    [
        ("macosx-10.15-universal2", "x86_64", 14, 64, "Intel Mac. Get Python 3.11 to 3.13"),
        ("macosx-10.15-universal2", "x86_64", 13, 64, ""),
        ("macosx-10.15-universal2", "arm64", 15, 64, ""),
        ("win-arm64", "ARM64", 11, 64, "Windows on Arm. Get Python 3.12 to 3.14"),
        ("win-amd64", "ARM64", 11, 64, ""),
        ("win32", "AMD64", 12, 32, "32-bit"),
        ("linux-x86_64", "x86_64", 16, 64, "Get Python 3.11 to 3.15"),
    ],
)
def test_a_python_without_numba_is_told_which_to_get(system, machine, minor, bits, message):
    why = start.why_unsupported(system, machine, minor, bits)
    assert message in why and bool(why) == bool(message)


def test_each_platform_asks_for_versions_that_have_a_wheel_there():
    def allows(platform, name, version):
        wanted = wheels.requirements(wheels.PLATFORMS[platform], 15)
        ranges = [each.specifier for each in wanted if each.name == name]
        return bool(ranges) and all(version in each for each in ranges)

    with_mujoco = {name for name in wheels.PLATFORMS if allows(name, "mujoco", "3.10.0")}
    assert with_mujoco == set(wheels.PLATFORMS) - {"windows-arm"}
    assert not allows("mac-intel", "mujoco", "3.11.0") and allows("mac", "mujoco", "3.11.0")
    assert allows("mac-intel", "numba", "0.62.1") and not allows("mac-intel", "numba", "0.63.0")


@pytest.mark.parametrize(
    "errors, cause",
    [
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [WinError 5] Access is denied: 'numpy.pyd'", "in use"),
        ("connection broken by 'SSLError([SSL: CERTIFICATE_VERIFY_FAILED])'", "certificate"),
        ("No matching distribution found for numba<0.69,>=0.62.1", "no ready-built numba for"),
        ("Something {new}", "message above"),
    ],
)
def test_a_failed_install_blames_the_network_only_when_it_is_at_fault(errors, cause):
    assert cause in (why := start.why_pip_failed(errors)) and "Check your network" not in why


@pytest.mark.parametrize(
    "words, tier",
    [
        ("", "not slow"),
        ("tests/pico -x", "not slow"),
        ("--slow", "slow"),
        ("tests/test_cli.py --slow", "slow"),
        ("tests/test_cli.py", None),
        ("-x tests/test_cli.py::test_a[b.c]", None),
        ("--ignore tests/test_cli.py --deselect=tests/test_docs.py", "not slow"),
    ],
)
def test_a_named_test_runs_whatever_its_tier(words, tier):
    options = start.pytest_options(words.split())
    assert (options[options.index("-m") + 1] if "-m" in options else None) == tier
    assert set(words.split()) - set(options) <= {"--slow"} and "--slow" not in options


class Installer:
    """Stands in for venv, uv and pip, and lists what start.py asks of them."""

    def __init__(self, monkeypatch, folder):
        self.asked, self.offline = [], False
        (folder / "pyproject.toml").write_text("first")
        monkeypatch.setattr(start, "ROOT", folder)
        monkeypatch.setattr(start, "STAMP", folder / "stamp")
        monkeypatch.setattr(start, "works", lambda *_: start.STAMP.exists())
        monkeypatch.setattr(start, "make_venv", self.make_venv)
        monkeypatch.setattr(start, "install_packages", self.install_packages)
        monkeypatch.setattr(start, "run", lambda *_: 0)
        monkeypatch.chdir(folder)
        (folder / "tests").mkdir()

    def make_venv(self):
        self.asked.append("new")
        start.STAMP.write_text(start.NEW)

    def install_packages(self, extras, afresh):
        self.asked += ["afresh" if afresh else "add", *sorted(extras)]
        if self.offline:
            sys.exit("offline")

    def __call__(self, *words, offline=False):
        self.asked, self.offline = [], offline
        try:
            start.main(list(words))
        except SystemExit:
            self.asked.append("failed")
        return " ".join(self.asked)


def test_only_the_tests_get_their_tools_and_a_working_install_is_kept(monkeypatch, tmp_path):
    asks = Installer(monkeypatch, tmp_path)
    assert asks(offline=True) == "new afresh failed"
    assert asks() == "new afresh"
    assert asks("doctor") == asks("install") == ""
    assert asks("test", offline=True) == "add site test failed"
    assert asks(offline=True) == ""
    assert asks("test") == "afresh site test"
    assert asks() == asks("test", "--slow") == ""
    assert asks("install", "lint") == "add lint site test"
    assert asks("install", "lnit") == "failed"
    (tmp_path / "pyproject.toml").write_text("second")
    assert asks(offline=True) == "afresh lint site test failed"
    assert asks() == "afresh lint site test"
    assert asks("update") == "add lint site test update"


def test_start_passes_on_a_failure_to_compile(monkeypatch, tmp_path):
    Installer(monkeypatch, tmp_path)
    monkeypatch.setattr(start, "run", lambda module, *_: int(module == "course_cli.warm_up"))
    assert start.main(["install"]) == start.main(["test"]) == 1


class Mirror(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith("/down"):  # there it hangs up
            super().do_GET()


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The address of a server of `tmp_path`. pip has none of the user's settings."""
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    handler = functools.partial(Mirror, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def publish(folder, name, version):
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        wheel.writestr(f"{name}-{version}.dist-info/METADATA", about)


def test_uv_looks_where_pip_is_set_to_look(mirror, tmp_path, monkeypatch):
    pytest.importorskip("uv", reason="needs uv, which start.py installs")
    for folder, name, version in [
        ("main/a", "a", 2),
        ("extra/a", "a", 1),
        ("extra/b", "b", 1),
        ("extra/b", "b", 2),
        ("links", "c", 1),
    ]:
        publish(tmp_path / folder, name, version)
    (tmp_path / "limits.txt").write_text("b<2")
    monkeypatch.setenv("PIP_QUIET", "1")
    monkeypatch.setenv("PIP_INDEX_URL", f"{mirror}/main")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{mirror}/extra")
    monkeypatch.setenv("PIP_FIND_LINKS", f"{tmp_path / 'links'} {tmp_path / 'gone'}")
    monkeypatch.setenv("PIP_CONSTRAINT", str(tmp_path / "limits.txt"))
    options, env = start.uv_as_pip(Path(sys.executable))
    assert env["UV_DEFAULT_INDEX"] == f"{mirror}/main"
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--no-annotate", "--no-header"]
    chosen = subprocess.check_output([*command, *options], input="a\nb\nc", env=env, text=True)
    assert chosen.split() == ["a==2", "b==1", "c==1"]


@pytest.mark.slow
def test_a_failed_install_names_its_cause_and_starts_over_next_time(mirror, tmp_path, monkeypatch):
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(start.ROOT / name, tmp_path)
    monkeypatch.setenv("PIP_RETRIES", "1")
    for index, cause in [("down", "could not reach"), ("empty", "no ready-built hatchling")]:
        monkeypatch.setenv("PIP_INDEX_URL", f"{mirror}/{index}")
        command = [sys.executable, str(tmp_path / "start.py"), "install"]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 1 and cause in result.stderr.splitlines()[-1]
        (tmp_path / ".venv/half-written").touch(exist_ok=False)
