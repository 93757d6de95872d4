"""Which simulated robot, in which arena, the virtual Pico's pins are driving."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from course_lib.arguments import seed_of
from course_lib.calibration.simulated_person import on_calibration_day
from course_lib.engine.rng import TESTING, stream
from course_lib.learning.environments import is_stock
from course_lib.refusals import InputError
from course_lib.robot.day import Day
from course_lib.robot.kit import BURGERBOT, Kit
from course_lib.robot.parameters import Event, Robot
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import controller_data, defaults
from course_lib.worlds.tasks import TASKS
from course_lib.worlds.twin import Twin


def scene(
    robot: Robot,
    event: Event,
    maze: Maze | None,
    task: str,
    seed: int,
    episode: int,
    simulator: str = "twin",
    day: Day | None = None,
) -> dict[str, Any]:
    """What the rig needs to set up the same episode as `evaluate`. No maze is an open floor."""
    arena: dict[str, Any] = {"rows": 0, "cols": 0, "goal_cell": -1, "walls": "", "wall_cm": 0}
    if maze:
        config = controller_data(defaults(task), maze)["room"]
        arena |= {name: config[name] for name in ("rows", "cols", "goal_cell", "start_heading")}
        arena["start_cell"] = -1 if TASKS[task].rules.random_start else config["start_cell"]
        arena["walls"] = "".join(map(str, maze.walls.ravel()))
        arena["geometry"] = vars(maze.geometry)
    body = {"robot": list(vars(robot).values()), "event": list(vars(event).values())}
    body["day"] = list(vars(day or Day()).values())
    return (
        arena | body | {"seed": stream(seed, TESTING), "episode": episode, "simulator": simulator}
    )


@dataclass
class Simulation:
    twin: Twin = field(default_factory=Twin)
    seed: int = 0
    runs: int = 0
    trials: int = 0

    @property
    def robot(self) -> Robot:
        return self.twin.draw(1, self.seed)[0]

    def robot_of(self, pushed: Kit) -> Robot:
        """It has the body that was pushed, unless the twin was given a kit."""
        return (
            pushed.built(self.robot)
            if self.twin.description.arguments["kit"] is None
            else self.robot
        )

    def next_run(self, maze: Maze, task: str, kit: Kit) -> tuple[dict[str, Any], Maze, Event]:
        """The twin's own map wins, if it was given one."""
        description = self.twin.description
        if description.arguments["maze"] is not None or description.actual:
            maze = description.map_of(self.seed, self.runs)
        event = description.events[self.runs % len(description.events)]
        robot, day = self.robot_of(kit), description.day_of(self.seed, self.runs)
        setting = scene(robot, event, maze, task, self.seed, self.runs, description.simulator, day)
        self.runs += 1
        return setting, maze, event

    def next_trial(self, wall_cm: float, kit: Kit = BURGERBOT) -> dict[str, Any]:
        self.trials += 1
        robot = on_calibration_day(self.robot_of(kit))
        simulator = self.twin.description.simulator
        setting = scene(robot, Event(), None, "goal", self.seed, self.trials, simulator)
        return setting | {"wall_cm": 0 if math.isinf(wall_cm) else wall_cm}


current = Simulation()


def as_twin(twin: Any) -> Twin:
    if not is_stock(twin) or not isinstance(twin.unwrapped, Twin):
        raise InputError(
            f"The virtual Pico needs a Twin or a MujocoTwin, such as Twin(floor='tiles'), "
            f"not {twin!r:.60}. Its pins drive the body directly, so a wrapper or a `step` of "
            "your own would be skipped."
        )
    return twin.unwrapped


def simulate(twin: Twin, seed: int = 0) -> None:
    """Wire the virtual Pico to this twin's first robot. Each later run is another day of its."""
    vars(current).update(vars(Simulation(as_twin(twin).but(), seed_of(seed))))
