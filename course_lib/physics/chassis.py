"""How the twin's body moves."""

from __future__ import annotations

import math

from course_lib.engine.rng import normal
from course_lib.physics.arena import (
    SimulatedBody,
    charge,
    drag,
    enter_cell,
    happened,
    hit_by_ball,
    pace,
    record,
    sin_cos,
)
from course_lib.physics.collision import gap_cm, reach_cm
from course_lib.physics.motors import Wheel, roll_wheel
from course_lib.physics.sensors import note_directions
from course_lib.robot.parameters import Robot

TICK_MS = 20.0
QUEUE = 16
STRAIGHT_SLIP = 0.15  # on a straight, this share of the floor's error falls between the wheels

CASTER_KICK = 2 / 90 / 0.4  # heading for each radian that a caster swings, and each mN m in it


class Chassis(SimulatedBody):
    """The twin's body. Kernels call the functions below, and the virtual Pico the methods."""

    def __init__(self) -> None:
        super().__init__()
        self.left = Wheel()
        self.right = Wheel()
        self.sin = 0.0  # of the angle. These six save work in every tick.
        self.cos = 1.0
        self.turn_per_cm = 0.0
        self.tick_decay = 0.0
        self.clear_cm = 0.0
        self.swing_cm = 0.0  # how far a corner moves for each radian turned
        self.queue = [0.0] * (5 * QUEUE)  # commands on their way: when due, and as for `bridge`
        self.sent = 0
        self.applied = 0

    def come_to_rest(self) -> None:
        rest(self)

    def bridge(self, left: float, right: float, left_closed: float, right_closed: float) -> None:
        send(self, left, right, left_closed, right_closed)

    def wait(self, ms: float) -> bool:
        return advance(self, ms)


def rest(body: Chassis) -> None:
    robot = body.robot
    for wheel in (body.left, body.right):
        wheel.duty = wheel.speed = 0.0
        wheel.slack, wheel.closed = robot.backlash_cm / 2, 1.0
    body.left.share, body.right.share = 1 - robot.friction_split / 2, 1 + robot.friction_split / 2
    body.sin, body.cos = math.sin(body.angle), math.cos(body.angle)
    body.turn_per_cm, body.tick_decay = 1 / robot.track_cm, _decay(robot, TICK_MS)
    body.swing_cm = reach_cm(robot) if robot.length_cm > 0 else 0.0
    body.sent = body.applied = 0
    _judge(body)


def send(body: Chassis, left: float, right: float, left_closed: float, right_closed: float) -> None:
    """A command reaches the motors after the command delay."""
    if body.sent - body.applied == QUEUE:
        body.sent -= 1
    slot = 5 * (body.sent % QUEUE)
    body.queue[slot] = body.t_ms + body.robot.delay_ms
    body.queue[slot + 1], body.queue[slot + 2] = left, right
    body.queue[slot + 3], body.queue[slot + 4] = left_closed, right_closed
    body.sent += 1


def _closed(body: Chassis, duty: float) -> float:
    if duty == 0:
        return body.bridges.stopped
    return 1.0 - (1 - abs(duty)) * (1 - body.bridges.between_pulses)


def command(body: Chassis, left: float, right: float) -> None:
    note_directions(body, left, right)
    send(body, left, right, _closed(body, left), _closed(body, right))


def _apply(body: Chassis, left: float, right: float) -> None:
    starting = left * body.left.duty <= 0 and left != 0
    if starting or (right * body.right.duty <= 0 and right != 0):
        # A new move: the floor's error is drawn once and lasts until the next one.
        slip = body.event.slip if body.event.slip > 0 and happened(body) else body.robot.slip
        robot, spinning = body.robot, left * right < 0
        # Tyre scrub in a spin is set so that the default turn gives `quarter_turn_deg`.
        scrub = robot.quarter_turn_deg / 90 / (1 + abs(robot.mismatch) / 2) if spinning else 1.0
        body.turn_per_cm = scrub / robot.track_cm
        both = 1 + slip * normal(body.rng)
        between = 0.0 if spinning else STRAIGHT_SLIP * slip * normal(body.rng)
        body.left.grip, body.right.grip = both - between / 2, both + between / 2
    body.left.duty, body.right.duty = left, right


def _turn(body: Chassis, sin: float, cos: float) -> None:
    body.sin, body.cos = body.sin * cos + body.cos * sin, body.cos * cos - body.sin * sin


def _decay(robot: Robot, dt_ms: float) -> float:
    return math.exp(-dt_ms / robot.lag_ms) if robot.lag_ms > 0 else 0.0


def _swing_caster(body: Chassis, ahead_cm: float, turn: float) -> float:
    """It swings to trail behind its pivot. Returns how far that turns a robot that drives on."""
    robot = body.robot
    aside_cm = -turn * robot.caster_cm
    rolled_cm = math.hypot(ahead_cm, aside_cm)
    if rolled_cm == 0:
        return 0.0
    askew = (math.atan2(aside_cm, ahead_cm) - body.caster + math.pi) % (2 * math.pi) - math.pi
    swing = askew - 2 * math.atan(math.tan(askew / 2) * math.exp(-rolled_cm / robot.trail_cm))
    body.caster += swing
    return CASTER_KICK * robot.swivel_mn_m * swing * (ahead_cm / rolled_cm) ** 2


def _move(body: Chassis, dt_ms: float) -> None:
    robot, dt_s = body.robot, dt_ms * 0.001
    decay = body.tick_decay if dt_ms == TICK_MS else _decay(robot, dt_ms)
    left_top = robot.top_speed_cm_s * pace(body, 0) * (1 + max(-robot.mismatch, 0.0))
    right_top = robot.top_speed_cm_s * pace(body, 1) * (1 + max(robot.mismatch, 0.0))
    volts = charge(body)
    body.left.drag = body.right.drag = drag(body)
    left = roll_wheel(body.left, robot, left_top, volts, dt_s, decay)
    right = roll_wheel(body.right, robot, right_top, volts, dt_s, decay)
    body.left_disc.turned_cm += left
    body.right_disc.turned_cm += right
    left, right = left * body.left.grip, right * body.right.grip
    turn = (right - left) * body.turn_per_cm
    if robot.swivel_mn_m * robot.trail_cm > 0:
        turn += _swing_caster(body, (left + right) / 2, turn)
    chord = (left + right) / 2 * (1 - turn * turn * (1 / 24))
    sin, cos = sin_cos(turn / 2)
    _turn(body, sin, cos)
    body.x += chord * body.cos
    body.y -= chord * body.sin
    _turn(body, sin, cos)
    body.angle += turn
    body.rate = turn / dt_s
    body.clear_cm -= abs(chord) + abs(turn) * body.swing_cm
    if body.left.duty != 0 or body.right.duty != 0:
        body.driven_ms += dt_ms


def _judge(body: Chassis) -> None:
    """Notice a crash, a new cell or the goal, and how far off the next of those must be."""
    if body.rows == 0:
        body.clear_cm = math.inf
        return
    gap, cell_cm = gap_cm(body), body.geometry.cell_cm
    if gap < 0 or hit_by_ball(body):
        body.crashed = True
        return
    row, col = int(body.y / cell_cm), int(body.x / cell_cm)
    off_centre = max(abs(body.y - (row + 0.5) * cell_cm), abs(body.x - (col + 0.5) * cell_cm))
    body.clear_cm = min(gap, cell_cm / 2 - off_centre)
    enter_cell(body)


def advance(body: Chassis, ms: float) -> bool:
    """Let time pass. A crashed robot stays where it hit."""
    end = body.t_ms + ms
    while body.t_ms < end:
        until = min(end, (math.floor(body.t_ms / TICK_MS) + 1) * TICK_MS)
        while body.applied < body.sent:
            slot = 5 * (body.applied % QUEUE)
            if body.queue[slot] > body.t_ms:
                until = min(until, body.queue[slot])
                break
            _apply(body, body.queue[slot + 1], body.queue[slot + 2])
            body.left.closed, body.right.closed = body.queue[slot + 3], body.queue[slot + 4]
            body.applied += 1
        left, right = body.left, body.right
        moving = abs(left.duty) + abs(right.duty) + abs(left.speed) + abs(right.speed) > 1e-3
        dt_ms, body.t_ms = until - body.t_ms, until
        if not body.crashed and (moving or body.event.ball_radius_cm > 0):
            _move(body, dt_ms)
            if not body.clear_cm > 0 or body.event.ball_radius_cm > 0:
                _judge(body)
        else:
            body.rate = 0.0
        record(body)
    return True
