"""A simulated robot's true parameters, and what can happen to it in a run."""

from __future__ import annotations

from dataclasses import dataclass

from course_lib.arguments import Checked, limited
from course_lib.refusals import InputError


class _FromKit(float):
    """The BurgerBot's figure, standing in for one that nobody gave. A kit replaces it."""

    __slots__ = ()


@dataclass(frozen=True)
class Robot(Checked):
    """The hidden truth about one simulated robot. `Robot()` is flawless.

    docs/twin.md explains each field.
    """

    diameter_cm: float = limited(_FromKit(11.0), 4, 60)
    track_cm: float = limited(_FromKit(10.0), 3, 50)
    top_speed_cm_s: float = limited(_FromKit(35.0), 5, 100)
    mismatch: float = limited(0.0, -1, 1)  # positive: the right wheel is stronger by this share
    dead_zone: float = limited(0.0, 0, 0.49)
    backlash_cm: float = limited(0.0, 0, 5)
    quarter_turn_deg: float = limited(90.0, 20, 180)
    battery: float = limited(1.0, 0.1, 2)  # its voltage when it was calibrated
    battery_drift: float = limited(0.0, -0.9, 1)  # a change since, besides the day's
    sag_per_min: float = limited(0.0, 0, 1)
    slip: float = limited(0.0, 0, 0.5)
    placed_cm: float = limited(0.0, 0, 6)
    placed_deg: float = limited(0.0, 0, 180)
    lag_ms: float = limited(0.0, 0, 2000)
    delay_ms: float = limited(0.0, 0, 300)
    reading_ms: float = limited(0.0, 0, 500)
    ping_gap_ms: float = limited(5.0, 5, 2000)
    cone_deg: float = limited(0.0, 0, 60)
    incidence_deg: float = limited(70.0, 5, 90)
    sonar_sd_cm: float = limited(0.0, 0, 50)
    dropout: float = limited(0.0, 0, 1)
    wild: float = limited(0.0, 0, 1)
    wild_close: float = limited(0.0, 0, 1)
    sonar_scale: float = limited(1.0, 0.1, 5)  # reads offset + scale * d * (1 + curve * d / 100)
    sonar_offset_cm: float = limited(0.0, -50, 50)
    sonar_curve: float = limited(0.0, -0.25, 2)
    friction: float = limited(0.0, 0, 0.45)  # the duty that it costs; 0 is an ideal motor
    friction_split: float = limited(0.0, -1, 1)  # positive: the right wheel has this share more
    detour: float = limited(0.0, 0, 1)  # the share of lost echoes that return late
    burst: float = limited(0.0, 0, 0.9)  # the chance that a misreading follows another
    gyro_bias: float = limited(0.0, -50, 50)  # degrees a second, as are the next two
    gyro_wander: float = limited(0.0, 0, 10)  # the SD of its change in a minute
    gyro_sd: float = limited(0.05, 0.05, 5)  # with none, it would look frozen
    gyro_gain: float = limited(1.0, 0.5, 1.5)
    # Only MuJoCo has these eight.
    mass_kg: float = limited(_FromKit(0.3), 0.05, 3)
    mass_ahead_cm: float = limited(0.0, -3, 3)
    mass_left_cm: float = limited(0.0, -3, 3)
    floor_friction: float = limited(1.2, 0.05, 2)
    patchiness: float = limited(0.0, 0, 0.9)  # how far that differs from place to place
    skid_friction: float = limited(0.0, 0, 1)
    wheel_ratio: float = limited(1.0, 0.8, 1.2)  # of the right one's diameter to the left's
    load_sag: float = limited(0.0, 0, 0.5)  # of the voltage, with both motors stalled
    # Its outline, if that is not a circle with the sonar on the rim. 0 means that it is.
    length_cm: float = limited(_FromKit(0.0), 0, 60)
    width_cm: float = limited(_FromKit(0.0), 0, 60)
    nose_cm: float = limited(_FromKit(0.0), 0, 60)  # from the axle; 0 is half of the length
    overhang_cm: float = limited(_FromKit(0.0), 0, 60)  # from the sonar to the front
    wheel_cm: float = limited(_FromKit(4.7), 2, 15)
    drag: float = limited(1.0, 0, 5)  # the floor multiplies `friction` by this
    caster_cm: float = limited(_FromKit(0.0), 0, 60)  # behind the axle; 0 is a skid at each end
    trail_cm: float = limited(_FromKit(0.0), 0, 5)  # of a caster that swivels; 0 is a ball
    swivel_mn_m: float = limited(0.0, 0, 10)  # friction in that swivel
    line_white: float = limited(0.0, 0, 1)  # what a line sensor reads on the floor
    line_black: float = limited(1.0, 0, 1)  # and on the tape
    line_mismatch: float = limited(0.0, -1, 1)  # positive: the rightmost reads this share more
    line_left_cm: float = limited(0.0, -3, 3)  # how far off centre they are mounted
    line_sd: float = limited(0.0, 0, 1)

    def __post_init__(self) -> None:
        left_open = {name: v for name, v in vars(self).items() if type(v) is _FromKit}
        super().__post_init__()
        vars(self).update(left_open)
        if bool(self.length_cm) != bool(self.width_cm):
            raise InputError("A rectangular robot needs both length_cm and width_cm.")

    def was_given(self, name: str) -> bool:
        return type(getattr(self, name)) is not _FromKit


@dataclass(frozen=True)
class Event(Checked):
    """Something that happens `at_s` seconds into a run. Each zero below means "nothing"."""

    at_s: float = limited(0.0, 0, 1e6)
    speed: float = limited(1.0, 0.1, 3)  # a weaker battery or a heavier floor
    slip: float = limited(0.0, 0, 0.5)  # the new floor's error a move
    spoof_cm: float = limited(0.0, 0, 400)  # every echo seems to come from this far
    spoof_offset_cm: float = limited(0.0, -400, 400)  # or is shifted by this much
    ball_radius_cm: float = limited(0.0, 0, 50)  # a ball appears and rolls in a straight line
    ball_x_cm: float = limited(0.0, -1e4, 1e4)
    ball_y_cm: float = limited(0.0, -1e4, 1e4)
    ball_vx_cm_s: float = limited(0.0, -500, 500)
    ball_vy_cm_s: float = limited(0.0, -500, 500)
    drag: float = limited(1.0, 0, 5)  # a rug: times the running friction
    left_held: float = limited(0.0, 0, 1)  # the share of its speed that the wheel loses
    right_held: float = limited(0.0, 0, 1)
