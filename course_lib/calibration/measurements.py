"""What a person can measure about a robot, and the sheet that holds it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from course_lib import files
from course_lib.arguments import number, one_of
from course_lib.calibration.fitting import Row
from course_lib.refusals import InputError

FORMAT = 3  # format 1 was measured in fast decay, and format 2 in slow
FAST_DECAY, SIMULATED = "measured in fast decay", "measured on a simulated robot"
TRACK = "measured with a track of"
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


class Measurement(Row):
    """Each row knows how it was taken, so that no slice, sum or filter of a sheet can forget it."""

    decay: str | None = None  # a row that is typed in goes with the others
    simulated = False
    track_cm = 0.0  # of its robot's kit, if one was given

    def _replace(self, **changes: Any) -> Measurement:
        row = super()._replace(**changes)
        vars(row).update(vars(self))
        return row


def checked(row: Any) -> Measurement:
    if not isinstance(row, list | tuple) or len(row) != 3:
        raise InputError(f"A measurement is (quantity, setting, value), not {row!r:.60}.")
    quantity, *numbers = row
    quantity = one_of("A measurement's quantity", quantity, QUANTITIES)
    return Measurement(
        quantity, *(number(f"A number of {quantity}", n, -1e12, 1e12) for n in numbers)
    )


def _written(value: float) -> str:
    text = repr(float(value))
    return text + "0" * bool(files.THOUSANDS_OR_DECIMAL.fullmatch(text))


class Measurements(list[Measurement]):
    """Rows of (quantity, setting, value) from a tape, a protractor and the sonar."""

    as_simulated: tuple[Measurement, ...] = ()  # while unedited, these hold no slip of the keyboard

    @classmethod
    def taken(
        cls, rows: Iterable[Row], decay: str | None, simulated: bool, track_cm: float = 0.0
    ) -> Measurements:
        sheet = cls(Measurement(*row) for row in rows)
        for row in sheet:
            row.decay, row.simulated, row.track_cm = decay, simulated, track_cm
        return sheet

    @property
    def fast_decay(self) -> bool:
        decays = {getattr(row, "decay", None) for row in self}
        if {"fast", "slow"} <= decays:
            raise InputError(
                "Some of these rows were measured in fast decay and some in slow, where the same "
                "motors run at other speeds. Use the rows of one kind only."
            )
        return "fast" in decays

    @property
    def simulated(self) -> bool:
        return any(getattr(row, "simulated", False) for row in self)

    @property
    def track_cm(self) -> float:
        """That of the kit which was measured, or 0 if none is known."""
        tracks = {getattr(row, "track_cm", 0.0) for row in self} - {0.0}
        if len(tracks) > 1:
            raise InputError("These rows were measured on different robots. Use one robot's rows.")
        return tracks.pop() if tracks else 0.0

    def of(self, quantity: str) -> list[tuple[float, float]]:
        """The (setting, value) pairs of one quantity."""
        quantity = one_of("quantity", quantity, QUANTITIES)
        return [(setting, value) for name, setting, value in self if name == quantity]

    def save(self, path: files.PathLike) -> None:
        remarks = {FAST_DECAY: self.fast_decay, SIMULATED: self.simulated}
        remarks[f"{TRACK} {self.track_cm:.12g} cm"] = bool(self.track_cm)
        lines = [
            f"# sim2real measurements {FORMAT}",
            *(f"# {remark}" for remark, applies in remarks.items() if applies),
            ",".join(Measurement._fields),
            *(f"{name},{_written(setting)},{_written(value)}" for name, setting, value in self),
        ]
        files.save(path, "\n".join(lines) + "\n", "sheet of measurements", self.load)

    @classmethod
    def load(cls, path: files.PathLike) -> Measurements:
        with files.reading(path) as text:
            version = files.check_version_line("measurements", text, FORMAT)
            cells = files.parse_csv(text, Measurement._fields)
            if not cells:
                raise InputError("there is a header but no measurements. Add a row for each.")
            read = files.number_reader(cells)
            rows = [
                Row(
                    one_of(f"line {line}: quantity", row["quantity"], QUANTITIES),
                    read(line, "setting", row["setting"]),
                    read(line, "value", row["value"]),
                )
                for line, row in cells
            ]
        words = " ".join(text[:2000].lower().split())
        typed = not re.search(r"sim2real measurements \d", words)
        fast = FAST_DECAY in words or (version == 1 and not typed)
        track = re.search(rf"{TRACK} (\d+(?:\.\d+)?) cm", words)
        decay = "fast" if fast else None if typed else "slow"
        return cls.taken(rows, decay, SIMULATED in words, float(track[1]) if track else 0.0)
