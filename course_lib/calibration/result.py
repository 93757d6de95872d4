"""What a person can measure about a robot, and the calibration fitted to it."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from course_lib import files
from course_lib.arguments import Checked, limited, number, one_of
from course_lib.calibration.fitting import DATA_SHEET, Fitted, Row, fit_robots
from course_lib.calibration.plausibility import refuse_odd_rows, report_unused
from course_lib.engine import from_columns
from course_lib.refusals import InputError

FORMAT = 2  # whatever format 1 holds was measured in fast decay
QUANTITIES = (
    "ahead_cm",  # setting: cells driven
    "left_cm",  # setting: cells driven
    "turn_left_deg",  # setting: quarter turns
    "turn_right_deg",  # setting: quarter turns
    "creep_cm_s",  # setting: duty
    "sonar_cm",  # setting: the distance by tape
    "approach_cm",  # setting: ms since the motors started
    "sprint_cm",  # setting: cells driven
)


class Measurement(NamedTuple):
    quantity: str
    setting: float
    value: float


def _written(value: float) -> str:
    text = repr(float(value))
    return text + "0" * bool(files.THOUSANDS_OR_DECIMAL.fullmatch(text))


def _checked(row: Any) -> Measurement:
    if not isinstance(row, list | tuple) or len(row) != 3:
        raise InputError(f"A measurement is (quantity, setting, value), not {row!r:.60}.")
    quantity = one_of("A measurement's quantity", row[0], QUANTITIES)
    return Measurement(
        quantity, *(number(f"A number of {quantity}", n, -1e12, 1e12) for n in row[1:])
    )


class Measurements(list[Measurement]):
    """Rows of (quantity, setting, value) from a tape, a protractor and the sonar."""

    fast_decay = False
    as_simulated: tuple[Measurement, ...] = ()  # while unedited, these hold no slip of the keyboard

    def of(self, quantity: str) -> list[tuple[float, float]]:
        """The (setting, value) pairs of one quantity."""
        quantity = one_of("quantity", quantity, QUANTITIES)
        return [(setting, value) for name, setting, value in self if name == quantity]

    def save(self, path: files.PathLike) -> None:
        lines = [
            f"# sim2real measurements {1 if self.fast_decay else FORMAT}",
            ",".join(Measurement._fields),
        ]
        lines += [f"{name},{_written(setting)},{_written(value)}" for name, setting, value in self]
        files.save(path, "\n".join(lines) + "\n", "sheet of measurements", self.load)

    @classmethod
    def load(cls, path: files.PathLike) -> Measurements:
        with files.reading(path) as text:
            version = files.check_version_line("measurements", text, FORMAT)
            rows = files.parse_csv(text, Measurement._fields)
            if not rows:
                raise InputError("there is a header but no measurements. Add a row for each.")
            read = files.number_reader(rows)
            found = cls(
                Measurement(
                    one_of(f"line {line}: quantity", row["quantity"], QUANTITIES),
                    read(line, "setting", row["setting"]),
                    read(line, "value", row["value"]),
                )
                for line, row in rows
            )
        found.fast_decay = version == 1
        return found


@dataclass(frozen=True)
class Calibration(Checked):
    """Our estimate of one robot. `Calibration()` is the data sheet: no calibration at all."""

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

    @classmethod
    def fit(
        cls, measurements: Iterable[Measurement], track_cm: float = DATA_SHEET.track_cm
    ) -> Calibration:
        """Fit what the measurements cover, and keep the data sheet's value for the rest.

        `track_cm` is the distance between the middles of the two tyres.
        """
        known = {"track_cm": number("track_cm", track_cm, 3, 50)}
        known["fast_decay"] = float(getattr(measurements, "fast_decay", False))
        rows: list[Row] = [_checked(row) for row in measurements]
        simulated = bool(rows) and tuple(rows) == getattr(measurements, "as_simulated", ())
        if not simulated:
            refuse_odd_rows(rows)
        try:
            (record,) = fit_calibrations(rows, known, 1)
        except ValueError as error:
            if not simulated or "sonar_" not in str(error):
                raise
            # A simulated robot with extreme flaws has nobody to measure it again.
            print("The sonar's readings made no sense, so it is left uncalibrated.")
            rows = [row for row in rows if row[0] not in ("sonar_cm", "approach_cm")]
            (record,) = fit_calibrations(rows, known, 1)
        report_unused(rows, vars(fitted := cls(*record.tolist())))
        return fitted

    def save(self, path: files.PathLike) -> None:
        document = {"format": "sim2real calibration", "version": FORMAT, **vars(self)}
        files.save(path, json.dumps(document, indent=1) + "\n", "calibration", self.load)

    @classmethod
    def load(cls, path: files.PathLike) -> Calibration:
        with files.reading(path) as text:
            document = files.parse_json(text)
            one_of('"format"', document.pop("format", None), ["sim2real calibration"])
            version = document.pop("version", None)
            files.check_version("calibration", version, FORMAT)
            document.setdefault("fast_decay", float(version == 1))
            names = [field.name for field in dataclasses.fields(cls)]
            return cls(**{one_of("A field", key, names): value for key, value in document.items()})


def fit_calibrations(rows: list[Row], known: Fitted, robots: int) -> np.ndarray:
    """A calibration for each robot, as records. A row's numbers may have one entry a robot."""
    try:
        records = from_columns(fit_robots(rows, known, robots), robots)
        for field in dataclasses.fields(Calibration):
            for extreme in (records[field.name].min(), records[field.name].max()):
                number(field.name, float(extreme), *field.metadata["limits"])
    except ValueError as error:
        raise InputError(
            f"These measurements do not describe a working robot: {error} "
            "Check that they are in centimetres and degrees, and repeat any odd one."
        ) from None
    return records
