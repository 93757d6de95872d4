"""A calibration: our estimate of one robot, and which robot that was."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable
from dataclasses import InitVar, dataclass
from typing import Any, NamedTuple, get_type_hints

import numpy as np

from course_lib import files
from course_lib.arguments import limited, number, one_of
from course_lib.calibration.fitting import DATA_SHEET, Fitted, Row, fit_robots
from course_lib.calibration.measurements import Measurement, Measurements, checked
from course_lib.calibration.plausibility import refuse_odd_rows, report_unused
from course_lib.engine import from_columns
from course_lib.refusals import InputError
from course_lib.robot.kit import Kit
from course_lib.robot.parameters import Robot
from firmware.brain.duty import CALIBRATION_DUTY

NAME, FORMAT = "sim2real calibration", 3  # whatever format 1 holds was measured in fast decay


class Origin(NamedTuple):
    """The robot that a calibration was measured on. What is not known is "" or 0."""

    simulated: bool = False
    pico: str = ""  # a real board's serial number
    track_cm: float = 0.0  # these two are its kit's, and not what was measured
    top_speed_cm_s: float = 0.0
    driver: str = ""
    gyro: str = ""
    encoders: str = ""
    poor: bool = False  # the routine's verdict
    motor_pins: str = ""  # only of a board

    @classmethod
    def of(cls, kit: Kit, simulated: bool, pico: str = "") -> Origin:
        wiring = kit.wiring
        parts = wiring["drivers"]["left"], wiring["gyro"] or "", wiring["encoders"] or ""
        return cls(simulated, pico, kit.track_cm, kit.top_speed_cm_s, *parts)

    @classmethod
    def of_board(cls, kit: Kit, simulated: bool, pico: str) -> Origin:
        pins = [kit.wiring[side] for side in ("left", "right")]
        pins += sorted({"left", "right"} & set(kit.wiring.get("reversed", ())))
        return cls.of(kit, simulated, pico)._replace(motor_pins=json.dumps(pins))

    @classmethod
    def read(cls, stored: Any) -> Origin | None:
        if stored is None:
            return None
        kinds = {name: (int, float) if k is float else k for name, k in get_type_hints(cls).items()}
        if not isinstance(stored, dict) or not all(
            isinstance(value, kinds.get(name, ())) for name, value in stored.items()
        ):
            raise InputError('"origin" is damaged. Delete that part, or calibrate again.')
        return cls(**stored)


class _WithOrigin:
    __slots__ = ("origin",)  # a slot is not in vars(), which stays all numbers
    origin: Origin | None


@dataclass(frozen=True)
class Calibration(_WithOrigin):
    """Our estimate of one robot. `Calibration()` is the data sheet: no calibration at all.

    `origin` says what it was measured on, if that is known. It is saved, and `dataclasses.replace`
    keeps it, but it is not one of the fields.
    """

    trim: float = limited(DATA_SHEET.trim, -1, 1)  # positive speeds up the left wheel
    speed_cm_s: float = limited(DATA_SHEET.speed_cm_s, 2, 100)
    turn_left_ms: float = limited(DATA_SHEET.turn_left_ms, 50, 5000)
    turn_right_ms: float = limited(DATA_SHEET.turn_right_ms, 50, 5000)
    dead_zone: float = limited(DATA_SHEET.dead_zone, 0, 0.49)
    lag_ms: float = limited(DATA_SHEET.lag_ms, 0, 2000)
    sonar_scale: float = limited(DATA_SHEET.sonar_scale, 0.1, 10)
    sonar_offset_cm: float = limited(DATA_SHEET.sonar_offset_cm, -100, 100)
    track_cm: float = limited(DATA_SHEET.track_cm, 3, 50)
    friction: float = limited(DATA_SHEET.friction, -2.5, 0.45)  # below 0 in fast decay
    slow_trim: float = limited(DATA_SHEET.slow_trim, -0.3, 0.3)
    turn_lost_ms: float = limited(DATA_SHEET.turn_lost_ms, -500, 500)
    gyro_scale: float = limited(DATA_SHEET.gyro_scale, 0.8, 1.25)
    encoder_scale: float = limited(DATA_SHEET.encoder_scale, 0.02, 50)
    encoder_ratio: float = limited(DATA_SHEET.encoder_ratio, 0.5, 2)
    encoder_turn: float = limited(DATA_SHEET.encoder_turn, 0.3, 3)
    fast_decay: float = limited(DATA_SHEET.fast_decay, 0, 1)  # 1: it holds only in fast decay
    origin: InitVar[Origin | None] = None

    def __post_init__(self, origin: Origin | None) -> None:
        for field in dataclasses.fields(self):
            value = number(field.name, getattr(self, field.name), *field.metadata["limits"])
            object.__setattr__(self, field.name, value)
        if not isinstance(origin, Origin | None):
            raise InputError(f"origin must be another calibration's, or None, not {origin!r:.60}.")
        object.__setattr__(self, "origin", origin)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Otherwise `copy` would assign to the frozen slot."""
        return type(self), (*vars(self).values(), self.origin)

    @classmethod
    def fit(
        cls, measurements: Iterable[Measurement], track_cm: float = Robot.track_cm
    ) -> Calibration:
        """Fit what the measurements cover, and keep the data sheet's value for the rest.

        `track_cm` is the distance between the middles of the two tyres. Left out, it is that of
        the kit which was measured, or else the BurgerBot's.
        """
        sheet = Measurements(measurements)
        if track_cm is Robot.track_cm:
            track_cm = sheet.track_cm or track_cm
        known = {"track_cm": number("track_cm", track_cm, 3, 50)}
        known["fast_decay"] = float(sheet.fast_decay)
        rows: list[Row] = [checked(row) for row in sheet]
        unedited = bool(rows) and tuple(rows) == getattr(measurements, "as_simulated", ())
        if not unedited:
            refuse_odd_rows(rows)
        try:
            (record,) = fit_calibrations(rows, known, 1)
        except Unworkable as error:
            if not unedited or error.field not in ("sonar_scale", "sonar_offset_cm"):
                raise
            # A simulated robot with extreme flaws has nobody to measure it again.
            print("The sonar's readings made no sense, so it is left uncalibrated.")
            rows = [row for row in rows if row.quantity not in ("sonar_cm", "approach_cm")]
            (record,) = fit_calibrations(rows, known, 1)
        fitted = cls(*record.tolist())
        report_unused(rows, vars(fitted))
        origin = Origin(sheet.simulated, track_cm=sheet.track_cm)
        return dataclasses.replace(fitted, origin=None if origin == Origin() else origin)

    def save(self, path: files.PathLike) -> None:
        origin = self.origin and self.origin._asdict()
        document = {"format": NAME, "version": FORMAT, **vars(self), "origin": origin}
        files.save(path, json.dumps(document, indent=1) + "\n", "calibration", self.load)

    @classmethod
    def load(cls, path: files.PathLike) -> Calibration:
        with files.reading(path) as text:
            document = files.parse_json(text)
            one_of('"format"', document.pop("format", None), [NAME])
            version, origin = document.pop("version", None), document.pop("origin", None)
            files.check_version("calibration", version, FORMAT)
            document.setdefault("fast_decay", float(version == 1))
            names = [field.name for field in dataclasses.fields(cls)]
            numbers = {one_of("A field", key, names): value for key, value in document.items()}
            return cls(**numbers, origin=Origin.read(origin))


del Calibration.origin  # the argument's default would hide the slot


class Unworkable(InputError):
    def __init__(self, field: str, why: ValueError) -> None:
        super().__init__(
            f"These measurements do not describe a working robot: {why} "
            "Check that they are in centimetres and degrees, and repeat any odd one."
        )
        self.field = field


def fit_calibrations(rows: list[Row], known: Fitted, robots: int) -> np.ndarray:
    """A calibration for each robot, as records. A row's numbers may have one entry a robot."""
    records = from_columns(fit_robots(rows, known, robots), robots)
    for field in dataclasses.fields(Calibration):
        try:
            for extreme in (records[field.name].min(), records[field.name].max()):
                number(field.name, float(extreme), *field.metadata["limits"])
        except ValueError as error:
            raise Unworkable(field.name, error) from None
    return records


def data_sheet(kit: Kit) -> Calibration:
    """What a robot of this kit believes before any calibration."""
    if (kit.track_cm, kit.top_speed_cm_s) == (Robot.track_cm, Robot.top_speed_cm_s):
        return Calibration()
    slower = kit.track_cm / Robot.track_cm * Robot.top_speed_cm_s / kit.top_speed_cm_s
    turn_ms = min(max(Calibration.turn_left_ms * slower, 50), 5000)
    speed = CALIBRATION_DUTY * kit.top_speed_cm_s
    return Calibration(0, speed, turn_ms, turn_ms, track_cm=kit.track_cm)
