"""One decision of the control loop: choose, move, reckon, sense."""

from math import degrees, radians

from .body import Body, now
from .choosing import gives_up, safe_action
from .controller import (
    ARRIVED,
    BAND,
    FAR,
    FORWARD,
    LAST_BAND,
    OUT_OF_STEPS,
    OUT_OF_TIME,
    STOP,
    TURN_LEFT,
    UNKNOWN_STATE,
    Controller,
    end_run,
    reset_controller,
)
from .dead_reckoning import at_goal, range_on_map, reckon
from .duty import cm_per_ms, starting_power
from .glance import glance
from .identification import identify_speed
from .kalman import AHEAD, ANGLE, LEFT, SPEED, initialize, predict_forward, predict_turn, update
from .motion import SETTLE_MS, brake, counts_distance, roll, spin, start_sensors
from .odometry import travelled_cm
from .sensing import first_band, is_confirmed, next_band
from .state import remember, start_state
from .watching import clearance_cm, read_range

AIM_CM = 35.0  # an arc heads for the middle of the lane this far ahead
RAMP_CM = 0.8  # driven at each of the two lower powers of a ramp
SECOND_LOOKS = 2
SPEED_SD = 0.012  # how far off the calibrated speed may be on the day
FREE_SPEED_SD = 0.12  # with a gyro, a wrong guess about it no longer spoils the turns
COUNTED_SPEED_SD = 0.004


def begin(body: Body, controller: Controller) -> None:
    reset_controller(controller)
    start_state(controller.state, controller.room, FAR)
    start_sensors(body, controller)
    speed_sd = FREE_SPEED_SD if controller.sensors.gyro else SPEED_SD
    initialize(controller.kalman, COUNTED_SPEED_SD if controller.sensors.encoders else speed_sd)
    sense(body, controller)
    features = controller.state.features
    features[BAND] = features[LAST_BAND] = first_band(controller.bands, controller.sonar.reading_cm)


def sense(body: Body, controller: Controller) -> None:
    read_range(body, controller)
    if controller.config.use_wall:
        for _ in range(SECOND_LOOKS):  # a burst of misreadings can outvote the median
            if not is_confirmed(controller.sonar):
                read_range(body, controller)
        on_map_cm = range_on_map(controller.state, controller.room, controller.geometry)
        update(controller.kalman, on_map_cm, controller.sonar.reading_cm)


def next_cell(body: Body, controller: Controller) -> None:
    """Goal task: drive one cell and stop."""
    config, geometry, error = controller.config, controller.geometry, controller.kalman.x
    cm, bend = geometry.cell_cm, 0.0
    if config.use_range:
        cm = min(max((cm - error[AHEAD]) / (1 + error[SPEED]), cm / 2), cm * 1.5)
    if config.use_arc:
        aim = -(error[LEFT] + cm * error[ANGLE] / 2) / (AIM_CM + cm / 2)
        bend = min(max(aim - error[ANGLE], -0.3), 0.3)
    steer = bend * controller.calibration.track_cm / cm / 2
    before_cm, start_cm = controller.sonar.reading_cm, travelled_cm(controller.odometer)
    driven, motor_cm = 0.0, cm
    if counts_distance(controller):  # they count the stop too, so it must begin early
        last_power = config.power / 3 if config.use_ramp else config.power
        speed = cm_per_ms(controller.calibration, controller.estimator.speed, last_power)
        motor_cm -= 1000 * speed * controller.feedback.coast_s
    for part in range(5):  # a ramp is a third and two thirds of the power at each end
        if part == 2:
            middle = motor_cm - 4 * RAMP_CM if config.use_ramp else motor_cm
            driven = roll(body, controller, config.power, steer, middle, driven)
        elif config.use_ramp:
            power = config.power * (3 - abs(part - 2)) / 3
            if part < 2:
                power = min(max(power, starting_power(controller.calibration)), config.power)
            driven = roll(body, controller, power, steer, RAMP_CM, driven)
    brake(body, controller, SETTLE_MS)
    bend *= driven / cm
    if counts_distance(controller):
        driven = travelled_cm(controller.odometer) - start_cm
    counted = driven > cm / 2
    if counted:
        reckon(controller.state, controller.room, FORWARD)
    counted_cm = geometry.cell_cm if counted else 0.0
    predict_forward(controller.kalman, driven, bend, counted_cm, controller.sensors.gyro)
    sense(body, controller)
    if counted:
        seen_cm = before_cm - controller.sonar.reading_cm
        identify_speed(controller.estimator, seen_cm, driven / controller.estimator.speed)


def roam_on(body: Body, controller: Controller) -> None:
    """Roam task: a short step that leaves the wheels turning for the next decision."""
    if controller.config.use_glance:
        glance(body, controller)
    roll(body, controller, controller.config.power, 0.0, controller.config.step_cm, 0.0)
    if controller.halted or controller.ending:
        brake(body, controller, SETTLE_MS)
        read_range(body, controller)


def turn(body: Body, controller: Controller, action: int) -> None:
    side = 1.0 if action == TURN_LEFT else -1.0
    wanted = angle = radians(controller.config.turn_deg)
    if controller.config.use_wall:
        angle -= side * controller.kalman.x[ANGLE]
        if not controller.sensors.gyro:
            angle /= 1 + controller.kalman.x[SPEED]
    spin(body, controller, side * degrees(angle), SETTLE_MS)
    reckon(controller.state, controller.room, action)
    predict_turn(controller.kalman, side, angle, wanted, controller.sensors.gyro)
    sense(body, controller)


def act(body: Body, controller: Controller, entry: int) -> None:
    """Carry out the table's entry for the current state, and find the next state."""
    config, state, sonar = controller.config, controller.state, controller.sonar
    action = safe_action(controller.safety, entry, clearance_cm(controller), sonar.unanswered)
    if gives_up(controller.safety):
        end_run(controller, UNKNOWN_STATE)
    controller.halted = False
    controller.drive_ms = 0.0
    if action == STOP:
        if controller.rolling:
            brake(body, controller, SETTLE_MS)
        read_range(body, controller)
    elif action != FORWARD:
        turn(body, controller, action)
    elif config.roam:
        roam_on(body, controller)
    else:
        next_cell(body, controller)
    controller.steps += 1
    remember(state, action, next_band(controller.bands, sonar.reading_cm, state.features[BAND]))
    if not controller.ending:
        if not config.roam and at_goal(state, controller.room):
            end_run(controller, ARRIVED)
        elif controller.steps >= config.max_steps:
            end_run(controller, OUT_OF_STEPS)
        elif now(body) >= config.time_limit_ms:
            end_run(controller, OUT_OF_TIME)
    if controller.ending and controller.rolling:
        brake(body, controller, SETTLE_MS)
