"""Calibration by iteration: measure, apply, and measure again.

Each trial runs with the calibration so far, and only its remaining error is used. So the model
behind a correction need not be right, only point the right way. The same kernels serve a person
at a real robot and a thousand simulated ones.
"""

from __future__ import annotations

import math

from firmware.brain.controller import SILENT_CM, Calibration
from firmware.brain.duty import CALIBRATION_DUTY, duty_for
from firmware.brain.self_calibration import HOME_CM
from firmware.brain.sensing import SAME_CM, median_of
from firmware.brain.trials import (
    APPROACH,
    CIRCLES,
    CRAWL,
    CRAWL_POWER,
    LEFT_CM,
    LEG_CM,
    PINGS,
    RIGHT_CM,
    SMALL_TURN_DEG,
    SMALL_TURNS,
    SPIN_LEFT,
    SPIN_RIGHT,
    SPRINT,
    SPRINT_POWER,
    STAND,
    STILL_PINGS,
    STRAIGHT,
    TURNED_DEG,
)

NEAR, GYRO, FAR, ROUGH, FAST, LINE, SLOW, LEFT, RIGHT, SMALL, LAG, DONE = range(12)
KINDS = (
    *(STAND, CIRCLES, STAND, STRAIGHT, SPRINT, STRAIGHT, CRAWL),
    *(SPIN_LEFT, SPIN_RIGHT, SMALL_TURNS, APPROACH, STAND),
)
NEAR_CM = 25.0
STAY = -1.0  # as a trial's wall_cm: the robot carries on from where it is
FIRST_SPEED = 45.0  # a guess on the high side keeps the first run short on any robot
LEGS, ALONE_LEGS, TURNS = 6, 3, 12
LINE_RUNS, MOST_TRIES = 4, 8
TRIM_NOISE, TRIM_TOLERANCE = 0.002, 0.006  # in one full run, as shares of a wheel's speed
SPEED_NOISE, SPEED_TOLERANCE = 0.01, 0.03
TURN_NOISE, TURN_TOLERANCE = 0.006, 0.017
FIRST_TRIM_SD = 0.1  # or a tape's error in the first, short run would be taken for a curve
MODEL_DOUBT = 0.15  # how far a correction's effect may be from what was meant


class Estimate:
    def __init__(self) -> None:
        self.variance = 1.0  # of its logarithm


class Sprint:
    """Of one wheel."""

    def __init__(self) -> None:
        self.duty = 0.0
        self.speed_cm_s = 0.0


class Tally:
    """How far it went in all the trials so far, and how far the encoders made that."""

    def __init__(self) -> None:
        self.true = 0.0
        self.counted = 0.0


class Routine:
    def __init__(self) -> None:
        self.calibration = Calibration()
        self.alone = False
        self.stage = NEAR
        self.tries = 0
        self.good_tries = 0
        self.kind = STAND  # these three are the next trial
        self.amount = 0.0
        self.wall_cm = 0.0
        self.near_reading = 0.0
        self.left_sprint, self.right_sprint = Sprint(), Sprint()
        self.trim, self.speed, self.turn_time = Estimate(), Estimate(), Estimate()
        self.curve = 1.0  # the last errors seen, as logarithms
        self.stretch = 1.0
        self.left_turn = 1.0
        self.right_turn = 1.0
        self.left_wheel, self.right_wheel, self.spins = Tally(), Tally(), Tally()
        self.scratch = [0.0] * PINGS


def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def start_routine(routine: Routine, alone: bool) -> None:
    """Its `calibration` must be the data sheet's, with the track and the decay filled in."""
    routine.alone, routine.calibration.speed_cm_s = alone, FIRST_SPEED
    routine.stage, routine.tries, routine.good_tries = NEAR, 0, 0
    routine.curve = routine.stretch = routine.left_turn = routine.right_turn = 1.0
    routine.speed.variance = routine.turn_time.variance = 1.0
    routine.trim.variance = FIRST_TRIM_SD**2
    for tally in (routine.left_wheel, routine.right_wheel, routine.spins):
        tally.true = tally.counted = 0.0
    _plan(routine)


def _plan(routine: Routine) -> None:
    stage, alone = routine.stage, routine.alone
    routine.kind, routine.wall_cm = KINDS[stage], STAY if alone else math.inf
    if stage == NEAR or stage == FAR:
        routine.amount, routine.wall_cm = 0.0, NEAR_CM if stage == NEAR else HOME_CM
    elif stage == LAG:
        routine.amount, routine.wall_cm = CALIBRATION_DUTY, STAY if alone else HOME_CM
    elif stage == ROUGH:
        routine.amount = 1.0 if abs(routine.stretch) > 1.5 or routine.tries == 0 else 2.0
    elif stage == LINE:  # a long run only once it is sure to stay on the floor that there is
        sure = abs(routine.curve) < 0.05 and abs(routine.stretch) < 0.15
        routine.amount = LEGS if sure and not alone else ALONE_LEGS
    elif stage == LEFT or stage == RIGHT:  # a first quarter turn, so that circles can be counted
        routine.amount = 1.0 if stage == LEFT and routine.tries == 0 else TURNS
    else:
        routine.amount = TURNS if stage == SMALL else 2.0 if stage == SLOW else 3.0


def _correction(estimate: Estimate, error: float, noise: float) -> float:
    """A scalar Kalman update: all of a large error, and a running mean of small ones."""
    variance = estimate.variance
    if error * error > 9 * (variance + noise * noise):
        variance = error * error
    gain = variance / (variance + noise * noise)
    estimate.variance = (1 - gain) * variance + (MODEL_DOUBT * gain * error) ** 2
    return gain * error


def _wheels_cm(routine: Routine, ahead: float, left: float) -> tuple[float, float]:
    half = math.atan2(left, ahead)  # a chord leans by half of its arc's bend
    length = math.hypot(ahead, left) * (half / math.sin(half) if 1e-6 < abs(half) < 3 else 1.0)
    spread = half * routine.calibration.track_cm
    return max(length - spread, 0.3), max(length + spread, 0.3)


def _straight(routine: Routine, left: float, right: float) -> bool:
    calibration, legs = routine.calibration, routine.amount
    trim = math.copysign(math.log(1 + abs(calibration.trim)), calibration.trim)
    routine.curve = math.log(right / left)
    # A tape's error turns into a curve's with the square of the distance.
    noise = TRIM_NOISE * (LEGS / legs) ** 0.5 + (0.0 if routine.alone else 12 / (left * right))
    new = clip(trim + _correction(routine.trim, routine.curve, noise), -0.69, 0.69)
    calibration.trim = math.copysign(math.exp(abs(new)) - 1, new)
    untrimmed = right / math.exp(max(-trim, 0.0)) if new > 0 else left / math.exp(max(trim, 0.0))
    routine.stretch = math.log(untrimmed / (legs * LEG_CM))
    change = _correction(routine.speed, routine.stretch, SPEED_NOISE * (LEGS / legs) ** 0.5)
    calibration.speed_cm_s = clip(calibration.speed_cm_s * math.exp(change), 2.0, 100.0)
    if routine.stage == ROUGH:
        return legs > 1 and abs(routine.stretch) < 0.3
    routine.good_tries += int(legs == LEGS or routine.alone)
    true = abs(routine.curve) < TRIM_TOLERANCE and abs(routine.stretch) < SPEED_TOLERANCE
    return true and routine.good_tries >= LINE_RUNS


def _fit_friction(routine: Routine) -> None:
    """Two speeds give the line of speed against duty. The trim's duties stay as they were."""
    calibration = routine.calibration
    stronger = routine.right_sprint if calibration.trim > 0 else routine.left_sprint
    faster = stronger.speed_cm_s / calibration.speed_cm_s
    friction = CALIBRATION_DUTY - (stronger.duty - CALIBRATION_DUTY) / max(faster - 1, 0.15)
    friction = min(friction, 0.45)
    rescale = (CALIBRATION_DUTY - calibration.friction) / (CALIBRATION_DUTY - friction)
    calibration.friction, calibration.trim = friction, clip(calibration.trim * rescale, -1.0, 1.0)


def _sprint(routine: Routine, left: float, right: float) -> None:
    calibration = routine.calibration
    seconds = routine.amount * LEG_CM * CALIBRATION_DUTY / SPRINT_POWER / calibration.speed_cm_s
    routine.left_sprint.speed_cm_s = left / seconds
    routine.right_sprint.speed_cm_s = right / seconds
    trim = calibration.trim
    routine.left_sprint.duty = duty_for(SPRINT_POWER * (1 + max(trim, 0.0)), calibration)
    routine.right_sprint.duty = duty_for(SPRINT_POWER * (1 + max(-trim, 0.0)), calibration)
    _fit_friction(routine)


def _crawl(routine: Routine, left: float, right: float) -> bool:
    calibration = routine.calibration
    duty, at_half = duty_for(CRAWL_POWER, calibration), duty_for(0.5, calibration)
    pace = (left + right) / (2 * routine.amount * LEG_CM)
    if min(left, right) < 0.3 * routine.amount * LEG_CM:  # a wheel did not start
        calibration.dead_zone = min(duty, 0.49)
        return routine.tries >= 2
    share = min(pace * CRAWL_POWER / 0.5, 0.95)  # of the speed at half power
    calibration.dead_zone = clip((duty - at_half * share) / (1 - share), 0.0, 0.49)
    calibration.slow_trim = clip(calibration.slow_trim + math.log(right / left), -0.3, 0.3)
    return True


def _turns(routine: Routine, degrees: float) -> bool:
    calibration, turns = routine.calibration, routine.amount
    error = math.log(max(abs(degrees), 1.0) / (90 * turns))
    change = math.exp(-_correction(routine.turn_time, error, TURN_NOISE * TURNS / turns))
    calibration.turn_right_ms = clip(calibration.turn_right_ms * change, 50.0, 5000.0)
    routine.right_turn = error
    if routine.stage == LEFT:
        calibration.turn_left_ms, routine.left_turn = calibration.turn_right_ms, error
    return turns == TURNS and abs(error) < TURN_TOLERANCE


def _small_turns(routine: Routine, degrees: float) -> None:
    """Time against angle is a line through the quarter turn and this. Where does it start?"""
    quarter_ms, each = routine.calibration.turn_left_ms, min(abs(degrees) / TURNS, 60.0)
    ms = quarter_ms * SMALL_TURN_DEG / 90
    lost_ms = ms - each * (quarter_ms - ms) / (90 - each)
    routine.calibration.turn_lost_ms = clip(lost_ms, -500.0, 500.0)


def _agreed_echo(routine: Routine, log: list[float], count: int) -> float:
    """The median of the largest group that agree. A burst of wild ones could outvote the rest."""
    most, found = 2, SILENT_CM
    for i in range(count):
        cm, near = log[2 * i + 1], 0
        for j in range(count):
            routine.scratch[near] = log[2 * j + 1]
            near += int(abs(log[2 * j + 1] - cm) < SAME_CM * (1 + cm / 100))
        if near > most and cm < SILENT_CM:
            most, found = near, median_of(routine.scratch, near)
    return found


def _sonar(routine: Routine, log: list[float]) -> bool:
    reading = _agreed_echo(routine, log, PINGS)
    if routine.stage == NEAR:
        routine.near_reading = reading
        return 0.3 * NEAR_CM < reading < 3 * NEAR_CM or routine.tries >= 2
    scale = (reading - routine.near_reading) / (HOME_CM - NEAR_CM)
    offset = routine.near_reading - scale * NEAR_CM
    if reading >= SILENT_CM or not 0.3 < scale < 3 or abs(offset) > 100:
        return routine.tries >= 2
    routine.calibration.sonar_scale, routine.calibration.sonar_offset_cm = scale, offset
    return True


def _lag(routine: Routine, log: list[float]) -> None:
    """Once up to speed, the robot trails an instant starter by its lag."""
    calibration, still, heard = routine.calibration, _agreed_echo(routine, log, STILL_PINGS), 0
    per_ms = calibration.speed_cm_s * (1 + 1 / (1 + abs(calibration.trim))) / 2000  # untrimmed
    for i in range(STILL_PINGS, PINGS):
        routine.scratch[heard] = log[2 * i] - (still - log[2 * i + 1]) / per_ms
        heard += int(log[2 * i] > max(250, abs(routine.scratch[heard])))  # or the echo was wild
    if heard and still < SILENT_CM:
        calibration.lag_ms = clip(median_of(routine.scratch, heard), 0.0, 2000.0)


def _add(tally: Tally, true: float, counted: float) -> None:
    tally.true += true
    tally.counted += counted


def _encoders(routine: Routine) -> None:
    """Last of all, so that every count above was made on one scale."""
    calibration, spins = routine.calibration, routine.spins
    if routine.left_wheel.counted > 0 and routine.right_wheel.counted > 0 and spins.counted > 0:
        left = routine.left_wheel.true / routine.left_wheel.counted
        right = routine.right_wheel.true / routine.right_wheel.counted
        calibration.encoder_scale = clip(left, 0.02, 50.0)
        calibration.encoder_ratio = clip(right / left, 0.5, 2.0)
        counted = spins.counted * (left + right) / 2 / calibration.track_cm
        calibration.encoder_turn = clip(math.radians(spins.true) / counted, 0.3, 3.0)


def take(routine: Routine, log: list[float], ahead: float, left: float, degrees: float) -> None:
    """Correct the calibration by one trial's log and by what was seen, and plan the next."""
    stage, done = routine.stage, True
    left_cm, right_cm = _wheels_cm(routine, ahead, left)
    if stage == NEAR or stage == FAR:
        done = _sonar(routine, log)
    elif stage == GYRO:
        scale = 360 * routine.amount / max(log[TURNED_DEG], 1.0)
        routine.calibration.gyro_scale = clip(scale, 0.8, 1.25)
    elif stage == ROUGH or stage == LINE:
        done = _straight(routine, left_cm, right_cm)
        if stage == LINE:  # with the wrong friction, each change of trim would overshoot
            _fit_friction(routine)
        if routine.amount >= ALONE_LEGS:
            _add(routine.left_wheel, left_cm, log[LEFT_CM])
            _add(routine.right_wheel, right_cm, log[RIGHT_CM])
    elif stage == FAST:
        _sprint(routine, left_cm, right_cm)
    elif stage == SLOW:
        done = _crawl(routine, left_cm, right_cm)
    elif stage == LEFT or stage == RIGHT:
        done = _turns(routine, degrees)
        _add(routine.spins, abs(degrees), abs(log[RIGHT_CM] - log[LEFT_CM]))
    elif stage == SMALL:
        _small_turns(routine, degrees)
    else:
        _lag(routine, log)
        _encoders(routine)
    go_on(routine, done)


def go_on(routine: Routine, done: bool) -> None:
    """After any trial, even one that was cut short."""
    stage = routine.stage
    routine.tries += 1
    if done or routine.tries >= MOST_TRIES:
        routine.stage += 2 if stage == NEAR and not routine.alone else 1
        routine.tries = routine.good_tries = 0
        routine.turn_time.variance += TURN_NOISE**2  # the two sides may differ
    _plan(routine)
