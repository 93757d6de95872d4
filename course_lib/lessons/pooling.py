"""Whether tables can be averaged: a row must mean the same thing in all of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from course_lib.learning.table import QTable, as_table, check_table
from course_lib.refusals import InputError
from course_lib.worlds.tasks import TASKS

__all__ = ["check_poolable"]

# Limits, the alarm and corrections for one robot's own sonar or speed change no row's meaning.
MUST_MATCH = {
    "task": "they answer different questions",
    "state": "their rows stand for different states",
    "no_echo_band": "their rows stand for different states",
    "near_cm": "the same band means different distances",
    "medium_cm": "the same band means different distances",
    "hysteresis_cm": "the same band means different distances",
    "median": "their bands come from different filters",
    "turn_deg": "the same action makes different moves",
    "power": "the same action makes different moves",
    "primitives": "the same action makes different moves",
}


def _difference(a: QTable, b: QTable) -> str | None:
    for name, why in MUST_MATCH.items():
        ours, theirs = getattr(a.settings, name), getattr(b.settings, name)
        if set(ours) != set(theirs) if name == "primitives" else ours != theirs:
            return f"{name} is {ours!r} in one and {theirs!r} in the other, so {why}"
    if TASKS[a.settings.task].rules.has_goal and a.maze != b.maze:
        return "they were made for different maps, so the same row is a different place"
    return None


def _scoring(table: QTable) -> dict[str, Any]:
    last = table.training[-1] if table.training else {}
    rewards = last.get("rewards")
    paid = rewards.items() if isinstance(rewards, Mapping) else ()
    found = {f"the {name} reward": value for name, value in paid}
    return found | ({"gamma": last["gamma"]} if "gamma" in last else {})


def check_poolable(tables: Sequence[QTable] | Mapping[str, QTable]) -> None:
    """Raise a ValueError that names two tables and the reason, unless all can be averaged.

    Rewards and gamma are compared where `train` recorded them. A dict's keys name its tables.
    """
    if isinstance(tables, Mapping):
        named = {f"{name}'s table": table for name, table in tables.items()}
    else:
        listed = tables if isinstance(tables, Sequence) else ()
        named = {f"table {index}": table for index, table in enumerate(listed)}
    if not named:
        raise InputError("Pooling needs a list of one or more tables.")
    first = next(iter(named))
    scoring: dict[str, tuple[str, Any]] = {}
    for name, table in named.items():
        if not isinstance(table, QTable):
            raise InputError(f"Cannot pool {name}: it is not a QTable. Open it with QTable.load.")
        try:
            check_table(as_table(table))
        except ValueError as error:
            raise InputError(f"Cannot pool {name}. {error}") from None
        if (table.visits < 0).any():
            raise InputError(f"Cannot pool {name}: it has a negative visit count.")
        if reason := _difference(named[first], table):
            raise InputError(f"Cannot pool {first} with {name}: {reason}. Agree on one setup.")
        for what, value in _scoring(table).items():
            owner, agreed = scoring.setdefault(what, (name, value))
            if value != agreed:
                raise InputError(
                    f"Cannot pool {owner} with {name}: they differ in {what} ({agreed} and "
                    f"{value}), so their values are on different scales. Agree on one setup."
                )
