"""The check of lesson 05's "Your turn"."""

import math
from dataclasses import dataclass
from typing import Any

from course_lib import Calibration
from course_lib.grading import require


@dataclass
class Patient:
    """A robot with no random error, on which a trim acts 1.5 times as strongly as intended."""

    mismatch: float
    speed_cm_s: float
    turn_ms: float

    def drive_straight(self, now: Calibration) -> tuple[float, float]:
        right = 200 * self.speed_cm_s / now.speed_cm_s
        left = right / (1 + self.mismatch - 1.5 * now.trim)
        angle = (right - left) / 10 or 1e-9
        radius = (left + right) / 2 / angle
        return radius * math.sin(angle), 2 * radius * math.sin(angle / 2) ** 2

    def spin(self, now: Calibration) -> float:
        return 1080 * now.turn_left_ms / self.turn_ms


def calibrates(calibrate: Any) -> None:
    def after(rounds: int, robot: Patient) -> Calibration:
        found: Calibration = calibrate(robot.drive_straight, robot.spin, rounds)
        require(isinstance(found, Calibration), "Return a `Calibration`: keep `return now`.")
        return found

    robot = Patient(0.04, 15.75, 700)
    first = after(1, robot)
    require(
        abs(first.trim - 0.04) < 0.003,
        f"The right wheel went 4% further than the left. One round gave a trim of "
        f"{first.trim:.3f}, and should give 0.04. The mismatch is `d_right / d_left - 1`.",
    )
    require(
        abs(first.speed_cm_s - 15.75) < 0.1,
        f"At a believed 21 cm/s, the right wheel went 150 cm of the 200. One round gave a speed of "
        f"{first.speed_cm_s:.2f}, and should give 15.75. Scale it by `d_right` over 200.",
    )
    require(
        abs(first.turn_left_ms - 700) < 5,
        f"With 449 ms a turn, it turned 692° of the 1080. One round gave {first.turn_left_ms:.0f} "
        "ms, and should give 700. A robot that turns too little needs more time.",
    )
    for rounds, patient in ((2, robot), (6, robot), (6, Patient(0.015, 24, 400))):
        last = after(rounds, patient)
        for name, wanted in [
            ("trim", patient.mismatch / 1.5 * (1 - (-0.5) ** rounds)),
            ("speed_cm_s", patient.speed_cm_s),
            ("turn_left_ms", patient.turn_ms),
            ("turn_right_ms", patient.turn_ms),
        ]:
            require(
                abs(getattr(last, name) / wanted - 1) < (0.03 if name == "trim" else 0.005),
                f"One round is right, but after {rounds} `{name}` is {getattr(last, name):.3g}, "
                f"and should be {wanted:.3g}. Each round must build on `now.{name}`.",
            )


CHECKS = {"my_calibrate": calibrates}
