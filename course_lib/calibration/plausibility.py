"""What to tell a person about their measurements, before and after a fit."""

from __future__ import annotations

import math
import warnings
from collections.abc import Mapping, Sequence
from statistics import median

from course_lib.calibration.fitting import Row, arc_cm
from course_lib.refusals import InputError
from firmware.brain.controller import SILENT_CM

ODD = 1.5  # repeats of one trial differ by a few percent, and a slip of the keyboard by far more
AVERAGED = ("ahead_cm", "turn_left_deg", "turn_right_deg", "sprint_cm")


def _shown(row: Row) -> str:
    return f"{row.quantity}, {row.setting:g}, {row.value:g}"


def refuse_odd_rows(rows: Sequence[Row]) -> None:
    """These quantities are averaged, so one wrong row would spoil the rest."""
    lefts = [row for row in rows if row.quantity == "left_cm"]
    for quantity in AVERAGED:
        own = [row for row in rows if row.quantity == quantity]
        sizes, names = [value for _, _, value in own], [_shown(row) for row in own]
        if quantity == "ahead_cm" and len(lefts) == len(own):
            sizes = [float(arc_cm(cm, left.value)) for cm, left in zip(sizes, lefts, strict=True)]
            names = [f"{a}; {_shown(left)}" for a, left in zip(names, lefts, strict=True)]
        rates = [
            size / row.setting if row.setting else math.inf
            for size, row in zip(sizes, own, strict=True)
        ]
        for index, rate in enumerate(rates if len(rates) > 1 else ()):
            others = rates if len(rates) > 2 else [rates[1 - index]]
            if not median(others) / ODD <= rate <= median(others) * ODD:
                rival = "the others" if len(rates) > 2 else f"({names[1 - index]})"
                raise InputError(
                    f"The measurement ({names[index]}) is far from {rival}. Correct the wrong "
                    "one, or measure it again."
                )


def report_unused(rows: Sequence[Row], fitted: Mapping[str, float]) -> None:
    def of(quantity: str) -> list[tuple[float, float]]:
        return [(setting, value) for name, setting, value in rows if name == quantity]

    heard = {tape for tape, cm in of("sonar_cm") if cm < SILENT_CM}
    times = [ms for ms, cm in of("approach_cm") if cm < SILENT_CM]
    needs = {
        "sonar_cm": ("echoes from two distances", len(heard) > 1),
        "sprint_cm": ("an ahead_cm row to compare with", bool(of("ahead_cm"))),
        "creep_cm_s": ("a duty at which it moved", any(v > 0 for _, v in of("creep_cm_s"))),
        "approach_cm": ("echoes at 0 ms and after 250", 0 in times and max(times) > 250),
    }
    for quantity, (what, enough) in needs.items():
        if of(quantity) and not enough:
            warnings.warn(f"The {quantity} rows were not used: they need {what}.", stacklevel=3)
    for tape in sorted(heard) if len(heard) > 2 else ():
        line = fitted["sonar_offset_cm"] + fitted["sonar_scale"] * tape
        misses = [abs(cm - line) for at, cm in of("sonar_cm") if at == tape]
        if min(misses) > 10 + 0.1 * tape:
            warnings.warn(
                f"No sonar_cm reading at {tape:g} cm is near the fitted line. Look for a wrong "
                "number among those rows.",
                stacklevel=3,
            )
            return
