"""How far the twin's body is from hitting anything."""

from __future__ import annotations

import math

from course_lib.physics.arena import (
    SimulatedBody,
    distance_to,
    front_cm,
    obstacle_at,
    obstacle_cm,
    room_cm,
)
from course_lib.robot.parameters import Robot
from firmware.brain.controller import POST


def reach_cm(robot: Robot) -> float:
    """From the middle of the axle to the furthest part of the body."""
    if robot.length_cm == 0:
        return robot.diameter_cm / 2
    front = front_cm(robot)
    return math.hypot(max(front, robot.length_cm - front), robot.width_cm / 2)


def _rectangle(body: SimulatedBody) -> tuple[float, float, float, float]:
    """Its centre, and how far it extends from there in x and in y."""
    robot, sin, cos = body.robot, math.sin(body.angle), math.cos(body.angle)
    length, width, ahead = robot.length_cm, robot.width_cm, front_cm(robot) - robot.length_cm / 2
    return (
        body.x + ahead * cos,
        body.y - ahead * sin,
        (length * abs(cos) + width * abs(sin)) / 2,
        (length * abs(sin) + width * abs(cos)) / 2,
    )


def _to_walls(body: SimulatedBody) -> float:
    east, south = room_cm(body)
    if body.robot.length_cm == 0:
        return min(body.x, east - body.x, body.y, south - body.y) - body.robot.diameter_cm / 2
    x, y, half_x, half_y = _rectangle(body)
    return min(min(x, east - x) - half_x, min(y, south - y) - half_y)


def _to_square(body: SimulatedBody, x: float, y: float, half: float) -> float:
    robot = body.robot
    if robot.length_cm == 0:
        dx, dy = max(abs(body.x - x) - half, 0.0), max(abs(body.y - y) - half, 0.0)
        return math.sqrt(dx * dx + dy * dy) - robot.diameter_cm / 2
    # Two rectangles are apart if they are apart along any one of their four axes.
    centre_x, centre_y, half_x, half_y = _rectangle(body)
    dx, dy, sin, cos = x - centre_x, y - centre_y, math.sin(body.angle), math.cos(body.angle)
    along_walls = max(abs(dx) - half_x, abs(dy) - half_y) - half
    ahead, aside = abs(dx * cos - dy * sin), abs(dx * sin + dy * cos)
    along_body = max(ahead - robot.length_cm / 2, aside - robot.width_cm / 2)
    return max(along_walls, along_body - half * (abs(sin) + abs(cos)))


def gap_cm(body: SimulatedBody) -> float:
    """From the body to the nearest wall or obstacle, or less. Below 0, they overlap."""
    gap, cell_cm, reach = _to_walls(body), body.geometry.cell_cm, reach_cm(body.robot)
    if not gap > 0:
        return -1.0
    reach += body.day.furniture_cm
    span = 1 + int(reach / cell_cm + 0.5)  # cells each way, beyond which nothing is within reach
    gap = min(gap, (span - 0.5) * cell_cm - reach)
    row_after, col_after = int(body.y / cell_cm + 0.5), int(body.x / cell_cm + 0.5)
    for row in range(max(row_after - span, 0), min(row_after + span, body.rows)):
        for col in range(max(col_after - span, 0), min(col_after + span, body.cols)):
            kind = body.walls[row * body.cols + col]
            if kind:
                x, y = obstacle_at(body, row, col)
                half = obstacle_cm(body, kind) / 2
                apart = (
                    distance_to(body, x, y) - half if kind == POST else _to_square(body, x, y, half)
                )
                gap = min(gap, apart)
    return gap
