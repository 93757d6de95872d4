"""An episode of the twin: the firmware's control loop, with its ports on the simulated body."""

from __future__ import annotations

from typing import Any

from course_lib.engine.rng import reseed
from course_lib.physics.arena import Situated, speed_share, start_run
from course_lib.worlds.episode import Sim, conclude, noisy_band, reward_for
from firmware.brain.control_loop import act, begin
from firmware.brain.controller import FORWARD
from firmware.brain.encoding import encode_state

SLOWEST = 0.05  # that an oracle reports. A robot told a speed of 0 would time an endless move.


class TwinSim(Sim):
    def __init__(self, body: Situated) -> None:
        super().__init__()
        self.body = body
        self.oracle = False


def _observe(sim: TwinSim) -> None:
    body, controller = sim.body, sim.controller
    sim.x_cm, sim.y_cm, sim.angle, sim.t_ms = body.x, body.y, body.angle, body.t_ms
    sim.cells = body.cells
    controller.band = noisy_band(sim.rng, controller.band, sim.sensor_noise)
    controller.state = encode_state(controller)
    conclude(sim, controller.ending, body.crashed, body.reached)


def reset(sim: Any, scenes: Any, number: int) -> None:
    body, controller, config = sim.body, sim.controller, sim.controller.config
    mazes, robots, calibrations, events = scenes
    body.robot = robots[number % len(robots)]
    body.event = events[number % len(events)]
    controller.calibration = calibrations[number % len(calibrations)]
    body.rows, body.cols, body.goal_cell = config.rows, config.cols, config.goal_cell
    body.geometry, body.recording = controller.geometry, sim.recording
    walls = mazes[number % len(mazes)]
    for cell in range(len(walls)):
        body.walls[cell] = walls[cell]
        controller.walls[cell] = 0 if config.roam else walls[cell]
    reseed(sim.rng, sim.seed, number)
    start_cell = -1 if sim.rules.random_start else config.start_cell
    start_run(body, sim.seed, number, start_cell, config.start_heading)
    begin(body, controller)
    _observe(sim)


def step(sim: Any, scenes: Any, entry: int) -> float:
    cells = sim.body.cells
    if sim.oracle:
        told = max(speed_share(sim.body), SLOWEST)
        sim.controller.speed = told
        act(sim.body, sim.controller, entry)
        sim.controller.speed = told  # a forward move has replaced it with the estimator's guess
    else:
        act(sim.body, sim.controller, entry)
    _observe(sim)
    return reward_for(sim, sim.controller.action == FORWARD, sim.body.cells - cells)
