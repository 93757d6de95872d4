"""The instructor's side. The commands and the configuration are read from the manual."""

from __future__ import annotations

import contextlib
import os
import re
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from tools.try_hub.usage import processes_of

MANUAL = Path(__file__).resolve().parents[2] / "docs/instructors.md"
# All that the trial adds: ports that are free, and a handle by which a script can run a cell.
FOR_THE_TRIAL = """
c.JupyterHub.port, c.JupyterHub.hub_port = {}, {}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{}"
c.Spawner.args.append("--LabApp.expose_app_in_browser=True")
"""


class Instructions(NamedTuple):
    install: str
    add_student: str
    configuration: str


def instructions() -> Instructions:
    section = MANUAL.read_text(encoding="utf-8").split("\n### Set it up\n")[1].split("\n### ")[0]
    return Instructions(*re.findall(r"^```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL))


def _shell(lines: str, **variables: object) -> None:
    env = os.environ | {name: str(value) for name, value in variables.items()}
    subprocess.run(["bash", "-euc", lines], env=env, cwd="/", check=True)


def _free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


@contextlib.contextmanager
def _serving(command: list[str], folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    with (
        (folder / "trial.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        try:
            yield server
        finally:
            server.terminate()


def install(course: Path, hub: Path) -> None:
    _shell(instructions().install, course=course, hub=hub)


@contextlib.contextmanager
def account(hub: Path, name: str) -> Iterator[str]:
    """Yields its password. `useradd` refuses a name that is taken, so only our own is removed."""
    _shell(instructions().add_student, hub=hub, student=name)
    try:
        password = secrets.token_urlsafe()
        subprocess.run(["chpasswd"], input=f"{name}:{password}", text=True, check=True)
        yield password
    finally:
        (hub / "state/students.txt").unlink(missing_ok=True)
        for process in psutil.wait_procs(processes_of(name), timeout=15)[1]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(processes_of(name), timeout=15)
        subprocess.run(["userdel", "--remove", name], check=True)


@contextlib.contextmanager
def git_server(course: Path) -> Iterator[str]:
    """Stands in for the class's repository. Yields its address."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(course, Path(folder, "course"), ignore=shutil.ignore_patterns(".git"))
        commit = "git -c user.name=Trial -c user.email= commit -qm 'Release the course'"
        _shell(f'cd "$folder/course"; git init -qb main; git add .; {commit}', folder=folder)
        (port,) = _free_ports(1)
        programs = subprocess.check_output(["git", "--exec-path"], text=True).strip()
        options = ["--export-all", "--listen=127.0.0.1", f"--port={port}", f"--base-path={folder}"]
        with _serving([f"{programs}/git-daemon", *options], Path(folder)):
            yield f"git://127.0.0.1:{port}/course"


@contextlib.contextmanager
def running(hub: Path) -> Iterator[tuple[str, psutil.Process]]:
    """Yields the hub's address and its process."""
    state, ports = hub / "state", _free_ports(3)
    configuration = instructions().configuration + FOR_THE_TRIAL.format(*ports)
    (state / "jupyterhub_config.py").write_text(configuration)
    (state / "jupyterhub.sqlite").unlink(missing_ok=True)  # of an earlier trial
    url = f"http://127.0.0.1:{ports[0]}"
    with _serving([f"{hub}/bin/jupyterhub"], state) as server:
        while True:
            if server.poll() is not None:
                raise ChildProcessError(f"The hub ended. See {state / 'trial.log'}.")
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{url}/hub/api"):
                break
            time.sleep(0.5)
        yield url, psutil.Process(server.pid)
