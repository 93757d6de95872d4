"""What a twin's arguments mean: its robots, how they are fitted out, and their calibrations."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from course_lib.arguments import flag, function_of, number, one_of, whole
from course_lib.calibration.result import Calibration, data_sheet
from course_lib.calibration.simulated_person import (
    OpenFloor,
    calibrate_robots,
)
from course_lib.engine import Function, Kernel, from_columns, note_firmware_edits, pack
from course_lib.engine.rng import TESTING, stream
from course_lib.physics.arena import FRAME
from course_lib.physics.chassis import Chassis
from course_lib.refusals import InputError
from course_lib.robot.day import DAYS, Day, ordinary_days
from course_lib.robot.flaws import FLOORS, draw_robots, every_flaw
from course_lib.robot.kit import BURGERBOT, Kit
from course_lib.robot.motor_drivers import DECAYS, DRIVERS
from course_lib.robot.parameters import Event, Robot
from course_lib.robot.sensor_kinds import fitted
from course_lib.robot.wiring import slow_decay_note
from course_lib.worlds import twin_episode
from course_lib.worlds.description import POOL, Description, Hooks
from course_lib.worlds.maze import Maze
from course_lib.worlds.settings import Settings, controller_data
from course_lib.worlds.twin_episode import TWIN_PORTS, TwinPools, TwinSim
from firmware.brain.controller import configure
from firmware.brain.sensing import band_of, median_of

T = TypeVar("T")
METHODS = ("measured", "one pass")


def _several(name: str, value: Any, kind: type[T]) -> tuple[T, ...]:
    items = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not items or not all(isinstance(item, kind) for item in items):
        raise InputError(f"{name} must be a {kind.__name__} or a list of them, not {value!r:.60}.")
    return items


class Fittings(NamedTuple):
    """What a robot is built with, besides its flaws."""

    driver: str
    decay: str
    gyro: str | None
    encoders: str | None
    kit: Kit = BURGERBOT

    def equip(self, body: Any, controller: Any) -> None:
        sensors = self.kit.sensor_data(self.gyro, self.encoders)
        controller.geometry.overhang_cm = self.kit.front_cm - self.kit.sonar_cm
        configure(controller, {"sensors": sensors})
        vars(body.bridges).update(DRIVERS[self.driver].closed_shares(self.decay))
        body.cm_per_count = sensors["cm_per_count"] or 1.0
        body.quadrature = self.encoders == "quadrature"


@lru_cache(maxsize=32)
def _drawn(
    seed: int, episodes: range, floor: str, scales: tuple[float, ...], kit: Kit, day: str
) -> np.ndarray:
    by_name = dict(zip(every_flaw(), scales, strict=True))
    robots = draw_robots(seed, episodes, floor, by_name, kit.built(Robot()))
    if day == "ordinary":
        robots["battery_drift"] = 0  # the day's own change takes its place
    return robots


@lru_cache(maxsize=32)
def measured(
    on_open_floor: Function, fittings: Fittings, method: str, robots: bytes, seed: int, first: int
) -> np.ndarray:
    """Their calibrations. A pool at a time, so that memory stays flat."""
    records = np.frombuffer(robots, pack([Robot()]).dtype).copy()
    run, fast = partial(on_open_floor, fittings), fittings.decay == "fast"
    pools = ((records[at : at + POOL], first + at) for at in range(0, len(records), POOL))
    fits = [calibrate_robots(run, method, fast, pool, seed, at) for pool, at in pools]
    joined = {name: np.concatenate([f[name] for f in fits]) for name in vars(Calibration())}
    return from_columns(joined, len(records))


def _kept_if_first(cached: Any, episodes: range) -> Callable[..., np.ndarray]:
    """A long test's later pools are used once, so keeping them would only fill memory."""
    return cached if episodes.start < POOL else cached.__wrapped__


class TwinDescription(Description):
    own = (
        *Description.own,
        *("floor", "flaws", "scale", "robots", "events", "calibration", "day", "actual"),
        *("safety", "oracle", "band", "smooth"),
        *("driver", "decay", "gyro", "encoders"),
    )
    reset, step = staticmethod(twin_episode.reset), staticmethod(twin_episode.step)
    ports = TWIN_PORTS
    slow = True
    simulator = "twin"  # which body the virtual Pico gives its pins to

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        flaws, scale, robots = arguments["flaws"], arguments["scale"], arguments["robots"]
        known = every_flaw()
        if flaws is not None:
            names = [flaws] if isinstance(flaws, str) else flaws
            flaws = tuple(one_of("A flaw", name, known) for name in names)
        super().__init__({**arguments, "flaws": flaws})
        self.floor = one_of("floor", arguments["floor"], FLOORS)
        scales = scale if isinstance(scale, Mapping) else dict.fromkeys(known, scale)
        scales = {one_of("A flaw", k, known): number("scale", v, 0, 20) for k, v in scales.items()}
        self._scales = tuple(
            scales.get(name, 1.0) if flaws is None or name in flaws else 0.0 for name in known
        )
        self.day = one_of("day", arguments["day"], DAYS)
        actual = arguments["actual"]
        self.actual = actual if isinstance(actual, Maze | None) else Maze(actual)
        own = () if robots is None else _several("robots", robots, Robot)
        self.own_robots = tuple(map(self.kit.built, own)) if self.kit.robot_fields else own
        if self.own_robots and (self.floor != "laminate" or set(self._scales) != {1.0}):
            raise InputError(
                "floor, flaws and scale shape the robots that a twin draws, so they cannot go "
                "with robots=. Draw them first: Twin(floor=...).draw(count)."
            )
        events, calibration = arguments["events"], arguments["calibration"]
        self.events = _several("events", Event() if events is None else events, Event)
        decay = arguments["decay"] and one_of("decay", arguments["decay"], DECAYS)
        wiring = self.kit.wiring
        if isinstance(calibration, str):
            self._calibrations: tuple[Calibration, ...] = ()
            self._method = one_of("calibration, given as text,", calibration, METHODS)
        else:
            sheet = replace(data_sheet(self.kit), fast_decay=float(decay == "fast"))
            given: Any = sheet if calibration is None else calibration
            self._calibrations = _several("calibration", given, Calibration)
            if len(self.own_robots) > 1 < len(self._calibrations) != len(self.own_robots):
                raise InputError("Give one calibration for all the robots, or one for each.")
            measured_in = {DECAYS[bool(each.fast_decay)] for each in self._calibrations}
            if len(measured_in | {decay} - {None}) > 1:
                raise InputError(
                    "A calibration holds only in the decay that it was measured in, and these "
                    "differ. Leave out decay=, or measure again."
                )
            (decay,) = measured_in
        driver = one_of("driver", arguments["driver"] or wiring["drivers"]["left"], DRIVERS)
        given = (wiring[s] if arguments[s] is None else arguments[s] for s in ("gyro", "encoders"))
        decay = "fast" if slow_decay_note(wiring) else decay or "slow"
        self.fittings = Fittings(driver, decay, *fitted(*given), self.kit)
        self.safety, self.oracle = (flag(name, arguments[name]) for name in ("safety", "oracle"))
        if band := arguments["band"]:
            function_of("band", band, "distance_cm", "near_cm", "medium_cm")
        if smooth := arguments["smooth"]:
            function_of("smooth", smooth, "readings")

    @cached_property
    def hooks(self) -> Hooks:
        hooks: dict[Function, Any] = {}
        if band := self.arguments["band"]:
            hooks[band_of] = lambda _: lambda *cm: whole("Your band", band(*cm), 0, 2)
        if smooth := self.arguments["smooth"]:
            hooks[median_of] = lambda _: (
                lambda echoes, count: number(
                    "Your filter's result", smooth(echoes[:count][::-1]), 0, 1000
                )
            )
        return hooks

    @property
    def fits_a_board(self) -> bool:
        """False if this twin uses something that only a simulation can do."""
        return self.safety and not (self.oracle or self.sensor_noise or self.hooks)

    @cached_property
    def _packed_robots(self) -> np.ndarray:
        return pack(self.own_robots)

    def robots(self, seed: int, purpose: int, episodes: range) -> np.ndarray:
        if self.own_robots:
            return self._packed_robots
        draw = _kept_if_first(_drawn, episodes)
        return draw(stream(seed, purpose), episodes, self.floor, self._scales, self.kit, self.day)

    def days(self, seed: int, purpose: int, episodes: range) -> np.ndarray:
        if self.day == "same":
            return pack([Day()])
        by_name = dict(zip(every_flaw(), self._scales, strict=True))
        return ordinary_days(stream(seed, purpose), episodes, by_name)

    def day_of(self, seed: int, episode: int) -> Day:
        return Day(*self.days(seed, TESTING, range(episode, episode + 1))[0].tolist())

    def map_of(self, seed: int, episode: int, purpose: int = TESTING) -> Maze:
        return self.actual or super().map_of(seed, episode, purpose)

    def calibrations(self, seed: int, purpose: int, episodes: range) -> np.ndarray:
        if self._calibrations:
            return pack(self._calibrations)
        robots, first = (
            self.robots(seed, purpose, episodes),
            0 if self.own_robots else episodes.start,
        )
        errors = stream(seed, purpose) + 2
        measure = measured if self.own_robots else _kept_if_first(measured, episodes)
        return measure(
            self.on_open_floor, self.fittings, self._method, robots.tobytes(), errors, first
        )

    @classmethod
    def on_open_floor(cls, fittings: Fittings, kernel: Function, pools: tuple, *more: Any) -> None:
        floor = OpenFloor(Chassis())
        fittings.equip(floor.body, floor.controller)
        Kernel(kernel, TWIN_PORTS, pack([floor]), pools, slow=True)(*more)

    def new_sim(self) -> TwinSim:
        return TwinSim(Chassis())

    def configure(self, sim: TwinSim, settings: Settings) -> None:
        super().configure(sim, settings)
        sim.controller.safety.on, sim.oracle = self.safety, self.oracle
        self.fittings.equip(sim.body, sim.controller)
        actual = self.actual or self.maze
        vars(sim.actual).update(controller_data(settings, actual)["room"])
        sim.body.geometry = actual.geometry

    def pools(self, settings: Settings, seed: int, purpose: int, episodes: range) -> TwinPools:
        if episodes.start == 0:
            note_firmware_edits()
        walls = np.array([maze.walls.ravel() for maze in self.maps(seed, purpose, episodes)])
        return TwinPools(
            walls,
            np.array([self.actual.walls.ravel()]) if self.actual else walls,
            self.robots(seed, purpose, episodes),
            self.calibrations(seed, purpose, episodes),
            pack(self.events),
            self.days(seed, purpose, episodes),
        )

    def training_record(self) -> dict[str, Any]:
        varied = len(set(self.own_robots)) > 1 if self.own_robots else any(self._scales)
        return super().training_record() | {"floor": self.floor, "randomized": varied}

    def cast(self, sim: Any) -> tuple[Robot, Event]:
        robot, event = (
            part.tolist() if isinstance(part, np.void) else vars(part).values()
            for part in (sim.body.robot, sim.body.event)
        )
        return self.kit.robot_from(robot), Event(*event)

    def trail(self, sim: Any) -> np.ndarray:
        return np.asarray(sim.body.trail[: sim.body.frames * len(FRAME)])
