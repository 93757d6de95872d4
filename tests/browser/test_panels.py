"""Panels and errors as a learner meets them. One JupyterLab serves all of these."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.lab import (
    drag,
    jupyter_lab,
    needs_chromium,
    run,
    wait_until_idle,
    write_notebook,
)

pytestmark = needs_chromium
expect.set_options(timeout=120_000)
TRAINING = "panel = views.TrainingPanel(GridWorld(sensor_noise=0.1, heading_noise=0.05))\npanel"
MISMATCHES = """
from course_lib.pico import on_board, scripts, transport, virtual_pico
lines = transport.stream(virtual_pico.shared().port, [transport.Exec(scripts.script(on_board.verify))])
board = "".join(transport.results(lines)[1:])
print(sum(int(a) != b for a, b in zip(board, panel.table.values.argmax(axis=1), strict=True)))
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    write_notebook(folder / "try.ipynb", "", "")
    with jupyter_lab(folder, "try.ipynb", (1366, 768)) as page:
        page.evaluate("jupyterapp.shell.expandLeft()")
        yield page


@pytest.fixture
def page(lab):
    run(lab, "from course_lib import *")
    run(lab, "pass", 1)
    return lab


def click(panel, name):
    panel.get_by_role("button", name=name).click()


def printed(page, code):
    output = run(page, code, 1)
    expect(output).not_to_be_empty()
    return output.inner_text().strip()


def test_an_untouched_panel_keeps_its_table(page):
    panel = run(page, TRAINING.replace("\npanel", "\nfirst = panel.table\npanel"))
    click(panel, "Learning settings")
    expect(panel.get_by_text("Discount, gamma")).to_be_visible()
    assert printed(page, "print(panel.table is first, panel.values['gamma'])") == "True 0.9"


def test_push_says_which_table_went(page):
    panel = run(page, TRAINING)
    click(panel, "Push")
    expect(panel).to_contain_text("Sent the table of sensor noise 10%, heading noise 5%")
    expect(panel).to_contain_text("same action as the table below")
    assert printed(page, MISMATCHES) == "0"
    drag(page, "Sensor noise", 0.5)
    expect(panel).to_contain_text("The table below is a different one")
    expect(panel).to_contain_text("Sent the table of sensor noise 10%")
    assert printed(page, MISMATCHES) != "0"
    run(page, "pico.push(panel.table)", 1)
    expect(panel).to_contain_text("same action as the table below")
    run(page, "pico.push(train(GridWorld()))", 1)
    expect(panel).to_contain_text("A later push has replaced")
    expect(panel).to_contain_text("The table below is a different one")


@pytest.mark.slow
def test_push_during_train_sends_the_finished_table_and_a_cell_waits_its_turn(page):
    panel = run(page, TRAINING.replace("0.1,", "0.2,"))
    panel.locator("select").select_option("slow")
    click(panel, "Train")
    expect(panel).to_contain_text(re.compile(r"after (15|30|45|60|75|90|1\d\d) episodes"))
    click(panel, "Push")
    asked = printed(page, "print(pico.ask((0, 0, 'east', 'medium')))")
    assert asked in ("forward", "turn_left", "turn_right", "stop")
    expect(panel).to_contain_text(
        "sensor noise 20%, heading noise 5%, near 45 cm, medium 95 cm, 600"
    )
    expect(panel).to_contain_text("same action as the table below")
    assert printed(page, MISMATCHES) == "0"


@pytest.mark.parametrize("code", [TRAINING, "views.RoomPanel()", "views.TablePanel(QTable())"])
@pytest.mark.slow
def test_running_a_panel_again_leaks_no_widgets(page, code):
    counts = set()
    for _ in range(3):
        expect(run(page, code).locator(".s2r-panel svg")).to_be_visible()
        counts.add(printed(page, "import ipywidgets\nprint(len(ipywidgets.widget._instances))"))
    assert len(counts) == 1 and counts.pop().isdigit()


@pytest.mark.slow
def test_interrupting_a_live_run_says_that_the_robot_has_stopped(page):
    run(page, "pico.push(train(GridWorld()))")
    output = run(page, "pico.run(watch=True, pace=0.2)", wait=False)
    expect(output).to_contain_text("; running")
    page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(output).to_contain_text("Interrupted. The robot has stopped")
    expect(output).to_contain_text("; interrupted")
    assert "running" not in output.text_content() and "Traceback" not in output.text_content()


@pytest.mark.slow
def test_stop_keeps_the_bench_scores_by_table_and_delay(page):
    code = """
from course_lib.lessons.bench_panel import BenchPanel
from course_lib.lessons.road import RoadWorld
BenchPanel({"blank": QTable(RoadWorld())})"""
    panel = run(page, code)
    click(panel, "Play")
    expect(panel).to_contain_text(re.compile(r"blank, 0 ms: \d"))
    drag(page, "Added delay", 1)
    expect(panel).to_contain_text(re.compile(r"blank, 160 ms: \d"))
    click(panel, "Stop")
    expect(panel).to_contain_text("The port is free")
    expect(panel).to_contain_text(re.compile(r"blank, 0 ms: \d.*blank, 160 ms: \d"))


def test_tracks_are_long_and_in_line_and_a_typed_percentage_is_taken(page):
    panel = run(page, TRAINING)
    click(panel, "Learning settings")
    expect(panel.get_by_text("Discount, gamma")).to_be_visible()
    tracks = [track.bounding_box() for track in panel.locator(".noUi-base").all()]
    assert min(track["width"] for track in tracks) > 200
    assert len(tracks) == 9 and len({round(track["x"]) for track in tracks}) == 2
    expect(panel.locator("button.mod-primary")).to_have_text("Train")
    for typed, share in (("20", "0.2"), ("7%", "0.07")):
        panel.locator(".widget-readout").first.fill(typed)
        page.keyboard.press("Enter")
        expect(panel.locator(".widget-readout").first).to_have_text(typed.rstrip("%"))
        assert printed(page, "print(panel.values['sensor_noise'])") == share


def test_a_panel_works_from_the_keyboard(page):
    panel = run(page, TRAINING)
    panel.locator(".noUi-handle").first.focus()
    expect(page.get_by_role("slider", name="Sensor noise")).to_be_focused()
    stop = panel.get_by_role("button", name="Stop")
    for _ in range(9):
        page.keyboard.press("Tab")
    expect(stop).to_be_focused()
    page.keyboard.press("Enter")
    expect(panel).to_contain_text("Stopped.")
    panel.get_by_title("row 0, column 1").focus()
    page.keyboard.press("Space")
    expect(panel).to_contain_text("Row 0, column 1: its Q-values")
    panel.locator(
        ".noUi-handle"
    ).first.focus()  # last, since a move that is still on its way clears "Stopped."
    for key, shown in (("ArrowRight", "11"), ("ArrowUp", "12"), ("ArrowDown", "11")):
        page.keyboard.press(key)
        expect(panel.locator(".widget-readout").first).to_have_text(shown)
    for _ in range(19):  # faster than the kernel answers
        page.keyboard.press("ArrowUp")
    expect(panel.locator(".widget-readout").first).to_have_text("30")


def test_clicking_a_cell_of_the_picture_shows_its_states(page):
    panel = run(page, TRAINING)
    goal = panel.locator("text", has_text=re.compile("^G$")).first
    goal.scroll_into_view_if_needed()
    box = goal.bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*middle)
    expect(panel).to_contain_text("Row 6, column 6: its Q-values")
    page.mouse.click(*middle)
    expect(panel).to_contain_text("One test run")


def test_pictures_have_alt_text_name_every_outcome_and_follow_the_theme(page):
    code = "runs = replay(train(GridWorld()), Twin(calibration='measured'), 5)\n"
    still = run(page, code + "views.show_trails(runs, 'Five')", 1).locator("img")
    expect(still).to_have_attribute("alt", "Five: 0 succeeded, 0 crashed, 5 unknown state")
    live = run(page, TRAINING).locator(".s2r-panel svg")

    def paper(picture):
        return Image.open(io.BytesIO(picture.screenshot())).convert("L").getpixel((3, 3))

    for theme, shade in (("Dark", 17), ("Light", 255)):
        change = "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})"
        page.evaluate(change, f"JupyterLab {theme}")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        assert [paper(still), paper(live)] == pytest.approx([shade, shade], abs=3)


def test_a_chart_shows_once_with_alt_text_with_or_without_pyplot(page):
    chart = "views.bar_chart({'mine': 40}, title='Score')"
    for before in ("", "import matplotlib.pyplot as plt\nplt.close(plt.figure())\n"):
        expect(run(page, before + chart).locator("img")).to_have_attribute("alt", "Score: mine 40")


def test_a_slip_is_two_lines_and_our_own_fault_keeps_its_traceback(page):
    assert printed(page, "x = 1\nGridWorld(sensor_nois=0.1)").splitlines() == [
        "InputError: GridWorld has no argument 'sensor_nois'. Did you mean 'sensor_noise'?",
        "In line 2: GridWorld(sensor_nois=0.1)",
    ]
    broken = "picture = views.Picture(9, 9, items=[None])\npicture.svg()"
    assert re.search(r"Traceback.*course_lib.views", printed(page, broken), re.DOTALL)


def test_a_room_is_clicked_together_outlives_its_cell_and_is_saved(page):
    code = 'views.RoomPanel("mine.txt", Kit.preset("2wd"))'
    panel = run(page, code)

    def paint(brush, cell, becomes):
        panel.get_by_role("button", name=brush, exact=True).click()
        panel.get_by_title(f"{cell}:").click()
        panel.get_by_title(f"{cell}: {becomes}").wait_for()

    paint("furniture", "row 2, column 1", "furniture")
    paint("post", "row 1, column 4", "post")
    paint("floor", "row 1, column 4", "floor")
    paint("start", "row 1, column 0", "start")
    letters = panel.locator("button[title^=row]").filter(has_text=re.compile(r"\S"))
    expect(letters).to_have_text(["S", "F", "G"])
    run(page, code)
    expect(panel).to_contain_text("the drawing that you had not yet saved")
    expect(letters).to_have_text(["S", "F", "G"])
    click(panel, "Save")
    expect(panel).to_contain_text("Saved.")
    assert printed(page, "print(*Maze.load('mine.txt').rows[:3])") == "....... S...... .F....."


def test_a_progress_bar_shows_while_it_works_and_leaves_nothing_to_save(page):
    code = "import time\nfor _ in progress(range(10**4), 'Waiting'):\n    time.sleep(0.1)"
    output = run(page, code, wait=False)
    expect(output).to_contain_text(re.compile(r"Waiting.*%"))
    page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(output).to_contain_text("KeyboardInterrupt")
    saved = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells[0].outputs")
    assert [each.get("data", each["output_type"]) for each in saved] == [{}, "error"]


def test_a_panel_sleeps_when_its_kernel_is_shut_down_and_a_new_kernel_says_what_to_run(page):
    panel = run(page, TRAINING)
    expect(panel.get_by_role("button", name="Train")).to_be_visible()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(panel.get_by_text("This panel is asleep")).to_be_visible()
    expect(panel.get_by_role("button", name="Train")).to_be_hidden()
    page.evaluate(
        "async () => { await jupyterapp.shell.currentWidget.sessionContext.changeKernel({name: 'python3'}) }"
    )
    wait_until_idle(page)
    expect(run(page, "train(GridWorld())", 1)).to_contain_text("run the cells above")
    expect(panel.get_by_text("This panel is asleep")).to_be_visible()
