"""Dead reckoning on the map."""

from .controller import (
    COL,
    EAST,
    FORWARD,
    FURNITURE,
    HEADING,
    NORTH,
    POST,
    ROW,
    SOUTH,
    TURN_LEFT,
    TURN_RIGHT,
    WEST,
    Geometry,
    Room,
    State,
)

POST_HEARD_CM = 100.0  # a thin post's echo is too faint beyond this


def row_step(heading: int) -> int:
    return int(heading == SOUTH) - int(heading == NORTH)


def col_step(heading: int) -> int:
    return int(heading == EAST) - int(heading == WEST)


def reckon(state: State, room: Room, action: int) -> None:
    """Dead reckoning: assume that the action did exactly what it says."""
    pose, heading = state.features, state.features[HEADING]
    if action == FORWARD:
        pose[ROW] = min(max(pose[ROW] + row_step(heading), 0), room.rows - 1)
        pose[COL] = min(max(pose[COL] + col_step(heading), 0), room.cols - 1)
    elif action == TURN_LEFT:
        pose[HEADING] = (heading + 3) & 3
    elif action == TURN_RIGHT:
        pose[HEADING] = (heading + 1) & 3


def at_goal(state: State, room: Room) -> bool:
    return state.features[ROW] * room.cols + state.features[COL] == room.goal_cell


def width_of(kind: int, cell_cm: float, box_cm: float, post_cm: float) -> float:
    """Of whatever stands in the middle of a cell."""
    if kind == FURNITURE:
        return cell_cm
    return post_cm if kind == POST else box_cm


def range_on_map(state: State, room: Room, geometry: Geometry) -> float:
    """What a perfect sonar would read from the centre of the reckoned cell."""
    row, col, heading = state.features[ROW], state.features[COL], state.features[HEADING]
    distance = geometry.cell_cm / 2 - geometry.sonar_ahead_cm
    while True:
        row += row_step(heading)
        col += col_step(heading)
        if row == room.rows:
            return distance + geometry.spare_south_cm
        if col == room.cols:
            return distance + geometry.spare_east_cm
        if row < 0 or col < 0:
            return distance
        kind = room.walls[row * room.cols + col]
        width = width_of(kind, geometry.cell_cm, geometry.box_cm, geometry.post_cm)
        surface = distance + (geometry.cell_cm - width) / 2
        if kind and (kind != POST or surface < POST_HEARD_CM):
            return surface
        distance += geometry.cell_cm
