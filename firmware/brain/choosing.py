"""Choosing an action: the table's greedy one, unless a safety rule overrides it."""

from .controller import FORWARD, SAFE_CM, STOP, TURN_LEFT, TURN_RIGHT, Safety

# A table reaches the board as one small integer a state, its "entry": the greedy action plus
# these flags. The board's 32-bit floats could break a near-tie the other way; integers cannot.
PREFERS_RIGHT = 4
UNVISITED = 8
GIVE_UP_AFTER = 5  # unknown states in a row


def greedy(entry: int) -> int:
    return entry & 3


def too_close(distance_cm: float) -> bool:
    return distance_cm < SAFE_CM


def safe_action(safety: Safety, entry: int, clearance_cm: float, unanswered: int) -> int:
    """The table's action, unless a safety rule overrides it."""
    action = greedy(entry)
    if not safety.on:
        return action
    safety.unknowns = safety.unknowns + 1 if entry & UNVISITED else 0
    if safety.unknowns or unanswered:
        return STOP
    if action == FORWARD and too_close(clearance_cm):
        # Stopping alone would park the robot in front of the wall for good.
        return TURN_RIGHT if entry & PREFERS_RIGHT else TURN_LEFT
    return action


def gives_up(safety: Safety) -> bool:
    return safety.unknowns >= GIVE_UP_AFTER
