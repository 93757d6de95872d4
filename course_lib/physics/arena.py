"""A robot's place in its arena, whichever simulator moves it.

x runs east, y runs south, and angles turn left from east.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from course_lib.engine.rng import Rng, below, reseed, within
from course_lib.physics.furniture import Furniture, shift_furniture
from course_lib.robot.day import Day
from course_lib.robot.geometry import CELLS, Geometry
from course_lib.robot.parameters import Event, Robot
from firmware.brain.body import Body
from firmware.brain.controller import EAST
from firmware.brain.dead_reckoning import width_of
from firmware.brain.duty import CALIBRATION_DUTY

if TYPE_CHECKING:
    from course_lib.physics.course import Course

FRAME_MS = 40.0
MAX_FRAMES = 15_100  # the longest time limit, and one last move
FRAME = ("t_s", "x_cm", "y_cm", "angle", "echo_cm")


class Bridges:
    """The share of time in which a motor's circuit is closed, driving or braking."""

    def __init__(self) -> None:
        self.between_pulses = 1.0  # 1 in slow decay, 0 in fast
        self.stopped = 1.0


class Disc:
    """An encoder on its wheel."""

    def __init__(self) -> None:
        self.turned_cm = 0.0
        self.direction = 1  # of the motor's last command
        self.edge = 0
        self.count = 0


class SimulatedBody(Body):
    """What the sensors and an onlooker can know of one robot in one arena."""

    course: Course  # only a `Drive` gives it one

    def __init__(self) -> None:
        self.robot = Robot()
        self.event = Event()
        self.day = Day()
        self.geometry = Geometry()
        self.furniture = Furniture()
        self.bridges = Bridges()
        self.rng = Rng()
        self.walls = bytearray(CELLS)
        self.entered = bytearray(CELLS)
        self.rows = 0  # no rows: an open floor
        self.cols = 0
        self.goal_cell = -1
        self.wall_x_cm = math.inf  # on an open floor, one wall to the east
        self.ping_gap_ms = 0.0
        self.t_ms = 0.0
        self.driven_ms = 0.0
        self.x = 0.0
        self.y = 0.0
        self.angle = 0.0
        self.rate = 0.0  # radians a second
        self.caster = 0.0  # radians to the left of trailing straight behind
        self.crashed = False
        self.reached = False
        self.cells = 0
        self.echo_cm = 0.0
        self.misread = False
        self.gyro_rng = Rng()
        self.gyro_ms = 0.0
        self.gyro_bias = 0.0
        self.left_disc = Disc()
        self.right_disc = Disc()
        self.cm_per_count = 1.0
        self.quadrature = False
        self.recording = False
        self.frames = 0
        self.trail = np.zeros(MAX_FRAMES * len(FRAME), np.float32)

    def come_to_rest(self) -> None:
        raise NotImplementedError

    def bridge(self, left: float, right: float, left_closed: float, right_closed: float) -> None:
        """Each motor's signed share of time driven, and its share with the circuit closed."""
        raise NotImplementedError


def come_to_rest(body: SimulatedBody) -> None:
    """Stand still at the pose that has just been set. The twin swaps in its own."""
    body.come_to_rest()


def sin_cos(angle: float) -> tuple[float, float]:
    """For a small angle, a few terms of each series are enough, and far quicker."""
    if abs(angle) > 0.1:
        return math.sin(angle), math.cos(angle)
    a = angle * angle
    sin = angle * (1 + a * (-1 / 6 + a * (1 / 120 - a * (1 / 5040))))
    return sin, 1 + a * (-1 / 2 + a * (1 / 24 + a * (-1 / 720 + a * (1 / 40320))))


def clock(body: SimulatedBody) -> float:
    return body.t_ms


def front_cm(robot: Robot) -> float:
    """From the axle, whose middle is the robot's position."""
    if robot.length_cm == 0:
        return robot.diameter_cm / 2
    return robot.nose_cm if robot.nose_cm > 0 else robot.length_cm / 2


def sonar_ahead_cm(body: SimulatedBody) -> float:
    return front_cm(body.robot) - body.robot.overhang_cm


def room_cm(body: SimulatedBody) -> tuple[float, float]:
    """Where the east wall and the south wall are."""
    geometry = body.geometry
    return (
        body.cols * geometry.cell_cm + geometry.spare_east_cm,
        body.rows * geometry.cell_cm + geometry.spare_south_cm,
    )


def obstacle_cm(body: SimulatedBody, kind: int) -> float:
    return width_of(kind, body.geometry.cell_cm, body.geometry.box_cm, body.geometry.post_cm)


def obstacle_at(body: SimulatedBody, row: int, col: int) -> tuple[float, float]:
    """The middle of what stands in this cell."""
    cell, cell_cm, furniture = row * body.cols + col, body.geometry.cell_cm, body.furniture
    return (
        (col + 0.5) * cell_cm + float(furniture.east_cm[cell]),
        (row + 0.5) * cell_cm + float(furniture.south_cm[cell]),
    )


def distance_to(body: SimulatedBody, x: float, y: float) -> float:
    """From the robot's outline to a point."""
    robot, dx, dy = body.robot, x - body.x, y - body.y
    if robot.length_cm == 0:
        return math.hypot(dx, dy) - robot.diameter_cm / 2
    sin, cos, front = math.sin(body.angle), math.cos(body.angle), front_cm(robot)
    ahead, aside = dx * cos - dy * sin, abs(dx * sin + dy * cos)
    beyond = max(ahead - front, front - robot.length_cm - ahead, 0.0)
    return math.hypot(beyond, max(aside - robot.width_cm / 2, 0.0))


def put_down(body: SimulatedBody, x: float, y: float, angle: float) -> None:
    """Stand the robot near this pose, as well as a hand can."""
    robot, day = body.robot, body.day
    # A day reaches a robot only through flaws that it has, so `Robot()` stays flawless.
    by_hand = 1.0 if robot.placed_cm > 0 else 0.0
    placed_cm = max(robot.placed_cm, by_hand * day.placed_cm)
    placed_deg = max(robot.placed_deg, by_hand * day.placed_deg)
    body.x = x + within(body.rng, placed_cm)
    body.y = y + within(body.rng, placed_cm)
    body.angle = angle + math.radians(within(body.rng, placed_deg))
    body.caster = within(body.rng, math.pi) if robot.swivel_mn_m * robot.trail_cm > 0 else 0.0
    moved_cm = by_hand * day.furniture_cm
    shift_furniture(body.furniture, body.walls, body.rows, body.cols, body.rng.state, moved_cm)
    body.t_ms = body.driven_ms = body.echo_cm = body.rate = body.gyro_ms = 0.0
    body.ping_gap_ms, body.gyro_bias = robot.ping_gap_ms, robot.gyro_bias
    reseed(body.gyro_rng, body.rng.state, 1)
    for disc in (body.left_disc, body.right_disc):
        disc.turned_cm, disc.edge = 0.0, 0
    body.crashed = body.reached = body.misread = False
    body.frames = body.cells = 0
    for cell in range(body.rows * body.cols):
        body.entered[cell] = 0
    come_to_rest(body)
    record(body)


def start_run(body: SimulatedBody, seed: int, number: int, start_cell: int, heading: int) -> None:
    """Put the robot on its start; a negative `start_cell` means any free cell and heading."""
    reseed(body.rng, seed + 1, number)
    cell, angle = start_cell, (EAST - heading) * math.pi / 2
    if start_cell < 0:
        angle = below(body.rng, 4) * math.pi / 2
    while cell < 0 or body.walls[cell]:
        cell = below(body.rng, body.rows * body.cols)
    put_down(
        body,
        (cell % body.cols + 0.5) * body.geometry.cell_cm,
        (cell // body.cols + 0.5) * body.geometry.cell_cm,
        angle,
    )


def happened(body: SimulatedBody) -> bool:
    return body.t_ms >= 1000 * body.event.at_s


def charge(body: SimulatedBody) -> float:
    """The battery's voltage right now, as a share of a full one's."""
    robot = body.robot
    sag = max(0.0, 1 - robot.sag_per_min * body.driven_ms * (1 / 60_000))
    today = body.day.battery if robot.sag_per_min > 0 else 1.0  # an ideal one never runs down
    return robot.battery * (1 + robot.battery_drift) * today * sag


def drag(body: SimulatedBody) -> float:
    """What the floor and the day multiply the robot's running friction by."""
    return body.robot.drag * body.day.friction * (body.event.drag if happened(body) else 1.0)


def pace(body: SimulatedBody, side: int) -> float:
    """What an event has left of a wheel's speed. Side 0 is the left."""
    event = body.event
    held = event.right_held if side else event.left_held
    return event.speed * (1 - held) if happened(body) else 1.0


def speed_share(body: SimulatedBody) -> float:
    """Its cruising speed right now, as a share of that when it was calibrated."""
    lost = body.robot.friction / CALIBRATION_DUTY
    then = max(body.robot.battery - lost * body.robot.drag, 0.01)
    share = (charge(body) - lost * drag(body)) / then
    return share * body.event.speed if happened(body) else share


def ball_position(body: SimulatedBody) -> tuple[float, float]:
    event = body.event
    rolled_s = body.t_ms / 1000 - event.at_s
    return (
        event.ball_x_cm + event.ball_vx_cm_s * rolled_s,
        event.ball_y_cm + event.ball_vy_cm_s * rolled_s,
    )


def hit_by_ball(body: SimulatedBody) -> bool:
    if body.event.ball_radius_cm == 0 or not happened(body):
        return False
    x, y = ball_position(body)
    return distance_to(body, x, y) < body.event.ball_radius_cm


def enter_cell(body: SimulatedBody) -> None:
    cell_cm = body.geometry.cell_cm
    row, col = int(body.y / cell_cm), int(body.x / cell_cm)
    if row >= body.rows or col >= body.cols:  # on the spare floor
        return
    cell = row * body.cols + col
    if not body.entered[cell]:
        body.entered[cell] = 1
        body.cells += 1
    if cell == body.goal_cell:
        body.reached = True


def record(body: SimulatedBody) -> None:
    if body.recording and body.frames < MAX_FRAMES and body.t_ms >= body.frames * FRAME_MS:
        at = body.frames * 5
        body.trail[at] = body.t_ms / 1000
        body.trail[at + 1] = body.x
        body.trail[at + 2] = body.y
        body.trail[at + 3] = body.angle
        body.trail[at + 4] = body.echo_cm
        body.frames += 1
