"""One decision of the control loop: choose, move, reckon, sense."""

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
    UNKNOWN_STATE,
    Controller,
    end_run,
    reset_controller,
)
from .dead_reckoning import at_goal
from .glance import glance
from .localization import sense, start_estimate, weigh_doubt
from .looking import check_arrival, look_if_unsure
from .motion import SETTLE_MS, brake, roll, start_sensors
from .moves import find_speed, next_cell, turn
from .sensing import first_band, next_band
from .state import remember, start_state
from .watching import clearance_cm, read_range


def begin(body: Body, controller: Controller) -> None:
    reset_controller(controller)
    start_state(controller.state, controller.room, FAR)
    start_sensors(body, controller)
    start_estimate(controller)
    sense(body, controller)
    features = controller.state.features
    features[BAND] = features[LAST_BAND] = first_band(controller.bands, controller.sonar.reading_cm)


def roam_on(body: Body, controller: Controller) -> None:
    """Roam task: a short step that leaves the wheels turning for the next decision."""
    if controller.config.use_glance:
        glance(body, controller)
    roll(body, controller, controller.config.power, 0.0, controller.config.step_cm, 0.0)
    if controller.halted or controller.ending:
        brake(body, controller, SETTLE_MS)
        read_range(body, controller)


def act(body: Body, controller: Controller, entry: int) -> None:
    """Carry out the table's entry for the current state, and find the next state."""
    config, state, sonar = controller.config, controller.state, controller.sonar
    action = safe_action(controller.safety, entry, clearance_cm(controller), sonar.unanswered)
    if gives_up(controller.safety):
        end_run(controller, UNKNOWN_STATE)
    controller.halted = controller.looked = False
    controller.drive_ms, before_cm = 0.0, sonar.reading_cm
    if action == STOP:
        if controller.rolling:
            brake(body, controller, SETTLE_MS)
        read_range(body, controller)
    elif action != FORWARD:
        if config.use_range:
            find_speed(body, controller)
        turn(body, controller, action, config.use_arc)
    elif config.roam:
        roam_on(body, controller)
    else:
        if config.use_arc:
            look_if_unsure(body, controller)
        next_cell(body, controller)
    if action != STOP and not config.roam:
        weigh_doubt(controller, before_cm, action == FORWARD and not controller.halted)
    controller.steps += 1
    remember(state, action, next_band(controller.bands, sonar.reading_cm, state.features[BAND]))
    if not controller.ending:
        if not config.roam and at_goal(state, controller.room):
            end_run(
                controller, check_arrival(body, controller) if controller.safety.on else ARRIVED
            )
        elif controller.steps >= config.max_steps:
            end_run(controller, OUT_OF_STEPS)
        elif now(body) >= config.time_limit_ms:
            end_run(controller, OUT_OF_TIME)
    if controller.ending and controller.rolling:
        brake(body, controller, SETTLE_MS)
