"""What is wired to the virtual Pico's pins: a simulated robot's motors and sensors."""

from __future__ import annotations

from typing import Any

import numpy as np

from course_lib.calibration.simulated_person import read_off, set_up
from course_lib.engine.rng import reseed
from course_lib.physics import arena, course
from course_lib.physics.chassis import Chassis
from course_lib.robot.day import Day
from course_lib.robot.geometry import Geometry
from course_lib.robot.parameters import Event, Robot
from course_lib.robot.sensor_kinds import sensor_data
from course_lib.robot.wiring import PRESETS, SIDES, sign_of
from course_lib.simulators.mujoco_body import MujocoBody
from course_lib.simulators.virtual_pico.devices import (
    COASTING,
    GYRO_CHIPS,
    Edge,
    Encoder,
    Sonar,
    bridges,
)

BODIES = {"twin": Chassis, "mujoco": MujocoBody}


class Rig:
    def __init__(self) -> None:
        self.wiring: dict[str, Any] = dict(PRESETS["burgerbot"] or {})
        self.body: arena.SimulatedBody = Chassis()
        self.pins: dict[int | str, float] = {}
        self.now_us = self._edges_us = 0
        self.active_us = -(10**9)
        self.sonar = Sonar()
        self.gyros = {name: chip() for name, chip in GYRO_CHIPS.items()}
        self.encoders = [Encoder(), Encoder()]
        self.tape_under: int | None = None  # which line sensor a person holds it under; -1 is none
        self.periods: list[tuple[list[float], dict[str, Any]]] = []  # readings, and the truth
        self.watched: list[Any] = []  # every run's since they were last taken
        self.button = 0  # BOOTSEL; nobody is there to press it
        self.bridges: tuple[float, ...] = COASTING
        self._pins_changed = False
        self.body.course = course.Course()
        arena.put_down(self.body, 0.0, 0.0, 0.0)

    def drive(self, *shares: float) -> None:
        self.body.bridge(*shares)

    def run_until(self, us: int) -> None:
        """Pins set at one instant act together, as one command."""
        if us <= self.now_us:
            return
        if self._pins_changed and (shares := bridges(self.wiring, self.pins)) != self.bridges:
            self.bridges, self.active_us = shares, self.now_us
            self.drive(*shares)
        self._pins_changed = False
        self.body.wait((us - self.now_us) / 1000)
        self.now_us = us

    def set_pin(self, us: int, pin: int | str, level: float) -> None:
        self.run_until(us)
        self.sonar.triggered |= pin == self.wiring["trigger"] and level > 0
        self.pins[pin] = level
        self._pins_changed = True

    def power_off(self) -> None:
        self.pins.clear()
        self._pins_changed = True

    def pulse(self, pin: int, timeout_us: int) -> int:
        """`time_pulse_us`: the echo's width, -1 if it never ends, -2 if it never starts."""
        self.active_us = self.now_us
        if not self.sonar.answers() or pin != self.wiring["echo"]:
            self.run_until(self.now_us + timeout_us)
            return -2
        self.run_until(self.now_us + 1)
        width_us = self.sonar.echo_us(self.body, timeout_us)
        self.now_us += round(1000 * self.body.robot.reading_ms)
        return width_us

    def i2c(self, sda: int, scl: int, *transfer: Any) -> list[int] | None:
        wiring = self.wiring
        if not wiring["gyro"] or (sda, scl) != (wiring["sda"], wiring["scl"]):
            return None
        self.active_us = self.now_us
        gyro = self.gyros[wiring["gyro"]]
        gyro.sign = sign_of(wiring, "gyro")
        return gyro.transfer(self.body, *transfer)

    def level(self, pin: int) -> float:
        """On a line sensor's pin, as a share of 3.3 V."""
        if pin not in self.wiring.get("line", ()):
            return 1.0
        index, robot = self.wiring["line"].index(pin), self.body.robot
        if self.tape_under is None:
            darkness = course.line_reading(self.body, index)
        else:
            darkness = robot.line_black if index == self.tape_under else robot.line_white
        return darkness if sign_of(self.wiring, "line") > 0 else 1 - darkness

    def period(self, readings: list[float]) -> None:
        """A function is about to decide, or its run is over."""
        self.active_us = self.now_us
        (course.watch if self.periods else course.start_clock)(self.body)
        self.periods.append((readings, dict(vars(self.body.course.truth))))

    def edges(self) -> list[Edge]:
        """What the encoders have done to their pins since the last call."""
        if not self.wiring["encoders"]:
            return []
        kind, counts = self.wiring["encoders"], self.wiring.get("encoder_counts")
        cm = sensor_data(None, kind, self.body.robot.wheel_cm, counts)["cm_per_count"]
        discs = self.body.left_disc, self.body.right_disc
        span_us, self._edges_us = self.now_us - self._edges_us, self.now_us
        return [
            edge
            for encoder, disc, side in zip(self.encoders, discs, SIDES, strict=True)
            for edge in encoder.edges(disc, cm, self.wiring[side + "_encoder"], span_us)
        ]

    def levels(self) -> list[Edge]:
        """The encoders' pins as they stand, which a chip that was reset has not seen."""
        sides = zip(self.encoders, SIDES, strict=True)
        return [
            e for one, side in sides for e in one.levels(self.wiring.get(side + "_encoder", []))
        ]

    @property
    def busy(self) -> bool:
        """A run is on, so time may pass faster than it does on the wall."""
        return self.now_us - self.active_us < 1_500_000

    def place(self, scene: dict[str, Any]) -> None:
        """Put a robot in an arena or, for a calibration, on an open floor."""
        if not isinstance(self.body, kind := BODIES[scene["simulator"]]):
            self.body = kind()
        body = self.body
        body.robot, body.event = Robot(*scene["robot"]), Event(*scene["event"])
        body.day = Day(*scene["day"])
        body.rows, body.cols, body.goal_cell = scene["rows"], scene["cols"], scene["goal_cell"]
        body.walls[: len(scene["walls"])] = bytes(map(int, scene["walls"]))
        body.recording = True
        self.bridges, self._pins_changed = COASTING, True
        for encoder in self.encoders:
            encoder.phase = 0
        body.course, self.tape_under = course.course_of(scene.get("course", {})), None
        start = scene.get("start_cell", 0), scene.get("start_heading", 0)
        if body.rows:
            body.geometry = Geometry(**scene["geometry"])
        if "course" in scene:
            body.wall_x_cm, self.periods = np.inf, []
            self.watched.append(self.periods)
            course.start_course(body, scene["seed"], scene["episode"], *start)
        elif body.rows:
            arena.start_run(body, scene["seed"], scene["episode"], *start)
        else:
            reseed(body.rng, scene["seed"], scene["episode"])
            set_up(body, scene["wall_cm"] or np.inf)

    def truth(self) -> dict[str, Any]:
        """What an onlooker sees."""
        body = self.body
        if not body.rows:
            body.wait(500.0)
        cell_cm, goal = body.geometry.cell_cm, divmod(body.goal_cell, body.cols or 1)
        return {
            "crashed": body.crashed and not body.reached,
            "reached": body.reached,
            "cells": body.cells,
            "at_goal": (body.y // cell_cm, body.x // cell_cm) == goal,
            "t_s": body.t_ms / 1000,
            "seen": read_off(body),
        }

    def trail(self) -> list[float]:
        return self.body.trail[: self.body.frames * len(arena.FRAME)].tolist()
