"""The tasks: where each starts, what it may know, and how it is judged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from firmware.brain.controller import ARRIVED, ENDINGS, LOST, OUT_OF_STEPS

# The judge's outcomes extend the firmware's endings: only an onlooker knows these.
SUCCESS, CRASH, TOO_FEW_CELLS = range(len(ENDINGS), len(ENDINGS) + 3)
OUTCOMES = (
    *("missed goal" if code == ARRIVED else name for code, name in enumerate(ENDINGS)),
    "success",
    "crash",
    "too few cells",
)


@dataclass(frozen=True)
class Rules:
    """The part of a task that compiled code reads."""

    has_goal: bool = True  # the robot knows its map and start; otherwise it only has to last
    random_start: bool = False
    min_cells: int = 0  # that a robot which lasts must have entered


@dataclass(frozen=True)
class Task:
    rules: Rules
    states: tuple[str, ...]  # kinds of state; the first is the default
    primitives: tuple[str, ...] = ()
    fixed: Mapping[str, Any] = field(default_factory=dict)  # settings that it does not let vary
    step_cm: float | None = None  # of a forward move; by default, one cell
    drives: bool = True  # otherwise it is a game, and the board touches no pin


TASKS = {
    "goal": Task(
        Rules(),
        states=("pose", "heading", "band", "memory"),
        primitives=("wall", "range", "arc", "ramp"),
        fixed={"turn_deg": 90},
    ),
    "roam": Task(
        Rules(has_goal=False, random_start=True, min_cells=6),
        states=("band", "memory"),
        primitives=("glance",),
        fixed={"max_steps": 120, "alarm": 0, "estimator": ()},
        step_cm=5.0,
    ),
    "bench": Task(Rules(has_goal=False), states=("road",), drives=False),
}


def verdict(rules: Rules, ending: int, crashed: bool, reached: bool, cells: int) -> int:
    """The outcome so far. Every world and the virtual Pico are judged by this."""
    if reached:
        return SUCCESS
    if crashed:
        return CRASH
    if ending == OUT_OF_STEPS and not rules.has_goal:
        return SUCCESS if cells >= rules.min_cells else TOO_FEW_CELLS
    return ending


def is_terminal(rules: Rules, outcome: int) -> bool:
    """True when no reward can follow. Running out of steps is not terminal: it only truncates."""
    if outcome == CRASH:
        return True
    return rules.has_goal and (outcome == SUCCESS or outcome == ARRIVED or outcome == LOST)
