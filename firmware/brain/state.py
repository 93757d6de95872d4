"""What the robot believes, as a vector of features, and the row of the Q-table that it names."""

from .controller import (
    ACTION,
    BAND,
    COL,
    FEATURES,
    HEADING,
    LAST_ACTION,
    LAST_BAND,
    ROW,
    STOP,
    Room,
    State,
)


def table_row(state: State) -> int:
    row = 0
    for i in range(FEATURES):
        row += state.strides[i] * state.features[i]
    return row


def start_state(state: State, room: Room, band: int) -> None:
    """The robot stands on the start cell, and has sensed this band."""
    features = state.features
    features[ROW], features[COL] = room.start_cell // room.cols, room.start_cell % room.cols
    features[HEADING] = room.start_heading
    features[ACTION] = features[LAST_ACTION] = STOP
    features[BAND] = features[LAST_BAND] = band


def remember(state: State, action: int, band: int) -> None:
    """Note the action just taken, and the band that followed."""
    features = state.features
    features[LAST_ACTION], features[ACTION] = features[ACTION], action
    features[LAST_BAND], features[BAND] = features[BAND], band
