"""The robot on MuJoCo: mass, inertia, tyres, skids and brushed motors. SI units inside.

MuJoCo's y runs north, and the arena's runs south.
"""

from __future__ import annotations

import math
from collections import deque
from typing import Any, NamedTuple

import numpy as np

from course_lib.engine.rng import uniform
from course_lib.physics import arena, sensors, sonar
from course_lib.physics.arena import obstacle_cm
from course_lib.robot.motor_drivers import DRIVERS
from firmware.brain.controller import POST

STEP_MS = 2.0
CHECK_MS = 20.0  # between looks at contacts, stiction and the battery
STALL_N = 2.5  # one wheel's push, stalled at full duty
USUAL_KG = 0.3
SKID_M, SKID_GAP_M = 0.005, 0.0003  # one skid or the other is just clear of the floor
PATCH_CM = 10.0
YAW = 5  # among the speeds of a free joint
NO_MUJOCO = "MujocoTwin needs MuJoCo, which does not load here. `sim2real doctor` says why"

MODEL = """
<mujoco>
  <option timestep="{step}" integrator="implicitfast" cone="elliptic"/>
  <default>
    <geom contype="0" conaffinity="0" mass="0"/>
    <pair solref="0.006 1" solimp="0.95 0.99 0.001"/>
    <joint solreffriction="0.004 1" solimpfriction="0.99 0.999 0.001"/>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1"/>
    <body pos="0 0 {wheel}">
      <freejoint/>
      <inertial pos="{ahead} {left} 0.005" mass="{mass}" diaginertia="{inertia}"/>
      <geom name="shell" {shell} contype="1" friction="0.3"/>
      <geom name="front" size="{skid}" pos="{front} 0 {skid_z}"/>
      <geom name="back" size="{skid}" pos="-{back} 0 {skid_z}"/>
      {wheels}
    </body>
    {walls}
  </worldbody>
  <contact>
    <pair geom1="floor" geom2="left"/>
    <pair geom1="floor" geom2="right"/>
    <pair geom1="floor" geom2="front" {drag}/>
    <pair geom1="floor" geom2="back" {drag}/>
  </contact>
</mujoco>
"""
WHEEL = """<body pos="0 {y} {z}"><joint axis="0 1 0"/>
  <geom name="{side}" size="{radius}" mass="0.005"/></body>"""
WALL = '<geom type="box" pos="{} {} 0" size="{} {} 0.2" conaffinity="1" friction="0.3"/>'
POST_XML = '<geom type="cylinder" pos="{} {} 0" size="{} 0.2" conaffinity="1" friction="0.3"/>'


def load_mujoco() -> Any:
    try:
        import mujoco
    except (ImportError, OSError) as error:
        raise ImportError(f"{NO_MUJOCO} ({error}).") from None
    return mujoco


class Command(NamedTuple):
    due_ms: float
    bridges: tuple[float, ...]  # as `bridge` takes them


class MujocoBody(arena.SimulatedBody):
    """The firmware's ports are this body's own methods."""

    def __init__(self) -> None:
        super().__init__()
        self.driver, self.decay = "drv8833", "slow"
        self.model: Any = None
        self.data: Any = None
        self._xml = ""
        self._waiting: deque[Command] = deque()
        self._bridges: tuple[float, ...] = (0.0, 0.0, 1.0, 1.0)

    def _walls_xml(self) -> str:
        cell, (x, y) = self.geometry.cell_cm / 100, (cm / 200 for cm in arena.room_cm(self))
        walls = [WALL.format(x + side * (x + 0.5), -y, 0.5, y + 1) for side in (-1, 1)]
        walls += [WALL.format(x, -y + side * (y + 0.5), x + 1, 0.5) for side in (-1, 1)]
        for at in range(self.rows * self.cols):
            if kind := self.walls[at]:
                (row, col), half = divmod(at, self.cols), obstacle_cm(self, kind) / 200
                shape = POST_XML if kind == POST else WALL
                walls.append(shape.format((col + 0.5) * cell, -(row + 0.5) * cell, half, half))
        return "".join(walls) if self.rows else ""

    def _shape(self) -> dict[str, Any]:
        """The parts of MODEL that follow from the outline."""
        robot, kg = self.robot, self.robot.mass_kg
        front = back = arena.front_cm(robot) / 100
        shell = f'size="{front}"'
        inertia = 0.3 * kg * front**2, 0.3 * kg * front**2, 0.5 * kg * front**2
        if robot.length_cm:
            length, width = robot.length_cm / 100, robot.width_cm / 100
            back = length - front
            shell = (
                f'type="box" size="{length / 2} {width / 2} 0.02" pos="{(front - back) / 2} 0 0"'
            )
            roll, pitch = kg * width**2 / 12, kg * length**2 / 12
            inertia = 1.2 * roll, 1.2 * pitch, roll + pitch
        return {
            "shell": shell,
            "inertia": " ".join(map(str, inertia)),
            "front": 0.75 * front,
            "back": 0.75 * back,
            # The motors and battery sit near the axle, so the mass is only half as far off it.
            "ahead": robot.mass_ahead_cm / 100 + (front - back) / 4,
        }

    def _build(self) -> None:
        robot = self.robot
        self._wheel_m = wheel_m = robot.wheel_cm / 200  # radius
        # A tyre does not grip at its middle, so a spin goes by another track than the ruler's.
        half_track = robot.track_cm / 200 * 90 / robot.quarter_turn_deg
        wheels = [
            WHEEL.format(side=side, y=y, z=r - wheel_m, radius=r)
            for side, y, r in (
                ("left", half_track, wheel_m),
                ("right", -half_track, wheel_m * robot.wheel_ratio),
            )
        ]
        drag = f'friction="{robot.skid_friction} {robot.skid_friction} 0 0 0"'
        xml = MODEL.format(
            step=STEP_MS / 1000,
            wheel=wheel_m,
            left=robot.mass_left_cm / 100,
            mass=robot.mass_kg - 0.01,
            skid=SKID_M,
            skid_z=SKID_M + SKID_GAP_M - wheel_m,
            drag=drag if robot.skid_friction > 0 else 'condim="1"',
            wheels="".join(wheels),
            walls=self._walls_xml(),
            **self._shape(),
        )
        if xml != self._xml:
            mujoco = load_mujoco()
            self._xml, self.model = xml, mujoco.MjModel.from_xml_string(xml)
            self.data = mujoco.MjData(self.model)
        # The rotors' inertia is what gives a robot of the usual mass its `lag_ms`.
        self._free_m_s = robot.top_speed_cm_s / 100 / (1 - robot.friction)
        rotor_kg = robot.lag_ms / 1000 * STALL_N / self._free_m_s - USUAL_KG / 2
        self.model.dof_armature[6:] = max(rotor_kg, 0.02) * wheel_m**2
        self._shell = self.model.geom("shell").id
        tyres = [self.model.geom(side).id for side in ("left", "right")]
        pairs = zip(self.model.pair_geom1.tolist(), self.model.pair_geom2.tolist(), strict=True)
        by_geom = {max(geoms): index for index, geoms in enumerate(pairs)}
        self._tyres = [by_geom[tyre] for tyre in tyres]

    def come_to_rest(self) -> None:
        self._build()
        load_mujoco().mj_resetData(self.model, self.data)
        self.data.qpos[:2] = self.x / 100, -self.y / 100
        self.data.qpos[3:7] = math.cos(self.angle / 2), 0, 0, math.sin(self.angle / 2)
        self._waiting.clear()
        self._bridges, self._resting = (0.0, 0.0, 1.0, 1.0), False
        self._patches = np.random.default_rng(int(2**32 * uniform(self.rng))).uniform(-1, 1, 997)
        self._advance(100.0)  # it settles onto a skid
        self.data.qpos[7:] = 0
        self._observe()

    def bridge(self, left: float, right: float, left_closed: float, right_closed: float) -> None:
        due = self.t_ms + self.robot.delay_ms
        self._waiting.append(Command(due, (left, right, left_closed, right_closed)))

    def drive(self, left: float, right: float) -> None:
        sensors.note_directions(self, left, right)
        driver = DRIVERS[self.driver]
        states = [driver.bridge(driver.schemes[self.decay].levels(d)) for d in (left, right)]
        driven, closed = zip(*states, strict=True)
        self.bridge(*driven, *closed)

    def _set_motors(self) -> None:
        """torque = stall * (driven * battery - closed * speed / free speed) - friction"""
        robot, model, data = self.robot, self.model, self.data
        stall, volts = STALL_N * self._wheel_m, arena.charge(self)
        pace = self.event.speed if arena.happened(self) else 1.0
        spins, bridges = data.qvel[6:].tolist(), self._bridges
        motors, current = [], 0.0
        for wheel, side in enumerate((-1, 1)):
            free = self._free_m_s / self._wheel_m * pace * (1 + max(side * robot.mismatch, 0.0))
            driven, closed = bridges[wheel], bridges[wheel + 2] if robot.friction else 1.0
            current += max(driven * (driven * volts - closed * spins[wheel] / free), 0.0) / 2
            motors.append((side, driven, closed / free))
        volts *= 1 - robot.load_sag * current
        for wheel, (side, driven, damping) in enumerate(motors):
            share = 1 + side * robot.friction_split / 2
            held = abs(spins[wheel]) < 0.05 and abs(driven) * volts <= robot.dead_zone * share
            # MuJoCo's friction is soft and would let it creep, so stiction cancels the torque.
            data.qfrc_applied[6 + wheel] = 0.0 if held else stall * driven * volts
            model.dof_damping[6 + wheel] = stall * damping
            model.dof_frictionloss[6 + wheel] = stall * robot.friction * share
            across = side * robot.track_cm / 2
            x, y = self.x + across * math.sin(self.angle), self.y + across * math.cos(self.angle)
            patch = self._patches[int(x // PATCH_CM * 31 + y // PATCH_CM) % len(self._patches)]
            grip = robot.floor_friction * (1 + robot.patchiness * patch)
            model.pair_friction[self._tyres[wheel], :2] = grip

    def _advance(self, ms: float) -> None:
        """A command must take effect at its moment, so the steps stretch to fit."""
        self._set_motors()
        steps = max(math.ceil(ms / STEP_MS - 1e-6), 1)
        self.model.opt.timestep = ms / 1000 / steps
        load_mujoco().mj_step(self.model, self.data, steps)

    def _observe(self) -> None:
        x, y, _, w, i, j, k, left, right = self.data.qpos.tolist()
        yaw = math.atan2(2 * (w * k + i * j), 1 - 2 * (j * j + k * k))
        self.x, self.y = 100 * x, -100 * y
        self.angle += math.remainder(yaw - self.angle, math.tau)
        speeds = self.data.qvel.tolist()
        self.rate = speeds[YAW]
        self.left_disc.turned_cm, self.right_disc.turned_cm = (
            100 * self._wheel_m * turned for turned in (left, right)
        )
        self._resting = max(map(abs, speeds)) < 2e-3 and not any(self._bridges[:2])
        if self._resting:
            self.rate = 0.0
        if self.rows and not self.crashed:
            self.crashed = self._shell in self.data.contact.geom
            if not self.crashed:
                arena.enter_cell(self)

    def wait(self, ms: float) -> bool:
        end = self.t_ms + ms
        while self.t_ms < end:
            while self._waiting and self._waiting[0].due_ms <= self.t_ms:
                self._bridges, self._resting = self._waiting.popleft().bridges, False
            due_ms = self._waiting[0].due_ms if self._waiting else end
            until = min(end, self.t_ms + CHECK_MS, due_ms)
            dt_ms, self.t_ms = until - self.t_ms, until
            if not self._resting and dt_ms > 0.02:
                self._advance(dt_ms)
                self._observe()
            self.driven_ms += dt_ms * any(self._bridges[:2])
            self.crashed |= bool(self.rows) and arena.hit_by_ball(self)
            arena.record(self)
        return True

    def now(self) -> float:
        return self.t_ms

    def ping(self) -> float:
        return sonar.echo(self)

    def turn_rate(self) -> float:
        return sensors.gyro_rate(self)

    def wheel_count(self, side: int) -> int:
        return sensors.encoder_count(self, side)
