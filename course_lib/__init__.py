"""The sim-to-real course's helper library. `docs/library.md` describes every public name."""

from importlib import import_module
from typing import TYPE_CHECKING

import gymnasium

from course_lib import cell_order, display, pico
from course_lib.calibration.measurements import Measurements
from course_lib.calibration.result import Calibration
from course_lib.grading import place
from course_lib.learning.evaluation import evaluate, replay, simulate_noisy_transfer
from course_lib.learning.evolution import train_network, try_out, tune
from course_lib.learning.network import Network
from course_lib.learning.recipes import train_robust
from course_lib.learning.table import QTable, choose_action_safe
from course_lib.learning.training import train
from course_lib.pico.matched_twin import match_twin
from course_lib.progress_bar import progress
from course_lib.robot.flaws import FLAWS
from course_lib.robot.kit import Kit
from course_lib.robot.parameters import Event, Robot
from course_lib.simulators.mujoco_twin import MujocoTwin
from course_lib.worlds.drive import Drive
from course_lib.worlds.episode import Rewards
from course_lib.worlds.grid import GridWorld
from course_lib.worlds.maze import Maze
from course_lib.worlds.places import Track, Wall
from course_lib.worlds.twin import Twin
from firmware.brain.controller import ACTIONS, BANDS, HEADINGS

if TYPE_CHECKING:
    from course_lib import views

__all__ = [
    "ACTIONS",
    "BANDS",
    "FLAWS",
    "HEADINGS",
    "Calibration",
    "Drive",
    "Event",
    "GridWorld",
    "Kit",
    "Maze",
    "Measurements",
    "MujocoTwin",
    "Network",
    "QTable",
    "Rewards",
    "Robot",
    "Track",
    "Twin",
    "Wall",
    "choose_action_safe",
    "evaluate",
    "match_twin",
    "pico",
    "progress",
    "replay",
    "simulate_noisy_transfer",
    "train",
    "train_network",
    "train_robust",
    "try_out",
    "tune",
    "views",
]


def __getattr__(name: str) -> object:
    if name == "views":  # loaded when first used
        return import_module("course_lib.views")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


if display.in_notebook():
    cell_order.load_ipython_extension(display.shell())
    display.shell().events.register("post_run_cell", place.note_cell)
for _world in (GridWorld, Twin, MujocoTwin, Drive):
    gymnasium.register(f"sim2real/{_world.__name__}-v0", f"{__name__}:{_world.__name__}")
