"""What every world shares during an episode: its state, its rewards and its verdict."""

from __future__ import annotations

from dataclasses import dataclass

from course_lib.arguments import number
from course_lib.engine.rng import Rng, below, uniform
from course_lib.robot.geometry import CELLS
from course_lib.worlds.tasks import CRASH, SUCCESS, Rules, is_terminal, verdict
from firmware.brain.controller import Controller
from firmware.brain.state import table_row


@dataclass(frozen=True)
class Rewards:
    """What a step pays. `new_cell` comes on top, for each cell entered for the first time."""

    goal: float = 50.0
    crash: float = -10.0
    forward: float = 1.0
    other: float = -0.1
    new_cell: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, number(f"The {name} reward", value, -1e6, 1e6))


class Sim:
    """The part of a running simulation that the trainer and the evaluator can see."""

    def __init__(self) -> None:
        self.controller = Controller(bytearray(CELLS))
        self.rules = Rules()
        self.rewards = Rewards()
        self.rng = Rng()
        self.seed = 0
        self.sensor_noise = 0.0
        self.recording = False
        self.states = 1
        self.state = 0
        self.outcome = 0
        self.terminal = False
        self.cells = 0
        self.x_cm = 0.0  # the true pose, for replays
        self.y_cm = 0.0
        self.angle = 0.0
        self.t_ms = 0.0


def noisy_band(rng: Rng, band: int, noise: float) -> int:
    return below(rng, 3) if noise > 0 and uniform(rng) < noise else band


def conclude(sim: Sim, ending: int, crashed: bool, reached: bool) -> None:
    """Publish the state and the outcome. A world ends each reset and step with this."""
    sim.state = table_row(sim.controller.state)
    if not 0 <= sim.state < sim.states:
        raise IndexError("The firmware made a state that the table has no row for.")
    sim.outcome = verdict(sim.rules, ending, crashed, reached, sim.cells)
    sim.terminal = is_terminal(sim.rules, sim.outcome)


def reward_for(sim: Sim, moved: bool, new_cells: int) -> float:
    if sim.outcome == CRASH:
        return sim.rewards.crash
    if sim.outcome == SUCCESS and sim.rules.has_goal:
        return sim.rewards.goal
    return (sim.rewards.forward if moved else sim.rewards.other) + sim.rewards.new_cell * new_cells
