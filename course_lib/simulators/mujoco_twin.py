"""The second simulator, as a world. It is for testing only."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from course_lib.calibration.simulated_person import OpenFloor
from course_lib.engine import Function, unpack
from course_lib.refusals import InputError
from course_lib.simulators.mujoco_body import MujocoBody, load_mujoco
from course_lib.worlds import twin_episode
from course_lib.worlds.settings import Settings
from course_lib.worlds.twin import Twin
from course_lib.worlds.twin_description import Fittings, TwinDescription


class MujocoDescription(TwinDescription):
    ports = ()  # the body's own methods
    simulator = "mujoco"
    compiles = False
    held_out = True

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        load_mujoco()
        super().__init__(arguments)
        if any(event.slip for event in self.events):
            raise InputError(
                "In MuJoCo, slip comes from contact, so an Event cannot set it. Use floor=, or a "
                "robot with a lower floor_friction."
            )

    @classmethod
    def on_open_floor(cls, fittings: Fittings, kernel: Function, pools: tuple, *more: Any) -> None:
        floor = OpenFloor(body := MujocoBody())
        fittings.equip(body, floor.controller)
        body.driver, body.decay = fittings.driver, fittings.decay
        *numbers, out = more
        kernel(floor, unpack(pools), *numbers, unpack(out) if out.dtype.names else out)

    def new_sim(self) -> twin_episode.TwinSim:
        return twin_episode.TwinSim(MujocoBody())

    def configure(self, sim: Any, settings: Settings) -> None:
        super().configure(sim, settings)
        sim.body.driver, sim.body.decay = self.fittings.driver, self.fittings.decay


class MujocoTwin(Twin):
    """The same robots as `Twin`, with the same arguments, moved by MuJoCo's physics.

    It shares no motion code with the twin and cannot be trained on, so it is a fair test.
    """

    description_class = MujocoDescription
