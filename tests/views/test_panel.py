import asyncio
import signal
from xml.etree import ElementTree

import pytest

from course_lib import GridWorld, Maze, Twin, evaluate, pico, replay, train, views
from course_lib.views import controls
from course_lib.views import panel as panels


def in_cell(monkeypatch, run):
    for module in (panels, controls):
        monkeypatch.setattr(module, "running_cell", lambda: ("cell", run))


async def settle(panel):
    await asyncio.sleep(0.01)
    while panel.busy:
        await asyncio.sleep(0.01)


def test_200_quick_slider_moves_end_on_the_last_one():
    async def scenario():
        panel = views.TrainingPanel()
        for move in range(200):
            panel.controls["sensor_noise"].value = move % 37 / 100
            await asyncio.sleep(0.001 * (move % 3))
        await settle(panel)
        assert len(asyncio.all_tasks()) == 1
        return panel

    panel = asyncio.run(scenario())
    fresh = views.TrainingPanel(GridWorld(sensor_noise=0.14))
    assert panel.table == fresh.table == train(GridWorld(sensor_noise=0.14))
    assert panel._screen.value == fresh._screen.value and "100 seeds" in panel._screen.value


def test_a_browsers_rounding_neither_redraws_nor_changes_the_table():
    panel = views.TrainingPanel()
    picture = panel.picture
    panel.controls["gamma"].value = 0.9000000000000001
    assert panel.picture is picture
    panel.refresh()
    assert panel.picture is not picture and panel.table == train(GridWorld())


def test_train_plays_to_the_table_of_the_sliders(monkeypatch):
    monkeypatch.setattr("course_lib.views.training_panel.FRAMES", 4)

    async def scenario():
        panel = views.TrainingPanel()
        for speed, frames in (("instant", {600}), ("watchable", {150, 300, 450, 600})):
            seen = set()
            panel._screen.value = ""
            panel._screen.observe(lambda _, seen=seen: seen.add(len(panel.table.returns)), "value")
            panel.speed.value = speed
            panel.buttons["Train"].click()
            await settle(panel)
            assert panel.table == train(GridWorld()) and seen == frames

    asyncio.run(scenario())


def test_the_panel_follows_what_later_pushes_leave_on_its_board(noisy):
    async def scenario():
        panel, busy = views.TrainingPanel(), []
        panel._record.observe(lambda _: busy.append(panel.busy), "value")
        panel.buttons["Push"].click()
        await settle(panel)
        assert busy == [True, True]  # until it has reported
        assert "VIRTUAL Pico" in panel._record.value and "same action" in panel._record.value
        panel.table_pushed("another board", "0123abcd")
        assert "same action" in panel._record.value
        port = pico.push(noisy).port
        assert "has replaced" in panel._record.value and "different one" in panel._record.value
        assert "Sent" not in panel._record.value
        panel.set(sensor_noise=0.1, heading_noise=0.05)
        assert "same action" in panel._record.value
        panel.table_pushed(port, "")
        assert "broke off" in panel._record.value and "same action" not in panel._record.value

    asyncio.run(scenario())


def test_push_after_stop_sends_the_half_trained_table_and_says_so():
    async def scenario():
        panel = views.TrainingPanel()
        panel.buttons["Train"].click()
        while len(panel.table.returns) == 600:
            await asyncio.sleep(0.01)
        for name in ("Stop", "Push"):
            panel.buttons[name].click()
            await settle(panel)
        assert "Stopped" in panel._status.value
        assert f"cm, {len(panel.table.returns)} episodes" in panel._record.value
        assert len(panel.table.returns) < 600 and "same action" in panel._record.value

    asyncio.run(scenario())


def test_a_control_from_another_cell_outlives_the_panels_that_borrow_it(monkeypatch):
    in_cell(monkeypatch, 0)
    borrowed = views.slider("N", 0, 3, 1, 1)
    made = []
    for run in (1, 2, 3):
        in_cell(monkeypatch, run)
        controls = {"m": views.switch("M")} | ({"n": borrowed} if run != 2 else {})
        made.append(views.Panel(lambda m, n=0: views.caption(str(n)), **controls))
    borrowed.value = 2
    assert borrowed.comm and made[2].picture.title == "2" and made[0].picture.title == "1"
    assert made[0].controls["m"].comm is None


def test_the_route_in_a_tables_picture_ends_as_its_run_does():
    endings = {"success": "reaches the goal", "out of steps": "never arrives", "crash": "crashes"}
    seen = set()
    for episodes in (5, 20, 60, 600):
        for seed in range(8):
            table = train(GridWorld(), episodes, seed)
            (run,) = replay(table, GridWorld())
            ending = endings[run.outcome]
            if not table.visited[run.steps.state[:-1]].all():
                ending = "never visited"
            assert views.show_table(table).alt_text.endswith(ending)
            seen.add(ending)
    assert len(seen) >= 3


def test_a_cells_picture_lists_its_values_and_visits(naive):
    panel, state = views.TablePanel(naive), (0, 2, "east", "near")
    panel.set(cell=(0, 2))
    words = list(ElementTree.fromstring(panel.picture.svg()).itertext())
    at = words.index("east, near") + 1
    visits = naive.visits[naive.index(state)].sum()
    assert words[at : at + 5] == [*(f"{v:.2f}" for v in naive[state].values()), str(visits)]


def test_errors_show_in_the_panel_and_then_clear():
    panel = views.Panel(lambda n: views.caption(str(6 // n)), n=views.slider("N", 0, 3, 1, 1))
    panel.controls["n"].value = 0
    assert "ZeroDivisionError" in panel._status.value
    panel.controls["n"].value = 2
    assert panel._status.value == "" and panel.picture.title == "3"


def test_the_threshold_sliders_push_each_other():
    panel = views.TrainingPanel()
    panel.controls["near_cm"].value = 120
    assert panel.table.settings.medium_cm == 120 and panel._status.value == ""
    panel.controls["medium_cm"].value = 70
    assert panel.table.settings.near_cm == 70


def test_interrupt_breaks_an_endless_loop_in_a_panel():
    def draw(on):
        while on:
            signal.raise_signal(signal.SIGINT)
        return views.caption("fine")

    panel = views.Panel(draw, on=views.switch("On"))
    panel.controls["on"].value = True
    assert "Interrupted" in panel._status.value


def test_running_the_cell_again_leaves_nothing_running(monkeypatch):
    async def scenario():
        in_cell(monkeypatch, 1)
        old, sibling = views.TrainingPanel(), views.TrainingPanel()
        assert old in panels.open_panels
        old.buttons["Train"].click()
        await asyncio.sleep(0.05)
        in_cell(monkeypatch, 2)
        views.TrainingPanel()
        old.controls["sensor_noise"].value = 0.3
        await asyncio.sleep(0.05)
        assert len(asyncio.all_tasks()) == 1
        assert old not in panels.open_panels and sibling not in panels.open_panels

    asyncio.run(scenario())


def test_tables_and_runs_display_as_pictures(naive):
    roamer = train(GridWorld(task="roam", state="memory"), 50)
    big = train(GridWorld(Maze.room(0, 70, 700)), 50)
    for thing in (naive, roamer, big, replay(naive, Twin())[0]):
        assert thing._repr_mimebundle_()["image/png"].startswith(b"\x89PNG")


@pytest.mark.parametrize("world", [GridWorld(), Twin(), Twin("rooms", task="roam")], ids=repr)
def test_a_run_is_valid_animated_svg_and_text_stays_text(world):
    (run,) = replay(train(world, 30), world)
    root = ElementTree.fromstring(views.show_run(run, '<b>"me" & you').svg())
    assert '<b>"me" & you' in "".join(root.itertext())
    animations = [element for element in root.iter() if "keyTimes" in element.attrib]
    for animation in animations:
        times = [float(t) for t in animation.get("keyTimes").split(";")]
        assert times == sorted(times) and len(times) == len(animation.get("values").split(";"))
    assert len(animations) >= 3


def test_every_seed_of_the_training_panel_meets_the_same_twin_robots(monkeypatch):
    seeds = []

    def spy(table, world, episodes, seed):
        seeds.append((table.training[-1]["seed"], seed))
        return evaluate(table, world, 2, seed)

    monkeypatch.setattr("course_lib.views.training_panel.evaluate", spy)
    panel = views.TrainingPanel(test_in=Twin())
    seeds.clear()
    panel.set(seed=3)
    assert set(seeds) == {(trained, 3) for trained in range(20)}
