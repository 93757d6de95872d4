"""port="browser" in one JupyterLab, with Web Serial bridged to a virtual Pico and nothing else."""

import contextlib
import json
import re
import zipfile
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from course_lib import Event, GridWorld, Robot, train
from course_lib.pico.board_files import code_files
from course_lib.pico.simulation import scene
from course_lib.worlds.maze import CLASSIC
from tests.browser.lab import jupyter_lab, needs_chromium, run, wait_until_idle, write_notebook
from tests.browser.web_serial import Cable
from tests.pico.faulty_pico import VirtualPico
from tests.pico.helpers import drives, motors_on, until

pytestmark = [needs_chromium, pytest.mark.slow]
expect.set_options(timeout=120_000)
# The one place where a kernel under test may reach a "real" board. It still sees no USB device.
OPT_OUT = """
from course_lib import *
from course_lib.pico import discovery, relay
discovery.attached, discovery.in_boot_mode = list, bool
discovery.virtual_only = lambda: False
relay.ANSWER_S = relay.SILENCE_S = 100  # the machine may be busy
table = train(GridWorld())
"""
DRIVE = """
try:
    said = pico.run("browser", move=True).ending
except BaseException as error:
    said = str(error)
print(said)
"""
# Keeps the page's newest 100 s timer while it is armed, so that a test can let it run out.
HOLD_THE_WATCHDOG = """() => {
  const {setTimeout: set, clearTimeout: clear} = window;
  let armed;
  window.setTimeout = (action, ms, ...rest) => {
    const id = set(action, ms, ...rest);
    if (ms == 100000) armed = {id, action};
    return id;
  };
  window.clearTimeout = id => { if (armed?.id == id) armed = null; clear(id); };
  window.watchdog = () => armed.action();
}"""
PUSH = 'pico.push(table, port="browser", board="burgerbot")'
LAST_ENDING = 'print(pico.fetch_log("browser")[-1].ending)'


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    write_notebook(folder / "try.ipynb", "", "", "")
    with (
        VirtualPico() as board,
        contextlib.closing(Cable(board)) as cable,
        jupyter_lab(folder, "try.ipynb", (1366, 768)) as page,
    ):
        cable.fit(page)
        run(page, OPT_OUT)
        yield SimpleNamespace(page=page, board=board, cable=cable, pushed=False)


def printed(page, code):
    output = run(page, code, 1)
    expect(output).to_contain_text(re.compile(r"\S"))  # it can be drawn after the cell has ended
    return output.inner_text().strip()


def connect(page):
    button = run(page, "pico.connect()").locator("button")
    if button.inner_text() == "Connect":
        button.click()
    expect(page.get_by_text("Connected. Keep").first).to_be_visible()


def disconnect(page):
    button = run(page, "pico.connect()").locator("button")
    if button.inner_text() == "Disconnect":
        button.click()
    until(lambda: printed(page, "print(discovery.boards.connected_in_browser)") == "False")


def place(lab, pace):
    lab.board.control("place", scene(Robot(), Event(), CLASSIC, "goal", 0, 0))
    lab.board.control("pace", pace)


@pytest.fixture
def page(lab):
    """Connected to a board that has the firmware."""
    connect(lab.page)
    if not lab.pushed:
        assert "Pushed to" in printed(lab.page, PUSH)
        lab.pushed = True
    return lab.page


def ends_as(lab, ending):
    until(lambda: f"{ending}\r\n".encode() in lab.cable.said)
    assert not motors_on(lab.board)


def start_driving(lab):
    lab.cable.said.clear()
    place(lab, 0.25)  # slowly, so that the run is far from over whatever the load
    output = run(lab.page, DRIVE, 2, wait=False)
    until(lambda: motors_on(lab.board))
    return output


def test_a_push_waits_for_connect_and_is_verified(lab):
    page = lab.page
    disconnect(page)
    output = run(page, PUSH, 1, wait=False)
    expect(output).to_contain_text("Waiting for you to press Connect")
    page.evaluate("window.portIsBusy = true")
    output.get_by_role("button", name="Connect").click()
    expect(output).to_contain_text("Close Thonny")
    page.evaluate("window.portIsBusy = false")
    output.get_by_role("button", name="Connect").press("Enter")
    expect(output).to_contain_text("on your browser's USB port", timeout=600_000)
    expect(output).to_contain_text("same action as the notebook in all")
    expect(output).not_to_contain_text("Waiting for you")
    lab.pushed = True
    state = (*CLASSIC.start, "east", "far")
    answer = printed(page, f'print(pico.ask({state}, "browser"))')
    assert answer == train(GridWorld()).action(state)


def test_it_moves_only_when_asked_and_keeps_a_log(lab, page):
    place(lab, 0)
    for call in ('run("browser")', "run()", 'calibrate("usb")'):
        assert "pass move=True" in printed(page, f"pico.{call}")
    assert drives(lab.board) == []
    assert printed(page, DRIVE) == printed(page, LAST_ENDING) == "arrived"
    assert drives(lab.board) and not motors_on(lab.board)


def test_the_push_button_reaches_it(page):
    panel = run(page, "panel = views.TrainingPanel(GridWorld(sensor_noise=0.1))\npanel", 2)
    panel.locator(".jupyter-button", has_text="Push").click()
    expect(panel).to_contain_text("on your browser's USB port", timeout=600_000)
    expect(panel).to_contain_text("same action as the table below")
    run(page, "panel.close()", 2)


def test_interrupting_the_cell_stops_the_robot(lab, page):
    output = start_driving(lab)
    page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(output).to_contain_text("The robot has stopped")
    assert not motors_on(lab.board)


def test_after_a_pulled_cable_the_cell_warns_and_the_run_finishes(lab, page):
    output = start_driving(lab)
    lab.cable.pull()
    expect(output).to_contain_text("Check the cable")
    expect(output).to_contain_text("may still be moving")
    expect(page.get_by_text("The board was unplugged").first).to_be_visible()
    lab.board.control("pace", 0)
    ends_as(lab, "arrived")
    connect(page)
    assert printed(page, LAST_ENDING) == "arrived"


def test_the_page_stops_the_robot_when_the_kernel_falls_silent(lab, page):
    page.evaluate(HOLD_THE_WATCHDOG)
    output = start_driving(lab)
    page.evaluate("watchdog()")
    ends_as(lab, "interrupted")
    expect(output).to_contain_text("may still be moving")
    expect(page.get_by_text("The kernel stopped answering").first).to_be_visible()


def test_closing_the_tab_stops_the_robot_and_a_new_tab_carries_on(lab, page):
    start_driving(lab)
    token = page.evaluate("jupyterapp.serviceManager.serverSettings.token")
    url, browser = f"{page.url}?token={token}", page.context.browser
    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_event("close"):
        page.close(run_before_unload=True)
    lab.page = page = browser.new_page()
    page.set_default_timeout(300_000)
    page.goto(url)
    wait_until_idle(page)
    lab.cable.fit(page)
    ends_as(lab, "interrupted")
    assert "may still be moving" in printed(page, "print(said)")
    assert "Press Connect" in printed(page, "pico.fetch_log()")
    connect(page)
    assert printed(page, LAST_ENDING) == "interrupted"


def test_without_web_serial_it_says_so_and_offers_a_zip(lab):
    page = lab.page
    disconnect(page)
    page.evaluate("Object.defineProperty(navigator, 'serial', {value: undefined})")
    try:
        output = run(page, 'pico.push(table, port="browser", board="l298n")', 1)
        expect(output).to_contain_text("Not pushed. This browser has no Web Serial")
        expect(output.get_by_role("button", name="Connect")).to_be_disabled()
        with page.expect_download() as download:
            output.get_by_role("link", name="Download pico_files.zip").click()
        assert "PicoError: This browser has no Web Serial" in printed(page, LAST_ENDING)
    finally:
        lab.cable.fit(page)
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist() == [*code_files(), "q_table.json"]
        assert json.loads(archive.read("q_table.json"))["board"] == "l298n"
