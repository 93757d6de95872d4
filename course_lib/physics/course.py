"""What lies on an open floor, a line of tape or a wall that moves, and what an onlooker sees.

Either simulator's body can be given a `Course`.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from course_lib.engine.rng import Rng, normal, reseed
from course_lib.physics.arena import (
    SimulatedBody,
    come_to_rest,
    front_cm,
    hit_by_ball,
    put_down,
    start_run,
)
from course_lib.physics.sonar import true_range
from firmware.brain.controller import SILENT_CM

MAX_POINTS = 3000  # of tape, about a centimetre apart
MAX_STOPS = 64  # of a wall
SPOT_CM = 0.8  # a line sensor sees the floor this far to each side
NEAR_CM = 5.5  # no other stretch of a track can be nearer than one that is this near


class Truth:
    """What a task is told after each period. x runs east, and y south."""

    def __init__(self) -> None:
        self.t_s = 0.0
        self.x_cm = 0.0  # of the middle of the axle
        self.y_cm = 0.0
        self.heading_deg = 0.0  # to the left of east. It counts whole turns.
        self.speed_cm_s = 0.0  # negative in reverse
        self.ahead_cm = 0.0  # what a perfect sonar would read
        self.off_line_cm = 0.0  # from the middle of the line sensors to the middle of the tape
        self.along_cm = 0.0  # covered along the tape
        self.crashed = False
        self.at_goal = False  # it has entered a maze's goal, or come to the end of an open track
        self.time_up = False  # this is the run's last period


class Course:
    def __init__(self) -> None:
        self.lines = 0  # the robot's line sensors
        self.digital = False
        self.line_ahead_cm = 0.0
        self.line_gap_cm = 0.0
        self.rng = Rng()
        self.points = 0  # a loop's last point is its first again
        self.closed = False
        self.tape_cm = 0.0  # its width
        self.spacing_cm = 1.0
        self.corner = 0  # pieces to search on each side, if the tape has sharp corners
        self.xs = np.zeros(MAX_POINTS)
        self.ys = np.zeros(MAX_POINTS)
        self.piece = 0  # the one that was last found to be nearest, and how far along it
        self.share = 0.0
        self.place_cm = 0.0  # where on the tape the robot last was
        self.stops = 0
        self.stop_s = np.zeros(MAX_STOPS)
        self.stop_cm = np.zeros(MAX_STOPS)  # east of where the robot's front starts
        self.started_ms = 0.0
        self.truth = Truth()


def course_of(fields: Mapping[str, Any]) -> Course:
    """From plain data, in which a list may be shorter than its array."""
    course = Course()
    for name, value in fields.items():
        if isinstance(getattr(course, name), np.ndarray):
            getattr(course, name)[: len(value)] = value
        else:
            setattr(course, name, value)
    return course


def _to_piece(course: Course, piece: int, x: float, y: float) -> tuple[float, float]:
    """The squared distance to a piece of tape, and the share of the way along it."""
    x0, y0 = float(course.xs[piece]), float(course.ys[piece])
    dx, dy = float(course.xs[piece + 1]) - x0, float(course.ys[piece + 1]) - y0
    x, y = x - x0, y - y0
    share = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    x, y = x - share * dx, y - share * dy
    return x * x + y * y, share


def to_tape_cm(course: Course, x: float, y: float) -> float:
    """To the tape's middle. The search walks downhill from the last answer, if that gets near."""
    pieces = course.points - 1
    least, course.share = _to_piece(course, course.piece, x, y)
    way = 1 if course.share > 0.5 else -1
    while course.closed or 0 <= course.piece + way < pieces:
        piece = (course.piece + way) % pieces
        squared, share = _to_piece(course, piece, x, y)
        if not squared < least:
            break
        least, course.piece, course.share = squared, piece, share
    reach = pieces // 2 + 1 if least > NEAR_CM * NEAR_CM else course.corner
    for further in range(course.piece - reach, course.piece + reach):
        squared, share = _to_piece(course, further % pieces, x, y)
        if squared < least:
            least, course.piece, course.share = squared, further % pieces, share
    return math.sqrt(least)


def _from_tape_cm(body: SimulatedBody, left_cm: float) -> float:
    """For a place on the row of line sensors."""
    sin, cos, ahead = math.sin(body.angle), math.cos(body.angle), body.course.line_ahead_cm
    x, y = body.x + ahead * cos - left_cm * sin, body.y - ahead * sin - left_cm * cos
    return to_tape_cm(body.course, x, y)


def line_reading(body: SimulatedBody, index: int) -> float:
    """From 0 on white to 1 on black. Sensor 0 is the leftmost."""
    course, robot, dark = body.course, body.robot, 0.0
    place = (course.lines - 1) / 2 - index
    if course.points:
        off_cm = _from_tape_cm(body, place * course.line_gap_cm + robot.line_left_cm)
        half = course.tape_cm / 2
        dark = max(min(off_cm + SPOT_CM, half) - max(off_cm - SPOT_CM, -half), 0.0) / (2 * SPOT_CM)
    reading = robot.line_white + (robot.line_black - robot.line_white) * dark
    reading *= 1 - robot.line_mismatch * place / max(course.lines - 1, 1)
    reading += robot.line_sd * normal(course.rng)
    if course.digital:
        return 1.0 if reading > 0.5 else 0.0
    return min(max(reading, 0.0), 1.0)


def _move_wall(body: SimulatedBody, t_s: float) -> None:
    course, cm = body.course, body.course.stop_cm[0]
    for stop in range(1, course.stops):
        since, until = course.stop_s[stop - 1], course.stop_s[stop]
        share = min(max((t_s - since) / (until - since), 0.0), 1.0)
        cm += share * (course.stop_cm[stop] - course.stop_cm[stop - 1])
    body.wall_x_cm = front_cm(body.robot) + float(cm)


def _east_cm(body: SimulatedBody) -> float:
    """The x of the robot's easternmost part."""
    robot, front, cos = body.robot, front_cm(body.robot), math.cos(body.angle)
    if robot.length_cm == 0:
        return body.x + front
    lengthwise = max(front * cos, (front - robot.length_cm) * cos)
    return body.x + lengthwise + robot.width_cm / 2 * abs(math.sin(body.angle))


def start_course(body: SimulatedBody, seed: int, number: int, cell: int, heading: int) -> None:
    """Put the robot on a maze's start, with its sensors on a track's, or facing the wall."""
    course = body.course
    course.piece = 0
    if body.rows:
        start_run(body, seed, number, cell, heading)
    else:
        reseed(body.rng, seed + 1, number)
        put_down(body, 0.0, 0.0, 0.0)
    if course.points:
        # A hand can centre two sensors on a line far better than a robot in a cell.
        aside_cm = body.y / 4
        along = math.atan2(course.ys[0] - course.ys[1], course.xs[1] - course.xs[0])
        body.angle += along
        ahead = course.line_ahead_cm
        body.x = float(course.xs[0]) - ahead * math.cos(body.angle) + aside_cm * math.sin(along)
        body.y = float(course.ys[0]) + ahead * math.sin(body.angle) + aside_cm * math.cos(along)
        body.frames = 0
        come_to_rest(body)
    if course.stops:
        _move_wall(body, 0.0)
    reseed(course.rng, body.rng.state, 2)
    start_clock(body)


def start_clock(body: SimulatedBody) -> None:
    """Call it again at the robot's first decision, so that the wall keeps the robot's time."""
    course, truth = body.course, body.course.truth
    course.started_ms, course.place_cm = body.t_ms, 0.0
    truth.t_s = truth.along_cm = truth.speed_cm_s = 0.0
    truth.time_up = False
    watch(body)


def watch(body: SimulatedBody) -> None:
    """Move the wall, notice a crash and bring `course.truth` up to date. Call it every period."""
    course, truth = body.course, body.course.truth
    t_s = (body.t_ms - course.started_ms) / 1000
    if t_s > truth.t_s:
        east, south = body.x - truth.x_cm, body.y - truth.y_cm
        ahead = east * math.cos(body.angle) - south * math.sin(body.angle)
        truth.speed_cm_s = ahead / (t_s - truth.t_s)
    truth.t_s, truth.x_cm, truth.y_cm = t_s, body.x, body.y
    truth.heading_deg = math.degrees(body.angle)
    if course.stops:
        _move_wall(body, t_s)
    if hit_by_ball(body) or (course.stops > 0 and _east_cm(body) > body.wall_x_cm):
        body.crashed = True
    if course.points:
        truth.off_line_cm = _from_tape_cm(body, 0.0)
        length_cm = (course.points - 1) * course.spacing_cm
        place_cm = (course.piece + course.share) * course.spacing_cm
        moved_cm, course.place_cm = place_cm - course.place_cm, place_cm
        if course.closed:
            moved_cm = (moved_cm + length_cm / 2) % length_cm - length_cm / 2
        truth.along_cm += moved_cm
        body.reached = not course.closed and place_cm > length_cm - 1
    can_echo = body.rows > 0 or course.stops > 0 or body.event.ball_radius_cm > 0
    truth.ahead_cm = min(true_range(body), SILENT_CM) if can_echo else SILENT_CM
    truth.crashed, truth.at_goal = body.crashed, body.reached
