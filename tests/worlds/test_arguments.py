"""What a world is told takes effect, or is refused. Nothing is dropped."""

import copy
from dataclasses import replace

import pytest

from course_lib import GridWorld, Kit, Maze, QTable, Robot, Twin, replay, train
from course_lib.lessons.road import RoadWorld

CAR, ROOM = Kit.preset("2wd"), Maze("S . .\n. . G", cell_cm=40)


@pytest.mark.parametrize("value", ["False", "no", None, 2, [True]])
@pytest.mark.parametrize(
    "kind, name",
    [(Twin, "safety"), (Twin, "oracle"), (GridWorld, "no_echo_band"), (RoadWorld, "memory")],
)
def test_a_switch_takes_only_true_or_false(kind, name, value):
    with pytest.raises(ValueError, match=f"{name} must be True or False"):
        kind(**{name: value})


def test_a_kit_fills_in_only_what_a_robot_was_not_given():
    def driven(robot):
        return Twin(ROOM, kit=CAR, robots=robot).draw()[0]

    slow = Robot(top_speed_cm_s=35)
    for robot in (slow, replace(slow, slip=0.1), copy.deepcopy(slow), driven(slow)):
        assert (driven(robot).top_speed_cm_s, driven(robot).track_cm) == (35, 13)
    for robot in (Robot(), replace(Robot(), slip=0.1), Twin().draw()[0]):
        assert driven(robot).top_speed_cm_s == 60
    assert driven(Robot(diameter_cm=15)).length_cm == 0
    twin = Twin(ROOM, kit=CAR, robots=slow)
    assert driven(replay(QTable(twin), twin)[0].robot).top_speed_cm_s == 35


def test_every_argument_can_be_read():
    twin = Twin(near_cm=30, safety=False, scale=2)
    assert (twin.near_cm, twin.medium_cm, twin.safety, twin.scale) == (30, 95, False, 2)
    assert GridWorld(ROOM).near_cm == 75.3 and not hasattr(GridWorld(), "floor")


def test_a_subclass_can_assign_any_argument():
    class Wary(GridWorld):
        def __init__(self):
            super().__init__()
            self.near_cm, self.state = 70, (0, 0)

    assert train(Wary(), 30) == train(GridWorld(near_cm=70), 30)
    assert (Wary().near_cm, Wary().state) == (70, (0, 0))


def test_a_table_keeps_the_settings_that_it_was_trained_with():
    class Late(GridWorld):
        def reset(self, **options):
            self.near_cm = 70
            return super().reset(**options)

    assert train(Late(), 30) == train(GridWorld(near_cm=70), 30)


def test_a_subclass_cannot_hide_an_argument():
    class Above(GridWorld):
        near_cm = 70

    class Before(GridWorld):
        def __init__(self, noise):
            self.sensor_noise = 0.3
            super().__init__(sensor_noise=noise)

    for make in (Above, lambda: Before(0)):
        with pytest.raises(ValueError, match=r"no effect.*super\(\).__init__"):
            make()
    assert Before(0.3).but(sensor_noise=0.1).sensor_noise == 0.1
    assert Above(near_cm=70).but(near_cm=20).near_cm == 20


def test_options_hold_for_one_episode():
    world = GridWorld()
    assert world.reset(options={"near_cm": 70})[1]["state"][3] == "near"
    assert world.reset()[1]["state"][3] == "medium" and world.near_cm == 45
    with pytest.raises(ValueError, match="no argument 'start'"):
        world.reset(options={"start": (2, 2)})
    with pytest.raises(ValueError, match="change the world's states"):
        world.reset(options={"state": "band"})


def test_a_description_is_frozen():
    with pytest.raises(AttributeError, match="frozen"):
        GridWorld().description.sensor_noise = 0.5


@pytest.mark.parametrize(
    "line, field",
    [
        *[(f"{name} 40", "cell_cm") for name in ("cellwidth", "gridsize", "grid", "spacing")],
        *[(f"{name} 90", "start_heading") for name in ("direction", "facing", "start_angle")],
        *[(line, "start_heading") for line in ("startDirection north", "heading nord")],
        *[(line, "size_cm") for line in ("roomsize 90 x 80", "room 300 240")],
        *[(line, "cell_cm") for line in ("CellWidth=40", "cell_size 0.4", "cell size is 40")],
        *[
            (line, "cell_cm")
            for line in ("cell_size 40", "cell 40", "Cell size: 40 cm", "cells=40")
        ],
        *[(line, "cell_cm") for line in ("cel_cm 40", "cellsize 40", "40 cm squares", "scale 40")],
        *[(line, "start_heading") for line in ("heading north", "facing: south", "start north")],
        *[(line, "start_heading") for line in ("start_headng west", "direction up", "heading 90")],
        *[(line, "size_cm") for line in ("size 300 x 240", "room 300x240", "room_size 3 m by 2 m")],
    ],
)
def test_a_mistyped_field_is_not_dropped_as_a_title(line, field):
    with pytest.raises(ValueError, match=f"line 1 of the map.*`{field} "):
        Maze(f"{line}\nS . . .\n. . . G")


@pytest.mark.parametrize(
    "title",
    [
        *(
            "Living room 2",
            "My 7x7 maze",
            "North wing, first floor",
            "Drawn 2026-03-04",
            "Room 101",
        ),
        *("Start at top left, goal bottom right", "Lab 2 (square room)", "Tile floor 2024"),
        *("Level 2 maze: 7 by 7 cells", "Ann's start map", "Tom's room, I'm 9", "Reading room 2"),
    ],
)
def test_a_title_is_still_a_title(title):
    assert Maze(f"{title}\nS . . .\n. . . G") == Maze("S...\n...G")


def test_a_title_may_repeat_a_field_that_is_given():
    assert Maze("Hall, 40 cm cells\nS . . .\n. . . G", cell_cm=40).cell_cm == 40
