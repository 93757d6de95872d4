"""One short drive of a MuJoCo robot with round figures, so that a hand can check it (lesson 05b).

Its two motors together push with 5 N when stalled, and would run at 40 cm/s without friction.
Their spinning parts add 0.7 kg to the mass that they must speed up.
"""

from __future__ import annotations

from types import ModuleType
from typing import NamedTuple

import numpy as np

from course_lib.arguments import number, one_of
from course_lib.physics.arena import put_down
from course_lib.robot.motor_drivers import DECAYS
from course_lib.robot.parameters import Robot
from course_lib.simulators.mujoco_body import MujocoBody, load_mujoco

_FREE_CM_S, _STALL_N = 40.0, 5.0
_LAG_MS = 80.0  # with the two figures above, this makes the 0.7 kg
_RUNNING_SHARE = 0.6  # of the friction at rest, as on the reference robots
_SAMPLE_MS = 10.0
_ON_SAMPLES, _OFF_SAMPLES = 100, 50


class _NoMujoco(ImportError):
    def _render_traceback_(self) -> list[str]:
        """A notebook shows these lines in place of a traceback."""
        return [str(self)]


def import_mujoco() -> ModuleType:
    """MuJoCo, or an error that tells a learner how to carry on without it."""
    try:
        mujoco: ModuleType = load_mujoco()
    except ImportError as error:
        raise _NoMujoco(
            f"This lesson cannot run yet. {error}\n"
            "If there is no MuJoCo for this computer, read the lesson's saved results instead: "
            "choose File > Reload Notebook from Disk. Its exercises do not need MuJoCo."
        ) from None
    return mujoco


class Drive(NamedTuple):
    time_s: np.ndarray
    speed: np.ndarray  # of the body over the floor, in cm/s
    rim_speed: np.ndarray  # of the tyres' rims, which differs while they slide
    steady: float  # cm/s, just before the motors are switched off
    distance_cm: float


def short_drive(
    duty: float = 0.6,
    *,
    mass: float = 0.3,
    floor_friction: float = 0.6,
    motor_friction: float = 0.75,
    decay: str = "slow",
) -> Drive:
    """From rest, with the motors on for 1 s and then off for 0.5 s.

    `mass` is in kg, and `motor_friction` in newtons for both motors; 0 gives ideal motors.
    """
    duty = min(number("duty", duty, 0, 2), 1.0)  # a motor saturates at full duty
    friction = number("motor_friction", motor_friction, 0, 1.45) / _STALL_N
    body = MujocoBody()
    body.decay = one_of("decay", decay, DECAYS)
    body.robot = Robot(
        mass_kg=number("mass", mass, 0.1, 3),
        floor_friction=number("floor_friction", floor_friction, 0.05, 2),
        friction=friction,
        dead_zone=friction / _RUNNING_SHARE,
        # A Robot's top speed is net of friction, and more friction must not buy a faster motor.
        top_speed_cm_s=_FREE_CM_S * (1 - friction),
        lag_ms=_LAG_MS,
    )
    put_down(body, 0.0, 0.0, 0.0)
    body.drive(duty, duty)
    rim_cm, rows = body.robot.wheel_cm / 2, [(0.0, 0.0, 0.0)]
    for sample in range(_ON_SAMPLES + _OFF_SAMPLES):
        if sample == _ON_SAMPLES:
            body.drive(0.0, 0.0)
        body.wait(_SAMPLE_MS)
        east, north, _, _, pitch, _, left, right = body.data.qvel.tolist()
        ahead = east * np.cos(body.angle) + north * np.sin(body.angle)
        # A wheel's spin is given relative to the body, which rocks between its skids.
        rows.append((100 * ahead, rim_cm * (left + pitch), rim_cm * (right + pitch)))
    speed, left, right = np.array(rows).T
    late = slice(_ON_SAMPLES - 9, _ON_SAMPLES + 1)
    return Drive(
        time_s=np.arange(len(rows)) * _SAMPLE_MS / 1000,
        speed=speed,
        rim_speed=(left + right) / 2,
        steady=float(speed[late].mean()),
        distance_cm=float(np.hypot(body.x, body.y)),
    )
