"""Which simulated robot, in which arena, the virtual Pico's pins are driving."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, field
from typing import Any

from course_lib.arguments import seed_of
from course_lib.calibration.simulated_person import on_calibration_day
from course_lib.engine.rng import TESTING, stream
from course_lib.learning.driving import described
from course_lib.learning.environments import is_stock
from course_lib.pico import on_board
from course_lib.pico.scripts import script
from course_lib.pico.transport import Exec, Step
from course_lib.refusals import InputError
from course_lib.robot.day import Day
from course_lib.robot.kit import BURGERBOT, Kit
from course_lib.robot.parameters import Event, Robot
from course_lib.worlds.drive import Drive
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import controller_data, defaults
from course_lib.worlds.tasks import TASKS
from course_lib.worlds.twin import Twin

PIECE = 2000  # characters of a scene that cross the virtual Pico's heap at a time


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


def drive_scene(world: Drive, robot: Robot, seed: int, episode: int) -> dict[str, Any]:
    about = world.description
    event, day = about.events[episode % len(about.events)], about.day_of(seed, episode)
    task = "goal" if about.maze and about.maze.goal else "roam"
    setting = scene(robot, event, about.maze, task, seed, episode, about.simulator, day)
    if about.maze:
        setting["start_cell"] = about.maze.start[0] * about.maze.shape[1] + about.maze.start[1]
    return setting | {"course": about.course_data(seed, episode)}


def placing(setting: dict[str, Any]) -> list[Step]:
    text = json.dumps(setting)
    pieces = [[at, text[at : at + PIECE]] for at in range(0, len(text), PIECE)]
    steps = [script(on_board.tell_rig, "scene", piece) for piece in pieces]
    return [Exec(code) for code in (*steps, script(on_board.tell_rig, "place", None))]


@dataclass
class Simulation:
    twin: Twin = field(default_factory=Twin)
    seed: int = 0
    runs: int = 0
    trials: int = 0
    drive: Drive | None = None  # if it was given one, whose robots are those of `twin`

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
        own_map = self.drive.description.maze if self.drive else description.arguments["maze"]
        if own_map is not None or description.actual:
            maze = description.map_of(self.seed, self.runs)
        event = description.events[self.runs % len(description.events)]
        robot, day = self.robot_of(kit), description.day_of(self.seed, self.runs)
        setting = scene(robot, event, maze, task, self.seed, self.runs, description.simulator, day)
        self.runs += 1
        return setting, maze, event

    def next_drive(self, pushed: Drive) -> tuple[Drive, int, dict[str, Any]]:
        """For a function: the world, the episode and its scene. A `Twin` has no track to offer."""
        world, episode = self.drive or pushed, self.runs
        self.runs += 1
        return world, episode, drive_scene(world, world.draw(1, self.seed)[0], self.seed, episode)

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
            f"The virtual Pico needs a Twin, a MujocoTwin or a Drive, such as Twin(floor='tiles'), "
            f"not {twin!r:.60}. Its pins drive the body directly, so a wrapper or a `step` of "
            "your own would be skipped."
        )
    return twin.unwrapped


def as_drive(world: Any) -> Drive | None:
    if not isinstance(getattr(world, "unwrapped", None), Drive):
        return None
    described(world)  # it refuses a wrapper
    return world.unwrapped


def simulate(twin: Twin | Drive, seed: int = 0) -> None:
    """Wire the virtual Pico to this world's first robot. Each later run is another day of its."""
    drive = as_drive(twin)
    robots = as_twin(drive.description.twin if drive else twin).but()
    vars(current).update(vars(Simulation(robots, seed_of(seed), drive=drive and drive.but())))
