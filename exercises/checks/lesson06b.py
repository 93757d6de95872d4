"""Checks for exercises 06b."""

from typing import Any

import numpy as np

from course_lib import Kit, Maze
from course_lib.grading import Exercise, plain, require, varied

outline = Exercise(
    "06b.1",
    "A robot with a scoop",
    points=3,
    hints=(
        "Each corner follows a circle around the axle. Which corner follows the largest?",
        "Subtract the axle's x and y from each corner's, use np.hypot, and take the largest.",
    ),
)


def _radius(answer: Any, corners: list[tuple[int, int]], axle: tuple[int, int]) -> float:
    size = varied(1, 2, 99)
    *corners, axle = [(size * x, size * y) for x, y in [*corners, axle]]
    return float(plain(answer(corners, axle), float)) / size


@outline.part
def takes_the_furthest_corner(answer: Any) -> None:
    for tip, radius in ((-2, 5), (13, 13), (-17, 17)):
        found = _radius(answer, [(-4, 3), (tip, 0), (-4, -3), (1, 2)], (0, 0))
        require(not np.isclose(found, 2 * radius), "That is the diameter. Return the radius.")
        require(np.isclose(found, radius), "Use the corner that is furthest away, on any side.")


@outline.part
def turns_about_the_axle(answer: Any) -> None:
    corners = [(0, 0), (20, 0), (20, 10), (0, 10)]
    for axle, radius in (((8, 5), 13), ((15, 2), 17)):
        found = _radius(answer, corners, axle)
        require(np.isclose(found, radius), "Measure from the axle, which can be anywhere.")


plan = Exercise(
    "06b.2",
    "From a tape to a grid",
    points=3,
    hints=(
        "Treat the rows and the columns separately. Rows count from the north wall.",
        "Widen each piece by the margin on all four sides, and then ask which cells it overlaps.",
        "Loop over the room's own cells. Two stretches overlap if each starts before the other "
        "ends.",
    ),
)


def _marked(answer: Any, pieces: list, cell_cm: float, margin_cm: float) -> set[tuple[int, ...]]:
    size = varied(1, 2, 30)
    pieces = [tuple(size * cm for cm in piece) for piece in pieces]
    grid = plain(answer(pieces, (4, 6), size * cell_cm, size * margin_cm), np.ndarray)
    require(grid.shape == (4, 6), "Return an array of the given shape: rows, then columns.")
    return set(map(tuple, np.argwhere(grid).tolist()))


@plan.part
def marks_every_cell_touched(answer: Any) -> None:
    require(
        _marked(answer, [(55, 95, 10, 20), (125, 130, 55, 65)], 30, 0)
        == {(0, 1), (0, 2), (0, 3), (1, 4), (2, 4)},
        "Mark every cell that any piece touches. Rows run north to south.",
    )


@plan.part
def leaves_a_cell_that_it_only_borders(answer: Any) -> None:
    require(
        _marked(answer, [(40, 120, 80, 120)], 40, 0) == {(2, 1), (2, 2)},
        "A piece that ends exactly on a line does not touch the cell beyond it.",
    )


@plan.part
def adds_the_margin_inside_the_room(answer: Any) -> None:
    require(
        _marked(answer, [(82, 118, 42, 78)], 40, 5)
        == {(r, c) for r in range(3) for c in (1, 2, 3)},
        "Add the margin on all four sides.",
    )
    require(
        _marked(answer, [(0, 20, 0, 20), (220, 250, 140, 160)], 40, 5) == {(0, 0), (3, 5)},
        "A margin can reach through a wall. In NumPy, the index -1 means the far side.",
    )


hall = Exercise(
    "06b.3",
    "A friend's robot and hall",
    points=6,
    hints=(
        "Sketch the robot. The axle is not in the middle, so give nose_cm. The track runs between "
        "the middles of the tyres.",
        "kit.turning_cm is the swept circle's diameter. Add the clearance on both sides.",
        "If the goal cannot be reached, try another cell size. Which one puts the grid's lines "
        "close to the furniture's edges?",
    ),
)
FURNITURE = {"bookcase": (100, 145, 0, 95), "bench": (205, 245, 105, 200)}


def _described(answer: Any) -> tuple[Kit, Maze]:
    pair = answer()
    require(
        isinstance(pair, tuple | list) and [type(each) for each in pair] == [Kit, Maze],
        "Return two things: a Kit, and then a Maze.",
    )
    return pair[0], pair[1]


@hall.part
def describes_the_robot(answer: Any) -> None:
    kit = _described(answer)[0]
    require((kit.length_cm, kit.width_cm) == (24, 18), "Check the body's length and width.")
    require(kit.front_cm == kit.sonar_cm == 16, "How far are the nose and the sonar from the axle?")
    require(kit.track_cm == 16, "The track runs between the middles of the tyres.")
    require(kit.top_speed_cm_s == 50, "Give the top speed in centimetres a second.")
    require((kit.board, kit.gyro) == ("tb6612", "mpu6050"), "Name its board and its gyro.")


@hall.part
def leaves_room_to_turn_and_places_the_trip(answer: Any) -> None:
    room = _described(answer)[1]
    require(room.size_cm == (310, 200), "Give the hall's true size, as size_cm.")
    require(room.cell_cm / 2 - np.hypot(16, 9) >= 5, "These cells leave under 5 cm of clearance.")
    require(room.start == (0, 0) and room.start_heading == "south", "Check how the robot starts.")
    goal = (175 // room.cell_cm, 275 // room.cell_cm)
    require(room.goal == goal, "The goal's cell must be the one that holds the mat.")


@hall.part
def marks_the_furniture_and_no_more(answer: Any) -> None:
    room, touched = _described(answer)[1], set()
    for name, (west, east, north, south) in FURNITURE.items():
        across, down = np.linspace(west + 1e-6, east - 1e-6), np.linspace(north, south - 1e-6)
        cells = {(int(y // room.cell_cm), int(x // room.cell_cm)) for x in across for y in down}
        touched |= (cells := cells & set(np.ndindex(room.shape)))
        require(
            all(room.rows[row][col] == "F" for row, col in cells),
            f"Mark every cell that the {name} touches with F.",
        )
    require(np.count_nonzero(room.walls) == len(touched), "Leave all the other cells free.")
