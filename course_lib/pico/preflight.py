"""The things to check before a robot drives. It informs; it never stops a push."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from course_lib.arguments import one_of
from course_lib.calibration.result import Calibration
from course_lib.learning.table import QTable, as_table
from course_lib.robot.kit import Kit, as_kit
from firmware.brain.controller import SAFE_CM
from firmware.brain.duty import CALIBRATION_DUTY

PING_PERIOD_MS = 80
LEAST_NEAR_CM = 12
NEEDED = ("trim", "speed_cm_s", "turn_left_ms", "turn_right_ms")  # without any one, few arrive
BY_HAND = {
    "battery": "The battery is full",
    "floor": "It has been tried on this floor",
    "space": "There is open space, and no edge to fall from",
    "power": "You know how to cut the power",
}


class Item(NamedTuple):
    text: str
    passed: bool
    note: str


@dataclass(frozen=True, repr=False)
class Checklist:
    items: tuple[Item, ...]

    @property
    def passed(self) -> bool:
        return all(item.passed for item in self.items)

    def __repr__(self) -> str:
        return "\n".join(
            f"[x] {item.text}" if item.passed else f"[ ] {item.text}: {item.note}"
            for item in self.items
        )


def response_cm(table: QTable, calibration: Calibration) -> float:
    """How far the robot drives between an obstacle's first echo and standing still."""
    pings = (table.settings.median + 1) / 2  # until the median has swung over
    speed = calibration.speed_cm_s * table.settings.power / CALIBRATION_DUTY
    return speed * (pings * PING_PERIOD_MS + calibration.lag_ms) / 1000


def checklist(
    table: QTable,
    calibration: Calibration | None = None,
    confirmed: Iterable[str] = (),
    *,
    kit: Kit | None = None,
    override_on_board: bool | None = None,
) -> Checklist:
    """Confirm "battery", "floor", "space" and "power". The other items are checked for you.

    `kit` is the table's own unless you give another.
    """
    table = as_table(table)
    names = [confirmed] if isinstance(confirmed, str) else confirmed
    ticked = {one_of("Each of confirmed", name, BY_HAND) for name in names}
    stages = [stage for stage in table.training if stage.get("episodes")]

    def trained_with(noise: str, least: float) -> bool:
        levels = [(stage.get("randomized"), stage.get(noise)) for stage in stages]
        return any(twin or (isinstance(p, float) and p >= least) for twin, p in levels)

    kit = as_kit(kit, table.kit)
    fitted, sheets = calibration or kit.data_sheet, (kit.data_sheet, Calibration())
    unmeasured = [n for n in NEEDED if any(getattr(fitted, n) == getattr(s, n) for s in sheets)]
    if not unmeasured and kit.robot_fields and abs(fitted.track_cm - kit.track_cm) > 0.5:
        unmeasured = [f"a track of {kit.track_cm:g} cm; this one is for {fitted.track_cm:g}"]
    overhang_cm = kit.front_cm - kit.sonar_cm
    near = overhang_cm + max(LEAST_NEAR_CM, SAFE_CM + response_cm(table, fitted))
    turns = Item(
        "It can turn in one cell",
        kit.turning_cm < table.maze.cell_cm,
        f"it sweeps {kit.turning_cm:.0f} cm, so use cells of about {kit.roomy_cell_cm} cm",
    )
    return Checklist(
        (
            Item(
                "Trained with 10% sensor noise, or in a randomized twin",
                trained_with("sensor_noise", 0.1),
                "use sensor_noise=0.10",
            ),
            Item(
                "Trained with 5% heading noise, or in a randomized twin",
                trained_with("heading_noise", 0.05),
                "use heading_noise=0.05",
            ),
            Item(
                "Careful thresholds",
                table.settings.near_cm >= near,
                f"near_cm should be {near + 0.05:.1f} or more",
            ),
            Item(
                "The 8 cm override is on the board", bool(override_on_board), "a push checks this"
            ),
            *(
                Item(text, name in ticked, f'confirm with "{name}"')
                for name, text in BY_HAND.items()
            ),
            Item(
                "It is calibrated",
                not unmeasured,
                f"run pico.calibrate() for {', '.join(unmeasured)}",
            ),
            *[turns] * bool(kit.robot_fields or not turns.passed),
        )
    )
