"""The twin: the firmware's own decision code, driving a simulated body."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from course_lib.arguments import seed_of, whole
from course_lib.calibration.measurements import Measurements
from course_lib.calibration.result import Calibration, Origin
from course_lib.calibration.simulated_person import (
    as_measurements,
    measure_robots,
)
from course_lib.engine import pack
from course_lib.engine.rng import TESTING, stream
from course_lib.robot.kit import Kit
from course_lib.robot.parameters import Event, Robot
from course_lib.worlds.description import MazeLike
from course_lib.worlds.episode import Rewards
from course_lib.worlds.maze import Maze
from course_lib.worlds.twin_description import TwinDescription, measured
from course_lib.worlds.world import World


class Twin(World):
    """A continuous two-wheel robot with real flaws. Each episode draws a new reference robot.

    `flaws` lists the ones to keep (default: all of `FLAWS`), and `scale` multiplies them all or,
    as a dict, some. `robots` replaces the population with your own. `calibration` is None (the
    data sheet), a Calibration, one for each of `robots`, "measured" (each robot goes through
    `pico.calibrate`) or "one pass" (through `measure` and `Calibration.fit`). `kit` is its build,
    and `driver`, `decay`, `gyro` and `encoders` change parts of that. `oracle` tells the robot its
    true speed. Other keywords are `Settings`. `band(cm, near_cm, medium_cm)` and `smooth(readings)`
    plug in your own code.

    Each episode is another ordinary `day`: the battery and the floor have changed a little since
    the calibration, and the robot and the furniture stand a little off their marks. `day="same"`
    is straight after calibrating. With `actual`, the robot believes `maze` and drives in that room.
    """

    description_class = TwinDescription
    description: TwinDescription
    floor: str
    day: str

    def __init__(
        self,
        maze: MazeLike = None,
        *,
        kit: Kit | None = None,
        task: str = "goal",
        floor: str = "laminate",
        flaws: Iterable[str] | None = None,
        scale: float | Mapping[str, float] = 1.0,
        robots: Robot | Sequence[Robot] | None = None,
        day: str = "ordinary",
        actual: Maze | str | None = None,
        calibration: Calibration | Sequence[Calibration] | str | None = None,
        events: Event | Sequence[Event] | None = None,
        safety: bool = True,
        oracle: bool = False,
        sensor_noise: float = 0.0,
        rewards: Rewards | None = None,
        band: Callable[[float, float, float], int] | None = None,
        smooth: Callable[[list[float]], float] | None = None,
        driver: str | None = None,
        decay: str | None = None,
        gyro: str | bool | None = None,
        encoders: str | bool | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        shared = {"maze": maze, "task": task, "rewards": rewards, "sensor_noise": sensor_noise}
        fleet = {"floor": floor, "flaws": flaws, "scale": scale, "robots": robots, "events": events}
        today = {"day": day, "actual": actual}
        control = {"calibration": calibration, "safety": safety, "oracle": oracle}
        build = {"kit": kit, "driver": driver, "decay": decay, "gyro": gyro, "encoders": encoders}
        functions = {"band": band, "smooth": smooth}
        super().__init__(
            render_mode, {**shared, **settings, **fleet, **today, **build, **control, **functions}
        )

    def draw(self, count: int = 1, seed: int = 0) -> list[Robot]:
        """The robots that `evaluate` meets in its first `count` episodes with this seed."""
        episodes = range(whole("count", count, 1, 1_000_000))
        drawn = self.description.robots(seed_of(seed), TESTING, episodes).tolist()
        robots = self.description.own_robots or [*map(self.kit.robot_from, drawn)]
        return [robots[index % len(robots)] for index in episodes]

    def calibrate(self, seed: int = 0) -> Calibration:
        """What `pico.calibrate` would find for this twin's first robot."""
        robot, fittings = pack(self.draw(1, seed)).tobytes(), self.description.fittings
        errors = stream(seed, TESTING) + 2
        (record,) = measured(self.description.on_open_floor, fittings, "measured", robot, errors, 0)
        origin = Origin.of(fittings.kit, simulated=True)._replace(
            driver=fittings.driver, gyro=fittings.gyro or "", encoders=fittings.encoders or ""
        )
        return dataclasses.replace(Calibration(*record.tolist()), origin=origin)

    def measure(self, seed: int = 0) -> Measurements:
        """One pass of trials on this twin's first robot, measured as a person would."""
        fittings = self.description.fittings._replace(gyro=None, encoders=None)
        run, errors = partial(self.description.on_open_floor, fittings), stream(seed, TESTING) + 2
        found = measure_robots(run, pack(self.draw(1, seed)), errors)
        track_cm = self.kit.track_cm if self.description.arguments["kit"] else 0.0
        rows = as_measurements(found, fittings.decay, True, track_cm)
        rows.as_simulated = tuple(rows)
        return rows
