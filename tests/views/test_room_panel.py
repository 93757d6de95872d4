import shutil
from pathlib import Path

import pytest

from course_lib import GridWorld, Kit, Maze, views
from course_lib.lessons.wiring_diagram import show_wiring

CAR = Kit.preset("2wd")


def paint(panel, brush, *cells):
    panel.brush.value = brush
    for cell in cells:
        panel.cells[cell].click()


@pytest.fixture
def panel(tmp_path):
    return views.RoomPanel(tmp_path / "room.txt", CAR)


def test_a_room_is_clicked_together_saved_and_opened_again(panel, tmp_path):
    paint(panel, "furniture", (2, 0), (2, 1), (2, 2), (2, 2))
    paint(panel, "post", (1, 4))
    paint(panel, "start", (5, 0))
    panel.set(start_heading="north")
    assert "not saved" in panel.picture.svg() and not (tmp_path / "room.txt").exists()
    panel.buttons["Save"].click()
    text = "....... ....P.. FF..... ....... ....... S.....G".replace(" ", "\n")
    room = Maze(text, 40, "north", (300, 240))
    assert Maze.load(tmp_path / "room.txt") == room and "not saved" not in panel.picture.svg()
    assert views.RoomPanel(tmp_path / "room.txt").maze == room


def test_an_unsaved_drawing_outlives_its_panel_even_while_it_is_no_room(panel, tmp_path):
    paint(panel, "box", (4, 5))
    paint(panel, "start", (2, 2))
    drawn = panel.maze
    panel.controls["east_cm"].value = 100
    again = views.RoomPanel(tmp_path / "room.txt", CAR)
    assert "outside the room" in again.picture.svg() and "not yet saved" in again._status.value
    again.controls["east_cm"].value = 300
    assert again.maze == drawn and not (tmp_path / "room.txt").exists()
    again.buttons["Save"].click()
    assert [path.name for path in tmp_path.iterdir()] == ["room.txt"]


def test_changes_can_be_discarded_and_undoing_them_leaves_no_draft(panel, tmp_path):
    panel.buttons["Save"].click()
    saved = panel.maze
    paint(panel, "box", (4, 5), (4, 5))
    assert len(list(tmp_path.iterdir())) == 1
    paint(panel, "box", (4, 5))
    panel.controls["cell_cm"].value = 30
    assert Maze.load(tmp_path / "room.txt") == saved
    panel.buttons["Discard changes"].click()
    assert panel.maze == saved and "not saved" not in panel.picture.svg()
    assert len(list(tmp_path.iterdir())) == 1


def test_a_drawing_that_cannot_be_kept_says_so(tmp_path):
    panel = views.RoomPanel(tmp_path / "no folder" / "room.txt")
    paint(panel, "box", (1, 1))
    assert "will be lost" in panel._record.value and panel.maze.rows[1][1] == "#"


def test_a_stored_draft_opens_and_a_damaged_one_is_left_alone(tmp_path):
    draft = tmp_path / "room.txt.draft.json"
    shutil.copy(Path(__file__).parents[1] / "samples/room_draft_v1.json", draft)
    room = Maze("S.#.\nF..G", 40, "south", (170, 80))
    assert views.RoomPanel(tmp_path / "room.txt").maze == room
    whole = draft.read_text()
    for damaged in (whole[:60], whole.replace("S.#", "..#"), whole.replace("170.0", '"wide"')):
        draft.write_text(damaged)
        with pytest.raises(ValueError, match=r"draft\.json.*delete it"):
            views.RoomPanel(tmp_path / "room.txt")
        assert draft.read_text() == damaged


def test_a_size_typed_by_mistake_loses_nothing(panel):
    paint(panel, "box", (4, 5))
    before = panel.maze
    for east_cm, words in ((100, "outside the room"), (30000, "750 by 6"), (0, "0 by 6")):
        panel.set(east_cm=east_cm)
        assert words in panel.picture.svg()
    panel.set(east_cm=300)
    assert panel.maze == before


def test_a_room_that_cannot_be_driven_is_explained_and_not_saved(panel, tmp_path):
    paint(panel, "furniture", (0, 0), (0, 1), (1, 0))
    panel.buttons["Save"].click()
    assert "cannot be reached" in panel.picture.svg() and not (tmp_path / "room.txt").exists()
    paint(panel, "floor", (0, 1))
    panel.set(cell_cm=25)
    assert "cannot turn here" in panel.picture.svg()


def test_a_file_that_is_no_map_is_never_overwritten(tmp_path):
    (tmp_path / "notes.txt").write_text("Buy milk")
    with pytest.raises(ValueError, match=r"notes\.txt"):
        views.RoomPanel(tmp_path / "notes.txt")


def test_the_training_panels_thresholds_step_by_the_rooms_cell():
    panel = views.TrainingPanel(GridWorld(Maze("S..G", 40), kit=CAR))
    near = panel.controls["near_cm"]
    assert (near.step, near.value) == (40, panel.table.settings.near_cm) and near.max > 190


def test_a_kit_is_drawn_with_its_own_pins():
    assert show_wiring(CAR.but(gyro="mpu6050")).svg() == show_wiring("l298n", gyro="mpu6050").svg()
    assert "GP34" in show_wiring(Kit.preset("xrp")).svg()
