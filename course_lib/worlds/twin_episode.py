"""An episode of the twin: the firmware's control loop, with its ports on the simulated body."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from course_lib.engine import Swaps
from course_lib.engine.rng import reseed
from course_lib.physics import arena, chassis, sensors, sonar
from course_lib.physics.arena import SimulatedBody, speed_share, start_run
from course_lib.worlds.episode import Sim, conclude, noisy_band, reward_for
from firmware.brain import body as ports
from firmware.brain.control_loop import act, begin
from firmware.brain.controller import ACTION, BAND, FORWARD, Room

TWIN_PORTS: Swaps = (
    (ports.drive, chassis.command),
    (ports.wait, chassis.advance),
    (ports.now, arena.clock),
    (ports.ping, sonar.echo),
    (ports.turn_rate, sensors.gyro_rate),
    (ports.wheel_count, sensors.encoder_count),
    (arena.come_to_rest, chassis.rest),
)
SLOWEST = 0.05  # that an oracle reports. A robot told a speed of 0 would time an endless move.


class TwinPools(NamedTuple):
    walls: np.ndarray  # by map and cell
    actual: np.ndarray  # the same, for the rooms that the robot really drives in
    robots: np.ndarray
    calibrations: np.ndarray
    events: np.ndarray
    days: np.ndarray


class TwinSim(Sim):
    def __init__(self, body: SimulatedBody) -> None:
        super().__init__()
        self.body = body
        self.actual = Room(bytearray(1))  # its size, start and goal; the body has its walls
        self.oracle = False


def _observe(sim: TwinSim) -> None:
    body, controller = sim.body, sim.controller
    sim.x_cm, sim.y_cm, sim.angle, sim.t_ms = body.x, body.y, body.angle, body.t_ms
    sim.cells = body.cells
    features = controller.state.features
    features[BAND] = noisy_band(sim.rng, features[BAND], sim.sensor_noise)
    conclude(sim, controller.ending, body.crashed, body.reached)


def reset(sim: Any, pools: TwinPools, number: int) -> None:
    body, controller, actual = sim.body, sim.controller, sim.actual
    body.robot = pools.robots[number % len(pools.robots)]
    body.event = pools.events[number % len(pools.events)]
    body.day = pools.days[number % len(pools.days)]
    controller.calibration = pools.calibrations[number % len(pools.calibrations)]
    body.rows, body.cols, body.goal_cell = actual.rows, actual.cols, actual.goal_cell
    body.recording = sim.recording
    walls = pools.actual[number % len(pools.actual)]
    for cell in range(len(walls)):
        body.walls[cell] = walls[cell]
    walls = pools.walls[number % len(pools.walls)]
    for cell in range(len(walls)):
        controller.room.walls[cell] = 0 if controller.config.roam else walls[cell]
    reseed(sim.rng, sim.seed, number)
    start_cell = -1 if sim.rules.random_start else actual.start_cell
    start_run(body, sim.seed, number, start_cell, actual.start_heading)
    begin(body, controller)
    _observe(sim)


def step(sim: Any, pools: TwinPools, entry: int) -> float:
    cells = sim.body.cells
    if sim.oracle:
        told = max(speed_share(sim.body), SLOWEST)
        sim.controller.estimator.speed = told
        act(sim.body, sim.controller, entry)
        sim.controller.estimator.speed = told  # a forward move has replaced it with a guess
    else:
        act(sim.body, sim.controller, entry)
    _observe(sim)
    action = sim.controller.state.features[ACTION]
    return reward_for(sim, action == FORWARD, sim.body.cells - cells)
