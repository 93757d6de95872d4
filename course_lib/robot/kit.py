"""One saved description of a robot: its body, its speed, its driver, its pins and its sensors."""

from __future__ import annotations

import dataclasses
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from course_lib import files
from course_lib.arguments import number, one_of, whole
from course_lib.refusals import InputError
from course_lib.robot.geometry import Geometry
from course_lib.robot.parameters import Robot
from course_lib.robot.sensor_kinds import sensor_data
from course_lib.robot.wiring import PRESETS, Wiring, with_pins
from firmware.brain.pilot import MAX_LINES

if TYPE_CHECKING:
    from course_lib.worlds.maze import Maze

NAME, FORMAT = "sim2real kit", 2
ROOM_TO_TURN_CM = 7.0  # on each side; what the BurgerBot has in the classic maze
READY: dict[str, dict[str, Any]] = {
    "burgerbot": {},
    "2wd": {"length_cm": 21, "width_cm": 16, "track_cm": 13, "sonar_ahead_cm": 8}
    | {"top_speed_cm_s": 60, "wheel_cm": 6.5, "board": "l298n"},
    "xrp": {"length_cm": 19, "width_cm": 19, "nose_cm": 12, "track_cm": 15.5}
    | {"top_speed_cm_s": 28, "wheel_cm": 6, "encoder_counts": 292.5, "board": "xrp"},
}
CASTERS = ("skids", "ball", "swivel")
SWIVEL = {"trail_cm": 1.2, "mass_kg": 0.44}  # as on the common 2WD chassis
RECTANGLE = ("length_cm", "width_cm", "nose_cm")
MEASURED = {
    **dict.fromkeys(("diameter_cm", "length_cm", "width_cm"), (4, 60)),
    "nose_cm": (1, 60),
    "track_cm": (3, 50),
    "sonar_ahead_cm": (0, 60),
    "top_speed_cm_s": (5, 100),
    "wheel_cm": (2, 15),
    "encoder_counts": (4, 2000),
    "line_gap_cm": (0.5, 10),
    "line_ahead_cm": (0, 60),
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Kit:
    """A robot as its owner can describe it with a ruler. `Kit()` is the BurgerBot.

    The body is round (`diameter_cm`) or rectangular (`length_cm` and `width_cm`, wheels included).
    `nose_cm` and `sonar_ahead_cm` are measured forward from the axle; left out, the axle is in the
    middle and the sonar is at the front. `encoder_counts` is the edges on one pin in a turn of the
    wheel. `board`, `pins`, `gyro` and `encoders` are as in `pico.push`. `caster` is "skids", "ball"
    or "swivel"; left out, a round body has skids, the XRP a ball and any other body a swivel.

    `line` is "analog" or "digital" for a row of `line_sensors` (two, unless `pins` names more),
    `line_gap_cm` apart and `line_ahead_cm` from the axle; left out, they are at the front.
    """

    diameter_cm: float | None = None
    length_cm: float | None = None
    width_cm: float | None = None
    nose_cm: float | None = None
    track_cm: float = Robot.track_cm
    sonar_ahead_cm: float | None = None
    top_speed_cm_s: float = Robot.top_speed_cm_s
    wheel_cm: float = Robot.wheel_cm
    board: str = "burgerbot"
    pins: Mapping[str, Any] | None = dataclasses.field(default=None, hash=False)
    gyro: str | bool | None = None
    encoders: str | bool | None = None
    encoder_counts: float | None = None
    caster: str | None = None
    line: str | bool | None = None
    line_sensors: int | None = None
    line_gap_cm: float = 2.4
    line_ahead_cm: float | None = None

    def __post_init__(self) -> None:
        fields = vars(self)
        for name, limits in MEASURED.items():
            if fields[name] is not None or getattr(Kit, name) is not None:
                fields[name] = number(name, fields[name], *limits)
        fields["board"] = one_of("board", self.board, PRESETS)
        if self.line_sensors is not None:
            fields["line_sensors"] = whole("line_sensors", self.line_sensors, 1, MAX_LINES)
        wiring = self.wiring
        fields["line"] = self.line and wiring["line_kind"]
        placed = self.line_sensors or self.line_ahead_cm or self.line_gap_cm != Kit.line_gap_cm
        if placed and self.line is None and "line" not in wiring:
            raise InputError('Say which kind the line sensors are: line="analog" or "digital".')
        # As they will be after saving, and safe from later edits to the caller's dict.
        fields["pins"] = json.loads(json.dumps(dict(self.pins))) if self.pins else None
        fields.update({name: fields[name] and wiring[name] for name in ("gyro", "encoders")})
        given = self._usual_caster if self.caster is None else self.caster
        fields["caster"] = one_of("caster", given, CASTERS)
        self._check_body()

    @property
    def _usual_caster(self) -> str:
        return "ball" if self.board == "xrp" else "swivel" if self.length_cm else "skids"

    def _check_body(self) -> None:
        sides = [cm for cm in (self.length_cm, self.width_cm) if cm]
        if len(sides) == 1 or (sides and self.diameter_cm) or (self.nose_cm and not sides):
            raise InputError(
                "A round body takes only diameter_cm. A rectangular one takes both length_cm and "
                "width_cm, and may have nose_cm."
            )
        if self.length_cm and self.front_cm >= self.length_cm:
            raise InputError(
                "nose_cm runs from the axle to the front. Make it less than length_cm."
            )
        if self.track_cm > (across := self.width_cm or 2 * self.front_cm):
            raise InputError(
                f"A track of {self.track_cm:g} cm does not fit a body {across:g} cm wide. Give the "
                "body's size, measured over the wheels."
            )
        if self.sonar_cm > self.front_cm:
            raise InputError(
                f"The sonar is {self.sonar_cm:g} cm ahead of the axle, but the body ends at "
                f"{self.front_cm:g}. Count the sonar as part of the body, and give nose_cm."
            )

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Kit:
        """A ready kit: "burgerbot", "2wd" (the common chassis with yellow motors) or "xrp"."""
        return kit_of(READY[one_of("A ready kit", name, READY)] | changes)

    def but(self, **changes: Any) -> Kit:
        return kit_of(self.arguments | changes)

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that are not as on `Kit()`."""
        found = ((field, getattr(self, field.name)) for field in dataclasses.fields(self))
        unusual = {field.name: value for field, value in found if value != field.default}
        if self.caster == self._usual_caster == "skids":
            del unusual["caster"]
        return unusual

    def save(self, path: files.PathLike) -> None:
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        document = {"format": NAME, "version": FORMAT, **fields}
        files.save(path, json.dumps(document, indent=1) + "\n", "kit", self.load)

    @classmethod
    def load(cls, path: files.PathLike) -> Kit:
        with files.reading(path) as text:
            document = files.parse_json(text)
            one_of('"format"', document.pop("format", None), [NAME])
            files.check_version("kit", document.pop("version", None), FORMAT)
            return kit_of(document)

    @property
    def wiring(self) -> Wiring:
        sensors = self.gyro, self.encoders, self.line, self.line_sensors
        if wiring := with_pins(PRESETS[self.board], self.pins, *sensors):
            return wiring
        raise InputError("A kit needs motors and a sonar. Name another board, or give every pin.")

    @property
    def front_cm(self) -> float:
        return self.nose_cm or (self.length_cm or self.diameter_cm or Robot.diameter_cm) / 2

    @property
    def sonar_cm(self) -> float:
        return self.front_cm if self.sonar_ahead_cm is None else self.sonar_ahead_cm

    @property
    def line_fields(self) -> dict[str, Any]:
        """Its line sensors, as a simulated `Course` has them."""
        wiring = self.wiring
        return {
            "lines": len(wiring.get("line", ())),
            "digital": wiring.get("line_kind") == "digital",
            "line_ahead_cm": self.front_cm if self.line_ahead_cm is None else self.line_ahead_cm,
            "line_gap_cm": self.line_gap_cm,
        }

    @cached_property
    def turning_cm(self) -> float:
        """The diameter of the circle that it sweeps, turning on the spot."""
        if not (self.length_cm and self.width_cm):
            return 2 * self.front_cm
        return math.hypot(2 * max(self.front_cm, self.length_cm - self.front_cm), self.width_cm)

    @cached_property
    def robot_fields(self) -> dict[str, float]:
        """Those in which a simulated robot of this kit differs from `Robot()`."""
        names = ("diameter_cm", "length_cm", "width_cm", "nose_cm", "track_cm", "top_speed_cm_s")
        fields = {name: getattr(self, name) for name in (*names, "wheel_cm")}
        fields["overhang_cm"] = self.front_cm - self.sonar_cm
        if self.caster != "skids":
            back_cm = self.length_cm - self.front_cm if self.length_cm else self.front_cm
            fields |= {"caster_cm": 0.76 * back_cm, **(SWIVEL if self.caster == "swivel" else {})}
        return {name: cm for name, cm in fields.items() if cm and cm != getattr(Robot, name)}

    def robot_from(self, values: Iterable[float]) -> Robot:
        """A drawn robot. What this kit leaves as on `Robot()` stays open for another kit."""
        named = zip(Robot.__dataclass_fields__, values, strict=True)
        kept = self.robot_fields
        return Robot(**{n: v for n, v in named if n in kept or v != getattr(Robot, n)})

    def built(self, robot: Robot) -> Robot:
        """The robot, with the kit's figure for whatever it was not given."""
        fields = {n: cm for n, cm in self.robot_fields.items() if not robot.was_given(n)}
        if robot.was_given("diameter_cm") and not robot.was_given("length_cm"):
            fields = {n: cm for n, cm in fields.items() if n not in RECTANGLE}
        return replace(robot, **fields)

    def sensor_data(self, gyro: str | None, encoders: str | None) -> dict[str, Any]:
        return sensor_data(gyro, encoders, self.wheel_cm, self.encoder_counts)

    def geometry_in(self, maze: Maze) -> Geometry:
        ahead_cm, overhang_cm = self.sonar_cm, self.front_cm - self.sonar_cm
        if (ahead_cm, overhang_cm) == (Geometry.sonar_ahead_cm, 0):
            return maze.geometry
        return replace(maze.geometry, sonar_ahead_cm=ahead_cm, overhang_cm=overhang_cm)

    @property
    def roomy_cell_cm(self) -> int:
        return 5 * round((self.turning_cm + 2 * ROOM_TO_TURN_CM) / 5)

    def check_turns_in(self, maze: Maze) -> None:
        if self.turning_cm >= maze.cell_cm:
            raise InputError(
                f"This robot cannot turn in cells of {maze.cell_cm:g} cm: it sweeps a circle "
                f"{self.turning_cm:.1f} cm across. Use a map with larger cells, such as "
                f"Maze(text, cell_cm={self.roomy_cell_cm})."
            )

    def __repr__(self) -> str:
        return f"Kit({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})"


BURGERBOT = Kit()


def kit_of(fields: Mapping[str, Any]) -> Kit:
    names = [field.name for field in dataclasses.fields(Kit)]
    return Kit(**{one_of("A kit's field", name, names): value for name, value in fields.items()})


def as_kit(kit: Any, otherwise: Kit = BURGERBOT) -> Kit:
    if not isinstance(kit, Kit | None):
        raise InputError(
            f'kit must be a Kit, not {kit!r:.60}. Use Kit.load(path), or Kit.preset("2wd").'
        )
    return kit or otherwise
