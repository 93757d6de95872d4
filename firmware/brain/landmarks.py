"""Data association: which surface on the map did an echo come from?"""

from math import sqrt

from .controller import COL, POST, ROW, SILENT_CM, SOFT, Geometry, Landmark, Room, State
from .dead_reckoning import POST_HEARD_CM, col_step, row_step, width_of

WALL, NOTHING = -1, -2  # in place of a cell, or of its kind
HEARD_CM = 0.9 * SILENT_CM
CONE = 0.47  # cm aside for each cm ahead: the sonar's 15 degrees, and 10 for a wrong heading
MOST_LANES = 4


def kind_at(room: Room, row: int, col: int) -> int:
    inside = 0 <= row < room.rows and 0 <= col < room.cols
    return room.walls[row * room.cols + col] if inside else WALL


def match(
    landmark: Landmark,
    state: State,
    room: Room,
    geometry: Geometry,
    heading: int,
    cm: float,
    left_cm: float,
    angle: float,
) -> None:
    """Find the surface whose range from the cell's centre is nearest to `cm`.

    The sonar's cone also hears things in the lanes alongside, for a robot that is `left_cm` and
    `angle` off its own lane.
    """
    row, col, cell_cm = state.features[ROW], state.features[COL], geometry.cell_cm
    down, across = row_step(heading), col_step(heading)
    landmark.cm, landmark.cell, landmark.aside = 2 * SILENT_CM, WALL, False
    landmark.clear_cm = SILENT_CM
    centre_cm, blocked = -geometry.sonar_ahead_cm, False
    while not blocked and centre_cm < SILENT_CM:
        row, col, centre_cm = row + down, col + across, centre_cm + cell_cm
        if kind_at(room, row, col) == WALL:
            wall_cm = centre_cm - cell_cm / 2
            wall_cm += geometry.spare_south_cm * (down > 0) + geometry.spare_east_cm * (across > 0)
            landmark.clear_cm = wall_cm
            if abs(wall_cm - cm) < abs(landmark.cm - cm):
                landmark.cm, landmark.cell, landmark.aside = wall_cm, WALL, False
            return
        lanes = MOST_LANES if abs(centre_cm - cm) < 1.5 * cell_cm else 0
        for lane in range(-lanes, lanes + 1):  # to the left
            r, c = row - lane * across, col + lane * down
            kind = kind_at(room, r, c)
            if kind <= 0:
                continue
            half = width_of(kind, cell_cm, geometry.box_cm, geometry.post_cm) / 2
            ahead = centre_cm - half
            if kind == POST and ahead > POST_HEARD_CM:
                continue
            if lane == 0 and kind != POST:
                blocked, landmark.clear_cm = True, SILENT_CM if kind == SOFT else ahead
            aside = max(abs(lane * cell_cm - left_cm) - half, 0.0)
            off_axis = abs(lane * cell_cm - left_cm - angle * ahead) - half
            range_cm = sqrt(ahead * ahead + aside * aside)
            heard = kind != SOFT and off_axis < CONE * ahead + 3
            if heard and abs(range_cm - cm) < abs(landmark.cm - cm):
                landmark.cm, landmark.cell, landmark.aside = range_cm, r * room.cols + c, lane != 0
