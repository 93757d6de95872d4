"""The simulated sonar: rays across a cone, then the sensor's quirks."""

from __future__ import annotations

import math

from course_lib.engine.rng import normal, uniform
from course_lib.physics.arena import (
    SimulatedBody,
    ball_position,
    happened,
    obstacle_at,
    obstacle_cm,
    room_cm,
    sin_cos,
    sonar_ahead_cm,
)
from firmware.brain.body import NO_ECHO, wait
from firmware.brain.controller import POST, SILENT_CM, SOFT
from firmware.brain.dead_reckoning import POST_HEARD_CM

RAYS = 7
CLOSE_CM = 4.0
FACES_X, FACES_Y, MUFFLED, ROUND = 0, 1, 2, 3  # what a ray has hit


def _to_post(body: SimulatedBody, x: float, y: float, dx: float, dy: float) -> float:
    """For a post at (x, y) from the sonar. A ray is a wedge, so none can hide between two."""
    along, radius = x * dx + y * dy, body.geometry.post_cm / 2
    wedge = along * math.radians(body.robot.cone_deg) / (RAYS - 1)
    if along > 0 and abs(x * dy - y * dx) < radius + wedge:
        return max(math.hypot(x, y) - radius, 0.0)
    return math.inf


def _to_obstacle(
    body: SimulatedBody, row: int, col: int, x: float, y: float, dx: float, dy: float
) -> tuple[float, int]:
    """(distance, kind of surface) along one ray, to what stands in this cell."""
    kind = body.walls[row * body.cols + col]
    east, south = obstacle_at(body, row, col)
    if kind == POST:
        cm = _to_post(body, east - x, south - y, dx, dy)
        return cm if cm < POST_HEARD_CM else math.inf, ROUND
    half, per_x, per_y = obstacle_cm(body, kind) / 2, _per(dx), _per(dy)
    to_x, half_x = (east - x) * per_x, half * abs(per_x)
    to_y, half_y = (south - y) * per_y, half * abs(per_y)
    enter = max(to_x - half_x, to_y - half_y, 0.0)
    surface = FACES_X if to_x - half_x > to_y - half_y else FACES_Y
    hits = enter <= min(to_x + half_x, to_y + half_y)
    return enter if hits else math.inf, MUFFLED if kind == SOFT else surface


def _per(step: float) -> float:
    return 1 / step if step != 0 else 1e12


def _first_surface(
    body: SimulatedBody, x: float, y: float, dx: float, dy: float
) -> tuple[float, int]:
    """(distance, kind of surface) along one ray.

    Furniture can reach into the next cell, so the ray walks from one corner of four cells to the
    next, and tries all four.
    """
    if body.rows == 0:
        return ((body.wall_x_cm - x) / dx, FACES_X) if dx > 0 else (math.inf, MUFFLED)
    cell_cm, per_x, per_y = body.geometry.cell_cm, _per(dx), _per(dy)
    east, south = int(per_x > 0), int(per_y > 0)
    east_cm, south_cm = room_cm(body)
    wall_x, wall_y = (east * east_cm - x) * per_x, (south * south_cm - y) * per_y
    nearest, surface = max(min(wall_x, wall_y), 0.0), FACES_X if wall_x < wall_y else FACES_Y
    col, row = int(x / cell_cm + 0.5), int(y / cell_cm + 0.5)
    rows, cols = (row - 1, row + 1), (col - 1, col + 1)  # the cells that are not yet tried
    while True:
        for r in range(max(rows[0], 0), min(rows[1], body.rows)):
            for c in range(max(cols[0], 0), min(cols[1], body.cols)):
                if body.walls[r * body.cols + c]:
                    cm, kind = _to_obstacle(body, r, c, x, y, dx, dy)
                    if cm < nearest:
                        nearest, surface = cm, kind
        leave_x = ((col + east - 0.5) * cell_cm - x) * per_x
        leave_y = ((row + south - 0.5) * cell_cm - y) * per_y
        if not min(leave_x, leave_y) < nearest:
            return nearest, surface
        if leave_x < leave_y:
            col += 2 * east - 1
            rows, cols = (row - 1, row + 1), (col - 1 + east, col + east)
        else:
            row += 2 * south - 1
            rows, cols = (row - 1 + south, row + south), (col - 1, col + 1)


def _ranges(body: SimulatedBody) -> tuple[float, float]:
    """The nearest surface in the cone that echoes, and the nearest that is too slanted to."""
    robot, east, north = body.robot, math.cos(body.angle), math.sin(body.angle)
    x, y = body.x + sonar_ahead_cm(body) * east, body.y - sonar_ahead_cm(body) * north
    least_facing, cone = math.cos(math.radians(robot.incidence_deg)), math.radians(robot.cone_deg)
    dx, dy = math.cos(body.angle - cone), -math.sin(body.angle - cone)
    sin, cos = sin_cos(2 * cone / (RAYS - 1))  # from one ray to the next
    nearest = slanted = math.inf
    for _ in range(RAYS if cone > 0 else 1):
        distance, surface = _first_surface(body, x, y, dx, dy)
        facing = abs(east) if surface == FACES_X else abs(north)  # to the sonar's axis
        facing = 1.0 if surface == ROUND else facing
        radius = body.event.ball_radius_cm
        if radius > 0 and happened(body):
            ball_x, ball_y = ball_position(body)
            along = (ball_x - x) * dx + (ball_y - y) * dy
            depth = radius**2 - ((ball_x - x) * dy - (ball_y - y) * dx) ** 2
            if depth > 0 and 0 < along - math.sqrt(depth) < distance:
                distance, facing = along - math.sqrt(depth), math.sqrt(depth) / radius
                surface = FACES_X
        if surface != MUFFLED:
            if facing >= least_facing:
                nearest = min(nearest, distance)
            else:
                slanted = min(slanted, distance)
        dx, dy = dx * cos + dy * sin, dy * cos - dx * sin
    return nearest, slanted


def true_range(body: SimulatedBody) -> float:
    return _ranges(body)[0]


def _misreading_odds(body: SimulatedBody) -> float:
    """How many times its usual chance this ping has of going wrong. Over time, that averages 1."""
    usual = body.robot.wild + body.robot.dropout
    if not 0 < usual < body.robot.burst:
        return 1.0
    return body.robot.burst / usual if body.misread else (1 - body.robot.burst) / (1 - usual)


def echo(body: SimulatedBody) -> float:
    """One raw reading. It describes where the robot was when the ping left."""
    robot, rng = body.robot, body.rng
    distance, slanted = _ranges(body)
    chance, spread, jitter = uniform(rng), uniform(rng), normal(rng)
    odds = _misreading_odds(body)
    wild, dropout = odds * robot.wild, odds * robot.dropout
    body.misread = chance < wild or chance > 1 - dropout
    if distance < CLOSE_CM:
        wild = max(wild, robot.wild_close)
    if distance > SILENT_CM and spread < robot.detour:  # the sound returns by way of other things
        distance = 1.5 * slanted + 20 + 150 * spread
    if chance < wild:
        reading = 2 + 198 * spread
    elif chance > 1 - dropout or distance > SILENT_CM:
        reading = NO_ECHO
    else:
        bent = robot.sonar_scale * distance * (1 + robot.sonar_curve * min(distance, 200.0) / 100)
        reading = max(robot.sonar_offset_cm + bent + robot.sonar_sd_cm * jitter, 0.1)
    if happened(body):
        if body.event.spoof_cm > 0:
            reading = max(body.event.spoof_cm + robot.sonar_sd_cm * jitter, 0.1)
        elif reading != NO_ECHO:
            reading = max(reading + body.event.spoof_offset_cm, 0.1)
    body.echo_cm = reading
    wait(body, robot.reading_ms)
    return reading
