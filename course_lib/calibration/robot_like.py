"""Calibration in reverse: a simulated robot for which a calibration is right."""

from __future__ import annotations

import math
from dataclasses import replace

from course_lib.arguments import one_of
from course_lib.calibration.fitting import DATA_SHEET
from course_lib.calibration.result import Calibration
from course_lib.physics.arena import put_down
from course_lib.physics.chassis import Chassis, command
from course_lib.refusals import InputError
from course_lib.robot.flaws import FLAWS, FLOORS, MORE_FLAWS
from course_lib.robot.kit import Kit, as_kit
from course_lib.robot.parameters import Robot
from firmware.brain.duty import CALIBRATION_DUTY, TURN_DUTY
from firmware.brain.motion import SETTLE_MS
from firmware.brain.trials import LEG_CM

USUAL = {
    name: (low + high) / 2
    for flaw in (*FLAWS.values(), MORE_FLAWS["gyro"], MORE_FLAWS["caster"])
    for name, (low, high) in flaw.ranges.items()
} | {"slip": FLOORS["laminate"], "drag": 1.0, "friction": 0.0}  # ideal motors


def robot_like(calibration: Calibration, kit: Kit | None = None, **others: float) -> Robot:
    """A twin's robot for which this calibration is right. `others` set any other Robot field.

    What the calibration and the `kit` leave open is as on an average reference robot, on laminate.
    """
    if not isinstance(calibration, Calibration):
        raise InputError(f"robot_like needs a Calibration, not {calibration!r:.60}.")
    for name in others:
        one_of("A robot's field", name, Robot.__dataclass_fields__)
    battery = calibration.speed_cm_s / DATA_SHEET.speed_cm_s / (1 + abs(calibration.trim))
    turn_ms = (calibration.turn_left_ms + calibration.turn_right_ms) / 2
    same = ("dead_zone", "lag_ms", "sonar_scale", "sonar_offset_cm", "track_cm")
    fields = USUAL | as_kit(kit).robot_fields | {"mismatch": calibration.trim}
    fields["gyro_gain"] = 1 / calibration.gyro_scale
    fields |= {name: getattr(calibration, name) for name in same}
    if kit or calibration.track_cm != DATA_SHEET.track_cm or calibration.friction > 0:
        fields["top_speed_cm_s"] = min(max(Robot.top_speed_cm_s * battery, 5), 100)
        robot = _tuned(Robot(**fields | {"friction": max(calibration.friction, 0)}), calibration)
    else:
        quarter_turn_deg = 90 * DATA_SHEET.turn_left_ms / turn_ms / battery
        robot = Robot(**fields | {"battery": battery, "quarter_turn_deg": quarter_turn_deg})
    return replace(robot, **others)


def _tuned(robot: Robot, calibration: Calibration) -> Robot:
    """Friction has no simple inverse, so try a cell and a turn, and correct the robot by them."""
    robot = replace(robot, battery=1.0)
    cell_ms = 1000 * LEG_CM / calibration.speed_cm_s
    turn_ms = (calibration.turn_left_ms + calibration.turn_right_ms) / 2

    def after(left: float, right: float, ms: float, mismatch: float) -> Chassis:
        body = Chassis()
        steady = dict.fromkeys(("slip", "placed_cm", "placed_deg", "swivel_mn_m"), 0.0)
        body.robot = replace(robot, mismatch=mismatch, **steady)
        put_down(body, 0, 0, 0)
        for duties, wait_ms in (((left, right), ms), ((0, 0), SETTLE_MS)):
            command(body, *duties)
            body.wait(wait_ms)
        return body

    for _ in range(2):
        cm = after(CALIBRATION_DUTY, CALIBRATION_DUTY, cell_ms, 0).x * (1 + abs(robot.mismatch))
        top = min(max(robot.top_speed_cm_s * LEG_CM / cm, 5), 100)
        robot = replace(robot, top_speed_cm_s=top)
    turned = math.degrees(after(-TURN_DUTY, TURN_DUTY, turn_ms, robot.mismatch).angle)
    quarter = robot.quarter_turn_deg * 90 / max(turned, 1)
    return replace(robot, quarter_turn_deg=min(max(quarter, 20), 180))
