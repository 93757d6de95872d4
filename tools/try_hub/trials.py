"""What each student does. Every trial yields its claims, with whether they held."""

from __future__ import annotations

import contextlib
import os
import pwd
import secrets
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import expect

from course_lib.pico.virtual_pico import VirtualPico
from tests.browser.lab import run
from tests.browser.web_serial import Cable
from tools.try_hub.student import PATIENCE_MS, Student
from tools.try_hub.usage import processes_of

Claims = Iterator[tuple[str, bool]]

TRAIN = """
import getpass, os, pathlib, time
from numba.core import event
event.register("numba:compile", compiles := event.RecordingListener())
from course_lib import *
from course_lib import engine
table = train(GridWorld(sensor_noise=0.1))
evaluate(train(Twin(), 100), Twin(), 20)
getpass.getuser(), evaluate(table, GridWorld()).success_rate
"""
PUSH = """
pushed = pico.push(table, port={port!r}, board="burgerbot")
str(pushed)
"""
ASK = """
state = (*GridWorld().maze.start, "east", "far")
pico.ask(state, "browser"), table.action(state)
"""
KERNEL_OVER_TCP = """
from jupyter_client.manager import start_new_kernel
manager, client = start_new_kernel()
manager.iopub_port
"""
PRINT_THERE = """client.execute("print({!r})", reply=True)["content"]["status"]"""
CAN = """
def can(action, *arguments):
    try:
        action(*arguments)
    except PermissionError:
        return False
    return True
"""
ALTER_THE_CACHE = """
cache = pathlib.Path(os.environ["SIM2REAL_CACHE"])
kernel = next(cache.glob("*.kernel"))
tries = [(cache / "new").touch], [open, kernel, "r+b"], [kernel.rename, cache / "moved"]
[can(*each) for each in (*tries, [cache.rename, cache.with_name("moved")])]
"""
OPEN = """
import socket
def reach(path):
    if path.endswith(tuple(f"-ipc-{{n}}" for n in range(10))):
        socket.socket(socket.AF_UNIX).connect(path)
    else:
        os.close(os.open(path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK))
[path for path in {paths!r} if can(reach, path)]
"""
# Whatever a kernel prints is published to every client that subscribes, with no password.
SUBSCRIBE = """
import zmq
listener = zmq.Context.instance().socket(zmq.SUB)
listener.subscribe(b"")
for port in {ports!r}:
    listener.connect(f"tcp://127.0.0.1:{{port}}")
time.sleep(3)
"""
HEARD = """
heard = b""
while listener.poll(1000):
    heard += b"".join(listener.recv_multipart())
listener.close(0)
{word!r}.encode() in heard
"""
LIST_FILES = """
import requests
token = {{"Authorization": "token " + os.environ["JUPYTERHUB_API_TOKEN"]}}
url = "http://127.0.0.1:{port}/user/{name}/api/contents"
[requests.get(url, headers=each, allow_redirects=False).status_code for each in ({{}}, token)]
"""


def work(student: Student) -> Claims:
    user, success = student.ask(TRAIN)
    yield "the kernel runs as this user", user == student.name
    yield "a table trains", success > 0.9
    pushed = student.ask(PUSH.format(port="virtual"))
    yield "it is pushed to a virtual Pico on MicroPython", "on MicroPython" in pushed
    yield "the virtual Pico drives it", bool(student.ask('pico.run("virtual").ending'))


def through_the_browser(student: Student, stack: contextlib.ExitStack) -> Claims:
    """The board on the student's laptop is a virtual Pico that only their page is wired to."""
    board = stack.enter_context(VirtualPico())
    with contextlib.closing(Cable(board)) as cable:
        cable.fit(student.page)
        run(student.page, "pico.connect()").get_by_role("button", name="Connect").click()
        expect(student.page.get_by_text("Connected. Keep").first).to_be_visible(timeout=PATIENCE_MS)
        pushed = student.ask(PUSH.format(port="browser"))
        yield "it is pushed through the browser", "on your browser's USB port" in pushed
        asked, trained = student.ask(ASK)
        yield "the board on the laptop answers as the table does", asked == trained
        yield "its answer came over this student's cable", b"raw REPL" in cable.said


def shared_cache(student: Student) -> Claims:
    compiled, slow = student.ask("len(compiles.buffer), engine.uncompiled()")
    yield "Numba compiled nothing, and nothing ran uncompiled", not compiled and not slow
    yield "the cache cannot be altered", not any(student.ask(CAN + ALTER_THE_CACHE))


def _opened_by(name: str) -> tuple[list[str], dict[int, bool]]:
    """A user's terminals, sockets and files, and their TCP ports with whether each serves HTTP."""
    paths, ports = {pwd.getpwnam(name).pw_dir}, {}
    for process in processes_of(name):
        command = process.cmdline()
        paths.add(f"/proc/{process.pid}/environ")
        paths.update(word for word in command if word.endswith(("/flash", ".json")))
        for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                if (target := os.readlink(descriptor)).removeprefix("/dev/pts/").isdigit():
                    paths.add(target)
        paths.update(each.laddr for each in process.net_connections("unix") if each.laddr)
        for each in process.net_connections("tcp"):
            if each.status == "LISTEN":
                ports[each.laddr.port] = "jupyterhub-singleuser" in " ".join(command)
    return sorted(paths), ports


def _overhears(student: Student, other: Student, ports: list[int], say: str) -> bool:
    word = secrets.token_hex(8)
    student.ask(SUBSCRIBE.format(ports=ports))
    other.ask(say.format(word))
    return bool(student.ask(HEARD.format(word=word)))


def kept_apart(student: Student, other: Student) -> Claims:
    """It tries only what the other student has opened, who shows that each way in is real."""
    paths, ports = _opened_by(other.name)
    boards = [path for path in paths if path.startswith("/dev/pts/")]
    yield "the other has two boards' ports, virtual and browser", len(boards) == 2
    opening = CAN + OPEN.format(paths=paths)
    yield f"the other can open their {len(paths)} ports and files", other.ask(opening) == paths
    yield "this user can open none of them", student.ask(opening) == []

    (server,) = (port for port, is_http in ports.items() if is_http)
    listing = LIST_FILES.format(port=server, name=other.name)
    yield "the other's server answers its owner", other.ask(listing)[1] == 200
    yield "it refuses this user, with or without a token", set(student.ask(listing)) <= {302, 403}
    visit = student.page.request.get(f"{student.hub_url}/user/{other.name}/lab")
    yield "the hub refuses this user's browser", visit.status in (403, 404)

    heard = _overhears(student, other, [port for port in ports if port != server], "{!r}")
    yield "what the other prints cannot be overheard", not heard
    heard = _overhears(student, other, [other.ask(KERNEL_OVER_TCP)], PRINT_THERE)
    yield "it could be, from a kernel with Jupyter's default transport", heard
    other.ask("manager.shutdown_kernel(now=True)")
