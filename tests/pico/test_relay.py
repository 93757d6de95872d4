"""The kernel's half of port="browser", with a few lines of Python in place of the page."""

import os
import queue
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from course_lib import pico
from course_lib.pico import browser, discovery, relay

posix = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")


class Page:
    """It answers on a thread, as a subshell does. No board is behind it."""

    def __init__(self):
        self.board, self.told, self.sent, self.answers = discovery.boards.browser, [], 0, True
        self.hub, self.board._button = self.board.relay, SimpleNamespace(send=self.receive)
        self.typed, self.subshell = queue.SimpleQueue(), ThreadPoolExecutor(1)

    def receive(self, message, buffers):
        self.told.append(message)
        if buffers:
            self.typed.put(buffers[0])
        if message["kind"] == "ping" and self.answers:
            self.subshell.submit(self.pong, message["link"])

    def pong(self, link):
        self.sent += 1
        self.hub.receive({"kind": "pong", "link": link, "n": self.sent})

    def say(self, **message):
        self.subshell.submit(self.hub.receive, message).result()


@pytest.fixture
def page(monkeypatch):
    monkeypatch.setattr(discovery, "boards", discovery.Boards())
    page = Page()
    page.say(kind="opened", link="first")
    yield page
    page.hub.link.end("button")
    page.subshell.shutdown()
    page.hub.port.close()


def call(page):
    return page.board.call("result(1)", 300)


@posix
def test_the_port_is_its_owners_alone(page):
    about = os.stat(page.hub.port.name)
    assert about.st_uid == os.getuid() and stat.S_IMODE(about.st_mode) & 0o077 == 0


@posix
def test_tests_and_graded_runs_never_reach_it(page, naive, monkeypatch, capsys):
    assert discovery.boards.find(None).virtual
    with pytest.raises(pico.PicoError, match="No Pico"):
        discovery.boards.find("usb")
    with pytest.raises(pico.PicoError, match="only reach a virtual Pico"):
        pico.push(naive, "browser")
    with pytest.raises(pico.PicoError, match="only reach a virtual Pico"):
        pico.stop(page.hub.port.name)
    pico.connect()
    assert "only reach a virtual Pico" in capsys.readouterr().out and page.typed.empty()


def test_a_page_that_does_not_answer_gets_no_bytes(page, monkeypatch):
    monkeypatch.setattr(relay, "ANSWER_S", 0.1)
    page.answers = False
    with pytest.raises(pico.PicoError, match="lost touch.*Press Connect"):
        call(page)
    assert page.typed.empty() and not page.hub.connected


@pytest.mark.parametrize(
    "message, words",
    [
        (None, "lost touch"),
        ({"kind": "bytes", "link": "first", "n": 10**6}, "bytes were lost"),
        ({"kind": "closed", "link": "first", "why": "page"}, "closed or reloaded"),
        ({"kind": "opened", "link": "second"}, "Another tab"),
    ],
)
def test_a_call_ends_with_its_link_and_the_page_is_told_to_stop(page, monkeypatch, message, words):
    monkeypatch.setattr(relay, "ANSWER_S", 100)
    monkeypatch.setattr(relay, "SILENCE_S", 100 if message else 3)

    def spoil():
        page.typed.get()
        page.answers = False
        if message:
            page.say(**message)

    threading.Thread(target=spoil, daemon=True).start()
    with pytest.raises(pico.PicoError, match=words):
        call(page)
    last = [told for told in page.told if told["link"] == "first"][-1]
    assert (last["kind"], last["busy"]) == ("close", True)


def test_after_a_reload_no_call_falls_back_to_the_virtual_pico(page, monkeypatch):
    monkeypatch.setattr(discovery, "virtual_only", lambda: False)
    monkeypatch.setattr(discovery, "attached", list)
    monkeypatch.setattr(discovery, "in_boot_mode", bool)
    page.say(kind="closed", link="first", why="page")
    with pytest.raises(pico.PicoError, match="reloaded. Press Connect"):
        pico.fetch_log()
    page.answers = False
    page.say(kind="opened", link="second")
    assert discovery.boards.find(None) is page.board
    page.say(kind="closed", link="second", why="button")
    assert discovery.boards.find(None).virtual


def test_without_subshells_a_call_is_refused_and_does_not_wait(page):
    page.answers = False
    page.hub.receive({"kind": "opened", "link": "on the cell's own thread"})
    with pytest.raises(pico.PicoError, match="needs ipykernel 7"):
        call(page)
    assert page.hub.connected


@pytest.fixture
def no_relay(monkeypatch, tmp_path):
    monkeypatch.setattr(discovery, "virtual_only", lambda: False)
    monkeypatch.setattr(discovery, "boards", discovery.Boards())
    monkeypatch.chdir(tmp_path)


def test_outside_a_notebook_it_says_so(no_relay, naive):
    for attempt in (pico.connect, lambda: pico.push(naive, "browser")):
        with pytest.raises(pico.PicoError, match="from a notebook"):
            attempt()


def test_an_old_kernel_gets_a_zip_and_nobodys_file_is_lost(no_relay, naive, monkeypatch, tmp_path):
    monkeypatch.setattr(browser, "in_notebook", lambda: True)
    monkeypatch.setattr(browser, "shell", lambda: SimpleNamespace(kernel=None))
    (tmp_path / "pico_files.zip").write_text("mine")
    for _ in range(2):
        pushed = pico.push(naive, "browser")
    assert pushed.virtual and "Not pushed" in pushed.headline and "ipykernel 7" in pushed.headline
    assert sorted(os.listdir()) == ["pico_files.zip", "pico_files.zip.saved1"]
    assert (tmp_path / "pico_files.zip.saved1").read_text() == "mine"


def test_a_zip_holds_what_a_folder_would(naive, tmp_path):
    folder = tmp_path / "board"
    pico.push(naive, to_folder=folder, board="l298n")
    pushed = pico.push(naive, to_folder=tmp_path / "a&b.zip", board="l298n")
    files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}
    with zipfile.ZipFile(tmp_path / "a&b.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == files
    assert "a&amp;b.zip" in pushed._repr_html_() and "a&b.zip" not in pushed._repr_html_()


@pytest.mark.parametrize("content", [b"", b"$name'\"\\", bytes(range(256)) * 33], ids=len)
def test_a_file_written_in_pieces_is_whole(page, content, tmp_path):
    (path := tmp_path / "file").write_text("left from before")
    for step in page.board.copying(str(path), content):
        exec(step.code, {})
    assert path.read_bytes() == content
