"""Rooms of any size, the bodies that drive in them, and maps as people type them."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import (
    HEADINGS,
    GridWorld,
    Kit,
    Maze,
    MujocoTwin,
    QTable,
    Robot,
    Twin,
    evaluate,
    replay,
    train,
    train_robust,
)
from course_lib.physics import collision, sonar
from course_lib.physics.chassis import Chassis

CAR = Kit.preset("2wd")
SIMULATORS = pytest.mark.parametrize("simulator", [Twin, MujocoTwin])


def always(action, world):
    values = np.zeros(QTable(world).values.shape)
    values[:, ["forward", "turn_left"].index(action)] = 1
    return QTable(world, values)


def body_in(maze, kit, x, y, degrees, **robot):
    body = Chassis()
    body.robot, body.geometry = kit.built(Robot(**robot)), maze.geometry
    body.rows, body.cols = maze.shape
    body.walls[: maze.walls.size] = bytes(maze.walls.ravel().tolist())
    body.x, body.y, body.angle = x, y, math.radians(degrees)
    return body


@pytest.mark.parametrize(
    "text, rows",
    [
        (". \N{HORIZONTAL ELLIPSIS}\nS..G", ("....", "S..G")),
        ("S\N{HORIZONTAL ELLIPSIS}\n\N{HORIZONTAL ELLIPSIS}G", ("S...", "...G")),
        ("S,,,\n,,,\n,,,G", ("S...", "....", "...G")),
        ("S;;#\n;f;\n;;G", ("S.#", ".F.", "..G")),
        ("S\t\t#\n\t\tG", ("S.#", "..G")),
        ("My room, 2nd try.\nS . .\n. . G", ("S..", "..G")),
        ("S,.,.,,\n.,.,G,,\n,,,,", ("S..", "..G")),
    ],
)
def test_a_map_that_is_certain_is_read_whole(text, rows):
    assert Maze(text).rows == rows


@pytest.mark.parametrize(
    "text, words",
    [
        (". X X .\nS . . .\n. . . G", "line 1 of the map has 'X'"),
        ("S X X .\n. . . G", "line 1 of the map has 'X'"),
        ("X X X X\nS . . G", "line 1 of the map has 'X'"),
        ("\N{MIDDLE DOT} \N{MIDDLE DOT} \N{MIDDLE DOT}\nS . G", "line 1 of the map has"),
        ("S,.,.\n.,,.\n.,.,G", "line 2 of the map has an empty cell"),
        ("S,,,\n,G,,", "floor or padding"),
        ("S  #\n#  G", "spaces for free cells"),
        ("cell_cm 4 in\nS . G", "should look like `cell_cm 40`"),
        ("sim2real map 2\nS . G", "needs a line that gives cell_cm"),
        ("size_cm 300 x 240\nS . G", "holds 12 by 9 whole cells"),
    ],
)
def test_a_map_that_is_not_certain_is_refused(text, words):
    with pytest.raises(ValueError, match=words):
        Maze(text)


@given(st.floats(10, 200), st.sampled_from(HEADINGS), st.floats(0, 0.9), st.sampled_from("#~FP."))
def test_any_room_survives_saving(tmp_path_factory, cell_cm, heading, spare, mark):
    path, cell_cm = tmp_path_factory.getbasetemp() / "room.txt", round(cell_cm, 2)
    size_cm = round((3 + spare) * cell_cm, 2), round(2 * cell_cm, 2)
    room = Maze(f"S{mark}.\n..G", cell_cm, heading, size_cm)
    room.save(path)
    assert Maze.load(path) == room == eval(repr(room))


def test_thresholds_follow_the_cell():
    def bands(cell_cm, kit=None):
        mazes = (Maze("S" + "." * n + "G", cell_cm) for n in range(4))
        return [GridWorld(maze, kit=kit).reset()[1]["state"][3] for maze in mazes]

    assert bands(25) == ["near", "medium", "medium", "far"] == bands(40, CAR) == bands(80)
    assert (GridWorld().settings.near_cm, GridWorld().settings.medium_cm) == (45, 95)


@SIMULATORS
@pytest.mark.parametrize("heading, text", [("north", "G\nS"), ("west", "GS"), ("south", "S\nG")])
def test_it_starts_facing_as_the_map_says(simulator, heading, text):
    room = Maze(text, 40, heading)
    table = always("forward", GridWorld(room, kit=CAR))
    assert evaluate(table, GridWorld(room, kit=CAR), 1).success_rate == 1
    assert evaluate(table, simulator(room, kit=CAR, flaws=[]), 1).success_rate == 1


def test_the_sonar_reads_from_its_own_place_to_each_kind_of_surface():
    def reading(text, **room):
        maze = Maze(text + "\nG..", 40, **room)
        (run,) = replay(QTable(world := Twin(maze, kit=CAR, flaws=[], max_steps=1)), world)
        return run.steps.reading_cm[0]

    centre_cm = 80 - 8
    assert reading("S.F") == pytest.approx(centre_cm - 20)
    assert reading("S.#") == pytest.approx(centre_cm - 16)
    assert reading("S.P") == pytest.approx(centre_cm - 2, abs=0.01)
    assert reading("S..", size_cm=(135, 80)) == pytest.approx(centre_cm + 20 + 15)


def test_furniture_joins_up_where_boxes_leave_a_slit():
    def through_the_join(mark):
        maze = Maze(f"S{mark}.\nG{mark}.", 40)
        return sonar.true_range(body_in(maze, Kit(), 20, 40, 0))

    assert through_the_join("F") == pytest.approx(20 - 5.5)
    assert through_the_join("#") == pytest.approx(100 - 5.5)


@pytest.mark.parametrize("mark", "F#P")
@given(x=st.floats(10, 110), y=st.floats(10, 110), degrees=st.floats(0, 360))
def test_a_rectangle_touches_exactly_when_one_of_its_points_does(mark, x, y, degrees):
    kit, maze = Kit.preset("xrp"), Maze(f"S..\n.{mark}.\n..G", 40)
    ahead, left = np.meshgrid(np.linspace(-7, 12, 96), np.linspace(-9.5, 9.5, 96))
    points = x + 1j * y + (ahead - 1j * left) * np.exp(-1j * math.radians(degrees)) - (60 + 60j)
    square = np.maximum(abs(points.real), abs(points.imag))
    inner = abs(points) - 2 if mark == "P" else square - {"F": 20, "#": 16}[mark]
    sampled = min(inner.min(), (60 - square).min())
    if abs(sampled) > 0.2:
        assert (collision.gap_cm(body_in(maze, kit, x, y, degrees)) < 0) == (sampled < 0)


@SIMULATORS
def test_a_long_body_hits_what_a_round_one_clears(simulator):
    room = Maze("S.G", 28)

    def outcome(kit):
        robot = Robot(placed_cm=3)
        world = simulator(room, kit=kit, robots=robot, max_steps=4)
        return set(evaluate(always("turn_left", world), world, 6).outcomes)

    assert "crash" in outcome(CAR) and "crash" not in outcome(Kit(diameter_cm=16, track_cm=13))


@pytest.mark.parametrize("start", [lambda kit: train_robust(kit=kit), lambda kit: Twin(kit=kit)])
def test_a_robot_that_cannot_turn_is_told_before_training(start):
    with pytest.raises(ValueError, match=r"cannot turn in cells of 25 cm.*26.4 cm.*cell_cm=40"):
        start(CAR)


def test_a_kits_table_is_not_quietly_tested_on_a_burgerbot():
    room = Maze("S.G", 40)
    table = train(GridWorld(room, kit=CAR), 20)
    with pytest.raises(ValueError, match=r"kit=table\.kit"):
        evaluate(table, Twin(room))
    with pytest.raises(ValueError, match="another map"):
        evaluate(table, Twin(Maze("S.G", 50), kit=CAR))


@pytest.mark.parametrize(
    "fields, words",
    [
        ({"length_cm": 21}, "both length_cm and width_cm"),
        ({"length_cm": 210, "width_cm": 160}, "length_cm must be a number from 4 to 60"),
        ({"track_cm": 13}, "does not fit a body 11 cm wide"),
        ({"sonar_ahead_cm": 8}, "the body ends at 5.5"),
        ({"board": "l298"}, "Did you mean 'l298n'"),
        ({"board": "bare"}, "needs motors and a sonar"),
        ({"pins": {"trigger": 34}}, "GP0-22"),
        ({"board": "xrp", "pins": {"left": [34, 42]}}, "share one PWM channel"),
    ],
)
def test_a_kit_that_cannot_exist_is_refused(fields, words):
    with pytest.raises(ValueError, match=words):
        Kit(**fields)
